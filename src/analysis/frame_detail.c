/* One frame in full: each of its cycles in order, and its call tree. */
#include "analysis/replay.h"

typedef struct recorder {
    rt_measurement *measured;
    rt_heap *heap;
    rt_stretch stretch;
    size_t path_count; /* of the result, with the path above the roots */
    rt_frame_detail *detail;
    rt_node *nodes; /* by path */
    bool started, ended;
} recorder;

/* Calls are counted as the difference of the tracker's counts. */
static void count_calls(recorder *to, bool *done, int sign)
{
    for (size_t i = 1; i < to->path_count && !*done; i++)
        to->nodes[i].calls += (uint32_t)(sign * to->measured->tracker.paths.list.items[i].calls);
    *done = true;
}

static void record_slice(void *context, uint32_t path, rt_time_kind kind, rt_cycle until)
{
    recorder *to = context;
    const rt_tracker *tracker = &to->measured->tracker;
    if (until < to->stretch.from)
        return;
    /* A stretch that starts with its snapshot has had its first calls before its first slice. */
    if (!to->started && tracker->now == to->stretch.from)
        for (const rt_entry *entry = tracker->top; entry > tracker->stack; entry--)
            if (entry->entered == tracker->now && entry->kind != RT_WAITING &&
                entry->path < to->path_count)
                to->nodes[entry->path].calls++;
    count_calls(to, &to->started, -1);
    if (until >= to->stretch.to)
        count_calls(to, &to->ended, 1);
    rt_cycle start = RT_MAX(tracker->now, to->stretch.from);
    rt_cycle end = RT_MIN(until, to->stretch.to);
    if (start >= end)
        return;
    while (path >= to->path_count)
        path = tracker->paths.list.items[path].parent;
    rt_slice slice = {(uint32_t)(start - to->stretch.from), (uint32_t)(end - start), path - 1,
                      kind};
    rt_node *node = &to->nodes[path];
    *(kind == RT_TIME_IDLE ? &node->idle : &node->self) += slice.cycles;
    size_t count = to->detail->slices.count;
    RT_RESERVE(to->heap, to->detail->slices, count + 1);
    rt_slice *slices = to->detail->slices.items;
    if (count && slices[count - 1].path == slice.path && slices[count - 1].kind == slice.kind)
        slices[count - 1].cycles += slice.cycles;
    else
        slices[to->detail->slices.count++] = slice;
}

rt_frame_detail rt_detail_stretch(rt_measurement *measured, const rt_run_result *result,
                                  const rt_frame *frame, rt_bookmark *bookmark, bool is_whole,
                                  rt_heap *heap)
{
    const rt_frame_list *frames = rt_measured_frames(measured);
    rt_heap *scratch = rt_heap_child(measured->heap);
    rt_frame_detail detail = {.frame = *frame};
    size_t count = result->paths.count + 1;
    recorder to = {measured, heap,    rt_stretch_of(frame),
                   count,    &detail, .nodes = RT_NEW(scratch, rt_node, count)};
    to.stretch.bookmark = bookmark;
    rt_beam beam = rt_replay_slices(measured, to.stretch, record_slice, &to);
    if (rt_has_raster(result->model))
        detail.beam = rt_beam_position(result->model, beam, frame->start);

    const rt_paths *paths = &measured->tracker.paths;
    const uint64_t *typical =
        rt_typical_costs(&frames->ledger, false, paths->list.count, &frame->scene, scratch);
    for (size_t i = count - 1; i; i--) {
        rt_node *parent = &to.nodes[paths->list.items[i].parent];
        to.nodes[i].cost += to.nodes[i].self;
        parent->cost += to.nodes[i].cost;
        parent->idle += to.nodes[i].idle;
    }
    /* A call that this frame lacks is listed, unless a twin of it is. */
    bool *is_listed = RT_NEW(scratch, bool, count);
    bool *has_twin_listed = RT_NEW(scratch, bool, count);
    is_listed[0] = true;
    for (uint32_t i = 1; i < count; i++)
        has_twin_listed[rt_twin_of(paths, i)] |= to.nodes[i].cost || to.nodes[i].idle;
    for (uint32_t i = 1; i < count; i++) {
        bool *has_twin = &has_twin_listed[rt_twin_of(paths, i)];
        is_listed[i] =
            to.nodes[i].cost || to.nodes[i].idle ||
            (is_whole && typical[i] && !*has_twin && is_listed[paths->list.items[i].parent]);
        *has_twin |= is_listed[i];
        to.nodes[i].path = i - 1;
        to.nodes[i].typical = (uint32_t)typical[i];
        if (is_listed[i])
            *RT_PUSH(heap, detail.nodes) = to.nodes[i];
    }
    rt_heap_free(scratch);
    return detail;
}

rt_frame_detail rt_detail_frame(rt_measurement *measured, const rt_run_result *result,
                                uint32_t number, rt_heap *heap)
{
    const rt_frame *frame = &rt_measured_frames(measured)->list.items[number];
    rt_frame_detail detail = rt_detail_stretch(measured, result, frame, NULL, false, heap);
    detail.number = number;
    for (unsigned kind = 0; kind < rt_work_kinds(result->type); kind++)
        detail.work.of[kind] = *rt_work_in(&rt_measured_frames(measured)->sheets, number, kind);
    return detail;
}
