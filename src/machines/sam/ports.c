/* The ASIC's ports, the drive's, and those of external memory. */
#include "machines/sam/sam.h"

enum { HPEN = 0x100, HIGH_KEYS = 0xE0, EAR = 0x40, RXMIDI = 0x80, DRIVE_PORT_BITS = 7 };
enum { READ_MODIFY_WRITE_CYCLES = 96 };
enum { PAGING_STACK = 2 * Z80_PORTS }; /* out of reach of any real return address */

int sam_source_at(const sam_state *state, uint32_t t, uint32_t *until)
{
    uint32_t frame = t < SAM_FIELD_CYCLES ? 0 : SAM_FIELD_CYCLES;
    uint32_t line = state->line < SAM_ROWS ? SAM_DISPLAY_START + state->line * SAM_LINE_CYCLES : 0;
    if (t - frame < SAM_PULSE_CYCLES || t - line < SAM_PULSE_CYCLES) {
        *until = (t - frame < SAM_PULSE_CYCLES ? frame : line) + SAM_PULSE_CYCLES;
        return t - frame < SAM_PULSE_CYCLES ? SAM_IRQ_FRAME : SAM_IRQ_LINE;
    }
    *until = t < line ? line : SAM_FIELD_CYCLES;
    return -1;
}

static inline uint8_t read_pen(const sam *board, uint16_t port, uint32_t t, uint32_t *until)
{
    uint32_t first = SAM_DISPLAY_START + SAM_SIDE_CYCLES;
    if (sam_is_screen_off(board->state))
        return board->state->held_pens[(port & HPEN) != 0];
    bool is_within = t >= first && t < SAM_DISPLAY_END;
    uint32_t cycle = t % SAM_LINE_CYCLES;
    if (port & HPEN) {
        *until = is_within ? t - cycle + SAM_LINE_CYCLES : t < first ? first : SAM_FIELD_CYCLES;
        return (uint8_t)(is_within ? t / SAM_LINE_CYCLES - SAM_TOP_LINES : SAM_ROWS);
    }
    unsigned colour = 0;
    sam_attributes(board, t + SAM_READ_LEAD, &colour);
    *until = t;
    return (uint8_t)((is_within && cycle >= SAM_SIDE_CYCLES
                          ? (cycle - SAM_SIDE_CYCLES + SAM_READ_LEAD) & 0xFC
                          : 0) |
                     (colour & 1));
}

RT_INLINE uint8_t port_value(const sam *board, uint16_t port, uint32_t *until)
{
    const sam_state *state = board->state;
    uint32_t t = state->t - SAM_READ_LEAD;
    unsigned colour = 0;
    *until = SAM_FIELD_CYCLES;
    switch (port & 0xFF) {
    case SAM_CLUT:
        return read_pen(board, port, t, until);
    case SAM_STATUS: {
        int source = sam_source_at(state, t, until);
        unsigned asking = source < 0               ? 0
                          : source == SAM_IRQ_LINE ? SAM_STATUS_LINE
                                                   : SAM_STATUS_FRAME;
        return (uint8_t)((sam_read_keys(state->buttons, port >> 8) | ~HIGH_KEYS) & ~asking);
    }
    case SAM_LMPR:
        return state->lmpr;
    case SAM_HMPR:
        return state->hmpr;
    case SAM_VMPR:
        return state->vmpr | RXMIDI;
    case SAM_BORDER:
        return (sam_read_keys(state->buttons, port >> 8) & ~HIGH_KEYS) | EAR |
               (state->border & SAM_SCREEN_IS_OFF);
    case SAM_ATTRIBUTES:
        *until = t;
        return sam_attributes(board, t, &colour);
    default:
        return 0xFF;
    }
}

static bool is_drive(uint32_t port)
{
    return (port & 0xFF & ~DRIVE_PORT_BITS) == SAM_DRIVE_PORTS;
}

rt_cell sam_peek_port(const sam *board, uint16_t port)
{
    uint32_t until = 0;
    unsigned low = port & 0xFF;
    return (rt_cell){.location = SAM_AT_PAGING + 1U + (port & 0x1FF),
                     .value = port_value(board, port, &until),
                     .input = low == SAM_STATUS || sam_is_hpen(port)     ? RT_INPUT_LINE
                              : low == SAM_CLUT || low == SAM_ATTRIBUTES ? RT_INPUT_STATUS
                              : low == SAM_BORDER                        ? RT_INPUT_PLAYER
                              : is_drive(port)                           ? RT_INPUT_DEVICE
                                                                         : 0,
                     .is_signal = low == SAM_CLUT || low == SAM_STATUS || low == SAM_BORDER,
                     .selects = low == SAM_LMPR                                         ? 1
                                : low == SAM_HMPR || low == SAM_LEPR || low == SAM_HEPR ? 2
                                                                                        : 0};
}

uint8_t sam_read_port(sam *board, uint16_t port)
{
    sam_state *state = board->state;
    uint32_t until = 0;
    unsigned low = port & 0xFF;
    if (is_drive(port)) {
        rt_spin_read(&board->spin, 0);
        return sam_drive_read(&state->drive, &board->disk, (uint8_t)low, sam_time(board));
    }
    uint8_t value = port_value(board, port, &until);
    rt_spin_read(&board->spin, until);
    if (sam_is_hpen(port)) {
        state->rules.polls[state->watch.depth].pen = value;
        state->rules.polls[state->watch.depth].has_read = true;
    }
    if (low == SAM_STATUS)
        sam_note_status(board);
    if (low == SAM_BORDER && !state->in_handler)
        board->machine.observer->polled = sam_time(board);
    if (low >= SAM_LMPR && low <= SAM_VMPR)
        rt_watch_register_read(&state->watch, Z80_PORTS + low, value, sam_time(board));
    return value;
}

/* The instruction is reported as a call to a function that stands for paging. */
static void report_paging(sam *board, uint32_t started)
{
    enum { OUT_N = 0xD3, OUT_N_CYCLES = 11, OUT_C_CYCLES = 12, BLOCK_CYCLES = 16 };
    sam_state *state = board->state;
    rt_observer *observer = board->machine.observer;
    uint16_t pc = board->instruction;
    uint32_t length = sam_memory_byte(board, pc) == OUT_N                 ? OUT_N_CYCLES
                      : sam_memory_byte(board, (uint16_t)(pc + 1)) & 0x80 ? BLOCK_CYCLES
                                                                          : OUT_C_CYCLES;
    rt_event event = {.kind = RT_EVENT_CALL,
                      .cycle = state->field_start + started,
                      .location = SAM_AT_PAGING,
                      .stack = PAGING_STACK,
                      .detail = true};
    sam_report_waits(board, event.cycle, started + length - state->unhindered);
    rt_emit(observer, event);
    state->unhindered = started + length;
    sam_settle(board);
    event.kind = RT_EVENT_RETURN;
    event.cycle = sam_time(board);
    rt_emit(observer, event);
}

static void hold_pens(sam *board)
{
    uint32_t until = 0;
    uint32_t t = board->state->t - SAM_READ_LEAD;
    board->state->held_pens[0] = read_pen(board, 0, t, &until) & ~1U;
    board->state->held_pens[1] = read_pen(board, HPEN, t, &until);
}

static void set_register(sam *board, uint8_t *held, unsigned port, uint8_t value)
{
    uint8_t always = port == SAM_VMPR ? RXMIDI : 0;
    if (rt_watch_level(&board->state->watch)->read.address == Z80_PORTS + port)
        rt_watch_register_write(sam_settle(board), sam_instruction(board), Z80_PORTS + port,
                                *held | always, value | always, READ_MODIFY_WRITE_CYCLES);
    *held = value & ~always;
}

void sam_write_port(sam *board, uint16_t port, uint8_t value, uint32_t started)
{
    sam_state *state = board->state;
    unsigned low = port & 0xFF;
    if (rt_may_be_trapped(&board->machine.traps, port))
        rt_spring_trap(&board->machine.traps, &board->spin, board->instruction, Z80_PORTS + port,
                       value);
    rt_spin_spoil(&board->spin);
    if (board->machine.picture)
        sam_draw(board, state->t - SAM_READ_LEAD);
    if (low == SAM_CLUT || low == SAM_STATUS || low == SAM_VMPR || low == SAM_BORDER)
        sam_log_video(board, low == SAM_CLUT ? SAM_VIDEO_PALETTE : SAM_VIDEO_REGISTERS,
                      low == SAM_CLUT ? port & 0xFFFU : low, value);
    switch (low) {
    case SAM_LEPR:
    case SAM_HEPR:
    case SAM_LMPR:
    case SAM_HMPR:
        report_paging(board, started);
        set_register(board,
                     low == SAM_LMPR   ? &state->lmpr
                     : low == SAM_HMPR ? &state->hmpr
                     : low == SAM_LEPR ? &state->lepr
                                       : &state->hepr,
                     low, value);
        sam_map_memory(board);
        break;
    case SAM_VMPR:
        hold_pens(board);
        set_register(board, &state->vmpr, low, value);
        sam_map_screen(board);
        break;
    case SAM_BORDER:
        hold_pens(board);
        state->border = value;
        sam_map_screen(board);
        break;
    case SAM_CLUT:
        state->clut[port >> 8 & (SAM_COLOURS - 1)] = value & 0x7F;
        break;
    case SAM_STATUS:
        sam_check_line(board, value);
        state->line = value;
        sam_attend(board);
        break;
    default:
        if (!is_drive(port))
            break;
        sam_drive_write(&state->drive, &board->disk, (uint8_t)low, value, sam_time(board));
        /* A transfer has to mask interrupts. */
        state->rules.taken = state->rules.missed.lost = state->rules.pulse.masking.lost = 0;
    }
}

const char *sam_register_name(uint32_t address)
{
    static const char *const names[] = {"LPEN", "STATUS", "LMPR",     "HMPR",
                                        "VMPR", "MIDI",   "KEYBOARD", "ATTRIBUTES"};
    unsigned low = address & 0xFF;
    if (address < Z80_PORTS || low < SAM_CLUT)
        return address >= Z80_PORTS && is_drive(address) ? "the drive" : NULL;
    return low == SAM_CLUT && address & HPEN ? "HPEN" : names[low - SAM_CLUT];
}
