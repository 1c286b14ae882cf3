/* The 6502 as a trace runs it: one instruction at a time, over the trace's private memory. */
#include "cpu/m6502/m6502.h"

typedef struct m6502_bus {
    rt_trace *trace;
    rt_step *step;
    rt_force force;
    uint8_t bytes[M6502_LONGEST_BYTES];
    unsigned fetched;
} m6502_bus;

static inline void bus_idle(m6502_bus *bus, uint16_t address)
{
    (void)address;
    bus->step->cycles++;
}

static inline uint8_t bus_fetch(m6502_bus *bus, uint16_t address)
{
    rt_cell cell;
    bus_idle(bus, address);
    bus->bytes[bus->fetched] = rt_trace_fetch(bus->trace, address, &cell);
    if (!bus->fetched)
        bus->step->code = cell;
    return bus->bytes[bus->fetched++];
}

static uint8_t bus_read(m6502_bus *bus, uint16_t address, unsigned access)
{
    rt_step *step = bus->step;
    bus_idle(bus, address);
    /* Only a BRK has more, and a trace ends there. */
    if (access & M6502_DUMMY || step->access_count == RT_MAX_ACCESSES)
        return 0;
    uint8_t value = rt_trace_read(bus->trace, step, address);
    step->accesses[step->access_count - 1].is_pointer = access & M6502_POINTER;
    return value;
}

static void bus_write(m6502_bus *bus, uint16_t address, uint8_t value, unsigned access)
{
    bus_idle(bus, address);
    if (!(access & M6502_DUMMY))
        rt_trace_write(bus->trace, bus->step, address, value);
}

#define bus_branch(bus, holds) rt_step_branch((bus)->step, (bus)->force, holds)

#include "cpu/m6502/plain.h"

static m6502 import(const rt_registers *registers)
{
    const uint32_t *values = registers->values;
    return (m6502){
        .pc = (uint16_t)registers->pc,
        .a = (uint8_t)values[M6502_REGISTER_A],
        .x = (uint8_t)values[M6502_REGISTER_X],
        .y = (uint8_t)values[M6502_REGISTER_Y],
        .sp = (uint8_t)(values[M6502_REGISTER_SP] - 1),
        .negative = (uint8_t)(values[M6502_REGISTER_N] << 7),
        .nonzero = !values[M6502_REGISTER_Z],
        .carry = (uint8_t)values[M6502_REGISTER_C],
        .overflow = values[M6502_REGISTER_V],
        .decimal = values[M6502_REGISTER_D],
    };
}

static void run_step(rt_trace *trace, rt_force force, rt_step *step)
{
    m6502 cpu = import(&trace->registers);
    m6502_bus bus = {.trace = trace, .step = step, .force = force};
    rt_start_step(step, cpu.pc);
    m6502_execute(&cpu, &bus, fetch_byte(&cpu, &bus));
    m6502_export(&cpu, &trace->registers);

    m6502_decoded decoded = m6502_decode(bus.bytes, (uint16_t)step->address);
    step->next_address = (uint16_t)(step->address + decoded.length);
    step->flow = decoded.flow;
    step->conditional = decoded.conditional;
    step->saves = decoded.saves;
    step->reads = decoded.reads;
    step->pointers = decoded.pointers;
    step->writes = decoded.writes;
}

static const char *const register_names[M6502_REGISTER_COUNT] = {"A", "X", "Y", "SP", "P",
                                                                 "P", "P", "P", "P"};

const rt_cpu m6502_cpu = {
    .register_count = M6502_REGISTER_COUNT,
    .register_names = register_names,
    .stack_register = M6502_REGISTER_SP,
    .stack_end = M6502_STACK + 0x100,
    .cycle_ticks = 1,
    .step = run_step,
    .disassemble = m6502_disassemble,
};
