/* The Game Boy's timing, and its beam. */
#include "hardware.h"

/* 70,224 dots at 4,194,304 Hz, wherever it was sold. */
static const kit_timing kit_only_timing = KIT_TIMING(KIT_NO_REGION, LINES, 597275UL);

const kit_timing *kit_timing_found(void)
{
    return &kit_only_timing;
}

unsigned kit_lines_since_tick(void)
{
    unsigned char line = LY;
    if (line >= FIRST_BLANK_LINE)
        return (unsigned char)(line - FIRST_BLANK_LINE);
    /* LY reads 0 for most of the last line. */
    if (!line && (STAT & STAT_MODE) == MODE_VBLANK)
        return LINES - 1 - FIRST_BLANK_LINE;
    return (unsigned char)(line + (LINES - FIRST_BLANK_LINE));
}
