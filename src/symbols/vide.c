/* Vide's `.cnt`: `BANK 1`, `LABEL $0019 name`, and `FORCE_SYMBOL $0464 name` for an instruction's
 * operand. Its labels include constants, so the calls to a name are what tells it from one. */
#include "symbols/m6809.h"

#include <string.h>

enum { LBSR = 0x17, BSR = 0x8D, JSR = 0xBD };

typedef struct label {
    rt_place place;
    const char *name;
} label;

typedef struct contents {
    RT_ARRAY(label) labels;
    rt_map called; /* by the hash of a name */
    bool is_compiled;
} contents;

static bool is_call(const rt_symbols *symbols, rt_place place)
{
    rt_location location = rt_location_for(symbols, place);
    const rt_machine *machine = symbols->machine;
    uint8_t code = location == RT_NOWHERE ? 0 : machine->type->byte_at(machine, location);
    return code == LBSR || code == BSR || code == JSR;
}

static bool read_contents(rt_symbols *symbols, rt_file *file, contents *found, rt_error *error)
{
    rt_lines lines;
    rt_place place = {rt_bank_of_file(file), 0};
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *word = rt_next_word(&lines);
        bool is_label = rt_same_word(word, "LABEL");
        if (rt_same_word(word, "BANK") && !rt_parse_number(rt_next_word(&lines), 10, &place.bank))
            return RT_FAIL_LINE(&lines, error, "expected `BANK number`");
        if (!is_label && !rt_same_word(word, "FORCE_SYMBOL"))
            continue;
        if (!rt_parse_number(rt_next_word(&lines), 16, &place.address))
            return RT_FAIL_LINE(&lines, error, "expected `%s $address name`", word);
        const char *name = rt_next_word(&lines);
        if (is_label && *name)
            *RT_PUSH(symbols->heap, found->labels) = (label){place, name};
        else if (is_call(symbols, place))
            rt_map_put(symbols->heap, &found->called, rt_hash_of_name(name), 0);
        found->is_compiled |= is_label && rt_same_start(name, "_crt0_");
    }
    return true;
}

bool rt_read_cnt(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    contents found = {0};
    if (!read_contents(symbols, file, &found, error))
        return false;
    for (size_t i = 0; i < found.labels.count; i++) {
        const label *item = &found.labels.items[i];
        rt_symbol_kind kind = rt_map_get(&found.called, rt_hash_of_name(item->name)) == RT_NONE
                                  ? rt_kind_by_spelling(item->name)
                                  : RT_SYMBOL_VALUE;
        rt_add_6809_name(symbols, item->place, kind, item->name, found.is_compiled);
    }
    return true;
}
