/* The parts of a primitive's cost that take some working out: clipping, and the texture cache. */
#include "machines/playstation/gpu_costs.h"

enum { ENTRY_HALFWORDS_SHIFT = 2, BLOCK_HEIGHT = 4 };

/* Twice the integral of x, held within 0 and `width`, from 0 to x. */
static double ramp(double x, double width)
{
    double held = RT_MIN(RT_MAX(x, 0), width);
    return held * (2 * x - held);
}

/* Twice the area of the box that lies to the left of an edge; negative if the edge goes up. */
static double left_of(ps_point from, ps_point to, ps_box clip)
{
    int32_t first = RT_MIN(RT_MAX(from.y, clip.top), clip.bottom);
    int32_t last = RT_MIN(RT_MAX(to.y, clip.top), clip.bottom);
    if (first == last)
        return 0;
    double width = clip.right - clip.left;
    double x = from.x - clip.left;
    if (from.x == to.x)
        return 2 * RT_MIN(RT_MAX(x, 0), width) * (last - first);
    double slope = (double)(to.x - from.x) / (to.y - from.y);
    return (ramp(x + slope * (last - from.y), width) - ramp(x + slope * (first - from.y), width)) /
           slope;
}

uint32_t ps_clipped_double_area(const ps_point *corners, ps_box clip)
{
    double sum = left_of(corners[0], corners[1], clip) + left_of(corners[1], corners[2], clip) +
                 left_of(corners[2], corners[0], clip);
    return (uint32_t)(2 * RT_MAX(sum, -sum) + 1) / 2;
}

static unsigned count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (unsigned)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/* Returns how many of the blocks were not there. */
RT_INLINE unsigned fetch_blocks(ps_gpu *gpu, uint64_t tag, uint64_t blocks)
{
    ps_cached_texture *own = NULL;
    for (unsigned i = 0; i < PS_CACHED_TEXTURES; i++)
        if (gpu->textures[i].tag == tag)
            own = &gpu->textures[i];
    if (!own) {
        own = &gpu->textures[gpu->next_texture++ % PS_CACHED_TEXTURES];
        *own = (ps_cached_texture){0, tag};
    }
    uint64_t missing = blocks & ~own->blocks;
    if (!missing)
        return 0;
    for (unsigned i = 0; i < PS_CACHED_TEXTURES; i++)
        gpu->textures[i].blocks &= ~missing;
    own->blocks |= missing;
    return count_bits(missing);
}

/* A texture window folds a range of texels into a smaller one. */
RT_INLINE void fold(int32_t *least, int32_t *greatest, uint32_t mask, uint32_t offset)
{
    if (!mask)
        return;
    int32_t span = RT_MIN(*greatest - *least, (8 << rt_lowest_bit(mask)) - 1);
    *least = (int32_t)(offset & mask) * 8;
    *greatest = *least + span;
}

uint32_t ps_fetch_texture(ps_gpu *gpu, ps_box texels)
{
    uint32_t mode = gpu->settings.mode;
    uint32_t window = gpu->settings.window;
    if (RT_UNLIKELY(window)) {
        fold(&texels.left, &texels.right, window & 31, window >> 10);
        fold(&texels.top, &texels.bottom, window >> 5 & 31, window >> 15);
    }
    unsigned depth = ps_depth(mode);
    unsigned shift = PS_15_BIT - depth + ENTRY_HALFWORDS_SHIFT;
    uint32_t left = (uint32_t)texels.left >> shift;
    uint32_t right = (uint32_t)texels.right >> shift;
    uint32_t top = (uint32_t)texels.top / BLOCK_HEIGHT;
    uint32_t bottom = (uint32_t)texels.bottom / BLOCK_HEIGHT;
    /* The cache is 4 blocks by 16, or with 15 bits, 8 by 8. */
    unsigned across = depth == PS_15_BIT ? 3 : 2;
    unsigned down = 6 - across;
    if ((right - left) >> across || (bottom - top) >> down) {
        memset(gpu->textures, 0, sizeof gpu->textures);
        return (right - left + 1) * (uint32_t)(texels.bottom - texels.top + 1);
    }
    uint64_t first_column = depth == PS_15_BIT ? 0x0101010101010101 : 0x1111111111111111;
    unsigned missed = 0;
    for (uint32_t y = top >> down; y <= bottom >> down; y++) {
        uint32_t first = (RT_MAX(top, y << down) - (y << down)) << across;
        uint32_t beyond = (RT_MAX(bottom + 1, (y + 1) << down) - bottom - 1) << across;
        uint64_t rows = first_column & UINT64_MAX << first & UINT64_MAX >> beyond;
        for (uint32_t x = left >> across; x <= right >> across; x++) {
            uint32_t from = RT_MAX(left, x << across) - (x << across);
            uint32_t to = RT_MIN(right + 1 - (x << across), 1U << across);
            uint64_t tag = (mode & 0x19f) | x << 16 | y << 24;
            missed += fetch_blocks(gpu, tag, rows * ((1U << to) - (1U << from)));
        }
    }
    return missed * BLOCK_HEIGHT;
}
