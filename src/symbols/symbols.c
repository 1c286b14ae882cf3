/* Finding symbol files, and looking things up in what they held. */
#include "core/host.h"
#include "symbols/linked.h"

#include <ctype.h>
#include <string.h>

/* A list is not looked for once a file with all the names, and more about them, has been read. A
 * last resort is not once any name has, and other kinds of file have its extension. */
typedef enum worth { LAST_RESORT, LIST, SOME_NAMES, ALL_NAMES } worth;

typedef struct format {
    const char *machines; /* whose programs it is looked for beside */
    const char *extensions;
    worth worth;
    bool (*recognises)(const char *text); /* NULL to go by the extension alone */
    bool (*read)(rt_symbols *symbols, rt_file *file, rt_error *error);
    bool (*has_magic)(const rt_file *file); /* NULL for text */
} format;

/* In the order in which they are looked for, those that are not text first. sdcc's `.sym` says
 * nothing that its `.noi` does not, or is an assembler's listing. */
static const format formats[] = {
    {"c64 playstation", ".elf", ALL_NAMES, NULL, rt_read_elf, rt_is_elf},
    {"playstation", ".ecoff", ALL_NAMES, NULL, rt_read_ecoff, rt_is_ecoff},
    {"playstation", ".sym", SOME_NAMES, NULL, rt_read_psyq_sym, rt_is_psyq_sym},
    {"playstation", ".map", LIST, rt_is_gnu_map, rt_read_gnu_map, NULL},
    {"playstation", ".map", LIST, rt_is_psyq_map, rt_read_psyq_map, NULL},
    {"playstation", ".map", LIST, rt_is_nm_list, rt_read_nm_list, NULL},
    {"playstation", ".sym.map", LAST_RESORT, rt_is_address_list, rt_read_address_list, NULL},
    {"gameboy sam", ".noi", ALL_NAMES, NULL, rt_read_noi, NULL},
    {"gameboy sam", ".cdb", ALL_NAMES, NULL, rt_read_cdb, NULL},
    {"sam", ".ihx", SOME_NAMES, NULL, rt_read_ihx, NULL},
    {"c64", ".sym", ALL_NAMES, rt_is_kick_sym, rt_read_kick_sym, NULL},
    {"c64", ".dbj", ALL_NAMES, rt_is_dbj, rt_read_dbj, NULL},
    {"c64", ".dbg", SOME_NAMES, rt_is_cc65_dbg, rt_read_cc65_dbg, NULL},
    {"c64", ".dbg", SOME_NAMES, rt_is_kick_dbg, rt_read_kick_dbg, NULL},
    {"c64", ".vs.lbl.labels.vice.sym", LIST, rt_is_vice_list, rt_read_vice_list, NULL},
    {"c64", ".sym", LIST, rt_is_dasm_list, rt_read_dasm_list, NULL},
    {"c64", ".sym.lbl.labels", LIST, rt_is_assignment_list, rt_read_assignment_list, NULL},
    {"c64", ".lbl.labels.sym", LAST_RESORT, rt_is_xa_list, rt_read_xa_list, NULL},
    {"gameboy", ".sym", LIST, NULL, rt_read_sym, NULL},
    {"sam", ".sld", SOME_NAMES, rt_is_sld, rt_read_sld, NULL},
    {"gameboy", ".map", LAST_RESORT, rt_is_rgbds_map, rt_read_rgbds_map, NULL},
    {"sam", ".map", LIST, rt_is_pyz80_map, rt_read_pyz80_map, NULL},
    {"sam", ".sym.symbol", LIST, rt_is_equate_list, rt_read_equate_list, NULL},
    {"gameboy sam", ".map", LAST_RESORT, rt_is_z88dk_map, rt_read_z88dk_map, NULL},
    {"gameboy sam", ".map", LAST_RESORT, rt_is_aslink_map, rt_read_sdcc_map, NULL},
    {"vectrex", ".lst", ALL_NAMES, rt_is_as09_listing, rt_read_as09_listing, NULL},
    {"vectrex", ".lst", SOME_NAMES, rt_is_lwasm_listing, rt_read_lwasm_listing, NULL},
    {"vectrex", ".lst", ALL_NAMES, rt_is_asm6809_listing, rt_read_asm6809_listing, NULL},
    {"vectrex", ".lst", ALL_NAMES, rt_is_asm80_listing, rt_read_asm80_listing, NULL},
    {"vectrex", ".rst", SOME_NAMES, NULL, rt_read_rst, NULL},
    {"vectrex", ".cnt", LIST, NULL, rt_read_cnt, NULL},
    {"vectrex", ".map", LIST, rt_is_lw_map, rt_read_lw_map, NULL},
    {"vectrex", ".map", LIST, rt_is_aslink_map, rt_read_gcc6809_map, NULL},
    {"vectrex", ".sym", LAST_RESORT, rt_is_equate_list, rt_read_6809_equates, NULL},
};

/* Those that can map any page at any address. */
static const char machines_with_pages[] = "sam";
static const char machines_built_by_bank[] = "vectrex";

bool rt_same_start(const char *text, const char *word)
{
    while (*word && tolower((unsigned char)*text++) == tolower((unsigned char)*word))
        word++;
    return !*word;
}

char *rt_next_part(char **rest, const char *separator)
{
    char *part = *rest;
    char *end = part + strcspn(part, separator);
    *rest = end + (*end != 0);
    *end = 0;
    return part;
}

void rt_add_symbol(rt_symbols *symbols, rt_place place, rt_symbol_kind kind, const char *name)
{
    rt_location location = rt_location_for(symbols, place);
    if (location != RT_NOWHERE && symbols->symbols.count <= RT_MAX_SYMBOLS)
        *RT_PUSH(symbols->heap, symbols->symbols) = (rt_symbol){location, kind, name, false};
}

void rt_add_line(rt_symbols *symbols, rt_place place, const char *file, uint32_t line)
{
    rt_location location = rt_location_for(symbols, place);
    if (location != RT_NOWHERE)
        *RT_PUSH(symbols->heap, symbols->lines) = (rt_source_line){location, line, file};
}

void rt_add_lines(rt_symbols *symbols, rt_place place, uint32_t end, const char *file,
                  uint32_t line)
{
    rt_add_line(symbols, place, file, line);
    rt_add_line(symbols, (rt_place){place.bank, end}, NULL, 0);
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

rt_location rt_parse_location(const rt_symbols *symbols, const char *text)
{
    rt_place place;
    if (!rt_parse_place(text, &place) || place.bank == RT_ANY_BANK)
        return RT_NOWHERE;
    place.bank = strchr(text, ':') ? place.bank : RT_ANY_BANK;
    return rt_location_for(symbols, place);
}

/* Whether a file is in a format, by its first line that is not blank or a comment. */
static bool is_in_format(const format *kind, const rt_file *file)
{
    const char *text = (const char *)file->bytes;
    if (kind->has_magic)
        return kind->has_magic(file);
    if (!kind->recognises)
        return rt_same_word(rt_extension(file->path), kind->extensions);
    while (*(text += strspn(text, "\xEF\xBB\xBF \t\r\n")) == ';')
        text += strcspn(text, "\r\n");
    /* Text that is not UTF-8 is left to a reader to refuse. */
    bool is_text = strlen((const char *)file->bytes) == file->size;
    return is_text ? kind->recognises(text) : kind->worth != LAST_RESORT;
}

static bool read_file(rt_symbols *symbols, const format *kind, rt_file *file, rt_error *error)
{
    *RT_PUSH(symbols->heap, symbols->paths) = file->path;
    bool is_read = kind->read(symbols, file, error);
    if (symbols->symbols.count > RT_MAX_SYMBOLS)
        return RT_FAIL(error, "%s: past the limit of %d symbols", file->path, RT_MAX_SYMBOLS);
    if (is_read && kind->has_magic)
        rt_note_absent_code(symbols, file);
    /* An executable may have been stripped. */
    symbols->has_all_names |= kind->worth == ALL_NAMES && symbols->symbols.count;
    return is_read;
}

static const char *recased(rt_heap *heap, const char *path, const char *from, int (*change)(int))
{
    char *copy = rt_format(heap, "%s", path);
    for (char *letter = copy + (from - path); *letter; letter++)
        *letter = (char)change((unsigned char)*letter);
    return copy;
}

/* The file that is named like `path` with one extension, or NULL. Tools for DOS write capitals. */
static const char *sibling_of(rt_heap *heap, const char *path, const char *extension, int length)
{
    int stem = (int)(rt_extension(path) - path);
    const char *plain = rt_format(heap, "%.*s%.*s", stem, path, length, extension);
    const char *names[] = {plain, recased(heap, plain, plain + stem, toupper),
                           rt_format(heap, "%s%.*s", path, length, extension),
                           recased(heap, plain, rt_base_name(plain), toupper),
                           recased(heap, plain, rt_base_name(plain), tolower)};
    uint64_t size = 0;
    rt_error absent;
    for (size_t i = 0; i < RT_COUNT(names); i++)
        if (rt_file_size(names[i], &size, &absent))
            return rt_same_file(names[i], path) ? NULL : names[i];
    return NULL;
}

static bool serves(const format *kind, const rt_symbols *symbols)
{
    return strstr(kind->machines, symbols->machine->type->name);
}

static bool is_wanted(const format *kind, const rt_symbols *symbols)
{
    return serves(kind, symbols) && !(kind->worth == LIST && symbols->has_all_names) &&
           !(kind->worth == LAST_RESORT && symbols->symbols.count > symbols->earlier_count);
}

/* Reads the files that are named like `path`, but for that one. */
static bool read_siblings(rt_symbols *symbols, const char *path, rt_error *error)
{
    for (const format *kind = formats; kind < formats + RT_COUNT(formats); kind++) {
        for (const char *rest = kind->extensions; *rest && is_wanted(kind, symbols);) {
            int length = 1 + (int)strcspn(rest + 1, ".");
            const char *name = sibling_of(symbols->heap, path, rest, length);
            rt_file file;
            rest += length;
            if (!name || rt_is_among_files(name, symbols->paths.items, symbols->paths.count))
                continue;
            if (!rt_read_file(symbols->heap, name, &file, error) ||
                (is_in_format(kind, &file) && !read_file(symbols, kind, &file, error)))
                return false;
        }
    }
    return true;
}

/* Reads the program, if it holds its own symbols. */
static bool read_program(rt_symbols *symbols, const char *path, rt_error *error)
{
    for (const format *kind = formats; kind->has_magic; kind++) {
        rt_file file;
        if (serves(kind, symbols) && rt_view_file(symbols->heap, path, &file) &&
            kind->has_magic(&file))
            return read_file(symbols, kind, &file, error);
    }
    return true;
}

/* A disc or a combined executable is seldom named like what the linker wrote. That is known by its
 * code, which must be in memory to the last byte. */
static bool read_original(rt_symbols *symbols, const char *program, rt_error *error)
{
    bool is_needed = !symbols->has_all_names && symbols->machine->type->cpu->word_shift;
    const char *original = is_needed ? rt_find_original(symbols, program) : NULL;
    return !original || read_program(symbols, original, error);
}

static bool read_unasked(rt_symbols *symbols, const char *program, rt_error *error)
{
    return read_program(symbols, program, error) &&
           (symbols->has_all_names || read_siblings(symbols, program, error)) &&
           read_original(symbols, program, error);
}

/* Where each bank is built by itself, its files are named as `game_0.bin` would be. */
static bool read_banks(rt_symbols *symbols, const char *program, rt_error *error)
{
    int stem = (int)(rt_extension(program) - program);
    bool is_needed =
        !symbols->paths.count && strstr(machines_built_by_bank, symbols->machine->type->name);
    for (uint32_t bank = 0;
         is_needed && rt_location_for(symbols, (rt_place){bank, 0}) != RT_NOWHERE; bank++) {
        symbols->has_all_names = false;
        symbols->earlier_count = symbols->symbols.count;
        if (!read_siblings(symbols, rt_format(symbols->heap, "%.*s_%u.bin", stem, program, bank),
                           error))
            return false;
    }
    return true;
}

/* Each with a space before it. */
static const char *list_extensions(const rt_symbols *symbols)
{
    const char *list = "";
    for (const format *kind = formats; kind < formats + RT_COUNT(formats); kind++) {
        const char *first = rt_format(
            symbols->heap, " %.*s", 1 + (int)strcspn(kind->extensions + 1, "."), kind->extensions);
        if (serves(kind, symbols) && !strstr(list, first))
            list = rt_format(symbols->heap, "%s%s%s", list, *list ? "," : "", first);
    }
    return list;
}

static bool read_named(rt_symbols *symbols, const char *path, rt_error *error)
{
    rt_file file;
    if (!rt_read_file(symbols->heap, path, &file, error))
        return false;
    if (!file.size)
        return RT_FAIL(error, "%s: is empty, so it holds no symbol", path);
    const format *kind = formats;
    rt_lines as_text;
    while (!serves(kind, symbols) || !is_in_format(kind, &file))
        if (++kind == formats + RT_COUNT(formats))
            return rt_open_lines(&as_text, &file, 0, error) &&
                   RT_FAIL(error,
                           "%s: is not in a format that is known for the %s, whose symbols are "
                           "read from%s files; docs/symbols.md names the tools",
                           path, symbols->machine->type->title, list_extensions(symbols));
    return read_file(symbols, kind, &file, error) &&
           (kind->worth <= LIST || read_siblings(symbols, path, error)) &&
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

bool rt_load_symbols(rt_heap *heap, rt_machine *machine, const char *program, const char *path,
                     rt_symbols *symbols, rt_error *error)
{
    rt_trace trace;
    machine->type->trace(machine, &trace);
    *symbols = (rt_symbols){.heap = heap,
                            .machine = machine,
                            .has_pages = strstr(machines_with_pages, machine->type->name),
                            .peek = trace.peek,
                            .peeked = trace.machine};
    if (rt_same_word(rt_extension(program), ".gz"))
        program = rt_format(heap, "%.*s", (int)(rt_extension(program) - program), program);
    if (!(path ? read_named(symbols, path, error)
               : read_unasked(symbols, program, error) && read_banks(symbols, program, error)))
        return false;
    rt_index_inlined(symbols);
    RT_SORT(symbols->symbols, compare_symbols);
    RT_SORT(symbols->lines, compare_lines);
    for (size_t i = 0; i < symbols->symbols.count; i++)
        rt_map_put(heap, &symbols->best, symbols->symbols.items[i].location, (uint32_t)i);
    return true;
}

const rt_symbol *rt_symbol_at(const rt_symbols *symbols, rt_location location)
{
    uint32_t index = rt_map_get(&symbols->best, location);
    if (index == RT_NONE && symbols->has_pages && symbols->symbols.count)
        index = rt_map_get(&symbols->best, rt_pageless_form(symbols, location));
    return index == RT_NONE ? NULL : &symbols->symbols.items[index];
}

bool rt_is_plain_label(const rt_symbols *symbols, rt_location location)
{
    const rt_symbol *symbol = rt_symbol_at(symbols, location);
    return symbol && symbol->kind == RT_SYMBOL_PLAIN;
}

bool rt_takes_long_jumps(const rt_symbols *symbols, rt_location location)
{
    const rt_symbol *symbol = rt_symbol_at(symbols, location);
    return symbol && symbol->takes_long_jumps;
}

/* A scope starts where its first variable does, and small constants look like addresses. */
const rt_symbol *rt_variable_at(const rt_symbols *symbols, rt_location location)
{
    const rt_symbol *best = rt_symbol_at(symbols, location);
    location = best ? best->location : location;
    for (const rt_symbol *other = best;
         other && other > symbols->symbols.items && (--other)->location == location;) {
        size_t length = strlen(best->name);
        if (other->kind >= RT_SYMBOL_PLAIN && strncmp(other->name, best->name, length) == 0 &&
            other->name[length] == '.')
            best = other;
    }
    bool is_among_constants = best && best->kind == RT_SYMBOL_CONSTANT &&
                              best > symbols->symbols.items && best[-1].location == location;
    return is_among_constants ? NULL : best;
}

const rt_symbol *rt_symbol_named(const rt_symbols *symbols, const char *name)
{
    const rt_symbol *alike = NULL;
    bool is_ambiguous = false;
    for (size_t i = 0; i < symbols->symbols.count; i++) {
        const rt_symbol *symbol = &symbols->symbols.items[i];
        if (!rt_same_word(symbol->name, name))
            continue;
        if (strcmp(symbol->name, name) == 0)
            return symbol;
        is_ambiguous |= alike && alike->location != symbol->location;
        alike = symbol;
    }
    const rt_symbol *bare = name[0] == '_' ? rt_symbol_named(symbols, name + 1) : NULL;
    return bare || is_ambiguous ? bare : alike;
}

const rt_symbol *rt_cold_part_at(const rt_symbols *symbols, rt_location first, rt_location location)
{
    for (rt_location at = location; symbols->has_cold_parts && at > first; at--) {
        const rt_symbol *symbol = rt_symbol_at(symbols, at);
        if (symbol && rt_is_cold_part(symbol->name))
            return symbol;
    }
    return NULL;
}

const rt_symbol *rt_symbol_owner(const rt_symbols *symbols, const rt_symbol *local)
{
    while (local > symbols->symbols.items)
        if ((--local)->kind == RT_SYMBOL_LABEL)
            return local;
    return NULL;
}

static const rt_source_line *line_at(const rt_symbols *symbols, rt_location location)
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

const rt_source_line *rt_line_at(const rt_symbols *symbols, rt_location location)
{
    const rt_source_line *line = line_at(symbols, location);
    rt_location pageless = line ? RT_NOWHERE : rt_pageless_form(symbols, location);
    return pageless == RT_NOWHERE ? line : line_at(symbols, pageless);
}
