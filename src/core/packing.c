/* Packing tables and pictures. */
#include "core/packing.h"

#include <string.h>

enum { PIXEL_BYTES = 3, BLOCK_BYTES = 16 * PIXEL_BYTES };

static void add_bytes(rt_heap *heap, rt_packed *to, const uint8_t *bytes, size_t size)
{
    if (!size)
        return;
    RT_RESERVE(heap, *to, to->count + size);
    memcpy(&to->items[to->count], bytes, size);
    to->count += size;
}

void rt_join_columns(rt_heap *heap, rt_packed *to, const rt_packed_table *table)
{
    rt_pack_number(heap, to, (int64_t)table->rows);
    for (unsigned column = 0; column < RT_MAX_COLUMNS; column++)
        add_bytes(heap, to, table->columns[column].items, table->columns[column].count);
}

/* Whether a block only goes on with the colour of the pixel before it. */
static bool is_flat(const uint8_t *block)
{
    return memcmp(block, block - PIXEL_BYTES, BLOCK_BYTES) == 0;
}

rt_packed rt_pack_picture(rt_heap *heap, const uint8_t *bytes, size_t size)
{
    rt_packed packed = {0};
    for (size_t start = 0, end = 0; start < size; start = end) {
        size_t flat = start + BLOCK_BYTES;
        while (flat + BLOCK_BYTES <= size && !is_flat(&bytes[flat]))
            flat += BLOCK_BYTES;
        end = flat = flat + BLOCK_BYTES <= size ? flat : size;
        while (end + BLOCK_BYTES <= size && is_flat(&bytes[end]))
            end += BLOCK_BYTES;
        rt_pack_number(heap, &packed, (int64_t)(flat - start));
        add_bytes(heap, &packed, &bytes[start], flat - start);
        rt_pack_number(heap, &packed, (int64_t)(end - flat));
    }
    return packed;
}
