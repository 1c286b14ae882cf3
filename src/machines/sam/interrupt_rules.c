/* missed-interrupt, repeated-interrupt and stale-status. */
#include "machines/sam/sam.h"

enum { STATUS_STEPS = 24 }; /* within which a handler acts on the status */

static sam_level *level_of(sam_state *state)
{
    return &state->rules.levels[state->watch.depth];
}

void sam_note_pulse(sam *board, unsigned source, uint32_t start)
{
    sam_state *state = board->state;
    sam_rules *rules = &state->rules;
    sam_pulse *pulse = &rules->pulse;
    if (pulse->start == state->field_start + start && pulse->source == source)
        return;
    if (!pulse->entries && !pulse->was_read && pulse->masking.lost) {
        unsigned lost = rules->missed.lost + 1;
        rules->missed = lost == 1 ? pulse->masking : rules->missed;
        rules->missed.lost = lost;
    }
    *pulse = (sam_pulse){state->field_start + start, source, .line = start / SAM_LINE_CYCLES};
    bool is_in_use = rules->taken && sam_time(board) - rules->taken <=
                                         (rt_cycle)RT_STOPPED_FIELDS * SAM_FIELD_CYCLES;
    if (!is_in_use)
        rules->missed.lost = 0;
    else if (rules->masked_by != RT_NOWHERE && sam_is_ram(rules->masked_by))
        pulse->masking = (rt_masking){rules->masked_by, rt_machine_suspect(sam_settle(board)),
                                      pulse->line, .lost = 1};
}

/* `ei` and a return, which only ends a halt. */
static bool is_empty_handler(const sam *board, uint16_t pc)
{
    return sam_memory_byte(board, pc) == Z80_EI &&
           sam_decode(board, (uint16_t)(pc + 1)).flow == RT_FLOW_RETURN;
}

void sam_enter_level(sam *board)
{
    sam_state *state = board->state;
    sam_rules *rules = &state->rules;
    rt_masking missed = rules->missed;
    *level_of(state) =
        (sam_level){.requested = rules->pulse.start, .is_repeat = rules->pulse.entries++ != 0};
    state->in_repeat = level_of(state)->is_repeat;
    rules->masked_by = sam_location(board, state->cpu.pc);

    rules->missed.lost = 0;
    bool was_long = sam_time(board) - rules->taken > 5ULL * SAM_FIELD_CYCLES / 2;
    rules->taken = sam_time(board);
    if (!missed.lost)
        return;
    rt_severity severity = is_empty_handler(board, state->cpu.pc) ? RT_NOTE
                           : was_long                             ? RT_WARNING
                                                                  : RT_ERROR;
    rt_fault *fault = rt_machine_past_fault(sam_settle(board), RT_RULE_MISSED_INTERRUPT, severity,
                                            missed.masked_by, missed.moment);
    if (fault)
        rt_describe_masking(fault, &missed);
}

void sam_check_line(sam *board, unsigned line)
{
    sam_state *state = board->state;
    const rt_level *handler = rt_watch_level(&state->watch);
    rt_cycle due = state->field_start + SAM_DISPLAY_START + (rt_cycle)line * SAM_LINE_CYCLES;
    /* It is for a line between this interrupt's and the beam. */
    if (!state->in_handler || handler->source != SAM_IRQ_LINE || line >= SAM_ROWS ||
        due <= level_of(state)->requested || sam_time(board) < due + SAM_PULSE_CYCLES ||
        level_of(state)->requested < state->field_start)
        return;
    rt_fault *fault = rt_machine_fault(sam_settle(board), RT_RULE_MISSED_INTERRUPT, RT_ERROR,
                                       sam_instruction(board));
    if (!fault)
        return;
    fault->cause = "behind-beam";
    rt_describe_fault(fault,
                      "Set LINE first in the handler, or compare the row with HPEN and go straight "
                      "to its work if it has passed.",
                      "This set LINE to row %u on row %u, behind the beam, so that interrupt does "
                      "not come in this field.",
                      line, state->t / SAM_LINE_CYCLES - SAM_TOP_LINES);
}

void sam_check_handler(sam *board)
{
    sam_state *state = board->state;
    const rt_level *handler = rt_watch_level(&state->watch);
    const sam_level *level = level_of(state);
    if (!level->is_repeat || !sam_is_ram(handler->vector))
        return;
    rt_fault *fault = rt_machine_fault(&board->machine, RT_RULE_REPEATED_INTERRUPT,
                                       level->has_effect ? RT_ERROR : RT_NOTE, handler->vector);
    if (!fault)
        return;
    fault->cause = board->machine.type->sources[handler->source];
    rt_describe_fault(
        fault,
        "Make the handler last 128 T-states before its `ei`, or wait there for the status bit to "
        "rise.",
        "The handler was entered again %u T-states into one %s request, which lasts 128, and %s.",
        (unsigned)(handler->entered - level->requested), fault->cause,
        level->has_effect ? "changed memory a second time" : "changed no memory");
}

void sam_note_status(sam *board)
{
    sam_state *state = board->state;
    sam_rules *rules = &state->rules;
    sam_level *level = level_of(state);
    uint32_t until = 0;
    bool is_asking = sam_source_at(state, state->t - SAM_READ_LEAD, &until) >= 0;
    /* A handler that waits for the request to end has seen it already. */
    bool is_first = state->in_handler && !level->read_status;
    if (is_asking && state->t < SAM_FIELD_CYCLES)
        rules->pulse.was_read = true;
    level->read_status = true;
    if (is_asking || !is_first || rules->ignores_status == sam_instruction(board))
        return;
    rules->stale_by =
        (uint32_t)(sam_time(board) - SAM_READ_LEAD - level->requested) - SAM_PULSE_CYCLES + 1;
    sam_attend(board);
}

/* Whether the code ahead would go another way if the register that was just read held `bit` low. */
static bool depends_on(sam *board, unsigned bit)
{
    rt_register_set written =
        sam_decode(board, board->instruction).writes & ((2U << Z80_REGISTER_A) - 1);
    rt_trace stale;
    sam_start_trace(board, &stale);
    rt_trace timely = stale;
    if (written)
        timely.registers.values[rt_lowest_bit(written)] &= ~bit;
    rt_step step;
    for (unsigned i = 0; i < STATUS_STEPS && rt_trace_step(&stale, RT_UNFORCED, &step) &&
                         rt_trace_step(&timely, RT_UNFORCED, &step);
         i++)
        if (stale.registers.pc != timely.registers.pc)
            return true;
    return false;
}

void sam_check_status(sam *board)
{
    sam_state *state = board->state;
    const rt_level *handler = rt_watch_level(&state->watch);
    rt_location location = sam_instruction(board);
    unsigned late = state->rules.stale_by;
    state->rules.stale_by = 0;
    /* A read that neither bit matters to is after the keys. */
    if (!depends_on(board, handler->source == SAM_IRQ_LINE ? SAM_STATUS_LINE : SAM_STATUS_FRAME)) {
        if (!depends_on(board, SAM_STATUS_LINE | SAM_STATUS_FRAME))
            state->rules.ignores_status = location;
        return;
    }
    /* A loop that polls for the next request is not asking about this one. */
    rt_fault *fault =
        late < SAM_LINE_CYCLES * 2
            ? rt_machine_fault(sam_settle(board), RT_RULE_STALE_STATUS, RT_ERROR, location)
            : NULL;
    if (!fault)
        return;
    fault->cause = board->machine.type->sources[handler->source];
    rt_describe_fault(fault,
                      "Read the status first in the handler, and mask interrupts for less time; or "
                      "tell the source by HPEN.",
                      "The status port was read %u T-states after the %s request had ended, so it "
                      "showed none. The interrupt was taken %u T-states into its 128.",
                      late, fault->cause,
                      (unsigned)(handler->entered - level_of(state)->requested));
}
