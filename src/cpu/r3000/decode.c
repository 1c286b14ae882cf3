/* Instruction words to their operands, their flow and their text. */
#include "core/bytes.h"
#include "cpu/r3000/r3000.h"

#include <stdio.h>

enum { PRIMARY, SPECIAL, SIGN, CONTROL, GEOMETRY, NO_GROUP, GROUP_CODES = 64 };
enum { COMMAND = 0x10, LINKS = 0x10, GTE_CONTROLS = 32, COMMAND_BITS = 0x1FFFFFF };

static const struct {
    const char *mnemonic;
    r3000_form form;
} kinds[] = {
#define R3000_OP(name, mnemonic, group, code, form) {mnemonic, R3000_FORM_##form},
#include "cpu/r3000/opcodes.def"
#undef R3000_OP
};

/* One more than the kind, or 0. */
static const uint8_t codes[NO_GROUP + 1][GROUP_CODES] = {
#define R3000_OP(name, mnemonic, group, code, form) [group][code] = R3000_##name + 1,
#include "cpu/r3000/opcodes.def"
#undef R3000_OP
};

const char *const r3000_register_names[R3000_REGISTERS] = {
    "zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3",
    "t4",   "t5", "t6", "t7", "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7",
    "t8",   "t9", "k0", "k1", "gp", "sp", "fp", "ra", "hi", "lo"};

/* Coprocessor 0 has no TLB, and no second set of registers. What it has never had does nothing. */
static bool is_reserved_control(unsigned rs, unsigned function)
{
    enum { CFC = 2, TLBR = 1, TLBWI = 2, TLBWR = 6, TLBP = 8 };
    return rs < COMMAND
               ? rs == CFC
               : function == TLBR || function == TLBWI || function == TLBWR || function == TLBP;
}

static r3000_kind kind_of(uint32_t word)
{
    unsigned primary = word >> 26;
    unsigned rs = word >> 21 & 31;
    unsigned rt = word >> 16 & 31;
    unsigned found = codes[PRIMARY][primary];
    if (primary == 0)
        found = codes[SPECIAL][word & 63];
    else if (primary == 1)
        found = codes[SIGN][(rt & 1) | ((rt & 30) == LINKS ? LINKS : 0)];
    else if (primary == 0x10 && is_reserved_control(rs, word & 63))
        found = R3000_RESERVED + 1;
    else if (primary == 0x10)
        found = rs < COMMAND || (word & 63) == COMMAND ? codes[CONTROL][RT_MIN(rs, COMMAND)] : 0;
    else if (primary == 0x12)
        found = codes[GEOMETRY][RT_MIN(rs, COMMAND)];
    bool is_coprocessors = primary >> 2 == 0x4 || primary >> 2 == 0xC || primary >> 2 == 0xE;
    return found ? found - 1 : is_coprocessors ? R3000_ABSENT : R3000_RESERVED;
}

/* Which of the word's fields each of `target`, `a` and `b` is. */
enum { UNUSED, RS, RT, RD, LINK, HALF, FIELDS };
static const uint8_t operands[][3] = {
    [R3000_FORM_SHIFT] = {RD, RT},           [R3000_FORM_SHIFT_BY] = {RD, RT, RS},
    [R3000_FORM_REGISTERS] = {RD, RS, RT},   [R3000_FORM_SIGNED] = {RT, RS},
    [R3000_FORM_UNSIGNED] = {RT, RS},        [R3000_FORM_UPPER] = {RT},
    [R3000_FORM_PRODUCT] = {UNUSED, RS, RT}, [R3000_FORM_FROM_PRODUCT] = {RD, HALF},
    [R3000_FORM_TO_PRODUCT] = {HALF, RS},    [R3000_FORM_TO_COPROCESSOR] = {UNUSED, RT},
    [R3000_FORM_FROM_COPROCESSOR] = {RT},    [R3000_FORM_LOAD] = {RT, RS},
    [R3000_FORM_MERGE] = {RT, RS, RT},       [R3000_FORM_GTE_LOAD] = {UNUSED, RS},
    [R3000_FORM_STORE] = {UNUSED, RS, RT},   [R3000_FORM_GTE_STORE] = {UNUSED, RS},
    [R3000_FORM_COMPARE] = {UNUSED, RS, RT}, [R3000_FORM_TEST] = {UNUSED, RS},
    [R3000_FORM_TEST_CALL] = {LINK, RS},     [R3000_FORM_CALL] = {LINK},
    [R3000_FORM_JUMP_TO] = {UNUSED, RS},     [R3000_FORM_CALL_TO] = {RD, RS},
};

static uint32_t value_of(r3000_form form, uint32_t word)
{
    uint32_t extended = (uint32_t)(int16_t)word;
    switch (form) {
    case R3000_FORM_SHIFT:
        return word >> 6 & 31;
    case R3000_FORM_UNSIGNED:
        return word & 0xFFFF;
    case R3000_FORM_UPPER:
        return word << 16;
    case R3000_FORM_COMPARE:
    case R3000_FORM_TEST:
    case R3000_FORM_TEST_CALL:
        return extended * R3000_WORD;
    case R3000_FORM_JUMP:
    case R3000_FORM_CALL:
        return (word & 0x3FFFFFF) * R3000_WORD;
    case R3000_FORM_COMMAND:
    case R3000_FORM_PLAIN:
    case R3000_FORM_EXCEPTION:
        return word;
    default:
        return extended;
    }
}

r3000_op r3000_decode(uint32_t word)
{
    r3000_kind kind = kind_of(word);
    r3000_form form = kinds[kind].form;
    const uint8_t fields[FIELDS] = {R3000_ZERO,      word >> 21 & 31,
                                    word >> 16 & 31, word >> 11 & 31,
                                    R3000_RA,        word & 2 ? R3000_LO : R3000_HI};
    r3000_op op = {.kind = (uint8_t)kind,
                   .form = (uint8_t)form,
                   .target = fields[operands[form][0]],
                   .a = fields[operands[form][1]],
                   .b = fields[operands[form][2]],
                   .value = value_of(form, word)};
    op.target = op.target ? op.target : R3000_SINK;
    op.other = kind == R3000_ABSENT        ? word >> 26 & 3
               : r3000_reaches_memory(&op) ? fields[RT]
                                           : fields[RD];
    op.other += kind == R3000_CFC2 || kind == R3000_CTC2 ? GTE_CONTROLS : 0;
    return op;
}

/* Comparing a register with itself, or testing ZERO, decides nothing. */
bool r3000_is_conditional(const r3000_op *op)
{
    return r3000_has_slot(op) && op->form < R3000_FORM_JUMP && op->a != op->b;
}

rt_flow r3000_flow(const r3000_op *op)
{
    static const r3000 at_rest;
    if (op->form == R3000_FORM_EXCEPTION)
        return RT_FLOW_STOP;
    if (!r3000_has_slot(op) ||
        !(r3000_is_conditional(op) || r3000_branches(&at_rest, op, op->kind)))
        return RT_FLOW_NEXT;
    if (op->target != R3000_SINK)
        return RT_FLOW_CALL;
    if (op->form < R3000_FORM_JUMP_TO)
        return RT_FLOW_JUMP;
    return op->a == R3000_RA ? RT_FLOW_RETURN : RT_FLOW_COMPUTED_JUMP;
}

static void write_operands(const r3000_op *op, uint32_t address, char *text, size_t size)
{
    const char *target = r3000_register_names[op->target == R3000_SINK ? 0 : op->target];
    const char *a = r3000_register_names[op->a];
    const char *b = r3000_register_names[op->b];
    uint32_t to = r3000_target(op, address + R3000_WORD);
    int number = (int32_t)op->value;
    switch (op->form) {
    case R3000_FORM_SHIFT:
    case R3000_FORM_SIGNED:
        snprintf(text, size, " %s, %s, %d", target, a, number);
        break;
    case R3000_FORM_SHIFT_BY:
    case R3000_FORM_REGISTERS:
        snprintf(text, size, " %s, %s, %s", target, a, b);
        break;
    case R3000_FORM_UNSIGNED:
        snprintf(text, size, " %s, %s, 0x%X", target, a, op->value);
        break;
    case R3000_FORM_UPPER:
        snprintf(text, size, " %s, 0x%04X", target, op->value >> 16);
        break;
    case R3000_FORM_PRODUCT:
        snprintf(text, size, " %s, %s", a, b);
        break;
    case R3000_FORM_FROM_PRODUCT:
    case R3000_FORM_TO_PRODUCT:
    case R3000_FORM_JUMP_TO:
        snprintf(text, size, " %s", op->form == R3000_FORM_FROM_PRODUCT ? target : a);
        break;
    case R3000_FORM_TO_COPROCESSOR:
    case R3000_FORM_FROM_COPROCESSOR:
        snprintf(text, size, " %s, $%u", op->a ? a : target, op->other % (unsigned)GTE_CONTROLS);
        break;
    case R3000_FORM_LOAD:
    case R3000_FORM_MERGE:
    case R3000_FORM_STORE:
        snprintf(text, size, " %s, %d(%s)", r3000_register_names[op->other], number, a);
        break;
    case R3000_FORM_GTE_LOAD:
    case R3000_FORM_GTE_STORE:
        snprintf(text, size, " $%u, %d(%s)", op->other, number, a);
        break;
    case R3000_FORM_COMPARE:
        snprintf(text, size, " %s, %s, 0x%08X", a, b, to);
        break;
    case R3000_FORM_TEST:
    case R3000_FORM_TEST_CALL:
        snprintf(text, size, " %s, 0x%08X", a, to);
        break;
    case R3000_FORM_JUMP:
    case R3000_FORM_CALL:
        snprintf(text, size, " 0x%08X", to);
        break;
    case R3000_FORM_CALL_TO:
        snprintf(text, size, " %s, %s", target, a);
        break;
    case R3000_FORM_COMMAND:
        snprintf(text, size, " 0x%07X", op->value & COMMAND_BITS);
        break;
    default:
        if (op->kind >= R3000_ABSENT)
            snprintf(text, size, " 0x%08X", op->value);
        else if (op->form == R3000_FORM_EXCEPTION && op->value >> 6)
            snprintf(text, size, " 0x%X", op->value >> 6);
    }
}

void r3000_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size)
{
    uint32_t word = rt_little_32(bytes);
    r3000_op op = r3000_decode(word);
    const char *mnemonic = !word                   ? "nop"
                           : op.kind == R3000_COP2 ? rt_gte_name(word)
                                                   : kinds[op.kind].mnemonic;
    size_t length = (size_t)snprintf(text, size, "%s", mnemonic);
    if (word && length < size)
        write_operands(&op, address, text + length, size - length);
}
