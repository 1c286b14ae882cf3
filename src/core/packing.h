/* Tables of numbers, and pictures, in few bytes. The page's unpack.js reads both. */
#ifndef RT_CORE_PACKING_H
#define RT_CORE_PACKING_H

#include "core/heap.h"

enum { RT_MAX_COLUMNS = 16, RT_LONGEST_NUMBER_BYTES = 10 };

typedef RT_ARRAY(uint8_t) rt_packed;

/* Each cell is kept as its difference from the one above. All zero is empty. */
typedef struct rt_packed_table {
    size_t rows;
    int64_t above[RT_MAX_COLUMNS];
    rt_packed columns[RT_MAX_COLUMNS];
} rt_packed_table;

/* Seven bits a byte, the lowest first, with the sign in the lowest bit of all. */
static inline void rt_pack_number(rt_heap *heap, rt_packed *to, int64_t number)
{
    uint64_t bits = number < 0 ? (uint64_t)-number * 2 - 1 : (uint64_t)number * 2;
    RT_RESERVE(heap, *to, to->count + RT_LONGEST_NUMBER_BYTES);
    uint8_t *end = &to->items[to->count];
    for (; bits > 0x7F; bits >>= 7)
        *end++ = (uint8_t)(bits | 0x80);
    *end++ = (uint8_t)bits;
    to->count = (size_t)(end - to->items);
}

static inline void rt_pack_row(rt_heap *heap, rt_packed_table *table, const int64_t *cells,
                               unsigned columns)
{
    table->rows++;
    for (unsigned column = 0; column < columns; column++) {
        rt_pack_number(heap, &table->columns[column], cells[column] - table->above[column]);
        table->above[column] = cells[column];
    }
}

/* Adds the count of rows, and then a column at a time. */
void rt_join_columns(rt_heap *heap, rt_packed *to, const rt_packed_table *table);

/* Of three bytes a pixel. By turns, a count of bytes and those bytes; then a count of bytes that
 * repeat the last pixel. */
rt_packed rt_pack_picture(rt_heap *heap, const uint8_t *bytes, size_t size);

#endif
