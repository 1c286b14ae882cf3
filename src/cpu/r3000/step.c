/* The R3000A as a trace runs it: one instruction at a time, over the trace's private memory.
 *
 * A trace holds no coprocessor and no late load. So the GTE reads as 0 after the first step, and a
 * value is there for the instruction after its load. */
#include "cpu/r3000/r3000.h"

#include <string.h>

enum { LOAD_CYCLES = 7 }; /* from RAM */

typedef struct r3000_bus {
    rt_trace *trace;
    rt_step *step;
    rt_force force;
    uint32_t slot;
} r3000_bus;

static r3000_outcome bus_load(r3000_bus *bus, const r3000_op *op, uint32_t address, unsigned bytes,
                              uint32_t *value)
{
    (void)op;
    if (address % bytes)
        return R3000_BAD_LOAD_ADDRESS;
    bus->step->cycles = LOAD_CYCLES;
    *value = 0;
    for (unsigned i = 0; i < bytes; i++)
        *value |= (uint32_t)rt_trace_read(bus->trace, bus->step, address + i) << 8 * i;
    return R3000_DONE;
}

static r3000_outcome bus_store(r3000_bus *bus, const r3000_op *op, uint32_t address, unsigned bytes,
                               unsigned alignment, uint32_t value)
{
    (void)op;
    if (address % alignment)
        return R3000_BAD_STORE_ADDRESS;
    for (unsigned i = 0; i < bytes; i++)
        rt_trace_write(bus->trace, bus->step, address + i, (uint8_t)(value >> 8 * i));
    return R3000_DONE;
}

static bool bus_branch(r3000_bus *bus, const r3000_op *op, bool holds)
{
    return rt_step_branch(bus->step, r3000_is_conditional(op) ? bus->force : RT_UNFORCED, holds);
}

#define bus_await(bus, op, unit) (void)0
#define bus_occupy(bus, op, unit, busy) ((bus)->step->cycles += (busy))
#define bus_slot(bus, op) ((bus)->slot)
#define bus_on_control(bus, op) (void)(bus)

#include "cpu/r3000/execute.h"

void r3000_export(const r3000 *cpu, rt_registers *registers)
{
    registers->pc = cpu->pc;
    registers->in_slot = cpu->in_slot;
    registers->after_slot = cpu->in_slot ? r3000_following(cpu) : 0;
    memcpy(registers->values, cpu->r, R3000_REGISTERS * sizeof *cpu->r);
}

static rt_register_set set_of(unsigned index)
{
    return index && index < R3000_REGISTERS ? rt_register_bit(index) : 0;
}

static void list_registers(const r3000_op *op, rt_step *step)
{
    bool has_pointer = r3000_reaches_memory(op);
    step->pointers = has_pointer ? set_of(op->a) : 0;
    step->reads = (has_pointer ? 0 : set_of(op->a)) | set_of(op->b);
    step->writes =
        op->form == R3000_FORM_PRODUCT ? set_of(R3000_HI) | set_of(R3000_LO) : set_of(op->target);
    step->saves = op->a == R3000_SP && (op->kind == R3000_LW || op->kind == R3000_SW) &&
                  op->other >= R3000_S0;
    if (op->kind == R3000_ADDIU && op->a == R3000_SP && op->target == R3000_SP)
        step->reads = step->writes = 0;
}

static void run_step(rt_trace *trace, rt_force force, rt_step *step)
{
    const rt_registers *registers = &trace->registers;
    r3000 cpu = {.pc = registers->pc,
                 .in_slot = registers->in_slot,
                 .slot_taken = registers->in_slot,
                 .jump_target = registers->after_slot,
                 .control[R3000_SR] = R3000_SR_GTE};
    memcpy(cpu.r, registers->values, R3000_REGISTERS * sizeof *cpu.r);
    uint32_t word = 0;
    for (unsigned i = R3000_WORD; i--;)
        word = word << 8 | rt_trace_fetch(trace, cpu.pc + i, &step->code);
    r3000_op op = r3000_decode(word);
    if (trace->coprocessor)
        cpu.gte = *(const rt_gte *)trace->coprocessor;
    trace->coprocessor = NULL;
    r3000_bus bus = {trace, step, force, r3000_following(&cpu)};
    rt_start_step(step, cpu.pc);
    step->next_address = cpu.pc + (r3000_has_slot(&op) ? 2 : 1) * R3000_WORD;
    step->cycles = 1;
    step->conditional = r3000_is_conditional(&op);
    bool fails = cpu.pc % R3000_WORD || r3000_step(&cpu, &bus, &op) < R3000_DONE;
    step->flow = fails ? RT_FLOW_STOP : r3000_flow(&op);
    list_registers(&op, step);
    r3000_export(&cpu, &trace->registers);
}

const rt_cpu r3000_cpu = {
    .register_count = R3000_REGISTERS,
    .register_names = r3000_register_names,
    .stack_register = R3000_SP,
    .word_shift = 2,
    .stack_end = UINT32_MAX,
    .cycle_ticks = 2, /* with a miss of the cache on every line */
    .step = run_step,
    .disassemble = r3000_disassemble,
};
