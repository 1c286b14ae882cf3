/* pyz80's `--mapfile`: `ADDRESS=name`, with labels only, and one for each address. A local label
 * is `@name:LINE`. */
#include "symbols/readers.h"

#include <string.h>

bool rt_is_pyz80_map(const char *text)
{
    size_t digits = strspn(text, "0123456789ABCDEFabcdef");
    return digits && text[digits + strspn(text + digits, " \t")] == '=' && !rt_is_z88dk_map(text);
}

bool rt_read_pyz80_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    /* A source that has no local labels uses global ones for its loops. One that has may too. */
    bool has_locals = strchr((const char *)file->bytes, '@');
    size_t first = symbols->symbols.count;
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
        rt_add_symbol(symbols, place, name[0] == '@' ? RT_SYMBOL_LOCAL : RT_SYMBOL_PLAIN, name);
    }
    for (size_t i = first; has_locals && i < symbols->symbols.count; i++)
        symbols->symbols.items[i].takes_long_jumps =
            symbols->symbols.items[i].kind == RT_SYMBOL_PLAIN;
    return true;
}
