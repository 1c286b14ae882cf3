/* The part of VRAM that is on display, as a picture. It is taken whole at the end of the field, so
 * it shows both fields of an interlaced frame, and never a tear. */
#include "machines/playstation/playstation.h"

enum { CHANNELS = 3, ROW_BYTES = PS_PICTURE_WIDTH * CHANNELS };

static void convert_row(const uint16_t *row, const ps_display *display, uint8_t *to)
{
    uint32_t width = ps_display_width(display);
    uint32_t step = (width << PS_FINE) / PS_PICTURE_WIDTH;
    for (uint32_t x = 0; x < PS_PICTURE_WIDTH; x++) {
        uint32_t dot = (x * step + step / 2) >> PS_FINE;
        uint16_t pixel = row[(display->start.x + dot) % PS_VRAM_WIDTH];
        for (unsigned channel = 0; channel < CHANNELS; channel++) {
            uint32_t byte = dot * CHANNELS + channel;
            uint32_t level = pixel >> 5 * channel & 31;
            *to++ =
                display->mode & PS_DISPLAY_24_BIT
                    ? (uint8_t)(row[(display->start.x + byte / 2) % PS_VRAM_WIDTH] >> byte % 2 * 8)
                    : (uint8_t)(level << 3 | level >> 2);
        }
    }
}

void ps_take_picture(ps *board)
{
    ps_gpu *gpu = &board->state.gpu;
    uint8_t *picture = board->machine.picture;
    ps_box box = ps_display_box(&gpu->display);
    memset(picture, 0, (size_t)ROW_BYTES * PS_PICTURE_HEIGHT);
    if (!gpu->display.is_on || ps_is_empty(box))
        return;
    ps_backlog_settle(&gpu->backlog, ps_unwrapped(box));
    int32_t lines = box.bottom - box.top;
    int32_t height = RT_MIN(ps_is_tall(&gpu->display) ? lines : 2 * lines, PS_PICTURE_HEIGHT);
    uint8_t *to = picture + (size_t)(PS_PICTURE_HEIGHT - height) / 2 * ROW_BYTES;
    for (int32_t y = 0; y < height; y++, to += ROW_BYTES) {
        int32_t line = y * lines / height;
        if (y && line == (y - 1) * lines / height)
            memcpy(to, to - ROW_BYTES, ROW_BYTES);
        else
            convert_row(gpu->backlog.vram.pixels[(box.top + line) % PS_VRAM_HEIGHT], &gpu->display,
                        to);
    }
}
