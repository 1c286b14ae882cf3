/* The 6502's arithmetic. Decimal mode follows Bruce Clark's "Decimal Mode", invalid digits and
 * flags included. */
#ifndef RT_CPU_M6502_ARITHMETIC_H
#define RT_CPU_M6502_ARITHMETIC_H

#include "cpu/m6502/m6502.h"

typedef enum m6502_change {
    M6502_SHIFT_LEFT,
    M6502_ROTATE_LEFT,
    M6502_SHIFT_RIGHT,
    M6502_ROTATE_RIGHT,
    M6502_INCREMENT,
    M6502_DECREMENT,
} m6502_change;

/* Sets N and Z by the low byte, and returns it. */
RT_INLINE uint8_t tested(m6502 *cpu, unsigned value)
{
    return cpu->negative = cpu->nonzero = (uint8_t)value;
}

RT_INLINE uint8_t changed(m6502 *cpu, m6502_change change, unsigned value)
{
    if (change >= M6502_INCREMENT)
        return tested(cpu, change == M6502_INCREMENT ? value + 1 : value - 1);
    unsigned carried = change == M6502_ROTATE_LEFT || change == M6502_ROTATE_RIGHT ? cpu->carry : 0;
    bool goes_left = change <= M6502_ROTATE_LEFT;
    cpu->carry = goes_left ? value >> 7 : value & 1;
    return tested(cpu, goes_left ? value << 1 | carried : value >> 1 | carried << 7);
}

RT_INLINE uint8_t compare(m6502 *cpu, uint8_t left, uint8_t right)
{
    cpu->carry = left >= right;
    return tested(cpu, (unsigned)left - right);
}

RT_INLINE void test_bits(m6502 *cpu, uint8_t value)
{
    cpu->nonzero = cpu->a & value;
    cpu->negative = value;
    cpu->overflow = value & M6502_OVERFLOW;
}

RT_INLINE void add_binary(m6502 *cpu, uint8_t value)
{
    unsigned sum = cpu->a + value + cpu->carry;
    cpu->overflow = (cpu->a ^ sum) & (value ^ sum) & 0x80;
    cpu->carry = sum >> 8;
    cpu->a = tested(cpu, sum);
}

RT_INLINE void add(m6502 *cpu, uint8_t value)
{
    uint8_t a = cpu->a;
    unsigned low = (a & 0x0FU) + (value & 0x0FU) + cpu->carry;
    add_binary(cpu, value);
    if (RT_LIKELY(!cpu->decimal))
        return;
    unsigned sum = (a & 0xF0U) + (value & 0xF0U) + (low > 9 ? ((low + 6) & 0x0F) + 0x10 : low);
    cpu->negative = (uint8_t)sum;
    cpu->overflow = (a ^ sum) & (value ^ sum) & 0x80;
    cpu->carry = sum >= 0xA0;
    cpu->a = (uint8_t)(cpu->carry ? sum + 0x60 : sum);
}

RT_INLINE void subtract(m6502 *cpu, uint8_t value)
{
    int low = (cpu->a & 0x0F) - (value & 0x0F) + cpu->carry - 1;
    int high = (cpu->a & 0xF0) - (value & 0xF0);
    add_binary(cpu, (uint8_t)~value);
    if (RT_LIKELY(!cpu->decimal))
        return;
    int difference = high + (low < 0 ? ((low + 10) & 0x0F) - 0x10 : low);
    cpu->a = (uint8_t)(difference < 0 ? difference - 0x60 : difference);
}

/* ARR goes through the adder, which sets its flags and, in decimal mode, corrects its digits. */
RT_INLINE void and_then_rotate(m6502 *cpu, uint8_t value)
{
    unsigned both = cpu->a & value;
    uint8_t result = changed(cpu, M6502_ROTATE_RIGHT, both);
    cpu->overflow = (both ^ result) & 0x40;
    cpu->carry = both >> 7;
    if (cpu->decimal) {
        if ((both & 0x0F) + (both & 0x01) > 5)
            result = (result & 0xF0) | ((result + 6) & 0x0F);
        cpu->carry = (both & 0xF0) + (both & 0x10) > 0x50;
        result += cpu->carry ? 0x60 : 0;
    }
    cpu->a = result;
}

#endif
