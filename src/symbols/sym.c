/* `.sym`: `BANK:ADDRESS name`, as RGBDS and WLA-DX write it, and sdcc's tools imitate. */
#include "symbols/readers.h"

#include <string.h>

/* Assemblers spell the labels that have no name in the source with a mark in front. */
static bool is_local(const char *name)
{
    return strpbrk(name, ".@") || strchr("!:+-", name[0]);
}

bool rt_read_sym(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    /* These files hold the linker's constants too, as if they were labels. */
    bool from_sdcc = strstr((const char *)file->bytes, "Generated automagically by");
    bool in_labels = true;
    rt_lines lines;
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        const char *where = rt_next_word(&lines);
        char *name = rt_next_word(&lines);
        if (where[0] == '[')
            in_labels = rt_same_word(where, "[labels]");
        if (where[0] == '[' || !in_labels)
            continue;
        rt_place place;
        if (!rt_parse_place(where, &place) || !*name)
            return RT_FAIL_LINE(&lines, error, "expected `BANK:ADDRESS name`, not `%s`", where);
        if (!strchr(where, ':'))
            continue; /* a constant */
        if (from_sdcc)
            rt_add_sdcc_name(symbols, place, name);
        else
            rt_add_symbol(symbols, place, is_local(name) ? RT_SYMBOL_LOCAL : RT_SYMBOL_LABEL, name);
    }
    return true;
}
