/* Finding symbol files, and looking things up in what they held. */
#include "core/host.h"
#include "symbols/readers.h"

#include <string.h>

typedef struct format {
    const char *extension, *capitals;
    bool (*read)(rt_symbols *symbols, rt_file *file, rt_error *error);
} format;

static const format formats[] = {
    {".noi", ".NOI", rt_read_noi},
    {".cdb", ".CDB", rt_read_cdb},
    {".sym", ".SYM", rt_read_sym},
};

void rt_add_symbol(rt_symbols *symbols, rt_place place, rt_symbol_kind kind, const char *name)
{
    rt_location location = symbols->machine->type->location_of(symbols->machine, place);
    if (location != RT_NOWHERE)
        *RT_PUSH(symbols->heap, symbols->symbols) = (rt_symbol){location, kind, name};
}

void rt_add_line(rt_symbols *symbols, rt_place place, const char *file, uint32_t line)
{
    rt_location location = symbols->machine->type->location_of(symbols->machine, place);
    if (location != RT_NOWHERE)
        *RT_PUSH(symbols->heap, symbols->lines) = (rt_source_line){location, line, file};
}

bool rt_parse_place(const char *text, rt_place *place)
{
    char bank[16] = "0";
    const char *colon = strchr(text, ':');
    if (colon && (size_t)(colon - text) >= sizeof bank)
        return false;
    if (colon)
        snprintf(bank, (size_t)(colon - text) + 1, "%s", text);
    return rt_parse_number(bank, 16, &place->bank) &&
           rt_parse_number(colon ? colon + 1 : text, 16, &place->address);
}

static bool read_file(rt_symbols *symbols, const format *kind, const char *path, rt_error *error)
{
    rt_file file;
    *RT_PUSH(symbols->heap, symbols->paths) = path;
    return rt_read_file(symbols->heap, path, &file, error) && kind->read(symbols, &file, error);
}

/* Reads the files that are named like `path`, but for that one. */
static bool read_siblings(rt_symbols *symbols, const char *path, rt_error *error)
{
    int stem = (int)(rt_extension(path) - path);
    for (size_t i = 0; i < RT_COUNT(formats); i++) {
        /* sdcc's `.sym` says nothing that its `.noi` does not, or is an assembler's listing. */
        if (formats[i].read == rt_read_sym && symbols->paths.count)
            continue;
        const char *names[] = {rt_format(symbols->heap, "%.*s%s", stem, path, formats[i].extension),
                               rt_format(symbols->heap, "%.*s%s", stem, path, formats[i].capitals),
                               rt_format(symbols->heap, "%s%s", path, formats[i].extension)};
        uint64_t size = 0;
        size_t found = 0;
        while (found < RT_COUNT(names) && !rt_file_size(names[found], &size, error))
            found++;
        if (found < RT_COUNT(names) && !rt_same_file(names[found], path) &&
            !read_file(symbols, &formats[i], names[found], error))
            return false;
    }
    return true;
}

static bool read_named(rt_symbols *symbols, const char *path, rt_error *error)
{
    const format *kind = formats;
    while (!rt_same_word(rt_extension(path), kind->extension))
        if (++kind == formats + RT_COUNT(formats))
            return RT_FAIL(error, "%s: symbols are read from .sym, .noi and .cdb files", path);
    return read_file(symbols, kind, path, error) &&
           (kind->read == rt_read_sym || read_siblings(symbols, path, error)) &&
           (symbols->symbols.count ||
            RT_FAIL(error, "%s: holds no symbol that lies in this program", path));
}

/* Of several lines at one location, the last is the one whose code is there. */
static int compare_lines(const void *left, const void *right)
{
    const rt_source_line *a = left;
    const rt_source_line *b = right;
    return RT_ORDER(rt_pair(a->location, a->line), rt_pair(b->location, b->line));
}

static int compare_symbols(const void *left, const void *right)
{
    const rt_symbol *a = left;
    const rt_symbol *b = right;
    int order = RT_ORDER(rt_pair(a->location, a->kind), rt_pair(b->location, b->kind));
    return order ? order : strcmp(b->name, a->name);
}

bool rt_load_symbols(rt_heap *heap, const rt_machine *machine, const char *program,
                     const char *path, rt_symbols *symbols, rt_error *error)
{
    *symbols = (rt_symbols){.heap = heap, .machine = machine};
    if (!(path ? read_named(symbols, path, error) : read_siblings(symbols, program, error)))
        return false;
    RT_SORT(symbols->symbols, compare_symbols);
    RT_SORT(symbols->lines, compare_lines);
    for (size_t i = 0; i < symbols->symbols.count; i++)
        rt_map_put(heap, &symbols->best, symbols->symbols.items[i].location, (uint32_t)i);
    return true;
}

const rt_symbol *rt_symbol_at(const rt_symbols *symbols, rt_location location)
{
    uint32_t index = rt_map_get(&symbols->best, location);
    return index == RT_NONE ? NULL : &symbols->symbols.items[index];
}

const rt_symbol *rt_symbol_named(const rt_symbols *symbols, const char *name)
{
    for (size_t i = 0; i < symbols->symbols.count; i++)
        if (strcmp(symbols->symbols.items[i].name, name) == 0)
            return &symbols->symbols.items[i];
    return name[0] == '_' ? rt_symbol_named(symbols, name + 1) : NULL;
}

const rt_symbol *rt_symbol_owner(const rt_symbols *symbols, const rt_symbol *local)
{
    while (local > symbols->symbols.items)
        if ((--local)->kind == RT_SYMBOL_LABEL)
            return local;
    return NULL;
}

const rt_source_line *rt_line_at(const rt_symbols *symbols, rt_location location)
{
    size_t low = 0;
    size_t high = symbols->lines.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (symbols->lines.items[middle].location <= location)
            low = middle + 1;
        else
            high = middle;
    }
    return low && symbols->lines.items[low - 1].line ? &symbols->lines.items[low - 1] : NULL;
}
