/* All that needs more of the host than C11 gives. */
#ifndef RT_CORE_HOST_H
#define RT_CORE_HOST_H

#include "core/error.h"

/* Fails unless the path is an ordinary file. */
bool rt_file_size(const char *path, uint64_t *size, rt_error *error);
bool rt_same_file(const char *a, const char *b);

#endif
