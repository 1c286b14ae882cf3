/* The status line, in the top row of the text screen. */
#include "hardware.h"

enum { SCREEN_CODE_BITS = 0x3F };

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
