/* The video modes. The BIOS leaves the GPU in that of the console's region. An interlaced field's
 * half line is counted whole. */
#include "hardware.h"

static const kit_timing kit_timings[2][2] = {
    {KIT_TIMING(KIT_NTSC, 263, 598260UL), KIT_TIMING(KIT_NTSC, 263, 599401UL)},
    {KIT_TIMING(KIT_PAL, 314, 497607UL), KIT_TIMING(KIT_PAL, 313, 499995UL)},
};

const kit_timing *kit_timing_found(void)
{
    unsigned status = GPUSTAT;
    return &kit_timings[!!(status & GPU_PAL)][!!(status & GPU_INTERLACED)];
}
