/* The region, and the place of the beam. */
#include "port.h"

unsigned char kit_region(void)
{
    return kit_timing_found()->region;
}

unsigned kit_lines_per_field(void)
{
    return kit_timing_found()->lines;
}

unsigned kit_lines_used(void)
{
    unsigned char ticks = kit_ticks;
    unsigned lines = kit_lines_since_tick();
    /* The beam may have been read on either side of a tick. The next is a whole field away. */
    if (ticks != kit_ticks) {
        ++ticks;
        lines = kit_lines_since_tick();
    }
    for (ticks -= kit_seen; ticks; --ticks)
        lines += kit_lines_per_field();
    return lines;
}
