/* Replays, call by call and instruction by instruction. */
#include "analysis/replay.h"

#include "machines/marks.h"

#include <string.h>

static bool runs_on(rt_run *run, const rt_stretch *stretch)
{
    return run->machine->type->now(run->machine) < stretch->to && !run->stopped;
}

/* Goes to the nearest snapshot before a stretch, and returns it. */
static const rt_snapshot *wind_back(rt_run *run, const rt_stretch *stretch)
{
    const rt_bookmark *bookmark = stretch->bookmark;
    uint32_t field = stretch->field;
    const rt_snapshot *snapshot = rt_snapshot_before(run, &field);
    rt_seek(run, field);
    if (!bookmark || bookmark->field <= field || bookmark->field > stretch->field)
        return snapshot;
    memcpy(run->machine->state, bookmark->snapshot.state, run->machine->state_size);
    rt_machine_restored(run->machine);
    run->field = bookmark->field;
    return &bookmark->snapshot;
}

void rt_seek_stretch(rt_run *run, rt_stretch stretch)
{
    wind_back(run, &stretch);
    rt_seek(run, stretch.field);
}

/* Slices */

typedef struct note {
    rt_tracker tracker;
    rt_wait wait; /* the open one */
    uint64_t waits;
    RT_ARRAY(rt_guarding) guards; /* of each site's record */
} note;

void rt_note_tracker(rt_measurement *measured, rt_snapshot *snapshot)
{
    const rt_tracker *tracker = &measured->tracker;
    rt_heap *heap = measured->run->heap;
    if (!snapshot->note)
        snapshot->note = RT_NEW(heap, note, 1);
    note *kept = snapshot->note;
    kept->guards.count = 0;
    for (size_t i = 0; i < tracker->timeline.sites.count; i++)
        *RT_PUSH(heap, kept->guards) = tracker->timeline.sites.items[i].guard;
    kept->tracker = *tracker;
    kept->waits = tracker->timeline.first_wait + tracker->timeline.waits.count;
    if (rt_open_wait(tracker))
        kept->wait = *rt_open_wait(tracker);
}

static void leave_bookmark(rt_measurement *measured, rt_bookmark *bookmark)
{
    const rt_machine *machine = measured->run->machine;
    if (!bookmark->snapshot.state)
        bookmark->snapshot.state = rt_resize(measured->heap, NULL, machine->state_size, 1);
    memcpy(bookmark->snapshot.state, machine->state, machine->state_size);
    rt_note_tracker(measured, &bookmark->snapshot);
    bookmark->field = measured->run->field;
}

/* Leaves only the open wait on the timeline, which has had `waits` of them. */
static void clear_timeline(rt_tracker *tracker, const rt_wait *open, uint64_t waits)
{
    rt_timeline *timeline = &tracker->timeline;
    timeline->spans.count = timeline->charges.count = timeline->waits.count = 0;
    timeline->sheets.count = timeline->tallies.count = 0;
    timeline->first_wait = waits - (open != NULL);
    if (open)
        timeline->waits.items[timeline->waits.count++] = *open;
}

/* What has grown since, such as the tree of paths, stays as it is. */
static void restore_tracker(rt_tracker *tracker, const note *kept)
{
    rt_tracker restored = kept->tracker;
    restored.paths = tracker->paths;
    restored.timeline = tracker->timeline;
    restored.charged = tracker->charged;
    restored.tallies = tracker->tallies;
    restored.interrupts = tracker->interrupts;
    *tracker = restored;
    for (size_t i = 0; i < tracker->timeline.sites.count; i++)
        tracker->timeline.sites.items[i].guard =
            i < kept->guards.count ? kept->guards.items[i] : (rt_guarding){0};
    clear_timeline(tracker, tracker->wait == RT_NO_WAIT ? NULL : &kept->wait, kept->waits);
}

typedef struct slicer {
    rt_measurement *measured;
    rt_slice_listener *listener;
    void *context;
} slicer;

static void on_charge(void *context, uint32_t path, rt_cycle until)
{
    const slicer *to = context;
    rt_frames *frames = &to->measured->frames;
    const rt_tracker *tracker = &to->measured->tracker;
    rt_role role =
        tracker->wait < frames->roles.count ? frames->roles.items[tracker->wait] : RT_UNJUDGED;
    to->listener(to->context, path,
                 rt_kind_of_time(frames, &tracker->paths.list.items[path], role, tracker->field),
                 until);
}

rt_beam rt_replay_slices(rt_measurement *measured, rt_stretch stretch, rt_slice_listener *listener,
                         void *context)
{
    rt_run *run = measured->run;
    const rt_machine *machine = run->machine;
    rt_tracker *tracker = &measured->tracker;
    restore_tracker(tracker, wind_back(run, &stretch)->note);
    /* The counts of calls are the run's, and are given back to it. */
    size_t path_count = tracker->paths.list.count;
    rt_heap *scratch = rt_heap_child(measured->heap);
    uint64_t *calls = RT_NEW(scratch, uint64_t, path_count);
    for (size_t i = 0; i < path_count; i++)
        calls[i] = tracker->paths.list.items[i].calls;
    slicer to = {measured, listener, context};
    tracker->on_charge = on_charge;
    tracker->listener = &to;
    run->observer.context = tracker;
    run->observer.on_events = rt_track_events;
    rt_beam beam = {0};
    while (runs_on(run, &stretch)) {
        if (run->field == stretch.field) {
            beam = machine->type->beam(machine);
            if (stretch.bookmark)
                leave_bookmark(measured, stretch.bookmark);
        }
        rt_run_field(run);
        const rt_timeline *timeline = &tracker->timeline;
        clear_timeline(tracker, rt_open_wait(tracker),
                       timeline->first_wait + timeline->waits.count);
    }
    for (size_t i = 0; i < path_count; i++)
        tracker->paths.list.items[i].calls = calls[i];
    rt_heap_free(scratch);
    tracker->on_charge = NULL;
    tracker->listener = NULL;
    return beam;
}

/* Steps. The replay has marks of its own: each instruction that is wanted reports its start, and so
 * does each that can follow one. The rest keep only what lets a wait be skipped. */

typedef struct stepper {
    const rt_program *program;
    const rt_step_filter *filter;
    rt_stretch stretch;
    const uint8_t *marks, *opcodes; /* the run's own */
    uint8_t *wanted;                /* from the filter's first location on */
    rt_location running;            /* or RT_NOWHERE */
    rt_cycle started, stolen;
} stepper;

bool rt_may_be_idle(const rt_program *program, rt_location location)
{
    for (size_t i = 0; i < program->sites.count; i++) {
        const rt_site *site = &program->sites.items[i];
        if (site->may_end_frames && location >= site->loop.lowest && location <= site->loop.highest)
            return true;
    }
    return false;
}

static void mark_instruction(void *context, const rt_instruction *instruction)
{
    stepper *watch = context;
    const rt_step_filter *filter = watch->filter;
    rt_machine *machine = watch->program->machine;
    rt_location location = instruction->location;
    bool is_within = location >= filter->first && location < filter->end;
    bool is_wait = is_within && rt_may_be_idle(watch->program, location);
    if (is_within && filter->on_first_sight)
        filter->on_first_sight(filter->context, instruction, is_wait);
    uint8_t *mark = rt_mark_at(machine, location);
    if (is_within && (!is_wait || filter->with_waits)) {
        watch->wanted[location - filter->first] = true;
        *mark |= RT_MARK_ENTER;
        if (instruction->next != RT_NOWHERE)
            *rt_mark_at(machine, instruction->next) |= RT_MARK_ENTER;
        if (instruction->flow == RT_FLOW_JUMP && instruction->target != RT_NOWHERE)
            *rt_mark_at(machine, instruction->target) |= RT_MARK_ENTER;
    } else if (watch->opcodes[location] == machine->type->byte_at(machine, location)) {
        *mark |= watch->marks[location] & ~(RT_MARK_ENTER | RT_MARK_JUMP);
    }
}

bool rt_ends_instruction(const rt_event *event)
{
    if (event->kind <= RT_EVENT_RETURN && event->detail)
        return false;
    return event->kind <= RT_EVENT_INTERRUPT || event->kind == RT_EVENT_HALT;
}

static void time_instructions(void *context, const rt_event *events, size_t count)
{
    stepper *watch = context;
    const rt_step_filter *filter = watch->filter;
    for (const rt_event *event = events; event < events + count; event++) {
        watch->stolen += event->kind == RT_EVENT_STOLEN ? event->value : 0;
        if (event->kind == RT_EVENT_STOLEN && filter->on_theft &&
            event->cycle >= watch->stretch.from && event->cycle < watch->stretch.to)
            filter->on_theft(filter->context, event->cycle, event->value);
        if (!rt_ends_instruction(event))
            continue;
        if (watch->running != RT_NOWHERE)
            filter->on_step(filter->context, watch->running, watch->started,
                            (uint32_t)(event->cycle - watch->started - watch->stolen));
        bool counts = event->kind == RT_EVENT_ENTER && event->location >= filter->first &&
                      event->location < filter->end &&
                      watch->wanted[event->location - filter->first] &&
                      event->cycle >= watch->stretch.from && event->cycle < watch->stretch.to;
        watch->running = counts ? event->location : RT_NOWHERE;
        watch->started = event->cycle;
        watch->stolen = 0;
    }
}

void rt_replay_steps(rt_measurement *measured, rt_stretch stretch, const rt_step_filter *filter)
{
    rt_run *run = measured->run;
    rt_observer *observer = &run->observer;
    rt_heap *scratch = rt_heap_child(measured->heap);
    rt_seek(run, stretch.field);
    rt_observer kept = *observer;
    stepper watch = {
        measured->program,    filter,       stretch,
        kept.marks,           kept.opcodes, RT_NEW(scratch, uint8_t, filter->end - filter->first),
        .running = RT_NOWHERE};
    *observer = *rt_new_observer(scratch, run->machine->location_count);
    observer->context = &watch;
    observer->on_events = time_instructions;
    observer->on_first_sight = mark_instruction;
    rt_machine_restored(run->machine);
    while (runs_on(run, &stretch)) {
        rt_run_field(run);
        if (filter->on_field)
            filter->on_field(filter->context);
    }
    /* An instruction that ends a field has seen no other start. */
    rt_cycle end = run->machine->type->now(run->machine);
    time_instructions(&watch, &(rt_event){.kind = RT_EVENT_HALT, .cycle = end}, 1);
    *observer = kept;
    rt_machine_restored(run->machine);
    rt_heap_free(scratch);
}

void rt_replay_copies(rt_measurement *measured, rt_stretch stretch, uint32_t function,
                      rt_step_filter filter, rt_location *entry)
{
    const rt_program *program = measured->program;
    rt_location own = program->functions.items[function].entry;
    rt_location length = rt_function_end(measured, function) - own;
    for (size_t nth = 0; (*entry = rt_nth_entry(program, function, nth)) != RT_NOWHERE; nth++) {
        filter.first = *entry;
        filter.end = RT_MIN(*entry + length, measured->run->machine->location_count);
        rt_replay_steps(measured, stretch, &filter);
    }
    *entry = own;
}
