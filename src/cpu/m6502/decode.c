/* What a 6502 instruction is, without running it. */
#include "cpu/m6502/m6502.h"

enum {
    A = 1 << M6502_REGISTER_A,
    X = 1 << M6502_REGISTER_X,
    Y = 1 << M6502_REGISTER_Y,
    SP = 1 << M6502_REGISTER_SP,
    N = 1 << M6502_REGISTER_N,
    Z = 1 << M6502_REGISTER_Z,
    C = 1 << M6502_REGISTER_C,
    V = 1 << M6502_REGISTER_V,
    D = 1 << M6502_REGISTER_D,
    NZ = N | Z,
    FLAGS = NZ | C | V | D,
};

typedef struct operation {
    rt_register_set reads, writes;
    rt_flow flow;
    bool saves;
} operation;

/* clang-format off */
static const operation
    op_lda = {.writes = A | NZ}, op_ldx = {.writes = X | NZ}, op_ldy = {.writes = Y | NZ},
    op_lax = {.writes = A | X | NZ}, op_las = {SP, .writes = A | X | SP | NZ},
    op_sta = {.reads = A}, op_stx = {.reads = X}, op_sty = {.reads = Y}, op_sax = {.reads = A | X},
    op_sha = {.reads = A | X}, op_shx = {.reads = X}, op_shy = {.reads = Y},
    op_tas = {A | X, .writes = SP},
    op_ora = {A, .writes = A | NZ}, op_and = {A, .writes = A | NZ}, op_eor = {A, .writes = A | NZ},
    op_adc = {A | C | D, .writes = A | NZ | C | V}, op_sbc = {A | C | D, .writes = A | NZ | C | V},
    op_cmp = {A, .writes = NZ | C}, op_cpx = {X, .writes = NZ | C}, op_cpy = {Y, .writes = NZ | C},
    op_bit = {A, .writes = NZ | V},
    op_anc = {A, .writes = A | NZ | C}, op_alr = {A, .writes = A | NZ | C},
    op_arr = {A | C | D, .writes = A | NZ | C | V}, op_sbx = {A | X, .writes = X | NZ | C},
    op_ane = {A | X, .writes = A | NZ}, op_lxa = {A, .writes = A | X | NZ},
    op_asl = {.writes = NZ | C}, op_lsr = {.writes = NZ | C},
    op_rol = {C, .writes = NZ | C}, op_ror = {C, .writes = NZ | C},
    op_inc = {.writes = NZ}, op_dec = {.writes = NZ},
    op_slo = {A, .writes = A | NZ | C}, op_sre = {A, .writes = A | NZ | C},
    op_rla = {A | C, .writes = A | NZ | C}, op_dcp = {A, .writes = NZ | C},
    op_rra = {A | C | D, .writes = A | NZ | C | V}, op_isc = {A | C | D, .writes = A | NZ | C | V},
    op_tax = {A, .writes = X | NZ}, op_tay = {A, .writes = Y | NZ},
    op_txa = {X, .writes = A | NZ}, op_tya = {Y, .writes = A | NZ},
    op_tsx = {SP, .writes = X | NZ}, op_txs = {X, .writes = SP},
    op_inx = {X, .writes = X | NZ}, op_iny = {Y, .writes = Y | NZ},
    op_dex = {X, .writes = X | NZ}, op_dey = {Y, .writes = Y | NZ},
    op_clc = {.writes = C}, op_sec = {.writes = C}, op_clv = {.writes = V},
    op_cld = {.writes = D}, op_sed = {.writes = D}, op_cli = {0}, op_sei = {0}, op_nop = {0},
    op_pha = {A, .saves = true}, op_php = {FLAGS, .saves = true},
    op_pla = {.writes = A | NZ, .saves = true}, op_plp = {.writes = FLAGS, .saves = true},
    op_bpl = {N, .flow = RT_FLOW_JUMP}, op_bmi = {N, .flow = RT_FLOW_JUMP},
    op_bvc = {V, .flow = RT_FLOW_JUMP}, op_bvs = {V, .flow = RT_FLOW_JUMP},
    op_bcc = {C, .flow = RT_FLOW_JUMP}, op_bcs = {C, .flow = RT_FLOW_JUMP},
    op_bne = {Z, .flow = RT_FLOW_JUMP}, op_beq = {Z, .flow = RT_FLOW_JUMP},
    op_jmp = {.flow = RT_FLOW_JUMP}, op_jsr = {.flow = RT_FLOW_CALL},
    op_rts = {.flow = RT_FLOW_RETURN}, op_rti = {.writes = FLAGS, .flow = RT_FLOW_RETURN},
    op_brk = {.flow = RT_FLOW_STOP}, op_jam = {.flow = RT_FLOW_STOP};
/* clang-format on */

static const struct {
    const char *name;
    const operation *does;
    m6502_mode mode;
} opcodes[] = {
#define OPCODE(code, name, mode) [code] = {#name, &op_##name, M6502_##mode},
#include "cpu/m6502/opcodes.def"
#undef OPCODE
};

static const struct {
    unsigned length;
    rt_register_set index;
    const char *before, *after;
} modes[] = {
    [M6502_IMPLIED] = {1, 0, "", ""},        [M6502_ACCUMULATOR] = {1, 0, "", ""},
    [M6502_IMMEDIATE] = {2, 0, "#", ""},     [M6502_RELATIVE] = {2, 0, "", ""},
    [M6502_ZERO] = {2, 0, "", ""},           [M6502_ZERO_X] = {2, X, "", ",x"},
    [M6502_ZERO_Y] = {2, Y, "", ",y"},       [M6502_INDIRECT_X] = {2, X, "(", ",x)"},
    [M6502_INDIRECT_Y] = {2, Y, "(", "),y"}, [M6502_ABSOLUTE] = {3, 0, "", ""},
    [M6502_ABSOLUTE_X] = {3, X, "", ",x"},   [M6502_ABSOLUTE_Y] = {3, Y, "", ",y"},
    [M6502_INDIRECT] = {3, 0, "(", ")"},
};

m6502_decoded m6502_decode(const uint8_t *bytes, uint16_t address)
{
    const operation *does = opcodes[bytes[0]].does;
    m6502_mode mode = opcodes[bytes[0]].mode;
    rt_register_set operand = mode == M6502_ACCUMULATOR ? A : 0;
    return (m6502_decoded){
        .length = modes[mode].length,
        .flow = mode == M6502_INDIRECT ? RT_FLOW_COMPUTED_JUMP : does->flow,
        .conditional = mode == M6502_RELATIVE,
        .saves = does->saves,
        .target = (uint16_t)(mode == M6502_RELATIVE    ? address + 2 + (int8_t)bytes[1]
                             : modes[mode].length == 2 ? bytes[1]
                                                       : bytes[2] << 8 | bytes[1]),
        .reads = does->reads | operand,
        .pointers = modes[mode].index,
        .writes = does->writes | operand,
    };
}

void m6502_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size)
{
    m6502_decoded decoded = m6502_decode(bytes, (uint16_t)address);
    m6502_mode mode = opcodes[bytes[0]].mode;
    const char *name = opcodes[bytes[0]].name;
    if (decoded.length == 1)
        snprintf(text, size, "%s", name);
    else
        snprintf(text, size, "%s %s$%0*X%s", name, modes[mode].before,
                 decoded.length == 3 || decoded.conditional ? 4 : 2, decoded.target,
                 modes[mode].after);
}
