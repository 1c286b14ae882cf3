/* A comparison of two results, model by model. Everything is matched by name. */
#ifndef RT_ANALYSIS_COMPARE_H
#define RT_ANALYSIS_COMPARE_H

#include "analysis/result.h"

enum { RT_BEFORE, RT_AFTER, RT_SIDES };

/* Cycles are in a mean frame. A function answers for its own, and for those of a callee that it
 * calls on only one side though both have it. */
typedef struct rt_change {
    const char *name;
    const char *caller; /* through which most of the change comes, or NULL */
    bool ran[RT_SIDES];
    double cycles[RT_SIDES];
    uint64_t worst[RT_SIDES]; /* with all that it calls */
} rt_change;

typedef RT_ARRAY(const rt_finding *) rt_finding_list;

/* What --max-regression holds a run to. */
typedef enum rt_figure {
    RT_FIGURE_DROPPED,
    RT_FIGURE_LATE,
    RT_FIGURE_STALLED,
    RT_FIGURE_PACE,    /* of most frames */
    RT_FIGURE_TYPICAL, /* this and the rest are costs */
    RT_FIGURE_P99,
    RT_FIGURE_WORST,
    RT_FIGURE_DEVICE, /* its typical busy time */
    RT_FIGURES
} rt_figure;

typedef struct rt_run_comparison {
    const rt_run_result *runs[RT_SIDES];
    uint64_t figures[RT_FIGURES][RT_SIDES];
    RT_ARRAY(rt_change) changes;    /* the greatest first */
    rt_finding_list only[RT_SIDES]; /* gone, and new */
    unsigned pictures;              /* that both have a fingerprint of */
    uint32_t last_same;             /* the last frame whose picture is the same, or RT_NONE */
    uint32_t parted;                /* the first of those after it, or RT_NONE */
    bool is_measurable;             /* both have frames, and ran to their end */
    unsigned regressions;           /* a bit for each figure that is over the limit */
} rt_run_comparison;

/* Whether a figure is worth a row in a report. */
static inline bool rt_shows_figure(const rt_run_comparison *pair, rt_figure figure)
{
    uint64_t most = RT_MAX(pair->figures[figure][RT_BEFORE], pair->figures[figure][RT_AFTER]);
    return figure == RT_FIGURE_DEVICE    ? pair->runs[RT_AFTER]->type->device.name != NULL
           : figure == RT_FIGURE_STALLED ? most > 0
                                         : figure != RT_FIGURE_PACE || most > 1;
}

struct rt_comparison {
    rt_heap *heap;
    rt_diff_options options;
    const rt_result *results[RT_SIDES];
    RT_ARRAY(rt_run_comparison) runs;
    bool passed;
};

/* Compares the two results that it has been given. */
bool rt_compare_results(rt_comparison *comparison, rt_error *error);

#endif
