/* The VIC-II's registers, and its interrupt. */
#include "machines/c64/c64.h"

/* When a write shows, in pixels from the start of its cycle. */
enum {
    COLOUR_DELAY = -3,
    MODE_DELAY = 0,
    MODE_OFF_DELAY = 2,
    PAIRS_DELAY = 3,
    SPRITE_X_DELAY = 4,
    SPRITE_DELAY = 2,
    SPRITE_PAIRS_DELAY = 3,
    HITS_SEEN = -VIC_PIXEL_LAG, /* a read has the collisions before this... */
    HITS_CLEARED = 4,           /* ...and clears those before this */
};

static void draw_to(c64 *board, int delay)
{
    if (board->machine.picture || board->state->vic.drawing)
        vic_draw(board, board->state->now * 8 + (rt_cycle)delay);
}

/* The interrupt */

static void update_line(c64 *board, rt_cycle time)
{
    c64_vic *vic = &board->state->vic;
    bool is_low = vic->registers[VIC_REQUESTS] & vic->registers[VIC_ENABLES];
    if (is_low == c64_is_held_low(vic->line_out))
        return;
    vic->line_out = is_low ? (c64_line){time, RT_NEVER} : (c64_line){vic->line_out.since, time};
    if (is_low)
        c64_attend(board);
}

void vic_request(c64 *board, unsigned sources, rt_cycle time)
{
    board->state->vic.registers[VIC_REQUESTS] |= sources;
    rt_spin_spoil(&board->spin);
    update_line(board, time);
}

/* Books the first match after `time`. */
static void schedule_raster(c64 *board, rt_cycle time)
{
    unsigned line = vic_compare_line(&board->state->vic);
    uint32_t position = c64_position(board, time);
    uint32_t match = line ? line * board->timing.cycles : 1;
    c64_schedule(board, C64_SLOT_RASTER,
                 line >= board->timing.lines
                     ? RT_NEVER
                     : time - position + match + (match > position ? 0 : c64_field_cycles(board)));
}

void vic_on_raster(c64 *board, rt_cycle time)
{
    vic_request(board, VIC_ON_RASTER, time);
    schedule_raster(board, time);
}

/* The request comes as the two start to match, so a compare that follows the beam makes none. */
static void move_compare(c64 *board, unsigned old)
{
    rt_cycle now = board->state->now;
    unsigned line = vic_compare_line(&board->state->vic);
    if (line == old)
        return;
    c64_note_compare(board);
    if (line == c64_raster_at(board, now + 1) && old != c64_raster_at(board, now))
        c64_schedule(board, C64_SLOT_RASTER, now + 1);
    else
        schedule_raster(board, now + 1);
}

/* Collisions cannot be foreseen, so while one could interrupt, each cycle is looked at. */
void vic_on_hit_watch(c64 *board, rt_cycle time)
{
    const c64_vic *vic = &board->state->vic;
    const uint8_t *registers = vic->registers;
    vic_run(board, time);
    vic_draw(board, time * 8 + HITS_SEEN);
    unsigned armed = (registers[VIC_SPRITE_HITS] ? 0 : VIC_ON_SPRITE_HIT) |
                     (registers[VIC_GRAPHICS_HITS] ? 0 : VIC_ON_GRAPHICS_HIT);
    rt_cycle check = vic->line_start + board->timing.sprite_check;
    rt_cycle next = vic->drawing || vic->fetching ? time + 1
                    : check > time                ? check
                                                  : check + board->timing.cycles;
    c64_schedule(board, C64_SLOT_HITS, armed & registers[VIC_ENABLES] ? next : RT_NEVER);
}

static void watch_hits(c64 *board)
{
    if (board->state->vic.registers[VIC_ENABLES] & (VIC_ON_SPRITE_HIT | VIC_ON_GRAPHICS_HIT))
        c64_schedule(board, C64_SLOT_HITS, board->state->now + 1);
}

/* The light pen, which is wired to the first joystick's button. It fires once in a frame: as it
 * goes down or, if it is down already, as the raster turns to line 0. */

enum { PEN_RELEASE = 1 }; /* the cycle of line 0 in which it may fire again */

static void fire_pen(c64 *board, rt_cycle time, unsigned cycle, unsigned fine_x)
{
    c64_vic *vic = &board->state->vic;
    unsigned width = board->timing.cycles * 8;
    unsigned x = (cycle * 8 + width - VIC_X_ORIGIN) % width & ~7U;
    x -= x >= VIC_REPEATED_X && width > VIC_X_COUNTS ? 8 : 0;
    vic->registers[VIC_PEN_X] = (uint8_t)(x / 2 + fine_x);
    vic->registers[VIC_PEN_Y] = (uint8_t)c64_line_at(board, time);
    vic->pen_frame = time - c64_position(board, time) + PEN_RELEASE;
    vic_request(board, VIC_ON_PEN, time);
}

void vic_on_held_pen(c64 *board, rt_cycle time)
{
    fire_pen(board, time, PEN_RELEASE + 1, 1);
    c64_schedule(board, C64_SLOT_PEN, time + c64_field_cycles(board));
}

void vic_set_pen(c64 *board, bool is_down)
{
    c64_state *state = board->state;
    if (is_down == state->vic.pen_is_down)
        return;
    c64_run_due(board, state->now);
    state->vic.pen_is_down = is_down;
    rt_cycle time = state->now + 1;
    uint32_t position = c64_position(board, time);
    rt_cycle release = time - position + PEN_RELEASE;
    c64_schedule(board, C64_SLOT_PEN,
                 is_down ? release + (release < time ? c64_field_cycles(board) : 0) : RT_NEVER);
    /* It is deaf for all but the first cycle of the last line. */
    if (is_down && release < time && state->vic.pen_frame != release &&
        position <= c64_field_cycles(board) - board->timing.cycles)
        fire_pen(board, time, position % board->timing.cycles, state->cias[0].is_old ? 2 : 1);
}

/* Reading */

uint8_t vic_peek(const c64 *board, unsigned reg, unsigned line)
{
    const c64_vic *vic = &board->state->vic;
    uint8_t value = vic->registers[reg];
    switch (reg) {
    case VIC_CONTROL_1:
        return (uint8_t)((value & ~VIC_NINTH_BIT) | (line >> 8) * VIC_NINTH_BIT);
    case VIC_RASTER:
        return (uint8_t)line;
    case VIC_CONTROL_2:
        return value | 0xC0;
    case VIC_MEMORY:
        return value | 0x01;
    case VIC_REQUESTS:
        return value | 0x70 | (value & vic->registers[VIC_ENABLES] ? 0x80 : 0);
    case VIC_ENABLES:
        return value | 0xF0;
    default:
        return reg >= VIC_REGISTERS ? 0xFF : reg >= VIC_BORDER ? value | 0xF0 : value;
    }
}

static void catch_up(c64 *board)
{
    c64_run_due(board, board->state->now);
    vic_run(board, board->state->now);
}

uint8_t vic_read(c64 *board, unsigned reg)
{
    c64_state *state = board->state;
    if (reg == VIC_PEN_X || reg == VIC_PEN_Y)
        c64_run_due(board, state->now);
    if (reg == VIC_REQUESTS || reg == VIC_SPRITE_HITS || reg == VIC_GRAPHICS_HITS) {
        catch_up(board);
        draw_to(board, HITS_SEEN);
    }
    uint8_t value = vic_peek(board, reg, 0);
    if (reg == VIC_SPRITE_HITS || reg == VIC_GRAPHICS_HITS) {
        draw_to(board, HITS_CLEARED);
        state->vic.registers[reg] = 0;
        watch_hits(board);
    }
    return value;
}

/* Writing */

static void move_sprites(c64 *board, unsigned sprites)
{
    c64_vic *vic = &board->state->vic;
    rt_cycle pixel = board->state->now * 8 + SPRITE_X_DELAY;
    for (sprites &= vic->drawing; sprites; sprites &= sprites - 1) {
        unsigned index = rt_lowest_bit(sprites);
        for (unsigned k = 0; k < 2; k++) {
            vic_row *row = &vic->sprites[index].rows[k];
            if (row->shifter.at >= pixel && !row->is_under_way)
                vic_place_row(board, index, row, RT_MAX(pixel, row->from));
        }
    }
}

/* Runs the shift registers of these sprites up to a change in how they shift. */
static void settle_sprites(c64 *board, unsigned sprites, int delay, bool breaks_pair)
{
    c64_vic *vic = &board->state->vic;
    rt_cycle pixel = board->state->now * 8 + (rt_cycle)delay;
    draw_to(board, delay);
    for (sprites &= vic->drawing; sprites; sprites &= sprites - 1) {
        unsigned index = rt_lowest_bit(sprites);
        for (unsigned k = 0; k < 2; k++) {
            vic_row *row = &vic->sprites[index].rows[k];
            if (row->shifter.at >= pixel)
                continue;
            vic_shift_row(vic, index, row, pixel);
            row->is_under_way = true;
            row->shifter.holds_pair |= breaks_pair;
        }
    }
}

/* Clearing a sprite's expansion just before its counter is taken mixes the two: sprite crunch. */
static void write_expansion(c64_vic *vic, uint8_t value)
{
    for (unsigned left = ~value & ~vic->advancing & 0xFFU; left && vic->cycle == VIC_AT_GRAPHICS;
         left &= left - 1) {
        vic_sprite *sprite = &vic->sprites[rt_lowest_bit(left)];
        sprite->counter =
            (0x2A & sprite->base & sprite->counter) | (0x15 & (sprite->base | sprite->counter));
    }
    vic->advancing |= ~value;
}

static void write_control_1(c64 *board, uint8_t value)
{
    c64_vic *vic = &board->state->vic;
    unsigned bits = VIC_BITMAP | VIC_EXTENDED;
    vic->last_control = vic->registers[VIC_CONTROL_1];
    vic->control_written = board->state->now;
    if (!((value ^ vic->mode) & bits))
        return;
    draw_to(board, MODE_DELAY);
    vic->mode |= value & bits;
    draw_to(board, MODE_OFF_DELAY);
    vic->mode &= value | ~bits;
}

static void write_control_2(c64 *board, uint8_t value)
{
    c64_vic *vic = &board->state->vic;
    unsigned column = vic->cycle - 1 - VIC_AT_GRAPHICS;
    if (column < VIC_COLUMNS)
        vic->cells[column].scroll = value & VIC_SCROLL;
    if (!((value ^ vic->mode) & VIC_MULTI))
        return;
    draw_to(board, MODE_DELAY);
    vic->mode ^= VIC_MULTI;
    draw_to(board, PAIRS_DELAY);
    vic->mode ^= VIC_MODE_PAIRS;
    vic->pairs_from = value & VIC_MULTI ? board->state->now * 8 + PAIRS_DELAY : 0;
}

static void before_write(c64 *board, unsigned reg, uint8_t value)
{
    c64_vic *vic = &board->state->vic;
    unsigned changes = vic->registers[reg] ^ value;
    if (reg < VIC_X_HIGH && reg % 2) {
        c64_note_sprite_y(board, reg / 2, value);
        vic->starts[vic->registers[reg]] &= ~(1U << reg / 2);
        vic->starts[value] |= 1U << reg / 2;
    } else if (reg == VIC_CONTROL_1) {
        write_control_1(board, value);
    } else if (reg == VIC_CONTROL_2) {
        write_control_2(board, value);
    } else if (reg == VIC_EXPAND_Y) {
        write_expansion(vic, value);
    } else if (reg == VIC_EXPAND_X || reg == VIC_PRIORITY) {
        settle_sprites(board, reg == VIC_EXPAND_X ? changes : 0, SPRITE_DELAY, false);
    } else if (reg == VIC_MULTICOLOUR) {
        settle_sprites(board, changes, SPRITE_PAIRS_DELAY, true);
    } else if (reg >= VIC_BORDER) {
        draw_to(board, COLOUR_DELAY);
    }
}

static void write_interrupts(c64 *board, unsigned reg, uint8_t value)
{
    c64_state *state = board->state;
    uint8_t *registers = state->vic.registers;
    draw_to(board, HITS_SEEN);
    if (reg == VIC_ENABLES && value & ~registers[reg] & VIC_ON_RASTER)
        c64_note_compare(board);
    registers[reg] = (reg == VIC_REQUESTS ? registers[reg] & ~value : value) & 0x0F;
    update_line(board, state->now + 1);
    watch_hits(board);
}

void vic_write(c64 *board, unsigned reg, uint8_t value)
{
    c64_vic *vic = &board->state->vic;
    bool is_read_only =
        reg == VIC_PEN_X || reg == VIC_PEN_Y || reg == VIC_SPRITE_HITS || reg == VIC_GRAPHICS_HITS;
    unsigned changes = vic->registers[reg] ^ value;
    if (is_read_only || reg >= VIC_REGISTERS || (!changes && reg != VIC_REQUESTS))
        return;
    if (reg >= VIC_BORDER && !board->machine.picture) {
        vic->registers[reg] = value;
        return;
    }
    catch_up(board);
    if (reg == VIC_REQUESTS || reg == VIC_ENABLES) {
        write_interrupts(board, reg, value);
        return;
    }
    unsigned compare = vic_compare_line(vic);
    before_write(board, reg, value);
    vic->registers[reg] = value;
    if (reg == VIC_X_HIGH || (reg < VIC_X_HIGH && reg % 2 == 0))
        move_sprites(board, reg == VIC_X_HIGH ? changes : 1U << reg / 2);
    else if (reg < VIC_X_HIGH || reg == VIC_CONTROL_1 || reg == VIC_SPRITE_ENABLE)
        vic_foresee_steal(board);
    if (reg == VIC_MEMORY || (reg == VIC_CONTROL_1 && changes & VIC_BITMAP))
        c64_map_video(board);
    move_compare(board, compare);
}

void vic_set_bank(c64 *board, uint16_t bank)
{
    if (bank == board->state->vic.bank)
        return;
    vic_run(board, board->state->now);
    board->state->vic.bank = bank;
    c64_map_video(board);
}
