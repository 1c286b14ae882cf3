/* A run: a program on one model with its input, which can be wound back to any field. */
#ifndef RT_RUN_RUN_H
#define RT_RUN_RUN_H

#include "run/input.h"

enum { RT_MAX_SNAPSHOTS = 64 };

typedef struct rt_run {
    rt_heap *heap;
    rt_machine *machine;
    rt_observer observer;
    rt_input input;
    uint32_t field;      /* the next to run */
    const char *stopped; /* why it cannot go on, or NULL */
    uint32_t interval;   /* fields between snapshots */
    void *snapshots[RT_MAX_SNAPSHOTS];
} rt_run;

/* The machine that `name` names or, if that is NULL, the one that the file is for. */
const rt_machine_type *rt_choose_machine(const rt_file *file, const char *name, rt_error *error);

/* Powers on. A NULL model is the one that the program asks for. */
rt_run *rt_start_run(rt_heap *heap, const rt_machine_type *type, const rt_media *media,
                     const rt_model *model, rt_error *error);
/* Spreads the snapshots over a run of this length. Call before the first field. */
void rt_plan_snapshots(rt_run *run, uint32_t fields);
/* From now on nothing is skipped, and every picture is drawn. */
void rt_take_no_shortcuts(rt_run *run);
/* False if the program stopped in this field. */
bool rt_run_field(rt_run *run);

/* Goes to the start of a field that has been run before, unobserved. */
void rt_seek(rt_run *run, uint32_t field);
/* The picture of a field that has been run before: RGB, from `heap`. */
uint8_t *rt_replay_picture(rt_run *run, uint32_t field, rt_heap *heap);

#endif
