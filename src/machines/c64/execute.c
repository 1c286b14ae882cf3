/* The 6510 bound to the C64's bus.
 *
 * The fast loop keeps the registers and the clock in locals, fetches straight from a stretch of
 * plain memory, and stops short of anything that is due. From there on instructions are run one
 * at a time, with a look at BA before every read. */
#include "machines/c64/c64.h"

typedef struct m6502_bus {
    c64 *board;
    c64_state *state;
    rt_cycle now;
    uint16_t instruction;
    bool careful;           /* a constant */
    const uint8_t *operand; /* if not, the next byte to fetch */
    unsigned code_size;     /* how far the fast loop's stretch of code is known to be mapped */
    rt_cycle held_from;     /* when the last read began, if BA held it; else 0 */
    rt_cycle looked;        /* for interrupts, if that was early; else 0 */
    rt_cycle nmi_since;     /* of the NMI whose vector it took; else 0 */
} m6502_bus;

/* Lets the rest of the machine see where the processor is. */
RT_INLINE c64 *publish(const m6502_bus *bus)
{
    bus->state->now = bus->now;
    bus->board->instruction = bus->instruction;
    return bus->board;
}

RT_INLINE void wait_for_bus(m6502_bus *bus)
{
    if (!bus->careful)
        return;
    bus->held_from = 0;
    if (bus->now >= bus->state->steal && vic_hold_processor(publish(bus))) {
        bus->held_from = bus->now;
        bus->now = bus->state->now;
    }
}

RT_INLINE uint8_t read_from(m6502_bus *bus, const uint8_t *page, uint16_t address)
{
    uint8_t value =
        RT_LIKELY(page) ? page[address % C64_PAGE_BYTES] : c64_read(publish(bus), address);
    bus->now++;
    return value;
}

RT_INLINE uint8_t bus_read(m6502_bus *bus, uint16_t address, unsigned access)
{
    wait_for_bus(bus);
    if (!(access & M6502_LOW))
        return read_from(bus, bus->board->pages[address / C64_PAGE_BYTES].read, address);
    bus->now++;
    return bus->state->ram[address];
}

RT_INLINE uint8_t bus_fetch(m6502_bus *bus, uint16_t address)
{
    wait_for_bus(bus);
    if (bus->careful)
        return read_from(bus, bus->board->pages[address / C64_PAGE_BYTES].code, address);
    bus->now++;
    return *bus->operand++;
}

RT_INLINE void bus_idle(m6502_bus *bus, uint16_t address)
{
    if (bus->careful)
        bus_fetch(bus, address);
    else
        bus->now++;
}

/* Whether a store takes the slow path. A trap only looks on, and does not send it there. */
RT_INLINE bool is_guarded(const m6502_bus *bus, uint16_t address, uint8_t value, unsigned access)
{
    c64 *board = bus->board;
    unsigned guards = access & M6502_LOW ? 0 : board->guards[address >> 8];
    if (RT_LIKELY(access & M6502_LOW ? address > board->last_low_guarded
                                     : address > C64_PORT && !guards))
        return false;
    if (!(access & M6502_DUMMY) && rt_may_be_trapped(&board->machine.traps, address))
        rt_spring_trap(&board->machine.traps, &publish(bus)->spin, bus->instruction, address,
                       value);
    return address <= C64_PORT || guards & ~C64_GUARD_TRAP;
}

RT_INLINE void bus_write(m6502_bus *bus, uint16_t address, uint8_t value, unsigned access)
{
    c64_state *state = bus->state;
    if (is_guarded(bus, address, value, access)) {
        c64_write(publish(bus), address, value);
        if (address <= C64_PORT || address >= C64_EXPANSION ||
            address / C64_ROM_BYTES == C64_LOW_ROM / C64_ROM_BYTES)
            bus->code_size = 0;
    } else if (!(access & M6502_DUMMY)) {
        if (bus->careful && bus->board->spin.watching)
            rt_spin_store(&bus->board->spin, &state->ram[address]);
        state->by_handler[address] |= state->in_handler;
        state->ram[address] = value;
    }
    bus->now++;
}

#define bus_branch(bus, holds) ((void)(bus), (holds))
#define bus_was_held(bus) ((bus)->held_from != 0)

RT_INLINE void bus_poll_early(m6502_bus *bus)
{
    if (bus->careful)
        bus->looked = bus->now - 2;
}

/* An instruction looks for interrupts before it changes the mask. A CLI or SEI that is held has
 * changed it already, and goes on looking. */
RT_INLINE void bus_on_mask(m6502_bus *bus, const m6502 *cpu, bool was_masked, bool is_pulled)
{
    c64_state *state = bus->state;
    if (cpu->masked && !was_masked)
        state->rules.masked_by = c64_location(bus->board, bus->instruction);
    if (!bus->careful && !c64_irq_is_held(state))
        return;
    bool was_held = !is_pulled && bus->held_from;
    rt_cycle at = was_held && cpu->masked ? bus->held_from - 1 : bus->now - 2;
    state->look =
        (c64_look){bus->now, bus->now - 2, was_masked && !(was_held && !cpu->masked) ? 0 : at};
    c64_attend(bus->board);
}

/* The first instruction at a vector always runs. */
RT_INLINE uint16_t bus_vector(m6502_bus *bus, uint16_t vector)
{
    c64_state *state = bus->state;
    bus->looked = 1;
    c64_run_due(publish(bus), bus->now - 1);
    if (state->nmi_since + 2 > bus->now)
        return vector;
    bus->nmi_since = state->nmi_since;
    state->nmi_since = RT_NEVER;
    return M6502_NMI;
}

RT_INLINE void emit_flow(const m6502_bus *bus, rt_event_kind kind, uint16_t target, uint32_t stack,
                         uint16_t value)
{
    rt_emit(bus->board->machine.observer, (rt_event){.kind = kind,
                                                     .cycle = bus->now - bus->state->origin,
                                                     .location = c64_location(bus->board, target),
                                                     .stack = stack,
                                                     .value = value});
}

RT_INLINE void bus_on_jump(m6502_bus *bus, m6502 *cpu, bool is_computed)
{
    if (is_computed)
        emit_flow(bus, RT_EVENT_JUMP, cpu->pc, m6502_stack_top(cpu), cpu->pc);
    if (RT_UNLIKELY(cpu->pc >= bus->board->checked_from))
        cpu->pc = c64_check_entry(publish(bus), cpu->pc);
}

RT_INLINE void bus_on_call(m6502_bus *bus, m6502 *cpu, uint16_t return_address)
{
    emit_flow(bus, RT_EVENT_CALL, cpu->pc, m6502_stack_top(cpu), return_address);
    if (RT_UNLIKELY((uint16_t)(return_address - bus->instruction) != M6502_LONGEST_BYTES))
        c64_check_break(publish(bus), cpu->pc);
    if (RT_UNLIKELY(cpu->sp / C64_STACK_QUARTER != bus->state->stack_quarter))
        c64_check_stack(publish(bus), cpu->sp);
    bus_on_jump(bus, cpu, false);
}

static RT_NOINLINE void leave_handler(c64 *board, uint32_t slot)
{
    c64_state *state = board->state;
    rt_context context;
    c64_note_context(board, &context);
    rt_spin_spoil(&board->spin);
    rt_watch_return(&board->machine, slot, &context, c64_time(board));
    state->in_handler = state->watch.depth != 0;
}

RT_INLINE void bus_on_return(m6502_bus *bus, const m6502 *cpu, uint32_t slot)
{
    bool may_end_handler = slot >= bus->state->watch.return_stack;
    if (RT_UNLIKELY(may_end_handler)) {
        bus->state->cpu = *cpu;
        c64_check_handler(publish(bus), slot);
    }
    emit_flow(bus, RT_EVENT_RETURN, cpu->pc, slot, cpu->pc);
    if (RT_UNLIKELY(may_end_handler))
        leave_handler(bus->board, slot);
}

RT_INLINE void bus_on_jam(const m6502_bus *bus)
{
    bus->state->jammed = true;
    c64_attend(publish(bus));
}

#include "cpu/m6502/execute.h"

static m6502_bus careful_bus(c64 *board)
{
    c64_state *state = board->state;
    return (m6502_bus){.board = board,
                       .state = state,
                       .now = state->now,
                       .instruction = state->cpu.pc,
                       .careful = true};
}

RT_INLINE bool is_marked(uint8_t mark, uint8_t marked_code, uint8_t code)
{
    return (mark ^ RT_MARK_SEEN) | (marked_code ^ code);
}

void c64_step_carefully(c64 *board)
{
    c64_state *state = board->state;
    const c64_page *page = &board->pages[state->cpu.pc / C64_PAGE_BYTES];
    unsigned offset = state->cpu.pc % C64_PAGE_BYTES;
    uint8_t code = page->code ? page->code[offset] : 0;
    const rt_observer *observer = board->machine.observer;
    rt_location location = page->location + offset;
    if (!state->is_past_mark &&
        is_marked(observer->marks[location], observer->opcodes[location], code))
        c64_on_mark(board, code);
    state->is_past_mark = false;
    m6502 cpu = state->cpu;
    m6502_bus bus = careful_bus(board);
    m6502_execute(&cpu, &bus, fetch_byte(&cpu, &bus));
    if (bus.looked)
        state->look = (c64_look){bus.now, bus.looked, cpu.masked ? 0 : bus.looked};
    state->cpu = cpu;
    state->now = bus.now;
}

/* Returns early at an instruction that needs care. */
void c64_run_fast(c64 *board)
{
    c64_state *state = board->state;
    const rt_observer *observer = board->machine.observer;
    m6502 cpu = state->cpu;
    m6502_bus bus = {.board = board, .state = state, .now = state->now};
    const uint8_t *bytes = NULL;
    const uint8_t *marks = NULL;
    const uint8_t *opcodes = NULL;
    unsigned start = 0;
    while (bus.now < board->deadline) {
        unsigned offset = cpu.pc - start;
        if (RT_UNLIKELY(offset >= bus.code_size)) {
            const c64_page *page = &board->pages[board->pages[cpu.pc / C64_PAGE_BYTES].first];
            start = page->first * C64_PAGE_BYTES;
            offset = cpu.pc - start;
            bytes = page->code;
            marks = &observer->marks[page->location];
            opcodes = &observer->opcodes[page->location];
            bus.code_size = page->count * C64_PAGE_BYTES - (M6502_LONGEST_BYTES - 1);
            if (!bytes || offset >= bus.code_size)
                break;
        }
        if (RT_UNLIKELY(is_marked(marks[offset], opcodes[offset], bytes[offset]))) {
            state->cpu = cpu;
            state->now = bus.now;
            c64_on_mark(board, bytes[offset]);
            bus.now = state->now;
            if (bus.now >= board->deadline) {
                state->is_past_mark = true;
                break;
            }
        }
        bus.instruction = cpu.pc;
        bus.operand = &bytes[offset];
        m6502_execute(&cpu, &bus, fetch_byte(&cpu, &bus));
    }
    state->cpu = cpu;
    state->now = bus.now;
}

void c64_take_interrupt(c64 *board, uint8_t source, rt_cycle requested)
{
    c64_state *state = board->state;
    m6502 *cpu = &state->cpu;
    rt_context context;
    c64_note_context(board, &context);
    rt_spin_spoil(&board->spin);
    m6502_bus bus = careful_bus(board);
    /* Cycles that are stolen on the way in belong to the code that was interrupted, so the
     * interrupt is reported as its last seven. */
    rt_event event = {.kind = RT_EVENT_INTERRUPT, .value = cpu->pc, .detail = source};
    board->machine.traps.is_interrupting = true;
    bus_idle(&bus, cpu->pc);
    bus_idle(&bus, cpu->pc);
    m6502_take_vector(cpu, &bus, source >= C64_NMI_CIA_2 ? M6502_NMI : M6502_IRQ, 0);
    state->now = bus.now;
    state->look = (c64_look){state->now, 0, 0};
    if (bus.nmi_since) {
        source = event.detail = state->nmi_source;
        requested = bus.nmi_since;
    }
    c64_check_interrupt(board, source, requested);

    event.cycle = RT_MAX(state->now - M6502_INTERRUPT_CYCLES, state->stolen_until) - state->origin;
    event.location = c64_location(board, cpu->pc);
    event.stack = m6502_stack_top(cpu);
    rt_watch_interrupt(&board->machine, &event,
                       source == C64_IRQ_RASTER ? c64_line_at(board, requested) : RT_NONE,
                       state->now - requested, &context, false);
    c64_enter_level(board, requested);
    state->in_handler = true;
}

void c64_return(c64 *board)
{
    m6502_bus bus = careful_bus(board);
    bus_idle(&bus, board->state->cpu.pc);
    op_rts(&board->state->cpu, &bus, M6502_IMPLIED, 0);
    board->state->now = bus.now;
}
