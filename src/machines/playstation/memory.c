/* The memory map, and what an access takes.
 *
 * Loads take what psx-spx gives: 1 cycle from the scratchpad, 5 from a register on the chip, 7 from
 * RAM, and on the slow bus what its delay registers say. RAM's refresh is not modelled. Stores go
 * through a queue of four; that one to RAM leaves it in 2 cycles is a guess. A load of the word
 * that was stored last waits for it, for as long as the loop in ps1-tests' dma/chain-looping shows.
 */
#include "machines/playstation/playstation.h"

enum { ON_CHIP_CYCLES = 5, BUS_LEAD_CYCLES = 2 };

/* The delay registers. */
enum { EXPANSION_1 = 2, EXPANSION_3, ROM, SPU, CDROM, EXPANSION_2, COMMON, NO_DELAY };
enum { RECOVERS = 1 << 8, FLOATS = 1 << 10, STROBES_LATE = 1 << 11, IS_WIDE = 1 << 12 };

enum { CDROM_PORTS = 0x1F801800, CDROM_BYTES = 0x10, SPU_PORTS = 0x1F801C00 };

static bool is_mapped(uint32_t address)
{
    enum { KUSEG = 0, KSEG0 = 4, KSEG1 = 5 };
    unsigned segment = address >> 29;
    return segment == KUSEG || segment == KSEG0 || segment == KSEG1;
}

rt_location ps_any_location(uint32_t address)
{
    uint32_t physical = address & PS_PHYSICAL;
    if (!is_mapped(address))
        return PS_AT_NOTHING;
    if (physical < PS_RAM_MIRRORS_END)
        return physical % PS_RAM_BYTES;
    if (physical - PS_SCRATCHPAD < PS_SCRATCHPAD_BYTES && address < PS_UNCACHED)
        return PS_AT_SCRATCHPAD + physical - PS_SCRATCHPAD;
    if (physical - PS_IO < PS_IO_BYTES)
        return PS_AT_IO + physical - PS_IO;
    return physical - PS_ROM < PS_ROM_BYTES ? PS_AT_ROM + physical - PS_ROM : PS_AT_NOTHING;
}

uint32_t ps_address_of(rt_location location)
{
    return location < PS_AT_SCRATCHPAD ? PS_CACHED + location
           : location < PS_AT_IO       ? PS_SCRATCHPAD + location - PS_AT_SCRATCHPAD
           : location < PS_AT_ROM      ? PS_IO + location - PS_AT_IO
                                       : PS_UNCACHED + PS_ROM + location - PS_AT_ROM;
}

static bool is_memory(rt_location location)
{
    return location < PS_AT_IO || location - PS_AT_ROM < (uint32_t)PS_ROM_BYTES;
}

const uint8_t *ps_bytes_at(const ps *board, rt_location location)
{
    if (location < PS_AT_IO)
        return &board->state.memory[location];
    return is_memory(location) ? &board->rom[location - PS_AT_ROM] : NULL;
}

static unsigned delay_register(uint32_t physical)
{
    return physical >= PS_ROM                     ? ROM
           : physical >= PS_EXPANSION_3           ? EXPANSION_3
           : physical >= PS_EXPANSION_2           ? EXPANSION_2
           : physical >= SPU_PORTS                ? SPU
           : physical - CDROM_PORTS < CDROM_BYTES ? CDROM
           : physical < PS_SCRATCHPAD             ? EXPANSION_1
                                                  : NO_DELAY;
}

/* By psx-spx's formula, its first access fitted to ps1-tests. `shift` is where the register has the
 * delay for this direction. */
static unsigned access_cycles(const ps_state *state, uint32_t physical, unsigned bytes,
                              unsigned shift)
{
    unsigned index = delay_register(physical);
    if (index == NO_DELAY)
        return ON_CHIP_CYCLES;
    uint32_t delay = state->delays[index];
    uint32_t common = state->delays[COMMON];
    int recovery = delay & RECOVERS ? (int)(common & 15) - 1 : 0;
    int floating = delay & FLOATS ? (int)(common >> 8 & 15) : 0;
    int least = delay & STROBES_LATE ? (int)(common >> 12 & 15) : 0;
    int access = (int)(delay >> shift & 15) + 2;
    int first = RT_MAX(access + floating + 1 + least, least + 6);
    int further = RT_MAX(access + floating + recovery, least + 2);
    unsigned transfers = delay & IS_WIDE ? (bytes + 1) / 2 : bytes;
    return BUS_LEAD_CYCLES + (unsigned)first + (transfers - 1) * (unsigned)further;
}

unsigned ps_read_cycles(const ps_state *state, uint32_t physical, unsigned bytes)
{
    return access_cycles(state, physical, bytes, 4);
}

static bool is_expansion(uint32_t address)
{
    uint32_t physical = address & PS_PHYSICAL;
    return is_mapped(address) && (physical - PS_EXPANSION_1 < PS_SCRATCHPAD - PS_EXPANSION_1 ||
                                  physical - PS_EXPANSION_3 < PS_ROM - PS_EXPANSION_3);
}

static bool read_elsewhere(ps *board, uint32_t address, unsigned bytes, bool is_peek,
                           ps_reading *reading)
{
    if (ps_location(address) - PS_AT_IO < (uint32_t)PS_IO_BYTES)
        return ps_read_io(board, address & PS_PHYSICAL, bytes, is_peek, reading);
    bool is_control = (address & ~3U) == PS_CACHE_CONTROL;
    *reading = ps_steady(is_control ? board->state.cache_control >> 8 * (address & 3) : UINT32_MAX);
    return is_control || is_expansion(address);
}

r3000_outcome ps_load(ps *board, uint32_t address, unsigned bytes, unsigned overlap,
                      ps_reading *reading)
{
    ps_state *state = &board->state;
    rt_location location = ps_location(address);
    const uint8_t *memory = ps_bytes_at(board, location);
    if (address & (bytes - 1)) {
        state->cpu.control[R3000_BAD_ADDRESS] = address;
        return R3000_BAD_LOAD_ADDRESS;
    }
    if (address >= PS_UNCACHED && location != PS_AT_NOTHING)
        state->now += ps_empty_queue(state, state->now);
    if (location < PS_RAM_BYTES)
        state->now += ps_await_store(state, address, state->now);
    if (is_memory(location)) {
        *reading = ps_steady(0);
        memcpy(&reading->value, memory, bytes);
    } else {
        ps_run_events(board);
        board->accessed = state->now;
        if (!read_elsewhere(board, address, bytes, false, reading))
            return R3000_DATA_BUS_ERROR;
        reading->value &= UINT32_MAX >> (32 - 8 * bytes);
    }
    unsigned cycles = location < PS_RAM_BYTES ? PS_RAM_LOAD_CYCLES
                      : location < PS_AT_IO || address >= PS_CACHE_CONTROL
                          ? 1
                          : ps_read_cycles(state, address & PS_PHYSICAL, bytes);
    state->now += ps_load_stall(cycles, overlap);
    state->counts[PS_COUNT_STALLS] += ps_load_stall(cycles, overlap);
    return R3000_DONE;
}

void ps_shorten_merge(ps *board, const r3000_op *op)
{
    ps_state *state = &board->state;
    uint32_t address = state->cpu.r[op->a] + op->value;
    uint32_t physical = address & PS_PHYSICAL;
    if (ps_location(address) < PS_AT_IO || address >= PS_CACHE_CONTROL)
        return;
    unsigned bytes =
        op->kind == R3000_LWL ? address % R3000_WORD + 1 : R3000_WORD - address % R3000_WORD;
    unsigned spared =
        ps_read_cycles(state, physical, R3000_WORD) - ps_read_cycles(state, physical, bytes);
    state->now -= spared;
    state->counts[PS_COUNT_STALLS] -= spared;
}

static void stale_blocks(ps *board)
{
    board->blocks.are_stale = true;
    ps_attend(board);
}

static void spring_trap(ps *board, uint8_t flags, const uint32_t *stored)
{
    const rt_traps *traps = &board->machine.traps;
    if (flags & PS_IS_TRAPPED && traps->on_store)
        traps->on_store(traps->context, stored ? &(rt_store){.value = *stored} : NULL);
}

static void store_memory(ps *board, rt_location location, unsigned bytes, uint32_t value)
{
    uint8_t *memory = &board->state.memory[location];
    uint8_t *flags = &board->flags[location / R3000_WORD];
    *flags |= board->concerns & PS_BY_HANDLERS;
    if (*flags & PS_IS_CODE && memcmp(memory, &value, bytes) != 0)
        stale_blocks(board);
    if (*flags & PS_IN_FLIGHT && memcmp(memory, &value, bytes) != 0)
        ps_check_dma_race(board, location, bytes);
    memcpy(memory, &value, bytes);
}

void ps_store_memory(ps *board, rt_location location, unsigned bytes, uint32_t value)
{
    store_memory(board, location, bytes, value);
    spring_trap(board, board->flags[location / R3000_WORD], NULL);
}

void ps_ram_changed(ps *board, rt_location location, uint32_t bytes)
{
    uint8_t flags = 0;
    for (uint32_t word = location / R3000_WORD; word * R3000_WORD < location + bytes; word++)
        flags |= board->flags[word];
    if (flags & PS_IS_CODE)
        stale_blocks(board);
    if (flags & PS_IN_FLIGHT)
        ps_check_dma_race(board, location, bytes);
    spring_trap(board, flags, NULL);
}

static bool write_elsewhere(ps *board, uint32_t address, unsigned bytes, uint32_t value)
{
    rt_location location = ps_location(address);
    ps_run_events(board);
    if (location - PS_AT_IO < (uint32_t)PS_IO_BYTES)
        return ps_write_io(board, address & PS_PHYSICAL, bytes, value);
    if (address != PS_CACHE_CONTROL)
        return location != PS_AT_NOTHING || is_expansion(address);
    board->state.cache_control = value;
    ps_unready_blocks(&board->blocks);
    return true;
}

r3000_outcome ps_store(ps *board, uint32_t address, unsigned bytes, uint32_t value)
{
    ps_state *state = &board->state;
    rt_location location = ps_location(address);
    if (state->cpu.control[R3000_SR] & R3000_SR_ISOLATE && address < PS_UNCACHED) {
        ps_store_isolated(board, address, value);
        return R3000_DONE;
    }
    spring_trap(board, board->flags[location / R3000_WORD], &value);
    if (location < PS_AT_IO)
        store_memory(board, location, bytes, value);
    else if (!write_elsewhere(board, address, bytes, value))
        return R3000_DATA_BUS_ERROR;
    if (location - PS_AT_SCRATCHPAD < (uint32_t)PS_SCRATCHPAD_BYTES || address == PS_CACHE_CONTROL)
        return R3000_DONE;
    if (address >= PS_UNCACHED)
        state->now += ps_empty_queue(state, state->now);
    unsigned cycles = location < PS_RAM_BYTES
                          ? PS_RAM_STORE_CYCLES
                          : access_cycles(state, address & PS_PHYSICAL, bytes, 0) - BUS_LEAD_CYCLES;
    state->now += ps_queue_store(state, address, state->now, cycles);
    return R3000_DONE;
}

static RT_NOINLINE rt_cell peek_elsewhere(ps *board, uint32_t address, rt_location location)
{
    ps_reading reading;
    bool answers = read_elsewhere(board, address, 1, true, &reading);
    return (rt_cell){.location = location,
                     .value = answers ? (uint8_t)reading.value : 0,
                     .input = location == PS_AT_NOTHING ? 0 : ps_input_of(address & PS_PHYSICAL)};
}

rt_cell ps_peek(void *machine, uint32_t address)
{
    ps *board = machine;
    rt_location location = ps_location(address);
    if (!is_memory(location))
        return peek_elsewhere(board, address, location);
    uint8_t flags = board->flags[location / R3000_WORD];
    return (rt_cell){.location = location,
                     .value = *ps_bytes_at(board, location),
                     .is_ram = location < PS_AT_IO,
                     .input = flags & PS_BY_CLOCK    ? RT_INPUT_HANDLER
                              : flags & PS_BY_DEVICE ? RT_INPUT_DEVICE
                                                     : 0};
}
