/* The rules `counter-wrap` and `counter-reset`.
 *
 * A program measures a span by subtracting one reading of a counter from a later one, as the SDKs'
 * VSync does, or by reading it once between two resets. The last reading that each place took is
 * kept. When one of them has been spoiled, by a whole round or by a reset, the next reading at each
 * place is followed in a trace, to see whether the spoiled one is subtracted from it. */
#ifndef RT_MACHINES_PLAYSTATION_COUNTER_RULES_H
#define RT_MACHINES_PLAYSTATION_COUNTER_RULES_H

#include "core/faults.h"

enum { PS_KEPT_READINGS = 8 };

typedef struct ps_kept_reading {
    uint64_t ticks;           /* that the counter had ever counted */
    uint32_t address, caller; /* of the instruction; both 0 if there is none */
    uint32_t resets, noticed; /* as they then stood */
    uint32_t value;
    /* A bit for each place whose reading has been followed since this one was spoiled. */
    uint32_t followed;
} ps_kept_reading;

typedef struct ps_counter_watch {
    ps_kept_reading readings[PS_KEPT_READINGS];
    uint32_t resets;
    uint32_t noticed; /* rounds that the program has learnt of from the mode's flags */
    /* The last reset, and the first reading after it. */
    uint64_t reset_ticks, first_span;
    rt_location reset_location, first_location;
    rt_beam reset_moment, first_moment;
    uint32_t reset_noticed;
    uint8_t readings_since; /* up to 2 */
    bool was_set_up;        /* it came from writing the mode */
} ps_counter_watch;

typedef struct ps ps;

/* Call each with the counter caught up, and before a write takes effect. */
void ps_watch_counter_read(ps *board, unsigned index, uint16_t value);
void ps_watch_counter_reset(ps *board, unsigned index, bool sets_mode);

#endif
