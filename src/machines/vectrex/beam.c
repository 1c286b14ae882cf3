/* The beam stroke by stroke: cut wherever the ramp or the blanking changes.
 *
 * The holds charge at once and nothing drifts. Zeroing takes no time. */
#include "machines/vectrex/beam.h"

void vectrex_aim_ramp(vectrex_state *state)
{
    const via *chip = &state->via;
    vectrex_beam *beam = &state->beam;
    bool is_timed = chip->acr & VIA_T1_DRIVES_PB7;
    bool is_high = is_timed ? chip->pb7 : via_port_b(chip) & VIA_PB7;
    rt_cycle toggle = is_timed && chip->t1_armed ? chip->t1_due + 1 : RT_NEVER;
    beam->ramp_from = is_high ? toggle : beam->at;
    beam->ramp_until = is_high ? RT_NEVER : toggle;
}

static bool has_length(const rt_stroke *stroke)
{
    return stroke->from_x != stroke->to_x || stroke->from_y != stroke->to_y;
}

/* The beam rests at each end of a vector, and that is not a dot. */
static void log_stroke(rt_video_log *log, const rt_stroke *next)
{
    RT_RESERVE(log->heap, log->strokes, log->strokes.count + 1);
    rt_stroke *last = &log->strokes.items[log->strokes.count ? log->strokes.count - 1 : 0];
    bool joins = log->strokes.count && last->cycle + last->cycles == next->cycle &&
                 last->is_lit == next->is_lit;
    if (!has_length(next) && (joins || !next->is_lit))
        return;
    if (joins && !has_length(last))
        *last = *next;
    else
        log->strokes.items[log->strokes.count++] = *next;
}

void vectrex_end_stroke(vectrex *board)
{
    vectrex_pen *pen = &board->pen;
    if (pen->stroke.cycles && pen->stroke.is_lit && board->machine.picture)
        vectrex_paint(board, &pen->stroke, (unsigned)pen->brightness);
    if (pen->stroke.cycles && board->machine.video)
        log_stroke(board->machine.video, &pen->stroke);
    pen->stroke.cycles = 0;
}

/* A stroke lasts until the beam does something else, however often the VIA is looked at. */
static void draw_stroke(vectrex *board, rt_cycle until)
{
    const float scale = (float)VECTREX_PICTURE_HEIGHT / VECTREX_SCREEN_SPAN;
    vectrex_state *state = vectrex_state_of(board);
    vectrex_beam *beam = &state->beam;
    vectrex_pen *pen = &board->pen;
    bool moves = beam->at >= beam->ramp_from && beam->at < beam->ramp_until && !beam->is_zeroed;
    vectrex_pen next = {{.cycle = beam->at,
                         .from_x = VECTREX_PICTURE_WIDTH / 2.0F + (float)beam->x * scale,
                         .from_y = VECTREX_PICTURE_HEIGHT / 2.0F - (float)beam->y * scale,
                         .is_lit = via_cb2(&state->via) && beam->brightness > 0,
                         .is_unsafe = beam->is_unsafe && moves},
                        moves ? beam->dac - beam->offset : 0,
                        moves ? beam->y_hold - beam->offset : 0,
                        beam->brightness};
    if (!pen->stroke.cycles || pen->stroke.is_lit != next.stroke.is_lit ||
        pen->x_speed != next.x_speed || pen->y_speed != next.y_speed ||
        pen->brightness != next.brightness || pen->stroke.to_x != next.stroke.from_x ||
        pen->stroke.to_y != next.stroke.from_y) {
        vectrex_end_stroke(board);
        *pen = next;
    }
    vectrex_integrate(beam, until);
    pen->stroke.cycles = (uint32_t)(until - pen->stroke.cycle);
    pen->stroke.to_x = VECTREX_PICTURE_WIDTH / 2.0F + (float)beam->x * scale;
    pen->stroke.to_y = VECTREX_PICTURE_HEIGHT / 2.0F - (float)beam->y * scale;
}

void vectrex_draw_beam(vectrex *board, rt_cycle until)
{
    vectrex_state *state = vectrex_state_of(board);
    vectrex_beam *beam = &state->beam;
    via *chip = &state->via;
    while (beam->at < until) {
        via_catch_up(chip, beam->at);
        bool is_steady = chip->shift == (chip->shifted_out ? UINT8_MAX : 0);
        rt_cycle end = is_steady ? until : RT_MIN(until, via_next_shift(chip));
        bool runs_free = chip->acr & VIA_T1_RUNS_FREE && chip->acr & VIA_T1_DRIVES_PB7;
        if (runs_free && chip->t1_armed && beam->at == chip->t1_flagged + 1)
            vectrex_aim_ramp(state);
        end = beam->ramp_from > beam->at ? RT_MIN(end, beam->ramp_from) : end;
        end = beam->ramp_until > beam->at ? RT_MIN(end, beam->ramp_until) : end;
        if (vectrex_is_drawing(board))
            draw_stroke(board, end);
        else
            vectrex_integrate(beam, end);
    }
}

void vectrex_mark_unsafe(vectrex *board, bool is_next)
{
    vectrex_state *state = vectrex_state_of(board);
    rt_video_log *log = board->machine.video;
    state->beam.is_unsafe |= is_next;
    if (log && !is_next)
        board->pen.stroke.is_unsafe = has_length(&board->pen.stroke);
    for (size_t i = log && !is_next ? log->strokes.count : 0;
         i-- && log->strokes.items[i].cycle >= state->ramp.started;)
        log->strokes.items[i].is_unsafe = true;
}
