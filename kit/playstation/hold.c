/* What makes VSync's wait out of the kit's. */
#include "port.h"

static unsigned char kit_own_pace, kit_own_policy;
static unsigned kit_lines_before;

void kit_hold(int pace)
{
    enum { SLOWEST = 255 };
    kit_lines_before = kit_lines_used();
    kit_own_pace = kit_pace;
    kit_own_policy = kit_policy;
    kit_policy = KIT_HOLD;
    if (pace)
        kit_pace = pace < SLOWEST ? pace : SLOWEST;
}

int kit_end_hold(void)
{
    kit_pace = kit_own_pace;
    kit_policy = kit_own_policy;
    return (int)kit_lines_before;
}
