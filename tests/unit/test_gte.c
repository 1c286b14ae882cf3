/* The GTE, against results worked out from psx-spx's formulae. */
#include "unit.h"

#include "core/compiler.h"
#include "cpu/r3000/gte.h"

enum { VXY0, VZ0, RGBC = 6, OTZ, IR0, IR1, IR2, IR3, SXY0, SXY1, SXY2, SXYP, SZ0, SZ1, SZ2, SZ3 };
enum { RGB2 = 22, MAC0 = 24, MAC1, MAC2, MAC3, IRGB, ORGB, LZCS, LZCR };
enum { ROTATION = 32, TRX = 37, TRZ = 39, LIGHT = 40, COLOUR = 48, RFC = 53 };
enum { OFX = 56, OFY, H, DQA, ZSF3 = 61, FLAG = 63 };
enum { RTPS = 0x80001, NCLIP = 6, MVMVA = 0x80012, NCCS = 0x8041b, AVSZ3 = 0x2d, ONE = 0x1000 };

static rt_gte with_identities(void)
{
    rt_gte gte = {0};
    for (unsigned matrix = ROTATION; matrix <= COLOUR; matrix += 8)
        for (unsigned diagonal = 0; diagonal <= 4; diagonal += 2)
            rt_gte_write(&gte, matrix + diagonal, ONE);
    return gte;
}

TEST(registers_keep_their_width_and_sign)
{
    static const uint32_t cases[][4] = {
        {VZ0, 0x12008900, VZ0, 0xffff8900}, {SZ1, 0x12008900, SZ1, 0x8900},
        {H, 0x8000, H, 0xffff8000},         {IRGB, 0x7c01, IR3, 0xf80},
        {IR2, 0x7fff, ORGB, 0x3e0},         {LZCS, 0, LZCR, 32},
        {LZCS, 0xfff00000, LZCR, 12},       {SXYP, 5, SXY2, 5},
        {FLAG, 0x1fff, FLAG, 0x1000},       {FLAG, 0x2000, FLAG, 0x80002000},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        rt_gte gte = {0};
        rt_gte_write(&gte, cases[i][0], cases[i][1]);
        assert_int_equal(rt_gte_read(&gte, cases[i][2]), cases[i][3]);
    }
}

TEST(a_vertex_twice_as_far_as_the_screen_is_halved)
{
    rt_gte gte = with_identities();
    rt_gte_write(&gte, VXY0, 100 | 40 << 16);
    rt_gte_write(&gte, TRZ, 512);
    rt_gte_write(&gte, H, 256);
    rt_gte_write(&gte, OFX, 160 << 16);
    rt_gte_write(&gte, OFY, 120 << 16);
    assert_int_equal(rt_gte_run(&gte, RTPS), 15);
    assert_int_equal(rt_gte_read(&gte, SXY2), 210 | 140 << 16);
    assert_int_equal(rt_gte_read(&gte, SZ3), 512);
    assert_int_equal(rt_gte_read(&gte, FLAG), 0);

    rt_gte_write(&gte, TRZ, 128);
    rt_gte_run(&gte, RTPS);
    assert_int_equal(rt_gte_read(&gte, SXY1), 210 | 140 << 16);
    assert_int_equal(rt_gte_read(&gte, FLAG), 0x80020000);
}

TEST(the_division_stays_close_to_the_true_quotient)
{
    rt_gte gte = with_identities();
    rt_gte_write(&gte, DQA, 1);
    rt_gte_write(&gte, H, 300);
    for (uint32_t z = 151; z <= UINT16_MAX; z++) {
        rt_gte_write(&gte, TRZ, z);
        rt_gte_run(&gte, RTPS);
        uint32_t exact = (300 * 0x10000 + z / 2) / z;
        assert_in_range(rt_gte_read(&gte, MAC0), exact - 3, exact + 3);
    }
}

TEST(an_overflow_is_flagged_though_a_later_term_undoes_it)
{
    rt_gte gte = {0};
    rt_gte_write(&gte, TRX, INT32_MAX);
    rt_gte_write(&gte, ROTATION, 0xf0001000);
    rt_gte_write(&gte, VXY0, 0x00020002);
    rt_gte_run(&gte, MVMVA);
    assert_int_equal(rt_gte_read(&gte, MAC1), INT32_MAX);
    assert_int_equal(rt_gte_read(&gte, FLAG), 0xc9000000);
}

TEST(mvmva_with_the_far_colour_loses_it_and_the_first_column)
{
    rt_gte gte = with_identities();
    rt_gte_write(&gte, RFC, 1000);
    rt_gte_write(&gte, VXY0, 7 | 9 << 16);
    rt_gte_run(&gte, MVMVA | 2 << 13);
    assert_int_equal(rt_gte_read(&gte, MAC1), 0);
    assert_int_equal(rt_gte_read(&gte, MAC2), 9);
}

TEST(light_scales_the_colour_and_keeps_the_code)
{
    rt_gte gte = with_identities();
    rt_gte_write(&gte, RGBC, 0x30808080);
    rt_gte_write(&gte, VXY0, ONE / 2 | 4 * ONE << 16);
    rt_gte_write(&gte, VZ0, (uint32_t)-ONE);
    assert_int_equal(rt_gte_run(&gte, NCCS), 17);
    assert_int_equal(rt_gte_read(&gte, RGB2), 0x3000ff40);
    assert_int_equal(rt_gte_read(&gte, FLAG), 1 << 22 | 1 << 20);
}

TEST(a_triangle_has_a_winding_and_a_mean_depth)
{
    rt_gte gte = {0};
    rt_gte_write(&gte, SXY1, 10 << 16);
    rt_gte_write(&gte, SXY2, 20);
    rt_gte_run(&gte, NCLIP);
    assert_int_equal(rt_gte_read(&gte, MAC0), (uint32_t)-200);
    for (unsigned reg = SZ0; reg <= SZ3; reg++)
        rt_gte_write(&gte, reg, 400);
    rt_gte_write(&gte, ZSF3, ONE / 4);
    rt_gte_run(&gte, AVSZ3);
    assert_int_equal(rt_gte_read(&gte, OTZ), 300);
    assert_string_equal(rt_gte_name(AVSZ3), "avsz3");
    assert_string_equal(rt_gte_name(0), "cop2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers_keep_their_width_and_sign),
        cmocka_unit_test(a_vertex_twice_as_far_as_the_screen_is_halved),
        cmocka_unit_test(the_division_stays_close_to_the_true_quotient),
        cmocka_unit_test(an_overflow_is_flagged_though_a_later_term_undoes_it),
        cmocka_unit_test(mvmva_with_the_far_colour_loses_it_and_the_first_column),
        cmocka_unit_test(light_scales_the_colour_and_keeps_the_code),
        cmocka_unit_test(a_triangle_has_a_winding_and_a_mean_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
