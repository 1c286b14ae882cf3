/* The Z80 bound to the SAM's bus. Define SAM_CAREFUL as true or false, then include this file.
 *
 * The fast bus keeps the clock in locals and fetches straight from one section. The careful one
 * looks up every fetch, and records the pass of a wait that is being watched. */
#ifndef RT_MACHINES_SAM_BUS_H
#define RT_MACHINES_SAM_BUS_H

#include "machines/sam/sam.h"

#if SAM_CAREFUL
#define SAM_BUS static inline
#else
#define SAM_BUS RT_INLINE
#endif

typedef struct z80_bus {
    sam *board;
    sam_state *state;
    uint32_t t, unhindered; /* by the bus clock */
    sam_band band;
    uint32_t started; /* the instruction's `t` */
    uint16_t instruction;
    /* Of the fast bus: the next byte to fetch, what to add to an address for its location, and the
     * band's mask as it applies there. */
    const uint8_t *operand;
    uint32_t code, code_mask;
} z80_bus;

/* Takes up what the rest of the machine has done to the clock. */
RT_INLINE void resume(z80_bus *bus)
{
    bus->t = bus->state->t + SAM_BUS_LEAD;
    bus->unhindered = bus->state->unhindered + SAM_BUS_LEAD;
}

RT_INLINE z80_bus bus_of(sam *board)
{
    sam_state *state = sam_state_of(board);
    z80_bus bus = {.board = board, .state = state, .instruction = state->cpu.pc};
    resume(&bus);
    bus.started = bus.t;
    return bus;
}

/* Lets the rest of the machine see where the processor is. */
RT_INLINE sam *publish(const z80_bus *bus)
{
    bus->state->t = bus->t - SAM_BUS_LEAD;
    bus->state->unhindered = bus->unhindered - SAM_BUS_LEAD;
    bus->board->instruction = bus->instruction;
    return bus->board;
}

SAM_BUS void record(const z80_bus *bus, unsigned waits, unsigned least, unsigned length)
{
    if (!SAM_CAREFUL || !bus->board->spin.watching)
        return;
    sam_pattern *pattern = &bus->board->pattern;
    bus->board->spin_nominal += length;
    if (!waits && !least && pattern->count - 1 < SAM_PATTERN_CYCLES) {
        pattern->cycles[pattern->count - 1].length += length;
    } else if (pattern->count++ < SAM_PATTERN_CYCLES) {
        pattern->cycles[pattern->count - 1].waits = (uint8_t)waits;
        pattern->cycles[pattern->count - 1].least = (uint8_t)least;
        pattern->cycles[pattern->count - 1].length = (uint16_t)length;
    }
}

SAM_BUS void pass_time(z80_bus *bus, unsigned length)
{
    bus->t += length;
    bus->unhindered += length;
}

SAM_BUS void bus_idle(z80_bus *bus, unsigned length)
{
    record(bus, 0, 0, length);
    pass_time(bus, length);
}

SAM_BUS void find_code(z80_bus *bus, uint16_t pc)
{
    bus->code = bus->board->sections.read[pc / SAM_PAGE_BYTES];
    bus->code_mask = bus->band.mask & sam_waits(bus->board, pc);
}

SAM_BUS void find_band(z80_bus *bus)
{
    if (RT_LIKELY(bus->t < bus->band.end))
        return;
    bus->band = sam_band_at(bus->board->bands, bus->t);
    bus->code_mask = bus->band.mask & sam_waits(bus->board, bus->instruction);
}

SAM_BUS void use_memory(z80_bus *bus, unsigned waits, unsigned length)
{
    record(bus, waits, 0, length);
    find_band(bus);
    bus->t |= bus->band.mask & waits;
    pass_time(bus, length);
}

SAM_BUS uint8_t bus_peek(const z80_bus *bus, uint16_t address)
{
    return SAM_CAREFUL ? sam_memory_byte(bus->board, address) : *bus->operand;
}

SAM_BUS uint8_t bus_fetch(z80_bus *bus, uint16_t address, unsigned length)
{
    if (SAM_CAREFUL) {
        use_memory(bus, sam_waits(bus->board, address), length);
        return bus_peek(bus, address);
    }
    find_band(bus);
    bus->t |= bus->code_mask;
    pass_time(bus, length);
    return *bus->operand++;
}

SAM_BUS uint8_t bus_read(z80_bus *bus, uint16_t address)
{
    rt_location location = sam_location(bus->board, address);
    use_memory(bus, sam_waits(bus->board, address), 3);
    if (RT_UNLIKELY(bus->board->filter[address % SAM_FILTER_BYTES])) {
        sam_check_access(publish(bus), location, false);
        resume(bus);
    }
    if (RT_UNLIKELY(location - SAM_AT_ROM < bus->board->missing_rom_bytes)) {
        sam_report_missing_rom(publish(bus), address);
        resume(bus);
    }
    return bus->state->memory[location];
}

SAM_BUS void bus_write(z80_bus *bus, uint16_t address, uint8_t value)
{
    sam *board = bus->board;
    rt_location location = board->sections.write[address / SAM_PAGE_BYTES] + address;
    use_memory(bus, sam_waits(board, address), 3);
    if (RT_UNLIKELY(board->filter[address % SAM_FILTER_BYTES]) ||
        (bus->state->in_handler && (RT_UNLIKELY(bus->state->in_repeat) ||
                                    RT_UNLIKELY(!sam_handler_wrote(bus->state, location)))) ||
        sam_is_near_beam(board, location, bus->t)) {
        sam_note_write(publish(bus), address, location, value);
        resume(bus);
    }
    if (SAM_CAREFUL && board->spin.watching)
        rt_spin_store(&board->spin, &bus->state->memory[location]);
    bus->state->memory[location] = value;
}

/* The ASIC holds the cycle once it has seen the request, and takes or gives the byte at its end. */
SAM_BUS sam *use_port(z80_bus *bus, uint16_t port)
{
    enum { REQUEST = SAM_PORT_REQUEST, REST = 4 - REQUEST };
    unsigned least = (port & 0xFF) >= SAM_CLUT ? SAM_EIGHTS : 0;
    bus_idle(bus, REQUEST);
    record(bus, 0, least, REST);
    bus->t |= least;
    pass_time(bus, REST);
    return publish(bus);
}

SAM_BUS uint8_t bus_in(z80_bus *bus, uint16_t port)
{
    return sam_read_port(use_port(bus, port), port);
}

SAM_BUS void emit_flow(z80_bus *bus, rt_event_kind kind, rt_location location, uint32_t stack,
                       uint16_t value)
{
    rt_cycle now = bus->state->field_start + bus->t - SAM_BUS_LEAD;
    sam_report_waits(bus->board, now, bus->t - bus->unhindered);
    bus->unhindered = bus->t;
    rt_emit(bus->board->machine.observer,
            (rt_event){
                .kind = kind, .cycle = now, .location = location, .stack = stack, .value = value});
}

SAM_BUS void bus_out(z80_bus *bus, uint16_t port, uint8_t value)
{
    sam_write_port(use_port(bus, port), port, value, bus->started - SAM_BUS_LEAD);
    resume(bus);
    bus->band.end = 0;
    find_code(bus, bus->instruction);
}

#define bus_branch(bus, holds) ((void)(bus), (holds))
#define bus_on_goto find_code
#define bus_rest(bus) (&(bus)->state->rest)

SAM_BUS void bus_on_control(z80_bus *bus)
{
    sam_state *state = bus->state;
    state->has_own_stack &= !state->rest.iff1;
    if (state->rest.iff1)
        state->rules.masked_by = RT_NOWHERE;
    else if (state->rules.masked_by == RT_NOWHERE)
        state->rules.masked_by = sam_location(bus->board, bus->instruction);
    if (state->rest.halted || bus->t - SAM_BUS_LEAD < bus->board->pulse_end)
        sam_attend(publish(bus));
}

#define bus_on_stack note_stack
SAM_BUS void note_stack(const z80_bus *bus)
{
    sam_state *state = bus->state;
    state->has_own_stack = state->in_handler && !state->rest.iff1;
    if (!state->in_handler)
        state->rules.stack_set_by = sam_location(bus->board, bus->instruction);
}

SAM_BUS void bus_on_call(z80_bus *bus, const z80 *cpu, uint16_t return_address)
{
    sam_rules *rules = &bus->state->rules;
    if (!bus->state->in_handler) {
        rules->descents =
            (uint16_t)(rules->call_stack - cpu->sp - 1) < SAM_CALL_REACH ? rules->descents + 1 : 0;
        rules->call_stack = cpu->sp;
        if (RT_UNLIKELY(rules->descents > SAM_DEEP_CALLS))
            sam_check_stack(publish(bus), cpu->sp);
    }
    emit_flow(bus, RT_EVENT_CALL, sam_location(bus->board, cpu->pc), sam_stack(bus->state, cpu->sp),
              return_address);
}

SAM_BUS void bus_on_jump(z80_bus *bus, const z80 *cpu)
{
    emit_flow(bus, RT_EVENT_JUMP, sam_location(bus->board, cpu->pc), sam_stack(bus->state, cpu->sp),
              cpu->pc);
}

SAM_BUS void bus_on_return(z80_bus *bus, const z80 *cpu)
{
    uint32_t slot = sam_stack(bus->state, (uint16_t)(cpu->sp - 2));
    if (RT_UNLIKELY(slot >= bus->state->watch.return_stack && slot <= Z80_PORTS)) {
        bus->state->cpu = *cpu;
        sam_leave_handler(publish(bus), slot);
        resume(bus);
    } else {
        emit_flow(bus, RT_EVENT_RETURN, sam_location(bus->board, cpu->pc), slot, cpu->pc);
    }
}

RT_INLINE bool is_marked(const uint8_t *marks, const uint8_t *opcodes, size_t location,
                         uint8_t code)
{
    return RT_UNLIKELY(marks[location] != RT_MARK_SEEN) || RT_UNLIKELY(opcodes[location] != code);
}

/* It asks what the fast loop would, `after` so many T-states more. */
#define bus_restarts restarts
SAM_BUS bool restarts(z80_bus *bus, uint8_t code, unsigned after)
{
    if (SAM_CAREFUL)
        return false;
    const uint8_t *start = bus->operand - 2;
    if (bus->t + after >= bus->board->deadline || start[0] != Z80_EXTENDED || start[1] != code ||
        bus->board->machine.observer->marks[start - bus->state->memory] != RT_MARK_SEEN)
        return false;
    bus->operand = start;
    return true;
}

#include "cpu/z80/execute.h"

#endif
