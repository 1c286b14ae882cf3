/* Is this branch the gate of a wait: of a loop that only something outside it can end?
 *
 * The probe runs the loop in a trace, where nothing outside ever changes, holding the branch in one
 * direction. It follows what each register and stored byte is made from: inputs from outside, or
 * values that vary from pass to pass, such as counters and seeds. The loop is a wait if it comes
 * round soon, makes no progress through memory, writes no hardware, and its gate depends on an
 * input and on nothing that varies. So a wait may stir a seed, count down a timeout or call a
 * helper, and is found even if it has never yet gone round. */
#ifndef RT_ANALYSIS_PROBE_H
#define RT_ANALYSIS_PROBE_H

#include "core/trace.h"

enum { RT_MAX_EXITS = 6, RT_MAX_HALTS = 2 };

typedef struct rt_exit {
    rt_location location;
    bool taken;
    bool on_input;    /* not on a count */
    uint32_t address; /* of that input */
} rt_exit;

typedef enum rt_verdict {
    RT_NOT_A_WAIT,
    RT_WAIT,
    RT_WAIT_IF_WRITTEN, /* it reads memory that no handler has written so far */
    RT_LEADS_TO_WAIT,   /* at `loop->next_wait` */
    RT_NEARS_WAIT,      /* the same, by a few steps more than a guard takes */
} rt_verdict;

typedef struct rt_loop {
    uint8_t inputs; /* 0 if it has no way out */
    uint32_t polled_address;
    rt_location polled;          /* the input that its gate reads, or RT_NOWHERE */
    rt_location lowest, highest; /* of its own instructions */
    rt_location inner;           /* the gate of a wait that it goes through, or RT_NOWHERE */
    bool has_companion;          /* that wait is for something else, in the same loop */
    rt_location
        next_wait; /* a halt or a known gate that the branch leads straight to, or RT_NOWHERE */
    rt_verdict otherwise; /* what the branch is, if it is no gate */
    uint32_t pass_cycles; /* of the processor */
    bool is_long;         /* it does more in a pass than look at its input */
    unsigned exit_count, halt_count;
    rt_exit exits[RT_MAX_EXITS];
    rt_location halts[RT_MAX_HALTS];
} rt_loop;

/* `trace` stands at the branch, which stays in the loop by being taken if `taken`. */
rt_verdict rt_probe(const rt_trace *trace, const uint8_t *marks, bool taken, rt_loop *loop);

#endif
