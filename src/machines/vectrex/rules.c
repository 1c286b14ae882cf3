/* The rules on the gaps between accesses to the VIA. docs/rules.md says what each one means.
 *
 * They go by what the program asked for, and so say the same on every model. */
#include "machines/vectrex/vectrex.h"

#include <string.h>

enum { DAC_LEAD = 4, Y_WINDOW = 8, Z_WINDOW = 10 };
enum { RAMP_MARGIN = VECTREX_RAMP_ENDS + VECTREX_LATE_CYCLES };
enum { SPLIT_STORE_CYCLES = 3 }; /* that two stores take over one of 16 bits */
enum { CURVE_CYCLES = 8 };       /* a write that is earlier than this is meant to be */
enum { LEAST_PADDING = 2 };

typedef struct shortfall {
    rt_rule rule;
    rt_severity severity;
    int32_t measured, needed;
    uint32_t price;
    const char *units;
} shortfall;

/* Adds to what a fault comes to in this field, and returns that. */
static uint32_t add_to_field(rt_gap *gap, uint32_t field, uint32_t amount)
{
    gap->field_price = (gap->field == field ? gap->field_price : 0) + amount;
    gap->field = field;
    return gap->field_price;
}

/* Counts an occurrence. NULL if no faults are wanted. */
static rt_fault *count_fault(vectrex *board, rt_rule rule, rt_severity severity,
                             rt_location location)
{
    rt_faults *faults = board->machine.observer->faults;
    rt_fault *fault = rt_machine_fault(&board->machine, rule, severity, location);
    return fault || !faults ? fault : (rt_fault *)rt_find_fault(faults, rule, location);
}

static void describe(rt_fault *fault, uint32_t scale)
{
    int measured = fault->gap.measured;
    switch (fault->rule) {
    case RT_RULE_MUX_BEFORE_DAC:
        rt_describe_fault(fault, "Store Y to port A first, and then port B, in two instructions.",
                          "One store wrote both ports, so the mux connected Y %s.",
                          measured < 0 ? "before it was in the DAC" : "before the DAC had settled");
        break;
    case RT_RULE_SHORT_Y_WINDOW:
        rt_describe_fault(fault, "Do other work, or pad, before switching the mux off.",
                          "The mux stayed on Y for only %d cycles, too few for a slow hold to "
                          "charge. A large step in Y makes it worse.",
                          measured);
        break;
    case RT_RULE_SHORT_Z_WINDOW:
        rt_describe_fault(fault, "Do other work, or pad, before switching the mux off.",
                          "The mux stayed on brightness for only %d cycles, too few for a slow "
                          "hold to charge.",
                          measured);
        break;
    case RT_RULE_SHIFT_STALL:
        rt_describe_fault(fault, "Leave 18 cycles between accesses. CLR reads, and so is two.",
                          "The shift register was accessed %d cycles after the last time, which "
                          "stalls some, and leaves the beam as it was.",
                          measured);
        break;
    default:
        rt_describe_fault(fault, "Pad before the write, or draw at a smaller scale.",
                          "A port changed %d cycles after a ramp of scale %u began, while %s.",
                          measured, scale,
                          fault->severity == RT_NOTE ? "it ran: a curve, whose bend varies"
                                                     : "a late timer is still moving the beam");
    }
}

static RT_NOINLINE void report(vectrex *board, shortfall found)
{
    const vectrex_state *state = vectrex_state_of(board);
    vectrex_mark_unsafe(
        board, found.rule != RT_RULE_EARLY_AFTER_RAMP &&
                   (found.rule != RT_RULE_SHIFT_STALL || state->now >= state->beam.ramp_until));
    rt_fault *fault = count_fault(board, found.rule, found.severity, vectrex_instruction(board));
    if (!fault || fault->severity != found.severity)
        return;
    rt_gap *gap = &fault->gap;
    uint32_t price = add_to_field(gap, state->field, found.price);
    gap->price = RT_MAX(gap->price, price);
    if (gap->units && found.needed - found.measured <= gap->needed - gap->measured)
        return;
    gap->measured = found.measured;
    gap->needed = found.needed;
    gap->units = found.units;
    describe(fault, state->ramp.scale);
}

static inline void check_gap(vectrex *board, rt_rule rule, rt_severity severity, rt_cycle gap,
                             uint32_t needed, const char *units)
{
    if (gap < needed)
        report(board, (shortfall){rule, severity, (int32_t)gap, (int32_t)needed,
                                  needed - (uint32_t)gap, units});
}

/* Padding. What can go from one place is the least that any gap across it has ever had to spare. A
 * finding with nothing to spare is not shown. */

void vectrex_note_padding(vectrex *board, unsigned cycles)
{
    vectrex_state *state = vectrex_state_of(board);
    vectrex_padding *paddings = state->rules.paddings;
    rt_location location = vectrex_instruction(board);
    bool is_sweeping = state->ramp.scale == UINT32_MAX;
    if (vectrex_is_bios(location) || is_sweeping)
        return;
    rt_spin_spoil(&board->spin);
    if (paddings->end + cycles != state->now) {
        memmove(paddings + 1, paddings, (VECTREX_PADDINGS - 1) * sizeof *paddings);
        *paddings = (vectrex_padding){.location = location};
    }
    paddings->end = state->now;
    paddings->cycles += cycles;
}

/* `what` is NULL for a gap that can only take from a finding that another has made. */
static void limit_padding(vectrex *board, const vectrex_padding *padding, rt_gap seen,
                          uint32_t spare, const char *what)
{
    rt_faults *faults = board->machine.observer->faults;
    rt_fault *fault =
        what ? count_fault(board, RT_RULE_SPARE_PADDING, RT_NOTE, padding->location)
             : (rt_fault *)rt_find_fault(faults, RT_RULE_SPARE_PADDING, padding->location);
    if (!fault)
        return;
    rt_gap *gap = &fault->gap;
    uint32_t runs = add_to_field(gap, vectrex_state_of(board)->field, what != NULL);
    gap->most_runs = RT_MAX(gap->most_runs, runs);
    if (!gap->units || spare < gap->spare) {
        gap->spare = spare;
        gap->measured = seen.measured;
        gap->needed = seen.needed;
        gap->units = "none";
        rt_describe_fault(fault, "Take out that much padding, or do work in its place.",
                          "%u of the %u cycles of padding here are more than any unit needs %s.",
                          spare, padding->cycles,
                          what ? what : "between accesses to the shift register");
    }
    gap->price = gap->spare * gap->most_runs;
}

static RT_NOINLINE void share_slack(vectrex *board, rt_cycle since, rt_cycle gap, uint32_t needed,
                                    const char *what)
{
    const vectrex_padding *paddings = vectrex_state_of(board)->rules.paddings;
    rt_gap seen = {.measured = (int32_t)RT_MIN(gap, INT32_MAX), .needed = (int32_t)needed};
    rt_cycle slack = gap > needed ? gap - needed : 0;
    for (unsigned i = 0; i < VECTREX_PADDINGS && paddings[i].end > since; i++) {
        uint32_t spare = (uint32_t)RT_MIN(slack, paddings[i].cycles);
        spare = spare < LEAST_PADDING ? 0 : spare;
        slack -= spare;
        limit_padding(board, &paddings[i], seen, spare, what);
    }
}

static inline void check_padding(vectrex *board, rt_cycle since, rt_cycle gap, uint32_t needed,
                                 const char *what)
{
    if (vectrex_state_of(board)->rules.paddings->end > since && board->machine.observer->faults)
        share_slack(board, since, gap, needed, what);
}

/* The ramp */

/* What is written during a ramp may have been timed to fall there. */
void vectrex_check_after_ramp(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    vectrex_rules *rules = &state->rules;
    if (!rules->ramp_padded_from)
        return;
    rt_cycle gap = state->now - state->ramp.started;
    check_padding(board, rules->ramp_padded_from, gap, state->ramp.scale + RAMP_MARGIN,
                  "for the ramp to end");
    rules->ramp_padded_from = gap <= state->ramp.scale ? state->now : 0;
}

static inline void check_ramp(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    if (!state->rules.ramp_started)
        return;
    rt_cycle gap = state->now - state->rules.ramp_started;
    uint32_t needed = state->ramp.scale + RAMP_MARGIN;
    state->rules.ramp_started = 0;
    vectrex_check_after_ramp(board);
    state->rules.ramp_padded_from = 0;
    if (gap < needed && !state->beam.is_zeroed)
        check_gap(board, RT_RULE_EARLY_AFTER_RAMP,
                  gap + CURVE_CYCLES < needed ? RT_NOTE : RT_WARNING, gap, needed,
                  gap + 1 == needed ? "perhaps those whose timer is late"
                  : gap + VECTREX_LATE_CYCLES < needed
                      ? "all, and late ones more"
                      : "those whose timer is late, share unknown");
}

/* The holds */

static void report_one_store(vectrex *board, int32_t lead)
{
    report(board, (shortfall){RT_RULE_MUX_BEFORE_DAC, RT_WARNING, lead, DAC_LEAD,
                              SPLIT_STORE_CYCLES, "about 10%"});
}

void vectrex_check_dac(vectrex *board, bool changes)
{
    vectrex_state *state = vectrex_state_of(board);
    vectrex_rules *rules = &state->rules;
    bool is_same_store = rules->connected + 1 == state->now;
    check_ramp(board);
    rules->dac_written = state->now;
    if (!rules->connected)
        return;
    if (is_same_store && (state->via.orb & VECTREX_MUX_BITS) == VECTREX_MUX_Y)
        report_one_store(board, -1);
    if (changes || is_same_store)
        rules->charging = state->now;
}

void vectrex_check_mux(vectrex *board, unsigned old, unsigned mux)
{
    vectrex_state *state = vectrex_state_of(board);
    vectrex_rules *rules = &state->rules;
    rt_cycle window = state->now - rules->charging;
    if (mux == VECTREX_MUX_Y || mux == VECTREX_MUX_OFFSET)
        check_ramp(board);
    if (rules->connected && old == VECTREX_MUX_Y) {
        check_gap(board, RT_RULE_SHORT_Y_WINDOW, RT_WARNING, window, Y_WINDOW,
                  window < 6 ? "about 10%" : "about 5%");
        check_padding(board, rules->charging, window, Y_WINDOW, "to hold Y");
    } else if (rules->connected) {
        check_gap(board, RT_RULE_SHORT_Z_WINDOW, RT_WARNING, window, Z_WINDOW,
                  window <= 4 ? "some, share unknown" : "none known, but 4 fails");
        check_padding(board, rules->charging, window, Z_WINDOW, "to hold brightness");
    }
    rules->connected = rules->charging =
        mux == VECTREX_MUX_Y || mux == VECTREX_MUX_Z ? state->now : 0;
    if (mux == VECTREX_MUX_Y && state->now - rules->dac_written < DAC_LEAD)
        report_one_store(board, (int32_t)(state->now - rules->dac_written));
}

/* The shift register */

void vectrex_check_shift(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    rt_cycle last = state->rules.shift_accessed;
    rt_cycle gap = state->now - last;
    vectrex_check_after_ramp(board);
    state->rules.shift_accessed = state->via.acr & VIA_SHIFT_MODE ? state->now : 0;
    if (!last || !state->rules.shift_accessed || gap < VIA_STALL_GAP)
        return;
    check_gap(board, RT_RULE_SHIFT_STALL, RT_WARNING, gap, VIA_SHIFT_CYCLES, "some, share unknown");
    check_padding(board, last, gap, VIA_SHIFT_CYCLES, NULL);
}
