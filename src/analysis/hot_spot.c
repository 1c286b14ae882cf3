/* The costliest instruction of a function in one frame, by replaying that frame with each of the
 * function's instructions marked. */
#include "analysis/measurement.h"

#include <string.h>

enum { LONGEST_FUNCTION = 4096 }; /* bytes that are looked at */

typedef struct stopwatch {
    rt_cycle from, to;
    rt_location first;
    uint32_t size;
    uint32_t running; /* the offset of the instruction being timed, or RT_NONE */
    rt_cycle started;
    rt_cycle longest; /* an event later than this is not the next instruction's */
    uint64_t cycles[LONGEST_FUNCTION];
} stopwatch;

static void on_events(void *context, const rt_event *events, size_t count)
{
    stopwatch *watch = context;
    for (const rt_event *event = events; event < events + count; event++) {
        if (watch->running != RT_NONE && event->cycle == watch->started)
            continue;
        if (watch->running != RT_NONE && event->cycle - watch->started <= watch->longest)
            watch->cycles[watch->running] += event->cycle - watch->started;
        uint32_t offset = event->location - watch->first;
        bool counts = event->kind == RT_EVENT_ENTER && offset < watch->size &&
                      event->cycle >= watch->from && event->cycle < watch->to;
        watch->running = counts ? offset : RT_NONE;
        watch->started = event->cycle;
    }
}

/* Frame waits are not part of the cost, and leaving them unmarked lets them be skipped. */
static bool may_be_idle(const rt_program *program, rt_location location)
{
    for (size_t i = 0; i < program->sites.count; i++) {
        const rt_site *site = &program->sites.items[i];
        if (site->may_end_frames && location >= site->loop.lowest && location <= site->loop.highest)
            return true;
    }
    return false;
}

rt_location rt_find_hot_spot(rt_measurement *measured, const rt_frame *frame, uint32_t function)
{
    rt_run *run = measured->run;
    rt_location entry = measured->program->functions.items[function].entry;
    stopwatch *watch = RT_NEW(measured->heap, stopwatch, 1);
    watch->from = frame->start;
    watch->to = frame->start + frame->cycles;
    watch->first = entry;
    watch->size = RT_MIN(rt_function_end(measured, function) - entry, LONGEST_FUNCTION);
    watch->running = RT_NONE;
    watch->longest = rt_trivial_cycles(run->machine->model) / 8;

    rt_seek(run, frame->field);
    uint8_t *marks = &run->observer.marks[entry];
    uint8_t saved[LONGEST_FUNCTION];
    memcpy(saved, marks, watch->size);
    for (uint32_t i = 0; i < watch->size; i++)
        if (marks[i] && !may_be_idle(measured->program, entry + i))
            marks[i] = RT_MARK_SEEN | RT_MARK_ENTER;
    run->observer.context = watch;
    run->observer.on_events = on_events;
    while (run->machine->type->now(run->machine) < watch->to && rt_run_field(run))
        continue;
    memcpy(marks, saved, watch->size);

    uint32_t hottest = 0;
    for (uint32_t i = 1; i < watch->size; i++)
        if (watch->cycles[i] > watch->cycles[hottest])
            hottest = i;
    return watch->cycles[hottest] ? entry + hottest : RT_NOWHERE;
}
