/* The Commodore 64: the chips put together.
 *
 * The clock counts the processor's cycles from power-on, and `now` is the one about to run. The
 * rest of the product counts from `origin`, the program's first instruction. */
#ifndef RT_MACHINES_C64_C64_H
#define RT_MACHINES_C64_C64_H

#include "cpu/m6502/m6502.h"
#include "machines/c64/cartridge.h"
#include "machines/c64/drive.h"
#include "machines/c64/polls.h"
#include "machines/c64/rules.h"
#include "machines/c64/sid.h"
#include "machines/c64/vic.h"
#include "machines/spin.h"

enum {
    C64_SLOT_FIELD,
    C64_SLOT_RASTER,
    C64_SLOT_HITS,
    C64_SLOT_PEN,
    C64_SLOT_CIA_1,
    C64_SLOT_CIA_2
};
enum { C64_IRQ_RASTER, C64_IRQ_VIC, C64_IRQ_CIA_1, C64_NMI_CIA_2, C64_NMI_RESTORE };
enum { C64_THIEF_BADLINES, C64_THIEF_SPRITES };
enum { C64_VIDEO_REGISTERS, C64_VIDEO_SCREEN, C64_VIDEO_GRAPHICS, C64_VIDEO_COLOURS };
enum { C64_KERNAL_PART, C64_BASIC_PART, C64_CHARACTERS_PART };

#define C64_FIRMWARE_CURE "add the original ROMs with `rastertime firmware add FOLDER`"

/* Addresses */
enum {
    C64_PORT_DIRECTION = 0,
    C64_PORT = 1,
    C64_KEY_COUNT = 0xC6, /* of the KERNAL's buffer */
    C64_LOW_ROM = 0x8000,
    C64_BASIC = 0xA000,
    C64_IO = 0xD000,
    C64_SID = 0xD400,
    C64_COLOURS = 0xD800,
    C64_CIA_1 = 0xDC00,
    C64_CIA_2 = 0xDD00,
    C64_EXPANSION = 0xDE00,
    C64_KERNAL = 0xE000,
    C64_RAM_BYTES = 0x10000,
    C64_ROM_BYTES = 0x2000,
    C64_PAGE_BYTES = 0x1000,
    C64_PAGES = 16,
    C64_MATRIX_BYTES = 0x400,
};

/* Locations. RAM comes first. */
enum {
    C64_AT_IO = C64_RAM_BYTES,
    C64_AT_BASIC = C64_AT_IO + C64_PAGE_BYTES,
    C64_AT_KERNAL = C64_AT_BASIC + C64_ROM_BYTES,
    C64_AT_CHARACTERS = C64_AT_KERNAL + C64_ROM_BYTES,
    C64_AT_CARTRIDGE = C64_AT_CHARACTERS + C64_PAGE_BYTES,
    C64_FIRMWARE_BYTES = C64_AT_CARTRIDGE - C64_AT_BASIC,
};

/* Why a write to 256 bytes of addresses takes the slow path. */
enum { C64_GUARD_MAP = 1, C64_GUARD_GRAPHICS = 2, C64_GUARD_MATRIX = 4, C64_GUARD_TRAP = 8 };

/* The interrupts that an instruction looked for, where that is not as usual. */
typedef struct c64_look {
    rt_cycle end;              /* of the instruction */
    rt_cycle for_nmi, for_irq; /* the cycles in which it looked; 0 if it did not */
} c64_look;

typedef struct c64_state {
    rt_cycle now, origin;
    m6502 cpu;
    c64_look look;
    rt_cycle nmi_since; /* of an edge that has not been taken, or RT_NEVER */
    rt_cycle nmi_seen;  /* when CIA 2's line last fell */
    uint8_t nmi_source;
    bool jammed;
    bool is_past_mark; /* the next instruction's has been dealt with */
    uint8_t port;      /* as written */
    uint8_t in_handler;
    uint16_t last_break;   /* its address */
    uint8_t breaks;        /* in a row, each a little past the last */
    uint8_t stack_quarter; /* of its page, at the last call */
    uint8_t descents;      /* quarters that it has gone down by, in this field */
    int16_t verdict; /* the last byte written to $D7FF, where test programs put theirs; or -1 */

    bool field_over, display_on;
    uint32_t field;
    unsigned fields_at_prompt;
    rt_cycle frame_start; /* a recent line 0, not after `now` */
    rt_slots slots;
    rt_cycle steal;        /* BA is high before this */
    rt_cycle stolen_until; /* the end of the latest steal */
    rt_buttons buttons;

    c64_vic vic;
    c64_cia cias[2];
    c64_sid sid;
    c64_banking banking;
    c64_drive drive;
    rt_watch watch;
    c64_rules rules;
    uint8_t colours[C64_MATRIX_BYTES];
    uint8_t by_handler[C64_RAM_BYTES];
    uint8_t ram[C64_RAM_BYTES];
    uint8_t cartridge[]; /* a snapshot has it only if it can be written */
} c64_state;

/* An access to a page whose pointer is NULL takes the slow path. */
typedef struct c64_page {
    const uint8_t *read;
    const uint8_t *code; /* the same, but for the KERNAL's traps */
    rt_location location;
    uint8_t first, count; /* the pages about it that are one stretch of memory */
} c64_page;

struct c64 {
    rt_machine machine;
    c64_state *state;
    rt_cycle deadline;     /* the processor may run at full speed until this */
    uint16_t instruction;  /* its address; kept up to date on the slow path only */
    uint32_t checked_from; /* a jump to here or above may find a routine missing */
    vic_timing timing;
    c64_page pages[C64_PAGES];
    uint8_t guards[C64_RAM_BYTES >> 8];
    uint16_t last_low_guarded; /* for stores to the zero page and the stack, which skip those */
    const uint8_t *video[4];   /* the VIC's four pages */
    uint16_t matrix, graphics, graphics_bytes; /* as guarded */
    bool is_ultimax;
    bool loads_low; /* the program starts itself by loading over the firmware's memory */
    bool has_old_cias, has_open_roms;
    rt_spin spin;
    m6502 spin_registers;
    c64_polls polls;
    c64_cartridge cartridge;
    c64_disk disk;
    uint8_t firmware[C64_FIRMWARE_BYTES];
    uint8_t trapped_kernal[C64_ROM_BYTES];
    uint8_t entries[2 * C64_ROM_BYTES]; /* whether Open ROMs has a routine at each address */
};

static inline rt_location c64_location(const c64 *board, uint16_t address)
{
    return board->pages[address / C64_PAGE_BYTES].location + address % C64_PAGE_BYTES;
}

static inline rt_location c64_instruction(const c64 *board)
{
    return c64_location(board, board->instruction);
}

static inline bool c64_is_firmware(rt_location location)
{
    return location - C64_AT_BASIC < C64_FIRMWARE_BYTES;
}

static inline rt_cycle c64_time(const c64 *board)
{
    return board->state->now - board->state->origin;
}

static inline uint32_t c64_field_cycles(const c64 *board)
{
    return board->machine.model->cycles_per_field;
}

/* Cycles since line 0 began. `time` is not long before now. */
static inline uint32_t c64_position(const c64 *board, rt_cycle time)
{
    uint32_t position = (uint32_t)(time - board->state->frame_start);
    return position < c64_field_cycles(board) ? position
                                              : (uint32_t)(time % c64_field_cycles(board));
}

static inline unsigned c64_line_at(const c64 *board, rt_cycle time)
{
    return c64_position(board, time) / board->timing.cycles;
}

/* The raster register turns to line 0 a cycle late. */
static inline unsigned c64_raster_at(const c64 *board, rt_cycle time)
{
    return c64_position(board, time) ? c64_line_at(board, time) : board->timing.lines - 1;
}

/* Brings the processor back to the run loop after this instruction. */
static inline void c64_attend(c64 *board)
{
    board->deadline = 0;
}

static inline void c64_schedule(c64 *board, unsigned slot, rt_cycle time)
{
    rt_slots_set(&board->state->slots, slot, time);
    board->deadline = RT_MIN(board->deadline, time - M6502_LONGEST_CYCLES);
}

static inline bool c64_irq_is_held(const c64_state *state)
{
    return c64_is_held_low(state->vic.line_out) || c64_is_held_low(state->cias[0].line);
}

static inline uint8_t vic_fetch(const c64 *board, unsigned address)
{
    return board->video[address / C64_PAGE_BYTES][address % C64_PAGE_BYTES];
}

/* memory.c */
void c64_map_memory(c64 *board);
void c64_map_video(c64 *board);
void c64_map_traps(c64 *board);
void c64_write_port(c64 *board, uint16_t address, uint8_t value);
uint8_t c64_byte_at(const c64 *board, rt_location location);
/* What memory holds. Not for registers. */
uint8_t c64_memory_byte(const c64 *board, uint16_t address);
void c64_note_context(const c64 *board, rt_context *context);

/* bus.c: the slow path. */
uint8_t c64_read(c64 *board, uint16_t address);
void c64_write(c64 *board, uint16_t address, uint8_t value);
/* Changes nothing. The raster registers read as on `line`. */
rt_cell c64_peek(const c64 *board, uint16_t address, unsigned line);
void c64_start_trace(c64 *board, rt_trace *trace);
const char *c64_register_name(uint32_t address);

/* ports.c */
extern const char *const c64_button_names[];
uint8_t c64_read_port(const c64 *board, unsigned chip, unsigned port);
void c64_on_port_write(c64 *board, unsigned chip);
void c64_set_buttons(c64 *board, rt_buttons buttons);

/* execute.c */
void c64_run_fast(c64 *board);
void c64_step_carefully(c64 *board);
void c64_take_interrupt(c64 *board, uint8_t source, rt_cycle requested);
/* As if by an RTS. */
void c64_return(c64 *board);

/* run.c */
const char *c64_run_field(c64 *board);
/* Until the field is over. */
void c64_run_processor(c64 *board);
/* One instruction, or an interrupt. */
void c64_run_instruction(c64 *board);
void c64_run_due(c64 *board, rt_cycle time);
void c64_sync_cia(c64 *board, unsigned chip, rt_cycle time);
void c64_schedule_cia(c64 *board, unsigned chip);
#define c64_stop(board, ...)                                                                       \
    (rt_machine_stop(&(board)->machine, __VA_ARGS__), (board)->state->field_over = true,           \
     c64_attend(board))

/* What to add to the reason for a crash. */
const char *c64_doubt_firmware(const c64 *board);

/* crash.c */
enum { C64_STACK_QUARTER = 64 };
/* After a BRK, which has gone to `handler`. */
void c64_check_break(c64 *board, uint16_t handler);
/* After a call that leaves the stack pointer in another quarter of its page. */
void c64_check_stack(c64 *board, uint8_t stack);

/* boot.c */
bool c64_recognises(const rt_file *file);
bool c64_boot(c64 *board, rt_heap *heap, const rt_media *media, rt_error *error);
bool c64_is_at_prompt(const c64 *board);

/* kernal.c */
void c64_prepare_kernal(c64 *board);
/* Adds what the boot has put in the vectors to the routines that may be jumped to. */
void c64_allow_vectors(c64 *board);
/* For a jump at or above `checked_from`. Returns where it should go. */
uint16_t c64_check_entry(c64 *board, uint16_t target);
/* For the byte that follows a TALK. */
uint8_t c64_meant_channel(const c64 *board, uint8_t sent);
/* Serves the trap that the processor has jammed on. False if it is a real jam. */
bool c64_serve_trap(c64 *board);
/* Where an interrupt that starts at `vector` is going, past the KERNAL. */
rt_location c64_handler_entry(const c64 *board, rt_location vector);
const char *c64_routine_name(const c64 *board, rt_location location);

#endif
