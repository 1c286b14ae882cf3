/* The `.sym` of pasmo, `name EQU 08000H`, and of sjasmplus, `name: EQU 0x00008000`. Neither tells
 * a label from a constant. */
#include "symbols/readers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct equate {
    const char *name;
    uint32_t value;
    bool is_local, has_locals;
} equate;

typedef RT_ARRAY(equate) equates;

bool rt_is_equate_list(const char *text)
{
    text += strcspn(text, " \t\r\n");
    text += strspn(text, " \t");
    return rt_same_start(text, "equ") && isblank((unsigned char)text[3]);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const equate *)left)->name, ((const equate *)right)->name);
}

/* `a.b` is a local label if `a` is a name too, and not a module. */
static void find_locals(rt_heap *heap, equates *list)
{
    RT_SORT(*list, compare_names);
    for (size_t i = 0; i < list->count; i++) {
        equate *local = &list->items[i];
        const char *dot = strrchr(local->name, '.');
        if (!dot)
            continue;
        equate key = {.name = rt_format(heap, "%.*s", (int)(dot - local->name), local->name)};
        equate *owner = bsearch(&key, list->items, list->count, sizeof key, compare_names);
        if (owner && owner->value <= local->value)
            owner->has_locals = local->is_local = true;
    }
}

bool rt_read_equate_list(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    equates list = {0};
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        char *name = rt_next_word(&lines);
        uint32_t value = 0;
        if (!rt_same_word(rt_next_word(&lines), "equ") ||
            !rt_parse_number(rt_next_word(&lines), 10, &value))
            return RT_FAIL_LINE(&lines, error, "expected `name EQU value`");
        name[strcspn(name, ":")] = 0;
        /* pasmo gives its local labels numbers for names. */
        if (*name && !isdigit((unsigned char)*name))
            *RT_PUSH(symbols->heap, list) = (equate){.name = name, .value = value};
    }
    find_locals(symbols->heap, &list);
    for (size_t i = 0; i < list.count; i++) {
        const equate *item = &list.items[i];
        rt_place place = {RT_ANY_BANK, item->value};
        if (item->is_local || item->has_locals)
            rt_add_symbol(symbols, place, item->is_local ? RT_SYMBOL_LOCAL : RT_SYMBOL_C_NAME,
                          item->name);
        else
            rt_add_label(symbols, place, item->name);
    }
    return true;
}
