/* `.dbj`: Oscar64's debug information, in JSON. */
#include "symbols/readers.h"

#include <jansson.h>
#include <string.h>

bool rt_is_dbj(const char *text)
{
    return text[0] == '{';
}

static uint32_t number_of(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void add_names(rt_symbols *symbols, const json_t *objects)
{
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        if (*text_of(object, "name") && number_of(object, "end") > number_of(object, "start"))
            rt_add_symbol(
                symbols, (rt_place){number_of(object, "bank"), number_of(object, "start")},
                RT_SYMBOL_C_NAME, rt_format(symbols->heap, "%s", text_of(object, "name")));
    }
}

bool rt_read_dbj(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines text;
    json_error_t why;
    if (!rt_open_lines(&text, file, 0, error))
        return false;
    json_t *whole = json_loads(text.next, 0, &why);
    if (!whole)
        return RT_FAIL(error, "%s:%d: %s", file->path, why.line, why.text);
    const json_t *functions = json_object_get(whole, "functions");
    add_names(symbols, json_object_get(whole, "memory"));
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        const json_t *lines = json_object_get(function, "lines");
        for (size_t k = 0; k < json_array_size(lines); k++) {
            const json_t *line = json_array_get(lines, k);
            rt_add_lines(symbols, (rt_place){number_of(function, "bank"), number_of(line, "start")},
                         number_of(function, "end"),
                         rt_format(symbols->heap, "%s", rt_base_name(text_of(line, "source"))),
                         number_of(line, "line"));
        }
    }
    json_decref(whole);
    return true;
}
