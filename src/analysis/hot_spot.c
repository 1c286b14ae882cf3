/* The costliest instruction of a function, or of a zone, in one frame. */
#include "analysis/replay.h"

typedef struct tally {
    rt_location first;
    uint64_t *cycles;
    /* A zone has its function's instructions, but only at these moments. */
    rt_measurement *measured;
    uint32_t function;
    RT_ARRAY(rt_stretch) moments;
    size_t next_moment;
} tally;

static void note_moment(void *context, uint32_t path, rt_time_kind kind, rt_cycle until)
{
    tally *sums = context;
    const rt_tracker *tracker = &sums->measured->tracker;
    (void)kind;
    if (tracker->paths.list.items[path].function == sums->function)
        *RT_PUSH(sums->measured->heap, sums->moments) =
            (rt_stretch){.from = tracker->now, .to = until};
}

static bool counts_at(tally *sums, rt_cycle start)
{
    const rt_stretch *moments = sums->moments.items;
    while (sums->next_moment < sums->moments.count && moments[sums->next_moment].to <= start)
        sums->next_moment++;
    return sums->next_moment < sums->moments.count && moments[sums->next_moment].from <= start;
}

static void count_step(void *context, rt_location location, rt_cycle start, uint32_t cycles)
{
    tally *sums = context;
    if (counts_at(sums, start))
        sums->cycles[location - sums->first] += cycles;
}

rt_location rt_find_hot_spot(rt_measurement *measured, const rt_frame *frame, uint32_t function)
{
    rt_location entry = measured->program->functions.items[function].entry;
    rt_location end = rt_function_end(measured, function);
    tally sums = {entry, RT_NEW(measured->heap, uint64_t, end - entry), .measured = measured,
                  .function = function};
    if (measured->program->functions.items[function].is_zone)
        rt_replay_slices(measured, rt_stretch_of(frame), note_moment, &sums);
    else
        *RT_PUSH(measured->heap, sums.moments) = rt_stretch_of(frame);
    rt_replay_steps(measured, rt_stretch_of(frame),
                    &(rt_step_filter){entry, end, .on_step = count_step, .context = &sums});
    uint32_t hottest = 0;
    for (uint32_t i = 1; i < end - entry; i++)
        if (sums.cycles[i] > sums.cycles[hottest])
            hottest = i;
    return sums.cycles[hottest] ? entry + hottest : RT_NOWHERE;
}
