/* The PlayStation's CD drive, through its registers, with a disc of one data and two audio tracks.
 */
#include "unit.h"

#include "machines/playstation/cdrom.h"

#include <string.h>

enum { TRACK_SECTORS = 150, SECTOR_CYCLES = 451584, FIRST_XA = 100, XA_CHANNELS = 4 };
enum { NOP = 1, SETLOC, PLAY, READ = 6, PAUSE = 9, INIT, SETFILTER = 13, SETMODE };
enum { GETLOC_L = 0x10, GETLOC_P, GET_TN = 0x13, GET_TD, SEEK_L, GET_ID = 0x1A };

typedef struct bench {
    ps_cdrom cd;
    ps_disc disc;
    rt_cycle now;
    uint8_t image[TRACK_SECTORS][PS_MODE2_BYTES], audio[TRACK_SECTORS][PS_SECTOR_BYTES];
} bench;

/* Each data sector starts with its number. From FIRST_XA, three in four are XA sound. */
static int insert_disc(void **state)
{
    bench *rig = *state = test_calloc(1, sizeof *rig);
    for (unsigned i = 0; i < TRACK_SECTORS; i++) {
        rig->image[i][1] = i % XA_CHANNELS;
        rig->image[i][2] = i >= FIRST_XA && i % XA_CHANNELS ? 0x64 : 0x08;
        rig->image[i][8] = (uint8_t)i;
        rig->audio[i][1] = rig->audio[i][3] = 0x12;
    }
    rig->disc = (ps_disc){.track_count = 3, .sector_count = 3 * TRACK_SECTORS};
    for (uint32_t i = 0, start = 0; i < 3; i++, start += TRACK_SECTORS)
        rig->disc.tracks[i] = (ps_track){i > 0,
                                         start,
                                         start,
                                         start + TRACK_SECTORS,
                                         start,
                                         TRACK_SECTORS,
                                         i ? PS_SECTOR_BYTES : PS_MODE2_BYTES,
                                         i ? rig->audio[0] : rig->image[0]};
    ps_cdrom_start(&rig->cd, &rig->disc);
    return 0;
}

static int remove_disc(void **state)
{
    test_free(*state);
    return 0;
}

static const char *put(bench *rig, unsigned bank, uint32_t offset, uint8_t value)
{
    ps_cdrom_write(&rig->cd, &rig->disc, 0, (uint8_t)bank, rig->now);
    return ps_cdrom_write(&rig->cd, &rig->disc, offset, value, rig->now);
}

static void run_event(bench *rig)
{
    assert_in_range(rig->cd.due, rig->now, RT_NEVER - 1);
    rig->now = rig->cd.due;
    ps_cdrom_on_due(&rig->cd, &rig->disc);
}

/* Waits for the next interrupt, and acknowledges it. */
static ps_cd_message receive(bench *rig, uint8_t kind)
{
    while (!rig->cd.interrupts)
        run_event(rig);
    rig->cd.interrupts = false;
    ps_cdrom_write(&rig->cd, &rig->disc, 0, 1, rig->now);
    ps_cd_message response = {.kind = ps_cdrom_read(&rig->cd, 3).value & 7};
    put(rig, 1, 3, 0x1F);
    for (; ps_cdrom_read(&rig->cd, 0).value & 0x20; ps_cdrom_take(&rig->cd, 1))
        response.bytes[response.count++] = (uint8_t)ps_cdrom_read(&rig->cd, 1).value;
    assert_int_equal(response.kind, kind);
    return response;
}

static ps_cd_message ask(bench *rig, ps_cd_message command, uint8_t kind)
{
    for (unsigned i = 0; i < command.count; i++)
        put(rig, 0, 2, command.bytes[i]);
    assert_null(put(rig, 0, 1, command.kind));
    return receive(rig, kind);
}

static ps_cd_message order(bench *rig, uint8_t command)
{
    return ask(rig, (ps_cd_message){.kind = command}, PS_CD_ACKNOWLEDGE);
}

static ps_cd_message order_with(bench *rig, uint8_t command, uint8_t parameter)
{
    return ask(rig, (ps_cd_message){command, 1, {parameter}}, PS_CD_ACKNOWLEDGE);
}

static void go(bench *rig, uint8_t mode, uint32_t sector, uint8_t command)
{
    ps_cd_message target = {.kind = SETLOC, .count = 3};
    ps_write_disc_time(sector + PS_LEAD_IN_SECTORS, target.bytes);
    order_with(rig, SETMODE, mode);
    ask(rig, target, PS_CD_ACKNOWLEDGE);
    order(rig, command);
}

static uint8_t next_sector(bench *rig)
{
    uint8_t bytes[PS_DATA_BYTES];
    receive(rig, PS_CD_DATA_READY);
    put(rig, 0, 3, 0x80);
    ps_cdrom_take_data(&rig->cd, bytes, sizeof bytes);
    assert_false(ps_cdrom_has_data(&rig->cd));
    return bytes[0];
}

static void sectors_come_in_order_at_75_or_150_a_second(void **state)
{
    bench *rig = *state;
    for (unsigned speed = 0; speed < 2; speed++) {
        go(rig, (uint8_t)(speed << 7), 16, READ);
        assert_int_equal(order(rig, NOP).bytes[0], 0x42);
        assert_int_equal(next_sector(rig), 16);
        rt_cycle first = rig->now;
        assert_int_equal(next_sector(rig), 17);
        assert_int_equal(rig->now - first, SECTOR_CYCLES >> speed);
        assert_memory_equal(order(rig, GETLOC_L).bytes, "\x00\x02\x17\x02", 4);
        assert_int_equal(order(rig, PAUSE).bytes[0], 0x22);
        assert_int_equal(receive(rig, PS_CD_COMPLETE).bytes[0], 0x02);
    }
}

static void a_slow_reader_gets_the_oldest_sector_and_then_the_newest(void **state)
{
    bench *rig = *state;
    go(rig, 0, 0, READ);
    assert_int_equal(next_sector(rig), 0);
    for (rt_cycle end = rig->now + 6 * SECTOR_CYCLES; rig->cd.due <= end;)
        run_event(rig);
    assert_int_equal(next_sector(rig), 1);
    assert_int_equal(next_sector(rig), 6);
    assert_int_equal(next_sector(rig), 7);
}

static void xa_sound_goes_to_the_decoder_and_data_to_the_program(void **state)
{
    bench *rig = *state;
    ask(rig, (ps_cd_message){SETFILTER, 2, {0, 2}}, PS_CD_ACKNOWLEDGE);
    go(rig, PS_CD_MODE_XA | PS_CD_MODE_FILTER, FIRST_XA, READ);
    assert_int_equal(next_sector(rig), FIRST_XA);
    assert_false(ps_cdrom_read(&rig->cd, 0).value & 4);
    assert_int_equal(next_sector(rig), FIRST_XA + XA_CHANNELS);
    assert_true(ps_cdrom_read(&rig->cd, 0).value & 4);
}

static void audio_reports_its_place_and_pauses_at_the_end_of_its_track(void **state)
{
    bench *rig = *state;
    assert_memory_equal(order(rig, GET_TN).bytes, "\x02\x01\x03", 3);
    assert_memory_equal(order_with(rig, GET_TD, 2).bytes, "\x02\x00\x04", 3);
    order_with(rig, SETMODE, PS_CD_MODE_REPORT | PS_CD_MODE_AUTO_PAUSE);
    order_with(rig, PLAY, 2);
    assert_memory_equal(receive(rig, PS_CD_DATA_READY).bytes, "\x82\x02\x01\x00\x04\x00\x00\x12",
                        8);
    assert_memory_equal(receive(rig, PS_CD_DATA_READY).bytes, "\x82\x02\x01\x00\x80\x10", 6);
    order_with(rig, SETMODE, PS_CD_MODE_AUTO_PAUSE);
    assert_int_equal(receive(rig, PS_CD_DATA_END).bytes[0], 0x02);
    assert_memory_equal(order(rig, GETLOC_P).bytes, "\x02\x01\x00\x01\x74\x00\x05\x74", 8);
}

static void errors_have_their_codes(void **state)
{
    bench *rig = *state;
    assert_memory_equal(ask(rig, (ps_cd_message){.kind = 0x17}, PS_CD_ERROR).bytes, "\x03\x40", 2);
    assert_int_equal(ask(rig, (ps_cd_message){.kind = SETMODE}, PS_CD_ERROR).bytes[1], 0x20);
    assert_int_equal(ask(rig, (ps_cd_message){SETLOC, 3, {0, 0x60}}, PS_CD_ERROR).bytes[1], 0x10);
    assert_int_equal(ask(rig, (ps_cd_message){.kind = GETLOC_L}, PS_CD_ERROR).bytes[1], 0x80);
    go(rig, 0, TRACK_SECTORS, SEEK_L);
    assert_memory_equal(receive(rig, PS_CD_ERROR).bytes, "\x04\x04", 2);
    order(rig, INIT);
    assert_int_equal(receive(rig, PS_CD_COMPLETE).bytes[0], 0x02);
}

static void an_empty_drive_starts_up_but_a_read_stops_the_run(void **state)
{
    bench *rig = *state;
    rig->disc.track_count = 0;
    ps_cdrom_start(&rig->cd, &rig->disc);
    order(rig, INIT);
    receive(rig, PS_CD_COMPLETE);
    order(rig, GET_ID);
    assert_memory_equal(receive(rig, PS_CD_ERROR).bytes, "\x08\x40", 2);
    assert_non_null(strstr(put(rig, 0, 1, READ), "reads the CD"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(sectors_come_in_order_at_75_or_150_a_second, insert_disc,
                                        remove_disc),
        cmocka_unit_test_setup_teardown(a_slow_reader_gets_the_oldest_sector_and_then_the_newest,
                                        insert_disc, remove_disc),
        cmocka_unit_test_setup_teardown(xa_sound_goes_to_the_decoder_and_data_to_the_program,
                                        insert_disc, remove_disc),
        cmocka_unit_test_setup_teardown(audio_reports_its_place_and_pauses_at_the_end_of_its_track,
                                        insert_disc, remove_disc),
        cmocka_unit_test_setup_teardown(errors_have_their_codes, insert_disc, remove_disc),
        cmocka_unit_test_setup_teardown(an_empty_drive_starts_up_but_a_read_stops_the_run,
                                        insert_disc, remove_disc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
