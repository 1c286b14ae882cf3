/* Finding the jump that went wrong.
 *
 * The search goes back from the crash over instructions that are new, until it meets one that the
 * program has been running for some time. Calls and interrupts that returned properly are stepped
 * over. Of the jumps on the way, those can have gone wrong whose target was not written in the
 * program: the earliest of them is the one. With none, a plain jump is blamed only if it lands
 * straight in what crashed. */
#include "analysis/history.h"

enum { MOST_STEPS = 200000, LONGEST_SLIDE = 4 /* fields */ };

static bool is_transfer(const rt_moment *moment)
{
    return moment->taken && moment->flow >= RT_FLOW_JUMP && moment->flow <= RT_FLOW_RETURN;
}

/* What memory holds that nothing has been put in. */
static bool is_filler(const rt_moment *moment)
{
    bool is_even = true;
    for (unsigned i = 1; i < moment->length; i++)
        is_even &= moment->bytes[i] == moment->bytes[0];
    return !moment->is_interrupt && is_even &&
           (moment->bytes[0] == 0x00 || moment->bytes[0] == 0xFF);
}

static bool is_established(const rt_history *history, const rt_moment *moment)
{
    const rt_sight *sight = rt_first_sight(history, moment);
    const rt_model *model = history->measured->run->machine->model;
    return sight && sight->cycle + model->cycles_per_field / 2 < moment->cycle;
}

/* Where a call leaves its return address in a register, it is the latest one to have left this. */
static bool find_linking_call(rt_history *history, const rt_cursor *leaving, rt_cursor *call)
{
    const rt_moment *moment = &leaving->moment;
    *call = *leaving;
    for (unsigned steps = 0; steps < MOST_STEPS && rt_go_back(history, call); steps++)
        if (call->moment.flow == RT_FLOW_CALL && !call->moment.is_interrupt &&
            moment->target - call->moment.registers.pc == 2U * moment->length)
            return true;
    return false;
}

/* Whether a return takes the address that a call or an interrupt pushed. If so, `call` is that. */
static bool find_call(rt_history *history, const rt_cursor *leaving, rt_cursor *call)
{
    const rt_moment *moment = &leaving->moment;
    const rt_cpu *cpu = history->measured->run->machine->type->cpu;
    if (cpu->word_shift)
        return find_linking_call(history, leaving, call);
    unsigned reads = rt_influence_on(cpu, moment, (rt_parts){.target = true}).value.touches;
    uint64_t pushed = UINT64_MAX;
    for (unsigned i = 0; i < moment->touch_count; i++) {
        const rt_touch *touch = &moment->touches[i];
        if (!(reads >> i & 1))
            continue;
        *call = *leaving;
        if (!touch->is_ram ||
            rt_find_writer(history, call, touch->location, touch->value) > RT_ORIGIN_CHANGED ||
            (pushed != UINT64_MAX && pushed != rt_time_of(call)))
            return false;
        pushed = rt_time_of(call);
    }
    if (pushed == UINT64_MAX)
        return false;
    /* It must come back to the bank that it left, too. */
    const rt_moment *from = &call->moment;
    return (from->flow == RT_FLOW_CALL || from->flow == RT_FLOW_STOP) &&
           moment->target - from->registers.pc <= RT_CODE_BYTES &&
           (moment->target_location - from->location <= RT_CODE_BYTES ||
            moment->target >> 8 != from->registers.pc >> 8);
}

static bool has_changing_target(const rt_history *history, const rt_moment *moment)
{
    if (moment->is_interrupt)
        return moment->touch_count && !moment->touches[moment->touch_count - 1].is_write;
    bool changes = moment->flow == RT_FLOW_COMPUTED_JUMP || moment->flow == RT_FLOW_RETURN;
    for (unsigned i = 0; i < moment->length; i++)
        changes |= rt_is_modified(history, moment, i);
    return changes;
}

/* Whether the symbols say that there is code at its target. */
static bool lands_on_label(const rt_history *history, const rt_moment *moment)
{
    const rt_symbol *symbol =
        rt_symbol_at(history->measured->program->symbols, moment->target_location);
    return symbol && symbol->kind != RT_SYMBOL_CONSTANT;
}

static bool lands_on_old_code(const rt_history *history, const rt_moment *moment)
{
    uint32_t first = rt_map_get(&history->first_at, moment->target_location);
    return first != RT_NONE && history->sights.items[first].cycle <= moment->cycle;
}

typedef struct search {
    rt_history *history;
    rt_straying *found;
    unsigned doubtful;  /* jumps that can have gone wrong */
    bool is_in_wreck;   /* all from here to the crash is filler, or what crashed */
    bool has_wreck;     /* any of that has run */
    bool has_good;      /* `found->last` is set */
    bool is_over_label; /* the jump that is held lands on a label, so another would be likelier */
} search;

static void blame(search *in, const rt_cursor *jump)
{
    in->found->last = *jump;
    in->found->has_jump = in->has_good = true;
    in->found->has_code = false;
}

/* False if the search ends here. */
static bool weigh(search *in, const rt_cursor *at)
{
    const rt_moment *moment = &at->moment;
    rt_straying *found = in->found;
    bool was_in_wreck = in->is_in_wreck;
    /* A delay slot is part of its jump. */
    if (moment->registers.in_slot)
        return true;
    if (was_in_wreck && (is_filler(moment) || moment->flow == RT_FLOW_STOP)) {
        found->code = *at;
        found->has_code = moment->is_in_ram;
        in->has_wreck = true;
        return at->field + LONGEST_SLIDE >= in->history->fields;
    }
    in->is_in_wreck = false;
    if (!in->has_good)
        found->last = *at;
    in->has_good = true;
    bool is_leap = is_transfer(moment) &&
                   ((was_in_wreck && in->has_wreck) || !lands_on_old_code(in->history, moment));
    if (is_leap && has_changing_target(in->history, moment)) {
        bool is_labelled = !was_in_wreck && lands_on_label(in->history, moment);
        if (!is_labelled || !found->has_jump) {
            in->doubtful += !in->is_over_label;
            in->is_over_label = is_labelled;
            blame(in, at);
        }
        if (is_labelled)
            return false;
    } else if (is_leap && was_in_wreck) {
        found->has_jump = true;
    }
    if (rt_is_modified(in->history, moment, 0)) {
        found->code = *at;
        found->has_code = true;
    }
    return !is_established(in->history, moment) && !moment->is_interrupt;
}

bool rt_find_straying(rt_history *history, rt_straying *straying)
{
    *straying = (rt_straying){0};
    search in = {history, straying, .is_in_wreck = true};
    rt_cursor at = rt_history_end(history);
    do
        if (!rt_go_back(history, &at))
            return false;
    while (history->failed_at && at.moment.cycle >= history->failed_at);
    rt_cursor failed = straying->last = at;
    for (unsigned steps = 0; steps < MOST_STEPS; steps++) {
        rt_cursor call;
        if (at.moment.flow == RT_FLOW_RETURN && at.moment.taken && find_call(history, &at, &call)) {
            bool is_call = !call.moment.is_interrupt && !is_filler(&call.moment);
            if (is_call && !in.has_good)
                straying->last = call;
            in.has_good |= is_call;
            in.is_in_wreck &= !is_call;
            if (is_call && (in.doubtful || is_established(history, &call.moment)))
                break;
            at = call;
        } else if (!weigh(&in, &at)) {
            break;
        }
        if (!rt_go_back(history, &at))
            break;
    }
    straying->is_certain = straying->has_jump && in.doubtful <= 1 && !in.is_over_label;
    /* Without symbols, a jump to new code cannot be told from a jump to data. */
    if (history->has_failed_instruction && !rt_is_modified(history, &failed.moment, 0) &&
        !(straying->is_certain && history->measured->program->symbols->symbols.count))
        *straying = (rt_straying){failed, .has_failed = true};
    return true;
}
