/* Handlers of the game's own, a timer that wakes the wait at every phase, and waits with the LCD
 * off.
 */
#include "guest.h"

#define TMA KIT_REGISTER(0xFF06)
#define TAC KIT_REGISTER(0xFF07)
#define LCDC KIT_REGISTER(0xFF40)
#define IE KIT_REGISTER(0xFFFF)

unsigned blanks, timers, refused;

static void on_vblank(void)
{
    ++blanks;
}

static void on_timer(void)
{
    ++timers;
}

void main(void)
{
    unsigned char tries;
    kit_set_handler(kit_on_timer, on_timer);
    kit_start();
    kit_set_handler(kit_on_vblank, on_vblank);
    MARK_MEMORY();
    TMA = 0xA7U; /* 89 steps, which share no factor with a field */
    TAC = 5;
    IE |= 4;
    for (;;) {
        kit_wait();
        if (kit_frames == 20) {
            LCDC = 0;
            for (tries = 0; tries < 7; ++tries)
                refused += !kit_wait() && !kit_step();
            LCDC = 0x91;
        }
    }
}
