/* The memory map, the cartridge's banks, and memory as a trace sees it. */
#include "machines/vectrex/vectrex.h"

enum { POLL_STEPS = 12 }; /* from a branch round to the next that has read the flags */

void vectrex_map_memory(vectrex *board)
{
    uint32_t bank = VECTREX_AT_CARTRIDGE + vectrex_state_of(board)->bank * VECTREX_CARTRIDGE_BYTES;
    for (uint32_t page = 0; page < VECTREX_PAGES; page++) {
        uint32_t address = page * VECTREX_PAGE_BYTES;
        uint32_t location = address < VECTREX_CARTRIDGE_BYTES ? bank + address
                            : address < VECTREX_RAM           ? VECTREX_AT_NOTHING
                            : address < VECTREX_VIA           ? VECTREX_AT_RAM
                            : address < VECTREX_BIOS          ? VECTREX_AT_VIA
                                                     : VECTREX_AT_BIOS + address - VECTREX_BIOS;
        board->pages[page] = location - address;
    }
}

/* PB6 is the lowest bit of the bank. With four, the interrupt line is the other. */
void vectrex_follow_lines(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    via *chip = &state->via;
    if (chip->ier)
        via_catch_up(chip, state->now);
    rt_cycle due = chip->ifr & chip->ier ? 0 : via_next_flag(chip, chip->ier);
    if (due != board->irq_due)
        vectrex_attend(board);
    board->irq_due = due;
    unsigned bank = ((via_port_b(chip) & VIA_PB6 ? 1U : 0) | (due ? 2U : 0)) & (board->banks - 1);
    if (bank == state->bank)
        return;
    state->bank = (uint8_t)bank;
    rt_spin_spoil(&board->spin);
    vectrex_attend(board);
    vectrex_map_memory(board);
}

const char *vectrex_register_name(uint32_t address)
{
    static const char *const names[VIA_REGISTERS] = {
        "VIA_port_b",    "VIA_port_a",    "VIA_DDR_b",      "VIA_DDR_a",
        "VIA_t1_cnt_lo", "VIA_t1_cnt_hi", "VIA_t1_lch_lo",  "VIA_t1_lch_hi",
        "VIA_t2_lo",     "VIA_t2_hi",     "VIA_shift_reg",  "VIA_aux_cntl",
        "VIA_cntl",      "VIA_int_flags", "VIA_int_enable", "VIA_port_a_nohs"};
    return address >= VECTREX_VIA && address < VECTREX_BIOS ? names[address % VIA_REGISTERS] : NULL;
}

/* Traces */

static void peek_via(const vectrex *board, via_register which, rt_cell *cell)
{
    const vectrex_state *state = vectrex_state_of(board);
    via copy = state->via;
    cell->value = vectrex_read_via(state, &copy, which);
    cell->is_signal = which == VIA_PORT_B || which == VIA_DDR_A;
    cell->selects = which == VIA_DDR_B && board->banks > 1;
    if (which == VIA_IFR) {
        cell->value ^= board->traced_flags;
        cell->input = board->flags_input;
    } else if (which == VIA_PORT_A) {
        cell->input = RT_INPUT_PLAYER;
    } else if (which == VIA_T2_HIGH && state->has_restart) {
        cell->input = RT_INPUT_STATUS;
    } else if (which >= VIA_T1_LOW && which <= VIA_T2_HIGH) {
        cell->input = RT_INPUT_DEVICE;
    }
}

static rt_cell peek(void *context, uint32_t address)
{
    const vectrex *board = context;
    const vectrex_state *state = vectrex_state_of(board);
    rt_location location = vectrex_location(board, (uint16_t)address);
    rt_cell cell = {.location = location,
                    .value = state->memory[location],
                    .is_ram = location < VECTREX_RAM_BYTES,
                    .window = location >= VECTREX_AT_CARTRIDGE && board->banks > 1};
    if (cell.is_ram && state->by_handler[location])
        cell.input = RT_INPUT_HANDLER;
    if (vectrex_register_name(address))
        peek_via(board, address % VIA_REGISTERS, &cell);
    return cell;
}

/* A hash of where control goes after the branch that the trace is at. */
static uint64_t course_from(rt_trace trace, rt_force force)
{
    uint32_t start = trace.registers.pc;
    uint64_t course = 0;
    rt_step step;
    for (unsigned i = 0; i < POLL_STEPS && rt_trace_step(&trace, i ? RT_UNFORCED : force, &step);
         i++) {
        course = rt_hash(course << 16 | trace.registers.pc);
        if (i && step.address == start)
            return course;
    }
    return 0;
}

/* One register has the flags of the period and of the ramp. Which a loop is after shows in whether
 * it goes otherwise with timer 2's flag the other way. */
static bool polls_period(vectrex *board, const rt_trace *trace)
{
    bool differs = false;
    for (rt_force force = RT_FORCE_TAKEN; force <= RT_FORCE_NOT_TAKEN; force++) {
        uint64_t course = course_from(*trace, force);
        board->traced_flags = VIA_FLAG_T2;
        differs |= course != course_from(*trace, force);
        board->traced_flags = 0;
    }
    return differs;
}

void vectrex_start_trace(vectrex *board, rt_trace *trace)
{
    const vectrex_state *state = vectrex_state_of(board);
    rt_start_trace(trace, &m6809_cpu, board, peek);
    m6809_export(&state->cpu, &trace->registers);
    if (state->sleep == VECTREX_IN_CWAI)
        trace->registers.values[M6809_TRACED_S] += M6809_STATE_BYTES;
    /* Only the run itself looks for waits, and a replay wants no faults. */
    bool is_for_period = board->machine.observer && board->machine.observer->faults &&
                         state->has_restart &&
                         m6809_decode(vectrex_bytes(board, state->cpu.pc), 0).conditional &&
                         polls_period(board, trace);
    board->flags_input = is_for_period ? RT_INPUT_LINE : RT_INPUT_DEVICE;
}
