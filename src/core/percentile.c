/* Selection by binary digits: no order of the values makes it slow. */
#include "core/percentile.h"

uint32_t rt_percentile(uint32_t *values, size_t count, unsigned percent)
{
    size_t rank = (size_t)rt_percentile_rank(count, percent);
    while (count) {
        uint32_t differing = 0;
        for (size_t i = 0; i < count; i++)
            differing |= values[i] ^ values[0];
        if (!differing)
            return values[0];
        while (differing & (differing - 1))
            differing &= differing - 1;
        size_t low = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t value = values[i];
            values[i] = values[low];
            values[low] = value;
            low += !(value & differing);
        }
        if (rank < low) {
            count = low;
        } else {
            values += low;
            count -= low;
            rank -= low;
        }
    }
    return 0;
}

rt_spread rt_spread_of(uint32_t *values, size_t count)
{
    return (rt_spread){rt_percentile(values, count, 0), rt_percentile(values, count, 50),
                       rt_percentile(values, count, 99), rt_percentile(values, count, 100)};
}
