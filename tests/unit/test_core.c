/* The core's containers and readers, and the disassembler. */
#include "unit.h"

#include "core/lines.h"
#include "core/percentile.h"
#include "cpu/sm83/sm83.h"

#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b)
{
    return RT_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

TEST(percentiles_agree_with_sorting)
{
    uint32_t values[300];
    uint32_t sorted[300];
    for (size_t count = 1; count <= RT_COUNT(values); count++) {
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] = rt_hash(count * 1000 + i) >> count % 32;
        qsort(sorted, count, sizeof *sorted, compare);
        assert_int_equal(rt_percentile(values, count, 0), sorted[0]);
        assert_int_equal(rt_percentile(values, count, 50), sorted[(count + 1) / 2 - 1]);
        assert_int_equal(rt_percentile(values, count, 99), sorted[(count * 99 + 99) / 100 - 1]);
        assert_int_equal(rt_percentile(values, count, 100), sorted[count - 1]);
    }
}

TEST(a_map_keeps_every_key_as_it_grows)
{
    rt_heap *heap = rt_heap_new();
    rt_map map = {0};
    for (uint32_t i = 0; i < 5000; i++)
        rt_map_put(heap, &map, rt_pair(i, 0), i);
    for (uint32_t i = 0; i < 5000; i++)
        assert_int_equal(rt_map_get(&map, rt_pair(i, 0)), i);
    assert_int_equal(rt_map_get(&map, 1), RT_NONE);
    rt_heap_free(heap);
}

static bool ask_too_much(void *heap, rt_error *error)
{
    (void)error;
    return rt_alloc(rt_heap_child(heap), SIZE_MAX / 2, 4);
}

TEST(running_out_of_memory_is_an_error)
{
    rt_heap *heap = rt_heap_new();
    rt_error error;
    assert_false(rt_heap_guard(heap, ask_too_much, heap, &error));
    assert_string_equal(error.message, "out of memory");
    rt_heap_free(heap);
}

TEST(numbers_are_read_in_each_spelling_and_whole_or_not_at_all)
{
    static const char *const good[] = {"31", "$1F", "0x1f", "1Fh", "031"};
    static const char *const bad[] = {"", "$", "0x", "h", "-1", "+1", "1.0", "1F", "4294967296"};
    uint32_t number = 0;
    for (size_t i = 0; i < RT_COUNT(good); i++) {
        assert_true(rt_parse_number(good[i], 10, &number));
        assert_int_equal(number, 31);
    }
    for (size_t i = 0; i < RT_COUNT(bad); i++)
        assert_false(rt_parse_number(bad[i], 10, &number));
}

TEST(lines_are_numbered_alike_under_every_ending)
{
    char text[] = "a\r\n\r\nb # c\rd\n";
    rt_file file = {"file", (uint8_t *)text, sizeof text - 1};
    rt_lines lines;
    rt_error error;
    assert_true(rt_open_lines(&lines, &file, '#', &error));
    assert_true(rt_next_line(&lines) && rt_next_line(&lines));
    assert_int_equal(lines.number, 3);
    assert_string_equal(rt_next_word(&lines), "b");
    assert_string_equal(rt_next_word(&lines), "");
    assert_true(rt_next_line(&lines) && lines.number == 4 && !rt_next_line(&lines));
}

TEST(instructions_are_written_as_in_pan_docs)
{
    static const struct {
        uint8_t bytes[4];
        const char *text;
    } cases[] = {
        {{0x20, 0xFE}, "jr nz, $0150"},
        {{0xEA, 0x34, 0x12}, "ld [$1234], a"},
        {{0xF0, 0x44}, "ldh a, [$FF44]"},
        {{0xFA, 0x44, 0xFF}, "ld a, [$FF44]"},
        {{0xE2}, "ldh [c], a"},
        {{0xF8, 0xFE}, "ld hl, sp-2"},
        {{0xCB, 0x7E}, "bit 7, [hl]"},
        {{0xCB, 0x37}, "swap a"},
        {{0xEF}, "rst $28"},
        {{0xC5}, "push bc"},
        {{0xD9}, "reti"},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        char text[32];
        sm83_disassemble(cases[i].bytes, 0x150, text, sizeof text);
        assert_string_equal(text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_agree_with_sorting),
        cmocka_unit_test(a_map_keeps_every_key_as_it_grows),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(numbers_are_read_in_each_spelling_and_whole_or_not_at_all),
        cmocka_unit_test(lines_are_numbered_alike_under_every_ending),
        cmocka_unit_test(instructions_are_written_as_in_pan_docs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
