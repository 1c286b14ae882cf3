/* A replay that shows each instruction with all that it reads and writes. */
#ifndef RT_ANALYSIS_MOMENTS_H
#define RT_ANALYSIS_MOMENTS_H

#include "analysis/replay.h"

enum { RT_MAX_TOUCHES = RT_MAX_ACCESSES + 1 };

/* A byte that is read or written. */
typedef struct rt_touch {
    uint32_t address;
    rt_location location;
    uint8_t value;
    uint8_t selects; /* as a cell's */
    bool is_write, is_ram;
} rt_touch;

/* An instruction as it ran, or the taking of an interrupt, which is like a call. */
typedef struct rt_moment {
    rt_cycle cycle;
    rt_beam beam;           /* with the run's own number for the field */
    rt_registers registers; /* before it */
    rt_location location;
    uint32_t target; /* where control goes next, unless that cannot be foreseen */
    rt_location target_location;
    rt_register_set reads, pointers, writes;
    uint8_t bytes[RT_CODE_BYTES];
    uint8_t length, flow, target_window;
    uint8_t source; /* of an interrupt */
    bool is_interrupt, taken, saves, is_in_ram;
    uint8_t touch_count;
    rt_touch touches[RT_MAX_TOUCHES];
} rt_moment;

/* An instruction is shown just before it runs. */
typedef void rt_moment_listener(void *context, const rt_moment *moment);

/* Shows the fields from `first` up to `end`, but for whole passes of a wait. */
void rt_replay_moments(rt_run *run, uint32_t first, uint32_t end, rt_moment_listener *listener,
                       void *context);

/* Shows each instruction only before its first run, which is nearly as fast as not looking. */
void rt_replay_first_sights(rt_run *run, uint32_t end, rt_moment_listener *listener, void *context);

/* Shows only the stores that the machine's `trap_stores` has trapped. */
void rt_replay_traps(rt_run *run, uint32_t first, uint32_t end, rt_moment_listener *listener,
                     void *context);

/* Returns whether the moment stores to a place that it wants. One that touches nothing says that
 * something other than an instruction may have changed memory. */
typedef bool rt_store_listener(void *context, const rt_moment *moment);

/* Shows trapped stores as the run goes on, under whatever observer it has, until rt_clear_traps.
 * A processor of bytes shows each byte as a moment, which has no registers but the program counter,
 * and a cycle that lies within its instruction. */
void rt_set_traps(rt_run *run, rt_heap *heap, const bool low_bytes[UINT8_MAX + 1],
                  rt_store_listener *listener, void *context);
void rt_clear_traps(rt_run *run);

/* influence.c. Some of the things that a moment takes in or gives out. */
typedef struct rt_parts {
    rt_register_set registers;
    uint16_t touches, operands; /* a bit for each of its touches, and of its bytes */
    bool target;
} rt_parts;

/* What the outputs were made from, and what chose the addresses that those were read from. */
typedef struct rt_influence {
    rt_parts value, address;
} rt_influence;

/* Flags are left out, and so is the stack pointer as an address. */
rt_influence rt_influence_on(const rt_cpu *cpu, const rt_moment *moment, rt_parts outputs);

/* acts.c. A moment as a result tells of it, from `heap`. Its stack takes a replay, whose
 * bookmark may be NULL. */
rt_act rt_act_of(rt_measurement *measured, const rt_moment *moment, rt_bookmark *bookmark,
                 rt_heap *heap);
/* A byte that was used at an address, named for the variable that it is in. */
rt_where rt_variable_where(const rt_measurement *measured, rt_location location, uint32_t address,
                           rt_heap *heap);

#endif
