/* The CD drive, after psx-spx's "CDROM Drive": its mailboxes, commands, head and sector buffer.
 *
 * Responses take the console's mean times, from psx-spx and ps1-tests' cdrom/timing, without their
 * scatter. Sectors come at exactly 75 or 150 a second. Seeks, spin-up and changes of speed have no
 * console figure and are guesses. XA and audio sectors are routed and reported, but make no sound.
 * Every disc is taken as licensed, the lid stays shut, and no read fails. */
#ifndef RT_MACHINES_PLAYSTATION_CDROM_H
#define RT_MACHINES_PLAYSTATION_CDROM_H

#include "machines/playstation/disc.h"
#include "machines/playstation/reading.h"

enum { PS_CD_MAILBOX_BYTES = 16, PS_CD_BUFFER_SLOTS = 8 };

enum { PS_CD_DATA_READY = 1, PS_CD_COMPLETE, PS_CD_ACKNOWLEDGE, PS_CD_DATA_END, PS_CD_ERROR };

enum {
    PS_CD_MODE_AUDIO = 0x01,
    PS_CD_MODE_AUTO_PAUSE = 0x02,
    PS_CD_MODE_REPORT = 0x04,
    PS_CD_MODE_FILTER = 0x08,
    PS_CD_MODE_IGNORE_SIZE = 0x10,
    PS_CD_MODE_WHOLE_SECTOR = 0x20,
    PS_CD_MODE_XA = 0x40,
    PS_CD_MODE_DOUBLE_SPEED = 0x80
};

typedef struct ps_cd_message {
    uint8_t kind; /* a command's number, or a response's interrupt, 0 for none */
    uint8_t count;
    uint8_t bytes[PS_CD_MAILBOX_BYTES];
} ps_cd_message;

typedef enum ps_cd_activity {
    PS_CD_STOPPED,
    PS_CD_PAUSED,
    PS_CD_SEEKING,
    PS_CD_READING,
    PS_CD_PLAYING
} ps_cd_activity;

/* Positions count sectors from 00:00:00, as the drive's commands do. */
typedef struct ps_cd_drive {
    rt_cycle due;     /* the end of a seek, or of a sector */
    rt_cycle settled; /* when the motor has reached its speed */
    ps_cd_activity activity, after_seek;
    uint32_t position;  /* the next sector to pass the head */
    uint32_t last_seen; /* the one before, or where a seek ended */
    int32_t skip;       /* sectors that playing jumps, for Forward and Backward */
    uint8_t mode, file, channel;
    bool needs_headers, has_header, has_failed, is_playing_xa;
    uint32_t slots[PS_CD_BUFFER_SLOTS]; /* the position of the sector in each */
    uint8_t newest_slot;
} ps_cd_drive;

typedef struct ps_cdrom {
    rt_cycle due;
    rt_cycle command_due, completion_due; /* each RT_NEVER if there is none */
    rt_cycle quiet_until;                 /* no response comes sooner after an acknowledge */
    ps_cd_drive drive;
    ps_cd_message parameters, command, response;
    ps_cd_message second_response, data_response; /* waiting for the mailbox */
    uint32_t target;
    uint8_t completing; /* the command whose second response is to come */
    uint8_t bank, flags, mask, response_taken, offered_slot;
    bool has_target, sends_whole_sectors;
    uint16_t data_taken, data_end; /* within `data`; the end is 0 if none is asked for */
    uint8_t data[PS_SECTOR_BYTES];
    bool interrupts; /* a request has begun, which the caller passes on and clears */
} ps_cdrom;

/* cdrom.c. What returns text returns NULL, or why the program cannot go on. */

void ps_cdrom_start(ps_cdrom *cd, const ps_disc *disc);
/* Runs the event that is `due`. */
void ps_cdrom_on_due(ps_cdrom *cd, const ps_disc *disc);
ps_reading ps_cdrom_read(const ps_cdrom *cd, uint32_t offset);
void ps_cdrom_take(ps_cdrom *cd, uint32_t offset);
const char *ps_cdrom_write(ps_cdrom *cd, const ps_disc *disc, uint32_t offset, uint8_t value,
                           rt_cycle now);
bool ps_cdrom_has_data(const ps_cdrom *cd);
void ps_cdrom_take_data(ps_cdrom *cd, uint8_t *bytes, uint32_t count);

/* cdrom_commands.c */

const char *ps_cd_refusal(const ps_cd_message *command, const ps_disc *disc);
rt_cycle ps_cd_cycles_to_answer(const ps_cdrom *cd);
/* Runs `cd->command`, and returns its first response. */
ps_cd_message ps_cd_run_command(ps_cdrom *cd, const ps_disc *disc, rt_cycle now);
ps_cd_message ps_cd_complete_command(ps_cdrom *cd, const ps_disc *disc);

/* cdrom_drive.c */

uint8_t ps_cd_status(const ps_cd_drive *drive);
ps_cd_message ps_cd_status_response(const ps_cd_drive *drive, uint8_t kind);
ps_cd_message ps_cd_error_response(const ps_cd_drive *drive, uint8_t code);
/* Returns when the motor will be at its speed. */
rt_cycle ps_cd_spin_up(ps_cd_drive *drive, rt_cycle now);
void ps_cd_set_mode(ps_cd_drive *drive, uint8_t mode, rt_cycle now);
void ps_cd_seek(ps_cd_drive *drive, uint32_t target, ps_cd_activity then, rt_cycle now);
/* Pauses or stops. */
void ps_cd_rest(ps_cd_drive *drive, ps_cd_activity activity);
/* Track, index, the time in the track and the time on the disc, as subchannel Q gives them. */
void ps_cd_locate(const ps_disc *disc, uint32_t position, uint8_t place[8]);
/* Ends a seek or a sector. Returns what the drive has to say of it, which may be nothing. */
ps_cd_message ps_cd_drive_on_due(ps_cd_drive *drive, const ps_disc *disc);

#endif
