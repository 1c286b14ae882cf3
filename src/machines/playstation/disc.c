/* Disc images, and their sectors. */
#include "machines/playstation/disc.h"

#include <string.h>

enum { MODE_BYTE = PS_SECTOR_HEADER + 3, SUBMODE_DATA = 0x08, FIRST_VOLUME_SECTOR = 16 };

static const uint8_t sync_pattern[PS_SECTOR_HEADER] = {0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
                                                       0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x00};

static bool is_cue(const rt_file *file)
{
    enum { LARGEST_SHEET = 64 << 10 };
    const char *text = file->size < LARGEST_SHEET ? (const char *)file->bytes : "";
    return rt_same_word(rt_extension(file->path), ".cue") ||
           (strstr(text, "FILE ") && strstr(text, "TRACK 01 MODE"));
}

/* Takes the file for one data track, trying each size of sector for the one that finds a volume. */
static bool load_bare_image(const rt_file *file, ps_disc *disc)
{
    static const uint32_t sizes[] = {PS_SECTOR_BYTES, PS_DATA_BYTES, PS_MODE2_BYTES};
    static const char volume_mark[] = "\1CD001";
    for (size_t i = 0; i < RT_COUNT(sizes); i++) {
        uint32_t count = (uint32_t)RT_MIN(file->size / sizes[i], PS_MAX_SECTORS + 1);
        *disc = (ps_disc){.path = file->path, .track_count = 1, .sector_count = count};
        disc->tracks[0] = (ps_track){
            .end = count, .stored_count = count, .stored_bytes = sizes[i], .bytes = file->bytes};
        const uint8_t *volume = ps_sector_data(disc, FIRST_VOLUME_SECTOR);
        if (volume && memcmp(volume, volume_mark, strlen(volume_mark)) == 0)
            return true;
    }
    return false;
}

bool ps_is_disc(const rt_file *file)
{
    ps_disc disc;
    return is_cue(file) || load_bare_image(file, &disc);
}

bool ps_load_disc(rt_heap *heap, const rt_file *file, ps_disc *disc, rt_error *error)
{
    if (is_cue(file))
        return ps_load_cue(heap, file, disc, error);
    if (!load_bare_image(file, disc))
        return RT_FAIL(error, "%s: not a disc image, for it has no ISO 9660 volume at sector 16",
                       file->path);
    return disc->sector_count <= PS_MAX_SECTORS ||
           RT_FAIL(error, "%s: longer than the 100 minutes that a CD can address", file->path);
}

const ps_track *ps_track_of(const ps_disc *disc, uint32_t sector)
{
    for (unsigned i = 0; i < disc->track_count; i++)
        if (sector < disc->tracks[i].end)
            return &disc->tracks[i];
    return NULL;
}

static const uint8_t *stored_sector(const ps_track *track, uint32_t sector)
{
    if (!track || sector - track->first_stored >= track->stored_count)
        return NULL;
    return track->bytes + (size_t)(sector - track->first_stored) * track->stored_bytes;
}

const uint8_t *ps_sector_data(const ps_disc *disc, uint32_t sector)
{
    const ps_track *track = ps_track_of(disc, sector);
    const uint8_t *stored = stored_sector(track, sector);
    if (!stored || track->is_audio)
        return NULL;
    if (track->stored_bytes == PS_DATA_BYTES)
        return stored;
    if (track->stored_bytes == PS_MODE2_BYTES)
        return stored + (PS_SECTOR_DATA - PS_SECTOR_SUBHEADER);
    return stored + (stored[MODE_BYTE] == 1 ? PS_SECTOR_SUBHEADER : PS_SECTOR_DATA);
}

void ps_write_disc_time(uint32_t sectors, uint8_t time[3])
{
    uint32_t seconds = sectors / PS_SECTORS_A_SECOND;
    time[0] = ps_to_bcd(seconds / 60);
    time[1] = ps_to_bcd(seconds % 60);
    time[2] = ps_to_bcd(sectors % PS_SECTORS_A_SECOND);
}

void ps_read_sector(const ps_disc *disc, uint32_t sector, uint8_t bytes[PS_SECTOR_BYTES])
{
    const ps_track *track = ps_track_of(disc, sector);
    const uint8_t *stored = stored_sector(track, sector);
    if (stored && track->stored_bytes == PS_SECTOR_BYTES) {
        memcpy(bytes, stored, PS_SECTOR_BYTES);
        return;
    }
    memset(bytes, 0, PS_SECTOR_BYTES);
    if (track && track->is_audio)
        return;
    memcpy(bytes, sync_pattern, sizeof sync_pattern);
    ps_write_disc_time(sector + PS_LEAD_IN_SECTORS, bytes + PS_SECTOR_HEADER);
    bytes[MODE_BYTE] = 2;
    bytes[PS_SECTOR_SUBHEADER + 2] = bytes[PS_SECTOR_SUBHEADER + 6] = SUBMODE_DATA;
    if (stored)
        memcpy(bytes +
                   (track->stored_bytes == PS_DATA_BYTES ? PS_SECTOR_DATA : PS_SECTOR_SUBHEADER),
               stored, track->stored_bytes);
}
