/* What happens just before a marked instruction runs, and the skipping of waits. */
#include "machines/c64/c64.h"

#include "machines/laps.h"

/* The time before which every pass will repeat, or `limit` if that is sooner. A pass can read the
 * two halves of the raster on different lines, so none is skipped as the upper half changes. */
static rt_cycle repeats_until(c64 *board, c64_poll *poll, rt_cycle limit)
{
    rt_cycle now = board->state->now;
    if (!poll->reads_line)
        return poll->outcomes[0] == C64_REPEATS ? limit : now;
    uint32_t position = c64_position(board, now);
    unsigned line = position / board->timing.cycles;
    rt_cycle start = now - position % board->timing.cycles;
    while (position && start < limit && c64_outcome_on(board, poll, line) == C64_REPEATS) {
        start += board->timing.cycles;
        if (++line == board->timing.lines || line == 256)
            break;
    }
    return RT_MIN(RT_MAX(start, now), limit);
}

/* A pass only reads, so BA holds it wherever it has got to. One whole pass is left before the
 * limit, for the registers to take the last line's values. */
static void skip_reading_passes(c64 *board, unsigned period, rt_cycle limit)
{
    enum { LONGEST_HOLD = 82 }; /* a badline and eight sprites, and eight more on the next line */
    c64_state *state = board->state;
    rt_cycle run = 0;
    while (state->steal + LONGEST_HOLD + 3ULL * period <= limit ||
           state->now + (period - run % period) % period > state->steal) {
        run += state->steal - RT_MIN(state->now, state->steal);
        state->now = RT_MAX(state->now, state->steal);

        vic_hold_processor(board);
    }
    state->now += (period - run % period) % period;
    rt_cycle end = RT_MIN(state->steal, limit);
    if (end >= state->now + 2ULL * period)
        state->now += ((end - state->now) / period - 1) * period;
}

static bool may_watch(const c64 *board)
{
    return !board->polls.is_plain && board->state->now >= board->polls.rewatch;
}

static void skip_passes(c64 *board, rt_location location)
{
    c64_state *state = board->state;
    rt_cycle limit = state->slots.next - M6502_LONGEST_CYCLES;
    if (state->nmi_since != RT_NEVER || (!state->cpu.masked && c64_irq_is_held(state)))
        return;
    if (state->now >= board->polls.retry) {
        c64_poll *poll = c64_find_poll(board);
        rt_cycle until = poll->counts ? 0 : repeats_until(board, poll, limit);
        board->polls.retry =
            poll->counts ? RT_NEVER : state->now + (poll->cycles ? 0 : board->timing.cycles);
        board->polls.is_plain = poll->cycles || poll->reads_line;
        if (until > state->now && poll->cycles) {
            skip_reading_passes(board, poll->cycles, until);
            board->polls.retry = RT_MIN(state->steal, until);
        }
    }
    if (!may_watch(board))
        return;
    state->now +=
        rt_spin_pass(&board->spin, location, m6502_same(&state->cpu, &board->spin_registers),
                     state->now, RT_MIN(limit, state->steal - M6502_LONGEST_CYCLES));
    if (board->spin.location == location)
        board->spin_registers = state->cpu;
    if (board->spin.watching)
        c64_attend(board);
}

/* Whether the rules have something to look at: a wait that is new, or that has been held up. */
static bool is_poll_due(const c64 *board, const c64_level *level, rt_location gate)
{
    return level->gate != gate || board->state->now - level->passed >= board->timing.cycles;
}

static RT_NOINLINE void pass_mark(c64 *board, rt_location location, uint8_t code, bool taken)
{
    c64_state *state = board->state;
    const rt_observer *observer = board->machine.observer;
    board->instruction = state->cpu.pc;
    board->polls.generation += !(observer->marks[location] & RT_MARK_SEEN);
    rt_arrival arrival = {c64_time(board), location, m6502_stack_top(&state->cpu), code, taken};
    rt_passage passage = rt_pass_mark(&board->machine, &arrival);
    if (passage == RT_LEAVES) {
        c64_note_wait_end(board, location);
        rt_spin_leave(&board->spin);
        board->polls.retry = board->polls.rewatch = 0;
    }
    if (passage != RT_STAYS)
        return;
    c64_level *level = &state->rules.levels[state->watch.depth];
    if (is_poll_due(board, level, location)) {
        c64_check_poll(board, location);
        board->polls.retry = 0;
    }
    if (board->machine.may_skip)
        skip_passes(board, location);
    level->passed = state->now;
}

void c64_on_mark(c64 *board, uint8_t code)
{
    c64_state *state = board->state;
    c64_level *level = &state->rules.levels[state->watch.depth];
    rt_location location = c64_location(board, state->cpu.pc);
    bool taken = m6502_condition(&state->cpu, code);
    if (rt_is_mere_lap(&board->machine, &board->polls.laps, location, code, taken) &&
        state->now < board->polls.retry && !is_poll_due(board, level, location) &&
        (!may_watch(board) || board->spin.failures >= RT_SPIN_PATIENCE))
        level->passed = state->now;
    else
        pass_mark(board, location, code, taken);
}
