/* Making a result of a measurement. */
#include "analysis/zones.h"

typedef struct summary {
    rt_measurement *measured;
    rt_heap *heap;
    rt_run_result *result;
    const rt_frame_list *frames; /* or fields */
    const char **names;          /* of the functions */
} summary;

static const rt_path *path_at(const summary *in, uint32_t index)
{
    return &in->measured->tracker.paths.list.items[index];
}

/* A trampoline, or one that does little but call it: neither says who the caller is. */
static bool is_glue(const rt_model *model, const rt_path *path, const rt_path *callee)
{
    bool is_slight = path->self <= path->calls * rt_trivial_cycles(model);
    return is_slight && (path->dispatches || callee->dispatches) && path->parent;
}

rt_stack rt_stack_of(const rt_measurement *measured, uint32_t path, rt_heap *heap)
{
    const rt_path *paths = measured->tracker.paths.list.items;
    const rt_model *model = measured->run->machine->model;
    rt_stack stack = {0};
    for (uint32_t at = path == RT_NONE ? 0 : path, callee = 0; at;
         callee = at, at = paths[at].parent)
        if (paths[at].kind == RT_PATH_CALL &&
            !(stack.count && is_glue(model, &paths[at], &paths[callee])))
            *RT_PUSH(heap, stack) = rt_function_name(measured, paths[at].function, heap);
    return stack;
}

/* Frames */

static void rank(summary *in, uint32_t number)
{
    rt_run_result *result = in->result;
    const rt_frame *frame = &in->frames->list.items[number];
    rt_worst_result entry = {.frame = number,
                             .field = frame->field,
                             .cost = frame->cost,
                             .load = rt_load_of(result->model, frame),
                             .pace = frame->pace,
                             .device_busy = frame->device_busy,
                             .budget = rt_budget_of(result->model, frame),
                             .cycle = frame->start - result->first_cycle};
    rt_worst_result *worst = result->worst.items;
    size_t place = result->worst.count;
    for (; place && (uint64_t)worst[place - 1].cost * entry.budget <
                        (uint64_t)entry.cost * worst[place - 1].budget;
         place--)
        worst[place] = worst[place - 1];
    worst[place] = entry;
    result->worst.count += result->worst.count < RT_WORST_FRAMES;
}

/* The cost of a frame that the run ends in is not known, unless it is late already. */
static bool has_known_cost(const summary *in, const rt_frame *frame)
{
    return !frame->unfinished || frame->cost > rt_budget_of(in->result->model, frame) ||
           in->frames->list.count == 1;
}

/* Fills in a section from its fields. `*next` is the first frame that may lie in it. */
static void add_up_frames(const summary *in, rt_section *section, uint32_t *next)
{
    const rt_frame *frames = in->frames->list.items;
    uint32_t count = (uint32_t)in->frames->list.count;
    while (*next < count && frames[*next].field < section->field)
        ++*next;
    section->first_frame = *next;
    while (*next < count && frames[*next].field < section->field + section->fields)
        ++*next;
    rt_heap *scratch = rt_heap_child(in->measured->heap);
    uint32_t *costs = RT_NEW(scratch, uint32_t, *next - section->first_frame);
    uint32_t *loads = RT_NEW(scratch, uint32_t, *next - section->first_frame);
    size_t known = 0;
    uint32_t highest = 0;
    section->worst_frame = RT_NONE;
    for (uint32_t i = section->first_frame; i < *next; i++) {
        uint32_t load = rt_load_of(in->result->model, &frames[i]);
        if (in->result->found) {
            section->frames++;
            section->late += load > RT_FULL_LOAD;
            section->dropped += frames[i].dropped;
        }
        if (!has_known_cost(in, &frames[i]))
            continue;
        section->worst_frame = !known || load > highest ? i : section->worst_frame;
        highest = RT_MAX(highest, load);
        costs[known] = frames[i].cost;
        loads[known++] = load;
    }
    section->cost = rt_spread_of(costs, known);
    section->load = rt_spread_of(loads, known);
    rt_heap_free(scratch);
}

static void summarise_frames(summary *in)
{
    rt_run_result *result = in->result;
    rt_section whole = {.fields = result->fields + 1};
    add_up_frames(in, &whole, &result->measured);
    result->frames = whole.frames;
    result->late = whole.late;
    result->dropped = whole.dropped;
    result->cost = whole.cost;
    result->load = whole.load;
    result->first_dropping = RT_NONE;
    RT_RESERVE(in->heap, result->worst, RT_WORST_FRAMES + 1);
    for (uint32_t i = 0; i < result->measured; i++) {
        const rt_frame *frame = &in->frames->list.items[i];
        result->frames_at_pace[frame->pace] += result->found;
        if (frame->dropped)
            result->first_dropping = RT_MIN(result->first_dropping, i);
        if (!has_known_cost(in, frame))
            continue;
        uint32_t *trend =
            &result->trend[(uint64_t)frame->field * RT_TREND_BUCKETS / result->fields];
        *trend = RT_MAX(*trend, rt_load_of(result->model, frame) + 1);
        rank(in, i);
        if (frame->cost == result->cost.max && !result->costliest_budget) {
            result->costliest_frame = i;
            result->costliest_budget = rt_budget_of(result->model, frame);
        }
    }
    for (uint32_t pace = 1; pace <= RT_MAX_PACE; pace++)
        if (result->frames_at_pace[pace] > result->frames_at_pace[result->pace])
            result->pace = pace;
}

/* A section lasts until the next begins. */
static void summarise_sections(summary *in)
{
    rt_run_result *result = in->result;
    const rt_input *input = &in->measured->run->input;
    for (size_t i = 0; i < input->deeds.count; i++) {
        const rt_deed *deed = &input->deeds.items[i];
        if (deed->action->verb == RT_SECTION && deed->field < result->fields)
            *RT_PUSH(in->heap, result->sections) = (rt_section){
                .name = rt_printable(in->heap, deed->action->name), .field = deed->field};
    }
    uint32_t next = 0;
    for (size_t i = 0; i < result->sections.count; i++) {
        rt_section *section = &result->sections.items[i];
        section->fields =
            (i + 1 < result->sections.count ? section[1].field : result->fields) - section->field;
        add_up_frames(in, section, &next);
    }
}

static void explain_worst(summary *in)
{
    rt_measurement *measured = in->measured;
    const rt_ledger *ledger = &in->frames->ledger;
    const uint64_t *typical = NULL;
    uint32_t scene = 0;
    for (size_t i = 0; i < in->result->worst.count; i++) {
        rt_worst_result *worst = &in->result->worst.items[i];
        const rt_frame_profile *profile = rt_worst_profile(ledger, worst->frame);
        if (!profile)
            continue;
        if (!typical || scene != profile->scene)
            typical = rt_typical_costs(ledger, false, measured->tracker.paths.list.count,
                                       &profile->scene, measured->heap);
        scene = profile->scene;
        rt_culprit culprit = rt_find_culprit(measured, profile, typical);
        uint32_t function = path_at(in, culprit.path)->function;
        worst->culprit = in->names[function];
        worst->excess = culprit.excess;
        worst->is_usual = culprit.is_usual;
        worst->stack = rt_stack_of(in->measured, culprit.path, in->heap);
        /* A replay costs as much as some dozens of fields, so only late frames and the worst get
         * one. */
        if (i && worst->load <= RT_FULL_LOAD)
            continue;
        rt_location hot =
            rt_find_hot_spot(measured, &in->frames->list.items[worst->frame], function);
        worst->has_hot_spot = hot != RT_NOWHERE;
        if (worst->has_hot_spot)
            worst->hot_spot = rt_where_is(measured, hot, in->heap);
    }
}

/* Waits */

static const char *waits_on(const summary *in, const rt_site *site, const rt_site_record *record)
{
    const rt_machine *machine = in->measured->run->machine;
    const rt_loop *loop = &site->loop;
    if (site->kind == RT_SITE_DECLARED)
        return "--wait";
    if (loop->polled == RT_NOWHERE && loop->exit_count && !loop->halt_count &&
        record->last_source >= 0)
        return rt_format(in->heap, "what the %s handler changes",
                         machine->type->sources[record->last_source]);
    if (loop->polled == RT_NOWHERE)
        return record->last_source < 0 ? "an interrupt"
                                       : machine->type->sources[record->last_source];
    const char *name = machine->type->register_name(loop->polled_address);
    const rt_symbol *symbol = rt_variable_at(in->measured->program->symbols, loop->polled);
    if (name || symbol)
        return name ? name : rt_printable(in->heap, symbol->name);
    return rt_format(in->heap, "$%04X", loop->polled_address);
}

static int compare_waits(const void *left, const void *right)
{
    const rt_wait_result *a = left;
    const rt_wait_result *b = right;
    return a->frames != b->frames ? RT_ORDER(b->frames, a->frames)
                                  : RT_ORDER(rt_pair(a->where.place.bank, a->where.place.address),
                                             rt_pair(b->where.place.bank, b->where.place.address));
}

static void summarise_waits(summary *in)
{
    rt_measurement *measured = in->measured;
    const rt_program *program = measured->program;
    for (uint32_t i = 0; i < program->sites.count; i++) {
        const rt_site *site = &program->sites.items[i];
        const rt_site_record *record = rt_record_of(&measured->tracker.timeline, i);
        bool halts = site->kind == RT_SITE_HALT || site->loop.halt_count;
        if (record->frames)
            *RT_PUSH(in->heap, in->result->waits) = (rt_wait_result){
                rt_where_is(measured, site->loop.lowest, in->heap), in->names[record->function],
                site->kind == RT_SITE_DECLARED ? "declared"
                : halts                        ? "halt"
                                               : "poll",
                waits_on(in, site, record), record->frames};
    }
    for (size_t i = 0; i < program->functions.count; i++) {
        const rt_function *root = &program->functions.items[i];
        if (root->source >= 0 && measured->frames.handler_frames[root->source])
            *RT_PUSH(in->heap, in->result->waits) =
                (rt_wait_result){rt_where_is(measured, root->entry, in->heap), in->names[i],
                                 "handler", in->result->type->sources[root->source],
                                 measured->frames.handler_frames[root->source]};
    }
    RT_SORT(in->result->waits, compare_waits);
}

static void summarise_pauses(summary *in)
{
    const rt_pauses *pauses = &in->measured->frames.pauses;
    for (size_t i = 0; i < pauses->count; i++) {
        rt_pause pause = pauses->items[i];
        if (pause.reason == RT_PAUSE_STALL && pause.busiest_number)
            pause.busiest = in->names[pause.busiest_number - 1];
        *RT_PUSH(in->heap, in->result->pauses) = pause;
    }
}

/* The profile */

static int compare_functions(const void *left, const void *right)
{
    const rt_function_result *a = left;
    const rt_function_result *b = right;
    int order = RT_ORDER(b->self - b->idle, a->self - a->idle);
    return order ? order : RT_ORDER(a->number, b->number);
}

static rt_function_result *add_up_functions(const summary *in)
{
    rt_measurement *measured = in->measured;
    const rt_paths *paths = &measured->tracker.paths;
    rt_function_result *functions =
        RT_NEW(measured->heap, rt_function_result, measured->program->functions.count);
    uint64_t *totals = RT_NEW(measured->heap, uint64_t, paths->list.count);
    uint64_t *idle = RT_NEW(measured->heap, uint64_t, paths->list.count);
    for (size_t i = paths->list.count - 1; i; i--) {
        const rt_path *path = &paths->list.items[i];
        rt_function_result *function = &functions[path->function];
        totals[i] += path->self;
        totals[path->parent] += totals[i];
        idle[i] += path->idle;
        idle[path->parent] += idle[i];
        function->name = in->names[path->function];
        function->calls += path->calls;
        function->self += path->self;
        function->idle += path->idle;
        function->total += path->repeats ? 0 : totals[i];
        function->total_idle += path->repeats ? 0 : idle[i];
    }
    rt_discard(measured->heap, totals);
    rt_discard(measured->heap, idle);
    rt_summarise_counts(measured, functions, in->result);
    return functions;
}

static void summarise_profile(summary *in)
{
    rt_measurement *measured = in->measured;
    rt_run_result *result = in->result;
    const rt_ledger *ledger = &in->frames->ledger;
    size_t count = measured->program->functions.count;
    rt_function_result *functions = add_up_functions(in);
    const uint64_t *typical = rt_typical_costs(ledger, true, count, NULL, measured->heap);
    for (uint32_t i = 0; i < count; i++) {
        if (!functions[i].name)
            continue;
        functions[i].number = i;
        functions[i].is_zone = measured->program->functions.items[i].is_zone;
        functions[i].where = rt_without_inlining(
            rt_where_is(measured, measured->program->functions.items[i].entry, in->heap));
        functions[i].typical = typical[i];
        if (i < ledger->functions.count) {
            functions[i].frame_self = ledger->functions.items[i].self;
            functions[i].worst = ledger->functions.items[i].worst;
            functions[i].worst_frame = ledger->functions.items[i].worst_frame;
        }
        *RT_PUSH(in->heap, result->functions) = functions[i];
    }
    RT_SORT(result->functions, compare_functions);
    uint32_t *positions = RT_NEW(measured->heap, uint32_t, count);
    for (uint32_t i = 0; i < result->functions.count; i++)
        positions[result->functions.items[i].number] = i;
    for (uint32_t i = 1; i < measured->tracker.paths.list.count; i++) {
        const rt_path *path = path_at(in, i);
        const char *const *thieves = result->type->thieves;
        bool names_thief = path->kind == RT_PATH_STOLEN && thieves[1];
        *RT_PUSH(in->heap, result->paths) = (rt_path_result){
            path->parent - 1,
            positions[path->function],
            path->kind,
            path->calls,
            path->self,
            path->idle,
            i < ledger->open.count ? ledger->open.items[i].closed : 0,
            names_thief ? rt_format(in->heap, "(stolen: %s)", thieves[path->site]) : NULL};
    }
}

/* Findings */

static int compare_findings(const void *left, const void *right)
{
    const rt_fault *a = &((const rt_finding *)left)->fault;
    const rt_fault *b = &((const rt_finding *)right)->fault;
    if (a->severity != b->severity)
        return RT_ORDER(b->severity, a->severity);
    return RT_ORDER(rt_pair(a->rule, a->location), rt_pair(b->rule, b->location));
}

static void summarise_findings(summary *in)
{
    const rt_faults *faults = &in->measured->faults;
    const rt_machine *machine = in->measured->run->machine;
    for (size_t i = 0; i < faults->list.count; i++) {
        const rt_fault *fault = &faults->list.items[i];
        const rt_fault *lost = rt_find_fault(faults, RT_RULE_LOST_WRITE, fault->location);
        if (fault->rule == RT_RULE_EXPOSED_WRITE && lost && lost->severity == RT_ERROR)
            continue; /* it is no longer only a risk */
        if (fault->gap.units && !fault->gap.price)
            continue; /* there is nothing to be won */
        rt_finding *finding = RT_PUSH(in->heap, in->result->findings);
        *finding = (rt_finding){.fault = *fault,
                                .where = rt_where_is(in->measured, fault->location, in->heap)};
        finding->fault.beam.field -= in->measured->run->first_field;
        if (fault->has_code)
            machine->type->cpu->disassemble(fault->code, finding->where.place.address,
                                            finding->instruction, sizeof finding->instruction);
        else
            rt_disassemble(machine, fault->location, finding->instruction);
        finding->stack = rt_stack_of(in->measured, fault->path, in->heap);
    }
    RT_SORT(in->result->findings, compare_findings);
    in->result->unlisted_findings = faults->unlisted;
}

static void summarise_messages(summary *in)
{
    const rt_messages *messages = &in->measured->messages;
    for (size_t i = 0; i < messages->list.count; i++) {
        rt_message message = messages->list.items[i];
        message.cycle -= in->result->first_cycle;
        message.beam.field -= in->measured->run->first_field;
        message.text = rt_printable(in->heap, message.text);
        *RT_PUSH(in->heap, in->result->messages) = message;
    }
    in->result->unlisted_messages = messages->unlisted;
}

void rt_summarise(rt_measurement *measured, uint32_t declared_pace, rt_heap *heap,
                  rt_run_result *result)
{
    const rt_run *run = measured->run;
    rt_frames *frames = &measured->frames;
    const char *stopped = measured->cut_short ? measured->cut_short
                          : run->stopped      ? run->stopped
                                              : run->input.failure;
    const rt_condition *wait = stopped ? NULL : rt_pending_wait(&run->input);
    const char *mismatch = rt_doubt_symbols(measured, measured->heap);
    *result = (rt_run_result){.type = run->machine->type,
                              .model = run->machine->model,
                              .stopped = stopped ? rt_printable(heap, stopped) : NULL,
                              .is_partial = measured->is_partial,
                              .unmet_wait = wait ? rt_printable(heap, wait->text) : NULL,
                              .symbol_mismatch = mismatch ? rt_printable(heap, mismatch) : NULL,
                              .first_cycle = run->first_cycle,
                              .fields = run->field,
                              .cycles = run->machine->type->now(run->machine) - run->first_cycle,
                              .halted = rt_halted_cycles(&measured->tracker),
                              .found = frames->frames.list.count};
    for (unsigned kind = 0; kind < RT_TIME_KINDS; kind++)
        result->time[kind] = frames->time[kind];
    for (unsigned thief = 0; thief < RT_MAX_THIEVES; thief++)
        result->stolen[thief] = frames->stolen[thief];

    size_t functions = measured->program->functions.count;
    summary in = {measured, heap, result, rt_measured_frames(measured),
                  RT_NEW(measured->heap, const char *, functions)};
    rt_index_functions(measured);
    rt_pair_paths(measured);
    for (uint32_t i = 0; i < functions; i++)
        in.names[i] = rt_function_name(measured, i, heap);
    rt_set_pace(frames->frames.list.items, frames->frames.list.count, result->model, declared_pace,
                measured->heap);
    summarise_pauses(&in);
    rt_summarise_period(measured, heap, result);
    summarise_frames(&in);
    rt_summarise_device(measured, result);
    summarise_sections(&in);
    summarise_messages(&in);
    summarise_waits(&in);
    summarise_profile(&in);
    rt_summarise_zones(heap, result);
    rt_tabulate_interrupts(&measured->tracker.interrupts, measured->program,
                           &measured->tracker.paths, in.names, heap, result);
    summarise_findings(&in);
    explain_worst(&in); /* these are last, for they wind the machine back */
    rt_explain_crash(measured, heap, result);
}
