/* The PPU's timing. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

enum {
    WINDOW_DOTS = 6,
    OBJECT_DOTS = 6,
    LATEST_HBLANK_DOT = 384,
    LAST_LINE = GB_LINES - 1,
    LCD_ON_DOT = 4,          /* of line 0, at which LCDC is written */
    FIRST_LINE_DELAY = 2,    /* of that line's HBlank */
    ZERO_MATCH_IRQ_DOT = 10, /* of the last line */
    /* The OAM scan's interrupt is a pulse as LY changes, line 144 included; on line 0 it is later.
     */
    SCAN_IRQ_DOTS = 4,
    FIRST_SCAN_IRQ_DOT = 2,
};

enum { LAST_WINDOW_X = 166, LAST_OBJECT_X = 167 };

/* Mode 3 */

/* Puts an object on the lines that it covers, or takes it off them. */
static void toggle_object(gameboy *gb, size_t object)
{
    int height = gb_io(gb)[GB_LCDC] & GB_LCDC_TALL_OBJECTS ? 16 : 8;
    int top = gb_oam(gb)[object * 4] - 16;
    for (int line = RT_MAX(top, 0); line < RT_MIN(top + height, GB_HEIGHT); line++)
        gb->state.ppu.objects_on[line] ^= UINT64_C(1) << object;
}

static RT_NOINLINE void find_objects(gameboy *gb)
{
    gb_ppu *ppu = &gb->state.ppu;
    memset(ppu->objects_on, 0, sizeof ppu->objects_on);
    for (size_t object = 0; object < GB_OBJECTS; object++)
        toggle_object(gb, object);
    ppu->objects_known = true;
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
    return io[GB_LCDC] & GB_LCDC_WINDOW && io[GB_WX] < LAST_WINDOW_X + gb->is_cgb &&
           window_reached(gb, line);
}

bool gb_ppu_window_wraps(const gameboy *gb, unsigned line)
{
    const uint8_t *io = gb_const_io(gb);
    return !gb->is_cgb && io[GB_LCDC] & GB_LCDC_WINDOW && io[GB_WX] == LAST_WINDOW_X &&
           window_reached(gb, line);
}

int gb_ppu_window_left(const gameboy *gb)
{
    const uint8_t *io = gb_const_io(gb);
    int scroll = io[GB_SCX] & 7;
    return io[GB_WX] || !scroll ? io[GB_WX] - 7 : -8 - RT_MIN(scroll, 6);
}

static unsigned window_dots(const gameboy *gb, unsigned line)
{
    const uint8_t *io = gb_const_io(gb);
    return gb_ppu_window_shows(gb, line) ? WINDOW_DOTS + (!io[GB_WX] && io[GB_SCX] & 7) : 0;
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
    int window_x = gb_ppu_window_shows(gb, line) ? gb_ppu_window_left(gb) + 8 : UINT8_MAX;
    unsigned delay = 0;
    for (; objects; objects &= objects - 1) {
        unsigned left = gb_oam(gb)[rt_lowest_bit(objects) * 4 + 1];
        if (left > LAST_OBJECT_X || left > x + 8)
            continue;
        unsigned pixel =
            (int)left >= window_x ? TILES * 8 + left - (unsigned)window_x : left + (io[GB_SCX] & 7);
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
    if (!gb_ppu_objects(gb, beam.line))
        return scroll;
    return scroll + gb_ppu_object_delay(gb, beam.line, GB_WIDTH);
}

static RT_NOINLINE unsigned measure_line(gameboy *gb, gb_beam beam)
{
    gb->measured_line = gb->machine.shortcuts ? beam.line_start : RT_NEVER;
    gb->measured_dots = length_without_window(gb, beam) + window_dots(gb, beam.line);
    return gb->measured_dots;
}

static inline unsigned hblank_dot(gameboy *gb, gb_beam beam)
{
    const gb_ppu *ppu = &gb->state.ppu;
    if (beam.line_start == ppu->fixed_line)
        return gb->timing->hblank + ppu->fixed_length + ppu->fixed_window;
    return gb->timing->hblank +
           (beam.line_start == gb->measured_line ? gb->measured_dots : measure_line(gb, beam));
}

static inline bool before_hblank(gameboy *gb, gb_beam beam)
{
    return beam.dot < gb->timing->hblank ||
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
    return gb_lcd_on(gb) ? next_hblank(gb, gb_beam_at(&gb->state.ppu, time), gb->timing->hdma_delay)
                         : RT_NEVER;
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
    bool before_zero = beam.line == LAST_LINE && beam.dot < gb->timing->last_ly_end;
    *stable_until = beam.line_start + (before_zero ? gb->timing->last_ly_end : GB_LINE_DOTS);
    return beam.line == LAST_LINE && !before_zero ? 0 : (uint8_t)beam.line;
}

static bool match_flag(const gameboy *gb, gb_beam beam)
{
    const gb_timing *timing = gb->timing;
    unsigned compared = gb_const_io(gb)[GB_LYC];
    if (beam.line == LAST_LINE && beam.dot >= timing->last_match_end)
        return compared == 0 && beam.dot >= timing->zero_match;
    if (beam.line && beam.dot < timing->match)
        return beam.dot < timing->old_match_end && compared == beam.line - 1;
    return compared == beam.line;
}

static unsigned mode_at(gameboy *gb, gb_beam beam, unsigned *until)
{
    const gb_timing *timing = gb->timing;
    bool is_first = beam.line_start == gb->state.ppu.first_line;
    *until = GB_LINE_DOTS;
    if (beam.line >= GB_HEIGHT)
        return beam.line > GB_HEIGHT || beam.dot >= timing->vblank ? GB_MODE_VBLANK
                                                                   : GB_MODE_HBLANK;
    if (beam.dot < timing->draw) {
        *until = timing->draw;
        if (beam.dot >= timing->scan)
            return is_first ? GB_MODE_HBLANK : GB_MODE_SCAN;
        return !beam.line && beam.dot < timing->vblank_end && !is_first ? GB_MODE_VBLANK
                                                                        : GB_MODE_HBLANK;
    }
    if (beam.dot >= LATEST_HBLANK_DOT)
        return GB_MODE_HBLANK;
    unsigned end = beam.dot < timing->hblank ? timing->hblank : hblank_dot(gb, beam);
    if (beam.dot >= end)
        return GB_MODE_HBLANK;
    *until = end;
    return GB_MODE_DRAW;
}

uint8_t gb_ppu_read_stat(gameboy *gb, rt_cycle *stable_until)
{
    enum { SETTLED_DOT = 16 }; /* before this the mode and the flag change several times */
    uint8_t value = 0x80 | gb_io(gb)[GB_STAT];
    *stable_until = RT_NEVER;
    if (!gb_lcd_on(gb))
        return value | (gb->state.ppu.frozen_match ? GB_STAT_MATCH : 0);
    gb_beam beam = beam_now(gb);
    unsigned until = 0;
    unsigned mode = mode_at(gb, beam, &until);
    *stable_until = beam.line_start + (beam.dot < SETTLED_DOT ? 0 : until);
    return (uint8_t)(value | mode | (match_flag(gb, beam) ? GB_STAT_MATCH : 0));
}

/* From dot `start` until `delay` after HBlank starts. */
static inline bool locked_for_draw(gameboy *gb, unsigned start, unsigned delay)
{
    if (!gb_lcd_on(gb))
        return false;
    gb_beam beam = beam_now(gb);
    if (beam.line_start == gb->state.ppu.first_line)
        start = RT_MAX(start, gb->timing->draw);
    if (beam.line >= GB_HEIGHT || beam.dot < start)
        return false;
    beam.dot -= delay;
    return before_hblank(gb, beam);
}

bool gb_vram_locked(gameboy *gb, bool writing)
{
    return locked_for_draw(gb, writing ? gb->timing->vram_write : gb->timing->vram_read, 0);
}

bool gb_palettes_locked(gameboy *gb)
{
    return locked_for_draw(gb, GB_DRAW_DOT, gb->timing->palette_delay);
}

bool gb_oam_locked(gameboy *gb, bool writing)
{
    const gb_timing *timing = gb->timing;
    unsigned dot = beam_now(gb).dot;
    if (writing && dot >= timing->oam_write_end && dot < timing->draw)
        return false;
    return locked_for_draw(gb, writing ? timing->oam_write : timing->oam_read, 0);
}

/* The STAT interrupt, which is requested when the OR of its enabled conditions rises */

static bool match_requests(const gameboy *gb, gb_beam beam)
{
    unsigned compared = gb_const_io(gb)[GB_LYC];
    if (beam.line == LAST_LINE && beam.dot >= ZERO_MATCH_IRQ_DOT)
        return compared == 0;
    return compared == (beam.line && beam.dot < gb->timing->match_irq ? beam.line - 1 : beam.line);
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
        (beam.line * GB_LINE_DOTS + beam.dot >=
             GB_VISIBLE_DOTS + (unsigned)gb->timing->vblank_irq ||
         (beam.line == 0 && beam.dot < FIRST_SCAN_IRQ_DOT && !is_first)))
        return true;
    if (!(sources & GB_STAT_ON_HBLANK) || beam.line > GB_HEIGHT)
        return false;
    if (beam.line == GB_HEIGHT)
        return beam.dot < gb->timing->vblank_irq;
    beam.dot -= RT_MIN(beam.dot, gb->timing->hblank_irq_delay);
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
        next = io[GB_LYC] ? next_time_at(beam, io[GB_LYC], gb->timing->match_irq)
                          : next_time_at(beam, LAST_LINE, ZERO_MATCH_IRQ_DOT);
    if (sources & GB_STAT_ON_VBLANK) {
        rt_cycle start = next_time_at(beam, GB_HEIGHT, gb->timing->vblank_irq);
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
        rt_cycle start = next_hblank(gb, beam, gb->timing->hblank_irq_delay);
        next = RT_MIN(next, start);
    }
    gb_schedule(gb, GB_SLOT_STAT, next);
}

void gb_ppu_on_stat(gameboy *gb, rt_cycle time)
{
    unsigned sources = gb_io(gb)[GB_STAT];
    bool is_alone = !(sources & (sources - 1));
    if (is_alone || !stat_requests(gb, sources, time - 1))
        gb_request(gb, GB_IRQ_STAT, time);
    /* A request that is not taken stands until IF or IE is written, and more would change nothing.
     */
    const uint8_t *io = gb_io(gb);
    if (!(io[GB_IF] & ~io[GB_IE] & 1U << GB_IRQ_STAT) || !gb->machine.shortcuts)
        schedule_stat(gb, time);
}

void gb_ppu_on_interrupt_write(gameboy *gb)
{
    if (gb_io(gb)[GB_STAT] && gb->state.slots.due[GB_SLOT_STAT] == RT_NEVER)
        schedule_stat(gb, gb->state.now);
}

/* Changes */

/* Whatever is timed from HBlank must be booked again when a line's length may have changed. */
static void reschedule_hblank(gameboy *gb, rt_cycle time)
{
    gb->measured_line = RT_NEVER;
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
    gb->state.ppu.first_line = gb->state.ppu.fixed_line = gb->measured_line = RT_NEVER;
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
    gb_schedule(gb, GB_SLOT_VBLANK, time + gb->timing->vblank_irq);
    reschedule_hblank(gb, time);
}

/* Keeps the length of a line that is being drawn, or has been. */
static void fix_line(gameboy *gb, gb_beam beam)
{
    gb_ppu *ppu = &gb->state.ppu;
    if (beam.line >= GB_HEIGHT || beam.dot < gb->timing->scroll_fixed ||
        ppu->fixed_line == beam.line_start)
        return;
    ppu->fixed_length = length_without_window(gb, beam);
    ppu->fixed_window = window_dots(gb, beam.line);
    ppu->fixed_line = beam.line_start;
}

void gb_ppu_write_oam(gameboy *gb, unsigned offset, const uint8_t *bytes, size_t count,
                      rt_cycle time)
{
    gb_ppu *ppu = &gb->state.ppu;
    if (gb_lcd_on(gb)) {
        if (gb->machine.picture)
            gb_draw_until(gb, time);
        fix_line(gb, gb_beam_at(ppu, time));
    }
    ppu->objects_known &= count == 1;
    bool moves_one = ppu->objects_known && offset % 4 == 0;
    if (moves_one)
        toggle_object(gb, offset / 4);
    memcpy(&gb_oam(gb)[offset], bytes, count);
    if (moves_one)
        toggle_object(gb, offset / 4);
    if (gb_lcd_on(gb))
        reschedule_hblank(gb, time);
}

static bool beam_past_window_start(gameboy *gb, gb_beam beam)
{
    const uint8_t *io = gb_io(gb);
    unsigned x = RT_MAX(io[GB_WX], 7U) - 7;
    return beam.dot > gb->timing->window_fixed + (io[GB_SCX] & 7U) + io[GB_WX] +
                          gb_ppu_object_delay(gb, beam.line, x);
}

/* A write to one of the registers that shape mode 3. */
static void write_layout(gameboy *gb, unsigned reg, uint8_t value)
{
    gb_ppu *ppu = &gb->state.ppu;
    gb_beam beam = beam_now(gb);
    fix_line(gb, beam);
    bool moves_window = reg != GB_SCX && beam.line < GB_HEIGHT;
    bool in_draw = moves_window && ppu->fixed_line == beam.line_start && before_hblank(gb, beam);
    bool window_begun = in_draw && ppu->fixed_window && beam_past_window_start(gb, beam);
    if (moves_window) {
        ppu->window_reached = window_reached(gb, beam.line);
        ppu->window_unsettled = beam.line;
    }
    if (reg == GB_LCDC && (value ^ gb_io(gb)[reg]) & GB_LCDC_TALL_OBJECTS)
        ppu->objects_known = false;
    gb_io(gb)[reg] = value;
    if (in_draw && !window_begun)
        ppu->fixed_window = beam_past_window_start(gb, beam) ? 0 : window_dots(gb, beam.line);
    reschedule_hblank(gb, gb->state.now);
}

static void switch_lcd(gameboy *gb, uint8_t lcdc)
{
    gb_ppu *ppu = &gb->state.ppu;
    rt_cycle now = gb->state.now;
    bool on = lcdc & GB_LCDC_ON;
    if (on) {
        ppu->first_line = now - LCD_ON_DOT;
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
        gb_request(gb, GB_IRQ_STAT, now);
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
