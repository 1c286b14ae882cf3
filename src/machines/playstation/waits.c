/* Watching the passes of a wait, and skipping those that are proven. */
#include "machines/playstation/playstation.h"

enum {
    UNWATCHED_ROUNDS = 2, /* most waits for a device are over by then */
    PATIENCE = 3,         /* passes in a row that may prove nothing */
    LEAST_SKIPPED = 8,    /* passes that are worth a proof */
    REST_CYCLES = 1024,
    LONGEST_REST = 12, /* doublings of that */
};

static uint8_t *value_of(ps *board, const ps_variable *variable)
{
    const ps_pass *pass = &board->pass;
    if (variable->location != RT_NOWHERE)
        return &board->state.memory[variable->location];
    return (uint8_t *)&board->state.cpu.r[variable - pass->registers];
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
        each->first = ps_word(value_of(board, each));
        each->trend = (ps_trend){.value = each->step, .until = RT_NEVER};
        each->is_written = each->is_live = false;
    }
}

static void start_pass(ps *board)
{
    ps_pass *pass = &board->pass;
    pass->is_watching = true;
    pass->has_new_words = false;
    pass->ops = 0;
    pass->began = board->state.now;
    pass->limit = RT_NEVER;
    note_timing(&board->state, &pass->timing);
    start_variables(board, pass->registers, R3000_REGISTERS);
    start_variables(board, pass->words, pass->word_count);
}

/* Whether those that carry from pass to pass have moved by their steps, and will go on doing so.
 * Each takes the step that it has moved by. */
static bool check_variables(ps *board, ps_variable *variables, unsigned count)
{
    bool holds = true;
    for (ps_variable *each = variables; each < variables + count; each++) {
        uint32_t moved = ps_word(value_of(board, each)) - each->first;
        if (each->is_live) {
            holds &= moved == each->step && each->trend.value == each->step;
            board->pass.limit = RT_MIN(board->pass.limit, ps_trend_end(&each->trend));
        }
        each->step = each->is_live ? moved : 0;
    }
    return holds;
}

static void advance_variables(ps *board, const ps_variable *variables, unsigned count,
                              uint32_t passes)
{
    for (const ps_variable *each = variables; each < variables + count; each++)
        if (each->step)
            ps_put_word(value_of(board, each),
                        ps_word(value_of(board, each)) + passes * each->step);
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
    holds &= check_variables(board, pass->words, pass->word_count);
    holds &=
        period == pass->period && !pass->has_new_words && has_same_timing(state, &pass->timing);
    pass->period = period;
    rt_cycle limit = RT_MIN(pass->limit, board->deadline);
    if (!holds || limit <= state->now + 2 * period) {
        ps_give_up_pass(board);
        return;
    }
    rt_cycle passes = (limit - 1 - state->now) / period - 1;
    advance_variables(board, pass->registers, R3000_REGISTERS, (uint32_t)passes);
    advance_variables(board, pass->words, pass->word_count, (uint32_t)passes);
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
    if (board->state.now < pass->retry || !board->machine.shortcuts)
        return;
    if (pass->is_watching) {
        if (pass->location != location)
            return;
        end_pass(board);
    } else if (pass->location != location) {
        pass->location = location;
        pass->word_count = 0;
        for (unsigned i = 0; i < R3000_REGISTERS; i++)
            pass->registers[i] = (ps_variable){.location = RT_NOWHERE};
    }
    if (board->state.now >= pass->retry && ++pass->rounds > UNWATCHED_ROUNDS)
        start_pass(board);
}

void ps_leave_wait(ps *board)
{
    ps_spoil_pass(&board->pass);
    board->pass.rounds = board->pass.failures = 0;
}
