/* Drive 8, as a program sees it over the serial bus: files, the directory, blocks and the error
 * channel of a write-protected disk. There is no 1541 behind it, so it answers at once, and cannot
 * run code. From the 1541 User's Guide, and Peter Schepers' descriptions of the files. */
#ifndef RT_MACHINES_C64_DRIVE_H
#define RT_MACHINES_C64_DRIVE_H

#include "core/clock.h"
#include "core/file.h"

typedef struct c64 c64;

enum { C64_NAME_BYTES = 16, C64_BLOCK_BYTES = 256, C64_CHANNELS = 16, C64_DRIVE = 8 };
enum { C64_DATA_BYTES = C64_BLOCK_BYTES - 2, C64_MOST_FILES = 512 };

typedef struct c64_file {
    uint8_t name[C64_NAME_BYTES];
    unsigned name_length;
    char kind; /* 'P', 'S', 'U' or 'R' */
    const uint8_t *bytes;
    size_t size;
    const uint8_t *bad_link; /* the track and sector at which its chain breaks, or NULL */
} c64_file;

/* What never changes. A tape or a program by itself is a disk with no blocks. */
typedef struct c64_disk {
    RT_ARRAY(c64_file) files;
    c64_file directory; /* as a BASIC program */
    const uint8_t *blocks, *name;
    unsigned tracks;
} c64_disk;

typedef enum c64_source { C64_CLOSED, C64_FILE, C64_DIRECTORY, C64_BLOCK } c64_source;

typedef struct c64_channel {
    c64_source source;
    uint32_t which; /* file, or offset of the block */
    uint32_t position;
} c64_channel;

/* The serial bus. Lines are bits of CIA 2's port A, set while they are pulled low. */
typedef struct c64_wire {
    uint8_t theirs, pulls; /* the computer's, and the drive's */
    uint8_t phase, looks;
    uint8_t byte, step;
    rt_cycle last_byte_at; /* a talker that has not begun by then means to end */
} c64_wire;

typedef struct c64_drive {
    c64_wire wire;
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
/* Whether it is a disk or a tape by its name or its contents, or a P00. */
bool c64_is_for_drive(const rt_file *file);
/* Any other file is taken for a PRG. */
bool c64_load_disk(rt_heap *heap, const rt_file *file, c64_disk *disk, rt_error *error);
/* `name` is padded, as in a directory. */
c64_file *c64_add_file(rt_heap *heap, c64_disk *disk, const uint8_t *name, char kind);

/* image.c */
bool c64_is_image(const rt_file *file);
void c64_read_image(rt_heap *heap, const rt_file *image, c64_disk *disk);
/* Where a block lies in the image, or -1 if there is no such block. */
int32_t c64_block_offset(const c64_disk *disk, unsigned track, unsigned sector);

/* serial.c. Call after each write to the port, and before each read. */
void c64_run_wire(c64 *board, bool is_read);
/* The port's two inputs, with its other bits set. */
uint8_t c64_wire_levels(const c64 *board);

/* drive.c. Those that return a byte return these bits of the KERNAL's status. */
enum { C64_TIMED_OUT = 0x02, C64_LAST_BYTE = 0x40, C64_ABSENT = 0x80 };
void c64_start_drive(c64_drive *drive);
/* A byte that is sent under attention. */
uint8_t c64_command_drive(c64 *board, uint8_t byte);
uint8_t c64_send_to_drive(c64 *board, uint8_t byte);
uint8_t c64_receive_from_drive(c64 *board, uint8_t *byte);
/* Call as each field ends. */
void c64_check_drive(c64 *board);

#endif
