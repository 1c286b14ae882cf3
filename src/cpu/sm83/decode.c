/* What an instruction is, without running it: its text, where it goes and what it touches. */
#include "cpu/sm83/sm83.h"

enum {
    A = 1 << SM83_REGISTER_A,
    B = 1 << SM83_REGISTER_B,
    C = 1 << SM83_REGISTER_C,
    D = 1 << SM83_REGISTER_D,
    E = 1 << SM83_REGISTER_E,
    H = 1 << SM83_REGISTER_H,
    L = 1 << SM83_REGISTER_L,
    SP = 1 << SM83_REGISTER_SP,
    ZERO = 1 << SM83_REGISTER_ZERO,
    CARRY = 1 << SM83_REGISTER_CARRY,
    BCD = 1 << SM83_REGISTER_BCD,
    FLAGS = ZERO | CARRY | BCD,
};

typedef struct operand_info {
    const char *text; /* before its number, if it has one */
    rt_register_set value, pointer;
    unsigned bytes;
} operand_info;

static const operand_info operands[SM83_OPERAND_COUNT] = {
    [SM83_NONE] = {"", 0, 0, 0},
    [SM83_A] = {"a", A, 0, 0},
    [SM83_B] = {"b", B, 0, 0},
    [SM83_C] = {"c", C, 0, 0},
    [SM83_D] = {"d", D, 0, 0},
    [SM83_E] = {"e", E, 0, 0},
    [SM83_H] = {"h", H, 0, 0},
    [SM83_L] = {"l", L, 0, 0},
    [SM83_BC] = {"bc", B | C, 0, 0},
    [SM83_DE] = {"de", D | E, 0, 0},
    [SM83_HL] = {"hl", H | L, 0, 0},
    [SM83_SP] = {"sp", SP, 0, 0},
    [SM83_AF] = {"af", A | FLAGS, 0, 0},
    [SM83_AT_BC] = {"[bc]", 0, B | C, 0},
    [SM83_AT_DE] = {"[de]", 0, D | E, 0},
    [SM83_AT_HL] = {"[hl]", 0, H | L, 0},
    [SM83_AT_HLI] = {"[hl+]", 0, H | L, 0},
    [SM83_AT_HLD] = {"[hl-]", 0, H | L, 0},
    [SM83_AT_C] = {"[c]", 0, C, 0},
    [SM83_AT_HIGH] = {"[$FF", 0, 0, 1},
    [SM83_AT_WORD] = {"[$", 0, 0, 2},
    [SM83_BYTE] = {"$", 0, 0, 1},
    [SM83_WORD] = {"$", 0, 0, 2},
    [SM83_RELATIVE] = {"$", 0, 0, 1},
    [SM83_OFFSET] = {"", 0, 0, 1},
    [SM83_SP_OFFSET] = {"sp", SP, 0, 1},
    [SM83_VECTOR] = {"$", 0, 0, 0},
    [SM83_IF_NZ] = {"nz", ZERO, 0, 0},
    [SM83_IF_Z] = {"z", ZERO, 0, 0},
    [SM83_IF_NC] = {"nc", CARRY, 0, 0},
    [SM83_IF_C] = {"c", CARRY, 0, 0},
};

enum {
    READS_TARGET = 1,
    WRITES_TARGET = 2,
    CHANGES_TARGET = READS_TARGET | WRITES_TARGET,
    CANCELS = 4, /* with the same register twice, the result does not depend on it */
    SAVES = 8,
};

typedef struct operation {
    const char *mnemonic;
    rt_flow flow;
    unsigned use;
    rt_register_set reads, writes; /* besides its operands */
} operation;

static const operation is_nop = {"nop", RT_FLOW_NEXT, 0, 0, 0};
static const operation is_ld = {"ld", RT_FLOW_NEXT, WRITES_TARGET, 0, 0};
static const operation is_ld16 = {"ld", RT_FLOW_NEXT, WRITES_TARGET, 0, 0};
static const operation is_store_sp = {"ld", RT_FLOW_NEXT, 0, 0, 0};
static const operation is_push = {"push", RT_FLOW_NEXT, SAVES, 0, 0};
static const operation is_pop = {"pop", RT_FLOW_NEXT, WRITES_TARGET | SAVES, 0, 0};
static const operation is_add = {"add", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS};
static const operation is_adc = {"adc", RT_FLOW_NEXT, CHANGES_TARGET, CARRY, FLAGS};
static const operation is_sub = {"sub", RT_FLOW_NEXT, CHANGES_TARGET | CANCELS, 0, FLAGS};
static const operation is_sbc = {"sbc", RT_FLOW_NEXT, CHANGES_TARGET | CANCELS, CARRY, FLAGS};
static const operation is_cp = {"cp", RT_FLOW_NEXT, READS_TARGET | CANCELS, 0, FLAGS};
static const operation is_and = {"and", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS};
static const operation is_xor = {"xor", RT_FLOW_NEXT, CHANGES_TARGET | CANCELS, 0, FLAGS};
static const operation is_or = {"or", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS};
static const operation is_inc = {"inc", RT_FLOW_NEXT, CHANGES_TARGET, 0, ZERO | BCD};
static const operation is_dec = {"dec", RT_FLOW_NEXT, CHANGES_TARGET, 0, ZERO | BCD};
static const operation is_inc16 = {"inc", RT_FLOW_NEXT, CHANGES_TARGET, 0, 0};
static const operation is_dec16 = {"dec", RT_FLOW_NEXT, CHANGES_TARGET, 0, 0};
static const operation is_add16 = {"add", RT_FLOW_NEXT, CHANGES_TARGET, 0, CARRY | BCD};
static const operation is_offset_sp = {"ld", RT_FLOW_NEXT, WRITES_TARGET, 0, FLAGS};
static const operation is_add_sp = {"add", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS};
static const operation is_daa = {"daa", RT_FLOW_NEXT, 0, A | CARRY | BCD, A | FLAGS};
static const operation is_cpl = {"cpl", RT_FLOW_NEXT, 0, A, A | BCD};
static const operation is_scf = {"scf", RT_FLOW_NEXT, 0, 0, CARRY | BCD};
static const operation is_ccf = {"ccf", RT_FLOW_NEXT, 0, CARRY, CARRY | BCD};
static const operation is_rlca = {"rlca", RT_FLOW_NEXT, 0, A, A | FLAGS};
static const operation is_rrca = {"rrca", RT_FLOW_NEXT, 0, A, A | FLAGS};
static const operation is_rla = {"rla", RT_FLOW_NEXT, 0, A | CARRY, A | FLAGS};
static const operation is_rra = {"rra", RT_FLOW_NEXT, 0, A | CARRY, A | FLAGS};
static const operation is_prefix = {"", RT_FLOW_NEXT, 0, 0, 0};
static const operation is_jr = {"jr", RT_FLOW_JUMP, READS_TARGET, 0, 0};
static const operation is_jp = {"jp", RT_FLOW_JUMP, READS_TARGET, 0, 0};
static const operation is_jp_hl = {"jp", RT_FLOW_COMPUTED_JUMP, 0, 0, 0};
static const operation is_call = {"call", RT_FLOW_CALL, READS_TARGET, 0, 0};
static const operation is_rst = {"rst", RT_FLOW_CALL, 0, 0, 0};
static const operation is_ret = {"ret", RT_FLOW_RETURN, READS_TARGET, 0, 0};
static const operation is_reti = {"reti", RT_FLOW_RETURN, 0, 0, 0};
static const operation is_di = {"di", RT_FLOW_NEXT, 0, 0, 0};
static const operation is_ei = {"ei", RT_FLOW_NEXT, 0, 0, 0};
static const operation is_halt = {"halt", RT_FLOW_HALT, 0, 0, 0};
static const operation is_stop = {"stop", RT_FLOW_STOP, 0, 0, 0};
static const operation is_illegal = {"illegal", RT_FLOW_STOP, 0, 0, 0};

static const operation shifts[8] = {
    [SM83_RLC] = {"rlc", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS},
    [SM83_RRC] = {"rrc", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS},
    [SM83_RL] = {"rl", RT_FLOW_NEXT, CHANGES_TARGET, CARRY, FLAGS},
    [SM83_RR] = {"rr", RT_FLOW_NEXT, CHANGES_TARGET, CARRY, FLAGS},
    [SM83_SLA] = {"sla", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS},
    [SM83_SRA] = {"sra", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS},
    [SM83_SWAP] = {"swap", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS},
    [SM83_SRL] = {"srl", RT_FLOW_NEXT, CHANGES_TARGET, 0, FLAGS},
};

static const operation bit_operations[4] = {
    [SM83_BIT] = {"bit", RT_FLOW_NEXT, READS_TARGET, 0, ZERO | BCD},
    [SM83_RES] = {"res", RT_FLOW_NEXT, CHANGES_TARGET, 0, 0},
    [SM83_SET] = {"set", RT_FLOW_NEXT, CHANGES_TARGET, 0, 0},
};

typedef struct entry {
    const operation *operation;
    sm83_operand target, source;
} entry;

static const entry table[256] = {
#define OPCODE(code, name, target, source) [code] = {&is_##name, SM83_##target, SM83_##source},
#define COMMON OPCODE
#include "cpu/sm83/opcodes.def"
};

static entry entry_of(const uint8_t *bytes)
{
    if (table[bytes[0]].operation != &is_prefix)
        return table[bytes[0]];
    uint8_t code = bytes[1];
    bool is_shift = code >> 6 == SM83_SHIFT;
    return (entry){is_shift ? &shifts[code >> 3] : &bit_operations[code >> 6], code & 7, SM83_NONE};
}

static uint16_t number_of(sm83_operand operand, const uint8_t *bytes, uint16_t address)
{
    if (operand == SM83_RELATIVE)
        return (uint16_t)(address + 2 + (int8_t)bytes[1]);
    if (operand == SM83_VECTOR)
        return bytes[0] & 0x38;
    return operands[operand].bytes == 2 ? (uint16_t)(bytes[2] << 8 | bytes[1]) : bytes[1];
}

sm83_operand sm83_condition_of(uint8_t code)
{
    return table[code].target >= SM83_IF_NZ ? table[code].target : SM83_NONE;
}

bool sm83_is_illegal(uint8_t code)
{
    return table[code].operation == &is_illegal;
}

sm83_decoded sm83_decode(const uint8_t *bytes, uint16_t address)
{
    entry opcode = entry_of(bytes);
    const entry *first = &table[bytes[0]];
    const operand_info *target = &operands[opcode.target];
    const operand_info *source = &operands[opcode.source];
    unsigned use = opcode.operation->use;
    rt_register_set reads = source->value | (use & READS_TARGET ? target->value : 0);
    if (use & CANCELS && target == source)
        reads = 0;
    return (sm83_decoded){
        .flow = opcode.operation->flow,
        .condition = sm83_condition_of(bytes[0]),
        .length = 1 + operands[first->target].bytes + operands[first->source].bytes,
        .target = number_of(opcode.source, bytes, address),
        .saves = use & SAVES,
        .reads = reads | opcode.operation->reads,
        .pointers = source->pointer | target->pointer,
        .writes = opcode.operation->writes | (use & WRITES_TARGET ? target->value : 0),
    };
}

typedef struct operand_text {
    char text[16];
} operand_text;

static operand_text text_of(sm83_operand operand, const uint8_t *bytes, uint16_t address)
{
    const operand_info *info = &operands[operand];
    operand_text result;
    if (operand == SM83_OFFSET || operand == SM83_SP_OFFSET)
        snprintf(result.text, sizeof result.text, "%s%+d", info->text, (int8_t)bytes[1]);
    else if (info->bytes || operand == SM83_VECTOR)
        snprintf(result.text, sizeof result.text, "%s%0*X%s", info->text,
                 info->bytes == 2 || operand == SM83_RELATIVE ? 4 : 2,
                 number_of(operand, bytes, address), info->text[0] == '[' ? "]" : "");
    else
        snprintf(result.text, sizeof result.text, "%s", info->text);
    return result;
}

static bool is_in_high_page(sm83_operand operand)
{
    return operand == SM83_AT_C || operand == SM83_AT_HIGH;
}

void sm83_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size)
{
    entry opcode = entry_of(bytes);
    operand_text target = text_of(opcode.target, bytes, (uint16_t)address);
    operand_text source = text_of(opcode.source, bytes, (uint16_t)address);
    bool is_high = is_in_high_page(opcode.target) || is_in_high_page(opcode.source);
    const char *mnemonic = is_high ? "ldh" : opcode.operation->mnemonic;
    if (table[bytes[0]].operation == &is_prefix && bytes[1] >> 6 != SM83_SHIFT)
        snprintf(text, size, "%s %d, %s", mnemonic, bytes[1] >> 3 & 7, target.text);
    else
        snprintf(text, size, "%s%s%s%s%s", mnemonic, *target.text || *source.text ? " " : "",
                 target.text, *target.text && *source.text ? ", " : "", source.text);
}
