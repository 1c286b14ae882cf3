/* Reading rastertime.ini. Whatever it does not understand is refused, for a limit that is passed
 * over would pass every build. */
#include "analysis/scenarios.h"

#include "analysis/options.h"
#include "core/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SCENARIOS = 1000, MOST_KEYS = 1000 };
enum {
    COUNT_UNITS = 1 << RT_UNITLESS,
    COST_UNITS = 1 << RT_PERCENT | 1 << RT_CYCLES | 1 << RT_LINES,
    TIME_UNITS = 1 << RT_UNITLESS | 1 << RT_FIELDS | 1 << RT_SECONDS,
};

static const struct {
    const char *key;
    unsigned units;
} limit_keys[RT_LIMIT_KINDS] = {
    [RT_LIMIT_DROPPED] = {"max-dropped", COUNT_UNITS},
    [RT_LIMIT_LATE] = {"max-late", COUNT_UNITS},
    [RT_LIMIT_COST] = {"max-cost", COST_UNITS},
    [RT_LIMIT_P99] = {"max-p99", COST_UNITS},
    [RT_LIMIT_DEVICE] = {"max-gpu", COST_UNITS},
    [RT_LIMIT_FUNCTION] = {"max-cost.FUNCTION", COST_UNITS},
    [RT_LIMIT_PAUSE] = {"max-pause", TIME_UNITS},
    [RT_LIMIT_NOTES] = {"max-notes", COUNT_UNITS},
    [RT_LIMIT_WARNINGS] = {"max-warnings", COUNT_UNITS},
    [RT_LIMIT_ERRORS] = {"max-errors", COUNT_UNITS},
};

typedef struct reader {
    rt_heap *heap;
    rt_lines lines;
    rt_error *error;
    rt_scenarios *scenarios;
    rt_scenario shared;           /* the keys before the first section */
    rt_scenario *scenario;        /* being read */
    RT_ARRAY(const char *) given; /* its keys */
} reader;

#define REFUSE(in, ...) RT_FAIL_LINE(&(in)->lines, (in)->error, __VA_ARGS__)

bool rt_parse_amount(const char *text, double *amount, rt_unit *unit)
{
    static const struct {
        const char *name;
        rt_unit unit;
    } units[] = {{"", RT_UNITLESS},      {"%", RT_PERCENT},    {"cycles", RT_CYCLES},
                 {"cycle", RT_CYCLES},   {"lines", RT_LINES},  {"line", RT_LINES},
                 {"fields", RT_FIELDS},  {"field", RT_FIELDS}, {"seconds", RT_SECONDS},
                 {"second", RT_SECONDS}, {"s", RT_SECONDS}};
    char word[RT_NUMBER_TEXT];
    uint32_t whole = 0;
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " \t%"), text);
    bool is_whole = rt_parse_number(word, 10, &whole);
    char *end = NULL;
    *amount = is_whole ? whole : strtod(text, &end);
    if (!is_whole && (end == text || end != text + strspn(text, "0123456789.")))
        return false;
    const char *rest = is_whole ? text + strlen(word) : end;
    for (size_t i = 0; i < RT_COUNT(units); i++) {
        *unit = units[i].unit;
        if (rt_same_word(rest + strspn(rest, " \t"), units[i].name))
            return true;
    }
    return false;
}

/* Limits */

/* A scenario's own limit takes the place of a shared one. */
static void put_limit(rt_heap *heap, rt_scenario *scenario, rt_limit limit)
{
    size_t i = 0;
    while (i < scenario->limits.count && strcmp(scenario->limits.items[i].key, limit.key) != 0)
        i++;
    *(i < scenario->limits.count ? &scenario->limits.items[i] : RT_PUSH(heap, scenario->limits)) =
        limit;
}

static bool read_limit(reader *in, rt_limit limit)
{
    unsigned units = limit_keys[limit.kind].units;
    bool is_read = rt_parse_amount(limit.value, &limit.amount, &limit.unit);
    bool is_fraction = limit.unit == RT_UNITLESS && strchr(limit.value, '.');
    if (!is_read || !(units >> limit.unit & 1) || is_fraction)
        return REFUSE(in, "%s needs %s, not `%s`", limit.key,
                      units == COUNT_UNITS  ? "a whole number"
                      : units == COST_UNITS ? "a cost such as `90%`, `60000 cycles` or `120 lines`"
                                            : "a length such as `45 fields` or `1.5 s`",
                      limit.value);
    put_limit(in->heap, in->scenario, limit);
    return true;
}

/* RULE [in PLACE], ... */
static bool read_exceptions(reader *in, const char *list)
{
    const char *word = rt_next_item(in->heap, &list);
    while (word) {
        rt_exception exception = {0};
        while (!rt_same_word(word, rt_rule_info_of(exception.rule)->name))
            if (++exception.rule == RT_RULE_COUNT)
                return REFUSE(in,
                              "`%s` is not a rule; write `allow = RULE in SYMBOL`, with one of "
                              "those that `rastertime rules` lists",
                              word);
        word = rt_next_item(in->heap, &list);
        if (word && rt_same_word(word, "in")) {
            exception.place = rt_next_item(in->heap, &list);
            if (!exception.place)
                return REFUSE(in, "`in` needs a symbol after it");
            word = rt_next_item(in->heap, &list);
        }
        *RT_PUSH(in->heap, in->scenario->exceptions) = exception;
    }
    return true;
}

static void add_defaults(rt_heap *heap, rt_scenario *scenario)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < scenario->limits.count; i++)
        kinds |= 1U << scenario->limits.items[i].kind;
    bool limits_frames = kinds & ((2U << RT_LIMIT_P99) - 1);
    for (rt_limit_kind kind = 0; kind < RT_LIMIT_KINDS; kind++)
        if ((kind <= RT_LIMIT_LATE && !limits_frames) ||
            (kind == RT_LIMIT_ERRORS && !(kinds >> kind & 1)))
            put_limit(heap, scenario,
                      (rt_limit){kind, limit_keys[kind].key, "0", .is_default = true});
    scenario->options.pace = RT_MAX(scenario->options.pace, 1);
}

/* Keys */

static bool is_key(const rt_option *option)
{
    return !option->is_output || option->type != RT_TEXT;
}

static bool read_option(reader *in, const rt_option *option, char *value)
{
    rt_options *options = &in->scenario->options;
    const char *resolved = value;
    char *path = option->type == RT_EXPORT ? strchr(value, ':') : NULL;
    bool is_auto = option->offset == offsetof(rt_options, input) && rt_same_word(value, "auto");
    if (path)
        resolved = rt_format(in->heap, "%.*s%s", (int)(path + 1 - value), value,
                             rt_path_beside(in->heap, in->lines.path, rt_portable_path(path + 1)));
    else if (option->type == RT_PATH)
        resolved =
            is_auto ? "auto" : rt_path_beside(in->heap, in->lines.path, rt_portable_path(value));
    /* Either length takes the place of a shared one. */
    if (in->scenario != &in->shared && option->offset == offsetof(rt_options, fields))
        options->seconds = in->shared.options.seconds != 0 ? 0 : options->seconds;
    if (in->scenario != &in->shared && option->offset == offsetof(rt_options, seconds))
        options->fields = in->shared.options.fields ? 0 : options->fields;
    rt_error cause;
    return rt_set_option(options, option->name, resolved, &cause) ||
           REFUSE(in, "%s", cause.message);
}

static bool refuse_key(reader *in, const char *key)
{
    const char *known = "allow";
    for (size_t i = RT_LIMIT_KINDS; i--;)
        known = rt_format(in->heap, "%s, %s", limit_keys[i].key, known);
    for (const rt_option *option = rt_known_options; option->name; option++)
        known = is_key(option) ? rt_format(in->heap, "%s, %s", known, option->name) : known;
    return REFUSE(in, "there is no key `%s`; the keys are %s", key, known);
}

static bool note_key(reader *in, const char *key)
{
    for (size_t i = 0; i < in->given.count; i++)
        if (strcmp(key, in->given.items[i]) == 0 && strcmp(key, "allow") != 0 &&
            strcmp(key, "export") != 0)
            return REFUSE(in, "`%s` is given twice", key);
    *RT_PUSH(in->heap, in->given) = key;
    return in->given.count <= MOST_KEYS || REFUSE(in, "a scenario has at most %d keys", MOST_KEYS);
}

static bool read_key(reader *in, char *line)
{
    char *equals = strchr(line, '=');
    if (!equals)
        return REFUSE(in, "expected `key = value` or `[scenario]`, not `%s`", line);
    *equals = 0;
    char *key = rt_trim(line);
    in->lines.rest = equals + 1;
    char *value = rt_rest_of_line(&in->lines);
    size_t length = strcspn(key, ".");
    for (size_t i = 0; i < length; i++)
        key[i] = (char)tolower((unsigned char)key[i]);
    if (!*value)
        return REFUSE(in, "%s needs a value", key);
    if (!note_key(in, key))
        return false;
    if (key[length] && key[length + 1] &&
        strncmp(key, limit_keys[RT_LIMIT_FUNCTION].key, length + 1) == 0)
        return read_limit(in,
                          (rt_limit){RT_LIMIT_FUNCTION, key, value, .function = key + length + 1});
    for (rt_limit_kind kind = 0; kind < RT_LIMIT_KINDS; kind++)
        if (strcmp(key, limit_keys[kind].key) == 0)
            return read_limit(in, (rt_limit){kind, key, .value = value});
    if (strcmp(key, "allow") == 0)
        return read_exceptions(in, value);
    const rt_option *option = rt_option_named(key);
    return option && is_key(option) ? read_option(in, option, value) : refuse_key(in, key);
}

/* Sections */

static bool read_heading(reader *in, char *line)
{
    size_t length = strlen(line);
    if (line[length - 1] != ']')
        return REFUSE(in, "a scenario starts with `[name]` on a line of its own");
    line[length - 1] = 0;
    char *name = rt_trim(line + 1);
    rt_make_printable(name);
    if (!*name || strchr(name, ','))
        return REFUSE(in, "a scenario needs a name, with no comma in it");
    for (size_t i = 0; i < in->scenarios->count; i++)
        if (rt_same_word(name, in->scenarios->items[i].name))
            return REFUSE(in, "there is already a scenario `%s`", name);
    if (in->scenarios->count == MOST_SCENARIOS)
        return REFUSE(in, "a file has at most %d scenarios", MOST_SCENARIOS);
    rt_scenario *scenario = in->scenario = RT_PUSH(in->heap, *in->scenarios);
    *scenario = (rt_scenario){name, in->lines.number, .options = in->shared.options};
    for (size_t i = 0; i < in->shared.limits.count; i++)
        *RT_PUSH(in->heap, scenario->limits) = in->shared.limits.items[i];
    for (size_t i = 0; i < in->shared.exceptions.count; i++)
        *RT_PUSH(in->heap, scenario->exceptions) = in->shared.exceptions.items[i];
    in->given.count = 0;
    return true;
}

/* `#` or `;` starts a comment, at the start of a line or after a blank, outside double quotes. */
static char *without_comment(char *line)
{
    bool is_quoted = false;
    for (char *at = line; *at; at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted && strchr("#;", *at) && (at == line || isblank((unsigned char)at[-1]))) {
            *at = 0;
            break;
        }
    }
    return rt_trim(line);
}

bool rt_read_scenarios(rt_heap *heap, const char *path, rt_scenarios *scenarios, rt_error *error)
{
    reader in = {.heap = heap, .error = error, .scenarios = scenarios, .scenario = &in.shared};
    rt_file file;
    if (!rt_read_file(heap, path, &file, error) || !rt_open_lines(&in.lines, &file, 0, error))
        return false;
    rt_blank_no_break_spaces(&in.lines);
    while (rt_next_line(&in.lines)) {
        char *line = without_comment(in.lines.rest);
        if (*line && !(*line == '[' ? read_heading(&in, line) : read_key(&in, line)))
            return false;
    }
    for (size_t i = 0; i < scenarios->count; i++)
        add_defaults(heap, &scenarios->items[i]);
    return scenarios->count ||
           RT_FAIL(error, "%s: has no [scenario]; `rastertime init PROGRAM` writes a first one",
                   path);
}
