/* The video beam. A field starts with the vertical blank's interrupt. */
#ifndef RT_MACHINES_PLAYSTATION_VIDEO_H
#define RT_MACHINES_PLAYSTATION_VIDEO_H

#include "core/faults.h"

typedef struct ps_video {
    rt_cycle field_start;
} ps_video;

typedef struct ps ps;

void ps_reset_video(ps *board);
void ps_run_video(ps *board, rt_cycle due);
rt_beam ps_beam(const ps *board);

#endif
