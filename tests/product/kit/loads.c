/* A frame loop whose load, pace and policy are poked in. `creep` is added to the load each frame,
 * and the frame numbered `loading` is a pause. */
#include "guest.h"

unsigned load, creep, loading, crept, lines, region, lines_per_field;
unsigned char pace, policy;

void main(void)
{
#ifdef KIT_PLAYSTATION
    SPIN(500); /* or its first frame would come before the first poke */
#endif
    kit_clear_screen();
    kit_start();
    KIT_STATUS();
    region = kit_region();
    lines_per_field = kit_lines_per_field();
    for (;;) {
        kit_pace = pace ? pace : 1;
        kit_policy = policy;
        kit_wait();
        KIT_BAR(KIT_RED);
        if (kit_frames == loading)
            kit_pause();
        crept += creep;
        if (load) {
            SPIN(load + crept);
            lines = kit_lines_used();
        }
    }
}
