/* As much of the sound chip as a program can read. It makes no samples.
 *
 * Modelled: the registers and their power switch; length counters, sweep and envelopes, and so the
 * channel flags in NR52; wave RAM while its channel plays. These follow Pan Docs' "Audio details"
 * and blargg's dmg_sound and cgb_sound. A Game Boy Color's PCM12 and PCM34 give each channel's
 * level, but not to the M-cycle, and without the envelope's glitches on writes to NRx2.
 *
 * The chip catches up when it is touched. */
#ifndef RT_MACHINES_GAMEBOY_APU_H
#define RT_MACHINES_GAMEBOY_APU_H

#include "core/clock.h"

#include <stdbool.h>

typedef struct gameboy gameboy;

typedef struct gb_channel {
    bool on;
    unsigned length;
    unsigned volume, envelope_timer;
    uint64_t position; /* steps of its waveform */
    rt_cycle next_step;
} gb_channel;

typedef struct gb_apu {
    bool powered;
    rt_cycle next_tick; /* of the 512 Hz sequencer */
    unsigned tick;      /* its number, 0 to 7 */
    gb_channel channels[4];
    bool sweep_on, sweep_subtracted;
    unsigned sweep_timer, sweep_period;
    rt_cycle wave_read; /* when the wave channel last fetched a sample */
    uint16_t noise;
    uint64_t noise_position; /* that `noise` is right for */
} gb_apu;

void gb_apu_start(gameboy *gb);
uint8_t gb_apu_read(gameboy *gb, unsigned reg);
void gb_apu_write(gameboy *gb, unsigned reg, uint8_t value);
void gb_apu_before_div_reset(gameboy *gb);

#endif
