/* The ISO 9660 file system on a disc, and the SYSTEM.CNF that says what boots from it. */
#ifndef RT_MACHINES_PLAYSTATION_ISO_H
#define RT_MACHINES_PLAYSTATION_ISO_H

#include "machines/playstation/disc.h"

enum { PS_ISO_NAME_BYTES = 40, PS_BOOT_TEXT_BYTES = 128 };

/* A file or a folder. It is plain data. */
typedef struct ps_iso_entry {
    uint32_t sector, size;
    bool is_folder;
    char name[PS_ISO_NAME_BYTES]; /* as recorded, with its ";1" */
} ps_iso_entry;

/* Finds a path such as `\DATA\A.TIM;1`, in any case, with either slash, with or without the version
 * and a leading `cdrom:`. An empty path is the root. */
bool ps_iso_find(const ps_disc *disc, const char *path, ps_iso_entry *entry);
/* The next entry of a folder, passing over `.` and `..`. `*cursor` starts at 0. */
bool ps_iso_next(const ps_disc *disc, const ps_iso_entry *folder, uint32_t *cursor,
                 ps_iso_entry *entry);

typedef struct ps_boot_settings {
    char path[PS_BOOT_TEXT_BYTES], argument[PS_BOOT_TEXT_BYTES];
    uint32_t threads, events, stack;
} ps_boot_settings;

/* Reads SYSTEM.CNF, or takes the defaults and PSX.EXE without one, and then the program itself. */
bool ps_iso_read_boot(rt_heap *heap, const ps_disc *disc, ps_boot_settings *settings,
                      rt_file *program, rt_error *error);

#endif
