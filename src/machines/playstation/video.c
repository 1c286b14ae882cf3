/* The video beam. */
#include "machines/playstation/playstation.h"

void ps_reset_video(ps *board)
{
    board->state.video.field_start = board->state.now;
    ps_schedule(board, PS_SLOT_VIDEO, board->state.now + board->machine.model->cycles_per_field);
}

void ps_run_video(ps *board, rt_cycle due)
{
    board->state.video.field_start = due;
    board->field_is_over = true;
    ps_attend(board);
    ps_raise(board, PS_IRQ_VBLANK, due);
    ps_schedule(board, PS_SLOT_VIDEO, due + board->machine.model->cycles_per_field);
}

rt_beam ps_beam(const ps *board)
{
    const ps_state *state = &board->state;
    uint32_t cycle = (uint32_t)(state->now - state->video.field_start);
    uint32_t line = board->machine.model->cycles_per_line;
    return (rt_beam){state->field, cycle / line, cycle % line, (uint32_t)state->now};
}
