/* Lists of labels that say nothing of scope: VICE's `al ADDRESS .name`, the `name = $ADDRESS` of
 * ACME and 64tass, DASM's `name ADDRESS`, and xa's `name, 0xADDRESS, ...`. */
#include "symbols/readers.h"

#include <string.h>

void rt_add_label(rt_symbols *symbols, rt_place place, const char *name)
{
    const char *own = strrchr(name, '.');
    bool in_capitals = !strpbrk(own ? own : name, "abcdefghijklmnopqrstuvwxyz");
    rt_add_symbol(symbols, place, in_capitals ? RT_SYMBOL_CONSTANT : RT_SYMBOL_PLAIN, name);
}

/* The compiler's own labels are `L` and four digits; the linker's begin with two underscores. */
void rt_add_cc65_name(rt_symbols *symbols, rt_place place, const char *name)
{
    bool is_generated =
        name[0] == 'L' && strlen(name) == 5 && strspn(name + 1, "0123456789ABCDEF") == 4;
    if (is_generated || name[0] == '@' || strncmp(name, "__", 2) == 0)
        return;
    if (name[0] == '_' && name[1])
        rt_add_symbol(symbols, place, RT_SYMBOL_C_NAME, name + 1);
    else
        rt_add_label(symbols, place, name);
}

bool rt_is_vice_list(const char *text)
{
    enum { COMMAND_BYTES = 16 };
    char command[COMMAND_BYTES] = "";
    sscanf(text, "%15s", command);
    return rt_same_word(command, "al") || rt_same_word(command, "add_label") ||
           rt_same_word(command, "break");
}

/* Other commands of VICE's monitor, such as breakpoints, may stand among them. */
bool rt_read_vice_list(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    enum { CC65_DIGITS = 6 };
    rt_lines lines;
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        const char *command = rt_next_word(&lines);
        if (!rt_same_word(command, "al") && !rt_same_word(command, "add_label"))
            continue;
        const char *where = rt_next_word(&lines);
        char *name = rt_next_word(&lines);
        bool has_space = where[0] && where[1] == ':';
        uint32_t address = 0;
        if (!rt_parse_number(has_space ? where + 2 : where, 16, &address) || !*name)
            return RT_FAIL_LINE(&lines, error, "expected `al ADDRESS .name`, not `%s`", where);
        if (has_space && where[0] != 'C' && where[0] != 'c')
            continue; /* in a disk drive */
        name += name[0] == '.';
        for (char *colon = name; (colon = strchr(colon, ':'));)
            *colon = '.';
        (strlen(where) == CC65_DIGITS && strspn(where, "0123456789ABCDEFabcdef") == CC65_DIGITS
             ? rt_add_cc65_name
             : rt_add_label)(symbols, rt_linker_place(address), name);
    }
    return true;
}

bool rt_is_assignment_list(const char *text)
{
    return text[strcspn(text, "=\r\n")] == '=';
}

/* A value in decimal is most likely a constant, but 64tass gives its labels so if the source gave
 * their origin so. */
bool rt_read_assignment_list(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    enum { FIRST_CODE = 0x200 };
    rt_lines lines;
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        char *equals = strchr(lines.rest, '=');
        if (!equals || equals == lines.rest)
            return RT_FAIL_LINE(&lines, error, "expected `name = $ADDRESS`");
        *equals = 0;
        const char *name = rt_next_word(&lines);
        lines.rest = equals + 1 + strspn(equals + 1, " \t");
        const char *value = rt_next_word(&lines);
        uint32_t address = 0;
        if (strpbrk(value, "$xXhH") && rt_parse_number(value, 16, &address))
            rt_add_label(symbols, (rt_place){0, address}, name);
        else if (rt_parse_number(value, 10, &address) && address >= FIRST_CODE)
            rt_add_symbol(symbols, (rt_place){0, address}, RT_SYMBOL_CONSTANT, name);
    }
    return true;
}

bool rt_is_dasm_list(const char *text)
{
    return rt_same_start(text, "--- Symbol List");
}

/* A local label is `NUMBER.name`, with the number of its SUBROUTINE. A string has a value too. */
bool rt_read_dasm_list(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *name = rt_next_word(&lines);
        const char *value = rt_next_word(&lines);
        rt_place place = {0};
        if (name[0] == '-' || strchr(lines.rest, '"') || strstr(lines.rest, "????"))
            continue;
        if (!*value || value[strspn(value, "0123456789abcdefABCDEF")])
            return RT_FAIL_LINE(&lines, error, "expected `name ADDRESS`");
        if (!rt_parse_number(value, 16, &place.address))
            continue; /* a negative constant */
        if (name[0] >= '0' && name[0] <= '9')
            rt_add_symbol(symbols, place, RT_SYMBOL_CONSTANT, name);
        else
            rt_add_label(symbols, place, name);
    }
    return true;
}

bool rt_is_xa_list(const char *text)
{
    return rt_same_start(text + strcspn(text, ", \t\r\n"), ", 0x");
}

bool rt_read_xa_list(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *name = rt_next_part(&lines.rest, ",");
        rt_place place = {0};
        if (!*name || !rt_parse_number(rt_trim(rt_next_part(&lines.rest, ",")), 16, &place.address))
            return RT_FAIL_LINE(&lines, error, "expected `name, 0xADDRESS`");
        rt_add_label(symbols, place, name);
    }
    return true;
}
