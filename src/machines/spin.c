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

bool rt_spin_repeats(rt_spin *spin, bool same_registers)
{
    bool repeats = same_registers;
    for (unsigned i = 0; repeats && i < spin->store_count; i++)
        repeats = *spin->stores[i].byte == spin->stores[i].was;
    spin->failures = repeats ? 0 : spin->failures + 1;
    return repeats;
}

void rt_spin_watch(rt_spin *spin, rt_location location, rt_cycle now)
{
    spin->watching = spin->failures < RT_SPIN_PATIENCE;
    spin->minds_stores |= spin->watching;
    spin->location = location;
    spin->began = now;
    spin->stable_until = RT_NEVER;
    spin->store_count = 0;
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
        if (rt_spin_repeats(spin, same_registers) && limit > now + period)
            skipped = (limit - now - 1) / period * period;
    }
    rt_spin_watch(spin, location, now + skipped);
    return skipped;
}
