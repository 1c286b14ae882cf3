/* `.noi`: the NoICE commands that sdcc's linker writes, of which `DEF name value` matters. */
#include "symbols/readers.h"

bool rt_read_noi(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        if (!rt_same_word(rt_next_word(&lines), "DEF"))
            continue;
        char *name = rt_next_word(&lines);
        uint32_t value = 0;
        if (!rt_parse_number(rt_next_word(&lines), 16, &value))
            return RT_FAIL_LINE(&lines, error, "expected `DEF name value`");
        rt_add_sdcc_name(symbols, rt_linker_place(value), name);
    }
    return true;
}
