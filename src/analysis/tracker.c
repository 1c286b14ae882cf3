/* The call stack. It follows the stack pointer, not the pairing of calls with returns, so it
 * survives tail calls, returns used as jumps, discarded return addresses and a borrowed stack
 * pointer. */
#include "analysis/tracker.h"

#include "analysis/zones.h"

enum {
    LONGEST_TAIL = 3,     /* tail calls that nest before they start to replace each other */
    INLINE_BYTES = 8,     /* of arguments that may follow a call */
    DISPATCH_SHARE = 400, /* a function that jumps within 1/400 of a field is only a dispatcher */
};

static inline rt_path *path_of(const rt_tracker *tracker, const rt_entry *entry)
{
    return &tracker->paths.list.items[entry->path];
}

static inline void charge(rt_tracker *tracker, uint32_t index, rt_cycle until)
{
    rt_path *path = &tracker->paths.list.items[index];
    if (RT_UNLIKELY(tracker->on_charge) && until != tracker->now)
        tracker->on_charge(tracker->listener, index, until);
    if (!path->pending && until != tracker->now)
        *RT_PUSH(tracker->paths.heap, tracker->charged) = index;
    path->pending += (uint32_t)(until - tracker->now);
    tracker->now = until;
}

rt_entry *rt_push_entry(rt_tracker *tracker, rt_entry_kind kind, uint32_t path, uint32_t stack)
{
    rt_entry *entry = ++tracker->top;
    entry->kind = kind;
    entry->path = path;
    entry->stack = stack;
    entry->entered = tracker->now;
    return entry;
}

static bool is_full(const rt_tracker *tracker)
{
    return tracker->top >= &tracker->stack[RT_MAX_DEPTH];
}

static void end_handler(rt_tracker *tracker, const rt_entry *handler)
{
    if (--tracker->handlers == 0)
        rt_on_handler_end(tracker, handler->source);
}

static void log_interrupt(rt_tracker *tracker, const rt_entry *entry)
{
    rt_cycle cost = tracker->now - entry->entered - (tracker->handled - entry->handled);
    tracker->handled += cost;
    rt_log_interrupt(&tracker->interrupts,
                     &(rt_interrupt){entry->source, entry->handler, entry->line, entry->latency,
                                     (uint32_t)RT_MIN(cost, UINT32_MAX)});
}

static inline void pop(rt_tracker *tracker)
{
    if (tracker->top->kind == RT_WAITING) {
        rt_end_wait(tracker, false);
        return;
    }
    if (tracker->top->kind == RT_INTERRUPTED) {
        log_interrupt(tracker, tracker->top);
        end_handler(tracker, tracker->top);
    }
    tracker->top--;
}

/* A handler that does not return is the main program, from its first instruction on. */
void rt_take_over(rt_tracker *tracker, rt_entry *handler)
{
    rt_program *program = tracker->program;
    rt_map_put(program->heap, &program->takeovers, handler->entered, 0);
    program->late_takeover = RT_MIN(program->late_takeover, handler->entered);
    handler->kind = RT_CALLED;
    end_handler(tracker, handler);
    if (handler[-1].kind == RT_WAITING) {
        rt_entry *top = tracker->top;
        tracker->top = handler - 1;
        rt_end_wait(tracker, false);
        handler[-1].kind = RT_CALLED;
        tracker->top = top;
    }
}

/* The root, and what it jumps to, have no return address to give up. */
static inline bool is_given_up(const rt_entry *entry, uint32_t stack)
{
    return entry->stack != RT_NONE && rt_stack_has_left(stack, entry->stack);
}

/* Drops the entries whose return addresses lay at or below `stack`, and were not returned to. */
static inline void unwind(rt_tracker *tracker, uint32_t stack)
{
    while (RT_UNLIKELY(is_given_up(tracker->top, stack))) {
        rt_entry *top = tracker->top;
        if (top->kind == RT_INTERRUPTED && tracker->handlers > 1) {
            /* The second half of a double interrupt returns for the first. */
            log_interrupt(tracker, top);
            end_handler(tracker, top);
            *top = (rt_entry){.path = top->path,
                              .stack = top[-1].stack,
                              .return_address = top[-1].return_address,
                              .kind = RT_JUMPED};
            continue;
        }
        if (top->kind == RT_INTERRUPTED)
            rt_take_over(tracker, top);
        pop(tracker);
    }
}

/* Such a call changes the path that it is made from, so it is never remembered. */
static RT_NOINLINE bool calls_marker(rt_tracker *tracker, const rt_event *event)
{
    if (!rt_pass_zone_marker(tracker, event->location))
        return false;
    uint32_t parent = tracker->top->path;
    uint32_t path =
        rt_child_path(&tracker->paths, parent, RT_PATH_CALL, tracker->program->marker_function);
    tracker->paths.list.items[path].calls += path != parent;
    rt_push_entry(tracker, RT_CALLED, path, event->stack)->return_address = event->value;
    return true;
}

static inline void call(rt_tracker *tracker, const rt_event *event)
{
    unwind(tracker, event->stack);
    if (RT_UNLIKELY(is_full(tracker)))
        return;
    uint32_t parent = tracker->top->path;
    rt_path *caller = path_of(tracker, tracker->top);
    uint32_t child = caller->last_child;
    if (caller->last_target != event->location) {
        child = rt_map_get(&tracker->paths.calls, rt_pair(parent, event->location));
        if (RT_UNLIKELY(child == RT_NONE)) {
            if (calls_marker(tracker, event))
                return;
            child = rt_call_path(&tracker->paths, tracker->program, parent, event->location);
        }
        caller = path_of(tracker, tracker->top);
        caller->last_target = event->location;
        caller->last_child = child;
    }
    tracker->paths.list.items[child].calls += child != parent;
    rt_push_entry(tracker, RT_CALLED, child, event->stack)->return_address = event->value;
}

static bool is_prompt(const rt_tracker *tracker, const rt_entry *entry)
{
    return tracker->now - entry->entered <= tracker->model->cycles_per_field / DISPATCH_SHARE;
}

/* Whether an interrupt has got no further than a vector's jump or the firmware's dispatcher. */
static bool only_passes_on(const rt_tracker *tracker, const rt_entry *interrupt)
{
    const rt_machine *machine = tracker->program->machine;
    const rt_function *function = &tracker->program->functions.items[interrupt->handler];
    if (machine->type->has_fixed_vectors)
        return is_prompt(tracker, interrupt);
    return tracker->top == interrupt + 1 &&
           path_of(tracker, tracker->top)->function == interrupt->handler &&
           (function->is_firmware || function->only_jumps);
}

/* `known` has its path if it lands under the same parent as it did before. */
static inline void follow_tail(rt_tracker *tracker, uint32_t function, rt_sequel known)
{
    rt_entry *entry = tracker->top;
    while (path_of(tracker, entry)->function != function && entry->kind == RT_JUMPED)
        entry--;
    if (path_of(tracker, entry)->function == function) {
        tracker->top = entry + (entry < tracker->top && rt_is_zone(tracker, entry + 1));
        return;
    }
    if (entry->kind == RT_INTERRUPTED && only_passes_on(tracker, entry))
        entry->handler = function;
    while (tracker->top - entry >= (entry == tracker->stack ? 1 : LONGEST_TAIL))
        tracker->top--;
    if (is_full(tracker))
        return;
    uint32_t parent = tracker->top->path;
    uint32_t path = known.parent == parent
                        ? known.path
                        : rt_child_path(&tracker->paths, parent, RT_PATH_CALL, function);
    tracker->paths.list.items[path].calls += path != parent;
    rt_push_entry(tracker, RT_JUMPED, path, entry->stack)->return_address = entry->return_address;
}

static void tail_call(rt_tracker *tracker, uint32_t function)
{
    follow_tail(tracker, function, (rt_sequel){0});
}

/* Assembly can run into another function every few instructions. */
static inline void enter_function(rt_tracker *tracker, const rt_event *event)
{
    uint32_t from = tracker->top->path;
    rt_sequel known = tracker->paths.list.items[from].sequel;
    bool is_known = known.path && known.location == event->location;
    uint32_t function = is_known ? tracker->paths.list.items[known.path].function
                                 : rt_known_function(tracker->program, event->location);
    if (function == RT_NONE)
        return;
    unwind(tracker, event->stack - 1);
    follow_tail(tracker, function, is_known ? known : (rt_sequel){0});
    const rt_path *reached = path_of(tracker, tracker->top);
    if (reached->function == function && reached->kind == RT_PATH_CALL)
        tracker->paths.list.items[from].sequel =
            (rt_sequel){event->location, reached->parent, tracker->top->path};
}

static void enter(rt_tracker *tracker, const rt_event *event)
{
    rt_program *program = tracker->program;
    enter_function(tracker, event);
    if (program->declared_site == RT_NONE || event->location != program->declared)
        return;
    /* A declared function waits until it returns; a declared instruction, for no time. */
    rt_begin_wait(tracker, program->declared_site, event->stack);
    if (tracker->top[-1].entered != tracker->now || tracker->top[-1].stack != event->stack)
        rt_end_wait(tracker, false);
}

/* A jump whose target was computed, or popped. `stack` is the stack pointer. */
static void jump(rt_tracker *tracker, const rt_event *event, uint32_t stack)
{
    const rt_entry *top = tracker->top;
    bool has_popped = is_given_up(top, stack - 1);
    bool returns = has_popped && event->value - top->return_address <= INLINE_BYTES;
    bool dispatches = top->stack != RT_NONE && is_prompt(tracker, top);
    while (returns && is_given_up(tracker->top, stack - 1))
        pop(tracker);
    if (returns)
        return;
    unwind(tracker, stack - 1);
    rt_program *program = tracker->program;
    uint32_t function = rt_known_function(program, event->location);
    /* With symbols, a target that has none is a case of a switch. */
    bool is_vectored =
        program->functions.items[path_of(tracker, tracker->top)->function].is_firmware &&
        tracker->handlers;
    if (function == RT_NONE &&
        (is_vectored || rt_takes_long_jumps(program->symbols, event->location) ||
         ((has_popped || dispatches) && (!program->symbols->symbols.count ||
                                         rt_is_plain_label(program->symbols, event->location)))))
        function = rt_function_for(program, event->location);
    if (function == RT_NONE)
        return;
    path_of(tracker, tracker->top)->dispatches |= dispatches && !has_popped;
    tail_call(tracker, function);
}

static inline void return_from(rt_tracker *tracker, const rt_event *event)
{
    bool matched = false;
    while (is_given_up(tracker->top, event->stack)) {
        matched = tracker->top->stack == event->stack;
        pop(tracker);
    }
    if (RT_UNLIKELY(!matched))
        jump(tracker, event, event->stack + 1);
}

static void interrupt(rt_tracker *tracker, const rt_event *event)
{
    rt_program *program = tracker->program;
    if (rt_map_get(&program->takeovers, event->cycle) != RT_NONE) {
        if (tracker->top->kind == RT_WAITING)
            rt_end_wait(tracker, false);
        call(tracker, event);
        return;
    }
    unwind(tracker, event->stack);
    /* Room is made by forgetting the deepest call. */
    while (is_full(tracker))
        pop(tracker);
    uint32_t function = rt_interrupt_function(program, event->location, event->detail);
    uint32_t path = rt_root_path(&tracker->paths, function, true);
    tracker->paths.list.items[path].calls++;
    if (!tracker->handlers)
        rt_on_handler_start(tracker, event->detail);
    tracker->handlers++;
    rt_entry *entry = rt_push_entry(tracker, RT_INTERRUPTED, path, event->stack);
    entry->return_address = event->value;
    entry->source = event->detail;
    entry->fields_waited = 0;
    entry->line = tracker->request.location;
    entry->latency = tracker->request.value;
    entry->handler = function;
    entry->handled = tracker->handled;
    const rt_symbol *label = rt_symbol_at(program->symbols, event->location);
    if (!program->machine->type->has_fixed_vectors || (label && label->kind == RT_SYMBOL_LABEL)) {
        entry->handler = rt_function_for(program, event->location);
        tail_call(tracker, entry->handler);
    }
}

/* Whether an event is one of the open wait's own doings, which are not followed. */
static bool stays_in_wait(rt_tracker *tracker, const rt_event *event)
{
    const rt_entry *wait = tracker->top;
    /* A halt by itself is over when the program runs on, after any handlers. */
    bool runs_on = event->cycle != tracker->now ||
                   (event->kind != RT_EVENT_REQUEST && event->kind != RT_EVENT_INTERRUPT &&
                    event->kind != RT_EVENT_STOLEN && event->kind != RT_EVENT_FIELD &&
                    event->kind != RT_EVENT_COUNT && event->kind != RT_EVENT_WORK);
    if (wait->woken && runs_on) {
        rt_end_wait(tracker, false);
        return false;
    }
    if (event->kind == RT_EVENT_RETURN)
        return !is_given_up(wait, event->stack);
    return event->kind == RT_EVENT_CALL || event->kind == RT_EVENT_JUMP ||
           event->kind == RT_EVENT_ENTER;
}

static inline void steal(rt_tracker *tracker, const rt_event *event)
{
    uint32_t child = path_of(tracker, tracker->top)->stolen[event->detail];
    if (RT_UNLIKELY(!child)) {
        child = rt_child_path(&tracker->paths, tracker->top->path, RT_PATH_STOLEN, event->detail);
        path_of(tracker, tracker->top)->stolen[event->detail] = child;
    }
    charge(tracker, child, event->cycle + event->value);
}

static inline void count_up(rt_tracker *tracker, unsigned kind, uint32_t amount)
{
    if (!amount)
        return;
    rt_path *path = path_of(tracker, tracker->top);
    if (!path->tally) {
        *RT_PUSH(tracker->paths.heap, tracker->tallies) = (rt_tally){.path = tracker->top->path};
        path->tally = (uint32_t)tracker->tallies.count;
    }
    tracker->tallies.items[path->tally - 1].counts[kind] += amount;
}

static void note_suspect(rt_tracker *tracker, uint32_t clock)
{
    size_t slot = rt_hash(clock) % RT_SUSPECTS;
    tracker->suspects[slot].clock = clock;
    tracker->suspects[slot].path = tracker->top->path;
}

static uint32_t suspect_path(const rt_tracker *tracker, uint32_t clock)
{
    size_t slot = rt_hash(clock) % RT_SUSPECTS;
    return tracker->suspects[slot].clock == clock ? tracker->suspects[slot].path : RT_NONE;
}

static RT_NOINLINE void follow_other(rt_tracker *tracker, const rt_event *event)
{
    switch (event->kind) {
    case RT_EVENT_JUMP:
        jump(tracker, event, event->stack);
        break;
    case RT_EVENT_REQUEST:
        tracker->request = *event;
        break;
    case RT_EVENT_INTERRUPT:
        interrupt(tracker, event);
        break;
    case RT_EVENT_STAY:
        rt_on_stay(tracker, event);
        break;
    case RT_EVENT_LEAVE:
        rt_on_leave(tracker, event);
        break;
    case RT_EVENT_HALT:
        if (tracker->top->kind != RT_WAITING)
            unwind(tracker, event->stack - 1);
        rt_on_halt(tracker, event);
        break;
    case RT_EVENT_WAKE:
        rt_on_wake(tracker, event);
        break;
    case RT_EVENT_DISPLAY:
        tracker->display_on = event->detail;
        tracker->display_was_off = true;
        tracker->display_off_since = tracker->field;
        break;
    case RT_EVENT_MISS:
        tracker->has_missed = true;
        break;
    case RT_EVENT_SUSPECT:
        note_suspect(tracker, (uint32_t)event->cycle);
        break;
    case RT_EVENT_FAULT:
        tracker->faults->list.items[event->value].path =
            event->detail ? suspect_path(tracker, event->stack) : tracker->top->path;
        break;
    case RT_EVENT_WORK:
        rt_add_work(&tracker->work.of[event->detail],
                    (rt_work){event->location, event->stack, event->value});
        tracker->has_work = true;
        break;
    default:
        rt_on_field(tracker);
        tracker->period = event->value;
    }
}

void rt_track_events(void *context, const rt_event *events, size_t count)
{
    rt_tracker *tracker = context;
    for (const rt_event *event = events; event < events + count; event++) {
        if (tracker->top->kind == RT_WAITING && stays_in_wait(tracker, event))
            continue;
        if (event->kind == RT_EVENT_COUNT) {
            count_up(tracker, event->detail, event->value);
            count_up(tracker, event->detail + 1U, event->stack);
            continue;
        }
        charge(tracker, tracker->top->path, event->cycle);
        if (event->kind == RT_EVENT_CALL)
            call(tracker, event);
        else if (event->kind == RT_EVENT_RETURN)
            return_from(tracker, event);
        else if (event->kind == RT_EVENT_STOLEN)
            steal(tracker, event);
        else if (event->kind == RT_EVENT_ENTER)
            enter(tracker, event);
        else
            follow_other(tracker, event);
    }
}

static void on_first_sight(void *context, const rt_instruction *instruction)
{
    rt_tracker *tracker = context;
    if (instruction->flow != RT_FLOW_NEXT)
        rt_flush_events(tracker->program->machine->observer);
    rt_learn_instruction(tracker->program, instruction,
                         path_of(tracker, rt_host_entry(tracker))->function, tracker->field);
}

void rt_start_tracker(rt_tracker *tracker, rt_heap *heap, rt_program *program, rt_faults *faults,
                      rt_location entry)
{
    rt_machine *machine = program->machine;
    rt_cycle now = machine->type->now(machine);
    *tracker =
        (rt_tracker){.program = program,
                     .model = machine->model,
                     .faults = faults,
                     .period = machine->model->video_modes ? machine->model->cycles_per_field : 0,
                     .timeline.heap = heap,
                     .interrupts.heap = heap,
                     .top = tracker->stack,
                     .display_on = true,
                     .halted_since = RT_NEVER,
                     .now = now,
                     .field_start = now,
                     .field_start_main = now,
                     .last_wait_end = now,
                     .wait = RT_NO_WAIT};
    uint32_t start = rt_function_for(program, entry);
    if (!program->functions.items[start].name)
        program->functions.items[start].name = RT_START_NAME;
    rt_start_paths(&tracker->paths, heap);
    *tracker->top =
        (rt_entry){.path = rt_root_path(&tracker->paths, start, false), .stack = RT_NONE};
    path_of(tracker, tracker->top)->calls = 1;
    machine->observer->context = tracker;
    machine->observer->faults = faults;
    machine->observer->on_events = rt_track_events;
    machine->observer->on_first_sight = on_first_sight;
}
