/* The SAM's timing: 119,808 T-states at 6 MHz. */
#include "port.h"

static const kit_timing kit_only_timing = KIT_TIMING(KIT_PAL, 312, 500801UL);

const kit_timing *kit_timing_found(void)
{
    return &kit_only_timing;
}
