/* The root counters. The kit holds a reading of the line counter at all times, so that one is never
 * really reset: an offset is added to it instead. */
#include "hardware.h"

enum { INDEX_BITS = 3, COUNTS_DOTS = 0x100, COUNTS_EIGHT_CYCLES = 0x200 };

static unsigned short kit_line_offset;

void kit_start_counter(kit_counter counter)
{
    if (counter == KIT_LINES)
        kit_reset_counter(counter);
    else
        COUNTER_MODE(counter & INDEX_BITS) = counter == KIT_DOTS           ? COUNTS_DOTS
                                             : counter == KIT_EIGHT_CYCLES ? COUNTS_EIGHT_CYCLES
                                                                           : 0;
}

void kit_reset_counter(kit_counter counter)
{
    if (counter == KIT_LINES)
        kit_line_offset = -kit_steady_count(KIT_LINES);
    else
        COUNTER_VALUE(counter & INDEX_BITS) = 0;
}

unsigned kit_read_counter(kit_counter counter)
{
    if (counter == KIT_LINES)
        return (unsigned short)(kit_steady_count(KIT_LINES) + kit_line_offset);
    if (counter == KIT_DOTS)
        return kit_steady_count(KIT_DOTS);
    return (unsigned short)COUNTER_VALUE(counter & INDEX_BITS);
}

unsigned kit_counter_span(kit_counter counter, unsigned earlier)
{
    return (unsigned short)(kit_read_counter(counter) - earlier);
}
