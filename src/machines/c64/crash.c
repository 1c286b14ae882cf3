/* The signs that a program has crashed, other than a jam. */
#include "core/bytes.h"
#include "machines/c64/c64.h"

enum { BREAK_VECTOR = 0x0316, QUARTERS = 4, RUNAWAY_TURNS = 2 };
/* RAM comes up with stripes of $FF between its zeros. */
enum { BREAK_BYTES = 2, BREAKS_IN_A_ROW = 4, LONGEST_GAP = 16 };

/* A program can use BRK as a call, if it has a handler for it. */
void c64_check_break(c64 *board, uint16_t handler)
{
    c64_state *state = board->state;
    uint16_t at = board->instruction;
    uint8_t next = c64_memory_byte(board, (uint16_t)(at + 1));
    bool slides =
        (uint16_t)(at - state->last_break - BREAK_BYTES) < LONGEST_GAP && (!next || next == 0xFF);
    state->breaks = slides ? state->breaks + 1 : 1;
    state->last_break = at;
    uint16_t own = rt_little_16(&state->ram[BREAK_VECTOR]);
    if (c64_is_firmware(c64_location(board, handler)) && c64_is_firmware(c64_location(board, own)))
        c64_stop(board, RT_CRASHED "it ran into a BRK at $%04X, and has no handler for it%s", at,
                 c64_doubt_firmware(board));
    else if (state->breaks == BREAKS_IN_A_ROW)
        c64_stop(board, RT_CRASHED "it ran into empty memory at $%04X%s", at,
                 c64_doubt_firmware(board));
}

/* A stack that wraps slowly is harmless: many games leave their routines and never return. */
void c64_check_stack(c64 *board, uint8_t stack)
{
    c64_state *state = board->state;
    unsigned quarter = stack / C64_STACK_QUARTER;
    unsigned fall = (state->stack_quarter - quarter) % QUARTERS;
    state->stack_quarter = (uint8_t)quarter;
    state->descents = fall == 1 ? state->descents + 1 : 0;
    if (state->descents > RUNAWAY_TURNS * QUARTERS)
        c64_stop(board,
                 RT_CRASHED "the stack has run away: calls such as that at $%04X have filled it "
                            "twice over in one field",
                 board->instruction);
}
