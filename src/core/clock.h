/* The clock, and the fixed slots in which chips book their next event. */
#ifndef RT_CORE_CLOCK_H
#define RT_CORE_CLOCK_H

#include "core/compiler.h"

/* Ticks of the machine's clock since the program's first instruction. */
typedef uint64_t rt_cycle;

enum { RT_SLOTS = 8 };

/* Small enough to be added to, and to share a word with the number of a slot. */
#define RT_NEVER (UINT64_MAX / RT_SLOTS / 2)

typedef struct rt_slots {
    rt_cycle due[RT_SLOTS];
    rt_cycle next;  /* the least of them */
    unsigned first; /* its slot; of equals, the lowest */
} rt_slots;

static inline void rt_slots_clear(rt_slots *slots)
{
    for (unsigned slot = 0; slot < RT_SLOTS; slot++)
        slots->due[slot] = RT_NEVER;
    slots->next = RT_NEVER;
    slots->first = 0;
}

static inline void rt_slots_set(rt_slots *slots, unsigned slot, rt_cycle due)
{
    slots->due[slot] = due;
    if (slot != slots->first && due > slots->next)
        return;
    if (due < slots->next) {
        slots->next = due;
        slots->first = slot;
        return;
    }
    uint64_t least = UINT64_MAX;
    for (unsigned each = 0; each < RT_SLOTS; each++)
        least = RT_MIN(least, slots->due[each] * RT_SLOTS + each);
    slots->next = least / RT_SLOTS;
    slots->first = least % RT_SLOTS;
}

#endif
