/* A SAM Coupé disk as its drive sees it, whatever the image's format, and the files on it. */
#ifndef RT_MACHINES_SAM_DISK_H
#define RT_MACHINES_SAM_DISK_H

#include "core/file.h"

enum { SAM_DISK_SIDES = 2, SAM_DISK_CYLINDERS = 84 };
/* The format that every DOS uses. */
enum { SAM_DOS_CYLINDERS = 80, SAM_DOS_SECTORS = 10, SAM_SECTOR_BYTES = 512 };
/* Where the ROM's BOOT finds its sector, puts it and enters it, on a machine with 512K. */
enum { SAM_BOOT_TRACK = 4, SAM_BOOT_PAGE = 29, SAM_BOOT_ENTRY = 0x8009 };

typedef struct sam_sector {
    uint8_t track, side, number, size_code; /* its ID field, which may say anything */
    bool has_bad_id, has_bad_data;          /* their CRCs are wrong */
    bool is_deleted;
    uint16_t stored;      /* how many bytes the image has of it */
    const uint8_t *bytes; /* NULL if it has no data field */
} sam_sector;

typedef struct sam_track {
    const sam_sector *sectors; /* in the order in which they pass the head */
    unsigned count;
} sam_track;

/* Read-only after loading. All zero is no disk. */
typedef struct sam_disk {
    const char *path;
    sam_track tracks[SAM_DISK_CYLINDERS][SAM_DISK_SIDES];
} sam_disk;

/* What can be started without the ROM. */
typedef struct sam_code {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t start; /* page * 16384 + offset; it ends within 512K */
    uint8_t hmpr;
    uint16_t pc;
    char name[12];
    bool is_boot_sector; /* it reads the rest of the program from the disk itself */
} sam_code;

/* disk.c */

bool sam_recognises(const rt_file *file);
/* MGT, SAD, EDSK or SBT, gzipped or not. The disk may point into the file's bytes. */
bool sam_load_disk(rt_heap *heap, const rt_file *file, sam_disk *disk, rt_error *error);

/* directory.c */

/* The first auto-running CODE file named AUTO*, or else a boot sector that is not a DOS's. The
 * error says why there is neither, and leaves the cure to the caller; the code then has a size only
 * if it was found, and is damaged. */
bool sam_find_code(rt_heap *heap, const sam_disk *disk, sam_code *code, rt_error *error);
/* Whether the ROM's BOOT would find a DOS or another boot file. */
bool sam_is_bootable(const sam_disk *disk);
/* Makes the MGT image of a disk that holds an SBT file alone. */
bool sam_format_with_file(rt_heap *heap, const rt_file *file, rt_file *image, rt_error *error);

#endif
