/* The SAM Coupé: what its parts share. */
#ifndef RT_MACHINES_SAM_SAM_H
#define RT_MACHINES_SAM_SAM_H

typedef struct sam sam;

#include "cpu/z80/z80.h"
#include "machines/sam/contention.h"
#include "machines/sam/disk.h"
#include "machines/sam/drive.h"
#include "machines/sam/rules.h"
#include "machines/spin.h"

/* A location is a page's number times its size, and an offset. */
enum {
    SAM_PAGE_BYTES = 0x4000,
    SAM_SECTIONS = 4,
    SAM_RAM_PAGES = 32,
    SAM_ROM_PAGE = 32,   /* and the next */
    SAM_EMPTY_PAGE = 34, /* reads $FF; its first location stands for the time spent paging */
    SAM_SPOIL_PAGE = 35, /* takes the writes that change nothing */
    SAM_EXTERNAL_PAGE = 64,
    SAM_PAGES = 128,
    SAM_AT_ROM = SAM_ROM_PAGE * SAM_PAGE_BYTES,
    SAM_ROM_BYTES = 2 * SAM_PAGE_BYTES,
    SAM_AT_PAGING = SAM_EMPTY_PAGE * SAM_PAGE_BYTES,
};

enum {
    SAM_LEPR = 0x80,
    SAM_HEPR = 0x81,
    SAM_DRIVE_PORTS = 0xE0,
    SAM_CLUT = 0xF8,   /* read: LPEN, and HPEN with A8 */
    SAM_STATUS = 0xF9, /* write: LINE */
    SAM_LMPR = 0xFA,
    SAM_HMPR = 0xFB,
    SAM_VMPR = 0xFC,
    SAM_MIDI = 0xFD,
    SAM_BORDER = 0xFE,     /* read: the keyboard */
    SAM_ATTRIBUTES = 0xFF, /* write: sound */
};
enum { SAM_PAGE_BITS = 0x1F, SAM_RAM_0 = 0x20, SAM_ROM_1 = 0x40, SAM_PROTECT = 0x80 }; /* LMPR */
enum { SAM_EXTERNAL = 0x80, SAM_SCREEN_IS_OFF = 0x80 }; /* HMPR; BORDER */
enum { SAM_IRQ_FRAME, SAM_IRQ_LINE };
enum { SAM_STATUS_LINE = 0x01, SAM_STATUS_FRAME = 0x08 };
enum { SAM_VIDEO_REGISTERS, SAM_VIDEO_SCREEN, SAM_VIDEO_PALETTE };
enum { SAM_MARGIN = 16 }; /* of border in the picture, in lines and in T-states */
enum { SAM_COLOURS = 16, SAM_PICTURE_WIDTH = 576, SAM_PICTURE_HEIGHT = 448 };
enum { SAM_FILTER_BYTES = 256 };

#define SAM_FIRMWARE_CURE                                                                          \
    "add the SAM's ROM with `rastertime firmware add FILE`, or install SimCoupe"

typedef struct sam_state {
    z80 cpu;
    z80_rest rest;
    uint32_t t;           /* in the field */
    uint32_t unhindered;  /* what `t` would be with no waits since they were last reported */
    rt_cycle field_start; /* the time at which `t` was 0; it wraps in the first field */
    uint32_t field;
    uint32_t drawn; /* the picture is done up to this `t` */
    bool is_asleep, in_handler, display_on, is_past_mark;

    bool in_repeat;     /* the handler has been entered before for this request */
    bool has_own_stack; /* a handler has loaded SP, and not yet enabled interrupts */

    uint8_t lmpr, hmpr, vmpr, lepr, hepr, line, border;
    uint8_t held_pens[2]; /* LPEN and HPEN as the screen went off */
    uint8_t clut[SAM_COLOURS];
    rt_buttons buttons;
    sam_drive drive;

    rt_watch watch;
    sam_rules rules;
    uint8_t by_handler[SAM_PAGES * SAM_PAGE_BYTES / 8]; /* a bit for each location written by one */
    uint8_t memory[];
} sam_state;

typedef struct sam_sections {
    uint32_t read[SAM_SECTIONS], write[SAM_SECTIONS]; /* add an address to get a location */
    uint32_t waits[SAM_SECTIONS];                     /* SAM_EIGHTS if it is contended, else 0 */
} sam_sections;

struct sam {
    rt_machine machine;
    sam_state *state;
    sam_disk disk;
    bool has_rom;
    uint32_t missing_rom_bytes;
    bool is_booting; /* the ROM is on its way to the program */
    unsigned pages;
    uint8_t
        homes[SAM_PAGES]; /* one more than the section that each page's newest code ran in, or 0 */

    /* What follows from the state. */
    sam_sections sections;
    const sam_band *bands;
    /* A write is looked at if it is to the screen, and the beam is near: sam_is_near_beam. */
    uint32_t screen, screen_bytes, near_from, near_cycles;
    uint8_t filter[SAM_FILTER_BYTES]; /* accesses with these low bytes are looked at */

    uint32_t deadline;  /* of the fast loop, by the bus clock */
    uint32_t pulse_end; /* until then, enabling interrupts needs attention */
    uint16_t instruction;

    rt_spin spin;
    sam_pattern pattern; /* of the pass being watched, and how it began */
    z80 spin_cpu;
    z80_rest spin_rest;
    uint32_t spin_nominal; /* its cycles, without waits */
    uint32_t spin_retry;   /* no pass is watched before this `t` */
    unsigned laps;

    sam_band all_bands[SAM_LOADS][SAM_BANDS];
};

/* The state follows the board, so that the fast loop finds both from one register. */
RT_INLINE sam_state *sam_state_of(sam *board)
{
    return (sam_state *)(board + 1);
}

static inline rt_cycle sam_time(const sam *board)
{
    return board->state->field_start + board->state->t;
}

RT_INLINE rt_location sam_location(const sam *board, uint16_t address)
{
    return board->sections.read[address / SAM_PAGE_BYTES] + address;
}

RT_INLINE uint32_t sam_waits(const sam *board, uint16_t address)
{
    return board->sections.waits[address / SAM_PAGE_BYTES];
}

RT_INLINE bool sam_handler_wrote(const sam_state *state, rt_location location)
{
    return state->by_handler[location / 8] >> location % 8 & 1;
}

static inline uint8_t sam_memory_byte(const sam *board, uint16_t address)
{
    return board->state->memory[sam_location(board, address)];
}

static inline rt_location sam_instruction(const sam *board)
{
    return sam_location(board, board->instruction);
}

static inline bool sam_is_ram(rt_location location)
{
    return location - SAM_AT_ROM >= (SAM_EXTERNAL_PAGE - SAM_ROM_PAGE) * SAM_PAGE_BYTES;
}

static inline bool sam_is_hpen(uint16_t port)
{
    return (port & 0x1FF) == (0x100 | SAM_CLUT);
}

/* From 1 to 4. */
static inline unsigned sam_mode(const sam_state *state)
{
    return (state->vmpr >> 5 & 3) + 1U;
}

static inline bool sam_is_screen_off(const sam_state *state)
{
    return state->border & SAM_SCREEN_IS_OFF && sam_mode(state) >= 3;
}

/* In modes 3 and 4 the beam takes three T-states for each byte of a row, borders included. */
RT_INLINE bool sam_is_near_beam(const sam *board, rt_location location, uint32_t t)
{
    uint32_t offset = location - board->screen;
    return RT_UNLIKELY(offset < board->screen_bytes) &&
           RT_UNLIKELY(t - offset * 3 - board->near_from < board->near_cycles);
}

/* The stack pointer as events give it. A handler's own stack is put out of reach of the return
 * addresses that it would seem to have given up. */
RT_INLINE uint32_t sam_stack(const sam_state *state, uint16_t sp)
{
    bool is_apart = RT_UNLIKELY(state->has_own_stack) && sp > state->watch.return_stack;
    return is_apart ? sp + 4U * Z80_PORTS : sp ? sp : Z80_PORTS;
}

/* Ends the fast loop after this instruction. */
static inline void sam_attend(sam *board)
{
    board->deadline = 0;
}

/* Reports the waits since the last report, as if they had all just happened. It comes before every
 * other event, so each wait goes to the call path that it held up. */
RT_INLINE void sam_report_waits(sam *board, rt_cycle now, uint32_t waits)
{
    if (waits)
        rt_emit(board->machine.observer,
                (rt_event){.kind = RT_EVENT_STOLEN, .cycle = now - waits, .value = waits});
}

/* The machine, ready to report something. */
static inline rt_machine *sam_settle(sam *board)
{
    sam_report_waits(board, sam_time(board), board->state->t - board->state->unhindered);
    board->state->unhindered = board->state->t;
    return &board->machine;
}

/* boot.c */
bool sam_boot(sam *board, rt_heap *heap, const rt_media *media, rt_error *error);

/* memory.c */
void sam_map_memory(sam *board);
/* Comes before a write, if the filter, the beam or a handler asks for it. */
void sam_note_write(sam *board, uint16_t address, rt_location location, uint8_t value);
void sam_report_missing_rom(sam *board, uint16_t address);
void sam_start_trace(sam *board, rt_trace *trace);
z80_decoded sam_decode(const sam *board, uint16_t address);
void sam_note_context(const sam *board, rt_context *context);

/* ports.c */
/* The source that is asking for an interrupt at `t`, or -1; and when that next may change. */
int sam_source_at(const sam_state *state, uint32_t t, uint32_t *until);
rt_cell sam_peek_port(const sam *board, uint16_t port);
uint8_t sam_read_port(sam *board, uint16_t port);
/* `started` is the `t` at which the instruction did. */
void sam_write_port(sam *board, uint16_t port, uint8_t value, uint32_t started);
const char *sam_register_name(uint32_t address);

/* keyboard.c */
extern const char *const sam_button_names[];
/* The eight columns, low for a key that is down in a row that `lines` selects. */
uint8_t sam_read_keys(rt_buttons buttons, uint8_t lines);

/* screen.c */
void sam_map_screen(sam *board);
/* Brings the picture, if there is one, up to `t`. */
void sam_draw(sam *board, uint32_t t);
/* The row that shows a location, or -1. */
int sam_row_of(const sam *board, rt_location location);
/* When in the field the beam fetches it. */
uint32_t sam_shown_at(const sam *board, rt_location location);
/* What the ASIC last fetched: the ATTRIBUTES port, and the lowest bit of the colour being shown. */
uint8_t sam_attributes(const sam *board, uint32_t t, unsigned *colour);
void sam_note_screen_write(sam *board, rt_location location, uint8_t value);
void sam_log_video(sam *board, unsigned part, uint32_t address, uint8_t value);
void sam_end_screen_field(sam *board);

/* execute.c and careful.c */
void sam_run_fast(sam *board);
void sam_step_carefully(sam *board);
void sam_take_interrupt(sam *board, unsigned source);

/* marks.c */
void sam_on_mark(sam *board, uint8_t code);

/* crash.c */
/* Whether the program cannot go on at an instruction that has not run before. If so, it is stopped.
 */
bool sam_check_crash(sam *board, uint8_t code);
/* At a call that is deeper than many before it. */
void sam_check_stack(sam *board, uint16_t sp);
uint32_t sam_vector_of(const rt_machine *machine, unsigned source);

/* run.c */
#define sam_stop(board, ...) (rt_machine_stop(&(board)->machine, __VA_ARGS__), sam_attend(board))
void sam_leave_handler(sam *board, uint32_t slot);
/* Runs one instruction, interrupt or spell of sleep. At the end of a field, call sam_end_field. */
void sam_step(sam *board);
const char *sam_end_field(sam *board);
const char *sam_run_field(sam *board);

#endif
