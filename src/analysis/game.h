/* A game that someone is playing: a measurement that goes a field at a time. */
#ifndef RT_ANALYSIS_GAME_H
#define RT_ANALYSIS_GAME_H

#include "analysis/setup.h"

struct rt_game {
    rt_heap *heap;
    rt_setup setup;
    rt_subject subject;
    rt_measurement *measured;
    rt_game_view view;
    rt_buttons down, pressed; /* the latter, since the program last took the buttons */
    rt_frame_clock clock;
    uint64_t cost;       /* of the frame so far */
    uint32_t pace;       /* of the latest frame that has been judged */
    size_t paced_frames; /* as of then */
};

#endif
