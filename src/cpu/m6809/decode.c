/* What a 6809 instruction is, without running it. */
#include "cpu/m6809/m6809.h"

enum {
    A = 1 << M6809_TRACED_A,
    B = 1 << M6809_TRACED_B,
    DP = 1 << M6809_TRACED_DP,
    N = 1 << M6809_TRACED_N,
    Z = 1 << M6809_TRACED_Z,
    V = 1 << M6809_TRACED_V,
    C = 1 << M6809_TRACED_C,
    NZV = N | Z | V,
    FLAGS = NZV | C | 1 << M6809_TRACED_REST,
    ALL = ((1 << M6809_TRACED_COUNT) - 1) & ~(1 << M6809_TRACED_S),
    OWN = 1 << M6809_TRACED_COUNT, /* the opcode's register */
};

typedef struct operation {
    rt_register_set reads, writes;
    rt_flow flow;
} operation;

/* clang-format off */
static const operation
    op_load = {.writes = OWN | NZV}, op_store = {OWN, .writes = NZV},
    op_load_address = {.writes = OWN},
    op_add = {OWN, .writes = OWN | NZV | C}, op_add_carry = {OWN | C, .writes = OWN | NZV | C},
    op_subtract = {OWN, .writes = OWN | NZV | C}, op_compare = {OWN, .writes = NZV | C},
    op_subtract_carry = {OWN | C, .writes = OWN | NZV | C},
    op_mask = {OWN, .writes = OWN | NZV}, op_merge = {OWN, .writes = OWN | NZV},
    op_flip = {OWN, .writes = OWN | NZV}, op_test_bits = {OWN, .writes = NZV},
    op_negate = {OWN, .writes = OWN | NZV | C}, op_complement = {OWN, .writes = OWN | NZV | C},
    op_shift_right = {OWN, .writes = OWN | N | Z | C}, op_halve = {OWN, .writes = OWN | N | Z | C},
    op_rotate_right = {OWN | C, .writes = OWN | N | Z | C},
    op_shift_left = {OWN, .writes = OWN | NZV | C},
    op_rotate_left = {OWN | C, .writes = OWN | NZV | C},
    op_increment = {OWN, .writes = OWN | NZV}, op_decrement = {OWN, .writes = OWN | NZV},
    op_test = {OWN, .writes = NZV}, op_clear = {.writes = OWN | NZV | C},
    op_add_b = {OWN | B, .writes = OWN}, op_multiply = {OWN, .writes = OWN | Z | C},
    op_extend = {B, .writes = A | N | Z}, op_adjust = {A | C, .writes = A | NZV | C},
    op_set_flags = {0}, op_clear_flags = {0}, op_pad = {0},
    op_transfer = {0}, op_exchange = {0}, op_push = {0}, op_pull = {0},
    op_branch = {.flow = RT_FLOW_JUMP}, op_jump = {.flow = RT_FLOW_JUMP},
    op_call = {.flow = RT_FLOW_CALL}, op_leave = {.flow = RT_FLOW_RETURN},
    op_resume = {.writes = ALL, .flow = RT_FLOW_RETURN}, op_trap = {.flow = RT_FLOW_STOP},
    op_await = {.flow = RT_FLOW_HALT}, op_sync = {.flow = RT_FLOW_HALT};
/* clang-format on */

typedef struct opcode {
    const char *name;
    const operation *does;
    m6809_register which;
    m6809_mode mode;
} opcode;

static const opcode opcodes[M6809_OPCODES] = {
#define OPCODE(code, name, does, which, mode)                                                      \
    [code] = {#name, &op_##does, M6809_##which, M6809_##mode},
#include "cpu/m6809/opcodes.def"
#undef OPCODE
};

static const struct {
    const char *name;
    rt_register_set set;
} registers[16] = {
    {"d", A | B},
    {"x", 1 << M6809_TRACED_X},
    {"y", 1 << M6809_TRACED_Y},
    {"u", 1 << M6809_TRACED_U},
    {"s", 1 << M6809_TRACED_S},
    {"pc", 0},
    {"?", 0},
    {"?", 0},
    {"a", A},
    {"b", B},
    {"cc", FLAGS},
    {"dp", DP},
    {"?", 0},
    {"?", 0},
    {"?", 0},
    {"?", 0},
};

/* An index mode with no text is undefined. */
static const struct {
    const char *before, *after;
    unsigned bytes;
    rt_register_set offset;
} indices[16] = {
    [M6809_STEP_UP] = {",", "+", 0, 0},      [M6809_STEP_UP_TWO] = {",", "++", 0, 0},
    [M6809_STEP_DOWN] = {",-", "", 0, 0},    [M6809_STEP_DOWN_TWO] = {",--", "", 0, 0},
    [M6809_BY_NOTHING] = {",", "", 0, 0},    [M6809_BY_B] = {"b,", "", 0, B},
    [M6809_BY_A] = {"a,", "", 0, A},         [M6809_BY_BYTE] = {",", "", 1, 0},
    [M6809_BY_WORD] = {",", "", 2, 0},       [M6809_BY_D] = {"d,", "", 0, A | B},
    [M6809_PC_BY_BYTE] = {",pcr", "", 1, 0}, [M6809_PC_BY_WORD] = {",pcr", "", 2, 0},
    [M6809_ABSOLUTE] = {"", "", 2, 0},
};

/* An instruction taken apart. */
typedef struct parts {
    const opcode *op; /* NULL if it is undefined */
    uint8_t code;
    uint8_t post; /* the byte after the opcode */
    unsigned length, number_bytes;
    uint16_t number; /* its operand or offset; for a relative one, the address that it gives */
} parts;

static bool is_long_index(const parts *in)
{
    return in->op->mode == M6809_INDEXED && in->post & M6809_INDEX_IS_LONG;
}

static bool has_base(const parts *in)
{
    return !is_long_index(in) || (in->post & 0x0F) < M6809_PC_BY_BYTE;
}

static m6809_register base_of(const parts *in)
{
    return M6809_X + (in->post >> 5 & 3);
}

static parts take_apart(const uint8_t *bytes, uint16_t address)
{
    unsigned page = (bytes[0] & 0xFE) == M6809_PREFIX ? bytes[0] - M6809_PREFIX + 1U : 0;
    unsigned at = page != 0;
    parts in = {&opcodes[page << 8 | bytes[at]], bytes[at], bytes[at + 1], at + 1, 0, 0};
    m6809_mode mode = in.op->mode;
    if (!in.op->name || (is_long_index(&in) && !indices[in.post & 0x0F].before))
        return (parts){.length = in.length + (mode == M6809_INDEXED)};
    in.length += mode == M6809_INDEXED || mode == M6809_PAIR || mode == M6809_LIST;
    if (is_long_index(&in))
        in.number_bytes = indices[in.post & 0x0F].bytes;
    else if (mode == M6809_IMMEDIATE)
        in.number_bytes = 1U + m6809_is_wide(in.op->which);
    else if (mode == M6809_DIRECT || mode == M6809_SHORT)
        in.number_bytes = 1;
    else if (mode == M6809_EXTENDED || mode == M6809_LONG)
        in.number_bytes = 2;
    for (unsigned i = 0; i < in.number_bytes; i++)
        in.number = (uint16_t)(in.number << 8 | bytes[in.length++]);
    if (mode == M6809_SHORT || mode == M6809_LONG ||
        (!has_base(&in) && (in.post & 0x0F) != M6809_ABSOLUTE)) {
        in.number = (uint16_t)(address + in.length +
                               (in.number_bytes == 1 ? (int8_t)in.number : in.number));
        in.number_bytes = 2;
    }
    return in;
}

static rt_register_set with_own(rt_register_set set, const opcode *op)
{
    return (set & ~OWN) | (set & OWN ? registers[op->which].set : 0);
}

static void decode_branch(const parts *in, m6809_decoded *out)
{
    static const rt_register_set conditions[] = {0, C | Z, C, Z, V, N, N | V, NZV};
    out->reads = in->code == M6809_LBRA ? 0 : conditions[in->code >> 1 & 7];
    out->conditional = out->reads != 0;
    out->flow = in->code == M6809_BRN ? RT_FLOW_NEXT : RT_FLOW_JUMP;
}

static void decode_pair(const parts *in, m6809_decoded *out)
{
    unsigned from = in->post >> 4;
    unsigned to = in->post & 0x0F;
    bool swaps = in->op->does == &op_exchange;
    out->reads = registers[from].set | (swaps ? registers[to].set : 0);
    out->writes = registers[to].set | (swaps ? registers[from].set : 0);
    if (from != to && (to == M6809_PC || (swaps && from == M6809_PC)))
        out->flow = RT_FLOW_COMPUTED_JUMP;
}

static void decode_list(const parts *in, m6809_decoded *out)
{
    bool pulls = in->op->does == &op_pull;
    bool is_system = in->op->which == M6809_S;
    for (unsigned bit = 0; bit < 8; bit++)
        if (in->post >> bit & 1)
            *(pulls ? &out->writes : &out->reads) |=
                registers[m6809_listed(bit, in->op->which)].set;
    out->saves = is_system;
    out->pointers = is_system ? 0 : registers[M6809_U].set;
    if (pulls && in->post & M6809_LIST_PC)
        out->flow = is_system ? RT_FLOW_RETURN : RT_FLOW_COMPUTED_JUMP;
}

static void decode_index(const parts *in, m6809_decoded *out)
{
    out->pointers = (has_base(in) ? registers[base_of(in)].set : 0) |
                    (is_long_index(in) ? indices[in->post & 0x0F].offset : 0);
    if (in->op->does != &op_load_address)
        return;
    out->reads = out->pointers;
    out->writes |= in->op->which == M6809_X || in->op->which == M6809_Y ? Z : 0;
}

m6809_decoded m6809_decode(const uint8_t *bytes, uint16_t address)
{
    parts in = take_apart(bytes, address);
    const opcode *op = in.op;
    if (!op)
        return (m6809_decoded){.length = in.length, .flow = RT_FLOW_STOP, .is_undefined = true};
    m6809_decoded out = {.length = in.length,
                         .flow = op->does->flow,
                         .target = in.number,
                         .reads = with_own(op->does->reads, op),
                         .pointers = op->mode == M6809_DIRECT ? DP : 0,
                         .writes = with_own(op->does->writes, op)};
    if (op->does == &op_branch)
        decode_branch(&in, &out);
    else if (op->mode == M6809_PAIR)
        decode_pair(&in, &out);
    else if (op->mode == M6809_LIST)
        decode_list(&in, &out);
    else if (op->mode == M6809_INDEXED)
        decode_index(&in, &out);
    bool is_computed = op->mode == M6809_DIRECT || op->mode == M6809_INDEXED;
    if (out.flow == RT_FLOW_JUMP && is_computed)
        out.flow = RT_FLOW_COMPUTED_JUMP;
    out.has_target = (out.flow == RT_FLOW_JUMP || out.flow == RT_FLOW_CALL) && !is_computed;
    return out;
}

/* Text */

static void write_index(const parts *in, const char *number, char *text, size_t size)
{
    const char *base = has_base(in) ? registers[base_of(in)].name : "";
    bool is_indirect = in->post & M6809_INDEX_INDIRECT;
    if (is_long_index(in))
        snprintf(text, size, " %s%s%s%s%s%s", is_indirect ? "[" : "", number,
                 indices[in->post & 0x0F].before, base, indices[in->post & 0x0F].after,
                 is_indirect ? "]" : "");
    else
        snprintf(text, size, " %d,%s", (in->post & 0x0F) - (in->post & 0x10), base);
}

static void write_list(const parts *in, char *text, size_t size)
{
    size_t length = 0;
    for (unsigned bit = 0; bit < 8; bit++)
        if (in->post >> bit & 1)
            length += (size_t)snprintf(text + length, size - length, "%c%s", length ? ',' : ' ',
                                       registers[m6809_listed(bit, in->op->which)].name);
}

void m6809_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size)
{
    parts in = take_apart(bytes, (uint16_t)address);
    char number[8] = "";
    char operand[24] = "";
    if (!in.op) {
        snprintf(text, size, "fcb $%02X", bytes[0]);
        return;
    }
    m6809_mode mode = in.op->mode;
    if (is_long_index(&in) && in.number_bytes == 1)
        snprintf(number, sizeof number, "%d", (int8_t)in.number);
    else if (in.number_bytes)
        snprintf(number, sizeof number, "$%0*X", in.number_bytes == 1 ? 2 : 4, in.number);
    if (mode == M6809_INDEXED)
        write_index(&in, number, operand, sizeof operand);
    else if (mode == M6809_LIST)
        write_list(&in, operand, sizeof operand);
    else if (mode == M6809_PAIR)
        snprintf(operand, sizeof operand, " %s,%s", registers[in.post >> 4].name,
                 registers[in.post & 0x0F].name);
    else if (mode != M6809_INHERENT)
        snprintf(operand, sizeof operand, " %s%s",
                 mode == M6809_IMMEDIATE ? "#"
                 : mode == M6809_DIRECT  ? "<"
                                         : "",
                 number);
    snprintf(text, size, "%s%s", in.op->name, operand);
}
