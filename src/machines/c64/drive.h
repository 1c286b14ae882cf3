/* Drive 8, as a program sees it through the KERNAL: files, the directory, blocks and the error
 * channel of a write-protected disk. There is no 1541 behind it, so it answers at once, and cannot
 * run code. From the 1541 User's Guide, and Peter Schepers' descriptions of D64 and T64. */
#ifndef RT_MACHINES_C64_DRIVE_H
#define RT_MACHINES_C64_DRIVE_H

#include "core/clock.h"
#include "core/file.h"

typedef struct c64 c64;

enum { C64_NAME_BYTES = 16, C64_BLOCK_BYTES = 256, C64_CHANNELS = 16, C64_DRIVE = 8 };

typedef struct c64_file {
    uint8_t name[C64_NAME_BYTES];
    unsigned name_length;
    char kind; /* 'P', 'S', 'U' or 'R' */
    const uint8_t *bytes;
    size_t size;
} c64_file;

/* What never changes. A tape or a program by itself is a disk with no blocks. */
typedef struct c64_disk {
    RT_ARRAY(c64_file) files;
    c64_file directory; /* as a BASIC program */
    const uint8_t *blocks;
    unsigned tracks;
} c64_disk;

typedef enum c64_source { C64_CLOSED, C64_FILE, C64_DIRECTORY, C64_BLOCK } c64_source;

typedef struct c64_channel {
    c64_source source;
    uint32_t which; /* file, or offset of the block */
    uint32_t position;
} c64_channel;

typedef struct c64_drive {
    bool listens, talks, is_opening;
    uint8_t channel;
    uint8_t text[64]; /* a name or a command, as it arrives */
    unsigned text_length;
    c64_channel channels[C64_CHANNELS];
    char reply[48];
    unsigned reply_length, reply_position;
    rt_cycle sent_code; /* when it was told to run some, if it has not been spoken to since; or 0 */
} c64_drive;

/* disk.c */
bool c64_is_d64(const rt_file *file);
bool c64_is_t64(const rt_file *file);
/* Of either of those, or else of a PRG. */
bool c64_load_disk(rt_heap *heap, const rt_file *file, c64_disk *disk, rt_error *error);
/* Where a block lies in the image, or -1 if there is no such block. */
int32_t c64_block_offset(const c64_disk *disk, unsigned track, unsigned sector);

/* drive.c. Those that return a byte return bits for the KERNAL's status. */
void c64_start_drive(c64_drive *drive);
/* A byte that is sent under attention. */
uint8_t c64_command_drive(c64 *board, uint8_t byte);
uint8_t c64_send_to_drive(c64 *board, uint8_t byte);
uint8_t c64_receive_from_drive(c64 *board, uint8_t *byte);
/* Call as each field ends. */
void c64_check_drive(c64 *board);

#endif
