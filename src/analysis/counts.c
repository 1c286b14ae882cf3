/* What the machine counts, by frame and by function; and the period, where the program sets it. */
#include "analysis/measurement.h"

#include <stdlib.h>

typedef uint32_t frame_figure(const rt_frame *frame, unsigned which);

static uint32_t count_of(const rt_frame *frame, unsigned which)
{
    return frame->counts[which];
}

static uint32_t period_of(const rt_frame *frame, unsigned usual)
{
    return frame->period ? frame->period : usual;
}

static uint32_t length_of(const rt_frame *frame, unsigned unused)
{
    (void)unused;
    return frame->cycles;
}

/* The frame that the run ends in is left out, unless it is the only one. */
static rt_spread spread_over_frames(const rt_measurement *measured, frame_figure *figure,
                                    unsigned which)
{
    const rt_frame_list *frames = rt_measured_frames(measured);
    size_t count = frames->list.count;
    count -= count > 1 && frames->list.items[count - 1].is_last;
    rt_heap *scratch = rt_heap_child(measured->heap);
    uint32_t *values = RT_NEW(scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = figure(&frames->list.items[i], which);
    rt_spread spread = rt_spread_of(values, count);
    rt_heap_free(scratch);
    return spread;
}

const rt_model *rt_with_period(const rt_model *model, uint32_t period, rt_heap *heap)
{
    if (!(model->has_own_period || model->video_modes) || !period)
        return model;
    rt_model *own = RT_NEW(heap, rt_model, 1);
    *own = *model;
    for (unsigned i = 0; i < model->video_mode_count; i++)
        if (llabs((long long)model->video_modes[i].cycles_per_field - period) <
            llabs((long long)own->cycles_per_field - period))
            *own = model->video_modes[i];
    own->name = model->name;
    own->cycles_per_field = period;
    return own;
}

void rt_summarise_period(const rt_measurement *measured, rt_heap *heap, rt_run_result *result)
{
    const rt_model *model = result->model;
    if (!model->has_own_period && !model->video_modes)
        return;
    rt_spread period = spread_over_frames(measured, period_of, model->cycles_per_field);
    result->model = rt_with_period(model, period.median, heap);
    result->length = spread_over_frames(measured, length_of, 0);
}

/* Gives each function its count over the whole run, or in frames. Returns their sum. */
static uint64_t add_up(const rt_measurement *measured, rt_function_result *functions, unsigned kind,
                       bool in_frames)
{
    const rt_paths *paths = &measured->tracker.paths;
    const rt_frames *frames = &measured->frames;
    const rt_path_counts *counts = &frames->path_counts[kind];
    bool leaves_out_pauses = in_frames && frames->frames.list.count;
    uint64_t *totals = RT_NEW(measured->heap, uint64_t, paths->list.count);
    for (size_t i = paths->list.count - 1; i; i--) {
        const rt_path *path = &paths->list.items[i];
        rt_function_result *function = &functions[path->function];
        rt_function_count *count = &(in_frames ? function->frame_counts : function->counts)[kind];
        uint64_t own = i >= counts->by_path.count ? 0
                       : leaves_out_pauses        ? counts->by_path.items[i].in_frames
                                                  : counts->by_path.items[i].all;
        totals[i] += own;
        totals[path->parent] += totals[i];
        count->self += own;
        count->total += path->repeats ? 0 : totals[i];
    }
    uint64_t total = totals[0];
    rt_discard(measured->heap, totals);
    return total;
}

void rt_summarise_counts(const rt_measurement *measured, rt_function_result *functions,
                         rt_run_result *result)
{
    for (unsigned kind = 0; kind < rt_count_kinds(result->type); kind++) {
        result->counts[kind].total = add_up(measured, functions, kind, false);
        result->counts[kind].in_frames = add_up(measured, functions, kind, true);
        result->counts[kind].frame = spread_over_frames(measured, count_of, kind);
    }
}
