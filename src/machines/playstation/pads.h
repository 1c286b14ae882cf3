/* The two serial ports, after psx-spx's "Serial Interfaces" and "Controllers and Memory Cards".
 *
 * The first has a digital pad in port 1; port 2 and both memory card slots are empty. The second,
 * the link port, sends into a cable that never answers. A byte takes the time that the baud rate
 * gives it. The delay before a pad's acknowledge is a guess, and the baud timer reads 0. */
#ifndef RT_MACHINES_PLAYSTATION_PADS_H
#define RT_MACHINES_PLAYSTATION_PADS_H

#include "machines/playstation/reading.h"

enum { PS_SERIAL_FIFO_BYTES = 8, PS_PAD_BUTTON_COUNT = 14 };

typedef struct ps_serial {
    rt_cycle due;
    rt_cycle byte_ends, acknowledge_starts; /* each RT_NEVER if none is coming */
    rt_cycle acknowledge_ends;
    uint16_t mode, control, baud;
    uint16_t held;    /* the pad's buttons, as its protocol orders them */
    uint8_t pad_step; /* how many bytes the pad has exchanged since it was selected */
    uint8_t sending, waiting;
    uint8_t received[PS_SERIAL_FIFO_BYTES], received_count;
    bool is_link, has_waiting, is_requesting;
    bool interrupts; /* a request has begun, which the caller passes on and clears */
} ps_serial;

void ps_serial_start(ps_serial *port, bool is_link);
/* The bits are in the order of the machine's buttons. */
void ps_pads_hold(ps_serial *port, uint32_t buttons);
/* Runs the event that is `due`. */
void ps_serial_on_due(ps_serial *port);
/* Offsets are those of halfwords, from the port's first register. */
ps_reading ps_serial_read(const ps_serial *port, uint32_t offset, rt_cycle now);
void ps_serial_take(ps_serial *port);
void ps_serial_write(ps_serial *port, uint32_t offset, uint16_t value, rt_cycle now);

#endif
