/* The part of VRAM that is on display, as a picture. It is taken whole at the end of the field, so
 * it shows both fields of an interlaced frame, and never a tear. */
#include "machines/playstation/playstation.h"

enum { CHANNELS = 3, ROW_BYTES = PS_PICTURE_WIDTH * CHANNELS };
/* A whole line at the fastest dot clock. */
enum { MOST_DOTS = 856 };

static uint8_t to_8_bits(uint32_t level)
{
    return (uint8_t)((level & 31) << 3 | (level & 31) >> 2);
}

static void convert_row(const uint16_t *row, const ps_display *display, uint8_t *to)
{
    uint8_t dots[MOST_DOTS * CHANNELS] = {0};
    uint32_t width = ps_display_width(display);
    uint32_t start = (uint32_t)display->start.x;
    if (display->mode & PS_DISPLAY_24_BIT) {
        for (uint32_t byte = 0; byte < width * CHANNELS; byte++)
            dots[byte] = (uint8_t)(row[(start + byte / 2) % PS_VRAM_WIDTH] >> byte % 2 * 8);
    } else {
        for (uint32_t x = 0; x < width; x++) {
            uint16_t pixel = row[(start + x) % PS_VRAM_WIDTH];
            dots[x * CHANNELS] = to_8_bits(pixel);
            dots[x * CHANNELS + 1] = to_8_bits(pixel >> 5);
            dots[x * CHANNELS + 2] = to_8_bits(pixel >> 10);
        }
    }
    uint32_t step = (width << PS_FINE) / PS_PICTURE_WIDTH;
    for (uint32_t x = 0, at = step / 2; x < PS_PICTURE_WIDTH; x++, at += step)
        memcpy(&to[x * CHANNELS], &dots[(at >> PS_FINE) * CHANNELS], CHANNELS);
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
