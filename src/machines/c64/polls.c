/* Trying a wait's pass on each line. */
#include "machines/c64/c64.h"

#include <string.h>

enum { LONGEST_PASS = 16 }; /* instructions */
enum { ZERO = 1 << M6502_REGISTER_Z };
enum { BIT = 0x2C, PLP = 0x28, CLI = 0x58, SEI = 0x78, ANE = 0x8B };

typedef struct trial {
    c64 *board;
    c64_poll *poll;
    unsigned line;
    unsigned line_reads; /* a bit for each of the two registers */
    bool is_unclear;
} trial;

static void remember(trial *test, uint16_t address, uint8_t value)
{
    c64_poll *poll = test->poll;
    for (unsigned i = 0; i < poll->count; i++)
        if (poll->addresses[i] == address)
            return;
    if (poll->count == C64_POLL_BYTES) {
        poll->generation = 0;
        return;
    }
    poll->addresses[poll->count] = address;
    poll->values[poll->count++] = value;
}

static rt_cell peek(void *context, uint32_t address)
{
    trial *test = context;
    rt_cell cell = c64_peek(test->board, (uint16_t)address, test->line);
    bool is_memory = test->board->pages[address / C64_PAGE_BYTES].read;
    unsigned which = address % VIC_MIRROR - VIC_CONTROL_1;
    bool is_line = cell.input == RT_INPUT_LINE && which < 2;
    bool is_port =
        cell.input == RT_INPUT_PLAYER && !cia_timers_drive_port(&test->board->state->cias[0]);
    test->is_unclear |= is_line ? test->line_reads >> which & 1 : !is_memory && !is_port;
    test->line_reads |= is_line ? 1U << which : 0;
    if (is_memory || is_line || is_port)
        remember(test, (uint16_t)address,
                 is_line ? vic_peek(test->board, address % VIC_MIRROR, 0) : cell.value);
    return cell;
}

static bool same_registers(const rt_registers *a, const rt_registers *b, rt_register_set which)
{
    for (; which; which &= which - 1)
        if (a->values[rt_lowest_bit(which)] != b->values[rt_lowest_bit(which)])
            return false;
    return true;
}

static void forget(c64_poll *poll, uint32_t address)
{
    for (unsigned i = 0; i < poll->count; i++) {
        if (poll->addresses[i] == address) {
            poll->addresses[i] = poll->addresses[--poll->count];
            poll->values[i] = poll->values[poll->count];
        }
    }
}

static bool changes_something(const rt_step *step)
{
    uint8_t code = step->code.value;
    bool changes = code == PLP || code == CLI || code == SEI || code == ANE || step->saves ||
                   step->flow == RT_FLOW_RETURN;
    for (unsigned i = 0; i < step->access_count; i++)
        changes |= step->accesses[i].is_write;
    return changes;
}

static c64_outcome run_pass(trial *test, rt_trace *trace)
{
    c64_poll *poll = test->poll;
    rt_step step;
    rt_trace_step(trace, RT_UNFORCED, &step);
    rt_register_set written = 0;
    rt_register_set zero_from = 0;
    unsigned cycles = 0;
    for (unsigned i = 0; i < LONGEST_PASS && rt_trace_step(trace, RT_UNFORCED, &step); i++) {
        /* BIT takes only Z from A, and a poll of the ninth bit does not look at Z. */
        bool is_bit = step.code.value == BIT;
        poll->live |= ((is_bit ? 0 : step.reads) | step.pointers) & ~written;
        poll->live |= step.reads & ZERO ? zero_from : 0;
        zero_from = is_bit ? step.reads & ~written : step.writes & ZERO ? 0 : zero_from;
        written |= step.writes;
        cycles += step.cycles;
        test->is_unclear |= changes_something(&step);
        uint8_t mark = test->board->machine.observer->marks[step.code.location];
        if ((mark & RT_MARK_GUARD) == rt_mark_leave(step.taken))
            return C64_LEAVES;
        if (!(mark & rt_mark_stay(step.taken)))
            continue;
        if (step.address != poll->registers.pc)
            return test->is_unclear ? C64_UNCLEAR : C64_STAYS;
        poll->live |= zero_from;
        poll->counts |= !same_registers(&trace->registers, &poll->registers, poll->live);
        if (test->is_unclear || poll->counts)
            return C64_UNCLEAR;
        if (poll->cycles && poll->cycles != cycles)
            return C64_STAYS;
        poll->cycles = cycles;
        return C64_REPEATS;
    }
    return C64_UNCLEAR;
}

c64_outcome c64_try_line(c64 *board, c64_poll *poll, unsigned line)
{
    trial test = {board, poll, line, 0, false};
    rt_trace trace;
    c64_start_trace(board, &trace);
    trace.machine = &test;
    trace.peek = peek;
    poll->registers = trace.registers;
    c64_outcome outcome = run_pass(&test, &trace);
    poll->reads_line |= test.line_reads != 0;
    poll->counts |= trace.store_count != 0 && outcome != C64_LEAVES;
    for (unsigned i = 0; poll->counts && i < trace.store_count; i++)
        forget(poll, trace.store_addresses[i]);
    poll->outcomes[line] = (uint8_t)outcome;
    return outcome;
}

static bool still_holds(const c64 *board, const c64_poll *poll)
{
    rt_registers registers;
    m6502_export(&board->state->cpu, &registers);
    if (poll->generation != board->polls.generation || poll->registers.pc != registers.pc ||
        (!poll->counts && !same_registers(&registers, &poll->registers, poll->live)))
        return false;
    for (unsigned i = 0; i < poll->count; i++) {
        uint16_t address = poll->addresses[i];
        const uint8_t *page = board->pages[address / C64_PAGE_BYTES].read;
        if ((page ? page[address % C64_PAGE_BYTES] : c64_peek(board, address, 0).value) !=
            poll->values[i])
            return false;
    }
    return !poll->count || !cia_timers_drive_port(&board->state->cias[0]);
}

c64_poll *c64_find_poll(c64 *board)
{
    c64_poll *poll = &board->polls.known[rt_hash(board->state->cpu.pc) % C64_POLLS];
    if (still_holds(board, poll))
        return poll;
    poll->generation = board->polls.generation;
    poll->live = poll->cycles = poll->count = 0;
    poll->reads_line = poll->counts = false;
    memset(poll->outcomes, C64_UNTRIED, sizeof poll->outcomes);
    c64_outcome outcome = c64_try_line(board, poll, 0);
    if (!poll->reads_line)
        memset(poll->outcomes, (int)outcome, sizeof poll->outcomes);
    return poll;
}

bool c64_has_other_inputs(const c64 *board, const c64_poll *poll)
{
    for (unsigned i = 0; i < poll->count; i++)
        if (c64_peek(board, poll->addresses[i], 0).input & ~RT_INPUT_LINE)
            return true;
    return false;
}
