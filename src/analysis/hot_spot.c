/* The costliest instruction of a function in one frame. */
#include "analysis/replay.h"

typedef struct tally {
    rt_location first;
    uint64_t *cycles;
} tally;

static void count_step(void *context, rt_location location, rt_cycle start, uint32_t cycles)
{
    tally *sums = context;
    (void)start;
    sums->cycles[location - sums->first] += cycles;
}

rt_location rt_find_hot_spot(rt_measurement *measured, const rt_frame *frame, uint32_t function)
{
    rt_location entry = measured->program->functions.items[function].entry;
    rt_location end = rt_function_end(measured, function);
    tally sums = {entry, RT_NEW(measured->heap, uint64_t, end - entry)};
    rt_replay_steps(measured, rt_stretch_of(frame),
                    &(rt_step_filter){entry, end, .on_step = count_step, .context = &sums});
    uint32_t hottest = 0;
    for (uint32_t i = 1; i < end - entry; i++)
        if (sums.cycles[i] > sums.cycles[hottest])
            hottest = i;
    return sums.cycles[hottest] ? entry + hottest : RT_NOWHERE;
}
