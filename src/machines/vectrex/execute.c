/* The 6809 bound to the Vectrex's bus, and the fast loop. */
#include "machines/vectrex/vectrex.h"

typedef struct m6809_bus {
    vectrex *board;
    rt_cycle now;
    const uint8_t *operand; /* the next byte to fetch */
} m6809_bus;

/* Lets the rest of the machine see the time. */
RT_INLINE vectrex *publish(const m6809_bus *bus)
{
    vectrex_state_of(bus->board)->now = bus->now;
    return bus->board;
}

RT_INLINE void bus_idle(m6809_bus *bus, unsigned cycles)
{
    bus->now += cycles;
}

RT_INLINE uint8_t bus_fetch(m6809_bus *bus, uint16_t address)
{
    (void)address;
    bus->now++;
    return *bus->operand++;
}

RT_INLINE uint8_t bus_read(m6809_bus *bus, uint16_t address, bool is_pointer)
{
    (void)is_pointer;
    bus->now++;
    if ((uint16_t)(address - VECTREX_VIA) < bus->board->slow_bytes)
        return vectrex_read_slowly(publish(bus), address);
    return *vectrex_bytes(bus->board, address);
}

RT_INLINE void bus_glance(m6809_bus *bus, uint16_t address)
{
    bus->now++;
    if (RT_UNLIKELY((uint16_t)(address - VECTREX_VIA) < VECTREX_BIOS - VECTREX_VIA))
        vectrex_read_slowly(publish(bus), address);
}

static RT_NOINLINE void note_store(vectrex *board, uint16_t address, uint8_t value)
{
    vectrex_state *state = vectrex_state_of(board);
    const rt_traps *traps = &board->machine.traps;
    unsigned offset = address % VECTREX_RAM_BYTES;
    if (rt_may_be_trapped(traps, address))
        rt_spring_trap(traps, &board->spin, board->instruction, address, value);
    if (board->spin.watching)
        rt_spin_store(&board->spin, &state->memory[offset]);
    state->by_handler[offset] |= state->watch.depth != 0;
    board->watches_stores = board->spin.watching || state->watch.depth || traps->are_set;
}

RT_INLINE void bus_write(m6809_bus *bus, uint16_t address, uint8_t value)
{
    bus->now++;
    if (!vectrex_is_ram(address)) {
        vectrex_write_slowly(publish(bus), address, value);
        return;
    }
    if (RT_UNLIKELY(bus->board->watches_stores))
        note_store(publish(bus), address, value);
    vectrex_state_of(bus->board)->memory[address % VECTREX_RAM_BYTES] = value;
}

RT_INLINE void emit_flow(m6809_bus *bus, rt_event_kind kind, uint16_t pc, uint32_t stack,
                         uint16_t value)
{
    if (RT_UNLIKELY(vectrex_state_of(bus->board)->ramp.is_uncounted))
        vectrex_count_ramp(publish(bus));
    rt_emit(bus->board->machine.observer, (rt_event){.kind = kind,
                                                     .cycle = bus->now,
                                                     .location = vectrex_location(bus->board, pc),
                                                     .stack = stack,
                                                     .value = value});
}

RT_INLINE void bus_on_call(m6809_bus *bus, const m6809 *cpu, uint16_t return_address, uint16_t slot)
{
    if (RT_UNLIKELY(!vectrex_is_ram(cpu->s)))
        vectrex_stop(bus->board,
                     RT_CRASHED "the stack has run away: the call at $%04X found it at $%04X, "
                                "outside the RAM",
                     bus->board->instruction, cpu->s);
    emit_flow(bus, RT_EVENT_CALL, cpu->pc, slot, return_address);
}

RT_INLINE void bus_on_jump(m6809_bus *bus, const m6809 *cpu)
{
    emit_flow(bus, RT_EVENT_JUMP, cpu->pc, cpu->s, cpu->pc);
}

RT_INLINE void bus_on_return(m6809_bus *bus, const m6809 *cpu)
{
    vectrex_state *state = vectrex_state_of(bus->board);
    uint16_t slot = (uint16_t)(cpu->s - 2);
    emit_flow(bus, RT_EVENT_RETURN, cpu->pc, slot, cpu->pc);
    if (RT_UNLIKELY(slot >= state->watch.return_stack)) {
        state->cpu = *cpu;
        vectrex_leave_handler(publish(bus), slot);
    }
}

RT_INLINE void bus_on_mask(m6809_bus *bus)
{
    if (bus->board->irq_due != RT_NEVER)
        vectrex_attend(bus->board);
}

RT_INLINE void bus_on_halt(m6809_bus *bus, bool has_stacked)
{
    vectrex_state_of(bus->board)->sleep = has_stacked ? VECTREX_IN_CWAI : VECTREX_IN_SYNC;
    vectrex_attend(bus->board);
}

RT_INLINE void bus_on_undefined(m6809_bus *bus)
{
    vectrex_stop(bus->board, RT_CRASHED "it ran into $%04X, which holds no instruction",
                 bus->board->instruction);
}

#define bus_branch(bus, holds) (holds)
#define bus_on_padding(bus, cycles) vectrex_note_padding(publish(bus), cycles)

#include "cpu/m6809/execute.h"

void vectrex_run_fast(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    const uint8_t *marks = board->machine.observer->marks;
    m6809 cpu = state->cpu;
    m6809_bus bus = {board, state->now, NULL};
    unsigned page = VECTREX_PAGES;
    uint32_t offset = 0;
    int plain = 0; /* the mark of code that needs no look; none in the RAM, where it may change */
    do {
        if (RT_UNLIKELY(cpu.pc / VECTREX_PAGE_BYTES != page)) {
            page = cpu.pc / VECTREX_PAGE_BYTES;
            offset = board->pages[page];
            plain = vectrex_is_ram(cpu.pc) ? -1 : RT_MARK_SEEN;
        }
        size_t location = offset + cpu.pc;
        board->instruction = cpu.pc;
        bus.operand = &state->memory[location];
        if (RT_UNLIKELY(marks[location] != plain) &&
            (marks[location] != RT_MARK_SEEN ||
             board->machine.observer->opcodes[location] != *bus.operand)) {
            state->cpu = cpu;
            if (!vectrex_on_mark(publish(&bus)))
                return;
            bus.now = state->now;
        }
        m6809_execute(&cpu, &bus);
    } while (bus.now < board->deadline);
    state->cpu = cpu;
    publish(&bus);
}

void vectrex_take_interrupt(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    m6809_bus bus = {board, state->now, NULL};
    board->machine.traps.is_interrupting = true;
    m6809_interrupt(&state->cpu, &bus, M6809_IRQ, state->sleep == VECTREX_IN_CWAI);
    publish(&bus);
}
