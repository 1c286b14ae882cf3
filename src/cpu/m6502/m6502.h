/* The NMOS 6502, and so the 6510 less its port: every opcode, with each bus cycle in its place.
 *
 * The undocumented opcodes follow "No More Secrets". The unstable ones use the constants that
 * VICE-testprogs' CPU/ane and CPU/lax find on most chips. */
#ifndef RT_CPU_M6502_M6502_H
#define RT_CPU_M6502_M6502_H

#include "core/trace.h"

typedef struct m6502 {
    uint16_t pc;
    uint8_t a, x, y, sp;
    uint8_t negative; /* in bit 7 */
    uint8_t nonzero;
    uint8_t carry;
    bool overflow, decimal, masked;
} m6502;

enum {
    M6502_CARRY = 0x01,
    M6502_ZERO_FLAG = 0x02,
    M6502_MASKED = 0x04,
    M6502_DECIMAL = 0x08,
    M6502_BREAK = 0x10,
    M6502_ALWAYS = 0x20,
    M6502_OVERFLOW = 0x40,
    M6502_NEGATIVE = 0x80,
};

enum { M6502_STACK = 0x100, M6502_NMI = 0xFFFA, M6502_RESET = 0xFFFC, M6502_IRQ = 0xFFFE };
enum { M6502_JAM = 0x02, M6502_JMP = 0x4C };
enum { M6502_LONGEST_CYCLES = 8, M6502_INTERRUPT_CYCLES = 7, M6502_LONGEST_BYTES = 3 };

typedef enum m6502_mode {
    M6502_IMPLIED,
    M6502_ACCUMULATOR,
    M6502_IMMEDIATE,
    M6502_RELATIVE,
    M6502_ZERO,
    M6502_ZERO_X,
    M6502_ZERO_Y,
    M6502_INDIRECT_X,
    M6502_INDIRECT_Y,
    M6502_ABSOLUTE,
    M6502_ABSOLUTE_X,
    M6502_ABSOLUTE_Y,
    M6502_INDIRECT,
} m6502_mode;

/* What a bus cycle is for. */
typedef enum m6502_access {
    M6502_DATA = 0,
    M6502_LOW = 1,     /* in the zero page or the stack */
    M6502_DUMMY = 2,   /* a read that is thrown away, or a write of the old value */
    M6502_POINTER = 4, /* part of an address */
} m6502_access;

/* As traces number them. */
enum {
    M6502_REGISTER_A,
    M6502_REGISTER_X,
    M6502_REGISTER_Y,
    M6502_REGISTER_SP,
    M6502_REGISTER_N,
    M6502_REGISTER_Z,
    M6502_REGISTER_C,
    M6502_REGISTER_V,
    M6502_REGISTER_D,
    M6502_REGISTER_COUNT
};

RT_INLINE uint8_t m6502_status(const m6502 *cpu)
{
    return (uint8_t)(cpu->carry | (cpu->nonzero ? 0 : M6502_ZERO_FLAG) |
                     cpu->masked * M6502_MASKED | cpu->decimal * M6502_DECIMAL | M6502_ALWAYS |
                     cpu->overflow * M6502_OVERFLOW | (cpu->negative & M6502_NEGATIVE));
}

RT_INLINE void m6502_set_status(m6502 *cpu, uint8_t status)
{
    cpu->carry = status & M6502_CARRY;
    cpu->nonzero = ~status & M6502_ZERO_FLAG;
    cpu->masked = status & M6502_MASKED;
    cpu->decimal = status & M6502_DECIMAL;
    cpu->overflow = status & M6502_OVERFLOW;
    cpu->negative = status;
}

/* The address of the byte that was pushed last. */
RT_INLINE uint32_t m6502_stack_top(const m6502 *cpu)
{
    return M6502_STACK + cpu->sp + 1U;
}

/* True unless the opcode is a branch whose condition fails. */
RT_INLINE bool m6502_condition(const m6502 *cpu, uint8_t code)
{
    bool flag = code < 0x40   ? cpu->negative & M6502_NEGATIVE
                : code < 0x80 ? cpu->overflow
                : code < 0xC0 ? cpu->carry
                              : !cpu->nonzero;
    return (code & 0x1F) != 0x10 || flag == (code >> 5 & 1);
}

static inline bool m6502_same(const m6502 *a, const m6502 *b)
{
    return a->pc == b->pc && a->a == b->a && a->x == b->x && a->y == b->y && a->sp == b->sp &&
           m6502_status(a) == m6502_status(b);
}

RT_INLINE void m6502_export(const m6502 *cpu, rt_registers *registers)
{
    *registers = (rt_registers){cpu->pc, .values = {cpu->a, cpu->x, cpu->y, m6502_stack_top(cpu),
                                                    cpu->negative >> 7U, !cpu->nonzero, cpu->carry,
                                                    cpu->overflow, cpu->decimal}};
}

typedef struct m6502_decoded {
    unsigned length;
    rt_flow flow;
    bool conditional, saves;
    uint16_t target; /* of a jump, branch or call */
    rt_register_set reads, pointers, writes;
} m6502_decoded;

m6502_decoded m6502_decode(const uint8_t *bytes, uint16_t address);
void m6502_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size);

extern const rt_cpu m6502_cpu;

#endif
