/* sjasmplus's `--sld`: `file|line|macro's file|macro's line|page|value|type|data`. The types that
 * matter are Z, the device; T, an instruction; and L, a label, as `module,name,local,+trait...`. */
#include "symbols/readers.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_NAME, LINE, MACRO_FILE, MACRO_LINE, PAGE, VALUE, TYPE, DATA, COLUMNS };
enum { PAGE_BYTES = 0x4000, FEWEST_PAGES = 16 };

typedef struct record {
    rt_place place;
    const char *name; /* of a label, or of an instruction's file */
    uint32_t line;    /* 0 for a label */
    rt_symbol_kind kind;
} record;

typedef struct reader {
    rt_heap *heap;
    RT_ARRAY(record) records;
    bool has_pages;   /* the device's are like the machine's */
    bool picks_pages; /* the source does not leave them as the device starts */
} reader;

bool rt_is_sld(const char *text)
{
    return rt_same_start(text, "|SLD.data.version|");
}

static uint32_t device_setting(const char *data, const char *key)
{
    const char *at = strstr(data, key);
    return at ? (uint32_t)strtoul(at + strlen(key), NULL, 10) : 0;
}

static void add_label(reader *in, rt_place place, char *data)
{
    const char *name = "";
    const char *part = "";
    bool is_field = strstr(data, "+struct_data") && strchr(data, '.');
    if (strstr(data, "+module") || strstr(data, "+endmod") || strstr(data, "+struct_def") ||
        strstr(data, "+macro"))
        return;
    for (unsigned i = 0; i < 3; i++)
        if (*(part = rt_next_part(&data, ",")))
            name = rt_format(in->heap, "%s%s%s", name, *name ? "." : "", part);
    rt_symbol_kind kind = strstr(data, "+equ") ? RT_SYMBOL_CONSTANT
                          : *part || is_field  ? RT_SYMBOL_LOCAL
                                               : RT_SYMBOL_LABEL;
    place.bank = kind == RT_SYMBOL_CONSTANT ? RT_ANY_BANK : place.bank;
    if (*name)
        *RT_PUSH(in->heap, in->records) = (record){place, name, 0, kind};
}

static bool read_record(reader *in, char *text)
{
    static const uint32_t first_pages[] = {7, 5, 2, 0};
    char *columns[COLUMNS];
    for (unsigned i = 0; i < COLUMNS; i++)
        columns[i] = rt_trim(rt_next_part(&text, "|"));
    char type = columns[TYPE][0];
    if (type == 'Z')
        in->has_pages = device_setting(columns[DATA], "pages.size:") == PAGE_BYTES &&
                        device_setting(columns[DATA], "pages.count:") >= FEWEST_PAGES;
    if ((type != 'T' && type != 'L') || columns[VALUE][0] == '-')
        return type;
    rt_place place = {.bank = RT_ANY_BANK};
    uint32_t line = 0;
    if (!rt_parse_number(columns[VALUE], 10, &place.address) ||
        !rt_parse_number(rt_next_part(&columns[LINE], ":"), 10, &line) ||
        (columns[PAGE][0] != '-' && !rt_parse_number(columns[PAGE], 10, &place.bank)))
        return false;
    if (type == 'L') {
        add_label(in, place, columns[DATA]);
    } else if (line) {
        in->picks_pages |=
            place.bank != first_pages[place.address / PAGE_BYTES % RT_COUNT(first_pages)];
        *RT_PUSH(in->heap, in->records) =
            (record){.place = place, .name = columns[FILE_NAME], .line = line};
    }
    return true;
}

bool rt_read_sld(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    reader in = {.heap = symbols->heap};
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        bool is_remark = strncmp(lines.rest, "||", 2) == 0 || lines.rest[0] == ';';
        if (!is_remark && !rt_is_sld(lines.rest) && !read_record(&in, lines.rest))
            return RT_FAIL_LINE(&lines, error,
                                "expected `file|line|file|line|page|value|type|data`");
    }
    for (size_t i = 0; i < in.records.count; i++) {
        record item = in.records.items[i];
        /* With no DEVICE, or from before version 1, it has no labels, and the `.sym` has them. */
        symbols->has_all_names |= !item.line;
        item.place.bank = in.has_pages && in.picks_pages ? item.place.bank : RT_ANY_BANK;
        if (item.line)
            rt_add_lines(symbols, item.place, item.place.address + 1, item.name, item.line);
        else
            rt_add_symbol(symbols, item.place, item.kind, item.name);
    }
    return true;
}
