/* Deciding the input of each field, and giving it to the machine. */
#include "run/input.h"

#include <string.h>

bool rt_load_input(rt_machine *machine, const rt_symbols *symbols, const char *name,
                   rt_input *input, rt_error *error)
{
    input->is_auto = name && strcmp(name, "auto") == 0;
    if (name && !input->is_auto &&
        !rt_read_script(input->heap, name, machine, symbols, &input->script, error))
        return false;
    input->counts_frames = input->script.counts_frames;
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
        return since_start % ACTION_FIELDS < RT_DEFAULT_HOLD
                   ? pick(type->start_buttons, field / ACTION_FIELDS)
                   : 0;
    uint32_t first_action = 1U << rt_lowest_bit(type->action_buttons);
    uint32_t turn = field / ACTION_FIELDS;
    uint32_t buttons = in_menus ? 0 : pick(type->direction_buttons, field / MOVE_FIELDS);
    if (field % ACTION_FIELDS < RT_DEFAULT_HOLD)
        buttons |= in_menus || turn % 4 ? first_action : pick(type->action_buttons, turn);
    return buttons;
}

/* Scripts */

static bool is_met(const rt_condition *until, const rt_machine *machine)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < until->variable.bytes; i++)
        value |= (uint32_t)machine->type->byte_at(
                     machine, rt_location_now(machine, until->variable.location + i))
                 << rt_byte_shift(machine->type->cpu, i, until->variable.bytes);
    return until->orders & (value < until->value   ? RT_LESS
                            : value > until->value ? RT_GREATER
                                                   : RT_EQUAL);
}

static void perform(rt_input *input, const rt_action *action, uint32_t time, rt_buttons *buttons)
{
    uint32_t since = RT_MIN(time, action->last) - action->first;
    uint32_t latest = action->first + since - since % action->period;
    if (action->verb == RT_PRESS && time - latest < action->hold)
        for (size_t word = 0; word < RT_COUNT(buttons->words); word++)
            buttons->words[word] |= action->buttons.words[word];
    else if (action->verb == RT_END)
        input->ended = true;
    else if (action->verb != RT_PRESS && time == latest)
        *RT_PUSH(input->heap, input->deeds) = (rt_deed){input->decided, action};
}

/* The buttons of the present part, at the present tick. */
static rt_buttons perform_part(rt_input *input, const rt_script_part *part, uint32_t time)
{
    rt_buttons buttons = {{0}};
    while (input->next_action < part->actions.count &&
           part->actions.items[input->next_action].first <= time)
        *RT_PUSH(input->heap, input->active) = &part->actions.items[input->next_action++];
    size_t kept = 0;
    for (size_t i = 0; i < input->active.count; i++) {
        const rt_action *action = input->active.items[i];
        perform(input, action, time, &buttons);
        if (time < (uint64_t)action->last + action->hold)
            input->active.items[kept++] = action;
    }
    input->active.count = kept;
    return buttons;
}

static rt_buttons follow_script(rt_input *input, const rt_machine *machine)
{
    for (;; input->part++) {
        const rt_script_part *part = &input->script.parts.items[input->part];
        const rt_condition *until = &part->until;
        uint32_t time = input->ticks - input->part_start;
        rt_buttons buttons = perform_part(input, part, time);
        if (!until->text || time < part->length || input->ended)
            return buttons;
        if (!is_met(until, machine)) {
            input->ended = time - part->length >= until->limit;
            if (input->ended)
                input->failure =
                    rt_format(input->heap, "%s:%u: `wait until %s` was not met in %u %s",
                              rt_base_name(input->script.path), until->line, until->text,
                              until->limit, input->counts_frames ? "frames" : "fields");
            return buttons;
        }
        input->part_start = input->ticks;
        input->next_action = input->active.count = 0;
    }
}

const rt_condition *rt_pending_wait(const rt_input *input)
{
    const rt_script_part *parts = input->script.parts.items;
    return parts && parts[input->part].until.text ? &parts[input->part].until : NULL;
}

/* The log */

enum { MOST_DEEDS = 5000000 };

/* How many of the entries, which each start with their field, come before `field`. */
static size_t count_before(const void *entries, size_t count, size_t size, uint32_t field)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (*(const uint32_t *)((const char *)entries + middle * size) < field)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define COUNT_BEFORE(log, field) count_before((log).items, (log).count, sizeof *(log).items, field)

static rt_buttons buttons_at(const rt_input *input, uint32_t field)
{
    size_t count = COUNT_BEFORE(input->presses, field + 1);
    return count ? input->presses.items[count - 1].buttons : (rt_buttons){{0}};
}

void rt_decide_input(rt_input *input, const rt_machine *machine, unsigned ticks)
{
    for (; ticks && !input->ended; ticks--) {
        rt_buttons before = buttons_at(input, input->decided);
        rt_buttons now = input->is_auto ? (rt_buttons){{play(machine->type, input->ticks)}}
                         : input->script.parts.count ? follow_script(input, machine)
                                                     : input->held;
        if (memcmp(&before, &now, sizeof now) != 0)
            *RT_PUSH(input->heap, input->presses) = (rt_press){input->decided, input->ticks, now};
        input->ticks++;
    }
    if (input->deeds.count > MOST_DEEDS && !input->ended) {
        input->ended = true;
        input->failure = rt_format(input->heap, "%s: past the limit of %d pokes in a run",
                                   rt_base_name(input->script.path), MOST_DEEDS);
    }
    /* A run has at least one field. */
    input->decided += !input->ended || !input->decided;
}

void rt_apply_input(const rt_input *input, rt_machine *machine, uint32_t field)
{
    for (size_t i = COUNT_BEFORE(input->deeds, field);
         i < input->deeds.count && input->deeds.items[i].field == field; i++) {
        const rt_action *action = input->deeds.items[i].action;
        for (unsigned k = 0; action->verb == RT_POKE && k < action->variable.bytes; k++)
            machine->type->poke(machine, rt_location_now(machine, action->variable.location + k),
                                (uint8_t)(action->value >> rt_byte_shift(machine->type->cpu, k,
                                                                         action->variable.bytes)));
    }
    machine->type->set_buttons(machine, buttons_at(input, field));
}
