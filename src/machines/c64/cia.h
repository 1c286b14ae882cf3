/* The CIA: two timers, the time-of-day clock, the serial register and their interrupt.
 *
 * The timers follow Wolfgang Lorenz's "A Software Model of the CIA6526"; the rest is fitted to
 * VICE-testprogs' CIA and interrupts tests. The older 6526 raises its interrupt a cycle later than
 * the 8521, and can lose timer B's flag to a read. Nothing is wired to CNT, SP or FLAG, and
 * the timers do not count the serial register's own pulses on CNT.
 *
 * The chip catches up when it is touched. `time` is the last cycle that it has been through. */
#ifndef RT_MACHINES_C64_CIA_H
#define RT_MACHINES_C64_CIA_H

#include "core/clock.h"

#include <stdbool.h>

enum {
    CIA_PORT_A,
    CIA_PORT_B,
    CIA_DIRECTION_A,
    CIA_DIRECTION_B,
    CIA_TIMER_A,
    CIA_TIMER_B = 6,
    CIA_TENTHS = 8,
    CIA_HOURS = 11,
    CIA_SERIAL,
    CIA_INTERRUPTS,
    CIA_CONTROL_A,
    CIA_CONTROL_B,
    CIA_REGISTERS
};

enum {
    CIA_FLAG_A = 1,
    CIA_FLAG_B = 2,
    CIA_FLAG_ALARM = 4,
    CIA_FLAG_SERIAL = 8,
    CIA_REQUEST = 0x80
};
enum { CIA_START = 1, CIA_ON_PORT = 2, CIA_TOGGLES = 4, CIA_ONE_SHOT = 8, CIA_FORCE_LOAD = 0x10 };

/* An interrupt line, which is low from `since` up to `until`. */
typedef struct c64_line {
    rt_cycle since, until;
} c64_line;

static inline bool c64_is_low(c64_line line, rt_cycle time)
{
    return line.since <= time && time < line.until;
}

static inline bool c64_is_held_low(c64_line line)
{
    return line.until == RT_NEVER;
}

typedef struct cia_timer {
    uint16_t counter, latch;
    uint8_t control;
    uint8_t stages; /* of its pipeline */
    bool counts_clock;
    bool toggle;
} cia_timer;

typedef struct cia_clock {
    uint8_t time[4], alarm[4], latched[4];
    bool is_latched, matches;
    uint8_t divider;
    uint32_t clock_hz, mains_hz;
    rt_cycle next_tick; /* of the mains; RT_NEVER while it is stopped */
} cia_clock;

/* The last four are histories: bit N is set if that happened N cycles ago. */
typedef struct cia_serial {
    uint8_t data;
    bool is_waiting;    /* `data` has yet to go into the shift register */
    bool is_unfinished; /* CNT is low, as the chip remembers it across a change of direction */
    bool was_clocked;
    uint8_t edges; /* of CNT, left to make */
    uint8_t written, fell, rose, ended;
} cia_serial;

typedef struct c64_cia {
    rt_cycle time;
    bool is_old;
    uint8_t ports[4];
    cia_timer timers[2];
    uint8_t flags, mask;
    uint8_t stages; /* of the interrupt's pipeline */
    uint8_t being_cleared;
    c64_line line;
    cia_serial serial;
    cia_clock clock;
} c64_cia;

void cia_start(c64_cia *cia, bool is_old, uint32_t clock_hz, uint32_t mains_hz);
void cia_run(c64_cia *cia, rt_cycle time);
/* When the line will next go low, if nothing is touched before `horizon`; else some later time. */
rt_cycle cia_next_interrupt(const c64_cia *cia, rt_cycle horizon);
/* When a flag will next be set, or `horizon` if that is sooner. */
rt_cycle cia_next_flag(const c64_cia *cia, rt_cycle horizon);
/* The chip has been run to the cycle of the access. The ports' pins are the board's business. */
uint8_t cia_read(c64_cia *cia, unsigned reg);
void cia_write(c64_cia *cia, unsigned reg, uint8_t value);
/* What the chip drives onto a port. An input is pulled high. */
uint8_t cia_output(const c64_cia *cia, unsigned port);

static inline bool cia_timers_drive_port(const c64_cia *cia)
{
    return (cia->timers[0].control | cia->timers[1].control) & CIA_ON_PORT;
}

/* tod.c. Those that return a bool say whether the alarm has just matched. */
void cia_clock_start(cia_clock *clock, uint32_t clock_hz, uint32_t mains_hz);
bool cia_clock_tick(cia_clock *clock, bool expects_50_hz);
uint8_t cia_clock_read(cia_clock *clock, unsigned part);
bool cia_clock_write(cia_clock *clock, unsigned part, uint8_t value, bool to_alarm, rt_cycle now);

#endif
