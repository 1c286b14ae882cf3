/* `.sym`: `BANK:ADDRESS name`, as RGBDS and WLA-DX write it, and sdcc's tools imitate. And
 * rgblink's `.map`, which has `$ADDRESS = name` under a heading for each bank. */
#include "symbols/readers.h"

#include <string.h>

/* Assemblers spell the labels that have no name in the source with a mark in front. */
static bool is_local(const char *name)
{
    return strpbrk(name, ".@") || strchr("!:+-", name[0]);
}

static void add_label(rt_symbols *symbols, rt_place place, const char *name)
{
    rt_add_symbol(symbols, place, is_local(name) ? RT_SYMBOL_LOCAL : RT_SYMBOL_LABEL, name);
}

/* WLA-DX's linker has labels of its own. One that starts with an underscore is known only in its
 * section, and is more often a loop than a routine. */
static void add_wla_label(rt_symbols *symbols, rt_place place, const char *name)
{
    if (strstr(name, "RAM_USAGE_SLOT_") == name || strstr(name, "SECTIONSTART_") == name ||
        strstr(name, "SECTIONEND_") == name)
        return;
    if (name[0] == '_')
        rt_add_symbol(symbols, place, RT_SYMBOL_PLAIN, name);
    else
        add_label(symbols, place, name);
}

/* Variables are often given their addresses as constants. */
static void add_constant(rt_symbols *symbols, uint32_t value, const char *name)
{
    enum { FIRST_RAM = 0xC000 };
    if (value >= FIRST_RAM && !rt_same_start(name, "_sizeof_"))
        rt_add_symbol(symbols, (rt_place){0, value}, RT_SYMBOL_CONSTANT, name);
}

bool rt_read_sym(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    const char *text = (const char *)file->bytes;
    /* These files hold the linker's constants too, as if they were labels. */
    bool from_sdcc = strstr(text, "Generated automagically by");
    bool from_wla = strstr(text, "created with wlalink");
    bool has_names = true;
    rt_lines lines;
    /* sdcc's assembler gives this extension to the table of one module, before it is linked. */
    if (strstr(text, "ASxxxx Assembler"))
        return true;
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        const char *where = rt_next_word(&lines);
        char *name = rt_next_word(&lines);
        if (where[0] == '[')
            has_names = rt_same_word(where, "[labels]") || rt_same_word(where, "[definitions]");
        if (where[0] == '[' || !has_names || rt_same_start(where, "BOOT:"))
            continue;
        rt_place place;
        if (!rt_parse_place(where, &place) || !*name)
            return RT_FAIL_LINE(&lines, error, "expected `BANK:ADDRESS name`, not `%s`", where);
        if (!strchr(where, ':'))
            add_constant(symbols, place.address, name);
        else if (from_sdcc)
            rt_add_sdcc_name(symbols, place, name);
        else
            (from_wla ? add_wla_label : add_label)(symbols, place, name);
    }
    return true;
}

bool rt_is_rgbds_map(const char *text)
{
    return strstr(text, "ank #") && strstr(text, "SECTION: $");
}

bool rt_read_rgbds_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_place place = {0};
    rt_lines lines;
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        bool is_in_bank = strstr(lines.rest, "SECTION:") || lines.rest[0] == '$';
        char *bank = is_in_bank ? NULL : strstr(lines.rest, "ank #");
        if (bank) {
            bank += strlen("ank #");
            if (!rt_parse_number(rt_next_part(&bank, ": "), 10, &place.bank))
                return RT_FAIL_LINE(&lines, error, "expected `bank #NUMBER:`");
        } else if (lines.rest[0] == '$') {
            if (!rt_parse_number(rt_next_word(&lines), 16, &place.address) ||
                strcmp(rt_next_word(&lines), "=") != 0 || !*lines.rest)
                return RT_FAIL_LINE(&lines, error, "expected `$ADDRESS = name`");
            add_label(symbols, place, rt_next_word(&lines));
        }
    }
    return true;
}
