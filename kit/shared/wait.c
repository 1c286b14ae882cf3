/* The frame wait.
 *
 * The interrupt owns kit_ticks, and the loop owns kit_seen. Neither writes the other's byte, and
 * their difference is taken in eight bits, so no tick is lost to a race or a wrap.
 *
 * It has no locals or arguments. So cc65's code needs no C stack, and any assembly can call it. */
#include "port.h"

volatile unsigned char kit_ticks;
unsigned char kit_seen, kit_wraps, kit_elapsed, kit_policy, kit_is_running;
unsigned char kit_pace = 1;
unsigned kit_fields, kit_frames, kit_dropped;

static unsigned char kit_due;

unsigned char kit_wait(void)
{
    /* A loop that is held, or comes out of a pause, needs a tick that has not come yet. Only for
     * one that is neither is the policy, KIT_RUN_ON, less than kit_is_running. */
    kit_due = (unsigned char)(kit_ticks - kit_seen + 1);
    if (kit_due < kit_pace || kit_policy < kit_is_running)
        kit_due = kit_pace;

    KIT_MASK();
    while ((kit_elapsed = kit_ticks - kit_seen) < kit_due) {
#ifdef KIT_TICKS_HAVE_STOPPED
        if (KIT_TICKS_HAVE_STOPPED()) {
            KIT_UNMASK();
            return kit_elapsed = kit_is_running = 0;
        }
#endif
        KIT_SLEEP();
        KIT_MASK();
    }
    KIT_UNMASK();

    kit_seen += kit_elapsed;
    kit_fields += kit_elapsed;
    if (kit_fields < kit_elapsed)
        ++kit_wraps;
    ++kit_frames;
    if (!kit_is_running) {
        ++kit_is_running;
        kit_elapsed = kit_pace;
    }
    kit_dropped += (unsigned char)(kit_elapsed - kit_pace);
    return kit_elapsed;
}
