/* missed-interrupt, stray-interrupt, unacknowledged-interrupt, and unreachable-line for
 * interrupts. */
#include "machines/c64/c64.h"

enum { LATE_LINES = 2 }; /* no instruction and no steal holds an interrupt up for this long */

void c64_start_rules(c64 *board)
{
    c64_rules *rules = &board->state->rules;
    *rules = (c64_rules){.levels[0].gate = RT_NOWHERE};
    rules->masked_by = rules->compare_set_by = c64_location(board, board->state->cpu.pc);
}

static bool is_recent(const c64 *board, rt_cycle earlier, rt_cycle time)
{
    return earlier && time - earlier <= 2ULL * c64_field_cycles(board);
}

void c64_note_compare(c64 *board)
{
    board->state->rules.compare_set_by = c64_instruction(board);
    board->state->rules.compare_set = board->state->now;
}

static void check_latency(c64 *board, rt_cycle requested)
{
    const c64_state *state = board->state;
    const c64_rules *rules = &state->rules;
    rt_cycle lines = (state->now - requested) / board->timing.cycles;
    if (lines < LATE_LINES || lines > (rt_cycle)RT_STOPPED_FIELDS * board->timing.lines ||
        c64_position(board, requested) % board->timing.cycles > 1 || rules->masked_by == RT_NOWHERE)
        return;
    bool lost_field = lines >= board->timing.lines;
    rt_fault *fault = rt_machine_fault(&board->machine, RT_RULE_MISSED_INTERRUPT,
                                       lost_field ? RT_ERROR : RT_WARNING, rules->masked_by);
    if (fault)
        rt_describe_masking(fault, &(rt_masking){.line = c64_line_at(board, requested),
                                                 .late_lines = (unsigned)lines,
                                                 .lost = lost_field});
}

void c64_check_interrupt(c64 *board, unsigned source, rt_cycle requested)
{
    c64_state *state = board->state;
    c64_rules *rules = &state->rules;
    if (source != C64_IRQ_RASTER)
        return;
    /* The first of a chain answers whatever request was left from before. */
    rules->is_chained =
        is_recent(board, rules->raster_taken, RT_MAX(requested, rules->raster_taken));
    if (rules->is_chained && requested != rules->raster_requested)
        check_latency(board, requested);
    if (rules->is_chained && c64_line_at(board, requested) >= VIC_FEWEST_LINES &&
        c64_line_at(board, requested) == vic_compare_line(&state->vic))
        c64_warn_of_pal_line(board, rules->compare_set_by, c64_line_at(board, requested));
    rules->raster_requested = requested;
    rules->raster_taken = rules->followed_beam = state->now;
    rules->follows_beam = rules->compare_set_by;
}

static bool is_kernal_timer(const c64 *board, unsigned source)
{
    return source == C64_IRQ_CIA_1 && !board->state->rules.timer_is_own &&
           board->state->cias[0].mask == CIA_FLAG_A;
}

void c64_enter_level(c64 *board, rt_cycle requested)
{
    c64_state *state = board->state;
    const rt_level *handler = rt_watch_level(&state->watch);
    state->rules.levels[state->watch.depth] =
        (c64_level){.gate = RT_NOWHERE, .requested = requested};
    /* What the KERNAL's timer holds up is laid to stray-interrupt. */
    if (handler->source < C64_NMI_CIA_2)
        state->rules.masked_by = is_kernal_timer(board, handler->source)
                                     ? RT_NOWHERE
                                     : c64_handler_entry(board, handler->vector);
}

static void check_next_line(c64 *board)
{
    const c64_state *state = board->state;
    const c64_rules *rules = &state->rules;
    unsigned line = vic_compare_line(&state->vic);
    uint32_t field = c64_field_cycles(board);
    if (!rules->is_chained || line >= board->timing.lines ||
        rules->compare_set < rules->raster_taken ||
        state->vic.registers[VIC_REQUESTS] & VIC_ON_RASTER ||
        !(state->vic.registers[VIC_ENABLES] & VIC_ON_RASTER))
        return;
    uint32_t since =
        (c64_position(board, state->now) + field - line * board->timing.cycles) % field;
    /* It was for a line between this interrupt's and the beam. */
    if (state->now - since <= rules->raster_requested ||
        state->now - rules->raster_requested >= field ||
        state->slots.due[C64_SLOT_RASTER] < state->now + 2)
        return;
    rt_machine_oversleeps(&board->machine);
    rt_fault *fault = rt_machine_fault(&board->machine, RT_RULE_MISSED_INTERRUPT, RT_ERROR,
                                       rules->compare_set_by);
    if (!fault)
        return;
    bool was_behind = rules->compare_set >= state->now - since;
    fault->cause = was_behind ? "behind-beam" : "acknowledged";
    rt_describe_fault(fault,
                      was_behind ? "Compare the line with $D012 after arming it, and go straight "
                                   "to its handler if it has passed."
                                 : "Acknowledge the interrupt before arming the next one.",
                      "This armed line %u on line %u, %s, so that interrupt comes a field late.",
                      line, c64_line_at(board, rules->compare_set),
                      was_behind ? "behind the beam"
                                 : "and the handler then acknowledged its request");
}

static void check_answer(c64 *board, const rt_level *handler, rt_cycle requested)
{
    c64_state *state = board->state;
    c64_line line = handler->source == C64_IRQ_CIA_1 ? state->cias[0].line : state->vic.line_out;
    if (!c64_is_held_low(line) || line.since != requested || state->cpu.masked)
        return;
    /* A handler for two sources may have answered the other one this time. */
    bool is_again = state->rules.unanswered == requested;
    state->rules.unanswered = requested;
    rt_fault *fault = is_again
                          ? rt_machine_fault(&board->machine, RT_RULE_UNACKNOWLEDGED_INTERRUPT,
                                             RT_ERROR, c64_handler_entry(board, handler->vector))
                          : NULL;
    if (!fault)
        return;
    fault->cause = board->machine.type->sources[handler->source];
    rt_describe_fault(
        fault,
        handler->source == C64_IRQ_CIA_1
            ? "Read $DC0D in the handler, or switch that interrupt off by writing $7F there."
            : "Write the request's bit to $D019 in the handler.",
        "The handler returned with the %s interrupt still requested, so it runs again at once.",
        fault->cause);
}

static void check_stray(c64 *board, const rt_level *handler, rt_cycle requested)
{
    const c64_rules *rules = &board->state->rules;
    if (!is_recent(board, rules->followed_beam, board->state->now))
        return;
    rt_fault *fault =
        rt_machine_fault(&board->machine, RT_RULE_STRAY_INTERRUPT, RT_WARNING,
                         rules->stray_place ? rules->stray_place : rules->follows_beam);
    board->state->rules.stray_place = rules->stray_place ? rules->stray_place : rules->follows_beam;
    unsigned cost = (unsigned)(c64_time(board) - handler->entered);
    if (fault)
        rt_describe_fault(
            fault,
            "Write $7F to $DC0D and read it once; if the keyboard is needed, call the KERNAL from "
            "the raster handler.",
            "The KERNAL's timer is still running: it took %u cycles (%.1f lines) on line %u, and "
            "comes on a different line each time, so whatever follows the beam wanders.",
            cost, (double)cost / board->timing.cycles, c64_line_at(board, requested));
}

void c64_check_handler(c64 *board, uint32_t slot)
{
    c64_state *state = board->state;
    unsigned depth = state->watch.depth;
    c64_run_due(board, state->now - 1);
    while (depth && state->watch.levels[depth].stack != slot)
        depth--;
    const rt_level *handler = &state->watch.levels[depth];
    if (!depth || handler->source >= C64_NMI_CIA_2)
        return;
    check_answer(board, handler, state->rules.levels[depth].requested);
    if (handler->source == C64_IRQ_RASTER)
        check_next_line(board);
    else if (is_kernal_timer(board, handler->source))
        check_stray(board, handler, state->rules.levels[depth].requested);
}

static void check_compare(c64 *board)
{
    enum { PATIENCE = 3 }; /* fields */
    c64_state *state = board->state;
    unsigned line = vic_compare_line(&state->vic);
    bool is_stuck = line >= board->timing.lines &&
                    state->vic.registers[VIC_ENABLES] & VIC_ON_RASTER && !state->cpu.masked;
    state->rules.fields_unreachable = is_stuck ? state->rules.fields_unreachable + 1 : 0;
    if (state->rules.fields_unreachable != PATIENCE)
        return;
    rt_fault *fault = rt_machine_fault(&board->machine, RT_RULE_UNREACHABLE_LINE, RT_ERROR,
                                       state->rules.compare_set_by);
    if (!fault)
        return;
    bool is_pal_only = line < VIC_MOST_LINES;
    fault->cause = is_pal_only ? "model" : "ninth-bit";
    rt_describe_fault(
        fault,
        is_pal_only
            ? "Use a line below 262, or clear bit 7 of $D011 if it is not meant."
            : "Clear bit 7 of $D011, which is the line's ninth bit; it reads back as the beam's.",
        "The raster interrupt is set for line %u, and this model ends at %u, so it never comes.",
        line, board->timing.lines - 1);
}

void c64_check_field(c64 *board)
{
    check_compare(board);
    c64_end_video_field(board);
}
