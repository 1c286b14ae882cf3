/* --function: one function in full, over the whole run.
 *
 * Its calls and instructions are counted while the run is measured, from when a function that may
 * be the one is found. Only what that has missed is replayed. */
#ifndef RT_ANALYSIS_LISTING_H
#define RT_ANALYSIS_LISTING_H

#include "analysis/call_timer.h"
#include "analysis/stepper.h"

/* listing_rider.c */
rt_rider *rt_watch_function(rt_run *run, const rt_program *program, const char *name);
/* Whether a name is a function's in other letter case, or is its address without its bank. */
bool rt_is_spelt_alike(const char *function, const char *name);
/* Whether a function that ends at `end` holds an inlined one of that name. */
bool rt_holds_inlined(const rt_program *program, uint32_t function, rt_location end,
                      const char *name);
/* Fills in what a listing says of calls. */
void rt_count_calls(rt_measurement *measured, rt_stretch whole, uint32_t function,
                    rt_listing *listing);
/* Each instruction by its offset, from the measurement's heap. Those with no text never ran. */
rt_listed_instruction *rt_count_instructions(rt_measurement *measured, rt_stretch whole,
                                             uint32_t function);

/* listing.c. `index` is among the result's functions. */
rt_listing rt_list_function(rt_measurement *measured, const rt_run_result *result, uint32_t index,
                            rt_heap *heap);

#endif
