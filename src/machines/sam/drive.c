/* The WD1772's commands. */
#include "machines/sam/drive.h"

enum { PORT_COMMAND, PORT_TRACK, PORT_SECTOR, PORT_DATA, PORT_REGISTER = 3, PORT_SIDE = 4 };
/* A command is told by its top four bits. Those below READ_SECTOR move the head. */
enum {
    RESTORE = 0x00,
    SEEK = 0x10,
    STEP = 0x20,
    STEP_IN = 0x40,
    STEP_OUT = 0x60,
    READ_SECTOR = 0x80,
    WRITE_SECTOR = 0xA0,
    READ_ADDRESS = 0xC0,
    FORCE_INTERRUPT = 0xD0,
    READ_TRACK = 0xE0,
    WRITE_TRACK = 0xF0,
    COMMAND_BITS = 0xF0
};
enum { VERIFIES = 0x04, UPDATES_TRACK = 0x10, MANY_SECTORS = 0x10 };
enum { BUSY = 0x01, CRC_ERROR = 0x08, NOT_FOUND = 0x10, WRITE_PROTECTED = 0x40, MOTOR_ON = 0x80 };
/* Three status bits mean one thing after the head has moved, and another after a transfer. */
enum { INDEX = 0x02, TRACK_ZERO = 0x04, SPUN_UP = 0x20 };
enum { DATA_REQUEST = 0x02, LOST_DATA = 0x04, DELETED_DATA = 0x20 };
/* 250,000 bits a second, at 300 revolutions a minute. */
enum { BYTE_CYCLES = 192, TRACK_BYTES = 6250, REVOLUTION_CYCLES = BYTE_CYCLES * TRACK_BYTES };
enum { INDEX_CYCLES = 24000, MOTOR_CYCLES = 9 * REVOLUTION_CYCLES, COMMAND_CYCLES = BYTE_CYCLES };
enum { ID_BYTES = 4, CRC_BYTES = 2 };
enum { GAP = 0x4E, SYNC = 0xA1, ID_MARK = 0xFE, DATA_MARK = 0xFB, DELETED_MARK = 0xF8 };

static const sam_track *track_under_head(const sam_drive *drive, const sam_disk *disk)
{
    return &disk->tracks[drive->cylinder][drive->side];
}

static unsigned kind_of(uint8_t command)
{
    bool has_flag = command >= STEP && command < READ_ADDRESS;
    return command & COMMAND_BITS & ~(has_flag ? MANY_SECTORS : 0);
}

/* What is on a track */

/* A sector's ID field or its data field: a mark, the bytes and a CRC. */
typedef struct record {
    uint8_t mark;
    uint8_t id[ID_BYTES];
    const uint8_t *data;
    unsigned stored, size;
    bool is_bad;
} record;

static record id_of(const sam_sector *sector)
{
    return (record){.mark = ID_MARK,
                    .id = {sector->track, sector->side, sector->number, sector->size_code},
                    .size = ID_BYTES,
                    .is_bad = sector->has_bad_id};
}

static record data_of(const sam_sector *sector)
{
    return (record){.mark = sector->is_deleted ? DELETED_MARK : DATA_MARK,
                    .data = sector->bytes,
                    .stored = sector->bytes ? sector->stored : 0,
                    .size = 128U << (sector->size_code & 3),
                    .is_bad = sector->has_bad_data};
}

static uint8_t content_byte(const record *from, unsigned offset)
{
    return from->mark == ID_MARK   ? from->id[offset]
           : offset < from->stored ? from->data[offset]
                                   : GAP;
}

static uint16_t add_to_crc(uint16_t crc, uint8_t byte)
{
    enum { POLYNOMIAL = 0x1021 };
    crc ^= (uint16_t)(byte << 8);
    for (unsigned bit = 0; bit < 8; bit++)
        crc = (uint16_t)(crc << 1 ^ (crc >> 15 ? POLYNOMIAL : 0));
    return crc;
}

/* Counted from the byte after the mark. */
static uint8_t record_byte(const record *from, unsigned offset)
{
    enum { CRC_AFTER_SYNC = 0xCDB4 };
    if (offset < from->size)
        return content_byte(from, offset);
    uint16_t crc = add_to_crc(CRC_AFTER_SYNC, from->mark);
    for (unsigned i = 0; i < from->size; i++)
        crc = add_to_crc(crc, content_byte(from, i));
    return (uint8_t)((offset == from->size ? crc >> 8 : crc) ^ from->is_bad);
}

/* No image keeps the gaps, so they are those of a normal format. */
static uint8_t track_byte(const sam_track *track, unsigned offset)
{
    enum { INDEX_GAP_BYTES = 60, ZERO_BYTES = 12, LEAD_BYTES = ZERO_BYTES + 4, GAP_BYTES = 22 };
    unsigned start = INDEX_GAP_BYTES;
    for (unsigned i = 0; i < track->count * 2 && offset >= start; i++) {
        const sam_sector *sector = &track->sectors[i / 2];
        if (i % 2 && !sector->bytes)
            continue;
        record next = i % 2 ? data_of(sector) : id_of(sector);
        unsigned into = offset - start, size = LEAD_BYTES + next.size + CRC_BYTES;
        if (into < LEAD_BYTES)
            return into < ZERO_BYTES ? 0 : into < LEAD_BYTES - 1 ? SYNC : next.mark;
        if (into < size)
            return record_byte(&next, into - LEAD_BYTES);
        start += size + GAP_BYTES;
    }
    return GAP;
}

/* Turns the disk to the next good ID that has the track register's number, and the sector
 * register's too if `wants_sector`. Sets the status if there is none. */
static const sam_sector *find_id(sam_drive *drive, const sam_disk *disk, bool wants_sector)
{
    const sam_track *track = track_under_head(drive, disk);
    uint8_t errors = NOT_FOUND;
    for (unsigned i = 0; i < track->count; i++) {
        drive->passing = (uint8_t)((drive->passing + 1U) % track->count);
        const sam_sector *sector = &track->sectors[drive->passing];
        if (sector->track != drive->track || (wants_sector && sector->number != drive->sector))
            continue;
        if (sector->has_bad_id)
            errors |= CRC_ERROR;
        else if (sector->bytes || !wants_sector)
            return sector;
    }
    drive->errors |= errors;
    return NULL;
}

/* Moving the head */

static void move_head(sam_drive *drive, const sam_disk *disk)
{
    unsigned kind = kind_of(drive->command);
    int steps = 0;
    if (kind == RESTORE) {
        drive->track = drive->cylinder;
        drive->data = 0;
    }
    if (kind == RESTORE || kind == SEEK) {
        steps = drive->data - drive->track;
        drive->track = drive->data;
    } else {
        steps = kind == STEP_OUT || (kind == STEP && drive->steps_out) ? -1 : 1;
        if (drive->command & UPDATES_TRACK)
            drive->track = (uint8_t)(drive->track + steps);
    }
    if (steps)
        drive->steps_out = steps < 0;
    if (drive->cylinder + steps < 0)
        drive->track = 0;
    drive->cylinder = (uint8_t)RT_MIN(RT_MAX(drive->cylinder + steps, 0), SAM_DISK_CYLINDERS - 1);
    if (drive->command & VERIFIES)
        find_id(drive, disk, false);
}

/* Transfers */

static bool is_transferring(const sam_drive *drive)
{
    return drive->position < drive->length;
}

static void start_sector(sam_drive *drive, const sam_disk *disk)
{
    const sam_sector *sector = find_id(drive, disk, true);
    drive->position = 0;
    drive->length = sector ? (uint16_t)data_of(sector).size : 0;
    if (sector && sector->is_deleted)
        drive->errors |= DELETED_DATA;
}

static void start_address(sam_drive *drive, const sam_disk *disk)
{
    unsigned count = track_under_head(drive, disk)->count;
    if (!count) {
        drive->errors |= NOT_FOUND;
        return;
    }
    drive->passing = (uint8_t)((drive->passing + 1U) % count);
    drive->length = ID_BYTES + CRC_BYTES;
}

static void end_transfer(sam_drive *drive, const sam_disk *disk)
{
    drive->position = drive->length;
    if (kind_of(drive->command) == READ_TRACK)
        return;
    const sam_sector *sector = &track_under_head(drive, disk)->sectors[drive->passing];
    if (kind_of(drive->command) == READ_ADDRESS) {
        drive->sector = sector->track;
        drive->errors |= sector->has_bad_id ? CRC_ERROR : 0;
    } else if (sector->has_bad_data) {
        drive->errors |= CRC_ERROR;
    } else if (drive->command & MANY_SECTORS) {
        drive->sector++;
        start_sector(drive, disk);
    }
}

/* Gives the program, from `now`, the time that the rest of the transfer would take. */
static void allow_time(sam_drive *drive, rt_cycle now)
{
    rt_cycle left = drive->length - drive->position;
    /* A real disk also has to bring the sector round. */
    drive->busy_until =
        now + left * BYTE_CYCLES + (left && !drive->position ? REVOLUTION_CYCLES / 2 : 0);
    drive->motor_until = drive->busy_until + MOTOR_CYCLES;
}

static void catch_up(sam_drive *drive, const sam_disk *disk, rt_cycle now)
{
    while (is_transferring(drive) && now > drive->busy_until + BYTE_CYCLES) {
        drive->errors |= LOST_DATA;
        end_transfer(drive, disk);
        allow_time(drive, drive->busy_until);
    }
}

static void take_byte(sam_drive *drive, const sam_disk *disk, rt_cycle now)
{
    const sam_track *track = track_under_head(drive, disk);
    unsigned kind = kind_of(drive->command);
    if (kind == READ_TRACK) {
        drive->data = track_byte(track, drive->position);
    } else {
        const sam_sector *sector = &track->sectors[drive->passing];
        record from = kind == READ_ADDRESS ? id_of(sector) : data_of(sector);
        drive->data = record_byte(&from, drive->position);
    }
    if (++drive->position == drive->length)
        end_transfer(drive, disk);
    allow_time(drive, now);
}

/* The registers */

static bool is_busy(const sam_drive *drive, rt_cycle now)
{
    return is_transferring(drive) || now < drive->busy_until;
}

static uint8_t status_of(const sam_drive *drive, const sam_disk *disk, rt_cycle now)
{
    bool spins = now < drive->motor_until;
    unsigned status = drive->errors | (spins ? MOTOR_ON : 0) | (is_busy(drive, now) ? BUSY : 0);
    if (drive->command >= READ_SECTOR)
        return (uint8_t)(status | (is_transferring(drive) ? DATA_REQUEST : 0));
    if (disk->path)
        status |= WRITE_PROTECTED | (spins && now % REVOLUTION_CYCLES < INDEX_CYCLES ? INDEX : 0);
    return (uint8_t)(status | (spins ? SPUN_UP : 0) | (drive->cylinder ? 0 : TRACK_ZERO));
}

/* An interrupted command keeps its status. Otherwise the status becomes that of the head. */
static void force_interrupt(sam_drive *drive, rt_cycle now)
{
    if (!is_busy(drive, now))
        drive->command = drive->errors = 0;
    drive->position = drive->length;
    drive->busy_until = now;
}

static void start_command(sam_drive *drive, const sam_disk *disk, uint8_t command, rt_cycle now)
{
    drive->command = command;
    drive->errors = 0;
    drive->position = drive->length = 0;
    switch (kind_of(command)) {
    case READ_SECTOR:
        start_sector(drive, disk);
        break;
    case READ_ADDRESS:
        start_address(drive, disk);
        break;
    case READ_TRACK:
        drive->length = disk->path ? TRACK_BYTES : 0;
        break;
    case WRITE_SECTOR:
    case WRITE_TRACK:
        drive->errors = WRITE_PROTECTED;
        break;
    default:
        move_head(drive, disk);
    }
    allow_time(drive, now + COMMAND_CYCLES);
}

uint8_t sam_drive_read(sam_drive *drive, const sam_disk *disk, uint8_t port, rt_cycle now)
{
    catch_up(drive, disk, now);
    switch (port & PORT_REGISTER) {
    case PORT_COMMAND:
        return status_of(drive, disk, now);
    case PORT_TRACK:
        return drive->track;
    case PORT_SECTOR:
        return drive->sector;
    default:
        if (is_transferring(drive))
            take_byte(drive, disk, now);
        return drive->data;
    }
}

void sam_drive_write(sam_drive *drive, const sam_disk *disk, uint8_t port, uint8_t value,
                     rt_cycle now)
{
    catch_up(drive, disk, now);
    switch (port & PORT_REGISTER) {
    case PORT_COMMAND:
        if (kind_of(value) == FORCE_INTERRUPT) {
            force_interrupt(drive, now);
        } else if (!is_transferring(drive)) {
            drive->side = (port & PORT_SIDE) != 0;
            start_command(drive, disk, value, now);
        }
        break;
    case PORT_TRACK:
        drive->track = value;
        break;
    case PORT_SECTOR:
        drive->sector = value;
        break;
    default:
        drive->data = value;
    }
}
