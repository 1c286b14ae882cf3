/* Traps, by which a machine tells of the stores to some places as it runs.
 *
 * A processor of bytes asks about every store whose address has a trapped low byte, which all of a
 * place's mirrors and pages share. It does so on the slow path of its bus, and `restored` sends
 * stores that way while traps are set. A processor of words has the descriptor's `trap_stores`. */
#ifndef RT_MACHINES_TRAPS_H
#define RT_MACHINES_TRAPS_H

#include "core/events.h"
#include "machines/spin.h"

/* One that is about to be made. A processor of words gives only the value. */
typedef struct rt_store {
    uint32_t instruction, address; /* as a trace has them */
    uint32_t value;
} rt_store;

typedef struct rt_traps {
    bool are_set;
    bool is_interrupting; /* the machine sets it before it pushes for an interrupt */
    bool low_bytes[UINT8_MAX + 1];
    void *context;
    /* True if the store is wanted. NULL is a change that something else has just made. */
    bool (*on_store)(void *context, const rt_store *store);
    void (*on_interrupt)(void *context, const rt_event *interrupt); /* once it has pushed */
} rt_traps;

/* A wait that makes a wanted store is not skipped. */
void rt_spring_trap(const rt_traps *traps, rt_spin *spin, uint16_t instruction, uint32_t address,
                    uint8_t value);

static inline bool rt_may_be_trapped(const rt_traps *traps, uint32_t address)
{
    return RT_UNLIKELY(traps->low_bytes[address & UINT8_MAX]);
}

static inline void rt_end_interrupt_pushes(rt_traps *traps, const rt_event *interrupt)
{
    traps->is_interrupting = false;
    if (RT_UNLIKELY(traps->are_set))
        traps->on_interrupt(traps->context, interrupt);
}

#endif
