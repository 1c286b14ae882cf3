/* The C64's text screen. */
#include "hardware.h"

enum { CELLS = 1000, BLACK = 0, BLANK = 0x20 };

unsigned char kit_border;
unsigned char *kit_screen = (unsigned char *)0x0400;

void kit_clear_screen(void)
{
    unsigned cell;
    VIC_BORDER = kit_border;
    VIC_BACKGROUND = BLACK;
    for (cell = 0; cell < CELLS; ++cell)
        kit_screen[cell] = BLANK;
    kit_pause();
}
