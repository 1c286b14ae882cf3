/* Setting up the GPU: 320 by 240, centred, in the region that it was in. */
#include "hardware.h"

enum { MODE_320 = 1, MODE_PAL = 8, DMA_TO_GPU = 2 };
enum { FIRST_TICK = 0x260, TICKS_A_DOT = 8, NTSC_MIDDLE = 0x88, PAL_MIDDLE = 0xA3 };

unsigned kit_background, kit_drawn_buffer;

void kit_finish_drawing(void)
{
    while (GPU_DMA_CONTROL & DMA_BUSY)
        continue;
    kit_await_gpu();
}

void kit_make_area(unsigned words[AREA_WORDS], unsigned buffer)
{
    unsigned top = buffer * BUFFER_ROWS;
    words[0] = COMMAND(GP0_AREA_START, top << 10);
    words[1] = COMMAND(GP0_AREA_END, (top + KIT_SCREEN_HEIGHT - 1) << 10 | (KIT_SCREEN_WIDTH - 1));
    words[2] = COMMAND(GP0_OFFSET, top << 11);
}

void kit_start_upload(unsigned place, unsigned size)
{
    kit_finish_drawing();
    GP0 = COMMAND(GP0_CLEAR_CACHE, 0);
    GP0 = COMMAND(GP0_UPLOAD, 0);
    GP0 = place;
    GP0 = size;
}

void kit_set_region(unsigned char region)
{
    int is_pal = region == KIT_PAL;
    unsigned top = (is_pal ? PAL_MIDDLE : NTSC_MIDDLE) - KIT_SCREEN_HEIGHT / 2;
    GP1 = COMMAND(GP1_MODE, MODE_320 | (is_pal ? MODE_PAL : 0));
    GP1 = COMMAND(GP1_COLUMNS, (FIRST_TICK + KIT_SCREEN_WIDTH * TICKS_A_DOT) << 12 | FIRST_TICK);
    GP1 = COMMAND(GP1_LINES, (top + KIT_SCREEN_HEIGHT) << 10 | top);
}

static void kit_reset_gpu(void)
{
    unsigned char region = GPUSTAT & GPU_PAL ? KIT_PAL : KIT_NTSC;
    DPCR |= DPCR_GPU_ON;
    GPU_DMA_CONTROL = 0;
    GP1 = COMMAND(GP1_RESET, 0);
    kit_set_region(region);
    GP1 = COMMAND(GP1_DMA, DMA_TO_GPU);
}

void kit_clear_screen(void)
{
    static unsigned char is_set_up;
    unsigned area[AREA_WORDS];
    kit_screen_is_still = 0;
    /* A second reset would move the blank. */
    if (!is_set_up) {
        is_set_up = 1;
        kit_reset_gpu();
        kit_upload_font();
    }
    kit_finish_drawing();
    kit_drawn_buffer = 0;
    kit_make_area(area, 0);
    for (unsigned word = 0; word < AREA_WORDS; ++word)
        GP0 = area[word];
    GP0 = COMMAND(GP0_FILL, kit_background & COLOUR_BITS);
    GP0 = kit_pair(0, 0);
    GP0 = kit_pair(KIT_SCREEN_WIDTH, KIT_SCREEN_HEIGHT);
    kit_await_gpu();
    GP1 = COMMAND(GP1_DISPLAY_START, 0);
    GP1 = COMMAND(GP1_DISPLAY_OFF, 0);
    kit_screen_is_still = 1;
    kit_pause();
}
