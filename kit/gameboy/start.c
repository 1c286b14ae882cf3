/* Starting the tick. */
#include "hardware.h"

void kit_start(void)
{
    KIT_MASK();
    IE |= VBLANK_INTERRUPT;
    IF &= ~VBLANK_INTERRUPT; /* an earlier VBlank's request may be standing */
    kit_seen = kit_ticks;
    KIT_UNMASK();
}
