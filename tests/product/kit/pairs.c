/* The wait, for every value of the interrupt's byte and of the loop's. No interrupt is started. */
#include "guest.h"

unsigned right, wrong, rounds;

static unsigned char seen, gap, ticks;
static unsigned fields, dropped;

void main(void)
{
    kit_is_running = 1;
    do {
        ticks = seen;
        do {
            kit_seen = seen;
            kit_ticks = ticks;
            kit_pace = gap != 0; /* with no tick, a wait for one would never end */
            fields += gap;
            dropped += gap - kit_pace;
            if (kit_wait() == gap && kit_seen == ticks && kit_ticks == ticks &&
                kit_fields == fields && kit_dropped == dropped)
                ++right;
            else
                ++wrong;
            ++ticks;
        } while (++gap);
        ++rounds;
    } while (++seen);
    MARK_MEMORY();
    for (;;)
        continue;
}
