/* The SM83 bound to the Game Boy's bus.
 *
 * The fast loop keeps the registers and the clock in locals, fetches whole instructions from plain
 * memory, and runs to the deadline. An instruction anywhere else, or at the edge of a bank or page,
 * is run by itself with every fetch on the slow path. */
#include "machines/gameboy/gameboy.h"

enum { LONGEST_INSTRUCTION = 3, VECTORS = 0x40, VECTOR_BYTES = 8 };

typedef struct sm83_bus {
    gameboy *gb;
    rt_cycle deadline;
    int64_t left; /* until the deadline */
    int64_t m_cycle;
    const gb_kept *code; /* by address, for the quarter that the processor is in */
    uint32_t instruction;
    bool careful;           /* a constant: fetches take the slow path */
    const uint8_t *operand; /* otherwise, the next byte to fetch */
} sm83_bus;

RT_INLINE rt_cycle bus_now(const sm83_bus *bus)
{
    return bus->deadline - (rt_cycle)bus->left;
}

/* Takes up what the rest of the machine may have changed. */
RT_INLINE void resume(sm83_bus *bus)
{
    bus->deadline = bus->gb->deadline;
    bus->left = (int64_t)(bus->deadline - bus->gb->state.now);
}

/* Lets the rest of the machine see where the processor is. */
RT_INLINE gameboy *publish(const sm83_bus *bus)
{
    bus->gb->state.now = bus_now(bus);
    bus->gb->instruction = bus->instruction;
    return bus->gb;
}

RT_INLINE void bus_idle(sm83_bus *bus)
{
    bus->left -= bus->m_cycle;
}

RT_INLINE bool is_hram(uint16_t address)
{
    return address >= GB_HRAM && address < GB_IO + GB_IE;
}

RT_INLINE unsigned hram_offset(uint16_t address)
{
    return GB_AT_HIGH + address - GB_OAM;
}

RT_INLINE uint8_t read_now(sm83_bus *bus, uint16_t address, unsigned access)
{
    const gameboy *gb = bus->gb;
    const gb_page *page = &gb->pages[address / GB_PAGE_BYTES];
    size_t offset = address % GB_PAGE_BYTES;
    bool may_be_unwritten = access & SM83_ACCESS_STACK;
    if (!(access & SM83_ACCESS_HIGH) &&
        RT_LIKELY(may_be_unwritten ? page->read != NULL : page->writers[offset]))
        return page->read[offset];
    if (address >= GB_IO && gb->state.writers[hram_offset(address)]) /* no register has a writer */
        return gb->state.memory[hram_offset(address)];
    uint8_t value = gb_read(publish(bus), address, access);
    resume(bus);
    return value;
}

RT_INLINE uint8_t bus_read(sm83_bus *bus, uint16_t address, unsigned access)
{
    uint8_t value = read_now(bus, address, access);
    bus_idle(bus);
    return value;
}

RT_INLINE uint8_t bus_fetch(sm83_bus *bus, uint16_t address)
{
    if (bus->careful)
        return bus_read(bus, address, SM83_ACCESS_STACK);
    bus_idle(bus);
    return *bus->operand++;
}

static RT_NOINLINE void mind_store(gameboy *gb, uint16_t address, const uint8_t *byte,
                                   uint8_t value)
{
    const rt_traps *traps = &gb->machine.traps;
    if (rt_may_be_trapped(traps, address))
        rt_spring_trap(traps, &gb->spin, gb->instruction, address, value);
    if (gb->spin.watching)
        rt_spin_store(&gb->spin, byte);
    gb->spin.minds_stores = gb->spin.watching || traps->are_set;
}

RT_INLINE void write_ram(const sm83_bus *bus, uint16_t address, uint8_t *byte, uint8_t *writers,
                         uint8_t value)
{
    gameboy *gb = bus->gb;
    if (RT_UNLIKELY(gb->spin.minds_stores))
        mind_store(publish(bus), address, byte, value);
    *writers |= gb->state.writer;
    *byte = value;
}

RT_INLINE void bus_write(sm83_bus *bus, uint16_t address, uint8_t value, unsigned access)
{
    gameboy *gb = bus->gb;
    const gb_page *page = &gb->pages[address / GB_PAGE_BYTES];
    unsigned offset = address % GB_PAGE_BYTES;
    if (!(access & SM83_ACCESS_HIGH) && RT_LIKELY(page->write)) {
        write_ram(bus, address, &page->write[offset], &page->writers[offset], value);
    } else if (is_hram(address)) {
        offset = hram_offset(address);
        write_ram(bus, address, &gb->state.memory[offset], &gb->state.writers[offset], value);
    } else {
        gb_write(publish(bus), address, value);
        resume(bus);
        bus->code = gb_kept_near(&gb->prefetch, bus->instruction);
    }
    bus_idle(bus);
}

RT_INLINE void bus_step(sm83_bus *bus, uint16_t address)
{
    if (RT_UNLIKELY(address >> 8 == GB_OAM >> 8)) {
        gb_step_in_oam(publish(bus), address);
        resume(bus);
    }
    bus_idle(bus);
}

#define bus_branch(bus, holds) ((void)(bus), (holds))
#define bus_may_wrap(bus) ((bus)->careful)

/* The test keeps a load off the path from one instruction's address to the next's. */
RT_INLINE void bus_on_branch(sm83_bus *bus, const sm83 *cpu)
{
    if (RT_UNLIKELY((cpu->pc ^ bus->instruction) >= GB_QUARTER_BYTES))
        bus->code = gb_kept_near(&bus->gb->prefetch, cpu->pc);
}

RT_INLINE sm83_control *bus_control(sm83_bus *bus)
{
    return &bus->gb->state.control;
}

/* If no interrupt can be taken after this instruction, `ei` need not wait for the next. */
RT_INLINE void bus_on_control(sm83_bus *bus)
{
    gameboy *gb = publish(bus);
    sm83_control *control = &gb->state.control;
    if (control->mode != SM83_RUNNING || gb_pending_interrupts(gb) ||
        bus_now(bus) >= gb->deadline) {
        gb_attend(gb);
        resume(bus);
    } else {
        control->ime |= control->ime_pending;
        control->ime_pending = false;
    }
}

RT_INLINE void emit_flow(sm83_bus *bus, rt_event_kind kind, uint16_t target, uint16_t stack,
                         uint16_t value)
{
    rt_emit(bus->gb->machine.observer, (rt_event){.kind = kind,
                                                  .cycle = bus_now(bus),
                                                  .location = gb_location(bus->gb, target),
                                                  .stack = stack,
                                                  .value = value});
}

RT_INLINE void bus_on_call(sm83_bus *bus, const sm83 *cpu, uint16_t return_address)
{
    bus_on_branch(bus, cpu);
    emit_flow(bus, RT_EVENT_CALL, cpu->pc, cpu->sp, return_address);
    if (RT_UNLIKELY(cpu->sp < GB_WRAM)) {
        gb_check_stack(publish(bus), cpu->sp);
        resume(bus);
    }
}

RT_INLINE void bus_on_jump(sm83_bus *bus, const sm83 *cpu)
{
    bus_on_branch(bus, cpu);
    emit_flow(bus, RT_EVENT_JUMP, cpu->pc, cpu->sp, cpu->pc);
}

static inline const rt_context *note_context(gameboy *gb)
{
    rt_context *context = &gb->context;
    sm83_export(&gb->state.cpu, &context->registers);
    context->banks[GB_WINDOW_ROM] = gb->state.mapper.high_bank;
    context->banks[GB_WINDOW_VRAM] = gb_vram_bank(gb);
    context->banks[GB_WINDOW_WRAM] = gb_wram_bank(gb);
    return context;
}

static RT_NOINLINE void leave_handler(gameboy *gb, uint16_t stack)
{
    const rt_context *context = note_context(gb);
    rt_spin_spoil(&gb->spin);
    gb_run_due(gb, gb->state.now);
    rt_watch_return(&gb->machine, stack, context, gb->state.now);
    gb->state.writer = gb->state.watch.depth ? GB_BY_HANDLER : GB_BY_MAIN;
}

RT_INLINE void bus_on_return(sm83_bus *bus, const sm83 *cpu)
{
    uint16_t stack = (uint16_t)(cpu->sp - 2);
    bus_on_branch(bus, cpu);
    emit_flow(bus, RT_EVENT_RETURN, cpu->pc, stack, cpu->pc);
    if (RT_UNLIKELY(stack >= bus->gb->state.watch.return_stack)) {
        bus->gb->state.cpu = *cpu;
        leave_handler(publish(bus), stack);
        resume(bus);
    }
}

#include "cpu/sm83/execute.h"

static sm83_bus careful_bus(gameboy *gb)
{
    return (sm83_bus){.gb = gb,
                      .deadline = gb->state.now,
                      .m_cycle = gb_m_cycle(gb),
                      .instruction = gb->state.cpu.pc,
                      .careful = true};
}

static RT_NOINLINE void step_carefully(gameboy *gb)
{
    rt_location location = gb_location(gb, gb->state.cpu.pc);
    if (gb->machine.observer->marks[location] != RT_MARK_SEEN)
        gb_on_mark(gb, location, gb_memory_byte(gb, gb->state.cpu.pc));
    sm83 cpu = gb->state.cpu;
    sm83_bus bus = careful_bus(gb);
    uint8_t code = fetch_byte(&cpu, &bus);
    cpu.pc = (uint16_t)(cpu.pc - gb->state.halt_bug);
    gb->state.halt_bug = false;
    sm83_execute(&cpu, &bus, code);
    gb->state.cpu = cpu;
    gb->state.now = bus_now(&bus);
}

/* The bytes of an instruction that lies in plain memory and short of its end, or else NULL. */
static inline const uint8_t *plain_bytes(const gameboy *gb, uint32_t address)
{
    const uint8_t *bytes = gb->pages[address / GB_PAGE_BYTES].read;
    unsigned size = address < GB_VRAM ? GB_ROM_BANK_BYTES : GB_PAGE_BYTES;
    if (bytes && (address & (size - 1)) < size - LONGEST_INSTRUCTION)
        return &bytes[address % GB_PAGE_BYTES];
    if (address >= GB_HRAM && address <= GB_IO + GB_IE - LONGEST_INSTRUCTION)
        return &gb->state.memory[hram_offset(address)];
    return NULL;
}

/* Returns early at an instruction that needs care. */
static void run_fast(gameboy *gb)
{
    sm83 cpu = gb->state.cpu;
    sm83_bus bus = {.gb = gb, .m_cycle = gb_m_cycle(gb)};
    resume(&bus);
    bus.code = gb_kept_near(&gb->prefetch, cpu.pc);
    while (bus.left > 0) {
        const gb_kept *kept = &bus.code[cpu.pc];
        bus.operand = kept->bytes;
        if (RT_UNLIKELY(!kept->is_kept)) {
            bus.operand = plain_bytes(gb, cpu.pc);
            if (!bus.operand)
                break;
            rt_location location = gb_location(gb, cpu.pc);
            if (gb->machine.observer->marks[location] != RT_MARK_SEEN) {
                gb->state.cpu = cpu;
                gb->state.now = bus_now(&bus);
                gb_on_mark(gb, location, *bus.operand);
                resume(&bus);
            } else if (cpu.pc < GB_VRAM) {
                gb_keep_instruction(&gb->prefetch, location, bus.operand);
            }
        }
        bus.instruction = cpu.pc;
        sm83_execute(&cpu, &bus, fetch_byte(&cpu, &bus));
    }
    gb->state.cpu = cpu;
    gb->state.now = bus_now(&bus);
}

void gb_execute(gameboy *gb)
{
    while (gb->state.now < gb->deadline) {
        if (!gb->state.halt_bug)
            run_fast(gb);
        if (gb->state.now < gb->deadline)
            step_carefully(gb);
    }
}

static uint32_t line_of_request(const gameboy *gb, unsigned source)
{
    rt_cycle requested = gb->state.requested[source];
    if (source == GB_IRQ_STAT && gb_lcd_on(gb) && gb->state.now - requested < GB_FIELD_DOTS) {
        /* It comes up to an M-cycle before its line. */
        return gb_beam_at(&gb->state.ppu, requested + 4).line % GB_LINES;
    }
    return source == GB_IRQ_VBLANK ? GB_HEIGHT : RT_NONE;
}

void gb_dispatch_interrupt(gameboy *gb)
{
    gb_state *state = &gb->state;
    sm83 *cpu = &state->cpu;
    const rt_context *context = note_context(gb);
    rt_event event = {.kind = RT_EVENT_INTERRUPT, .cycle = state->now, .value = cpu->pc};
    sm83_bus bus = careful_bus(gb);
    state->control.ime = state->control.ime_pending = false;
    gb->machine.traps.is_interrupting = true;
    bus_idle(&bus);
    bus_idle(&bus);
    bus_step(&bus, cpu->sp);
    push_byte(cpu, &bus, cpu->pc >> 8);
    /* The source is chosen only now, so a push onto IE can cancel it (mooneye's ie_push). */
    gb_run_due(gb, bus_now(&bus));
    unsigned pending = gb_pending_interrupts(gb);
    push_byte(cpu, &bus, cpu->pc & 0xFF);
    event.detail = pending ? (uint8_t)rt_lowest_bit(pending) : 0;
    cpu->pc = pending ? VECTORS + event.detail * VECTOR_BYTES : 0;
    gb_io(gb)[GB_IF] &= ~(pending & 1U << event.detail);
    state->now = bus_now(&bus);

    event.location = gb_location(gb, cpu->pc);
    event.stack = cpu->sp;
    rt_watch_interrupt(&gb->machine, &event, line_of_request(gb, event.detail),
                       state->now - state->requested[event.detail], context, state->just_woke);
    state->rules.habits[state->watch.depth] = (gb_habits){0};
    state->writer = GB_BY_HANDLER;
}
