/* What is in drive 8: a disk image, a T64 or a program by itself; and its directory. */
#include "machines/c64/drive.h"

#include "core/bytes.h"

enum { PADDING = 0xA0, P00_HEADER_BYTES = 26 };
enum {
    TAPE_SLOTS = 0x22,
    TAPE_HEADER_BYTES = 0x40,
    ENTRY_BYTES = 32,
    TAPE_START = 2,
    TAPE_END = 4,
    TAPE_OFFSET = 8,
    TAPE_NAME = 16
};

c64_file *c64_add_file(rt_heap *heap, c64_disk *disk, const uint8_t *name, char kind)
{
    c64_file *file = RT_PUSH(heap, disk->files);
    *file = (c64_file){.kind = kind};
    memcpy(file->name, name, C64_NAME_BYTES);
    while (file->name_length < C64_NAME_BYTES && name[file->name_length] != PADDING)
        file->name_length++;
    return file;
}

/* T64 */

static bool is_t64(const rt_file *file)
{
    return file->size >= TAPE_HEADER_BYTES &&
           (rt_starts_with(file, "C64 tape") || rt_starts_with(file, "C64S tape"));
}

static size_t offset_of(const uint8_t *entry)
{
    return rt_little_32(&entry[TAPE_OFFSET]);
}

/* One old converter gave every file the same end. */
static size_t stated_size(const uint8_t *entry)
{
    enum { CONV64_END = 0xC3C6 };
    unsigned end = rt_little_16(&entry[TAPE_END]);
    return (uint16_t)((end == CONV64_END ? 0 : end) - rt_little_16(&entry[TAPE_START]) - 1) + 1U;
}

/* Many tapes have wrong end addresses, so a file also ends where the next one starts. */
static void read_t64(rt_heap *heap, const rt_file *image, c64_disk *disk)
{
    size_t slots = RT_MIN(RT_MAX(rt_little_16(&image->bytes[TAPE_SLOTS]), 1), C64_MOST_FILES);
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
        size = RT_MIN(size, stated_size(entry));
        uint8_t *bytes = RT_NEW(heap, uint8_t, size + 2);
        memcpy(bytes, &entry[TAPE_START], 2);
        memcpy(bytes + 2, &image->bytes[offset], size);
        c64_file *file = c64_add_file(heap, disk, &entry[TAPE_NAME], 'P');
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
    const uint8_t *name = disk->name ? disk->name : (const uint8_t *)"";
    for (size_t i = 0; i < disk->files.count + 2; i++) {
        const c64_file *file = i && i <= disk->files.count ? &disk->files.items[i - 1] : NULL;
        size_t blocks = file ? (file->size + C64_DATA_BYTES - 1) / C64_DATA_BYTES : 0;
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

static bool is_p00(const rt_file *file)
{
    return file->size >= P00_HEADER_BYTES && rt_starts_with(file, "C64File") &&
           !file->bytes[strlen("C64File")];
}

/* Why a file that is no disk or tape of ours is no program either, or NULL. */
static const char *objection_to(const rt_file *file)
{
    if (rt_starts_with(file, "GCR-15"))
        return "a G64 image needs a 1541, which is not modelled; give a D64";
    if (rt_starts_with(file, "C64-TAPE-RAW"))
        return "a TAP image needs the tape deck, which is not modelled; give a PRG or a T64";
    return rt_has_extension(file, ".d64")
               ? "not a D64 image: those have 174,848 bytes, or a little more"
           : rt_has_extension(file, ".d71") ? "not a D71 image: those have 349,696 bytes"
           : rt_has_extension(file, ".d81") ? "not a D81 image: those have 819,200 bytes"
           : rt_has_extension(file, ".t64") ? "not a T64 image: it has no header"
                                            : NULL;
}

bool c64_is_for_drive(const rt_file *file)
{
    return is_t64(file) || c64_is_image(file) || is_p00(file) || objection_to(file);
}

bool c64_load_disk(rt_heap *heap, const rt_file *file, c64_disk *disk, rt_error *error)
{
    if (is_t64(file)) {
        read_t64(heap, file, disk);
    } else if (c64_is_image(file)) {
        c64_read_image(heap, file, disk);
    } else if (objection_to(file)) {
        return RT_FAIL(error, "%s: %s", file->path, objection_to(file));
    } else {
        size_t header = is_p00(file) ? P00_HEADER_BYTES : 0;
        *RT_PUSH(heap, disk->files) = (c64_file){.name = "PROGRAM",
                                                 .name_length = 7,
                                                 .kind = 'P',
                                                 .bytes = file->bytes + header,
                                                 .size = file->size - header};
    }
    list_files(heap, disk);
    return true;
}
