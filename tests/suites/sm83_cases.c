/* Runs one file of SingleStepTests' sm83 cases against the processor, on a flat memory. */
#include "single_step.h"

#include "cpu/sm83/sm83.h"

#include <string.h>

enum { MOST_CYCLES = 8 };

typedef struct bus_cycle {
    const char *kind;
    unsigned address, value;
} bus_cycle;

typedef struct sm83_bus {
    uint8_t *memory;
    sm83_control control;
    bus_cycle cycles[MOST_CYCLES];
    size_t count;
} sm83_bus;

static uint8_t record(sm83_bus *bus, const char *kind, uint16_t address)
{
    bus->cycles[bus->count++] = (bus_cycle){kind, address, bus->memory[address]};
    return bus->memory[address];
}

static void write_byte(sm83_bus *bus, uint16_t address, uint8_t value)
{
    bus->memory[address] = value;
    record(bus, "-wm", address);
}

#define bus_fetch(bus, address) record(bus, "r-m", address)
#define bus_read(bus, address, access) record(bus, "r-m", address)
#define bus_write(bus, address, value, access) write_byte(bus, address, value)
#define bus_idle(bus) record(bus, "---", 0)
#define bus_step(bus, address) bus_idle(bus)
#define bus_branch(bus, holds) (holds)
#define bus_may_wrap(bus) true
#define bus_on_branch(bus, cpu) (void)0
#define bus_control(bus) (&(bus)->control)
#define bus_on_control(bus) (void)0
#define bus_on_call(bus, cpu, return_address) (void)0
#define bus_on_return(bus, cpu) (void)0
#define bus_on_jump(bus, cpu) (void)0

#include "cpu/sm83/execute.h"

static sm83 registers_of(const json_t *state)
{
    sm83 cpu = {.pc = (uint16_t)member(state, "pc"),
                .sp = (uint16_t)member(state, "sp"),
                .bc = member_pair(state, "b", "c"),
                .de = member_pair(state, "d", "e"),
                .hl = member_pair(state, "h", "l"),
                .a = (uint8_t)member(state, "a")};
    sm83_set_flags(&cpu, (uint8_t)member(state, "f"));
    return cpu;
}

/* The cases give a halted or stopped processor two more cycles, in which it does nothing. */
static bool same_cycles(sm83_bus *bus, const json_t *cycles)
{
    while (bus->control.mode != SM83_RUNNING && bus->count < 3)
        bus_idle(bus);
    bool same = bus->count == json_array_size(cycles);
    for (size_t i = 0; same && i < bus->count; i++) {
        const json_t *expected = json_array_get(cycles, i);
        const bus_cycle *cycle = &bus->cycles[i];
        same = strcmp(cycle->kind, json_string_value(json_array_get(expected, 2))) == 0 &&
               (cycle->kind[2] != 'm' ||
                (cycle->address == element(expected, 0) && cycle->value == element(expected, 1)));
    }
    return same;
}

/* The decoder must own up to every register that an instruction changes, and know its length. */
static bool decodes(const uint8_t *bytes, const sm83 *before, const sm83 *after)
{
    sm83_decoded decoded = sm83_decode(bytes, before->pc);
    rt_registers old = {0};
    rt_registers new = {0};
    sm83_export(before, &old);
    sm83_export(after, &new);
    rt_register_set allowed = decoded.writes | decoded.pointers | 1U << SM83_REGISTER_SP;
    return changes_only(&old, &new, allowed) &&
           (decoded.flow != RT_FLOW_NEXT || after->pc == (uint16_t)(before->pc + decoded.length));
}

static const char *run_case(uint8_t *memory, const json_t *test)
{
    const json_t *initial = json_object_get(test, "initial");
    const json_t *final = json_object_get(test, "final");
    sm83_bus bus = {.memory = memory, .control = {.ime = member(initial, "ime")}};
    sm83 before = registers_of(initial);
    sm83 cpu = before;
    uint8_t bytes[3];
    copy_code(memory, initial, bytes, sizeof bytes);
    sm83_execute(&cpu, &bus, fetch_byte(&cpu, &bus));

    sm83 expected = registers_of(final);
    if (!sm83_same(&cpu, &expected) || cpu.pc != expected.pc ||
        bus.control.ime != member(final, "ime") || bus.control.ime_pending != member(final, "ei"))
        return "registers";
    if (!same_cycles(&bus, json_object_get(test, "cycles")))
        return "cycles";
    return decodes(bytes, &before, &cpu) ? NULL : "decoding";
}

bool run_sm83_cases(const test_file *file, rt_error *why)
{
    return run_cases(file, run_case, why);
}
