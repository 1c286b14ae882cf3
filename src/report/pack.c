/* Packing the page's data. */
#include "report/pack.h"

#include <zlib.h>

enum { LONGEST_NUMBER_BYTES = 10, DEFLATE_LEVEL = 2 };

static void write_base64(rt_packer *to, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        size_t count = RT_MIN(size - at, 3);
        uint32_t group = 0;
        char text[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? bytes[at + i] : 0);
        for (size_t i = 0; i <= count; i++)
            text[i] = digits[group >> (18 - 6 * i) & 63];
        fwrite(text, 1, sizeof text, to->out);
    }
}

json_t *rt_pack_bytes(rt_packer *to, const void *bytes, size_t size)
{
    uLongf length = compressBound((uLong)size);
    RT_RESERVE(to->heap, to->packed, length);
    if (compress2(to->packed.items, &length, bytes, (uLong)size, DEFLATE_LEVEL) != Z_OK)
        return NULL;
    fputs("<script type=\"application/octet-stream\">", to->out);
    write_base64(to, to->packed.items, length);
    fputs("</script>\n", to->out);
    return json_integer(to->parts++);
}

/* Seven bits a byte, the lowest first, with the sign in the lowest bit of all. */
static void add_number(rt_packer *to, int64_t number)
{
    uint64_t bits = number < 0 ? (uint64_t)-number * 2 - 1 : (uint64_t)number * 2;
    RT_RESERVE(to->heap, to->plain, to->plain.count + LONGEST_NUMBER_BYTES);
    for (; bits > 0x7F; bits >>= 7)
        to->plain.items[to->plain.count++] = (uint8_t)(bits | 0x80);
    to->plain.items[to->plain.count++] = (uint8_t)bits;
}

/* The count of rows, then a column at a time, each cell as its difference from the one above. */
json_t *rt_pack_table(rt_packer *to, rt_table table)
{
    to->plain.count = 0;
    add_number(to, (int64_t)table.count);
    for (unsigned column = 0; column < table.columns; column++) {
        int64_t above = 0;
        for (size_t row = 0; row < table.count; row++) {
            int64_t cells[RT_MAX_COLUMNS];
            table.cells((const char *)table.rows + row * table.size, table.context, cells);
            add_number(to, cells[column] - above);
            above = cells[column];
        }
    }
    return rt_pack_bytes(to, to->plain.items, to->plain.count);
}
