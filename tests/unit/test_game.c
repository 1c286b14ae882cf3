/* A game that is played through the library, faster than a window would. */
#include "unit.h"

#include "core/output.h"
#include "rastertime/rastertime.h"

#include <string.h>

TEST(play_stops_at_the_limits_of_a_run)
{
    enum { ON_TIMER = 0x50, START = 0x100, ENOUGH_FIELDS = 20000 };
    /* ld sp, $DFF0; ei; halt; jr -3 */
    static const uint8_t handler[] = {0x31, 0xF0, 0xDF, 0xFB, 0x76, 0x18, 0xFD};
    /* The timer interrupts 8,192 times a second. */
    static const uint8_t start[] = {0x3E, 0x05, 0xE0, 0x07, 0x3E, 0xE0,     0xE0, 0x06,
                                    0x3E, 0x04, 0xE0, 0xFF, 0xC3, ON_TIMER, 0};
    static uint8_t rom[0x8000];
    memcpy(&rom[ON_TIMER], handler, sizeof handler);
    memcpy(&rom[START], start, sizeof start);
    rt_options options = {.program = "no-return.gb", .machine = "gameboy"};
    rt_error error;
    assert_true(rt_write_file(options.program, rom, sizeof rom, &error));
    rt_game *game = rt_start_game(&options, &error);
    remove(options.program);
    assert_non_null(game);
    const rt_game_view *view = rt_view_game(game);
    while (!view->has_ended && view->fields < ENOUGH_FIELDS)
        assert_true(rt_play_field(game, &error));
    assert_non_null(view->stopped);
    assert_non_null(strstr(view->stopped, "interrupts that never return"));
    rt_game_free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(play_stops_at_the_limits_of_a_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
