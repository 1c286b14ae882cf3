/* Reading MGT, SAD, EDSK and SBT files, gzipped or not. */
#include "machines/sam/disk.h"
#include "core/bytes.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { MGT_BYTES = SAM_DOS_CYLINDERS * SAM_DISK_SIDES * SAM_DOS_SECTORS * SAM_SECTOR_BYTES };
enum { LARGEST_IMAGE_BYTES = 4 << 20, SMALLEST_SECTOR_BYTES = 128, LARGEST_SIZE_CODE = 3 };

static const char sad_signature[] = "Aley's disk backup";
static const char edsk_signature[] = "EXTENDED";

/* Whether the name ends in `extension`, or in that and `.gz`. */
static bool is_named(const rt_file *file, const char *extension)
{
    const char *end = rt_extension(file->path);
    if (!rt_same_word(end, ".gz"))
        return rt_same_word(end, extension);
    char before[sizeof ".mgt"] = "";
    if ((size_t)(end - file->path) >= sizeof before - 1)
        memcpy(before, end - (sizeof before - 1), sizeof before - 1);
    return rt_same_word(before, extension);
}

/* gzip */

static bool is_gzipped(const rt_file *file)
{
    enum { SHORTEST_BYTES = 18 };
    return file->size >= SHORTEST_BYTES && rt_starts_with(file, "\x1F\x8B\x08");
}

/* As the file's last four bytes give it. */
static size_t unpacked_size(const rt_file *file)
{
    return rt_little_32(file->bytes + file->size - 4);
}

static bool unpack(rt_heap *heap, rt_file *file, rt_error *error)
{
    uint8_t *bytes = rt_resize(heap, NULL, LARGEST_IMAGE_BYTES + 1, 1);
    z_stream stream = {.next_in = file->bytes,
                       .avail_in = (uInt)file->size,
                       .next_out = bytes,
                       .avail_out = LARGEST_IMAGE_BYTES};
    enum { WITH_GZIP_HEADER = 16 };
    if (inflateInit2(&stream, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK)
        return RT_FAIL(error, "%s: there is no memory to unpack it in", file->path);
    int outcome = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (outcome != Z_STREAM_END)
        return RT_FAIL(error, "%s: %s", file->path,
                       outcome != Z_BUF_ERROR ? "damaged: gzip's data does not unpack"
                       : stream.avail_out     ? "truncated: gzip's data ends early"
                                              : "not a disk image: it unpacks to over 4 MiB");
    bytes[stream.total_out] = 0;
    file->size = stream.total_out;
    file->bytes = rt_resize(heap, bytes, file->size + 1, 1);
    return true;
}

/* MGT and SAD: the sectors' bytes and nothing else, a track at a time. */

static sam_track plain_track(rt_heap *heap, const uint8_t *bytes, unsigned cylinder, unsigned side,
                             unsigned count, unsigned size_code)
{
    sam_sector *sectors = RT_NEW(heap, sam_sector, count);
    unsigned size = SMALLEST_SECTOR_BYTES << size_code;
    for (unsigned i = 0; i < count; i++)
        sectors[i] = (sam_sector){.track = (uint8_t)cylinder,
                                  .side = (uint8_t)side,
                                  .number = (uint8_t)(i + 1),
                                  .size_code = (uint8_t)size_code,
                                  .stored = (uint16_t)size,
                                  .bytes = bytes + i * size};
    return (sam_track){sectors, count};
}

/* The sides alternate. */
static bool read_mgt(rt_heap *heap, const rt_file *image, sam_disk *disk, rt_error *error)
{
    enum { SIZE_CODE = 2 };
    if (!rt_has_size(image->size, MGT_BYTES))
        return RT_FAIL(error, "%s: %s: it has %zu bytes, and an MGT image has 819,200", image->path,
                       image->size < MGT_BYTES ? "truncated, or not a SAM Coupé disk"
                                               : "not a SAM Coupé disk",
                       image->size);
    const uint8_t *bytes = image->bytes;
    for (unsigned cylinder = 0; cylinder < SAM_DOS_CYLINDERS; cylinder++) {
        for (unsigned side = 0; side < SAM_DISK_SIDES; side++) {
            disk->tracks[cylinder][side] =
                plain_track(heap, bytes, cylinder, side, SAM_DOS_SECTORS, SIZE_CODE);
            bytes += SAM_DOS_SECTORS * SAM_SECTOR_BYTES;
        }
    }
    return true;
}

enum { SAD_GEOMETRY = 18, SAD_HEADER_BYTES = 22, SAD_SIZE_UNIT = 64 };

/* One whole side comes before the other. Some tools leave the header of a normal disk blank. */
static bool read_sad(rt_heap *heap, const rt_file *image, sam_disk *disk, rt_error *error)
{
    static const uint8_t normal[] = {SAM_DISK_SIDES, SAM_DOS_CYLINDERS, SAM_DOS_SECTORS,
                                     SAM_SECTOR_BYTES / SAD_SIZE_UNIT};
    if (image->size < SAD_HEADER_BYTES)
        return RT_FAIL(error, "%s: truncated: it ends within its SAD header", image->path);
    const uint8_t *shape =
        rt_starts_with(image, sad_signature) ? &image->bytes[SAD_GEOMETRY] : normal;
    unsigned sides = shape[0], cylinders = shape[1], count = shape[2];
    unsigned size = shape[3] * SAD_SIZE_UNIT, size_code = 0;
    while (size_code < LARGEST_SIZE_CODE && (unsigned)SMALLEST_SECTOR_BYTES << size_code != size)
        size_code++;
    if (!sides || sides > SAM_DISK_SIDES || !cylinders || cylinders > SAM_DISK_CYLINDERS ||
        !count || (unsigned)SMALLEST_SECTOR_BYTES << size_code != size)
        return RT_FAIL(error,
                       "%s: damaged: no disk has %u sides of %u tracks of %u sectors of %u bytes",
                       image->path, sides, cylinders, count, size);
    size_t needed = SAD_HEADER_BYTES + (size_t)sides * cylinders * count * size;
    if (image->size < needed)
        return RT_FAIL(error, "%s: truncated: it has %zu bytes, and its SAD header promises %zu",
                       image->path, image->size, needed);
    const uint8_t *bytes = image->bytes + SAD_HEADER_BYTES;
    for (unsigned side = 0; side < sides; side++)
        for (unsigned cylinder = 0; cylinder < cylinders; cylinder++, bytes += count * size)
            disk->tracks[cylinder][side] =
                plain_track(heap, bytes, cylinder, side, count, size_code);
    return true;
}

/* EDSK: each track lists its sectors' ID fields, and the errors that a µPD765 met in them. */

enum { EDSK_CYLINDERS = 0x30, EDSK_SIDES = 0x31, EDSK_TRACK_SIZES = 0x34, EDSK_BLOCK_BYTES = 256 };
enum { TRACK_SECTOR_COUNT = 0x15, TRACK_SECTORS = 0x18 };
enum { SECTOR_STATUS_1 = 4, SECTOR_STATUS_2 = 5, SECTOR_STORED = 6, SECTOR_ENTRY_BYTES = 8 };
enum { ST1_BAD_CRC = 0x20, ST2_NO_DATA = 0x01, ST2_BAD_DATA = 0x20, ST2_DELETED = 0x40 };

static bool read_edsk_track(rt_heap *heap, const uint8_t *bytes, size_t size, sam_track *track)
{
    unsigned count = bytes[TRACK_SECTOR_COUNT];
    size_t list_end = TRACK_SECTORS + count * SECTOR_ENTRY_BYTES;
    size_t offset = (list_end + EDSK_BLOCK_BYTES - 1) / EDSK_BLOCK_BYTES * EDSK_BLOCK_BYTES;
    if (memcmp(bytes, "Track-Info", strlen("Track-Info")) != 0 || offset > size)
        return false;
    sam_sector *sectors = RT_NEW(heap, sam_sector, count);
    for (unsigned i = 0; i < count; i++) {
        const uint8_t *entry = &bytes[TRACK_SECTORS + i * SECTOR_ENTRY_BYTES];
        unsigned stored = rt_little_16(&entry[SECTOR_STORED]), status = entry[SECTOR_STATUS_2];
        if (stored > size - offset)
            return false;
        sectors[i] = (sam_sector){.track = entry[0],
                                  .side = entry[1],
                                  .number = entry[2],
                                  .size_code = entry[3],
                                  .has_bad_id = entry[SECTOR_STATUS_1] & ST1_BAD_CRC &&
                                                !(status & ST2_BAD_DATA),
                                  .has_bad_data = status & ST2_BAD_DATA,
                                  .is_deleted = status & ST2_DELETED,
                                  .stored = (uint16_t)stored,
                                  .bytes = status & ST2_NO_DATA ? NULL : bytes + offset};
        offset += stored;
    }
    *track = (sam_track){sectors, count};
    return true;
}

static bool read_edsk(rt_heap *heap, const rt_file *image, sam_disk *disk, rt_error *error)
{
    if (image->size < EDSK_BLOCK_BYTES)
        return RT_FAIL(error, "%s: truncated: it ends within its EDSK header", image->path);
    unsigned cylinders = image->bytes[EDSK_CYLINDERS], sides = image->bytes[EDSK_SIDES];
    if (!sides || sides > SAM_DISK_SIDES || cylinders > SAM_DISK_CYLINDERS)
        return RT_FAIL(error, "%s: damaged: no disk has %u sides of %u tracks", image->path, sides,
                       cylinders);
    size_t offset = EDSK_BLOCK_BYTES;
    for (unsigned i = 0; i < cylinders * sides; i++) {
        unsigned cylinder = i / sides, side = i % sides;
        size_t size = (size_t)image->bytes[EDSK_TRACK_SIZES + i] * EDSK_BLOCK_BYTES;
        if (size > image->size - offset)
            return RT_FAIL(error, "%s: truncated: it ends within track %u of side %u", image->path,
                           cylinder, side + 1);
        if (size &&
            !read_edsk_track(heap, image->bytes + offset, size, &disk->tracks[cylinder][side]))
            return RT_FAIL(error, "%s: damaged: track %u of side %u has a bad list of sectors",
                           image->path, cylinder, side + 1);
        offset += size;
    }
    return true;
}

bool sam_recognises(const rt_file *file)
{
    static const char *const extensions[] = {".mgt", ".dsk", ".sad", ".sbt"};
    for (size_t i = 0; i < RT_COUNT(extensions); i++)
        if (is_named(file, extensions[i]))
            return true;
    size_t size = is_gzipped(file) ? unpacked_size(file) : file->size;
    /* Commodore's D81, and IMG with its sides apart, have the size of an MGT image. */
    enum { D81_HEADER = 39 * 40 * 256 };
    bool is_other = is_named(file, ".d81") || is_named(file, ".img") ||
                    rt_has_text_at(file, D81_HEADER, "\050\003D");
    bool has_size = rt_has_size(size, MGT_BYTES) && !is_other;
    return has_size || rt_starts_with(file, sad_signature) ||
           rt_starts_with(file, "EXTENDED CPC DSK");
}

bool sam_load_disk(rt_heap *heap, const rt_file *file, sam_disk *disk, rt_error *error)
{
    rt_file image = *file;
    *disk = (sam_disk){.path = file->path};
    if (is_gzipped(&image) && !unpack(heap, &image, error))
        return false;
    if (is_named(file, ".sbt")) {
        rt_file contents = image;
        return sam_format_with_file(heap, &contents, &image, error) &&
               read_mgt(heap, &image, disk, error);
    }
    if (rt_starts_with(&image, edsk_signature))
        return read_edsk(heap, &image, disk, error);
    if (rt_starts_with(&image, sad_signature) || image.size == MGT_BYTES + SAD_HEADER_BYTES)
        return read_sad(heap, &image, disk, error);
    if (is_named(file, ".sad") && image.size != MGT_BYTES)
        return RT_FAIL(error, "%s: not a SAD image: it has no header", file->path);
    return read_mgt(heap, &image, disk, error);
}
