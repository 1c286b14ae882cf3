/* The R3000A: MIPS I with its load and branch delays, coprocessor 0, and the GTE as coprocessor 2.
 *
 * Results are those of SingleStepTests' r3000 and of psx-spx. Time, the instruction cache and the
 * write queue are the bus's. Not modelled: user mode, breaking on each jump, and the two or three
 * cycles that a write takes to reach the GTE or to enable it. A branch on the flag of a coprocessor
 * that is enabled does nothing, and the registers of coprocessor 0 that hold garbage read as 0. TAR
 * is set for any exception in a delay slot, as those tests have it. */
#ifndef RT_CPU_R3000_R3000_H
#define RT_CPU_R3000_R3000_H

#include "core/trace.h"
#include "cpu/r3000/gte.h"

enum { R3000_WORD = 4 };

typedef enum r3000_register {
    R3000_ZERO,
    R3000_AT,
    R3000_V0,
    R3000_V1,
    R3000_A0,
    R3000_A1,
    R3000_A2,
    R3000_A3,
    R3000_T0,
    R3000_T1,
    R3000_T2,
    R3000_S0 = 16,
    R3000_K0 = 26,
    R3000_K1,
    R3000_GP,
    R3000_SP,
    R3000_FP,
    R3000_RA,
    R3000_HI,
    R3000_LO,
    R3000_REGISTERS,
    /* No program sees these. */
    R3000_SINK = R3000_REGISTERS, /* takes what is written to ZERO */
    R3000_SPARE,
    R3000_CELLS
} r3000_register;

enum {
    R3000_BPC = 3,
    R3000_BDA = 5,
    R3000_TAR,
    R3000_DCIC,
    R3000_BAD_ADDRESS,
    R3000_BDAM,
    R3000_BPCM = 11,
    R3000_SR,
    R3000_CAUSE,
    R3000_EPC,
    R3000_PRID,
    R3000_CONTROLS
};

enum {
    R3000_SR_ENABLE = 1,
    R3000_SOFTWARE_LINES = 0x300, /* in both SR and CAUSE, as are... */
    R3000_HARDWARE_LINE = 0x400,  /* ...these */
    R3000_SR_ISOLATE = 1 << 16,
    R3000_SR_BOOT_VECTORS = 1 << 22,
    R3000_SR_COP0 = 1 << 28,
    R3000_SR_GTE = 1 << 30,
    R3000_DCIC_ENABLE = 1 << 23,
};

/* How an instruction ends. The exceptions have their numbers in CAUSE. */
typedef enum r3000_outcome {
    R3000_INTERRUPT = 0,
    R3000_DEBUG_BREAK, /* has the number of a BREAKPOINT, and a vector of its own */
    R3000_BAD_LOAD_ADDRESS = 4,
    R3000_BAD_STORE_ADDRESS,
    R3000_FETCH_BUS_ERROR,
    R3000_DATA_BUS_ERROR,
    R3000_SYSTEM_CALL,
    R3000_BREAKPOINT,
    R3000_RESERVED_INSTRUCTION,
    R3000_UNUSABLE,
    R3000_OVERFLOW,
    R3000_DONE,
    R3000_NOT_TAKEN,
    R3000_TAKEN,
} r3000_outcome;

typedef struct r3000 {
    uint32_t r[R3000_CELLS];
    uint32_t pc;
    /* A load has just put its value in this register, or in ZERO if none has. The next instruction
     * reads `late_value` there all the same. */
    uint32_t late_register, late_value;
    bool in_slot, slot_taken; /* the next instruction follows a branch */
    uint32_t jump_target;     /* of the last branch */
    uint32_t control[R3000_CONTROLS];
    rt_gte gte;
} r3000;

/* What works on beside the processor. */
typedef enum r3000_unit { R3000_MULTIPLIER, R3000_GTE, R3000_UNITS } r3000_unit;

typedef enum r3000_kind {
#define R3000_OP(name, mnemonic, group, code, form) R3000_##name,
#include "cpu/r3000/opcodes.def"
#undef R3000_OP
    R3000_KINDS
} r3000_kind;

/* Where an instruction's operands are. */
typedef enum r3000_form {
    R3000_FORM_SHIFT,
    R3000_FORM_SHIFT_BY,
    R3000_FORM_REGISTERS,
    R3000_FORM_SIGNED,
    R3000_FORM_UNSIGNED,
    R3000_FORM_UPPER,
    R3000_FORM_PRODUCT,
    R3000_FORM_FROM_PRODUCT,
    R3000_FORM_TO_PRODUCT,
    R3000_FORM_TO_COPROCESSOR,
    R3000_FORM_COMMAND,
    R3000_FORM_PLAIN,
    R3000_FORM_EXCEPTION,
    R3000_FORM_FROM_COPROCESSOR, /* from here, their results are late... */
    R3000_FORM_LOAD,             /* ...and from here, they reach memory */
    R3000_FORM_MERGE,
    R3000_FORM_GTE_LOAD,
    R3000_FORM_STORE,
    R3000_FORM_GTE_STORE,
    R3000_FORM_COMPARE, /* from here, they have a delay slot */
    R3000_FORM_TEST,
    R3000_FORM_TEST_CALL,
    R3000_FORM_JUMP,
    R3000_FORM_CALL,
    R3000_FORM_JUMP_TO,
    R3000_FORM_CALL_TO,
} r3000_form;

/* An instruction, decoded. It reads the registers `a` and `b`, and writes `target`; those that it
 * has no use for are ZERO and SINK. The rest is left to the bus. */
typedef struct r3000_op {
    uint8_t kind, target, a, b;
    uint32_t value; /* a number, an offset in bytes, or a command */
    uint16_t time, handler;
    uint8_t other; /* the number of a coprocessor's register, or of an absent coprocessor */
    uint8_t form, index, overlap;
} r3000_op;

r3000_op r3000_decode(uint32_t word);

static inline bool r3000_has_slot(const r3000_op *op)
{
    return op->form >= R3000_FORM_COMPARE;
}

static inline bool r3000_reaches_memory(const r3000_op *op)
{
    return op->form >= R3000_FORM_LOAD && op->form <= R3000_FORM_GTE_STORE;
}

static inline bool r3000_reads_memory(const r3000_op *op)
{
    return op->form >= R3000_FORM_LOAD && op->form <= R3000_FORM_GTE_LOAD;
}

/* The register whose new value the next instruction cannot see yet, or ZERO. */
static inline unsigned r3000_late_register(const r3000_op *op)
{
    bool is_late = op->form >= R3000_FORM_FROM_COPROCESSOR && op->form <= R3000_FORM_MERGE;
    return is_late && op->target != R3000_SINK ? op->target : R3000_ZERO;
}

/* Whether it would read the old value of a register that was loaded just before it. */
static inline bool r3000_reads_early(const r3000_op *op, unsigned late)
{
    return late && (op->a == late || (op->b == late && op->form != R3000_FORM_MERGE));
}

/* Of a branch or jump that names its target, and whose delay slot is at `slot`. */
static inline uint32_t r3000_target(const r3000_op *op, uint32_t slot)
{
    return op->form < R3000_FORM_JUMP ? slot + op->value : (slot & 0xF0000000U) | op->value;
}

static inline bool r3000_branches(const r3000 *cpu, const r3000_op *op, r3000_kind kind)
{
    int32_t a = (int32_t)cpu->r[op->a];
    switch (kind) {
    case R3000_BEQ:
        return cpu->r[op->a] == cpu->r[op->b];
    case R3000_BNE:
        return cpu->r[op->a] != cpu->r[op->b];
    case R3000_BLEZ:
        return a <= 0;
    case R3000_BGTZ:
        return a > 0;
    case R3000_BLTZ:
    case R3000_BLTZAL:
        return a < 0;
    case R3000_BGEZ:
    case R3000_BGEZAL:
        return a >= 0;
    default:
        return true;
    }
}

/* The instruction as it runs next: what it reads too early comes from SPARE. */
static inline r3000_op r3000_with_late_load(r3000 *cpu, r3000_op op)
{
    if (RT_LIKELY(!r3000_reads_early(&op, cpu->late_register)))
        return op;
    cpu->r[R3000_SPARE] = cpu->late_value;
    op.a = op.a == cpu->late_register ? R3000_SPARE : op.a;
    op.b = op.b == cpu->late_register && op.form != R3000_FORM_MERGE ? R3000_SPARE : op.b;
    return op;
}

/* Where the instruction after the next one is. */
static inline uint32_t r3000_following(const r3000 *cpu)
{
    return cpu->in_slot && cpu->slot_taken ? cpu->jump_target : cpu->pc + R3000_WORD;
}

static inline bool r3000_takes_interrupt(const r3000 *cpu)
{
    uint32_t status = cpu->control[R3000_SR];
    return status & R3000_SR_ENABLE &&
           status & cpu->control[R3000_CAUSE] & (R3000_SOFTWARE_LINES | R3000_HARDWARE_LINE);
}

/* decode.c */
rt_flow r3000_flow(const r3000_op *op);
bool r3000_is_conditional(const r3000_op *op);
void r3000_disassemble(const uint8_t *bytes, uint32_t address, char *text, size_t size);
extern const char *const r3000_register_names[R3000_REGISTERS];

/* control.c */
void r3000_reset(r3000 *cpu);
/* Takes an exception in place of the next instruction, which is `word`. */
void r3000_raise(r3000 *cpu, r3000_outcome exception, uint32_t word);
void r3000_write_control(r3000 *cpu, unsigned index, uint32_t value);
/* Whether the next instruction's own address, or the data's if `op` is given, meets a breakpoint
 * that traps. DCIC notes any that is met. */
bool r3000_meets_breakpoint(r3000 *cpu, const r3000_op *op);
/* What `rfe` does. */
void r3000_restore_status(r3000 *cpu);

/* step.c */
void r3000_export(const r3000 *cpu, rt_registers *registers);
extern const rt_cpu r3000_cpu;

#endif
