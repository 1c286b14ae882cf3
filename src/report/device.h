/* The device's track in the reports. Each of these says nothing of a machine that has none. */
#ifndef RT_REPORT_DEVICE_H
#define RT_REPORT_DEVICE_H

#include "report/verdict.h"

#include <jansson.h>

extern const char *const rt_bound_keys[RT_BOUNDS];

/* Which of the processor and the device holds a run back; and the same of two runs. */
void rt_tell_bound(rt_audience to, const rt_run_result *run);
void rt_tell_bounds(rt_audience to, const rt_run_result *before, const rt_run_result *after);

void rt_write_device(const rt_page *on);
void rt_write_frame_device(const rt_page *on, const rt_frame_detail *detail);

json_t *rt_device_json(const rt_run_result *run);
json_t *rt_frame_device_json(const rt_run_result *run, const rt_frame_detail *detail);

#endif
