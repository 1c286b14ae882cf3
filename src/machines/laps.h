/* The passes of a wait that cannot be skipped, as one that counts, need not each be reported.
 *
 * Once a wait has gone round twice with nothing else reported, more of the same tells the analysis
 * nothing. Such a pass is run, but its mark is passed by, just as if it had been skipped. */
#ifndef RT_MACHINES_LAPS_H
#define RT_MACHINES_LAPS_H

#include "machines/marks.h"

/* Whether this arrival at a mark is such a pass. `laps` is the machine's, and counts them. */
RT_INLINE bool rt_is_mere_lap(const rt_machine *machine, unsigned *laps, rt_location location,
                              uint8_t opcode, bool taken)
{
    const rt_observer *observer = machine->observer;
    const rt_event *last = &observer->events[observer->count - (observer->count != 0)];
    bool follows = observer->count && last->kind == RT_EVENT_STAY && last->location == location &&
                   last->value == opcode && last->detail == taken && machine->may_skip &&
                   observer->marks[location] & rt_mark_stay(taken);
    *laps = follows ? *laps + 1 : 0;
    return *laps >= 2;
}

#endif
