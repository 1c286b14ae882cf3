/* A check: each run of each scenario, held to each of its limits. It holds figures, and leaves the
 * words to the reports. */
#ifndef RT_ANALYSIS_CHECK_H
#define RT_ANALYSIS_CHECK_H

#include "analysis/result.h"
#include "analysis/scenarios.h"

typedef enum rt_failure {
    RT_PASSED,
    RT_OVER_LIMIT,
    RT_UNKNOWN_FUNCTION,
    RT_NO_DEVICE,
    RT_NO_LINES,
    /* The rest are of the run as a whole. */
    RT_STOPPED_EARLY,
    RT_WAIT_UNMET,
    RT_NO_FRAMES,
    RT_STALLED,
    RT_FEW_FRAMES,
} rt_failure;

typedef struct rt_outcome {
    rt_failure failure;
    const rt_limit *limit;     /* NULL if it is of the run as a whole */
    uint64_t measured;         /* a count, cycles or fields */
    uint32_t load;             /* the same, if it is a cost */
    uint32_t frame;            /* that shows it, or RT_NONE */
    const rt_pause *pause;     /* the longest that counts, or NULL */
    const rt_finding *finding; /* the first that counts, or NULL */
} rt_outcome;

typedef struct rt_checked_run {
    const rt_scenario *scenario;
    const rt_result *result;
    const rt_run_result *run;
    RT_ARRAY(rt_outcome) outcomes;
    size_t failures;
} rt_checked_run;

struct rt_check {
    rt_heap *heap;
    rt_check_options options;
    rt_scenarios scenarios;
    const rt_result *results; /* one for each */
    RT_ARRAY(rt_checked_run) runs;
    size_t failed_runs;
};

#endif
