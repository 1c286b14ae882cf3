/* Cells as numbers in text, a JSON array, XML elements, or base64, deflated or not. */
#include "layer.h"
#include "core/bytes.h"

#include "core/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { CELL_BYTES = 4, ZLIB_OR_GZIP = MAX_WBITS + 32 };

typedef struct reader {
    rt_heap *heap;
    const char *where;
    rt_error *error;
    RT_ARRAY(uint32_t) cells;
} reader;

static bool add_number(reader *in, double number)
{
    if (!(number >= 0 && number <= UINT32_MAX) || number != (uint32_t)number)
        return RT_FAIL(in->error, "%s: cell %zu is not a tile's number", in->where,
                       in->cells.count + 1);
    *RT_PUSH(in->heap, in->cells) = (uint32_t)number;
    return true;
}

static bool read_numbers(reader *in, const char *text)
{
    for (char *end; *(text += strspn(text, ", \t\r\n")); text = end) {
        double number = strtod(text, &end);
        if (!add_number(in, end == text ? -1 : number))
            return false;
    }
    return true;
}

static bool read_array(reader *in, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        if (!add_number(in, json_is_number(item)   ? json_number_value(item)
                            : json_is_object(item) ? art_number(item, "gid", 0)
                                                   : -1))
            return false;
    }
    return true;
}

static bool read_base64(reader *in, const char *text, const char *compression, size_t count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *bytes = RT_NEW(in->heap, uint8_t, strlen(text) + 1);
    size_t size = 0;
    for (unsigned held = 0, bits = 0; *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (isspace((unsigned char)*text))
            continue;
        if (!digit)
            return RT_FAIL(in->error, "%s: its data is not base64", in->where);
        held = held << 6 | (unsigned)(digit - digits);
        if ((bits += 6) >= 8)
            bytes[size++] = (uint8_t)(held >> (bits -= 8));
    }
    if (*compression) {
        if (strcmp(compression, "zlib") != 0 && strcmp(compression, "gzip") != 0)
            return RT_FAIL(in->error,
                           "%s: it is compressed with %s. Set the map's Tile Layer Format to CSV",
                           in->where, compression);
        z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
        stream.avail_out = (uInt)(count * CELL_BYTES);
        stream.next_out = bytes = RT_NEW(in->heap, uint8_t, stream.avail_out);
        bool is_whole = inflateInit2(&stream, ZLIB_OR_GZIP) == Z_OK &&
                        inflate(&stream, Z_FINISH) == Z_STREAM_END;
        size = stream.total_out;
        inflateEnd(&stream);
        if (!is_whole)
            return RT_FAIL(in->error, "%s: its %s data is damaged", in->where, compression);
    }
    for (; size >= CELL_BYTES; size -= CELL_BYTES, bytes += CELL_BYTES)
        *RT_PUSH(in->heap, in->cells) = rt_little_32(bytes);
    return true;
}

bool art_read_layer(rt_heap *heap, const json_t *node, art_map *map, rt_error *error)
{
    const char *name = art_text(node, "name");
    reader in = {heap, rt_format(heap, "%s: layer `%s`", map->path, name), error, {0}};
    const json_t *element = art_child(node, "data");
    const json_t *format = element ? element : node;
    const char *text = art_text(format, element ? "text" : "data");
    const char *encoding = art_text(format, "encoding");
    size_t count = (size_t)map->width * map->height;
    bool is_read = strcmp(encoding, "base64") == 0
                       ? read_base64(&in, text, art_text(format, "compression"), count)
                   : element && *encoding
                       ? read_numbers(&in, text)
                       : read_array(&in, json_object_get(format, element ? "children" : "data"));
    if (!is_read)
        return false;
    if (in.cells.count != count)
        return RT_FAIL(error, "%s: it has %zu cells, and a map of %u by %u needs %zu", in.where,
                       in.cells.count, map->width, map->height, count);
    *RT_PUSH(heap, map->layers) = (art_layer){name, in.cells.items};
    return true;
}

/* The export counts tiles from 0, has -1 for none, and writes a mirrored one as a negative number.
 * A spreadsheet may have added quotes, other separators, and empty cells at the end. */
static bool read_row(reader *in, const rt_lines *lines)
{
    static const char separators[] = ",;\t";
    char *text = lines->rest;
    size_t length = strlen(text);
    while (length && strchr(",;\t\" ", text[length - 1]))
        text[--length] = 0;
    while (*text) {
        char *end;
        double number = strtod(text += strspn(text, "\" "), &end);
        bool is_whole =
            number >= INT32_MIN && number < UINT32_MAX && number == (double)(int64_t)number;
        char *next = end + strspn(end, "\" ");
        if (end == text || !strchr(separators, *next) || !is_whole)
            return RT_FAIL_LINE(lines, in->error,
                                "`%.*s` is not a tile's number; a map in CSV holds nothing else",
                                (int)RT_MIN(strcspn(text, separators), 40), text);
        *RT_PUSH(in->heap, in->cells) = (uint32_t)((int64_t)number + 1);
        text = next + (*next != 0);
    }
    return true;
}

bool art_read_csv(rt_heap *heap, rt_file *file, art_map *map, rt_error *error)
{
    reader in = {heap, map->path, error, {0}};
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        size_t before = in.cells.count;
        if (!read_row(&in, &lines))
            return false;
        unsigned width = (unsigned)(in.cells.count - before);
        if (width && map->width && width != map->width)
            return RT_FAIL_LINE(&lines, error, "it has %u cells, and the first row has %u", width,
                                map->width);
        map->width = RT_MAX(map->width, width);
        map->height += width != 0;
    }
    *RT_PUSH(heap, map->layers) = (art_layer){rt_base_name(map->path), in.cells.items};
    return true;
}
