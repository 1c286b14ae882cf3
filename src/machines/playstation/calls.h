/* The calls that have not returned.
 *
 * A MIPS call leaves nothing on the stack, so the machine keeps its own list, and reports each
 * call's depth in it as the place of its return address. A jump returns from the call whose address
 * it goes to. Calls that the real stack pointer has left behind are given up. */
#ifndef RT_MACHINES_PLAYSTATION_CALLS_H
#define RT_MACHINES_PLAYSTATION_CALLS_H

#include "core/events.h"

enum { PS_KEPT_CALLS = 256 };

typedef enum ps_call_kind { PS_CALLED, PS_EXCEPTED, PS_INTERRUPTED } ps_call_kind;

typedef struct ps_call {
    uint32_t return_address, stack_pointer;
    uint32_t depth; /* its own, unless a deeper one has taken its place */
    ps_call_kind kind;
} ps_call;

typedef struct ps_calls {
    uint32_t depth;
    uint32_t wait_depth;   /* of the function whose loop last went round a wait... */
    rt_location wait_gate; /* ...at this gate */
    ps_call list[PS_KEPT_CALLS];
} ps_calls;

static inline uint32_t ps_stack(const ps_calls *calls)
{
    return INT32_MAX - calls->depth;
}

typedef struct ps ps;

/* Each is called with the processor at its next instruction. */
/* After a jump of this rt_flow that could be returned from to `return_address`. */
void ps_follow(ps *board, unsigned flow, uint32_t return_address);
void ps_push_call(ps *board, ps_call_kind kind, uint32_t return_address);
/* Returns from the latest exception. False if it was not an interrupt. */
bool ps_pop_exception(ps *board);
/* Charges the cache misses and stalls so far to the running function, unless it is waiting. */
void ps_report_counts(ps *board, rt_cycle cycle);

#endif
