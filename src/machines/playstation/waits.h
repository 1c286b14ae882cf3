/* Skipping a wait loop in whole passes.
 *
 * The SDKs' waits count down a timeout, read counters whose values they throw away, and keep the
 * time, so no pass leaves things as it found them. Instead one pass is watched, and each value in
 * it gets a trend: the step by which it will differ in each later pass, and the cycle before which
 * that holds. Steps come from what the pass before did to the registers and the words that it
 * stored, and are checked against this one. A branch or an address limits the passes that are sure
 * to go the same way.
 *
 * The proof is made afresh each time, so it does not rest on the analysis having judged the loop
 * rightly. The last pass before the limit is always run, and makes again the values that were
 * thrown away. */
#ifndef RT_MACHINES_PLAYSTATION_WAITS_H
#define RT_MACHINES_PLAYSTATION_WAITS_H

#include "cpu/r3000/r3000.h"
#include "machines/playstation/reading.h"

enum { PS_WATCHED_CELLS = 32, PS_CACHE_LINES = 256 };

/* How a value will differ in a later pass. */
typedef struct ps_trend {
    uint32_t step; /* for each pass */
    /* For each line by which the line counter has risen: at that pass's reading of it, and at the
     * one before. */
    uint32_t gain, old_gain;
    rt_cycle until; /* this holds before that cycle, and the `restless` bits as in a reading */
    uint32_t restless;
    rt_cycle restless_until;
} ps_trend;

/* A register, or a cell of memory that the loop stores to. */
typedef struct ps_variable {
    ps_trend trend;
    rt_location location; /* of a cell */
    unsigned bytes;
    uint32_t first;      /* its value as the pass began */
    uint32_t step, gain; /* as the pass before left them */
    bool is_written;
    bool is_live; /* it was read before it was written */
} ps_variable;

/* The last reading of the line counter. */
typedef struct ps_line {
    bool is_read; /* in this pass */
    uint32_t value;
    uint32_t cycles; /* that a line takes, at least */
    rt_cycle read_at, until;
} ps_line;

/* What the time of a pass depends on, besides its path. */
typedef struct ps_timing {
    rt_cycle busy[R3000_UNITS + 1]; /* from now: the units, and the write queue */
    uint64_t last_stored;
    uint32_t depth;
    uint32_t cache[PS_CACHE_LINES];
} ps_timing;

typedef struct ps_pass {
    bool is_watching;
    bool is_unsettled;    /* it has met something that the pass before did not */
    rt_location location; /* of the gate */
    unsigned rounds, failures, ops, cell_count;
    rt_cycle began, period, limit;
    rt_cycle retry; /* no pass is watched before this */
    ps_timing timing;
    ps_line line;
    ps_variable registers[R3000_CELLS], cells[PS_WATCHED_CELLS];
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
void ps_watch_load(ps *board, const r3000_op *op, uint32_t address, unsigned bytes,
                   const ps_reading *reading);
void ps_watch_store(ps *board, const r3000_op *op, uint32_t address, unsigned bytes);
/* By how much the line counter will have risen, that long after its reading. */
uint32_t ps_lines_after(const ps *board, rt_cycle cycles);
/* The cycle before which all of a trend's bits hold. */
rt_cycle ps_trend_end(const ps_trend *trend);
/* Stops watching a pass that proves nothing, and watches less often the more that happens. */
void ps_give_up_pass(ps *board);

#endif
