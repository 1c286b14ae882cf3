/* Input scripts, and the unattended player. */
#include "run/input.h"

#include "core/lines.h"

#include <string.h>

enum { DEFAULT_HOLD = 6 };

typedef struct press {
    uint32_t first, last, period, hold;
    rt_buttons buttons;
} press;

static bool read_number(rt_lines *lines, const char *after, uint32_t least, uint32_t *number,
                        rt_error *error)
{
    const char *word = rt_next_word(lines);
    if (!rt_parse_number(word, 10, number))
        return RT_FAIL_LINE(lines, error, "`%s` needs a whole number of fields, not `%s`", after,
                            word);
    return *number >= least || RT_FAIL_LINE(lines, error, "`%s` needs at least %u", after, least);
}

static bool add_button(const rt_lines *lines, const char *const *names, const char *name,
                       rt_buttons *buttons, rt_error *error)
{
    char known[768] = "";
    size_t length = 0;
    for (unsigned bit = 0; names[bit]; bit++) {
        if (rt_same_word(name, names[bit])) {
            buttons->words[bit / 64] |= UINT64_C(1) << bit % 64;
            return true;
        }
    }
    for (unsigned bit = 0; names[bit] && length < sizeof known; bit++)
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", bit ? ", " : "",
                                   names[bit]);
    return RT_FAIL_LINE(lines, error, "`%s` is not a button; they are %s", name, known);
}

/* BUTTON[+BUTTON]... [for N] */
static bool read_buttons(rt_lines *lines, const char *const *names, press *action, rt_error *error)
{
    for (char *joiner = lines->rest; (joiner = strpbrk(joiner, "+,"));)
        *joiner = ' ';
    const char *word = rt_next_word(lines);
    for (; *word && !rt_same_word(word, "for"); word = rt_next_word(lines))
        if (!add_button(lines, names, word, &action->buttons, error))
            return false;
    if (!(action->buttons.words[0] | action->buttons.words[1]))
        return RT_FAIL_LINE(lines, error, "`press` needs a button");
    if (*word && !read_number(lines, "for", 1, &action->hold, error))
        return false;
    return !*lines->rest || RT_FAIL_LINE(lines, error, "unexpected `%s` at the end", lines->rest);
}

static bool read_press(rt_lines *lines, const char *const *names, press *action, rt_error *error)
{
    *action = (press){.last = UINT32_MAX, .period = UINT32_MAX, .hold = DEFAULT_HOLD};
    const char *word = rt_next_word(lines);
    bool repeats = rt_same_word(word, "every");
    if (!repeats && !rt_same_word(word, "at"))
        return RT_FAIL_LINE(lines, error, "a line starts with `at` or `every`, not `%s`", word);
    if (!read_number(lines, word, repeats, repeats ? &action->period : &action->first, error))
        return false;
    word = rt_next_word(lines);
    if (repeats && rt_same_word(word, "from")) {
        if (!read_number(lines, word, 0, &action->first, error))
            return false;
        word = rt_next_word(lines);
    }
    if (repeats && rt_same_word(word, "to")) {
        if (!read_number(lines, word, action->first, &action->last, error))
            return false;
        word = rt_next_word(lines);
    }
    if (!rt_same_word(word, "press"))
        return RT_FAIL_LINE(lines, error, "expected `press`, not `%s`", word);
    return read_buttons(lines, names, action, error);
}

static void apply(rt_input *input, const press *action)
{
    uint64_t field = 0;
    for (uint64_t start = action->first; start <= action->last && start < input->fields;
         start += action->period)
        for (field = RT_MAX(field, start); field < RT_MIN(start + action->hold, input->fields);
             field++)
            for (size_t word = 0; word < RT_COUNT(action->buttons.words); word++)
                input->buttons[field].words[word] |= action->buttons.words[word];
}

bool rt_load_input(rt_heap *heap, const rt_machine_type *type, const char *name, uint32_t fields,
                   rt_input *input, rt_error *error)
{
    *input = (rt_input){.type = type, .is_auto = name && strcmp(name, "auto") == 0};
    if (!name || input->is_auto)
        return true;
    rt_file file;
    rt_lines lines;
    if (!rt_read_file(heap, name, &file, error) || !rt_open_lines(&lines, &file, '#', error))
        return false;
    input->buttons = RT_NEW(heap, rt_buttons, fields);
    input->fields = fields;
    while (rt_next_line(&lines)) {
        press action;
        if (!read_press(&lines, type->buttons, &action, error))
            return false;
        apply(input, &action);
    }
    return true;
}

/* The unattended player */

enum {
    SEED = 0x52415354,
    WARM_UP = 60,      /* fields before it touches anything */
    MENU_FIELDS = 900, /* in which it presses start often and does not move */
    MENU_START = 120,
    PLAY_START = 600,
    MOVE_FIELDS = 48,
    ACTION_FIELDS = 24,
};

/* One of the buttons in a set, the same for the same `turn`. */
static uint32_t pick(uint32_t buttons, uint32_t turn)
{
    uint32_t choice = rt_hash(rt_pair(SEED ^ buttons, turn));
    while (!(buttons >> choice % 32 & 1))
        choice = rt_hash(choice + 1);
    return 1U << choice % 32;
}

/* Start pauses most games, so each press is followed by another that undoes the pause. */
static uint32_t play(const rt_machine_type *type, uint32_t field)
{
    if (field < WARM_UP)
        return 0;
    bool in_menus = field < MENU_FIELDS;
    uint32_t since_start = field % (in_menus ? MENU_START : PLAY_START);
    if (since_start < 2 * ACTION_FIELDS)
        return since_start % ACTION_FIELDS < DEFAULT_HOLD
                   ? pick(type->start_buttons, field / ACTION_FIELDS)
                   : 0;
    uint32_t first_action = 1U << rt_lowest_bit(type->action_buttons);
    uint32_t turn = field / ACTION_FIELDS;
    uint32_t buttons = in_menus ? 0 : pick(type->direction_buttons, field / MOVE_FIELDS);
    if (field % ACTION_FIELDS < DEFAULT_HOLD)
        buttons |= in_menus || turn % 4 ? first_action : pick(type->action_buttons, turn);
    return buttons;
}

rt_buttons rt_buttons_at(const rt_input *input, uint32_t field)
{
    if (input->is_auto)
        return (rt_buttons){{play(input->type, field)}};
    return field < input->fields ? input->buttons[field] : (rt_buttons){{0}};
}
