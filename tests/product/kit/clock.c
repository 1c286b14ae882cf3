/* Hours in moments: each frame is made to look 200 fields longer than it is. */
#include "guest.h"

unsigned long fields, steps;
unsigned seconds, changes;

void main(void)
{
    kit_start();
    kit_wait();
    fields = kit_fields;
    while (kit_frames < 350) {
        kit_seen -= 200;
        fields += kit_wait();
        steps += kit_step();
        changes += kit_step() != kit_step();
    }
    seconds = kit_seconds();
    MARK_MEMORY();
    for (;;)
        continue;
}
