/* One pass over a run with everything switched on, and the result that is made of it. */
#ifndef RT_ANALYSIS_MEASUREMENT_H
#define RT_ANALYSIS_MEASUREMENT_H

#include "analysis/frames.h"
#include "analysis/tracker.h"
#include "run/run.h"

typedef struct rt_measurement {
    rt_heap *heap;
    rt_run *run;
    rt_program *program;
    rt_faults faults;
    rt_tracker tracker;
    rt_frames frames;
    RT_ARRAY(uint64_t) by_entry; /* pairs of entry and function, in order */
} rt_measurement;

/* measurement.c. Runs the program for `fields`, starting over if it learns something late. */
rt_measurement *rt_measure(rt_run *run, rt_program *program, uint32_t fields,
                           const rt_options *options);

/* summarise.c. What the result points to comes from `heap`. */
void rt_summarise(rt_measurement *measured, uint32_t declared_pace, rt_heap *heap,
                  rt_run_result *result);

/* names.c. Text from `heap`, with nothing in it that a terminal would obey. */
const char *rt_printable(rt_heap *heap, const char *text);
void rt_index_functions(rt_measurement *measured);
const char *rt_function_name(const rt_measurement *measured, uint32_t function, rt_heap *heap);
/* Where the next function after this one starts. */
rt_location rt_function_end(const rt_measurement *measured, uint32_t function);
rt_where rt_where_is(const rt_measurement *measured, rt_location location, rt_heap *heap);

/* culprit.c */
typedef struct rt_culprit {
    uint32_t path;
    uint64_t excess;
    bool is_usual;
} rt_culprit;

/* `typical` is each path's cost in a typical frame. */
rt_culprit rt_find_culprit(const rt_measurement *measured, const rt_frame_profile *frame,
                           const uint64_t *typical);

/* hot_spot.c. Replays a frame to find the costliest instruction of a function in it, or
 * RT_NOWHERE. */
rt_location rt_find_hot_spot(rt_measurement *measured, const rt_frame *frame, uint32_t function);

#endif
