/* The replay has marks of its own, and wipes each as it is set. So every run of an instruction is a
 * first sight, at which a trace of one step says what it is about to do. */
#include "analysis/moments.h"

#include "machines/marks.h"

#include <string.h>

enum { UNTRIED, OPCODE, PREFIX };

typedef struct onlooker {
    rt_run *run;
    rt_observer kept; /* the run's own */
    rt_moment_listener *listener;
    void *context;
    rt_cell (*peek)(void *machine, uint32_t address);
    void *peeked;
    bool skips, only_traps;
    uint8_t openings[UINT8_MAX + 1]; /* what is known of each first byte */
    uint32_t stack;                  /* after the last instruction that was shown */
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

/* A mark is kept by an instruction's first byte. Code in RAM may change what follows a prefix. */
static bool may_become_other(onlooker *look, const rt_moment *moment)
{
    uint8_t *known = &look->openings[moment->bytes[0]];
    char texts[2][RT_INSTRUCTION_TEXT];
    uint8_t bytes[RT_CODE_BYTES] = {moment->bytes[0]};
    for (unsigned second = 0; *known == UNTRIED && second <= UINT8_MAX; second++) {
        bytes[1] = (uint8_t)second;
        look->run->machine->type->cpu->disassemble(bytes, 0, texts[second != 0], sizeof *texts);
        if (second && strncmp(texts[0], texts[1], strcspn(texts[0], " ")) != 0)
            *known = PREFIX;
    }
    *known = *known == UNTRIED ? OPCODE : *known;
    return moment->is_in_ram && *known == PREFIX;
}

static void show_instruction(void *context, const rt_instruction *instruction)
{
    onlooker *look = context;
    rt_observer *observer = &look->run->observer;
    rt_flush_events(observer);
    rt_moment moment;
    foresee(look, &moment);
    uint8_t *mark = &observer->marks[instruction->location];
    if (look->listener(look->context, &moment) || may_become_other(look, &moment))
        *mark = 0;
    *mark |= look->skips ? wait_marks(look, &moment) : 0;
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

/* A trace cannot foresee what a coprocessor stores. */
static void show_trap(void *context, const uint32_t *stored)
{
    onlooker *look = context;
    rt_moment moment;
    foresee(look, &moment);
    moment.touch_count = stored ? moment.touch_count : 0;
    for (unsigned i = 0; stored && i < RT_MIN(moment.touch_count, sizeof *stored); i++)
        moment.touches[i].value = (uint8_t)(*stored >> 8 * i);
    look->listener(look->context, &moment);
}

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
    run->observer.on_trap = look->only_traps ? show_trap : NULL;
    machine->type->restored(machine);
    rt_trace trace;
    machine->type->trace(machine, &trace);
    look->stack = rt_trace_stack(&trace);
    while (run->field < end && rt_run_field(run))
        continue;
    run->observer = look->kept;
    machine->type->restored(machine);
    rt_heap_free(scratch);
}

void rt_replay_moments(rt_run *run, uint32_t first, uint32_t end, bool skips,
                       rt_moment_listener *listener, void *context)
{
    replay(&(onlooker){.run = run, .listener = listener, .context = context, .skips = skips}, first,
           end, false);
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
