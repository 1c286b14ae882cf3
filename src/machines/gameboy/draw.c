/* The PPU's pixels, drawn only when someone will look. No program can read them.
 *
 * Drawing catches up with the beam before anything that it depends on changes, so raster effects
 * show. A change within a line takes effect at the pixel that the beam has reached; the hardware's
 * fetch of eight pixels ahead is not modelled. Checked against dmg-acid2 and cgb-acid2. */
#include "core/bytes.h"
#include "machines/gameboy/gameboy.h"

#include <string.h>

enum {
    LOW_MAP = 0x1800,
    HIGH_MAP = 0x1C00,
    /* Attributes, of objects and of a Game Boy Color's tiles. */
    COLOUR_PALETTE = 0x07,
    HIGH_BANK = 0x08,
    SECOND_PALETTE = 0x10,
    FLIP_X = 0x20,
    FLIP_Y = 0x40,
    BACKGROUND_FIRST = 0x80,
};

typedef struct pixel {
    unsigned colour; /* 0 to 3 */
    uint8_t attributes;
} pixel;

static pixel tile_pixel(const gameboy *gb, unsigned tile, unsigned x, unsigned y, unsigned height,
                        uint8_t attributes)
{
    unsigned row = attributes & FLIP_Y ? height - 1 - y : y;
    unsigned bit = attributes & FLIP_X ? x : 7 - x;
    unsigned bank = gb->cgb_mode && attributes & HIGH_BANK ? GB_VRAM_BANK_BYTES : 0;
    const uint8_t *planes = &gb->state.memory[GB_AT_VRAM + bank + tile * 16 + row * 2];
    return (pixel){(planes[0] >> bit & 1U) | (planes[1] >> bit & 1U) << 1, attributes};
}

static pixel map_pixel(const gameboy *gb, bool high_map, unsigned x, unsigned y)
{
    const uint8_t *cell =
        &gb->state.memory[GB_AT_VRAM + (high_map ? HIGH_MAP : LOW_MAP) + y / 8 * 32 + x / 8];
    bool low_tiles = gb_const_io(gb)[GB_LCDC] & GB_LCDC_LOW_TILES;
    unsigned tile = low_tiles || *cell >= 0x80 ? *cell : *cell + 0x100U;
    return tile_pixel(gb, tile, x % 8, y % 8, 8, gb->cgb_mode ? cell[GB_VRAM_BANK_BYTES] : 0);
}

static pixel background_pixel(gameboy *gb, unsigned line, unsigned x)
{
    const uint8_t *io = gb_io(gb);
    gb_ppu *ppu = &gb->state.ppu;
    bool is_wrapped = ppu->window_wraps && io[GB_LCDC] & GB_LCDC_WINDOW;
    int window_x = (int)x + (is_wrapped ? 8 + (io[GB_SCX] & 7) : -gb_ppu_window_left(gb));
    bool in_window = is_wrapped || (window_x >= 0 && gb_ppu_window_shows(gb, line));
    ppu->window_drawn |= in_window;
    if (!gb->cgb_mode && !(io[GB_LCDC] & GB_LCDC_BACKGROUND))
        return (pixel){0, 0};
    if (in_window)
        return map_pixel(gb, io[GB_LCDC] & GB_LCDC_WINDOW_MAP, (unsigned)window_x, ppu->window_row);
    return map_pixel(gb, io[GB_LCDC] & GB_LCDC_BACKGROUND_MAP, (x + io[GB_SCX]) & 0xFF,
                     (line + io[GB_SCY]) & 0xFF);
}

/* In colour the first object in OAM wins; otherwise the leftmost. */
static pixel object_pixel(gameboy *gb, uint64_t objects, unsigned line, unsigned x)
{
    unsigned height = gb_io(gb)[GB_LCDC] & GB_LCDC_TALL_OBJECTS ? 16 : 8;
    pixel best = {0, 0};
    unsigned best_left = 0;
    for (; objects; objects &= objects - 1) {
        const uint8_t *object = &gb_oam(gb)[(size_t)rt_lowest_bit(objects) * 4];
        unsigned column = x + 8 - object[1];
        if (column >= 8 || (best.colour && (gb->cgb_mode || object[1] >= best_left)))
            continue;
        unsigned tile = height == 16 ? object[2] & 0xFEU : object[2];
        pixel found = tile_pixel(gb, tile, column, line + 16 - object[0], height, object[3]);
        if (found.colour) {
            best = found;
            best_left = object[1];
        }
    }
    return best;
}

static void paint(const gameboy *gb, uint8_t *rgb, pixel shown, bool is_object)
{
    if (gb->cgb_mode) {
        unsigned index = (shown.attributes & COLOUR_PALETTE) * 8U + shown.colour * 2;
        const uint8_t *entry = &gb->state.ppu.palettes[is_object][index];
        unsigned colour = rt_little_16(entry);
        for (unsigned channel = 0; channel < 3; channel++) {
            unsigned level = colour >> channel * 5 & 0x1F;
            rgb[channel] = (uint8_t)(level << 3 | level >> 2);
        }
        return;
    }
    unsigned palette = GB_BGP;
    if (is_object)
        palette = shown.attributes & SECOND_PALETTE ? GB_OBP1 : GB_OBP0;
    int shade = gb_const_io(gb)[palette] >> shown.colour * 2 & 3;
    memset(rgb, 0xFF - shade * 0x55, 3);
}

static void draw_pixels(gameboy *gb, unsigned line, unsigned from, unsigned to)
{
    uint8_t lcdc = gb_io(gb)[GB_LCDC];
    uint64_t objects = lcdc & GB_LCDC_OBJECTS ? gb_ppu_objects(gb, line) : 0;
    for (unsigned x = from; x < to; x++) {
        pixel behind = background_pixel(gb, line, x);
        pixel object = object_pixel(gb, objects, line, x);
        bool hidden = behind.colour && lcdc & GB_LCDC_BACKGROUND &&
                      (behind.attributes | object.attributes) & BACKGROUND_FIRST;
        bool shows = object.colour && !hidden;
        paint(gb, &gb->machine.picture[(size_t)(line * GB_WIDTH + x) * 3], shows ? object : behind,
              shows);
    }
}

/* How many pixels of a line are out by one of its dots. */
static unsigned pixels_by(gameboy *gb, unsigned line, rt_cycle dot)
{
    if (dot >= GB_LINE_DOTS || !gb_vram_locked(gb, true))
        return dot < GB_DRAW_DOT ? 0 : GB_WIDTH;
    unsigned first = GB_FIRST_PIXEL_DOT + (gb_io(gb)[GB_SCX] & 7U);
    unsigned x = gb->state.ppu.drawn_x;
    while (x < GB_WIDTH && first + x + gb_ppu_object_delay(gb, line, x) < dot)
        x++;
    return x;
}

void gb_draw_until(gameboy *gb, rt_cycle time)
{
    gb_ppu *ppu = &gb->state.ppu;
    while (ppu->drawn_line < RT_MIN(time, ppu->origin + GB_VISIBLE_DOTS)) {
        unsigned line = (unsigned)(ppu->drawn_line - ppu->origin) / GB_LINE_DOTS;
        unsigned x = pixels_by(gb, line, time - ppu->drawn_line);
        draw_pixels(gb, line, ppu->drawn_x, x);
        ppu->drawn_x = x;
        if (x < GB_WIDTH)
            return;
        ppu->drawn_line += GB_LINE_DOTS;
        ppu->drawn_x = 0;
        ppu->window_wraps = gb_ppu_window_wraps(gb, line);
        ppu->window_row += ppu->window_drawn || ppu->window_wraps;
        ppu->window_drawn = false;
    }
}

void gb_draw_blank(gameboy *gb)
{
    memset(gb->machine.picture, 0xFF, (size_t)GB_WIDTH * GB_HEIGHT * 3);
}
