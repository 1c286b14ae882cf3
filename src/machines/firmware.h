/* What a machine says of the firmware that it needs, and what it is then given. */
#ifndef RT_MACHINES_FIRMWARE_H
#define RT_MACHINES_FIRMWARE_H

#include "core/file.h"

enum { RT_MAX_FIRMWARE_PARTS = 3 };

/* One ROM. A file that is not a known image is taken for it by its size and this word in its
 * name. */
typedef struct rt_firmware_part {
    const char *name;
    uint32_t bytes;
    bool mixes;           /* the user's others work without it, or with the free one */
    uint32_t carried_at;  /* unless 0, a known image is also taken from here in a larger file */
    uint32_t short_bytes; /* unless 0, a dump of this size, with only its end, is taken too */
} rt_firmware_part;

typedef struct rt_firmware_image {
    unsigned part;
    uint32_t crc; /* CRC-32 */
    const char *title;
} rt_firmware_image;

typedef struct rt_firmware_needs {
    unsigned part_count;
    rt_firmware_part parts[RT_MAX_FIRMWARE_PARTS]; /* the first names the set */
    const rt_firmware_image *images;               /* the preferred come first */
    unsigned image_count;
    /* Where an emulator keeps them, then NULL: absolute, or below `~`, or relative to the folder
     * of its command. */
    const char *const *emulator_folders;
    const char *emulator;
    const char *free_folder; /* of a free replacement, or NULL */
    const char *stand_in;    /* the title of what the machine has in place of the first, or NULL */
} rt_firmware_needs;

typedef struct rt_firmware {
    const char *title; /* "none" if there is none */
    rt_file parts[RT_MAX_FIRMWARE_PARTS];
} rt_firmware;

#endif
