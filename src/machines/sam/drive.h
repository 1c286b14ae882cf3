/* Drive 1 and its WD1772 controller, after the chip's data sheet.
 *
 * Modelled: every command, the status bits, the motor, the index pulse, and the errors that an EDSK
 * image records. The disk is write-protected, so a command that writes ends at once with that
 * status.
 *
 * Not timed: spinning up, stepping, settling and waiting for a sector take no time, and a byte is
 * ready as soon as the last was taken. Data is lost only when a program leaves a transfer alone for
 * as long as the rest of it would take on a real disk. */
#ifndef RT_MACHINES_SAM_DRIVE_H
#define RT_MACHINES_SAM_DRIVE_H

#include "core/clock.h"
#include "machines/sam/disk.h"

/* Plain data. All zero is reset. */
typedef struct sam_drive {
    rt_cycle busy_until;
    rt_cycle motor_until;
    uint16_t position, length; /* of the transfer, which is over when they are equal */
    uint8_t command, track, sector, data;
    uint8_t errors;         /* the status bits that the command has set */
    uint8_t cylinder, side; /* where the head is */
    uint8_t passing;        /* the sector of the track that was last under it */
    bool steps_out;
} sam_drive;

/* Ports $E0 to $E7. `now` is in T-states, and never goes back. */
uint8_t sam_drive_read(sam_drive *drive, const sam_disk *disk, uint8_t port, rt_cycle now);
void sam_drive_write(sam_drive *drive, const sam_disk *disk, uint8_t port, uint8_t value,
                     rt_cycle now);

#endif
