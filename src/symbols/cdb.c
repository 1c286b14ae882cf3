/* `.cdb`: sdcc's debug records, of which the linker's, `L:name:address`, matter. */
#include "symbols/readers.h"

#include <string.h>

bool rt_read_cdb(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        if (strncmp(lines.rest, "L:", 2) != 0)
            continue;
        char *name = lines.rest + 2;
        char *colon = strrchr(lines.rest, ':');
        lines.rest = colon + 1;
        uint32_t value = 0;
        if (colon < name || !rt_parse_number(rt_next_word(&lines), 16, &value))
            return RT_FAIL_LINE(&lines, error, "expected `L:name:address`");
        *colon = 0;
        rt_add_sdcc_name(symbols, rt_linker_place(value), name);
    }
    return true;
}
