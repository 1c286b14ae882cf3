/* The integrators, as far as every run needs them. beam.c has what only a picture does. */
#ifndef RT_MACHINES_VECTREX_BEAM_H
#define RT_MACHINES_VECTREX_BEAM_H

#include "machines/vectrex/vectrex.h"

/* The screen's height, and where the integrators saturate, from its centre. */
enum { VECTREX_SCREEN_SPAN = 44000, VECTREX_REACH = 0x10000 };

RT_INLINE int32_t vectrex_saturated(int64_t position)
{
    return (int32_t)RT_MAX(RT_MIN(position, VECTREX_REACH), -VECTREX_REACH);
}

RT_INLINE void vectrex_integrate(vectrex_beam *beam, rt_cycle until)
{
    int64_t cycles = (int64_t)(RT_MIN(until, beam->ramp_until) - RT_MAX(beam->at, beam->ramp_from));
    beam->at = until;
    if (cycles <= 0 || beam->is_zeroed)
        return;
    beam->x = vectrex_saturated(beam->x + (beam->dac - beam->offset) * cycles);
    beam->y = vectrex_saturated(beam->y + (beam->y_hold - beam->offset) * cycles);
}

/* The deflection lags the blanking, so light that the PCR asks for falls this much further back. */
enum { VECTREX_BLANK_LEAD = 2 };

/* Brings the beam up to now. */
RT_INLINE void vectrex_move_beam(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    if (RT_UNLIKELY(vectrex_is_drawing(board) || state->via.acr & VIA_T1_RUNS_FREE))
        vectrex_draw_beam(board, state->now);
    else
        vectrex_integrate(&state->beam, state->now);
}

#endif
