/* Making blocks, and timing their loads. */
#include "machines/playstation/playstation.h"

enum {
    SPACE_BYTES = 32 << 20,
    SPARE_OPS = 4, /* beyond an instruction and its mark for each word */
    LARGEST_BLOCK = sizeof(ps_block) + (3 * PS_BLOCK_WORDS + SPARE_OPS) * sizeof(r3000_op),
    UNHIDDEN_WORDS = 2, /* after a load, which hide none of it */
    MOST_OVERLAP = 8,
};

void ps_start_blocks(ps *board, rt_heap *heap)
{
    board->blocks = (ps_blocks){.starts = RT_NEW(heap, uint32_t, PS_LOCATIONS / R3000_WORD),
                                .space = RT_NEW(heap, uint8_t, SPACE_BYTES),
                                .sources = RT_NEW(heap, uint32_t, PS_LOCATIONS / R3000_WORD)};
    /* No code can run at its address. */
    *(ps_block *)(void *)board->blocks.space = (ps_block){.address = 1, .needs_care = true};
    ps_drop_blocks(board);
}

void ps_drop_blocks(ps *board)
{
    ps_blocks *blocks = &board->blocks;
    for (size_t i = 0; i < blocks->source_count; i++) {
        board->flags[blocks->sources[i]] &= ~PS_IS_CODE;
        blocks->starts[blocks->sources[i]] = 0;
    }
    blocks->source_count = 0;
    blocks->used = sizeof(ps_block);
    blocks->are_stale = false;
    ps_unready_blocks(blocks);
    blocks->revision++;
}

static bool holds_code(uint32_t address)
{
    rt_location location = ps_location(address);
    return !(address % R3000_WORD) &&
           (location < PS_RAM_BYTES || location - PS_AT_ROM < (uint32_t)PS_ROM_BYTES);
}

bool ps_is_trap(const ps *board, rt_location location)
{
    return board->has_own_kernel && (location < PS_KERNEL_BYTES || location >= PS_AT_ROM) &&
           ps_word(ps_bytes_at(board, location)) >= PS_TRAP;
}

static r3000_op read_op(ps *board, uint32_t address)
{
    rt_location location = ps_location(address);
    uint8_t *flags = &board->flags[location / R3000_WORD];
    if (!(*flags & PS_IS_CODE))
        board->blocks.sources[board->blocks.source_count++] = location / R3000_WORD;
    *flags |= PS_IS_CODE;
    return r3000_decode(ps_word(ps_bytes_at(board, location)));
}

/* Where control is likely to go after a branch's slot; 0 if that is not known. */
static uint32_t likely_end(const r3000_op *branch, uint32_t slot)
{
    if (branch->form >= R3000_FORM_JUMP_TO)
        return 0;
    bool is_taken = r3000_is_conditional(branch) ? (int32_t)branch->value < 0
                                                 : r3000_flow(branch) != RT_FLOW_NEXT;
    return is_taken ? r3000_target(branch, slot) : slot + R3000_WORD;
}

/* How many cycles of a load can be hidden: the processor runs on until it needs the value or the
 * bus. Control goes to `after_next` once the instruction at `next` has run. */
static uint8_t overlap_of(ps *board, const r3000_op *load, uint32_t next, uint32_t after_next)
{
    unsigned words = 0;
    for (; words < UNHIDDEN_WORDS + MOST_OVERLAP && next && holds_code(next); words++) {
        r3000_op op = read_op(board, next);
        if (r3000_reaches_memory(&op) || op.form == R3000_FORM_EXCEPTION || op.a == load->target ||
            op.b == load->target || (op.target == load->target && op.target != R3000_SINK))
            break;
        next = after_next;
        after_next = r3000_has_slot(&op) ? likely_end(&op, next) : next + R3000_WORD;
    }
    return (uint8_t)(words > UNHIDDEN_WORDS ? words - UNHIDDEN_WORDS : 0);
}

/* The first address holds code. */
static unsigned read_ops(ps *board, uint32_t address, r3000_op *ops)
{
    unsigned count = 0;
    for (; !count || (count < PS_BLOCK_WORDS && holds_code(address)); address += R3000_WORD) {
        r3000_op *op = &ops[count];
        *op = read_op(board, address);
        op->index = (uint8_t)count++;
        if (count > 1 && r3000_has_slot(op - 1))
            break;
        if (count == PS_BLOCK_WORDS && r3000_has_slot(op))
            return count - 1;
        if (op->form == R3000_FORM_EXCEPTION || op->kind == R3000_MTC0 || op->kind == R3000_RFE)
            break;
    }
    return count;
}

static void time_ops(ps *board, ps_block *block, const r3000_op *branch)
{
    for (r3000_op *op = block->plain; op < block->plain + block->count; op++) {
        op->time = block->cycles++;
        if (!r3000_reads_memory(op))
            continue;
        uint32_t address = block->address + op->index * R3000_WORD;
        uint32_t next = branch && op > branch ? likely_end(branch, address) : address + R3000_WORD;
        op->overlap = overlap_of(board, op, next, next + R3000_WORD);
        block->stalls += ps_load_stall(PS_RAM_LOAD_CYCLES, op->overlap);
        block->cycles += ps_load_stall(PS_RAM_LOAD_CYCLES, op->overlap);
    }
}

/* Whether the order or the delays of its instructions matter in a way that only the careful loop
 * follows. */
static bool is_awkward(const ps_block *block, const r3000_op *branch)
{
    const r3000_op *last = &block->plain[block->count - 1];
    for (const r3000_op *op = block->plain + 1; op <= last; op++) {
        unsigned late = r3000_late_register(op - 1);
        if (r3000_reads_early(op, late) || (op == last && late && r3000_late_register(op) == late))
            return true;
    }
    if (r3000_has_slot(last))
        return true;
    unsigned link = branch ? branch->target : R3000_SINK;
    return link != R3000_SINK && (last->a == link || last->b == link || last->target == link ||
                                  (branch->a == link && branch->form == R3000_FORM_TEST_CALL));
}

static ps_block *make_block(ps *board, uint32_t address, rt_location location)
{
    ps_blocks *blocks = &board->blocks;
    r3000_op ops[PS_BLOCK_WORDS];
    unsigned count = read_ops(board, address, ops);
    unsigned quick_ops = 2 * count + SPARE_OPS;
    ps_block *block = (ps_block *)(void *)&blocks->space[blocks->used];
    uint32_t end = address + count * R3000_WORD;
    uint32_t *start = &blocks->starts[location / R3000_WORD];
    ps_block *none = (ps_block *)(void *)blocks->space;
    *block = (ps_block){.address = address,
                        .ends = {end, end},
                        .next = {none, none},
                        .reached = none,
                        .count = (uint8_t)count,
                        .region = (uint8_t)(address / PS_REGION_STEP % PS_REGIONS),
                        .late_register = (uint8_t)r3000_late_register(&ops[count - 1]),
                        .needs_care = true,
                        .location = location,
                        .alias = *start ? (ps_block *)(void *)&blocks->space[*start] : NULL,
                        .plain = block->quick + quick_ops};
    memcpy(block->plain, ops, count * sizeof *ops);
    *start = (uint32_t)blocks->used;
    size_t bytes = sizeof *block + (quick_ops + count) * sizeof *ops;
    blocks->used += (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);

    const r3000_op *branch =
        count > 1 && r3000_has_slot(&ops[count - 2]) ? &block->plain[count - 2] : NULL;
    if (branch) {
        block->ends[true] = r3000_target(branch, end - R3000_WORD);
        block->flow = ops[count - 1].kind == R3000_RFE ? PS_FLOW_RESTORE : r3000_flow(branch);
    }
    time_ops(board, block, branch);
    bool is_empty = count == PS_BLOCK_WORDS;
    for (unsigned i = 0; is_empty && i < count; i++)
        is_empty = ops[i].kind == R3000_SLL && ops[i].target == R3000_SINK;
    block->may_be_wreck = is_empty || location < PS_FIRST_VECTOR;
    block->is_awkward = block->may_be_wreck || is_awkward(block, branch);
    return block;
}

ps_block *ps_block_at(ps *board, uint32_t address)
{
    if (board->blocks.are_stale || board->blocks.used > SPACE_BYTES - LARGEST_BLOCK)
        ps_drop_blocks(board);
    if (!holds_code(address))
        return NULL;
    rt_location location = ps_location(address);
    ps_block *block = ps_known_block(&board->blocks, location, address);
    return block ? block : make_block(board, address, location);
}
