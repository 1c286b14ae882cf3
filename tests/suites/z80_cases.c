/* Runs one file of SingleStepTests' z80 cases against the processor. They list the bus at every
 * T-state, with a strobe on one T-state of each cycle. */
#include "single_step.h"

#include "cpu/z80/z80.h"

#include <string.h>

typedef struct z80_bus {
    uint8_t *memory;
    z80_rest rest;
    const json_t *cycles, *ports;
    size_t time; /* in T-states */
    bool differs;
} z80_bus;

/* The case's next T-state, which must have these pins. */
static const json_t *expect_pins(z80_bus *bus, const char *pins)
{
    const json_t *state = json_array_get(bus->cycles, bus->time++);
    bus->differs |= !state || strcmp(pins, json_string_value(json_array_get(state, 2))) != 0;
    return state;
}

static void bus_idle(z80_bus *bus, unsigned length)
{
    for (unsigned i = 0; i < length; i++)
        expect_pins(bus, "----");
}

/* A port's strobe comes a T-state later than memory's. What is written is on the bus with the
 * strobe, and what is read just after it. */
static uint8_t expect_cycle(z80_bus *bus, const char *pins, uint16_t address, uint8_t value)
{
    bus_idle(bus, pins[3] == 'i' ? 2 : 1);
    const json_t *strobe = expect_pins(bus, pins);
    const json_t *last = expect_pins(bus, "----");
    bus->differs |=
        element(strobe, 0) != address || element(pins[0] == 'r' ? last : strobe, 1) != value;
    return value;
}

static uint8_t bus_fetch(z80_bus *bus, uint16_t address, unsigned length)
{
    expect_cycle(bus, "r-m-", address, bus->memory[address]);
    bus_idle(bus, length - 3);
    return bus->memory[address];
}

static void bus_write(z80_bus *bus, uint16_t address, uint8_t value)
{
    bus->memory[address] = expect_cycle(bus, "-wm-", address, value);
}

static uint8_t bus_in(z80_bus *bus, uint16_t port)
{
    return expect_cycle(bus, "r--i", port, (uint8_t)element(json_array_get(bus->ports, 0), 1));
}

#define bus_read(bus, address) bus_fetch(bus, address, 3)
#define bus_out(bus, port, value) expect_cycle(bus, "-w-i", port, value)
#define bus_peek(bus, address) ((bus)->memory[address])
#define bus_branch(bus, holds) (holds)
#define bus_rest(bus) (&(bus)->rest)
#define bus_on_control(bus) (void)0
#define bus_on_call(bus, cpu, return_address) (void)0
#define bus_on_return(bus, cpu) (void)0
#define bus_on_jump(bus, cpu) (void)0

#include "cpu/z80/execute.h"

/* A count of fetches at which nothing happened. */
static const uint32_t long_ago = UINT32_MAX / 2;

static z80 registers_of(const json_t *state)
{
    return (z80){.pc = (uint16_t)member(state, "pc"),
                 .sp = (uint16_t)member(state, "sp"),
                 .bc = member_pair(state, "b", "c"),
                 .de = member_pair(state, "d", "e"),
                 .hl = member_pair(state, "h", "l"),
                 .a = (uint8_t)member(state, "a"),
                 .f = (uint8_t)member(state, "f")};
}

static z80_rest rest_of(const json_t *state)
{
    return (z80_rest){.ix = (uint16_t)member(state, "ix"),
                      .iy = (uint16_t)member(state, "iy"),
                      .wz = (uint16_t)member(state, "wz"),
                      .other_af = (uint16_t)member(state, "af_"),
                      .other_bc = (uint16_t)member(state, "bc_"),
                      .other_de = (uint16_t)member(state, "de_"),
                      .other_hl = (uint16_t)member(state, "hl_"),
                      .i = (uint8_t)member(state, "i"),
                      .r_top = member(state, "r") & 0x80,
                      .mode = (uint8_t)member(state, "im"),
                      .iff1 = member(state, "iff1"),
                      .iff2 = member(state, "iff2"),
                      .set_flags = member(state, "q") ? 0 : long_ago,
                      .enabled = member(state, "ei") ? 0 : long_ago,
                      .read_iff2 = member(state, "p") ? 0 : long_ago,
                      .r_base = 0U - member(state, "r")};
}

static rt_registers exported(const json_t *state)
{
    z80 cpu = registers_of(state);
    z80_rest rest = rest_of(state);
    rt_registers registers;
    z80_export(&cpu, &rest, &registers);
    return registers;
}

/* What a trace does not see. Q is F if the last instruction set the flags. */
static bool same_internals(const z80 *cpu, const z80_rest *rest, const json_t *state)
{
    return rest->wz == member(state, "wz") && rest->i == member(state, "i") &&
           z80_refresh(cpu, rest) == member(state, "r") && rest->mode == member(state, "im") &&
           rest->iff1 == member(state, "iff1") && rest->iff2 == member(state, "iff2") &&
           (rest->set_flags == cpu->fetches ? cpu->f : 0U) == member(state, "q") &&
           (rest->enabled == cpu->fetches) == member(state, "ei") &&
           (rest->read_iff2 == cpu->fetches) == member(state, "p");
}

/* The decoder must own up to every register that an instruction changes, and know where it goes
 * next. It leaves out the flags that are changed in passing, as H and N are by `rla`. */
static bool decodes(const uint8_t *bytes, const rt_registers *before, const rt_registers *after)
{
    z80_decoded decoded = z80_decode(bytes, (uint16_t)before->pc);
    rt_register_set allowed = decoded.writes | decoded.pointers | 1U << Z80_REGISTER_SP;
    uint32_t flags = before->values[Z80_REGISTER_FLAGS] ^ after->values[Z80_REGISTER_FLAGS];
    allowed |= flags & (Z80_S | Z80_PV) ? 0 : 1U << Z80_REGISTER_FLAGS;
    if (!changes_only(before, after, allowed))
        return false;
    if (after->pc == (uint16_t)(before->pc + decoded.length))
        return true;
    if (decoded.flow == RT_FLOW_JUMP || decoded.flow == RT_FLOW_CALL)
        return after->pc == decoded.target;
    bool repeats = bytes[0] == Z80_EXTENDED && (bytes[1] & 0xF4) == 0xB0;
    return repeats ? after->pc == before->pc && decoded.length == 2
                   : decoded.flow == RT_FLOW_RETURN || decoded.flow == RT_FLOW_COMPUTED_JUMP;
}

static const char *run_case(uint8_t *memory, const json_t *test)
{
    const json_t *initial = json_object_get(test, "initial");
    const json_t *final = json_object_get(test, "final");
    z80_bus bus = {.memory = memory,
                   .rest = rest_of(initial),
                   .cycles = json_object_get(test, "cycles"),
                   .ports = json_object_get(test, "ports")};
    z80 cpu = registers_of(initial);
    uint8_t bytes[Z80_LONGEST_BYTES];
    copy_code(memory, initial, bytes, sizeof bytes);
    z80_execute(&cpu, &bus);

    rt_registers before = exported(initial);
    rt_registers expected = exported(final);
    rt_registers after;
    z80_export(&cpu, &bus.rest, &after);
    if (after.pc != expected.pc || !changes_only(&expected, &after, 0))
        return "registers";
    if (!same_internals(&cpu, &bus.rest, final))
        return "internal state";
    if (bus.differs || bus.time != json_array_size(bus.cycles))
        return "cycles";
    return decodes(bytes, &before, &after) ? NULL : "decoding";
}

bool run_z80_cases(const test_file *file, rt_error *why)
{
    return run_cases(file, run_case, why);
}
