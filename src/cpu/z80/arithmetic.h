/* The Z80's arithmetic. Each function that makes flags returns its result and leaves them in F. */
#ifndef RT_CPU_Z80_ARITHMETIC_H
#define RT_CPU_Z80_ARITHMETIC_H

#include "cpu/z80/z80.h"

enum { Z80_SPARE = Z80_X | Z80_Y };

/* flags.c: the flags that follow from a result alone. A step's leave out the carry. */
extern const uint8_t z80_plain_flags[256], z80_logic_flags[256], z80_step_flags[2][256];

RT_INLINE unsigned sign_and_zero(unsigned byte)
{
    return z80_plain_flags[byte];
}

RT_INLINE unsigned parity(unsigned byte)
{
    return z80_logic_flags[byte] & Z80_PV;
}

RT_INLINE uint8_t logic(z80 *cpu, unsigned byte, unsigned more)
{
    cpu->f = (uint8_t)(z80_logic_flags[byte] | more);
    return (uint8_t)byte;
}

RT_INLINE uint8_t sum_of(z80 *cpu, unsigned left, unsigned right, unsigned carry, bool subtracts)
{
    unsigned result = subtracts ? left - right - carry : left + right + carry;
    unsigned carries = left ^ right ^ result;
    cpu->f = (uint8_t)(sign_and_zero(result & 0xFF) | (carries & Z80_H) |
                       ((carries ^ carries >> 1) >> 5 & Z80_PV) | (subtracts ? Z80_N : 0) |
                       (result >> 8 & Z80_C));
    return (uint8_t)result;
}

RT_INLINE uint8_t stepped(z80 *cpu, unsigned byte, bool subtracts)
{
    uint8_t result = (uint8_t)(subtracts ? byte - 1 : byte + 1);
    cpu->f = z80_step_flags[subtracts][result] | (cpu->f & Z80_C);
    return result;
}

RT_INLINE uint16_t long_sum_of(z80 *cpu, unsigned left, unsigned right, unsigned carry,
                               bool subtracts)
{
    unsigned low =
        subtracts ? (left & 0xFF) - (right & 0xFF) - carry : (left & 0xFF) + (right & 0xFF) + carry;
    uint8_t high = sum_of(cpu, left >> 8, right >> 8, low >> 8 & 1, subtracts);
    cpu->f &= low & 0xFF ? ~Z80_Z : 0xFF;
    return (uint16_t)(high << 8 | (low & 0xFF));
}

/* `kind` is as opcodes number them: rlc, rrc, rl, rr, sla, sra, sll, srl. The carry out is bit 8.
 */
RT_INLINE unsigned shifted(const z80 *cpu, unsigned kind, unsigned byte)
{
    unsigned carry = cpu->f & Z80_C;
    if (kind % 2 == 0)
        return byte << 1 | (kind == 0 ? byte >> 7 : kind == 2 ? carry : kind == 6);
    return (byte & 1) << 8 | byte >> 1 |
           (kind == 1   ? byte & 1
            : kind == 3 ? carry
                        : kind == 5 && byte >> 7)
               << 7;
}

RT_INLINE void adjust_decimal(z80 *cpu)
{
    bool carries = cpu->f & Z80_C || cpu->a > 0x99;
    unsigned change = (cpu->f & Z80_H || (cpu->a & 15) > 9 ? 0x06 : 0) | (carries ? 0x60 : 0);
    uint8_t result = (uint8_t)(cpu->f & Z80_N ? cpu->a - change : cpu->a + change);
    cpu->a = logic(cpu, result, ((cpu->a ^ result) & Z80_H) | (cpu->f & Z80_N) | carries);
}

#endif
