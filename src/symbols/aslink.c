/* The `.map` of the ASxxxx linker, which is sdcc's and gcc6809's. Each area lists its global names
 * as `VALUE name module`; or, without `-w`, several to a row and cut short. */
#include "symbols/m6809.h"

#include "core/host.h"

#include <string.h>

/* Where a name is cut, even with `-w`. */
enum { LONGEST_NAME = 32, FEWEST_DIGITS = 4, MOST_MODULES = 1024 };

static bool parse_value(const char *word, uint32_t *value)
{
    return strlen(word) >= FEWEST_DIGITS && !word[strspn(word, "0123456789ABCDEF")] &&
           rt_parse_number(word, 16, value);
}

bool rt_is_aslink_map(const char *text)
{
    return strstr(text, "Decimal Bytes (Attributes)");
}

/* What the linker says of each area: its start, length and so on. */
static bool describes_area(const char *name)
{
    return name[0] == '.' || (strchr("slam", name[0]) && name[1] == '_');
}

/* The linker rewrites each module's listing as a `.rst`, which has the static names and the lines.
 * The module's path is from where the linker ran, so each ending of it is tried from the map. */
static bool read_module(rt_symbols *symbols, const char *map, char *path, rt_error *error)
{
    if (!rt_same_word(rt_extension(rt_portable_path(path)), ".rel"))
        return true;
    path = rt_format(symbols->heap, "/%.*s.rst", (int)(rt_extension(path) - path), path);
    for (const char *slash = path; slash; slash = strchr(slash + 1, '/')) {
        rt_file file;
        rt_error absent;
        uint64_t size = 0;
        if (slash[1] == '/' || strchr(slash, ':') || strstr(slash, "/.."))
            continue;
        const char *listing = rt_path_beside(symbols->heap, map, slash + 1);
        if (!rt_file_size(listing, &size, &absent))
            continue;
        if (rt_is_among_files(listing, symbols->paths.items, symbols->paths.count))
            break;
        *RT_PUSH(symbols->heap, symbols->paths) = listing;
        return rt_read_file(symbols->heap, listing, &file, error) &&
               rt_read_rst(symbols, &file, error);
    }
    return true;
}

typedef void add_name(rt_symbols *symbols, const rt_file *file, uint32_t value, char *name);

/* Leaves `lines` at the list of the files that were linked. */
static bool read_areas(rt_symbols *symbols, rt_file *file, rt_lines *lines, add_name *add,
                       rt_error *error)
{
    bool is_wide = strstr((const char *)file->bytes, "Defined In Module");
    if (!rt_open_lines(lines, file, 0, error))
        return false;
    while (rt_next_line(lines) && !rt_same_start(lines->rest, "Files Linked")) {
        if (rt_same_start(lines->rest, "Octal ") || rt_same_start(lines->rest, "Decimal "))
            return RT_FAIL_LINE(lines, error, "expected hexadecimal; link with -x");
        for (char *row = lines->rest; *row;) {
            lines->rest = rt_trim(rt_next_part(&row, "|"));
            uint32_t value = 0;
            if (!parse_value(rt_next_word(lines), &value))
                break;
            char *name = rt_next_word(lines);
            /* A debugger's record is of use only whole. */
            if (*name && ((is_wide && strlen(name) < LONGEST_NAME) || !strchr(name, '$')))
                add(symbols, file, value, name);
        }
    }
    return true;
}

static void add_sdcc_name(rt_symbols *symbols, const rt_file *file, uint32_t value, char *name)
{
    (void)file;
    rt_add_sdcc_name(symbols, rt_linker_place(value), name);
}

static void add_gcc6809_name(rt_symbols *symbols, const rt_file *file, uint32_t value, char *name)
{
    if (!describes_area(name))
        rt_add_6809_name(symbols, (rt_place){rt_bank_of_file(file), value},
                         rt_kind_by_spelling(name), name, true);
}

bool rt_read_sdcc_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    return read_areas(symbols, file, &lines, add_sdcc_name, error);
}

bool rt_read_gcc6809_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!read_areas(symbols, file, &lines, add_gcc6809_name, error))
        return false;
    for (unsigned count = 0; count < MOST_MODULES && rt_next_line(&lines); count++)
        if (!read_module(symbols, file->path, rt_trim(rt_next_part(&lines.rest, "[")), error))
            return false;
    return true;
}
