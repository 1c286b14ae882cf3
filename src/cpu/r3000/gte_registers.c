/* The GTE's 64 registers, as the processor reads and writes them. */
#include "cpu/r3000/gte.h"

#include "core/compiler.h"

/* A row of registers is known by its first. */
enum {
    VXY0 = 0,
    RGBC = 6,
    OTZ = 7,
    IR0 = 8,
    SXY0 = 12,
    SXYP = 15,
    SZ0 = 16,
    RGB0 = 20,
    MAC0 = 24,
    IRGB = 28,
    ORGB = 29,
    LZCS = 30,
    LZCR = 31,
    CONTROL = 32,
    OFX = 56,
    OFY,
    H,
    DQA,
    DQB,
    ZSF3,
    ZSF4,
    FLAG
};

/* The control registers come in eights: four pairs of a matrix, its last element, and a vector. */
enum { GROUP = 8, LAST_ELEMENT = 4, FIRST_OFFSET = 5 };
enum { FLAG_WRITABLE = 0x7ffff000, FLAG_ERRORS = 0x7f87e000 };

static uint32_t pair(const int16_t *halves)
{
    return (uint16_t)halves[0] | (uint32_t)(uint16_t)halves[1] << 16;
}

static void set_pair(int16_t *halves, uint32_t value)
{
    halves[0] = (int16_t)value;
    halves[1] = (int16_t)(value >> 16);
}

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

static uint32_t read_control(const rt_gte *gte, unsigned reg)
{
    switch (reg) {
    case OFX:
        return gte->ofx;
    case OFY:
        return gte->ofy;
    case H: /* unsigned in use, yet read with a sign */
        return (int16_t)gte->h;
    case DQA:
        return gte->dqa;
    case DQB:
        return gte->dqb;
    case ZSF3:
        return gte->zsf3;
    case ZSF4:
        return gte->zsf4;
    case FLAG:
        return gte->flag | (uint32_t)((gte->flag & FLAG_ERRORS) != 0) << 31;
    default:
        break;
    }
    unsigned group = (reg - CONTROL) / GROUP;
    unsigned index = reg % GROUP;
    if (index >= FIRST_OFFSET)
        return gte->offset[group][index - FIRST_OFFSET];
    const int16_t *elements = &gte->matrix[group][2 * index];
    return index == LAST_ELEMENT ? (uint32_t)*elements : pair(elements);
}

uint32_t rt_gte_read(const rt_gte *gte, unsigned reg)
{
    switch (reg) {
    case VXY0:
    case VXY0 + 2:
    case VXY0 + 4:
        return pair(gte->v[reg / 2]);
    case VXY0 + 1:
    case VXY0 + 3:
    case VXY0 + 5:
        return gte->v[reg / 2][2];
    case RGBC:
        return gte->rgbc;
    case OTZ:
        return gte->otz;
    case IR0:
    case IR0 + 1:
    case IR0 + 2:
    case IR0 + 3:
        return gte->ir[reg - IR0];
    case SXY0:
    case SXY0 + 1:
    case SXY0 + 2:
        return gte->sxy[reg - SXY0];
    case SXYP:
        return gte->sxy[2];
    case SZ0:
    case SZ0 + 1:
    case SZ0 + 2:
    case SZ0 + 3:
        return gte->sz[reg - SZ0];
    case RGB0:
    case RGB0 + 1:
    case RGB0 + 2:
    case RGB0 + 3:
        return gte->rgb[reg - RGB0];
    case MAC0:
    case MAC0 + 1:
    case MAC0 + 2:
    case MAC0 + 3:
        return gte->mac[reg - MAC0];
    case IRGB:
    case ORGB:
        return packed_colour(gte);
    case LZCS:
        return gte->lzcs;
    case LZCR:
        return sign_bits(gte->lzcs);
    default:
        return read_control(gte, reg);
    }
}

static void write_control(rt_gte *gte, unsigned reg, uint32_t value)
{
    switch (reg) {
    case OFX:
        gte->ofx = (int32_t)value;
        return;
    case OFY:
        gte->ofy = (int32_t)value;
        return;
    case H:
        gte->h = (uint16_t)value;
        return;
    case DQA:
        gte->dqa = (int16_t)value;
        return;
    case DQB:
        gte->dqb = (int32_t)value;
        return;
    case ZSF3:
        gte->zsf3 = (int16_t)value;
        return;
    case ZSF4:
        gte->zsf4 = (int16_t)value;
        return;
    case FLAG:
        gte->flag = value & FLAG_WRITABLE;
        return;
    default:
        break;
    }
    unsigned group = (reg - CONTROL) / GROUP;
    unsigned index = reg % GROUP;
    if (index >= FIRST_OFFSET)
        gte->offset[group][index - FIRST_OFFSET] = (int32_t)value;
    else
        set_pair(&gte->matrix[group][2 * index], index == LAST_ELEMENT ? value & 0xffff : value);
}

void rt_gte_write(rt_gte *gte, unsigned reg, uint32_t value)
{
    switch (reg) {
    case VXY0:
    case VXY0 + 2:
    case VXY0 + 4:
        set_pair(gte->v[reg / 2], value);
        break;
    case VXY0 + 1:
    case VXY0 + 3:
    case VXY0 + 5:
        gte->v[reg / 2][2] = (int16_t)value;
        break;
    case RGBC:
        gte->rgbc = value;
        break;
    case OTZ:
        gte->otz = value & 0xffff;
        break;
    case IR0:
    case IR0 + 1:
    case IR0 + 2:
    case IR0 + 3:
        gte->ir[reg - IR0] = (int16_t)value;
        break;
    case SXY0:
    case SXY0 + 1:
    case SXY0 + 2:
        gte->sxy[reg - SXY0] = value;
        break;
    case SXYP:
        gte->sxy[0] = gte->sxy[1];
        gte->sxy[1] = gte->sxy[2];
        gte->sxy[2] = value;
        break;
    case SZ0:
    case SZ0 + 1:
    case SZ0 + 2:
    case SZ0 + 3:
        gte->sz[reg - SZ0] = value & 0xffff;
        break;
    case RGB0:
    case RGB0 + 1:
    case RGB0 + 2:
    case RGB0 + 3:
        gte->rgb[reg - RGB0] = value;
        break;
    case MAC0:
    case MAC0 + 1:
    case MAC0 + 2:
    case MAC0 + 3:
        gte->mac[reg - MAC0] = (int32_t)value;
        break;
    case IRGB:
        for (unsigned i = 0; i < 3; i++)
            gte->ir[i + 1] = (int16_t)((value >> 5 * i & 0x1f) << 7);
        break;
    case LZCS:
        gte->lzcs = value;
        break;
    case ORGB:
    case LZCR:
        break;
    default:
        write_control(gte, reg, value);
    }
}
