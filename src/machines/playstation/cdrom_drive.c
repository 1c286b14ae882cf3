/* The CD drive's motor and head, and what becomes of each sector that passes it. */
#include "machines/playstation/cdrom.h"

#include <stdlib.h>
#include <string.h>

enum {
    STATUS_ERROR = 0x01,
    STATUS_MOTOR = 0x02,
    STATUS_SEEK_ERROR = 0x04,
    STATUS_READING = 0x20,
    STATUS_SEEKING = 0x40,
    STATUS_PLAYING = 0x80
};
enum { ERROR_SEEK_FAILED = 0x04, ERROR_NOT_DATA = 0x40 };
enum { SUBMODE_REAL_TIME_AUDIO = 0x44, LEAD_OUT_TRACK = 0xAA };

enum { SINGLE_SPEED_SECTOR_CYCLES = 451584 };
/* Guesses. A change of speed is given the difference between stopping from each. A seek waits for
 * the disc to come round, and moves a sled that speeds up as it goes. */
enum {
    SPIN_UP_CYCLES = 33868800,
    SPEED_CHANGE_CYCLES = 12000000,
    SEEK_SECTORS = 4,
    SEEK_CYCLES_A_ROOT_SECTOR = 40000
};
/* The head can follow the lead-out, and on a shorter disc as far as a full one reaches. */
enum {
    LEAD_OUT_SECTORS = 90 * PS_SECTORS_A_SECOND,
    FULL_DISC_SECTORS = 74 * 60 * PS_SECTORS_A_SECOND
};

uint8_t ps_cd_status(const ps_cd_drive *drive)
{
    static const uint8_t bits[] = {[PS_CD_PAUSED] = STATUS_MOTOR,
                                   [PS_CD_SEEKING] = STATUS_MOTOR | STATUS_SEEKING,
                                   [PS_CD_READING] = STATUS_MOTOR | STATUS_READING,
                                   [PS_CD_PLAYING] = STATUS_MOTOR | STATUS_PLAYING};
    return bits[drive->activity] | (drive->has_failed ? STATUS_SEEK_ERROR : 0);
}

ps_cd_message ps_cd_status_response(const ps_cd_drive *drive, uint8_t kind)
{
    return (ps_cd_message){kind, 1, {ps_cd_status(drive)}};
}

ps_cd_message ps_cd_error_response(const ps_cd_drive *drive, uint8_t code)
{
    uint8_t status = ps_cd_status(drive) | (code == ERROR_SEEK_FAILED ? 0 : STATUS_ERROR);
    return (ps_cd_message){PS_CD_ERROR, 2, {status, code}};
}

static rt_cycle sector_cycles(const ps_cd_drive *drive)
{
    return SINGLE_SPEED_SECTOR_CYCLES >> !!(drive->mode & PS_CD_MODE_DOUBLE_SPEED);
}

void ps_cd_rest(ps_cd_drive *drive, ps_cd_activity activity)
{
    drive->activity = activity;
    drive->due = RT_NEVER;
    drive->is_playing_xa = false;
    drive->skip = 0;
}

rt_cycle ps_cd_spin_up(ps_cd_drive *drive, rt_cycle now)
{
    if (drive->activity == PS_CD_STOPPED)
        drive->settled = now + SPIN_UP_CYCLES;
    drive->has_failed = false;
    ps_cd_rest(drive, PS_CD_PAUSED);
    return RT_MAX(drive->settled, now);
}

void ps_cd_set_mode(ps_cd_drive *drive, uint8_t mode, rt_cycle now)
{
    if ((mode ^ drive->mode) & PS_CD_MODE_DOUBLE_SPEED) {
        drive->settled = RT_MAX(drive->settled, now + SPEED_CHANGE_CYCLES);
        drive->due = RT_MAX(drive->due, drive->settled);
    }
    drive->mode = mode;
}

static uint32_t square_root(uint32_t number)
{
    uint32_t root = 0;
    while ((root + 1) * (root + 1) <= number)
        root++;
    return root;
}

void ps_cd_seek(ps_cd_drive *drive, uint32_t target, ps_cd_activity then, rt_cycle now)
{
    uint32_t distance = (uint32_t)abs((int32_t)(target - drive->position));
    drive->due = ps_cd_spin_up(drive, now) + SEEK_SECTORS * sector_cycles(drive) +
                 (rt_cycle)square_root(distance) * SEEK_CYCLES_A_ROOT_SECTOR;
    drive->activity = PS_CD_SEEKING;
    drive->after_seek = then;
    drive->position = target;
}

/* The first track's pregap is the lead-in. */
static const ps_track *track_at(const ps_disc *disc, uint32_t position)
{
    return ps_track_of(disc, RT_MAX(position, PS_LEAD_IN_SECTORS) - PS_LEAD_IN_SECTORS);
}

void ps_cd_locate(const ps_disc *disc, uint32_t position, uint8_t place[8])
{
    const ps_track *track = track_at(disc, position);
    uint32_t start = (track ? track->start : disc->sector_count) + PS_LEAD_IN_SECTORS;
    place[0] = track ? ps_to_bcd((unsigned)(track - disc->tracks) + 1) : LEAD_OUT_TRACK;
    place[1] = position >= start;
    ps_write_disc_time(position >= start ? position - start : start - position - 1, place + 2);
    ps_write_disc_time(position, place + 5);
}

static bool is_off_disc(const ps_cd_drive *drive, const ps_disc *disc)
{
    return drive->position >
           RT_MAX(disc->sector_count + LEAD_OUT_SECTORS, FULL_DISC_SECTORS) + PS_LEAD_IN_SECTORS;
}

static bool is_unreadable(const ps_cd_drive *drive, const ps_disc *disc)
{
    const ps_track *track = track_at(disc, drive->position);
    return track && track->is_audio && !(drive->mode & PS_CD_MODE_AUDIO);
}

static ps_cd_message lose_track(ps_cd_drive *drive)
{
    ps_cd_rest(drive, PS_CD_STOPPED);
    drive->has_failed = true;
    drive->has_header = false;
    drive->position = drive->last_seen = PS_LEAD_IN_SECTORS;
    return ps_cd_error_response(drive, ERROR_SEEK_FAILED);
}

static ps_cd_message end_seek(ps_cd_drive *drive, const ps_disc *disc)
{
    if (is_off_disc(drive, disc) || (drive->needs_headers && is_unreadable(drive, disc)))
        return lose_track(drive);
    drive->last_seen = drive->position;
    drive->has_header = drive->needs_headers;
    drive->activity = drive->after_seek;
    if (drive->activity != PS_CD_PAUSED)
        return (ps_cd_message){0};
    ps_cd_rest(drive, PS_CD_PAUSED);
    return ps_cd_status_response(drive, PS_CD_COMPLETE);
}

/* Real-time audio goes to the XA decoder or, with the filter on, nowhere. */
static ps_cd_message read_sector(ps_cd_drive *drive, const ps_disc *disc)
{
    if (is_off_disc(drive, disc))
        return lose_track(drive);
    if (is_unreadable(drive, disc)) {
        ps_cd_rest(drive, PS_CD_PAUSED);
        return ps_cd_error_response(drive, ERROR_NOT_DATA);
    }
    uint8_t sector[PS_SECTOR_BYTES];
    const uint8_t *subheader = sector + PS_SECTOR_SUBHEADER;
    const ps_track *track = track_at(disc, drive->position);
    drive->last_seen = drive->position++;
    ps_read_sector(disc, drive->last_seen - PS_LEAD_IN_SECTORS, sector);
    bool is_xa = track && !track->is_audio && subheader[-1] == 2 &&
                 (subheader[2] & SUBMODE_REAL_TIME_AUDIO) == SUBMODE_REAL_TIME_AUDIO;
    if (is_xa && drive->mode & (PS_CD_MODE_XA | PS_CD_MODE_FILTER)) {
        bool is_wanted = !(drive->mode & PS_CD_MODE_FILTER) ||
                         (subheader[0] == drive->file && subheader[1] == drive->channel);
        drive->is_playing_xa |= is_wanted && drive->mode & PS_CD_MODE_XA;
        return (ps_cd_message){0};
    }
    drive->newest_slot = (drive->newest_slot + 1) % PS_CD_BUFFER_SLOTS;
    drive->slots[drive->newest_slot] = drive->last_seen;
    return ps_cd_status_response(drive, PS_CD_DATA_READY);
}

/* The loudest sample of one side, with the side in the top bit. Sides take turns by the second. */
static unsigned peak_of(const ps_disc *disc, uint32_t position)
{
    uint8_t sector[PS_SECTOR_BYTES];
    const ps_track *track = track_at(disc, position);
    unsigned side = position % 2;
    int peak = 0;
    ps_read_sector(disc, position - PS_LEAD_IN_SECTORS, sector);
    for (unsigned at = side * 2; track && track->is_audio && at < PS_SECTOR_BYTES; at += 4)
        peak = RT_MAX(peak, abs((int16_t)(sector[at] | sector[at + 1] << 8)));
    return (unsigned)RT_MIN(peak, INT16_MAX) | side << 15;
}

/* Every tenth sector, with the time on the disc and in the track by turns. */
static ps_cd_message report(const ps_cd_drive *drive, const ps_disc *disc)
{
    enum { IN_TRACK = 0x80 };
    unsigned sector = drive->last_seen % PS_SECTORS_A_SECOND;
    if (!(drive->mode & PS_CD_MODE_REPORT) || sector % 10)
        return (ps_cd_message){0};
    uint8_t place[8];
    ps_cd_locate(disc, drive->last_seen, place);
    place[3] |= IN_TRACK;
    const uint8_t *time = place + (sector % 20 ? 2 : 5);
    unsigned peak = peak_of(disc, drive->last_seen);
    return (ps_cd_message){PS_CD_DATA_READY,
                           8,
                           {ps_cd_status(drive), place[0], place[1], time[0], time[1], time[2],
                            (uint8_t)peak, (uint8_t)(peak >> 8)}};
}

static ps_cd_message play_sector(ps_cd_drive *drive, const ps_disc *disc)
{
    const ps_track *track = track_at(disc, drive->position);
    if (!track ||
        (drive->mode & PS_CD_MODE_AUTO_PAUSE && track != track_at(disc, drive->last_seen))) {
        ps_cd_rest(drive, drive->mode & PS_CD_MODE_AUTO_PAUSE ? PS_CD_PAUSED : PS_CD_STOPPED);
        return ps_cd_status_response(drive, PS_CD_DATA_END);
    }
    drive->last_seen = drive->position++;
    if ((int32_t)drive->position + drive->skip < PS_LEAD_IN_SECTORS)
        drive->skip = 0;
    drive->position += (uint32_t)drive->skip;
    return report(drive, disc);
}

ps_cd_message ps_cd_drive_on_due(ps_cd_drive *drive, const ps_disc *disc)
{
    drive->due += sector_cycles(drive);
    if (drive->activity == PS_CD_SEEKING)
        return end_seek(drive, disc);
    return drive->activity == PS_CD_READING ? read_sector(drive, disc) : play_sector(drive, disc);
}
