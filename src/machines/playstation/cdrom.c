/* The CD drive's side of the bus: four banks of registers, its mailboxes and its data port. */
#include "machines/playstation/cdrom.h"

#include <string.h>

enum { READ_STATUS, READ_RESULT, READ_DATA, READ_INTERRUPTS };
/* A bank times four, plus an offset. */
enum {
    WRITE_COMMAND = 1,
    WRITE_PARAMETER = 2,
    WRITE_REQUEST = 3,
    WRITE_SOUND_MAP = 5,
    WRITE_MASK = 6,
    WRITE_CLEAR = 7
};
enum {
    STATUS_PLAYING_XA = 0x04,
    STATUS_NO_PARAMETERS = 0x08,
    STATUS_PARAMETERS_FIT = 0x10,
    STATUS_HAS_RESULT = 0x20,
    STATUS_HAS_DATA = 0x40,
    STATUS_BUSY = 0x80
};
enum { FLAGS_KEPT = 0x1F, CLEAR_PARAMETERS = 0x40, REQUEST_DATA = 0x80 };
/* A guess, long enough for a handler to acknowledge first and read its response after. */
enum { QUIET_CYCLES = 6000 };

static rt_cycle mailbox_due(const ps_cdrom *cd)
{
    if (cd->flags)
        return RT_NEVER;
    bool has_response = cd->second_response.kind || cd->data_response.kind;
    return RT_MAX(cd->quiet_until, has_response ? 0 : cd->command_due);
}

static void book(ps_cdrom *cd)
{
    cd->due = RT_MIN(RT_MIN(mailbox_due(cd), cd->completion_due), cd->drive.due);
}

void ps_cdrom_start(ps_cdrom *cd, const ps_disc *disc)
{
    memset(cd, 0, sizeof *cd);
    cd->due = cd->command_due = cd->completion_due = RT_NEVER;
    cd->mask = FLAGS_KEPT;
    cd->drive.position = cd->drive.last_seen = PS_LEAD_IN_SECTORS;
    ps_cd_rest(&cd->drive, disc->track_count ? PS_CD_PAUSED : PS_CD_STOPPED);
}

static void set_interrupts(ps_cdrom *cd, uint8_t flags, uint8_t mask)
{
    cd->interrupts |= flags & mask && !(cd->flags & cd->mask);
    cd->flags = flags;
    cd->mask = mask;
}

static void post(ps_cdrom *cd, ps_cd_message response)
{
    if (!response.kind)
        return;
    cd->response = response;
    cd->response_taken = 0;
    set_interrupts(cd, response.kind, cd->mask);
}

/* The controller remembers one second response and one sector, the newest. A command that has
 * waited goes before both. */
static void serve_mailbox(ps_cdrom *cd, const ps_disc *disc, rt_cycle now)
{
    if (cd->command_due <= now) {
        cd->command_due = RT_NEVER;
        post(cd, ps_cd_run_command(cd, disc, now));
    } else if (cd->data_response.kind) {
        cd->offered_slot = cd->drive.newest_slot;
        post(cd, cd->data_response);
        cd->data_response.kind = 0;
    } else {
        post(cd, cd->second_response);
        cd->second_response.kind = 0;
    }
}

void ps_cdrom_on_due(ps_cdrom *cd, const ps_disc *disc)
{
    rt_cycle now = cd->due;
    cd->quiet_until = RT_MAX(cd->quiet_until, now);
    if (now == cd->drive.due) {
        ps_cd_message news = ps_cd_drive_on_due(&cd->drive, disc);
        if (news.kind)
            *(news.kind == PS_CD_DATA_READY ? &cd->data_response : &cd->second_response) = news;
    } else if (now == cd->completion_due) {
        cd->completion_due = RT_NEVER;
        cd->second_response = ps_cd_complete_command(cd, disc);
    } else {
        serve_mailbox(cd, disc, now);
    }
    book(cd);
}

bool ps_cdrom_has_data(const ps_cdrom *cd)
{
    return cd->data_taken < cd->data_end;
}

/* Past its end, the port repeats one of the sector's last bytes. */
static uint8_t next_data_byte(const ps_cdrom *cd)
{
    if (ps_cdrom_has_data(cd))
        return cd->data[cd->data_taken];
    return cd->data_end ? cd->data[cd->data_end - (cd->data_end == PS_SECTOR_BYTES ? 4 : 8)] : 0;
}

void ps_cdrom_take_data(ps_cdrom *cd, uint8_t *bytes, uint32_t count)
{
    uint32_t present = RT_MIN(count, (uint32_t)(cd->data_end - cd->data_taken));
    memcpy(bytes, cd->data + cd->data_taken, present);
    cd->data_taken += present;
    memset(bytes + present, next_data_byte(cd), count - present);
}

static uint8_t status(const ps_cdrom *cd)
{
    return cd->bank | (cd->drive.is_playing_xa ? STATUS_PLAYING_XA : 0) |
           (cd->parameters.count ? 0 : STATUS_NO_PARAMETERS) |
           (cd->parameters.count < PS_CD_MAILBOX_BYTES ? STATUS_PARAMETERS_FIT : 0) |
           (cd->response_taken < cd->response.count ? STATUS_HAS_RESULT : 0) |
           (ps_cdrom_has_data(cd) ? STATUS_HAS_DATA : 0) |
           (cd->command_due != RT_NEVER ? STATUS_BUSY : 0);
}

ps_reading ps_cdrom_read(const ps_cdrom *cd, uint32_t offset)
{
    switch (offset) {
    case READ_STATUS:
        return ps_steady(status(cd));
    case READ_RESULT:
        return ps_consumed_if(true, cd->response.bytes[cd->response_taken % PS_CD_MAILBOX_BYTES]);
    case READ_DATA:
        return ps_consumed_if(ps_cdrom_has_data(cd), next_data_byte(cd));
    default:
        return ps_steady((uint8_t)(~FLAGS_KEPT | (cd->bank & 1 ? cd->flags : cd->mask)));
    }
}

void ps_cdrom_take(ps_cdrom *cd, uint32_t offset)
{
    if (offset == READ_DATA)
        cd->data_taken++;
    else if (++cd->response_taken == 2 * PS_CD_MAILBOX_BYTES)
        cd->response_taken = PS_CD_MAILBOX_BYTES;
}

/* A slot that the drive has come round to again gives the later sector. */
static void request_data(ps_cdrom *cd, const ps_disc *disc)
{
    enum { MODE_BYTE = PS_SECTOR_HEADER + 3 };
    ps_read_sector(disc, cd->drive.slots[cd->offered_slot] - PS_LEAD_IN_SECTORS, cd->data);
    uint16_t data = cd->data[MODE_BYTE] == 1 ? PS_SECTOR_SUBHEADER : PS_SECTOR_DATA;
    cd->data_taken = cd->sends_whole_sectors ? PS_SECTOR_HEADER : data;
    cd->data_end = cd->sends_whole_sectors ? PS_SECTOR_BYTES : data + PS_DATA_BYTES;
}

const char *ps_cdrom_write(ps_cdrom *cd, const ps_disc *disc, uint32_t offset, uint8_t value,
                           rt_cycle now)
{
    const char *refusal = NULL;
    switch (offset ? cd->bank * 4 + offset : 0) {
    case 0:
        cd->bank = value & 3;
        break;
    case WRITE_COMMAND:
        cd->command = cd->parameters;
        cd->command.kind = value;
        cd->parameters = (ps_cd_message){0};
        cd->command_due = now + ps_cd_cycles_to_answer(cd);
        refusal = ps_cd_refusal(&cd->command, disc);
        break;
    case WRITE_PARAMETER:
        if (cd->parameters.count < PS_CD_MAILBOX_BYTES)
            cd->parameters.bytes[cd->parameters.count++] = value;
        break;
    case WRITE_REQUEST:
        if (!(value & REQUEST_DATA))
            cd->data_taken = cd->data_end = 0;
        else if (!ps_cdrom_has_data(cd))
            request_data(cd, disc);
        break;
    case WRITE_SOUND_MAP:
        return "it plays XA sound from RAM through the CD decoder's sound map, which is not "
               "modelled";
    case WRITE_MASK:
        set_interrupts(cd, cd->flags, value & FLAGS_KEPT);
        break;
    case WRITE_CLEAR:
        if (cd->flags & value)
            cd->quiet_until = now + QUIET_CYCLES;
        cd->flags &= ~value;
        if (value & CLEAR_PARAMETERS)
            cd->parameters = (ps_cd_message){0};
        break;
    default:
        break; /* volumes, which cannot be read back */
    }
    book(cd);
    return refusal;
}
