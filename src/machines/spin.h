/* Skipping a wait loop in whole passes.
 *
 * One pass is watched. If it ends with the registers and memory as it found them, the next pass
 * will be the same, and so on until something that it reads changes. The proof is made afresh each
 * time, so it does not rest on the analysis having judged the loop rightly. */
#ifndef RT_MACHINES_SPIN_H
#define RT_MACHINES_SPIN_H

#include "core/clock.h"
#include "core/compiler.h"
#include "core/place.h"

#include <stdbool.h>

enum {
    RT_SPIN_STORES = 12,
    RT_SPIN_PATIENCE = 4 /* passes in a row that may differ before watching stops */
};

typedef struct rt_spin {
    bool watching;
    bool minds_stores; /* set with that, for a bus that has other reasons to look, and clears it */
    unsigned failures;
    rt_location location;
    rt_cycle began;
    rt_cycle stable_until; /* what the pass has read holds before this cycle */
    unsigned store_count;
    struct {
        const uint8_t *byte;
        uint8_t was;
    } stores[RT_SPIN_STORES];
} rt_spin;

/* Something happened that the next pass might not repeat. */
static inline void rt_spin_spoil(rt_spin *spin)
{
    spin->watching = false;
}

static inline void rt_spin_leave(rt_spin *spin)
{
    spin->watching = false;
    spin->failures = 0;
}

static inline void rt_spin_read(rt_spin *spin, rt_cycle stable_until)
{
    spin->stable_until = RT_MIN(spin->stable_until, stable_until);
}

/* Call before a store, while watching. */
void rt_spin_store(rt_spin *spin, const uint8_t *byte);

/* Whether the pass that was being watched has left everything as it found it. */
bool rt_spin_repeats(rt_spin *spin, bool same_registers);
/* Watches the pass that starts now, unless too many have differed. */
void rt_spin_watch(rt_spin *spin, rt_location location, rt_cycle now);

/* Does both, for passes that all take the same time. Call at each pass, at the same instruction.
 * Returns the cycles of the whole passes that can be skipped, all of which end before `deadline`.
 */
rt_cycle rt_spin_pass(rt_spin *spin, rt_location location, bool same_registers, rt_cycle now,
                      rt_cycle deadline);

#endif
