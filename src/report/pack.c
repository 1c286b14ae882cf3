/* Packing the page's data. */
#include "report/pack.h"

#include <zlib.h>

enum { DEFLATE_LEVEL = 2 };

static void write_base64(rt_packer *to, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[4096];
    size_t length = 0;
    for (size_t at = 0; at < size; at += 3) {
        size_t count = RT_MIN(size - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            text[length++] = (char)(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=');
        if (length == sizeof text || at + count == size) {
            fwrite(text, 1, length, to->out);
            length = 0;
        }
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

json_t *rt_pack_columns(rt_packer *to, const rt_packed_table *table)
{
    to->plain.count = 0;
    rt_join_columns(to->heap, &to->plain, table);
    return rt_pack_bytes(to, to->plain.items, to->plain.count);
}

json_t *rt_pack_table(rt_packer *to, rt_table table)
{
    rt_heap *scratch = rt_heap_child(to->heap);
    rt_packed_table packed = {0};
    for (size_t row = 0; row < table.count; row++) {
        int64_t cells[RT_MAX_COLUMNS];
        table.cells((const char *)table.rows + row * table.size, table.context, cells);
        rt_pack_row(scratch, &packed, cells, table.columns);
    }
    json_t *part = rt_pack_columns(to, &packed);
    rt_heap_free(scratch);
    return part;
}
