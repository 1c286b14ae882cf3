/* The GTE's 64 registers, as the processor reads and writes them. */
#include "cpu/r3000/gte.h"

#include <stddef.h>

enum { SXYP = 15, IRGB = 28, ORGB, LZCR = 31, FLAG = 63 };
enum { FLAG_WRITABLE = 0x7ffff000, FLAG_ERRORS = 0x7f87e000 };

/* A word may be a pair of halves, the first of which is its low one. */
const rt_gte_place rt_gte_places[GTE_REGISTERS] = {
    {offsetof(rt_gte, v[0][0]), GTE_WORD},
    {offsetof(rt_gte, v[0][2]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, v[1][0]), GTE_WORD},
    {offsetof(rt_gte, v[1][2]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, v[2][0]), GTE_WORD},
    {offsetof(rt_gte, v[2][2]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, rgbc), GTE_WORD},
    {offsetof(rt_gte, otz), GTE_UNSIGNED_HALF},
    {offsetof(rt_gte, ir[0]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, ir[1]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, ir[2]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, ir[3]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, sxy[0]), GTE_WORD},
    {offsetof(rt_gte, sxy[1]), GTE_WORD},
    {offsetof(rt_gte, sxy[2]), GTE_WORD},
    [SXYP] = {0, GTE_DERIVED},
    {offsetof(rt_gte, sz[0]), GTE_UNSIGNED_HALF},
    {offsetof(rt_gte, sz[1]), GTE_UNSIGNED_HALF},
    {offsetof(rt_gte, sz[2]), GTE_UNSIGNED_HALF},
    {offsetof(rt_gte, sz[3]), GTE_UNSIGNED_HALF},
    {offsetof(rt_gte, rgb[0]), GTE_WORD},
    {offsetof(rt_gte, rgb[1]), GTE_WORD},
    {offsetof(rt_gte, rgb[2]), GTE_WORD},
    {offsetof(rt_gte, rgb[3]), GTE_WORD},
    {offsetof(rt_gte, mac[0]), GTE_WORD},
    {offsetof(rt_gte, mac[1]), GTE_WORD},
    {offsetof(rt_gte, mac[2]), GTE_WORD},
    {offsetof(rt_gte, mac[3]), GTE_WORD},
    [IRGB] = {0, GTE_DERIVED},
    [ORGB] = {0, GTE_DERIVED},
    {offsetof(rt_gte, lzcs), GTE_WORD},
    [LZCR] = {0, GTE_DERIVED},
    {offsetof(rt_gte, matrix[0][0]), GTE_WORD},
    {offsetof(rt_gte, matrix[0][2]), GTE_WORD},
    {offsetof(rt_gte, matrix[0][4]), GTE_WORD},
    {offsetof(rt_gte, matrix[0][6]), GTE_WORD},
    {offsetof(rt_gte, matrix[0][8]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, offset[0][0]), GTE_WORD},
    {offsetof(rt_gte, offset[0][1]), GTE_WORD},
    {offsetof(rt_gte, offset[0][2]), GTE_WORD},
    {offsetof(rt_gte, matrix[1][0]), GTE_WORD},
    {offsetof(rt_gte, matrix[1][2]), GTE_WORD},
    {offsetof(rt_gte, matrix[1][4]), GTE_WORD},
    {offsetof(rt_gte, matrix[1][6]), GTE_WORD},
    {offsetof(rt_gte, matrix[1][8]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, offset[1][0]), GTE_WORD},
    {offsetof(rt_gte, offset[1][1]), GTE_WORD},
    {offsetof(rt_gte, offset[1][2]), GTE_WORD},
    {offsetof(rt_gte, matrix[2][0]), GTE_WORD},
    {offsetof(rt_gte, matrix[2][2]), GTE_WORD},
    {offsetof(rt_gte, matrix[2][4]), GTE_WORD},
    {offsetof(rt_gte, matrix[2][6]), GTE_WORD},
    {offsetof(rt_gte, matrix[2][8]), GTE_SIGNED_HALF},
    {offsetof(rt_gte, offset[2][0]), GTE_WORD},
    {offsetof(rt_gte, offset[2][1]), GTE_WORD},
    {offsetof(rt_gte, offset[2][2]), GTE_WORD},
    {offsetof(rt_gte, ofx), GTE_WORD},
    {offsetof(rt_gte, ofy), GTE_WORD},
    {offsetof(rt_gte, h), GTE_SIGNED_HALF}, /* unsigned in use, yet read with a sign */
    {offsetof(rt_gte, dqa), GTE_SIGNED_HALF},
    {offsetof(rt_gte, dqb), GTE_WORD},
    {offsetof(rt_gte, zsf3), GTE_SIGNED_HALF},
    {offsetof(rt_gte, zsf4), GTE_SIGNED_HALF},
    [FLAG] = {0, GTE_DERIVED},
};

static uint32_t packed_colour(const rt_gte *gte)
{
    uint32_t colour = 0;
    for (unsigned i = 0; i < 3; i++)
        colour |= RT_MIN(RT_MAX(gte->ir[i + 1] >> 7, 0), 0x1f) << 5 * i;
    return colour;
}

static uint32_t sign_bits(uint32_t value)
{
    uint32_t bits = value >> 31 ? ~value : value;
    return bits ? 31 - rt_highest_bit(bits) : 32;
}

uint32_t rt_gte_read_derived(const rt_gte *gte, unsigned reg)
{
    switch (reg) {
    case SXYP:
        return gte->sxy[2];
    case LZCR:
        return sign_bits(gte->lzcs);
    case FLAG:
        return gte->flag | (uint32_t)((gte->flag & FLAG_ERRORS) != 0) << 31;
    default:
        return packed_colour(gte);
    }
}

void rt_gte_write_derived(rt_gte *gte, unsigned reg, uint32_t value)
{
    if (reg == SXYP) {
        gte->sxy[0] = gte->sxy[1];
        gte->sxy[1] = gte->sxy[2];
        gte->sxy[2] = value;
    } else if (reg == FLAG) {
        gte->flag = value & FLAG_WRITABLE;
    }
    for (unsigned i = 0; reg == IRGB && i < 3; i++)
        gte->ir[i + 1] = (int16_t)((value >> 5 * i & 0x1f) << 7);
}
