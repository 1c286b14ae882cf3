/* Game pads, which SDL makes up, on each machine's buttons. */
#define SDL_MAIN_HANDLED
#include "unit.h"

#include "analysis/game.h"
#include "cli/window/controls.h"

#include <string.h>

/* Pads are plugged into a game that has nothing but its buttons. */
typedef struct desk {
    rt_game game;
    controls host;
    char down[256];
} desk;

static void sit_at(desk *at, const char *machine)
{
    rt_error error;
    *at = (desk){.game.view.buttons = rt_choose_machine(NULL, machine, &error)->buttons};
    SDL_Quit();
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    /* The pads of whoever runs the tests are not wanted. */
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
}

/* The names of the buttons that are down, each after a space. */
static const char *down(desk *at)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        take_control_event(&at->host, &at->game, &event);
    at->down[0] = 0;
    for (unsigned i = 0; at->game.view.buttons[i]; i++) {
        if (!(at->game.down.words[i / 64] >> i % 64 & 1))
            continue;
        SDL_strlcat(at->down, " ", sizeof at->down);
        SDL_strlcat(at->down, at->game.view.buttons[i], sizeof at->down);
    }
    return at->down;
}

static SDL_Joystick *plug(desk *at)
{
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(pad);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    down(at);
    return pad;
}

TEST(each_button_is_the_one_that_the_manual_gives)
{
    static const int codes[] = {SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_B,
                                SDL_CONTROLLER_BUTTON_START, SDL_CONTROLLER_BUTTON_BACK,
                                SDL_CONTROLLER_BUTTON_DPAD_UP};
    static const char *const rows[][1 + RT_COUNT(codes)] = {
        {"gameboy", " a", " b", " start", " select", " up"},
        {"c64", " fire", " space", " return", " run-stop", " up"},
        {"sam", " fire", " space", " return", "", " up"},
        {"vectrex", " 4", " 3", "", "", " up"},
        {"playstation", " cross", " circle", " start", " select", " up"}};
    desk at;
    for (size_t row = 0; row < RT_COUNT(rows); row++) {
        sit_at(&at, rows[row][0]);
        SDL_Joystick *pad = plug(&at);
        for (size_t i = 0; i < RT_COUNT(codes); i++) {
            SDL_JoystickSetVirtualButton(pad, codes[i], SDL_PRESSED);
            assert_string_equal(down(&at), rows[row][1 + i]);
            SDL_JoystickSetVirtualButton(pad, codes[i], SDL_RELEASED);
            assert_string_equal(down(&at), "");
        }
    }
}

TEST(a_direction_stays_down_while_the_stick_or_the_pad_holds_it)
{
    desk at;
    sit_at(&at, "playstation");
    SDL_Joystick *pad = plug(&at);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -3000);
    assert_string_equal(down(&at), "");
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    assert_string_equal(down(&at), " left");
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 0);
    assert_string_equal(down(&at), " left");
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_RELEASED);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    assert_string_equal(down(&at), " r2");
}

TEST(a_second_pad_is_the_second_player_and_lets_go_when_it_is_unplugged)
{
    desk at;
    sit_at(&at, "c64");
    plug(&at);
    SDL_JoystickSetVirtualButton(plug(&at), SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    assert_string_equal(down(&at), " p2-fire");
    SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
    assert_string_equal(down(&at), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_button_is_the_one_that_the_manual_gives),
        cmocka_unit_test(a_direction_stays_down_while_the_stick_or_the_pad_holds_it),
        cmocka_unit_test(a_second_pad_is_the_second_player_and_lets_go_when_it_is_unplugged),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    SDL_Quit();
    return failed;
}
