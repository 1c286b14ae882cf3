/* The VIC-II, after Christian Bauer's "The MOS 6567/6569 video controller", and fitted to
 * VICE-testprogs' VICII tests. Pixels follow the 6569. The VSP crash is not imitated.
 * Where those tests differ from the article, they win: in the cycles of the sprites' fetches on the
 * 6567R8, of their expansion and counters, and of the border's checks; and in the light pen.
 *
 * Cycles of a line count from 0, one less than in Bauer's article. The clock starts with line 0.
 * The chip catches up when it is touched, a span of a line at a time, over which its registers
 * are constant. Pixels follow some way behind, and only when someone can tell: they count eight to
 * a cycle on the same clock. */
#ifndef RT_MACHINES_C64_VIC_H
#define RT_MACHINES_C64_VIC_H

#include "machines/c64/cia.h"

typedef struct c64 c64;

enum {
    VIC_X_HIGH = 0x10,
    VIC_CONTROL_1,
    VIC_RASTER,
    VIC_PEN_X,
    VIC_PEN_Y,
    VIC_SPRITE_ENABLE,
    VIC_CONTROL_2,
    VIC_EXPAND_Y,
    VIC_MEMORY,
    VIC_REQUESTS,
    VIC_ENABLES,
    VIC_PRIORITY,
    VIC_MULTICOLOUR,
    VIC_EXPAND_X,
    VIC_SPRITE_HITS,
    VIC_GRAPHICS_HITS,
    VIC_BORDER,
    VIC_BACKGROUND,
    VIC_SPRITE_MULTICOLOUR = 0x25,
    VIC_SPRITE_COLOUR = 0x27,
    VIC_REGISTERS = 0x2F,
    VIC_MIRROR = 0x40,
};

enum {
    VIC_SCROLL = 7,
    VIC_25_ROWS = 8,
    VIC_DISPLAY = 0x10,
    VIC_BITMAP = 0x20,
    VIC_EXTENDED = 0x40,
    VIC_NINTH_BIT = 0x80
};
enum { VIC_40_COLUMNS = 8, VIC_MULTI = 0x10 };
enum { VIC_ON_RASTER = 1, VIC_ON_GRAPHICS_HIT = 2, VIC_ON_SPRITE_HIT = 4, VIC_ON_PEN = 8 };

enum {
    VIC_SPRITES = 8,
    VIC_SPRITE_LINES = 21,
    VIC_COLUMNS = 40,
    VIC_ROWS = 25,
    VIC_FIRST_BADLINE = 0x30,
    VIC_LAST_BADLINE = 0xF7,
    VIC_MOST_LINES = 312,
    VIC_FEWEST_LINES = 262,
    VIC_PICTURE_WIDTH = 384,
};

/* Cycles of a line. */
enum {
    VIC_AT_BADLINE_HOLD = 11,
    VIC_AT_ROW_START = 13,
    VIC_AT_MATRIX = 14,
    VIC_AT_GRAPHICS = 15,
    VIC_AT_BADLINE_END = 54,
    VIC_AT_EXPANSION = 55,
    VIC_AT_ROW_END = 57,
    VIC_WARNING_CYCLES = 3, /* for which BA is low before the bus is taken */
    VIC_SPRITE_CYCLES = 19, /* from the first sprite's warning to the end of the last one's fetch */
};

/* Pixels of a line. */
enum {
    VIC_X_ORIGIN = 100,
    VIC_X_COUNTS = 512,
    VIC_REPEATED_X = 0x188, /* a longer line than that counts the eight before this twice */
    VIC_FIRST_COLUMN = VIC_X_ORIGIN + 24,
    VIC_PICTURE_LEFT = VIC_FIRST_COLUMN - 32
};

typedef struct vic_timing {
    unsigned cycles, lines;
    unsigned sprite_check;   /* the cycle in which sprite DMA first starts, and BA with it */
    unsigned sprite_display; /* the one in which they are switched on and off */
    unsigned blank_line;     /* with which a field starts */
    unsigned first_line;     /* of the picture */
} vic_timing;

/* A sprite's shift register, as it is at the pixel `at`. */
typedef struct vic_shifter {
    rt_cycle at;
    uint32_t bits;
    uint8_t pixel;
    bool holds_pixel, holds_pair; /* the flip-flops of expansion and multicolour */
} vic_shifter;

/* One line of a sprite. It is shown if its X comes up between `from` and `until`. */
typedef struct vic_row {
    rt_cycle from, until;
    rt_cycle halt;       /* when the next fetch stops it */
    vic_shifter shifter; /* `at` is RT_NEVER if it is not shown */
    bool is_under_way;   /* the shifter has been run past its start */
} vic_row;

typedef struct vic_sprite {
    uint8_t counter, base; /* MC and MCBASE */
    uint8_t pointer;
    uint8_t latest; /* of its rows */
    vic_row rows[2];
} vic_sprite;

/* Eight pixels of graphics, as fetched. */
typedef struct vic_cell {
    uint8_t bits, code, colour, scroll;
} vic_cell;

typedef struct c64_vic {
    rt_cycle line_start;
    rt_cycle control_written; /* when control 1 last was */
    rt_cycle held_since;      /* by this badline */
    unsigned line;
    unsigned cycle; /* the next to run; the line's length once it has all been */
    uint8_t registers[VIC_MIRROR];
    uint8_t last_control; /* before that write */
    uint16_t bank;
    uint8_t starts[256]; /* the sprites that have each Y */

    bool badlines_on, is_bad, is_idle;
    bool row_was_idle;      /* in the latest cycle's fetch */
    uint16_t counter, base; /* VC and VCBASE */
    uint8_t row, column;    /* RC and VMLI */
    uint8_t codes[VIC_COLUMNS + 1], colours[VIC_COLUMNS + 1];

    uint8_t fetching, showing, advancing; /* a bit a sprite; the last is the expansion flip-flop */
    vic_sprite sprites[VIC_SPRITES];
    rt_cycle started[VIC_SPRITES]; /* when each last began to be fetched */

    bool border_above, border_wanted; /* the vertical flip-flop, and what it takes at the edge */
    rt_cycle border_opens, border_closes; /* pixels */
    bool was_open;                        /* in this field */

    rt_cycle drawn;  /* pixels before this are done */
    uint8_t drawing; /* the sprites with rows that may not be */
    uint8_t mode;    /* as the pixels have it */
    vic_cell cells[VIC_COLUMNS], last_cell;
    rt_cycle pairs_from; /* the pixel at which multicolour last came on */

    c64_line line_out;
    bool pen_is_down;
    rt_cycle pen_frame; /* in which it last fired */
} c64_vic;

static inline unsigned vic_compare_line(const c64_vic *vic)
{
    return vic->registers[VIC_RASTER] | (vic->registers[VIC_CONTROL_1] & VIC_NINTH_BIT) << 1U;
}

/* vic.c */
void vic_start(c64 *board);
/* Through the first half of the cycle `time`, which is all that an access in it sees. */
void vic_run(c64 *board, rt_cycle time);
/* What the chip has just fetched, which is what an unconnected address reads as. */
uint8_t vic_bus_value(c64 *board);

/* steal.c */
void vic_foresee_steal(c64 *board);
/* Holds a read until the bus is free. True if it was not. */
bool vic_hold_processor(c64 *board);

/* vic_registers.c */
uint8_t vic_peek(const c64 *board, unsigned reg, unsigned line);
/* For all but the two that hold the raster. */
uint8_t vic_read(c64 *board, unsigned reg);
void vic_write(c64 *board, unsigned reg, uint8_t value);
void vic_set_bank(c64 *board, uint16_t bank);
void vic_set_pen(c64 *board, bool is_down);
void vic_request(c64 *board, unsigned sources, rt_cycle time);
void vic_on_raster(c64 *board, rt_cycle time);
void vic_on_hit_watch(c64 *board, rt_cycle time);
void vic_on_held_pen(c64 *board, rt_cycle time);

/* sprites.c */
void vic_place_row(const c64 *board, unsigned sprite, vic_row *row, rt_cycle from);
/* The next pixels of a row, as two planes with the first pixel in the top bit. */
typedef struct vic_pixels {
    uint64_t high, low;
} vic_pixels;
vic_pixels vic_shift_row(const c64_vic *vic, unsigned sprite, vic_row *row, rt_cycle until);
void vic_collide(c64 *board, rt_cycle until);
/* The columns of this line whose graphics a sprite may yet hit. */
uint64_t vic_columns_at_risk(const c64_vic *vic);

/* pixels.c */
enum { VIC_PIXEL_LAG = 4 };  /* an access finds the pixels this far behind its cycle */
enum { VIC_MODE_PAIRS = 1 }; /* with VIC_MULTI, VIC_BITMAP and VIC_EXTENDED */
void vic_draw(c64 *board, rt_cycle until);
/* Where the graphics are foreground, in up to 56 pixels, with the first in the top bit. */
uint64_t vic_foreground(const c64_vic *vic, rt_cycle pixel, unsigned count);

#endif
