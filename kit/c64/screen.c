/* The C64's text screen: clearing it, and the status line in its top row. */
#include "hardware.h"

enum { CELLS = 1000, BLACK = 0, BLANK = 0x20, SCREEN_CODE_BITS = 0x3F };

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

void kit_open_status(void)
{
    unsigned char column;
    for (column = 0; column < KIT_STATUS_LENGTH; ++column)
        COLOUR_RAM[column] = KIT_WHITE;
}

/* The low bits of a capital are its screen code, in both ASCII and PETSCII. */
void kit_draw_status(unsigned char column)
{
    kit_screen[column] = kit_status[column] & SCREEN_CODE_BITS;
}
