/* pyz80's `--mapfile`: `ADDRESS=name`, with labels only, and one for each address. A local label
 * is `@name:LINE`. */
#include "symbols/readers.h"

#include <string.h>

bool rt_is_pyz80_map(const char *text)
{
    size_t digits = strspn(text, "0123456789ABCDEFabcdef");
    return digits && text[digits + strspn(text + digits, " \t")] == '=';
}

bool rt_read_pyz80_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    /* A source that has no local labels uses global ones for its loops. */
    rt_symbol_kind global =
        strchr((const char *)file->bytes, '@') ? RT_SYMBOL_VALUE : RT_SYMBOL_PLAIN;
    rt_lines lines;
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        char *equals = strchr(lines.rest, '=');
        if (equals)
            *equals = 0;
        const char *name = equals ? rt_trim(equals + 1) : "";
        rt_place place = {.bank = RT_ANY_BANK};
        if (!*name || !rt_parse_number(rt_trim(lines.rest), 16, &place.address))
            return RT_FAIL_LINE(&lines, error, "expected `ADDRESS=name`");
        rt_add_symbol(symbols, place, name[0] == '@' ? RT_SYMBOL_LOCAL : global, name);
    }
    return true;
}
