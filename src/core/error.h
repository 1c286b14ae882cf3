/* Errors travel as values. */
#ifndef RT_CORE_ERROR_H
#define RT_CORE_ERROR_H

#include "core/compiler.h"
#include "rastertime/rastertime.h"

void rt_set_error(rt_error *error, const char *format, ...) RT_PRINTF(2, 3);

/* Replaces whatever a terminal would obey, or that is not UTF-8, in text that came from a user's
 * file. */
void rt_make_printable(char *text);

/* Sets the message and is false, for `return RT_FAIL(error, ...)`. */
#define RT_FAIL(error, ...) (rt_set_error(error, __VA_ARGS__), false)

#endif
