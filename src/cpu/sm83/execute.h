/* The SM83's instructions, over a bus bound at compile time.
 *
 * Define the type `sm83_bus` and these functions, then include this file:
 *
 *   uint8_t bus_fetch(bus, address)             an M-cycle that reads an operand
 *   uint8_t bus_read(bus, address, access)      an M-cycle that reads data
 *   void    bus_write(bus, address, value, access)
 *   bool    bus_may_wrap(bus)                   false if the instruction ends before $FFFF
 *   void    bus_idle(bus)                       an M-cycle with no access
 *   void    bus_step(bus, address)              the same, in which a 16-bit register steps
 *   bool    bus_branch(bus, holds)              whether to take a conditional branch
 *   void    bus_on_branch(bus, cpu)             a jump to a fixed address has been taken
 *   sm83_control *bus_control(bus)
 *   void    bus_on_control(bus)                 the mode changed, or interrupts were enabled
 *   void    bus_on_call(bus, cpu, return_address), bus_on_return(bus, cpu), bus_on_jump(bus, cpu)
 *
 * Each operation is a function named as in opcodes.def. Its opcode is a constant, so the compiler
 * leaves only the code for those operands. */
#ifndef RT_CPU_SM83_EXECUTE_H
#define RT_CPU_SM83_EXECUTE_H

#include "cpu/sm83/sm83.h"

/* What every operation is given. */
#define SM83_OPERATION(name) RT_INLINE void op_##name(sm83 *cpu, sm83_bus *bus, sm83_opcode op)

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

RT_INLINE uint8_t fetch_byte(sm83 *cpu, sm83_bus *bus)
{
    uint16_t address = (uint16_t)cpu->pc++;
    if (bus_may_wrap(bus))
        cpu->pc = (uint16_t)cpu->pc;
    return bus_fetch(bus, address);
}

RT_INLINE uint16_t fetch_word(sm83 *cpu, sm83_bus *bus)
{
    uint8_t low = fetch_byte(cpu, bus);
    return (uint16_t)(fetch_byte(cpu, bus) << 8 | low);
}

RT_INLINE uint16_t get_pair(const sm83 *cpu, sm83_operand pair)
{
    switch (pair) {
    case SM83_BC:
        return cpu->bc;
    case SM83_DE:
        return cpu->de;
    case SM83_HL:
        return cpu->hl;
    case SM83_SP:
        return cpu->sp;
    default:
        return (uint16_t)(cpu->a << 8 | sm83_flags(cpu));
    }
}

RT_INLINE void set_pair(sm83 *cpu, sm83_operand pair, uint16_t value)
{
    switch (pair) {
    case SM83_BC:
        cpu->bc = value;
        break;
    case SM83_DE:
        cpu->de = value;
        break;
    case SM83_HL:
        cpu->hl = value;
        break;
    case SM83_SP:
        cpu->sp = value;
        break;
    default:
        cpu->a = value >> 8;
        sm83_set_flags(cpu, value & 0xFF);
    }
}

RT_INLINE sm83_operand pair_of(sm83_operand half)
{
    return SM83_BC + half / 2;
}

RT_INLINE bool is_register(sm83_operand operand)
{
    return operand <= SM83_A && operand != SM83_AT_HL;
}

RT_INLINE uint8_t get_register(const sm83 *cpu, sm83_operand name)
{
    if (name == SM83_A)
        return cpu->a;
    uint16_t pair = get_pair(cpu, pair_of(name));
    return name & 1 ? pair & 0xFF : pair >> 8;
}

RT_INLINE void set_register(sm83 *cpu, sm83_operand name, uint8_t value)
{
    if (name == SM83_A) {
        cpu->a = value;
        return;
    }
    uint16_t pair = get_pair(cpu, pair_of(name));
    set_pair(cpu, pair_of(name), name & 1 ? (pair & 0xFF00) | value : (pair & 0xFF) | value << 8);
}

/* Returns what it held before. */
RT_INLINE uint16_t step_pointer(uint32_t *pointer, int step)
{
    uint16_t before = (uint16_t)*pointer;
    *pointer = (uint16_t)(before + step);
    return before;
}

RT_INLINE uint16_t address_of(sm83 *cpu, sm83_bus *bus, sm83_operand operand)
{
    switch (operand) {
    case SM83_AT_BC:
        return cpu->bc;
    case SM83_AT_DE:
        return cpu->de;
    case SM83_AT_HLI:
        return step_pointer(&cpu->hl, 1);
    case SM83_AT_HLD:
        return step_pointer(&cpu->hl, -1);
    case SM83_AT_C:
        return 0xFF00 | cpu->bc;
    case SM83_AT_HIGH:
        return 0xFF00 | fetch_byte(cpu, bus);
    case SM83_AT_WORD:
        return fetch_word(cpu, bus);
    default:
        return cpu->hl;
    }
}

RT_INLINE unsigned access_of(sm83_operand operand)
{
    if (operand == SM83_AT_C || operand == SM83_AT_HIGH)
        return SM83_ACCESS_HIGH;
    return operand == SM83_AT_HLI || operand == SM83_AT_HLD ? SM83_ACCESS_STEPS : 0;
}

RT_INLINE uint8_t load(sm83 *cpu, sm83_bus *bus, sm83_operand source)
{
    if (is_register(source))
        return get_register(cpu, source);
    if (source == SM83_BYTE)
        return fetch_byte(cpu, bus);
    return bus_read(bus, address_of(cpu, bus, source), access_of(source));
}

RT_INLINE void store(sm83 *cpu, sm83_bus *bus, sm83_operand target, uint8_t value)
{
    if (is_register(target))
        set_register(cpu, target, value);
    else
        bus_write(bus, address_of(cpu, bus, target), value, access_of(target));
}

RT_INLINE void push_byte(sm83 *cpu, sm83_bus *bus, uint8_t value)
{
    step_pointer(&cpu->sp, -1);
    bus_write(bus, cpu->sp, value, SM83_ACCESS_STACK);
}

RT_INLINE void push_word(sm83 *cpu, sm83_bus *bus, uint16_t value)
{
    bus_step(bus, cpu->sp);
    push_byte(cpu, bus, value >> 8);
    push_byte(cpu, bus, value & 0xFF);
}

RT_INLINE uint16_t pop_word(sm83 *cpu, sm83_bus *bus)
{
    uint8_t low = bus_read(bus, step_pointer(&cpu->sp, 1), SM83_ACCESS_STACK | SM83_ACCESS_STEPS);
    return (uint16_t)(bus_read(bus, step_pointer(&cpu->sp, 1), SM83_ACCESS_STACK) << 8 | low);
}

/* Loads */

SM83_OPERATION(ld)
{
    store(cpu, bus, op.target, load(cpu, bus, op.source));
}

SM83_OPERATION(ld16)
{
    if (op.source == SM83_WORD) {
        set_pair(cpu, op.target, fetch_word(cpu, bus));
    } else {
        bus_step(bus, cpu->hl);
        cpu->sp = cpu->hl;
    }
}

SM83_OPERATION(store_sp)
{
    uint16_t address = fetch_word(cpu, bus);
    bus_write(bus, address, cpu->sp & 0xFF, 0);
    bus_write(bus, (uint16_t)(address + 1), cpu->sp >> 8, 0);
}

SM83_OPERATION(push)
{
    push_word(cpu, bus, get_pair(cpu, op.source));
}

SM83_OPERATION(pop)
{
    set_pair(cpu, op.target, pop_word(cpu, bus));
}

/* Arithmetic */

RT_INLINE uint8_t sum(sm83 *cpu, uint8_t left, uint8_t right, unsigned carry, bool subtract)
{
    unsigned result = subtract ? left - right - carry : left + right + carry;
    cpu->nonzero = (uint8_t)result;
    cpu->carry = result >> 8 & 1;
    cpu->half = (uint8_t)(left ^ right ^ result);
    cpu->subtract = subtract;
    return (uint8_t)result;
}

RT_INLINE uint8_t logic(sm83 *cpu, uint8_t result, uint8_t carry, bool half)
{
    cpu->nonzero = result;
    cpu->carry = carry;
    cpu->half = half ? 0x10 : 0;
    cpu->subtract = false;
    return result;
}

SM83_OPERATION(add)
{
    cpu->a = sum(cpu, cpu->a, load(cpu, bus, op.source), 0, false);
}

SM83_OPERATION(adc)
{
    cpu->a = sum(cpu, cpu->a, load(cpu, bus, op.source), cpu->carry, false);
}

SM83_OPERATION(sub)
{
    cpu->a = sum(cpu, cpu->a, load(cpu, bus, op.source), 0, true);
}

SM83_OPERATION(sbc)
{
    cpu->a = sum(cpu, cpu->a, load(cpu, bus, op.source), cpu->carry, true);
}

SM83_OPERATION(cp)
{
    sum(cpu, cpu->a, load(cpu, bus, op.source), 0, true);
}

SM83_OPERATION(and)
{
    cpu->a = logic(cpu, cpu->a & load(cpu, bus, op.source), 0, true);
}

SM83_OPERATION(xor)
{
    cpu->a = logic(cpu, cpu->a ^ load(cpu, bus, op.source), 0, false);
}

SM83_OPERATION(or)
{
    cpu->a = logic(cpu, cpu->a | load(cpu, bus, op.source), 0, false);
}

RT_INLINE void count(sm83 *cpu, sm83_bus *bus, sm83_operand target, bool down)
{
    uint8_t carry = cpu->carry;
    store(cpu, bus, target, sum(cpu, load(cpu, bus, target), 1, 0, down));
    cpu->carry = carry;
}

SM83_OPERATION(inc)
{
    count(cpu, bus, op.target, false);
}

SM83_OPERATION(dec)
{
    count(cpu, bus, op.target, true);
}

RT_INLINE void count_pair(sm83 *cpu, sm83_bus *bus, sm83_operand pair, int step)
{
    bus_step(bus, get_pair(cpu, pair));
    set_pair(cpu, pair, (uint16_t)(get_pair(cpu, pair) + step));
}

SM83_OPERATION(inc16)
{
    count_pair(cpu, bus, op.target, 1);
}

SM83_OPERATION(dec16)
{
    count_pair(cpu, bus, op.target, -1);
}

SM83_OPERATION(add16)
{
    unsigned right = get_pair(cpu, op.source);
    unsigned result = cpu->hl + right;
    cpu->half = (uint8_t)((cpu->hl ^ right ^ result) >> 8);
    cpu->carry = (uint8_t)(result >> 16);
    cpu->subtract = false;
    cpu->hl = (uint16_t)result;
    bus_idle(bus);
}

SM83_OPERATION(offset_sp)
{
    uint8_t offset = fetch_byte(cpu, bus);
    sum(cpu, cpu->sp & 0xFF, offset, 0, false);
    cpu->nonzero = 1;
    set_pair(cpu, op.target, (uint16_t)(cpu->sp + (int8_t)offset));
    bus_idle(bus);
}

SM83_OPERATION(add_sp)
{
    op_offset_sp(cpu, bus, op);
    bus_idle(bus);
}

SM83_OPERATION(daa)
{
    uint8_t adjustment = 0;
    if (cpu->half & 0x10 || (!cpu->subtract && (cpu->a & 0x0F) > 9))
        adjustment = 0x06;
    if (cpu->carry || (!cpu->subtract && cpu->a > 0x99)) {
        adjustment |= 0x60;
        cpu->carry = 1;
    }
    cpu->a = (uint8_t)(cpu->subtract ? cpu->a - adjustment : cpu->a + adjustment);
    cpu->nonzero = cpu->a;
    cpu->half = 0;
}

SM83_OPERATION(cpl)
{
    cpu->a ^= 0xFF;
    cpu->subtract = true;
    cpu->half = 0x10;
}

SM83_OPERATION(scf)
{
    logic(cpu, cpu->nonzero, 1, false);
}

SM83_OPERATION(ccf)
{
    logic(cpu, cpu->nonzero, !cpu->carry, false);
}

/* Shifts and bits */

RT_INLINE uint8_t shift(sm83 *cpu, unsigned kind, uint8_t value)
{
    uint8_t top = value >> 7;
    uint8_t bottom = value & 1;
    switch (kind) {
    case SM83_RLC:
        return logic(cpu, (uint8_t)(value << 1 | top), top, false);
    case SM83_RRC:
        return logic(cpu, (uint8_t)(value >> 1 | bottom << 7), bottom, false);
    case SM83_RL:
        return logic(cpu, (uint8_t)(value << 1 | cpu->carry), top, false);
    case SM83_RR:
        return logic(cpu, (uint8_t)(value >> 1 | cpu->carry << 7), bottom, false);
    case SM83_SLA:
        return logic(cpu, (uint8_t)(value << 1), top, false);
    case SM83_SRA:
        return logic(cpu, (uint8_t)(value >> 1 | top << 7), bottom, false);
    case SM83_SWAP:
        return logic(cpu, (uint8_t)(value << 4 | value >> 4), 0, false);
    default:
        return logic(cpu, value >> 1, bottom, false);
    }
}

RT_INLINE void rotate_a(sm83 *cpu, unsigned kind)
{
    cpu->a = shift(cpu, kind, cpu->a);
    cpu->nonzero = 1;
}

SM83_OPERATION(rlca)
{
    rotate_a(cpu, SM83_RLC);
}

SM83_OPERATION(rrca)
{
    rotate_a(cpu, SM83_RRC);
}

SM83_OPERATION(rla)
{
    rotate_a(cpu, SM83_RL);
}

SM83_OPERATION(rra)
{
    rotate_a(cpu, SM83_RR);
}

RT_INLINE void prefixed(sm83 *cpu, sm83_bus *bus, uint8_t code, sm83_operand operand)
{
    uint8_t value = load(cpu, bus, operand);
    unsigned index = code >> 3 & 7;
    uint8_t mask = (uint8_t)(1U << index);
    if (code >> 6 == SM83_BIT) {
        logic(cpu, value & mask, cpu->carry, true);
        return;
    }
    if (code >> 6 == SM83_SHIFT)
        value = shift(cpu, index, value);
    else
        value = code >> 6 == SM83_SET ? value | mask : value & ~mask;
    store(cpu, bus, operand, value);
}

SM83_OPERATION(prefix)
{
    uint8_t code = fetch_byte(cpu, bus);
    switch (code & 7) {
#define ON(operand)                                                                                \
    case operand:                                                                                  \
        prefixed(cpu, bus, code, operand);                                                         \
        break
        ON(SM83_B);
        ON(SM83_C);
        ON(SM83_D);
        ON(SM83_E);
        ON(SM83_H);
        ON(SM83_L);
        ON(SM83_AT_HL);
        ON(SM83_A);
#undef ON
    }
}

/* Flow */

RT_INLINE bool takes_branch(const sm83 *cpu, sm83_bus *bus, sm83_operand condition)
{
    return condition == SM83_NONE || bus_branch(bus, sm83_condition(cpu, condition));
}

RT_INLINE void branch(sm83 *cpu, sm83_bus *bus, sm83_operand condition, uint16_t target)
{
    if (takes_branch(cpu, bus, condition)) {
        cpu->pc = target;
        bus_idle(bus);
        bus_on_branch(bus, cpu);
    }
}

SM83_OPERATION(jr)
{
    int8_t offset = (int8_t)fetch_byte(cpu, bus);
    branch(cpu, bus, op.target, (uint16_t)(cpu->pc + offset));
}

SM83_OPERATION(jp)
{
    branch(cpu, bus, op.target, fetch_word(cpu, bus));
}

SM83_OPERATION(jp_hl)
{
    cpu->pc = cpu->hl;
    bus_on_jump(bus, cpu);
}

RT_INLINE void call(sm83 *cpu, sm83_bus *bus, uint16_t target)
{
    uint16_t return_address = cpu->pc;
    push_word(cpu, bus, return_address);
    cpu->pc = target;
    bus_on_call(bus, cpu, return_address);
}

SM83_OPERATION(call)
{
    uint16_t target = fetch_word(cpu, bus);
    if (takes_branch(cpu, bus, op.target))
        call(cpu, bus, target);
}

SM83_OPERATION(rst)
{
    call(cpu, bus, op.code & 0x38);
}

SM83_OPERATION(ret)
{
    if (op.target != SM83_NONE)
        bus_idle(bus);
    if (takes_branch(cpu, bus, op.target)) {
        cpu->pc = pop_word(cpu, bus);
        bus_idle(bus);
        bus_on_return(bus, cpu);
    }
}

/* Control */

SM83_OPERATION(reti)
{
    op_ret(cpu, bus, op);
    bus_control(bus)->ime = true;
    bus_on_control(bus);
}

SM83_OPERATION(di)
{
    bus_control(bus)->ime = false;
}

SM83_OPERATION(ei)
{
    bus_control(bus)->ime_pending = true;
    bus_on_control(bus);
}

RT_INLINE void change_mode(sm83_bus *bus, sm83_mode mode)
{
    bus_control(bus)->mode = mode;
    bus_on_control(bus);
}

SM83_OPERATION(nop)
{
}

SM83_OPERATION(halt)
{
    change_mode(bus, SM83_HALTING);
}

SM83_OPERATION(stop)
{
    change_mode(bus, SM83_STOPPING);
}

SM83_OPERATION(illegal)
{
    change_mode(bus, SM83_LOCKED);
}

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#include "cpu/sm83/dispatch.h"

#endif
