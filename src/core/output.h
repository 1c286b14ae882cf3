/* Files that are written whole or not at all. Each is made under another name in its folder, and
 * takes its own once all of it is there. A device or a pipe is written as it is. */
#ifndef RT_CORE_OUTPUT_H
#define RT_CORE_OUTPUT_H

#include "core/error.h"

typedef struct rt_output {
    FILE *stream;
    const char *path;
    char target[FILENAME_MAX]; /* where the path leads, through any links */
    char draft[FILENAME_MAX];  /* empty for a device or a pipe */
} rt_output;

/* The path must last until the output is finished. */
bool rt_start_output(rt_output *output, const char *path, rt_error *error);
/* Unless all was written, what was at the path is left as it was. */
bool rt_finish_output(rt_output *output, bool is_written, rt_error *error);

/* Whether a file can be started. Nothing is left behind. Not for a pipe, whose reader it would end.
 */
bool rt_try_output(const char *path, rt_error *error);

bool rt_write_file(const char *path, const void *bytes, size_t size, rt_error *error);

#endif
