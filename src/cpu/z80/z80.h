/* The NMOS Z80, with each bus cycle on its T-state and its undocumented behaviour: the index
 * halves, the two spare flags, WZ and Q, and the flags of a block instruction that repeats.
 *
 * From Zilog's manual and Sean Young's "The Undocumented Z80 Documented", and checked by
 * SingleStepTests. Interrupt mode 0 takes $FF from the bus, and so is mode 1. */
#ifndef RT_CPU_Z80_Z80_H
#define RT_CPU_Z80_Z80_H

#include "core/trace.h"

/* What is not worth a register of the host's. */
typedef struct z80_rest {
    uint16_t ix, iy, wz;
    uint16_t other_af, other_bc, other_de, other_hl;
    uint8_t i, r_top, mode;
    bool iff1, iff2, halted;
    /* The value of `fetches` when each of these last happened. */
    uint32_t set_flags, enabled, read_iff2;
    uint32_t r_base; /* R is `fetches` less this */
} z80_rest;

typedef struct z80 {
    uint16_t pc, sp, bc, de, hl;
    uint8_t a, f;
    uint32_t fetches; /* M1 cycles */
} z80;

enum {
    Z80_C = 1,
    Z80_N = 2,
    Z80_PV = 4,
    Z80_X = 8,
    Z80_H = 0x10,
    Z80_Y = 0x20,
    Z80_Z = 0x40,
    Z80_S = 0x80
};
enum {
    Z80_BITS = 0xCB,
    Z80_IX = 0xDD,
    Z80_EXTENDED = 0xED,
    Z80_IY = 0xFD,
    Z80_EI = 0xFB,
    Z80_HALT = 0x76,
    Z80_RET = 0xC9,
    Z80_RST_38 = 0xFF
};
enum { Z80_LONGEST_BYTES = 4, Z80_VECTOR = 0x38 };
enum { Z80_PORTS = 0x10000 }; /* where a trace finds them */

/* The first eight are in the order that opcodes number them. */
typedef enum z80_operand {
    Z80_OF_B,
    Z80_OF_C,
    Z80_OF_D,
    Z80_OF_E,
    Z80_OF_H,
    Z80_OF_L,
    Z80_OF_AT_HL,
    Z80_OF_A,
    Z80_OF_NONE,
    Z80_OF_I,
    Z80_OF_R,
    Z80_OF_AT_BC,
    Z80_OF_AT_DE,
    Z80_OF_AT_SP,
    Z80_OF_AT_WORD,
    Z80_OF_BYTE,
    Z80_OF_WORD,
    Z80_OF_RELATIVE,
    Z80_OF_PORT_C,
    Z80_OF_PORT_BYTE,
    Z80_OF_BC,
    Z80_OF_DE,
    Z80_OF_HL,
    Z80_OF_SP,
    Z80_OF_AF,
    Z80_OF_IF_NZ,
    Z80_OF_IF_Z,
    Z80_OF_IF_NC,
    Z80_OF_IF_C,
    Z80_OF_IF_PO,
    Z80_OF_IF_PE,
    Z80_OF_IF_P,
    Z80_OF_IF_M,
} z80_operand;

/* As traces number them. */
enum {
    Z80_REGISTER_B,
    Z80_REGISTER_C,
    Z80_REGISTER_D,
    Z80_REGISTER_E,
    Z80_REGISTER_H,
    Z80_REGISTER_L,
    Z80_REGISTER_SP,
    Z80_REGISTER_A,
    Z80_REGISTER_IX,
    Z80_REGISTER_IY,
    Z80_REGISTER_ZERO,
    Z80_REGISTER_CARRY,
    Z80_REGISTER_FLAGS,
    Z80_REGISTER_OTHER_AF,
    Z80_REGISTER_OTHER_BC,
    Z80_REGISTER_OTHER_DE,
    Z80_REGISTER_OTHER_HL,
    Z80_REGISTER_COUNT
};

RT_INLINE bool z80_condition(const z80 *cpu, z80_operand condition)
{
    unsigned index = condition - Z80_OF_IF_NZ;
    unsigned flag = index < 2 ? Z80_Z : index < 4 ? Z80_C : index < 6 ? Z80_PV : Z80_S;
    return condition < Z80_OF_IF_NZ || ((cpu->f & flag) != 0) == index % 2;
}

RT_INLINE uint8_t z80_refresh(const z80 *cpu, const z80_rest *rest)
{
    return rest->r_top | ((cpu->fetches - rest->r_base) & 0x7F);
}

static inline void z80_export(const z80 *cpu, const z80_rest *rest, rt_registers *registers)
{
    *registers = (rt_registers){
        cpu->pc, .values = {cpu->bc >> 8U, cpu->bc & 0xFFU, cpu->de >> 8U, cpu->de & 0xFFU,
                            cpu->hl >> 8U, cpu->hl & 0xFFU, cpu->sp, cpu->a, rest->ix, rest->iy,
                            cpu->f & Z80_Z, cpu->f & Z80_C, cpu->f & ~(Z80_Z | Z80_C) & 0xFFU,
                            rest->other_af, rest->other_bc, rest->other_de, rest->other_hl}};
}

typedef struct z80_decoded {
    unsigned length;
    rt_flow flow;
    bool conditional, saves;
    uint16_t target; /* of a jump or call */
    rt_register_set reads, pointers, writes;
} z80_decoded;

z80_decoded z80_decode(const uint8_t *bytes, uint16_t address);
/* True unless the opcode is a branch whose condition fails. */
bool z80_will_branch(const z80 *cpu, uint8_t code);
void z80_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size);

extern const rt_cpu z80_cpu;

#endif
