/* Runs Klaus Dormann's functional test: 64 KiB of plain memory, started at $0400. It ends in a
 * jump to itself, at a known address if it has passed. */
#include "suites.h"

#include "cpu/m6502/m6502.h"

typedef struct m6502_bus {
    uint8_t memory[0x10000];
} m6502_bus;

static uint8_t bus_read(const m6502_bus *bus, uint16_t address, unsigned access)
{
    (void)access;
    return bus->memory[address];
}

#define bus_fetch(bus, address) bus_read(bus, address, M6502_DATA)
#define bus_idle(bus, address) bus_read(bus, address, M6502_DUMMY)
#define bus_write(bus, address, value, access) ((bus)->memory[address] = (value))
#define bus_branch(bus, holds) (holds)

#include "cpu/m6502/plain.h"

bool run_functional_test(const test_file *file, rt_error *why)
{
    enum { START = 0x400, MOST_INSTRUCTIONS = 100000000 };
    m6502_bus bus;
    m6502 cpu = {.pc = START};
    FILE *image = fopen(file->path, "rb");
    bool is_whole = image && fread(bus.memory, sizeof bus.memory, 1, image) == 1;
    if (image)
        fclose(image);
    if (!is_whole)
        return RT_FAIL(why, "it could not be read");
    for (unsigned count = 0, last = 0; cpu.pc != last && count < MOST_INSTRUCTIONS; count++) {
        last = cpu.pc;
        m6502_execute(&cpu, &bus, fetch_byte(&cpu, &bus));
    }
    return cpu.pc == json_integer_value(json_object_get(file->suite, "address")) ||
           RT_FAIL(why, "it ended at $%04X", cpu.pc);
}
