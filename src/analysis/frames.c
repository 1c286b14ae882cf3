/* Reading the timeline. Each field goes to one frame or one pause. */
#include "analysis/frames.h"

#include <string.h>

void rt_start_frames(rt_frames *frames, rt_heap *heap, const rt_program *program, rt_paths *paths,
                     rt_timeline *timeline)
{
    rt_ledger ledger = {.heap = heap, .paths = paths};
    rt_cycle now = program->machine->type->now(program->machine);
    *frames = (rt_frames){
        .heap = heap,
        .paths = paths,
        .judge = {timeline, program, program->machine->model, .last_site = RT_NONE},
        .frames.ledger = ledger,
        .fields.ledger = ledger,
        .first_cycle = now,
        .read_until = now,
        .open.start = now,
    };
}

/* Pauses */

static void append_pause(rt_heap *heap, rt_pauses *pauses, rt_pause pause)
{
    RT_RESERVE(heap, *pauses, pauses->count + 1);
    rt_pause *last = &pauses->items[pauses->count ? pauses->count - 1 : 0];
    if (pauses->count && last->reason == pause.reason && last->field + last->fields == pause.field)
        last->fields += pause.fields;
    else
        pauses->items[pauses->count++] = pause;
}

/* Busy fields are a stall if there are enough of them, and otherwise go with the pause beside them.
 */
static void close_gap(rt_frames *frames)
{
    const rt_pause *gap = frames->gap.items;
    const rt_ledger *ledger = &frames->frames.ledger;
    for (size_t i = 0; i < frames->gap.count; i++) {
        rt_pause pause = gap[i];
        /* The ledger has the whole gap, so it speaks only for a stall that is most of its work. */
        if (pause.reason == RT_NO_PAUSE && pause.fields > RT_STALL_FIELDS &&
            (rt_cycle)pause.fields * frames->judge.model->cycles_per_field * 3 > ledger->cost * 2)
            pause.busiest_number = rt_busiest_function(ledger) + 1;
        if (pause.reason == RT_NO_PAUSE && pause.fields > RT_STALL_FIELDS)
            pause.reason = RT_PAUSE_STALL;
        else if (pause.reason == RT_NO_PAUSE && !pause.field)
            pause.reason = RT_PAUSE_START_UP;
        else if (pause.reason == RT_NO_PAUSE && frames->gap.count > 1)
            pause.reason = gap[i + 1 < frames->gap.count ? i + 1 : i - 1].reason;
        else if (pause.reason == RT_NO_PAUSE)
            pause.reason = frames->broken ? frames->broken : RT_PAUSE_STALL;
        append_pause(frames->heap, &frames->pauses, pause);
    }
}

/* Before the first frame, loading is start-up. */
static void name_start_up(rt_frames *frames)
{
    size_t count = frames->pauses.count;
    frames->pauses.count = 0;
    for (size_t i = 0; i < count; i++) {
        rt_pause pause = frames->pauses.items[i];
        if (pause.reason == RT_PAUSE_STALL || pause.reason == RT_PAUSE_DISPLAY_OFF)
            pause.reason = RT_PAUSE_START_UP;
        append_pause(frames->heap, &frames->pauses, pause);
    }
}

static rt_pause_reason pause_of(const rt_wait *wait)
{
    switch (wait ? wait->role : RT_UNJUDGED) {
    case RT_ROLE_PLAYER:
        return RT_PAUSE_PLAYER;
    case RT_ROLE_LONG:
        return RT_PAUSE_LONG_WAIT;
    case RT_ROLE_HANG:
        return RT_PAUSE_STALL;
    default:
        return RT_NO_PAUSE;
    }
}

/* Frames */

static void open_next(const rt_frames *frames, rt_frame_list *list)
{
    memcpy(list->opened, frames->time, sizeof list->opened);
    memcpy(list->opened_counts, frames->counts, sizeof list->opened_counts);
    list->open_sheet = (rt_worksheet){0};
}

static void add_frame(rt_frames *frames, rt_frame_list *to, rt_frame frame)
{
    frame.cost = (uint32_t)to->ledger.cost;
    for (unsigned kind = 0; kind < RT_TIME_IDLE; kind++)
        frame.time[kind] = (uint32_t)(frames->time[kind] - to->opened[kind]);
    for (unsigned kind = 0; kind < RT_MAX_COUNTS; kind++)
        frame.counts[kind] = (uint32_t)(frames->counts[kind] - to->opened_counts[kind]);
    frame.period = frames->period;
    if (frames->judge.program->machine->type->device.name) {
        rt_work all = {0};
        for (unsigned kind = 0; kind < RT_MAX_WORK_KINDS; kind++)
            rt_add_work(&all, to->open_sheet.of[kind]);
        frame.device_busy = all.cycles;
        rt_add_sheet(frames->heap, &to->sheets, &to->open_sheet);
    }
    rt_close_frame(&to->ledger, (uint32_t)to->list.count, frame.scene, frame.fields, frame.period);
    *RT_PUSH(frames->heap, to->list) = frame;
}

static void close_counts(rt_frames *frames, bool is_frame)
{
    for (unsigned kind = 0; kind < RT_MAX_COUNTS; kind++) {
        rt_path_counts *counts = &frames->path_counts[kind];
        for (size_t i = 0; i < counts->open.count; i++) {
            rt_path_count *count = &counts->by_path.items[counts->open.items[i]];
            count->in_frames += is_frame ? count->open : 0;
            count->open = 0;
        }
        counts->open.count = 0;
    }
}

/* Ends the open stretch. True if it was a frame. */
static bool close_stretch(rt_frames *frames, uint32_t field)
{
    rt_frame_list *list = &frames->frames;
    rt_cycle stall = (rt_cycle)RT_STALL_FIELDS * frames->judge.model->cycles_per_field;
    rt_cycle cycles = frames->read_until - frames->open.start;
    bool is_frame =
        frames->started && !frames->broken && list->ledger.cost <= stall && cycles <= 2 * stall;
    if (is_frame) {
        if (!list->list.count)
            name_start_up(frames);
        frames->open.fields = field - frames->open.field;
        frames->open.cycles = (uint32_t)cycles;
        add_frame(frames, list, frames->open);
    } else {
        close_gap(frames);
        rt_discard_frame(&list->ledger);
    }
    close_counts(frames, is_frame);
    open_next(frames, list);
    frames->gap.count = 0;
    frames->broken = RT_NO_PAUSE;
    frames->handler_cycles = 0;
    return is_frame;
}

/* One frame ends and the next starts. If its wait did not block, the loop is behind, and the new
 * frame stands for the first field that has none. */
static bool cut(rt_frames *frames, uint32_t field, uint32_t scene, bool on_time, bool raced)
{
    frames->open.scene = scene;
    frames->open.raced = raced;
    bool was_frame = close_stretch(frames, field);
    on_time |= !was_frame;
    frames->judge.free_field = (on_time ? field : frames->judge.free_field) + 1;
    frames->open = (rt_frame){.start = frames->read_until, .field = field, .on_time = on_time};
    frames->started = true;
    return was_frame;
}

static void cut_at_wait(rt_frames *frames, const rt_wait *wait, uint32_t field)
{
    rt_judge *judge = &frames->judge;
    uint32_t fields = field - frames->open.field;
    uint64_t handler_cycles = frames->handler_cycles;
    if (!cut(frames, field, wait->scene, wait->blocked, wait->raced))
        return;
    rt_record_of(judge->timeline, wait->site)->frames++;
    judge->usual_fields += fields;
    judge->usual_handler_cycles += handler_cycles;
}

static void end_field(rt_frames *frames, const rt_span *span, const rt_wait *wait)
{
    rt_pause pause = {span->field, 1,
                      .reason = frames->display_off ? RT_PAUSE_DISPLAY_OFF : pause_of(wait)};
    append_pause(frames->heap, &frames->gap, pause);
    frames->display_off = false;
    if (frames->frames.list.count)
        return;
    const rt_frame *last = span->field ? &frames->fields.list.items[span->field - 1] : NULL;
    rt_cycle start = last ? last->start + last->cycles : frames->first_cycle;
    uint32_t cycles = (uint32_t)(span->end - start);
    uint32_t period = span->period ? span->period : frames->judge.model->cycles_per_field;
    add_frame(frames, &frames->fields,
              (rt_frame){.start = start,
                         .cycles = cycles,
                         .overshoot = cycles - RT_MIN(period, cycles),
                         .field = span->field,
                         .fields = 1,
                         .pace = 1});
    open_next(frames, &frames->fields);
}

/* Time */

rt_time_kind rt_kind_of_time(rt_frames *frames, const rt_path *path, rt_role role, uint32_t field)
{
    rt_time_kind working = path->in_handler ? RT_TIME_INTERRUPTS : RT_TIME_CODE;
    if (path->kind == RT_PATH_CALL)
        return working;
    if (path->kind == RT_PATH_STOLEN) {
        bool in_wait = frames->paths->list.items[path->parent].kind == RT_PATH_WAIT;
        return in_wait && role >= RT_ROLE_IDLE ? RT_TIME_IDLE : RT_TIME_STOLEN;
    }
    if (path->kind == RT_PATH_DEVICE_WAIT)
        role = rt_is_delay(rt_record_of(frames->judge.timeline, path->site),
                           field + RT_LOOK_AHEAD_FIELDS - 1)
                   ? RT_ROLE_DELAY
                   : RT_ROLE_DEVICE;
    return role == RT_ROLE_DELAY  ? working
           : role >= RT_ROLE_IDLE ? RT_TIME_IDLE
                                  : RT_TIME_DEVICE_WAIT;
}

static void read_charges(rt_frames *frames, const rt_charge *charges, const rt_span *span,
                         rt_role role)
{
    bool by_field = !frames->frames.list.count;
    for (const rt_charge *charge = charges; charge < charges + span->charge_count; charge++) {
        rt_path *path = &frames->paths->list.items[charge->path];
        rt_time_kind kind = rt_kind_of_time(frames, path, role, span->field);
        frames->time[kind] += charge->cycles;
        path->self += charge->cycles;
        if (kind == RT_TIME_STOLEN)
            frames->stolen[path->site] += charge->cycles;
        if (kind == RT_TIME_IDLE) {
            path->idle += charge->cycles;
            continue;
        }
        frames->handler_cycles += path->in_handler ? charge->cycles : 0;
        rt_enter_cost(&frames->frames.ledger, *charge);
        if (by_field)
            rt_enter_cost(&frames->fields.ledger, *charge);
    }
}

static void read_tally(rt_frames *frames, const rt_tally *tally)
{
    for (unsigned kind = 0; kind < RT_MAX_COUNTS; kind++) {
        rt_path_counts *counts = &frames->path_counts[kind];
        if (!tally->counts[kind])
            continue;
        while (counts->by_path.count <= tally->path)
            *RT_PUSH(frames->heap, counts->by_path) = (rt_path_count){0};
        rt_path_count *count = &counts->by_path.items[tally->path];
        if (!count->open)
            *RT_PUSH(frames->heap, counts->open) = tally->path;
        frames->counts[kind] += tally->counts[kind];
        count->all += tally->counts[kind];
        count->open += tally->counts[kind];
    }
}

static void read_work(rt_frames *frames, const rt_worksheet *sheet)
{
    for (unsigned kind = 0; kind < RT_MAX_WORK_KINDS; kind++) {
        rt_add_work(&frames->frames.open_sheet.of[kind], sheet->of[kind]);
        rt_add_work(&frames->fields.open_sheet.of[kind], sheet->of[kind]);
    }
}

static void read_span(rt_frames *frames, const rt_span *span, uint64_t number,
                      const rt_charge *charges)
{
    rt_judge *judge = &frames->judge;
    const rt_wait *wait =
        span->wait == RT_NO_WAIT ? NULL : rt_wait_number(judge->timeline, span->wait);
    if (wait && wait->role == RT_UNJUDGED)
        rt_judge_wait(judge, span->wait);
    rt_role role = wait ? wait->role : RT_UNJUDGED;
    read_charges(frames, charges, span, role);
    frames->period = span->period;
    frames->read_until = span->end;
    frames->waiting = role >= RT_ROLE_IDLE;
    frames->display_off |= span->display_off;
    bool is_released = wait && wait->ended && number > wait->release.span;
    if (span->display_off)
        frames->broken = RT_PAUSE_DISPLAY_OFF;
    else if (pause_of(wait) && !is_released)
        frames->broken = pause_of(wait);

    if (span->ends == RT_AT_FIELD) {
        end_field(frames, span, is_released ? NULL : wait);
    } else if (role == RT_ROLE_HANDLERS) {
        if (span->ends == RT_AT_HANDLER && span->field >= judge->free_field &&
            rt_leads_frame(&frames->leader, judge->timeline, frames->paths, judge->model, span,
                           charges + span->charge_count))
            frames->handler_frames[span->source] +=
                cut(frames, span->field, wait->key + span->source, span->on_time, false);
    } else if ((role == RT_ROLE_FRAME || role == RT_ROLE_LONG) && wait->ended &&
               number == wait->release.span) {
        cut_at_wait(frames, wait, span->field);
    }
}

static void drop_first(void *items, size_t *count, size_t dropped, size_t size)
{
    *count -= dropped;
    if (dropped)
        memmove(items, (char *)items + dropped * size, *count * size);
}

void rt_read_timeline(rt_frames *frames, uint32_t field)
{
    rt_timeline *timeline = frames->judge.timeline;
    size_t spans = 0;
    size_t charges = 0;
    size_t waits = 0;
    size_t sheets = 0;
    size_t tallies = 0;
    RT_RESERVE(timeline->heap, timeline->charges, 1);
    for (; spans < timeline->spans.count && timeline->spans.items[spans].field < field; spans++) {
        const rt_span *span = &timeline->spans.items[spans];
        for (uint32_t i = 0; i < span->tally_count; i++)
            read_tally(frames, &timeline->tallies.items[tallies++]);
        if (span->has_work)
            read_work(frames, &timeline->sheets.items[sheets++]);
        read_span(frames, span, timeline->first_span + spans, &timeline->charges.items[charges]);
        charges += span->charge_count;
        waits += span->ends == RT_AT_WAIT_END;
    }
    for (size_t i = 0; i < waits; i++)
        *RT_PUSH(frames->heap, frames->roles) = timeline->waits.items[i].role;
    drop_first(timeline->spans.items, &timeline->spans.count, spans, sizeof(rt_span));
    drop_first(timeline->charges.items, &timeline->charges.count, charges, sizeof(rt_charge));
    drop_first(timeline->waits.items, &timeline->waits.count, waits, sizeof(rt_wait));
    drop_first(timeline->sheets.items, &timeline->sheets.count, sheets, sizeof(rt_worksheet));
    drop_first(timeline->tallies.items, &timeline->tallies.count, tallies, sizeof(rt_tally));
    timeline->first_span += spans;
    timeline->first_wait += waits;
}

/* The run may end in the handler that is about to release the wait. */
static void release_last_wait(rt_timeline *timeline)
{
    rt_wait *wait =
        timeline->waits.count ? &timeline->waits.items[timeline->waits.count - 1] : NULL;
    uint64_t index = wait && !wait->ended ? wait->release.span - timeline->first_span : UINT64_MAX;
    const rt_span *span = index < timeline->spans.count ? &timeline->spans.items[index] : NULL;
    if (span && span->ends == RT_AT_HANDLER && !span->handler_cycles && wait->role == RT_UNJUDGED &&
        rt_record_of(timeline, wait->site)->last_source == span->source)
        wait->ended = wait->blocked = true;
}

void rt_finish_frames(rt_frames *frames, uint32_t fields)
{
    release_last_wait(frames->judge.timeline);
    rt_read_timeline(frames, fields);
    rt_timeline *timeline = frames->judge.timeline;
    for (size_t i = 0; i < timeline->waits.count; i++)
        *RT_PUSH(frames->heap, frames->roles) = timeline->waits.items[i].role;
    const rt_frame_list *list = &frames->frames;
    frames->open.scene = list->list.count ? list->list.items[list->list.count - 1].scene : 0;
    frames->open.unfinished = !frames->waiting;
    frames->open.is_last = true;
    close_stretch(frames, fields);
    /* These can be large, and a replay needs only a field of them. */
    RT_DISCARD(timeline->heap, timeline->charges);
    RT_DISCARD(timeline->heap, timeline->tallies);
}
