/* The GPU's two registers, its interrupt, and what the analysis is told of its work. */
#include "machines/playstation/playstation.h"

enum { STATUS_FIELD = 1 << 13 };
#define STATUS_ODD_LINE 0x80000000U

/* GP1's commands that can change what is on display. */
enum { MOVES_DISPLAY = 1 << 0 | 1 << 3 | 1 << 5 | 1 << 6 | 1 << 7 | 1 << 8 };

static void schedule(ps *board)
{
    const ps_state *state = &board->state;
    rt_cycle due = RT_MIN(state->gpu_dma.is_running ? state->gpu_dma.due : RT_NEVER,
                          state->video.has_raised ? RT_NEVER : state->gpu.interrupt_at);
    if (due != state->slots.due[PS_SLOT_GPU])
        ps_schedule(board, PS_SLOT_GPU, due);
}

static void report_work(ps *board)
{
    ps_gpu *gpu = &board->state.gpu;
    for (; gpu->busy_kinds; gpu->busy_kinds &= gpu->busy_kinds - 1) {
        unsigned kind = rt_lowest_bit(gpu->busy_kinds);
        const ps_work *work = &gpu->work[kind];
        rt_emit(board->machine.observer, (rt_event){.kind = RT_EVENT_WORK,
                                                    .cycle = board->state.now,
                                                    .detail = (uint8_t)kind,
                                                    .location = (uint32_t)work->count,
                                                    .stack = (uint32_t)work->pixels,
                                                    .value = (uint32_t)work->cycles});
        gpu->work[kind] = (ps_work){0};
    }
}

void ps_prepare_gpu(ps *board)
{
    ps_backlog *backlog = &board->state.gpu.backlog;
    backlog->draws_at_once = !board->machine.shortcuts;
    if (backlog->draws_at_once)
        ps_backlog_close(backlog);
}

void ps_follow_gpu(ps *board, rt_location origin)
{
    ps_gpu *gpu = &board->state.gpu;
    for (unsigned i = gpu->job_count; i && gpu->jobs[i - 1].origin == RT_NOWHERE; i--) {
        gpu->jobs[i - 1].origin = origin;
        gpu->jobs[i - 1].moment = rt_machine_suspect(&board->machine);
    }
    report_work(board);
    schedule(board);
}

void ps_spare_shown_lines(ps *board)
{
    ps_gpu *gpu = &board->state.gpu;
    unsigned parity = (board->state.video.is_odd_field + (uint32_t)gpu->display.start.y) % 2;
    ps_gpu_show_lines(gpu, ps_is_tall(&gpu->display) ? 1U << parity : 0);
}

static ps_reading read_status(const ps_state *state)
{
    const ps_video *video = &state->video;
    const ps_display *display = &state->gpu.display;
    rt_cycle until = RT_NEVER;
    rt_cycle line_end = 0;
    uint32_t value = ps_gpu_status(&state->gpu, state->now, &until);
    if (!(display->mode & PS_DISPLAY_INTERLACED) || !video->is_odd_field)
        value |= STATUS_FIELD;
    uint32_t row = 0;
    if (state->now < video->picture_start) {
        line_end = video->picture_start;
    } else if (ps_is_tall(display)) {
        row = display->start.y + video->is_odd_field;
        line_end = video->field_end;
    } else {
        uint32_t line = ps_line_at(video, state->now);
        row = display->start.y + line - ps_line_at(video, video->picture_start);
        line_end = ps_line_start(video, line + 1);
    }
    return (ps_reading){value | (row % 2 ? STATUS_ODD_LINE : 0), until, STATUS_ODD_LINE, line_end};
}

ps_reading ps_read_gpu(ps *board, uint32_t address, bool is_peek)
{
    ps_gpu *gpu = &board->state.gpu;
    if (address >= PS_GP1)
        return read_status(&board->state);
    if (is_peek || !gpu->download.words_left)
        return ps_steady(gpu->answer);
    ps_reading reading = {.value = ps_gpu_read(gpu, board->state.now)};
    if (!gpu->download.words_left)
        report_work(board);
    return reading;
}

static void control(ps *board, uint32_t word)
{
    ps_state *state = &board->state;
    ps_gpu *gpu = &state->gpu;
    uint32_t was_on = gpu->display.is_on;
    if ((uint64_t)MOVES_DISPLAY >> (word >> 24 & 0x3f) & 1)
        ps_check_tearing(board, state->now);
    ps_gpu_control(gpu, word, state->now);
    ps_spare_shown_lines(board);
    state->video.has_raised &= gpu->interrupt_at != RT_NEVER;
    if (gpu->display.is_on != was_on)
        rt_emit(board->machine.observer,
                (rt_event){.kind = RT_EVENT_DISPLAY, .cycle = state->now, .detail = !was_on});
}

void ps_write_gpu(ps *board, uint32_t address, uint32_t value)
{
    ps_gpu *gpu = &board->state.gpu;
    bool is_control = address >= PS_GP1;
    if (board->machine.video)
        rt_log_video_write(board->machine.video,
                           (rt_video_write){board->state.now, address, value,
                                            is_control ? PS_PART_DISPLAY : PS_PART_DRAWING});
    ps_prepare_gpu(board);
    if (is_control)
        control(board, value);
    else
        ps_gpu_write(gpu, value, board->state.now);
    /* The words of an image are reported by the row. */
    if (is_control || !gpu->upload.words_left || gpu->upload.x < 2)
        ps_follow_gpu(board, ps_location(board->instruction));
}

void ps_run_gpu(ps *board, rt_cycle due)
{
    ps_state *state = &board->state;
    if (!state->video.has_raised && state->gpu.interrupt_at <= due) {
        state->video.has_raised = true;
        ps_raise(board, PS_IRQ_GPU, due);
    }
    if (state->gpu_dma.is_running && state->gpu_dma.due <= due)
        ps_run_gpu_dma(board);
    schedule(board);
}
