/* Percentiles, by nearest rank. */
#ifndef RT_CORE_PERCENTILE_H
#define RT_CORE_PERCENTILE_H

#include <stddef.h>
#include <stdint.h>

/* The least value that `percent` of them do not exceed, or 0 if there are none. Reorders them. */
uint32_t rt_percentile(uint32_t *values, size_t count, unsigned percent);

typedef struct rt_spread {
    uint32_t min, median, p99, max;
} rt_spread;

rt_spread rt_spread_of(uint32_t *values, size_t count);

/* How many of `count` values in order come before that percentile. */
static inline uint64_t rt_percentile_rank(uint64_t count, unsigned percent)
{
    return percent ? (count * percent - 1) / 100 : 0;
}

#endif
