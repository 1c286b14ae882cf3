/* The places where a program cannot go on. */

#include "machines/sam/sam.h"

enum { NOP = 0x00, EMPTY_ZEROS = 2048, EMPTY_ONES = 16 }; /* more in a row than code has */

static bool is_run(const sam *board, uint8_t code, unsigned length)
{
    for (unsigned i = 0; i < length; i++)
        if (sam_memory_byte(board, (uint16_t)(board->state->cpu.pc + i)) != code)
            return false;
    return true;
}

bool sam_check_crash(sam *board, uint8_t code)
{
    uint16_t pc = board->state->cpu.pc;
    uint32_t in_rom = sam_location(board, pc) - SAM_AT_ROM;
    if (board->is_booting)
        return false;
    if (!in_rom)
        sam_stop(board, RT_CRASHED "it ran to $0000 in the ROM, which resets the machine");
    else if (in_rom < SAM_ROM_BYTES && !board->has_rom && in_rom - Z80_VECTOR > 1)
        sam_stop(board, "it called the ROM at $%04X, and there is none: " SAM_FIRMWARE_CURE, pc);
    else if (code == Z80_RST_38 && pc == Z80_VECTOR)
        sam_stop(board, RT_CRASHED "it ran into empty memory, and `rst $38` is calling itself");
    else if ((code == NOP && is_run(board, code, EMPTY_ZEROS)) ||
             (code == Z80_RST_38 && is_run(board, code, EMPTY_ONES)))
        sam_stop(board, RT_CRASHED "it ran into empty memory at $%04X", pc);
    return board->machine.stopped[0];
}

/* Deep recursion is no crash until it has nowhere to go. */
void sam_check_stack(sam *board, uint16_t sp)
{
    unsigned section = sp / SAM_PAGE_BYTES;
    if (board->sections.write[section] != board->sections.read[section] ||
        sam_location(board, sp) - sam_instruction(board) < 2 * SAM_CALL_REACH)
        sam_stop(board,
                 RT_CRASHED "the stack has run away: %u calls such as that at $%04X, each deeper "
                            "than the last, have brought it to $%04X",
                 board->state->rules.descents, board->instruction, sp);
}

/* Nothing drives the bus as an interrupt is taken, so it reads $FF. */
uint32_t sam_vector_of(const rt_machine *machine, unsigned source)
{
    const z80_rest *rest = &((const sam *)machine)->state->rest;
    (void)source;
    return rest->mode == 2 ? (uint32_t)rest->i << 8 | 0xFF : RT_NONE;
}
