/* The careful loop: one instruction at a time, with every delay, mark and exception. */
#define PS_CAREFUL 1
#include "machines/playstation/bus.h"

#include "machines/marks.h"

void ps_on_mark(ps *board, const r3000_op *op, rt_location location)
{
    ps_state *state = &board->state;
    const ps_blocks *blocks = &board->blocks;
    r3000_op next = r3000_with_late_load(&state->cpu, *op);
    /* A block's fetch is its first instruction's. */
    rt_arrival arrival = {!op->index && state->now == blocks->fetch_end ? blocks->fetch_start
                                                                        : state->now,
                          location, ps_stack(&state->calls), *ps_bytes_at(board, location),
                          r3000_branches(&state->cpu, &next, op->kind)};
    /* A mark that leads to no event must not move counts from one side of a wait to the other. */
    if (board->machine.observer->marks[location] != (RT_MARK_SEEN | RT_MARK_MACHINE))
        ps_report_counts(board, arrival.cycle);
    rt_level *level = rt_watch_level(&state->watch);
    bool was_waiting = level->waiting;
    rt_passage passage = rt_pass_mark(&board->machine, &arrival);
    ps_note_marks(board);
    /* A loop that waits for two things gets past one gate on its way round to the other. */
    if (passage == RT_LEAVES && was_waiting && location != state->calls.wait_gate &&
        board->machine.observer->marks[location] & (RT_MARK_STAY | RT_MARK_STAY_TAKEN))
        level->waiting = true;
    else if (passage == RT_LEAVES)
        ps_leave_wait(board);
    else if (passage == RT_STAYS)
        ps_stay(board, location);
}

/* The stalls that the block has foreseen for its instructions before this one. */
static unsigned stalls_before(const ps_block *block, unsigned index)
{
    return index == block->count ? block->stalls : block->plain[index].time - index;
}

static void stop_at(ps *board, const r3000_bus *bus, unsigned index)
{
    const ps_block *block = board->blocks.running;
    board->state.now =
        bus->start + (index == block->count ? block->cycles : block->plain[index].time);
    board->state.counts[PS_COUNT_STALLS] += stalls_before(block, index);
}

static void fail(ps *board, r3000_outcome exception, rt_location location)
{
    uint32_t word = ps_word(ps_bytes_at(board, location));
    board->state.now++;
    ps_spoil_pass(&board->pass);
    if (!ps_is_trap(board, location)) {
        ps_take_exception(board, exception, word);
        return;
    }
    r3000 *cpu = &board->state.cpu;
    cpu->pc = r3000_following(cpu);
    cpu->in_slot = cpu->slot_taken = false;
    cpu->late_register = R3000_ZERO;
    ps_attend(board);
    ps_run_trap(board, word - PS_TRAP);
}

/* An access that meets one is still made. */
static r3000_outcome meet_breakpoints(r3000_bus *bus, const r3000_op *op)
{
    r3000 *cpu = &bus->board->state.cpu;
    if (r3000_meets_breakpoint(cpu, NULL))
        return R3000_DEBUG_BREAK;
    if (!r3000_reaches_memory(op) || !r3000_meets_breakpoint(cpu, op))
        return R3000_DONE;
    ps_try_op(call_out(bus, op), op);
    come_back(bus, op);
    return R3000_DEBUG_BREAK;
}

void ps_resume_carefully(ps *board, ps_block *block, unsigned index, bool is_past_mark)
{
    ps_state *state = &board->state;
    r3000 *cpu = &state->cpu;
    r3000_bus bus = {board, state->now - block->plain[index].time};
    board->blocks.running = block;
    bool taken = false;
    do {
        const r3000_op *plain = &block->plain[index];
        rt_location location = ps_location(cpu->pc);
        if (!is_past_mark && ps_is_marked(board, location)) {
            ps_on_mark(call_out(&bus, plain), plain, location);
            come_back(&bus, plain);
        }
        is_past_mark = false;
        r3000_op op = r3000_with_late_load(cpu, *plain);
        if (board->pass.is_watching)
            ps_watch_op(call_out(&bus, plain), &op);
        taken = cpu->in_slot && cpu->slot_taken;
        r3000_outcome outcome = RT_UNLIKELY(cpu->control[R3000_DCIC] & R3000_DCIC_ENABLE)
                                    ? meet_breakpoints(&bus, &op)
                                    : R3000_DONE;
        if (RT_LIKELY(outcome == R3000_DONE))
            outcome = r3000_step(cpu, &bus, &op);
        if (outcome < R3000_DONE) {
            board->instruction = cpu->pc;
            stop_at(board, &bus, index);
            fail(board, outcome, location);
            return;
        }
    } while (++index < block->count && cpu->pc == block->address + index * R3000_WORD);
    stop_at(board, &bus, index);
    if (taken && index == block->count && block->flow > RT_FLOW_JUMP)
        ps_follow(board, block->flow, block->ends[false]);
}

bool ps_try_op(ps *board, const r3000_op *op)
{
    r3000_bus bus = {board, board->state.now - op->time};
    r3000 *cpu = &board->state.cpu;
    /* Most are to registers, by the word. */
    r3000_outcome outcome = op->kind == R3000_SW   ? r3000_execute(cpu, &bus, op, R3000_SW)
                            : op->kind == R3000_LW ? r3000_execute(cpu, &bus, op, R3000_LW)
                                                   : r3000_execute(cpu, &bus, op, op->kind);
    board->state.now = time_of(&bus, op);
    return outcome == R3000_DONE;
}

void ps_run_carefully(ps *board, ps_block *block)
{
    ps_fetch(board, block);
    ps_resume_carefully(board, block, 0, false);
}
