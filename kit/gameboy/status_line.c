/* The status line: the window's top row, at the bottom of the screen, in tiles $F1 to $FF. Those
 * are at the same address whichever way the game numbers its tiles. */
#include "hardware.h"

#define TILES 0x8000U
#define WINDOW_MAP 0x9C00U

enum { FIRST_TILE = 256 - KIT_GLYPHS, TILE_ROWS = 8, COLUMNS = 20, LEFT_EDGE = 7, LAST_ROW = 136 };

/* Each dot of the font is two pixels wide. */
static unsigned char kit_widen(unsigned char dots)
{
    return (dots & 4 ? 0xC0 : 0) | (dots & 2 ? 0x30 : 0) | (dots & 1 ? 0x0C : 0);
}

void kit_open_status(void)
{
    unsigned address = TILES + FIRST_TILE * TILE_ROWS * 2;
    unsigned char glyph, row, pixels;
    for (glyph = 0; glyph < KIT_GLYPHS; ++glyph) {
        for (row = 0; row < TILE_ROWS; ++row) {
            pixels = row && row <= KIT_GLYPH_ROWS ? kit_widen(kit_font[glyph][row - 1]) >> 1 : 0;
            kit_store_in_vram(address++, pixels);
            kit_store_in_vram(address++, pixels);
        }
    }
    kit_store_in_vram(WINDOW_MAP + COLUMNS - 1, FIRST_TILE + kit_glyph_of(' '));
    WX = LEFT_EDGE;
    WY = LAST_ROW;
    KIT_MASK();
    LCDC |= LCDC_WINDOW | LCDC_HIGH_WINDOW_MAP;
    KIT_UNMASK();
}

void kit_draw_status(unsigned char column)
{
    kit_store_in_vram(WINDOW_MAP + column, FIRST_TILE + kit_glyph_of(kit_status[column]));
}
