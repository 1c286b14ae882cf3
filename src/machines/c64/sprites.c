/* Sprites' pixels, and their collisions. */
#include "machines/c64/c64.h"

enum { WIDEST = 56, HALT_PIXELS = 7 }; /* a halted sprite repeats its last pixel for a while */

void vic_place_row(const c64 *board, unsigned sprite, vic_row *row, rt_cycle from)
{
    const c64_vic *vic = &board->state->vic;
    unsigned width = board->timing.cycles * 8;
    unsigned x = vic->registers[2 * sprite] | (vic->registers[VIC_X_HIGH] >> sprite & 1U) << 8;
    rt_cycle start = vic->line_start * 8 - width + VIC_X_ORIGIN + x +
                     (x >= VIC_REPEATED_X && width > VIC_X_COUNTS ? 8 : 0);
    start += start < from ? width : 0;
    start += start < from ? width : 0;
    row->shifter.at = x < width && start < row->until && row->shifter.bits ? start : RT_NEVER;
}

vic_pixels vic_shift_row(const c64_vic *vic, unsigned sprite, vic_row *row, rt_cycle until)
{
    vic_shifter shifter = row->shifter;
    bool in_pairs = vic->registers[VIC_MULTICOLOUR] >> sprite & 1;
    bool is_wide = vic->registers[VIC_EXPAND_X] >> sprite & 1;
    vic_pixels pixels = {0, 0};
    rt_cycle end = RT_MIN(until, row->halt + HALT_PIXELS);
    for (unsigned bit = 63; shifter.at < end && (shifter.bits | shifter.pixel);
         shifter.at++, bit--) {
        if (shifter.at < row->halt) {
            if (!shifter.holds_pixel) {
                if (!in_pairs || !shifter.holds_pair)
                    shifter.pixel = shifter.bits >> 22 & (in_pairs ? 3 : 2);
                shifter.holds_pair ^= in_pairs;
                shifter.bits = shifter.bits << 1 & 0xFFFFFF;
            }
            shifter.holds_pixel = is_wide && !shifter.holds_pixel;
        }
        pixels.high |= (uint64_t)(shifter.pixel >> 1) << bit;
        pixels.low |= (uint64_t)(shifter.pixel & 1) << bit;
    }
    if (shifter.at < until)
        shifter = (vic_shifter){.at = RT_NEVER};
    row->shifter = shifter;
    return pixels;
}

static inline unsigned width_of(const c64_vic *vic, unsigned sprite)
{
    return vic->registers[VIC_EXPAND_X] >> sprite & 1 ? WIDEST : WIDEST - 24;
}

uint64_t vic_columns_at_risk(const c64_vic *vic)
{
    uint64_t columns = 0;
    rt_cycle first = vic->line_start * 8 + VIC_FIRST_COLUMN;
    for (unsigned left = vic->drawing & ~vic->registers[VIC_GRAPHICS_HITS]; left;
         left &= left - 1) {
        const vic_sprite *sprite = &vic->sprites[rt_lowest_bit(left)];
        /* Counted from the eighth column before the first. */
        rt_cycle column = (sprite->rows[sprite->latest].shifter.at + 64 - first) / 8;
        uint64_t covered = (UINT64_C(4) << width_of(vic, rt_lowest_bit(left)) / 8) - 1;
        columns |= column < VIC_COLUMNS + 10 ? covered << column >> 9 : 0;
    }
    return columns;
}

/* A row that has pixels in the span being drawn. They are made only if they are needed. */
typedef struct strip {
    const vic_row *row;
    rt_cycle start, end;
    uint64_t solid;
    unsigned sprite;
    bool is_made;
} strip;

static uint64_t solid_pixels(const c64_vic *vic, strip *part, rt_cycle until)
{
    if (!part->is_made) {
        vic_row row = *part->row;
        vic_pixels pixels = vic_shift_row(vic, part->sprite, &row, until);
        part->solid = (pixels.high | pixels.low) &
                      UINT64_MAX >> (RT_MAX(vic->drawn, part->start) - part->start);
        part->is_made = true;
    }
    return part->solid;
}

static void hit(c64 *board, unsigned reg, unsigned sprites, rt_cycle until)
{
    uint8_t *hits = &board->state->vic.registers[reg];
    if (!*hits)
        vic_request(board, reg == VIC_SPRITE_HITS ? VIC_ON_SPRITE_HIT : VIC_ON_GRAPHICS_HIT,
                    (until + 7) / 8);
    *hits |= sprites;
}

static void collide_strips(c64 *board, strip *strips, unsigned count, rt_cycle until)
{
    const c64_vic *vic = &board->state->vic;
    for (strip *a = strips; a < strips + count; a++) {
        if (!(vic->registers[VIC_GRAPHICS_HITS] >> a->sprite & 1) && !vic->border_above) {
            uint64_t foreground = vic_foreground(vic, a->start, (unsigned)(a->end - a->start));
            if (foreground && foreground & solid_pixels(vic, a, until))
                hit(board, VIC_GRAPHICS_HITS, 1U << a->sprite, until);
        }
        for (strip *b = strips; b < a; b++) {
            unsigned both = 1U << a->sprite | 1U << b->sprite;
            if (a->start >= b->end || b->start >= a->end ||
                !(both & ~vic->registers[VIC_SPRITE_HITS]) || a->sprite == b->sprite)
                continue;
            strip *first = a->start < b->start ? a : b;
            strip *second = first == a ? b : a;
            if (solid_pixels(vic, first, until) << (second->start - first->start) &
                solid_pixels(vic, second, until))
                hit(board, VIC_SPRITE_HITS, both, until);
        }
    }
}

void vic_collide(c64 *board, rt_cycle until)
{
    c64_vic *vic = &board->state->vic;
    strip strips[2 * VIC_SPRITES];
    unsigned count = 0;
    unsigned drawing = vic->showing;
    for (unsigned left = vic->drawing; left; left &= left - 1) {
        unsigned sprite = rt_lowest_bit(left);
        for (unsigned k = 0; k < 2; k++) {
            const vic_row *row = &vic->sprites[sprite].rows[k];
            rt_cycle end = row->shifter.at + width_of(vic, sprite);
            drawing |= (unsigned)(row->halt + HALT_PIXELS > until) << sprite;
            strips[count] = (strip){row, row->shifter.at, end, 0, sprite, false};
            count += row->shifter.at < until && end > vic->drawn;
        }
    }
    collide_strips(board, strips, count, until);
    vic->drawing = (uint8_t)drawing;
}
