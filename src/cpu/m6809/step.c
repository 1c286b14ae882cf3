/* The 6809 as a trace runs it: one instruction at a time, over the trace's private memory. */
#include "cpu/m6809/m6809.h"

typedef struct m6809_bus {
    rt_trace *trace;
    rt_step *step;
    rt_force force;
    uint8_t bytes[M6809_LONGEST_BYTES];
    unsigned fetched;
    bool has_stacked;
} m6809_bus;

static inline void bus_idle(m6809_bus *bus, unsigned cycles)
{
    bus->step->cycles += cycles;
}

static uint8_t bus_fetch(m6809_bus *bus, uint16_t address)
{
    rt_cell cell;
    bus_idle(bus, 1);
    bus->bytes[bus->fetched] = rt_trace_fetch(bus->trace, address, &cell);
    if (!bus->fetched)
        bus->step->code = cell;
    return bus->bytes[bus->fetched++];
}

static uint8_t bus_read(m6809_bus *bus, uint16_t address, bool is_pointer)
{
    rt_step *step = bus->step;
    bus_idle(bus, 1);
    uint8_t value = rt_trace_read(bus->trace, step, address);
    step->accesses[step->access_count - 1].is_pointer = is_pointer;
    return value;
}

static void bus_write(m6809_bus *bus, uint16_t address, uint8_t value)
{
    bus_idle(bus, 1);
    rt_trace_write(bus->trace, bus->step, address, value);
}

#define bus_branch(bus, holds) rt_step_branch((bus)->step, (bus)->force, holds)
#define bus_glance(bus, address) bus_idle(bus, 1)
#define bus_on_call(bus, cpu, return_address, slot) ((void)(return_address), (void)(slot))
#define bus_on_return(bus, cpu) (void)(bus)
#define bus_on_jump(bus, cpu) (void)(cpu)
#define bus_on_mask(bus) (void)0
#define bus_on_halt(bus, stacked) ((bus)->has_stacked = (stacked))
#define bus_on_padding(bus, cycles) (void)0
#define bus_on_undefined(bus) (void)0

#include "cpu/m6809/execute.h"

void m6809_export(const m6809 *cpu, rt_registers *registers)
{
    *registers =
        (rt_registers){cpu->pc, .values = {cpu->a, cpu->b, cpu->x, cpu->y, cpu->u, cpu->s, cpu->dp,
                                           cpu->negative >> 7U, !cpu->nonzero, cpu->overflow >> 7U,
                                           cpu->carry, m6809_flags(cpu) & 0xF0U}};
}

static m6809 import(const rt_registers *registers)
{
    const uint32_t *values = registers->values;
    m6809 cpu = {.pc = (uint16_t)registers->pc,
                 .x = (uint16_t)values[M6809_TRACED_X],
                 .y = (uint16_t)values[M6809_TRACED_Y],
                 .u = (uint16_t)values[M6809_TRACED_U],
                 .s = (uint16_t)values[M6809_TRACED_S],
                 .a = (uint8_t)values[M6809_TRACED_A],
                 .b = (uint8_t)values[M6809_TRACED_B],
                 .dp = (uint8_t)values[M6809_TRACED_DP]};
    m6809_set_flags(&cpu,
                    (uint8_t)(values[M6809_TRACED_REST] | values[M6809_TRACED_N] * M6809_NEGATIVE |
                              values[M6809_TRACED_Z] * M6809_ZERO |
                              values[M6809_TRACED_V] * M6809_OVERFLOW | values[M6809_TRACED_C]));
    return cpu;
}

static void run_step(rt_trace *trace, rt_force force, rt_step *step)
{
    m6809 cpu = import(&trace->registers);
    m6809_bus bus = {.trace = trace, .step = step, .force = force};
    rt_start_step(step, cpu.pc);
    m6809_execute(&cpu, &bus);
    /* A halt falls through, as if a handler had come and returned. */
    cpu.s += bus.has_stacked ? M6809_STATE_BYTES : 0;
    m6809_export(&cpu, &trace->registers);

    m6809_decoded decoded = m6809_decode(bus.bytes, (uint16_t)step->address);
    step->next_address = (uint16_t)(step->address + decoded.length);
    step->flow = decoded.flow;
    step->conditional = decoded.conditional;
    step->saves = decoded.saves;
    step->reads = decoded.reads;
    step->pointers = decoded.pointers;
    step->writes = decoded.writes;
}

static const char *const register_names[M6809_TRACED_COUNT] = {"A",  "B",  "X",  "Y",  "U",  "S",
                                                               "DP", "CC", "CC", "CC", "CC", "CC"};

const rt_cpu m6809_cpu = {
    .register_count = M6809_TRACED_COUNT,
    .register_names = register_names,
    .stack_register = M6809_TRACED_S,
    .stack_end = 0x10000,
    .cycle_ticks = 1,
    .is_big_endian = true,
    .word_registers = 0xFU << M6809_TRACED_X,
    .step = run_step,
    .disassemble = m6809_disassemble,
};
