/* The PlayStation: its memory map, its state, and what its parts ask of each other.
 *
 * The processor runs in blocks (blocks.h). Events and interrupts are taken between blocks, and
 * events also before any access to a register. Chips catch up when touched. */
#ifndef RT_MACHINES_PLAYSTATION_PLAYSTATION_H
#define RT_MACHINES_PLAYSTATION_PLAYSTATION_H

#include "machines/playstation/blocks.h"
#include "machines/playstation/calls.h"
#include "machines/playstation/cdrom.h"
#include "machines/playstation/counter_rules.h"
#include "machines/playstation/counters.h"
#include "machines/playstation/dma.h"
#include "machines/playstation/gpu_ports.h"
#include "machines/playstation/kernel_state.h"
#include "machines/playstation/mdec.h"
#include "machines/playstation/pads.h"
#include "machines/playstation/spu.h"
#include "machines/playstation/waits.h"
#include "machines/watch.h"

#include <string.h>

enum { PS_HZ = 33868800 };

/* Physical addresses. */
enum {
    PS_RAM_BYTES = 2 << 20,
    PS_RAM_MIRRORS_END = 8 << 20,
    PS_FIRST_VECTOR = 0x40,
    PS_KERNEL_BYTES = 0x10000,
    PS_EXPANSION_1 = 0x1F000000,
    PS_SCRATCHPAD = 0x1F800000,
    PS_SCRATCHPAD_BYTES = 0x400,
    PS_IO = 0x1F801000,
    PS_EXPANSION_2 = 0x1F802000,
    PS_IO_BYTES = 0x3000,
    PS_EXPANSION_3 = 0x1FA00000,
    PS_ROM = 0x1FC00000,
    PS_ROM_BYTES = 512 << 10,
    PS_PHYSICAL = 0x1FFFFFFF,
};

#define PS_CACHED 0x80000000U
#define PS_UNCACHED 0xA0000000U
#define PS_CACHE_CONTROL 0xFFFE0130U

/* Locations. RAM comes first. */
enum {
    PS_AT_SCRATCHPAD = PS_RAM_BYTES,
    PS_AT_IO = PS_AT_SCRATCHPAD + PS_SCRATCHPAD_BYTES,
    PS_AT_ROM = PS_AT_IO + PS_IO_BYTES,
    PS_AT_NOTHING = PS_AT_ROM + PS_ROM_BYTES,
    PS_LOCATIONS = PS_AT_NOTHING + R3000_WORD,
};

/* The bits of I_STAT. */
typedef enum ps_irq {
    PS_IRQ_VBLANK,
    PS_IRQ_GPU,
    PS_IRQ_CDROM,
    PS_IRQ_DMA,
    PS_IRQ_COUNTER, /* the first of three */
    PS_IRQ_PAD = PS_IRQ_COUNTER + 3,
    PS_IRQ_SERIAL,
    PS_IRQ_SPU,
    PS_IRQ_LIGHTPEN,
    PS_IRQS
} ps_irq;

/* What the analysis takes them as. */
enum {
    PS_SOURCE_VBLANK,
    PS_SOURCE_GPU,
    PS_SOURCE_CDROM,
    PS_SOURCE_DMA,
    PS_SOURCE_COUNTER,
    PS_SOURCE_PAD,
    PS_SOURCE_SPU,
    PS_SOURCE_OTHER
};

typedef enum ps_slot {
    PS_SLOT_VIDEO,
    PS_SLOT_GPU,
    PS_SLOT_DMA,
    PS_SLOT_COUNTERS,
    PS_SLOT_PADS,
    PS_SLOT_CDROM,
    PS_SLOT_SPU,
} ps_slot;

enum { PS_COUNT_MISSES, PS_COUNT_STALLS, PS_PROCESSOR_COUNTS };

enum { PS_LINE_BYTES = 16, PS_DELAY_REGISTERS = 9 };

typedef struct ps_interrupts {
    uint32_t status, mask;
    rt_cycle raised[PS_IRQS];
    /* Requests that came while the last was still waiting, if a handler had served the one before.
     */
    uint32_t served; /* a bit for each */
    struct {
        uint32_t count;
        rt_location location;
        rt_beam moment;
    } lost[PS_IRQS];
    ps_irq serving; /* as far as can be told from what the handler has acknowledged */
} ps_interrupts;

/* The last exception that was neither an interrupt nor a system call. */
typedef struct ps_failure {
    rt_cycle cycle;
    r3000_outcome exception;
    uint32_t instruction, word; /* the latter is 0 if it could not be fetched */
    uint32_t address;           /* that it reached for */
} ps_failure;

typedef struct ps_state {
    r3000 cpu;
    rt_cycle now;
    rt_cycle ready[R3000_UNITS];
    rt_cycle queue_empty; /* when the write queue will be */
    uint64_t last_stored; /* the address of the last byte of the last word in that queue */
    int64_t counts[PS_PROCESSOR_COUNTS]; /* not yet reported */
    /* For each line, the physical address of its first valid word; the rest follow it. */
    uint32_t cache[PS_CACHE_LINES];
    uint32_t cache_control, ram_size, delays[PS_DELAY_REGISTERS];
    rt_slots slots;
    ps_calls calls;
    ps_failure failure;
    ps_interrupts interrupts;
    ps_video video;
    ps_dma dma;
    ps_counters counters;
    ps_counter_watch counter_watches[PS_COUNTERS];
    ps_serial serial[2];
    ps_cdrom cdrom;
    ps_mdec mdec;
    ps_spu spu;
    ps_console console;
    rt_buttons buttons;
    rt_watch watch;
    uint32_t field;
    union {
        uint8_t memory[PS_AT_IO]; /* by location */
        uint32_t memory_words[PS_AT_IO / R3000_WORD];
    };
    ps_gpu_dma gpu_dma;
    ps_gpu gpu;
} ps_state;

/* What a store to a word of RAM has to look into. */
enum {
    PS_IS_CODE = 1,     /* a block has been made from it */
    PS_IN_FLIGHT = 2,   /* DMA may not have sent it yet */
    PS_BY_CLOCK = 4,    /* a handler for the blank or a counter has written it */
    PS_BY_DEVICE = 8,   /* another handler has */
    PS_IS_TRAPPED = 16, /* the observer is told of stores to it */
    PS_BY_HANDLERS = PS_BY_CLOCK | PS_BY_DEVICE,
};

typedef struct ps {
    rt_machine machine;
    rt_cycle deadline;    /* the processor leaves its loop after the block that reaches this */
    uint32_t instruction; /* the address of the one that has called out of that loop */
    rt_cycle accessed;    /* when a load last reached a register */
    uint8_t concerns;     /* the flags that a store looks into now */
    bool field_is_over;
    bool is_booting;
    bool has_own_kernel;
    ps_blocks blocks;
    ps_pass pass;
    ps_disc disc;
    ps_kernel_map kernel;
    ps_state state;
    uint8_t flags[PS_LOCATIONS / R3000_WORD];
    uint8_t rom[PS_ROM_BYTES];
} ps;

static inline uint32_t ps_word(const uint8_t *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void ps_put_word(uint8_t *bytes, uint32_t word)
{
    memcpy(bytes, &word, sizeof word);
}

/* Makes the processor leave its loop at the end of this block. */
static inline void ps_attend(ps *board)
{
    board->deadline = 0;
}

static inline void ps_schedule(ps *board, ps_slot slot, rt_cycle due)
{
    rt_slots_set(&board->state.slots, slot, due);
    board->deadline = RT_MIN(board->deadline, due);
}

/* Whether a store has to look into the flags of its word. */
static inline bool ps_concerns(const ps *board, rt_location location)
{
    return (board->flags[location / R3000_WORD] ^ PS_BY_HANDLERS) & board->concerns;
}

enum { PS_RAM_STORE_CYCLES = 2, PS_QUEUED_STORES = 4, PS_SETTLE_CYCLES = 4 };

/* Queues a store that will take `cycles`. Returns how long the processor waits for room. */
static inline rt_cycle ps_queue_store(ps_state *state, uint32_t address, rt_cycle now,
                                      unsigned cycles)
{
    state->last_stored = address | 3;
    state->queue_empty = RT_MAX(state->queue_empty, now) + cycles;
    rt_cycle room = now + (rt_cycle)PS_QUEUED_STORES * cycles;
    if (RT_LIKELY(state->queue_empty <= room))
        return 0;
    state->counts[PS_COUNT_STALLS] += (int64_t)(state->queue_empty - room);
    return state->queue_empty - room;
}

/* How long an access that bypasses the queue waits for it to empty. */
static inline rt_cycle ps_empty_queue(ps_state *state, rt_cycle now)
{
    rt_cycle stall = RT_MAX(state->queue_empty, now) - now;
    state->counts[PS_COUNT_STALLS] += (int64_t)stall;
    return stall;
}

/* How long a load from RAM waits, because its word is the last one stored and has yet to settle. */
static inline rt_cycle ps_await_store(ps_state *state, uint32_t address, rt_cycle now)
{
    if (RT_LIKELY((address | 3) != state->last_stored))
        return 0;
    rt_cycle stall = RT_MAX(state->queue_empty + PS_SETTLE_CYCLES, now) - now;
    state->counts[PS_COUNT_STALLS] += (int64_t)stall;
    return stall;
}

/* With the arguments of rt_machine_stop. */
#define ps_stop(board, ...) (ps_attend(board), rt_machine_stop(&(board)->machine, __VA_ARGS__))

/* memory.c */
rt_location ps_any_location(uint32_t address);

/* The address bits that are clear for RAM in KUSEG and KSEG0. */
enum { PS_NOT_RAM = 0x7F800000 };

static inline rt_location ps_location(uint32_t address)
{
    return RT_LIKELY(!(address & PS_NOT_RAM)) ? address % PS_RAM_BYTES : ps_any_location(address);
}

uint32_t ps_address_of(rt_location location);
/* RAM, the scratchpad or the ROM; NULL for anything else. */
const uint8_t *ps_bytes_at(const ps *board, rt_location location);
/* The processor's accesses. They add to the time what they take beyond their instruction's own
 * cycle; up to `overlap` cycles of a load are hidden behind the instructions that follow it. */
r3000_outcome ps_load(ps *board, uint32_t address, unsigned bytes, unsigned overlap,
                      ps_reading *reading);
/* Call after the load of an `lwl` or `lwr`, for which a narrow bus moves only the bytes it needs.
 */
void ps_shorten_merge(ps *board, const r3000_op *op);
r3000_outcome ps_store(ps *board, uint32_t address, unsigned bytes, uint32_t value);
/* A store to RAM or the scratchpad that takes no time, for the kernel. */
void ps_store_memory(ps *board, rt_location location, unsigned bytes, uint32_t value);
/* Call after changing RAM in any other way. The bytes do not wrap. */
void ps_ram_changed(ps *board, rt_location location, uint32_t bytes);
rt_cell ps_peek(void *machine, uint32_t address);
/* Of a read on the slow bus, whose delays the program sets; else of one within the chip. */
unsigned ps_read_cycles(const ps_state *state, uint32_t physical, unsigned bytes);

/* io.c. Addresses are physical. A store gives the whole of its register, however few its bytes. */
/* False if nothing answers there. A peek changes nothing. */
bool ps_read_io(ps *board, uint32_t address, unsigned bytes, bool is_peek, ps_reading *reading);
bool ps_write_io(ps *board, uint32_t address, unsigned bytes, uint32_t value);
/* The RT_INPUT_ that a register is. */
uint8_t ps_input_of(uint32_t address);
/* Runs the event that was due in a slot, which is now empty. */
void ps_run_event(ps *board, ps_slot slot, rt_cycle due);
void ps_reset_chips(ps *board);

/* registers.c */
const char *ps_register_name(uint32_t address);

/* cache.c */
void ps_flush_cache(ps *board);
/* Adds to the time what a block's words take to fetch. */
void ps_fetch(ps *board, ps_block *block);
void ps_store_isolated(ps *board, uint32_t address, uint32_t value);

/* interrupts.c */
/* Sets a bit of I_STAT: the device's line rose at `when`. */
void ps_raise(ps *board, ps_irq irq, rt_cycle when);
ps_reading ps_read_interrupts(ps *board, uint32_t address, bool is_peek);
void ps_write_interrupts(ps *board, uint32_t address, uint32_t value);
void ps_take_interrupt(ps *board);
void ps_take_exception(ps *board, r3000_outcome exception, uint32_t word);
/* Call when `rfe` has run, and the next instruction is the one that is returned to. */
void ps_end_exception(ps *board);
void ps_set_concerns(ps *board);

/* run.c */
void ps_run_events(ps *board);
/* DMA takes the bus from the processor for this long, from now. */
void ps_steal(ps *board, uint32_t cycles);
/* Runs at least one block, and stops by the next event. */
void ps_step(ps *board);
const char *ps_run_field(ps *board);

/* execute.c. Runs blocks until the deadline, or until one needs care. */
void ps_run_fast(ps *board, ps_block *block);
/* Gives each of a block's quick operations its handler. */
void ps_choose_handlers(r3000_op *ops, const r3000_op *last);
/* careful.c. Runs one block, or the rest of one. */
void ps_run_carefully(ps *board, ps_block *block);
void ps_resume_carefully(ps *board, ps_block *block, unsigned index, bool is_past_mark);
/* Runs an operation that is not a branch, in full. False if it would raise an exception. */
bool ps_try_op(ps *board, const r3000_op *op);
/* Call with the next instruction marked. */
void ps_on_mark(ps *board, const r3000_op *op, rt_location location);

/* crash.c */
void ps_note_failure(ps *board, r3000_outcome exception, uint32_t word);
/* Stops the run if a block that `may_be_wreck` is one. */
bool ps_check_wreck(ps *board, const ps_block *block);
/* Stops the run for the exception that was last taken, which nothing has handled. */
void ps_crash(ps *board);

/* program.c */
bool ps_recognises(const rt_file *file);

/* bios.c */
enum { PS_FIRMWARE_IMAGES = 24 };
extern const rt_firmware_image ps_firmware_images[PS_FIRMWARE_IMAGES];
/* Call after each call and computed jump, unless the kernel is our own. */
void ps_follow_bios(ps *board);

/* boot.c */
bool ps_gather(rt_heap *heap, rt_media *media, rt_error *error);
/* Chooses the model if there is none, starts the chips, and leaves the machine at the program's
 * first instruction. */
bool ps_boot(ps *board, rt_heap *heap, const rt_media *media, rt_error *error);

/* kernel.c. In the ROM and the first 64 KiB of RAM, our own kernel makes an instruction of PS_TRAP
 * plus a number. It has taken a cycle, and the processor stands after it. */
#define PS_TRAP 0xFC000000U
void ps_run_trap(ps *board, uint32_t number);
/* Ends a line that the program has left unfinished. */
void ps_end_console_field(ps *board);
const char *ps_routine_name(const rt_machine *machine, rt_location location);

#endif
