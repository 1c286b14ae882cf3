/* The tracker's other half: visits to waits, and the spans of the timeline. */
#include "analysis/tracker.h"

enum {
    LONG_SHARE = 64,         /* a wait of 1/64 of a field is longer than any for video memory */
    MOST_FALL_THROUGHS = 40, /* in a field: more than a loop can have to catch up on */
    EARLY_SHARE = 4,         /* no release is held up for 1/4 of a field */
    MOST_MISLED = 4,         /* more than a race between a guard and its wait explains */
    TAKEOVER_FIELDS = 2,     /* a handler that waits out this many is the main program */
};

static rt_site *site_of(const rt_tracker *tracker, const rt_entry *entry)
{
    return &tracker->program->sites.items[entry->site];
}

static rt_cycle pass_cycles(const rt_tracker *tracker, const rt_site *site)
{
    return (rt_cycle)site->loop.pass_cycles * tracker->program->machine->type->cpu->cycle_ticks;
}

static bool is_long(const rt_tracker *tracker, rt_cycle cycles)
{
    return cycles > tracker->model->cycles_per_field / LONG_SHARE;
}

/* Spans */

static rt_span *end_span(rt_tracker *tracker, rt_span_end ends)
{
    rt_timeline *timeline = &tracker->timeline;
    RT_RESERVE(timeline->heap, timeline->charges, timeline->charges.count + tracker->charged.count);
    for (size_t i = 0; i < tracker->charged.count; i++) {
        uint32_t index = tracker->charged.items[i];
        rt_path *path = &tracker->paths.list.items[index];
        timeline->charges.items[timeline->charges.count++] = (rt_charge){index, path->pending};
        path->pending = 0;
    }
    rt_span *span = RT_PUSH(timeline->heap, timeline->spans);
    *span = (rt_span){.end = tracker->now,
                      .wait = tracker->wait,
                      .field = tracker->field,
                      .charge_count = (uint32_t)tracker->charged.count,
                      .tally_count = (uint32_t)tracker->tallies.count,
                      .period = tracker->period,
                      .ends = ends,
                      .display_off = tracker->display_was_off};
    for (size_t i = 0; i < tracker->tallies.count; i++) {
        *RT_PUSH(timeline->heap, timeline->tallies) = tracker->tallies.items[i];
        tracker->paths.list.items[tracker->tallies.items[i].path].tally = 0;
    }
    if (tracker->has_work) {
        *RT_PUSH(tracker->timeline.heap, tracker->timeline.sheets) = tracker->work;
        tracker->work = (rt_worksheet){0};
        tracker->has_work = false;
        span->has_work = true;
    }
    tracker->charged.count = tracker->tallies.count = 0;
    tracker->display_was_off = !tracker->display_on;
    return span;
}

/* The end of the latest span. */
static rt_release release_now(const rt_tracker *tracker)
{
    const rt_timeline *timeline = &tracker->timeline;
    return (rt_release){timeline->first_span + timeline->spans.count - 1, tracker->field,
                        tracker->now - tracker->field_start < tracker->model->blank_cycles,
                        (uint32_t)(tracker->now - tracker->field_start), tracker->now};
}

/* Handlers. A frame starts with the handler that releases its wait, for that is when its field
 * starts. Of several in a row it is the first, unless another source that follows the beam
 * brings in a new field. */

void rt_on_handler_start(rt_tracker *tracker, unsigned source)
{
    tracker->away_since = tracker->now;
    rt_wait *wait = rt_open_wait(tracker);
    bool is_in_series = !is_long(tracker, tracker->now - tracker->last_handler_end) &&
                        !is_long(tracker, tracker->last_handler_end - tracker->last_handler_start);
    tracker->last_handler_start = tracker->now;
    tracker->handler_span = RT_NO_WAIT;
    if (!wait || (tracker->sources_seen >> source & 1 && is_in_series))
        return;
    tracker->sources_seen |= 1U << source;
    rt_cycle trivial = rt_trivial_cycles(tracker->model);
    rt_span *span = end_span(tracker, RT_AT_HANDLER);
    span->source = (uint8_t)source;
    span->line = tracker->request.location;
    tracker->handler_span = release_now(tracker).span;
    span->on_time = tracker->now - tracker->handler_end[source] > trivial;
    if (tracker->release_source < 0 || rt_main_clock(tracker) - tracker->release_main > trivial ||
        (wait->release.field != tracker->field && tracker->release_source != (int)source &&
         span->line != RT_NONE)) {
        wait->release = release_now(tracker);
        tracker->release_source = (int)source;
        tracker->release_leads =
            tracker->model->blank_cycles ? wait->release.in_blank : span->line != RT_NONE;
        tracker->release_main = rt_main_clock(tracker);
    }
}

void rt_on_handler_end(rt_tracker *tracker, unsigned source)
{
    rt_wait *wait = rt_open_wait(tracker);
    tracker->away += tracker->now - tracker->away_since;
    tracker->handler_end[source] = tracker->last_handler_end = tracker->now;
    uint64_t span = tracker->handler_span - tracker->timeline.first_span;
    if (tracker->handler_span != RT_NO_WAIT && span < tracker->timeline.spans.count)
        tracker->timeline.spans.items[span].handler_cycles =
            (uint32_t)(tracker->now - tracker->away_since);
    if (wait)
        wait->handlers[source] += tracker->now - tracker->away_since;
}

/* Waits */

/* A function may leave the waiting to a helper. */
static bool is_chosen(const rt_tracker *tracker, uint32_t index, const rt_entry *caller)
{
    const rt_program *program = tracker->program;
    const rt_loop *loop = &program->sites.items[index].loop;
    const rt_path *paths = tracker->paths.list.items;
    const rt_entry *above = caller - (caller > tracker->stack);
    return (program->declared >= loop->lowest && program->declared <= loop->highest) ||
           program->functions.items[paths[caller->path].function].entry == program->declared ||
           (program->sites.items[index].may_end_frames &&
            program->functions.items[paths[above->path].function].entry == program->declared);
}

void rt_begin_wait(rt_tracker *tracker, uint32_t site, uint32_t stack)
{
    const rt_entry *caller = tracker->top;
    const rt_site *where = &tracker->program->sites.items[site];
    bool chosen = tracker->program->declared != RT_NOWHERE && is_chosen(tracker, site, caller);
    bool on_timeline = !tracker->handlers && (where->may_end_frames || chosen);
    uint32_t path = rt_child_path(&tracker->paths, caller->path,
                                  on_timeline ? RT_PATH_WAIT : RT_PATH_DEVICE_WAIT, site);
    rt_entry *entry = rt_push_entry(tracker, RT_WAITING, path, stack);
    entry->site = site;
    entry->on_timeline = on_timeline;
    entry->asleep = entry->woken = false;
    entry->went_round = true;
    entry->entered_main = rt_main_clock(tracker);
    if (!on_timeline)
        return;
    rt_timeline *timeline = &tracker->timeline;
    tracker->wait = timeline->first_wait + timeline->waits.count;
    tracker->release_source = -1;
    tracker->any_chosen |= chosen;
    *RT_PUSH(timeline->heap, timeline->waits) = (rt_wait){
        .site = site,
        .key = rt_hash(rt_pair(path, caller->return_address)),
        .first_field = tracker->field,
        .last_field = tracker->field,
        .work_before = entry->entered_main - tracker->last_wait_end,
        .inputs = where->loop.inputs,
        .chosen = chosen,
    };
}

/* A wait on a flag of the beam's that proves long may be for the frame after all. */
static void promote_if_long(rt_tracker *tracker, const rt_entry *entry)
{
    rt_site *site = site_of(tracker, entry);
    if (site->may_end_frames || !(site->loop.inputs & RT_INPUT_STATUS) ||
        !is_long(tracker, rt_main_clock(tracker) - entry->entered_main))
        return;
    site->may_end_frames = true;
    tracker->program->learnt_late = true;
}

/* A halt that has lost its race is ended by whatever interrupt comes next, up to a field late. */
static void note_beat(const rt_tracker *tracker, rt_site_record *record, rt_wait *wait)
{
    rt_cycle period = rt_period_now(tracker);
    rt_cycle shift = (wait->release.time - record->guard.release) % period;
    wait->is_off_beat = wait->raced || (record->guard.release && shift > period / EARLY_SHARE &&
                                        is_long(tracker, period - shift));
    record->guard.release = wait->release.time;
}

static void finish_visit(rt_tracker *tracker, const rt_entry *entry, rt_wait *wait)
{
    const rt_site *site = site_of(tracker, entry);
    rt_cycle clock = rt_main_clock(tracker);
    wait->ended = true;
    wait->last_field = tracker->field;
    wait->idle = clock - entry->entered_main;
    wait->blocked = wait->idle > pass_cycles(tracker, site) || (wait->halted && wait->idle);
    wait->raced |= tracker->has_missed;
    tracker->has_missed &= !wait->blocked;
    end_span(tracker, RT_AT_WAIT_END);
    bool by_handler = tracker->release_source >= 0 &&
                      clock - tracker->release_main <=
                          rt_trivial_cycles(tracker->model) + 2 * pass_cycles(tracker, site) &&
                      (wait->release.field == tracker->field ||
                       (tracker->release_leads && !(wait->inputs & ~RT_INPUT_HANDLER)));
    if (!by_handler)
        wait->release = release_now(tracker);
    rt_site_record *record = rt_record_of(&tracker->timeline, entry->site);
    if (wait->blocked && site->may_end_frames)
        note_beat(tracker, record, wait);
    tracker->last = *wait;
    tracker->last_wait_end = clock;
    tracker->wait = RT_NO_WAIT;
    if (wait->blocked || !record->proven)
        record->function = tracker->paths.list.items[entry->path].function;
    /* A poll of the program's own period is for the frame, though it may never have had to wait. */
    record->proven |= tracker->model->has_own_period && wait->inputs & RT_INPUT_LINE;
    if (!wait->blocked || wait->timed_out)
        return;
    if ((by_handler || wait->halted) && (wait->release.in_blank || !record->in_blank))
        record->last_source = by_handler ? tracker->release_source : wait->source;
    record->proven |= by_handler || wait->halted || is_long(tracker, wait->idle);
    record->in_blank += wait->release.in_blank;
    record->elsewhere += !wait->release.in_blank;
}

void rt_end_wait(rt_tracker *tracker, bool timed_out)
{
    const rt_entry *entry = tracker->top--;
    rt_site_record *record = rt_record_of(&tracker->timeline, entry->site);
    if (timed_out && !record->timed_out)
        record->timed_out = tracker->field + 1;
    if (!timed_out && !record->released && tracker->now != entry->entered)
        record->released = tracker->field + 1;
    if (entry->on_timeline) {
        rt_open_wait(tracker)->timed_out = timed_out;
        finish_visit(tracker, entry, rt_open_wait(tracker));
    } else {
        promote_if_long(tracker, entry);
    }
}

/* Whether an event comes from a helper that the open wait has called. */
static bool is_within_wait(const rt_tracker *tracker, const rt_event *event)
{
    const rt_entry *top = tracker->top;
    return top->kind == RT_WAITING &&
           (event->stack < top->stack || site_of(tracker, top)->kind == RT_SITE_DECLARED);
}

static uint32_t edge_of(const rt_tracker *tracker, const rt_event *event)
{
    return rt_map_get(&tracker->program->edges, rt_pair(event->value, event->location));
}

void rt_on_stay(rt_tracker *tracker, const rt_event *event)
{
    rt_entry *top = tracker->top;
    if (top->kind == RT_WAITING) {
        top->went_round = true;
        if (site_of(tracker, top)->location == event->location || is_within_wait(tracker, event) ||
            top->site == edge_of(tracker, event) / 2)
            return;
        rt_end_wait(tracker, false);
    }
    rt_begin_wait(tracker, edge_of(tracker, event) / 2, event->stack);
}

/* Whether what the last wait was for has come again. Where the program starts each field itself, as
 * it leaves its wait, that first new field does not show it. */
static bool is_behind(const rt_tracker *tracker)
{
    const rt_model *model = tracker->model;
    bool began_field =
        model->has_own_period && tracker->field == tracker->last.last_field + 1 &&
        tracker->field_start_main - tracker->last_wait_end <= rt_trivial_cycles(model);
    if (!began_field)
        return tracker->last.last_field < tracker->field;
    return tracker->now - tracker->field_start >= rt_period_now(tracker);
}

/* Whether a guard that goes round its wait now may be doing so because the loop is behind. That
 * takes a field from the wait's release, and another for each time since. A branch that goes round
 * it well before then, or that keeps going to it though the loop is behind, has some other job,
 * such as choosing a task or closing a loop. */
static bool is_due(rt_tracker *tracker, rt_site *site, rt_guarding *guard)
{
    rt_cycle period = rt_period_now(tracker);
    if (!guard->has_skipped && tracker->last.blocked)
        guard->due = tracker->last.release.time + (tracker->last.is_off_beat ? 0 : period);
    if (!guard->has_skipped)
        guard->misled = tracker->last.blocked ? 0 : guard->misled + 1;
    guard->has_skipped = true;
    if (!tracker->display_on)
        guard->due = tracker->now;
    rt_cycle early = guard->due - RT_MIN(tracker->now, guard->due);
    guard->due += tracker->display_on ? period : 0;
    site->is_refuted = early > period / EARLY_SHARE || guard->misled == MOST_MISLED;
    tracker->program->learnt_late |= site->is_refuted && site->has_stood_in;
    /* A handler may have held up a release in the blank, but there the field tells. */
    return !site->is_refuted && (tracker->last.release.in_blank || !is_long(tracker, early));
}

/* A loop that is behind may go round its wait instead of through it. A guard that led to the last
 * wait, and does not lead there now, is that wait falling through. */
static void pass_guard(rt_tracker *tracker, uint32_t index, const rt_event *event)
{
    rt_site *site = &tracker->program->sites.items[index];
    if (site->is_refuted || tracker->now < site->known_from)
        return;
    rt_guarding *guard = &rt_record_of(&tracker->timeline, index)->guard;
    if (event->detail == site->waits_if_taken) {
        *guard = (rt_guarding){
            .passed = rt_main_clock(tracker), .due = tracker->now, .misled = guard->misled};
        return;
    }
    bool led_to_last = guard->passed &&
                       tracker->program->sites.items[tracker->last.site].may_end_frames &&
                       tracker->last_wait_end - tracker->last.idle - guard->passed <=
                           rt_trivial_cycles(tracker->model);
    if (!led_to_last || !is_due(tracker, site, guard) || !is_behind(tracker))
        return;
    guard->passed = rt_main_clock(tracker);
    site->has_stood_in = true;
    rt_begin_wait(tracker, tracker->last.site, event->stack);
    rt_open_wait(tracker)->key = tracker->last.key;
    rt_open_wait(tracker)->chosen = tracker->last.chosen;
    rt_open_wait(tracker)->skipped = true;
    rt_end_wait(tracker, false);
}

void rt_on_leave(rt_tracker *tracker, const rt_event *event)
{
    if (is_within_wait(tracker, event) ||
        (tracker->top->kind == RT_WAITING && site_of(tracker, tracker->top)->loop.has_companion &&
         site_of(tracker, tracker->top)->loop.inner == event->location))
        return;
    uint32_t edge = edge_of(tracker, event);
    if (tracker->program->sites.items[edge / 2].kind == RT_SITE_GUARD) {
        if (tracker->top->kind != RT_WAITING && !tracker->handlers)
            pass_guard(tracker, edge / 2, event);
        return;
    }
    bool on_count = edge % 2;
    if (tracker->top->kind != RT_WAITING) {
        if (on_count || tracker->handlers ||
            !tracker->program->sites.items[edge / 2].may_end_frames ||
            ++tracker->fall_throughs > MOST_FALL_THROUGHS)
            return;
        rt_begin_wait(tracker, edge / 2, event->stack);
    }
    rt_end_wait(tracker, on_count);
}

void rt_on_halt(rt_tracker *tracker, const rt_event *event)
{
    if (tracker->top->kind != RT_WAITING)
        rt_begin_wait(tracker, rt_halt_site(tracker->program, event->location), event->stack);
    rt_entry *top = tracker->top;
    top->asleep = true;
    tracker->halted_since = tracker->now;
    if (!top->on_timeline)
        return;
    rt_wait *wait = rt_open_wait(tracker);
    wait->halted = true;
    wait->raced |= event->detail;
    if (site_of(tracker, top)->kind == RT_SITE_HALT)
        wait->inputs = (uint8_t)event->value;
}

void rt_on_wake(rt_tracker *tracker, const rt_event *event)
{
    rt_entry *top = tracker->top;
    tracker->halted = rt_halted_cycles(tracker);
    tracker->halted_since = RT_NEVER;
    top->asleep = false;
    top->went_round = true;
    top->woken = site_of(tracker, top)->kind == RT_SITE_HALT;
    if (!top->on_timeline)
        return;
    rt_open_wait(tracker)->source = (uint8_t)event->value;
    if (top->woken)
        rt_open_wait(tracker)->inputs = event->detail;
}

/* Fields */

static void watch_handler_wait(rt_tracker *tracker)
{
    rt_entry *handler = tracker->top;
    while (handler->kind != RT_INTERRUPTED)
        handler--;
    if (++handler->fields_waited == TAKEOVER_FIELDS)
        rt_take_over(tracker, handler);
}

static void watch_wait(rt_tracker *tracker)
{
    rt_entry *top = tracker->top;
    const rt_site *site = site_of(tracker, top);
    /* A loop can be left by a way that the probe did not find, or be overwritten. */
    bool is_lost =
        site->kind == RT_SITE_LOOP && !top->went_round && !top->asleep &&
        rt_main_clock(tracker) - tracker->field_start_main > 2 * pass_cycles(tracker, site);
    top->went_round = false;
    if (is_lost)
        rt_end_wait(tracker, true);
    else if (tracker->handlers)
        watch_handler_wait(tracker);
    else
        promote_if_long(tracker, top);
}

void rt_on_field(rt_tracker *tracker)
{
    if (tracker->top->kind == RT_WAITING)
        watch_wait(tracker);
    end_span(tracker, RT_AT_FIELD);
    tracker->field++;
    tracker->field_start = tracker->now;
    tracker->field_start_main = rt_main_clock(tracker);
    tracker->sources_seen = tracker->fall_throughs = 0;
    rt_wait *wait = rt_open_wait(tracker);
    if (wait) {
        wait->last_field = tracker->field;
        wait->idle = rt_main_clock(tracker) - tracker->last_wait_end - wait->work_before;
    }
    rt_renew_probes(tracker->program, tracker->field);
}
