/* Writing JSON as jansson would, but for long arrays, whose items are made one at a time.
 *
 * Such an array stands in the tree as a string that starts with a zero byte, as no text does. */
#include "report/json_values.h"

#include <string.h>

typedef struct long_array {
    char zero;
    const char *items;
    size_t count, size;
    json_t *(*convert)(const void *item);
} long_array;

typedef struct writer {
    json_dump_callback_t put;
    void *context;
    bool is_compact;
    unsigned depth;
} writer;

json_t *rt_json_long_array(const void *items, size_t count, size_t size,
                           json_t *(*convert)(const void *item))
{
    long_array array;
    memset(&array, 0, sizeof array);
    array.items = items;
    array.count = count;
    array.size = size;
    array.convert = convert;
    return count ? json_stringn_nocheck((const char *)&array, sizeof array) : json_array();
}

static bool put_text(const writer *to, const char *text)
{
    return to->put(text, strlen(text), to->context) == 0;
}

static bool start_line(const writer *to)
{
    bool is_written = to->is_compact || put_text(to, "\n");
    for (unsigned i = 0; !to->is_compact && i < to->depth; i++)
        is_written = is_written && put_text(to, " ");
    return is_written;
}

/* What jansson writes starts from the margin. */
static int put_indented(const char *text, size_t size, void *context)
{
    const writer *to = context;
    for (const char *end; (end = memchr(text, '\n', size)); text = end + 1) {
        size -= (size_t)(end + 1 - text);
        if (to->put(text, (size_t)(end - text), to->context) != 0 || !start_line(to))
            return -1;
    }
    return to->put(text, size, to->context);
}

/* Takes over the value, which holds no long array. */
static bool write_plain(writer *to, json_t *value)
{
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(10);
    bool is_written =
        value &&
        (to->is_compact ? json_dump_callback(value, to->put, to->context, flags | JSON_COMPACT)
                        : json_dump_callback(value, put_indented, to, flags | JSON_INDENT(1))) == 0;
    json_decref(value);
    return is_written;
}

static bool is_long_array(const json_t *value)
{
    return json_string_length(value) == sizeof(long_array) && !*json_string_value(value);
}

static bool holds_long_array(json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (holds_long_array(json_array_get(value, i)))
            return true;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (holds_long_array(json_object_iter_value(at)))
            return true;
    return is_long_array(value);
}

static bool start_item(const writer *to, size_t index)
{
    return (!index || put_text(to, ",")) && start_line(to);
}

static bool write_value(writer *to, json_t *value);

static bool write_items(writer *to, json_t *value)
{
    bool is_written = true;
    long_array array = {0};
    if (is_long_array(value))
        memcpy(&array, json_string_value(value), sizeof array);
    for (size_t i = 0; is_written && i < array.count; i++)
        is_written =
            start_item(to, i) && write_plain(to, array.convert(array.items + i * array.size));
    for (size_t i = 0; is_written && i < json_array_size(value); i++)
        is_written = start_item(to, i) && write_value(to, json_array_get(value, i));
    size_t members = 0;
    for (void *at = json_object_iter(value); is_written && at;
         at = json_object_iter_next(value, at))
        is_written = start_item(to, members++) &&
                     write_plain(to, json_string(json_object_iter_key(at))) &&
                     put_text(to, to->is_compact ? ":" : ": ") &&
                     write_value(to, json_object_iter_value(at));
    return is_written;
}

static bool write_value(writer *to, json_t *value)
{
    if (!holds_long_array(value))
        return write_plain(to, json_incref(value));
    bool is_written = put_text(to, json_is_object(value) ? "{" : "[");
    to->depth++;
    is_written = is_written && write_items(to, value);
    to->depth--;
    return is_written && start_line(to) && put_text(to, json_is_object(value) ? "}" : "]");
}

bool rt_json_write(json_t *value, bool is_compact, json_dump_callback_t put, void *context)
{
    bool is_written = value && write_value(&(writer){put, context, is_compact, 0}, value);
    json_decref(value);
    return is_written;
}
