/* A trace runs ahead of a machine without touching it: what would the program do next, if nothing
 * outside it changed?
 *
 * It has its own registers and keeps its stores to itself. Time stands still, no interrupt comes,
 * and a halt falls through. Each step says what the instruction read and wrote. */
#ifndef RT_CORE_TRACE_H
#define RT_CORE_TRACE_H

#include "core/events.h"

enum {
    RT_MAX_REGISTERS = 34,
    RT_MAX_ACCESSES = 14, /* to data, in one instruction */
    RT_CODE_BYTES = 5,    /* of the longest */
    RT_MAX_STORES = 32,   /* words that a trace can change */
    RT_MAX_WINDOWS = 3,   /* address ranges that can be banked */
};

/* A bit for each register. A flag that can be branched on is a register of its own. */
typedef uint64_t rt_register_set;

static inline rt_register_set rt_register_bit(unsigned index)
{
    return (rt_register_set)1 << index;
}

typedef struct rt_registers {
    uint32_t pc;
    uint32_t in_slot, after_slot; /* whether it is in a delay slot, and where control then goes */
    uint32_t values[RT_MAX_REGISTERS];
} rt_registers;

/* What is at an address. */
typedef struct rt_cell {
    rt_location location;
    uint8_t value;
    bool is_ram;
    bool is_signal;  /* a store here only shows or selects something, as a wait may */
    uint8_t input;   /* the RT_INPUT_ that can change it, if any is known to */
    uint8_t window;  /* a bit for the banked window that it lies in */
    uint8_t selects; /* a bit for the window whose bank a store here selects */
} rt_cell;

typedef struct rt_access {
    uint32_t address;
    rt_cell cell;
    uint8_t written;
    bool is_write;
    bool is_pointer; /* it reads part of the address of the next */
    uint8_t store;   /* its index among the trace's stores, or RT_MAX_STORES */
} rt_access;

typedef struct rt_step {
    uint32_t address, next_address;
    rt_cell code;
    rt_flow flow;
    bool conditional;
    bool taken;               /* after any forcing */
    bool would_take;          /* before it */
    bool saves;               /* it only moves registers to or from the stack */
    uint32_t cycles;          /* of the processor */
    rt_register_set reads;    /* as data, or as the condition */
    rt_register_set pointers; /* as an address */
    rt_register_set writes;   /* a pointer that only steps is not among them */
    unsigned access_count;
    rt_access accesses[RT_MAX_ACCESSES];
} rt_step;

typedef enum rt_force { RT_UNFORCED, RT_FORCE_TAKEN, RT_FORCE_NOT_TAKEN } rt_force;

typedef struct rt_trace rt_trace;

/* A kind of processor. */
typedef struct rt_cpu {
    unsigned register_count;
    const char *const *register_names;
    unsigned stack_register;
    /* A word is 1 << word_shift bytes, low byte first. With more than one, a call leaves its return
     * address in a register, and each instruction is a word. */
    unsigned word_shift;
    bool is_big_endian;             /* in a value of several bytes that is not such a word */
    rt_register_set word_registers; /* that are 16 bits, though their names are one letter */
    uint32_t stack_end;             /* no stack reaches this address */
    unsigned cycle_ticks;           /* of the machine's clock, at most, for one of its own cycles */
    void (*step)(rt_trace *trace, rt_force force, rt_step *step);
    /* The instruction at the start of `bytes`, of which there are RT_CODE_BYTES. */
    void (*disassemble)(const uint8_t *bytes, uint32_t address, char *text, size_t size);
} rt_cpu;

/* How far up a value of several bytes one of them is. */
static inline unsigned rt_byte_shift(const rt_cpu *cpu, unsigned index, unsigned bytes)
{
    return 8 * (cpu->is_big_endian ? bytes - 1 - index : index);
}

struct rt_trace {
    const rt_cpu *cpu;
    void *machine;
    rt_cell (*peek)(void *machine, uint32_t address);
    rt_registers registers;
    const void *coprocessor; /* the machine's own, if it has one, for the first step to read */
    bool lost;               /* it made a store whose effect it cannot follow */
    unsigned store_count;
    uint32_t store_addresses[RT_MAX_STORES];
    uint32_t store_values[RT_MAX_STORES];
};

/* The caller then gives it its registers. */
static inline void rt_start_trace(rt_trace *trace, const rt_cpu *cpu, void *machine,
                                  rt_cell (*peek)(void *machine, uint32_t address))
{
    trace->cpu = cpu;
    trace->machine = machine;
    trace->peek = peek;
    trace->coprocessor = NULL;
    trace->lost = false;
    trace->store_count = 0;
}

/* False if the trace cannot go on from here. */
bool rt_trace_step(rt_trace *trace, rt_force force, rt_step *step);

/* For the processor's use. */
uint8_t rt_trace_fetch(rt_trace *trace, uint32_t address, rt_cell *cell);
uint8_t rt_trace_read(rt_trace *trace, rt_step *step, uint32_t address);
void rt_trace_write(rt_trace *trace, rt_step *step, uint32_t address, uint8_t value);

static inline void rt_start_step(rt_step *step, uint32_t address)
{
    step->address = address;
    step->cycles = step->access_count = 0;
    step->taken = step->would_take = true;
}

/* Whether a branch whose condition `holds` is to be taken. */
static inline bool rt_step_branch(rt_step *step, rt_force force, bool holds)
{
    step->would_take = holds;
    step->taken = force == RT_UNFORCED ? holds : force == RT_FORCE_TAKEN;
    return step->taken;
}

static inline uint32_t rt_trace_stack(const rt_trace *trace)
{
    return trace->registers.values[trace->cpu->stack_register];
}

static inline uint32_t rt_address_after(const rt_cpu *cpu, uint32_t address, unsigned bytes)
{
    return cpu->word_shift ? address + bytes : (uint16_t)(address + bytes);
}

/* Where control is bound for, past any delay slot. */
static inline uint32_t rt_bound_for(const rt_registers *registers)
{
    return registers->in_slot ? registers->after_slot : registers->pc;
}

typedef enum rt_use { RT_UNUSED, RT_MAYBE_USED, RT_USED } rt_use;

/* Whether the code ahead uses what is now in any of these registers. */
rt_use rt_trace_uses_registers(rt_trace trace, rt_register_set registers);
/* Whether it uses a banked window before it selects a bank there. */
rt_use rt_trace_uses_window(rt_trace trace, uint8_t window);
/* Whether the wait that the code is in would end at its next check. */
bool rt_trace_leaves_wait(rt_trace trace, const uint8_t *marks);

#endif
