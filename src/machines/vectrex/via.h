/* The 6522: its two timers, PB7, the shift register, the handshake lines and the interrupt flags.
 *
 * Nothing ticks. Each function is given the cycle of the access, and catches up to it. The timing
 * is that of real chips, as jsbeeb's VIA tests and VICE-testprogs' VIC20/via* record it. What is on
 * the pins is the caller's business. Inputs are not latched, and only CA1 takes edges from outside.
 */
#ifndef RT_MACHINES_VECTREX_VIA_H
#define RT_MACHINES_VECTREX_VIA_H

#include "core/clock.h"

#include <stdbool.h>

typedef enum via_register {
    VIA_PORT_B,
    VIA_PORT_A,
    VIA_DDR_B,
    VIA_DDR_A,
    VIA_T1_LOW,
    VIA_T1_HIGH,
    VIA_T1_LATCH_LOW,
    VIA_T1_LATCH_HIGH,
    VIA_T2_LOW,
    VIA_T2_HIGH,
    VIA_SHIFT,
    VIA_ACR,
    VIA_PCR,
    VIA_IFR,
    VIA_IER,
    VIA_PORT_A_QUIET, /* with no handshake */
    VIA_REGISTERS
} via_register;

enum {
    VIA_FLAG_CA1 = 0x02,
    VIA_FLAG_SHIFT = 0x04,
    VIA_FLAG_T2 = 0x20,
    VIA_FLAG_T1 = 0x40,
    VIA_FLAG_ANY = 0x80,
};

enum { /* ACR */
       VIA_SHIFT_MODE = 0x1C,
       VIA_SHIFTS_OUT = 0x10,
       VIA_T2_COUNTS_PULSES = 0x20,
       VIA_T1_RUNS_FREE = 0x40,
       VIA_T1_DRIVES_PB7 = 0x80,
};

/* Of CA2 and CB2, in the PCR. */
enum { VIA_HANDSHAKE = 4, VIA_PULSE, VIA_LOW, VIA_HIGH };
enum { VIA_PB6 = 0x40, VIA_PB7 = 0x80 };

/* The gaps between accesses at which some shift registers stall. */
enum { VIA_STALL_GAP = 14, VIA_SHIFT_CYCLES = 18 };

typedef struct via {
    uint8_t orb, ora, ddrb, ddra, acr, pcr, ifr, ier;
    bool ca1, ca2_is_low, cb2_is_low; /* the last two, by a handshake */

    /* A timer is due on the cycle that it reads $FFFF, and sets its flag. */
    rt_cycle t1_due, t1_was_due, t1_flagged;
    uint16_t t1_latch;
    bool t1_armed, pb7;

    rt_cycle t2_due, t2_flagged;
    rt_cycle t2_low_due; /* while its low half clocks the shift register */
    uint16_t t2_pulses;  /* its count, while it counts those */
    uint8_t t2_latch;
    bool t2_armed;

    rt_cycle shift_due, shift_accessed; /* the former is of the next edge of its clock */
    uint8_t shift, edges_left;          /* of the shift clock */
    bool shifted_out;

    /* What differs from unit to unit. */
    uint8_t t1_lag;
    bool stalls;
} via;

void via_reset(via *chip);
/* For the ports, these give what the chip drives, with inputs high. */
uint8_t via_read(via *chip, via_register which, rt_cycle now);
void via_write(via *chip, via_register which, uint8_t value, rt_cycle now);
/* The commonest of those, without the work that they have no need of. */
void via_write_port_a(via *chip, uint8_t value);
void via_write_port_b(via *chip, uint8_t value);
void via_start_t1(via *chip, uint8_t high, rt_cycle now);
uint8_t via_read_port_b(via *chip, rt_cycle now);
uint8_t via_read_flags(via *chip, rt_cycle now);
void via_set_ca1(via *chip, bool level);

/* Brings the flags, PB7 and CB2 up to a cycle. */
void via_catch_up(via *chip, rt_cycle now);
/* No other flag among these is set before then. */
rt_cycle via_next_flag(const via *chip, uint8_t flags);
/* CB2 holds before then. */
rt_cycle via_next_shift(const via *chip);

static inline uint8_t via_port_a(const via *chip)
{
    return chip->ora | (uint8_t)~chip->ddra;
}

/* Without timer 1's part in it. */
static inline uint8_t via_port_b(const via *chip)
{
    return chip->orb | (uint8_t)~chip->ddrb;
}

static inline bool via_control_line(unsigned mode, bool is_shaking)
{
    return mode == VIA_HANDSHAKE ? !is_shaking : mode != VIA_LOW;
}

static inline bool via_ca2(const via *chip)
{
    return via_control_line(chip->pcr >> 1 & 7, chip->ca2_is_low);
}

static inline bool via_cb2(const via *chip)
{
    return chip->acr & VIA_SHIFTS_OUT ? chip->shifted_out
                                      : via_control_line(chip->pcr >> 5, chip->cb2_is_low);
}

#endif
