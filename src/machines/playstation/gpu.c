/* The GPU's control port, status and answers. */
#include "machines/playstation/gpu_costs.h"

enum {
    RESET,
    RESET_FIFO,
    ACKNOWLEDGE,
    DISPLAY_OFF,
    DIRECTION,
    DISPLAY_START,
    HORIZONTAL_RANGE,
    VERTICAL_RANGE,
    DISPLAY_MODE,
    VRAM_SIZE,
    QUERY = 0x10
};

enum {
    QUERY_WINDOW = 2,
    QUERY_AREA_START,
    QUERY_AREA_END,
    QUERY_OFFSET,
    QUERY_VERSION = 7,
    QUERY_ZERO
};
enum { NO_DMA, DMA_WHILE_ROOM, DMA_TO_GPU, DMA_FROM_GPU };
enum { VERSION = 2 };

enum {
    STATUS_DISPLAY_OFF = 1 << 23,
    STATUS_INTERRUPT = 1 << 24,
    STATUS_REQUEST = 1 << 25,
    STATUS_IDLE = 1 << 26,
    STATUS_READABLE = 1 << 27,
    STATUS_FIFO_EMPTY = 1 << 28
};

static void reset_fifo(ps_gpu *gpu, rt_cycle now)
{
    ps_gpu_abandon(gpu);
    gpu->download.words_left = 0;
    gpu->taken_at = RT_MIN(gpu->taken_at, now);
    gpu->busy_until = RT_MIN(gpu->busy_until, now);
    gpu->job_open_until = 0;
    for (unsigned i = 0; i < gpu->job_count; i++)
        gpu->jobs[i].to = RT_MIN(gpu->jobs[i].to, now);
}

static void reset(ps_gpu *gpu, rt_cycle now)
{
    reset_fifo(gpu, now);
    gpu->interrupt_at = RT_NEVER;
    gpu->direction = NO_DMA;
    gpu->display = (ps_display){
        .first_tick = 0x200, .last_tick = 0x200 + 2560, .first_line = 16, .last_line = 256};
    for (uint32_t code = PS_GP0_MODE; code <= PS_GP0_MASK; code++)
        ps_gpu_send(gpu, &(uint32_t){code << 24}, 1, now);
}

void ps_gpu_power_on(ps_gpu *gpu)
{
    reset(gpu, 0);
}

static uint32_t answer_to(const ps_gpu *gpu, unsigned query)
{
    const ps_point *offset = &gpu->settings.offset;
    uint32_t stale = gpu->answer & 0xfff00000;
    switch (query) {
    case QUERY_WINDOW:
        return stale | gpu->settings.window;
    case QUERY_AREA_START:
    case QUERY_AREA_END:
        return stale | gpu->area_words[query - QUERY_AREA_START];
    case QUERY_OFFSET:
        return (uint32_t)((offset->x & 0x7ff) | (offset->y & 0x7ff) << 11);
    case QUERY_VERSION:
        return VERSION;
    case QUERY_ZERO:
        return 0;
    default:
        return gpu->answer;
    }
}

void ps_gpu_control(ps_gpu *gpu, uint32_t word, rt_cycle now)
{
    ps_display *display = &gpu->display;
    unsigned code = word >> 24 & 0x3f;
    switch (code) {
    case RESET:
        reset(gpu, now);
        break;
    case RESET_FIFO:
        reset_fifo(gpu, now);
        break;
    case ACKNOWLEDGE:
        if (gpu->interrupt_at <= now)
            gpu->interrupt_at = RT_NEVER;
        break;
    case DISPLAY_OFF:
        display->is_on = !(word & 1);
        break;
    case DIRECTION:
        gpu->direction = word & 3;
        break;
    case DISPLAY_START:
        display->start = (ps_point){(int32_t)(word & 0x3ff), (int32_t)(word >> 10 & 0x1ff)};
        break;
    case HORIZONTAL_RANGE:
        display->first_tick = word & 0xfff;
        display->last_tick = word >> 12 & 0xfff;
        break;
    case VERTICAL_RANGE:
        display->first_line = word & 0x3ff;
        display->last_line = word >> 10 & 0x3ff;
        break;
    case DISPLAY_MODE:
        display->mode = word & 0xff;
        break;
    case VRAM_SIZE:
        gpu->has_upper_bank = word & 1 ? PS_MODE_UPPER_BANK : 0;
        break;
    default:
        if ((code & ~15U) == QUERY)
            gpu->answer = answer_to(gpu, word & 15);
    }
}

void ps_gpu_write(ps_gpu *gpu, uint32_t word, rt_cycle now)
{
    if (now >= gpu->taken_at && !gpu->command_words)
        gpu->queued_words = 0;
    gpu->queued_words++;
    ps_gpu_send(gpu, &word, 1, now);
}

static uint32_t next_pixel(ps_gpu *gpu)
{
    ps_transfer *download = &gpu->download;
    uint32_t y = (download->box.top + download->y) % PS_VRAM_HEIGHT;
    uint32_t pixel =
        gpu->backlog.vram.pixels[y][(download->box.left + download->x) % PS_VRAM_WIDTH];
    if (download->box.left + (int32_t)++download->x == download->box.right) {
        download->x = 0;
        download->y++;
    }
    return pixel;
}

uint32_t ps_gpu_read(ps_gpu *gpu, rt_cycle now)
{
    ps_transfer *download = &gpu->download;
    if (!download->words_left)
        return gpu->answer;
    /* An odd number of pixels is padded from the row below. */
    ps_box box = download->box;
    box.bottom += (int32_t)(ps_pixels_in(box) % 2);
    ps_backlog_settle(&gpu->backlog, ps_unwrapped(box));
    download->words_left--;
    uint32_t cost = download->fraction + PS_COST_DOWNLOADED_WORD;
    download->fraction = cost % PS_CYCLE;
    gpu->busy_kinds |= 1U << PS_WORK_DOWNLOAD;
    gpu->work[PS_WORK_DOWNLOAD].cycles += cost / PS_CYCLE;
    gpu->busy_until = RT_MAX(gpu->busy_until, now) + cost / PS_CYCLE;
    gpu->answer = next_pixel(gpu);
    gpu->answer |= next_pixel(gpu) << 16;
    return gpu->answer;
}

/* Whether a moment has come. If not, the status holds no longer than that. */
static bool has_come(rt_cycle moment, rt_cycle now, rt_cycle *until)
{
    if (now < moment)
        *until = RT_MIN(*until, moment);
    return now >= moment;
}

uint32_t ps_gpu_status(const ps_gpu *gpu, rt_cycle now, rt_cycle *until)
{
    uint32_t mode = gpu->display.mode;
    uint32_t status = (gpu->settings.mode & 0x7ff) | (uint32_t)gpu->settings.mask << 11 |
                      gpu->upper_bank << 4 | (mode & 0x3f) << 17 | (mode & PS_DISPLAY_368) << 10 |
                      (mode & 0x80) << 7 | gpu->direction << 29;
    unsigned group = gpu->command_words ? gpu->command[0] >> 29 : PS_GP0_MISC;
    bool is_taken = has_come(gpu->taken_at, now, until);
    bool is_empty = is_taken && group != PS_GP0_POLYGON && group != PS_GP0_LINE;
    bool is_readable = gpu->download.words_left && has_come(gpu->readable_at, now, until);
    bool is_idle = has_come(gpu->busy_until, now, until) && !gpu->is_midway;
    const bool requests[] = {[NO_DMA] = false,
                             [DMA_WHILE_ROOM] = is_taken || gpu->queued_words < PS_FIFO_WORDS,
                             [DMA_TO_GPU] = is_empty,
                             [DMA_FROM_GPU] = is_readable};
    return status | (gpu->display.is_on ? 0 : STATUS_DISPLAY_OFF) |
           (has_come(gpu->interrupt_at, now, until) ? STATUS_INTERRUPT : 0) |
           (requests[gpu->direction] ? STATUS_REQUEST : 0) | (is_idle ? STATUS_IDLE : 0) |
           (is_readable ? STATUS_READABLE : 0) | (is_empty ? STATUS_FIFO_EMPTY : 0);
}

void ps_gpu_show_lines(ps_gpu *gpu, unsigned lines)
{
    if (gpu->settings.shown_lines != lines)
        ps_backlog_close(&gpu->backlog);
    gpu->settings.shown_lines = (uint8_t)lines;
}
