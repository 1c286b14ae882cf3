/* The Z80's bus cycles and operands, for execute.h. */
#ifndef RT_CPU_Z80_OPERANDS_H
#define RT_CPU_Z80_OPERANDS_H

#include "cpu/z80/z80.h"

typedef struct z80_opcode {
    uint8_t code;
    z80_operand target, source;
    uint16_t *index; /* IX or IY after a prefix; else a constant NULL */
} z80_opcode;

RT_INLINE uint8_t fetch_opcode(z80 *cpu, z80_bus *bus)
{
    cpu->fetches++;
    return bus_fetch(bus, cpu->pc++, 4);
}

RT_INLINE uint8_t fetch_byte(z80 *cpu, z80_bus *bus)
{
    return bus_fetch(bus, cpu->pc++, 3);
}

RT_INLINE uint16_t fetch_word(z80 *cpu, z80_bus *bus)
{
    uint8_t low = fetch_byte(cpu, bus);
    return (uint16_t)(fetch_byte(cpu, bus) << 8 | low);
}

RT_INLINE uint16_t read_word(z80_bus *bus, uint16_t address)
{
    uint8_t low = bus_read(bus, address);
    return (uint16_t)(bus_read(bus, (uint16_t)(address + 1)) << 8 | low);
}

RT_INLINE void push(z80 *cpu, z80_bus *bus, uint16_t value)
{
    bus_write(bus, --cpu->sp, value >> 8);
    bus_write(bus, --cpu->sp, value & 0xFF);
}

RT_INLINE uint16_t pop(z80 *cpu, z80_bus *bus)
{
    cpu->sp += 2;
    return read_word(bus, (uint16_t)(cpu->sp - 2));
}

RT_INLINE uint16_t pair_of(const z80 *cpu, z80_opcode op, z80_operand pair)
{
    return pair == Z80_OF_BC   ? cpu->bc
           : pair == Z80_OF_DE ? cpu->de
           : pair == Z80_OF_SP ? cpu->sp
           : pair == Z80_OF_AF ? (uint16_t)(cpu->a << 8 | cpu->f)
           : op.index          ? *op.index
                               : cpu->hl;
}

RT_INLINE void set_pair(z80 *cpu, z80_opcode op, z80_operand pair, unsigned value)
{
    if (pair == Z80_OF_BC) {
        cpu->bc = (uint16_t)value;
    } else if (pair == Z80_OF_DE) {
        cpu->de = (uint16_t)value;
    } else if (pair == Z80_OF_SP) {
        cpu->sp = (uint16_t)value;
    } else if (pair == Z80_OF_AF) {
        cpu->a = (uint8_t)(value >> 8);
        cpu->f = (uint8_t)value;
    } else if (op.index) {
        *op.index = (uint16_t)value;
    } else {
        cpu->hl = (uint16_t)value;
    }
}

/* Beside (IX+d), H and L are themselves. */
RT_INLINE z80_opcode for_halves(z80_opcode op)
{
    op.index = op.target == Z80_OF_AT_HL || op.source == Z80_OF_AT_HL ? NULL : op.index;
    return op;
}

RT_INLINE uint8_t register_of(const z80 *cpu, z80_opcode op, z80_operand which)
{
    if (which == Z80_OF_A || which == Z80_OF_NONE)
        return which == Z80_OF_A ? cpu->a : 0;
    return (uint8_t)(pair_of(cpu, for_halves(op), Z80_OF_BC + which / 2) >> (which % 2 ? 0 : 8));
}

RT_INLINE void set_register(z80 *cpu, z80_opcode op, z80_operand which, uint8_t value)
{
    if (which == Z80_OF_A)
        cpu->a = value;
    if (which >= Z80_OF_AT_HL)
        return;
    unsigned old = pair_of(cpu, for_halves(op), Z80_OF_BC + which / 2);
    set_pair(cpu, for_halves(op), Z80_OF_BC + which / 2,
             which % 2 ? (old & 0xFF00) | value : (old & 0xFF) | value << 8U);
}

RT_INLINE bool is_memory(z80_operand operand)
{
    return operand == Z80_OF_AT_HL || (operand >= Z80_OF_AT_BC && operand <= Z80_OF_AT_WORD);
}

/* An index takes five T-states to add, of which `ld (ix+d),n` uses three to fetch. */
RT_INLINE uint16_t address_of(z80 *cpu, z80_bus *bus, z80_opcode op, z80_operand operand)
{
    if (operand == Z80_OF_AT_HL && !op.index)
        return cpu->hl;
    if (operand == Z80_OF_AT_HL) {
        bus_rest(bus)->wz = (uint16_t)(*op.index + (int8_t)fetch_byte(cpu, bus));
        bus_idle(bus, op.source == Z80_OF_BYTE ? 0 : 5);
        return bus_rest(bus)->wz;
    }
    uint16_t address = operand == Z80_OF_AT_BC   ? cpu->bc
                       : operand == Z80_OF_AT_DE ? cpu->de
                                                 : fetch_word(cpu, bus);
    bool stores_a = operand == op.target && op.source == Z80_OF_A;
    bus_rest(bus)->wz = (uint16_t)(stores_a ? cpu->a << 8 | ((address + 1) & 0xFF) : address + 1);
    return address;
}

RT_INLINE uint8_t load(z80 *cpu, z80_bus *bus, z80_opcode op)
{
    if (op.source == Z80_OF_BYTE)
        return fetch_byte(cpu, bus);
    return is_memory(op.source) ? bus_read(bus, address_of(cpu, bus, op, op.source))
                                : register_of(cpu, op, op.source);
}

#endif
