/* The counts behind a listing. Which function a name means, and where that ends, is settled only
 * when the run is over, so all that it may turn out to be is counted. */
#include "analysis/listing.h"

#include "core/lines.h"
#include "machines/marks.h"

#include <string.h>

typedef struct counted {
    uint64_t count, cycles;
    uint64_t key; /* of the instruction that `text` is of */
    char text[RT_INSTRUCTION_TEXT];
    uint32_t length;
    bool was_wait; /* so some of its runs were not counted */
} counted;

/* The instructions from an entry on. */
typedef struct range {
    rt_step_filter filter;
    rt_measurement *measured;
    uint32_t function;
    bool is_named;         /* else it only holds what is */
    rt_cycle from;         /* when counting began */
    counted *instructions; /* by offset */
    rt_map seen;           /* their keys */
} range;

typedef struct rider {
    rt_rider rider;
    const char *name;
    rt_stepper *stepper;
    /* The rest is of the pass. */
    rt_call_timers timers;
    size_t functions_known, functions_ranged, copies_ranged;
    rt_map wanted; /* each function that may be listed, to whether it has the name */
    RT_ARRAY(range *) ranges;
} rider;

bool rt_is_spelt_alike(const char *function, const char *name)
{
    const char *colon = strrchr(function, ':');
    return rt_same_word(function, name) ||
           (colon && rt_same_word(colon + 1, name + (*name == '$')));
}

bool rt_holds_inlined(const rt_program *program, uint32_t function, rt_location end,
                      const char *name)
{
    const rt_function *info = &program->functions.items[function];
    return info->source < 0 && !info->is_zone && rt_symbol_at(program->symbols, info->entry) &&
           rt_has_inlined(program->symbols, info->entry, end, name);
}

/* Ranges */

static void note_instruction(void *context, const rt_instruction *instruction, bool is_wait)
{
    range *in = context;
    const rt_machine *machine = in->measured->run->machine;
    counted *its = &in->instructions[instruction->location - in->filter.first];
    uint64_t key = rt_instruction_key(machine, instruction->location);
    its->was_wait |= is_wait;
    if (rt_map_get(&in->seen, key) != RT_NONE)
        return;
    rt_map_put(in->measured->heap, &in->seen, key, 0);
    rt_disassemble(machine, instruction->location, its->text);
    its->length = instruction->next - instruction->location;
    its->key = key;
}

static void count_step(void *context, rt_location location, rt_cycle start, uint32_t cycles)
{
    range *in = context;
    (void)start;
    in->instructions[location - in->filter.first].count++;
    in->instructions[location - in->filter.first].cycles += cycles;
}

static range *new_range(rt_measurement *measured, rt_location first, rt_location end)
{
    range *made = RT_NEW(measured->heap, range, 1);
    *made = (range){
        {first, end, .on_first_sight = note_instruction, .on_step = count_step, .context = made},
        measured,
        .instructions = RT_NEW(measured->heap, counted, end - first)};
    return made;
}

static range *range_at(const rider *on, rt_location entry)
{
    for (size_t i = 0; i < on->ranges.count; i++)
        if (on->ranges.items[i]->filter.first == entry)
            return on->ranges.items[i];
    return NULL;
}

/* Riding the run */

/* As rt_function_end, by the functions that are known so far. */
static rt_location end_so_far(const rt_program *program, rt_location entry)
{
    rt_location end = rt_furthest_end(program->machine, entry);
    for (size_t i = 0; i < program->functions.count; i++) {
        const rt_function *other = &program->functions.items[i];
        end = other->entry > entry && !other->is_zone ? RT_MIN(end, other->entry) : end;
    }
    for (size_t i = 0; i < program->copies.count; i++) {
        rt_location other = (rt_location)(program->copies.items[i] >> 32);
        end = other > entry ? RT_MIN(end, other) : end;
    }
    return end;
}

static RT_NOINLINE void meet_functions(rider *on)
{
    rt_measurement *measured = on->timers.measured;
    const rt_program *program = measured->program;
    for (; on->functions_known < program->functions.count; on->functions_known++) {
        uint32_t function = (uint32_t)on->functions_known;
        rt_location entry = program->functions.items[function].entry;
        const char *name = rt_function_name(measured, function, measured->heap);
        bool is_named = rt_is_named(name, on->name) || rt_is_spelt_alike(name, on->name);
        if (!is_named &&
            !(program->symbols->inlined.count &&
              rt_holds_inlined(program, function, end_so_far(program, entry), on->name)))
            continue;
        rt_map_put(measured->heap, &on->wanted, function, is_named);
        rt_add_call_timer(&on->timers, function);
    }
}

static void on_charge(void *context, uint32_t path, rt_cycle until)
{
    rider *on = context;
    if (RT_UNLIKELY(on->functions_known != on->timers.measured->program->functions.count))
        meet_functions(on);
    if (on->timers.all.count)
        rt_time_calls(&on->timers, path, until);
}

static void add_range(rider *on, uint32_t function, rt_location entry)
{
    rt_measurement *measured = on->timers.measured;
    const rt_machine *machine = measured->run->machine;
    uint32_t is_named = rt_map_get(&on->wanted, function);
    if (is_named == RT_NONE || entry >= machine->location_count || range_at(on, entry))
        return;
    range *added = new_range(measured, entry, end_so_far(measured->program, entry));
    added->function = function;
    added->is_named = is_named;
    added->from = machine->type->now(machine);
    *RT_PUSH(measured->heap, on->ranges) = added;
    rt_add_steps(on->stepper, &added->filter);
}

static void end_field(rt_rider *context)
{
    rider *on = (rider *)context;
    const rt_program *program = on->timers.measured->program;
    rt_settle_calls(&on->timers);
    if (on->functions_ranged == program->functions.count &&
        on->copies_ranged == program->copies.count)
        return;
    meet_functions(on);
    for (size_t i = 0; i < on->ranges.count; i++) {
        range *each = on->ranges.items[i];
        rt_location end = end_so_far(program, each->filter.first);
        bool is_wanted = each->is_named || rt_holds_inlined(program, each->function, end, on->name);
        rt_cut_steps(on->stepper, &each->filter, is_wanted ? end : each->filter.first);
    }
    for (; on->functions_ranged < program->functions.count; on->functions_ranged++)
        add_range(on, (uint32_t)on->functions_ranged,
                  program->functions.items[on->functions_ranged].entry);
    for (; on->copies_ranged < program->copies.count; on->copies_ranged++) {
        uint64_t copy = program->copies.items[on->copies_ranged];
        add_range(on, (uint32_t)copy, (rt_location)(copy >> 32));
    }
}

static void start_pass(rt_rider *context, rt_measurement *measured)
{
    rider *on = (rider *)context;
    *on = (rider){on->rider, on->name, on->stepper, .timers.measured = measured};
    rt_rewind_stepper(on->stepper);
    measured->tracker.on_charge = on_charge;
    measured->tracker.listener = on;
    end_field(context);
}

static void end_run(rt_rider *context)
{
    rider *on = (rider *)context;
    on->timers.measured->tracker.on_charge = NULL;
    rt_stop_call_timers(&on->timers);
    rt_stop_stepper(on->stepper);
}

rt_rider *rt_watch_function(rt_run *run, const rt_program *program, const char *name)
{
    rider *on = RT_NEW(run->heap, rider, 1);
    *on =
        (rider){{start_pass, end_field, end_run}, name, .stepper = rt_start_stepper(run, program)};
    return &on->rider;
}

/* Making up for what was missed */

static const rider *rider_of(const rt_measurement *measured)
{
    return (const rider *)measured->riders.all[RT_LISTING_RIDER];
}

static void on_slice(void *timers, uint32_t path, rt_time_kind kind, rt_cycle until)
{
    (void)kind;
    rt_time_calls(timers, path, until);
}

void rt_count_calls(rt_measurement *measured, rt_stretch whole, uint32_t function,
                    rt_listing *listing)
{
    if (rt_read_call_timer(&rider_of(measured)->timers, function, listing))
        return;
    rt_call_timers timers = {.measured = measured};
    rt_add_call_timer(&timers, function);
    rt_replay_slices(measured, whole, on_slice, &timers);
    rt_stop_call_timers(&timers);
    rt_read_call_timer(&timers, function, listing);
}

/* The range that has counted all of these locations since it began, or NULL. */
static const range *counted_range(const rt_measurement *measured, rt_location first,
                                  rt_location end)
{
    const range *found = range_at(rider_of(measured), first);
    if (!found || found->filter.end < end)
        return NULL;
    for (rt_location at = first; at < end; at++)
        if (found->instructions[at - first].was_wait && !rt_may_be_idle(measured->program, at))
            return NULL;
    return found;
}

/* An instruction has the text that it first had. */
static void add_counts(const range *from, const range *earlier, rt_location end,
                       rt_listed_instruction *sums)
{
    for (rt_location at = from->filter.first; at < end; at++) {
        const counted *its = &from->instructions[at - from->filter.first];
        rt_listed_instruction *listed = &sums[at - from->filter.first];
        if (!*its->text)
            continue;
        listed->is_wait = rt_may_be_idle(from->measured->program, at);
        listed->count += listed->is_wait ? 0 : its->count;
        listed->cycles += listed->is_wait ? 0 : its->cycles;
        if (earlier && rt_map_get(&earlier->seen, its->key) != RT_NONE)
            continue;
        memcpy(listed->text, its->text, sizeof listed->text);
        listed->length = its->length;
    }
}

static void count_copy(rt_measurement *measured, rt_stretch missed, rt_location first,
                       rt_location end, rt_listed_instruction *sums)
{
    const range *later = counted_range(measured, first, end);
    range *earlier = new_range(measured, first, end);
    missed.field = rt_first_field_in(rider_of(measured)->stepper, first, end);
    missed.to = later ? later->from : missed.to;
    if (missed.field != RT_NONE && missed.to > missed.from)
        rt_replay_steps(measured, missed, &earlier->filter);
    add_counts(earlier, NULL, end, sums);
    if (later)
        add_counts(later, earlier, end, sums);
}

rt_listed_instruction *rt_count_instructions(rt_measurement *measured, rt_stretch whole,
                                             uint32_t function)
{
    const rt_program *program = measured->program;
    rt_location length = rt_function_end(measured, function) - rt_nth_entry(program, function, 0);
    rt_listed_instruction *sums = RT_NEW(measured->heap, rt_listed_instruction, length);
    rt_location entry;
    for (size_t nth = 0; (entry = rt_nth_entry(program, function, nth)) != RT_NOWHERE; nth++)
        count_copy(measured, whole, entry, RT_MIN(entry + length, program->machine->location_count),
                   sums);
    return sums;
}
