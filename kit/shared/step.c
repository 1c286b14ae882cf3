/* The step. It is worked out when a frame first asks for it. */
#include "port.h"

static unsigned step, frame;
static unsigned char fraction;

unsigned kit_step(void)
{
    const kit_timing *timing;
    unsigned char fields;
    if (!kit_elapsed)
        return 0;
    if (frame == kit_frames && step)
        return step;
    frame = kit_frames;
    timing = kit_timing_found();
    step = 0;
    for (fields = kit_elapsed; fields; --fields) {
        step += timing->step;
        fraction += timing->step_fraction;
        if (fraction < timing->step_fraction)
            ++step;
    }
    return step;
}
