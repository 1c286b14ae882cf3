/* Lays a level out in memory, as kit/sam/scroller.inc describes it: the tables that lie above each
 * buffer, then banks of 32K. A bank holds either pictures, or the deltas of one stretch of the map
 * in one direction, with the straight run of code that goes through them column by column. */
#include "sam/level.h"
#include "sam/z80.h"

#include <string.h>

enum { SCREEN = 0x8000, SCROLLER = 0xE000, PAGE_BYTES = 0x4000, BANK_BYTES = 0x8000 };
enum {
    BANK_OF = 0xE700,
    COLUMNS = 0xE800,
    PALETTE = 0xE802,
    RIGHTWARDS = 0xE820,
    LEFTWARDS = 0xE840,
    WIDTHS = 0xE880,
    HEIGHTS = 0xE8C0,
    NUMBERS = 0xE900,
    MAP = 0xEB00,
    CHANGES = 0xFD00,
};
/* An interrupt just after a push to the screen's first bytes writes to a bank's last two. */
enum { VECTOR = 0x38, INDEX = 0x100, BANK_END = BANK_BYTES - 2 };
enum { FIRST_BANK_PAGE = 4, RAM_AT_0 = 0x20, RECORD_BYTES = 3, CALL_BYTES = 12 };
enum { TABLE_BYTES = PAGE_BYTES - (BANK_OF - SCROLLER) };

typedef struct pair {
    sam_delta delta;
    unsigned bank, address; /* of its last copy; banks count from 1 */
} pair;

typedef struct layout {
    rt_heap *heap;
    const sam_level *level;
    sam_image *image;
    sam_search *search;
    pair *pairs[PICTURES][PICTURES];
    uint8_t *bank;
    unsigned used;
} layout;

static uint8_t *table_at(const layout *out, unsigned address)
{
    return out->image->bytes + (address - BANK_OF);
}

static void put_word(uint8_t *at, unsigned word)
{
    at[0] = (uint8_t)word;
    at[1] = (uint8_t)(word >> 8);
}

static unsigned put(layout *out, const uint8_t *bytes, size_t size)
{
    memcpy(out->bank + out->used, bytes, size);
    out->used += (unsigned)size;
    return out->used - (unsigned)size;
}

static uint8_t lmpr_of_bank(const layout *out)
{
    return (uint8_t)(RAM_AT_0 | (FIRST_BANK_PAGE + 2 * (out->image->banks - 1)));
}

static bool open_bank(layout *out, unsigned index_bytes)
{
    if (out->image->banks == SAM_BANKS)
        return false;
    out->bank = out->image->bytes + TABLE_BYTES + (size_t)out->image->banks++ * BANK_BYTES;
    out->bank[VECTOR] = JP;
    put_word(&out->bank[VECTOR + 1], SCROLLER);
    out->used = INDEX + index_bytes;
    return true;
}

/* The index has two pages for each strip: low bytes, then high, by picture. */
static bool place_picture(layout *out, unsigned index)
{
    sam_strips strips;
    sam_compile_strips(&out->level->pictures[index], index < FIRST_TILE, &strips);
    if ((!out->bank || out->used + strips.code.size > BANK_END) &&
        !open_bank(out, 2 * PICTURES * RT_COUNT(strips.starts)))
        return false;
    unsigned address = put(out, strips.code.bytes, strips.code.size);
    for (unsigned x = 0; x < TILE_BYTES; x++) {
        uint8_t *low = &out->bank[INDEX + 2 * x * PICTURES + index];
        low[0] = (uint8_t)(address + strips.starts[x]);
        low[PICTURES] = (uint8_t)((address + strips.starts[x]) >> 8);
    }
    *table_at(out, BANK_OF + index) = lmpr_of_bank(out);
    return true;
}

static void measure_sprite(const layout *out, unsigned index)
{
    uint8_t *width = table_at(out, WIDTHS + index);
    uint8_t *height = table_at(out, HEIGHTS + index);
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        for (unsigned x = 0; x < TILE_BYTES; x++) {
            if (out->level->pictures[index].clear[y][x] != UINT8_MAX || index == BLANK_SPRITE) {
                *width = (uint8_t)RT_MAX(*width, x + 1);
                *height = (uint8_t)(y + 1);
            }
        }
    }
}

static bool place_pictures(layout *out)
{
    const sam_level *level = out->level;
    for (unsigned index = 0; index < FIRST_TILE + level->tiles; index++) {
        if (index >= level->sprites && index < BLANK_SPRITE)
            continue;
        if (!place_picture(out, index))
            return false;
        if (index < FIRST_TILE)
            measure_sprite(out, index);
        *table_at(out, NUMBERS + index) = (uint8_t)level->pictures[index].number;
        *table_at(out, NUMBERS + PICTURES + index) = (uint8_t)(level->pictures[index].number >> 8);
    }
    return true;
}

static void mark_changes(const layout *out)
{
    enum { ROWS_A_BYTE = LEVEL_ROWS / 2 };
    for (unsigned column = 1; column < out->level->columns; column++)
        for (unsigned row = 0; row < LEVEL_ROWS; row++)
            if (sam_cell_changes(out->level, column, row))
                *table_at(out, CHANGES + 2 * column + row / ROWS_A_BYTE) |=
                    0x80 >> row % ROWS_A_BYTE;
}

/* What brings a cell to where its neighbour was; NULL if nothing need be drawn. */
static pair *pair_for(layout *out, unsigned column, unsigned row, int direction)
{
    const sam_level *level = out->level;
    unsigned neighbour = column - (unsigned)direction;
    if (neighbour >= level->columns || !sam_cell_changes(level, RT_MAX(column, neighbour), row))
        return NULL;
    unsigned from = level->cells[neighbour][row];
    unsigned to = level->cells[column][row];
    const sam_picture *pictures = level->pictures;
    pair **known = &out->pairs[from][to];
    if (!*known) {
        *known = RT_NEW(out->heap, pair, 1);
        sam_compile_delta(out->search, &pictures[from], &pictures[to], &(*known)->delta);
        out->image->deltas++;
    }
    return *known;
}

/* Puts in the deltas of as many columns as leave room for their calls, and returns where it ends.
 */
static unsigned place_deltas(layout *out, unsigned column, int direction)
{
    for (unsigned calls = 2; column < out->level->columns; column++) {
        pair *pairs[LEVEL_ROWS];
        unsigned wanted = 0;
        for (unsigned row = 0; row < LEVEL_ROWS; row++) {
            const pair *each = pairs[row] = pair_for(out, column, row, direction);
            calls += each ? CALL_BYTES : 0;
            wanted += each && each->bank != out->image->banks ? each->delta.code.size : 0;
        }
        if (out->used + calls + wanted > BANK_END)
            break;
        for (unsigned row = 0; row < LEVEL_ROWS; row++) {
            pair *each = pairs[row];
            if (each && each->bank != out->image->banks) {
                each->bank = out->image->banks;
                each->address = put(out, each->delta.code.bytes, each->delta.code.size);
            }
        }
    }
    return column;
}

/* The index gives each column's code, and what A must be there if column 0 were at the left. */
static void place_calls(layout *out, unsigned column, unsigned end, int direction)
{
    for (uint8_t a = 0;; column++) {
        put_word(&out->bank[INDEX + column * RECORD_BYTES], out->used);
        out->bank[INDEX + column * RECORD_BYTES + 2] = a;
        if (column == end)
            break;
        for (unsigned row = 0; row < LEVEL_ROWS; row++) {
            const pair *each = pair_for(out, column, row, direction);
            if (!each)
                continue;
            unsigned left = column * TILE_BYTES;
            unsigned top = SCREEN + row * TILE_SIDE * ROW_BYTES;
            unsigned next = out->used + CALL_BYTES;
            const uint8_t call[CALL_BYTES] = {ADD_A,
                                              (uint8_t)(left + each->delta.entry - a),
                                              (uint8_t)ld_register(REG_L, REG_A),
                                              (uint8_t)ld_number(REG_H),
                                              (uint8_t)((top + each->delta.entry) >> 8),
                                              PREFIX_IX,
                                              LD_NEXT,
                                              (uint8_t)next,
                                              (uint8_t)(next >> 8),
                                              JP,
                                              (uint8_t)each->address,
                                              (uint8_t)(each->address >> 8)};
            put(out, call, sizeof call);
            a = (uint8_t)(left + each->delta.last_a);
        }
    }
    put(out, (const uint8_t[]){PREFIX_IY, JP_INDEX}, 2);
}

/* Returns how many columns fit. */
static unsigned place_stretches(layout *out, int direction)
{
    uint8_t *record = table_at(out, direction > 0 ? RIGHTWARDS : LEFTWARDS);
    unsigned columns = out->level->columns;
    unsigned column = 0;
    for (; column < columns && open_bank(out, (columns + 1) * RECORD_BYTES);
         record += RECORD_BYTES) {
        unsigned end = place_deltas(out, column, direction);
        place_calls(out, column, end, direction);
        put_word(record, column = end);
        record[2] = lmpr_of_bank(out);
    }
    return column;
}

bool sam_lay_out(rt_heap *heap, const sam_level *level, sam_image *image, rt_error *error)
{
    *image = (sam_image){.bytes = RT_NEW(heap, uint8_t, TABLE_BYTES + SAM_BANKS * BANK_BYTES)};
    layout *out = RT_NEW(heap, layout, 1);
    out->heap = heap;
    out->level = level;
    out->image = image;
    out->search = sam_new_search(heap);
    put_word(table_at(out, COLUMNS), level->columns);
    memcpy(table_at(out, PALETTE), level->palette, SAM_COLOURS);
    memcpy(table_at(out, MAP), level->cells, (size_t)level->columns * LEVEL_ROWS);
    mark_changes(out);
    unsigned right = place_pictures(out) ? place_stretches(out, 1) : 0;
    unsigned left = place_stretches(out, -1);
    if (left < level->columns)
        return RT_FAIL(error,
                       "%s: its code does not fit in %d banks, which held %u of its %u columns "
                       "going right and %u going left. Each different pair of tiles side by side "
                       "needs code: use fewer, or shorten the map",
                       level->path, SAM_BANKS, right, level->columns, left);
    image->size = (size_t)(out->bank - image->bytes) + out->used;
    return true;
}
