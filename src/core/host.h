/* All that needs more of the host than C11 gives. */
#ifndef RT_CORE_HOST_H
#define RT_CORE_HOST_H

#include "core/heap.h"

/* Fails unless the path is an ordinary file. */
bool rt_file_size(const char *path, uint64_t *size, rt_error *error);
/* Shows a file in memory without reading it, for as long as the heap lives. An empty file fails. */
bool rt_map_file(rt_heap *heap, const char *path, const uint8_t **bytes, size_t *size,
                 rt_error *error);
/* From the root, through any links. False if there is no such file. */
bool rt_real_path(const char *path, char real[FILENAME_MAX]);
bool rt_same_file(const char *a, const char *b);
bool rt_is_among_files(const char *path, const char *const *others, size_t count);
/* The paths in a folder, in order, then NULL. Of anything else, its own path. */
const char *const *rt_list_files(rt_heap *heap, const char *path);
/* With the folders above it. A failure shows when the folder is used. */
void rt_make_folders(rt_heap *heap, const char *path);

/* Whether a path leads to other than an ordinary file, or to standard output or error. */
bool rt_is_stream(const char *path);
/* A new file that is to replace `target`, whose permissions it takes. Both these set errno. */
FILE *rt_create_file(const char *path, const char *target);
bool rt_replace_file(const char *path, const char *target);

/* Each is NULL if there is none. */
const char *rt_home_folder(void);
const char *rt_data_folder(rt_heap *heap); /* where programs keep a user's data */
const char *rt_folder_of_command(rt_heap *heap, const char *command);

/* Calls `work` for each index below `count`, on all cores. Index 0 runs on the calling thread. */
void rt_run_in_parallel(size_t count, void (*work)(void *context, size_t index), void *context);
/* One thread at a time gets between these, for a library that has static data. Nothing between them
 * may take memory from a heap, for running out would not come back. */
void rt_take_turn(void);
void rt_end_turn(void);

#endif
