/* Keys and pads. Each stands for the first of its names that the machine has as a button. */
#include "cli/window/controls.h"

enum { MOST_NAMES = 4, STICK_THRESHOLD = 16000 };
enum { BY_NAME, BY_TABLE, BY_STICK = BY_TABLE + MOST_NAMES, BY_PAD };

typedef struct binding {
    int code;
    const char *names[MOST_NAMES];
} binding;

/* A key whose own name is a button's needs no entry. */
static const binding keys[] = {
    {SDLK_x, {"a", "4", "cross"}},
    {SDLK_z, {"b", "3", "square"}},
    {SDLK_c, {"circle"}},
    {SDLK_s, {"triangle"}},
    {SDLK_q, {"l1"}},
    {SDLK_w, {"l2"}},
    {SDLK_e, {"r2"}},
    {SDLK_r, {"r1"}},
    {SDLK_RETURN, {"start"}},
    {SDLK_BACKSPACE, {"delete", "select"}},
    {SDLK_RCTRL, {"fire"}},
    {SDLK_RALT, {NULL, "fire"}},
    {SDLK_LSHIFT, {"left-shift", "shift", "half"}},
    {SDLK_RSHIFT, {"right-shift", "shift"}},
    {SDLK_LCTRL, {"control", "quarter"}},
    {SDLK_LALT, {"commodore", "symbol"}},
    {SDLK_ESCAPE, {"run-stop"}},
    {SDLK_PAGEUP, {"restore", "cursor-up"}},
    {SDLK_CAPSLOCK, {"caps"}},
    {SDLK_HOME, {"cursor-left"}},
    {SDLK_END, {"cursor-right"}},
    {SDLK_PAGEDOWN, {"cursor-down"}},
    {SDLK_F10, {"f0"}},
    {SDLK_KP_8, {"p2-up"}},
    {SDLK_KP_2, {"p2-down"}},
    {SDLK_KP_4, {"p2-left"}},
    {SDLK_KP_6, {"p2-right"}},
    {SDLK_KP_0, {"p2-fire", "p2-4"}},
    {SDLK_KP_1, {"p2-1"}},
    {SDLK_KP_3, {"p2-2"}},
    {SDLK_KP_5, {"p2-3"}},
    {SDLK_KP_PLUS, {"plus"}},
    {SDLK_MINUS, {"minus"}},
    {SDLK_EQUALS, {"equals"}},
    {SDLK_INSERT, {"pound", "inv"}},
    {SDLK_LEFTBRACKET, {"at"}},
    {SDLK_RIGHTBRACKET, {"asterisk"}},
    {SDLK_BACKSLASH, {"up-arrow", "quotes"}},
    {SDLK_BACKQUOTE, {"left-arrow", "edit"}},
    {SDLK_QUOTE, {"colon"}},
    {SDLK_SEMICOLON, {"semicolon"}},
    {SDLK_COMMA, {"comma"}},
    {SDLK_PERIOD, {"period"}},
    {SDLK_SLASH, {"slash"}},
};

/* `fire` comes first, for on a machine with a keyboard `a` and `b` are letters. */
static const binding pad_buttons[] = {
    {SDL_CONTROLLER_BUTTON_A, {"fire", "a", "4", "cross"}},
    {SDL_CONTROLLER_BUTTON_B, {"space", "b", "3", "circle"}},
    {SDL_CONTROLLER_BUTTON_X, {"1", "square"}},
    {SDL_CONTROLLER_BUTTON_Y, {"2", "triangle"}},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, {"l1"}},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, {"r1"}},
    {SDL_CONTROLLER_BUTTON_START, {"start", "return"}},
    {SDL_CONTROLLER_BUTTON_BACK, {"select", "run-stop"}},
    {SDL_CONTROLLER_BUTTON_DPAD_UP, {"up"}},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, {"down"}},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, {"left"}},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, {"right"}},
};

/* -1 if the machine has none. Those of the second player start with `p2-`. */
static int button_named(const rt_game *game, int player, const char *name)
{
    const char *const *buttons = rt_view_game(game)->buttons;
    char whole[32];
    SDL_snprintf(whole, sizeof whole, "%s%s", player ? "p2-" : "", name ? name : "");
    for (int button = 0; buttons[button]; button++)
        if (SDL_strcasecmp(buttons[button], whole) == 0)
            return button;
    return -1;
}

/* Which of a binding's names is the first that the machine has; MOST_NAMES if none is. */
static int choice_of(const rt_game *game, int player, const binding *bound)
{
    int choice = 0;
    while (choice < MOST_NAMES && button_named(game, player, bound->names[choice]) < 0)
        choice++;
    return choice;
}

static void hold(controls *host, rt_game *game, int button, int holder, bool down)
{
    if (button < 0)
        return;
    uint32_t *holders = &host->holders[button];
    *holders = down ? *holders | 1U << holder : *holders & ~(1U << holder);
    rt_set_game_button(game, (unsigned)button, *holders != 0);
}

static void take_key(controls *host, rt_game *game, SDL_Keycode key, bool down)
{
    int button = button_named(game, 0, SDL_GetKeyName(key));
    hold(host, game, button, BY_NAME, down);
    for (const binding *bound = keys; button < 0 && bound < keys + SDL_arraysize(keys); bound++) {
        int choice = bound->code == key ? choice_of(game, 0, bound) : MOST_NAMES;
        if (choice < MOST_NAMES)
            hold(host, game, button_named(game, 0, bound->names[choice]), BY_TABLE + choice, down);
    }
}

static void take_pad_button(controls *host, rt_game *game, int player, int code, bool down)
{
    for (size_t i = 0; i < SDL_arraysize(pad_buttons); i++) {
        const binding *bound = &pad_buttons[i];
        int choice = bound->code == code ? choice_of(game, player, bound) : MOST_NAMES;
        if (choice < MOST_NAMES)
            hold(host, game, button_named(game, player, bound->names[choice]), BY_PAD, down);
    }
}

static void take_stick(controls *host, rt_game *game, int player, int axis, int value)
{
    static const char *const names[][2] = {[SDL_CONTROLLER_AXIS_LEFTX] = {"left", "right"},
                                           [SDL_CONTROLLER_AXIS_LEFTY] = {"up", "down"},
                                           [SDL_CONTROLLER_AXIS_TRIGGERLEFT] = {NULL, "l2"},
                                           [SDL_CONTROLLER_AXIS_TRIGGERRIGHT] = {NULL, "r2"}};
    for (int end = 0; end < 2 && axis < (int)SDL_arraysize(names); end++)
        hold(host, game, button_named(game, player, names[axis][end]), BY_STICK,
             (end ? value : -value) > STICK_THRESHOLD);
}

/* Whose pad it is, or MOST_PADS. The first place that is free is found by NULL. */
static int player_of(const controls *host, const SDL_GameController *pad)
{
    int player = 0;
    while (player < MOST_PADS && host->pads[player] != pad)
        player++;
    return player;
}

void take_control_event(controls *host, rt_game *game, const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        take_key(host, game, event->key.keysym.sym, event->type == SDL_KEYDOWN);
        return;
    }
    if (event->type < SDL_CONTROLLERAXISMOTION || event->type > SDL_CONTROLLERDEVICEREMOVED)
        return;
    bool is_added = event->type == SDL_CONTROLLERDEVICEADDED;
    SDL_GameController *pad =
        is_added ? NULL : SDL_GameControllerFromInstanceID(event->cdevice.which);
    int player = player_of(host, pad);
    if (player == MOST_PADS || (!is_added && !pad))
        return;
    if (is_added) {
        host->pads[player] = SDL_GameControllerOpen(event->cdevice.which);
    } else if (event->type == SDL_CONTROLLERDEVICEREMOVED) {
        SDL_GameControllerClose(pad);
        host->pads[player] = NULL;
    } else if (event->type == SDL_CONTROLLERAXISMOTION) {
        take_stick(host, game, player, event->caxis.axis, event->caxis.value);
    } else {
        take_pad_button(host, game, player, event->cbutton.button, event->cbutton.state);
    }
}

void write_controls(const rt_game *game, FILE *out)
{
    fputs("Buttons: the arrows, and each key that has a button's name", out);
    for (size_t i = 0; i < SDL_arraysize(keys); i++) {
        const char *key = SDL_GetKeyName(keys[i].code);
        int choice = choice_of(game, 0, &keys[i]);
        if (choice < MOST_NAMES && button_named(game, 0, key) < 0)
            fprintf(out, " · %s: %s", key, keys[i].names[choice]);
    }
    fputc('\n', out);
}
