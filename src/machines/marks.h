/* What happens just before a marked instruction runs, on every machine.
 *
 * A mark belongs to an instruction, not to a byte of memory. When other code is loaded over it, the
 * mark is put aside, and comes back if the opcode does. */
#ifndef RT_MACHINES_MARKS_H
#define RT_MACHINES_MARKS_H

#include "machines/watch.h"

typedef enum rt_passage { RT_PASSES_BY, RT_STAYS, RT_LEAVES } rt_passage;

/* One that has seen nothing, and passes nothing on. */
rt_observer *rt_new_observer(rt_heap *heap, rt_location location_count);

/* The mark of the instruction that is at a location now. */
uint8_t *rt_mark_at(rt_machine *machine, rt_location location);
/* Names that instruction apart from others that have been at its location. */
uint64_t rt_instruction_key(const rt_machine *machine, rt_location location);
/* Shows the instruction to the observer if it is new, reports what its mark asks for, and says what
 * it does about a wait. */
rt_passage rt_pass_mark(rt_machine *machine, const rt_arrival *arrival);

/* Does the same and returns true, if all that its mark says is that a function starts there. */
static inline bool rt_pass_entry(rt_observer *observer, const rt_arrival *arrival)
{
    if (observer->marks[arrival->location] != (RT_MARK_SEEN | RT_MARK_ENTER) ||
        observer->opcodes[arrival->location] != arrival->opcode)
        return false;
    rt_emit(observer, (rt_event){.kind = RT_EVENT_ENTER,
                                 .cycle = arrival->cycle,
                                 .location = arrival->location,
                                 .stack = arrival->stack});
    return true;
}

#endif
