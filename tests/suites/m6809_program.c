/* Runs mc6809-core's test: 64 KiB of plain memory, started at 0. It asks for its own interrupts,
 * and says how it did, by writing to the page of the vectors. */
#include "suites.h"

#include "cpu/m6809/m6809.h"

enum { PASSED = 0xFF00, FAILED, ASKS_IRQ, ASKS_FIRQ, ASKS_NMI };

typedef struct m6809_bus {
    uint8_t memory[0x10000];
    uint16_t verdict;
    bool has_nmi, is_halted, has_stacked;
} m6809_bus;

static void bus_write(m6809_bus *bus, uint16_t address, uint8_t value)
{
    bus->memory[address] = value;
    bus->has_nmi |= address == ASKS_NMI;
    bus->verdict = address == PASSED || address == FAILED ? address : bus->verdict;
}

#define bus_fetch(bus, address) (bus)->memory[address]
#define bus_read(bus, address, is_pointer) ((void)(is_pointer), (bus)->memory[address])
#define bus_idle(bus, cycles) ((void)(bus), (void)(cycles))
#define bus_glance(bus, address) (void)0
#define bus_branch(bus, holds) (holds)
#define bus_on_call(bus, cpu, return_address, slot) ((void)(return_address), (void)(slot))
#define bus_on_return(bus, cpu) (void)(bus)
#define bus_on_jump(bus, cpu) (void)(cpu)
#define bus_on_mask(bus) (void)0
#define bus_on_halt(bus, stacked) ((bus)->is_halted = true, (bus)->has_stacked = (stacked))
#define bus_on_padding(bus, cycles) (void)0
#define bus_on_undefined(bus) ((bus)->verdict = FAILED)

#include "cpu/m6809/execute.h"

static uint16_t vector_asked_for(const m6809 *cpu, const m6809_bus *bus)
{
    if (bus->has_nmi)
        return M6809_NMI;
    if (bus->memory[ASKS_FIRQ] && !(cpu->control & M6809_FIRQ_MASK))
        return M6809_FIRQ;
    return bus->memory[ASKS_IRQ] && !(cpu->control & M6809_IRQ_MASK) ? M6809_IRQ : 0;
}

bool run_m6809_program(const test_file *file, rt_error *why)
{
    enum { MOST_INSTRUCTIONS = 1000000 };
    m6809_bus bus = {0};
    m6809 cpu = {.control = M6809_IRQ_MASK | M6809_FIRQ_MASK};
    FILE *image = fopen(file->path, "rb");
    bool is_read = image && fread(bus.memory, 1, sizeof bus.memory, image);
    if (image)
        fclose(image);
    for (unsigned count = 0; is_read && !bus.verdict && count < MOST_INSTRUCTIONS; count++) {
        uint16_t vector = vector_asked_for(&cpu, &bus);
        if (vector) {
            m6809_interrupt(&cpu, &bus, vector, bus.has_stacked);
            bus.has_nmi = bus.is_halted = bus.has_stacked = false;
        } else if (!bus.is_halted) {
            m6809_execute(&cpu, &bus);
        }
    }
    return bus.verdict == PASSED ||
           RT_FAIL(why, "it ended at $%04X, in test %u", cpu.pc, bus.memory[FAILED]);
}
