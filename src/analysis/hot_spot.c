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
    if (sums->next_moment && start < moments[sums->next_moment - 1].to)
        sums->next_moment = 0; /* another copy's replay has begun */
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

/* The outermost inlined call that a location is in, plus one; or 0 for the function's own code. */
static uint32_t part_at(const rt_symbols *symbols, rt_location location)
{
    uint32_t call = rt_inlined_at(symbols, location);
    while (call != RT_NONE && symbols->inlined.items[call].outer != RT_NONE)
        call = symbols->inlined.items[call].outer;
    return call + 1;
}

/* A short loop has costlier instructions than a long one that takes more time, so the inlined call
 * is chosen first. */
static rt_location costliest(const tally *sums, rt_location end)
{
    const rt_symbols *symbols = sums->measured->program->symbols;
    rt_heap *scratch = rt_heap_child(sums->measured->heap);
    uint64_t *parts = RT_NEW(scratch, uint64_t, symbols->inlined.count + 1);
    for (rt_location at = sums->first; at < end; at++)
        parts[part_at(symbols, at)] += sums->cycles[at - sums->first];
    rt_location hottest = RT_NOWHERE;
    uint64_t most = 0;
    for (rt_location at = sums->first; at < end; at++) {
        uint32_t cycles = (uint32_t)sums->cycles[at - sums->first];
        uint64_t rank = cycles ? rt_pair((uint32_t)parts[part_at(symbols, at)], cycles) : 0;
        hottest = rank > most ? at : hottest;
        most = RT_MAX(most, rank);
    }
    rt_heap_free(scratch);
    return hottest;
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
    rt_replay_copies(measured, rt_stretch_of(frame), function,
                     (rt_step_filter){.on_step = count_step, .context = &sums}, &sums.first);
    return costliest(&sums, end);
}
