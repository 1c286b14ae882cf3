/* The field's timing, and the waits that the ASIC imposes on the processor.
 *
 * Time 0 is the frame interrupt. A bus cycle to internal RAM starts only on every fourth T-state,
 * or every eighth while the ASIC is fetching the picture; one to the ASIC's own ports, on every
 * eighth. On the bus clock, which is four ahead, each is the last of its four or eight, so waiting
 * for it is an OR with a mask. */
#ifndef RT_MACHINES_SAM_CONTENTION_H
#define RT_MACHINES_SAM_CONTENTION_H

#include "core/compiler.h"

#include <stdbool.h>

enum {
    SAM_HZ = 6000000,
    SAM_LINE_CYCLES = 384,
    SAM_LINES = 312,
    SAM_FIELD_CYCLES = SAM_LINE_CYCLES * SAM_LINES,
    SAM_ROWS = 192,
    SAM_TOP_LINES = 68,
    SAM_SIDE_CYCLES = 128, /* both side borders, which start each line */
    SAM_DISPLAY_START = SAM_TOP_LINES * SAM_LINE_CYCLES,
    SAM_DISPLAY_END = SAM_DISPLAY_START + SAM_ROWS * SAM_LINE_CYCLES,
    SAM_PULSE_CYCLES = 128, /* of an interrupt */
};

enum { SAM_FOURS = 3, SAM_EIGHTS = 7 };
enum { SAM_PORT_REQUEST = 1 }; /* T-states into its cycle */
enum { SAM_READ_LEAD = 2 }; /* the ASIC gives or takes the byte this long before the cycle ends */
enum { SAM_BUS_LEAD = 4, SAM_BAND_CYCLES = 64 };
enum { SAM_BANDS = SAM_FIELD_CYCLES / SAM_BAND_CYCLES + 4 }; /* an instruction overruns the field */

typedef enum sam_load { SAM_SCREEN_OFF, SAM_SCREEN_ON, SAM_MODE_1, SAM_LOADS } sam_load;

/* A mask, and the time by the bus clock before which it holds. */
typedef struct sam_band {
    uint32_t end, mask;
} sam_band;

void sam_list_bands(sam_band *bands, sam_load load);

RT_INLINE sam_band sam_band_at(const sam_band *bands, uint32_t t)
{
    return bands[t / SAM_BAND_CYCLES];
}

enum { SAM_PATTERN_CYCLES = 256 };

/* The bus cycles of one pass of a loop. */
typedef struct sam_pattern {
    unsigned count; /* past the limit if they did not fit */
    struct {
        uint8_t waits, least; /* the mask is the band's within `waits`, with `least` added */
        uint16_t length;
    } cycles[SAM_PATTERN_CYCLES];
} sam_pattern;

static inline uint32_t sam_longest_pass(const sam_pattern *pattern)
{
    uint32_t length = 0;
    for (unsigned i = 0; i < pattern->count; i++)
        length += pattern->cycles[i].length + (pattern->cycles[i].waits | pattern->cycles[i].least);
    return length;
}

/* Moves `t` on by whole passes for as long as it is before `limit`, and returns how many. */
uint32_t sam_run_passes(const sam_band *bands, const sam_pattern *pattern, uint32_t *t,
                        uint32_t limit);

#endif
