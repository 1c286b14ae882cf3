/* From a block's codes to its pixels. Of the ways to round, these come nearest to the console's
 * output in ps1-tests. */
#include "machines/playstation/mdec.h"

#include <string.h>

enum { SIDE = 8, LAST = PS_BLOCK_VALUES - 1, COMMAND_BIT_15 = 1 << 25, COMMAND_SIGNED = 1 << 26 };

static const uint8_t zigzag[PS_BLOCK_VALUES] = {
    0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,  12, 19, 26, 33, 40, 48,
    41, 34, 27, 20, 13, 6,  7,  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23,
    30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

static int clamp(int value, int low, int high)
{
    return RT_MIN(RT_MAX(value, low), high);
}

static int sign_extend(int value, unsigned bits)
{
    int sign = 1 << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

unsigned ps_mdec_block_words(uint32_t command)
{
    static const uint8_t words[] = {
        [PS_MDEC_4_BIT] = 8, [PS_MDEC_8_BIT] = 16, [PS_MDEC_24_BIT] = 48, [PS_MDEC_15_BIT] = 32};
    return words[ps_mdec_depth_of(command)];
}

/* The first code has a scale where the others have a count of zeros. A scale of 0 leaves out both
 * the quantisers and the zigzag. */
void ps_mdec_add_code(ps_mdec_block *block, const uint8_t *quantisers, uint16_t code)
{
    int level = sign_extend(code, 10);
    unsigned at = block->has_begun ? block->position + (code >> 10) + 1U : 0;
    if (!block->has_begun)
        block->scale = code >> 10;
    block->has_begun = true;
    block->is_whole = at >= LAST;
    if (at > LAST)
        return;
    int value = at ? level * quantisers[at] * block->scale >> 3 : level * quantisers[0];
    int halves = block->scale ? 2 * value - RT_ORDER(level, 0) : 4 * level;
    block->coefficients[block->scale ? zigzag[at] : at] = (int16_t)clamp(halves, -0x800, 0x7FF);
    block->position = (uint8_t)at;
}

/* Transforms the columns, and leaves them as rows. Most coefficients are 0. */
static void transform_columns(const int16_t *from, const int16_t *cosines, unsigned dropped_bits,
                              int32_t sums[PS_BLOCK_VALUES])
{
    memset(sums, 0, PS_BLOCK_VALUES * sizeof *sums);
    for (unsigned i = 0; i < PS_BLOCK_VALUES; i++)
        for (unsigned k = 0; from[i] && k < SIDE; k++)
            sums[i % SIDE * SIDE + k] += from[i] * (cosines[i / SIDE * SIDE + k] >> dropped_bits);
}

void ps_mdec_transform(const ps_mdec_block *block, const int16_t *cosines, int16_t *values)
{
    int32_t sums[PS_BLOCK_VALUES];
    transform_columns(block->coefficients, cosines, 3, sums);
    for (unsigned i = 0; i < PS_BLOCK_VALUES; i++)
        values[i] = (int16_t)(sums[i] >> 11);
    transform_columns(values, cosines, 4, sums);
    for (unsigned i = 0; i < PS_BLOCK_VALUES; i++)
        values[i] = (int16_t)clamp(sign_extend((sums[i] + (1 << 14)) >> 15, 9), INT8_MIN, INT8_MAX);
}

/* A signed level, rounded to so many bits. */
static unsigned narrow(int level, unsigned bits, uint32_t command)
{
    unsigned wide = (unsigned)clamp(level - INT8_MIN + (0x80 >> bits), 0, UINT8_MAX);
    return (command & COMMAND_SIGNED ? wide ^ 0x80 : wide) >> (8 - bits);
}

static uint32_t colour_at(const ps_mdec *mdec, int brightness, unsigned place, unsigned bits)
{
    int red = mdec->colours[0][place];
    int blue = mdec->colours[1][place];
    uint32_t command = mdec->command;
    return narrow(brightness + (359 * red >> 8), bits, command) |
           narrow(brightness + ((-88 * blue - 183 * red) >> 8), bits, command) << bits |
           narrow(brightness + (454 * blue >> 8), bits, command) << 2 * bits;
}

void ps_mdec_paint(const ps_mdec *mdec, const int16_t *brightness, unsigned quarter,
                   uint32_t *words)
{
    ps_mdec_depth depth = ps_mdec_depth_of(mdec->command);
    unsigned width = ps_mdec_block_words(mdec->command) * 32 / PS_BLOCK_VALUES;
    unsigned corner = quarter / 2 * 4 * SIDE + quarter % 2 * 4;
    uint32_t top_bit = depth == PS_MDEC_15_BIT && mdec->command & COMMAND_BIT_15 ? 0x8000 : 0;
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (unsigned i = 0; i < PS_BLOCK_VALUES; i++) {
        unsigned place = corner + i / SIDE / 2 * SIDE + i % SIDE / 2;
        uint32_t pixel = depth >= PS_MDEC_24_BIT ? colour_at(mdec, brightness[i], place, width / 3)
                                                 : narrow(brightness[i], width, mdec->command);
        pending |= (uint64_t)(pixel | top_bit) << pending_bits;
        pending_bits += width;
        if (pending_bits >= 32) {
            *words++ = (uint32_t)pending;
            pending >>= 32;
            pending_bits -= 32;
        }
    }
}
