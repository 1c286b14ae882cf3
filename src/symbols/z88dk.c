/* z88dk's `.map`: `name = $VALUE ; addr|const, local|public, def, module, section, file:line`. With
 * `-debug`, each line of C has a name too, and its file is followed by `::` and its scope. */
#include "symbols/readers.h"

#include <string.h>

enum { TYPE, SCOPE, DEFINED, MODULE, SECTION, COLUMNS };

bool rt_is_z88dk_map(const char *text)
{
    text += strcspn(text, ";\r\n");
    return rt_same_start(text, "; addr,") || rt_same_start(text, "; const,");
}

static void add_line(rt_symbols *symbols, rt_place place, char *where)
{
    char *colon = strrchr(where, ':');
    uint32_t line = 0;
    if (!colon || !rt_parse_number(rt_trim(colon + 1), 10, &line) || !line)
        return;
    char *scope = strstr(where, "::");
    *(scope ? scope : colon) = 0;
    rt_add_line(symbols, place, rt_base_name(rt_trim(where)), line);
}

static void add_name(rt_symbols *symbols, rt_place place, const char *name, char **columns)
{
    const char *language = strrchr(columns[MODULE], '_');
    bool is_public = !rt_same_word(columns[SCOPE], "local");
    bool is_c_name = name[0] == '_' && name[1] && name[1] != '_' &&
                     (is_public || (language && rt_same_word(language, "_c")));
    rt_add_symbol(symbols, place,
                  is_c_name   ? RT_SYMBOL_C_NAME
                  : is_public ? RT_SYMBOL_VALUE
                              : RT_SYMBOL_PLAIN,
                  name + is_c_name);
}

/* The libraries bring thousands of constants, so none is taken. */
bool rt_read_z88dk_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *name = rt_trim(rt_next_part(&lines.rest, "="));
        const char *number = rt_trim(rt_next_part(&lines.rest, ";"));
        char *columns[COLUMNS];
        for (unsigned i = 0; i < COLUMNS; i++)
            columns[i] = rt_trim(rt_next_part(&lines.rest, ","));
        if (*columns[TYPE] && !rt_same_word(columns[TYPE], "addr"))
            continue;
        uint32_t value = 0;
        if (!*name || !*columns[TYPE] || !rt_parse_number(number, 16, &value))
            return RT_FAIL_LINE(&lines, error, "expected `name = $ADDRESS ; addr, ...`");
        rt_place place = rt_linker_place(value);
        place.bank = symbols->has_pages ? RT_ANY_BANK : place.bank;
        if (!rt_same_start(name, "__C_LINE_") && !rt_same_start(name, "__ASM_LINE_"))
            add_name(symbols, place, name, columns);
        else if (rt_same_start(name, "__C") && *columns[SECTION])
            add_line(symbols, place, lines.rest);
    }
    return true;
}
