/* The status line's characters, three dots by five. */
#include "port.h"

enum { DIGITS = 10 };

static const char kit_other_glyphs[] = "FDL% ";

const unsigned char kit_font[KIT_GLYPHS][KIT_GLYPH_ROWS] = {
    {7, 5, 5, 5, 7}, {2, 6, 2, 2, 7}, {7, 1, 7, 4, 7}, {7, 1, 3, 1, 7}, {5, 5, 7, 1, 1},
    {7, 4, 7, 1, 7}, {7, 4, 7, 5, 7}, {7, 1, 1, 2, 2}, {7, 5, 7, 5, 7}, {7, 5, 7, 1, 7},
    {7, 4, 6, 4, 4}, {6, 5, 5, 5, 6}, {4, 4, 4, 4, 7}, {5, 1, 2, 4, 5}, {0, 0, 0, 0, 0},
};

unsigned char kit_glyph_of(char character)
{
    unsigned char glyph = character - '0';
    if (glyph < DIGITS)
        return glyph;
    for (glyph = DIGITS; glyph < KIT_GLYPHS - 1 && kit_other_glyphs[glyph - DIGITS] != character;
         ++glyph)
        continue;
    return glyph;
}
