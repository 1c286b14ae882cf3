/* What a Z80 instruction is, without running it. */
#include "cpu/z80/z80.h"

enum {
    B = 1 << Z80_REGISTER_B,
    C = 1 << Z80_REGISTER_C,
    A = 1 << Z80_REGISTER_A,
    SP = 1 << Z80_REGISTER_SP,
    BC = B | C,
    DE = 3 << Z80_REGISTER_D,
    HL = 3 << Z80_REGISTER_H,
    ZERO = 1 << Z80_REGISTER_ZERO,
    CARRY = 1 << Z80_REGISTER_CARRY,
    REST = 1 << Z80_REGISTER_FLAGS,
    F = ZERO | CARRY | REST,
    OTHER_AF = 1 << Z80_REGISTER_OTHER_AF,
    OTHERS = 7 << Z80_REGISTER_OTHER_BC,
};

/* What is done with the target. The source is only read. */
enum { WRITTEN = 1, READ = 2, CHANGED = READ | WRITTEN };

typedef struct operation {
    const char *name; /* NULL if it is as in the table */
    unsigned target;
    rt_register_set reads, writes, pointers;
    rt_flow flow;
    bool saves;
} operation;

/* clang-format off */
static const operation
    op_ld = {.target = WRITTEN}, op_ld16 = {"ld", .target = WRITTEN},
    op_ld_special = {"ld", .target = WRITTEN}, op_push = {.saves = true},
    op_pop = {.target = WRITTEN, .saves = true},
    op_ex_af = {"ex af, af'", .reads = A | F | OTHER_AF, .writes = A | F | OTHER_AF, .saves = true},
    op_exx = {.reads = BC | DE | HL | OTHERS, .writes = BC | DE | HL | OTHERS, .saves = true},
    op_ex_de = {"ex", .target = CHANGED, .writes = HL}, op_ex_sp = {"ex", .saves = true},
    op_add = {.target = CHANGED, .writes = F}, op_sub = {.target = CHANGED, .writes = F},
    op_and = {.target = CHANGED, .writes = F}, op_xor = {.target = CHANGED, .writes = F},
    op_or = {.target = CHANGED, .writes = F}, op_cp = {.target = READ, .writes = F},
    op_adc = {.target = CHANGED, .reads = CARRY, .writes = F},
    op_sbc = {.target = CHANGED, .reads = CARRY, .writes = F},
    op_inc = {.target = CHANGED, .writes = ZERO | REST},
    op_dec = {.target = CHANGED, .writes = ZERO | REST},
    op_inc16 = {"inc", .target = CHANGED}, op_dec16 = {"dec", .target = CHANGED},
    op_add16 = {"add", .target = CHANGED, .writes = CARRY},
    op_adc16 = {"adc", .target = CHANGED, .reads = CARRY, .writes = F},
    op_sbc16 = {"sbc", .target = CHANGED, .reads = CARRY, .writes = F},
    op_rlca = {.reads = A, .writes = A | CARRY}, op_rrca = {.reads = A, .writes = A | CARRY},
    op_rla = {.reads = A | CARRY, .writes = A | CARRY}, op_rra = {.reads = A | CARRY, .writes = A | CARRY},
    op_daa = {.reads = A | CARRY | REST, .writes = A | F}, op_neg = {.reads = A, .writes = A | F},
    op_cpl = {.reads = A, .writes = A}, op_scf = {.writes = CARRY},
    op_ccf = {.reads = CARRY, .writes = CARRY},
    op_rld = {.reads = A, .writes = A | ZERO | REST, .pointers = HL},
    op_rrd = {.reads = A, .writes = A | ZERO | REST, .pointers = HL},
    op_in = {.target = WRITTEN}, op_out = {0},
    move = {.writes = BC | DE | HL | REST, .pointers = BC | DE | HL},
    search = {.reads = A, .writes = BC | HL | ZERO | REST, .pointers = BC | HL},
    transfer = {.writes = B | HL | F, .pointers = BC | HL},
    op_jr = {.flow = RT_FLOW_JUMP}, op_jp = {.flow = RT_FLOW_JUMP},
    op_djnz = {.reads = B, .writes = B, .flow = RT_FLOW_JUMP},
    op_jp_hl = {"jp", .flow = RT_FLOW_COMPUTED_JUMP},
    op_call = {.flow = RT_FLOW_CALL}, op_rst = {.flow = RT_FLOW_CALL},
    op_ret = {.flow = RT_FLOW_RETURN}, op_retn = {.flow = RT_FLOW_RETURN},
    op_reti = {.flow = RT_FLOW_RETURN}, op_halt = {.flow = RT_FLOW_HALT},
    op_di = {0}, op_ei = {0}, op_im = {0}, op_nop = {0}, op_prefix = {.name = "nop"},
    shift = {.target = CHANGED, .reads = CARRY, .writes = F},
    test_bit = {.target = READ, .writes = ZERO | REST}, change_bit = {.target = CHANGED};
/* clang-format on */

#define op_ldi move
#define op_ldd move
#define op_ldir move
#define op_lddr move
#define op_cpi search
#define op_cpd search
#define op_cpir search
#define op_cpdr search
#define op_ini transfer
#define op_ind transfer
#define op_inir transfer
#define op_indr transfer
#define op_outi transfer
#define op_outd transfer
#define op_otir transfer
#define op_otdr transfer

typedef struct opcode {
    const char *name;
    const operation *does;
    z80_operand target, source;
} opcode;

#define OPCODE(code, name, target, source)                                                         \
    [code] = {#name, &op_##name, Z80_OF_##target, Z80_OF_##source},
static const opcode plain[256] = {
#include "cpu/z80/opcodes.def"
};
static const opcode extended[256] = {
#include "cpu/z80/extended.def"
};
#undef OPCODE

typedef struct instruction {
    opcode is;
    uint8_t code;
    unsigned index; /* the register that stands for HL, or 0 */
    unsigned length;
    int8_t displacement;
    unsigned number; /* its other operand */
} instruction;

/* With an index, a register that gets a copy of the result stands as the source. */
static opcode bits_opcode(uint8_t code, bool is_indexed)
{
    static const char *const names[] = {"rlc", "rrc", "rl",  "rr",  "sla", "sra",
                                        "sll", "srl", "bit", "res", "set"};
    z80_operand operand = code & 7;
    bool copies = is_indexed && operand != Z80_OF_AT_HL && code >> 6 != 1;
    return (opcode){names[code < 0x40 ? code >> 3 : 7 + (code >> 6)],
                    code < 0x40   ? &shift
                    : code < 0x80 ? &test_bit
                                  : &change_bit,
                    is_indexed ? Z80_OF_AT_HL : operand, copies ? operand : Z80_OF_NONE};
}

static bool has(const instruction *in, z80_operand operand)
{
    return in->is.target == operand || in->is.source == operand;
}

static instruction parse(const uint8_t *bytes, uint16_t address)
{
    bool is_indexed = (bytes[0] == Z80_IX || bytes[0] == Z80_IY) &&
                      (bytes[1] == Z80_BITS || plain[bytes[1]].does != &op_prefix);
    instruction in = {plain[bytes[is_indexed]],
                      bytes[is_indexed],
                      !is_indexed          ? 0
                      : bytes[0] == Z80_IX ? Z80_REGISTER_IX
                                           : Z80_REGISTER_IY,
                      1U + is_indexed,
                      0,
                      0};
    if (in.code == Z80_BITS) {
        in.code = bytes[is_indexed ? 3 : 1];
        in.is = bits_opcode(in.code, is_indexed);
        in.displacement = (int8_t)bytes[2];
        in.length *= 2;
        return in;
    }
    if (in.code == Z80_EXTENDED) {
        in.code = bytes[in.length++];
        in.is = extended[in.code].does ? extended[in.code] : plain[0];
    }
    if (is_indexed && has(&in, Z80_OF_AT_HL))
        in.displacement = (int8_t)bytes[in.length++];
    bool has_word = has(&in, Z80_OF_WORD) || has(&in, Z80_OF_AT_WORD);
    if (has_word || has(&in, Z80_OF_BYTE) || has(&in, Z80_OF_PORT_BYTE) ||
        has(&in, Z80_OF_RELATIVE))
        in.number = bytes[in.length++];
    if (has_word)
        in.number |= (unsigned)bytes[in.length++] << 8;
    if (has(&in, Z80_OF_RELATIVE))
        in.number = (uint16_t)(address + in.length + (int8_t)in.number);
    in.number = in.is.does == &op_rst ? in.code & 0x38U : in.number;
    return in;
}

/* The registers that an operand is or, in `pointers`, goes through. */
static rt_register_set registers_of(const instruction *in, z80_operand operand,
                                    rt_register_set *pointers)
{
    /* clang-format off */
    static const rt_register_set sets[] = {
        [Z80_OF_AT_HL] = HL, [Z80_OF_AT_BC] = BC, [Z80_OF_AT_DE] = DE, [Z80_OF_PORT_C] = BC,
        [Z80_OF_BC] = BC, [Z80_OF_DE] = DE, [Z80_OF_HL] = HL, [Z80_OF_SP] = SP, [Z80_OF_AF] = A | F,
        [Z80_OF_IF_NZ] = ZERO, ZERO, CARRY, CARRY, REST, REST, REST, REST};
    /* clang-format on */
    rt_register_set set =
        operand <= Z80_OF_L || operand == Z80_OF_A ? 1U << operand : sets[operand];
    if (in->index && set & HL && in->is.does != &op_ex_de &&
        (operand == Z80_OF_AT_HL || !has(in, Z80_OF_AT_HL)))
        set = 1U << in->index;
    bool is_pointer =
        operand == Z80_OF_AT_HL || (operand >= Z80_OF_AT_BC && operand <= Z80_OF_PORT_C);
    *pointers |= is_pointer ? set : 0;
    return is_pointer ? 0 : set;
}

z80_decoded z80_decode(const uint8_t *bytes, uint16_t address)
{
    instruction in = parse(bytes, address);
    const operation *does = in.is.does;
    z80_decoded decoded = {
        in.length,      does->flow,          in.is.target >= Z80_OF_IF_NZ || does == &op_djnz,
        does->saves,    (uint16_t)in.number, does->reads,
        does->pointers, does->writes};
    rt_register_set target = registers_of(&in, in.is.target, &decoded.pointers);
    rt_register_set source = registers_of(&in, in.is.source, &decoded.pointers);
    bool clears = (does == &op_xor || does == &op_sub) && in.is.source == Z80_OF_A;
    bool is_half = in.index && target == 1U << in.index && in.is.target < Z80_OF_AT_HL;
    decoded.reads |=
        clears ? 0 : source | (does->target & READ || decoded.conditional || is_half ? target : 0);
    bool tests =
        in.is.source == Z80_OF_PORT_C || in.is.source == Z80_OF_I || in.is.source == Z80_OF_R;
    bool writes_source = does == &op_ex_sp || does == &shift || does == &change_bit;
    decoded.writes |= (does->target & WRITTEN ? target : 0) | (writes_source ? source : 0) |
                      (tests ? ZERO | REST : 0);
    return decoded;
}

bool z80_will_branch(const z80 *cpu, uint8_t code)
{
    return plain[code].does == &op_djnz ? cpu->bc >> 8 != 1
                                        : z80_condition(cpu, plain[code].target);
}

static void write_operand(const instruction *in, z80_operand operand, char *text, size_t size)
{
    static const char *const names[] = {"b",   "c", "d",    "e",    "h",    "l",  "(hl)", "a",  "",
                                        "i",   "r", "(bc)", "(de)", "(sp)", "",   "",     "",   "",
                                        "(c)", "",  "bc",   "de",   "hl",   "sp", "af",   "nz", "z",
                                        "nc",  "c", "po",   "pe",   "p",    "m"};
    const char *index = in->index == Z80_REGISTER_IX ? "ix" : "iy";
    rt_register_set pointers = 0;
    bool is_index =
        in->index && (registers_of(in, operand, &pointers) | pointers) == 1U << in->index;
    if (is_index && operand == Z80_OF_AT_HL)
        snprintf(text, size, "(%s%+d)", index, in->displacement);
    else if (is_index)
        snprintf(text, size, "%s%s", index, operand == Z80_OF_HL ? "" : names[operand]);
    else if (*names[operand] || operand == Z80_OF_NONE)
        snprintf(text, size, "%s", names[operand]);
    else
        snprintf(text, size,
                 operand == Z80_OF_AT_WORD || operand == Z80_OF_PORT_BYTE ? "($%0*X)" : "$%0*X",
                 operand == Z80_OF_BYTE || operand == Z80_OF_PORT_BYTE ? 2 : 4, in->number);
}

void z80_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size)
{
    instruction in = parse(bytes, (uint16_t)address);
    const operation *does = in.is.does;
    char operands[3][16] = {""}; /* a bit or a mode, the target and the source */
    bool names_bit = does == &test_bit || does == &change_bit;
    bool implies_a =
        does == &op_sub || does == &op_and || does == &op_xor || does == &op_or || does == &op_cp;
    if (names_bit || does == &op_im)
        snprintf(operands[0], sizeof *operands, "%d",
                 names_bit ? in.code >> 3 & 7 : RT_MAX(in.code >> 3 & 3, 1) - 1);
    write_operand(&in, implies_a ? Z80_OF_NONE : in.is.target, operands[1], sizeof *operands);
    write_operand(&in, does == &op_rst ? Z80_OF_BYTE : in.is.source, operands[2], sizeof *operands);
    if (has(&in, Z80_OF_PORT_C) && has(&in, Z80_OF_NONE))
        snprintf(operands[does == &op_in ? 1 : 2], sizeof *operands, does == &op_in ? "f" : "0");
    size_t length = (size_t)snprintf(text, size, "%s", does->name ? does->name : in.is.name);
    for (unsigned i = 0, written = 0; i < RT_COUNT(operands) && length < size; i++)
        if (*operands[i])
            length += (size_t)snprintf(text + length, size - length,
                                       does == &op_jp_hl ? "%s(%s)" : "%s%s",
                                       written++ ? ", " : " ", operands[i]);
}
