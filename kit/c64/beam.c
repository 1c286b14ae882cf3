/* The C64's models, and its beam. */
#include "hardware.h"

/* The clock is 985,248 Hz on PAL, and 1,022,727 Hz on NTSC. */
static const kit_timing kit_pal = KIT_TIMING(KIT_PAL, 312, 501245UL);
static const kit_timing kit_ntsc = KIT_TIMING(KIT_NTSC, 263, 598261UL);
static const kit_timing kit_old_ntsc = KIT_TIMING(KIT_NTSC, 262, 609928UL);

const kit_timing *kit_timing_found(void)
{
    if (kit_last_line == (262 & 0xFF))
        return &kit_ntsc;
    if (kit_last_line == (261 & 0xFF))
        return &kit_old_ntsc;
    return &kit_pal;
}

unsigned kit_lines_since_tick(void)
{
    unsigned char control = VIC_CONTROL;
    unsigned char line = VIC_RASTER;
    /* Bit 8 changes only as the low byte goes to 0. */
    if ((control ^ VIC_CONTROL) & RASTER_BIT_8) {
        control ^= RASTER_BIT_8;
        line = VIC_RASTER;
    }
    if (control & RASTER_BIT_8)
        return line + (256 - KIT_TICK_LINE);
    if (line >= KIT_TICK_LINE)
        return line - KIT_TICK_LINE;
    return line + kit_last_line + (257 - KIT_TICK_LINE);
}
