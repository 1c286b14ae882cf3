/* Judging a visit to a wait: is it for the frame, a device or the player?
 *
 * docs/frames.md states the rules. They look only a little way along the timeline. */
#ifndef RT_ANALYSIS_JUDGE_H
#define RT_ANALYSIS_JUDGE_H

#include "analysis/timeline.h"

enum {
    RT_STALL_FIELDS = 30,
    RT_LONGEST_CYCLE = 4,
    RT_LOOK_AHEAD_FIELDS = 48, /* of timeline that a judgement needs after the wait's start */
};

/* The wait that a loop spends longest in. */
typedef struct rt_favourite {
    uint32_t site, key;
    bool by_key;
    uint32_t until; /* the field in which it is chosen again */
} rt_favourite;

typedef struct rt_judge {
    rt_timeline *timeline;
    const rt_program *program;
    const rt_model *model;
    uint32_t free_field; /* the first that no frame has yet */
    rt_favourite favourite;
    /* Of the last frame wait. */
    uint32_t last_site, last_key, last_scene, last_cycle;
    bool last_preferred;
    uint32_t passed_over;   /* the field since then whose waits were taken for second ones, or 0 */
    uint32_t proven_until;  /* a wait that has never waited ends no frame before this field */
    uint32_t blocked_field; /* of the last wait that blocked */
    uint32_t previous_key, previous_field; /* of the last wait of any kind */
    uint32_t free_until; /* the loop is taken to run free of its wait before this field */
    uint64_t searched;   /* how far ahead the search for a proven wait has got */
    unsigned last_run;   /* the length of the last run of waits with no work between */
    /* The keys of a loop's waits, if it has several; the last is the one that ends its frames. */
    uint32_t cycle[RT_LONGEST_CYCLE];
    unsigned cycle_length, cycle_next;
    /* What handlers ordinarily do, in frames that the main program makes. */
    rt_cycle usual_handler_cycles;
    uint64_t usual_fields;
} rt_judge;

/* Sets the role of this wait, and of any that are one wait with it. */
void rt_judge_wait(rt_judge *judge, uint64_t number);
/* The source whose handler does the most work during a wait. */
unsigned rt_busiest_source(const rt_wait *wait);

#endif
