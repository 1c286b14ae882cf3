/* The Vectrex: what its parts share. docs/vectrex.md says what is modelled. */
#ifndef RT_MACHINES_VECTREX_VECTREX_H
#define RT_MACHINES_VECTREX_VECTREX_H

#include "cpu/m6809/m6809.h"
#include "machines/spin.h"
#include "machines/vectrex/via.h"
#include "machines/watch.h"

enum { VECTREX_HZ = 1500000, VECTREX_FIELD_CYCLES = 30000 };
enum { VECTREX_PICTURE_WIDTH = 512, VECTREX_PICTURE_HEIGHT = 640 };

/* Addresses. */
enum {
    VECTREX_CARTRIDGE_BYTES = 0xC000,
    VECTREX_RAM = 0xC800, /* and again, to $CFFF */
    VECTREX_RAM_BYTES = 0x400,
    VECTREX_VIA = 0xD000,
    VECTREX_VIA_AND_RAM = 0xD800,
    VECTREX_BIOS = 0xE000,
    VECTREX_BIOS_BYTES = 0x2000,
    VECTREX_PAGE_BYTES = 0x400,
    VECTREX_PAGES = 64,
};

/* Locations. The banks of the cartridge come last, each as large as a cartridge can be. */
enum {
    VECTREX_AT_RAM = 0,
    VECTREX_AT_VIA = VECTREX_RAM_BYTES,
    VECTREX_AT_NOTHING = VECTREX_AT_VIA + VECTREX_PAGE_BYTES,
    VECTREX_AT_BIOS = VECTREX_AT_NOTHING + VECTREX_PAGE_BYTES,
    VECTREX_AT_CARTRIDGE = VECTREX_AT_BIOS + VECTREX_BIOS_BYTES,
};

/* Port B. The mux is enabled by a 0. */
enum { VECTREX_MUX_OFF = 0x01, VECTREX_MUX_BITS = 0x07, VECTREX_COMPARE = 0x20 };
enum { VECTREX_MUX_Y = 0, VECTREX_MUX_OFFSET = 2, VECTREX_MUX_Z = 4 };
enum { VECTREX_SOUND_BITS = 0x18, VECTREX_SOUND_READ = 0x08, VECTREX_SOUND_WRITE = 0x10 };
enum { VECTREX_SOUND_REGISTERS = 16 };

/* The buttons of one controller. The second's follow. */
enum {
    VECTREX_UP = 0x01,
    VECTREX_DOWN = 0x02,
    VECTREX_LEFT = 0x04,
    VECTREX_RIGHT = 0x08,
    VECTREX_FIRST_BUTTON = 4, /* a shift */
    VECTREX_HALF = 0x100,
    VECTREX_QUARTER = 0x200,
    VECTREX_CONTROLLER_BITS = 10,
};

enum { VECTREX_VECTORS, VECTREX_MOVES, VECTREX_RAMP_WAIT }; /* counts */

/* A timer's ramp moves the beam from this long after its start, until its scale and this long. */
enum { VECTREX_RAMP_BEGINS = 2, VECTREX_RAMP_ENDS = 3, VECTREX_LATE_CYCLES = 2 };

#define VECTREX_FIRMWARE_CURE "add the Vectrex's BIOS with `rastertime firmware add FILE`"

/* The analogue side. A position is the sum of the speeds over the cycles of the ramp. */
typedef struct vectrex_beam {
    rt_cycle at; /* it is up to date until this cycle */
    rt_cycle ramp_from, ramp_until;
    int32_t x, y;
    int32_t dac, y_hold, offset, brightness;
    bool is_zeroed;
    bool is_unsafe; /* a rule has been broken in setting up the next ramp, or this one */
} vectrex_beam;

/* The last ramp, which is counted as a vector or a move once that is known. */
typedef struct vectrex_ramp {
    rt_cycle started;
    uint32_t scale;
    bool is_timed, is_uncounted, is_lit, is_unpolled;
} vectrex_ramp;

/* Instructions in a row that only pass time. */
typedef struct vectrex_padding {
    rt_cycle end;
    rt_location location;
    uint32_t cycles;
} vectrex_padding;

enum { VECTREX_PADDINGS = 4 };

/* Each moment is 0 if no gap is being measured from it. */
typedef struct vectrex_rules {
    rt_cycle dac_written;
    rt_cycle connected, charging; /* the mux to Y or to brightness; and its value too */
    rt_cycle ramp_started, ramp_padded_from;
    rt_cycle shift_accessed;
    vectrex_padding paddings[VECTREX_PADDINGS]; /* the latest first */
} vectrex_rules;

typedef enum vectrex_sleep { VECTREX_AWAKE, VECTREX_IN_SYNC, VECTREX_IN_CWAI } vectrex_sleep;

typedef struct vectrex_state {
    m6809 cpu;
    rt_cycle now;
    rt_cycle field_start, field_end;
    uint32_t field, pad_reads;
    uint32_t period;       /* that the program has set, or 0 */
    bool is_paced;         /* the field began as the program restarted timer 2 */
    bool was_ended;        /* and so did the next */
    bool has_restart;      /* the last load of timer 2 was a period */
    bool restarts_blindly; /* and no wait came before it */
    rt_cycle looked;       /* at the flags, or at timer 2 */
    uint8_t sleep, bank;
    bool has_read_count; /* a handler has read timer 2's high byte since its last load */

    via via;
    uint8_t sound_register, sound[VECTREX_SOUND_REGISTERS];
    uint32_t buttons;
    int16_t sticks[4]; /* as the mux numbers their axes */
    vectrex_beam beam;
    vectrex_ramp ramp;
    vectrex_rules rules;

    rt_watch watch;
    bool by_handler[VECTREX_RAM_BYTES]; /* written by one */
    uint8_t memory[];                   /* of which only the RAM is state */
} vectrex_state;

/* The stroke that is being drawn. There is none while its `cycles` are 0. */
typedef struct vectrex_pen {
    rt_stroke stroke;
    int32_t x_speed, y_speed, brightness;
} vectrex_pen;

typedef struct vectrex {
    rt_machine machine;
    unsigned banks;
    uint32_t bank_bytes; /* that the file fills */
    bool has_bios, is_booting;

    /* What follows from the state. */
    uint32_t pages[VECTREX_PAGES]; /* add an address to get a location */
    uint32_t slow_bytes;           /* from the VIA on, that a read cannot take from memory */
    bool watches_stores;
    rt_cycle deadline; /* of the fast loop */
    rt_cycle irq_due;  /* the line is high before then; 0 if it is low */
    uint16_t instruction;

    rt_spin spin;
    m6809 spin_cpu;
    uint8_t traced_flags; /* that a trace is made to see in the IFR */
    uint8_t flags_input;  /* the RT_INPUT_ that it takes the IFR for */
    bool has_drawn;       /* in this field */
    vectrex_pen pen;
} vectrex;

/* The state follows the board, so that the fast loop finds both from one register. */
RT_INLINE vectrex_state *vectrex_state_of(const vectrex *board)
{
    return (vectrex_state *)(board + 1);
}

RT_INLINE rt_location vectrex_location(const vectrex *board, uint16_t address)
{
    return board->pages[address / VECTREX_PAGE_BYTES] + address;
}

RT_INLINE const uint8_t *vectrex_bytes(const vectrex *board, uint16_t address)
{
    return &vectrex_state_of(board)->memory[vectrex_location(board, address)];
}

RT_INLINE bool vectrex_is_ram(uint16_t address)
{
    return (uint16_t)(address - VECTREX_RAM) < 2 * VECTREX_RAM_BYTES;
}

static inline rt_location vectrex_instruction(const vectrex *board)
{
    return vectrex_location(board, board->instruction);
}

static inline bool vectrex_is_bios(rt_location location)
{
    return location - VECTREX_AT_BIOS < VECTREX_BIOS_BYTES;
}

static inline bool vectrex_is_drawing(const vectrex *board)
{
    return board->machine.picture || board->machine.video;
}

/* Ends the fast loop after this instruction. */
static inline void vectrex_attend(vectrex *board)
{
    board->deadline = 0;
}

#define vectrex_stop(board, ...)                                                                   \
    (rt_machine_stop(&(board)->machine, __VA_ARGS__), vectrex_attend(board))

/* boot.c */
bool vectrex_recognises(const rt_file *file);
/* Makes a board with the cartridge in it, and then takes it to the first instruction. */
vectrex *vectrex_load(rt_heap *heap, const rt_media *media, rt_error *error);
bool vectrex_boot(vectrex *board, rt_heap *heap, const rt_media *media, rt_error *error);

/* bios.c */
/* The routine that starts at an address, or NULL. */
const char *vectrex_routine_at(uint32_t address);
void vectrex_stop_for_bios(vectrex *board, uint16_t address, bool is_call);

/* memory.c */
void vectrex_map_memory(vectrex *board);
/* Follows the VIA's interrupt line and PB6. */
void vectrex_follow_lines(vectrex *board);
void vectrex_start_trace(vectrex *board, rt_trace *trace);
const char *vectrex_register_name(uint32_t address);

/* io.c. Each access is on the cycle that the state's clock has just counted. */
uint8_t vectrex_read_slowly(vectrex *board, uint16_t address);
void vectrex_write_slowly(vectrex *board, uint16_t address, uint8_t value);
/* What a read would give from this VIA, which it changes. */
uint8_t vectrex_read_via(const vectrex_state *state, via *chip, via_register which);
void vectrex_set_buttons(vectrex *board, uint32_t buttons);
void vectrex_count_ramp(vectrex *board);

/* beam.c and picture.c */
/* Comes before any change to what steers the beam or, while it is drawn, to what blanks it. */
void vectrex_draw_beam(vectrex *board, rt_cycle until);
/* After a change to what drives PB7. */
void vectrex_aim_ramp(vectrex_state *state);
void vectrex_end_stroke(vectrex *board);
/* Marks the ramp that is being set up, or else the last. */
void vectrex_mark_unsafe(vectrex *board, bool is_next);
void vectrex_paint(vectrex *board, const rt_stroke *stroke, unsigned brightness);
void vectrex_end_picture(vectrex *board);

/* rules.c */
void vectrex_check_dac(vectrex *board, bool changes);
void vectrex_check_mux(vectrex *board, unsigned old, unsigned mux);
void vectrex_check_shift(vectrex *board);
/* Something other than a port has been written that must wait for the ramp's end. */
void vectrex_check_after_ramp(vectrex *board);
void vectrex_note_padding(vectrex *board, unsigned cycles);

/* execute.c */
void vectrex_run_fast(vectrex *board);
void vectrex_take_interrupt(vectrex *board);

/* marks.c */
/* False if the program cannot go on. */
bool vectrex_on_mark(vectrex *board);

/* run.c */
void vectrex_leave_handler(vectrex *board, uint32_t slot);

/* Timer 2 is about to be started with this count. */
void vectrex_restart_period(vectrex *board, uint32_t count);
void vectrex_note_pad_read(vectrex *board);
/* Runs to the next event. */
void vectrex_step(vectrex *board);
const char *vectrex_run_field(vectrex *board);

#endif
