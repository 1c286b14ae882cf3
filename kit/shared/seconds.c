/* The clock. It costs the loop nothing, for it catches up with the fields only when it is read. */
#include "port.h"

static unsigned kit_whole_seconds;
/* When the present second ends, in fields. */
static unsigned long kit_end;
static unsigned short kit_end_fraction;

static void kit_add_second(void)
{
    const kit_timing *timing = kit_timing_found();
    kit_end += timing->rate;
    kit_end_fraction += timing->rate_fraction;
    if (kit_end_fraction < timing->rate_fraction)
        ++kit_end;
}

unsigned kit_seconds(void)
{
    /* Where `unsigned` is wider than 16 bits, it lasts for years, and kit_wraps stays 0. */
    unsigned long fields = (unsigned long)kit_wraps << 16 | kit_fields;
    if (!kit_end)
        kit_add_second();
    while (fields > kit_end) {
        ++kit_whole_seconds;
        kit_add_second();
    }
    return kit_whole_seconds;
}
