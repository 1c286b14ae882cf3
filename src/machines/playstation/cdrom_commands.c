/* The commands of the CD drive's controller, and the time that each takes to answer. */
#include "machines/playstation/cdrom.h"

#include <string.h>

enum {
    NOP = 0x01,
    SETLOC,
    PLAY,
    FORWARD,
    BACKWARD,
    READ_N,
    MOTOR_ON,
    STOP,
    PAUSE,
    INIT,
    MUTE,
    DEMUTE,
    SETFILTER,
    SETMODE,
    GETPARAM,
    GETLOC_L,
    GETLOC_P,
    SETSESSION,
    GET_TN,
    GET_TD,
    SEEK_L,
    SEEK_P,
    TEST = 0x19,
    GET_ID,
    READ_S,
    RESET,
    GET_Q,
    READ_TOC,
    COMMAND_COUNT
};
enum {
    TEST_START_SCEX = 0x04,
    TEST_COUNT_SCEX = 0x05,
    TEST_VERSION = 0x20,
    TEST_SWITCHES = 0x21,
    TEST_REGION = 0x22
};
enum { BAD_VALUE = 0x10, BAD_PARAMETER_COUNT = 0x20, BAD_COMMAND = 0x40, NOT_READY = 0x80 };

/* The console's means. */
enum {
    ANSWER_CYCLES = 48000,
    STOPPED_ANSWER_CYCLES = 23800,
    PARAMETER_CYCLES = 2600,
    INIT_ANSWER_CYCLES = 77000,
    READ_ANSWER_CYCLES = 78000,
    PAUSE_ANSWER_CYCLES = 35700,
    INIT_CYCLES = 476000,
    GET_ID_CYCLES = 18900,
    PAUSE_CYCLES = 2060000,
    DOUBLE_SPEED_PAUSE_CYCLES = 1036000,
    STOP_CYCLES = 13863600,
    DOUBLE_SPEED_STOP_CYCLES = 25845900,
    AT_REST_CYCLES = 7600,
    READ_TOC_CYCLES = 33868800
};
enum { SCAN_SECTORS = 9, MOST_SCAN_SECTORS = 99 }; /* a guess */

typedef struct command_form {
    bool exists, needs_disc;
    uint8_t least, most; /* parameters */
} command_form;

static const command_form forms[COMMAND_COUNT] = {
    [NOP] = {true, false, 0, 0},
    [SETLOC] = {true, true, 3, 3},
    [PLAY] = {true, true, 0, 1},
    [FORWARD] = {true, true, 0, 0},
    [BACKWARD] = {true, true, 0, 0},
    [READ_N] = {true, true, 0, 0},
    [MOTOR_ON] = {true, true, 0, 0},
    [STOP] = {true, true, 0, 0},
    [PAUSE] = {true, true, 0, 0},
    [INIT] = {true, false, 0, 0},
    [MUTE] = {true, false, 0, 0},
    [DEMUTE] = {true, false, 0, 0},
    [SETFILTER] = {true, true, 2, 2},
    [SETMODE] = {true, false, 1, 1},
    [GETPARAM] = {true, false, 0, 0},
    [GETLOC_L] = {true, true, 0, 0},
    [GETLOC_P] = {true, true, 0, 0},
    [SETSESSION] = {true, true, 1, 1},
    [GET_TN] = {true, true, 0, 0},
    [GET_TD] = {true, true, 1, 1},
    [SEEK_L] = {true, true, 0, 0},
    [SEEK_P] = {true, true, 0, 0},
    [TEST] = {true, false, 1, PS_CD_MAILBOX_BYTES},
    [GET_ID] = {true, false, 0, 0},
    [READ_S] = {true, true, 0, 0},
    [RESET] = {true, false, 0, PS_CD_MAILBOX_BYTES},
    [READ_TOC] = {true, true, 0, 0},
};

const char *ps_cd_refusal(const ps_cd_message *command, const ps_disc *disc)
{
    uint8_t kind = command->kind;
    uint8_t test = command->bytes[0];
    if (!disc->track_count && (kind == SETLOC || kind == READ_N || kind == READ_S))
        return "it reads the CD, and there is none; give the disc's CUE, BIN or ISO as the program";
    if (kind == GET_Q)
        return "it reads the CD's lead-in with the GetQ command, which is not modelled";
    if (kind == TEST && command->count && test != TEST_START_SCEX && test != TEST_COUNT_SCEX &&
        (test < TEST_VERSION || test > TEST_REGION))
        return "it sends the CD drive a Test command for its mechanics, which is not modelled";
    return NULL;
}

rt_cycle ps_cd_cycles_to_answer(const ps_cdrom *cd)
{
    switch (cd->command.kind) {
    case INIT:
    case READ_TOC:
        return INIT_ANSWER_CYCLES;
    case READ_N:
    case READ_S:
        return READ_ANSWER_CYCLES;
    case PAUSE:
        return PAUSE_ANSWER_CYCLES;
    default:
        return (cd->drive.activity == PS_CD_STOPPED ? STOPPED_ANSWER_CYCLES : ANSWER_CYCLES) +
               cd->command.count * PARAMETER_CYCLES;
    }
}

/* Beyond any limit if the digits are not decimal. */
static unsigned from_bcd(uint8_t digits)
{
    return digits % 16 > 9 || digits / 16 > 9 ? UINT8_MAX : digits / 16 * 10 + digits % 16;
}

static void complete_at(ps_cdrom *cd, rt_cycle time)
{
    cd->completing = cd->command.kind;
    cd->completion_due = time;
}

/* A command that moves the head ends the one before, and whatever that had still to say. */
static void take_over(ps_cdrom *cd)
{
    cd->completion_due = RT_NEVER;
    cd->second_response.kind = cd->data_response.kind = 0;
}

static uint8_t set_target(ps_cdrom *cd)
{
    unsigned minute = from_bcd(cd->command.bytes[0]);
    unsigned second = from_bcd(cd->command.bytes[1]);
    unsigned sector = from_bcd(cd->command.bytes[2]);
    if (minute > 99 || second >= 60 || sector >= PS_SECTORS_A_SECOND)
        return BAD_VALUE;
    cd->target = (minute * 60 + second) * PS_SECTORS_A_SECOND + sector;
    cd->has_target = true;
    return 0;
}

/* With no new target, what is going on goes on, and a paused drive repeats its last sector. */
static void start(ps_cdrom *cd, ps_cd_activity activity, bool needs_headers, rt_cycle now)
{
    ps_cd_drive *drive = &cd->drive;
    bool is_seeking = drive->activity == PS_CD_SEEKING;
    bool is_plain_seek = activity == PS_CD_PAUSED;
    drive->skip = 0;
    drive->needs_headers = needs_headers;
    if (cd->has_target || is_plain_seek ||
        (is_seeking ? drive->after_seek : drive->activity) != activity) {
        take_over(cd);
        uint32_t here = is_seeking ? drive->position : drive->last_seen;
        ps_cd_seek(drive, cd->has_target || is_plain_seek ? cd->target : here, activity, now);
    }
    cd->has_target = false;
}

static void play(ps_cdrom *cd, const ps_disc *disc, rt_cycle now)
{
    unsigned number = from_bcd(cd->command.bytes[0]);
    if (number > disc->track_count) {
        uint8_t place[8];
        ps_cd_locate(disc, cd->drive.last_seen, place);
        number = RT_MIN(from_bcd(place[0]), disc->track_count);
    }
    if (number) {
        cd->target = disc->tracks[number - 1].start + PS_LEAD_IN_SECTORS;
        cd->has_target = true;
    }
    start(cd, PS_CD_PLAYING, false, now);
}

/* Each repeat of the command scans faster. */
static uint8_t scan(ps_cd_drive *drive, int direction)
{
    if (drive->activity != PS_CD_PLAYING)
        return NOT_READY;
    int32_t sectors = RT_MAX(drive->skip * direction, 0) + SCAN_SECTORS;
    drive->skip = direction * RT_MIN(sectors, MOST_SCAN_SECTORS);
    return 0;
}

static void pause_or_stop(ps_cdrom *cd, ps_cd_activity activity, rt_cycle now)
{
    ps_cd_drive *drive = &cd->drive;
    bool is_fast = drive->mode & PS_CD_MODE_DOUBLE_SPEED;
    rt_cycle cycles = activity == PS_CD_STOPPED
                          ? (is_fast ? DOUBLE_SPEED_STOP_CYCLES : STOP_CYCLES)
                          : (is_fast ? DOUBLE_SPEED_PAUSE_CYCLES : PAUSE_CYCLES);
    take_over(cd);
    complete_at(cd, now + (drive->activity <= activity ? AT_REST_CYCLES : cycles));
    if (drive->activity == PS_CD_SEEKING)
        drive->last_seen = drive->position;
    if (activity == PS_CD_STOPPED)
        drive->position = drive->last_seen = PS_LEAD_IN_SECTORS;
    ps_cd_rest(drive, RT_MIN(drive->activity, activity));
}

static void set_mode(ps_cdrom *cd, uint8_t mode, rt_cycle now)
{
    ps_cd_set_mode(&cd->drive, mode, now);
    if (!(mode & PS_CD_MODE_IGNORE_SIZE))
        cd->sends_whole_sectors = mode & PS_CD_MODE_WHOLE_SECTOR;
}

/* Abandons everything, and sends the head home. Returns when the motor is running, if there is a
 * disc for it to turn. */
static rt_cycle restart(ps_cdrom *cd, const ps_disc *disc, rt_cycle now)
{
    bool was_stopped = cd->drive.activity == PS_CD_STOPPED;
    take_over(cd);
    cd->has_target = false;
    cd->drive.position = cd->drive.last_seen = PS_LEAD_IN_SECTORS;
    rt_cycle running = disc->track_count ? ps_cd_spin_up(&cd->drive, now) : now;
    return was_stopped ? running : now;
}

/* Returns an error code, or 0. */
static uint8_t obey(ps_cdrom *cd, const ps_disc *disc, rt_cycle now)
{
    ps_cd_drive *drive = &cd->drive;
    const uint8_t *parameters = cd->command.bytes;
    switch (cd->command.kind) {
    case SETLOC:
        return set_target(cd);
    case PLAY:
        play(cd, disc, now);
        break;
    case FORWARD:
        return scan(drive, 1);
    case BACKWARD:
        return scan(drive, -1);
    case READ_N:
    case READ_S:
        start(cd, PS_CD_READING, true, now);
        break;
    case SEEK_L:
    case SEEK_P:
        start(cd, PS_CD_PAUSED, cd->command.kind == SEEK_L, now);
        break;
    case MOTOR_ON:
        if (drive->activity != PS_CD_STOPPED)
            return BAD_PARAMETER_COUNT;
        complete_at(cd, restart(cd, disc, now));
        break;
    case STOP:
        pause_or_stop(cd, PS_CD_STOPPED, now);
        break;
    case PAUSE:
        pause_or_stop(cd, PS_CD_PAUSED, now);
        break;
    case INIT:
        complete_at(cd, restart(cd, disc, now) + INIT_CYCLES);
        set_mode(cd, PS_CD_MODE_WHOLE_SECTOR, now);
        break;
    case RESET:
        restart(cd, disc, now);
        set_mode(cd, 0, now);
        break;
    case SETFILTER:
        drive->file = parameters[0];
        drive->channel = parameters[1];
        break;
    case SETMODE:
        set_mode(cd, parameters[0], now);
        break;
    case SETSESSION:
        if (!parameters[0])
            return BAD_VALUE;
        if (drive->activity > PS_CD_SEEKING)
            return NOT_READY;
        complete_at(cd, restart(cd, disc, now) + READ_TOC_CYCLES);
        drive->has_failed = parameters[0] > 1; /* an image has one session */
        break;
    case READ_TOC:
        complete_at(cd, restart(cd, disc, now) + READ_TOC_CYCLES);
        break;
    case GET_ID:
        complete_at(cd, now + GET_ID_CYCLES);
        break;
    default:
        break;
    }
    return 0;
}

static ps_cd_message answer_with(const void *bytes, uint8_t count)
{
    ps_cd_message answer = {PS_CD_ACKNOWLEDGE, count, {0}};
    memcpy(answer.bytes, bytes, count);
    return answer;
}

static ps_cd_message locate(const ps_cdrom *cd, const ps_disc *disc)
{
    const ps_cd_drive *drive = &cd->drive;
    uint8_t bytes[PS_SECTOR_BYTES];
    if (drive->activity == PS_CD_STOPPED)
        return ps_cd_error_response(drive, NOT_READY);
    if (cd->command.kind == GETLOC_P) {
        ps_cd_locate(disc, drive->last_seen, bytes);
        return answer_with(bytes, 8);
    }
    if (!drive->has_header || drive->activity == PS_CD_SEEKING)
        return ps_cd_error_response(drive, NOT_READY);
    ps_read_sector(disc, drive->last_seen - PS_LEAD_IN_SECTORS, bytes);
    return answer_with(bytes + PS_SECTOR_HEADER, 8);
}

static ps_cd_message find_track(const ps_cdrom *cd, const ps_disc *disc)
{
    unsigned number = from_bcd(cd->command.bytes[0]);
    if (number > disc->track_count)
        return ps_cd_error_response(&cd->drive, BAD_VALUE);
    uint8_t bytes[4] = {ps_cd_status(&cd->drive)};
    uint32_t sector = number ? disc->tracks[number - 1].start : disc->sector_count;
    ps_write_disc_time(sector + PS_LEAD_IN_SECTORS, bytes + 1);
    return answer_with(bytes, 3);
}

/* As an American console with no modification answers. */
static ps_cd_message run_test(const ps_cdrom *cd)
{
    switch (cd->command.bytes[0]) {
    case TEST_COUNT_SCEX:
        return answer_with((uint8_t[]){0, 0}, 2);
    case TEST_VERSION:
        return answer_with((uint8_t[]){0x95, 0x05, 0x16, 0xC1}, 4);
    case TEST_SWITCHES:
        return answer_with((uint8_t[]){0}, 1);
    case TEST_REGION:
        return answer_with("for U/C", 7);
    default:
        return ps_cd_status_response(&cd->drive, PS_CD_ACKNOWLEDGE);
    }
}

ps_cd_message ps_cd_run_command(ps_cdrom *cd, const ps_disc *disc, rt_cycle now)
{
    const ps_cd_drive *drive = &cd->drive;
    const ps_cd_message *command = &cd->command;
    command_form form = forms[command->kind < COMMAND_COUNT ? command->kind : 0];
    uint8_t status = ps_cd_status(drive);
    if (!form.exists)
        return ps_cd_error_response(drive, BAD_COMMAND);
    if (command->count < form.least || command->count > form.most)
        return ps_cd_error_response(drive, BAD_PARAMETER_COUNT);
    if (form.needs_disc && !disc->track_count)
        return ps_cd_error_response(drive, NOT_READY);
    if (command->kind == INIT && cd->completing == INIT && cd->completion_due != RT_NEVER)
        return (ps_cd_message){0};
    switch (command->kind) {
    case GETPARAM:
        return answer_with((uint8_t[]){status, drive->mode, 0, drive->file, drive->channel}, 5);
    case GETLOC_L:
    case GETLOC_P:
        return locate(cd, disc);
    case GET_TN:
        return answer_with((uint8_t[]){status, 1, ps_to_bcd(disc->track_count)}, 3);
    case GET_TD:
        return find_track(cd, disc);
    case TEST:
        return run_test(cd);
    default:
        break;
    }
    uint8_t error = obey(cd, disc, now);
    return error ? ps_cd_error_response(drive, error) : answer_with(&status, 1);
}

ps_cd_message ps_cd_complete_command(ps_cdrom *cd, const ps_disc *disc)
{
    enum { DENIED = 0x08, NO_DISC = 0x40, AUDIO_DISC = 0x90, MODE_2_DISC = 0x20 };
    uint8_t status = ps_cd_status(&cd->drive);
    if (cd->completing == SETSESSION && cd->drive.has_failed)
        return (ps_cd_message){PS_CD_ERROR, 2, {status, BAD_COMMAND}};
    if (cd->completing != GET_ID)
        return ps_cd_status_response(&cd->drive, PS_CD_COMPLETE);
    if (!disc->track_count || disc->tracks[0].is_audio)
        return (ps_cd_message){
            PS_CD_ERROR, 8, {status | DENIED, disc->track_count ? AUDIO_DISC : NO_DISC}};
    return (ps_cd_message){PS_CD_COMPLETE, 8, {status, 0, MODE_2_DISC, 0, 'S', 'C', 'E', 'A'}};
}
