/* Reading frames, pauses and the split of time off the timeline. */
#ifndef RT_ANALYSIS_FRAMES_H
#define RT_ANALYSIS_FRAMES_H

#include "analysis/judge.h"
#include "analysis/ledger.h"
#include "analysis/result.h"

typedef struct rt_frame {
    rt_cycle start;
    uint32_t cycles, cost;
    uint32_t field, fields; /* it ends in field `field + fields` */
    uint32_t scene;
    uint32_t dropped;
    uint8_t pace;
    bool on_time;    /* it starts from a wait that really waited, and so owes no fields */
    bool raced;      /* its wait slept through a field by mistake */
    bool is_last;    /* the run ended before its wait did... */
    bool unfinished; /* ...or before it reached its wait */
} rt_frame;

typedef struct rt_frame_list {
    RT_ARRAY(rt_frame) list;
    rt_ledger ledger;
} rt_frame_list;

typedef struct rt_frames {
    rt_heap *heap;
    rt_paths *paths;
    rt_judge judge;
    rt_frame_list frames;
    rt_frame_list fields; /* each field as if it were a frame, until a frame is found */
    rt_pauses pauses;
    uint64_t time[RT_TIME_KINDS];
    uint64_t stolen[RT_MAX_THIEVES];
    uint64_t handler_frames[RT_MAX_SOURCES];
    rt_cycle read_until;

    /* The stretch since the last frame wait. */
    rt_frame open;
    bool started;           /* by a frame wait, and not at power-on */
    rt_pause_reason broken; /* what makes it a pause, or RT_NO_PAUSE */
    rt_pauses gap;          /* its fields, in case it is one */
    uint64_t handler_cycles;
    bool display_off; /* in this field */
    bool waiting;     /* as the last span ended */
} rt_frames;

void rt_start_frames(rt_frames *frames, rt_heap *heap, const rt_program *program, rt_paths *paths,
                     rt_timeline *timeline);
/* Reads the spans of the fields before `field`. */
void rt_read_timeline(rt_frames *frames, uint32_t field);
void rt_finish_frames(rt_frames *frames, uint32_t fields);

/* pace.c. Sets each frame's pace and dropped fields. A declared pace of 0 is inferred. */
void rt_set_pace(rt_frame *frames, size_t count, const rt_model *model, uint32_t declared,
                 rt_heap *heap);

#endif
