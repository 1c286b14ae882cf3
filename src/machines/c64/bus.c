/* The slow path of the bus: the chips, and the RAM that the VIC-II or a rule is watching. */
#include "machines/c64/c64.h"

enum { VERDICT = 0xD7FF };

static bool is_io(const c64 *board, uint16_t address)
{
    return c64_location(board, address) - C64_AT_IO < C64_PAGE_BYTES;
}

/* Registers that only the program changes, and that it may change a few bits of. */
static bool can_race(uint16_t address)
{
    unsigned reg = address - C64_IO;
    return reg == VIC_X_HIGH ||
           (reg >= VIC_SPRITE_ENABLE && reg <= VIC_EXPAND_X && reg != VIC_REQUESTS);
}

/* A wait that reads this cannot be skipped, and is quicker when it is not watched. */
static void note_unforeseeable(c64 *board)
{
    enum { UNWATCHED_LINES = 8 };
    if (board->spin.watching)
        board->polls.rewatch = board->state->now + (rt_cycle)UNWATCHED_LINES * board->timing.cycles;
    rt_spin_spoil(&board->spin);
}

/* Reading no flags changes nothing, but within a few cycles of the next. */
static uint8_t read_cia_flags(c64 *board, unsigned chip)
{
    c64_cia *cia = &board->state->cias[chip];
    uint8_t flags = cia_read(cia, CIA_INTERRUPTS);
    if (flags)
        rt_spin_spoil(&board->spin);
    else if (board->spin.watching)
        rt_spin_read(&board->spin, cia_next_flag(cia, cia->time + c64_field_cycles(board)) -
                                       M6502_LONGEST_CYCLES);
    c64_schedule_cia(board, chip);
    return flags;
}

static uint8_t read_cia(c64 *board, unsigned chip, unsigned reg)
{
    c64_state *state = board->state;
    c64_cia *cia = &state->cias[chip];
    if (!chip && reg <= CIA_PORT_B && !state->in_handler)
        board->machine.observer->polled = c64_time(board);
    if (chip && reg == CIA_PORT_A)
        c64_run_wire(board, true);
    if (reg <= CIA_PORT_B && !cia_timers_drive_port(cia))
        return c64_read_port(board, chip, reg);
    c64_sync_cia(board, chip, state->now);
    if (reg == CIA_INTERRUPTS)
        return read_cia_flags(board, chip);
    note_unforeseeable(board);
    return reg <= CIA_PORT_B ? c64_read_port(board, chip, reg) : cia_read(cia, reg);
}

/* The raster's request is booked in a slot, but a collision's cannot be foreseen. None comes until
 * a sprite is shown, which is at most a few cycles before it steals. */
static void foresee_requests(c64 *board)
{
    const c64_vic *vic = &board->state->vic;
    unsigned hits = VIC_ON_SPRITE_HIT | VIC_ON_GRAPHICS_HIT;
    if ((vic->registers[VIC_REQUESTS] & hits) == hits)
        return;
    if (vic->fetching | vic->showing | vic->drawing)
        note_unforeseeable(board);
    else if (vic->registers[VIC_SPRITE_ENABLE])
        rt_spin_read(&board->spin,
                     RT_MAX(board->state->steal, VIC_SPRITE_CYCLES) - VIC_SPRITE_CYCLES);
}

static uint8_t read_vic(c64 *board, uint16_t address)
{
    unsigned reg = address % VIC_MIRROR;
    if (reg != VIC_REQUESTS)
        note_unforeseeable(board);
    if (reg == VIC_RASTER || reg == VIC_CONTROL_1)
        return vic_peek(board, reg, c64_raster_at(board, board->state->now));
    uint8_t value = vic_read(board, reg);
    if (reg == VIC_REQUESTS)
        foresee_requests(board);
    if (can_race(address))
        rt_watch_register_read(&board->state->watch, address, value, c64_time(board));
    return value;
}

uint8_t c64_read(c64 *board, uint16_t address)
{
    c64_state *state = board->state;
    bool is_chip = is_io(board, address) && address < C64_EXPANSION;
    if (is_chip && address < C64_SID)
        return read_vic(board, address);
    if (is_chip && address >= C64_CIA_1)
        return read_cia(board, address >= C64_CIA_2, address % CIA_REGISTERS);
    note_unforeseeable(board);
    if (!is_chip)
        return c64_read_cartridge(board, address);
    if (address < C64_COLOURS)
        return sid_read(&state->sid, address % SID_REGISTERS, state->now);
    return state->colours[address - C64_COLOURS] | (vic_bus_value(board) & 0xF0);
}

static void write_cia(c64 *board, unsigned chip, unsigned reg, uint8_t value)
{
    c64_state *state = board->state;
    if (reg >= CIA_TIMER_A)
        c64_sync_cia(board, chip, state->now);
    cia_write(&state->cias[chip], reg, value);
    if (reg < CIA_TIMER_A) {
        c64_on_port_write(board, chip);
        return;
    }
    state->rules.timer_is_own |=
        !chip && reg < CIA_TIMER_B && !c64_is_firmware(c64_instruction(board));
    c64_schedule_cia(board, chip);
}

static void write_io(c64 *board, uint16_t address, uint8_t value)
{
    enum { READ_TO_WRITE_CYCLES = 16 };
    c64_state *state = board->state;
    if (address < C64_SID) {
        if (can_race(address))
            rt_watch_register_write(&board->machine, c64_instruction(board), address,
                                    vic_peek(board, address % VIC_MIRROR, 0), value,
                                    READ_TO_WRITE_CYCLES);
        vic_write(board, address % VIC_MIRROR, value);
    } else if (address < C64_COLOURS) {
        sid_write(&state->sid, address % SID_REGISTERS, value, state->now);
        if (address == VERDICT)
            state->verdict = value;
    } else if (address < C64_CIA_1) {
        if (state->colours[address - C64_COLOURS] != (value & 15))
            c64_note_screen_write(board, address - C64_COLOURS, true);
        state->colours[address - C64_COLOURS] = value & 15;
    } else if (address < C64_EXPANSION) {
        write_cia(board, address >= C64_CIA_2, address % CIA_REGISTERS, value);
    } else {
        c64_write_cartridge(board, address, value);
    }
}

static RT_NOINLINE void log_write(c64 *board, uint16_t address, uint8_t value)
{
    uint32_t part = RT_NONE;
    if (is_io(board, address))
        part = address < C64_SID                               ? C64_VIDEO_REGISTERS
               : address >= C64_COLOURS && address < C64_CIA_1 ? C64_VIDEO_COLOURS
                                                               : RT_NONE;
    else if ((uint16_t)(address - board->matrix) < C64_MATRIX_BYTES)
        part = C64_VIDEO_SCREEN;
    else if ((uint16_t)(address - board->graphics) < board->graphics_bytes &&
             board->video[address / C64_PAGE_BYTES % 4] ==
                 &board->state->ram[address - address % C64_PAGE_BYTES])
        part = C64_VIDEO_GRAPHICS;
    if (part != RT_NONE)
        rt_log_video_write(board->machine.video,
                           (rt_video_write){c64_time(board), address, value, part});
}

void c64_write(c64 *board, uint16_t address, uint8_t value)
{
    c64_state *state = board->state;
    unsigned guards = board->guards[address >> 8];
    rt_spin_spoil(&board->spin);
    if (RT_UNLIKELY(board->machine.video))
        log_write(board, address, value);
    if (guards & C64_GUARD_MAP && is_io(board, address)) {
        write_io(board, address, value);
    } else if (guards & C64_GUARD_MAP) {
        c64_write_cartridge(board, address, value);
    } else if (address <= C64_PORT) {
        c64_write_port(board, address, value);
    } else {
        state->by_handler[address] |= state->in_handler;
        if (state->ram[address] == value)
            return;
        /* Sprites and the matrix are fetched while the processor is held, so need no catching up.
         */
        if (guards & C64_GUARD_GRAPHICS && (board->machine.picture || state->vic.drawing))
            vic_run(board, state->now);
        if (guards & C64_GUARD_MATRIX)
            c64_note_screen_write(board, address % C64_MATRIX_BYTES, false);
        state->ram[address] = value;
    }
}

/* Traces */

static RT_NOINLINE rt_cell peek_io(const c64 *board, uint16_t address, unsigned line)
{
    const c64_state *state = board->state;
    if (address < C64_SID) {
        unsigned reg = address % VIC_MIRROR;
        bool is_line = reg == VIC_CONTROL_1 || reg == VIC_RASTER;
        bool is_status = reg == VIC_SPRITE_HITS || reg == VIC_GRAPHICS_HITS;
        /* Collisions are not kept up to date, so are left out. */
        uint8_t hidden = is_status             ? 0xFF
                         : reg == VIC_REQUESTS ? VIC_ON_SPRITE_HIT | VIC_ON_GRAPHICS_HIT
                                               : 0;
        return (rt_cell){.value = vic_peek(board, reg, line) & ~hidden,
                         .is_signal = reg == VIC_BORDER,
                         .input = is_line || reg == VIC_REQUESTS ? RT_INPUT_LINE
                                  : is_status                    ? RT_INPUT_STATUS
                                                                 : 0};
    }
    if (address < C64_COLOURS)
        return (rt_cell){.value = state->sid.bus, .input = RT_INPUT_DEVICE};
    if (address < C64_CIA_1)
        return (rt_cell){.value = state->colours[address - C64_COLOURS]};
    if (address >= C64_EXPANSION)
        return (rt_cell){0};
    unsigned chip = address >= C64_CIA_2;
    unsigned reg = address % CIA_REGISTERS;
    c64_cia cia = state->cias[chip];
    if (reg > CIA_PORT_B)
        cia_run(&cia, state->now);
    return (rt_cell){.value =
                         reg <= CIA_PORT_B ? c64_read_port(board, chip, reg) : cia_read(&cia, reg),
                     .input = !chip && reg < CIA_TIMER_A ? RT_INPUT_PLAYER : RT_INPUT_DEVICE};
}

/* Where the KERNAL's tick leaves the keys, for as long as it is running. */
static bool is_kernals_key(const c64 *board, uint16_t address)
{
    enum { LAST_KEY = 0xC5, KEY_DOWN = 0xCB };
    return (address == C64_KEY_COUNT || address == LAST_KEY || address == KEY_DOWN) &&
           c64_is_firmware(c64_location(board, C64_KERNAL)) &&
           board->state->cias[0].mask & CIA_FLAG_A;
}

rt_cell c64_peek(const c64 *board, uint16_t address, unsigned line)
{
    static const uint8_t windows[C64_PAGES] = {[8] = 1, 1, 1, 1, 0, 2, 4, 4};
    rt_location location = c64_location(board, address);
    bool is_ram = location < C64_RAM_BYTES && address > C64_PORT;
    uint8_t window = windows[address / C64_PAGE_BYTES];
    if (!is_io(board, address))
        return (rt_cell){.location = location,
                         .value = c64_byte_at(board, location),
                         .is_ram = is_ram,
                         .input = is_kernals_key(board, address)                ? RT_INPUT_PLAYER
                                  : is_ram && board->state->by_handler[address] ? RT_INPUT_HANDLER
                                                                                : 0,
                         .window = window,
                         .selects = address == C64_PORT ? 7 : 0};
    rt_cell cell = peek_io(board, address, line);
    cell.location = location;
    cell.window = window;
    cell.selects = address == C64_EXPANSION;
    return cell;
}

static rt_cell peek_now(void *machine, uint32_t address)
{
    const c64 *board = machine;
    return c64_peek(board, (uint16_t)address,
                    address / C64_PAGE_BYTES == C64_IO / C64_PAGE_BYTES
                        ? c64_raster_at(board, board->state->now)
                        : 0);
}

void c64_start_trace(c64 *board, rt_trace *trace)
{
    rt_start_trace(trace, &m6502_cpu, board, peek_now);
    m6502_export(&board->state->cpu, &trace->registers);
}

const char *c64_register_name(uint32_t address)
{
    static const char *const names[] = {"$D010", "$D011", "$D012", "$D013", "$D014", "$D015",
                                        "$D016", "$D017", "$D018", "$D019", "$D01A", "$D01B",
                                        "$D01C", "$D01D", "$D01E", "$D01F"};
    uint32_t index = address - (C64_IO + VIC_X_HIGH);
    return index < RT_COUNT(names) ? names[index] : NULL;
}
