/* Starting the tick. */
#include "hardware.h"

void kit_start(void)
{
    KIT_MASK();
    IE |= VBLANK_INTERRUPT;
    KIT_UNMASK();
    /* A request from some earlier VBlank may have been standing. */
    __asm__("nop");
    kit_seen = kit_ticks;
}
