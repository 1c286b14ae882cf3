/* Reading frames, pauses and the split of time off the timeline. */
#ifndef RT_ANALYSIS_FRAMES_H
#define RT_ANALYSIS_FRAMES_H

#include "analysis/judge.h"
#include "analysis/leader.h"
#include "analysis/ledger.h"
#include "analysis/result.h"

typedef struct rt_frame_list {
    RT_ARRAY(rt_frame) list;
    rt_ledger ledger;
    uint64_t opened[RT_TIME_IDLE]; /* the run's split of time when the open one started */
    uint64_t opened_counts[RT_MAX_COUNTS];
    rt_sheets sheets; /* one for each, if the machine has a device */
    rt_worksheet open_sheet;
} rt_frame_list;

/* What the machine has counted of a path: in all, in frames, and since the last frame wait. */
typedef struct rt_path_count {
    uint64_t all, in_frames, open;
} rt_path_count;

/* Of one kind of count. */
typedef struct rt_path_counts {
    RT_ARRAY(rt_path_count) by_path; /* up to the last that has any */
    RT_ARRAY(uint32_t) open;         /* the paths that have some since the last frame wait */
} rt_path_counts;

typedef struct rt_frames {
    rt_heap *heap;
    rt_paths *paths;
    rt_judge judge;
    rt_leader leader;
    rt_frame_list frames;
    rt_frame_list fields; /* each field as if it were a frame, until a frame is found */
    rt_pauses pauses;
    uint64_t time[RT_TIME_KINDS];
    uint64_t stolen[RT_MAX_THIEVES];
    uint64_t counts[RT_MAX_COUNTS];
    rt_path_counts path_counts[RT_MAX_COUNTS];
    uint32_t period; /* of the last span */
    uint64_t handler_frames[RT_MAX_SOURCES];
    rt_cycle first_cycle, read_until;
    RT_ARRAY(uint8_t) roles; /* of every wait that has been read, by its number */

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
/* What a path's own cycles are, in this field and during a wait that has this role. */
rt_time_kind rt_kind_of_time(rt_frames *frames, const rt_path *path, rt_role role, uint32_t field);

/* pace.c. Sets each frame's pace and dropped fields. A declared pace of 0 is inferred. */
void rt_set_pace(rt_frame *frames, size_t count, const rt_model *model, uint32_t declared,
                 rt_heap *heap);

#endif
