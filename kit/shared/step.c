/* The step. It is worked out when a frame first asks for it. */
#include "port.h"

static unsigned kit_last_step, kit_step_frame;
static unsigned char kit_step_fraction;

unsigned kit_step(void)
{
    const kit_timing *timing;
    unsigned char fields;
    if (!kit_elapsed)
        return 0;
    if (kit_step_frame == kit_frames && kit_last_step)
        return kit_last_step;
    kit_step_frame = kit_frames;
    timing = kit_timing_found();
    kit_last_step = 0;
    for (fields = kit_elapsed; fields; --fields) {
        kit_last_step += timing->step;
        kit_step_fraction += timing->step_fraction;
        if (kit_step_fraction < timing->step_fraction)
            ++kit_last_step;
    }
    return kit_last_step;
}
