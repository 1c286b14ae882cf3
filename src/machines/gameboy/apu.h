/* As much of the sound chip as a program can read. It makes no samples.
 *
 * Modelled: the registers and their power switch; length counters, sweep and envelopes, and so the
 * channel flags in NR52; wave RAM while its channel plays. These follow Pan Docs' "Audio details"
 * and blargg's dmg_sound and cgb_sound. A Game Boy Color's PCM12 and PCM34 give each channel's
 * level, with the delays that SameSuite measures; but the noise's divider restarts at a trigger,
 * and the sweep takes no time. Of the glitches of a write to NRx2 there is only the one that all
 * units share, which adds 1 to the volume.
 *
 * Pan Docs' "Audio registers" differs twice from blargg's tests, which are followed: the power
 * switch restarts the sequencer, and the sweep's timer runs on with a pace of 0, as if it were 8.
 *
 * The chip catches up when it is touched. */
#ifndef RT_MACHINES_GAMEBOY_APU_H
#define RT_MACHINES_GAMEBOY_APU_H

#include "core/clock.h"

#include <stdbool.h>

typedef struct gameboy gameboy;

typedef struct gb_channel {
    bool on;
    unsigned length, volume;
    int envelope_timer;
    uint64_t position; /* steps of its waveform */
    uint8_t sample;    /* that the last step fetched: a pulse's bit, or a byte of the wave */
    rt_cycle next_step;
} gb_channel;

typedef struct gb_apu {
    bool powered, skips_tick;
    rt_cycle powered_at;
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
/* The counter is 0 now; ticks that were due since the last access did not happen. */
void gb_apu_restart_sequencer(gameboy *gb);

#endif
