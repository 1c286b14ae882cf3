/* What a machine notes of its display while a frame is replayed for the beam map. */
#ifndef RT_MACHINES_VIDEO_LOG_H
#define RT_MACHINES_VIDEO_LOG_H

#include "core/clock.h"
#include "core/heap.h"

enum { RT_MAX_VIDEO_PARTS = 4 };

/* A store by the processor, whether or not it changes anything or gets there. */
typedef struct rt_video_write {
    rt_cycle cycle;
    uint32_t address, value;
    uint32_t part; /* among the machine's `video_parts` */
} rt_video_write;

/* A straight move of the beam, on a machine with no raster. Its ends are in the pixels of the
 * model's picture, from the top left. Such a machine's models share their state: its `model` may be
 * changed before `restored`, to see how another would draw the same frame. */
typedef struct rt_stroke {
    rt_cycle cycle;
    uint32_t cycles;
    float from_x, from_y, to_x, to_y;
    bool is_lit;
    bool is_unsafe; /* some units would draw it otherwise */
} rt_stroke;

/* Each list is in the order of its cycles. */
typedef struct rt_video_log {
    rt_heap *heap;
    RT_ARRAY(rt_video_write) writes;
    RT_ARRAY(rt_stroke) strokes;
} rt_video_log;

static inline void rt_log_video_write(rt_video_log *log, rt_video_write write)
{
    *RT_PUSH(log->heap, log->writes) = write;
}

#endif
