/* The system counter and what it clocks: DIV, the timer and the serial port.
 *
 * The counter is a function of the clock, and TIMA catches up when it is touched. The glitches of
 * writes to DIV and TAC, and the M-cycle between overflow and reload, follow Pan Docs' "Timer
 * obscure behaviour" and mooneye's acceptance/timer tests. No cable is plugged in: a transfer on
 * the internal clock receives $FF, and one on the external clock never ends. */
#ifndef RT_MACHINES_GAMEBOY_TIMER_H
#define RT_MACHINES_GAMEBOY_TIMER_H

#include "core/clock.h"

typedef struct gameboy gameboy;

typedef struct gb_timer {
    rt_cycle origin;   /* when the counter was 0; at power-on, before the clock's own 0 */
    rt_cycle synced;   /* the time that `tima` is right for */
    rt_cycle reloaded; /* when TIMA last took TMA */
    unsigned tima;     /* 256 between overflow and reload */
    unsigned serial_bits_left;
} gb_timer;

void gb_timer_start(gameboy *gb, uint16_t counter);
uint8_t gb_timer_read(gameboy *gb, unsigned reg, rt_cycle *stable_until);
void gb_timer_write(gameboy *gb, unsigned reg, uint8_t value);
/* In `stop`, the counter stands at 0. */
void gb_timer_stop(gameboy *gb);
void gb_timer_restart(gameboy *gb);
void gb_timer_on_reload(gameboy *gb, rt_cycle time);
void gb_serial_on_bit(gameboy *gb, rt_cycle time);

#endif
