/* Runs one file of SingleStepTests' r3000 cases, in their binary form, against the processor. */
#include "single_step.h"

#include "cpu/r3000/r3000.h"

#include <string.h>

enum { NAME_BYTES = 51, READS = 1, WRITES = 2 };

typedef struct case_state {
    uint32_t r[32], hi, lo, epc, tar, cause, pc;
    uint32_t jump_target, in_slot, slot_taken;
    int32_t late_register;
    uint32_t late_value;
} case_state;

typedef struct case_head {
    uint32_t word, address;
    case_state initial, final;
    uint32_t cycle_count;
} case_head;

/* A bus cycle. Its wide numbers are split, for the file does not align them. */
typedef struct case_cycle {
    uint32_t value, value_high, actions, address, address_high, bytes;
} case_cycle;

typedef struct r3000_bus {
    const uint8_t *cycles;
    unsigned cycle_count;
    uint32_t slot;
    unsigned stored; /* bytes */
    bool differs;
} r3000_bus;

static case_cycle cycle_at(const r3000_bus *bus, size_t index)
{
    case_cycle cycle;
    memcpy(&cycle, bus->cycles + index * sizeof cycle, sizeof cycle);
    return cycle;
}

/* The byte that the case moves at an address, or -1. */
static int byte_moved(const r3000_bus *bus, unsigned action, uint32_t address)
{
    for (size_t i = 0; i < bus->cycle_count; i++) {
        case_cycle cycle = cycle_at(bus, i);
        if (cycle.actions & action && address - cycle.address < cycle.bytes)
            return (uint8_t)(cycle.value >> 8 * (address - cycle.address));
    }
    return -1;
}

static r3000_outcome load(const r3000_bus *bus, uint32_t address, unsigned bytes, uint32_t *value)
{
    *value = 0;
    for (unsigned i = 0; i < bytes; i++)
        *value |= (uint32_t)(uint8_t)byte_moved(bus, READS, address + i) << 8 * i;
    return address & (bytes - 1) ? R3000_BAD_LOAD_ADDRESS : R3000_DONE;
}

static r3000_outcome store(r3000_bus *bus, uint32_t address, unsigned bytes, unsigned alignment,
                           uint32_t value)
{
    if (address % alignment)
        return R3000_BAD_STORE_ADDRESS;
    for (unsigned i = 0; i < bytes; i++)
        bus->differs |= byte_moved(bus, WRITES, address + i) != (uint8_t)(value >> 8 * i);
    bus->stored += bytes;
    return R3000_DONE;
}

#define bus_load(bus, op, address, bytes, value) load(bus, address, bytes, value)
#define bus_store(bus, op, address, bytes, alignment, value)                                       \
    store(bus, address, bytes, alignment, value)
#define bus_await(bus, op, unit) (void)0
#define bus_occupy(bus, op, unit, cycles) ((void)(bus), (void)(cycles))
#define bus_branch(bus, op, holds) (holds)
#define bus_slot(bus, op) ((bus)->slot)
#define bus_on_control(bus, op) (void)(bus)

#include "cpu/r3000/execute.h"

/* The cases keep a late value aside; the processor keeps the one that it replaces. */
static r3000 processor_of(const case_state *state)
{
    r3000 cpu = {
        .pc = state->pc,
        .in_slot = state->in_slot,
        .slot_taken = state->slot_taken,
        .jump_target = state->jump_target,
        .control = {
            [R3000_EPC] = state->epc, [R3000_TAR] = state->tar, [R3000_CAUSE] = state->cause}};
    memcpy(cpu.r, state->r, sizeof state->r);
    cpu.r[R3000_HI] = state->hi;
    cpu.r[R3000_LO] = state->lo;
    if (state->late_register > 0) {
        cpu.late_register = (uint32_t)state->late_register;
        cpu.late_value = cpu.r[cpu.late_register];
        cpu.r[cpu.late_register] = state->late_value;
    }
    return cpu;
}

static const char *difference(const r3000 *cpu, const r3000 *expected)
{
    if (memcmp(cpu->r, expected->r, R3000_REGISTERS * sizeof *cpu->r) != 0)
        return "registers";
    if (cpu->pc != expected->pc || cpu->in_slot != expected->in_slot ||
        r3000_following(cpu) != r3000_following(expected))
        return "flow";
    if (cpu->late_register != expected->late_register ||
        (cpu->late_register && cpu->late_value != expected->late_value))
        return "late load";
    return cpu->control[R3000_CAUSE] != expected->control[R3000_CAUSE] ? "cause"
           : cpu->control[R3000_EPC] != expected->control[R3000_EPC]   ? "EPC"
           : cpu->control[R3000_TAR] != expected->control[R3000_TAR]   ? "TAR"
                                                                       : NULL;
}

static const char *run_case(const case_head *test, const uint8_t *cycles)
{
    r3000 cpu = processor_of(&test->initial);
    r3000 expected = processor_of(&test->final);
    r3000_bus bus = {cycles, test->cycle_count, .slot = r3000_following(&cpu)};
    r3000_op op = r3000_with_late_load(&cpu, r3000_decode(test->word));
    r3000_outcome outcome = r3000_step(&cpu, &bus, &op);
    if (outcome < R3000_DONE)
        r3000_raise(&cpu, outcome, test->word);
    unsigned written = 0;
    for (size_t i = 0; i < test->cycle_count; i++)
        written += cycle_at(&bus, i).actions & WRITES ? cycle_at(&bus, i).bytes : 0;
    return bus.differs || written != bus.stored ? "stores" : difference(&cpu, &expected);
}

bool run_r3000_cases(const test_file *file, rt_error *why)
{
    rt_heap *heap = rt_heap_new();
    rt_file cases;
    bool passed = rt_read_file(heap, file->path, &cases, why);
    size_t count = 0;
    for (size_t at = sizeof(uint32_t); passed && at + NAME_BYTES + sizeof(case_head) <= cases.size;
         count++) {
        case_head test;
        memcpy(&test, &cases.bytes[at + NAME_BYTES], sizeof test);
        const uint8_t *cycles = &cases.bytes[at += NAME_BYTES + sizeof test];
        at += test.cycle_count * sizeof(case_cycle);
        const char *differs = at <= cases.size ? run_case(&test, cycles) : "length";
        passed = !differs || RT_FAIL(why, "case %zu differs in its %s", count, differs);
    }
    rt_heap_free(heap);
    return passed && (count || RT_FAIL(why, "no cases could be read"));
}
