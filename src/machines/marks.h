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

#endif
