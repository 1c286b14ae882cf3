/* Blocks: runs of instructions, decoded and timed once.
 *
 * A block ends with a branch's delay slot, with an instruction that may cause an exception on
 * purpose or let in an interrupt, or at PS_BLOCK_WORDS. It is a function of memory alone, and all
 * blocks are thrown away when a word that one was made from changes. So they are no part of the
 * state.
 *
 * Each has its instructions twice. `plain` has one for each word, for the careful loop. `quick` is
 * for the fast one: it leaves out those that do nothing, runs a delay slot before its branch, and
 * has a PS_OP_MARK before each instruction that has a mark. */
#ifndef RT_MACHINES_PLAYSTATION_BLOCKS_H
#define RT_MACHINES_PLAYSTATION_BLOCKS_H

#include "cpu/r3000/r3000.h"

enum { PS_BLOCK_WORDS = 32 };

/* The instruction cache in overlapping parts, each two steps long, so that a block lies in one. */
enum { PS_REGION_STEP = PS_BLOCK_WORDS * R3000_WORD, PS_REGIONS = 32 };

/* A load from RAM takes 7 cycles, of which the instructions after it can hide 4. */
enum { PS_RAM_LOAD_CYCLES = 7, PS_LEAST_LOAD_CYCLES = 3 };

/* What a load takes beyond its own cycle, if by itself it takes `cycles`. */
static inline unsigned ps_load_stall(unsigned cycles, unsigned overlap)
{
    return cycles <= PS_LEAST_LOAD_CYCLES
               ? cycles - 1
               : cycles - 1 - RT_MIN(overlap, cycles - PS_LEAST_LOAD_CYCLES);
}

/* Kinds of operation beyond the processor's. */
enum {
    PS_OP_MARK = R3000_KINDS,
    PS_OP_SUM,  /* of both registers and the value */
    PS_OP_KEEP, /* notes the value that a block's last instruction is about to load over */
    PS_OP_END,  /* of a block with no branch */
    PS_OP_KINDS
};

typedef struct ps_block ps_block;

struct ps_block {
    uint32_t address;
    uint32_t ends[2];  /* where control goes if the branch is not taken, and if it is */
    uint16_t cycles;   /* if it is in the cache, and all its loads are from RAM... */
    uint16_t stalls;   /* ...which take these beyond their own */
    uint64_t ready;    /* its region's epoch, if it is in the cache and fit for the fast loop */
    ps_block *next[2]; /* the blocks that come after it each way, if that is all that happens */
    ps_block *reached; /* the last that it called, returned to or jumped to by a register */
    uint8_t count;
    uint8_t region;
    uint8_t flow;          /* an rt_flow, or PS_FLOW_RESTORE */
    uint8_t late_register; /* of its last instruction */
    bool may_be_wreck;     /* it is all `nop`s, or lies below the vectors */
    bool is_awkward;       /* the fast loop can never run it */
    bool needs_care;       /* nor with the marks that it has */
    uint32_t marked;       /* a bit for each instruction that `quick` has a PS_OP_MARK for */
    uint64_t revision;     /* of the marks, when they were last looked at */
    rt_location location;
    ps_block *alias; /* one at the same location but another address */
    r3000_op *plain;
    r3000_op quick[];
};

enum { PS_FLOW_RESTORE = RT_FLOW_STOP + 1 }; /* a jump with `rfe` in its slot */

typedef struct ps_blocks {
    uint64_t epochs[PS_REGIONS]; /* each changes with its part of the cache, and with the marks */
    uint64_t revision;
    uint32_t observer_revision;
    bool are_stale;
    ps_block *running;
    rt_cycle fetch_start, fetch_end; /* of the last fetch that took any time */
    uint32_t *starts;                /* by word of location: where in `space` a block is, or 0 */
    uint8_t *space;                  /* it starts with a block that is never ready, for no link */
    size_t used;
    uint32_t *sources; /* the words of RAM that are flagged as code */
    size_t source_count;
} ps_blocks;

typedef struct ps ps;

static inline bool ps_is_ready(const ps_blocks *blocks, const ps_block *block)
{
    return block->ready == blocks->epochs[block->region];
}

/* Has every block fetched again before it next runs. */
static inline void ps_unready_blocks(ps_blocks *blocks)
{
    for (unsigned region = 0; region < PS_REGIONS; region++)
        blocks->epochs[region]++;
}

/* The block that has been made for an address at this location, or NULL. */
static inline ps_block *ps_known_block(const ps_blocks *blocks, rt_location location,
                                       uint32_t address)
{
    uint32_t start = blocks->starts[location / R3000_WORD];
    ps_block *block = start ? (ps_block *)(void *)&blocks->space[start] : NULL;
    while (block && block->address != address)
        block = block->alias;
    return block;
}

/* Whether it matters to a block that a register was loaded just before it. */
static inline bool ps_minds_late_load(const ps_block *block, unsigned late)
{
    return late &&
           (r3000_reads_early(block->plain, late) || r3000_late_register(block->plain) == late);
}

void ps_start_blocks(ps *board, rt_heap *heap);
void ps_drop_blocks(ps *board);
/* Makes it if need be, which may drop the others. NULL if no code can run there. */
ps_block *ps_block_at(ps *board, uint32_t address);
/* Whether an instruction is our kernel's own. */
bool ps_is_trap(const ps *board, rt_location location);

/* quicken.c */
/* Call after the observer may have changed a mark. */
void ps_note_marks(ps *board);
/* Brings a block's `quick` and `needs_care` up to date with the marks. */
void ps_quicken(ps *board, ps_block *block);
bool ps_is_marked(ps *board, rt_location location);

#endif
