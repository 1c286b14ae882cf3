/* Skipping a wait loop in whole passes.
 *
 * The SDKs' waits count down a timeout, and read counters whose values they throw away, so no pass
 * leaves things as it found them. Instead one pass is watched, and each value in it gets a trend:
 * the step by which it will differ in each later pass, and the cycle before which that holds. Steps
 * come from what the pass before did to the registers and the words that it stored, and are checked
 * against this one. A branch or an address limits the passes that are sure to go the same way.
 *
 * The proof is made afresh each time, so it does not rest on the analysis having judged the loop
 * rightly. The last pass before the limit is always run, and makes again the values that were
 * thrown away. */
#ifndef RT_MACHINES_PLAYSTATION_WAITS_H
#define RT_MACHINES_PLAYSTATION_WAITS_H

#include "cpu/r3000/r3000.h"
#include "machines/playstation/reading.h"

enum { PS_WATCHED_WORDS = 32, PS_CACHE_LINES = 256 };

/* Its `value` is the step. */
typedef ps_reading ps_trend;

/* A register, or a word that the loop stores. */
typedef struct ps_variable {
    ps_trend trend;
    rt_location location; /* of a word */
    uint32_t first, step; /* as the pass began, and what the one before had added */
    bool is_written;
    bool is_live; /* it was read before it was written */
} ps_variable;

/* What the time of a pass depends on, besides its path. */
typedef struct ps_timing {
    rt_cycle busy[R3000_UNITS + 1]; /* from now: the units, and the write queue */
    uint64_t last_stored;
    uint32_t depth;
    uint32_t cache[PS_CACHE_LINES];
} ps_timing;

typedef struct ps_pass {
    bool is_watching;
    bool has_new_words;
    rt_location location; /* of the gate */
    unsigned rounds, failures, ops, word_count;
    rt_cycle began, period, limit;
    rt_cycle retry; /* no pass is watched before this */
    ps_timing timing;
    ps_variable registers[R3000_CELLS], words[PS_WATCHED_WORDS];
} ps_pass;

typedef struct ps ps;

/* Something has happened that the next pass might not repeat. */
static inline void ps_spoil_pass(ps_pass *pass)
{
    pass->is_watching = false;
    pass->retry = 0;
}

/* Call at a gate that is about to go round, and at a branch that is about to leave a wait. */
void ps_stay(ps *board, rt_location location);
void ps_leave_wait(ps *board);

/* trends.c. While watching: before each instruction, after its load, and before its store. */
void ps_watch_op(ps *board, const r3000_op *op);
void ps_watch_load(ps *board, const r3000_op *op, uint32_t address, const ps_reading *reading);
void ps_watch_store(ps *board, const r3000_op *op, uint32_t address);
/* The cycle before which all of a trend's bits hold. */
rt_cycle ps_trend_end(const ps_trend *trend);
/* Stops watching a pass that proves nothing, and watches less often the more that happens. */
void ps_give_up_pass(ps *board);

#endif
