/* Runs one file of SingleStepTests' sm83 cases against the processor, on a flat memory. */
#include "suites.h"

#include "cpu/sm83/sm83.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CYCLES = 8 };

typedef struct bus_cycle {
    const char *kind;
    unsigned address, value;
} bus_cycle;

typedef struct sm83_bus {
    uint8_t memory[0x10000];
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
#define bus_control(bus) (&(bus)->control)
#define bus_on_control(bus) (void)0
#define bus_on_call(bus, cpu, return_address) (void)0
#define bus_on_return(bus, cpu) (void)0
#define bus_on_jump(bus, cpu) (void)0

#include "cpu/sm83/execute.h"

static unsigned member(const json_t *object, const char *key)
{
    return (unsigned)json_integer_value(json_object_get(object, key));
}

static unsigned element(const json_t *array, size_t index)
{
    return (unsigned)json_integer_value(json_array_get(array, index));
}

static sm83 registers_of(const json_t *state)
{
    sm83 cpu = {.pc = (uint16_t)member(state, "pc"),
                .sp = (uint16_t)member(state, "sp"),
                .bc = (uint16_t)(member(state, "b") << 8 | member(state, "c")),
                .de = (uint16_t)(member(state, "d") << 8 | member(state, "e")),
                .hl = (uint16_t)(member(state, "h") << 8 | member(state, "l")),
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
    rt_registers old;
    rt_registers new;
    sm83_export(before, &old);
    sm83_export(after, &new);
    rt_register_set allowed = decoded.writes | decoded.pointers | 1U << SM83_REGISTER_SP;
    for (unsigned i = 0; i < SM83_REGISTER_COUNT; i++)
        if (old.values[i] != new.values[i] && !(allowed >> i & 1))
            return false;
    return decoded.flow != RT_FLOW_NEXT || after->pc == (uint16_t)(before->pc + decoded.length);
}

static bool run_case(sm83_bus *bus, const json_t *test)
{
    const json_t *initial = json_object_get(test, "initial");
    const json_t *final = json_object_get(test, "final");
    const json_t *ram = json_object_get(initial, "ram");
    for (size_t i = 0; i < json_array_size(ram); i++)
        bus->memory[element(json_array_get(ram, i), 0)] =
            (uint8_t)element(json_array_get(ram, i), 1);
    bus->control = (sm83_control){.ime = member(initial, "ime")};
    bus->count = 0;
    sm83 before = registers_of(initial);
    sm83 cpu = before;
    uint8_t bytes[3];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = bus->memory[(uint16_t)(cpu.pc + i)];
    sm83_execute(&cpu, bus, fetch_byte(&cpu, bus));

    sm83 expected = registers_of(final);
    bool same = sm83_same(&cpu, &expected) && cpu.pc == expected.pc &&
                bus->control.ime == member(final, "ime") &&
                bus->control.ime_pending == member(final, "ei");
    ram = json_object_get(final, "ram");
    for (size_t i = 0; i < json_array_size(ram); i++)
        same &=
            bus->memory[element(json_array_get(ram, i), 0)] == element(json_array_get(ram, i), 1);
    return same && same_cycles(bus, json_object_get(test, "cycles")) &&
           decodes(bytes, &before, &cpu);
}

bool run_sm83_cases(const test_file *file, rt_error *why)
{

    json_t *cases = json_load_file(file->path, 0, NULL);
    sm83_bus *bus = calloc(1, sizeof *bus);
    bool passed = (bus && json_array_size(cases)) || RT_FAIL(why, "no cases could be read");
    for (size_t i = 0; passed && i < json_array_size(cases); i++)
        passed = run_case(bus, json_array_get(cases, i)) || RT_FAIL(why, "case %zu differs", i);
    free(bus);
    json_decref(cases);
    return passed;
}
