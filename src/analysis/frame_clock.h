/* The clock of a script that counts frames.
 *
 * It must tell at the start of a field whether that field brings a new frame, so unlike the judge
 * it cannot look ahead. It ticks once for each pass of the program's loop, however long that takes,
 * and once a field while the program waits at length. */
#ifndef RT_ANALYSIS_FRAME_CLOCK_H
#define RT_ANALYSIS_FRAME_CLOCK_H

#include "analysis/tracker.h"

/* All zero is the start of a run. */
typedef struct rt_frame_clock {
    uint64_t next_wait; /* the first that it has not seen */
    uint32_t site;      /* of the last wait that ended a pass */
    uint32_t trusted;   /* for this many more fields, only that site's short waits end one */
    uint32_t busy;      /* fields in a row in which the program has not waited */
    bool is_ahead;      /* it has already ticked for the pass that is running */
    bool has_ticked;    /* for the last field */
} rt_frame_clock;

/* How often it ticks as the next field starts. Call after every field, before any of it is read off
 * the timeline. */
unsigned rt_frame_clock_ticks(rt_frame_clock *clock, const rt_tracker *tracker);

#endif
