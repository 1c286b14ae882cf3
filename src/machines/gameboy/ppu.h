/* The PPU's timing: modes, LY, STAT and its interrupt, and the locks on video memory.
 *
 * Nothing is ticked. The beam's position is a function of the clock, and the length of mode 3 is
 * worked out when something asks, from SCX, the window and the objects on the line, as Pan Docs'
 * "Rendering" gives it. A line's dot 0 is the moment LY changes; timing.h has the other moments.
 *
 * A line's length is fixed when its mode 3 begins, but for a window that is moved or switched
 * before the beam reaches it. Switching objects or changing their size in mode 3 counts from the
 * next line. draw.c makes the pixels.
 *
 * The window's row is met only while the window is on, and stays met if it is then switched off.
 * Pan Docs' "Window behavior" differs on both; SameBoy 1.0.3 does not. The OAM scan's interrupt is
 * a pulse, as gbmicrotest shows, not the level that Pan Docs describes. */
#ifndef RT_MACHINES_GAMEBOY_PPU_H
#define RT_MACHINES_GAMEBOY_PPU_H

#include "core/clock.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct gameboy gameboy;

enum {
    GB_WIDTH = 160,
    GB_HEIGHT = 144,
    GB_LINES = 154,
    GB_LINE_DOTS = 456,
    GB_FIELD_DOTS = GB_LINES * GB_LINE_DOTS,
    GB_VISIBLE_DOTS = GB_HEIGHT * GB_LINE_DOTS,
    GB_DRAW_DOT = 84, /* mode 3 begins, to within an M-cycle */
    GB_FIRST_PIXEL_DOT = GB_DRAW_DOT + 12,
    GB_OBJECTS = 40,
    GB_LINE_OBJECTS = 10,
    GB_PALETTE_BYTES = 64,
};

typedef struct gb_beam {
    unsigned line, dot;
    rt_cycle line_start;
} gb_beam;

typedef struct gb_ppu {
    rt_cycle origin;     /* when line 0 starts; it moves on a field as each VBlank begins */
    rt_cycle first_line; /* the start of the line on which the LCD was switched on */
    bool frozen_match;   /* the LYC flag, while the LCD is off */

    bool window_reached;       /* WY was met on a line before... */
    unsigned window_unsettled; /* ...this one; the rest go by the registers as they are */

    /* The line whose mode 3 had begun when a register that shapes it was written. */
    rt_cycle fixed_line;
    unsigned fixed_length, fixed_window; /* in dots: without the window, and the window's */

    bool objects_known;
    uint64_t objects_on[GB_HEIGHT]; /* a bit for each object that covers the line */

    uint8_t palettes[2][GB_PALETTE_BYTES]; /* background, objects */

    /* How far draw.c has got. */
    rt_cycle drawn_line;
    unsigned drawn_x, window_row;
    bool window_drawn, window_wraps;
} gb_ppu;

/* The LCD must be on. */
static inline gb_beam gb_beam_at(const gb_ppu *ppu, rt_cycle time)
{
    uint32_t position = (uint32_t)(time - ppu->origin) + (time < ppu->origin ? GB_FIELD_DOTS : 0);
    unsigned dot = position % GB_LINE_DOTS;
    return (gb_beam){position / GB_LINE_DOTS, dot, time - dot};
}

void gb_ppu_start(gameboy *gb, unsigned line, unsigned dot);

uint8_t gb_ppu_read_ly(const gameboy *gb, rt_cycle *stable_until);
uint8_t gb_ppu_read_stat(gameboy *gb, rt_cycle *stable_until);
void gb_ppu_write(gameboy *gb, unsigned reg, uint8_t value);

bool gb_vram_locked(gameboy *gb, bool writing);
bool gb_palettes_locked(gameboy *gb);
bool gb_oam_locked(gameboy *gb, bool writing);
void gb_ppu_write_oam(gameboy *gb, unsigned offset, const uint8_t *bytes, size_t count,
                      rt_cycle time);

/* The start of the first HBlank after `time`. */
rt_cycle gb_ppu_next_hblank(gameboy *gb, rt_cycle time);
bool gb_ppu_in_hblank(gameboy *gb);

void gb_ppu_on_field(gameboy *gb, rt_cycle time);
void gb_ppu_on_stat(gameboy *gb, rt_cycle time);
void gb_ppu_on_interrupt_write(gameboy *gb); /* to IE or IF */

/* For draw.c. */
uint64_t gb_ppu_objects(gameboy *gb, unsigned line); /* a bit for each that the scan finds */
bool gb_ppu_window_shows(const gameboy *gb, unsigned line);
/* On a DMG, a window in the last column starts too late to show, and fills the next line. */
bool gb_ppu_window_wraps(const gameboy *gb, unsigned line);
/* Its screen column. With WX at 0 it starts before the fine scroll, and is moved by that. */
int gb_ppu_window_left(const gameboy *gb);
/* The dots by which objects that start left of screen column `x` hold up the line. */
unsigned gb_ppu_object_delay(gameboy *gb, unsigned line, unsigned x);

/* Draws what the beam has passed by `time`. */
void gb_draw_until(gameboy *gb, rt_cycle time);
void gb_draw_blank(gameboy *gb);

#endif
