/* `.dbg`: the debug records of cc65's linker, each `kind<TAB>key=value,key=value`. */
#include "symbols/readers.h"

#include <stdlib.h>
#include <string.h>

enum { ASSEMBLY_LINE, C_LINE };

/* The records of one kind. Their ids count up from 0. */
typedef RT_ARRAY(const char *) records;

typedef struct debug_file {
    rt_symbols *symbols;
    records files, lines, segments, spans, names;
    const char **file_names;
    rt_map equates; /* those added, by name and value */
} debug_file;

bool rt_is_cc65_dbg(const char *text)
{
    return rt_same_start(text, "version") && strstr(text, "major=");
}

/* What follows `key=`, or NULL. */
static const char *value_of(const char *record, const char *key)
{
    size_t length = strlen(key);
    while (strncmp(record, key, length) != 0 || record[length] != '=') {
        record += strcspn(record, ",\"");
        if (*record == '"')
            record += 1 + strcspn(record + 1, "\"");
        record += strcspn(record, ",");
        if (!*record++)
            return NULL;
    }
    return record + length + 1;
}

static uint32_t number_of(const char *record, const char *key, uint32_t otherwise)
{
    const char *value = value_of(record, key);
    return value ? (uint32_t)strtoul(value, NULL, 0) : otherwise;
}

static const char *name_of(rt_heap *heap, const char *record)
{
    const char *value = value_of(record, "name");
    return value && *value == '"'
               ? rt_format(heap, "%.*s", (int)strcspn(value + 1, "\""), value + 1)
               : "";
}

static const char *record_at(const records *kind, uint32_t id)
{
    return id < kind->count ? kind->items[id] : "";
}

static void add_spans(const debug_file *in, const char *line)
{
    uint32_t file = number_of(line, "file", RT_NONE);
    const char *list = value_of(line, "span");
    for (char *end = NULL; list && file < in->files.count; list = *end == '+' ? end + 1 : NULL) {
        const char *span = record_at(&in->spans, (uint32_t)strtoul(list, &end, 10));
        const char *segment = record_at(&in->segments, number_of(span, "seg", RT_NONE));
        rt_place place = {number_of(segment, "bank", 0),
                          number_of(segment, "start", 0) + number_of(span, "start", 0)};
        if (*segment)
            rt_add_lines(in->symbols, place, place.address + number_of(span, "size", 0),
                         in->file_names[file], number_of(line, "line", 0));
    }
}

/* The assembly that the compiler made of a C file is of no use to its author. */
static void add_lines(const debug_file *in)
{
    rt_map compiled = {0};
    for (size_t i = 0; i < in->lines.count; i++)
        if (number_of(in->lines.items[i], "type", ASSEMBLY_LINE) == C_LINE)
            rt_map_put(
                in->symbols->heap, &compiled,
                number_of(record_at(&in->files, number_of(in->lines.items[i], "file", RT_NONE)),
                          "mod", RT_NONE),
                0);
    for (size_t i = 0; i < in->lines.count; i++) {
        const char *line = in->lines.items[i];
        uint32_t module =
            number_of(record_at(&in->files, number_of(line, "file", RT_NONE)), "mod", RT_NONE);
        if (number_of(line, "type", ASSEMBLY_LINE) ==
            (rt_map_get(&compiled, module) == RT_NONE ? ASSEMBLY_LINE : C_LINE))
            add_spans(in, line);
    }
}

/* Variables in zero page, and the entries of music players, are often equates. Each module that
 * uses one lists it again. */
static void add_equate(debug_file *in, rt_place place, const char *name)
{
    uint32_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = rt_hash(rt_pair(hash, (uint8_t)*letter));
    uint64_t key = rt_pair(hash, place.address);
    if (name[0] == '@' || strncmp(name, "__", 2) == 0 || rt_map_get(&in->equates, key) != RT_NONE)
        return;
    rt_map_put(in->symbols->heap, &in->equates, key, 0);
    rt_add_symbol(in->symbols, place, RT_SYMBOL_CONSTANT, name);
}

bool rt_read_cc65_dbg(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    debug_file in = {.symbols = symbols};
    static const char *const kinds[] = {"file", "line", "seg", "span", "sym"};
    records *lists[] = {&in.files, &in.lines, &in.segments, &in.spans, &in.names};
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *kind = rt_next_word(&lines);
        for (size_t i = 0; i < RT_COUNT(kinds); i++) {
            if (!rt_same_word(kind, kinds[i]))
                continue;
            if (number_of(lines.rest, "id", RT_NONE) != lists[i]->count)
                return RT_FAIL_LINE(&lines, error, "expected `%s id=%zu`", kinds[i],
                                    lists[i]->count);
            *RT_PUSH(symbols->heap, *lists[i]) = lines.rest;
        }
    }
    in.file_names = RT_NEW(symbols->heap, const char *, in.files.count);
    for (size_t i = 0; i < in.files.count; i++)
        in.file_names[i] = rt_base_name(name_of(symbols->heap, in.files.items[i]));
    add_lines(&in);
    for (size_t i = 0; i < in.names.count; i++) {
        const char *name = in.names.items[i];
        const char *type = value_of(name, "type");
        rt_place place = {
            number_of(record_at(&in.segments, number_of(name, "seg", RT_NONE)), "bank", 0),
            number_of(name, "val", RT_NONE)};
        if (type && rt_same_start(type, "lab"))
            rt_add_cc65_name(symbols, place, name_of(symbols->heap, name));
        else if (type && rt_same_start(type, "equ") && value_of(name, "ref"))
            add_equate(&in, place, name_of(symbols->heap, name));
    }
    return true;
}
