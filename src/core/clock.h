/* The clock, and the fixed slots in which chips book their next event. */
#ifndef RT_CORE_CLOCK_H
#define RT_CORE_CLOCK_H

#include <stdint.h>

/* Ticks of the machine's clock since the program's first instruction. */
typedef uint64_t rt_cycle;

#define RT_NEVER (UINT64_MAX / 2)

enum { RT_SLOTS = 8 };

typedef struct rt_slots {
    rt_cycle due[RT_SLOTS];
    rt_cycle next; /* the least of them */
} rt_slots;

static inline void rt_slots_clear(rt_slots *slots)
{
    for (unsigned slot = 0; slot < RT_SLOTS; slot++)
        slots->due[slot] = RT_NEVER;
    slots->next = RT_NEVER;
}

static inline void rt_slots_set(rt_slots *slots, unsigned slot, rt_cycle due)
{
    rt_cycle old = slots->due[slot];
    slots->due[slot] = due;
    if (due <= slots->next) {
        slots->next = due;
    } else if (old == slots->next) {
        for (unsigned other = 0; other < RT_SLOTS; other++)
            due = slots->due[other] < due ? slots->due[other] : due;
        slots->next = due;
    }
}

/* The slot that is due next; of equals, the lowest. */
static inline unsigned rt_slots_first(const rt_slots *slots)
{
    unsigned slot = 0;
    while (slots->due[slot] != slots->next)
        slot++;
    return slot;
}

#endif
