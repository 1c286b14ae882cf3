/* The four screen modes: where their bytes lie, the picture, and tearing. */
#include "machines/sam/sam.h"

#include <string.h>

enum { CELL_CYCLES = 8, CELL_PIXELS = 16, CELLS = 32, WIDE_ROW_BYTES = 128 };
enum { BITMAP_BYTES = SAM_ROWS * CELLS, MODE_2_ATTRIBUTES = 0x2000, FLASH_FIELDS = 16 };
enum { MARGIN_CELLS = SAM_MARGIN / CELL_CYCLES, MARGIN_LINES = SAM_MARGIN };
enum { NEAR_LINES = 12 }; /* writes further from the beam are no part of a tear */

static const rt_surface surface = {
    "screen", "the screen",
    "Draw into a second screen and switch to it with VMPR, or stay just behind the beam.", 32};

void sam_map_screen(sam *board)
{
    static const uint32_t sizes[] = {BITMAP_BYTES + BITMAP_BYTES / 8,
                                     MODE_2_ATTRIBUTES + BITMAP_BYTES, SAM_ROWS * WIDE_ROW_BYTES,
                                     SAM_ROWS * WIDE_ROW_BYTES};
    const sam_state *state = board->state;
    unsigned mode = sam_mode(state);
    bool is_off = sam_is_screen_off(state);
    bool sees_all = mode < 3 || board->machine.picture;
    board->bands = board->all_bands[is_off      ? SAM_SCREEN_OFF
                                    : mode == 1 ? SAM_MODE_1
                                                : SAM_SCREEN_ON];
    board->screen = (state->vmpr & SAM_PAGE_BITS & (mode < 3 ? ~0U : ~1U)) * SAM_PAGE_BYTES;
    board->screen_bytes = is_off ? 0 : sizes[mode - 1];
    board->near_from = SAM_DISPLAY_START - (NEAR_LINES + 1) * SAM_LINE_CYCLES;
    board->near_cycles = sees_all ? UINT32_MAX : 2 * (NEAR_LINES + 1) * SAM_LINE_CYCLES;
}

/* Mode 1 orders its rows as the ZX Spectrum does. The same swap goes either way. */
static unsigned spectrum_row(unsigned row)
{
    return (row & 0xC0) | (row & 7) << 3 | (row >> 3 & 7);
}

int sam_row_of(const sam *board, rt_location location)
{
    uint32_t offset = location - board->screen;
    unsigned mode = sam_mode(board->state);
    if (offset >= board->screen_bytes || (mode == 2 && offset % MODE_2_ATTRIBUTES >= BITMAP_BYTES))
        return -1;
    if (mode == 1)
        return (int)(offset < BITMAP_BYTES ? spectrum_row(offset / CELLS)
                                           : (offset - BITMAP_BYTES) / CELLS * 8);
    return (int)(mode == 2 ? offset % MODE_2_ATTRIBUTES / CELLS : offset / WIDE_ROW_BYTES);
}

uint32_t sam_shown_at(const sam *board, rt_location location)
{
    unsigned cell = sam_mode(board->state) < 3 ? location % CELLS : location % WIDE_ROW_BYTES / 4;
    return SAM_DISPLAY_START + (uint32_t)sam_row_of(board, location) * SAM_LINE_CYCLES +
           SAM_SIDE_CYCLES + cell * CELL_CYCLES;
}

static unsigned border_colour(const sam_state *state)
{
    return (state->border & 7U) | (state->border >> 2 & 8U);
}

/* The colours of a cell's sixteen narrow pixels. Returns what the ATTRIBUTES port shows of it. */
static uint8_t decode_cell(const sam *board, unsigned row, unsigned cell, uint8_t *colours)
{
    const sam_state *state = board->state;
    const uint8_t *screen = &state->memory[board->screen];
    unsigned mode = sam_mode(state);
    if (mode >= 3) {
        const uint8_t *bytes = &screen[row * WIDE_ROW_BYTES + cell * 4];
        for (unsigned i = 0; i < CELL_PIXELS; i++) {
            unsigned pair = bytes[i / 4] >> (6 - i % 4 * 2) & 3;
            /* Mode 3's two bits reach the table the other way round. */
            colours[i] =
                (uint8_t)(mode == 4 ? bytes[i / 4] >> (i & 2 ? 0 : 4) & 15
                                    : (state->hmpr >> 3 & 12U) | (pair << 1 & 2) | pair >> 1);
        }
        return bytes[2];
    }
    unsigned bits = screen[(mode == 1 ? spectrum_row(row) : row) * CELLS + cell];
    uint8_t attribute =
        screen[(mode == 1 ? BITMAP_BYTES + row / 8 * CELLS : MODE_2_ATTRIBUTES + row * CELLS) +
               cell];
    bits ^= attribute & 0x80 && state->field & FLASH_FIELDS ? 0xFF : 0;
    for (unsigned i = 0; i < CELL_PIXELS; i++)
        colours[i] = (attribute >> 3 & 8) | (attribute >> (bits << i / 2 & 0x80 ? 0 : 3) & 7);
    return attribute;
}

uint8_t sam_attributes(const sam *board, uint32_t t, unsigned *colour)
{
    uint8_t colours[CELL_PIXELS];
    unsigned row = t / SAM_LINE_CYCLES - SAM_TOP_LINES;
    unsigned x = t % SAM_LINE_CYCLES - SAM_SIDE_CYCLES;
    bool is_shown = row < SAM_ROWS && x < CELLS * CELL_CYCLES;
    uint8_t attribute =
        is_shown ? decode_cell(board, row, x / CELL_CYCLES, colours)
                 : decode_cell(board, RT_MIN(row - 1, SAM_ROWS - 1U), CELLS - 1, colours);
    *colour = is_shown ? colours[x % CELL_CYCLES * 2] : border_colour(board->state);
    return attribute;
}

static void draw_cell(const sam *board, unsigned row, unsigned cell, uint8_t *pixel)
{
    static const uint8_t levels[] = {0, 36, 73, 109, 146, 182, 219, 255};
    const sam_state *state = board->state;
    uint8_t colours[CELL_PIXELS];
    if (row < SAM_ROWS && cell < CELLS)
        decode_cell(board, row, cell, colours);
    else
        memset(colours, (int)border_colour(state), sizeof colours);
    for (size_t i = 0; i < CELL_PIXELS; i++) {
        unsigned colour = sam_is_screen_off(state) ? 0 : state->clut[colours[i]];
        /* Blue, red and green have a bit in each half, and share the one between. */
        static const uint8_t shifts[] = {1, 2, 0};
        for (size_t part = 0; part < 3; part++)
            pixel[3 * i + part] = levels[(colour >> shifts[part] >> 2 & 4) |
                                         (colour >> shifts[part] << 1 & 2) | (colour >> 3 & 1)];
    }
    memcpy(pixel + (size_t)3 * SAM_PICTURE_WIDTH, pixel, (size_t)3 * CELL_PIXELS);
}

void sam_draw(sam *board, uint32_t t)
{
    enum {
        LEFT = SAM_SIDE_CYCLES - MARGIN_CELLS * CELL_CYCLES,
        FIRST = SAM_DISPLAY_START - MARGIN_LINES * SAM_LINE_CYCLES + LEFT
    };
    sam_state *state = board->state;
    uint32_t end =
        RT_MIN(t, FIRST + SAM_PICTURE_HEIGHT / 2U * SAM_LINE_CYCLES) / CELL_CYCLES * CELL_CYCLES;
    for (uint32_t at = RT_MAX(state->drawn, (uint32_t)FIRST); at < end; at += CELL_CYCLES) {
        size_t line = (at - FIRST) / SAM_LINE_CYCLES;
        size_t cell = (at - FIRST) % SAM_LINE_CYCLES / CELL_CYCLES;
        if (cell < SAM_PICTURE_WIDTH / CELL_PIXELS)
            draw_cell(
                board, (unsigned)line - MARGIN_LINES, (unsigned)cell - MARGIN_CELLS,
                &board->machine.picture[3 * (2 * line * SAM_PICTURE_WIDTH + cell * CELL_PIXELS)]);
    }
    state->drawn = RT_MAX(state->drawn, end);
}

void sam_log_video(sam *board, unsigned part, uint32_t address, uint8_t value)
{
    if (board->machine.video)
        rt_log_video_write(board->machine.video,
                           (rt_video_write){sam_time(board), address, value, part});
}

void sam_note_screen_write(sam *board, rt_location location, uint8_t value)
{
    sam_state *state = board->state;
    int row = sam_row_of(board, location);
    if (board->machine.picture)
        sam_draw(board, state->t);
    sam_log_video(board, SAM_VIDEO_SCREEN, location - board->screen, value);
    if (row < 0 || state->memory[location] == value || !sam_is_ram(sam_instruction(board)) ||
        state->t / SAM_LINE_CYCLES - SAM_TOP_LINES - (unsigned)row + NEAR_LINES >= 2 * NEAR_LINES)
        return;
    rt_screen_write write = {
        sam_instruction(board), state->field + (state->t > sam_shown_at(board, location)),
        (unsigned)row, .may_be_cut = (unsigned)row - state->rules.last_row + 1 <= 2};
    rt_note_screen_write(sam_settle(board), &state->rules.tearing, &surface, &write);
    state->rules.last_row = (unsigned)row;
}

void sam_end_screen_field(sam *board)
{
    sam_state *state = board->state;
    if (board->machine.picture)
        sam_draw(board, SAM_FIELD_CYCLES);
    state->drawn = 0;
    rt_check_tearing(&board->machine, &state->rules.tearing, &surface);
    if (state->display_on == sam_is_screen_off(state))
        rt_emit(board->machine.observer, (rt_event){.kind = RT_EVENT_DISPLAY,
                                                    .cycle = sam_time(board),
                                                    .detail = !state->display_on});
    state->display_on = !sam_is_screen_off(state);
}
