/* The PlayStation's GPU on its own: pixels, costs, status, and that putting off drawing changes
 * none of them. */
#include "unit.h"

#include "core/map.h"
#include "machines/playstation/gpu_costs.h"

#include <stdlib.h>

#define SEND(gpu, ...)                                                                             \
    ps_gpu_send(gpu, (const uint32_t[]){__VA_ARGS__},                                              \
                sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t), 0)

enum { RED = 0xf8, IDLE = 1 << 26, FIFO_EMPTY = 1 << 28 };

static const ps_box all = {0, 0, PS_VRAM_WIDTH, PS_VRAM_HEIGHT};

static uint32_t xy(int x, int y)
{
    return (uint16_t)x | (uint32_t)(uint16_t)y << 16;
}

static void set_area(ps_gpu *gpu, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    SEND(gpu, 0xe3000000 | x | y << 10, 0xe4000000 | (x + width - 1) | (y + height - 1) << 10,
         0xe5000000 | x | y << 11);
}

static ps_gpu *new_gpu(void)
{
    ps_gpu *gpu = calloc(1, sizeof *gpu);
    ps_gpu_power_on(gpu);
    set_area(gpu, 0, 0, PS_VRAM_WIDTH, PS_VRAM_HEIGHT);
    return gpu;
}

static uint32_t pixel_at(ps_gpu *gpu, int x, int y)
{
    SEND(gpu, 0xc0000000, xy(x, y), xy(1, 1));
    return ps_gpu_read(gpu, 0) & 0xffff;
}

static uint32_t pixels_set(ps_gpu *gpu)
{
    uint32_t count = 0;
    ps_backlog_settle(&gpu->backlog, all);
    for (unsigned y = 0; y < PS_VRAM_HEIGHT; y++)
        for (unsigned x = 0; x < PS_VRAM_WIDTH; x++)
            count += gpu->backlog.vram.pixels[y][x] != 0;
    return count;
}

static void upload_texture(ps_gpu *gpu, int x, int y, int width, int height, uint32_t pair)
{
    SEND(gpu, 0x01000000, 0xa0000000, xy(x, y), xy(width, height));
    for (int i = 0; i < (width * height + 1) / 2; i++)
        SEND(gpu, pair);
}

TEST(a_polygon_leaves_out_its_right_and_bottom_edges_and_blends_its_seam_once)
{
    ps_gpu *gpu = new_gpu();
    SEND(gpu, 0xe1000020, 0x2a000008, xy(2, 2), xy(12, 2), xy(2, 12), xy(12, 12));
    assert_int_equal(pixels_set(gpu), 100);
    for (int i = 0; i < 100; i++)
        assert_int_equal(pixel_at(gpu, 2 + i % 10, 2 + i / 10), 1);
    free(gpu);
}

TEST(a_polyline_keeps_both_ends_and_stops_at_its_terminator)
{
    ps_gpu *gpu = new_gpu();
    SEND(gpu, 0x48000000 | RED, xy(0, 0), xy(9, 0), xy(9, 4), 0x55555555, 0x68000000 | RED,
         xy(20, 20));
    assert_int_equal(pixels_set(gpu), 15);
    free(gpu);
}

TEST(a_palette_stays_in_use_until_the_cache_is_cleared)
{
    ps_gpu *gpu = new_gpu();
    upload_texture(gpu, 0, 100, 16, 1, 0x12341234);
    SEND(gpu, 0x6d000000, xy(50, 50), 100 << 22, 0x02000000 | RED, xy(0, 100), xy(16, 1));
    SEND(gpu, 0x6d000000, xy(51, 50), 100 << 22, 0x01000000, 0x6d000000, xy(52, 50), 100 << 22);
    assert_int_equal(pixel_at(gpu, 50, 50), 0x1234);
    assert_int_equal(pixel_at(gpu, 51, 50), 0x1234);
    assert_int_equal(pixel_at(gpu, 52, 50), 0x1f);
    free(gpu);
}

TEST(the_status_follows_the_queue_and_says_how_long_it_holds)
{
    ps_gpu *gpu = new_gpu();
    SEND(gpu, 0x60000000, 0, xy(128, 128), 0x60000000, 0, xy(128, 128));
    rt_cycle now = 0;
    static const uint32_t stages[] = {0, FIFO_EMPTY, FIFO_EMPTY | IDLE};
    for (size_t i = 0; i < RT_COUNT(stages); i++) {
        rt_cycle until = RT_NEVER;
        uint32_t status = ps_gpu_status(gpu, now, &until);
        assert_int_equal(status & (FIFO_EMPTY | IDLE), stages[i]);
        assert_int_equal(ps_gpu_status(gpu, until - 1, &until), status);
        now = until;
    }
    assert_int_equal(now, RT_NEVER);
    free(gpu);
}

TEST(a_screenful_costs_within_three_percent_of_what_it_does_on_a_console)
{
    const uint32_t size = xy(320, 240);
    const struct {
        uint32_t hundredths; /* of a cycle a pixel */
        uint32_t words[9];
    } cases[] = {
        {53, {0x60000000, 0, size}},
        {80, {0x62000000, 0, size}},
        {106, {0x64000000, 0, 0x40300000, size}},
        {54, {0x28000000, 0, xy(320, 0), xy(0, 240), size}},
        {280, {0x2d000000, 0, 0, xy(320, 0), 0x11800ff, xy(0, 240), 0xff00, size, 0xffff}},
        {134, {0x80000000, 0, xy(320, 0), size}},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        ps_gpu *gpu = new_gpu();
        ps_gpu_send(gpu, cases[i].words, ps_command_words(cases[i].words[0]), 0);
        uint32_t cycles = cases[i].hundredths * 768;
        assert_in_range(gpu->busy_until, cycles * 97 / 100, cycles * 103 / 100);
        free(gpu);
    }
}

TEST(a_small_texture_is_fetched_once_while_it_stays_in_the_cache)
{
    ps_gpu *gpu = new_gpu();
    ps_box tile = {16, 16, 31, 31};
    assert_int_equal(ps_fetch_texture(gpu, tile), 16);
    assert_int_equal(ps_fetch_texture(gpu, (ps_box){32, 16, 47, 31}), 16);
    assert_int_equal(ps_fetch_texture(gpu, tile), 0);
    assert_int_equal(ps_fetch_texture(gpu, (ps_box){80, 16, 95, 31}), 16);
    assert_int_equal(ps_fetch_texture(gpu, tile), 16);
    free(gpu);
}

static uint32_t draw_from(uint64_t *seed, uint32_t limit)
{
    return rt_hash(++*seed) % limit;
}

static uint32_t point_near(uint64_t *seed, int reach)
{
    int x = (int)draw_from(seed, reach + 16) - 8;
    return xy(x, (int)draw_from(seed, reach + 16) - 8);
}

TEST(the_pixels_counted_for_a_clipped_triangle_are_close_to_those_drawn)
{
    for (uint64_t seed = 0; seed < 120;) {
        ps_gpu *gpu = new_gpu();
        SEND(gpu, 0xe3000000 | 60 | 50 << 10, 0xe4000000 | 260 | 240 << 10);
        SEND(gpu, 0x20000000 | RED, point_near(&seed, 400), point_near(&seed, 400),
             point_near(&seed, 400));
        assert_in_range(gpu->work[PS_WORK_FLAT].pixels + 200 - pixels_set(gpu), 0, 400);
        free(gpu);
    }
}

typedef enum clearing { BY_FILL, BY_QUAD, BY_SPRITES, BY_UPLOAD, CLEARINGS } clearing;

static void clear(ps_gpu *gpu, clearing way, int y)
{
    if (way == BY_FILL)
        SEND(gpu, 0x02000000, xy(0, y), xy(320, 240));
    if (way == BY_QUAD)
        SEND(gpu, 0x38000000, 0, RED, xy(320, 0), RED, xy(0, 240), 0, xy(320, 240));
    for (int i = 0; way == BY_SPRITES && i < 300; i++)
        SEND(gpu, 0xe1000005, 0x7d000000, xy(i % 20 * 16, i / 20 * 16), 480 << 22);
    if (way == BY_UPLOAD)
        upload_texture(gpu, 0, y, 320, 240, 0);
}

TEST(a_double_buffered_game_draws_none_of_its_frames_however_it_clears)
{
    for (clearing way = BY_FILL; way < CLEARINGS; way++) {
        ps_gpu *gpu = new_gpu();
        upload_texture(gpu, 320, 0, 16, 64, 0x12341234);
        upload_texture(gpu, 0, 480, 16, 1, 0x7fff7fff);
        ps_backlog_settle(&gpu->backlog, all);
        uint64_t drawn = gpu->backlog.drawn;
        for (int frame = 0; frame < (way == BY_UPLOAD ? 12 : 150); frame++) {
            set_area(gpu, 0, frame % 2 * 240, 320, 240);
            clear(gpu, way, frame % 2 * 240);
            for (int i = 0; i < 500; i++)
                SEND(gpu, 0x26808080, xy(i, 0), 480 << 22, xy(i, 99), 0x53f00, xy(0, 99), 0x3f3f);
        }
        assert_int_equal(gpu->backlog.drawn, drawn);
        free(gpu);
    }
}

/* Any command, in a corner of VRAM small enough for them to read and hide each other. */
static size_t make_command(uint64_t *seed, uint32_t *words, bool reads_frames)
{
    static const uint8_t groups[] = {1, 1, 1, 1, 3, 3, 3, 3, 2, 7, 7, 0, 4, 5};
    uint32_t group = groups[draw_from(seed, sizeof groups)];
    words[0] = group << 29 | draw_from(seed, 1 << 29);
    for (unsigned i = 1; i < PS_LONGEST_COMMAND; i++)
        words[i] = point_near(seed, group >= PS_GP0_COPY ? 90 : 72);
    if (group == PS_GP0_SETTING) {
        static const uint32_t settings[] = {0xe1000000, 0xe1000000, 0xe2000000, 0xe6000000};
        words[0] =
            settings[draw_from(seed, 4)] | (draw_from(seed, 3) ? 0 : draw_from(seed, 1 << 20));
        words[0] |= words[0] >> 24 == PS_GP0_MODE && !reads_frames ? 16 : 0;
    } else if (group == PS_GP0_MISC) {
        words[0] = (1 + draw_from(seed, 2)) << 24 | (words[0] & PS_COLOUR);
    } else if (group == PS_GP0_LINE) {
        words[0] &= ~(uint32_t)PS_POLYLINE;
    } else if (group == PS_GP0_UPLOAD) {
        words[1] += draw_from(seed, 2) << 24;
        words[2] = xy(1 + (int)draw_from(seed, 3), 3);
        return 3 + ((words[2] & 0xffff) * 3 + 1) / 2;
    } else if (group == PS_GP0_COPY) {
        words[1] += reads_frames ? 0 : 300 << 16;
        words[3] = xy(1 + (int)draw_from(seed, 80), 1 + (int)draw_from(seed, 80));
    } else if (words[0] & PS_TEXTURED) {
        words[2] = draw_from(seed, 1 << 16) | (draw_from(seed, 999) ? 400 : 70) << 22;
        uint32_t mode = draw_from(seed, 16) << 5 | draw_from(seed, 2) | (reads_frames ? 0 : 16);
        if (group == PS_GP0_POLYGON)
            words[2 + ps_vertex_words(words[0])] = mode << 16 | draw_from(seed, 1 << 16);
    }
    if (group == PS_GP0_MISC)
        words[2] &= 0x7f007f;
    return ps_command_words(words[0]);
}

TEST(drawing_late_gives_the_pixels_and_times_of_drawing_at_once)
{
    ps_gpu *both[] = {new_gpu(), new_gpu()};
    both[1]->backlog.draws_at_once = true;
    uint64_t seed = 1;
    for (unsigned i = 0; i < PS_VRAM_WIDTH * PS_VRAM_HEIGHT / 2; i++)
        both[0]->backlog.vram.pixels[256 + i / PS_VRAM_WIDTH][i % PS_VRAM_WIDTH] =
            (uint16_t)(i % 61 ? rt_hash(i) : 0);
    both[1]->backlog.vram = both[0]->backlog.vram;
    for (unsigned step = 1; step <= 100000; step++) {
        uint32_t words[PS_LONGEST_COMMAND];
        size_t count = make_command(&seed, words, step / 2000 % 5 == 0);
        for (unsigned i = 0; i < 2; i++) {
            if (step % 16 == 1)
                set_area(both[i], step / 16 % 2 * 64, 0, 64, 64);
            if (step % 16 == 1 && rt_hash(step) % 2)
                SEND(both[i], 0xe6000000, 0x60000000 | step, 0, xy(64, 63 + step % 3));
            if (step % 700 == 0)
                ps_gpu_show_lines(both[i], step / 700 % 8 < 3 ? step / 700 % 8 : 0);
        }
        ps_gpu_send(both[0], words, count, 0);
        for (size_t i = 0; i < count; i++)
            ps_gpu_send(both[1], &words[i], 1, 0);
        if (step % 8999 == 0)
            assert_int_equal(pixel_at(both[0], 30, 30), pixel_at(both[1], 30, 30));
        if (step % 12500 == 0) {
            ps_backlog_settle(&both[0]->backlog, all);
            assert_int_equal(
                memcmp(&both[0]->backlog.vram, &both[1]->backlog.vram, sizeof(ps_vram)), 0);
        }
    }
    assert_memory_equal(both[0]->work, both[1]->work, sizeof both[0]->work);
    assert_true(both[0]->backlog.drawn < both[1]->backlog.drawn * 9 / 10);
    free(both[0]);
    free(both[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polygon_leaves_out_its_right_and_bottom_edges_and_blends_its_seam_once),
        cmocka_unit_test(a_polyline_keeps_both_ends_and_stops_at_its_terminator),
        cmocka_unit_test(a_palette_stays_in_use_until_the_cache_is_cleared),
        cmocka_unit_test(the_status_follows_the_queue_and_says_how_long_it_holds),
        cmocka_unit_test(a_screenful_costs_within_three_percent_of_what_it_does_on_a_console),
        cmocka_unit_test(a_small_texture_is_fetched_once_while_it_stays_in_the_cache),
        cmocka_unit_test(the_pixels_counted_for_a_clipped_triangle_are_close_to_those_drawn),
        cmocka_unit_test(a_double_buffered_game_draws_none_of_its_frames_however_it_clears),
        cmocka_unit_test(drawing_late_gives_the_pixels_and_times_of_drawing_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
