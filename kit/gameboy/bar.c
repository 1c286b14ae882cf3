/* The bar, which borrows the background's colour 0. If the game sets that colour meanwhile, the new
 * one is what comes back. */
#include "hardware.h"

enum { SHADE = 3, RED = 0x001F, GREEN = 0x03E0, BLUE = 0x7C00 };

static unsigned kit_games_colour, kit_bar_colour;
static unsigned char kit_is_borrowed;

static unsigned kit_swap(unsigned colour)
{
    unsigned char shades;
    if (kit_has_colour())
        return kit_swap_backdrop(colour);
    KIT_MASK();
    shades = BGP;
    BGP = (shades & ~SHADE) | (unsigned char)colour;
    KIT_UNMASK();
    return shades & SHADE;
}

void kit_bar(unsigned char colour)
{
    static const unsigned colours[] = {0,    RED,        GREEN,        RED | GREEN,
                                       BLUE, RED | BLUE, GREEN | BLUE, RED | GREEN | BLUE};
    unsigned next = kit_has_colour() ? colours[(unsigned char)(colour >> 2) & 7] : colour & SHADE;
    unsigned old = kit_swap(next);
    if (!kit_is_borrowed || old != kit_bar_colour)
        kit_games_colour = old;
    kit_is_borrowed = 1;
    kit_bar_colour = next;
}

void kit_end_bar(void)
{
    unsigned old;
    if (!kit_is_borrowed)
        return;
    kit_is_borrowed = 0;
    old = kit_swap(kit_games_colour);
    if (old != kit_bar_colour)
        kit_swap(old);
}
