/* What happens just before a marked instruction runs, and the skipping of waits. */
#include "machines/sam/sam.h"

#include "machines/laps.h"

#include <string.h>

/* A pass that reads R, or I, is not trusted to repeat. */
static bool same_registers(const sam *board)
{
    z80 cpu = board->state->cpu;
    z80_rest rest = board->state->rest;
    rt_registers now;
    rt_registers before;
    const z80_rest *old = &board->spin_rest;
    z80_export(&cpu, &rest, &now);
    z80_export(&board->spin_cpu, old, &before);
    return memcmp(&now, &before, sizeof now) == 0 && rest.wz == old->wz && rest.i == old->i &&
           rest.mode == old->mode && rest.iff1 == old->iff1 && rest.r_base == old->r_base &&
           rest.read_iff2 == old->read_iff2;
}

/* One whole pass is left before anything changes, to refresh what the rules have noted of it. */
static void skip_passes(sam *board, rt_location location)
{
    sam_state *state = board->state;
    rt_spin *spin = &board->spin;
    if (spin->watching && spin->location != location)
        return;
    if (spin->watching && rt_spin_repeats(spin, board->pattern.count <= SAM_PATTERN_CYCLES &&
                                                    same_registers(board))) {
        uint32_t until = 0;
        bool is_asking = sam_source_at(state, state->t, &until) >= 0;
        uint32_t limit =
            (uint32_t)RT_MIN(RT_MIN(until, (uint32_t)SAM_FIELD_CYCLES), spin->stable_until);
        uint32_t margin = 2 * sam_longest_pass(&board->pattern);
        bool is_brief = spin->stable_until < until && limit <= state->t + SAM_LINE_CYCLES &&
                        state->t > SAM_DISPLAY_START && state->t < SAM_DISPLAY_END;
        uint32_t passes =
            is_asking || limit < margin
                ? 0
                : sam_run_passes(board->bands, &board->pattern, &state->t, limit - margin);
        state->unhindered += passes * board->spin_nominal;
        state->cpu.fetches += passes * (state->cpu.fetches - board->spin_cpu.fetches);
        /* What changes too often to be skipped is quicker on the fast bus. */
        board->spin_retry = is_brief ? SAM_DISPLAY_END : limit;
        spin->watching = false;
        return;
    }
    rt_spin_watch(spin, location, 0);
    board->pattern.count = board->spin_nominal = 0;
    board->spin_cpu = state->cpu;
    board->spin_rest = state->rest;
    if (spin->watching)
        sam_attend(board);
}

static bool is_at_page_end(rt_location location)
{
    return location % SAM_PAGE_BYTES >= SAM_PAGE_BYTES - Z80_LONGEST_BYTES;
}

static RT_NOINLINE void pass_mark(sam *board, rt_location location, uint8_t code, bool taken)
{
    sam_state *state = board->state;
    const rt_observer *observer = board->machine.observer;
    uint8_t *home = &board->homes[location / SAM_PAGE_BYTES];
    if (!(observer->marks[location] & RT_MARK_SEEN) || observer->opcodes[location] != code) {
        /* A replay, which wants no faults, sees old code anew. */
        *home = observer->faults ? (uint8_t)(state->cpu.pc / SAM_PAGE_BYTES + 1) : *home;
        if (sam_check_crash(board, code))
            return;
    }
    rt_arrival arrival = {sam_time(board), location, sam_stack(state, state->cpu.sp), code, taken};
    rt_passage passage = rt_pass_mark(sam_settle(board), &arrival);
    if (is_at_page_end(location) && code != Z80_HALT) {
        *rt_mark_at(&board->machine, location) |= RT_MARK_MACHINE;
        sam_attend(board);
    }
    if (passage == RT_STAYS && state->rules.polls[state->watch.depth].has_read)
        sam_check_poll(board, location);
    if (passage == RT_LEAVES) {
        sam_note_wait_end(board, location);
        rt_spin_leave(&board->spin);
        board->spin_retry = 0;
    } else if (passage == RT_STAYS && board->machine.may_skip && state->t >= board->spin_retry) {
        skip_passes(board, location);
    }
}

void sam_on_mark(sam *board, uint8_t code)
{
    sam_state *state = board->state;
    rt_location location = sam_location(board, state->cpu.pc);
    bool taken = z80_will_branch(&state->cpu, code);
    board->instruction = state->cpu.pc;
    if (!rt_is_mere_lap(&board->machine, &board->laps, location, code, taken) ||
        is_at_page_end(location) ||
        (state->t >= board->spin_retry && board->spin.failures < RT_SPIN_PATIENCE))
        pass_mark(board, location, code, taken);
    else if (state->rules.polls[state->watch.depth].has_read)
        sam_check_poll(board, location);
}
