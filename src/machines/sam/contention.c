/* The ASIC's waits: where they apply, and what a loop that meets them takes. */
#include "machines/sam/contention.h"

static uint32_t mask_of(unsigned band, sam_load load)
{
    uint32_t t = band * SAM_BAND_CYCLES;
    bool fetches =
        t >= SAM_DISPLAY_START && t < SAM_DISPLAY_END && t % SAM_LINE_CYCLES >= SAM_SIDE_CYCLES;
    return (load != SAM_SCREEN_OFF && fetches) || (load == SAM_MODE_1 && band % 2 == 0) ? SAM_EIGHTS
                                                                                        : SAM_FOURS;
}

void sam_list_bands(sam_band *bands, sam_load load)
{
    sam_band next = {0, 0};
    for (unsigned band = SAM_BANDS; band--; next = bands[band]) {
        uint32_t mask = mask_of(band, load);
        bands[band] = mask == next.mask ? next : (sam_band){(band + 1) * SAM_BAND_CYCLES, mask};
    }
}

RT_INLINE uint32_t run_pass(const sam_band *bands, const sam_pattern *pattern, sam_band *band,
                            uint32_t t)
{
    for (unsigned i = 0; i < pattern->count; i++) {
        if (t >= band->end)
            *band = sam_band_at(bands, t);
        t = (t | (band->mask & pattern->cycles[i].waits) | pattern->cycles[i].least) +
            pattern->cycles[i].length;
    }
    return t;
}

/* Within the display, or a border, every line is alike. So once two passes start at the same point
 * of a line, or of eight T-states under one mask, what lay between them repeats. */
uint32_t sam_run_passes(const sam_band *bands, const sam_pattern *pattern, uint32_t *t,
                        uint32_t limit)
{
    uint32_t now = *t + SAM_BUS_LEAD;
    limit += SAM_BUS_LEAD;
    uint32_t passes = 0;
    sam_band band = sam_band_at(bands, now);
    while (now < limit) {
        uint32_t edge = now < SAM_DISPLAY_START ? SAM_DISPLAY_START
                        : now < SAM_DISPLAY_END ? SAM_DISPLAY_END
                                                : UINT32_MAX;
        uint32_t end = RT_MIN(edge, limit);
        uint32_t anchor = now;
        for (uint32_t since = 1, patience = 2; now < end; since++) {
            now = run_pass(bands, pattern, &band, now);
            passes++;
            uint32_t period = now - anchor;
            bool is_even = band.end >= end && period % (SAM_EIGHTS + 1) == 0 &&
                           sam_band_at(bands, anchor).end == band.end;
            if (period && now < end && (is_even || period % SAM_LINE_CYCLES == 0)) {
                uint32_t repeats = (end - now) / period;
                now += repeats * period;
                passes += repeats * since;
            } else if (since < patience) {
                continue;
            }
            anchor = now;
            since = 0;
            patience *= 2;
        }
    }
    *t = now - SAM_BUS_LEAD;
    return passes;
}
