/* A trace's private memory, and the questions that rules ask of the code ahead. */
#include "core/trace.h"

enum { LOOK_AHEAD_STEPS = 48 };

static uint32_t word_of(const rt_trace *trace, uint32_t address)
{
    return address >> trace->cpu->word_shift << trace->cpu->word_shift;
}

static unsigned find_store(const rt_trace *trace, uint32_t address)
{
    address = word_of(trace, address);
    for (unsigned i = 0; i < trace->store_count; i++)
        if (trace->store_addresses[i] == address)
            return i;
    return RT_MAX_STORES;
}

static uint8_t stored_byte(const rt_trace *trace, unsigned store, uint32_t address)
{
    return (uint8_t)(trace->store_values[store] >> 8 * (address - trace->store_addresses[store]));
}

uint8_t rt_trace_fetch(rt_trace *trace, uint32_t address, rt_cell *cell)
{
    *cell = trace->peek(trace->machine, address);
    unsigned store = cell->is_ram ? find_store(trace, address) : RT_MAX_STORES;
    return store < RT_MAX_STORES ? stored_byte(trace, store, address) : cell->value;
}

static rt_access *add_access(const rt_trace *trace, rt_step *step, uint32_t address)
{
    rt_access *access = &step->accesses[step->access_count++];
    *access = (rt_access){.address = address,
                          .cell = trace->peek(trace->machine, address),
                          .store = (uint8_t)find_store(trace, address)};
    return access;
}

uint8_t rt_trace_read(rt_trace *trace, rt_step *step, uint32_t address)
{
    const rt_access *access = add_access(trace, step, address);
    return access->store < RT_MAX_STORES ? stored_byte(trace, access->store, address)
                                         : access->cell.value;
}

static void start_store(rt_trace *trace, unsigned store, uint32_t address)
{
    uint32_t first = trace->store_addresses[store] = word_of(trace, address);
    trace->store_values[store] = 0;
    for (unsigned i = 0; i < 1U << trace->cpu->word_shift; i++)
        if (first + i != address)
            trace->store_values[store] |= (uint32_t)trace->peek(trace->machine, first + i).value
                                          << 8 * i;
}

void rt_trace_write(rt_trace *trace, rt_step *step, uint32_t address, uint8_t value)
{
    rt_access *access = add_access(trace, step, address);
    access->is_write = true;
    access->written = value;
    if (!access->cell.is_ram) {
        trace->lost |= access->cell.selects != 0;
        return;
    }
    if (access->store == RT_MAX_STORES) {
        if (trace->store_count == RT_MAX_STORES) {
            trace->lost = true;
            return;
        }
        access->store = (uint8_t)trace->store_count++;
        start_store(trace, access->store, address);
    }
    unsigned shift = 8 * (address - trace->store_addresses[access->store]);
    uint32_t *word = &trace->store_values[access->store];
    *word = (*word & ~(0xFFU << shift)) | (uint32_t)value << shift;
}

bool rt_trace_step(rt_trace *trace, rt_force force, rt_step *step)
{
    trace->cpu->step(trace, force, step);
    return !trace->lost && step->flow != RT_FLOW_STOP;
}

/* What follows a halt, or another pass of a loop, depends on what a trace cannot see. */
static bool has_seen_enough(const rt_trace *trace, const rt_step *step, uint32_t start)
{
    return step->flow == RT_FLOW_HALT || trace->registers.pc == start;
}

rt_use rt_trace_uses_registers(rt_trace trace, rt_register_set registers)
{
    bool saved = false;
    uint32_t start = trace.registers.pc;
    for (unsigned i = 0; i < LOOK_AHEAD_STEPS; i++) {
        rt_step step;
        bool more = rt_trace_step(&trace, RT_UNFORCED, &step);
        if ((step.pointers | (step.saves ? 0 : step.reads)) & registers)
            return RT_USED;
        saved |= (step.reads & registers) != 0;
        registers &= ~step.writes;
        if (!registers)
            return saved ? RT_MAYBE_USED : RT_UNUSED;
        if (!more || has_seen_enough(&trace, &step, start))
            break;
    }
    return RT_MAYBE_USED;
}

rt_use rt_trace_uses_window(rt_trace trace, uint8_t window)
{
    uint32_t start = trace.registers.pc;
    for (unsigned i = 0; i < LOOK_AHEAD_STEPS; i++) {
        rt_step step;
        bool more = rt_trace_step(&trace, RT_UNFORCED, &step);
        if (step.code.window & window)
            return RT_USED;
        for (unsigned k = 0; k < step.access_count; k++) {
            const rt_access *access = &step.accesses[k];
            if (access->is_write && access->cell.selects & window)
                return RT_UNUSED;
            if (access->cell.window & window && !(access->is_write && access->cell.selects))
                return RT_USED;
        }
        if (!more || has_seen_enough(&trace, &step, start))
            break;
    }
    return RT_MAYBE_USED;
}

bool rt_trace_leaves_wait(rt_trace trace, const uint8_t *marks)
{
    rt_step step;
    for (unsigned i = 0; i < LOOK_AHEAD_STEPS && rt_trace_step(&trace, RT_UNFORCED, &step); i++) {
        uint8_t mark = marks[step.code.location];
        if ((mark & RT_MARK_GUARD) == rt_mark_leave(step.taken))
            return true;
        if (step.flow == RT_FLOW_HALT)
            break;
    }
    return false;
}
