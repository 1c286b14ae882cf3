/* The VIC-II's counters and fetches. */
#include "machines/c64/c64.h"

#include <string.h>

enum { IDLE_ADDRESS = 0x3FFF, EXTENDED_BITS = 0x39FF, POINTERS = 0x3F8, LAST_BYTE = 63 };
enum { AT_REFRESH = 10, AT_LEFT_EDGE = 16, AT_RIGHT_EDGE = 55 };
enum { TOP_LINE = 51, BOTTOM_LINE = 251, LINES_CUT = 4 };
/* Pixels from the start of the cycle in which a sprite's pointer is fetched. */
enum { FETCH_HALTS = -1, FETCH_RESUMES = 11 };

void vic_start(c64 *board)
{
    c64_vic *vic = &board->state->vic;
    vic->is_idle = vic->border_above = vic->border_wanted = true;
    vic->starts[0] = vic->advancing = 0xFF;
    for (unsigned i = 0; i < VIC_SPRITES; i++)
        vic->sprites[i].rows[0].shifter.at = vic->sprites[i].rows[1].shifter.at = RT_NEVER;
}

static inline bool within(unsigned cycle, unsigned from, unsigned to)
{
    return cycle - from < to - from;
}

static unsigned matrix_address(const c64_vic *vic)
{
    return (vic->registers[VIC_MEMORY] & 0xF0U) << 6;
}

/* Sprites */

static inline vic_row *new_row(c64 *board, unsigned index, uint32_t bits, rt_cycle from,
                               rt_cycle halt)
{
    c64_vic *vic = &board->state->vic;
    vic_sprite *sprite = &vic->sprites[index];
    vic_row *row = &sprite->rows[sprite->latest ^= 1];
    *row = (vic_row){from, halt, halt, {.bits = bits}, false};
    vic_place_row(board, index, row, from);
    vic->drawing |= 1U << index;
    return row;
}

/* The cycle of a sprite's pointer, which may be past the end of the line. */
static unsigned pointer_cycle(const c64 *board, unsigned index)
{
    return board->timing.sprite_check + VIC_WARNING_CYCLES + 2 * index;
}

/* Without DMA, a sprite takes what is on the bus. */
static uint32_t idle_row(const c64 *board)
{
    return 0xFF00FFU | (uint32_t)vic_fetch(board, IDLE_ADDRESS) << 8;
}

static inline void fetch_sprite(c64 *board, unsigned index, rt_cycle time)
{
    c64_vic *vic = &board->state->vic;
    vic_sprite *sprite = &vic->sprites[index];
    uint32_t bits = 0;
    if (RT_LIKELY(vic->fetching >> index & 1)) {
        sprite->pointer = vic_fetch(board, matrix_address(vic) + POINTERS + index);
        const uint8_t *data = &board->video[sprite->pointer >> 6][(sprite->pointer & 63) << 6];
        unsigned at = sprite->counter;
        bits = (uint32_t)(data[at] << 16 | data[(at + 1) & LAST_BYTE] << 8 |
                          data[(at + 2) & LAST_BYTE]);
        sprite->counter = (at + 3) & LAST_BYTE;
        /* DMA that started a cycle late does not have the bus for its first byte. */
        bits |= time - vic->started[index] < VIC_WARNING_CYCLES ? 0xFF0000 : 0;
    } else {
        bits = idle_row(board);
    }
    if (vic->showing >> index & 1)
        new_row(board, index, bits, time * 8 + FETCH_RESUMES,
                (time + board->timing.cycles) * 8 + FETCH_HALTS);
}

/* Makes the fetches that end in a span. `wrap` is the line's length for those at its start. */
static inline void fetch_sprites(c64 *board, unsigned from, unsigned to, unsigned wrap)
{
    const c64_vic *vic = &board->state->vic;
    unsigned first = pointer_cycle(board, 0);
    if (to + wrap <= first + 1)
        return;
    unsigned done = (RT_MAX(from + wrap, first) - first) / 2;
    unsigned due = (to + wrap - first) / 2;
    unsigned sprites = (vic->fetching | vic->showing) & ((1U << RT_MIN(due, VIC_SPRITES)) - 1) &
                       ~0U << RT_MIN(done, VIC_SPRITES);
    for (; sprites; sprites &= sprites - 1) {
        unsigned index = rt_lowest_bit(sprites);
        fetch_sprite(board, index, vic->line_start + pointer_cycle(board, index) - wrap);
    }
}

static inline void advance_sprites(c64_vic *vic)
{
    for (unsigned left = vic->fetching & vic->advancing; left; left &= left - 1) {
        vic_sprite *sprite = &vic->sprites[rt_lowest_bit(left)];
        sprite->base = sprite->counter;
        vic->fetching &= ~(sprite->base == LAST_BYTE ? left & -left : 0);
    }
}

static inline unsigned sprites_on_line(const c64_vic *vic)
{
    return vic->starts[vic->line & 0xFF] & vic->registers[VIC_SPRITE_ENABLE];
}

static inline void start_sprites(c64_vic *vic, unsigned cycle)
{
    unsigned fresh = sprites_on_line(vic) & ~vic->fetching;
    vic->fetching |= fresh;
    vic->advancing |= fresh;
    for (; fresh; fresh &= fresh - 1) {
        vic->sprites[rt_lowest_bit(fresh)].base = 0;
        vic->started[rt_lowest_bit(fresh)] = vic->line_start + cycle;
    }
}

static inline void switch_sprites(c64 *board)
{
    c64_vic *vic = &board->state->vic;
    unsigned showing = vic->fetching & (vic->showing | sprites_on_line(vic));
    rt_cycle pixel = (vic->line_start + board->timing.sprite_display) * 8;
    for (unsigned left = vic->fetching; left; left &= left - 1)
        vic->sprites[rt_lowest_bit(left)].counter = vic->sprites[rt_lowest_bit(left)].base;
    for (unsigned left = showing ^ vic->showing; left; left &= left - 1) {
        unsigned index = rt_lowest_bit(left);
        vic_row *row = &vic->sprites[index].rows[vic->sprites[index].latest];
        rt_cycle halt = (vic->line_start + pointer_cycle(board, index)) * 8 + FETCH_HALTS;
        if (!(showing >> index & 1)) {
            row->until = RT_MIN(row->until, pixel);
            row->shifter.at = row->shifter.at < pixel ? row->shifter.at : RT_NEVER;
        } else if (halt > pixel) {
            new_row(board, index, idle_row(board), pixel, halt);
        }
    }
    vic->showing = (uint8_t)showing;
}

/* Graphics */

/* In the first cycles of a late badline the processor still has the bus. */
static void fetch_matrix(c64 *board, unsigned from, unsigned to)
{
    c64_state *state = board->state;
    c64_vic *vic = &state->vic;
    unsigned ahead = from >= VIC_AT_GRAPHICS && !vic->is_idle;
    unsigned column = vic->column + ahead;
    unsigned counter = vic->counter + ahead;
    unsigned count = to - from;
    for (rt_cycle time = vic->line_start + from;
         count && time < vic->held_since + VIC_WARNING_CYCLES; time++, count--, counter++) {
        vic->codes[column] = 0xFF;
        vic->colours[column++] = c64_memory_byte(board, board->instruction) & 15;
    }
    unsigned matrix = matrix_address(vic);
    while (count) {
        counter %= C64_MATRIX_BYTES;
        unsigned run = RT_MIN(count, C64_MATRIX_BYTES - counter);
        memcpy(&vic->codes[column],
               &board->video[matrix / C64_PAGE_BYTES][matrix % C64_PAGE_BYTES + counter], run);
        memcpy(&vic->colours[column], &state->colours[counter], run);
        column += run;
        counter += run;
        count -= run;
    }
}

static inline unsigned graphics_address(const c64_vic *vic, unsigned control, bool is_idle,
                                        int ahead)
{
    unsigned base = (vic->registers[VIC_MEMORY] & 0x0EU) << 10;
    unsigned address =
        is_idle ? IDLE_ADDRESS
        : control & VIC_BITMAP
            ? (base & 0x2000) | (vic->counter + ahead) % C64_MATRIX_BYTES << 3 | vic->row
            : base | (unsigned)vic->codes[vic->column + ahead] << 3 | vic->row;
    return control & VIC_EXTENDED ? address & EXTENDED_BITS : address;
}

static bool is_in_rom(const c64_vic *vic, unsigned address)
{
    return ((vic->bank | address) & 0x7000) == 0x1000;
}

/* The bitmap bit is slow to fall. A fetch that it moves from RAM to the character ROM has had the
 * low byte of its address latched already. */
static inline unsigned fetch_address(const c64_vic *vic, rt_cycle time, bool is_idle, int ahead)
{
    unsigned control = vic->registers[VIC_CONTROL_1];
    unsigned address = graphics_address(vic, control, is_idle, ahead);
    if (RT_LIKELY(time != vic->control_written + 1 ||
                  !((control ^ vic->last_control) & VIC_BITMAP)))
        return address;
    unsigned old = graphics_address(vic, vic->last_control, is_idle, ahead);
    if (!is_in_rom(vic, old) && is_in_rom(vic, address))
        return (address & 0xFF00) | (old & 0xFF);
    return graphics_address(vic, control | VIC_BITMAP, is_idle, ahead);
}

static void fetch_cells(c64 *board, unsigned from, uint64_t columns)
{
    c64_vic *vic = &board->state->vic;
    for (; columns; columns &= columns - 1) {
        unsigned column = rt_lowest_bit(columns);
        unsigned cycle = VIC_AT_GRAPHICS + column;
        unsigned index = vic->column + cycle - from;
        unsigned address =
            fetch_address(vic, vic->line_start + cycle, vic->is_idle, (int)(cycle - from));
        vic->cells[column] = (vic_cell){
            vic_fetch(board, address), vic->is_idle ? 0 : vic->codes[index],
            vic->is_idle ? 0 : vic->colours[index], vic->registers[VIC_CONTROL_2] & VIC_SCROLL};
    }
}

static inline void fetch_graphics(c64 *board, unsigned from, unsigned to)
{
    enum { UNDRAWN = 4 }; /* cells that a later write may yet put a sprite over */
    c64_vic *vic = &board->state->vic;
    if (board->machine.picture || vic->drawing) {
        uint64_t before_end = (UINT64_C(1) << (to - VIC_AT_GRAPHICS)) - 1;
        uint64_t wanted = board->machine.picture ? before_end : vic_columns_at_risk(vic);
        if (vic->cycle < VIC_AT_GRAPHICS + VIC_COLUMNS + UNDRAWN)
            wanted |= ~(before_end >> UNDRAWN);
        fetch_cells(board, from, wanted & before_end & UINT64_MAX << (from - VIC_AT_GRAPHICS));
    }
    vic->row_was_idle = vic->is_idle;
    if (vic->is_idle)
        return;
    vic->column += to - from;
    vic->counter = (vic->counter + to - from) % C64_MATRIX_BYTES;
}

/* Borders */

static inline void check_lines(c64_vic *vic)
{
    unsigned control = vic->registers[VIC_CONTROL_1];
    unsigned cut = control & VIC_25_ROWS ? 0 : LINES_CUT;
    if (vic->line == TOP_LINE + cut && control & VIC_DISPLAY)
        vic->border_above = vic->border_wanted = false;
    vic->border_wanted |= vic->line == BOTTOM_LINE - cut;
}

static inline void check_edges(c64_vic *vic, unsigned from, unsigned to)
{
    bool is_wide = vic->registers[VIC_CONTROL_2] & VIC_40_COLUMNS;
    rt_cycle first = vic->line_start * 8 + VIC_FIRST_COLUMN;
    if (within(AT_LEFT_EDGE + !is_wide, from, to)) {
        vic->border_above = vic->border_wanted;
        vic->was_open |= !vic->border_above;
        if (!vic->border_above && vic->border_closes != RT_NEVER) {
            vic->border_opens = first + (is_wide ? 0 : 7);
            vic->border_closes = RT_NEVER;
        }
    }
    if (within(AT_RIGHT_EDGE + is_wide, from, to) && vic->border_closes == RT_NEVER)
        vic->border_closes = first + (is_wide ? 320 : 311);
}

/* Lines */

static inline void check_badline(c64_vic *vic, unsigned cycle)
{
    unsigned control = vic->registers[VIC_CONTROL_1];
    vic->badlines_on |= vic->line == VIC_FIRST_BADLINE && control & VIC_DISPLAY;
    bool is_bad = vic->badlines_on && !((vic->line ^ control) & VIC_SCROLL);
    if (is_bad && !vic->is_bad)
        vic->held_since = vic->line_start + RT_MAX(cycle, VIC_AT_BADLINE_HOLD);
    vic->is_bad = is_bad;
}

static inline void next_line(c64 *board)
{
    c64_vic *vic = &board->state->vic;
    /* The display bit is looked at once more as its line ends. */
    vic->badlines_on |=
        vic->line == VIC_FIRST_BADLINE && vic->registers[VIC_CONTROL_1] & VIC_DISPLAY;
    vic->badlines_on &= vic->line != VIC_LAST_BADLINE;
    vic->is_bad = false;
    vic->line_start += board->timing.cycles;
    vic->cycle = 0;
    if (++vic->line == board->timing.lines) {
        vic->line = vic->base = vic->counter = 0;
        board->state->frame_start = vic->line_start;
    }
}

static inline void run_line_end(c64 *board, unsigned from, unsigned to)
{
    c64_vic *vic = &board->state->vic;
    if (within(VIC_AT_ROW_END, from, to)) {
        if (vic->row == 7) {
            vic->is_idle = !vic->is_bad;
            vic->base = vic->counter;
        }
        vic->row = vic->is_idle ? vic->row : (vic->row + 1) & 7;
    }
    if (!(vic->fetching | vic->showing | sprites_on_line(vic)))
        return;
    unsigned check = board->timing.sprite_check;
    if (within(check, from, to))
        start_sprites(vic, check);
    if (within(check + 1, from, to) && check < VIC_AT_EXPANSION)
        start_sprites(vic, check + 1);
    if (within(VIC_AT_EXPANSION, from, to))
        vic->advancing ^= vic->fetching & vic->registers[VIC_EXPAND_Y];
    if (within(check + 1, from, to) && check >= VIC_AT_EXPANSION)
        start_sprites(vic, check + 1);
    if (within(board->timing.sprite_display, from, to))
        switch_sprites(board);
    fetch_sprites(board, from, to, 0);
}

/* Runs the cycles of this line from `from` up to `to`, or only the first of them. */
RT_INLINE void run_span(c64 *board, unsigned from, unsigned to)
{
    c64_vic *vic = &board->state->vic;
    check_badline(vic, from);
    check_lines(vic);
    vic->border_above = from ? vic->border_above : vic->border_wanted;
    /* A badline ends the idle state only after the first cycle's fetch. */
    if (vic->is_bad && vic->is_idle && within(from, VIC_AT_GRAPHICS, VIC_AT_GRAPHICS + VIC_COLUMNS))
        to = from + 1;
    else
        vic->is_idle &= !vic->is_bad;
    vic->cycle = to;
    if (from < VIC_AT_BADLINE_HOLD && vic->fetching | vic->showing)
        fetch_sprites(board, from, to, board->timing.cycles);
    if (within(VIC_AT_ROW_START, from, to)) {
        vic->counter = vic->base;
        vic->column = 0;
        vic->row = vic->is_bad ? 0 : vic->row;
    }
    if (vic->is_bad && to > VIC_AT_MATRIX && from < VIC_AT_BADLINE_END)
        fetch_matrix(board, RT_MAX(from, VIC_AT_MATRIX), RT_MIN(to, VIC_AT_BADLINE_END));
    if (within(VIC_AT_GRAPHICS, from, to))
        advance_sprites(vic);
    if (to > VIC_AT_GRAPHICS && from < VIC_AT_GRAPHICS + VIC_COLUMNS)
        fetch_graphics(board, RT_MAX(from, VIC_AT_GRAPHICS),
                       RT_MIN(to, VIC_AT_GRAPHICS + VIC_COLUMNS));
    vic->is_idle &= !vic->is_bad;
    check_edges(vic, from, to);
    if (to > VIC_AT_BADLINE_END)
        run_line_end(board, from, to);
}

/* After one idle line in the border, the next ones are the same, up to a sprite or the display. */
static inline void skip_quiet_lines(c64 *board, rt_cycle time)
{
    c64_vic *vic = &board->state->vic;
    if (within(vic->line, VIC_FIRST_BADLINE - 1, BOTTOM_LINE + 1) || !vic->is_idle ||
        vic->fetching | vic->showing | vic->drawing || board->machine.picture)
        return;
    unsigned last = vic->line < VIC_FIRST_BADLINE ? VIC_FIRST_BADLINE - 1 : board->timing.lines - 1;
    while (vic->line < last && vic->line_start + 2ULL * board->timing.cycles <= time &&
           !(vic->starts[(vic->line + 1) & 0xFF] & vic->registers[VIC_SPRITE_ENABLE])) {
        vic->line++;
        vic->line_start += board->timing.cycles;
    }
}

void vic_run(c64 *board, rt_cycle time)
{
    c64_vic *vic = &board->state->vic;
    unsigned cycles = board->timing.cycles;
    while (vic->line_start + vic->cycle <= time) {
        if (vic->cycle == cycles)
            next_line(board);
        rt_cycle left = time + 1 - vic->line_start;
        if (!vic->cycle && left >= cycles) {
            run_span(board, 0, cycles);
            skip_quiet_lines(board, time);
        } else
            run_span(board, vic->cycle, (unsigned)RT_MIN(left, cycles));
        if (vic->cycle == cycles && (board->machine.picture || vic->drawing))
            vic_draw(board, (vic->line_start + cycles - 1) * 8 - VIC_PIXEL_LAG);
    }
}

uint8_t vic_bus_value(c64 *board)
{
    enum { REFRESH_PAGE = 0x3F00, REFRESHES = 5 };
    c64_vic *vic = &board->state->vic;
    vic_run(board, board->state->now);
    unsigned cycle = vic->cycle - 1;
    unsigned slot = (cycle + board->timing.cycles - pointer_cycle(board, 0)) % board->timing.cycles;
    unsigned address = IDLE_ADDRESS;
    if (within(cycle, AT_REFRESH, VIC_AT_GRAPHICS))
        address = REFRESH_PAGE | (uint8_t)(0xFF - vic->line * REFRESHES - (cycle - AT_REFRESH));
    else if (within(cycle, VIC_AT_GRAPHICS, VIC_AT_GRAPHICS + VIC_COLUMNS))
        address = fetch_address(vic, board->state->now, vic->row_was_idle, -1);
    else if (slot < 2 * VIC_SPRITES && slot % 2 == 0)
        address = matrix_address(vic) + POINTERS + slot / 2;
    else if (slot < 2 * VIC_SPRITES && vic->fetching >> slot / 2 & 1)
        address = vic->sprites[slot / 2].pointer << 6U |
                  ((vic->sprites[slot / 2].counter - 2U) & LAST_BYTE);
    return vic_fetch(board, address);
}
