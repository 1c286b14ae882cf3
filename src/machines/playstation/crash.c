/* The places where a program cannot go on. */
#include "machines/playstation/playstation.h"

enum { EMPTY_WORDS = 512 }; /* more `nop`s in a row than code has */

void ps_note_failure(ps *board, r3000_outcome exception, uint32_t word)
{
    ps_state *state = &board->state;
    r3000_op op = r3000_decode(word);
    state->failure = (ps_failure){.cycle = state->now,
                                  .exception = exception,
                                  .instruction = state->cpu.pc,
                                  .word = word,
                                  .address = state->cpu.r[op.a] + op.value};
}

static const char *reason_for_break(uint32_t word)
{
    enum { DIVISION_BY_ZERO = 7 }; /* the code that compilers use, in either half of the field */
    bool is_division =
        (word >> 16 & 0x3FF) == DIVISION_BY_ZERO || (word >> 6 & 0x3FF) == DIVISION_BY_ZERO;
    return is_division ? ", which follows a division by zero," : "";
}

void ps_crash(ps *board)
{
    const ps_failure *failure = &board->state.failure;
    uint32_t at = failure->instruction;
    r3000_op op = r3000_decode(failure->word);
    const char *verb = r3000_reads_memory(&op) ? "read" : "wrote to";
    if (board->machine.stopped[0])
        return;
    board->machine.failed_at = failure->cycle;
    board->machine.has_failed_instruction =
        failure->word && failure->exception != R3000_RESERVED_INSTRUCTION;
    if (!failure->word)
        ps_stop(board, RT_CRASHED "it jumped to $%08X, where no code can run", at);
    else if (failure->exception == R3000_DEBUG_BREAK)
        ps_stop(board, RT_CRASHED "the instruction at $%08X met a breakpoint with no handler", at);
    else if (failure->exception == R3000_DATA_BUS_ERROR)
        ps_stop(board, RT_CRASHED "the instruction at $%08X %s $%08X, where there is nothing", at,
                verb, failure->address);
    else if (failure->exception <= R3000_BAD_STORE_ADDRESS)
        ps_stop(board, RT_CRASHED "the instruction at $%08X %s $%08X, which is not aligned", at,
                verb, failure->address);
    else if (failure->exception == R3000_BREAKPOINT)
        ps_stop(board, RT_CRASHED "the `break` at $%08X%s has no handler", at,
                reason_for_break(failure->word));
    else if (failure->exception == R3000_OVERFLOW)
        ps_stop(board, RT_CRASHED "the signed sum at $%08X overflowed", at);
    else if (failure->exception == R3000_UNUSABLE)
        ps_stop(board, RT_CRASHED "the instruction at $%08X is for coprocessor %u, which is %s", at,
                failure->word >> 26 & 3,
                (failure->word >> 26 & 3) == 2 ? "not enabled" : "not there");
    else
        ps_stop(board, RT_CRASHED "$%08X, at $%08X, is not an instruction", failure->word, at);
}

bool ps_check_wreck(ps *board, const ps_block *block)
{
    const uint8_t *memory = board->state.memory;
    rt_location end = RT_MIN(block->location + EMPTY_WORDS * R3000_WORD, PS_RAM_BYTES);
    rt_location at = block->location;
    while (at < end && !ps_word(&memory[at]))
        at += R3000_WORD;
    if (board->is_booting || block->location >= PS_RAM_BYTES)
        return false;
    if (block->location < PS_FIRST_VECTOR)
        ps_stop(board, RT_CRASHED "it jumped to $%08X, as through a null pointer", block->address);
    else if (at == end)
        ps_stop(board, RT_CRASHED "it ran into empty memory at $%08X", block->address);
    return board->machine.stopped[0];
}
