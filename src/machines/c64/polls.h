/* Waits that only read: what a pass does on each line of the raster.
 *
 * A pass is tried in a trace, once for each line, and the answer kept for as long as the registers
 * and memory that it read stay the same. So such a wait can be skipped across lines and stolen
 * cycles, and the rules can tell which line it is for. */
#ifndef RT_MACHINES_C64_POLLS_H
#define RT_MACHINES_C64_POLLS_H

#include "machines/c64/vic.h"

#include "core/trace.h"

typedef enum c64_outcome {
    C64_UNTRIED,
    C64_REPEATS, /* it comes round to the same state */
    C64_STAYS,   /* the same, by a longer or shorter way, or to another gate */
    C64_LEAVES,
    C64_UNCLEAR, /* it changes something, or reads what a trace cannot foresee */
} c64_outcome;

enum { C64_POLL_BYTES = 96, C64_POLLS = 64 };

typedef struct c64_poll {
    uint32_t generation;
    rt_registers registers;
    rt_register_set live; /* read before they are written */
    unsigned cycles;      /* of a pass that repeats */
    bool reads_line;
    bool counts; /* it changes something, which is left out of what must stay the same */
    unsigned count;
    uint16_t addresses[C64_POLL_BYTES];
    uint8_t values[C64_POLL_BYTES];
    uint8_t outcomes[VIC_MOST_LINES];
} c64_poll;

typedef struct c64_polls {
    uint32_t generation; /* answers from another are void */
    rt_cycle retry;      /* skipping is not tried again before this */
    rt_cycle rewatch;    /* nor is a pass watched, after one has read what cannot be foreseen */
    unsigned laps;
    bool is_plain; /* the last wait that was tried is of this kind, or follows the beam */
    c64_poll known[C64_POLLS];
} c64_polls;

/* polls.c. The processor stands at a wait's gate, about to go round. */
c64_poll *c64_find_poll(c64 *board);
c64_outcome c64_try_line(c64 *board, c64_poll *poll, unsigned line);
/* Whether a handler or the player could change what it has read. */
bool c64_has_other_inputs(const c64 *board, const c64_poll *poll);

static inline c64_outcome c64_outcome_on(c64 *board, c64_poll *poll, unsigned line)
{
    return poll->outcomes[line] ? poll->outcomes[line] : c64_try_line(board, poll, line);
}

/* marks.c */
void c64_on_mark(c64 *board, uint8_t code);

#endif
