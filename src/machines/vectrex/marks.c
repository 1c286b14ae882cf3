/* What happens just before a marked instruction runs: crashes, and the skipping of waits. */
#include "machines/vectrex/vectrex.h"

#include "machines/marks.h"

#include <string.h>

enum { EMPTY_BYTES = 16 }; /* more of $00 or $FF in a row than code has */
enum { BITA = 0x95, BITB = 0xD5, BACK = 0xFC, PASS_CYCLES = 7 }; /* of a poll of the flags */

/* How many bytes there are from a location to the end of what the file or the chip fills. */
static uint32_t bytes_left(const vectrex *board, rt_location location)
{
    if (location < VECTREX_AT_BIOS)
        return location < VECTREX_RAM_BYTES ? VECTREX_RAM_BYTES - location : 0;
    if (location < VECTREX_AT_CARTRIDGE)
        return VECTREX_AT_CARTRIDGE - location;
    uint32_t address = (location - VECTREX_AT_CARTRIDGE) % VECTREX_CARTRIDGE_BYTES;
    return board->bank_bytes - RT_MIN(address, board->bank_bytes);
}

static bool is_empty(const uint8_t *bytes, uint32_t left)
{
    return (*bytes == 0x00 || *bytes == 0xFF) && left >= EMPTY_BYTES &&
           memcmp(bytes, bytes + 1, EMPTY_BYTES - 1) == 0;
}

static void check_crash(vectrex *board, rt_location location)
{
    uint16_t pc = board->instruction;
    const uint8_t *bytes = vectrex_bytes(board, pc);
    uint32_t left = bytes_left(board, location);
    if (vectrex_is_bios(location) && (uint16_t)(pc - VECTREX_VIA) < board->slow_bytes)
        vectrex_stop_for_bios(board, pc, true);
    else if (left < M6809_LONGEST_BYTES && left < m6809_decode(bytes, pc).length)
        vectrex_stop(board, RT_CRASHED "it ran to $%04X, where there is no %s", pc,
                     pc < VECTREX_CARTRIDGE_BYTES ? "more of the cartridge" : "memory");
    else if (is_empty(bytes, left))
        vectrex_stop(board, RT_CRASHED "it ran into empty memory at $%04X", pc);
}

/* Nearly every wait is `bita <IFR` or `bitb <IFR` and a `beq` back to it. */
static bool is_flag_poll(const vectrex *board, const uint8_t *branch)
{
    return branch[0] == M6809_BEQ && branch[1] == BACK &&
           board->instruction % VECTREX_PAGE_BYTES >= 2 &&
           (branch[-2] == BITA || branch[-2] == BITB) &&
           (vectrex_state_of(board)->cpu.dp << 8 | branch[-1]) == VECTREX_VIA + VIA_IFR;
}

/* That needs no watching. A whole pass is left to run before the deadline, and that sets the flags.
 */
static bool skip_flag_poll(vectrex *board, const uint8_t *branch)
{
    vectrex_state *state = vectrex_state_of(board);
    if (!is_flag_poll(board, branch) || state->ramp.is_unpolled)
        return false;
    uint8_t flags = branch[-2] == BITA ? state->cpu.a : state->cpu.b;
    if (flags & (state->via.ifr | VIA_FLAG_ANY))
        return false;
    rt_cycle limit = RT_MIN(via_next_flag(&state->via, flags),
                            board->deadline - RT_MIN(board->deadline, PASS_CYCLES));
    if (limit > state->now)
        state->now += (limit - state->now - 1) / PASS_CYCLES * PASS_CYCLES;
    rt_spin_spoil(&board->spin);
    return true;
}

static void skip_passes(vectrex *board, rt_location location)
{
    vectrex_state *state = vectrex_state_of(board);
    bool is_same = memcmp(&board->spin_cpu, &state->cpu, sizeof state->cpu) == 0;
    if (board->spin.watching && board->spin.location != location)
        return;
    state->now += rt_spin_pass(&board->spin, location, is_same, state->now, board->deadline);
    board->spin_cpu = state->cpu;
    board->watches_stores |= board->spin.watching;
}

/* No observer marks the waits of the title screens. */
static void skip_boot_poll(vectrex *board, const uint8_t *branch, const rt_arrival *arrival)
{
    board->machine.observer->marks[arrival->location] |= RT_MARK_MACHINE;
    if (arrival->taken)
        skip_flag_poll(board, branch);
}

bool vectrex_on_mark(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    const rt_observer *observer = board->machine.observer;
    rt_location location = vectrex_instruction(board);
    const uint8_t *bytes = &state->memory[location];
    if (!(observer->marks[location] & RT_MARK_SEEN) || observer->opcodes[location] != *bytes) {
        if (board->is_booting && location >= VECTREX_AT_CARTRIDGE)
            return false;
        check_crash(board, location);
        if (board->machine.stopped[0])
            return false;
    }
    rt_arrival arrival = {state->now, location, state->cpu.s, *bytes,
                          m6809_will_branch(&state->cpu, bytes)};
    rt_passage passage = rt_pass_mark(&board->machine, &arrival);
    if (passage == RT_LEAVES)
        rt_spin_leave(&board->spin);
    else if (passage == RT_STAYS && board->machine.may_skip && !skip_flag_poll(board, bytes))
        skip_passes(board, location);
    else if (board->is_booting && is_flag_poll(board, bytes))
        skip_boot_poll(board, bytes, &arrival);
    return true;
}
