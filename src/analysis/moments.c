/* The replay has marks of its own, and wipes each as it is set. So every run of an instruction is a
 * first sight, at which a trace of one step says what it is about to do. */
#include "analysis/moments.h"

#include "machines/marks.h"

#include <string.h>

typedef struct onlooker {
    rt_run *run;
    rt_observer kept; /* the run's own */
    rt_moment_listener *listener;
    void *context;
    rt_cell (*peek)(void *machine, uint32_t address);
    void *peeked;
    bool only_traps;
    uint32_t stack; /* after the last instruction that was shown */
    rt_store_listener *store_listener;
    rt_moment storing; /* by a processor of bytes */
} onlooker;

/* A trace keeps only what it stores in RAM, and the rest is wanted too. */
static rt_cell peek_as_ram(void *context, uint32_t address)
{
    const onlooker *look = context;
    rt_cell cell = look->peek(look->peeked, address);
    cell.is_ram = true;
    return cell;
}

static rt_touch touch_at(const onlooker *look, uint32_t address, bool is_write)
{
    const rt_machine *machine = look->run->machine;
    rt_cell cell = look->peek(look->peeked, address);
    rt_touch touch = {address, cell.location, cell.value, cell.selects, is_write, cell.is_ram};
    if (is_write && machine->type->stored_at)
        touch.location = machine->type->stored_at(machine, address);
    return touch;
}

static void start_moment(onlooker *look, rt_trace *trace, rt_moment *moment)
{
    rt_machine *machine = look->run->machine;
    machine->type->trace(machine, trace);
    look->peek = trace->peek;
    look->peeked = trace->machine;
    trace->peek = peek_as_ram;
    trace->machine = look;
    *moment = (rt_moment){.cycle = machine->type->now(machine),
                          .beam = machine->type->beam(machine),
                          .registers = trace->registers};
    moment->beam.field = look->run->field - 1;
}

static void set_target(const onlooker *look, rt_moment *moment, uint32_t address)
{
    rt_cell cell = look->peek(look->peeked, address);
    moment->target = address;
    moment->target_location = cell.location;
    moment->target_window = cell.window;
}

static void foresee(onlooker *look, rt_moment *moment)
{
    rt_trace trace;
    rt_step step;
    start_moment(look, &trace, moment);
    rt_trace_step(&trace, RT_UNFORCED, &step);
    rt_cell code = look->peek(look->peeked, step.address);
    moment->location = code.location;
    moment->is_in_ram = code.is_ram;
    moment->length = (uint8_t)RT_MIN((uint8_t)(step.next_address - step.address), RT_CODE_BYTES);
    if (trace.cpu->word_shift)
        moment->length = (uint8_t)(1U << trace.cpu->word_shift);
    moment->bytes[0] = code.value;
    for (unsigned i = 1; i < moment->length; i++)
        moment->bytes[i] =
            look->peek(look->peeked, rt_address_after(trace.cpu, step.address, i)).value;
    moment->flow = step.flow;
    moment->taken = step.taken;
    moment->saves = step.saves;
    moment->reads = step.reads;
    moment->pointers = step.pointers;
    moment->writes = step.writes;
    set_target(look, moment, rt_bound_for(&trace.registers));
    for (unsigned i = 0; i < step.access_count; i++) {
        const rt_access *access = &step.accesses[i];
        rt_touch *touch = &moment->touches[moment->touch_count++];
        *touch = touch_at(look, access->address, access->is_write);
        if (access->is_write)
            touch->value = access->written;
    }
    look->stack = rt_trace_stack(&trace);
}

/* Nothing has run since the interrupt, so what it pushed is still there. */
static void show_interrupt(onlooker *look, const rt_event *event)
{
    enum { ADDRESS_BYTES = 2, MOST_PUSHED = 3 };
    const rt_machine *machine = look->run->machine;
    rt_trace trace;
    rt_moment moment;
    start_moment(look, &trace, &moment);
    moment.cycle = event->cycle;
    moment.is_interrupt = moment.taken = true;
    moment.flow = RT_FLOW_CALL;
    moment.source = event->detail;
    moment.registers.pc = event->value;
    moment.location = look->peek(look->peeked, event->value).location;
    set_target(look, &moment, trace.registers.pc);
    unsigned pushed = look->stack - event->stack == MOST_PUSHED ? MOST_PUSHED : ADDRESS_BYTES;
    for (unsigned i = 0; i < pushed && !trace.cpu->word_shift; i++) {
        rt_touch *touch = &moment.touches[moment.touch_count++];
        *touch = touch_at(look, (uint16_t)(event->stack + i), true);
    }
    uint32_t vector =
        machine->type->vector_of ? machine->type->vector_of(machine, event->detail) : RT_NONE;
    for (unsigned i = 0; vector != RT_NONE && i < ADDRESS_BYTES; i++)
        moment.touches[moment.touch_count++] = touch_at(look, (uint16_t)(vector + i), false);
    look->stack = event->stack;
    look->listener(look->context, &moment);
}

static void show_interrupts(void *context, const rt_event *events, size_t count)
{
    for (const rt_event *event = events; event < events + count; event++)
        if (event->kind == RT_EVENT_INTERRUPT)
            show_interrupt(context, event);
}

/* Those of the run's own marks that let a wait be skipped. */
static uint8_t wait_marks(const onlooker *look, const rt_moment *moment)
{
    return look->kept.opcodes[moment->location] == moment->bytes[0]
               ? look->kept.marks[moment->location] & ~(RT_MARK_SEEN | RT_MARK_ENTER | RT_MARK_JUMP)
               : 0;
}

static void show_instruction(void *context, const rt_instruction *instruction)
{
    onlooker *look = context;
    rt_observer *observer = &look->run->observer;
    rt_flush_events(observer);
    rt_moment moment;
    foresee(look, &moment);
    look->listener(look->context, &moment);
    observer->marks[instruction->location] = wait_marks(look, &moment);
}

static void show_once(void *context, const rt_instruction *instruction)
{
    onlooker *look = context;
    rt_location location = instruction->location;
    rt_moment moment;
    foresee(look, &moment);
    if (!look->only_traps)
        look->listener(look->context, &moment);
    look->run->observer.marks[location] |= wait_marks(look, &moment);
}

/* Traps */

/* A trace cannot foresee what a coprocessor stores. */
static bool show_word(void *context, const rt_store *store)
{
    onlooker *look = context;
    rt_moment moment;
    foresee(look, &moment);
    moment.touch_count = store ? moment.touch_count : 0;
    for (unsigned i = 0; store && i < RT_MIN(moment.touch_count, sizeof store->value); i++)
        moment.touches[i].value = (uint8_t)(store->value >> 8 * i);
    if (look->store_listener)
        return look->store_listener(look->context, &moment);
    look->listener(look->context, &moment);
    return true;
}

static bool show_storing(onlooker *look)
{
    bool is_wanted = look->store_listener(look->context, &look->storing);
    look->storing.touch_count = 0;
    return is_wanted;
}

/* An interrupt's pushes wait until its source is known. */
static bool show_byte(void *context, const rt_store *store)
{
    onlooker *look = context;
    const rt_machine *machine = look->run->machine;
    rt_moment *moment = &look->storing;
    moment->beam.field = look->run->field - 1;
    if (machine->traps.is_interrupting && !moment->touch_count)
        show_storing(look);
    rt_touch *touch = &moment->touches[moment->touch_count++];
    *touch = touch_at(look, store->address, true);
    touch->value = (uint8_t)store->value;
    if (machine->traps.is_interrupting)
        return false;
    rt_cell code = look->peek(look->peeked, store->instruction);
    moment->cycle = machine->type->now(machine) - 1;
    moment->registers.pc = store->instruction;
    moment->location = code.location;
    moment->bytes[0] = code.value;
    for (unsigned i = 1; i < RT_CODE_BYTES; i++)
        moment->bytes[i] = look->peek(look->peeked, (uint16_t)(store->instruction + i)).value;
    return show_storing(look);
}

static void show_pushes(void *context, const rt_event *interrupt)
{
    onlooker *look = context;
    rt_moment *moment = &look->storing;
    if (!moment->touch_count)
        return;
    moment->cycle = interrupt->cycle;
    moment->source = interrupt->detail;
    moment->location = look->peek(look->peeked, interrupt->value).location;
    moment->is_interrupt = true;
    show_storing(look);
    moment->is_interrupt = false;
}

/* Has the machine take up its traps, and stay stopped if it is. */
static void change_traps(rt_machine *machine, const rt_traps *traps)
{
    char reason = machine->stopped[0];
    machine->traps = *traps;
    rt_machine_restored(machine);
    machine->stopped[0] = reason;
}

void rt_set_traps(rt_run *run, rt_heap *heap, const bool low_bytes[UINT8_MAX + 1],
                  rt_store_listener *listener, void *context)
{
    rt_machine *machine = run->machine;
    rt_trace trace;
    machine->type->trace(machine, &trace);
    onlooker *look = RT_NEW(heap, onlooker, 1);
    *look = (onlooker){.run = run,
                       .context = context,
                       .peek = trace.peek,
                       .peeked = trace.machine,
                       .store_listener = listener};
    rt_traps traps = {.are_set = true,
                      .context = look,
                      .on_store = trace.cpu->word_shift ? show_word : show_byte,
                      .on_interrupt = show_pushes};
    memcpy(traps.low_bytes, low_bytes, sizeof traps.low_bytes);
    change_traps(machine, &traps);
}

void rt_clear_traps(rt_run *run)
{
    change_traps(run->machine, &(rt_traps){0});
}

/* Replays */

static void replay(onlooker *look, uint32_t first, uint32_t end, bool only_once)
{
    rt_run *run = look->run;
    rt_machine *machine = run->machine;
    rt_heap *scratch = rt_heap_child(run->heap);
    rt_seek(run, first);
    look->kept = run->observer;
    run->observer = *rt_new_observer(scratch, machine->location_count);
    run->observer.context = look;
    run->observer.on_events = only_once ? NULL : show_interrupts;
    run->observer.on_first_sight = only_once ? show_once : show_instruction;
    machine->traps = (rt_traps){.context = look, .on_store = look->only_traps ? show_word : NULL};
    rt_machine_restored(machine);
    rt_trace trace;
    machine->type->trace(machine, &trace);
    look->stack = rt_trace_stack(&trace);
    while (run->field < end && rt_run_field(run))
        continue;
    run->observer = look->kept;
    machine->traps = (rt_traps){0};
    rt_machine_restored(machine);
    rt_heap_free(scratch);
}

void rt_replay_moments(rt_run *run, uint32_t first, uint32_t end, rt_moment_listener *listener,
                       void *context)
{
    replay(&(onlooker){.run = run, .listener = listener, .context = context}, first, end, false);
}

void rt_replay_traps(rt_run *run, uint32_t first, uint32_t end, rt_moment_listener *listener,
                     void *context)
{
    replay(&(onlooker){.run = run, .listener = listener, .context = context, .only_traps = true},
           first, end, true);
}

void rt_replay_first_sights(rt_run *run, uint32_t end, rt_moment_listener *listener, void *context)
{
    replay(&(onlooker){.run = run, .listener = listener, .context = context}, 0, end, true);
}
