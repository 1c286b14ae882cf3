/* What the drive does with each byte. */
#include "machines/c64/c64.h"

#include <stdlib.h>
#include <string.h>

enum {
    LISTEN = 0x20,
    UNLISTEN = 0x3F,
    TALK = 0x40,
    UNTALK = 0x5F,
    DATA = 0x60,
    CLOSE = 0xE0,
    OPEN = 0xF0
};
enum { LOAD_CHANNEL, SAVE_CHANNEL, COMMAND_CHANNEL = 15 };

static void reply(c64_drive *drive, const char *text)
{
    drive->reply_length = (unsigned)snprintf(drive->reply, sizeof drive->reply, "%s,00,00\r", text);
    drive->reply_position = 0;
}

void c64_start_drive(c64_drive *drive)
{
    *drive = (c64_drive){0};
    reply(drive, "73,CBM DOS V2.6 1541");
}

/* Files */

static bool matches(const c64_file *file, const uint8_t *pattern, size_t length)
{
    size_t i = 0;
    for (; i < length && pattern[i] != '*'; i++)
        if (i == file->name_length || (pattern[i] != '?' && pattern[i] != file->name[i]))
            return false;
    return i < length || i == file->name_length;
}

/* [@][0:]NAME[,KIND][,MODE] */
static void open_file(c64 *board, c64_channel *channel)
{
    c64_drive *drive = &board->state->drive;
    const uint8_t *end = drive->text + drive->text_length;
    const uint8_t *colon = memchr(drive->text, ':', drive->text_length);
    const uint8_t *name = colon ? colon + 1 : drive->text;
    const uint8_t *comma = memchr(name, ',', (size_t)(end - name));
    bool writes = drive->channel == SAVE_CHANNEL;
    for (const uint8_t *at = comma; at && at + 1 < end; at++)
        writes |= at[0] == ',' && (at[1] == 'W' || at[1] == 'A');
    reply(drive, writes ? "26,WRITE PROTECT ON" : "62,FILE NOT FOUND");
    for (uint32_t i = 0; i < board->disk.files.count && !writes; i++) {
        const c64_file *file = &board->disk.files.items[i];
        if (matches(file, name, (size_t)((comma ? comma : end) - name)) &&
            (drive->channel != LOAD_CHANNEL || comma || file->kind == 'P')) {
            *channel = (c64_channel){C64_FILE, i, 0};
            reply(drive, "00, OK");
            return;
        }
    }
}

static void open_channel(c64 *board)
{
    c64_drive *drive = &board->state->drive;
    c64_channel *channel = &drive->channels[drive->channel];
    bool is_block = drive->text[0] == '#' && board->disk.blocks;
    *channel = (c64_channel){drive->text[0] == '$' ? C64_DIRECTORY
                             : is_block            ? C64_BLOCK
                                                   : C64_CLOSED,
                             0, 0};
    reply(drive, "00, OK");
    if (channel->source == C64_CLOSED)
        open_file(board, channel);
}

/* Commands */

static void read_numbers(const char *text, unsigned *numbers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = (unsigned)strtoul(text + strcspn(text, "0123456789"), &end, 10);
        text = end;
    }
}

static void point_in_block(c64 *board, const char *arguments, bool reads, unsigned first)
{
    c64_drive *drive = &board->state->drive;
    unsigned numbers[4]; /* channel, then position; or channel, drive, track, sector */
    read_numbers(arguments, numbers, RT_COUNT(numbers));
    c64_channel *channel = &drive->channels[numbers[0] % C64_CHANNELS];
    int32_t offset = c64_block_offset(&board->disk, numbers[2], numbers[3]);
    if (channel->source != C64_BLOCK)
        reply(drive, "70,NO CHANNEL");
    else if (!reads)
        channel->position = numbers[1] % C64_BLOCK_BYTES;
    else if (offset < 0)
        reply(drive, "66,ILLEGAL TRACK OR SECTOR");
    else
        *channel = (c64_channel){C64_BLOCK, (uint32_t)offset, first};
}

static void obey(c64 *board)
{
    c64_drive *drive = &board->state->drive;
    const char *text = (const char *)drive->text;
    const char *dash = strchr(text, '-');
    int action = dash && (text[0] == 'M' || text[0] == 'B') ? dash[1] : 0;
    int user = text[0] == 'U' ? text[1] & 15 : 0; /* U1 and UA are one command */
    reply(drive, "00, OK");
    if (action == 'E' || (user >= 3 && user <= 8) || text[0] == '&') {
        drive->sent_code = board->state->now;
    } else if (user == 1 || (text[0] == 'B' && (action == 'R' || action == 'P'))) {
        point_in_block(board, text + 2, action != 'P', action == 'R');
    } else if (text[0] == 'M' && action == 'R') {
        memset(drive->reply, 0, sizeof drive->reply);
        drive->reply_length =
            RT_MIN(drive->text_length > 5 ? RT_MAX(drive->text[5], 1U) : 1, sizeof drive->reply);
    } else if (user >= 9 && user <= 10) {
        reply(drive, "73,CBM DOS V2.6 1541");
    } else if (user == 2 || strchr("BCNRSV", text[0])) {
        reply(drive, "26,WRITE PROTECT ON");
    }
}

/* The bus */

static void end_listening(c64 *board)
{
    c64_drive *drive = &board->state->drive;
    drive->text[drive->text_length] = 0;
    if (drive->text_length && drive->channel == COMMAND_CHANNEL)
        obey(board);
    else if (drive->text_length && drive->is_opening)
        open_channel(board);
    drive->text_length = 0;
    drive->listens = drive->is_opening = false;
}

uint8_t c64_command_drive(c64 *board, uint8_t byte)
{
    c64_drive *drive = &board->state->drive;
    if (byte < DATA) {
        end_listening(board);
        drive->listens = byte == (LISTEN | C64_DRIVE);
        drive->talks = byte == (TALK | C64_DRIVE);
        drive->sent_code = drive->talks ? 0 : drive->sent_code;
        return byte == UNLISTEN || byte == UNTALK || drive->listens || drive->talks ? 0
                                                                                    : C64_ABSENT;
    }
    if (!drive->listens && !drive->talks)
        return C64_ABSENT;
    drive->channel = (drive->talks ? c64_meant_channel(board, byte) : byte) % C64_CHANNELS;
    drive->is_opening = drive->listens && byte >= OPEN;
    if (drive->listens && byte >= CLOSE)
        drive->channels[drive->channel].source = C64_CLOSED;
    return 0;
}

uint8_t c64_send_to_drive(c64 *board, uint8_t byte)
{
    c64_drive *drive = &board->state->drive;
    if (drive->listens && drive->text_length + 1 < sizeof drive->text)
        drive->text[drive->text_length++] = byte;
    return drive->listens ? 0 : C64_ABSENT;
}

uint8_t c64_receive_from_drive(c64 *board, uint8_t *byte)
{
    c64_drive *drive = &board->state->drive;
    c64_channel *channel = &drive->channels[drive->channel];
    *byte = '\r';
    if (drive->talks && drive->channel == COMMAND_CHANNEL) {
        *byte = (uint8_t)drive->reply[drive->reply_position++];
        if (drive->reply_position < drive->reply_length)
            return 0;
        reply(drive, "00, OK");
        return C64_LAST_BYTE;
    }
    c64_file file =
        channel->source == C64_FILE        ? board->disk.files.items[channel->which]
        : channel->source == C64_DIRECTORY ? board->disk.directory
        : channel->source == C64_BLOCK
            ? (c64_file){.bytes = board->disk.blocks + channel->which, .size = C64_BLOCK_BYTES}
            : (c64_file){.size = 0};
    if (!drive->talks || channel->position >= file.size)
        return C64_TIMED_OUT | C64_LAST_BYTE;
    *byte = file.bytes[channel->position++];
    return channel->position == file.size ? C64_LAST_BYTE : 0;
}

/* A loader may find that its code does not answer, and fall back on the KERNAL. */
void c64_check_drive(c64 *board)
{
    rt_cycle sent = board->state->drive.sent_code;
    if (sent && board->state->now - sent > board->machine.model->clock_hz)
        c64_stop(board, "it sent code to run in the 1541 disk drive, which is not modelled; build "
                        "it to load through the KERNAL, or as one PRG or a cartridge");
}
