/* The interrupt controller, and the taking of exceptions. */
#include "machines/playstation/playstation.h"

#include "machines/beam_rules.h"

enum { I_MASK = 0x1F801074, ALL_IRQS = (1 << PS_IRQS) - 1 };
enum { TAKEOVER_FIELDS = 2 };

static const uint8_t sources[PS_IRQS] = {PS_SOURCE_VBLANK,  PS_SOURCE_GPU,     PS_SOURCE_CDROM,
                                         PS_SOURCE_DMA,     PS_SOURCE_COUNTER, PS_SOURCE_COUNTER,
                                         PS_SOURCE_COUNTER, PS_SOURCE_PAD,     PS_SOURCE_OTHER,
                                         PS_SOURCE_SPU,     PS_SOURCE_OTHER};

static void drive_line(ps *board)
{
    const ps_interrupts *interrupts = &board->state.interrupts;
    r3000 *cpu = &board->state.cpu;
    cpu->control[R3000_CAUSE] &= ~R3000_HARDWARE_LINE;
    cpu->control[R3000_CAUSE] |= interrupts->status & interrupts->mask ? R3000_HARDWARE_LINE : 0;
    if (r3000_takes_interrupt(cpu))
        ps_attend(board);
}

/* The blank and the counters come again whether or not they have been served. */
static void note_loss(ps *board, ps_irq irq)
{
    ps_interrupts *interrupts = &board->state.interrupts;
    if ((irq != PS_IRQ_VBLANK && sources[irq] != PS_SOURCE_COUNTER) ||
        !(interrupts->served >> irq & 1) || interrupts->lost[irq].count++)
        return;
    interrupts->lost[irq].location = ps_location(board->state.cpu.pc);
    interrupts->lost[irq].moment = rt_machine_suspect(&board->machine);
}

static void report_loss(ps *board, ps_irq irq)
{
    const ps_interrupts *interrupts = &board->state.interrupts;
    rt_machine *machine = &board->machine;
    rt_cycle waited = board->state.now - interrupts->raised[irq];
    uint32_t count = interrupts->lost[irq].count;
    if (waited > (rt_cycle)RT_STOPPED_FIELDS * machine->model->cycles_per_field)
        return;
    rt_fault *fault = rt_machine_past_fault(
        machine, RT_RULE_MISSED_INTERRUPT, irq == PS_IRQ_VBLANK ? RT_ERROR : RT_WARNING,
        interrupts->lost[irq].location, interrupts->lost[irq].moment);
    if (!fault)
        return;
    fault->cause = "masked";
    rt_describe_fault(
        fault, "Keep critical sections and handlers shorter than the time between two of them.",
        "A %s interrupt waited %u cycles while this code ran with it masked, so %u more %s lost.",
        machine->type->sources[sources[irq]], (unsigned)waited, count, count == 1 ? "was" : "were");
}

static void acknowledge(ps *board, uint32_t requests)
{
    ps_interrupts *interrupts = &board->state.interrupts;
    bool in_handler = board->state.watch.depth;
    interrupts->status &= ~requests;
    interrupts->served =
        in_handler ? interrupts->served | requests : interrupts->served & ~requests;
    for (; requests; requests &= requests - 1) {
        ps_irq irq = rt_lowest_bit(requests);
        if (in_handler && interrupts->lost[irq].count)
            report_loss(board, irq);
        interrupts->lost[irq].count = 0;
    }
}

void ps_raise(ps *board, ps_irq irq, rt_cycle when)
{
    ps_interrupts *interrupts = &board->state.interrupts;
    if (interrupts->status >> irq & 1)
        note_loss(board, irq);
    else
        interrupts->raised[irq] = when;
    interrupts->status |= 1U << irq;
    drive_line(board);
}

void ps_set_concerns(ps *board)
{
    unsigned source = sources[board->state.interrupts.serving];
    bool is_clock =
        source == PS_SOURCE_VBLANK || source == PS_SOURCE_COUNTER || source == PS_SOURCE_PAD;
    board->concerns = PS_IS_CODE | PS_IN_FLIGHT | PS_IS_TRAPPED;
    if (board->state.watch.depth)
        board->concerns |= is_clock ? PS_BY_CLOCK : PS_BY_DEVICE;
}

/* One exception may serve several requests. A handler is taken to be serving the one that it last
 * acknowledged, until it looks for another. */
static void serve(ps *board, uint32_t requests)
{
    if (requests)
        board->state.interrupts.serving = rt_lowest_bit(requests);
    ps_set_concerns(board);
}

ps_reading ps_read_interrupts(ps *board, uint32_t address, bool is_peek)
{
    const ps_interrupts *interrupts = &board->state.interrupts;
    if (address >= I_MASK)
        return ps_steady(interrupts->mask);
    if (!is_peek && board->state.watch.depth && !(interrupts->status >> interrupts->serving & 1))
        serve(board, interrupts->status & interrupts->mask);
    return ps_steady(interrupts->status);
}

void ps_write_interrupts(ps *board, uint32_t address, uint32_t value)
{
    ps_interrupts *interrupts = &board->state.interrupts;
    if (address >= I_MASK) {
        interrupts->mask = value & ALL_IRQS;
    } else {
        serve(board, interrupts->status & interrupts->mask & ~value);
        acknowledge(board, interrupts->status & ~value);
    }
    drive_line(board);
}

/* The kernel has k0 and k1 to itself. */
static void note_context(const ps *board, rt_context *context)
{
    *context = (rt_context){0};
    r3000_export(&board->state.cpu, &context->registers);
    context->registers.values[R3000_K0] = context->registers.values[R3000_K1] = 0;
}

/* A command for the GTE runs, though the interrupt comes in its place. Handlers know to step over
 * it.
 */
static void run_command_anyway(ps *board)
{
    r3000 *cpu = &board->state.cpu;
    const uint8_t *code = ps_bytes_at(board, ps_location(cpu->pc & ~3U));
    if (code && cpu->control[R3000_SR] & R3000_SR_GTE &&
        r3000_decode(ps_word(code)).kind == R3000_COP2)
        rt_gte_run(&cpu->gte, ps_word(code));
}

void ps_take_interrupt(ps *board)
{
    ps_state *state = &board->state;
    const ps_interrupts *interrupts = &state->interrupts;
    uint32_t requests = interrupts->status & interrupts->mask;
    ps_irq irq = requests ? rt_lowest_bit(requests) : PS_IRQ_LIGHTPEN;
    rt_event event = {.kind = RT_EVENT_INTERRUPT,
                      .cycle = state->now,
                      .value = state->cpu.pc,
                      .detail = sources[irq]};
    rt_context context;
    note_context(board, &context);
    ps_report_counts(board, state->now);
    ps_spoil_pass(&board->pass);
    /* A handler that has run for so long, and lets others in, has become the main program. */
    if (state->watch.depth &&
        state->now - rt_watch_level(&state->watch)->entered >
            (rt_cycle)TAKEOVER_FIELDS * board->machine.model->cycles_per_field)
        rt_watch_start(&state->watch);
    run_command_anyway(board);
    r3000_raise(&state->cpu, R3000_INTERRUPT, 0);
    ps_push_call(board, PS_INTERRUPTED, event.value);
    event.location = ps_location(state->cpu.pc);
    event.stack = ps_stack(&state->calls);
    rt_watch_interrupt(&board->machine, &event, irq == PS_IRQ_VBLANK ? 0 : RT_NONE,
                       requests ? state->now - interrupts->raised[irq] : 0, &context, false);
    serve(board, 1U << irq);
}

void ps_take_exception(ps *board, r3000_outcome exception, uint32_t word)
{
    r3000 *cpu = &board->state.cpu;
    ps_report_counts(board, board->state.now);
    if (exception != R3000_SYSTEM_CALL)
        ps_note_failure(board, exception, word);
    if (exception == R3000_DEBUG_BREAK && !ps_word(&board->state.memory[PS_FIRST_VECTOR]))
        ps_crash(board);
    r3000_raise(cpu, exception, word);
    ps_push_call(board, PS_EXCEPTED, cpu->control[R3000_EPC] + R3000_WORD);
}

RT_NOINLINE void ps_end_exception(ps *board)
{
    ps_state *state = &board->state;
    ps_attend(board);
    ps_spoil_pass(&board->pass);
    if (!ps_pop_exception(board))
        return;
    rt_context context;
    note_context(board, &context);
    rt_watch_return(&board->machine, ps_stack(&state->calls) - 1, &context, state->now);
    ps_set_concerns(board);
}
