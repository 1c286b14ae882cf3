/* Coprocessor 0: status and exceptions. */
#include "cpu/r3000/r3000.h"

enum { REVISION = 2, MODE_STACK = 0x3F, PENDING_LINES = 0xFF00, CAUSE_TAKEN = 1 << 30 };
enum { DEBUG_VECTOR_BEFORE = 0x40 };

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
    bool is_debug = exception == R3000_DEBUG_BREAK;
    exception = is_debug ? R3000_BREAKPOINT : exception;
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
    cpu->pc -= is_debug ? DEBUG_VECTOR_BEFORE : 0;
}

bool r3000_meets_breakpoint(r3000 *cpu, const r3000_op *op)
{
    /* Of DCIC. */
    enum { MET = 1, MET_CODE = 2, MET_DATA = 4, MET_READ = 8, MET_WRITE = 16 };
    enum { ON_CODE = 1 << 24, ON_DATA = 1 << 25, ON_READ = 1 << 26, ON_WRITE = 1 << 27 };
    enum { IN_KERNEL = 1 << 29, IN_KUSEG = 1 << 30, TRAP_BIT = 31 };
    uint32_t *control = cpu->control;
    uint32_t address = op ? cpu->r[op->a] + op->value : cpu->pc;
    bool is_read = op && r3000_reads_memory(op);
    uint32_t needed = !op ? ON_CODE : ON_DATA | (is_read ? ON_READ : ON_WRITE);
    needed |= R3000_DCIC_ENABLE | ((int32_t)address < 0 ? IN_KERNEL : IN_KUSEG);
    if (~control[R3000_DCIC] & needed ||
        (address ^ control[op ? R3000_BDA : R3000_BPC]) & control[op ? R3000_BDAM : R3000_BPCM])
        return false;
    control[R3000_DCIC] |= MET | (!op ? MET_CODE : MET_DATA | (is_read ? MET_READ : MET_WRITE));
    return control[R3000_DCIC] >> TRAP_BIT;
}

void r3000_write_control(r3000 *cpu, unsigned index, uint32_t value)
{
    static const uint32_t writable[R3000_CONTROLS] = {[R3000_BPC] = UINT32_MAX,
                                                      [R3000_BDA] = UINT32_MAX,
                                                      [R3000_DCIC] = 0xFF80F03F,
                                                      [R3000_BDAM] = UINT32_MAX,
                                                      [R3000_BPCM] = UINT32_MAX,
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
