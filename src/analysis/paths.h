/* The tree of call paths. Its roots are the main program and the interrupts. */
#ifndef RT_ANALYSIS_PATHS_H
#define RT_ANALYSIS_PATHS_H

#include "analysis/program.h"

/* Past this many, a new call is charged to its caller. */
enum { RT_MAX_PATHS = 200000 };

typedef enum rt_path_kind {
    RT_PATH_CALL,
    RT_PATH_WAIT,        /* its function's time in a wait that is on the timeline */
    RT_PATH_DEVICE_WAIT, /* in any other */
    RT_PATH_STOLEN,
} rt_path_kind;

/* Where code last ran on to, or jumped to, from a path: which it mostly does again. */
typedef struct rt_sequel {
    rt_location location;
    uint32_t parent, path; /* 0 if there has been none */
} rt_sequel;

/* Path 0 is above the roots, and no time is charged to it. A parent comes before its children. */
typedef struct rt_path {
    uint32_t parent;
    uint32_t function;
    uint32_t site; /* of a wait; or the thief */
    uint32_t twin; /* an earlier path through copies of the same functions, or 0 */
    uint8_t kind;
    bool in_handler;
    bool is_zone;
    bool repeats;     /* its function is on the path above it, too */
    bool dispatches;  /* it has jumped to a function through a pointer, as soon as called */
    uint32_t pending; /* cycles that are not on the timeline yet */
    uint32_t tally;   /* its place among those that are not on the timeline yet, plus 1; or 0 */
    uint32_t last_target, last_child; /* the latest call from here */
    rt_sequel sequel;
    uint32_t stolen[RT_MAX_THIEVES]; /* its child for each, or 0 */
    uint64_t calls;
    uint64_t self, idle; /* the idle cycles are part of `self` */
} rt_path;

typedef struct rt_paths {
    rt_heap *heap;
    RT_ARRAY(rt_path) list;
    rt_map children;
    rt_map calls; /* the same, by the location called */
} rt_paths;

static inline uint32_t rt_twin_of(const rt_paths *paths, uint32_t path)
{
    return paths->list.items[path].twin ? paths->list.items[path].twin : path;
}

void rt_start_paths(rt_paths *paths, rt_heap *heap);
/* `what` is a function for a call, a site for a wait, and a thief for stolen cycles. */
uint32_t rt_child_path(rt_paths *paths, uint32_t parent, rt_path_kind kind, uint32_t what);
/* For a call that is not in `calls` yet. */
uint32_t rt_call_path(rt_paths *paths, rt_program *program, uint32_t parent, rt_location target);
uint32_t rt_root_path(rt_paths *paths, uint32_t function, bool is_handler);

#endif
