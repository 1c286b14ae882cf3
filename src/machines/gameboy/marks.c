/* What happens just before a marked instruction runs. */
#include "machines/gameboy/gameboy.h"

enum { RST_38_VECTOR = 0x38 };

static void show_instruction(gameboy *gb, rt_location location)
{
    rt_observer *observer = gb->machine.observer;
    uint16_t pc = gb->state.cpu.pc;
    observer->marks[location] |= RT_MARK_SEEN;
    if (!observer->on_first_sight)
        return;
    sm83_decoded decoded = gb_decode(gb, pc);
    bool has_target = decoded.flow == RT_FLOW_JUMP || decoded.flow == RT_FLOW_CALL;
    rt_instruction instruction = {
        .flow = decoded.flow,
        .conditional = decoded.condition != SM83_NONE,
        .location = location,
        .next = gb_location(gb, (uint16_t)(pc + decoded.length)),
        .target = has_target ? gb_location(gb, decoded.target) : RT_NOWHERE,
    };
    observer->on_first_sight(observer->context, &instruction);
}

static void emit_here(gameboy *gb, rt_event_kind kind, rt_location location, bool taken)
{
    rt_emit(gb->machine.observer, (rt_event){.kind = kind,
                                             .cycle = gb->state.now,
                                             .location = location,
                                             .stack = gb->state.cpu.sp,
                                             .detail = taken});
}

static void postpone(rt_stamp *stamp, rt_cycle since, rt_cycle cycles)
{
    if (stamp->cycle >= since)
        stamp->cycle += cycles;
}

static void skip_passes(gameboy *gb, rt_location location)
{
    gb_state *state = &gb->state;
    rt_cycle began = gb->spin.began;
    rt_cycle skipped = rt_spin_pass(
        &gb->spin, location, sm83_same(&state->cpu, &gb->spin_registers), state->now, gb->deadline);
    if (gb->spin.location == location)
        gb->spin_registers = state->cpu;
    if (!skipped)
        return;
    /* What the rules noted of the watched pass now stands for the last one skipped. */
    postpone(&state->rules.habits[state->watch.depth].checked, began, skipped);
    postpone(&rt_watch_level(&state->watch)->read.when, began, skipped);
    state->now += skipped;
}

void gb_on_mark(gameboy *gb)
{
    gb_state *state = &gb->state;
    const uint8_t *marks = gb->machine.observer->marks;
    uint16_t pc = state->cpu.pc;
    rt_location location = gb_location(gb, pc);
    uint8_t code = gb_memory_byte(gb, pc);
    /* Empty ROM is $FF, which calls $0038. If that is empty too, the stack overwrites all RAM. */
    if (pc == RST_38_VECTOR && code == SM83_RST_38) {
        gb_stop(gb, "it crashed: it ran into empty memory, and `rst $38` is calling itself");
        return;
    }
    if (!(marks[location] & RT_MARK_SEEN))
        show_instruction(gb, location);
    uint8_t mark = marks[location];
    bool taken = sm83_condition(&state->cpu, sm83_condition_of(code));
    if (mark & RT_MARK_ENTER)
        emit_here(gb, RT_EVENT_ENTER, location, taken);
    if (mark & rt_mark_stay(taken)) {
        emit_here(gb, RT_EVENT_STAY, location, taken);
        rt_watch_level(&state->watch)->waiting = true;
        if (gb->machine.shortcuts)
            skip_passes(gb, location);
        return;
    }
    if (mark & rt_mark_leave(taken)) {
        emit_here(gb, RT_EVENT_LEAVE, location, taken);
    }
    if ((mark & RT_MARK_GUARD) == rt_mark_leave(taken)) {
        rt_watch_level(&state->watch)->waiting = false;
        rt_spin_leave(&gb->spin);
    }
    if (mark & RT_MARK_JUMP && taken)
        emit_here(gb, RT_EVENT_ENTER, gb_location(gb, gb_decode(gb, pc).target), taken);
}
