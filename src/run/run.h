/* A run: a program on one model with its input, which can be wound back to any field. */
#ifndef RT_RUN_RUN_H
#define RT_RUN_RUN_H

#include "run/input.h"

enum { RT_MAX_SNAPSHOTS = 64 };

typedef struct rt_snapshot {
    void *state;
    void *note; /* whatever the observer keeps of that moment */
} rt_snapshot;

typedef struct rt_run {
    rt_heap *heap;
    rt_machine *machine;
    rt_observer observer;
    rt_input input;
    uint32_t field;      /* the next to run */
    const char *stopped; /* why it cannot go on, or NULL */
    rt_cycle last_cycle; /* no field starts from then on; 0 if only fields are counted */
    uint32_t interval;   /* fields between snapshots */
    uint32_t snapshot_count;
    rt_snapshot snapshots[RT_MAX_SNAPSHOTS];
    /* The state shortly before the last field that was sought, for the next is often close by. */
    void *waypoint;
    uint32_t waypoint_field; /* or 0 */
    /* Of a run that starts from a state: the machine's own clock and field then, and the events
     * that led to its call stack. */
    rt_cycle first_cycle;
    uint32_t first_field;
    RT_ARRAY(rt_event) first_stack;
} rt_run;

/* wrapping.c. Refuses an archive, or what a failed download leaves, whatever its name. */
bool rt_check_unwrapped(const rt_file *file, rt_error *error);
/* The machine that `name` names or, if that is NULL, the one that the file is for. */
const rt_machine_type *rt_choose_machine(const rt_file *file, const char *name, rt_error *error);

/* Powers on. A NULL model is the one that the program asks for. */
rt_run *rt_start_run(rt_heap *heap, const rt_machine_type *type, const rt_media *media,
                     const rt_model *model, rt_error *error);
/* The snapshot of the start of the next field, or NULL if it gets none. When they run out, every
 * other one is given up. */
rt_snapshot *rt_take_snapshot(rt_run *run);
/* The latest that is not after the start of `field`, and the field that it is of. */
const rt_snapshot *rt_snapshot_before(const rt_run *run, uint32_t *field);
/* From now on nothing is skipped, and every picture is drawn. */
void rt_take_no_shortcuts(rt_run *run);
/* False if the program stopped in this field. */
bool rt_run_field(rt_run *run);

/* Memory for one picture, in RGB. */
uint8_t *rt_new_picture(const rt_model *model, rt_heap *heap);

/* Puts back a copy of the machine's state at the start of `field`. */
void rt_restore_state(rt_run *run, const void *state, uint32_t field);
/* Goes to the start of a field that has been run before, unobserved. */
void rt_seek(rt_run *run, uint32_t field);
/* The picture of a field that has been run before: RGB, from `heap`. */
uint8_t *rt_replay_picture(rt_run *run, uint32_t field, rt_heap *heap);

/* screenshot.c. A file with no bytes is one that could not be made. */
rt_file rt_png_of(const rt_model *model, const uint8_t *picture, rt_heap *heap);
rt_file rt_replay_screenshot(rt_run *run, uint32_t field, rt_heap *heap);

#endif
