/* The places where a program cannot go on. */
#include "machines/playstation/playstation.h"

void ps_crash(ps *board)
{
    const uint32_t *control = board->state.cpu.control;
    uint32_t at = control[R3000_EPC] + (control[R3000_CAUSE] >> 31) * R3000_WORD;
    ps_stop(board, RT_CRASHED "exception %u at 0x%08X", control[R3000_CAUSE] >> 2 & 31, at);
}
