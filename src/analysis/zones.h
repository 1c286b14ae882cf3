/* Zones: parts of a function that the program has named.
 *
 * A program marks one by calling a routine that only returns: eight bytes of code, then `RtZone:`,
 * the name and a zero. That needs no symbols, and nothing of the machine. The zone is a function,
 * `[name]`, that stands on the stack like a tail call. So it lasts until the next marker in its
 * function, or that function's return, and every report has it. An empty name only ends a zone. */
#ifndef RT_ANALYSIS_ZONES_H
#define RT_ANALYSIS_ZONES_H

#include "analysis/measurement.h"

/* Starts or ends a zone in the function at the top of the stack. False if there is no marker at the
 * location. */
bool rt_pass_zone_marker(rt_tracker *tracker, rt_location marker);

/* Lists the zones among the result's functions. */
void rt_summarise_zones(rt_heap *heap, rt_run_result *result);
/* Fills in each zone's cost in every frame. */
void rt_add_zone_rows(const rt_measurement *measured, rt_heap *heap, rt_run_result *result);

#endif
