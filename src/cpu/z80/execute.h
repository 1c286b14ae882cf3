/* The Z80's instructions, over a bus bound at compile time.
 *
 * Define the type `z80_bus` and these functions, then include this file:
 *
 *   uint8_t bus_fetch(bus, address, length)     a cycle of 3 or 4 T-states that reads code
 *   uint8_t bus_read(bus, address)              3 T-states, as is bus_write(bus, address, value)
 *   uint8_t bus_in(bus, port)                   4 T-states, as is bus_out(bus, port, value)
 *   uint8_t bus_peek(bus, address)              the next byte of code, in no time
 *   void    bus_idle(bus, length)
 *   bool    bus_branch(bus, holds)              whether to take a conditional branch
 *   z80_rest *bus_rest(bus)
 *   void    bus_on_control(bus)                 it halted, or enabled or disabled interrupts
 *   void    bus_on_stack(bus), bus_on_goto(bus, pc)   it loads SP, or PC; macros, if wanted
 *   void    bus_on_call(bus, cpu, return_address), bus_on_return(bus, cpu), bus_on_jump(bus, cpu)
 *   bool    bus_restarts(bus, code, after)      with those two: whether this block instruction
 *                                               may be fetched again at once
 *
 * Each operation is a function named as in opcodes.def. Its opcode is a constant, so the compiler
 * leaves only the code for those operands. */
#ifndef RT_CPU_Z80_EXECUTE_H
#define RT_CPU_Z80_EXECUTE_H

#include "cpu/z80/arithmetic.h"
#include "cpu/z80/operands.h"

#ifndef bus_on_stack
#define bus_on_stack(bus) (void)0
#define bus_on_goto(bus, pc) (void)(bus)
#define bus_restarts(bus, code, after) false
#endif

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

/* What every operation is given. */
#define Z80_OPERATION(name) RT_INLINE void op_##name(z80 *cpu, z80_bus *bus, z80_opcode op)
/* One that is a single statement, which sets the flags. */
#define Z80_SETS_FLAGS(name, statement)                                                            \
    Z80_OPERATION(name)                                                                            \
    {                                                                                              \
        statement;                                                                                 \
        note_flags(cpu, bus);                                                                      \
    }

/* SCF and CCF can tell whether the instruction before them set the flags. */
RT_INLINE void note_flags(const z80 *cpu, z80_bus *bus)
{
    bus_rest(bus)->set_flags = cpu->fetches;
}

RT_INLINE void swap(uint16_t *other, z80 *cpu, z80_operand pair)
{
    uint16_t kept = *other;
    *other = pair_of(cpu, (z80_opcode){0}, pair);
    set_pair(cpu, (z80_opcode){0}, pair, kept);
}

/* Loads */

Z80_OPERATION(ld)
{
    if (!is_memory(op.target)) {
        set_register(cpu, op, op.target, load(cpu, bus, op));
        return;
    }
    uint16_t address = address_of(cpu, bus, op, op.target);
    uint8_t value = load(cpu, bus, op);
    bus_idle(bus, op.index && op.source == Z80_OF_BYTE ? 2 : 0);
    bus_write(bus, address, value);
}

Z80_OPERATION(ld16)
{
    if (op.target == Z80_OF_SP)
        bus_on_stack(bus);
    if (op.target == Z80_OF_AT_WORD) {
        uint16_t address = address_of(cpu, bus, op, op.target);
        bus_write(bus, address, pair_of(cpu, op, op.source) & 0xFF);
        bus_write(bus, (uint16_t)(address + 1), pair_of(cpu, op, op.source) >> 8);
    } else if (op.source == Z80_OF_HL) {
        bus_idle(bus, 2);
        cpu->sp = pair_of(cpu, op, op.source);
    } else {
        set_pair(cpu, op, op.target,
                 op.source == Z80_OF_WORD ? fetch_word(cpu, bus)
                                          : read_word(bus, address_of(cpu, bus, op, op.source)));
    }
}

Z80_OPERATION(ld_special)
{
    z80_rest *rest = bus_rest(bus);
    bus_idle(bus, 1);
    if (op.target == Z80_OF_I) {
        rest->i = cpu->a;
    } else if (op.target == Z80_OF_R) {
        rest->r_top = cpu->a & 0x80;
        rest->r_base = cpu->fetches - cpu->a;
    } else {
        cpu->a = op.source == Z80_OF_I ? rest->i : z80_refresh(cpu, rest);
        cpu->f = (uint8_t)(sign_and_zero(cpu->a) | (rest->iff2 ? Z80_PV : 0) | (cpu->f & Z80_C));
        rest->set_flags = rest->read_iff2 = cpu->fetches;
    }
}

Z80_OPERATION(push)
{
    bus_idle(bus, 1);
    push(cpu, bus, pair_of(cpu, op, op.source));
}

Z80_OPERATION(pop)
{
    set_pair(cpu, op, op.target, pop(cpu, bus));
}

Z80_OPERATION(ex_af)
{
    swap(&bus_rest(bus)->other_af, cpu, Z80_OF_AF);
}

Z80_OPERATION(exx)
{
    swap(&bus_rest(bus)->other_bc, cpu, Z80_OF_BC);
    swap(&bus_rest(bus)->other_de, cpu, Z80_OF_DE);
    swap(&bus_rest(bus)->other_hl, cpu, Z80_OF_HL);
}

Z80_OPERATION(ex_de)
{
    uint16_t de = cpu->de;
    cpu->de = cpu->hl;
    cpu->hl = de;
}

Z80_OPERATION(ex_sp)
{
    uint16_t value = bus_rest(bus)->wz = pop(cpu, bus);
    op_push(cpu, bus, op);
    bus_idle(bus, 2);
    set_pair(cpu, op, Z80_OF_HL, value);
}

/* Arithmetic */

RT_INLINE void step(z80 *cpu, z80_bus *bus, z80_opcode op, bool subtracts)
{
    if (op.target != Z80_OF_AT_HL) {
        set_register(cpu, op, op.target, stepped(cpu, register_of(cpu, op, op.target), subtracts));
        return;
    }
    uint16_t address = address_of(cpu, bus, op, op.target);
    uint8_t value = bus_read(bus, address);
    bus_idle(bus, 1);
    bus_write(bus, address, stepped(cpu, value, subtracts));
}

/* The spare flags come from the operand. */
RT_INLINE void compare(z80 *cpu, uint8_t value)
{
    sum_of(cpu, cpu->a, value, 0, true);
    cpu->f = (cpu->f & ~Z80_SPARE) | (value & Z80_SPARE);
}

RT_INLINE void add_pair(z80 *cpu, z80_bus *bus, z80_opcode op, bool carries, bool subtracts)
{
    unsigned kept = carries ? 0 : Z80_S | Z80_Z | Z80_PV;
    unsigned old = cpu->f;
    uint16_t left = pair_of(cpu, op, Z80_OF_HL);
    bus_idle(bus, 7);
    bus_rest(bus)->wz = left + 1;
    set_pair(cpu, op, Z80_OF_HL,
             long_sum_of(cpu, left, pair_of(cpu, op, op.source), carries & old, subtracts));
    cpu->f = (uint8_t)((cpu->f & ~kept) | (old & kept));
}

/* Sets H, N, C and the spare flags. */
RT_INLINE void set_low_flags(z80 *cpu, unsigned spare, unsigned flags)
{
    cpu->f = (uint8_t)((cpu->f & (Z80_S | Z80_Z | Z80_PV)) | (spare & Z80_SPARE) | flags);
}

RT_INLINE void rotate(z80 *cpu, z80_opcode op)
{
    unsigned result = shifted(cpu, op.code >> 3, cpu->a);
    cpu->a = (uint8_t)result;
    set_low_flags(cpu, result, result >> 8);
}

RT_INLINE void set_carry(z80 *cpu, z80_bus *bus, z80_opcode op, unsigned flags)
{
    bool follows_flags = bus_rest(bus)->set_flags + (op.index ? 2 : 1) == cpu->fetches;
    set_low_flags(cpu, cpu->a | (follows_flags ? 0 : cpu->f), flags);
}

RT_INLINE void rotate_digits(z80 *cpu, z80_bus *bus, bool goes_left)
{
    unsigned value = bus_read(bus, cpu->hl);
    bus_idle(bus, 4);
    bus_write(bus, cpu->hl,
              (uint8_t)(goes_left ? value << 4 | (cpu->a & 15U) : value >> 4 | cpu->a << 4U));
    cpu->a = logic(cpu, (cpu->a & 0xF0U) | (goes_left ? value >> 4 : value & 15), cpu->f & Z80_C);
    bus_rest(bus)->wz = cpu->hl + 1;
}

/* clang-format off */
Z80_SETS_FLAGS(add, cpu->a = sum_of(cpu, cpu->a, load(cpu, bus, op), 0, false))
Z80_SETS_FLAGS(adc, cpu->a = sum_of(cpu, cpu->a, load(cpu, bus, op), cpu->f & Z80_C, false))
Z80_SETS_FLAGS(sub, cpu->a = sum_of(cpu, cpu->a, load(cpu, bus, op), 0, true))
Z80_SETS_FLAGS(sbc, cpu->a = sum_of(cpu, cpu->a, load(cpu, bus, op), cpu->f & Z80_C, true))
Z80_SETS_FLAGS(and, cpu->a = logic(cpu, cpu->a & load(cpu, bus, op), Z80_H))
Z80_SETS_FLAGS(xor, cpu->a = logic(cpu, cpu->a ^ load(cpu, bus, op), 0))
Z80_SETS_FLAGS(or, cpu->a = logic(cpu, cpu->a | load(cpu, bus, op), 0))
Z80_SETS_FLAGS(cp, compare(cpu, load(cpu, bus, op)))
Z80_SETS_FLAGS(neg, cpu->a = sum_of(cpu, 0, cpu->a, 0, true))
Z80_SETS_FLAGS(inc, step(cpu, bus, op, false))
Z80_SETS_FLAGS(dec, step(cpu, bus, op, true))
Z80_SETS_FLAGS(add16, add_pair(cpu, bus, op, false, false))
Z80_SETS_FLAGS(adc16, add_pair(cpu, bus, op, true, false))
Z80_SETS_FLAGS(sbc16, add_pair(cpu, bus, op, true, true))
Z80_SETS_FLAGS(rlca, rotate(cpu, op))
Z80_SETS_FLAGS(rrca, rotate(cpu, op))
Z80_SETS_FLAGS(rla, rotate(cpu, op))
Z80_SETS_FLAGS(rra, rotate(cpu, op))
Z80_SETS_FLAGS(daa, adjust_decimal(cpu))
Z80_SETS_FLAGS(cpl, set_low_flags(cpu, cpu->a = ~cpu->a, Z80_H | Z80_N | (cpu->f & Z80_C)))
Z80_SETS_FLAGS(scf, set_carry(cpu, bus, op, Z80_C))
Z80_SETS_FLAGS(ccf, set_carry(cpu, bus, op, cpu->f & Z80_C ? Z80_H : Z80_C))
Z80_SETS_FLAGS(rld, rotate_digits(cpu, bus, true))
Z80_SETS_FLAGS(rrd, rotate_digits(cpu, bus, false))
/* clang-format on */

Z80_OPERATION(inc16)
{
    bus_idle(bus, 2);
    set_pair(cpu, op, op.target, pair_of(cpu, op, op.target) + 1U);
}

Z80_OPERATION(dec16)
{
    bus_idle(bus, 2);
    set_pair(cpu, op, op.target, pair_of(cpu, op, op.target) - 1U);
}

/* Shifts and bits, after $CB. With an index, the result goes to the register too. */
RT_INLINE void execute_bits(z80 *cpu, z80_bus *bus, const uint16_t *index)
{
    uint16_t address = cpu->hl;
    if (index)
        address = bus_rest(bus)->wz = (uint16_t)(*index + (int8_t)fetch_byte(cpu, bus));
    unsigned code = index ? fetch_byte(cpu, bus) : fetch_opcode(cpu, bus);
    z80_operand operand = code & 7;
    unsigned bit = 1U << (code >> 3 & 7);
    bool in_memory = index || operand == Z80_OF_AT_HL;
    bus_idle(bus, index ? 2 : 0);
    unsigned value =
        in_memory ? bus_read(bus, address) : register_of(cpu, (z80_opcode){0}, operand);
    bus_idle(bus, in_memory);
    if (code < 0x80)
        note_flags(cpu, bus);
    if (code >> 6 == 1) {
        logic(cpu, value & bit, Z80_H | (cpu->f & Z80_C));
        cpu->f = (uint8_t)((cpu->f & ~Z80_SPARE) |
                           ((in_memory ? bus_rest(bus)->wz >> 8U : value) & Z80_SPARE));
        return;
    }
    if (code < 0x40) {
        value = shifted(cpu, code >> 3, value);
        logic(cpu, value & 0xFF, value >> 8);
    } else {
        value = code & 0x40 ? value | bit : value & ~bit;
    }
    if (in_memory)
        bus_write(bus, address, (uint8_t)value);
    set_register(cpu, (z80_opcode){0}, operand, (uint8_t)value);
}

/* Ports */

Z80_OPERATION(in)
{
    uint16_t port =
        op.source == Z80_OF_PORT_C ? cpu->bc : (uint16_t)(cpu->a << 8 | fetch_byte(cpu, bus));
    uint8_t value = bus_in(bus, port);
    bus_rest(bus)->wz = port + 1;
    set_register(cpu, op, op.target, value);
    if (op.source == Z80_OF_PORT_C) {
        logic(cpu, value, cpu->f & Z80_C);
        note_flags(cpu, bus);
    }
}

Z80_OPERATION(out)
{
    uint16_t port =
        op.target == Z80_OF_PORT_C ? cpu->bc : (uint16_t)(cpu->a << 8 | fetch_byte(cpu, bus));
    bus_rest(bus)->wz =
        (uint16_t)(op.target == Z80_OF_PORT_C ? port + 1 : (port & 0xFF00) | ((port + 1) & 0xFF));
    bus_out(bus, port, register_of(cpu, op, op.source));
}

#include "cpu/z80/blocks.h"

/* Jumps */

RT_INLINE bool is_taken(const z80 *cpu, z80_bus *bus, z80_opcode op)
{
    return op.target == Z80_OF_NONE || bus_branch(bus, z80_condition(cpu, op.target));
}

RT_INLINE void go_to(z80 *cpu, z80_bus *bus, uint16_t target)
{
    cpu->pc = target;
    bus_on_goto(bus, target);
}

RT_INLINE void jump_by(z80 *cpu, z80_bus *bus, uint8_t offset)
{
    bus_idle(bus, 5);
    go_to(cpu, bus, bus_rest(bus)->wz = (uint16_t)(cpu->pc + (int8_t)offset));
}

RT_INLINE void call(z80 *cpu, z80_bus *bus, uint16_t target)
{
    uint16_t return_address = cpu->pc;
    bus_idle(bus, 1);
    push(cpu, bus, return_address);
    go_to(cpu, bus, bus_rest(bus)->wz = target);
    bus_on_call(bus, cpu, return_address);
}

Z80_OPERATION(jr)
{
    uint8_t offset = fetch_byte(cpu, bus);
    if (is_taken(cpu, bus, op))
        jump_by(cpu, bus, offset);
}

Z80_OPERATION(djnz)
{
    bus_idle(bus, 1);
    uint8_t offset = fetch_byte(cpu, bus);
    cpu->bc -= 0x100;
    if (bus_branch(bus, cpu->bc >> 8 != 0))
        jump_by(cpu, bus, offset);
}

Z80_OPERATION(jp)
{
    uint16_t target = bus_rest(bus)->wz = fetch_word(cpu, bus);
    if (is_taken(cpu, bus, op))
        go_to(cpu, bus, target);
}

Z80_OPERATION(jp_hl)
{
    go_to(cpu, bus, pair_of(cpu, op, Z80_OF_HL));
    bus_on_jump(bus, cpu);
}

Z80_OPERATION(call)
{
    uint16_t target = bus_rest(bus)->wz = fetch_word(cpu, bus);
    if (is_taken(cpu, bus, op))
        call(cpu, bus, target);
}

Z80_OPERATION(rst)
{
    call(cpu, bus, op.code & 0x38);
}

Z80_OPERATION(ret)
{
    bus_idle(bus, op.target != Z80_OF_NONE);
    if (!is_taken(cpu, bus, op))
        return;
    go_to(cpu, bus, bus_rest(bus)->wz = pop(cpu, bus));
    bus_on_return(bus, cpu);
}

/* Control */

Z80_OPERATION(retn)
{
    bus_rest(bus)->iff1 = bus_rest(bus)->iff2;
    op_ret(cpu, bus, op);
    bus_on_control(bus);
}

Z80_OPERATION(reti)
{
    op_retn(cpu, bus, op);
}

Z80_OPERATION(di)
{
    bus_rest(bus)->iff1 = bus_rest(bus)->iff2 = false;
    bus_on_control(bus);
}

Z80_OPERATION(ei)
{
    bus_rest(bus)->iff1 = bus_rest(bus)->iff2 = true;
    bus_rest(bus)->enabled = cpu->fetches;
    bus_on_control(bus);
}

Z80_OPERATION(im)
{
    bus_rest(bus)->mode = (uint8_t)(RT_MAX(op.code >> 3 & 3, 1) - 1);
}

Z80_OPERATION(halt)
{
    bus_rest(bus)->halted = true;
    bus_on_control(bus);
}

Z80_OPERATION(nop)
{
}

/* z80_execute deals with them. */
Z80_OPERATION(prefix)
{
}

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

RT_INLINE bool z80_is_prefix(uint8_t code)
{
    return (code & 0xCF) == 0xCD ? code != 0xCD : code == Z80_BITS;
}

#define OPCODE(code, name, target, source)                                                         \
    case code:                                                                                     \
        op_##name(cpu, bus, (z80_opcode){code, Z80_OF_##target, Z80_OF_##source, index});          \
        return !z80_is_prefix(code);

/* False, having done nothing, if the opcode is a prefix. */
RT_INLINE bool execute_plain(z80 *cpu, z80_bus *bus, uint8_t code, uint16_t *index)
{
    switch (code) {
#include "cpu/z80/opcodes.def"
    }
    return false;
}

RT_INLINE bool execute_extended(z80 *cpu, z80_bus *bus)
{
    uint16_t *const index = NULL;
    switch (fetch_opcode(cpu, bus)) {
#include "cpu/z80/extended.def"
    default:
        return true;
    }
}

#undef OPCODE

/* B to L, or A, with no branch. */
RT_INLINE uint8_t any_register(const z80 *cpu, unsigned which)
{
    uint64_t all =
        cpu->bc | (uint64_t)cpu->de << 16 | (uint64_t)cpu->hl << 32 | (uint64_t)cpu->a << 48;
    return (uint8_t)(all >> (which ^ 1) * 8);
}

RT_INLINE void step_half(z80 *cpu, z80_bus *bus, uint8_t code, z80_operand half)
{
    if (code & 1)
        op_dec(cpu, bus, (z80_opcode){.target = half});
    else
        op_inc(cpu, bus, (z80_opcode){.target = half});
}

/* Unrolled drawing code is long enough to exhaust the host's predictor of jumps through tables. So
 * what it is mostly made of is found by plain branches: steps of H and L, and stores through HL. */
RT_INLINE bool execute_drawing(z80 *cpu, z80_bus *bus, uint8_t code)
{
    enum { INC_H = 0x24, OF_L = 0x08, STEP_BITS = OF_L | 1, STORE_B = 0x70, SOURCE_BITS = 7 };
    if ((code & ~STEP_BITS) == INC_H) {
        if (code & OF_L)
            step_half(cpu, bus, code, Z80_OF_L);
        else
            step_half(cpu, bus, code, Z80_OF_H);
        return true;
    }
    if ((code & ~SOURCE_BITS) != STORE_B || code == Z80_HALT)
        return false;
    bus_write(bus, cpu->hl, any_register(cpu, code & SOURCE_BITS));
    return true;
}

/* False, having done nothing, if the opcode is an index prefix. */
RT_INLINE bool z80_execute_unindexed(z80 *cpu, z80_bus *bus, uint8_t code)
{
    if (execute_drawing(cpu, bus, code))
        return true;
    if (code == Z80_EXTENDED)
        return execute_extended(cpu, bus);
    if (RT_LIKELY(execute_plain(cpu, bus, code, NULL)))
        return true;
    if (code == Z80_BITS)
        execute_bits(cpu, bus, NULL);
    return code == Z80_BITS;
}

/* An index prefix before another prefix is an instruction by itself, after which no interrupt is
 * taken. */
RT_INLINE void z80_execute_indexed(z80 *cpu, z80_bus *bus, uint8_t prefix)
{
    if (bus_peek(bus, cpu->pc) != Z80_BITS && z80_is_prefix(bus_peek(bus, cpu->pc))) {
        bus_rest(bus)->enabled = cpu->fetches;
        return;
    }
    uint16_t *kept = prefix == Z80_IX ? &bus_rest(bus)->ix : &bus_rest(bus)->iy;
    uint16_t index = *kept;
    uint8_t code = fetch_opcode(cpu, bus);
    if (code == Z80_BITS)
        execute_bits(cpu, bus, &index);
    else
        execute_plain(cpu, bus, code, &index);
    *kept = index;
}

/* Runs one instruction. */
RT_INLINE void z80_execute(z80 *cpu, z80_bus *bus)
{
    uint8_t code = fetch_opcode(cpu, bus);
    if (!z80_execute_unindexed(cpu, bus, code))
        z80_execute_indexed(cpu, bus, code);
}

/* The bus holds $FF. An interrupt straight after `ld a,i` or `ld a,r` clears the flag that they
 * took from IFF2. */
RT_INLINE void z80_interrupt(z80 *cpu, z80_bus *bus)
{
    z80_rest *rest = bus_rest(bus);
    cpu->f &= rest->read_iff2 == cpu->fetches++ ? ~Z80_PV : 0xFF;
    rest->iff1 = rest->iff2 = rest->halted = false;
    bus_idle(bus, 7);
    push(cpu, bus, cpu->pc);
    rest->wz = cpu->pc =
        rest->mode == 2 ? read_word(bus, (uint16_t)(rest->i << 8 | 0xFF)) : Z80_VECTOR;
}

#endif
