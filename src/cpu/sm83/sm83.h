/* The SM83, the Game Boy's processor: its state, and its instructions decoded.
 *
 * execute.h runs it, over a bus bound at compile time. Every access falls on its true M-cycle, as
 * SingleStepTests' sm83 set and Pan Docs give it. Waking, and choosing among interrupts, belong to
 * the machine. */
#ifndef RT_CPU_SM83_H
#define RT_CPU_SM83_H

#include "core/trace.h"

typedef enum sm83_mode {
    SM83_RUNNING,
    SM83_HALTING,  /* it has just run `halt` */
    SM83_STOPPING, /* it has just run `stop` */
    SM83_LOCKED,   /* by an illegal opcode */
} sm83_mode;

enum { SM83_FLAG_Z = 0x80, SM83_FLAG_N = 0x40, SM83_FLAG_H = 0x20, SM83_FLAG_C = 0x10 };

/* The flags are kept in the form that is cheapest to compute. */
typedef struct sm83 {
    uint32_t pc, sp, bc, de, hl;
    uint32_t a;
    uint32_t nonzero; /* Z is set when this is 0 */
    uint32_t carry;   /* 0 or 1 */
    uint32_t half;    /* H is bit 4 */
    uint32_t subtract;
} sm83;

/* State that few instructions touch. */
typedef struct sm83_control {
    uint8_t mode;
    bool ime;
    bool ime_pending; /* `ei` takes effect after the next instruction */
} sm83_control;

RT_INLINE uint8_t sm83_flags(const sm83 *cpu)
{
    return (uint8_t)((cpu->nonzero ? 0 : SM83_FLAG_Z) | (cpu->subtract ? SM83_FLAG_N : 0) |
                     (cpu->half & 0x10) << 1 | cpu->carry << 4);
}

RT_INLINE void sm83_set_flags(sm83 *cpu, uint8_t flags)
{
    cpu->nonzero = !(flags & SM83_FLAG_Z);
    cpu->subtract = (flags & SM83_FLAG_N) != 0;
    cpu->half = flags >> 1 & 0x10;
    cpu->carry = flags >> 4 & 1;
}

/* The first eight are in the order of an opcode's three register bits. */
typedef enum sm83_operand {
    SM83_B,
    SM83_C,
    SM83_D,
    SM83_E,
    SM83_H,
    SM83_L,
    SM83_AT_HL,
    SM83_A,
    SM83_NONE,
    SM83_BC,
    SM83_DE,
    SM83_HL,
    SM83_SP,
    SM83_AF,
    SM83_AT_BC,
    SM83_AT_DE,
    SM83_AT_HLI,
    SM83_AT_HLD,
    SM83_AT_C,
    SM83_AT_HIGH,
    SM83_AT_WORD,
    SM83_BYTE,
    SM83_WORD,
    SM83_RELATIVE,
    SM83_OFFSET,
    SM83_SP_OFFSET,
    SM83_VECTOR,
    SM83_IF_NZ,
    SM83_IF_Z,
    SM83_IF_NC,
    SM83_IF_C,
    SM83_OPERAND_COUNT
} sm83_operand;

typedef struct sm83_opcode {
    unsigned code;
    sm83_operand target, source;
} sm83_opcode;

/* How an instruction makes a data access. */
enum {
    SM83_ACCESS_STEPS = 1, /* the pointer steps in the same M-cycle */
    SM83_ACCESS_STACK = 2,
    SM83_ACCESS_HIGH = 4, /* at $FF00 or above, whatever the operand */
};

enum { SM83_NOP = 0x00, SM83_RST_38 = 0xFF };

/* Bits 3 to 5 of a prefixed opcode below $40. */
enum { SM83_RLC, SM83_RRC, SM83_RL, SM83_RR, SM83_SLA, SM83_SRA, SM83_SWAP, SM83_SRL };
/* Its bits 6 and 7. */
enum { SM83_SHIFT, SM83_BIT, SM83_RES, SM83_SET };

RT_INLINE bool sm83_condition(const sm83 *cpu, sm83_operand condition)
{
    switch (condition) {
    case SM83_IF_NZ:
        return cpu->nonzero;
    case SM83_IF_Z:
        return !cpu->nonzero;
    case SM83_IF_NC:
        return !cpu->carry;
    case SM83_IF_C:
        return cpu->carry;
    default:
        return true;
    }
}

/* Registers as a trace numbers them. N and H are one, since only `daa` reads them. */
enum {
    SM83_REGISTER_A,
    SM83_REGISTER_B,
    SM83_REGISTER_C,
    SM83_REGISTER_D,
    SM83_REGISTER_E,
    SM83_REGISTER_H,
    SM83_REGISTER_L,
    SM83_REGISTER_SP,
    SM83_REGISTER_ZERO,
    SM83_REGISTER_CARRY,
    SM83_REGISTER_BCD,
    SM83_REGISTER_COUNT
};

/* Leaves alone the registers that an SM83 lacks. */
static inline void sm83_export(const sm83 *cpu, rt_registers *registers)
{
    uint32_t *values = registers->values;
    registers->pc = cpu->pc;
    values[SM83_REGISTER_A] = cpu->a;
    values[SM83_REGISTER_B] = cpu->bc >> 8U;
    values[SM83_REGISTER_C] = cpu->bc & 0xFFU;
    values[SM83_REGISTER_D] = cpu->de >> 8U;
    values[SM83_REGISTER_E] = cpu->de & 0xFFU;
    values[SM83_REGISTER_H] = cpu->hl >> 8U;
    values[SM83_REGISTER_L] = cpu->hl & 0xFFU;
    values[SM83_REGISTER_SP] = cpu->sp;
    values[SM83_REGISTER_ZERO] = !cpu->nonzero;
    values[SM83_REGISTER_CARRY] = cpu->carry;
    values[SM83_REGISTER_BCD] = (cpu->half & 0x10U) | cpu->subtract;
}

/* Whether two states are the same to a program. */
static inline bool sm83_same(const sm83 *a, const sm83 *b)
{
    return a->a == b->a && a->bc == b->bc && a->de == b->de && a->hl == b->hl && a->sp == b->sp &&
           sm83_flags(a) == sm83_flags(b);
}

typedef struct sm83_decoded {
    rt_flow flow;
    sm83_operand condition; /* SM83_NONE if there is none */
    unsigned length;
    uint16_t target; /* of a jump or call */
    bool saves;
    rt_register_set reads, pointers, writes;
} sm83_decoded;

/* `bytes` holds three. */
sm83_decoded sm83_decode(const uint8_t *bytes, uint16_t address);
/* The condition that an opcode branches on, or SM83_NONE. */
sm83_operand sm83_condition_of(uint8_t code);
bool sm83_is_illegal(uint8_t code);
void sm83_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size);

extern const rt_cpu sm83_cpu;

#endif
