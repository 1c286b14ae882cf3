/* Users' files, read whole. */
#ifndef RT_CORE_FILE_H
#define RT_CORE_FILE_H

#include "core/heap.h"

enum { RT_MAX_FILE_BYTES = 64 << 20 };

/* Whether a file is of a format's fixed size, but for the padding that a serial transfer adds. */
static inline bool rt_has_size(size_t size, size_t fixed)
{
    enum { LARGEST_BLOCK = 1024 };
    return size - fixed <= LARGEST_BLOCK;
}

typedef struct rt_file {
    const char *path;
    uint8_t *bytes; /* followed by a zero */
    size_t size;
} rt_file;

bool rt_read_file(rt_heap *heap, const char *path, rt_file *file, rt_error *error);

/* The last part of a path written for either Unix or Windows. */
const char *rt_base_name(const char *path);
/* From the last dot of that part, or the empty end of it. */
const char *rt_extension(const char *path);
/* Turns the separators of a path that a text file gives into those that every system takes. */
char *rt_portable_path(char *path);
/* Where `path` leads from the folder that `file` is in. */
const char *rt_path_beside(rt_heap *heap, const char *file, const char *path);
/* The same, but each part is found in any case, as on Windows, whose separators it takes too. NULL
 * if the path does not lead down from that folder, or a link in it leads out. With a `top`, it may
 * lead anywhere within that folder instead. */
const char *rt_find_within(rt_heap *heap, const char *file, const char *path, const char *top);
/* Ignoring the case of ASCII letters. */
bool rt_same_word(const char *a, const char *b);

#endif
