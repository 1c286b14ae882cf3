/* Runs one of VICE-testprogs' VIC-20 programs against the Vectrex's 6522. They need no more of that
 * machine than a 6502, memory and the raster's count. One that passes writes 0 to $910F. */
#include "suites.h"

#include "cpu/m6502/m6502.h"
#include "machines/vectrex/via.h"

#include <stdlib.h>

enum { RASTER = 0x9004, VERDICT = 0x910F, FIRST_VIA = 0x9110, SECOND_VIA = 0x9120 };
enum { LINE_CYCLES = 71, LINES = 312, SYS_DIGITS_AT = 5, MOST_CYCLES = 50000000 };

typedef struct m6502_bus {
    uint8_t memory[0x10000];
    via vias[2];
    rt_cycle now;
    bool has_ended;
} m6502_bus;

static via *via_at(m6502_bus *bus, uint16_t address)
{
    bus->now++;
    return address >= FIRST_VIA && address < SECOND_VIA + VIA_REGISTERS
               ? &bus->vias[address >= SECOND_VIA]
               : NULL;
}

static uint8_t read_byte(m6502_bus *bus, uint16_t address)
{
    via *chip = via_at(bus, address);
    if (chip)
        return via_read(chip, address % VIA_REGISTERS, bus->now);
    return address == RASTER ? (uint8_t)(bus->now / LINE_CYCLES % LINES / 2) : bus->memory[address];
}

static void write_byte(m6502_bus *bus, uint16_t address, uint8_t value)
{
    via *chip = via_at(bus, address);
    if (chip)
        via_write(chip, address % VIA_REGISTERS, value, bus->now);
    bus->memory[address] = value;
    bus->has_ended |= address == VERDICT;
}

#define bus_read(bus, address, access) ((void)(access), read_byte(bus, address))
#define bus_write(bus, address, value, access) write_byte(bus, address, value)
#define bus_fetch read_byte
#define bus_idle read_byte
#define bus_branch(bus, holds) (holds)

#include "cpu/m6502/plain.h"

bool run_via_program(const test_file *file, rt_error *why)
{
    m6502_bus bus = {0};
    uint8_t start[2] = {0};
    FILE *image = fopen(file->path, "rb");
    bool is_read = image && fread(start, sizeof start, 1, image);
    unsigned address = start[1] << 8U | start[0];
    is_read = is_read && fread(&bus.memory[address], 1, FIRST_VIA - address % FIRST_VIA, image);
    if (image)
        fclose(image);
    via_reset(&bus.vias[0]);
    via_reset(&bus.vias[1]);
    m6502 cpu = {.pc = (uint16_t)strtoul((char *)&bus.memory[address + SYS_DIGITS_AT], NULL, 10),
                 .sp = 0xFF};
    while (is_read && !bus.has_ended && bus.now < MOST_CYCLES)
        m6502_execute(&cpu, &bus, fetch_byte(&cpu, &bus));
    return (bus.has_ended && !bus.memory[VERDICT]) ||
           RT_FAIL(why, bus.has_ended ? "it read other values" : "it never ended");
}
