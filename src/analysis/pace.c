/* Pace, and the fields that are dropped at it.
 *
 * A scene is the frames that end at one wait, called from one place. Its light frames show its
 * pace: a frame that fits in a field and still takes N was meant to. Other frames have the pace of
 * the light ones before them. */
#include "analysis/frames.h"

/* Light frames in a row that must agree, unless the whole scene does, before slowness is taken for
 * a choice. */
enum { AGREEING_FRAMES = 4 };

/* Handlers also run in the fields that a frame waits out, between its first and its last. */
static uint32_t cost_without_waiting(const rt_frame *frame)
{
    uint64_t between = frame->fields - RT_MIN(frame->fields, 2);
    return frame->cost -
           (uint32_t)(frame->time[RT_TIME_INTERRUPTS] * between / RT_MAX(frame->fields, 1));
}

/* The cycles that a frame cannot do without. Its frame wait may be for the device as well. */
static uint32_t needs_of(const rt_frame *frame)
{
    return RT_MAX(frame->cost, RT_MIN(frame->device_busy, frame->cycles));
}

/* The pace that a frame shows by itself, or 0. One that starts behind may be catching up. */
static unsigned shown_pace(const rt_frame *frame, uint32_t usual_cycles)
{
    uint32_t field_cycles = frame->period ? frame->period : usual_cycles;
    if (RT_MAX(cost_without_waiting(frame), frame->device_busy) > field_cycles || frame->raced ||
        frame->is_last || !frame->on_time)
        return 0;
    uint32_t fields = RT_MIN(frame->fields, (frame->cycles + field_cycles / 2) / field_cycles);
    return RT_MAX(RT_MIN(fields, RT_MAX_PACE), 1);
}

/* `next` links the frames of the scene that starts at `first`. */
static void believe_light_frames(rt_frame *frames, const uint32_t *next, uint32_t first,
                                 uint32_t field_cycles)
{
    for (uint32_t start = first, end = 0; start != RT_NONE; start = end) {
        unsigned pace = 0;
        unsigned agreeing = 0;
        for (end = start; end != RT_NONE; end = next[end]) {
            unsigned shown = shown_pace(&frames[end], field_cycles);
            if (shown && pace && shown != pace)
                break;
            pace = RT_MAX(pace, shown);
            agreeing += shown != 0;
        }
        if (pace == 1 || agreeing >= AGREEING_FRAMES || (start == first && end == RT_NONE))
            for (uint32_t i = start; i != end; i = next[i])
                frames[i].pace = (uint8_t)pace;
    }
}

static void infer_scene(rt_frame *frames, const uint32_t *next, uint32_t first,
                        uint32_t field_cycles)
{
    believe_light_frames(frames, next, first, field_cycles);
    unsigned pace = 0;
    uint32_t most_waited = 0;
    for (uint32_t i = first; i != RT_NONE && !pace; i = next[i]) {
        pace = frames[i].pace;
        uint32_t period = frames[i].period ? frames[i].period : field_cycles;
        if (needs_of(&frames[i]) > period && !frames[i].raced)
            most_waited = RT_MAX(most_waited, (frames[i].cycles - needs_of(&frames[i])) / period);
    }
    /* With no light frames, only whole fields spent waiting count. */
    if (!pace)
        pace = RT_MIN(1 + most_waited, RT_MAX_PACE);
    for (uint32_t i = first; i != RT_NONE; i = next[i]) {
        pace = frames[i].pace ? frames[i].pace : pace;
        frames[i].pace = (uint8_t)pace;
    }
}

static void infer_pace(rt_frame *frames, size_t count, uint32_t field_cycles, rt_heap *heap)
{
    rt_heap *scratch = rt_heap_child(heap);
    uint32_t *next = RT_NEW(scratch, uint32_t, count);
    rt_map first = {0};
    for (size_t i = count; i--;) {
        next[i] = rt_map_get(&first, frames[i].scene);
        rt_map_put(scratch, &first, frames[i].scene, (uint32_t)i);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!frames[i].pace)
            infer_scene(frames, next, i, field_cycles);
    rt_heap_free(scratch);
}

/* From one frame that starts on time to the next, a loop may catch up. What it has not made good
 * is dropped, and laid to the frames that ran over. */
static void count_dropped(rt_frame *frames, size_t count)
{
    int64_t behind = 0;
    for (size_t i = 0; i < count; i++)
        behind += (int64_t)frames[i].fields - frames[i].pace;
    for (size_t i = 0; i < count && behind > 0; i++) {
        int64_t over = (int64_t)frames[i].fields - frames[i].pace;
        frames[i].dropped = (uint32_t)RT_MIN(RT_MAX(over, 0), behind);
        behind -= frames[i].dropped;
    }
}

void rt_set_pace(rt_frame *frames, size_t count, const rt_model *model, uint32_t declared,
                 rt_heap *heap)
{
    for (size_t i = 0; i < count; i++)
        frames[i].pace = (uint8_t)declared;
    if (!declared)
        infer_pace(frames, count, model->cycles_per_field, heap);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && !frames[end].on_time)
            end++;
        count_dropped(&frames[start], end - start);
    }
}
