/* The names that the 6809's tools write; the maps of lwasm and lwlink,
 * `Symbol: name (file) = ABCD`; and the `name equ VALUE` of asm6809 and lwasm. */
#include "symbols/m6809.h"

#include <ctype.h>
#include <string.h>

uint32_t rt_bank_of_file(const rt_file *file)
{
    const char *end = rt_extension(file->path);
    bool has_bank = end - file->path > 2 && end[-2] == '_' && end[-1] >= '0' && end[-1] <= '3';
    return has_bank ? (uint32_t)(end[-1] - '0') : 0;
}

uint64_t rt_hash_of_name(const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++)
        hash = (hash ^ (unsigned)toupper((unsigned char)*name)) * UINT64_C(0x100000001B3);
    return hash;
}

rt_symbol_kind rt_kind_by_spelling(const char *name)
{
    return strpbrk(name, "abcdefghijklmnopqrstuvwxyz") ? RT_SYMBOL_PLAIN : RT_SYMBOL_CONSTANT;
}

static bool is_compilers_own(const char *name)
{
    return (name[0] == 'L' && isdigit((unsigned char)name[1 + (name[1] == 'C')])) ||
           rt_same_start(name, "funcend_") || rt_same_start(name, "funcsize_");
}

void rt_add_6809_name(rt_symbols *symbols, rt_place place, rt_symbol_kind kind, const char *name,
                      bool is_compiled)
{
    const rt_machine *machine = symbols->machine;
    /* A file that is named for a bank may be all there is of a cartridge that has none. */
    if (rt_location_for(symbols, (rt_place){1, 0}) == RT_NOWHERE)
        place.bank = 0;
    rt_location location = rt_location_for(symbols, place);
    if (location == RT_NOWHERE || (is_compiled && is_compilers_own(name)))
        return;
    const char *routine = machine->type->routine_name(machine, location);
    if (routine)
        rt_add_symbol(symbols, place, RT_SYMBOL_VALUE, routine);
    else if (is_compiled && name[0] == '_' && name[1])
        rt_add_symbol(symbols, place, RT_SYMBOL_C_NAME, name + 1);
    else
        rt_add_symbol(symbols, place, kind, name);
}

bool rt_is_lw_map(const char *text)
{
    return rt_same_start(text, "Symbol: ") || rt_same_start(text, "Section: ");
}

/* The linker's map starts with its sections, and has names of its own for them. */
bool rt_read_lw_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    bool is_linked = false;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *word = rt_next_word(&lines);
        is_linked |= rt_same_word(word, "Section:");
        if (!rt_same_word(word, "Symbol:"))
            continue;
        const char *name = rt_next_word(&lines);
        char *rest = rt_rest_of_line(&lines);
        char *value = strrchr(rest, '=');
        rt_place place = {rt_bank_of_file(file), 0};
        if (!value || !rt_parse_number(rt_trim(value + 1), 16, &place.address))
            return RT_FAIL_LINE(&lines, error, "expected `Symbol: name (file) = value`");
        if (!strpbrk(name, "\\@?") && !rt_same_start(rest, "(<synthetic>)"))
            rt_add_6809_name(symbols, place, rt_kind_by_spelling(name), name, is_linked);
    }
    return true;
}

/* A value may be a string, a register or a fraction, and asm6809's exports include macros. */
bool rt_read_6809_equates(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *name = rt_next_word(&lines);
        rt_place place = {rt_bank_of_file(file), 0};
        if (rt_same_word(rt_next_word(&lines), "equ") && !strpbrk(name, "@?") &&
            rt_parse_number(rt_next_word(&lines), 10, &place.address))
            rt_add_6809_name(symbols, place, rt_kind_by_spelling(name), name, false);
    }
    return true;
}
