/* The Motorola 6809: every opcode of the data sheet, with each access on the cycle that its
 * cycle-by-cycle chart gives. Opcodes and index modes that it leaves undefined are not run. */
#ifndef RT_CPU_M6809_M6809_H
#define RT_CPU_M6809_M6809_H

#include "core/trace.h"

typedef struct m6809 {
    uint16_t pc, x, y, u, s;
    uint16_t nonzero;
    uint8_t a, b, dp;
    uint8_t negative, overflow; /* in bit 7 */
    uint8_t half;               /* in bit 4 */
    uint8_t carry;
    uint8_t control; /* E, F and I, as in CC */
} m6809;

enum {
    M6809_CARRY = 0x01,
    M6809_OVERFLOW = 0x02,
    M6809_ZERO = 0x04,
    M6809_NEGATIVE = 0x08,
    M6809_IRQ_MASK = 0x10,
    M6809_HALF = 0x20,
    M6809_FIRQ_MASK = 0x40,
    M6809_ENTIRE = 0x80,
};

enum {
    M6809_SWI3 = 0xFFF2,
    M6809_SWI2 = 0xFFF4,
    M6809_FIRQ = 0xFFF6,
    M6809_IRQ = 0xFFF8,
    M6809_SWI = 0xFFFA,
    M6809_NMI = 0xFFFC,
    M6809_RESET = 0xFFFE,
};

enum { M6809_PREFIX = 0x10, M6809_OPCODES = 0x300, M6809_LONGEST_BYTES = 5 };
enum { M6809_BRA = 0x20, M6809_BRN = 0x21, M6809_BEQ = 0x27, M6809_LBRA = 0x16 };
enum { M6809_LIST_PC = 0x80, M6809_LIST_CC = 0x01, M6809_LIST_ALL = 0xFF, M6809_STATE_BYTES = 12 };
enum { M6809_INDEX_IS_LONG = 0x80, M6809_INDEX_INDIRECT = 0x10 };

/* As TFR numbers them. */
typedef enum m6809_register {
    M6809_D,
    M6809_X,
    M6809_Y,
    M6809_U,
    M6809_S,
    M6809_PC,
    M6809_A = 8,
    M6809_B,
    M6809_CC,
    M6809_DP,
    M6809_NONE = 15,
} m6809_register;

typedef enum m6809_mode {
    M6809_INHERENT,
    M6809_IMMEDIATE,
    M6809_DIRECT,
    M6809_INDEXED,
    M6809_EXTENDED,
    M6809_SHORT, /* relative */
    M6809_LONG,
    M6809_PAIR, /* of registers */
    M6809_LIST,
} m6809_mode;

/* The low half of a long index byte. */
typedef enum m6809_index {
    M6809_STEP_UP,
    M6809_STEP_UP_TWO,
    M6809_STEP_DOWN,
    M6809_STEP_DOWN_TWO,
    M6809_BY_NOTHING,
    M6809_BY_B,
    M6809_BY_A,
    M6809_BY_BYTE = 8,
    M6809_BY_WORD,
    M6809_BY_D = 11,
    M6809_PC_BY_BYTE,
    M6809_PC_BY_WORD,
    M6809_ABSOLUTE = 15,
} m6809_index;

/* As traces number them. */
enum {
    M6809_TRACED_A,
    M6809_TRACED_B,
    M6809_TRACED_X,
    M6809_TRACED_Y,
    M6809_TRACED_U,
    M6809_TRACED_S,
    M6809_TRACED_DP,
    M6809_TRACED_N,
    M6809_TRACED_Z,
    M6809_TRACED_V,
    M6809_TRACED_C,
    M6809_TRACED_REST, /* of CC */
    M6809_TRACED_COUNT
};

RT_INLINE bool m6809_is_wide(m6809_register which)
{
    return which < M6809_A;
}

RT_INLINE uint8_t m6809_flags(const m6809 *cpu)
{
    return (uint8_t)(cpu->control | (cpu->half & 0x10) << 1 | (cpu->negative & 0x80) >> 4 |
                     (cpu->nonzero ? 0 : M6809_ZERO) | (cpu->overflow & 0x80) >> 6 | cpu->carry);
}

RT_INLINE void m6809_set_flags(m6809 *cpu, uint8_t flags)
{
    cpu->control = flags & (M6809_ENTIRE | M6809_FIRQ_MASK | M6809_IRQ_MASK);
    cpu->half = flags >> 1;
    cpu->negative = (uint8_t)(flags << 4);
    cpu->nonzero = ~flags & M6809_ZERO;
    cpu->overflow = (uint8_t)(flags << 6);
    cpu->carry = flags & M6809_CARRY;
}

/* A byte that goes to a wide register has $FF above it, but CC and DP are there twice. */
RT_INLINE uint16_t m6809_get(const m6809 *cpu, unsigned which)
{
    switch (which) {
    case M6809_D:
        return (uint16_t)(cpu->a << 8 | cpu->b);
    case M6809_X:
        return cpu->x;
    case M6809_Y:
        return cpu->y;
    case M6809_U:
        return cpu->u;
    case M6809_S:
        return cpu->s;
    case M6809_PC:
        return cpu->pc;
    case M6809_A:
        return 0xFF00 | cpu->a;
    case M6809_B:
        return 0xFF00 | cpu->b;
    case M6809_CC:
        return (uint16_t)(m6809_flags(cpu) * 0x101);
    case M6809_DP:
        return (uint16_t)(cpu->dp * 0x101);
    default:
        return 0xFFFF;
    }
}

RT_INLINE void m6809_set(m6809 *cpu, unsigned which, uint16_t value)
{
    switch (which) {
    case M6809_D:
        cpu->a = value >> 8;
        cpu->b = (uint8_t)value;
        break;
    case M6809_X:
        cpu->x = value;
        break;
    case M6809_Y:
        cpu->y = value;
        break;
    case M6809_U:
        cpu->u = value;
        break;
    case M6809_S:
        cpu->s = value;
        break;
    case M6809_PC:
        cpu->pc = value;
        break;
    case M6809_A:
        cpu->a = (uint8_t)value;
        break;
    case M6809_B:
        cpu->b = (uint8_t)value;
        break;
    case M6809_CC:
        m6809_set_flags(cpu, (uint8_t)value);
        break;
    case M6809_DP:
        cpu->dp = (uint8_t)value;
        break;
    default:
        break;
    }
}

/* The register for a bit of the list that is pushed on `stack`, or pulled from it. */
RT_INLINE m6809_register m6809_listed(unsigned bit, m6809_register stack)
{
    static const uint8_t listed[] = {M6809_CC, M6809_A, M6809_B, M6809_DP,
                                     M6809_X,  M6809_Y, M6809_U, M6809_PC};
    return listed[bit] == stack ? M6809_S : listed[bit];
}

/* Of a branch. An odd opcode has the opposite condition to the one before it. */
RT_INLINE bool m6809_condition(const m6809 *cpu, unsigned code)
{
    bool is_less = (cpu->negative ^ cpu->overflow) & 0x80;
    bool holds = false;
    switch (code >> 1 & 7) {
    case 0:
        holds = true;
        break;
    case 1:
        holds = !cpu->carry && cpu->nonzero;
        break;
    case 2:
        holds = !cpu->carry;
        break;
    case 3:
        holds = cpu->nonzero;
        break;
    case 4:
        holds = !(cpu->overflow & 0x80);
        break;
    case 5:
        holds = !(cpu->negative & 0x80);
        break;
    case 6:
        holds = !is_less;
        break;
    default:
        holds = !is_less && cpu->nonzero;
    }
    return holds != (code & 1);
}

/* True unless the instruction is a branch whose condition fails. */
RT_INLINE bool m6809_will_branch(const m6809 *cpu, const uint8_t *bytes)
{
    uint8_t code = bytes[bytes[0] == M6809_PREFIX];
    return (code & 0xF0) != M6809_BRA || m6809_condition(cpu, code);
}

void m6809_export(const m6809 *cpu, rt_registers *registers);

typedef struct m6809_decoded {
    unsigned length;
    rt_flow flow;
    bool conditional, saves, is_undefined;
    bool has_target; /* it is a jump or a call, and says where to */
    uint16_t target;
    rt_register_set reads, pointers, writes;
} m6809_decoded;

m6809_decoded m6809_decode(const uint8_t *bytes, uint16_t address);
void m6809_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size);

extern const rt_cpu m6809_cpu;

#endif
