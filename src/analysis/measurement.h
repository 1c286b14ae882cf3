/* One pass over a run with everything switched on, and the result that is made of it. */
#ifndef RT_ANALYSIS_MEASUREMENT_H
#define RT_ANALYSIS_MEASUREMENT_H

#include "analysis/frame_clock.h"
#include "analysis/frames.h"
#include "run/run.h"

typedef struct rt_measurement rt_measurement;

/* Something that looks on while the run is measured, and so is spared a replay of it. */
typedef struct rt_rider rt_rider;
struct rt_rider {
    void (*on_start)(rt_rider *rider, rt_measurement *measured); /* of each pass */
    void (*on_field)(rt_rider *rider);                           /* as each ends */
    void (*on_end)(rt_rider *rider);                             /* of the last pass */
};

/* Each is NULL unless the options ask for it. */
enum { RT_WRITERS_RIDER, RT_LISTING_RIDER, RT_RIDERS };
typedef struct rt_riders {
    rt_rider *all[RT_RIDERS];
} rt_riders;

struct rt_measurement {
    rt_heap *heap;
    rt_run *run;
    rt_program *program;
    rt_faults faults;
    rt_messages messages;
    rt_tracker tracker;
    rt_frame_clock clock;
    unsigned ticks; /* of the script's clock, at the start of the next field */
    rt_frames frames;
    const char *cut_short;       /* why the run was ended early, or NULL */
    bool is_partial;             /* that was an interruption */
    RT_ARRAY(uint64_t) by_entry; /* pairs of entry and function, in order */
    rt_riders riders;
};

/* measurement.c. Runs the program for `fields`, starting over if it learns something late. */
rt_measurement *rt_measure(rt_run *run, rt_program *program, uint32_t fields, rt_riders riders,
                           const rt_options *options);

/* The parts of that: a pass from the run's first field, and one field of it, which is false once
 * the program has stopped or the script has ended. */
rt_measurement *rt_start_pass(rt_run *run, rt_program *program);
bool rt_measure_field(rt_measurement *measured);
/* Why the pass must go no further, or NULL. */
const char *rt_limit_reached(const rt_measurement *measured);

/* The frames or, if none were found, the fields. */
static inline const rt_frame_list *rt_measured_frames(const rt_measurement *measured)
{
    const rt_frames *frames = &measured->frames;
    return frames->frames.list.count ? &frames->frames : &frames->fields;
}

/* resume.c. Starts the tracker, with the call stack of the run's state if it has one. */
void rt_start_tracking(rt_measurement *measured);
/* The bytes of a state file of this moment. */
rt_file rt_save_state(const rt_measurement *measured, const rt_media *media, rt_heap *heap);

/* summarise.c. What the result points to comes from `heap`. */
void rt_summarise(rt_measurement *measured, uint32_t declared_pace, rt_heap *heap,
                  rt_run_result *result);
rt_stack rt_stack_of(const rt_measurement *measured, uint32_t path, rt_heap *heap);

/* counts.c. `functions` are by their numbers. */
void rt_summarise_period(const rt_measurement *measured, rt_heap *heap, rt_run_result *result);
void rt_summarise_counts(const rt_measurement *measured, rt_function_result *functions,
                         rt_run_result *result);

/* staleness.c. What shows that the symbols are not of this build, or NULL. */
const char *rt_doubt_symbols(const rt_measurement *measured, rt_heap *heap);

/* device.c */
void rt_summarise_device(const rt_measurement *measured, rt_run_result *result);

/* crash.c. Adds to the summary of a run that crashed why it did, and the finding. */
void rt_explain_crash(rt_measurement *measured, rt_heap *heap, rt_run_result *result);
/* writers.c. `places` has commas between them. The rider is NULL if one is not the program's. */
rt_rider *rt_watch_writers(rt_run *run, const rt_symbols *symbols, const char *places,
                           rt_error *error);
void rt_list_writers(rt_measurement *measured, rt_heap *heap, rt_run_result *result);

/* extras.c. Adds to a summary what the options ask for beyond it, some of it by these riders. */
bool rt_choose_riders(rt_run *run, rt_program *program, const rt_options *options,
                      rt_riders *riders, rt_error *error);
bool rt_add_extras(rt_measurement *measured, const rt_options *options, rt_heap *heap,
                   rt_run_result *result, rt_error *error);
/* frame_detail.c. Replays the frame. */
rt_frame_detail rt_detail_frame(rt_measurement *measured, const rt_run_result *result,
                                uint32_t number, rt_heap *heap);

/* names.c. Text from `heap`, with nothing in it that a terminal would obey. */
const char *rt_printable(rt_heap *heap, const char *text);
void rt_index_functions(rt_measurement *measured);
const char *rt_function_name(const rt_measurement *measured, uint32_t function, rt_heap *heap);
/* Where the next function after this one starts, if that is within reach. */
rt_location rt_function_end(const rt_measurement *measured, uint32_t function);
rt_location rt_furthest_end(const rt_machine *machine, rt_location entry);
rt_where rt_where_is(const rt_measurement *measured, rt_location location, rt_heap *heap);
void rt_disassemble(const rt_machine *machine, rt_location location,
                    char text[RT_INSTRUCTION_TEXT]);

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

/* twins.c. Once the run is over, gives each path its twin. */
void rt_pair_paths(rt_measurement *measured);

#endif
