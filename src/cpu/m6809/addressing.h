/* The 6809's addressing modes and its stacks, for execute.h. */
#ifndef RT_CPU_M6809_ADDRESSING_H
#define RT_CPU_M6809_ADDRESSING_H

#include "cpu/m6809/m6809.h"

RT_INLINE uint8_t fetch_byte(m6809 *cpu, m6809_bus *bus)
{
    return bus_fetch(bus, cpu->pc++);
}

RT_INLINE uint16_t fetch_word(m6809 *cpu, m6809_bus *bus)
{
    uint8_t high = fetch_byte(cpu, bus);
    return (uint16_t)(high << 8 | fetch_byte(cpu, bus));
}

RT_INLINE uint16_t read_word(m6809_bus *bus, uint16_t address, bool is_pointer)
{
    uint8_t high = bus_read(bus, address, is_pointer);
    return (uint16_t)(high << 8 | bus_read(bus, (uint16_t)(address + 1), is_pointer));
}

RT_INLINE uint16_t base_of(const m6809 *cpu, uint8_t index)
{
    return index & 0x40 ? (index & 0x20 ? cpu->s : cpu->u) : index & 0x20 ? cpu->y : cpu->x;
}

RT_INLINE void set_base(m6809 *cpu, uint8_t index, uint16_t value)
{
    m6809_set(cpu, M6809_X + (index >> 5 & 3), value);
}

/* An offset, and the cycles that the processor takes over adding it. */
RT_INLINE uint16_t offset_by(m6809_bus *bus, uint16_t base, int offset, unsigned cycles)
{
    bus_idle(bus, cycles);
    return (uint16_t)(base + offset);
}

RT_INLINE uint16_t long_index(m6809 *cpu, m6809_bus *bus, uint8_t index)
{
    uint16_t base = base_of(cpu, index);
    unsigned step = (index & 1) + 1U;
    int offset = 0;
    switch (index & 0x0F) {
    case M6809_STEP_UP:
    case M6809_STEP_UP_TWO:
        set_base(cpu, index, (uint16_t)(base + step));
        return offset_by(bus, base, 0, 2 + step);
    case M6809_STEP_DOWN:
    case M6809_STEP_DOWN_TWO:
        set_base(cpu, index, (uint16_t)(base - step));
        return offset_by(bus, base, -(int)step, 2 + step);
    case M6809_BY_NOTHING:
        return offset_by(bus, base, 0, 1);
    case M6809_BY_B:
        return offset_by(bus, base, (int8_t)cpu->b, 2);
    case M6809_BY_A:
        return offset_by(bus, base, (int8_t)cpu->a, 2);
    case M6809_BY_BYTE:
        return offset_by(bus, base, (int8_t)fetch_byte(cpu, bus), 1);
    case M6809_BY_WORD:
        return offset_by(bus, base, fetch_word(cpu, bus), 3);
    case M6809_BY_D:
        return offset_by(bus, base, m6809_get(cpu, M6809_D), 5);
    case M6809_PC_BY_BYTE:
        offset = (fetch_byte(cpu, bus) ^ 0x80) - 0x80;
        return offset_by(bus, cpu->pc, offset, 1);
    case M6809_PC_BY_WORD:
        offset = fetch_word(cpu, bus);
        return offset_by(bus, cpu->pc, offset, 4);
    case M6809_ABSOLUTE:
        return offset_by(bus, 0, fetch_word(cpu, bus), 1);
    default:
        bus_on_undefined(bus);
        return 0;
    }
}

RT_INLINE uint16_t indexed(m6809 *cpu, m6809_bus *bus)
{
    uint8_t index = fetch_byte(cpu, bus);
    if (!(index & M6809_INDEX_IS_LONG))
        return offset_by(bus, base_of(cpu, index), (index & 0x0F) - (index & 0x10), 2);
    uint16_t address = long_index(cpu, bus, index);
    if (RT_LIKELY(!(index & M6809_INDEX_INDIRECT)))
        return address;
    return offset_by(bus, read_word(bus, address, true), 0, 1);
}

RT_INLINE uint16_t address_of(m6809 *cpu, m6809_bus *bus, m6809_mode mode)
{
    int offset = 0;
    switch (mode) {
    case M6809_DIRECT:
        return offset_by(bus, (uint16_t)(cpu->dp << 8), fetch_byte(cpu, bus), 1);
    case M6809_EXTENDED:
        return offset_by(bus, 0, fetch_word(cpu, bus), 1);
    case M6809_SHORT:
        offset = (fetch_byte(cpu, bus) ^ 0x80) - 0x80;
        return offset_by(bus, cpu->pc, offset, 1);
    case M6809_LONG:
        offset = fetch_word(cpu, bus);
        return offset_by(bus, cpu->pc, offset, 1);
    default:
        return indexed(cpu, bus);
    }
}

RT_INLINE uint16_t operand(m6809 *cpu, m6809_bus *bus, m6809_mode mode, bool is_wide)
{
    if (mode == M6809_IMMEDIATE)
        return is_wide ? fetch_word(cpu, bus) : fetch_byte(cpu, bus);
    uint16_t address = address_of(cpu, bus, mode);
    return is_wide ? read_word(bus, address, false) : bus_read(bus, address, false);
}

/* The stacks */

RT_INLINE void push_listed(m6809 *cpu, m6809_bus *bus, m6809_register stack, uint8_t list,
                           unsigned bit)
{
    if (!(list >> bit & 1))
        return;
    m6809_register which = m6809_listed(bit, stack);
    uint16_t value = m6809_get(cpu, which);
    uint16_t top = m6809_get(cpu, stack);
    bus_write(bus, --top, (uint8_t)value);
    if (m6809_is_wide(which))
        bus_write(bus, --top, value >> 8);
    m6809_set(cpu, stack, top);
}

RT_INLINE void pull_listed(m6809 *cpu, m6809_bus *bus, m6809_register stack, uint8_t list,
                           unsigned bit)
{
    if (!(list >> bit & 1))
        return;
    m6809_register which = m6809_listed(bit, stack);
    uint16_t top = m6809_get(cpu, stack);
    bool is_wide = m6809_is_wide(which);
    m6809_set(cpu, which, is_wide ? read_word(bus, top, false) : bus_read(bus, top, false));
    m6809_set(cpu, stack, (uint16_t)(top + 1 + is_wide));
}

/* These two are written out, so that each register is known as they are compiled. */
RT_INLINE void push_list(m6809 *cpu, m6809_bus *bus, m6809_register stack, uint8_t list)
{
    push_listed(cpu, bus, stack, list, 7);
    push_listed(cpu, bus, stack, list, 6);
    push_listed(cpu, bus, stack, list, 5);
    push_listed(cpu, bus, stack, list, 4);
    push_listed(cpu, bus, stack, list, 3);
    push_listed(cpu, bus, stack, list, 2);
    push_listed(cpu, bus, stack, list, 1);
    push_listed(cpu, bus, stack, list, 0);
}

RT_INLINE void pull_list(m6809 *cpu, m6809_bus *bus, m6809_register stack, uint8_t list)
{
    pull_listed(cpu, bus, stack, list, 0);
    pull_listed(cpu, bus, stack, list, 1);
    pull_listed(cpu, bus, stack, list, 2);
    pull_listed(cpu, bus, stack, list, 3);
    pull_listed(cpu, bus, stack, list, 4);
    pull_listed(cpu, bus, stack, list, 5);
    pull_listed(cpu, bus, stack, list, 6);
    pull_listed(cpu, bus, stack, list, 7);
}

#endif
