/* missed-line, and unreachable-line for waits. */
#include "machines/c64/c64.h"

static unsigned line_before(const c64 *board, unsigned line, unsigned lines)
{
    return (line + board->timing.lines - lines) % board->timing.lines;
}

void c64_note_wait_end(c64 *board, rt_location exit)
{
    c64_state *state = board->state;
    state->rules.levels[state->watch.depth].gate = RT_NOWHERE;
    state->rules.left[exit % C64_REMEMBERED].location = exit;
    state->rules.left[exit % C64_REMEMBERED].time = state->now;
}

void c64_warn_of_pal_line(c64 *board, rt_location location, unsigned line)
{
    rt_fault *fault =
        rt_machine_fault(&board->machine, RT_RULE_UNREACHABLE_LINE, RT_WARNING, location);
    if (!fault)
        return;
    fault->cause = "model";
    rt_describe_fault(fault, "Use a line below 262, or choose the line by the model.",
                      "This is for line %u, which not every NTSC machine has.", line);
}

/* How many lines ago the wait would last have ended, looking back up to `most`; else 0. */
static unsigned lines_since_exit(c64 *board, c64_poll *poll, unsigned most)
{
    unsigned line = c64_line_at(board, board->state->now);
    if (c64_outcome_on(board, poll, line) == C64_LEAVES ||
        c64_outcome_on(board, poll, (line + 1) % board->timing.lines) == C64_LEAVES)
        return 0;
    for (unsigned back = 1; back <= RT_MIN(most, board->timing.lines - 1); back++)
        if (c64_outcome_on(board, poll, line_before(board, line, back)) == C64_LEAVES)
            return back;
    return 0;
}

static void report_miss(c64 *board, rt_location gate, unsigned back, bool is_late)
{
    unsigned now = c64_line_at(board, board->state->now);
    rt_report_missed_line(&board->machine, gate,
                          (rt_missed_line){false, line_before(board, now, back), now, is_late});
}

/* A wait that has just been left, and is come round to again, has not missed anything. */
static void check_arrival(c64 *board, c64_poll *poll, rt_location gate)
{
    const c64_state *state = board->state;
    bool is_known = state->rules.left[gate % C64_REMEMBERED].location == gate;
    rt_cycle since = state->now - state->rules.left[gate % C64_REMEMBERED].time;
    bool is_regular = is_known && since < 3ULL * c64_field_cycles(board);
    if (is_known && since <= (RT_NEAR_LINES + 2ULL) * board->timing.cycles)
        return;
    unsigned back =
        is_regular || state->watch.depth ? lines_since_exit(board, poll, RT_NEAR_LINES) : 0;
    unsigned line = c64_line_at(board, state->now);
    if (back && c64_outcome_on(board, poll, line_before(board, line, back + 2)) != C64_LEAVES)
        report_miss(board, gate, back, true);
}

static void check_reach(c64 *board, c64_poll *poll, rt_location gate)
{
    unsigned line = c64_line_at(board, board->state->now);
    unsigned exit = RT_NONE;
    for (unsigned i = 0; i < board->timing.lines;
         i++, line = line + 1 == board->timing.lines ? 0 : line + 1) {
        c64_outcome outcome = c64_outcome_on(board, poll, line);
        if (outcome == C64_UNCLEAR || (outcome == C64_LEAVES && line < VIC_FEWEST_LINES))
            return;
        exit = outcome == C64_LEAVES ? RT_MIN(exit, line) : exit;
    }
    if (c64_has_other_inputs(board, poll))
        return;
    if (exit != RT_NONE) {
        c64_warn_of_pal_line(board, gate, exit);
        return;
    }
    rt_fault *fault = rt_machine_fault(&board->machine, RT_RULE_UNREACHABLE_LINE, RT_ERROR, gate);
    if (!fault)
        return;
    fault->cause = "model";
    rt_describe_fault(fault, "Use a line below 262, or choose the line by the model.",
                      "No line from 0 to %u ends this wait, so it never ends on this model.",
                      board->timing.lines - 1);
}

void c64_check_poll(c64 *board, rt_location gate)
{
    c64_state *state = board->state;
    c64_level *level = &state->rules.levels[state->watch.depth];
    bool is_new = level->gate == RT_NOWHERE;
    level->gate = gate;
    c64_poll *poll = c64_find_poll(board);
    if (!poll->reads_line)
        return;
    if (is_new) {
        check_arrival(board, poll, gate);
        check_reach(board, poll, gate);
    } else {
        rt_cycle lines = (state->now - level->passed +
                          c64_position(board, level->passed) % board->timing.cycles) /
                         board->timing.cycles;
        unsigned back = lines_since_exit(board, poll, (unsigned)RT_MIN(lines, VIC_MOST_LINES));
        if (back)
            report_miss(board, gate, back, false);
    }
    /* One wait for the beam only sets something up. */
    if (is_new && state->rules.left[gate % C64_REMEMBERED].location == gate &&
        !c64_is_firmware(gate)) {
        state->rules.follows_beam = gate;
        state->rules.followed_beam = state->now;
    }
}
