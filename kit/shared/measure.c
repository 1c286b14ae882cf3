/* The wait of a build with instruments. They do their work before it, and so leave the whole of the
 * blank to the game. */
#include "port.h"

unsigned char kit_bar_is_on;

static unsigned char kit_runs_on;
static unsigned kit_lines;
static unsigned kit_first_line; /* of this frame, if the last ran on into it */

unsigned char kit_measured_wait(void)
{
    if (kit_status_is_on) {
        kit_update_status();
        kit_lines = kit_lines_used() - kit_first_line;
        if (kit_is_running && kit_lines > kit_most_lines)
            kit_most_lines = kit_lines;
    }
    kit_runs_on = kit_status_is_on && kit_policy < kit_is_running &&
                  (unsigned char)(kit_ticks - kit_seen) >= kit_pace;
    if (kit_bar_is_on) {
        kit_bar_is_on = 0;
        kit_end_bar();
    }
    kit_wait();
    kit_first_line = kit_runs_on ? kit_lines_used() : 0;
    return kit_elapsed;
}
