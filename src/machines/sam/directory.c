/* SAMDOS's files, as the Technical Manual gives them: finding the one that starts, and laying one
 * out on an empty disk. */
#include "core/bytes.h"
#include "machines/sam/disk.h"

#include <ctype.h>
#include <string.h>

enum { PAGE_BYTES = 0x4000, PAGES = 32, SECTION_C = 0x8000 };
enum { DIRECTORY_TRACKS = 4, ENTRY_BYTES = 256, NAME_BYTES = 10, SECOND_SIDE = 0x80 };
/* A place in memory, or a length, is a page and then a word. */
enum {
    ENTRY_TYPE = 0,
    ENTRY_NAME = 1,
    ENTRY_SECTOR_COUNT = 11,
    ENTRY_FIRST_SECTOR = 13,
    ENTRY_SECTOR_MAP = 15,
    ENTRY_START = 236,
    ENTRY_LENGTH = 239,
    ENTRY_EXECUTE = 242
};
enum { TYPE_BITS = 0x1F, TYPE_BASIC = 16, TYPE_CODE = 19, NO_PAGE = 0xFF };
/* A file starts with a header, and each of its sectors ends with the next one's track and number.
 */
enum { HEADER_BYTES = 9, DATA_BYTES = SAM_SECTOR_BYTES - 2, BOOT_SIGNATURE = 0x100 };
enum { FILE_SECTORS = (SAM_DOS_CYLINDERS * SAM_DISK_SIDES - DIRECTORY_TRACKS) * SAM_DOS_SECTORS };

/* NULL if it cannot be read. */
static const uint8_t *read_sector(const sam_disk *disk, unsigned track, unsigned number)
{
    unsigned cylinder = track % SECOND_SIDE;
    if (cylinder >= SAM_DISK_CYLINDERS)
        return NULL;
    const sam_track *place = &disk->tracks[cylinder][track / SECOND_SIDE];
    for (unsigned i = 0; i < place->count; i++) {
        const sam_sector *sector = &place->sectors[i];
        if (sector->number == number && sector->track == cylinder && !sector->has_bad_id)
            return sector->stored >= SAM_SECTOR_BYTES && !sector->has_bad_data ? sector->bytes
                                                                               : NULL;
    }
    return NULL;
}

/* The ROM ignores bits 5 and 7 of each letter. */
static bool says_boot(const uint8_t *bytes)
{
    for (unsigned i = 0; i < strlen("BOOT"); i++)
        if ((bytes[i] ^ "BOOT"[i]) & 0x5F)
            return false;
    return true;
}

bool sam_is_bootable(const sam_disk *disk)
{
    const uint8_t *sector = read_sector(disk, SAM_BOOT_TRACK, 1);
    return sector && says_boot(&sector[BOOT_SIGNATURE]);
}

static void copy_name(const uint8_t *entry, char *name)
{
    size_t length = NAME_BYTES;
    while (length && entry[ENTRY_NAME + length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length; i++) {
        uint8_t letter = entry[ENTRY_NAME + i];
        name[i] = letter >= ' ' && letter <= '~' ? (char)letter : '?';
    }
    name[length] = 0;
}

/* In either case. `word` is in capitals. */
static bool name_has(const uint8_t *entry, size_t offset, const char *word)
{
    for (const uint8_t *letter = &entry[ENTRY_NAME + offset]; *word; letter++, word++)
        if (toupper(*letter) != *word)
            return false;
    return true;
}

static bool is_dos(const uint8_t *entry)
{
    for (size_t offset = 0; offset + strlen("DOS") <= NAME_BYTES; offset++)
        if (name_has(entry, offset, "DOS"))
            return true;
    return false;
}

/* The entries that decide what starts; each is the first of its kind, or NULL. */
typedef struct survey {
    const uint8_t *running_code, *named_auto, *boot_file;
} survey;

static survey survey_directory(const sam_disk *disk)
{
    enum { PER_SECTOR = SAM_SECTOR_BYTES / ENTRY_BYTES, PER_TRACK = PER_SECTOR * SAM_DOS_SECTORS };
    survey found = {0};
    for (unsigned i = DIRECTORY_TRACKS * PER_TRACK; i--;) {
        const uint8_t *sector = read_sector(disk, i / PER_TRACK, i % PER_TRACK / PER_SECTOR + 1);
        const uint8_t *entry = sector ? sector + i % PER_SECTOR * ENTRY_BYTES : NULL;
        if (!entry || !entry[ENTRY_TYPE])
            continue;
        if (entry[ENTRY_FIRST_SECTOR] == SAM_BOOT_TRACK && entry[ENTRY_FIRST_SECTOR + 1] == 1)
            found.boot_file = entry;
        if (!name_has(entry, 0, "AUTO"))
            continue;
        found.named_auto = entry;
        if ((entry[ENTRY_TYPE] & TYPE_BITS) == TYPE_CODE && entry[ENTRY_EXECUTE] != NO_PAGE)
            found.running_code = entry;
    }
    return found;
}

/* The execution address is BASIC's, in which page 0 is the ROM. The first four pages are reached
 * with the paging that BASIC has, and any other in section C. */
static void set_entry_point(const uint8_t *entry, sam_code *code)
{
    unsigned page = entry[ENTRY_EXECUTE], offset = rt_little_16(&entry[ENTRY_EXECUTE + 1]);
    bool is_low = page < 4;
    code->hmpr = (uint8_t)(is_low ? 1 : (page - 1) % PAGES);
    code->pc = (uint16_t)((is_low ? page * PAGE_BYTES : SECTION_C) + offset % PAGE_BYTES);
}

static bool read_code(rt_heap *heap, const sam_disk *disk, const uint8_t *entry, sam_code *code,
                      rt_error *error)
{
    copy_name(entry, code->name);
    set_entry_point(entry, code);
    code->start = entry[ENTRY_START] % PAGES * PAGE_BYTES +
                  rt_little_16(&entry[ENTRY_START + 1]) % PAGE_BYTES;
    code->size =
        entry[ENTRY_LENGTH] * PAGE_BYTES + rt_little_16(&entry[ENTRY_LENGTH + 1]) % PAGE_BYTES;
    if (code->start + code->size > PAGES * PAGE_BYTES)
        return RT_FAIL(error, "%s: the %u bytes of `%s`, from page %u, do not fit in 512K",
                       disk->path, code->size, code->name, code->start / PAGE_BYTES);
    size_t size = HEADER_BYTES + code->size;
    uint8_t *bytes = RT_NEW(heap, uint8_t, size);
    const uint8_t *link = &entry[ENTRY_FIRST_SECTOR];
    for (size_t done = 0; done < size; done += DATA_BYTES) {
        const uint8_t *sector = read_sector(disk, link[0], link[1]);
        if (!sector)
            return RT_FAIL(error,
                           "%s: damaged: `%s` goes on at track %u, sector %u, which cannot be read",
                           disk->path, code->name, link[0], link[1]);
        memcpy(bytes + done, sector, RT_MIN(size - done, DATA_BYTES));
        link = sector + DATA_BYTES;
    }
    code->bytes = bytes + HEADER_BYTES;
    return true;
}

bool sam_find_code(rt_heap *heap, const sam_disk *disk, sam_code *code, rt_error *error)
{
    survey found = survey_directory(disk);
    *code = (sam_code){0};
    if (found.running_code)
        return read_code(heap, disk, found.running_code, code, error);
    if (sam_is_bootable(disk) && !(found.boot_file && is_dos(found.boot_file))) {
        *code = (sam_code){.bytes = read_sector(disk, SAM_BOOT_TRACK, 1),
                           .size = SAM_SECTOR_BYTES,
                           .start = SAM_BOOT_PAGE * PAGE_BYTES,
                           .hmpr = SAM_BOOT_PAGE,
                           .pc = SAM_BOOT_ENTRY,
                           .name = "boot sector",
                           .is_boot_sector = true};
        return true;
    }
    if (!found.named_auto)
        return RT_FAIL(error, "%s: it has no auto-running file: none is named AUTO*", disk->path);
    unsigned type = found.named_auto[ENTRY_TYPE] & TYPE_BITS;
    copy_name(found.named_auto, code->name);
    return RT_FAIL(error, "%s: `%s` %s", disk->path, code->name,
                   type == TYPE_BASIC  ? "is a BASIC program"
                   : type == TYPE_CODE ? "has no execution address"
                                       : "is not a CODE file");
}

/* Files fill the first side, then the second. Writes the track and number of their nth sector. */
static void put_link(uint8_t *link, size_t nth)
{
    size_t track = DIRECTORY_TRACKS + nth / SAM_DOS_SECTORS;
    link[0] = (uint8_t)(track % SAM_DOS_CYLINDERS + track / SAM_DOS_CYLINDERS * SECOND_SIDE);
    link[1] = (uint8_t)(nth % SAM_DOS_SECTORS + 1);
}

static uint8_t *sector_in_image(const rt_file *image, const uint8_t *link)
{
    size_t track = link[0] % SECOND_SIDE * SAM_DISK_SIDES + link[0] / SECOND_SIDE;
    return image->bytes + (track * SAM_DOS_SECTORS + link[1] - 1) * SAM_SECTOR_BYTES;
}

/* A file that lacks the ROM's signature becomes auto-running CODE, loaded and entered at 32768. */
bool sam_format_with_file(rt_heap *heap, const rt_file *file, rt_file *image, rt_error *error)
{
    size_t size = HEADER_BYTES + file->size, count = (size + DATA_BYTES - 1) / DATA_BYTES;
    if (!file->size || count > FILE_SECTORS)
        return RT_FAIL(error, "%s: %s", file->path,
                       file->size ? "it is too long to fit on a disk" : "it is empty");
    uint8_t pages = (uint8_t)(file->size / PAGE_BYTES), low = (uint8_t)file->size;
    uint8_t high = (uint8_t)(file->size % PAGE_BYTES >> 8);
    uint8_t *bytes = RT_NEW(heap, uint8_t, count * DATA_BYTES);
    memcpy(bytes, (uint8_t[]){TYPE_CODE, low, high, 0, SECTION_C >> 8, 0, 0, pages, 1},
           HEADER_BYTES);
    memcpy(bytes + HEADER_BYTES, file->bytes, file->size);
    bool boots = says_boot(&bytes[BOOT_SIGNATURE]);

    image->size = SAM_DOS_CYLINDERS * SAM_DISK_SIDES * SAM_DOS_SECTORS * SAM_SECTOR_BYTES;
    uint8_t *entry = image->bytes = RT_NEW(heap, uint8_t, image->size + 1);
    entry[ENTRY_TYPE] = TYPE_CODE;
    for (size_t i = 0; i < NAME_BYTES; i++)
        entry[ENTRY_NAME + i] = (uint8_t)(boots ? "boot      " : "auto      ")[i];
    memcpy(&entry[ENTRY_SECTOR_COUNT], (uint8_t[]){(uint8_t)(count >> 8), (uint8_t)count}, 2);
    memcpy(&entry[ENTRY_START], (uint8_t[]){1, 0, SECTION_C >> 8}, 3);
    memcpy(&entry[ENTRY_LENGTH], (uint8_t[]){pages, low, high}, 3);
    memcpy(&entry[ENTRY_EXECUTE], (uint8_t[]){boots ? NO_PAGE : 2, 0, SECTION_C >> 8}, 3);
    uint8_t *link = &entry[ENTRY_FIRST_SECTOR];
    for (size_t nth = 0; nth < count; nth++) {
        put_link(link, nth);
        entry[ENTRY_SECTOR_MAP + nth / 8] |= (uint8_t)(1 << nth % 8);
        uint8_t *sector = sector_in_image(image, link);
        memcpy(sector, bytes + nth * DATA_BYTES, DATA_BYTES);
        link = sector + DATA_BYTES;
    }
    return true;
}
