/* What a program can read of the SID: voice 3's oscillator and envelope, the paddles (none are
 * plugged in), and the last byte on its bus. No sound is made.
 *
 * From the 6581's data sheet, and VICE-testprogs' SID tests. Waveforms that are switched on
 * together are ANDed, as the data sheet says, which only approaches what the chip does. The
 * envelope follows its gate at once, where the chip takes two or three cycles. */
#ifndef RT_MACHINES_C64_SID_H
#define RT_MACHINES_C64_SID_H

#include "core/clock.h"

#include <stdbool.h>

enum { SID_REGISTERS = 32, SID_VOICES = 3 };

typedef enum sid_phase { SID_RELEASE, SID_ATTACK, SID_DECAY } sid_phase;

typedef struct c64_sid {
    rt_cycle time;
    uint8_t registers[SID_REGISTERS];
    uint32_t accumulators[SID_VOICES];
    uint32_t noise;
    rt_cycle tested_at; /* when voice 3's test bit was set */
    uint8_t output;     /* of voice 3, when it last had a waveform */
    rt_cycle output_until;
    sid_phase phase;
    bool is_silent; /* the level has come to 0, and stays there until the next attack */
    uint8_t level;
    uint16_t rate_count;
    uint8_t curve_count, curve_period;
    uint8_t bus;
    rt_cycle bus_until;
} c64_sid;

void sid_start(c64_sid *sid);
uint8_t sid_read(c64_sid *sid, unsigned reg, rt_cycle now);
void sid_write(c64_sid *sid, unsigned reg, uint8_t value, rt_cycle now);

#endif
