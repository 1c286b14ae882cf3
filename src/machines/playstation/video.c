/* The video beam. */
#include "machines/playstation/playstation.h"

enum { NTSC_FIELD = 566122, NTSC_LINE = 2153, PAL_FIELD = 680634, PAL_LINE = 2168 };
enum { PICTURE_LINES = PS_PICTURE_HEIGHT / 2 };

/* The picture is 2,560 ticks of the video clock wide, and ends with its line. */
const rt_model ps_models[PS_MODELS] = {
    [PS_NTSC] = {"ntsc", PS_HZ, NTSC_FIELD, NTSC_LINE, 23 * NTSC_LINE, PS_PICTURE_WIDTH,
                 PS_PICTURE_HEIGHT, .raster = {0, 15, PICTURE_LINES, 538, 1615, 0.198},
                 .video_modes = ps_models, .video_mode_count = PS_MODELS},
    [PS_PAL] = {"pal", PS_HZ, PAL_FIELD, PAL_LINE, 58 * PAL_LINE, PS_PICTURE_WIDTH,
                PS_PICTURE_HEIGHT, .raster = {0, 58, PICTURE_LINES, 538, 1630, 0.196},
                .video_modes = ps_models, .video_mode_count = PS_MODELS},
};

typedef struct standard {
    uint32_t clock_hz;
    uint32_t half_ticks; /* in a line */
    uint32_t half_lines, interlaced_half_lines;
} standard;

static const standard standards[] = {
    [PS_NTSC] = {53693175, 6825, 526, 525}, [PS_PAL] = {53203425, 6810, 628, 625}};

static const standard *standard_of(const ps_display *display)
{
    return &standards[display->mode & PS_DISPLAY_PAL ? PS_PAL : PS_NTSC];
}

static uint32_t ticks_a_dot(const ps_display *display)
{
    static const uint8_t ticks[] = {10, 8, 5, 4};
    return display->mode & PS_DISPLAY_368 ? 7 : ticks[display->mode & 3];
}

static uint32_t shown_ticks(const ps_display *display)
{
    uint32_t last = RT_MIN(display->last_tick, standard_of(display)->half_ticks / 2);
    return last - RT_MIN(display->first_tick, last);
}

/* A range that is too long still leaves a blank. */
static uint32_t shown_lines(const ps_display *display)
{
    uint32_t lines = display->last_line - RT_MIN(display->first_line, display->last_line);
    return RT_MIN(lines, standard_of(display)->interlaced_half_lines / 2 - 1);
}

uint32_t ps_dots_a_line(const ps_display *display)
{
    return standard_of(display)->half_ticks / 2 / ticks_a_dot(display);
}

uint32_t ps_display_width(const ps_display *display)
{
    return (shown_ticks(display) / ticks_a_dot(display) + 2) & ~3U;
}

ps_box ps_display_box(const ps_display *display)
{
    uint32_t width = ps_display_width(display) * (display->mode & PS_DISPLAY_24_BIT ? 3 : 2) / 2;
    uint32_t height = shown_lines(display) << ps_is_tall(display);
    ps_point start = display->start;
    return (ps_box){start.x, start.y, start.x + (int32_t)width, start.y + (int32_t)height};
}

static uint32_t fine_length(const standard *video, uint32_t half_ticks)
{
    return (uint32_t)(((uint64_t)half_ticks * PS_HZ << (PS_FINE - 1)) / video->clock_hz);
}

static void start_field(ps *board)
{
    ps_video *video = &board->state.video;
    const ps_display *display = &board->state.gpu.display;
    const standard *chosen = standard_of(display);
    bool is_interlaced = display->mode & PS_DISPLAY_INTERLACED;
    uint64_t start = video->fine_end;
    /* An interlaced field may start in the middle of a line. */
    video->line_zero = start - (start - video->line_zero) % video->line_length;
    video->line_length = fine_length(chosen, chosen->half_ticks) & ~1U;
    video->hblank_length = fine_length(chosen, chosen->half_ticks - 2 * shown_ticks(display));

    uint64_t length = (uint64_t)(video->line_length / 2) *
                      (is_interlaced ? chosen->interlaced_half_lines : chosen->half_lines);
    video->period = (uint32_t)((length + (1 << (PS_FINE - 1))) >> PS_FINE);
    video->fine_end = start + length;
    video->field_start = ps_from_fine(start);
    video->field_end = ps_from_fine(video->fine_end);
    video->picture_start =
        ps_from_fine(video->fine_end - (uint64_t)shown_lines(display) * video->line_length);
    video->is_odd_field = !is_interlaced || !video->is_odd_field;
    ps_schedule(board, PS_SLOT_VIDEO, video->field_end);
    ps_spare_shown_lines(board);
}

void ps_reset_video(ps *board)
{
    ps_state *state = &board->state;
    memset(&state->gpu, 0, sizeof state->gpu);
    memset(&state->gpu_dma, 0, sizeof state->gpu_dma);
    ps_gpu_power_on(&state->gpu);
    state->gpu.display.is_on = true;
    state->gpu.display.mode = board->machine.model == &ps_models[PS_PAL] ? PS_DISPLAY_PAL : 0;
    uint64_t now = state->now << PS_FINE;
    state->video = (ps_video){.line_zero = now, .fine_end = now, .line_length = 1};
    start_field(board);
}

void ps_run_video(ps *board, rt_cycle due)
{
    ps_check_tearing(board, due);
    if (board->machine.picture)
        ps_take_picture(board);
    start_field(board);
    board->field_is_over = true;
    ps_attend(board);
    ps_raise(board, PS_IRQ_VBLANK, due);
}

rt_beam ps_beam(const ps *board)
{
    const ps_state *state = &board->state;
    const ps_video *video = &state->video;
    uint64_t fine = (state->now - RT_MIN(video->field_start, state->now)) << PS_FINE;
    return (rt_beam){state->field, (uint32_t)(fine / video->line_length),
                     (uint32_t)(fine % video->line_length >> PS_FINE), (uint32_t)state->now};
}
