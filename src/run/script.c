/* Reading input scripts. */
#include "run/script.h"

#include "core/lines.h"

#include <string.h>

enum { DEFAULT_LIMIT = 1800, MOST_LINES = 1000000, MOST_REPEATS = 1000 };

typedef struct reader {
    rt_heap *heap;
    rt_lines lines;
    rt_machine *machine;
    const rt_symbols *symbols;
    rt_script *script;
    rt_error *error;
    uint32_t time; /* of the part's latest `at` line */
    unsigned screenshots, repeats;
    void *unpoked; /* the machine's state before the first trial poke, or NULL */
} reader;

#define REFUSE(in, ...) RT_FAIL_LINE(&(in)->lines, (in)->error, __VA_ARGS__)

static rt_script_part *last_part(const reader *in)
{
    return &in->script->parts.items[in->script->parts.count - 1];
}

static bool read_number(reader *in, const char *after, uint32_t least, uint32_t *number)
{
    const char *word = rt_next_word(&in->lines);
    if (!rt_parse_number(word, 10, number))
        return REFUSE(in, "`%s` needs a whole number of %s, not `%s`", after,
                      in->script->counts_frames ? "frames" : "fields", word);
    return *number >= least || REFUSE(in, "`%s` needs at least %u", after, least);
}

/* Buttons */

static bool add_button(reader *in, const char *name, rt_buttons *buttons)
{
    const char *const *names = in->machine->type->buttons;
    for (unsigned bit = 0; names[bit]; bit++) {
        if (rt_same_word(name, names[bit])) {
            buttons->words[bit / 64] |= UINT64_C(1) << bit % 64;
            return true;
        }
    }
    const char *known = names[0];
    for (unsigned bit = 1; names[bit]; bit++)
        known = rt_format(in->heap, "%s, %s", known, names[bit]);
    return REFUSE(in, "`%s` is not a button; they are %s", name, known);
}

/* BUTTON[+BUTTON]... [for N] */
static bool read_press(reader *in, rt_action *action)
{
    for (char *joiner = in->lines.rest; (joiner = strpbrk(joiner, "+,"));)
        *joiner = ' ';
    const char *word = rt_next_word(&in->lines);
    for (; *word && !rt_same_word(word, "for"); word = rt_next_word(&in->lines))
        if (!add_button(in, word, &action->buttons))
            return false;
    if (!(action->buttons.words[0] | action->buttons.words[1]))
        return REFUSE(in, "`press` needs a button");
    action->hold = RT_DEFAULT_HOLD;
    return !*word || read_number(in, "for", 1, &action->hold);
}

/* Memory */

/* The longest run of characters that are, or are not, in `set`. Blanks after it are passed. */
static char *read_run(reader *in, size_t (*measure)(const char *, const char *), const char *set)
{
    size_t length = measure(in->lines.rest, set);
    char *run = rt_format(in->heap, "%.*s", (int)length, in->lines.rest);
    in->lines.rest += length + strspn(in->lines.rest + length, " \t");
    return run;
}

/* RAM is what takes a poke of the value that it has. */
static bool is_ram(reader *in, rt_variable variable)
{
    rt_machine *machine = in->machine;
    if (!in->unpoked)
        in->unpoked = memcpy(rt_resize(in->heap, NULL, machine->state_size, 1), machine->state,
                             machine->state_size);
    bool taken = true;
    for (rt_location at = variable.location; at < variable.location + variable.bytes; at++)
        taken &= machine->type->poke(machine, at, machine->type->byte_at(machine, at));
    return taken;
}

/* [word|long] SYMBOL|ADDRESS[+OFFSET] */
static bool read_variable(reader *in, rt_variable *variable)
{
    static const char ends[] = " \t=!<>+";
    const char *name = read_run(in, strcspn, ends);
    unsigned width = rt_same_word(name, "long") ? 4 : rt_same_word(name, "word") ? 2 : 1;
    variable->bytes = strchr(ends, *in->lines.rest) ? 1 : width;
    if (variable->bytes > 1)
        name = read_run(in, strcspn, ends);
    uint32_t offset = 0;
    if (*read_run(in, strspn, "+") && !rt_parse_number(read_run(in, strcspn, ends), 10, &offset))
        return REFUSE(in, "`%s+` needs a number of bytes after it", name);
    const rt_symbol *symbol = rt_symbol_named(in->symbols, name);
    /* A misspelt name such as `fade` is not taken for an address. */
    rt_location start = symbol                         ? symbol->location
                        : strpbrk(name, "$0123456789") ? rt_parse_location(in->symbols, name)
                                                       : RT_NOWHERE;
    if (start == RT_NOWHERE)
        return REFUSE(in, "`%s` is neither a symbol nor an address of this program%s", name,
                      in->symbols->paths.count ? "" : "; no symbol file was found beside it");
    variable->location = start + offset;
    /* What a pageless one is depends on the moment. */
    if (rt_is_pageless(start) && (uint64_t)start + offset + variable->bytes <= RT_PAGELESS_END)
        return true;
    bool is_inside = (uint64_t)start + offset + variable->bytes <= in->machine->location_count;
    return (is_inside && is_ram(in, *variable)) || REFUSE(in, "`%s` is not in RAM", name);
}

static bool read_value(reader *in, rt_variable variable, uint32_t *value)
{
    const char *word = rt_next_word(&in->lines);
    if (!rt_parse_number(word, 10, value))
        return REFUSE(in, "expected a value, as a whole number from 0 up, not `%s`", word);
    return !((uint64_t)*value >> 8 * variable.bytes) ||
           REFUSE(in, "%s does not fit in %s", word,
                  variable.bytes == 1 ? "a byte; put `word` before the name"
                                      : "a word; put `long` before the name");
}

/* VARIABLE [=] VALUE */
static bool read_poke(reader *in, rt_action *action)
{
    if (!read_variable(in, &action->variable))
        return false;
    read_run(in, strspn, "=");
    return read_value(in, action->variable, &action->value);
}

/* until VARIABLE COMPARISON VALUE [within N] */
static bool read_wait(reader *in)
{
    static const char *const comparisons[] = {"", "<", "==", "<=", ">", "!=", ">="};
    if (!rt_same_word(rt_next_word(&in->lines), "until"))
        return REFUSE(in, "a wait is written `wait until NAME == VALUE`");
    rt_condition until = {.text = rt_trim(rt_format(in->heap, "%s", in->lines.rest)),
                          .line = in->lines.number,
                          .limit = DEFAULT_LIMIT};
    if (!read_variable(in, &until.variable))
        return false;
    const char *comparison = read_run(in, strspn, "=!<>");
    for (unsigned orders = 1; orders < RT_COUNT(comparisons); orders++)
        until.orders = strcmp(comparison, comparisons[orders]) == 0 ? orders : until.orders;
    if (!until.orders)
        return REFUSE(in, "expected one of == != < <= > >= after the name");
    if (!read_value(in, until.variable, &until.value))
        return false;
    const char *word = rt_next_word(&in->lines);
    if (*word && !rt_same_word(word, "within"))
        return REFUSE(in, "expected `within N` or nothing, not `%s`", word);
    if (*word && !read_number(in, word, 1, &until.limit))
        return false;
    last_part(in)->until = until;
    *RT_PUSH(in->heap, in->script->parts) = (rt_script_part){0};
    in->time = 0;
    return true;
}

/* Names */

static bool read_section(reader *in, rt_action *action)
{
    action->name = rt_rest_of_line(&in->lines);
    return *action->name || REFUSE(in, "`section` needs a name");
}

static bool read_screenshot(reader *in, rt_action *action)
{
    action->name = rt_portable_path(rt_rest_of_line(&in->lines));
    if (!rt_same_word(rt_extension(action->name), ".png"))
        return REFUSE(in, "`screenshot` needs the name of a .png file");
    return ++in->screenshots <= RT_MAX_SCREENSHOTS ||
           REFUSE(in, "a script takes at most %d screenshots", RT_MAX_SCREENSHOTS);
}

static bool read_end(reader *in, rt_action *action)
{
    (void)action;
    in->script->has_end = true;
    return true;
}

/* Lines */

static bool read_clock(reader *in)
{
    const char *word = rt_next_word(&in->lines);
    if (in->script->parts.count > 1 || last_part(in)->actions.count)
        return REFUSE(in, "`clock` comes before every action");
    in->script->counts_frames = rt_same_word(word, "frames");
    return in->script->counts_frames || rt_same_word(word, "fields") ||
           REFUSE(in, "`clock` is followed by `fields` or `frames`, not `%s`", word);
}

/* `at F` or `every P [from F] [to L]`. `*word` is its first word, and then the one after it. */
static bool read_time(reader *in, const char **word, rt_action *action)
{
    bool repeats = rt_same_word(*word, "every");
    action->first = 0;
    if (!read_number(in, *word, repeats, repeats ? &action->period : &action->first))
        return false;
    *word = rt_next_word(&in->lines);
    if (repeats && rt_same_word(*word, "from")) {
        if (!read_number(in, *word, 0, &action->first))
            return false;
        *word = rt_next_word(&in->lines);
    }
    if (repeats && rt_same_word(*word, "to")) {
        if (!read_number(in, *word, action->first, &action->last))
            return false;
        *word = rt_next_word(&in->lines);
    }
    return true;
}

static bool read_action(reader *in, const char *word)
{
    static const struct {
        const char *name;
        bool (*read)(reader *in, rt_action *action);
    } verbs[] = {
        [RT_PRESS] = {"press", read_press},
        [RT_POKE] = {"poke", read_poke},
        [RT_SECTION] = {"section", read_section},
        [RT_SCREENSHOT] = {"screenshot", read_screenshot},
        [RT_END] = {"end", read_end},
    };
    rt_action action = {
        .line = in->lines.number, .first = in->time, .last = UINT32_MAX, .period = UINT32_MAX};
    bool repeats = rt_same_word(word, "every");
    bool is_timed = repeats || rt_same_word(word, "at");
    if (is_timed && !read_time(in, &word, &action))
        return false;
    while (action.verb < RT_END && !rt_same_word(word, verbs[action.verb].name))
        action.verb++;
    if (!rt_same_word(word, verbs[action.verb].name))
        return REFUSE(in, "expected %s`press`, `poke`, `section`, `screenshot` or `end`, not `%s`",
                      is_timed ? "" : "`at` or `every`, `wait`, `clock`, ", word);
    if (action.verb == RT_PRESS && !is_timed)
        return REFUSE(in, "`press` needs `at` or `every` before it, to say when");
    if (repeats && action.verb > RT_POKE)
        return REFUSE(in, "`%s` happens once, so it takes `at` and not `every`", word);
    if (repeats && action.last == UINT32_MAX && ++in->repeats > MOST_REPEATS)
        return REFUSE(in, "a script has at most %d `every` lines with no `to`", MOST_REPEATS);
    if (!verbs[action.verb].read(in, &action))
        return false;
    rt_script_part *part = last_part(in);
    if (!repeats) {
        in->time = action.last = action.first;
        part->length = RT_MAX(part->length, (uint64_t)action.first + action.hold);
    }
    *RT_PUSH(in->heap, part->actions) = action;
    return true;
}

static int compare_actions(const void *left, const void *right)
{
    const rt_action *a = left;
    const rt_action *b = right;
    return RT_ORDER(rt_pair(a->first, a->line), rt_pair(b->first, b->line));
}

bool rt_read_script(rt_heap *heap, const char *path, rt_machine *machine, const rt_symbols *symbols,
                    rt_script *script, rt_error *error)
{
    reader in = {.heap = heap, .machine = machine, .symbols = symbols, .script = script};
    rt_file file;
    in.error = error;
    if (!rt_read_file(heap, path, &file, error) || !rt_open_lines(&in.lines, &file, '#', error))
        return false;
    *script = (rt_script){.path = path};
    *RT_PUSH(heap, script->parts) = (rt_script_part){0};
    rt_blank_no_break_spaces(&in.lines);
    while (rt_next_line(&in.lines)) {
        if (in.lines.number > MOST_LINES)
            return REFUSE(&in, "a script has at most %d lines", MOST_LINES);
        const char *word = rt_next_word(&in.lines);
        if (!(rt_same_word(word, "clock")  ? read_clock(&in)
              : rt_same_word(word, "wait") ? read_wait(&in)
                                           : read_action(&in, word)))
            return false;
        if (*in.lines.rest)
            return REFUSE(&in, "unexpected `%s` at the end", in.lines.rest);
    }
    if (in.unpoked) {
        memcpy(machine->state, in.unpoked, machine->state_size);
        rt_resize(heap, in.unpoked, 0, 1);
    }
    for (size_t i = 0; i < script->parts.count; i++) {
        RT_SORT(script->parts.items[i].actions, compare_actions);
        script->length += script->parts.items[i].length;
    }
    return true;
}
