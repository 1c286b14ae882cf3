/* The Z80 as a trace runs it: one instruction at a time, over the trace's private memory. */
#include "cpu/z80/z80.h"

typedef struct z80_bus {
    rt_trace *trace;
    rt_step *step;
    rt_force force;
    z80_rest rest;
    uint8_t bytes[Z80_LONGEST_BYTES];
    unsigned fetched;
} z80_bus;

static inline void bus_idle(z80_bus *bus, unsigned length)
{
    bus->step->cycles += length;
}

static uint8_t bus_peek(z80_bus *bus, uint16_t address)
{
    rt_cell cell;
    return bus->bytes[bus->fetched] =
               rt_trace_fetch(bus->trace, address, bus->fetched ? &cell : &bus->step->code);
}

static uint8_t bus_fetch(z80_bus *bus, uint16_t address, unsigned length)
{
    bus_idle(bus, length);
    bus_peek(bus, address);
    return bus->bytes[bus->fetched++];
}

static uint8_t bus_read(z80_bus *bus, uint32_t address)
{
    bus_idle(bus, address < Z80_PORTS ? 3 : 4);
    return rt_trace_read(bus->trace, bus->step, address);
}

static void bus_write(z80_bus *bus, uint32_t address, uint8_t value)
{
    bus_idle(bus, address < Z80_PORTS ? 3 : 4);
    rt_trace_write(bus->trace, bus->step, address, value);
}

#define bus_branch(bus, holds) rt_step_branch((bus)->step, (bus)->force, holds)
#define bus_in(bus, port) bus_read(bus, Z80_PORTS + (port))
#define bus_out(bus, port, value) bus_write(bus, Z80_PORTS + (port), value)
#define bus_rest(bus) (&(bus)->rest)
#define bus_on_control(bus) (void)0
#define bus_on_call(bus, cpu, return_address) (void)0
#define bus_on_return(bus, cpu) (void)0
#define bus_on_jump(bus, cpu) (void)0

#include "cpu/z80/execute.h"

static uint16_t pair_at(const uint32_t *values, unsigned high)
{
    return (uint16_t)(values[high] << 8 | values[high + 1]);
}

static void run_step(rt_trace *trace, rt_force force, rt_step *step)
{
    const uint32_t *values = trace->registers.values;
    z80 cpu = {(uint16_t)trace->registers.pc,
               (uint16_t)values[Z80_REGISTER_SP],
               pair_at(values, Z80_REGISTER_B),
               pair_at(values, Z80_REGISTER_D),
               pair_at(values, Z80_REGISTER_H),
               (uint8_t)values[Z80_REGISTER_A],
               (uint8_t)(values[Z80_REGISTER_ZERO] | values[Z80_REGISTER_CARRY] |
                         values[Z80_REGISTER_FLAGS]),
               0};
    z80_bus bus = {.trace = trace,
                   .step = step,
                   .force = force,
                   .rest = {.ix = (uint16_t)values[Z80_REGISTER_IX],
                            .iy = (uint16_t)values[Z80_REGISTER_IY],
                            .other_af = (uint16_t)values[Z80_REGISTER_OTHER_AF],
                            .other_bc = (uint16_t)values[Z80_REGISTER_OTHER_BC],
                            .other_de = (uint16_t)values[Z80_REGISTER_OTHER_DE],
                            .other_hl = (uint16_t)values[Z80_REGISTER_OTHER_HL]}};
    rt_start_step(step, cpu.pc);
    z80_execute(&cpu, &bus);
    z80_export(&cpu, &bus.rest, &trace->registers);

    z80_decoded decoded = z80_decode(bus.bytes, (uint16_t)step->address);
    step->next_address = (uint16_t)(step->address + decoded.length);
    step->flow = decoded.flow;
    step->conditional = decoded.conditional;
    step->saves = decoded.saves;
    step->reads = decoded.reads;
    step->pointers = decoded.pointers;
    step->writes = decoded.writes;
}

static const char *const register_names[Z80_REGISTER_COUNT] = {
    "B", "C", "D", "E", "H", "L", "SP", "A", "IX", "IY", "F", "F", "F", "AF'", "BC'", "DE'", "HL'"};

const rt_cpu z80_cpu = {
    .register_count = Z80_REGISTER_COUNT,
    .register_names = register_names,
    .stack_register = Z80_REGISTER_SP,
    .stack_end = Z80_PORTS,
    .cycle_ticks = 2,
    .step = run_step,
    .disassemble = z80_disassemble,
};
