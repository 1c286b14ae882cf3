/* The 6502's instructions, over a bus bound at compile time.
 *
 * Define the type `m6502_bus` and these functions, then include this file:
 *
 *   uint8_t  bus_fetch(bus, address)            a cycle that reads code
 *   void     bus_idle(bus, address)             one that reads code, and throws it away
 *   uint8_t  bus_read(bus, address, access)
 *   void     bus_write(bus, address, value, access)
 *   bool     bus_was_held(bus)                  whether RDY stretched the last read
 *   bool     bus_branch(bus, holds)             whether to take a conditional branch
 *   void     bus_poll_early(bus)                it looks for interrupts only up to now
 *   void     bus_on_mask(bus, cpu, was_masked, is_pulled)    by CLI, SEI or PLP
 *   uint16_t bus_vector(bus, vector)            an NMI may take over a BRK or an IRQ
 *   void     bus_on_call(bus, cpu, return_address), bus_on_return(bus, cpu, slot)
 *   void     bus_on_jump(bus, cpu, is_computed), bus_on_jam(bus)
 *
 * Each operation is a function named as in opcodes.def. Its mode is a constant, so the compiler
 * leaves only the code for that mode. */
#ifndef RT_CPU_M6502_EXECUTE_H
#define RT_CPU_M6502_EXECUTE_H

#include "cpu/m6502/arithmetic.h"

/* Addressing */

RT_INLINE uint8_t fetch_byte(m6502 *cpu, m6502_bus *bus)
{
    return bus_fetch(bus, cpu->pc++);
}

RT_INLINE uint16_t fetch_word(m6502 *cpu, m6502_bus *bus)
{
    uint8_t low = fetch_byte(cpu, bus);
    return (uint16_t)(fetch_byte(cpu, bus) << 8 | low);
}

/* A pointer does not carry into the next page. */
RT_INLINE uint16_t read_pointer(m6502_bus *bus, uint16_t address, unsigned access)
{
    uint8_t low = bus_read(bus, address, access | M6502_POINTER);
    uint16_t next = (address & 0xFF00) | (uint8_t)(address + 1);
    return (uint16_t)(bus_read(bus, next, access | M6502_POINTER) << 8 | low);
}

RT_INLINE uint8_t index_of(const m6502 *cpu, m6502_mode mode)
{
    return mode == M6502_ZERO_X || mode == M6502_INDIRECT_X || mode == M6502_ABSOLUTE_X ? cpu->x
                                                                                        : cpu->y;
}

RT_INLINE uint8_t zero_indexed(m6502 *cpu, m6502_bus *bus, m6502_mode mode)
{
    uint8_t base = fetch_byte(cpu, bus);
    bus_read(bus, base, M6502_LOW | M6502_DUMMY);
    return (uint8_t)(base + index_of(cpu, mode));
}

/* The index is added to the low byte first. A read that needs no carry is done by then. */
RT_INLINE uint16_t indexed(m6502 *cpu, m6502_bus *bus, m6502_mode mode, bool writes)
{
    uint16_t base = mode == M6502_INDIRECT_Y ? read_pointer(bus, fetch_byte(cpu, bus), M6502_LOW)
                                             : fetch_word(cpu, bus);
    uint16_t address = (uint16_t)(base + index_of(cpu, mode));
    if (writes || (address ^ base) >> 8)
        bus_read(bus, (base & 0xFF00) | (address & 0xFF), M6502_DUMMY);
    return address;
}

RT_INLINE uint16_t address_of(m6502 *cpu, m6502_bus *bus, m6502_mode mode, bool writes)
{
    switch (mode) {
    case M6502_ZERO:
        return fetch_byte(cpu, bus);
    case M6502_ZERO_X:
    case M6502_ZERO_Y:
        return zero_indexed(cpu, bus, mode);
    case M6502_INDIRECT_X:
        return read_pointer(bus, zero_indexed(cpu, bus, mode), M6502_LOW);
    case M6502_ABSOLUTE:
        return fetch_word(cpu, bus);
    default:
        return indexed(cpu, bus, mode, writes);
    }
}

RT_INLINE unsigned access_of(m6502_mode mode)
{
    return mode >= M6502_ZERO && mode <= M6502_ZERO_Y ? M6502_LOW : M6502_DATA;
}

/* With no operand, an instruction still reads the byte after it. */
RT_INLINE uint8_t load(m6502 *cpu, m6502_bus *bus, m6502_mode mode)
{
    if (mode == M6502_IMMEDIATE)
        return fetch_byte(cpu, bus);
    if (mode > M6502_ACCUMULATOR)
        return bus_read(bus, address_of(cpu, bus, mode, false), access_of(mode));
    bus_idle(bus, cpu->pc);
    return cpu->a;
}

RT_INLINE void store(m6502 *cpu, m6502_bus *bus, m6502_mode mode, uint8_t value)
{
    bus_write(bus, address_of(cpu, bus, mode, true), value, access_of(mode));
}

RT_INLINE uint8_t modify(m6502 *cpu, m6502_bus *bus, m6502_mode mode, m6502_change change)
{
    if (mode == M6502_ACCUMULATOR)
        return cpu->a = changed(cpu, change, load(cpu, bus, mode));
    uint16_t address = address_of(cpu, bus, mode, true);
    uint8_t value = bus_read(bus, address, access_of(mode));
    bus_write(bus, address, value, access_of(mode) | M6502_DUMMY);
    value = changed(cpu, change, value);
    bus_write(bus, address, value, access_of(mode));
    return value;
}

/* The value is ANDed with the base's high byte plus one, unless RDY held the cycle before. If the
 * index carries, that is the address's high byte too. */
RT_INLINE void store_unstable(m6502 *cpu, m6502_bus *bus, m6502_mode mode, uint8_t value)
{
    uint16_t address = indexed(cpu, bus, mode, true);
    uint8_t high = (uint16_t)(address - index_of(cpu, mode)) >> 8;
    uint8_t mixed = value & (high + 1);
    if (address >> 8 != high)
        address = (uint16_t)(mixed << 8 | (address & 0xFF));
    bus_write(bus, address, bus_was_held(bus) ? value : mixed, M6502_DATA);
}

/* The stack */

RT_INLINE void push(m6502 *cpu, m6502_bus *bus, uint8_t value)
{
    bus_write(bus, M6502_STACK + cpu->sp--, value, M6502_LOW);
}

RT_INLINE void push_pc(m6502 *cpu, m6502_bus *bus)
{
    push(cpu, bus, cpu->pc >> 8);
    push(cpu, bus, cpu->pc & 0xFF);
}

RT_INLINE uint8_t pull(m6502 *cpu, m6502_bus *bus)
{
    return bus_read(bus, M6502_STACK + ++cpu->sp, M6502_LOW);
}

RT_INLINE uint8_t first_pull(m6502 *cpu, m6502_bus *bus)
{
    bus_idle(bus, cpu->pc);
    bus_read(bus, M6502_STACK + cpu->sp, M6502_LOW | M6502_DUMMY);
    return pull(cpu, bus);
}

/* The last five cycles of a BRK or an interrupt. */
RT_INLINE void m6502_take_vector(m6502 *cpu, m6502_bus *bus, uint16_t vector, uint8_t flags)
{
    push_pc(cpu, bus);
    push(cpu, bus, m6502_status(cpu) | flags);
    cpu->masked = true;
    cpu->pc = read_pointer(bus, bus_vector(bus, vector), M6502_DATA);
}

RT_INLINE void set_mask(m6502 *cpu, m6502_bus *bus, bool masked)
{
    bool was_masked = cpu->masked;
    bus_idle(bus, cpu->pc);
    cpu->masked = masked;
    bus_on_mask(bus, cpu, was_masked, false);
}

RT_INLINE void branch(m6502 *cpu, m6502_bus *bus, uint8_t code)
{
    int8_t offset = (int8_t)fetch_byte(cpu, bus);
    if (!bus_branch(bus, m6502_condition(cpu, code)))
        return;
    uint16_t target = (uint16_t)(cpu->pc + offset);
    bool carries = (target ^ cpu->pc) >> 8;
    if (!carries)
        bus_poll_early(bus);
    bus_idle(bus, cpu->pc);
    if (carries)
        bus_idle(bus, (cpu->pc & 0xFF00) | (target & 0xFF));
    cpu->pc = target;
}

/* Operations */

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

/* What every operation is given. */
#define M6502_OPERATION(name)                                                                      \
    RT_INLINE void op_##name(m6502 *cpu, m6502_bus *bus, m6502_mode mode, uint8_t code)
/* One that is a single statement, after it has read `value`. */
#define M6502_READS(name, statement)                                                               \
    M6502_OPERATION(name)                                                                          \
    {                                                                                              \
        uint8_t value = load(cpu, bus, mode);                                                      \
        (void)value;                                                                               \
        statement;                                                                                 \
    }
/* One that is a single statement, and makes its own accesses. */
#define M6502_DOES(name, statement)                                                                \
    M6502_OPERATION(name)                                                                          \
    {                                                                                              \
        statement;                                                                                 \
    }

/* clang-format off */
M6502_READS(lda, cpu->a = tested(cpu, value))
M6502_READS(ldx, cpu->x = tested(cpu, value))
M6502_READS(ldy, cpu->y = tested(cpu, value))
M6502_READS(lax, cpu->a = cpu->x = tested(cpu, value))
M6502_READS(las, cpu->a = cpu->x = cpu->sp = tested(cpu, value & cpu->sp))
M6502_READS(ora, cpu->a = tested(cpu, cpu->a | value))
M6502_READS(and, cpu->a = tested(cpu, cpu->a & value))
M6502_READS(eor, cpu->a = tested(cpu, cpu->a ^ value))
M6502_READS(adc, add(cpu, value))
M6502_READS(sbc, subtract(cpu, value))
M6502_READS(cmp, compare(cpu, cpu->a, value))
M6502_READS(cpx, compare(cpu, cpu->x, value))
M6502_READS(cpy, compare(cpu, cpu->y, value))
M6502_READS(bit, test_bits(cpu, value))
M6502_READS(anc, cpu->carry = (cpu->a = tested(cpu, cpu->a & value)) >> 7)
M6502_READS(alr, cpu->a = changed(cpu, M6502_SHIFT_RIGHT, cpu->a & value))
M6502_READS(arr, and_then_rotate(cpu, value))
M6502_READS(sbx, cpu->x = compare(cpu, cpu->a & cpu->x, value))
M6502_READS(ane, cpu->a = tested(cpu, (cpu->a | (bus_was_held(bus) ? 0xEE : 0xEF)) & cpu->x & value))
M6502_READS(lxa, cpu->a = cpu->x = tested(cpu, (cpu->a | 0xEE) & value))
M6502_READS(nop, (void)cpu)
M6502_READS(tax, cpu->x = tested(cpu, cpu->a))
M6502_READS(tay, cpu->y = tested(cpu, cpu->a))
M6502_READS(txa, cpu->a = tested(cpu, cpu->x))
M6502_READS(tya, cpu->a = tested(cpu, cpu->y))
M6502_READS(tsx, cpu->x = tested(cpu, cpu->sp))
M6502_READS(txs, cpu->sp = cpu->x)
M6502_READS(inx, cpu->x = tested(cpu, cpu->x + 1U))
M6502_READS(iny, cpu->y = tested(cpu, cpu->y + 1U))
M6502_READS(dex, cpu->x = tested(cpu, cpu->x - 1U))
M6502_READS(dey, cpu->y = tested(cpu, cpu->y - 1U))
M6502_READS(clc, cpu->carry = 0)
M6502_READS(sec, cpu->carry = 1)
M6502_READS(clv, cpu->overflow = false)
M6502_READS(cld, cpu->decimal = false)
M6502_READS(sed, cpu->decimal = true)
M6502_READS(pha, push(cpu, bus, cpu->a))
M6502_READS(php, push(cpu, bus, m6502_status(cpu) | M6502_BREAK))

M6502_DOES(sta, store(cpu, bus, mode, cpu->a))
M6502_DOES(stx, store(cpu, bus, mode, cpu->x))
M6502_DOES(sty, store(cpu, bus, mode, cpu->y))
M6502_DOES(sax, store(cpu, bus, mode, cpu->a & cpu->x))
M6502_DOES(sha, store_unstable(cpu, bus, mode, cpu->a & cpu->x))
M6502_DOES(shx, store_unstable(cpu, bus, mode, cpu->x))
M6502_DOES(shy, store_unstable(cpu, bus, mode, cpu->y))
M6502_DOES(tas, store_unstable(cpu, bus, mode, cpu->sp = cpu->a & cpu->x))
M6502_DOES(asl, modify(cpu, bus, mode, M6502_SHIFT_LEFT))
M6502_DOES(lsr, modify(cpu, bus, mode, M6502_SHIFT_RIGHT))
M6502_DOES(rol, modify(cpu, bus, mode, M6502_ROTATE_LEFT))
M6502_DOES(ror, modify(cpu, bus, mode, M6502_ROTATE_RIGHT))
M6502_DOES(inc, modify(cpu, bus, mode, M6502_INCREMENT))
M6502_DOES(dec, modify(cpu, bus, mode, M6502_DECREMENT))
M6502_DOES(slo, cpu->a = tested(cpu, cpu->a | modify(cpu, bus, mode, M6502_SHIFT_LEFT)))
M6502_DOES(rla, cpu->a = tested(cpu, cpu->a & modify(cpu, bus, mode, M6502_ROTATE_LEFT)))
M6502_DOES(sre, cpu->a = tested(cpu, cpu->a ^ modify(cpu, bus, mode, M6502_SHIFT_RIGHT)))
M6502_DOES(rra, add(cpu, modify(cpu, bus, mode, M6502_ROTATE_RIGHT)))
M6502_DOES(isc, subtract(cpu, modify(cpu, bus, mode, M6502_INCREMENT)))
M6502_DOES(dcp, compare(cpu, cpu->a, modify(cpu, bus, mode, M6502_DECREMENT)))
M6502_DOES(pla, cpu->a = tested(cpu, first_pull(cpu, bus)))
M6502_DOES(cli, set_mask(cpu, bus, false))
M6502_DOES(sei, set_mask(cpu, bus, true))
M6502_DOES(bpl, branch(cpu, bus, code))
M6502_DOES(bmi, branch(cpu, bus, code))
M6502_DOES(bvc, branch(cpu, bus, code))
M6502_DOES(bvs, branch(cpu, bus, code))
M6502_DOES(bcc, branch(cpu, bus, code))
M6502_DOES(bcs, branch(cpu, bus, code))
M6502_DOES(bne, branch(cpu, bus, code))
M6502_DOES(beq, branch(cpu, bus, code))
/* clang-format on */

M6502_OPERATION(plp)
{
    bool was_masked = cpu->masked;
    m6502_set_status(cpu, first_pull(cpu, bus));
    bus_on_mask(bus, cpu, was_masked, true);
}

M6502_OPERATION(jmp)
{
    uint16_t operand = fetch_word(cpu, bus);
    cpu->pc = mode == M6502_INDIRECT ? read_pointer(bus, operand, M6502_DATA) : operand;
    bus_on_jump(bus, cpu, mode == M6502_INDIRECT);
}

/* The target's high byte is fetched after the pushes, which may have overwritten it. */
M6502_OPERATION(jsr)
{
    uint8_t low = fetch_byte(cpu, bus);
    bus_read(bus, M6502_STACK + cpu->sp, M6502_LOW | M6502_DUMMY);
    push_pc(cpu, bus);
    uint8_t high = fetch_byte(cpu, bus);
    uint16_t return_address = cpu->pc;
    cpu->pc = (uint16_t)(high << 8 | low);
    bus_on_call(bus, cpu, return_address);
}

M6502_OPERATION(rts)
{
    uint32_t slot = m6502_stack_top(cpu);
    uint8_t low = first_pull(cpu, bus);
    cpu->pc = (uint16_t)(pull(cpu, bus) << 8 | low);
    bus_idle(bus, cpu->pc++);
    bus_on_return(bus, cpu, slot);
}

M6502_OPERATION(rti)
{
    uint32_t slot = m6502_stack_top(cpu);
    m6502_set_status(cpu, first_pull(cpu, bus));
    uint8_t low = pull(cpu, bus);
    cpu->pc = (uint16_t)(pull(cpu, bus) << 8 | low);
    bus_on_mask(bus, cpu, cpu->masked, true);
    bus_on_return(bus, cpu, slot);
}

M6502_OPERATION(brk)
{
    bus_idle(bus, cpu->pc++);
    uint16_t return_address = cpu->pc;
    m6502_take_vector(cpu, bus, M6502_IRQ, M6502_BREAK);
    bus_on_call(bus, cpu, return_address);
}

M6502_OPERATION(jam)
{
    cpu->pc--;
    bus_on_jam(bus);
}

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

/* Runs the instruction whose opcode has just been fetched; `pc` is past the opcode. */
RT_INLINE void m6502_execute(m6502 *cpu, m6502_bus *bus, uint8_t code)
{
    switch (code) {
#define OPCODE(code, name, mode)                                                                   \
    case code:                                                                                     \
        op_##name(cpu, bus, M6502_##mode, code);                                                   \
        break;
#include "cpu/m6502/opcodes.def"
#undef OPCODE
    }
}

#endif
