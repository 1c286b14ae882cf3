/* A compact disc as the drive sees it, whatever the image's format: BIN/CUE, a bare BIN, or an ISO.
 *
 * Images are mapped, not read, and are no part of the machine's state. Sector 0 is at 00:02:00,
 * where an image starts. The formats follow psx-spx, "CDROM Disk Images CUE/BIN/CDT". */
#ifndef RT_MACHINES_PLAYSTATION_DISC_H
#define RT_MACHINES_PLAYSTATION_DISC_H

#include "core/file.h"

enum {
    PS_MAX_TRACKS = 99,
    PS_SECTORS_A_SECOND = 75,
    PS_LEAD_IN_SECTORS = 2 * PS_SECTORS_A_SECOND,
    PS_MAX_SECTORS = 100 * 60 * PS_SECTORS_A_SECOND - PS_LEAD_IN_SECTORS
};

/* The parts of a mode 2 sector. */
enum {
    PS_SECTOR_HEADER = 12,
    PS_SECTOR_SUBHEADER = 16,
    PS_SECTOR_DATA = 24,
    PS_DATA_BYTES = 2048,
    PS_MODE2_BYTES = 2336, /* all that follows the header */
    PS_SECTOR_BYTES = 2352
};

typedef struct ps_track {
    bool is_audio;
    uint32_t pregap, start, end; /* its index 0, its index 1, and the sector after its last */
    /* The part of it that the image holds. */
    uint32_t first_stored, stored_count;
    uint32_t stored_bytes; /* of each sector: 2,048, 2,336 or 2,352 */
    const uint8_t *bytes;
} ps_track;

/* Read-only after loading. All zero is no disc. */
typedef struct ps_disc {
    const char *path;
    unsigned track_count;
    uint32_t sector_count;
    ps_track tracks[PS_MAX_TRACKS]; /* track 1 first */
    unsigned file_count;
    rt_file files[PS_MAX_TRACKS]; /* that a sheet names; nothing follows their bytes */
} ps_disc;

/* A CUE sheet, or an image with an ISO 9660 volume. */
bool ps_is_disc(const rt_file *file);
/* The disc may point into the file's bytes, which it does not change. */
bool ps_load_disc(rt_heap *heap, const rt_file *file, ps_disc *disc, rt_error *error);

/* The track that holds a sector, its pregap included, or NULL past the last. */
const ps_track *ps_track_of(const ps_disc *disc, uint32_t sector);
/* The 2,048 bytes of a data sector, or NULL if it is audio or the image lacks it. */
const uint8_t *ps_sector_data(const ps_disc *disc, uint32_t sector);
/* A whole sector. Headers that the image lacks are made up; error codes that it lacks are 0. */
void ps_read_sector(const ps_disc *disc, uint32_t sector, uint8_t bytes[PS_SECTOR_BYTES]);

static inline uint8_t ps_to_bcd(unsigned number)
{
    return (uint8_t)(number / 10 * 16 + number % 10);
}

/* A count of sectors as minutes, seconds and sectors, in BCD. */
void ps_write_disc_time(uint32_t sectors, uint8_t time[3]);

/* cue.c */

bool ps_load_cue(rt_heap *heap, const rt_file *file, ps_disc *disc, rt_error *error);

#endif
