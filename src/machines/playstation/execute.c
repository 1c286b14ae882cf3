/* The fast loop.
 *
 * Each operation has a handler, which ends by calling the next one's; an optimising compiler makes
 * that a jump. A host can predict only so many such jumps, so common operations also run in pairs.
 * Without the optimiser the calls nest, until the deadline. */
#define PS_CAREFUL 0
#include "machines/playstation/bus.h"

typedef void handler(ps *board, const r3000_op *op, rt_cycle start);

enum { NO_KIND = PS_OP_KINDS };

/* What may come second in a pair. Those that may come first lead the list. */
#define SECONDS(X, first)                                                                          \
    X(first, PS_OP_SUM)                                                                            \
    X(first, R3000_LW)                                                                             \
    X(first, R3000_SW)                                                                             \
    X(first, R3000_SLL)                                                                            \
    X(first, R3000_SRL)                                                                            \
    X(first, R3000_SRA)                                                                            \
    X(first, R3000_LH)                                                                             \
    X(first, R3000_LHU)                                                                            \
    X(first, R3000_LBU)                                                                            \
    X(first, R3000_SH)                                                                             \
    X(first, R3000_SB)                                                                             \
    X(first, R3000_ANDI)                                                                           \
    X(first, R3000_AND)                                                                            \
    X(first, R3000_OR)                                                                             \
    X(first, R3000_SUBU)                                                                           \
    X(first, R3000_SLT)                                                                            \
    X(first, R3000_SLTI)                                                                           \
    X(first, R3000_SLTU)                                                                           \
    X(first, R3000_BEQ)                                                                            \
    X(first, R3000_BNE)                                                                            \
    X(first, R3000_BGEZ)                                                                           \
    X(first, R3000_J)                                                                              \
    X(first, R3000_JAL)                                                                            \
    X(first, R3000_JR)                                                                             \
    X(first, PS_OP_END)
#define PAIRS(X)                                                                                   \
    SECONDS(X, PS_OP_SUM)                                                                          \
    SECONDS(X, R3000_LW)                                                                           \
    SECONDS(X, R3000_SW)                                                                           \
    SECONDS(X, R3000_SLL)                                                                          \
    SECONDS(X, R3000_SRL)                                                                          \
    SECONDS(X, R3000_SRA)                                                                          \
    SECONDS(X, R3000_LH)                                                                           \
    SECONDS(X, R3000_LHU)                                                                          \
    SECONDS(X, R3000_LBU)                                                                          \
    SECONDS(X, R3000_SH)                                                                           \
    SECONDS(X, R3000_SB)                                                                           \
    SECONDS(X, R3000_ANDI)                                                                         \
    SECONDS(X, R3000_AND)                                                                          \
    SECONDS(X, R3000_OR)                                                                           \
    SECONDS(X, R3000_SUBU)                                                                         \
    SECONDS(X, R3000_SLT)                                                                          \
    SECONDS(X, R3000_SLTI)                                                                         \
    SECONDS(X, R3000_SLTU)                                                                         \
    X(R3000_LWC2, R3000_LWC2)                                                                      \
    X(R3000_SWC2, R3000_SWC2)                                                                      \
    X(R3000_MULT, R3000_MFLO)                                                                      \
    X(R3000_MFLO, PS_OP_SUM)

enum {
    LAST_SINGLE = PS_OP_KINDS - 1,
#define PAIR_NUMBER(first, second) PAIR_##first##_##second,
    PAIRS(PAIR_NUMBER) HANDLERS
};

static handler *const handlers[HANDLERS];

RT_INLINE void go_on(ps *board, const r3000_op *op, rt_cycle start)
{
    handlers[op->handler](board, op, start);
}

RT_INLINE void enter(ps *board, ps_block *block, rt_cycle start)
{
    board->blocks.running = block;
    board->state.cpu.late_register = R3000_ZERO;
    go_on(board, block->quick, start);
}

static RT_NOINLINE void fetch_and_enter(ps *board, ps_block *block)
{
    if (block->needs_care || block->revision != board->blocks.revision)
        return;
    ps_fetch(board, block);
    enter(board, block, board->state.now);
}

RT_INLINE void start_block(ps *board, ps_block *block)
{
    if (ps_is_ready(&board->blocks, block))
        enter(board, block, board->state.now);
    else
        fetch_and_enter(board, block);
}

/* Goes on to the block at the program counter, if it has been made and can come straight after this
 * one. `link` remembers it. */
RT_INLINE void go_to_block(ps *board, const ps_block *block, ps_block **link)
{
    uint32_t address = board->state.cpu.pc;
    if (board->state.now >= board->deadline)
        return;
    if ((*link)->address != address) {
        ps_block *next = ps_known_block(&board->blocks, ps_location(address), address);
        if (!next || ps_minds_late_load(next, block->late_register))
            return;
        *link = next;
    }
    start_block(board, *link);
}

/* This and the next leave the state as it is between blocks, and go on if they can. */
static RT_NOINLINE void follow_jump(ps *board, rt_cycle now, uint32_t address)
{
    ps_block *block = board->blocks.running;
    board->state.cpu.pc = address;
    board->state.now = now;
    ps_follow(board, block->flow, block->ends[false]);
    go_to_block(board, block, &block->reached);
}

static RT_NOINLINE void change_block(ps *board, rt_cycle now, bool taken)
{
    ps_block *block = board->blocks.running;
    if (taken && block->flow > RT_FLOW_JUMP) {
        follow_jump(board, now, block->ends[true]);
        return;
    }
    board->state.cpu.pc = block->ends[taken];
    board->state.now = now;
    go_to_block(board, block, &block->next[taken]);
}

RT_INLINE void end_block(ps *board, rt_cycle start, unsigned kind, bool taken)
{
    const ps_block *block = board->blocks.running;
    ps_block *next = block->next[taken];
    rt_cycle now = start + block->cycles;
    board->state.counts[PS_COUNT_STALLS] += block->stalls;
    if (kind == R3000_JR || kind == R3000_JALR)
        follow_jump(board, now, board->state.cpu.jump_target);
    else if (kind == R3000_JAL)
        follow_jump(board, now, block->ends[true]);
    else if (RT_LIKELY(ps_is_ready(&board->blocks, next) && now < board->deadline))
        enter(board, next, now);
    else
        change_block(board, now, taken);
}

/* The careful loop takes over at an instruction that has changed nothing. */
static void hand_over(ps *board, unsigned index, rt_cycle start)
{
    ps_block *block = board->blocks.running;
    board->state.cpu.pc = block->address + index * R3000_WORD;
    board->state.cpu.late_register = R3000_ZERO;
    board->state.now = start + block->plain[index].time;
    ps_resume_carefully(board, block, index, true);
}

/* For what is not plain memory, and for exceptions. */
static RT_NOINLINE void run_in_full(ps *board, const r3000_op *op, rt_cycle start)
{
    const r3000_op *plain = board->blocks.running->plain;
    call_out(&(r3000_bus){board, start}, op);
    if (ps_try_op(board, op))
        go_on(board, op + 1, board->state.now - op->time);
    else
        hand_over(board, op->index - (op->index && r3000_has_slot(&plain[op->index - 1])), start);
}

/* A kernel keeps its events and threads in uncached RAM, so each interrupt makes many accesses
 * there. They differ from the others only in waiting for the write queue to empty. */
static RT_NOINLINE void run_slowly(ps *board, const r3000_op *op, rt_cycle start)
{
    ps_state *state = &board->state;
    uint32_t address = state->cpu.r[op->a] + op->value;
    rt_location location = address % PS_RAM_BYTES;
    bool is_load = op->kind == R3000_LW;
    if (address - PS_UNCACHED >= PS_RAM_BYTES || address % R3000_WORD ||
        !(is_load || (op->kind == R3000_SW && !ps_concerns(board, location)))) {
        run_in_full(board, op, start);
        return;
    }
    start += ps_empty_queue(state, start + op->time);
    if (is_load) {
        state->cpu.r[op->target] = ps_word(&state->memory[location]);
        start += ps_await_store(state, address, start + op->time);
    } else {
        ps_put_word(&state->memory[location], state->cpu.r[op->b]);
        start += ps_queue_store(state, address, start + op->time, PS_RAM_STORE_CYCLES);
    }
    go_on(board, op + 1, start);
}

static void pass_mark(ps *board, const r3000_op *op, rt_cycle start)
{
    const ps_block *block = board->blocks.running;
    call_out(&(r3000_bus){board, start}, op);
    ps_on_mark(board, &block->plain[op->index], ps_location(board->instruction));
    if (board->pass.is_watching)
        hand_over(board, op->index, board->state.now - op->time);
    else
        go_on(board, op + 1, board->state.now - op->time);
}

RT_INLINE r3000_outcome perform(r3000 *cpu, r3000_bus *bus, const r3000_op *op, unsigned kind)
{
    switch (kind) {
    case PS_OP_SUM:
        return r3000_set(cpu, op, cpu->r[op->a] + cpu->r[op->b] + op->value);
    case PS_OP_KEEP:
        cpu->late_register = op->a;
        cpu->late_value = cpu->r[op->a];
        return R3000_DONE;
    case PS_OP_END:
        return R3000_NOT_TAKEN;
    default:
        return r3000_execute(cpu, bus, op, kind);
    }
}

RT_INLINE void run(ps *board, const r3000_op *op, rt_cycle start, unsigned first, unsigned second)
{
    r3000_bus bus = {board, start};
    unsigned last = second == NO_KIND ? first : second;
    r3000_outcome outcome = perform(&board->state.cpu, &bus, op, first);
    if (second != NO_KIND && RT_LIKELY(outcome == R3000_DONE))
        outcome = perform(&board->state.cpu, &bus, ++op, second);
    if (RT_LIKELY(outcome == R3000_DONE))
        go_on(board, op + 1, bus.start);
    else if (outcome == R3000_TAKEN)
        end_block(board, bus.start, last, true);
    else if (outcome == R3000_NOT_TAKEN)
        end_block(board, bus.start, last, false);
    else
        run_slowly(board, op, bus.start);
}

#define HANDLER(first, second)                                                                     \
    static void run_##first##_##second(ps *board, const r3000_op *op, rt_cycle start)              \
    {                                                                                              \
        run(board, op, start, first, second);                                                      \
    }
#define R3000_OP(name, mnemonic, group, code, form) HANDLER(R3000_##name, NO_KIND)
#include "cpu/r3000/opcodes.def"
#undef R3000_OP
HANDLER(PS_OP_SUM, NO_KIND)
HANDLER(PS_OP_KEEP, NO_KIND)
HANDLER(PS_OP_END, NO_KIND)
PAIRS(HANDLER)

static handler *const handlers[HANDLERS] = {
#define R3000_OP(name, mnemonic, group, code, form) run_R3000_##name##_NO_KIND,
#include "cpu/r3000/opcodes.def"
#undef R3000_OP
    [PS_OP_MARK] = pass_mark,
    [PS_OP_SUM] = run_PS_OP_SUM_NO_KIND,
    [PS_OP_KEEP] = run_PS_OP_KEEP_NO_KIND,
    [PS_OP_END] = run_PS_OP_END_NO_KIND,
#define PAIR_HANDLER(first, second) [PAIR_##first##_##second] = run_##first##_##second,
    PAIRS(PAIR_HANDLER)};

void ps_choose_handlers(r3000_op *ops, const r3000_op *last)
{
#define PAIR_ENTRY(first, second) [first][second] = PAIR_##first##_##second,
    static const uint16_t pairs[PS_OP_KINDS][PS_OP_KINDS] = {PAIRS(PAIR_ENTRY)};
    for (r3000_op *op = ops; op <= last; op++) {
        unsigned pair = op < last ? pairs[op->kind][op[1].kind] : 0;
        op->handler = (uint16_t)(pair ? pair : op->kind);
    }
}

void ps_run_fast(ps *board, ps_block *block)
{
    start_block(board, block);
}
