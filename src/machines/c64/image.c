/* Reading D64, D71 and D81 images: where their blocks lie, and the chains that make files. */
#include "machines/c64/drive.h"

#include "core/bytes.h"

enum { ENTRY_KIND = 2, ENTRY_START = 3, ENTRY_NAME = 5, ENTRY_BYTES = 32, IS_CLOSED = 0x80 };
enum { SIDE_TRACKS = 35, MOST_D64_TRACKS = 42, D71_TRACKS = 70, D81_TRACKS = 80, D81_SECTORS = 40 };
enum { MOST_BLOCKS = D81_TRACKS * D81_SECTORS };

/* The directory's track starts with a header. */
typedef struct directory {
    uint8_t start[2];
    unsigned name_at; /* in the header */
} directory;

static directory directory_of(unsigned tracks)
{
    return tracks == D81_TRACKS ? (directory){{40, 3}, 0x04} : (directory){{18, 1}, 0x90};
}

/* The kinds of image are told apart by their number of tracks. */
static unsigned sectors_of(unsigned tracks, unsigned track)
{
    if (tracks == D81_TRACKS)
        return D81_SECTORS;
    track -= tracks == D71_TRACKS && track > SIDE_TRACKS ? SIDE_TRACKS : 0;
    return track <= 17 ? 21 : track <= 24 ? 19 : track <= 30 ? 18 : 17;
}

static size_t blocks_before(unsigned tracks, unsigned track)
{
    size_t blocks = 0;
    while (--track)
        blocks += sectors_of(tracks, track);
    return blocks;
}

/* An image may have a byte of errors for each block. */
static bool has_tracks(const rt_file *file, unsigned tracks)
{
    size_t blocks = blocks_before(tracks, tracks + 1);
    return rt_has_size(file->size, blocks * C64_BLOCK_BYTES) ||
           rt_has_size(file->size, blocks * (C64_BLOCK_BYTES + 1));
}

/* A SAM Coupé's disk has the same size, so the header must link to the directory and name DOS 3. */
static bool is_d81(const rt_file *file)
{
    size_t header = blocks_before(D81_TRACKS, directory_of(D81_TRACKS).start[0]) * C64_BLOCK_BYTES;
    return has_tracks(file, D81_TRACKS) &&
           (rt_has_extension(file, ".d81") || rt_has_text_at(file, header, "\050\003D"));
}

static unsigned tracks_of(const rt_file *file)
{
    for (unsigned tracks = SIDE_TRACKS; tracks <= MOST_D64_TRACKS; tracks++)
        if (has_tracks(file, tracks))
            return tracks;
    return has_tracks(file, D71_TRACKS) ? D71_TRACKS : is_d81(file) ? D81_TRACKS : 0;
}

bool c64_is_image(const rt_file *file)
{
    return tracks_of(file);
}

int32_t c64_block_offset(const c64_disk *disk, unsigned track, unsigned sector)
{
    bool exists = track && track <= disk->tracks && sector < sectors_of(disk->tracks, track);
    return exists ? (int32_t)((blocks_before(disk->tracks, track) + sector) * C64_BLOCK_BYTES) : -1;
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

static void read_chain(rt_heap *heap, const c64_disk *disk, const uint8_t *link, c64_file *file)
{
    bool seen[MOST_BLOCKS] = {false};
    RT_ARRAY(uint8_t) bytes = {0};
    for (const uint8_t *block; (block = follow(disk, link, seen)); link = block) {
        size_t count = block[0] ? C64_DATA_BYTES : RT_MAX(block[1], 1) - 1U;
        RT_RESERVE(heap, bytes, bytes.count + C64_DATA_BYTES);
        memcpy(bytes.items + bytes.count, block + 2, count);
        bytes.count += count;
    }
    file->bytes = bytes.items;
    file->size = bytes.count;
    file->bad_link = link[0] ? link : NULL;
}

void c64_read_image(rt_heap *heap, const rt_file *image, c64_disk *disk)
{
    bool seen[MOST_BLOCKS] = {false};
    disk->blocks = image->bytes;
    disk->tracks = tracks_of(image);
    directory place = directory_of(disk->tracks);
    disk->name = disk->blocks + c64_block_offset(disk, place.start[0], 0) + place.name_at;
    const uint8_t *block = place.start;
    while (disk->files.count < C64_MOST_FILES && (block = follow(disk, block, seen))) {
        for (const uint8_t *entry = block; entry < block + C64_BLOCK_BYTES; entry += ENTRY_BYTES) {
            unsigned kind = entry[ENTRY_KIND] & 7;
            if (entry[ENTRY_KIND] & IS_CLOSED && kind >= 1 && kind <= 4)
                read_chain(heap, disk, &entry[ENTRY_START],
                           c64_add_file(heap, disk, &entry[ENTRY_NAME], " SPUR"[kind]));
        }
    }
}
