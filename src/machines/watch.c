/* The watch on interrupt handlers. */
#include "machines/watch.h"

#include <string.h>

static void set_depth(rt_watch *watch, unsigned depth)
{
    watch->depth = depth;
    watch->return_stack = depth ? watch->levels[depth].stack : UINT32_MAX;
}

void rt_watch_start(rt_watch *watch)
{
    *watch = (rt_watch){.return_stack = UINT32_MAX};
}

/* Forgets the handlers whose return addresses lay below `stack`: they will not return. */
static void forget_below(rt_watch *watch, uint32_t stack)
{
    while (watch->depth && rt_stack_has_left(stack - 1, watch->return_stack)) {
        set_depth(watch, watch->depth - 1);
        rt_watch_level(watch)->waiting = false;
    }
}

void rt_watch_interrupt(rt_machine *machine, const rt_event *interrupt, uint32_t line,
                        rt_cycle latency, const rt_context *context, bool halted)
{
    rt_watch *watch = machine->watch;
    rt_emit(machine->observer, (rt_event){.kind = RT_EVENT_REQUEST,
                                          .cycle = interrupt->cycle,
                                          .location = line,
                                          .value = (uint32_t)RT_MIN(latency, UINT32_MAX)});
    rt_emit(machine->observer, *interrupt);
    rt_end_interrupt_pushes(&machine->traps, interrupt);
    forget_below(watch, interrupt->stack + 1);
    if (watch->depth == RT_MAX_NESTING - 1) {
        watch->depth--;
        memmove(&watch->levels[0], &watch->levels[1], (watch->depth + 1) * sizeof(rt_level));
    }
    rt_level *level = &watch->levels[watch->depth + 1];
    level->waiting = false;
    level->away = 0;
    level->resumed.cycle = 0;
    level->read.address = 0;
    level->source = interrupt->detail;
    level->stack = interrupt->stack;
    level->vector = interrupt->location;
    level->entered = interrupt->cycle;
    level->found_halted = halted;
    level->interrupted = *context;
    set_depth(watch, watch->depth + 1);
}

static const char *consequence(rt_use use)
{
    return use == RT_USED ? "the interrupted code went on to use it"
                          : "the interrupted code was not seen to depend on it";
}

static void check_registers(rt_machine *machine, const rt_level *handler, const rt_registers *now,
                            bool was_waiting)
{
    const rt_cpu *cpu = machine->type->cpu;
    rt_register_set changed = 0;
    for (unsigned i = 0; i < cpu->register_count; i++)
        if (now->values[i] != handler->interrupted.registers.values[i])
            changed |= rt_register_bit(i);
    rt_trace trace;
    machine->type->trace(machine, &trace);
    rt_use use = rt_trace_uses_registers(trace, changed);
    /* A wait may expect a handler to leave it something in a register. */
    rt_severity severity = (use == RT_USED ? RT_ERROR : RT_WARNING) - was_waiting;
    rt_fault *fault =
        rt_machine_fault(machine, RT_RULE_HANDLER_CLOBBERS_REGISTER, severity, handler->vector);
    if (!fault)
        return;
    char names[RT_MAX_REGISTERS * 6] = "";
    const char *last = "";
    size_t length = 0;
    for (unsigned i = 0; i < cpu->register_count; i++) {
        if (changed >> i & 1 && strcmp(cpu->register_names[i], last) != 0) {
            last = cpu->register_names[i];
            length += (size_t)snprintf(names + length, sizeof names - length, "%s%s",
                                       length ? ", " : "", last);
        }
    }
    rt_describe_fault(fault, "Save every register that the handler uses, and restore it.",
                      "The %s handler returned to $%04X with %s changed; %s.",
                      machine->type->sources[handler->source], now->pc, names, consequence(use));
}

static void check_bank(rt_machine *machine, const rt_level *handler, unsigned window,
                       const rt_context *now, bool was_waiting)
{
    rt_trace trace;
    machine->type->trace(machine, &trace);
    rt_use use = rt_trace_uses_window(trace, (uint8_t)(1U << window));
    /* Code that is about to select a bank has often told its handlers so already. */
    rt_severity severity = use == RT_USED                    ? RT_ERROR
                           : use == RT_UNUSED || was_waiting ? RT_NOTE
                                                             : RT_WARNING;
    rt_fault *fault =
        rt_machine_fault(machine, RT_RULE_BANK_NOT_RESTORED, severity, handler->vector);
    if (!fault)
        return;
    fault->cause = machine->type->windows[window];
    rt_describe_fault(fault,
                      "Save the bank when the handler starts, and select it again at the end.",
                      "The %s handler returned to $%04X with %s bank %u in place of %u; %s.",
                      machine->type->sources[handler->source], now->registers.pc, fault->cause,
                      now->banks[window], handler->interrupted.banks[window], consequence(use));
}

void rt_watch_return(rt_machine *machine, uint32_t stack, const rt_context *context, rt_cycle now)
{
    rt_watch *watch = machine->watch;
    forget_below(watch, stack);
    if (watch->return_stack != stack)
        return;
    const rt_level *handler = rt_watch_level(watch);
    set_depth(watch, watch->depth - 1);
    rt_level *level = rt_watch_level(watch);
    level->away += now - handler->entered;
    level->last_source = handler->source;
    level->resumed = rt_watch_stamp(watch, handler->found_halted ? 0 : now);
    watch->longest[handler->source] =
        RT_MAX(watch->longest[handler->source], now - handler->entered);

    /* A handler that returns somewhere else means to change the context. */
    const rt_context *before = &handler->interrupted;
    if (context->registers.pc != before->registers.pc ||
        memcmp(context, before, sizeof *before) == 0 || !machine->observer->faults)
        return;
    bool was_waiting = handler->found_halted || level->waiting;
    if (memcmp(&context->registers, &before->registers, sizeof before->registers) != 0)
        check_registers(machine, handler, &context->registers, was_waiting);
    for (unsigned window = 0; window < RT_MAX_WINDOWS; window++)
        if (context->banks[window] != before->banks[window])
            check_bank(machine, handler, window, context, was_waiting);
}

void rt_watch_register_read(rt_watch *watch, uint32_t address, uint8_t value, rt_cycle now)
{
    rt_level *level = rt_watch_level(watch);
    level->read.address = address;
    level->read.value = value;
    level->read.when = rt_watch_stamp(watch, now);
}

void rt_watch_register_write(rt_machine *machine, rt_location location, uint32_t address,
                             uint8_t old, uint8_t value, rt_cycle window)
{
    rt_watch *watch = machine->watch;
    rt_level *level = rt_watch_level(watch);
    if (level->read.address != address)
        return;
    level->read.address = 0;
    uint8_t undone = (level->read.value ^ old) & (old ^ value);
    if (!undone || !rt_interrupted_since(watch, level->read.when) ||
        rt_own_cycles_since(watch, level->read.when, machine->type->now(machine)) > window)
        return;
    rt_fault *fault = rt_machine_fault(machine, RT_RULE_REGISTER_RACE, RT_ERROR, location);
    if (fault)
        rt_describe_fault(fault, "Disable interrupts from the read to the write.",
                          "The %s handler set %s to $%02X after this code had read $%02X; writing "
                          "$%02X undid it.",
                          machine->type->sources[level->last_source],
                          machine->type->register_name(address), old, level->read.value, value);
}

static bool races(rt_machine *machine, const rt_halt_rule *rule, rt_location halt)
{
    const rt_level *level = rt_watch_level(machine->watch);
    if (!level->resumed.cycle || level->last_source != rule->source ||
        machine->type->now(machine) - level->resumed.cycle > rule->window ||
        !(machine->observer->marks[halt] & RT_MARK_LOOP_HALT))
        return false;
    rt_trace trace;
    machine->type->trace(machine, &trace);
    return rt_trace_leaves_wait(trace, machine->observer->marks);
}

void rt_watch_halt(rt_machine *machine, const rt_halt_rule *rule, rt_location halt, uint32_t stack,
                   uint8_t inputs)
{
    rt_watch *watch = machine->watch;
    watch->halt.raced = rule && races(machine, rule, halt);
    if (watch->halt.raced) {
        watch->halt.location = halt;
        watch->halt.moment = rt_machine_suspect(machine);
    }
    rt_emit(machine->observer, (rt_event){.kind = RT_EVENT_HALT,
                                          .cycle = machine->type->now(machine),
                                          .location = halt,
                                          .stack = stack,
                                          .value = inputs,
                                          .detail = watch->halt.raced});
}

static void report_race(rt_machine *machine, const rt_halt_rule *rule, bool slept_through)
{
    const rt_watch *watch = machine->watch;
    rt_fault *fault =
        rt_machine_past_fault(machine, RT_RULE_HALT_RACE, slept_through ? RT_ERROR : RT_WARNING,
                              watch->halt.location, watch->halt.moment);
    if (!fault)
        return;
    fault->cause = "race";
    rt_describe_fault(
        fault, rule->cure,
        "The %s interrupt came just before the halt that waits for it, so the halt slept until %s.",
        machine->type->sources[rule->source],
        slept_through ? "the next field" : "another interrupt came");
}

void rt_watch_wake(rt_machine *machine, const rt_halt_rule *rule, bool by_awaited, unsigned source,
                   uint8_t inputs)
{
    if (machine->watch->halt.raced)
        report_race(machine, rule, by_awaited);
    rt_emit(machine->observer, (rt_event){.kind = RT_EVENT_WAKE,
                                          .cycle = machine->type->now(machine),
                                          .value = source,
                                          .detail = inputs});
}
