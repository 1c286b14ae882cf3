/* The device's track: its work in each frame, and whether it or the processor holds frames back. */
#include "analysis/measurement.h"

typedef enum measure { BUSY, LOAD, PROCESSOR_LOAD, COUNT, PIXELS, CYCLES } measure;

/* The frames whose work is all known. */
typedef struct survey {
    const rt_model *model;
    const rt_frame_list *frames;
    size_t count;
    uint32_t *values;
} survey;

static bool is_slow(const rt_model *model, const rt_frame *frame)
{
    uint64_t budget = rt_budget_of(model, frame);
    return frame->dropped || frame->cost > budget || frame->device_busy > budget;
}

rt_bound rt_bound_of(const rt_model *model, const rt_frame *frame)
{
    uint64_t processor = rt_processor_cycles(frame);
    if (is_slow(model, frame) && processor + frame->device_busy <= rt_budget_of(model, frame))
        return RT_BOUND_NEITHER;
    return frame->device_busy > processor ? RT_BOUND_DEVICE : RT_BOUND_PROCESSOR;
}

static uint32_t value_of(const survey *in, size_t number, measure what, unsigned kind)
{
    const rt_frame *frame = &in->frames->list.items[number];
    const rt_work *work = rt_work_in(&in->frames->sheets, number, kind);
    switch (what) {
    case BUSY:
        return frame->device_busy;
    case LOAD:
        return rt_share_of_budget(in->model, frame, frame->device_busy);
    case PROCESSOR_LOAD:
        return rt_share_of_budget(in->model, frame, rt_processor_cycles(frame));
    case COUNT:
        return work->count;
    case PIXELS:
        return work->pixels;
    default:
        return work->cycles;
    }
}

static rt_spread spread_of(const survey *in, measure what, unsigned kind, bool only_slow)
{
    size_t count = 0;
    for (size_t i = 0; i < in->count; i++)
        if (!only_slow || is_slow(in->model, &in->frames->list.items[i]))
            in->values[count++] = value_of(in, i, what, kind);
    return rt_spread_of(in->values, count);
}

static void judge(const survey *in, bool found, rt_device_result *device)
{
    const rt_frame *frames = in->frames->list.items;
    for (size_t i = 0; found && i < in->count; i++)
        device->judges_slow |= is_slow(in->model, &frames[i]);
    for (size_t i = 0; i < in->count; i++)
        if (!device->judges_slow || is_slow(in->model, &frames[i]))
            device->judged[rt_bound_of(in->model, &frames[i])]++;
    for (rt_bound bound = 0; bound < RT_BOUNDS; bound++)
        if (device->judged[bound] > device->judged[device->bound])
            device->bound = bound;
    device->judged_load = spread_of(in, LOAD, 0, device->judges_slow).median;
    device->judged_processor_load = spread_of(in, PROCESSOR_LOAD, 0, device->judges_slow).median;
}

void rt_summarise_device(const rt_measurement *measured, rt_run_result *result)
{
    if (!result->type->device.name)
        return;
    const rt_frame_list *frames = rt_measured_frames(measured);
    size_t count = frames->list.count;
    count -= count > 1 && frames->list.items[count - 1].unfinished;
    rt_heap *scratch = rt_heap_child(measured->heap);
    survey in = {result->model, frames, count, RT_NEW(scratch, uint32_t, count)};
    rt_device_result *device = &result->device;
    device->busy = spread_of(&in, BUSY, 0, false);
    while (device->busiest_frame + 1 < count &&
           frames->list.items[device->busiest_frame].device_busy != device->busy.max)
        device->busiest_frame++;
    device->load = spread_of(&in, LOAD, 0, false);
    device->processor_load = spread_of(&in, PROCESSOR_LOAD, 0, false);
    judge(&in, result->found, device);
    for (unsigned kind = 0; kind < rt_work_kinds(result->type); kind++) {
        device->kinds[kind].count = spread_of(&in, COUNT, kind, false);
        device->kinds[kind].pixels = spread_of(&in, PIXELS, kind, false);
        device->kinds[kind].cycles = spread_of(&in, CYCLES, kind, false);
    }
    rt_heap_free(scratch);
}
