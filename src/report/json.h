/* Results as JSON. */
#ifndef RT_REPORT_JSON_H
#define RT_REPORT_JSON_H

#include "analysis/result.h"

enum { RT_JSON_FORMAT = 1 };

/* Reads back as much of a result as a comparison needs. It is part of `heap`. */
rt_result *rt_read_json(rt_heap *heap, const char *path, rt_error *error);

#endif
