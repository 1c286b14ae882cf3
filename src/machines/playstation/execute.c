/* The fast loop. */
#define PS_CAREFUL 0
#include "machines/playstation/bus.h"

/* Ways out of a block, besides the processor's. */
enum { WATCHED = R3000_TAKEN + 1 };

RT_INLINE unsigned pass_mark(r3000_bus *bus, const r3000_op *op)
{
    ps *board = call_out(bus, op);
    ps_on_mark(board, &bus->block->plain[op->index], ps_location(board->instruction));
    come_back(bus, op);
    return board->pass.is_watching ? WATCHED : R3000_DONE;
}

RT_INLINE unsigned perform(r3000 *cpu, r3000_bus *bus, const r3000_op *op)
{
    switch (op->kind) {
#define R3000_OP(name, mnemonic, group, code, form)                                                \
    case R3000_##name:                                                                             \
        return r3000_execute(cpu, bus, op, R3000_##name);
#include "cpu/r3000/opcodes.def"
#undef R3000_OP
    case PS_OP_MARK:
        return pass_mark(bus, op);
    case PS_OP_KEEP:
        cpu->late_register = op->a;
        cpu->late_value = cpu->r[op->a];
        return R3000_DONE;
    case PS_OP_END:
        return R3000_NOT_TAKEN;
    default:
        RT_UNREACHABLE();
    }
}

/* The instruction has changed nothing, and the careful loop runs it again. */
static void hand_over(ps *board, ps_block *block, rt_cycle start, const r3000_op *op,
                      bool is_watched)
{
    unsigned index = op->index;
    index -= !is_watched && index && r3000_has_slot(&block->plain[index - 1]);
    board->state.cpu.pc = block->address + index * R3000_WORD;
    board->state.cpu.late_register = R3000_ZERO;
    board->state.now = start + block->plain[index].time;
    ps_resume_carefully(board, block, index, true);
}

/* The block at the program counter, if it has been made and can come straight after this one. */
static RT_NOINLINE ps_block *link(ps *board, ps_block *block, bool taken)
{
    uint32_t address = board->state.cpu.pc;
    rt_location location = address & NOT_RAM ? ps_location(address) : address % PS_RAM_BYTES;
    ps_block *next = ps_known_block(&board->blocks, location, address);
    if (next && ps_minds_late_load(next, block->late_register))
        return NULL;
    return block->next[taken] = next;
}

void ps_run_fast(ps *board, ps_block *block)
{
    ps_state *state = &board->state;
    r3000 *cpu = &state->cpu;
    r3000_bus bus = {board, block, state->now};
    for (;;) {
        if (RT_UNLIKELY(block->ready != board->blocks.epoch)) {
            if (block->needs_care || block->revision != board->blocks.revision)
                return;
            ps_fetch(board, block);
            bus.start = state->now;
        }
        cpu->late_register = R3000_ZERO;
        const r3000_op *op = block->quick;
        unsigned outcome = R3000_DONE;
        while ((outcome = perform(cpu, &bus, op)) == R3000_DONE)
            op++;
        if (RT_UNLIKELY(outcome != R3000_TAKEN && outcome != R3000_NOT_TAKEN)) {
            hand_over(board, block, bus.start, op, outcome == WATCHED);
            return;
        }
        bool taken = outcome == R3000_TAKEN;
        uint32_t address = op->form >= R3000_FORM_JUMP_TO ? cpu->jump_target : block->ends[taken];
        cpu->pc = address;
        state->now = bus.start += block->cycles;
        state->counts[PS_COUNT_STALLS] += block->stalls;
        if (taken && block->flow > RT_FLOW_JUMP)
            ps_follow(board, block->flow, block->ends[false]);
        if (RT_UNLIKELY(bus.start >= board->deadline))
            return;
        ps_block *next = block->next[taken];
        if (RT_UNLIKELY(!next || next->address != address)) {
            next = link(board, block, taken);
            if (!next)
                return;
        }
        bus.block = block = next;
    }
}
