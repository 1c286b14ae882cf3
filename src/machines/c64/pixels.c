/* The VIC-II's graphics, and the picture. */
#include "machines/c64/c64.h"

#include <string.h>

enum { BLACK = 0, IN_PAIRS = 8 };

/* Philip Timmermann's measurements of the PAL colours. */
static const uint8_t palette[16][3] = {
    {0x00, 0x00, 0x00}, {0xFF, 0xFF, 0xFF}, {0x68, 0x37, 0x2B}, {0x70, 0xA4, 0xB2},
    {0x6F, 0x3D, 0x86}, {0x58, 0x8D, 0x43}, {0x35, 0x28, 0x79}, {0xB8, 0xC7, 0x6F},
    {0x6F, 0x4F, 0x25}, {0x43, 0x39, 0x00}, {0x9A, 0x67, 0x59}, {0x44, 0x44, 0x44},
    {0x6C, 0x6C, 0x6C}, {0x9A, 0xD2, 0x84}, {0x6C, 0x5E, 0xB5}, {0x95, 0x95, 0x95},
};

/* Graphics */

static inline bool may_pair(unsigned mode, vic_cell cell)
{
    return mode & VIC_BITMAP || cell.colour & IN_PAIRS;
}

/* The high or the low bit of each of a cell's pixels. */
static inline unsigned plane_of(unsigned mode, vic_cell cell, bool is_high)
{
    if (!(mode & VIC_MODE_PAIRS && may_pair(mode, cell)))
        return is_high || !may_pair(mode, cell) ? cell.bits : 0;
    return is_high ? (cell.bits & 0xAAU) * 3 / 2 : (cell.bits & 0x55U) * 3;
}

uint64_t vic_foreground(const c64_vic *vic, rt_cycle pixel, unsigned count)
{
    int64_t x = (int64_t)(pixel - (vic->line_start * 8 + VIC_FIRST_COLUMN));
    int64_t last = RT_MIN((x + count + 7) / 8, VIC_COLUMNS);
    uint64_t foreground = 0;
    for (int64_t column = RT_MAX(x / 8 - 1, 0); column < last; column++) {
        vic_cell cell = vic->cells[column];
        uint64_t bits = (uint64_t)plane_of(vic->mode, cell, true) << 56;
        int64_t offset = column * 8 + cell.scroll - x;
        /* A cell that is loaded early cuts the one before it short. */
        foreground &= offset > 0 ? ~(UINT64_MAX >> RT_MIN(offset, 63)) : 0;
        foreground |= offset < 0 ? bits << -offset : bits >> RT_MIN(offset, 63);
    }
    return foreground;
}

static unsigned graphics_colour(const c64_vic *vic, vic_cell cell, unsigned value)
{
    const uint8_t *background = &vic->registers[VIC_BACKGROUND];
    bool in_pairs = vic->mode & VIC_MULTI && may_pair(vic->mode, cell);
    if (vic->mode & VIC_EXTENDED)
        return vic->mode & (VIC_BITMAP | VIC_MULTI) ? BLACK
               : value & 2                          ? cell.colour
                                                    : background[cell.code >> 6];
    if (vic->mode & VIC_BITMAP) {
        const unsigned colours[] = {background[0], cell.code >> 4U, cell.code, cell.colour};
        return colours[in_pairs ? value : value & 2 ? 1 : 2];
    }
    if (in_pairs)
        return value == 3 ? cell.colour & ~IN_PAIRS : background[value];
    return value & 2 ? cell.colour & ~(vic->mode & VIC_MULTI ? IN_PAIRS : 0) : background[0];
}

/* The two bits of the graphics at a pixel. Outside them, the last cell's colours hold. */
static unsigned graphics_at(c64_vic *vic, rt_cycle pixel)
{
    rt_cycle x = pixel - (vic->line_start * 8 + VIC_FIRST_COLUMN);
    rt_cycle column = x / 8;
    if (vic->border_above || column > VIC_COLUMNS)
        return 0;
    column -= column == VIC_COLUMNS || x % 8 < vic->cells[column].scroll;
    if (column >= VIC_COLUMNS)
        return 0;
    vic_cell cell = vic->last_cell = vic->cells[column];
    rt_cycle offset = x - column * 8 - cell.scroll;
    if (offset >= 8)
        return 0;
    /* Pairs that start in the middle of a cell start a pixel late, from wherever it has got to. */
    rt_cycle since = pixel - vic->pairs_from;
    if (since < offset && may_pair(vic->mode, cell))
        return since ? (unsigned)cell.bits << (offset - (since + 1) % 2) >> 6 & 3
                     : ((unsigned)cell.bits << (offset - 1) >> 6 & 2);
    return (plane_of(vic->mode, cell, true) << offset >> 6 & 2) |
           (plane_of(vic->mode, cell, false) << offset >> 7 & 1);
}

/* The picture */

/* For each pixel of a span: 0, or the foremost sprite's number times 4 plus its two bits. */
static void lay_sprites(const c64_vic *vic, rt_cycle from, rt_cycle until, uint8_t *layer)
{
    memset(layer, 0, until - from);
    for (unsigned i = 2 * VIC_SPRITES; i--;) {
        vic_row row = vic->sprites[i / 2].rows[i % 2];
        rt_cycle pixel = row.shifter.at;
        if (pixel >= until || pixel + 64 < from)
            continue;
        for (vic_pixels left = vic_shift_row(vic, i / 2, &row, until); left.high | left.low;
             left.high <<= 1, left.low <<= 1, pixel++)
            if (pixel >= from && (left.high | left.low) >> 63)
                layer[pixel - from] = (uint8_t)(i / 2 << 2 | left.high >> 63 << 1 | left.low >> 63);
    }
}

static void paint(c64 *board, rt_cycle until)
{
    c64_vic *vic = &board->state->vic;
    const uint8_t *registers = vic->registers;
    unsigned row =
        (vic->line + board->timing.lines - board->timing.first_line) % board->timing.lines;
    rt_cycle left = vic->line_start * 8 + VIC_PICTURE_LEFT;
    rt_cycle from = RT_MAX(vic->drawn, left);
    until = RT_MIN(until, left + VIC_PICTURE_WIDTH);
    if (row >= board->machine.model->picture_height || from >= until)
        return;
    uint8_t sprites[VIC_PICTURE_WIDTH];
    lay_sprites(vic, from, until, sprites);
    for (rt_cycle pixel = from; pixel < until; pixel++) {
        unsigned value = graphics_at(vic, pixel);
        unsigned sprite = sprites[pixel - from];
        unsigned colour = graphics_colour(vic, vic->last_cell, value);
        if (sprite && !(value & 2 && registers[VIC_PRIORITY] >> sprite / 4 & 1))
            colour = registers[sprite % 2 ? VIC_SPRITE_MULTICOLOUR + sprite % 4 / 2
                                          : VIC_SPRITE_COLOUR + sprite / 4];
        if (pixel < vic->border_opens || pixel >= vic->border_closes)
            colour = registers[VIC_BORDER];
        memcpy(&board->machine.picture[((size_t)row * VIC_PICTURE_WIDTH + (pixel - left)) * 3],
               palette[colour & 15], 3);
    }
}

void vic_draw(c64 *board, rt_cycle until)
{
    c64_vic *vic = &board->state->vic;
    if (until <= vic->drawn)
        return;
    if (board->machine.picture)
        paint(board, until);
    if (vic->drawing)
        vic_collide(board, until);
    vic->drawn = until;
}
