/* What happens just before a marked instruction runs. */
#include "machines/gameboy/gameboy.h"

#include "machines/marks.h"

enum { LD_D_D = 0x52 };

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

static RT_NOINLINE void pass_mark(gameboy *gb, rt_location location, uint8_t code)
{
    gb_state *state = &gb->state;
    uint16_t pc = state->cpu.pc;
    if (RT_UNLIKELY(pc >= GB_VRAM || code == SM83_RST_38) && gb_stop_if_astray(gb, pc, code))
        return;
    rt_arrival arrival = {state->now, location, state->cpu.sp, code,
                          sm83_condition(&state->cpu, sm83_condition_of(code))};
    rt_passage passage = rt_pass_mark(&gb->machine, &arrival);
    if (code == LD_D_D)
        gb_log_message(gb);
    if (passage == RT_STAYS && gb->machine.may_skip)
        skip_passes(gb, location);
    else if (passage == RT_LEAVES)
        rt_spin_leave(&gb->spin);
}

void gb_on_mark(gameboy *gb, rt_location location, uint8_t code)
{
    const gb_state *state = &gb->state;
    rt_arrival arrival = {state->now, location, state->cpu.sp, code, true};
    bool is_plain = state->cpu.pc < GB_VRAM && code != SM83_RST_38 && code != LD_D_D;
    if (!is_plain || !rt_pass_entry(gb->machine.observer, &arrival))
        pass_mark(gb, location, code);
}
