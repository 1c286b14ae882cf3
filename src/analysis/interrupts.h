/* The table of interrupts: a row for each source, handler and line. */
#ifndef RT_ANALYSIS_INTERRUPTS_H
#define RT_ANALYSIS_INTERRUPTS_H

#include "analysis/result.h"

typedef struct rt_interrupt {
    uint32_t source;
    uint32_t function; /* its handler */
    uint32_t line;     /* on which it was requested; RT_NONE if the beam does not decide that */
    uint32_t latency;  /* from the request to the first instruction at the vector */
    uint32_t cost;     /* to its return, without the interrupts nested in it */
} rt_interrupt;

/* How often one kind of interrupt has had one latency, or one cost. */
typedef struct rt_interrupt_tally {
    uint32_t kind, value;
    uint64_t count;
} rt_interrupt_tally;

typedef struct rt_interrupt_histogram {
    RT_ARRAY(rt_interrupt_tally) tallies;
    rt_map index;
    RT_ARRAY(uint32_t) latest; /* each kind's last tally, which is likely to be its next */
} rt_interrupt_histogram;

typedef struct rt_interrupts {
    rt_heap *heap;
    RT_ARRAY(rt_interrupt) kinds;
    rt_map index;
    rt_interrupt_histogram latencies, costs;
} rt_interrupts;

void rt_log_interrupt(rt_interrupts *log, const rt_interrupt *interrupt);
/* Uses up the log. `names` are the functions'. */
void rt_tabulate_interrupts(rt_interrupts *log, const rt_program *program, const rt_paths *paths,
                            const char *const *names, rt_heap *heap, rt_run_result *result);

#endif
