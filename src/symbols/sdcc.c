/* The names that sdcc's linker writes, in whichever file.
 *
 *   _name                   a C name            s__AREA, l__AREA, b_name, ___bank_name   numbers
 *   G$name$..., Ffile$name$...   a global or static C name, from --debug
 *   XG$name$..., XFfile$name$... the last instruction of that function
 *   C$file$line$...         a source line       A$..., L...$...   assembly lines, locals */
#include "symbols/readers.h"

#include <string.h>

static void add_debug_name(rt_symbols *symbols, rt_place place, char *rest)
{
    const char *scope = rt_next_part(&rest, "$");
    const char *name = rt_next_part(&rest, "$");
    uint32_t line = 0;
    if (strcmp(scope, "G") == 0 || scope[0] == 'F')
        rt_add_symbol(symbols, place, RT_SYMBOL_C_NAME, name);
    else if (strcmp(scope, "XG") == 0 || strncmp(scope, "XF", 2) == 0)
        rt_add_line(symbols, (rt_place){place.bank, place.address + 1}, NULL, 0);
    else if (strcmp(scope, "C") == 0 && rt_parse_number(rt_next_part(&rest, "$"), 10, &line))
        rt_add_line(symbols, place, rt_base_name(name), line);
}

void rt_add_sdcc_name(rt_symbols *symbols, rt_place place, char *name)
{
    static const char *const numbers[] = {"s__", "l__", "b_", "___bank_", "___func_", ".__."};
    place.bank = place.bank ? place.bank : RT_ANY_BANK;
    if (strchr(name, '$')) {
        add_debug_name(symbols, place, name);
        return;
    }
    for (size_t i = 0; i < RT_COUNT(numbers); i++)
        if (strncmp(name, numbers[i], strlen(numbers[i])) == 0)
            return;
    bool is_c_name = name[0] == '_' && name[1];
    bool in_capitals =
        !strpbrk(name + 2 * is_c_name, "abcdefghijklmnopqrstuvwxyz") && strlen(name) > 2;
    rt_add_symbol(symbols, place,
                  in_capitals ? RT_SYMBOL_CONSTANT
                  : is_c_name ? RT_SYMBOL_C_NAME
                              : RT_SYMBOL_VALUE,
                  name + is_c_name);
}
