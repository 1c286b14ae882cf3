/* The rules about the root counters. */
#include "machines/playstation/playstation.h"

enum { FOLLOWED_STEPS = 96, FIRST_MODE = 0x1F801104 };

/* Where a value has got to, in a trace's registers and stores. */
typedef struct spread {
    rt_register_set registers;
    uint64_t stores;
} spread;

/* What a trace has seen become of a reading. */
typedef struct fate {
    spread reading, span;
    rt_register_set unread; /* registers of the span that nothing has read yet */
    int depth;              /* of calls, from the subtraction */
    bool is_subtracted, is_used, reads_flags;
    uint16_t earlier; /* what was subtracted */
} fate;

/* Returns whether the step read the value. */
static bool carry(spread *value, const rt_step *step)
{
    const rt_access *access = step->access_count ? step->accesses : NULL;
    uint64_t store = access && access->store < RT_MAX_STORES ? (uint64_t)1 << access->store : 0;
    bool is_store = access && access->is_write;
    bool is_read = step->reads & value->registers || (!is_store && value->stores & store);
    value->registers = is_read ? value->registers | step->writes : value->registers & ~step->writes;
    if (is_store)
        value->stores = is_read ? value->stores | store : value->stores & ~store;
    return is_read;
}

/* VSync always works out its span, and mostly for nothing. So a span counts as used only if it
 * decides something, is put away outside the stack, or is taken by a caller or passed in a call. */
static void follow_span(fate *seen, const rt_step *step, const r3000_op *op, bool enters_call)
{
    const rt_register_set arguments = (rt_register_set)0xF << R3000_A0;
    seen->is_used |= (step->pointers & seen->span.registers) != 0;
    bool is_read = carry(&seen->span, step);
    bool is_kept = op->form == R3000_FORM_STORE && op->a != R3000_SP && op->a != R3000_FP;
    seen->unread = ((seen->unread & ~step->reads) | step->writes) & seen->span.registers;
    seen->is_used |= is_read && (step->conditional || is_kept || seen->depth < 0);
    seen->is_used |= enters_call && seen->unread & arguments;
}

static bool is_followed(const fate *seen)
{
    const spread *value = seen->is_subtracted ? &seen->span : &seen->reading;
    return !seen->is_used && (value->registers || value->stores);
}

static r3000_op op_at(const ps *board, uint32_t address)
{
    const uint8_t *bytes = ps_bytes_at(board, ps_location(address & ~3U));
    return r3000_decode(bytes ? ps_word(bytes) : 0);
}

/* From the instruction that is reading the counter, or from the jump whose slot it is in. */
static fate follow_reading(ps *board, unsigned index)
{
    fate seen = {0};
    rt_step step = {0};
    rt_trace trace = {.cpu = &r3000_cpu, .machine = board, .peek = ps_peek};
    r3000_op before = op_at(board, board->instruction - R3000_WORD);
    memcpy(trace.registers.values, board->state.cpu.r, R3000_REGISTERS * sizeof(uint32_t));
    trace.registers.pc = board->instruction - r3000_has_slot(&before) * R3000_WORD;
    for (unsigned i = 0; i <= (unsigned)r3000_has_slot(&before); i++)
        if (!rt_trace_step(&trace, RT_UNFORCED, &step))
            return seen;
    seen.reading.registers = step.writes;
    for (unsigned i = 0; i < FOLLOWED_STEPS && is_followed(&seen); i++) {
        rt_flow arriving = step.taken ? step.flow : RT_FLOW_NEXT; /* after this step, its slot */
        r3000_op op = op_at(board, trace.registers.pc);
        uint16_t subtracted = (uint16_t)trace.registers.values[op.b];
        if (!rt_trace_step(&trace, RT_UNFORCED, &step))
            break;
        seen.reads_flags |= step.access_count && (step.accesses[0].address & PS_PHYSICAL) ==
                                                     FIRST_MODE + index * PS_COUNTER_BYTES;
        if (seen.is_subtracted) {
            follow_span(&seen, &step, &op, arriving == RT_FLOW_CALL);
        } else if ((op.kind == R3000_SUBU || op.kind == R3000_SUB) && op.b != R3000_ZERO &&
                   (step.reads & seen.reading.registers) == rt_register_bit(op.a)) {
            seen.is_subtracted = true;
            seen.earlier = subtracted;
            seen.unread = seen.span.registers = step.writes;
            seen.is_used =
                arriving == RT_FLOW_CALL && op.target >= R3000_A0 && op.target <= R3000_A3;
        } else {
            carry(&seen.reading, &step);
        }
        if (seen.is_subtracted)
            seen.depth += (arriving == RT_FLOW_CALL) - (arriving == RT_FLOW_RETURN);
    }
    return seen;
}

static void describe_wrap(const ps *board, rt_fault *fault, unsigned index, uint64_t span)
{
    const ps_counters *counters = &board->state.counters;
    if (fault)
        rt_describe_fault(fault,
                          "Time it with a slower source: the clock ÷ 8 on counter 2 goes round in "
                          "15.5 ms, and lines on counter 1 in 4.2 s.",
                          "Counter %u timed a span of %llu %s, but it goes round in %u, so the "
                          "figure is too small.",
                          index, (unsigned long long)span, ps_counter_unit(counters, index),
                          ps_counter_round(counters, index));
}

/* Whether the counter has gone round more often than the program knows of. */
static bool has_wrapped(const ps *board, unsigned index, uint64_t span, uint32_t noticed)
{
    uint32_t round = ps_counter_round(&board->state.counters, index);
    return round && span >= round && span / round > noticed;
}

static void report_reset(ps *board, unsigned index, const fate *seen)
{
    const ps_counter_watch *watch = &board->state.counter_watches[index];
    if (!seen->is_used && watch->was_set_up)
        return;
    rt_fault *fault = rt_machine_past_fault(&board->machine, RT_RULE_COUNTER_RESET,
                                            seen->is_used ? RT_ERROR : RT_NOTE,
                                            watch->reset_location, watch->reset_moment);
    if (fault)
        rt_describe_fault(
            fault, "Leave the counter running and subtract two readings, or use another.",
            "Counter %u was reset while the code at $%08X, as VSync does, held a "
            "reading to subtract; the span that it worked out was wrong%s.",
            index, board->instruction, seen->is_used ? "" : ", but not seen to be used");
}

/* Of the readings with the value that was subtracted, the newest is given the benefit. */
static void judge(ps *board, unsigned index)
{
    const ps_counter_watch *watch = &board->state.counter_watches[index];
    fate seen = follow_reading(board, index);
    const ps_kept_reading *earlier = NULL;
    for (const ps_kept_reading *each = watch->readings;
         seen.is_subtracted && each < watch->readings + PS_KEPT_READINGS; each++)
        if (each->address && each->value == seen.earlier &&
            (!earlier || each->ticks + each->resets > earlier->ticks + earlier->resets))
            earlier = each;
    if (!earlier)
        return;
    uint64_t span = board->state.counters.each[index].ticks - earlier->ticks;
    if (earlier->resets != watch->resets)
        report_reset(board, index, &seen);
    else if (seen.is_used &&
             has_wrapped(board, index, span, watch->noticed - earlier->noticed + seen.reads_flags))
        describe_wrap(board,
                      rt_machine_fault(&board->machine, RT_RULE_COUNTER_WRAP, RT_ERROR,
                                       ps_location(board->instruction)),
                      index, span);
}

/* The reading that this place has kept, or else the oldest, which is given up for it. */
static unsigned place_of(ps_counter_watch *watch, uint32_t address, uint32_t caller)
{
    unsigned oldest = 0;
    for (unsigned i = 0; i < PS_KEPT_READINGS; i++) {
        const ps_kept_reading *each = &watch->readings[i];
        if (each->address == address && each->caller == caller)
            return i;
        if (!each->address || each->ticks < watch->readings[oldest].ticks)
            oldest = i;
    }
    for (unsigned i = 0; i < PS_KEPT_READINGS; i++)
        watch->readings[i].followed &= ~(1U << oldest);
    return oldest;
}

void ps_watch_counter_read(ps *board, unsigned index, uint16_t value)
{
    ps_counter_watch *watch = &board->state.counter_watches[index];
    uint64_t ticks = board->state.counters.each[index].ticks;
    uint32_t round = ps_counter_round(&board->state.counters, index);
    uint32_t caller = board->state.cpu.r[R3000_RA];
    unsigned place = place_of(watch, board->instruction, caller);
    bool has_news = false;
    for (ps_kept_reading *each = watch->readings; each < watch->readings + PS_KEPT_READINGS;
         each++) {
        if (each->address &&
            (each->resets != watch->resets || (round && ticks - each->ticks >= round))) {
            has_news |= !(each->followed >> place & 1);
            each->followed |= 1U << place;
        }
    }
    if (has_news && board->machine.observer->faults)
        judge(board, index);
    watch->readings[place] = (ps_kept_reading){
        ticks, board->instruction, caller, watch->resets, watch->noticed, value, 0};
    if (watch->resets && !watch->readings_since) {
        watch->first_span = ticks - watch->reset_ticks;
        watch->first_location = ps_location(board->instruction);
        if (has_wrapped(board, index, watch->first_span, 0))
            watch->first_moment = rt_machine_suspect(&board->machine);
    }
    watch->readings_since = RT_MIN(watch->readings_since + 1, 2);
}

void ps_watch_counter_reset(ps *board, unsigned index, bool sets_mode)
{
    ps_counter_watch *watch = &board->state.counter_watches[index];
    if (watch->readings_since == 1 &&
        has_wrapped(board, index, watch->first_span, watch->noticed - watch->reset_noticed))
        describe_wrap(board,
                      rt_machine_past_fault(&board->machine, RT_RULE_COUNTER_WRAP, RT_ERROR,
                                            watch->first_location, watch->first_moment),
                      index, watch->first_span);
    /* Setting a counter up may write its value after its mode. */
    watch->was_set_up = sets_mode || (watch->was_set_up && !watch->readings_since);
    watch->resets++;
    watch->readings_since = 0;
    watch->reset_ticks = board->state.counters.each[index].ticks;
    watch->reset_noticed = watch->noticed;
    watch->reset_location = ps_location(board->instruction);
    watch->reset_moment = rt_machine_suspect(&board->machine);
}
