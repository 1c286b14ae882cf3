/* Steps, taken from the marks that the machine passes. */
#include "analysis/stepper.h"

#include "machines/marks.h"

/* What is known of a location. A round ends whenever the filters or the waits change. */
typedef struct spot {
    const rt_step_filter *filter; /* that counts it, or NULL */
    uint32_t decided;             /* the round in which that was chosen, for this opcode */
    uint32_t follows;             /* the last round in which it followed a counted instruction */
    uint32_t first_field;         /* plus 1 */
    uint8_t opcode;
    bool is_marked; /* by the stepper */
} spot;

struct rt_stepper {
    rt_run *run;
    const rt_program *program;
    RT_ARRAY(const rt_step_filter *) filters;
    spot *spots;
    unsigned word_shift;
    uint32_t round;
    size_t sites; /* as the round began */
    /* The instruction that is running, if it is counted, and the events that have been read since.
     */
    const rt_step_filter *filter;
    rt_location running;
    rt_cycle started, stolen;
    size_t events_read;
};

static spot *spot_at(const rt_stepper *stepper, rt_location location)
{
    return &stepper->spots[location >> stepper->word_shift];
}

static void mark(rt_stepper *stepper, rt_location location)
{
    if (location >= stepper->run->machine->location_count)
        return;
    spot_at(stepper, location)->is_marked = true;
    if (!(stepper->run->observer.marks[location] & RT_MARK_MACHINE))
        *rt_mark_at(stepper->run->machine, location) |= RT_MARK_MACHINE;
}

static void mark_follower(rt_stepper *stepper, rt_location location)
{
    if (location < stepper->run->machine->location_count)
        spot_at(stepper, location)->follows = stepper->round;
    mark(stepper, location);
}

/* Returns the filter, unless the instruction is in a loop that may be a frame wait. */
static const rt_step_filter *admit(rt_stepper *stepper, const rt_step_filter *filter)
{
    const rt_machine *machine = stepper->run->machine;
    rt_instruction instruction = machine->type->next_instruction(machine);
    bool is_wait = rt_may_be_idle(stepper->program, instruction.location);
    filter->on_first_sight(filter->context, &instruction, is_wait);
    if (is_wait)
        return NULL;
    mark_follower(stepper, instruction.next);
    if (instruction.flow == RT_FLOW_JUMP)
        mark_follower(stepper, instruction.target);
    return filter;
}

static RT_NOINLINE void decide(rt_stepper *stepper, const rt_arrival *arrival)
{
    rt_location location = arrival->location;
    spot *here = spot_at(stepper, location);
    here->first_field = here->first_field ? here->first_field : stepper->run->field;
    here->decided = stepper->round;
    here->opcode = arrival->opcode;
    here->filter = NULL;
    for (size_t i = 0; i < stepper->filters.count; i++) {
        const rt_step_filter *filter = stepper->filters.items[i];
        if (location >= filter->first && location < filter->end)
            here->filter = admit(stepper, filter);
    }
    if (here->filter || here->follows == stepper->round) {
        mark(stepper, location);
    } else if (here->is_marked) {
        here->is_marked = false;
        *rt_mark_at(stepper->run->machine, location) &= ~RT_MARK_MACHINE;
    }
}

static void end_step(rt_stepper *stepper, rt_cycle end)
{
    const rt_step_filter *filter = stepper->filter;
    filter->on_step(filter->context, stepper->running, stepper->started,
                    (uint32_t)(end - stepper->started - stepper->stolen));
    stepper->filter = NULL;
}

/* An ENTER is the tracker's, and may be told from the start of a jump. */
static void read_events(rt_stepper *stepper)
{
    const rt_observer *observer = &stepper->run->observer;
    for (size_t i = stepper->events_read; stepper->filter && i < observer->count; i++) {
        const rt_event *event = &observer->events[i];
        if (event->kind == RT_EVENT_STOLEN)
            stepper->stolen += event->value;
        else if (event->kind != RT_EVENT_ENTER && rt_ends_instruction(event))
            end_step(stepper, event->cycle);
    }
}

static void before_flush(void *context)
{
    rt_stepper *stepper = context;
    read_events(stepper);
    stepper->events_read = 0;
}

static bool on_mark(void *context, const rt_arrival *arrival)
{
    rt_stepper *stepper = context;
    const rt_observer *observer = &stepper->run->observer;
    if (observer->count != stepper->events_read)
        read_events(stepper);
    if (stepper->filter)
        end_step(stepper, arrival->cycle);
    if (RT_UNLIKELY(stepper->sites != stepper->program->sites.count)) {
        stepper->sites = stepper->program->sites.count;
        stepper->round++;
    }
    const spot *here = spot_at(stepper, arrival->location);
    if (RT_UNLIKELY(here->decided != stepper->round || here->opcode != arrival->opcode ||
                    (here->is_marked && !(observer->marks[arrival->location] & RT_MARK_MACHINE))))
        decide(stepper, arrival);
    stepper->filter = here->filter;
    stepper->running = arrival->location;
    stepper->started = arrival->cycle;
    stepper->stolen = 0;
    stepper->events_read = observer->count;
    return here->filter;
}

rt_stepper *rt_start_stepper(rt_run *run, const rt_program *program)
{
    const rt_machine *machine = run->machine;
    unsigned word_shift = machine->type->cpu->word_shift;
    rt_stepper *stepper = RT_NEW(run->heap, rt_stepper, 1);
    *stepper = (rt_stepper){
        run, program, .spots = RT_NEW(run->heap, spot, (machine->location_count >> word_shift) + 1),
        .word_shift = word_shift, .round = 1};
    run->observer.follower = (rt_follower){stepper, on_mark, before_flush};
    return stepper;
}

void rt_stop_stepper(rt_stepper *stepper)
{
    const rt_machine *machine = stepper->run->machine;
    if (stepper->filter)
        end_step(stepper, machine->type->now(machine));
    stepper->run->observer.follower = (rt_follower){0};
}

void rt_rewind_stepper(rt_stepper *stepper)
{
    stepper->filters.count = 0;
    stepper->filter = NULL;
    stepper->round++;
}

/* What has not run yet is passed when it first does. */
void rt_add_steps(rt_stepper *stepper, const rt_step_filter *filter)
{
    *RT_PUSH(stepper->run->heap, stepper->filters) = filter;
    stepper->round++;
    for (rt_location at = filter->first; at < filter->end; at += 1U << stepper->word_shift)
        if (spot_at(stepper, at)->first_field)
            mark(stepper, at);
}

void rt_cut_steps(rt_stepper *stepper, rt_step_filter *filter, rt_location end)
{
    stepper->round += end < filter->end;
    filter->end = RT_MIN(filter->end, end);
}

uint32_t rt_first_field_in(const rt_stepper *stepper, rt_location first, rt_location end)
{
    uint32_t field = RT_NONE;
    for (rt_location at = first; at < end; at++)
        field = RT_MIN(field, spot_at(stepper, at)->first_field - 1);
    return field;
}
