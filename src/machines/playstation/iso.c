/* ISO 9660 folders, files and SYSTEM.CNF, as psx-spx's "CDROM ISO" sections describe them. */
#include "machines/playstation/iso.h"
#include "core/bytes.h"

#include "core/lines.h"

#include <ctype.h>
#include <string.h>

enum { VOLUME_SECTOR = 16, VOLUME_ROOT_RECORD = 156 };
/* The fields of a directory record. */
enum {
    RECORD_SECTOR = 2,
    RECORD_SIZE = 10,
    RECORD_FLAGS = 25,
    RECORD_NAME_LENGTH = 32,
    RECORD_NAME
};
enum { FLAG_FOLDER = 2 };

static ps_iso_entry entry_of(const uint8_t *record)
{
    ps_iso_entry entry = {.sector = rt_little_32(record + RECORD_SECTOR),
                          .size = rt_little_32(record + RECORD_SIZE),
                          .is_folder = record[RECORD_FLAGS] & FLAG_FOLDER};
    memcpy(entry.name, record + RECORD_NAME,
           RT_MIN(record[RECORD_NAME_LENGTH], sizeof entry.name - 1));
    return entry;
}

bool ps_iso_next(const ps_disc *disc, const ps_iso_entry *folder, uint32_t *cursor,
                 ps_iso_entry *entry)
{
    while (*cursor < folder->size) {
        const uint8_t *data = ps_sector_data(disc, folder->sector + *cursor / PS_DATA_BYTES);
        if (!data)
            return false;
        uint32_t room = PS_DATA_BYTES - *cursor % PS_DATA_BYTES;
        const uint8_t *record = data + *cursor % PS_DATA_BYTES;
        /* Records do not cross sectors, whose ends are padded with zeros. */
        bool is_record = *record > RECORD_NAME && *record <= room &&
                         RECORD_NAME + record[RECORD_NAME_LENGTH] <= *record;
        *cursor += is_record ? *record : room;
        if (is_record && record[RECORD_NAME] > 1) {
            *entry = entry_of(record);
            return true;
        }
    }
    return false;
}

/* The length of a name without its version, nor the dot of an empty extension. */
static size_t stem_length(const char *name)
{
    size_t length = strcspn(name, ";/\\");
    return length - (length && name[length - 1] == '.');
}

static bool same_letters(const char *a, const char *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (toupper((unsigned char)a[i]) != toupper((unsigned char)b[i]))
            return false;
    return true;
}

static bool descend(const ps_disc *disc, const char *name, ps_iso_entry *entry)
{
    ps_iso_entry folder = *entry;
    size_t length = stem_length(name);
    for (uint32_t cursor = 0; folder.is_folder && ps_iso_next(disc, &folder, &cursor, entry);)
        if (stem_length(entry->name) == length && same_letters(entry->name, name, length))
            return true;
    return false;
}

bool ps_iso_find(const ps_disc *disc, const char *path, ps_iso_entry *entry)
{
    static const char slashes[] = "/\\";
    const uint8_t *volume = ps_sector_data(disc, VOLUME_SECTOR);
    if (!volume || memcmp(volume + 1, "CD001", 5) != 0)
        return false;
    *entry = entry_of(volume + VOLUME_ROOT_RECORD);
    const char *device_end = strchr(path, ':');
    for (path = device_end ? device_end + 1 : path; *(path += strspn(path, slashes));
         path += strcspn(path, slashes))
        if (!descend(disc, path, entry))
            return false;
    return true;
}

/* Returns the bytes copied: fewer at the end of the file or the image. */
static uint32_t read_part(const ps_disc *disc, const ps_iso_entry *file, uint32_t offset,
                          uint8_t *bytes, uint32_t count)
{
    count = offset < file->size ? RT_MIN(count, file->size - offset) : 0;
    uint32_t done = 0;
    while (done < count) {
        uint32_t within = (offset + done) % PS_DATA_BYTES;
        uint32_t part = RT_MIN(count - done, PS_DATA_BYTES - within);
        const uint8_t *data = ps_sector_data(disc, file->sector + (offset + done) / PS_DATA_BYTES);
        if (!data)
            break;
        memcpy(bytes + done, data + within, part);
        done += part;
    }
    return done;
}

static bool read_whole(rt_heap *heap, const ps_disc *disc, const ps_iso_entry *entry, rt_file *file,
                       rt_error *error)
{
    file->path = rt_format(heap, "%s: %s", disc->path, entry->name);
    if (entry->size > RT_MAX_FILE_BYTES)
        return RT_FAIL(error, "%s: larger than the limit of %d MiB", file->path,
                       RT_MAX_FILE_BYTES >> 20);
    file->size = entry->size;
    file->bytes = RT_NEW(heap, uint8_t, file->size + 1);
    return read_part(disc, entry, 0, file->bytes, entry->size) == entry->size ||
           RT_FAIL(error, "%s: the image ends before this file does", file->path);
}

static bool read_setting(rt_lines *lines, ps_boot_settings *settings, rt_error *error)
{
    char *equals = strchr(lines->rest, '=');
    if (!equals)
        return true;
    *equals = 0;
    const char *key = rt_trim(lines->rest);
    lines->rest = rt_trim(equals + 1);
    const char *value = rt_next_word(lines);
    if (rt_same_word(key, "BOOT2"))
        return RT_FAIL_LINE(lines, error, "BOOT2 marks a PlayStation 2 disc");
    if (rt_same_word(key, "BOOT")) {
        snprintf(settings->path, sizeof settings->path, "%s", value);
        snprintf(settings->argument, sizeof settings->argument, "%s", lines->rest);
    }
    uint32_t *number = rt_same_word(key, "TCB")     ? &settings->threads
                       : rt_same_word(key, "EVENT") ? &settings->events
                       : rt_same_word(key, "STACK") ? &settings->stack
                                                    : NULL;
    return !number || rt_parse_number(value, 16, number) ||
           RT_FAIL_LINE(lines, error, "%s needs a number in hexadecimal, not `%s`", key, value);
}

static bool read_settings(rt_heap *heap, const ps_disc *disc, const ps_iso_entry *entry,
                          ps_boot_settings *settings, rt_error *error)
{
    rt_file text;
    rt_lines lines;
    if (!read_whole(heap, disc, entry, &text, error))
        return false;
    /* Some are padded with zeros. */
    while (text.size && !text.bytes[text.size - 1])
        text.size--;
    if (!rt_open_lines(&lines, &text, 0, error))
        return false;
    while (rt_next_line(&lines))
        if (!read_setting(&lines, settings, error))
            return false;
    return true;
}

bool ps_iso_read_boot(rt_heap *heap, const ps_disc *disc, ps_boot_settings *settings,
                      rt_file *program, rt_error *error)
{
    *settings = (ps_boot_settings){
        .path = "cdrom:PSX.EXE;1", .threads = 4, .events = 16, .stack = 0x801FFF00};
    ps_iso_entry entry;
    if (!ps_iso_find(disc, "", &entry))
        return RT_FAIL(error, "%s: the disc has no ISO 9660 volume, so it has no program",
                       disc->path);
    bool has_settings = ps_iso_find(disc, "SYSTEM.CNF", &entry);
    if (has_settings && !read_settings(heap, disc, &entry, settings, error))
        return false;
    if (ps_iso_find(disc, settings->path, &entry) && !entry.is_folder)
        return read_whole(heap, disc, &entry, program, error);
    if (has_settings)
        return RT_FAIL(error, "%s: SYSTEM.CNF boots `%s`, which is not on the disc", disc->path,
                       settings->path);
    return RT_FAIL(error, "%s: the disc has neither SYSTEM.CNF nor PSX.EXE, so nothing boots",
                   disc->path);
}
