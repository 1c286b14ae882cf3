/* The clock. It costs the loop nothing, for it catches up with the fields only when it is read. */
#include "port.h"

static unsigned seconds;
/* When the present second ends, in fields. */
static unsigned long end;
static unsigned short end_fraction;

static void add_second(void)
{
    const kit_timing *timing = kit_timing_found();
    end += timing->rate;
    end_fraction += timing->rate_fraction;
    if (end_fraction < timing->rate_fraction)
        ++end;
}

unsigned kit_seconds(void)
{
    /* Where `unsigned` is wider than 16 bits, it lasts for years, and kit_wraps stays 0. */
    unsigned long fields = (unsigned long)kit_wraps << 16 | kit_fields;
    if (!end)
        add_second();
    while (fields > end) {
        ++seconds;
        add_second();
    }
    return seconds;
}
