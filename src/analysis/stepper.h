/* Tells of the instructions in some ranges as the run is measured, as rt_replay_steps would after.
 *
 * Each of them, and each that can follow one, is given RT_MARK_MACHINE. The tracker's events stay
 * as they would have been. */
#ifndef RT_ANALYSIS_STEPPER_H
#define RT_ANALYSIS_STEPPER_H

#include "analysis/replay.h"

typedef struct rt_stepper rt_stepper;

/* It looks on from now until it is stopped. */
rt_stepper *rt_start_stepper(rt_run *run, const rt_program *program);
void rt_stop_stepper(rt_stepper *stepper);
/* Forgets its filters, for the run is starting over. */
void rt_rewind_stepper(rt_stepper *stepper);

/* Between fields. A filter's `on_first_sight` may be told of an instruction again, and its `end`
 * may be moved down, by rt_cut_steps. */
void rt_add_steps(rt_stepper *stepper, const rt_step_filter *filter);
void rt_cut_steps(rt_stepper *stepper, rt_step_filter *filter, rt_location end);

/* The first field in which anything between two locations ran, or RT_NONE. */
uint32_t rt_first_field_in(const rt_stepper *stepper, rt_location first, rt_location end);

#endif
