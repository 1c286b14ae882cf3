/* The call stack across a state file: it is saved as the events that lead to it, and a run that
 * starts from the state is shown those first. */
#include "analysis/zones.h"

#include "run/state.h"

rt_file rt_save_state(const rt_measurement *measured, const rt_media *media, rt_heap *heap)
{
    static const uint8_t kinds[] = {[RT_CALLED] = RT_EVENT_CALL,
                                    [RT_JUMPED] = RT_EVENT_ENTER,
                                    [RT_INTERRUPTED] = RT_EVENT_INTERRUPT,
                                    [RT_WAITING] = RT_EVENT_HALT};
    const rt_tracker *tracker = &measured->tracker;
    const rt_program *program = measured->program;
    rt_event *events = RT_NEW(heap, rt_event, RT_COUNT(tracker->stack));
    size_t count = 0;
    for (const rt_entry *entry = tracker->stack; entry <= tracker->top; entry++) {
        /* A loop shows itself again by going round. */
        if (entry->kind == RT_WAITING && !entry->asleep)
            continue;
        rt_event *event = &events[count++];
        event->cycle = tracker->now;
        event->kind = kinds[entry->kind];
        event->stack = entry->stack;
        if (entry->kind == RT_WAITING) {
            const rt_site *site = &program->sites.items[entry->site];
            event->location = site->loop.halt_count ? site->loop.halts[0] : site->location;
            event->value = entry->on_timeline ? rt_open_wait(tracker)->inputs : RT_INPUT_HANDLER;
            continue;
        }
        const rt_function *function =
            &program->functions.items[tracker->paths.list.items[entry->path].function];
        event->location = function->is_zone ? function->marker : function->entry;
        event->value = entry->return_address;
        event->detail = entry->kind == RT_INTERRUPTED ? entry->source : 0;
    }
    return rt_make_state(measured->run, media, events, count, heap);
}

static rt_location first_instruction(rt_machine *machine)
{
    rt_trace trace;
    machine->type->trace(machine, &trace);
    return trace.peek(machine, trace.registers.pc).location;
}

void rt_start_tracking(rt_measurement *measured)
{
    const rt_run *run = measured->run;
    rt_tracker *tracker = &measured->tracker;
    const rt_event *stack = run->first_stack.items;
    rt_start_tracker(tracker, measured->heap, measured->program, &measured->faults,
                     stack ? stack->location : first_instruction(run->machine));
    tracker->request.location = RT_NONE;
    for (size_t i = 1; stack && i < run->first_stack.count; i++) {
        if (stack[i].kind == RT_EVENT_ENTER && rt_pass_zone_marker(tracker, stack[i].location))
            continue;
        if (stack[i].kind == RT_EVENT_ENTER)
            rt_function_for(measured->program, stack[i].location);
        rt_track_events(tracker, &stack[i], 1);
    }
    /* Those calls were made before this run. */
    for (const rt_entry *entry = tracker->top; entry > tracker->stack; entry--)
        tracker->paths.list.items[entry->path].calls = 0;
}
