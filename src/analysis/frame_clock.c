/* The frame clock. */
#include "analysis/frame_clock.h"

#include "analysis/judge.h"

enum { LONGEST_LOAD_FIELDS = 300 };

/* A wait ends a pass if it lasts into the next field. One that begins and ends within a field does
 * if it is the loop's usual wait, and so not its second. */
static unsigned count_passes(rt_frame_clock *clock, const rt_timeline *timeline)
{
    bool has_short = false;
    bool has_lasting = false;
    clock->trusted -= clock->trusted != 0;
    for (const rt_wait *wait; (wait = rt_wait_number(timeline, clock->next_wait));
         clock->next_wait++) {
        if (wait->timed_out || (wait->ended && clock->trusted && wait->site != clock->site))
            continue;
        *(wait->ended ? &has_short : &has_lasting) = true;
        clock->site = wait->site;
        clock->trusted = RT_MAX_PACE;
    }
    return (unsigned)has_short + has_lasting;
}

/* When the latest wait of the last field ended, or when the field before it did. */
static rt_cycle last_boundary(const rt_tracker *tracker, bool of_wait)
{
    const rt_timeline *timeline = &tracker->timeline;
    for (size_t i = timeline->spans.count - 1; i--;) {
        const rt_span *span = &timeline->spans.items[i];
        if (span->ends == RT_AT_FIELD || (of_wait && span->ends == RT_AT_WAIT_END))
            return span->end;
    }
    return 0;
}

/* A wait too long to be for one frame is for the player, or leaves the frames to the handlers. A
 * handler that has run for the whole field is still at its last frame. */
static bool waits_at_length(const rt_tracker *tracker, const rt_wait *wait)
{
    rt_cycle field = tracker->model->cycles_per_field - rt_trivial_cycles(tracker->model);
    if (tracker->handlers && tracker->now - tracker->away_since >= field)
        return false;
    return wait->inputs == RT_INPUT_PLAYER || !wait->inputs ||
           tracker->field - wait->first_field > RT_MAX_PACE;
}

unsigned rt_frame_clock_ticks(rt_frame_clock *clock, const rt_tracker *tracker)
{
    rt_cycle polled = tracker->program->machine->observer->polled;
    const rt_wait *open = rt_open_wait(tracker);
    unsigned passes = count_passes(clock, &tracker->timeline);
    unsigned ticks = passes ? passes - clock->is_ahead : open && waits_at_length(tracker, open);
    clock->is_ahead &= !passes;
    clock->busy = passes || ticks || (open && !tracker->handlers) ? 0 : clock->busy + 1;

    /* With no wait in sight it goes by fields, unless the program is loading and so cannot tell. */
    if (clock->busy > RT_STALL_FIELDS)
        return polled > last_boundary(tracker, false) || (!polled && tracker->display_on) ||
               clock->busy > LONGEST_LOAD_FIELDS;
    /* Buttons change only between fields. If the next pass may start within one, they change as
     * soon as this pass has read them. */
    bool starts_with_field = tracker->last.blocked && tracker->last.release.in_blank;
    if (!open && !clock->is_ahead && !starts_with_field && clock->trusted) {
        clock->is_ahead = polled > last_boundary(tracker, true);
        ticks += clock->is_ahead;
    }
    /* It makes up for a field without a tick, but never outruns the fields. */
    ticks = RT_MIN(ticks, clock->has_ticked ? 1U : 2U);
    clock->has_ticked = ticks;
    return ticks;
}
