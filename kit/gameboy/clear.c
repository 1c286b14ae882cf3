/* A blank screen to start from. */
#include "hardware.h"

#include <string.h>

#define VRAM ((void *)0x8000)
#define OAM ((volatile unsigned char *)0xFE00)

enum { VRAM_BYTES = 0x2000, OAM_BYTES = 160, FOUR_SHADES = 0xE4 };

void kit_clear_screen(void)
{
    static const unsigned char greys[] = {0xFF, 0x7F, 0xB5, 0x56, 0x4A, 0x29, 0x00, 0x00};
    unsigned char index;
    kit_lcd_off(KIT_POLLED);
    if (kit_has_colour()) {
        VBK = 1;
        memset(VRAM, 0, VRAM_BYTES);
        VBK = 0;
        BCPS = PALETTE_STEPS;
        for (index = 0; index < (unsigned char)sizeof greys; ++index)
            BCPD = greys[index];
    }
    memset(VRAM, 0, VRAM_BYTES);
    for (index = 0; index < OAM_BYTES; ++index)
        OAM[index] = 0;
    SCX = SCY = 0;
    BGP = FOUR_SHADES;
    LCDC = LCDC_ON | LCDC_LOW_TILES | LCDC_BACKGROUND;
    /* On the first line, STAT says that VRAM is free right up to the moment that it is not. */
    while (LY != 1)
        continue;
    kit_pause();
}
