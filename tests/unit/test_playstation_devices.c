/* The PlayStation's counters, pad, SPU and MDEC, each without the board. */
#include "unit.h"

#include "machines/playstation/counters.h"
#include "machines/playstation/mdec.h"
#include "machines/playstation/pads.h"
#include "machines/playstation/spu.h"

enum { LINE = 2000, BLANK = 500, LINES = 263, BLANK_LINES = 23, FIELD = LINE * LINES };

static uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

static ps_counters counters_with(unsigned index, uint16_t mode, uint16_t target)
{
    ps_video video = {.picture_start = BLANK_LINES * LINE,
                      .field_end = FIELD,
                      .line_length = LINE << PS_FINE,
                      .hblank_length = BLANK << PS_FINE};
    ps_counters counters;
    ps_counters_start(&counters, (ps_scan){video, 400}, 0);
    ps_counter_write(&counters, index, PS_COUNTER_TARGET, target, 0);
    ps_counter_write(&counters, index, PS_COUNTER_MODE, mode, 0);
    return counters;
}

static uint32_t count_at(unsigned index, uint16_t mode, uint16_t target, rt_cycle now)
{
    ps_counters counters = counters_with(index, mode, target);
    return ps_counter_read(&counters, index, PS_COUNTER_VALUE, now).value;
}

static unsigned interrupts_by(ps_counters counters, rt_cycle end)
{
    unsigned count = 0;
    for (; counters.due <= end; counters.interrupts = 0) {
        ps_counters_on_due(&counters);
        count += counters.interrupts != 0;
    }
    return count;
}

TEST(each_source_has_its_rate)
{
    assert_int_equal(count_at(0, 0x000, 0, 10001), 10000);
    assert_int_equal(count_at(0, 0x100, 0, 10 * LINE), 4000);
    assert_int_equal(count_at(1, 0x100, 0, 10 * LINE), 10);
    assert_int_equal(count_at(2, 0x200, 0, 8000), 1000);
    assert_int_equal(count_at(2, 0x000, 0, 65538), 1);
}

TEST(the_system_clock_shows_the_target_once_and_zero_twice)
{
    static const uint32_t values[] = {0, 0, 1, 0, 0, 1, 0, 0, 1};
    for (size_t i = 0; i < RT_COUNT(values); i++)
        assert_int_equal(count_at(2, 0x008, 1, i), values[i]);
}

TEST(a_slow_clock_goes_round_in_its_target)
{
    assert_int_equal(count_at(1, 0x108, 5, 4 * LINE), 4);
    assert_int_equal(count_at(1, 0x108, 5, 6 * LINE), 1);
}

TEST(gates_follow_the_blanks)
{
    assert_int_equal(count_at(0, 1, 0, 3 * LINE), 3 * (LINE - BLANK));
    assert_int_equal(count_at(0, 3, 0, 3 * LINE + BLANK + 7), 7);
    assert_int_equal(count_at(0, 5, 0, 3 * LINE + 40), 40);
    assert_int_equal(count_at(0, 5, 0, 3 * LINE + BLANK + 40), 0);
    assert_int_equal(count_at(0, 7, 0, 3 * LINE), 3 * LINE - BLANK);
    assert_int_equal(count_at(1, 0x101, 0, 100 * LINE), 100 - BLANK_LINES);
    assert_int_equal(count_at(2, 1, 0, 1000), 0);
    assert_int_equal(count_at(2, 3, 0, 1001), 1000);
}

TEST(interrupts_come_once_or_repeat_or_toggle)
{
    assert_int_equal(interrupts_by(counters_with(1, 0x118, 10), 100 * LINE), 1);
    assert_int_equal(interrupts_by(counters_with(1, 0x158, 10), 100 * LINE), 10);
    assert_int_equal(interrupts_by(counters_with(1, 0x1D8, 10), 100 * LINE), 5);
    assert_int_equal(interrupts_by(counters_with(2, 0x060, 0), 3 * 65536), 3);
    assert_int_equal(counters_with(2, 0x008, 10).due, RT_NEVER);
}

TEST(a_counter_is_the_same_however_often_it_is_touched_and_holds_as_long_as_it_says)
{
    uint32_t seed = 1;
    for (unsigned round = 0; round < 600; round++) {
        unsigned index = round % PS_COUNTERS;
        uint16_t mode = next_random(&seed) & 0x3FF;
        ps_counters lazy = counters_with(index, mode, (next_random(&seed) & 0xFFFF) >> round % 16);
        ps_counters eager = lazy;
        for (rt_cycle now = 1; now < FIELD; now += next_random(&seed) % 40000) {
            ps_counter_catch_up(&eager, index, now);
            for (uint32_t offset = 0; offset <= PS_COUNTER_MODE; offset += PS_COUNTER_MODE) {
                ps_reading reading = ps_counter_read(&eager, index, offset, now);
                rt_cycle last = reading.until ? RT_MIN(reading.until - 1, FIELD) : now;
                assert_true(last >= now);
                assert_int_equal(ps_counter_read(&lazy, index, offset, last).value, reading.value);
            }
        }
    }
}

enum { SIO_DATA = 0, SIO_STATUS = 4, SIO_MODE = 8, SIO_CONTROL = 10, SIO_BAUD = 14 };

static ps_serial port_with(uint16_t control)
{
    ps_serial port = {0};
    ps_serial_start(&port, false);
    ps_serial_write(&port, SIO_MODE, 0x0D, 0);
    ps_serial_write(&port, SIO_BAUD, 0x88, 0);
    ps_serial_write(&port, SIO_CONTROL, control, 0);
    return port;
}

/* The answer, with 0x100 added if it was acknowledged. */
static unsigned exchange(ps_serial *port, uint8_t byte, rt_cycle now)
{
    ps_serial_write(port, SIO_CONTROL, port->control | 0x10, now);
    port->interrupts = false;
    ps_serial_write(port, SIO_DATA, byte, now);
    assert_int_equal(port->due, now + 8 * 0x88);
    while (port->due != RT_NEVER)
        ps_serial_on_due(port);
    unsigned answer = ps_serial_read(port, SIO_DATA, now).value & 0xFF;
    ps_serial_take(port);
    return answer | port->interrupts << 8;
}

TEST(the_pad_acknowledges_all_but_its_last_byte)
{
    static const unsigned sent[] = {1, 0x42, 0, 0, 0};
    static const unsigned answers[] = {0x1FF, 0x141, 0x15A, 0x1EF, 0x0BF};
    ps_serial port = port_with(0x1003);
    ps_pads_hold(&port, 0x11); /* up and cross */
    for (unsigned i = 0; i < RT_COUNT(sent); i++)
        assert_int_equal(exchange(&port, sent[i], 5000 * i), answers[i]);
}

TEST(port_2_and_the_memory_cards_are_empty)
{
    ps_serial port = port_with(0x3003);
    assert_int_equal(exchange(&port, 0x01, 0), 0xFF);
    port = port_with(0x1003);
    assert_int_equal(exchange(&port, 0x81, 0), 0xFF);
    assert_int_equal(exchange(&port, 0x42, 5000), 0xFF);
}

enum { KEY_ON = 0x188, KEY_OFF = 0x18C, ENDED = 0x19C, IRQ_ADDRESS = 0x1A4, SPU_CONTROL = 0x1AA };
enum { SOUND = 0x1000, BLOCK_CYCLES = 28 * PS_SAMPLE_CYCLES };

/* Voice 0 plays ten blocks at 44,100 Hz, from cycle 0. */
static ps_spu *playing(uint8_t last_flags, uint16_t attack_decay, uint16_t sustain_release)
{
    ps_spu *spu = test_malloc(sizeof *spu);
    ps_spu_start(spu);
    spu->ram[SOUND + 4 * 16 + 1] = 4;
    spu->ram[SOUND + 9 * 16 + 1] = last_flags;
    ps_spu_write(spu, 2 * PS_VOICE_PITCH, 0x1000, 0);
    ps_spu_write(spu, 2 * PS_VOICE_START, SOUND / 8, 0);
    ps_spu_write(spu, 2 * PS_VOICE_ATTACK_DECAY, attack_decay, 0);
    ps_spu_write(spu, 2 * PS_VOICE_SUSTAIN_RELEASE, sustain_release, 0);
    ps_spu_write(spu, KEY_ON, 1, 0);
    return spu;
}

static uint32_t level_at(const ps_spu *spu, rt_cycle now)
{
    return ps_spu_read(spu, 2 * PS_VOICE_LEVEL, now).value;
}

TEST(a_sound_ends_after_its_last_block_and_is_muted_unless_it_repeats)
{
    for (uint8_t flags = 1; flags <= 3; flags += 2) {
        ps_spu *spu = playing(flags, 0x000F, 0);
        assert_int_equal(ps_spu_read(spu, ENDED, 10 * BLOCK_CYCLES - 1).value, 0);
        assert_int_equal(ps_spu_read(spu, ENDED, 10 * BLOCK_CYCLES).value, 1);
        assert_int_equal(level_at(spu, 10 * BLOCK_CYCLES), flags == 3 ? 0x7FFF : 0);
        assert_int_equal(ps_spu_read(spu, 2 * PS_VOICE_REPEAT, FIELD).value, SOUND / 8 + 8);
        test_free(spu);
    }
}

TEST(an_envelope_rises_and_is_released_at_its_rates)
{
    ps_spu *spu = playing(3, 11 << 10 | 0xF, 11);
    assert_int_equal(level_at(spu, 1000 * PS_SAMPLE_CYCLES), 7000);
    ps_spu_write(spu, KEY_OFF, 1, 1000 * PS_SAMPLE_CYCLES);
    assert_int_equal(level_at(spu, 1500 * PS_SAMPLE_CYCLES), 3000);
    assert_int_equal(level_at(spu, 2000 * PS_SAMPLE_CYCLES), 0);
    test_free(spu);
}

TEST(a_voice_interrupts_as_it_reaches_the_address)
{
    ps_spu *spu = playing(3, 0, 0);
    ps_spu_write(spu, IRQ_ADDRESS, SOUND / 8 + 2 * 7, 0);
    ps_spu_write(spu, SPU_CONTROL, 0x8040, 0);
    assert_int_equal(spu->due, 7 * BLOCK_CYCLES);
    ps_spu_on_due(spu);
    assert_true(spu->interrupts);
    ps_spu_write(spu, SPU_CONTROL, 0x8000, 8 * BLOCK_CYCLES);
    ps_spu_write(spu, SPU_CONTROL, 0x8040, 8 * BLOCK_CYCLES);
    assert_int_equal(spu->due, 13 * BLOCK_CYCLES);
    test_free(spu);
}

TEST(a_voice_is_the_same_however_often_it_is_touched_and_holds_as_long_as_it_says)
{
    uint32_t seed = 2;
    for (unsigned round = 0; round < 100; round++) {
        uint16_t attack_decay = next_random(&seed) & 0xBFFF;
        ps_spu *spu = playing(round % 4 ? 3 : 1, attack_decay, next_random(&seed) & 0xEFEF);
        ps_spu_write(spu, 2 * PS_VOICE_PITCH, next_random(&seed) & 0x1FFF, 0);
        ps_spu_write(spu, 2 * PS_VOICE_VOLUME, (uint16_t)next_random(&seed), 0);
        ps_voice lazy = spu->voices[0];
        for (rt_cycle now = 0; now < 4 * FIELD; now += next_random(&seed) % 90000) {
            ps_spu_catch_up(spu, now);
            ps_reading reading = ps_spu_read(spu, 2 * PS_VOICE_LEVEL, now);
            assert_int_equal(level_at(spu, RT_MIN(reading.until - 1, now + FIELD)), reading.value);
        }
        ps_voice_run(&lazy, spu->ram, spu->voices[0].sample);
        assert_memory_equal(&lazy, spu->voices, sizeof lazy);
        test_free(spu);
    }
}

enum { MDEC_DATA = 0, MDEC_STATUS = 4, GREY = 0x28000000, COLOUR_24 = 0x30000000 };

/* Flat blocks need only the first row of cosines. With quantisers of 2, a level is a quarter of the
 * block's first code. */
static ps_mdec decoding(uint32_t command, const int *levels, unsigned count)
{
    ps_mdec mdec = {0};
    ps_mdec_write(&mdec, MDEC_DATA, 0x40000001, 0);
    for (unsigned i = 0; i < 32; i++)
        ps_mdec_write(&mdec, MDEC_DATA, 0x02020202, 0);
    ps_mdec_write(&mdec, MDEC_DATA, 0x60000000, 0);
    for (unsigned i = 0; i < 32; i++)
        ps_mdec_write(&mdec, MDEC_DATA, i < 4 ? 0x5A825A82 : 0, 0);
    ps_mdec_write(&mdec, MDEC_DATA, command | count, 0);
    for (unsigned i = 0; i < count; i++)
        ps_mdec_write(&mdec, MDEC_DATA, 0xFE000400 | (4 * levels[i] & 0x3FF), 0);
    return mdec;
}

TEST(a_grey_block_comes_out_after_a_time)
{
    ps_mdec mdec = decoding(GREY, (int[]){0x40}, 1);
    ps_reading status = ps_mdec_read(&mdec, MDEC_STATUS, 0);
    assert_int_equal(status.value, 0xA204FFFF);
    assert_int_equal(ps_mdec_read(&mdec, MDEC_STATUS, status.until).value, 0x2204FFFF);
    for (unsigned i = 0; i < 16; i++)
        assert_int_equal(ps_mdec_take(&mdec, status.until), 0xC0C0C0C0);
    assert_int_equal(ps_mdec_read(&mdec, MDEC_STATUS, status.until).value, 0x8204FFFF);
}

TEST(dma_joins_four_blocks_into_a_macroblock)
{
    ps_mdec mdec = decoding(COLOUR_24, (int[]){20, 0, -30, -10, 10, 30}, 6);
    uint32_t words[16 * 12];
    for (int i = 0; i < 16 * 12; i++) {
        int place = i + ps_mdec_displacement(&mdec);
        words[place] = ps_mdec_take(&mdec, 0);
    }
    for (unsigned pixel = 0; pixel < 256; pixel++) {
        const uint8_t *colour = (const uint8_t *)words + 3 * pixel;
        int level = 128 - 30 + 20 * (int)(pixel / 128 * 2 + pixel % 16 / 8);
        assert_int_equal(colour[0], level + 28);
        assert_int_equal(colour[1], level - 15);
        assert_int_equal(colour[2], level);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_source_has_its_rate),
        cmocka_unit_test(the_system_clock_shows_the_target_once_and_zero_twice),
        cmocka_unit_test(a_slow_clock_goes_round_in_its_target),
        cmocka_unit_test(gates_follow_the_blanks),
        cmocka_unit_test(interrupts_come_once_or_repeat_or_toggle),
        cmocka_unit_test(
            a_counter_is_the_same_however_often_it_is_touched_and_holds_as_long_as_it_says),
        cmocka_unit_test(the_pad_acknowledges_all_but_its_last_byte),
        cmocka_unit_test(port_2_and_the_memory_cards_are_empty),
        cmocka_unit_test(a_sound_ends_after_its_last_block_and_is_muted_unless_it_repeats),
        cmocka_unit_test(an_envelope_rises_and_is_released_at_its_rates),
        cmocka_unit_test(a_voice_interrupts_as_it_reaches_the_address),
        cmocka_unit_test(
            a_voice_is_the_same_however_often_it_is_touched_and_holds_as_long_as_it_says),
        cmocka_unit_test(a_grey_block_comes_out_after_a_time),
        cmocka_unit_test(dma_joins_four_blocks_into_a_macroblock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
