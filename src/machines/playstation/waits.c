/* Watching the passes of a wait, and skipping those that are proven. */
#include "machines/playstation/playstation.h"

enum {
    UNWATCHED_ROUNDS = 2, /* most waits for a device are over by then */
    PATIENCE = 4,         /* passes in a row that may prove nothing */
    LEAST_SKIPPED = 8,    /* passes that are worth a proof */
    REST_CYCLES = 1024,
    LONGEST_REST = 12, /* doublings of that */
};

static uint8_t *bytes_of(ps *board, const ps_variable *variable)
{
    const ps_pass *pass = &board->pass;
    if (variable->location != RT_NOWHERE)
        return &board->state.memory[variable->location];
    return (uint8_t *)&board->state.cpu.r[variable - pass->registers];
}

static uint32_t value_of(ps *board, const ps_variable *variable)
{
    if (variable->bytes == R3000_WORD)
        return ps_word(bytes_of(board, variable));
    uint32_t value = 0;
    memcpy(&value, bytes_of(board, variable), variable->bytes);
    return value;
}

static rt_cycle *busy_until(ps_state *state, unsigned index)
{
    return index < R3000_UNITS ? &state->ready[index] : &state->queue_empty;
}

/* A store matters for a little after the queue has emptied. */
static rt_cycle busy_for(ps_state *state, unsigned index)
{
    return RT_MAX(*busy_until(state, index) + PS_SETTLE_CYCLES, state->now) - state->now;
}

static void note_timing(ps_state *state, ps_timing *timing)
{
    for (unsigned i = 0; i < RT_COUNT(timing->busy); i++)
        timing->busy[i] = busy_for(state, i);
    timing->last_stored = state->last_stored;
    timing->depth = state->calls.depth;
    memcpy(timing->cache, state->cache, sizeof timing->cache);
}

static bool has_same_timing(ps_state *state, const ps_timing *timing)
{
    for (unsigned i = 0; i < RT_COUNT(timing->busy); i++)
        if (timing->busy[i] != busy_for(state, i))
            return false;
    return timing->last_stored == state->last_stored && timing->depth == state->calls.depth &&
           memcmp(timing->cache, state->cache, sizeof timing->cache) == 0;
}

static void start_variables(ps *board, ps_variable *variables, unsigned count)
{
    for (ps_variable *each = variables; each < variables + count; each++) {
        each->first = value_of(board, each);
        each->trend = (ps_trend){.step = each->step, .old_gain = each->gain, .until = RT_NEVER};
        each->is_written = each->is_live = false;
    }
}

static void start_pass(ps *board)
{
    ps_pass *pass = &board->pass;
    pass->is_watching = true;
    pass->is_unsettled = pass->line.is_read = false;
    pass->ops = 0;
    pass->began = board->state.now;
    pass->limit = RT_NEVER;
    note_timing(&board->state, &pass->timing);
    start_variables(board, pass->registers, R3000_REGISTERS);
    start_variables(board, pass->cells, pass->cell_count);
}

/* Whether those that carry from pass to pass have moved by their steps, and will go on doing so.
 * Each takes the step that it has moved by. */
static bool check_variables(ps *board, ps_variable *variables, unsigned count)
{
    bool holds = true;
    for (ps_variable *each = variables; each < variables + count; each++) {
        unsigned spare_bits = 32 - 8 * each->bytes;
        uint32_t moved =
            (uint32_t)((int32_t)((value_of(board, each) - each->first) << spare_bits) >>
                       spare_bits);
        if (each->is_live) {
            holds &= moved == each->step && each->trend.step == each->step;
            if (each->trend.old_gain)
                board->pass.limit = RT_MIN(board->pass.limit, board->pass.line.until);
            board->pass.is_unsettled |= each->trend.gain != each->gain;
            board->pass.limit = RT_MIN(board->pass.limit, ps_trend_end(&each->trend));
        }
        /* A pass in which the line counter rose says nothing of steps. */
        each->step = each->is_live && !each->trend.gain ? moved : 0;
        each->gain = each->is_live ? each->trend.gain : 0;
    }
    return holds;
}

static void advance_variables(ps *board, const ps_variable *variables, unsigned count,
                              uint32_t passes, uint32_t lines)
{
    for (const ps_variable *each = variables; each < variables + count; each++) {
        if (!each->step && !each->gain)
            continue;
        uint32_t value = value_of(board, each) + passes * each->step + lines * each->gain;
        memcpy(bytes_of(board, each), &value, each->bytes);
    }
}

void ps_give_up_pass(ps *board)
{
    ps_pass *pass = &board->pass;
    pass->is_watching = false;
    if (++pass->failures > PATIENCE)
        pass->retry = board->state.now +
                      ((rt_cycle)REST_CYCLES << RT_MIN(pass->failures - PATIENCE, LONGEST_REST));
}

static void end_pass(ps *board)
{
    ps_state *state = &board->state;
    ps_pass *pass = &board->pass;
    rt_cycle period = state->now - pass->began;
    bool holds = check_variables(board, pass->registers, R3000_REGISTERS);
    holds &= check_variables(board, pass->cells, pass->cell_count);
    holds &= period == pass->period && !pass->is_unsettled && has_same_timing(state, &pass->timing);
    pass->period = period;
    rt_cycle limit = board->deadline ? RT_MIN(pass->limit, state->slots.next) : 0;
    if (!holds || limit <= state->now + 2 * period) {
        ps_give_up_pass(board);
        return;
    }
    rt_cycle passes = (limit - 1 - state->now) / period - 1;
    uint32_t lines = ps_lines_after(board, passes * period);
    advance_variables(board, pass->registers, R3000_REGISTERS, (uint32_t)passes, lines);
    advance_variables(board, pass->cells, pass->cell_count, (uint32_t)passes, lines);
    for (unsigned i = 0; i < RT_COUNT(pass->timing.busy); i++)
        *busy_until(state, i) += pass->timing.busy[i] ? passes * period : 0;
    state->now += passes * period;
    pass->failures = passes < LEAST_SKIPPED ? pass->failures : 0;
    pass->is_watching = false;
    pass->retry = limit;
    if (passes < LEAST_SKIPPED)
        ps_give_up_pass(board);
}

void ps_stay(ps *board, rt_location location)
{
    ps_pass *pass = &board->pass;
    board->state.calls.wait_depth = board->state.calls.depth;
    board->state.calls.wait_gate = location;
    if (board->state.now < pass->retry || !board->machine.may_skip)
        return;
    if (pass->is_watching) {
        if (pass->location != location)
            return;
        end_pass(board);
    } else if (pass->location != location) {
        pass->location = location;
        pass->cell_count = 0;
        for (unsigned i = 0; i < R3000_REGISTERS; i++)
            pass->registers[i] = (ps_variable){.location = RT_NOWHERE, .bytes = R3000_WORD};
    }
    if (board->state.now >= pass->retry && ++pass->rounds > UNWATCHED_ROUNDS)
        start_pass(board);
}

void ps_leave_wait(ps *board)
{
    ps_spoil_pass(&board->pass);
    board->pass.rounds = board->pass.failures = 0;
}
