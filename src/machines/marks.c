/* Marked instructions. */
#include "machines/marks.h"

rt_observer *rt_new_observer(rt_heap *heap, rt_location location_count)
{
    rt_observer *observer = RT_NEW(heap, rt_observer, 1);
    observer->heap = heap;
    observer->marks = RT_NEW(heap, uint8_t, location_count);
    observer->opcodes = RT_NEW(heap, uint8_t, location_count);
    return observer;
}

static uint8_t *mark_for(rt_observer *observer, rt_location location, uint8_t opcode)
{
    uint8_t *mark = &observer->marks[location];
    uint8_t old = observer->opcodes[location];
    if (RT_LIKELY(old == opcode))
        return mark;
    if (*mark)
        rt_map_put(observer->heap, &observer->replaced, rt_pair(old, location), *mark);
    uint32_t kept = rt_map_get(&observer->replaced, rt_pair(opcode, location));
    *mark = kept == RT_NONE ? 0 : (uint8_t)kept;
    observer->opcodes[location] = opcode;
    return mark;
}

uint8_t *rt_mark_at(rt_machine *machine, rt_location location)
{
    machine->observer->revision++;
    if (machine->type->remarked)
        machine->type->remarked(machine, location);
    return mark_for(machine->observer, location, machine->type->byte_at(machine, location));
}

uint64_t rt_instruction_key(const rt_machine *machine, rt_location location)
{
    return rt_pair(machine->type->byte_at(machine, location), location);
}

static void report(rt_machine *machine, const rt_arrival *arrival, rt_event_kind kind,
                   rt_location location)
{
    rt_emit(machine->observer, (rt_event){.kind = kind,
                                          .cycle = arrival->cycle,
                                          .location = location,
                                          .stack = arrival->stack,
                                          .value = arrival->opcode,
                                          .detail = arrival->taken});
}

rt_passage rt_pass_mark(rt_machine *machine, const rt_arrival *arrival)
{
    rt_observer *observer = machine->observer;
    uint8_t *mark = mark_for(observer, arrival->location, arrival->opcode);
    if (RT_UNLIKELY(!(*mark & RT_MARK_SEEN))) {
        *mark |= RT_MARK_SEEN;
        observer->revision++;
        rt_instruction instruction = machine->type->next_instruction(machine);
        if (observer->on_first_sight)
            observer->on_first_sight(observer->context, &instruction);
    }
    bool is_followed = RT_UNLIKELY(observer->follower.on_mark) &&
                       observer->follower.on_mark(observer->follower.context, arrival);
    if (*mark & RT_MARK_ENTER)
        report(machine, arrival, RT_EVENT_ENTER, arrival->location);
    if (*mark & rt_mark_stay(arrival->taken)) {
        report(machine, arrival, RT_EVENT_STAY, arrival->location);
        rt_watch_level(machine->watch)->waiting = true;
        machine->may_skip = machine->shortcuts && !is_followed;
        return RT_STAYS;
    }
    if (*mark & rt_mark_leave(arrival->taken))
        report(machine, arrival, RT_EVENT_LEAVE, arrival->location);
    if (*mark & RT_MARK_JUMP && arrival->taken)
        report(machine, arrival, RT_EVENT_ENTER, machine->type->next_instruction(machine).target);
    if ((*mark & RT_MARK_GUARD) != rt_mark_leave(arrival->taken))
        return RT_PASSES_BY;
    rt_watch_level(machine->watch)->waiting = false;
    return RT_LEAVES;
}
