/* Frames that handlers make, while the main program only waits.
 *
 * The leader is the interrupt that does most of the work: a source and, in a chain, a line. Each of
 * its runs starts a frame, unless it comes after a late one and leaves that work out. */
#ifndef RT_ANALYSIS_LEADER_H
#define RT_ANALYSIS_LEADER_H

#include "analysis/timeline.h"

typedef struct rt_leader {
    uint64_t wait;         /* that it was chosen for */
    uint32_t choose_at;    /* the field in which it is chosen again */
    uint32_t source, line; /* the line is RT_NONE for whichever comes first in a field */
    uint32_t typical;      /* the cost of a run that starts on time */
    uint32_t last_cost;    /* of the last run that started a frame */
    bool skipped;          /* the run after that did */
    uint32_t frames;
    RT_ARRAY(struct rt_habit) habits; /* of each path */
} rt_leader;

/* Whether the handler that starts as `span` ends starts a frame. `next` holds the charges of the
 * spans that follow. */
bool rt_leads_frame(rt_leader *leader, const rt_timeline *timeline, const rt_paths *paths,
                    const rt_model *model, const rt_span *span, const rt_charge *next);

#endif
