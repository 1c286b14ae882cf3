/* What each call of some functions costs, with its callees, and without interrupts and idle time.
 *
 * Whether a wait was idle is judged only later, so time that may be is queued until then. */
#ifndef RT_ANALYSIS_CALL_TIMER_H
#define RT_ANALYSIS_CALL_TIMER_H

#include "analysis/measurement.h"

typedef struct rt_call_timer rt_call_timer;

/* The nearest timed entry at or below one on the stack, and in the same handler. */
typedef struct rt_timed_below {
    const rt_entry *nearest; /* or NULL */
    rt_cycle entered;        /* these two say which entry that was found for */
    uint32_t path;
} rt_timed_below;

typedef struct rt_call_timers {
    rt_measurement *measured;
    RT_ARRAY(rt_call_timer *) by_function; /* NULL for those that are not timed */
    RT_ARRAY(rt_call_timer *) all;
    rt_timed_below below[RT_MAX_DEPTH + 2]; /* by depth */
} rt_call_timers;

void rt_add_call_timer(rt_call_timers *timers, uint32_t function);
/* For the tracker's `on_charge`. */
void rt_time_calls(rt_call_timers *timers, uint32_t path, rt_cycle until);
/* Takes up the waits that have been judged since. */
void rt_settle_calls(rt_call_timers *timers);
/* While the tracker is at the end of the run. */
void rt_stop_call_timers(rt_call_timers *timers);
/* Fills in what a listing says of calls. False if the function was not timed throughout. */
bool rt_read_call_timer(const rt_call_timers *timers, uint32_t function, rt_listing *listing);

#endif
