/* Coprocessor 0: status and exceptions. */
#include "cpu/r3000/r3000.h"

enum { REVISION = 2, MODE_STACK = 0x3F, PENDING_LINES = 0xFF00, CAUSE_TAKEN = 1 << 30 };

#define CAUSE_IN_SLOT 0x80000000U
#define RESET_VECTOR 0xBFC00000U
#define BOOT_VECTOR 0xBFC00180U
#define VECTOR 0x80000080U

void r3000_reset(r3000 *cpu)
{
    *cpu = (r3000){.pc = RESET_VECTOR,
                   .control = {[R3000_SR] = R3000_SR_BOOT_VECTORS, [R3000_PRID] = REVISION}};
}

void r3000_raise(r3000 *cpu, r3000_outcome exception, uint32_t word)
{
    uint32_t *control = cpu->control;
    uint32_t status = control[R3000_SR];
    control[R3000_SR] = (status & ~(uint32_t)MODE_STACK) | (status << 2 & MODE_STACK);
    control[R3000_CAUSE] =
        (control[R3000_CAUSE] & PENDING_LINES) | (uint32_t)exception << 2 | (word >> 26 & 3) << 28;
    control[R3000_EPC] = cpu->pc;
    if (cpu->in_slot) {
        control[R3000_EPC] -= R3000_WORD;
        control[R3000_CAUSE] |= CAUSE_IN_SLOT | (cpu->slot_taken ? CAUSE_TAKEN : 0);
        control[R3000_TAR] = r3000_following(cpu);
    }
    cpu->in_slot = cpu->slot_taken = false;
    cpu->late_register = R3000_ZERO;
    cpu->pc = status & R3000_SR_BOOT_VECTORS ? BOOT_VECTOR : VECTOR;
}

void r3000_write_control(r3000 *cpu, unsigned index, uint32_t value)
{
    /* Of the breakpoint registers, SR and CAUSE. */
    static const uint32_t writable[R3000_CONTROLS] = {[3] = UINT32_MAX,
                                                      [5] = UINT32_MAX,
                                                      [7] = 0xFF80F03F,
                                                      [9] = UINT32_MAX,
                                                      [11] = UINT32_MAX,
                                                      [R3000_SR] = 0xF27FFF3F,
                                                      [R3000_CAUSE] = R3000_SOFTWARE_LINES};
    if (index < R3000_CONTROLS)
        cpu->control[index] = (cpu->control[index] & ~writable[index]) | (value & writable[index]);
}

void r3000_restore_status(r3000 *cpu)
{
    uint32_t status = cpu->control[R3000_SR];
    cpu->control[R3000_SR] = (status & ~0xFU) | (status >> 2 & 0xF);
}
