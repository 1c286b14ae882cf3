/* What each instruction does. Include it after defining r3000_bus and these, which take the bus and
 * the instruction first:
 *
 *   bus_load(address, bytes, *value)             a load that must be aligned; returns the outcome
 *   bus_store(address, bytes, alignment, value)  the same for a store
 *   bus_await(unit)                              stalls until the unit is idle
 *   bus_occupy(unit, cycles)                     starts it
 *   bus_branch(holds)                            whether the branch is taken
 *   bus_slot()                                   the address of the branch's delay slot
 *   bus_on_control()                             SR or CAUSE may have changed
 *
 * An instruction that ends in an exception has changed nothing. */
#ifndef RT_CPU_R3000_EXECUTE_H
#define RT_CPU_R3000_EXECUTE_H

#include "cpu/r3000/r3000.h"

enum { R3000_DIVIDE_CYCLES = 36 };

RT_INLINE r3000_outcome r3000_set(r3000 *cpu, const r3000_op *op, uint32_t value)
{
    cpu->r[op->target] = value;
    return R3000_DONE;
}

RT_INLINE r3000_outcome r3000_set_checked(r3000 *cpu, const r3000_op *op, int64_t value)
{
    return value == (int32_t)value ? r3000_set(cpu, op, (uint32_t)value) : R3000_OVERFLOW;
}

/* It is quicker the fewer bits its first factor has. */
RT_INLINE r3000_outcome r3000_multiply(r3000 *cpu, r3000_bus *bus, const r3000_op *op,
                                       bool is_signed)
{
    uint32_t a = cpu->r[op->a];
    uint32_t b = cpu->r[op->b];
    uint64_t product = is_signed ? (uint64_t)((int64_t)(int32_t)a * (int32_t)b) : (uint64_t)a * b;
    uint32_t size = is_signed && (int32_t)a < 0 ? ~a : a;
    cpu->r[R3000_HI] = (uint32_t)(product >> 32);
    cpu->r[R3000_LO] = (uint32_t)product;
    bus_occupy(bus, op, R3000_MULTIPLIER, 6U + (size >= 0x800) * 3U + (size >= 0x100000) * 4U);
    return R3000_DONE;
}

RT_INLINE r3000_outcome r3000_divide(r3000 *cpu, r3000_bus *bus, const r3000_op *op, bool is_signed)
{
    uint32_t a = cpu->r[op->a];
    uint32_t b = cpu->r[op->b];
    uint32_t quotient = !b                ? (is_signed && (int32_t)a < 0 ? 1 : UINT32_MAX)
                        : !is_signed      ? a / b
                        : b == UINT32_MAX ? 0 - a
                                          : (uint32_t)((int32_t)a / (int32_t)b);
    cpu->r[R3000_HI] = a - quotient * b;
    cpu->r[R3000_LO] = quotient;
    bus_occupy(bus, op, R3000_MULTIPLIER, R3000_DIVIDE_CYCLES);
    return R3000_DONE;
}

RT_INLINE r3000_outcome r3000_load(r3000 *cpu, r3000_bus *bus, const r3000_op *op, unsigned bytes,
                                   bool is_signed)
{
    uint32_t value = 0;
    r3000_outcome outcome = bus_load(bus, op, cpu->r[op->a] + op->value, bytes, &value);
    if (is_signed)
        value = bytes == 1 ? (uint32_t)(int8_t)value : (uint32_t)(int16_t)value;
    return outcome == R3000_DONE ? r3000_set(cpu, op, value) : outcome;
}

RT_INLINE r3000_outcome r3000_merge(r3000 *cpu, r3000_bus *bus, const r3000_op *op, bool is_left)
{
    uint32_t address = cpu->r[op->a] + op->value;
    unsigned shift = 8 * (address & 3);
    uint32_t word = 0;
    r3000_outcome outcome = bus_load(bus, op, address & ~3U, R3000_WORD, &word);
    uint32_t old = cpu->r[op->b];
    uint32_t merged = is_left ? (old & 0xFFFFFFU >> shift) | word << (24 - shift)
                              : (old & ~(UINT32_MAX >> shift)) | word >> shift;
    return outcome == R3000_DONE ? r3000_set(cpu, op, merged) : outcome;
}

RT_INLINE r3000_outcome r3000_store_part(r3000 *cpu, r3000_bus *bus, const r3000_op *op,
                                         bool is_left)
{
    uint32_t address = cpu->r[op->a] + op->value;
    unsigned offset = address & 3;
    if (is_left)
        return bus_store(bus, op, address - offset, offset + 1, 1,
                         cpu->r[op->b] >> (24 - 8 * offset));
    return bus_store(bus, op, address, R3000_WORD - offset, 1, cpu->r[op->b]);
}

RT_INLINE r3000_outcome r3000_use_gte(r3000 *cpu, r3000_bus *bus, const r3000_op *op,
                                      r3000_kind kind)
{
    if (RT_UNLIKELY(!(cpu->control[R3000_SR] & R3000_SR_GTE)))
        return R3000_UNUSABLE;
    uint32_t value = cpu->r[op->a];
    r3000_outcome outcome = R3000_DONE;
    if (kind == R3000_LWC2)
        outcome = bus_load(bus, op, value + op->value, R3000_WORD, &value);
    if (kind == R3000_LWC2 || kind == R3000_MTC2) {
        if (outcome == R3000_DONE)
            rt_gte_write(&cpu->gte, op->other, value);
        return outcome;
    }
    bus_await(bus, op, R3000_GTE);
    if (kind == R3000_MFC2)
        return r3000_set(cpu, op, rt_gte_read(&cpu->gte, op->other));
    if (kind == R3000_SWC2)
        return bus_store(bus, op, value + op->value, R3000_WORD, R3000_WORD,
                         rt_gte_read(&cpu->gte, op->other));
    bus_occupy(bus, op, R3000_GTE, rt_gte_run(&cpu->gte, op->value));
    return R3000_DONE;
}

RT_INLINE r3000_outcome r3000_use_control(r3000 *cpu, r3000_bus *bus, const r3000_op *op,
                                          r3000_kind kind)
{
    enum { HAVE_REGISTERS = 0xFBE8, COP0 = 0x10, BRANCH_ON_COP0 = COP0 << 5 | 8 };
    if (kind == R3000_ABSENT)
        return cpu->control[R3000_SR] & (uint32_t)R3000_SR_COP0 << op->other ||
                       (op->value >> 26 == COP0 && op->value >> 21 != BRANCH_ON_COP0)
                   ? R3000_DONE
                   : R3000_UNUSABLE;
    if (kind == R3000_MFC0 && op->other >= R3000_CONTROLS)
        return r3000_set(cpu, op, 0);
    if (kind == R3000_MFC0)
        return HAVE_REGISTERS >> op->other & 1 ? r3000_set(cpu, op, cpu->control[op->other])
                                               : R3000_RESERVED_INSTRUCTION;
    if (kind == R3000_RFE)
        r3000_restore_status(cpu);
    else
        r3000_write_control(cpu, op->other, cpu->r[op->a]);
    bus_on_control(bus, op);
    return R3000_DONE;
}

/* It links whether or not it is taken. */
RT_INLINE r3000_outcome r3000_branch(r3000 *cpu, r3000_bus *bus, const r3000_op *op,
                                     r3000_kind kind)
{
    bool holds = r3000_branches(cpu, op, kind);
    if (kind == R3000_JR || kind == R3000_JALR)
        cpu->jump_target = cpu->r[op->a];
    if (kind == R3000_JAL || kind == R3000_JALR || kind == R3000_BLTZAL || kind == R3000_BGEZAL)
        cpu->r[op->target] = bus_slot(bus, op) + R3000_WORD;
    return bus_branch(bus, op, holds) ? R3000_TAKEN : R3000_NOT_TAKEN;
}

RT_INLINE r3000_outcome r3000_transfer(r3000 *cpu, r3000_bus *bus, const r3000_op *op,
                                       r3000_kind kind)
{
    uint32_t address = cpu->r[op->a] + op->value;
    switch (kind) {
    case R3000_LB:
    case R3000_LBU:
        return r3000_load(cpu, bus, op, 1, kind == R3000_LB);
    case R3000_LH:
    case R3000_LHU:
        return r3000_load(cpu, bus, op, 2, kind == R3000_LH);
    case R3000_LW:
        return r3000_load(cpu, bus, op, R3000_WORD, false);
    case R3000_LWL:
    case R3000_LWR:
        return r3000_merge(cpu, bus, op, kind == R3000_LWL);
    case R3000_SB:
        return bus_store(bus, op, address, 1, 1, cpu->r[op->b]);
    case R3000_SH:
        return bus_store(bus, op, address, 2, 2, cpu->r[op->b]);
    case R3000_SW:
        return bus_store(bus, op, address, R3000_WORD, R3000_WORD, cpu->r[op->b]);
    case R3000_SWL:
    case R3000_SWR:
        return r3000_store_part(cpu, bus, op, kind == R3000_SWL);
    case R3000_MFC2:
    case R3000_CFC2:
        return r3000_use_gte(cpu, bus, op, R3000_MFC2);
    case R3000_MTC2:
    case R3000_CTC2:
        return r3000_use_gte(cpu, bus, op, R3000_MTC2);
    case R3000_LWC2:
    case R3000_SWC2:
    case R3000_COP2:
        return r3000_use_gte(cpu, bus, op, kind);
    case R3000_MFC0:
    case R3000_MTC0:
    case R3000_RFE:
    case R3000_ABSENT:
        return r3000_use_control(cpu, bus, op, kind);
    case R3000_SYSCALL:
        return R3000_SYSTEM_CALL;
    case R3000_BREAK:
        return R3000_BREAKPOINT;
    case R3000_RESERVED:
        return R3000_RESERVED_INSTRUCTION;
    default:
        return r3000_branch(cpu, bus, op, kind);
    }
}

/* With no regard to delays, or to the program counter. `kind` is the instruction's; where it is a
 * constant, only that one's code is left. */
RT_INLINE r3000_outcome r3000_execute(r3000 *cpu, r3000_bus *bus, const r3000_op *op,
                                      r3000_kind kind)
{
    uint32_t a = cpu->r[op->a];
    uint32_t b = cpu->r[op->b];
    switch (kind) {
    case R3000_SLL:
        return r3000_set(cpu, op, a << op->value);
    case R3000_SRL:
        return r3000_set(cpu, op, a >> op->value);
    case R3000_SRA:
        return r3000_set(cpu, op, (uint32_t)((int32_t)a >> op->value));
    case R3000_SLLV:
        return r3000_set(cpu, op, a << (b & 31));
    case R3000_SRLV:
        return r3000_set(cpu, op, a >> (b & 31));
    case R3000_SRAV:
        return r3000_set(cpu, op, (uint32_t)((int32_t)a >> (b & 31)));
    case R3000_MFHI:
    case R3000_MFLO:
        bus_await(bus, op, R3000_MULTIPLIER);
        return r3000_set(cpu, op, a);
    case R3000_MTHI:
    case R3000_MTLO:
        return r3000_set(cpu, op, a);
    case R3000_MULT:
    case R3000_MULTU:
        return r3000_multiply(cpu, bus, op, kind == R3000_MULT);
    case R3000_DIV:
    case R3000_DIVU:
        return r3000_divide(cpu, bus, op, kind == R3000_DIV);
    case R3000_ADD:
        return r3000_set_checked(cpu, op, (int64_t)(int32_t)a + (int32_t)b);
    case R3000_ADDI:
        return r3000_set_checked(cpu, op, (int64_t)(int32_t)a + (int32_t)op->value);
    case R3000_SUB:
        return r3000_set_checked(cpu, op, (int64_t)(int32_t)a - (int32_t)b);
    case R3000_ADDU:
        return r3000_set(cpu, op, a + b);
    case R3000_ADDIU:
        return r3000_set(cpu, op, a + op->value);
    case R3000_SUBU:
        return r3000_set(cpu, op, a - b);
    case R3000_AND:
        return r3000_set(cpu, op, a & b);
    case R3000_ANDI:
        return r3000_set(cpu, op, a & op->value);
    case R3000_OR:
        return r3000_set(cpu, op, a | b);
    case R3000_ORI:
        return r3000_set(cpu, op, a | op->value);
    case R3000_XOR:
        return r3000_set(cpu, op, a ^ b);
    case R3000_XORI:
        return r3000_set(cpu, op, a ^ op->value);
    case R3000_NOR:
        return r3000_set(cpu, op, ~(a | b));
    case R3000_SLT:
        return r3000_set(cpu, op, (int32_t)a < (int32_t)b);
    case R3000_SLTI:
        return r3000_set(cpu, op, (int32_t)a < (int32_t)op->value);
    case R3000_SLTU:
        return r3000_set(cpu, op, a < b);
    case R3000_SLTIU:
        return r3000_set(cpu, op, a < op->value);
    case R3000_LUI:
        return r3000_set(cpu, op, op->value);
    default:
        return r3000_transfer(cpu, bus, op, kind);
    }
}

/* The next instruction, with its delays. `op` is from r3000_with_late_load. The caller raises any
 * exception. */
static inline r3000_outcome r3000_step(r3000 *cpu, r3000_bus *bus, const r3000_op *op)
{
    uint32_t following = r3000_following(cpu);
    uint32_t old = op->target == cpu->late_register ? cpu->late_value : cpu->r[op->target];
    r3000_outcome outcome = r3000_execute(cpu, bus, op, op->kind);
    if (outcome < R3000_DONE)
        return outcome;
    cpu->late_register = r3000_late_register(op);
    if (cpu->late_register)
        cpu->late_value = old;
    cpu->in_slot = outcome != R3000_DONE;
    cpu->slot_taken = outcome == R3000_TAKEN;
    if (cpu->in_slot && op->form < R3000_FORM_JUMP_TO)
        cpu->jump_target = r3000_target(op, following);
    cpu->pc = following;
    return outcome;
}

#endif
