/* Runs Frank Cringle's Z80 instruction exerciser: a CP/M program, on 64 KiB of plain memory, with
 * the two calls that print. It prints a line for each group of instructions, then jumps to 0. */
#include "suites.h"

#include "cpu/z80/z80.h"

#include <string.h>

enum { WARM_BOOT = 0, BDOS = 5, START = 0x100, TOP = 0xFF00 };
enum { PRINT_CHARACTER = 2, PRINT_STRING = 9 };

typedef struct z80_bus {
    uint8_t memory[0x10000];
    z80_rest rest;
    char console[0x2000];
    size_t printed;
} z80_bus;

static inline uint8_t bus_read(const z80_bus *bus, uint16_t address)
{
    return bus->memory[address];
}

static inline void bus_write(z80_bus *bus, uint16_t address, uint8_t value)
{
    bus->memory[address] = value;
}

#define bus_fetch(bus, address, length) bus_read(bus, address)
#define bus_peek(bus, address) bus_read(bus, address)
#define bus_in(bus, port) 0xFF
#define bus_out(bus, port, value) (void)(value)
#define bus_idle(bus, length) (void)(bus)
#define bus_branch(bus, holds) ((void)(bus), (holds))
#define bus_rest(bus) (&(bus)->rest)
#define bus_on_control(bus) (void)0
#define bus_on_call(bus, cpu, return_address) (void)0
#define bus_on_return(bus, cpu) (void)0
#define bus_on_jump(bus, cpu) (void)0

#include "cpu/z80/execute.h"

static bool print(z80_bus *bus, uint8_t character)
{
    if (bus->printed + 1 == sizeof bus->console)
        return false;
    bus->console[bus->printed++] = (char)character;
    return true;
}

static void call_bdos(z80_bus *bus, unsigned function, uint16_t argument)
{
    if (function == PRINT_CHARACTER)
        print(bus, argument & 0xFF);
    while (function == PRINT_STRING && bus->memory[argument] != '$' &&
           print(bus, bus->memory[argument]))
        argument++;
}

static void run(z80_bus *bus)
{
    const uint64_t most_instructions = 8000000000;
    z80 cpu = {.pc = START, .sp = TOP};
    /* A program finds the top of its memory after the entry to the BDOS. */
    bus->memory[BDOS] = Z80_RET;
    bus->memory[BDOS + 2] = TOP >> 8;
    for (uint64_t count = 0; cpu.pc != WARM_BOOT && count < most_instructions; count++) {
        if (cpu.pc == BDOS)
            call_bdos(bus, cpu.bc & 0xFF, cpu.de);
        z80_execute(&cpu, bus);
    }
}

bool run_exerciser(const test_file *file, rt_error *why)
{
    z80_bus bus = {0};
    FILE *image = fopen(file->path, "rb");
    bool is_read = image && fread(bus.memory + START, 1, TOP - START, image);
    if (image)
        fclose(image);
    if (!is_read)
        return RT_FAIL(why, "it could not be read");
    run(&bus);
    json_int_t passed = 0;
    for (const char *at = bus.console; (at = strstr(at, "  OK")); at++)
        passed++;
    const char *error = strstr(bus.console, "ERROR");
    while (error && error > bus.console && error[-1] >= ' ')
        error--;
    return passed == json_integer_value(json_object_get(file->suite, "groups")) ||
           RT_FAIL(why, "%d groups passed. %.80s", (int)passed, error ? error : "");
}
