/* KickAssembler's `.sym`, which nests labels in their scopes, and its `.dbg`, which is XML with a
 * record on each line. */
#include "symbols/readers.h"

#include <string.h>

enum { DEEPEST_SCOPE = 64 };

typedef struct scope {
    const char *name;
    uint32_t address;
    bool is_label, holds_scopes;
} scope;

bool rt_is_kick_sym(const char *text)
{
    return text[0] == '.' && (rt_same_start(text, ".label") || rt_same_start(text, ".namespace") ||
                              rt_same_start(text, ".const"));
}

/* A label with a scope is a routine, unless it only gathers others. */
static void close_scope(rt_symbols *symbols, const scope *closed)
{
    if (closed->is_label)
        rt_add_symbol(symbols, (rt_place){0, closed->address},
                      closed->holds_scopes ? RT_SYMBOL_VALUE : RT_SYMBOL_C_NAME, closed->name);
}

bool rt_read_kick_sym(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    scope scopes[DEEPEST_SCOPE] = {{0}};
    unsigned depth = 0;
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        bool opens = strchr(lines.rest, '{');
        for (char *mark = lines.rest; (mark = strpbrk(mark, "={"));)
            *mark = ' ';
        const char *directive = rt_next_word(&lines);
        const char *name = rt_next_word(&lines);
        scope found = {depth ? rt_format(symbols->heap, "%s.%s", scopes[depth].name, name) : name,
                       0, rt_same_word(directive, ".label"), false};
        if (found.is_label && !rt_parse_number(rt_next_word(&lines), 10, &found.address))
            found.is_label = false; /* a negative constant */
        if (directive[0] == '}' && depth) {
            close_scope(symbols, &scopes[depth--]);
        } else if (directive[0] != '.' || !*name || (opens && depth + 1 == DEEPEST_SCOPE)) {
            return RT_FAIL_LINE(&lines, error,
                                "expected `.label name=$ADDRESS`, in at most %d scopes",
                                DEEPEST_SCOPE - 1);
        } else if (opens) {
            scopes[depth].holds_scopes = true;
            scopes[++depth] = found;
        } else if (found.is_label) {
            rt_add_label(symbols, (rt_place){0, found.address}, found.name);
        }
    }
    return true;
}

bool rt_is_kick_dbg(const char *text)
{
    return text[0] == '<' && strstr(text, "<C64debugger");
}

static char *next_field(rt_lines *lines)
{
    char *field = lines->rest;
    char *end = field + strcspn(field, ",");
    lines->rest = end + (*end != 0);
    *end = 0;
    return field;
}

static bool next_number(rt_lines *lines, uint32_t *number)
{
    return rt_parse_number(next_field(lines), 10, number);
}

typedef RT_ARRAY(const char *) file_names;

/* START,END,FILE,LINE,... */
static bool read_range(rt_symbols *symbols, rt_lines *lines, const file_names *files)
{
    uint32_t fields[4];
    for (size_t i = 0; i < RT_COUNT(fields); i++)
        if (!next_number(lines, &fields[i]))
            return false;
    if (fields[2] < files->count)
        rt_add_lines(symbols, (rt_place){0, fields[0]}, fields[1] + 1, files->items[fields[2]],
                     fields[3]);
    return true;
}

/* Its labels have lost their scopes, so they serve only if there are no others. */
bool rt_read_kick_dbg(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    bool wants_labels = !symbols->symbols.count;
    file_names files = {0};
    const char *element = "";
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        uint32_t number = 0;
        bool is_sound = true;
        if (lines.rest[0] == '<') {
            element = lines.rest;
        } else if (rt_same_start(element, "<Sources")) {
            is_sound = next_number(&lines, &number) && number == files.count;
            *RT_PUSH(symbols->heap, files) = rt_base_name(rt_trim(lines.rest));
        } else if (rt_same_start(element, "<Block")) {
            is_sound = read_range(symbols, &lines, &files);
        } else if (rt_same_start(element, "<Labels") && wants_labels) {
            next_field(&lines);
            if (next_number(&lines, &number))
                rt_add_label(symbols, (rt_place){0, number}, next_field(&lines));
        }
        if (!is_sound)
            return RT_FAIL_LINE(&lines, error, "this is not a record of KickAssembler's");
    }
    return true;
}
