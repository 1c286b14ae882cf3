/* The SM83 as a trace runs it: one instruction at a time, over the trace's private memory. */
#include "cpu/sm83/sm83.h"

typedef struct sm83_bus {
    rt_trace *trace;
    rt_step *step;
    rt_force force;
    sm83_control control;
    uint8_t bytes[3];
    unsigned fetched;
} sm83_bus;

static inline void bus_idle(sm83_bus *bus)
{
    bus->step->cycles++;
}

static inline uint8_t bus_fetch(sm83_bus *bus, uint16_t address)
{
    rt_cell cell;
    bus_idle(bus);
    bus->bytes[bus->fetched] = rt_trace_fetch(bus->trace, address, &cell);
    if (!bus->fetched)
        bus->step->code = cell;
    return bus->bytes[bus->fetched++];
}

static inline uint8_t bus_read(sm83_bus *bus, uint16_t address, unsigned access)
{
    (void)access;
    bus_idle(bus);
    return rt_trace_read(bus->trace, bus->step, address);
}

static inline void bus_write(sm83_bus *bus, uint16_t address, uint8_t value, unsigned access)
{
    (void)access;
    bus_idle(bus);
    rt_trace_write(bus->trace, bus->step, address, value);
}

#define bus_branch(bus, holds) rt_step_branch((bus)->step, (bus)->force, holds)
#define bus_step(bus, address) bus_idle(bus)
#define bus_may_wrap(bus) true
#define bus_on_branch(bus, cpu) (void)0
#define bus_control(bus) (&(bus)->control)
#define bus_on_control(bus) (void)0
#define bus_on_call(bus, cpu, return_address) (void)0
#define bus_on_return(bus, cpu) (void)0
#define bus_on_jump(bus, cpu) (void)0

#include "cpu/sm83/execute.h"

static sm83 import(const rt_registers *registers)
{
    const uint32_t *values = registers->values;
    return (sm83){
        .pc = (uint16_t)registers->pc,
        .sp = (uint16_t)values[SM83_REGISTER_SP],
        .bc = (uint16_t)(values[SM83_REGISTER_B] << 8 | values[SM83_REGISTER_C]),
        .de = (uint16_t)(values[SM83_REGISTER_D] << 8 | values[SM83_REGISTER_E]),
        .hl = (uint16_t)(values[SM83_REGISTER_H] << 8 | values[SM83_REGISTER_L]),
        .a = (uint8_t)values[SM83_REGISTER_A],
        .nonzero = !values[SM83_REGISTER_ZERO],
        .carry = (uint8_t)values[SM83_REGISTER_CARRY],
        .half = values[SM83_REGISTER_BCD] & 0x10,
        .subtract = values[SM83_REGISTER_BCD] & 1,
    };
}

static void run_step(rt_trace *trace, rt_force force, rt_step *step)
{
    sm83 cpu = import(&trace->registers);
    sm83_bus bus = {.trace = trace, .step = step, .force = force};
    rt_start_step(step, cpu.pc);
    sm83_execute(&cpu, &bus, fetch_byte(&cpu, &bus));
    sm83_export(&cpu, &trace->registers);

    sm83_decoded decoded = sm83_decode(bus.bytes, (uint16_t)step->address);
    step->next_address = (uint16_t)(step->address + decoded.length);
    step->flow = decoded.flow;
    step->conditional = decoded.condition != SM83_NONE;
    step->saves = decoded.saves;
    step->reads = decoded.reads;
    step->pointers = decoded.pointers;
    step->writes = decoded.writes;
}

static const char *const register_names[SM83_REGISTER_COUNT] = {"A", "B",  "C", "D", "E", "H",
                                                                "L", "SP", "F", "F", "F"};

const rt_cpu sm83_cpu = {
    .register_count = SM83_REGISTER_COUNT,
    .register_names = register_names,
    .stack_register = SM83_REGISTER_SP,
    .stack_end = 0x10000,
    .cycle_ticks = 4,
    .step = run_step,
    .disassemble = sm83_disassemble,
};
