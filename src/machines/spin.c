/* Skipping a wait loop in whole passes. */
#include "machines/spin.h"

void rt_spin_store(rt_spin *spin, const uint8_t *byte)
{
    for (unsigned i = 0; i < spin->store_count; i++)
        if (spin->stores[i].byte == byte)
            return;
    if (spin->store_count == RT_SPIN_STORES) {
        spin->watching = false;
        spin->failures++;
        return;
    }
    spin->stores[spin->store_count].byte = byte;
    spin->stores[spin->store_count++].was = *byte;
}

static bool same_memory(const rt_spin *spin)
{
    for (unsigned i = 0; i < spin->store_count; i++)
        if (*spin->stores[i].byte != spin->stores[i].was)
            return false;
    return true;
}

rt_cycle rt_spin_pass(rt_spin *spin, rt_location location, bool same_registers, rt_cycle now,
                      rt_cycle deadline)
{
    rt_cycle skipped = 0;
    if (spin->watching) {
        if (spin->location != location)
            return 0;
        rt_cycle limit = RT_MIN(deadline, spin->stable_until);
        rt_cycle period = now - spin->began;
        bool repeats = same_registers && same_memory(spin);
        spin->failures = repeats ? 0 : spin->failures + 1;
        if (repeats && limit > now + period)
            skipped = (limit - now - 1) / period * period;
    }
    spin->watching = spin->failures < RT_SPIN_PATIENCE;
    spin->location = location;
    spin->began = now + skipped;
    spin->stable_until = RT_NEVER;
    spin->store_count = 0;
    return skipped;
}
