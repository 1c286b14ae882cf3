/* A block's instructions as the fast loop runs them, and the marks that they carry. */
#include "machines/playstation/playstation.h"

void ps_note_marks(ps *board)
{
    ps_blocks *blocks = &board->blocks;
    if (blocks->observer_revision == board->machine.observer->revision)
        return;
    blocks->observer_revision = board->machine.observer->revision;
    blocks->revision++;
    ps_unready_blocks(blocks);
}

/* The observer tells instructions apart by their first bytes. A word that differs only in the
 * others, which are kept beside it, is new too. */
static uint8_t mark_of(ps *board, rt_location location)
{
    rt_observer *observer = board->machine.observer;
    const uint8_t *word = ps_bytes_at(board, location);
    uint8_t *known = &observer->opcodes[location];
    if (RT_LIKELY(ps_word(known) == ps_word(word)))
        return observer->marks[location];
    if (*known != *word)
        return 0;
    if (observer->marks[location] & RT_MARK_SEEN && observer->marks[location + 1])
        observer->marks[location] = 0;
    observer->marks[location + 1] = true;
    memcpy(known, word, R3000_WORD);
    return observer->marks[location];
}

bool ps_is_marked(ps *board, rt_location location)
{
    return mark_of(board, location) != RT_MARK_SEEN;
}

static bool does_nothing(const r3000_op *op)
{
    return op->target == R3000_SINK && op->form <= R3000_FORM_UPPER && op->kind != R3000_ADD &&
           op->kind != R3000_ADDI && op->kind != R3000_SUB;
}

/* Whether an instruction only completes the constant that a `lui` has begun, or loads from RAM at
 * it.
 */
static bool completes(const r3000_op *upper, const r3000_op *op)
{
    uint32_t address = upper->value + op->value;
    if (upper->kind != R3000_LUI || op->a != upper->target || op->target != upper->target)
        return false;
    return op->kind == R3000_ADDIU || op->kind == R3000_ORI ||
           (op->form == R3000_FORM_LOAD && !(address % R3000_WORD) &&
            address - PS_CACHED < PS_RAM_BYTES);
}

static r3000_op *add_op(const ps_block *block, r3000_op *end, const r3000_op *op)
{
    if (op->index == block->count - 1 && block->late_register) {
        *end++ = (r3000_op){.kind = PS_OP_KEEP, .a = block->late_register};
    } else if (end > block->quick && end[-1].index + 1 == op->index && completes(end - 1, op)) {
        uint32_t upper = (--end)->value;
        *end = *op;
        end->a = R3000_ZERO;
        end->value += upper;
        return end + 1;
    }
    if (!does_nothing(op))
        *end++ = *op;
    return end;
}

/* Returns the last. */
static r3000_op *list_ops(ps_block *block)
{
    r3000_op *end = block->quick;
    for (const r3000_op *op = block->plain; op < block->plain + block->count; op++) {
        if (block->marked >> op->index & 1)
            *end++ = (r3000_op){.kind = PS_OP_MARK, .index = op->index, .time = op->time};
        if (!r3000_has_slot(op)) {
            end = add_op(block, end, op);
            continue;
        }
        r3000_op branch = *op;
        unsigned changed = op[1].target;
        if (branch.a == changed || branch.b == changed)
            *end++ = (r3000_op){.kind = R3000_ADDIU, .target = R3000_SPARE, .a = (uint8_t)changed};
        branch.a = branch.a == changed ? R3000_SPARE : branch.a;
        branch.b = branch.b == changed ? R3000_SPARE : branch.b;
        end = add_op(block, end, op + 1);
        *end = branch;
        return end;
    }
    *end = (r3000_op){.kind = PS_OP_END};
    return end;
}

/* Most instructions are sums of one kind or another. */
static void unify_sum(r3000_op *op)
{
    bool is_move =
        (op->kind == R3000_OR && (!op->a || !op->b)) || (op->kind == R3000_ORI && !op->a);
    if (!is_move && op->kind != R3000_ADDU && op->kind != R3000_ADDIU && op->kind != R3000_LUI)
        return;
    op->value = op->kind == R3000_OR || op->kind == R3000_ADDU ? 0 : op->value;
    op->kind = PS_OP_SUM;
}

void ps_quicken(ps *board, ps_block *block)
{
    bool was_listed = !block->needs_care;
    uint32_t marked = 0;
    block->revision = board->blocks.revision;
    block->needs_care = block->is_awkward || !board->machine.shortcuts;
    for (unsigned i = 0; i < block->count && !block->needs_care; i++) {
        uint8_t mark = mark_of(board, ps_location(block->address + i * R3000_WORD));
        marked |= (uint32_t)(mark != RT_MARK_SEEN) << i;
        block->needs_care = !(mark & RT_MARK_SEEN) ||
                            (mark != RT_MARK_SEEN && i && r3000_has_slot(&block->plain[i - 1]));
    }
    if (block->needs_care || (was_listed && marked == block->marked))
        return;
    block->marked = marked;
    r3000_op *last = list_ops(block);
    for (r3000_op *op = block->quick; op < last; op++)
        unify_sum(op);
    ps_choose_handlers(block->quick, last);
}
