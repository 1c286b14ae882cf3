/* Running a program under the analysis.
 *
 * Nearly everything is learnt before it matters, so one pass is enough. When something is learnt
 * that changes what has been measured, the pass starts over: at once if that is cheap, and
 * otherwise after it has run to the end and learnt the rest. Where a checkpoint will do, it goes
 * back only to that. */
#include "analysis/checkpoints.h"
#include "analysis/replay.h"

enum {
    READ_EVERY = 32, /* fields */
    PROGRESS_EVERY = 1024,
    MOST_WHOLE_PASSES = 4,
    CHEAP_SHARE = 3, /* after a takeover, passes cut short may add up to a third of the run */
};

rt_measurement *rt_start_pass(rt_run *run, rt_program *program)
{
    rt_heap *heap = rt_heap_child(run->heap);
    rt_measurement *measured = RT_NEW(heap, rt_measurement, 1);
    measured->heap = measured->faults.heap = measured->messages.heap = heap;
    measured->run = run;
    measured->program = program;
    program->learnt_late = false;
    program->late_takeover = RT_NEVER;
    run->observer.messages = &measured->messages;
    rt_start_tracking(measured);
    rt_start_frames(&measured->frames, heap, program, &measured->tracker.paths,
                    &measured->tracker.timeline);
    measured->ticks = 1;
    return measured;
}

bool rt_measure_field(rt_measurement *measured)
{
    rt_run *run = measured->run;
    rt_input *input = &run->input;
    if (run->last_cycle && run->machine->type->now(run->machine) >= run->last_cycle)
        return false;
    if (run->field == input->decided && !input->ended)
        rt_decide_input(input, run->machine, measured->ticks);
    if (run->field == input->decided)
        return false;
    rt_snapshot *snapshot = rt_take_snapshot(run);
    if (snapshot)
        rt_note_tracker(measured, snapshot);
    bool runs_on = rt_run_field(run);
    for (unsigned i = 0; i < RT_RIDERS; i++)
        if (measured->riders.all[i])
            measured->riders.all[i]->on_field(measured->riders.all[i]);
    if (!runs_on)
        return false;
    if (input->counts_frames)
        measured->ticks = rt_frame_clock_ticks(&measured->clock, &measured->tracker);
    if (run->field % READ_EVERY == 0 && run->field > RT_LOOK_AHEAD_FIELDS)
        rt_read_timeline(&measured->frames, run->field - RT_LOOK_AHEAD_FIELDS);
    return true;
}

/* How long a run of at most `fields` is likely to be. */
static uint32_t likely_fields(const rt_run *run, uint32_t fields)
{
    const rt_script *script = &run->input.script;
    return script->has_end ? (uint32_t)RT_MIN(fields, RT_MAX(script->length, run->field)) : fields;
}

/* The fields that passes cut short may add up to. The frame clock goes by what is known at the
 * time, so its first pass must be the one that the window made. A handler that has taken over
 * once is likely to do so again. */
static uint32_t allowance(const rt_measurement *measured, uint32_t fields)
{
    const rt_run *run = measured->run;
    if (run->input.counts_frames)
        return 0;
    return likely_fields(run, fields) / (measured->program->takeovers.count ? CHEAP_SHARE : 1);
}

/* What one pass hands on to the next. */
typedef struct course {
    uint32_t fields;
    uint32_t wasted; /* in passes that were cut short */
    const char *cut_short;
} course;

static const char interrupted[] = "it was interrupted, so this report is partial";

/* These are all that a program can make grow without end, and faster than its frames. */
const char *rt_limit_reached(const rt_measurement *measured)
{
    const rt_program *program = measured->program;
    const struct {
        size_t count, limit;
        const char *reason;
    } limits[] = {
        {measured->run->observer.replaced.count, 1000000,
         "it is past the limit of 1,000,000 different instructions written over others"},
        {program->sites.count, 100000, "it is past the limit of 100,000 places that wait"},
        {program->takeovers.count, 1000000,
         "it is past the limit of 1,000,000 interrupts that never return"},
        {measured->frames.roles.count, 100000000, "it is past the limit of 100,000,000 waits"},
    };
    for (size_t i = 0; i < RT_COUNT(limits); i++)
        if (limits[i].count > limits[i].limit)
            return limits[i].reason;
    return NULL;
}

static const char *reason_to_end(const rt_measurement *measured, const rt_options *options)
{
    return options->interrupted && *options->interrupted ? interrupted : rt_limit_reached(measured);
}

static bool is_outdated(const rt_program *program)
{
    return program->learnt_late || program->late_takeover != RT_NEVER;
}

/* Whether the pass can afford to run the fields since `field` again. If so, they are counted. */
static bool affords(const rt_measurement *measured, course *plan, uint32_t field)
{
    uint32_t wasted = plan->wasted + measured->run->field - field;
    if (wasted >= allowance(measured, plan->fields))
        return false;
    plan->wasted = wasted;
    return true;
}

/* False if no checkpoint serves. */
static bool go_back(rt_measurement *measured, course *plan, rt_checkpoints *kept)
{
    rt_program *program = measured->program;
    if (program->learnt_late || program->late_takeover == RT_NEVER)
        return false;
    const rt_checkpoint *checkpoint = rt_checkpoint_before(kept, program->late_takeover);
    if (!checkpoint || !affords(measured, plan, checkpoint->field))
        return false;
    rt_return_to_checkpoint(kept, checkpoint, measured);
    program->late_takeover = RT_NEVER;
    return true;
}

/* False if it is to start over. An interruption or a limit makes the run as long as it has got, so
 * that its figures are those of a run that was meant to end there. */
static bool run_pass(rt_measurement *measured, course *plan, rt_checkpoints *kept,
                     const rt_options *options)
{
    rt_run *run = measured->run;
    uint32_t fields = plan->fields;
    while (run->field < fields && rt_measure_field(measured)) {
        if (run->field < fields && !plan->cut_short) {
            plan->cut_short = reason_to_end(measured, options);
            fields = plan->fields = plan->cut_short ? run->field : fields;
        }
        if (go_back(measured, plan, kept) || run->field % READ_EVERY)
            continue;
        if (!is_outdated(measured->program))
            rt_offer_checkpoint(kept, measured);
        else if (affords(measured, plan, 0))
            return false;
        if (options->progress && run->field % PROGRESS_EVERY == 0)
            options->progress(options->progress_context, run->field, likely_fields(run, fields));
    }
    return true;
}

/* A poll of the display, with the display off until the run ends. */
static void check_last_wait(rt_measurement *measured)
{
    const rt_tracker *tracker = &measured->tracker;
    const rt_wait *wait = rt_open_wait(tracker);
    if (!wait || tracker->display_on || !wait->inputs || wait->inputs & RT_INPUT_PLAYER)
        return;
    const rt_site *site = &measured->program->sites.items[wait->site];
    uint32_t since = RT_MAX(wait->first_field, tracker->display_off_since);
    bool is_for_display = wait->inputs & (RT_INPUT_LINE | RT_INPUT_STATUS) ||
                          rt_record_of(&measured->tracker.timeline, wait->site)->in_blank ||
                          !wait->handlers[rt_busiest_source(wait)];
    bool is_reported = site->kind != RT_SITE_LOOP;
    for (unsigned i = 0; i < site->loop.halt_count; i++)
        is_reported |=
            rt_find_fault(&measured->faults, RT_RULE_HALT_RACE, site->loop.halts[i]) != NULL;
    if (!is_for_display || is_reported || tracker->field - since <= RT_STALL_FIELDS)
        return;
    rt_fault *fault =
        rt_count_fault(&measured->faults, RT_RULE_HALT_RACE, RT_ERROR, site->location);
    if (!fault)
        return;
    fault->beam.field = measured->run->first_field + since;
    fault->path = tracker->top->path;
    rt_describe_display_off_wait(fault);
}

static void finish(rt_measurement *measured, const course *plan)
{
    rt_finish_frames(&measured->frames, measured->run->field);
    check_last_wait(measured);
    measured->cut_short = plan->cut_short;
    measured->is_partial = plan->cut_short == interrupted;
    for (unsigned i = 0; i < RT_RIDERS; i++)
        if (measured->riders.all[i])
            measured->riders.all[i]->on_end(measured->riders.all[i]);
}

rt_measurement *rt_measure(rt_run *run, rt_program *program, uint32_t fields, rt_riders riders,
                           const rt_options *options)
{
    course plan = {.fields = fields};
    for (unsigned passes = 0;;) {
        rt_measurement *measured = rt_start_pass(run, program);
        measured->riders = riders;
        for (unsigned i = 0; i < RT_RIDERS; i++)
            if (riders.all[i])
                riders.all[i]->on_start(riders.all[i], measured);
        rt_checkpoints kept = {.heap = rt_heap_child(run->heap)};
        bool is_whole = run_pass(measured, &plan, &kept, options);
        rt_heap_free(kept.heap);
        if (is_whole) {
            if (program->declared != RT_NOWHERE && program->declared_site == RT_NONE &&
                !measured->tracker.any_chosen) {
                rt_declare_wait(program);
            } else if (!is_outdated(program) || ++passes == MOST_WHOLE_PASSES) {
                finish(measured, &plan);
                return measured;
            }
        }
        rt_heap_free(measured->heap);
        rt_seek(run, 0);
    }
}
