/* Closer looks at a run that has been measured, by running parts of it again from its snapshots.
 *
 * Each leaves the machine and the tracker somewhere in the run, so read what is wanted of their
 * last state first. */
#ifndef RT_ANALYSIS_REPLAY_H
#define RT_ANALYSIS_REPLAY_H

#include "analysis/measurement.h"

/* A snapshot that a replay leaves at the start of its stretch's field. Later replays start from it,
 * if it is nearer than the run's own. All zero is none. */
typedef struct rt_bookmark {
    uint32_t field;
    rt_snapshot snapshot;
} rt_bookmark;

/* A stretch of a run, by the machine's clock. It starts in `field`. */
typedef struct rt_stretch {
    uint32_t field;
    rt_cycle from, to;
    rt_bookmark *bookmark; /* or NULL */
} rt_stretch;

static inline rt_stretch rt_stretch_of(const rt_frame *frame)
{
    return (rt_stretch){frame->field, frame->start, frame->start + frame->cycles, NULL};
}

/* Keeps the tracker as it is now, with the snapshot of this moment. */
void rt_note_tracker(rt_measurement *measured, rt_snapshot *snapshot);

/* Goes to the start of the stretch's field, unobserved. */
void rt_seek_stretch(rt_run *run, rt_stretch stretch);

/* The cycles of `measured->tracker` from its `now` to `until` go to `path`. */
typedef void rt_slice_listener(void *context, uint32_t path, rt_time_kind kind, rt_cycle until);

/* Tells of every cycle from the snapshot before the stretch to the end of the field that it ends
 * in, in order, with the tracker's stack as it was. Returns where the beam was as the stretch's
 * field began. */
rt_beam rt_replay_slices(rt_measurement *measured, rt_stretch stretch, rt_slice_listener *listener,
                         void *context);

/* One instruction has run. Its cycles leave out those that were stolen from it. */
typedef void rt_step_listener(void *context, rt_location location, rt_cycle start, uint32_t cycles);

typedef struct rt_step_filter {
    rt_location first, end;
    bool with_waits; /* loops that may be frame waits too, which is slow */
    /* Called, if not NULL, when each instruction is about to run for the first time. */
    void (*on_first_sight)(void *context, const rt_instruction *instruction, bool is_wait);
    rt_step_listener *on_step;
    void *context;
    void (*on_field)(void *context); /* if not NULL, as each ends */
    /* If not NULL, told of stolen cycles in the stretch, no later than their instruction's end. */
    void (*on_theft)(void *context, rt_cycle start, uint32_t cycles);
} rt_step_filter;

/* Whether a location is in a loop that may be a frame wait. */
bool rt_may_be_idle(const rt_program *program, rt_location location);
bool rt_ends_instruction(const rt_event *event);

/* Tells of each instruction between two locations that starts within the stretch. */
void rt_replay_steps(rt_measurement *measured, rt_stretch stretch, const rt_step_filter *filter);
/* The same for a function's instructions, in each page that has a copy of it. `entry` is that
 * copy's meanwhile, and the function's own afterwards. */
void rt_replay_copies(rt_measurement *measured, rt_stretch stretch, uint32_t function,
                      rt_step_filter filter, rt_location *entry);

/* frame_detail.c. As rt_detail_frame, for any stretch. With `is_whole`, it has nodes too for the
 * paths that run in a typical frame and not in this one. */
rt_frame_detail rt_detail_stretch(rt_measurement *measured, const rt_run_result *result,
                                  const rt_frame *frame, rt_bookmark *bookmark, bool is_whole,
                                  rt_heap *heap);

/* listing.c. Fills in an instruction's place and label. */
void rt_place_instruction(const rt_measurement *measured, rt_location location,
                          rt_listed_instruction *listed, rt_heap *heap);

#endif
