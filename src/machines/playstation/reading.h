/* What a chip says of one of its registers. Asking changes nothing, so a trace may ask too. */
#ifndef RT_MACHINES_PLAYSTATION_READING_H
#define RT_MACHINES_PLAYSTATION_READING_H

#include "core/clock.h"

#include <stdbool.h>

typedef struct ps_reading {
    uint32_t value;
    /* Short of a store or an event, it holds before this cycle. 0 if a read changes something. */
    rt_cycle until;
    /* These bits hold only before an earlier one. */
    uint32_t restless;
    rt_cycle restless_until;
} ps_reading;

static inline ps_reading ps_holding(uint32_t value, rt_cycle until)
{
    return (ps_reading){.value = value, .until = until};
}

static inline ps_reading ps_steady(uint32_t value)
{
    return ps_holding(value, RT_NEVER);
}

/* Of a FIFO, or of flags that clear themselves. A real read is followed by the chip's `take`. */
static inline ps_reading ps_consumed_if(bool is_consumed, uint32_t value)
{
    return ps_holding(value, is_consumed ? 0 : RT_NEVER);
}

#endif
