/* Reading D64, T64 and PRG files. */
#include "machines/c64/drive.h"

#include <string.h>

enum { DIRECTORY_TRACK = 18, ENTRY_BYTES = 32, PADDING = 0xA0, DATA_BYTES = C64_BLOCK_BYTES - 2 };
enum { ENTRY_KIND = 2, ENTRY_START = 3, ENTRY_NAME = 5, IS_CLOSED = 0x80, DISK_NAME = 0x90 };
enum {
    TAPE_SLOTS = 0x22,
    TAPE_HEADER_BYTES = 0x40,
    TAPE_START = 2,
    TAPE_END = 4,
    TAPE_OFFSET = 8,
    TAPE_NAME = 16
};

static unsigned little_endian(const uint8_t *bytes)
{
    return bytes[0] | (unsigned)bytes[1] << 8;
}

static c64_file *add_file(rt_heap *heap, c64_disk *disk, const uint8_t *name, char kind)
{
    c64_file *file = RT_PUSH(heap, disk->files);
    *file = (c64_file){.kind = kind};
    memcpy(file->name, name, C64_NAME_BYTES);
    while (file->name_length < C64_NAME_BYTES && name[file->name_length] != PADDING)
        file->name_length++;
    return file;
}

/* D64 */

static unsigned sectors_of(unsigned track)
{
    return track <= 17 ? 21 : track <= 24 ? 19 : track <= 30 ? 18 : 17;
}

static unsigned blocks_before(unsigned track)
{
    unsigned blocks = 0;
    while (--track)
        blocks += sectors_of(track);
    return blocks;
}

/* An image may have a byte of errors for each block. */
static unsigned tracks_of(const rt_file *file)
{
    for (unsigned tracks = 35; tracks <= 42; tracks++) {
        size_t blocks = blocks_before(tracks + 1);
        if (file->size == blocks * C64_BLOCK_BYTES || file->size == blocks * (C64_BLOCK_BYTES + 1))
            return tracks;
    }
    return 0;
}

bool c64_is_d64(const rt_file *file)
{
    return tracks_of(file);
}

int32_t c64_block_offset(const c64_disk *disk, unsigned track, unsigned sector)
{
    bool exists = track && track <= disk->tracks && sector < sectors_of(track);
    return exists ? (int32_t)((blocks_before(track) + sector) * C64_BLOCK_BYTES) : -1;
}

/* The block that a link names, unless it is not there or has been `seen`. */
static const uint8_t *follow(const c64_disk *disk, const uint8_t *link, bool *seen)
{
    int32_t offset = c64_block_offset(disk, link[0], link[1]);
    if (offset < 0 || seen[offset / C64_BLOCK_BYTES])
        return NULL;
    seen[offset / C64_BLOCK_BYTES] = true;
    return disk->blocks + offset;
}

enum { MOST_BLOCKS = 802, MOST_FILES = 512 };

static void read_chain(rt_heap *heap, const c64_disk *disk, const uint8_t *link, c64_file *file)
{
    bool seen[MOST_BLOCKS] = {false};
    RT_ARRAY(uint8_t) bytes = {0};
    while ((link = follow(disk, link, seen))) {
        size_t count = link[0] ? DATA_BYTES : RT_MAX(link[1], 1) - 1U;
        RT_RESERVE(heap, bytes, bytes.count + DATA_BYTES);
        memcpy(bytes.items + bytes.count, link + 2, count);
        bytes.count += count;
    }
    file->bytes = bytes.items;
    file->size = bytes.count;
}

static void read_d64(rt_heap *heap, const rt_file *image, c64_disk *disk)
{
    bool seen[MOST_BLOCKS] = {false};
    disk->blocks = image->bytes;
    disk->tracks = tracks_of(image);
    const uint8_t *block = (const uint8_t[]){DIRECTORY_TRACK, 1};
    while (disk->files.count < MOST_FILES && (block = follow(disk, block, seen))) {
        for (const uint8_t *entry = block; entry < block + C64_BLOCK_BYTES; entry += ENTRY_BYTES) {
            unsigned kind = entry[ENTRY_KIND] & 7;
            if (entry[ENTRY_KIND] & IS_CLOSED && kind >= 1 && kind <= 4)
                read_chain(heap, disk, &entry[ENTRY_START],
                           add_file(heap, disk, &entry[ENTRY_NAME], " SPUR"[kind]));
        }
    }
}

/* T64 */

bool c64_is_t64(const rt_file *file)
{
    const char *text = (const char *)file->bytes;
    return file->size >= TAPE_HEADER_BYTES &&
           (strncmp(text, "C64 tape", 8) == 0 || strncmp(text, "C64S tape", 9) == 0);
}

static size_t offset_of(const uint8_t *entry)
{
    return little_endian(&entry[TAPE_OFFSET]) | (size_t)little_endian(&entry[TAPE_OFFSET + 2])
                                                    << 16;
}

/* Many tapes have wrong end addresses, so a file also ends where the next one starts. */
static void read_t64(rt_heap *heap, const rt_file *image, c64_disk *disk)
{
    size_t slots = RT_MIN(RT_MAX(little_endian(&image->bytes[TAPE_SLOTS]), 1), MOST_FILES);
    const uint8_t *first = &image->bytes[TAPE_HEADER_BYTES];
    const uint8_t *last =
        first + RT_MIN(slots, (image->size - TAPE_HEADER_BYTES) / ENTRY_BYTES) * ENTRY_BYTES;
    for (const uint8_t *entry = first; entry < last; entry += ENTRY_BYTES) {
        size_t offset = offset_of(entry);
        if (entry[0] != 1 || offset >= image->size)
            continue;
        size_t size = image->size - offset;
        for (const uint8_t *other = first; other < last; other += ENTRY_BYTES)
            size = other[0] && offset_of(other) > offset ? RT_MIN(size, offset_of(other) - offset)
                                                         : size;
        size = RT_MIN(size, (uint16_t)(little_endian(&entry[TAPE_END]) -
                                       little_endian(&entry[TAPE_START]) - 1) +
                                1U);
        uint8_t *bytes = RT_NEW(heap, uint8_t, size + 2);
        memcpy(bytes, &entry[TAPE_START], 2);
        memcpy(bytes + 2, &image->bytes[offset], size);
        c64_file *file = add_file(heap, disk, &entry[TAPE_NAME], 'P');
        while (file->name_length && file->name[file->name_length - 1] == ' ')
            file->name_length--;
        file->bytes = bytes;
        file->size = size + 2;
    }
}

/* The directory */

static void list_files(rt_heap *heap, c64_disk *disk)
{
    enum { LINE_BYTES = 32, LISTING_START = 0x0401 };
    uint8_t *bytes = RT_NEW(heap, uint8_t, (disk->files.count + 3) * LINE_BYTES);
    uint8_t *line = bytes + 2;
    bytes[0] = LISTING_START & 0xFF;
    bytes[1] = LISTING_START >> 8;
    const uint8_t *name =
        disk->blocks ? disk->blocks + c64_block_offset(disk, DIRECTORY_TRACK, 0) + DISK_NAME
                     : (const uint8_t *)"";
    for (size_t i = 0; i < disk->files.count + 2; i++) {
        const c64_file *file = i && i <= disk->files.count ? &disk->files.items[i - 1] : NULL;
        size_t blocks = file ? (file->size + DATA_BYTES - 1) / DATA_BYTES : 0;
        memcpy(line, (uint8_t[]){1, 1, (uint8_t)blocks, (uint8_t)(blocks >> 8)}, 4);
        const char *text =
            !i      ? rt_format(heap, "\x12\"%-16.16s\" 00 2A", name)
            : !file ? "BLOCKS FREE.             "
                    : rt_format(heap, "%*s\"%.*s\"%*s %s  ", 3 - (blocks > 9) - (blocks > 99), "",
                                (int)file->name_length, file->name,
                                (int)(C64_NAME_BYTES - file->name_length), "",
                                file->kind == 'P'   ? "PRG"
                                : file->kind == 'S' ? "SEQ"
                                : file->kind == 'U' ? "USR"
                                                    : "REL");
        line += 5 + snprintf((char *)line + 4, LINE_BYTES - 4, "%s", text);
    }
    disk->directory = (c64_file){.bytes = bytes, .size = (size_t)(line + 2 - bytes)};
}

bool c64_load_disk(rt_heap *heap, const rt_file *file, c64_disk *disk, rt_error *error)
{
    const char *extension = rt_extension(file->path);
    if (c64_is_t64(file)) {
        read_t64(heap, file, disk);
    } else if (c64_is_d64(file)) {
        read_d64(heap, file, disk);
    } else if (rt_same_word(extension, ".d64") || rt_same_word(extension, ".t64")) {
        return RT_FAIL(error, "%s: %s", file->path,
                       rt_same_word(extension, ".d64")
                           ? "not a D64 image: those have 174,848 bytes, or a little more"
                           : "not a T64 image: it has no header");
    } else {
        *RT_PUSH(heap, disk->files) =
            (c64_file){.name = "PROGRAM", .name_length = 7, .kind = 'P', file->bytes, file->size};
    }
    list_files(heap, disk);
    return true;
}
