/* The exchange formats. Each is written as it goes, for a run may have millions of frames. */
#ifndef RT_REPORT_EXPORT_H
#define RT_REPORT_EXPORT_H

#include "report/words.h"

/* Told of a path's call as it starts and as it ends, by the cycle of its frame. */
typedef void rt_flame_listener(void *context, uint32_t path, uint32_t cycle, bool starts);

/* Walks a frame's calls in order, properly nested. An interrupt ends the calls that it interrupts,
 * and they start again after it. */
void rt_walk_flames(const rt_run_result *run, const rt_frame_detail *detail,
                    rt_flame_listener *listener, void *context);
/* With its quotes. */
void rt_write_json_text(const char *text, FILE *out);

/* Each is false if memory ran out. */
bool rt_write_trace(const rt_result *result, const rt_run_result *run, FILE *out);
bool rt_write_speedscope(const rt_result *result, const rt_run_result *run, FILE *out);
bool rt_write_callgrind(const rt_result *result, const rt_run_result *run, FILE *out);
bool rt_write_csv(const rt_result *result, const rt_run_result *run, FILE *out);

#endif
