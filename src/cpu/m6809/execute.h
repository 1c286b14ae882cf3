/* The 6809's instructions, over a bus bound at compile time.
 *
 * Define the type `m6809_bus` and these functions, then include this file:
 *
 * - bus_fetch(bus, address), bus_read(bus, address, is_pointer), bus_write(bus, address, value)
 * - bus_idle(bus, cycles): cycles that read code or $FFFF, and throw it away
 * - bus_glance(bus, address): a cycle that reads data, and throws it away
 * - bus_branch(bus, holds): whether to take a conditional branch
 * - bus_on_call(bus, cpu, return_address, slot), bus_on_return(bus, cpu), bus_on_jump(bus, cpu)
 * - bus_on_mask(bus): CC has been loaded
 * - bus_on_halt(bus, has_stacked): by CWAI if it has, else by SYNC
 * - bus_on_padding(bus, cycles): the instruction has only passed time
 * - bus_on_undefined(bus)
 *
 * Each operation is a function named as in opcodes.def. Its opcode is a constant, so the compiler
 * leaves only the code for that register and mode. */
#ifndef RT_CPU_M6809_EXECUTE_H
#define RT_CPU_M6809_EXECUTE_H

#include "cpu/m6809/addressing.h"

typedef struct m6809_opcode {
    unsigned code;
    m6809_register which;
    m6809_mode mode;
} m6809_opcode;

/* Flags */

RT_INLINE uint16_t tested(m6809 *cpu, unsigned value, bool is_wide)
{
    cpu->negative = (uint8_t)(is_wide ? value >> 8 : value);
    cpu->nonzero = is_wide ? (uint16_t)value : (uint8_t)value;
    return cpu->nonzero;
}

RT_INLINE uint16_t moved(m6809 *cpu, unsigned value, bool is_wide)
{
    cpu->overflow = 0;
    return tested(cpu, value, is_wide);
}

/* Of a sum or a difference, whose carry is above its top bit. */
RT_INLINE uint16_t totalled(m6809 *cpu, unsigned left, unsigned right, unsigned total, bool is_wide)
{
    unsigned shift = is_wide ? 8 : 0;
    cpu->overflow = (uint8_t)((left ^ right ^ total ^ total >> 1) >> shift);
    cpu->carry = total >> shift >> 8 & 1;
    return tested(cpu, total, is_wide);
}

/* The register of an operation. */
RT_INLINE unsigned held(const m6809 *cpu, m6809_opcode op)
{
    return m6809_get(cpu, op.which) & (m6809_is_wide(op.which) ? 0xFFFFU : 0xFFU);
}

RT_INLINE uint16_t total_of(m6809 *cpu, m6809_bus *bus, m6809_opcode op, bool adds, unsigned carry)
{
    bool is_wide = m6809_is_wide(op.which);
    unsigned right = operand(cpu, bus, op.mode, is_wide);
    unsigned left = held(cpu, op);
    unsigned total = adds ? left + right + carry : left - right - carry;
    bus_idle(bus, is_wide);
    if (adds && !is_wide)
        cpu->half = (uint8_t)(left ^ right ^ total);
    return totalled(cpu, left, right, total, is_wide);
}

/* A change in place: of an accumulator, or of memory. Even CLR reads first. */

typedef struct m6809_subject {
    uint16_t address;
    unsigned value;
} m6809_subject;

RT_INLINE m6809_subject take(m6809 *cpu, m6809_bus *bus, m6809_opcode op)
{
    m6809_subject subject = {0, held(cpu, op)};
    if (op.mode != M6809_INHERENT) {
        subject.address = address_of(cpu, bus, op.mode);
        subject.value = bus_read(bus, subject.address, false);
    }
    bus_idle(bus, 1);
    return subject;
}

RT_INLINE void put(m6809 *cpu, m6809_bus *bus, m6809_opcode op, m6809_subject old, unsigned value)
{
    if (op.mode == M6809_INHERENT)
        m6809_set(cpu, op.which, tested(cpu, value, false));
    else
        bus_write(bus, old.address, (uint8_t)tested(cpu, value, false));
}

RT_INLINE void shift_right(m6809 *cpu, m6809_bus *bus, m6809_opcode op, unsigned in, unsigned kept)
{
    m6809_subject old = take(cpu, bus, op);
    cpu->carry = old.value & 1;
    put(cpu, bus, op, old, old.value >> 1 | in | (old.value & kept));
}

RT_INLINE void shift_left(m6809 *cpu, m6809_bus *bus, m6809_opcode op, unsigned in)
{
    m6809_subject old = take(cpu, bus, op);
    put(cpu, bus, op, old, totalled(cpu, 0, 0, old.value << 1 | in, false));
}

RT_INLINE void count(m6809 *cpu, m6809_bus *bus, m6809_opcode op, unsigned step, unsigned edge)
{
    m6809_subject old = take(cpu, bus, op);
    cpu->overflow = old.value == edge ? 0x80 : 0;
    put(cpu, bus, op, old, old.value + step);
}

/* Interrupts */

RT_INLINE void stack_state(m6809 *cpu, m6809_bus *bus, bool is_entire)
{
    bus_idle(bus, 2);
    cpu->control = (cpu->control & ~M6809_ENTIRE) | (is_entire ? M6809_ENTIRE : 0);
    push_list(cpu, bus, M6809_S, is_entire ? M6809_LIST_ALL : M6809_LIST_PC | M6809_LIST_CC);
}

RT_INLINE void take_vector(m6809 *cpu, m6809_bus *bus, uint16_t vector)
{
    cpu->control |= vector < M6809_FIRQ   ? 0
                    : vector == M6809_IRQ ? M6809_IRQ_MASK
                                          : M6809_IRQ_MASK | M6809_FIRQ_MASK;
    bus_idle(bus, 1);
    cpu->pc = read_word(bus, vector, false);
    bus_idle(bus, 1);
}

/* After CWAI, the state is on the stack already. */
static inline void m6809_interrupt(m6809 *cpu, m6809_bus *bus, uint16_t vector, bool has_stacked)
{
    if (!has_stacked) {
        bus_idle(bus, 1);
        stack_state(cpu, bus, vector != M6809_FIRQ);
    }
    take_vector(cpu, bus, vector);
}

/* Operations */

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

/* What every operation is given. */
#define M6809_OPERATION(name) RT_INLINE void op_##name(m6809 *cpu, m6809_bus *bus, m6809_opcode op)
/* One that is a single statement. */
#define M6809_DOES(name, statement)                                                                \
    M6809_OPERATION(name)                                                                          \
    {                                                                                              \
        statement;                                                                                 \
    }

/* clang-format off */
M6809_DOES(add, m6809_set(cpu, op.which, total_of(cpu, bus, op, true, 0)))
M6809_DOES(add_carry, m6809_set(cpu, op.which, total_of(cpu, bus, op, true, cpu->carry)))
M6809_DOES(subtract, m6809_set(cpu, op.which, total_of(cpu, bus, op, false, 0)))
M6809_DOES(subtract_carry, m6809_set(cpu, op.which, total_of(cpu, bus, op, false, cpu->carry)))
M6809_DOES(compare, total_of(cpu, bus, op, false, 0))
M6809_DOES(test_bits, moved(cpu, held(cpu, op) & operand(cpu, bus, op.mode, false), false))
M6809_DOES(mask, m6809_set(cpu, op.which, moved(cpu, held(cpu, op) & operand(cpu, bus, op.mode, false), false)))
M6809_DOES(merge, m6809_set(cpu, op.which, moved(cpu, held(cpu, op) | operand(cpu, bus, op.mode, false), false)))
M6809_DOES(flip, m6809_set(cpu, op.which, moved(cpu, held(cpu, op) ^ operand(cpu, bus, op.mode, false), false)))
M6809_DOES(shift_right, shift_right(cpu, bus, op, 0, 0))
M6809_DOES(rotate_right, shift_right(cpu, bus, op, cpu->carry << 7U, 0))
M6809_DOES(halve, shift_right(cpu, bus, op, 0, 0x80))
M6809_DOES(shift_left, shift_left(cpu, bus, op, 0))
M6809_DOES(rotate_left, shift_left(cpu, bus, op, cpu->carry))
M6809_DOES(increment, count(cpu, bus, op, 1, 0x7F))
M6809_DOES(decrement, count(cpu, bus, op, 0xFF, 0x80))
/* clang-format on */

M6809_OPERATION(negate)
{
    m6809_subject old = take(cpu, bus, op);
    put(cpu, bus, op, old, totalled(cpu, 0, old.value, 0 - old.value, false));
}

M6809_OPERATION(complement)
{
    m6809_subject old = take(cpu, bus, op);
    cpu->overflow = 0;
    cpu->carry = 1;
    put(cpu, bus, op, old, ~old.value);
}

M6809_OPERATION(clear)
{
    m6809_subject old = take(cpu, bus, op);
    cpu->overflow = cpu->carry = 0;
    put(cpu, bus, op, old, 0);
}

M6809_OPERATION(test)
{
    moved(cpu, take(cpu, bus, op).value, false);
    bus_idle(bus, op.mode != M6809_INHERENT);
}

M6809_OPERATION(load)
{
    bool is_wide = m6809_is_wide(op.which);
    m6809_set(cpu, op.which, moved(cpu, operand(cpu, bus, op.mode, is_wide), is_wide));
}

M6809_OPERATION(store)
{
    uint16_t address = address_of(cpu, bus, op.mode);
    uint16_t value = moved(cpu, held(cpu, op), m6809_is_wide(op.which));
    if (m6809_is_wide(op.which))
        bus_write(bus, address++, value >> 8);
    bus_write(bus, address, (uint8_t)value);
}

M6809_OPERATION(load_address)
{
    uint16_t address = address_of(cpu, bus, op.mode);
    m6809_set(cpu, op.which, address);
    if (op.which == M6809_X || op.which == M6809_Y)
        cpu->nonzero = address;
    bus_idle(bus, 1);
}

M6809_OPERATION(add_b)
{
    cpu->x += cpu->b;
    bus_idle(bus, 2);
}

M6809_OPERATION(multiply)
{
    cpu->nonzero = (uint16_t)(cpu->a * cpu->b);
    m6809_set(cpu, M6809_D, cpu->nonzero);
    cpu->carry = cpu->b >> 7;
    bus_idle(bus, 10);
}

M6809_OPERATION(extend)
{
    cpu->a = cpu->b & 0x80 ? 0xFF : 0;
    tested(cpu, cpu->b, false);
    bus_idle(bus, 1);
}

M6809_OPERATION(adjust)
{
    bool is_low_over = cpu->half & 0x10 || (cpu->a & 0x0F) > 9;
    cpu->carry |= cpu->a > 0x99;
    cpu->a = (uint8_t)moved(cpu, cpu->a + (is_low_over ? 0x06U : 0) + cpu->carry * 0x60U, false);
    bus_idle(bus, 1);
}

M6809_OPERATION(pad)
{
    bus_idle(bus, 1);
    bus_on_padding(bus, 2);
}

M6809_OPERATION(set_flags)
{
    m6809_set_flags(cpu, m6809_flags(cpu) | fetch_byte(cpu, bus));
    bus_idle(bus, 1);
}

M6809_OPERATION(clear_flags)
{
    m6809_set_flags(cpu, m6809_flags(cpu) & fetch_byte(cpu, bus));
    bus_idle(bus, 1);
    bus_on_mask(bus);
}

RT_INLINE void move_pair(m6809 *cpu, m6809_bus *bus, bool swaps)
{
    uint8_t pair = fetch_byte(cpu, bus);
    unsigned from = pair >> 4;
    unsigned to = pair & 0x0F;
    unsigned cycles = swaps ? 8 : 6;
    uint16_t value = m6809_get(cpu, from);
    if (swaps)
        m6809_set(cpu, from, m6809_get(cpu, to));
    m6809_set(cpu, to, value);
    bus_idle(bus, cycles - 2);
    if (from == to)
        bus_on_padding(bus, cycles);
    else if (to == M6809_PC || (swaps && from == M6809_PC))
        bus_on_jump(bus, cpu);
    if (to == M6809_CC || from == M6809_CC)
        bus_on_mask(bus);
}

/* clang-format off */
M6809_DOES(transfer, move_pair(cpu, bus, false))
M6809_DOES(exchange, move_pair(cpu, bus, true))
/* clang-format on */

M6809_OPERATION(push)
{
    uint8_t list = fetch_byte(cpu, bus);
    bus_idle(bus, 2);
    bus_glance(bus, m6809_get(cpu, op.which));
    push_list(cpu, bus, op.which, list);
}

M6809_OPERATION(pull)
{
    uint8_t list = fetch_byte(cpu, bus);
    bus_idle(bus, 2);
    pull_list(cpu, bus, op.which, list);
    bus_glance(bus, m6809_get(cpu, op.which));
    if (list & M6809_LIST_CC)
        bus_on_mask(bus);
    if (list & M6809_LIST_PC && op.which == M6809_S)
        bus_on_return(bus, cpu);
    else if (list & M6809_LIST_PC)
        bus_on_jump(bus, cpu);
}

M6809_OPERATION(branch)
{
    uint16_t target = address_of(cpu, bus, op.mode);
    bool is_certain = op.code == M6809_LBRA || op.code == M6809_BRA;
    if ((uint8_t)op.code == M6809_BRN) {
        bus_on_padding(bus, op.mode == M6809_LONG ? 5 : 3);
    } else if (is_certain || bus_branch(bus, m6809_condition(cpu, op.code))) {
        bus_idle(bus, op.mode == M6809_LONG);
        cpu->pc = target;
    }
}

M6809_OPERATION(jump)
{
    cpu->pc = address_of(cpu, bus, op.mode);
    if (op.mode != M6809_EXTENDED)
        bus_on_jump(bus, cpu);
}

M6809_OPERATION(call)
{
    uint16_t target = address_of(cpu, bus, op.mode);
    uint16_t return_address = cpu->pc;
    bus_idle(bus, op.mode == M6809_LONG ? 3 : 2);
    push_list(cpu, bus, M6809_S, M6809_LIST_PC);
    cpu->pc = target;
    bus_on_call(bus, cpu, return_address, cpu->s);
}

M6809_OPERATION(leave)
{
    bus_idle(bus, 1);
    pull_list(cpu, bus, M6809_S, M6809_LIST_PC);
    bus_idle(bus, 1);
    bus_on_return(bus, cpu);
}

M6809_OPERATION(resume)
{
    bus_idle(bus, 1);
    pull_list(cpu, bus, M6809_S, M6809_LIST_CC);
    pull_list(cpu, bus, M6809_S,
              cpu->control & M6809_ENTIRE ? M6809_LIST_ALL & ~M6809_LIST_CC : M6809_LIST_PC);
    bus_idle(bus, 1);
    bus_on_mask(bus);
    bus_on_return(bus, cpu);
}

M6809_OPERATION(trap)
{
    static const uint16_t vectors[] = {M6809_SWI, M6809_SWI2, M6809_SWI3};
    uint16_t return_address = cpu->pc;
    uint16_t slot = (uint16_t)(cpu->s - 2);
    stack_state(cpu, bus, true);
    take_vector(cpu, bus, vectors[op.code >> 8]);
    bus_on_call(bus, cpu, return_address, slot);
}

M6809_OPERATION(await)
{
    m6809_set_flags(cpu, m6809_flags(cpu) & fetch_byte(cpu, bus));
    stack_state(cpu, bus, true);
    bus_on_halt(bus, true);
}

/* The two cycles that it takes to wake are counted here. */
M6809_OPERATION(sync)
{
    bus_idle(bus, 3);
    bus_on_halt(bus, false);
}

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

RT_INLINE void m6809_execute(m6809 *cpu, m6809_bus *bus)
{
    unsigned code = fetch_byte(cpu, bus);
dispatch:
    switch (code) {
#define OPCODE(code, name, operation, which, mode)                                                 \
    case code:                                                                                     \
        op_##operation(cpu, bus, (m6809_opcode){code, M6809_##which, M6809_##mode});               \
        break;
#include "cpu/m6809/opcodes.def"
#undef OPCODE
    case M6809_PREFIX:
    case M6809_PREFIX + 1:
        code = (code - M6809_PREFIX + 1) << 8 | fetch_byte(cpu, bus);
        goto dispatch;
    default:
        bus_on_undefined(bus);
    }
}

#endif
