/* The Game Boy Color's VRAM DMA. */
#include "hardware.h"

#include <stdint.h>

#define HDMA1 KIT_REGISTER(0xFF51)
#define HDMA2 KIT_REGISTER(0xFF52)
#define HDMA3 KIT_REGISTER(0xFF53)
#define HDMA4 KIT_REGISTER(0xFF54)
#define HDMA5 KIT_REGISTER(0xFF55)

enum { IN_HBLANKS = 0x80, IS_IDLE = 0x80, MOST_TILES = 128, MODE_SCAN = 2 };

/* A transfer must not start or stop in an HBlank. After this, none begins for 43 M-cycles. */
static void kit_avoid_hblank(void)
{
    while (LCDC & LCDC_ON &&
           (unsigned char)((STAT & STAT_MODE) - MODE_VBLANK) > MODE_SCAN - MODE_VBLANK)
        continue;
}

unsigned char kit_dma_tiles_left(void)
{
    unsigned char state = HDMA5;
    return state & IS_IDLE ? 0 : state + 1;
}

unsigned char kit_stop_dma(kit_access access)
{
    unsigned char left;
    KIT_MASK();
    kit_avoid_hblank();
    left = HDMA5;
    if (!(left & IS_IDLE))
        HDMA5 = 0;
    kit_leave(access);
    return left & IS_IDLE ? 0 : left + 1;
}

void kit_start_dma(kit_access access, unsigned to, const void *from, unsigned char tiles)
{
    unsigned source = (uintptr_t)from;
    unsigned char command = tiles - 1;
    if (!kit_has_colour() || command >= MOST_TILES || (to | source) & (KIT_TILE_BYTES - 1)) {
        kit_copy(access, to, from, tiles * KIT_TILE_BYTES);
        return;
    }
    /* An earlier transfer ends first, and a handler may start one right up to the mask. */
    for (;;) {
        kit_trust_stat();
        KIT_MASK();
        if (HDMA5 & IS_IDLE || !(LCDC & LCDC_ON))
            break;
        kit_leave(access & KIT_MASKED);
    }
    HDMA1 = source >> 8;
    HDMA2 = source;
    HDMA3 = to >> 8;
    HDMA4 = to;
    if (!(access & KIT_DIRECT) && LCDC & LCDC_ON) {
        command |= IN_HBLANKS;
        kit_avoid_hblank();
    }
    HDMA5 = command;
    kit_leave(access);
}

void kit_dma(kit_access access, unsigned to, const void *from, unsigned char tiles)
{
    kit_start_dma(access, to, from, tiles);
    kit_trust_stat();
}
