/* Our own kernel. */
#include "machines/playstation/playstation.h"

void ps_run_trap(ps *board, uint32_t number)
{
    ps_stop(board, "it reached the kernel's routine %u, which we lack", number);
}

const char *ps_routine_name(const rt_machine *machine, rt_location location)
{
    (void)machine;
    return location == 0x80 ? "(exception)" : NULL;
}
