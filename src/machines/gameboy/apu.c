/* The sound chip's readable state. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

enum { PULSE1, PULSE2, WAVE, NOISE, CHANNELS };
/* A channel's five registers. */
enum { SWEEP, LENGTH, ENVELOPE, PERIOD, CONTROL, CHANNEL_REGISTERS };
enum {
    TICK_DOTS = 8192,
    TRIGGER = 0x80,
    LENGTH_ON = 0x40,
    POWER = 0x80,
    SUBTRACT = 0x08,
    LOUDER = 0x08,
    SHORT_NOISE = 0x08,
    MAX_PERIOD = 0x7FF,
    ENVELOPE_PACE = 0x07,
    ENVELOPE_TICK = 7,
    STILL_NOISE = 0xE0, /* NR43 from which the noise is not clocked */
    CLOCK_DOTS = 4,
    WAVE_START_DOTS = 6,
};

static uint8_t *registers_of(gameboy *gb, unsigned channel)
{
    return &gb_io(gb)[GB_NR10 + channel * CHANNEL_REGISTERS];
}

static unsigned period_of(const uint8_t *registers)
{
    return (registers[CONTROL] & 7U) << 8 | registers[PERIOD];
}

static rt_cycle step_dots(gameboy *gb, unsigned channel)
{
    const uint8_t *registers = registers_of(gb, channel);
    if (channel != NOISE)
        return (rt_cycle)(MAX_PERIOD + 1 - period_of(registers)) * (channel == WAVE ? 2 : 4);
    rt_cycle divider = registers[PERIOD] & 7;
    return (divider ? divider * 16 : 8) << (registers[PERIOD] >> 4);
}

/* A DMG has no way to read the other channels' waveforms. */
static void advance_waveform(gameboy *gb, unsigned index, rt_cycle time)
{
    static const uint8_t duties[] = {0x80, 0x81, 0xE1, 0x7E};
    gb_channel *channel = &gb->state.apu.channels[index];
    if (!channel->on || channel->next_step > time || (!gb->is_cgb && index != WAVE))
        return;
    rt_cycle dots = step_dots(gb, index);
    uint64_t steps = (time - channel->next_step) / dots + 1;
    channel->next_step += steps * dots;
    if (index != NOISE || gb_io(gb)[GB_NR43] < STILL_NOISE)
        channel->position += steps;
    if (index == WAVE) {
        channel->sample = gb_io(gb)[GB_WAVE + channel->position / 2 % 16];
        gb->state.apu.wave_read = channel->next_step - dots;
    } else {
        channel->sample = duties[registers_of(gb, index)[LENGTH] >> 6] >> channel->position % 8 & 1;
    }
}

/* The period after the sweep's next step. One that overflows stops the channel. */
static unsigned swept_period(gameboy *gb)
{
    gb_apu *apu = &gb->state.apu;
    uint8_t sweep = gb_io(gb)[GB_NR10];
    unsigned change = apu->sweep_period >> (sweep & 7);
    unsigned period = sweep & SUBTRACT ? apu->sweep_period - change : apu->sweep_period + change;
    apu->sweep_subtracted |= (sweep & SUBTRACT) != 0;
    apu->channels[PULSE1].on &= period <= MAX_PERIOD;
    return period;
}

static unsigned sweep_pace(gameboy *gb)
{
    return gb_io(gb)[GB_NR10] >> 4 & 7U;
}

static void tick_sweep(gameboy *gb, rt_cycle time)
{
    gb_apu *apu = &gb->state.apu;
    uint8_t *io = gb_io(gb);
    apu->sweep_timer = (apu->sweep_timer - 1) & 7;
    if (apu->sweep_timer)
        return;
    apu->sweep_timer = sweep_pace(gb);
    if (!apu->sweep_on || !sweep_pace(gb))
        return;
    advance_waveform(gb, PULSE1, time);
    unsigned period = swept_period(gb);
    if (period <= MAX_PERIOD && io[GB_NR10] & 7) {
        apu->sweep_period = period;
        io[GB_NR13] = period & 0xFF;
        io[GB_NR14] = (uint8_t)((io[GB_NR14] & ~7U) | period >> 8);
        swept_period(gb);
    }
}

static inline void tick_length(gameboy *gb, unsigned index, rt_cycle time)
{
    gb_channel *channel = &gb->state.apu.channels[index];
    if (!(registers_of(gb, index)[CONTROL] & LENGTH_ON) || !channel->length || --channel->length)
        return;
    advance_waveform(gb, index, time);
    channel->on = false;
}

static void tick_envelope(gb_channel *channel, uint8_t envelope)
{
    if (!(envelope & ENVELOPE_PACE) || ++channel->envelope_timer < (envelope & ENVELOPE_PACE))
        return;
    channel->envelope_timer = 0;
    if (envelope & LOUDER)
        channel->volume += channel->volume < 15;
    else
        channel->volume -= channel->volume > 0;
}

static void tick(gameboy *gb, rt_cycle time)
{
    gb_apu *apu = &gb->state.apu;
    if (apu->tick % 2 == 0)
        for (unsigned i = 0; i < CHANNELS; i++)
            tick_length(gb, i, time);
    if (apu->tick % 4 == 2)
        tick_sweep(gb, time);
    if (apu->tick == ENVELOPE_TICK && !apu->skips_tick)
        for (unsigned i = 0; i < CHANNELS; i++)
            tick_envelope(&apu->channels[i], registers_of(gb, i)[ENVELOPE]);
    apu->tick = (apu->tick + 1) % 8;
    apu->skips_tick = false;
}

static void catch_up(gameboy *gb)
{
    gb_apu *apu = &gb->state.apu;
    for (; apu->next_tick <= gb->state.now; apu->next_tick += TICK_DOTS)
        if (apu->powered)
            tick(gb, apu->next_tick);
}

/* The one whose fall is a tick. */
static bool div_bit_is_set(const gameboy *gb)
{
    return gb->state.apu.next_tick - gb->state.now <= TICK_DOTS / 2;
}

void gb_apu_before_div_reset(gameboy *gb)
{
    gb_apu *apu = &gb->state.apu;
    catch_up(gb);
    if (apu->powered && div_bit_is_set(gb))
        tick(gb, gb->state.now);
    gb_apu_restart_sequencer(gb);
}

void gb_apu_restart_sequencer(gameboy *gb)
{
    gb->state.apu.next_tick = gb->state.now + TICK_DOTS;
}

void gb_apu_start(gameboy *gb)
{
    /* The boot ROM's chime has died away, but its channel is still on. */
    static const uint8_t pulse1[CHANNEL_REGISTERS] = {0x00, 0x80, 0xF3, 0xC1, 0x07};
    gb_apu *apu = &gb->state.apu;
    memcpy(registers_of(gb, PULSE1), pulse1, sizeof pulse1);
    gb_io(gb)[GB_NR50] = 0x77;
    gb_io(gb)[GB_NR51] = 0xF3;
    apu->powered = apu->channels[PULSE1].on = true;
    apu->next_tick = TICK_DOTS - (0 - gb->state.timer.origin) % TICK_DOTS;
    for (unsigned i = 1; gb->is_cgb && i < 16; i += 2)
        gb_io(gb)[GB_WAVE + i] = 0xFF;
}

/* The byte of wave RAM that an access reaches. While the channel plays it is the byte being
 * played, and on a DMG only at the moment that is fetched. */
static uint8_t *wave_byte(gameboy *gb, unsigned reg)
{
    const gb_apu *apu = &gb->state.apu;
    if (!apu->channels[WAVE].on)
        return &gb_io(gb)[reg];
    advance_waveform(gb, WAVE, gb->state.now);
    if (!gb->is_cgb && apu->wave_read != gb->state.now)
        return NULL;
    return &gb_io(gb)[GB_WAVE + apu->channels[WAVE].position / 2 % 16];
}

/* Brings the shift register up to the channel's position, and returns its lowest bit. */
static bool shift_noise(gameboy *gb)
{
    enum { BITS = 15, LONG_CYCLE = (1 << BITS) - 1, SHORT_CYCLE = 127, STRIDE = BITS - 1 };
    gb_apu *apu = &gb->state.apu;
    bool is_short = gb_io(gb)[GB_NR43] & SHORT_NOISE;
    uint64_t steps = apu->channels[NOISE].position - apu->noise_position;
    /* The short one repeats only when the bits that it began with have gone. */
    if (steps > BITS)
        steps = BITS + (steps - BITS) % (is_short ? SHORT_CYCLE : LONG_CYCLE);
    for (; !is_short && steps >= STRIDE; steps -= STRIDE)
        apu->noise = (uint16_t)((apu->noise ^ apu->noise >> 1 ^ LONG_CYCLE) << 1 & LONG_CYCLE) |
                     apu->noise >> STRIDE;
    unsigned taps = is_short ? 0x4040 : 0x4000;
    for (; steps; steps--) {
        unsigned shifted = apu->noise >> 1;
        apu->noise = (uint16_t)((apu->noise ^ shifted) & 1 ? shifted & ~taps : shifted | taps);
    }
    apu->noise_position = apu->channels[NOISE].position;
    return apu->noise & 1;
}

static unsigned level_of(gameboy *gb, unsigned index)
{
    static const uint8_t wave_shifts[] = {4, 0, 1, 2};
    const gb_channel *channel = &gb->state.apu.channels[index];
    const uint8_t *registers = registers_of(gb, index);
    advance_waveform(gb, index, gb->state.now);
    if (!channel->on)
        return 0;
    if (index == WAVE) {
        unsigned sample = channel->position % 2 ? channel->sample & 15U : channel->sample >> 4U;
        return sample >> wave_shifts[registers[ENVELOPE] >> 5 & 3];
    }
    bool high = index == NOISE ? shift_noise(gb) : channel->sample;
    return high ? channel->volume : 0;
}

uint8_t gb_apu_read(gameboy *gb, unsigned reg)
{
    static const uint8_t unreadable[] = {0x80, 0x3F, 0x00, 0xFF, 0xBF, 0xFF, 0x3F, 0x00,
                                         0xFF, 0xBF, 0x7F, 0xFF, 0x9F, 0xFF, 0xBF, 0xFF,
                                         0xFF, 0x00, 0x00, 0xBF, 0x00, 0x00};
    const gb_apu *apu = &gb->state.apu;
    if (reg < GB_NR52)
        return gb_io(gb)[reg] | unreadable[reg - GB_NR10];
    catch_up(gb);
    if (reg >= GB_PCM12) {
        unsigned low = reg == GB_PCM12 ? PULSE1 : WAVE;
        return (uint8_t)(level_of(gb, low) | level_of(gb, low + 1) << 4);
    }
    if (reg == GB_NR52) {
        unsigned status = apu->powered ? 0xF0 : 0x70;
        for (unsigned i = 0; i < CHANNELS; i++)
            status |= (unsigned)apu->channels[i].on << i;
        return (uint8_t)status;
    }
    const uint8_t *byte = reg >= GB_WAVE ? wave_byte(gb, reg) : NULL;
    return byte ? *byte : 0xFF;
}

static bool dac_on(const uint8_t *registers, unsigned channel)
{
    return channel == WAVE ? registers[SWEEP] & 0x80 : registers[ENVELOPE] & 0xF8;
}

static unsigned full_length(unsigned channel)
{
    return channel == WAVE ? 256 : 64;
}

/* On a DMG, restarting the wave channel as it fetches a sample overwrites the start of its RAM. */
static void corrupt_wave(gameboy *gb)
{
    const gb_channel *channel = &gb->state.apu.channels[WAVE];
    if (gb->is_cgb || !channel->on || channel->next_step != gb->state.now + 2)
        return;
    uint8_t *wave = &gb_io(gb)[GB_WAVE];
    size_t byte = (channel->position + 1) / 2 % 16;
    if (byte < 4)
        wave[0] = wave[byte];
    else
        memcpy(wave, &wave[byte & ~3U], 4);
}

/* By which a channel's first step is late, as SameSuite measures. The others' clock is half the
 * wave's, and starts with the power. */
static rt_cycle start_dots(const gameboy *gb, unsigned index)
{
    const gb_apu *apu = &gb->state.apu;
    if (index == WAVE)
        return WAVE_START_DOTS;
    rt_cycle alignment = (apu->powered_at - gb->state.now) % CLOCK_DOTS;
    bool is_quick = apu->channels[index].on != (index == NOISE);
    return alignment + (is_quick ? CLOCK_DOTS : 2 * CLOCK_DOTS);
}

static void trigger(gameboy *gb, unsigned index)
{
    gb_apu *apu = &gb->state.apu;
    gb_channel *channel = &apu->channels[index];
    const uint8_t *registers = registers_of(gb, index);
    if (index == WAVE)
        corrupt_wave(gb);
    else if (!channel->on)
        channel->sample = 0;
    channel->next_step = gb->state.now + start_dots(gb, index) + step_dots(gb, index);
    channel->on = dac_on(registers, index);
    if (!channel->length)
        channel->length = full_length(index) - (registers[CONTROL] & LENGTH_ON && apu->tick % 2);
    channel->volume = registers[ENVELOPE] >> 4;
    channel->envelope_timer = apu->tick == ENVELOPE_TICK && !apu->skips_tick ? -1 : 0;
    if (index >= WAVE)
        channel->position = 0;
    if (index == NOISE)
        apu->noise_position = apu->noise = 0;
    if (index == PULSE1) {
        apu->sweep_period = period_of(registers);
        apu->sweep_timer = sweep_pace(gb);
        apu->sweep_on = registers[SWEEP] & 0x77;
        apu->sweep_subtracted = false;
        if (registers[SWEEP] & 7)
            swept_period(gb);
    }
}

static void write_channel(gameboy *gb, unsigned index, unsigned reg, uint8_t value)
{
    gb_apu *apu = &gb->state.apu;
    gb_channel *channel = &apu->channels[index];
    uint8_t *registers = registers_of(gb, index);
    /* A DMG's length counters do not lose power. */
    if (reg == LENGTH && (apu->powered || !gb->is_cgb))
        channel->length = full_length(index) - value % full_length(index);
    if (!apu->powered)
        return;
    advance_waveform(gb, index, gb->state.now);
    uint8_t old = registers[reg];
    if (index == NOISE && reg == PERIOD && (old ^ value) & SHORT_NOISE)
        shift_noise(gb);
    if (reg == ENVELOPE && (old & 15) == LOUDER && (value & 15) == LOUDER)
        channel->volume = (channel->volume + 1) & 15;
    registers[reg] = value;
    channel->on &= dac_on(registers, index);
    if (index == PULSE1 && reg == SWEEP && apu->sweep_subtracted && !(value & SUBTRACT))
        channel->on = false;
    if (reg != CONTROL)
        return;
    /* Enabling the counter between two of its ticks clocks it once more. */
    if (!(old & LENGTH_ON) && apu->tick % 2)
        tick_length(gb, index, gb->state.now);
    if (value & TRIGGER)
        trigger(gb, index);
}

static void switch_power(gameboy *gb, bool on)
{
    gb_apu *apu = &gb->state.apu;
    if (on == apu->powered)
        return;
    apu->powered = on;
    apu->powered_at = gb->state.now;
    /* With DIV's bit set, the sequencer's first tick does nothing (SameSuite's
     * div_write_trigger_10). */
    apu->skips_tick = div_bit_is_set(gb);
    apu->tick = apu->skips_tick ? ENVELOPE_TICK : 0;
    apu->sweep_on = false;
    memset(&gb_io(gb)[GB_NR10], 0, GB_NR52 - GB_NR10);
    for (unsigned i = 0; i < CHANNELS; i++)
        apu->channels[i] = (gb_channel){.length = gb->is_cgb ? 0 : apu->channels[i].length};
}

void gb_apu_write(gameboy *gb, unsigned reg, uint8_t value)
{
    catch_up(gb);
    if (reg < GB_NR50) {
        unsigned offset = reg - GB_NR10;
        write_channel(gb, offset / CHANNEL_REGISTERS, offset % CHANNEL_REGISTERS, value);
    } else if (reg == GB_NR52) {
        switch_power(gb, value & POWER);
    } else if (reg >= GB_WAVE) {
        uint8_t *byte = wave_byte(gb, reg);
        if (byte)
            *byte = value;
    } else if (gb->state.apu.powered) {
        gb_io(gb)[reg] = value;
    }
}
