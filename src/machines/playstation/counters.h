/* The three root counters, after psx-spx's "Timers" and ps1-tests' timers and timer-dump logs.
 *
 * A counter catches up when it is touched, and at the end of each field. Only one that can
 * interrupt books events. Dots are spread evenly over a line, which starts with its blank. */
#ifndef RT_MACHINES_PLAYSTATION_COUNTERS_H
#define RT_MACHINES_PLAYSTATION_COUNTERS_H

#include "machines/playstation/reading.h"
#include "machines/playstation/video.h"

enum { PS_COUNTERS = 3 };
enum { PS_COUNTER_VALUE = 0, PS_COUNTER_MODE = 4, PS_COUNTER_TARGET = 8, PS_COUNTER_BYTES = 16 };

/* What the counters see of the GPU. */
typedef struct ps_scan {
    ps_video video; /* as it was when this field began */
    uint64_t dots;  /* in a line; so wide that no padding is copied into the state */
} ps_scan;

typedef struct ps_counter {
    rt_cycle synced; /* the time that the rest is right for */
    uint64_t ticks;  /* all that it has ever counted */
    int32_t value;   /* -1 while it is held at 0 for a cycle more */
    uint16_t mode, target;
    bool is_spent; /* it has made the one interrupt that its mode allows */
    bool has_seen_blank;
} ps_counter;

typedef struct ps_counters {
    rt_cycle due;
    ps_scan scan;
    ps_counter each[PS_COUNTERS];
    uint8_t interrupts; /* a bit for each whose request has begun; the caller clears them */
} ps_counters;

void ps_counters_start(ps_counters *counters, ps_scan scan, rt_cycle now);
/* Call at the start of each field, and when the dots change. */
void ps_counters_follow(ps_counters *counters, ps_scan scan, rt_cycle now);
/* Runs the event that is `due`. */
void ps_counters_on_due(ps_counters *counters);
void ps_counter_catch_up(ps_counters *counters, unsigned index, rt_cycle now);
ps_reading ps_counter_read(const ps_counters *counters, unsigned index, uint32_t offset,
                           rt_cycle now);
void ps_counter_take_flags(ps_counters *counters, unsigned index);
void ps_counter_write(ps_counters *counters, unsigned index, uint32_t offset, uint16_t value,
                      rt_cycle now);
/* The ticks after which it shows the same value again. 0 if the program hears of each round by an
 * interrupt, or the beam resets it. */
uint32_t ps_counter_round(const ps_counters *counters, unsigned index);
/* What it counts, in the plural. */
const char *ps_counter_unit(const ps_counters *counters, unsigned index);

#endif
