/* The PPU's timing. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

/* Dots within a line. */
enum {
    SETTLED_DOT = 4,   /* STAT's mode and LYC flag follow LY */
    SCAN_END_DOT = 80, /* reads of VRAM are locked, and for one M-cycle writes to OAM are not */
    HBLANK_DOT = 253,  /* at the earliest */
    LATEST_HBLANK_DOT = HBLANK_DOT + 7 + 6 + 11 * GB_LINE_OBJECTS + 2,
    FIRST_LINE_DELAY = 2, /* of the line on which the LCD is switched on */
    WINDOW_DOTS = 6,
    OBJECT_DOTS = 6,
    /* On the last line LY soon reads 0, and LYC is compared with both values in turn. */
    LAST_LINE = GB_LINES - 1,
    LAST_LINE_MATCH_END_DOT = 8,
    LAST_LINE_ZERO_DOT = 12,
};

/* When each condition starts to request an interrupt. The OAM scan's is a pulse as LY changes,
 * line 144 included, and comes later on line 0. */
enum {
    VBLANK_IRQ_DOT = 2,
    MATCH_IRQ_DOT = 2,
    ZERO_MATCH_IRQ_DOT = 10,
    FIRST_SCAN_IRQ_DOT = 2,
    SCAN_IRQ_DOTS = 4,
    HBLANK_IRQ_DELAY = 1,
};

enum { LAST_WINDOW_X = 166, LAST_OBJECT_X = 167 };

/* Mode 3 */

static void find_objects(gameboy *gb)
{
    gb_ppu *ppu = &gb->state.ppu;
    const uint8_t *oam = gb_oam(gb);
    int height = gb_io(gb)[GB_LCDC] & GB_LCDC_TALL_OBJECTS ? 16 : 8;
    memset(ppu->objects_on, 0, sizeof ppu->objects_on);
    for (size_t object = 0; object < GB_OBJECTS; object++) {
        int top = oam[object * 4] - 16;
        for (int line = RT_MAX(top, 0); line < RT_MIN(top + height, GB_HEIGHT); line++)
            ppu->objects_on[line] |= UINT64_C(1) << object;
    }
    ppu->objects_known = true;
    ppu->delay_key = 0;
}

uint64_t gb_ppu_objects(gameboy *gb, unsigned line)
{
    if (!gb->state.ppu.objects_known)
        find_objects(gb);
    uint64_t covering = gb->state.ppu.objects_on[line];
    uint64_t too_many = covering;
    for (unsigned count = 0; too_many && count < GB_LINE_OBJECTS; count++)
        too_many &= too_many - 1;
    return covering ^ too_many;
}

static bool window_reached(const gameboy *gb, unsigned line)
{
    const uint8_t *io = gb_const_io(gb);
    return gb->state.ppu.window_reached ||
           (io[GB_LCDC] & GB_LCDC_WINDOW && io[GB_WY] >= gb->state.ppu.window_unsettled &&
            io[GB_WY] <= line);
}

bool gb_ppu_window_shows(const gameboy *gb, unsigned line)
{
    const uint8_t *io = gb_const_io(gb);
    return io[GB_LCDC] & GB_LCDC_WINDOW && io[GB_WX] <= LAST_WINDOW_X && window_reached(gb, line);
}

unsigned gb_ppu_object_delay(gameboy *gb, unsigned line, unsigned x)
{
    const uint8_t *io = gb_io(gb);
    /* A Game Boy Color fetches objects even when they are switched off. */
    if (!(io[GB_LCDC] & GB_LCDC_OBJECTS) && !gb->is_cgb)
        return 0;
    uint64_t objects = gb_ppu_objects(gb, line);
    /* Each tile is waited for once, by the leftmost object that starts in it. */
    enum { TILES = 24 };
    uint8_t waits[2 * TILES] = {0};
    unsigned window_x = gb_ppu_window_shows(gb, line) ? io[GB_WX] + 1U : UINT8_MAX;
    unsigned delay = 0;
    for (; objects; objects &= objects - 1) {
        unsigned left = gb_oam(gb)[rt_lowest_bit(objects) * 4 + 1];
        if (left > LAST_OBJECT_X || left > x + 8)
            continue;
        unsigned pixel = left >= window_x ? TILES * 8 + left - window_x : left + (io[GB_SCX] & 7);
        unsigned wait = left ? 5 - RT_MIN(pixel % 8, 5) : 5;
        delay += OBJECT_DOTS + (wait > waits[pixel / 8] ? wait - waits[pixel / 8] : 0);
        waits[pixel / 8] = (uint8_t)RT_MAX(wait, waits[pixel / 8]);
    }
    return delay;
}

static unsigned length_without_window(gameboy *gb, gb_beam beam)
{
    unsigned scroll = gb_io(gb)[GB_SCX] & 7;
    if (beam.line_start == gb->state.ppu.first_line)
        return scroll + FIRST_LINE_DELAY; /* it has no OAM scan */
    gb_ppu *ppu = &gb->state.ppu;
    const uint8_t *io = gb_io(gb);
    if (!gb_ppu_objects(gb, beam.line))
        return scroll;
    /* All else that the objects' delay depends on. */
    uint32_t key = (beam.line + 1) << 16 |
                   (gb_ppu_window_shows(gb, beam.line) ? io[GB_WX] + 1U : 0) << 8 |
                   (io[GB_LCDC] & GB_LCDC_OBJECTS) << 2 | scroll;
    if (ppu->delay_key != key || !gb->machine.shortcuts)
        ppu->delay = gb_ppu_object_delay(gb, beam.line, GB_WIDTH);
    ppu->delay_key = key;
    return scroll + ppu->delay;
}

static unsigned hblank_dot(gameboy *gb, gb_beam beam)
{
    const gb_ppu *ppu = &gb->state.ppu;
    if (beam.line_start == ppu->fixed_line)
        return HBLANK_DOT + ppu->fixed_length + (ppu->fixed_window ? WINDOW_DOTS : 0);
    return HBLANK_DOT + length_without_window(gb, beam) +
           (gb_ppu_window_shows(gb, beam.line) ? WINDOW_DOTS : 0);
}

static bool before_hblank(gameboy *gb, gb_beam beam)
{
    return beam.dot < HBLANK_DOT ||
           (beam.dot < LATEST_HBLANK_DOT && beam.dot < hblank_dot(gb, beam));
}

static gb_beam next_line(gb_beam beam)
{
    return (gb_beam){beam.line == LAST_LINE ? 0 : beam.line + 1, 0, beam.line_start + GB_LINE_DOTS};
}

/* The next start of `line` after the beam's own line has started. */
static rt_cycle next_start_of(gb_beam beam, unsigned line)
{
    unsigned lines = line > beam.line ? line - beam.line : line + GB_LINES - beam.line;
    return beam.line_start + (rt_cycle)lines * GB_LINE_DOTS;
}

/* The next time after the beam's that is `offset` dots after the start of an HBlank. */
static rt_cycle next_hblank(gameboy *gb, gb_beam beam, unsigned offset)
{
    if (beam.line < GB_HEIGHT && beam.dot < LATEST_HBLANK_DOT) {
        unsigned dot = hblank_dot(gb, beam) + offset;
        if (dot > beam.dot)
            return beam.line_start + dot;
    }
    beam = beam.line < GB_HEIGHT - 1 ? next_line(beam) : (gb_beam){0, 0, next_start_of(beam, 0)};
    return beam.line_start + hblank_dot(gb, beam) + offset;
}

rt_cycle gb_ppu_next_hblank(gameboy *gb, rt_cycle time)
{
    return gb_lcd_on(gb) ? next_hblank(gb, gb_beam_at(&gb->state.ppu, time), 0) : RT_NEVER;
}

static gb_beam beam_now(const gameboy *gb)
{
    return gb_beam_at(&gb->state.ppu, gb->state.now);
}

bool gb_ppu_in_hblank(gameboy *gb)
{
    return !gb_lcd_on(gb) || (beam_now(gb).line < GB_HEIGHT && !before_hblank(gb, beam_now(gb)));
}

/* What the processor sees */

uint8_t gb_ppu_read_ly(const gameboy *gb, rt_cycle *stable_until)
{
    *stable_until = RT_NEVER;
    if (!gb_lcd_on(gb))
        return 0;
    gb_beam beam = beam_now(gb);
    unsigned zero_dot = gb->is_cgb ? LAST_LINE_MATCH_END_DOT : SETTLED_DOT;
    bool before_zero = beam.line == LAST_LINE && beam.dot < zero_dot;
    *stable_until = beam.line_start + (before_zero ? zero_dot : GB_LINE_DOTS);
    return beam.line == LAST_LINE && !before_zero ? 0 : (uint8_t)beam.line;
}

static bool match_flag(const gameboy *gb, gb_beam beam)
{
    unsigned compared = gb_const_io(gb)[GB_LYC];
    if (beam.line == LAST_LINE && beam.dot >= LAST_LINE_MATCH_END_DOT)
        return compared == 0 && beam.dot >= LAST_LINE_ZERO_DOT;
    if (beam.line && beam.dot < SETTLED_DOT)
        return gb->is_cgb && compared == beam.line - 1;
    return compared == beam.line;
}

uint8_t gb_ppu_read_stat(gameboy *gb, rt_cycle *stable_until)
{
    uint8_t value = 0x80 | gb_io(gb)[GB_STAT];
    *stable_until = RT_NEVER;
    if (!gb_lcd_on(gb))
        return value | (gb->state.ppu.frozen_match ? GB_STAT_MATCH : 0);
    gb_beam beam = beam_now(gb);
    unsigned mode = GB_MODE_HBLANK;
    unsigned until = GB_LINE_DOTS;
    if (beam.dot < SETTLED_DOT) {
        if (beam.line > GB_HEIGHT || (beam.line == 0 && gb->is_cgb))
            mode = GB_MODE_VBLANK;
        until = SETTLED_DOT;
    } else if (beam.line >= GB_HEIGHT) {
        mode = GB_MODE_VBLANK;
        until = beam.dot < LAST_LINE_ZERO_DOT ? beam.dot + 1 : GB_LINE_DOTS;
    } else if (beam.dot < GB_DRAW_DOT) {
        if (beam.line_start != gb->state.ppu.first_line)
            mode = GB_MODE_SCAN;
        until = GB_DRAW_DOT;
    } else if (beam.dot < LATEST_HBLANK_DOT) {
        unsigned end = beam.dot < HBLANK_DOT ? HBLANK_DOT : hblank_dot(gb, beam);
        if (beam.dot < end) {
            mode = GB_MODE_DRAW;
            until = end;
        }
    }
    *stable_until = beam.line_start + until;
    return (uint8_t)(value | mode | (match_flag(gb, beam) ? GB_STAT_MATCH : 0));
}

bool gb_vram_locked(gameboy *gb, bool writing)
{
    if (!gb_lcd_on(gb))
        return false;
    gb_beam beam = beam_now(gb);
    bool early = !writing && !gb->is_cgb && beam.line_start != gb->state.ppu.first_line;
    return beam.line < GB_HEIGHT && beam.dot >= (early ? SCAN_END_DOT : GB_DRAW_DOT) &&
           before_hblank(gb, beam);
}

bool gb_oam_locked(gameboy *gb, bool writing)
{
    if (!gb_lcd_on(gb))
        return false;
    gb_beam beam = beam_now(gb);
    if (beam.line >= GB_HEIGHT)
        return false;
    if (beam.dot >= GB_DRAW_DOT)
        return before_hblank(gb, beam);
    if (beam.line_start == gb->state.ppu.first_line)
        return false;
    if (gb->is_cgb)
        return beam.dot >= SETTLED_DOT || !gb->state.double_speed;
    return !writing || (beam.dot >= SETTLED_DOT && beam.dot < SCAN_END_DOT);
}

/* The STAT interrupt, which is requested when the OR of its enabled conditions rises */

static bool match_requests(const gameboy *gb, gb_beam beam)
{
    unsigned compared = gb_const_io(gb)[GB_LYC];
    if (beam.line == LAST_LINE && beam.dot >= ZERO_MATCH_IRQ_DOT)
        return compared == 0;
    return compared == (beam.line && beam.dot < MATCH_IRQ_DOT ? beam.line - 1 : beam.line);
}

static unsigned scan_irq_dot(unsigned line)
{
    return line ? 0 : FIRST_SCAN_IRQ_DOT;
}

static bool stat_requests(gameboy *gb, unsigned sources, rt_cycle time)
{
    if (!gb_lcd_on(gb))
        return sources & GB_STAT_ON_MATCH && gb->state.ppu.frozen_match;
    gb_beam beam = gb_beam_at(&gb->state.ppu, time);
    bool is_first = beam.line_start == gb->state.ppu.first_line;
    if (sources & GB_STAT_ON_MATCH && match_requests(gb, beam))
        return true;
    if (sources & GB_STAT_ON_SCAN && beam.line <= GB_HEIGHT && !is_first &&
        beam.dot - scan_irq_dot(beam.line) < SCAN_IRQ_DOTS)
        return true;
    if (sources & GB_STAT_ON_VBLANK &&
        (beam.line * GB_LINE_DOTS + beam.dot >= GB_VISIBLE_DOTS + VBLANK_IRQ_DOT ||
         (beam.line == 0 && beam.dot < FIRST_SCAN_IRQ_DOT && !is_first)))
        return true;
    if (!(sources & GB_STAT_ON_HBLANK) || beam.line > GB_HEIGHT)
        return false;
    if (beam.line == GB_HEIGHT)
        return beam.dot < VBLANK_IRQ_DOT;
    beam.dot -= RT_MIN(beam.dot, HBLANK_IRQ_DELAY);
    return !before_hblank(gb, beam);
}

static rt_cycle next_time_at(gb_beam beam, unsigned line, unsigned dot)
{
    return dot +
           (beam.line == line && beam.dot < dot ? beam.line_start : next_start_of(beam, line));
}

/* Books the next moment after `time` at which an enabled condition starts. */
static void schedule_stat(gameboy *gb, rt_cycle time)
{
    const uint8_t *io = gb_io(gb);
    unsigned sources = gb_lcd_on(gb) ? io[GB_STAT] : 0;
    gb_beam beam = gb_beam_at(&gb->state.ppu, time);
    rt_cycle next = RT_NEVER;
    if (sources & GB_STAT_ON_MATCH && io[GB_LYC] < GB_LINES)
        next = io[GB_LYC] ? next_time_at(beam, io[GB_LYC], MATCH_IRQ_DOT)
                          : next_time_at(beam, LAST_LINE, ZERO_MATCH_IRQ_DOT);
    if (sources & GB_STAT_ON_VBLANK) {
        rt_cycle start = next_time_at(beam, GB_HEIGHT, VBLANK_IRQ_DOT);
        next = RT_MIN(next, start);
    }
    if (sources & GB_STAT_ON_SCAN) {
        unsigned line = beam.line + (beam.dot >= scan_irq_dot(beam.line) ||
                                     beam.line_start == gb->state.ppu.first_line);
        line = line > GB_HEIGHT ? 0 : line;
        rt_cycle start = next_time_at(beam, line, scan_irq_dot(line));
        next = RT_MIN(next, start);
    }
    if (sources & GB_STAT_ON_HBLANK) {
        rt_cycle start = next_hblank(gb, beam, HBLANK_IRQ_DELAY);
        next = RT_MIN(next, start);
    }
    gb_schedule(gb, GB_SLOT_STAT, next);
}

void gb_ppu_on_stat(gameboy *gb, rt_cycle time)
{
    unsigned sources = gb_io(gb)[GB_STAT];
    bool is_alone = !(sources & (sources - 1));
    if (is_alone || !stat_requests(gb, sources, time - 1))
        gb_request(gb, GB_IRQ_STAT);
    schedule_stat(gb, time);
}

/* Changes */

/* Whatever is timed from HBlank must be booked again when a line's length may have changed. */
static void reschedule_hblank(gameboy *gb, rt_cycle time)
{
    if (gb_io(gb)[GB_STAT] & GB_STAT_ON_HBLANK)
        schedule_stat(gb, time);
    if (gb->state.hdma.active)
        gb_schedule(gb, GB_SLOT_HDMA, gb_ppu_next_hblank(gb, time));
}

static void start_lines(gameboy *gb, rt_cycle origin)
{
    gb_ppu *ppu = &gb->state.ppu;
    ppu->origin = ppu->drawn_line = origin;
    ppu->window_reached = ppu->window_drawn = false;
    ppu->window_unsettled = ppu->drawn_x = ppu->window_row = 0;
    gb_schedule(gb, GB_SLOT_FIELD, origin + GB_VISIBLE_DOTS);
}

void gb_ppu_start(gameboy *gb, unsigned line, unsigned dot)
{
    gb->state.ppu.first_line = gb->state.ppu.fixed_line = RT_NEVER;
    start_lines(gb, GB_FIELD_DOTS - line * GB_LINE_DOTS - dot);
}

void gb_ppu_on_field(gameboy *gb, rt_cycle time)
{
    if (!gb_lcd_on(gb)) {
        gb_schedule(gb, GB_SLOT_FIELD, time + GB_FIELD_DOTS);
        if (gb->machine.picture)
            gb_draw_blank(gb);
        return;
    }
    if (gb->machine.picture)
        gb_draw_until(gb, time);
    start_lines(gb, gb->state.ppu.origin + GB_FIELD_DOTS);
    gb_schedule(gb, GB_SLOT_VBLANK, time + VBLANK_IRQ_DOT);
    reschedule_hblank(gb, time);
}

/* Keeps the length of a line that is being drawn, or has been. */
static void fix_line(gameboy *gb, gb_beam beam)
{
    gb_ppu *ppu = &gb->state.ppu;
    if (beam.line >= GB_HEIGHT || beam.dot < GB_DRAW_DOT || ppu->fixed_line == beam.line_start)
        return;
    ppu->fixed_length = length_without_window(gb, beam);
    ppu->fixed_window = gb_ppu_window_shows(gb, beam.line);
    ppu->fixed_line = beam.line_start;
}

void gb_ppu_before_oam_change(gameboy *gb, rt_cycle time)
{
    if (gb_lcd_on(gb)) {
        if (gb->machine.picture)
            gb_draw_until(gb, time);
        fix_line(gb, gb_beam_at(&gb->state.ppu, time));
    }
    gb->state.ppu.objects_known = false;
}

void gb_ppu_after_oam_change(gameboy *gb, rt_cycle time)
{
    if (gb_lcd_on(gb))
        reschedule_hblank(gb, time);
}

static bool beam_past_window_start(gameboy *gb, gb_beam beam)
{
    const uint8_t *io = gb_io(gb);
    unsigned x = RT_MAX(io[GB_WX], 7U) - 7;
    return beam.dot >
           GB_DRAW_DOT + (io[GB_SCX] & 7U) + io[GB_WX] + gb_ppu_object_delay(gb, beam.line, x);
}

/* A write to one of the registers that shape mode 3. */
static void write_layout(gameboy *gb, unsigned reg, uint8_t value)
{
    gb_ppu *ppu = &gb->state.ppu;
    gb_beam beam = beam_now(gb);
    fix_line(gb, beam);
    bool moves_window = reg != GB_SCX && beam.line < GB_HEIGHT;
    bool in_draw = moves_window && beam.dot >= GB_DRAW_DOT && before_hblank(gb, beam);
    bool window_begun = in_draw && ppu->fixed_window && beam_past_window_start(gb, beam);
    if (moves_window) {
        ppu->window_reached = window_reached(gb, beam.line);
        ppu->window_unsettled = beam.line;
    }
    if (reg == GB_LCDC && (value ^ gb_io(gb)[reg]) & GB_LCDC_TALL_OBJECTS)
        ppu->objects_known = false;
    gb_io(gb)[reg] = value;
    if (in_draw && !window_begun)
        ppu->fixed_window = gb_ppu_window_shows(gb, beam.line) && !beam_past_window_start(gb, beam);
    reschedule_hblank(gb, gb->state.now);
}

static void switch_lcd(gameboy *gb, uint8_t lcdc)
{
    gb_ppu *ppu = &gb->state.ppu;
    rt_cycle now = gb->state.now;
    bool on = lcdc & GB_LCDC_ON;
    if (on) {
        ppu->first_line = now - SETTLED_DOT;
        ppu->objects_known = false;
        start_lines(gb, ppu->first_line);
    } else {
        gb_check_lcd_off(gb);
        ppu->frozen_match = match_flag(gb, beam_now(gb));
        gb_schedule(gb, GB_SLOT_FIELD, RT_MAX(now, gb->state.field_start + GB_FIELD_DOTS));
    }
    gb_io(gb)[GB_LCDC] = lcdc;
    gb_map_vram(gb);
    reschedule_hblank(gb, now);
    rt_emit(gb->machine.observer, (rt_event){.kind = RT_EVENT_DISPLAY, .cycle = now, .detail = on});
}

/* A write that can make the STAT interrupt rise at once. */
static void write_condition(gameboy *gb, unsigned reg, uint8_t value)
{
    uint8_t *io = gb_io(gb);
    rt_cycle now = gb->state.now;
    bool before = stat_requests(gb, io[GB_STAT], now);
    if (reg == GB_LCDC)
        switch_lcd(gb, value);
    else
        io[reg] = reg == GB_STAT ? value & GB_STAT_SOURCES : value;
    /* On a DMG, writing STAT enables every source for a moment. */
    unsigned sources = reg == GB_STAT && !gb->is_cgb ? GB_STAT_SOURCES : io[GB_STAT];
    /* A match that is over still holds the request up for a moment, but cannot raise it. */
    if (gb_lcd_on(gb) && !match_flag(gb, beam_now(gb)))
        sources &= ~GB_STAT_ON_MATCH;
    if (!before && gb_lcd_on(gb) && stat_requests(gb, sources, now))
        gb_request(gb, GB_IRQ_STAT);
    schedule_stat(gb, now);
}

void gb_ppu_write(gameboy *gb, unsigned reg, uint8_t value)
{
    uint8_t *io = gb_io(gb);
    gb_before_picture_change(gb);
    bool shapes_lines = reg == GB_LCDC || reg == GB_SCX || reg == GB_WY || reg == GB_WX;
    if (reg == GB_STAT || reg == GB_LYC || (reg == GB_LCDC && (value ^ io[reg]) & GB_LCDC_ON))
        write_condition(gb, reg, value);
    else if (shapes_lines && value != io[reg] && gb_lcd_on(gb))
        write_layout(gb, reg, value);
    else
        io[reg] = value;
}
