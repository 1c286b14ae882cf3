/* The sound processor's registers, transfers and interrupt. */
#include "machines/playstation/spu.h"

#include <string.h>

/* Registers, by halfword. */
enum {
    MAIN_VOLUME = 0xC0,
    KEY_ON = 0xC4,
    KEY_OFF = 0xC6,
    ENDED = 0xCE,
    INTERRUPT_ADDRESS = 0xD2,
    TRANSFER_ADDRESS,
    TRANSFER_FIFO,
    CONTROL,
    TRANSFER_CONTROL,
    STATUS,
    CURRENT_MAIN_VOLUME = 0xDC,
    CURRENT_VOLUMES = 0x100,
    CURRENT_VOLUMES_END = CURRENT_VOLUMES + 2 * PS_SPU_VOICES
};
enum { CONTROL_MODE = 0x3F, CONTROL_INTERRUPT = 0x40, CONTROL_ENABLE = 0x8000 };
enum { TRANSFER_STOP, TRANSFER_BY_HAND, TRANSFER_DMA_WRITE, TRANSFER_DMA_READ };
enum { TYPE_NORMAL = 2, TYPE_REPEAT_2, TYPE_REPEAT_4, TYPE_REPEAT_8, TYPE_CAPTURES = 6 };
enum {
    STATUS_REQUEST = 0x040,
    STATUS_DMA = 0x080,
    STATUS_DMA_WRITE = 0x100,
    STATUS_DMA_READ = 0x200,
    STATUS_BUSY = 0x400,
    STATUS_SECOND_HALF = 0x800
};
enum { HALFWORD_CYCLES = PS_SAMPLE_CYCLES / 24, CAPTURE_SAMPLES = 512, CAPTURE_END = 0x200 };
enum { LOOK_AHEAD_SAMPLES = 1024 };

static rt_cycle cycle_of(uint64_t sample)
{
    return sample == RT_NEVER ? RT_NEVER : sample * PS_SAMPLE_CYCLES;
}

static unsigned transfer_mode(uint16_t control)
{
    return control >> 4 & 3;
}

static unsigned transfer_type(const ps_spu *spu)
{
    return spu->registers[TRANSFER_CONTROL] >> 1 & 7;
}

void ps_spu_start(ps_spu *spu)
{
    memset(spu, 0, sizeof *spu);
    spu->due = RT_NEVER;
    spu->registers[TRANSFER_CONTROL] = TYPE_NORMAL << 1;
}

static void run_main_volumes(ps_spu *spu, uint64_t sample)
{
    for (unsigned side = 0; side < 2 && sample > spu->main_sample; side++)
        ps_sweep(&spu->main_volumes[side], spu->registers[MAIN_VOLUME + side],
                 sample - spu->main_sample);
    spu->main_sample = RT_MAX(spu->main_sample, sample);
}

void ps_spu_catch_up(ps_spu *spu, rt_cycle now)
{
    uint64_t sample = now / PS_SAMPLE_CYCLES;
    for (unsigned i = 0; i < PS_SPU_VOICES; i++)
        ps_voice_run(&spu->voices[i], spu->ram, sample);
    run_main_volumes(spu, sample);
}

static bool is_watching(const ps_spu *spu)
{
    enum { BOTH = CONTROL_ENABLE | CONTROL_INTERRUPT };
    return (spu->registers[CONTROL] & BOTH) == BOTH && !spu->is_requesting;
}

static void request(ps_spu *spu)
{
    spu->interrupts |= is_watching(spu);
    spu->is_requesting |= is_watching(spu);
}

/* Books the next time that a voice or a capture buffer reaches the interrupt address, or else a
 * time to look again. */
static void book(ps_spu *spu, rt_cycle now)
{
    spu->due = RT_NEVER;
    if (!is_watching(spu))
        return;
    ps_spu_catch_up(spu, now);
    uint16_t address = spu->registers[INTERRUPT_ADDRESS];
    uint64_t sample = now / PS_SAMPLE_CYCLES;
    uint64_t horizon = sample + LOOK_AHEAD_SAMPLES;
    uint64_t first = RT_NEVER;
    if (address < CAPTURE_END && transfer_type(spu) & TYPE_CAPTURES)
        first = sample + 1 + (address * 4 - sample - 1) % CAPTURE_SAMPLES;
    for (unsigned i = 0; i < PS_SPU_VOICES; i++) {
        uint64_t reached = ps_voice_reaches(spu->voices[i], spu->ram, address, horizon);
        first = RT_MIN(first, reached);
    }
    spu->will_request = first != RT_NEVER;
    spu->due = cycle_of(RT_MIN(first, horizon));
}

void ps_spu_on_due(ps_spu *spu)
{
    if (spu->will_request)
        request(spu);
    book(spu, spu->due);
}

/* The voice that a register belongs to, or PS_SPU_VOICES. */
static unsigned voice_of(unsigned index)
{
    if (index >= CURRENT_VOLUMES && index < CURRENT_VOLUMES_END)
        return (index - CURRENT_VOLUMES) / 2;
    return RT_MIN(index / PS_VOICE_REGISTERS, PS_SPU_VOICES);
}

void ps_spu_touch(ps_spu *spu, uint32_t offset, rt_cycle now)
{
    unsigned index = offset / 2;
    if (voice_of(index) < PS_SPU_VOICES)
        ps_voice_run(&spu->voices[voice_of(index)], spu->ram, now / PS_SAMPLE_CYCLES);
    else if ((index & ~1U) == ENDED)
        ps_spu_catch_up(spu, now);
    else
        run_main_volumes(spu, now / PS_SAMPLE_CYCLES);
}

static ps_reading read_voice(const ps_spu *spu, unsigned index, uint64_t sample)
{
    ps_voice voice = spu->voices[voice_of(index)];
    ps_voice_run(&voice, spu->ram, sample);
    if (index >= CURRENT_VOLUMES)
        return ps_holding((uint16_t)voice.volumes[index % 2].level, cycle_of(sample + 1));
    index %= PS_VOICE_REGISTERS;
    if (index == PS_VOICE_LEVEL)
        return ps_holding((uint16_t)voice.envelope.level, cycle_of(ps_voice_next_level(&voice)));
    uint64_t changes = index == PS_VOICE_REPEAT ? ps_voice_next_block(&voice) : RT_NEVER;
    return ps_holding(voice.registers[index], cycle_of(changes));
}

static ps_reading read_ended(const ps_spu *spu, unsigned first, uint64_t sample)
{
    ps_reading reading = {.until = RT_NEVER};
    for (unsigned i = first; i < RT_MIN(first + 16, PS_SPU_VOICES); i++) {
        ps_voice voice = spu->voices[i];
        ps_voice_run(&voice, spu->ram, sample);
        reading.value |= (uint32_t)voice.has_ended << (i - first);
        rt_cycle changes = voice.has_ended ? RT_NEVER : cycle_of(ps_voice_next_block(&voice));
        reading.until = RT_MIN(reading.until, changes);
    }
    return reading;
}

static ps_reading read_status(const ps_spu *spu, rt_cycle now)
{
    static const uint16_t requests[] = {[TRANSFER_DMA_WRITE] = STATUS_DMA | STATUS_DMA_WRITE,
                                        [TRANSFER_DMA_READ] = STATUS_DMA | STATUS_DMA_READ};
    enum { HALF_CYCLES = CAPTURE_SAMPLES / 2 * PS_SAMPLE_CYCLES };
    uint16_t mode =
        now < spu->mode_changes ? spu->old_mode : spu->registers[CONTROL] & CONTROL_MODE;
    bool is_second_half = transfer_type(spu) & TYPE_CAPTURES && now / HALF_CYCLES % 2;
    rt_cycle changes = (now / HALF_CYCLES + 1) * HALF_CYCLES;
    if (now < spu->mode_changes)
        changes = RT_MIN(changes, spu->mode_changes);
    if (now < spu->busy_until)
        changes = RT_MIN(changes, spu->busy_until);
    return ps_holding(
        mode | requests[transfer_mode(mode)] | (spu->is_requesting ? STATUS_REQUEST : 0) |
            (now < spu->busy_until ? STATUS_BUSY : 0) | (is_second_half ? STATUS_SECOND_HALF : 0),
        changes);
}

ps_reading ps_spu_read(const ps_spu *spu, uint32_t offset, rt_cycle now)
{
    unsigned index = offset / 2;
    uint64_t sample = now / PS_SAMPLE_CYCLES;
    if (voice_of(index) < PS_SPU_VOICES)
        return read_voice(spu, index, sample);
    if ((index & ~1U) == ENDED)
        return read_ended(spu, index % 2 * 16, sample);
    if (index == STATUS)
        return read_status(spu, now);
    if ((index & ~1U) == CURRENT_MAIN_VOLUME) {
        ps_envelope volume = spu->main_volumes[index % 2];
        ps_sweep(&volume, spu->registers[MAIN_VOLUME + index % 2],
                 sample - RT_MIN(sample, spu->main_sample));
        return ps_holding((uint16_t)volume.level, cycle_of(sample + 1));
    }
    return ps_steady(index < PS_SPU_REGISTERS ? spu->registers[index] : 0xFFFF);
}

/* Which of `count` halfwords stands in for one, under the odd transfer types. */
static uint32_t source_of(unsigned type, uint32_t index, uint32_t count)
{
    switch (type) {
    case TYPE_NORMAL:
        return index;
    case TYPE_REPEAT_2:
        return index & ~1U;
    case TYPE_REPEAT_4:
        return index & ~3U;
    case TYPE_REPEAT_8:
        return RT_MIN(index | 7, count - 1);
    default:
        return RT_MIN(index | (PS_SPU_FIFO_HALFWORDS - 1), count - 1);
    }
}

bool ps_spu_wants_dma(const ps_spu *spu)
{
    return transfer_mode(spu->registers[CONTROL]) >= TRANSFER_DMA_WRITE;
}

rt_cycle ps_spu_transfer(ps_spu *spu, uint8_t *bytes, uint32_t count, bool to_spu, rt_cycle now)
{
    ps_spu_catch_up(spu, now);
    unsigned type = transfer_type(spu);
    uint32_t halfwords = count / 2;
    uint32_t start = spu->transfer_address;
    for (uint32_t i = 0; i < halfwords; i++) {
        uint32_t source = 2 * source_of(type, i, halfwords);
        if (to_spu)
            memcpy(&spu->ram[(start + 2 * i) % PS_SPU_RAM_BYTES], bytes + source, 2);
        else
            memcpy(bytes + 2 * i, &spu->ram[(start + source) % PS_SPU_RAM_BYTES], 2);
    }
    spu->transfer_address = (start + count) % PS_SPU_RAM_BYTES;
    if ((spu->registers[INTERRUPT_ADDRESS] * 8 - start) % PS_SPU_RAM_BYTES < count)
        request(spu);
    book(spu, now);
    spu->busy_until = RT_MAX(spu->busy_until, now) + halfwords * HALFWORD_CYCLES;
    uint32_t in_fifo = to_spu ? RT_MIN(halfwords, PS_SPU_FIFO_HALFWORDS) : 0;
    return spu->busy_until - in_fifo * HALFWORD_CYCLES;
}

static void drain_fifo(ps_spu *spu, rt_cycle now)
{
    uint8_t bytes[sizeof spu->fifo];
    if (transfer_mode(spu->registers[CONTROL]) != TRANSFER_BY_HAND || !spu->fifo_count)
        return;
    for (unsigned i = 0; i < spu->fifo_count; i++) {
        bytes[2 * i] = (uint8_t)spu->fifo[i];
        bytes[2 * i + 1] = (uint8_t)(spu->fifo[i] >> 8);
    }
    ps_spu_transfer(spu, bytes, 2 * spu->fifo_count, true, now);
    spu->fifo_count = 0;
}

static void write_control(ps_spu *spu, uint16_t value, rt_cycle now)
{
    if (now >= spu->mode_changes)
        spu->old_mode = spu->registers[CONTROL] & CONTROL_MODE;
    spu->mode_changes = cycle_of(now / PS_SAMPLE_CYCLES + 1);
    spu->is_requesting &= !!(value & CONTROL_INTERRUPT);
}

static void press_keys(ps_spu *spu, unsigned index, uint32_t keys, rt_cycle now)
{
    for (keys = keys << index % 2 * 16 & ((1U << PS_SPU_VOICES) - 1); keys; keys &= keys - 1) {
        ps_voice *voice = &spu->voices[rt_lowest_bit(keys)];
        ps_voice_run(voice, spu->ram, now / PS_SAMPLE_CYCLES);
        if (index >= KEY_OFF) {
            voice->phase = PS_RELEASE;
            continue;
        }
        ps_voice_key_on(voice, spu->ram);
        if (voice->block == (spu->registers[INTERRUPT_ADDRESS] & ~1))
            request(spu);
    }
}

void ps_spu_write(ps_spu *spu, uint32_t offset, uint16_t value, rt_cycle now)
{
    unsigned index = offset / 2;
    if (index >= PS_SPU_REGISTERS)
        return;
    ps_spu_touch(spu, offset, now);
    if (index < MAIN_VOLUME) {
        ps_voice *voice = &spu->voices[voice_of(index)];
        voice->registers[index % PS_VOICE_REGISTERS] = value;
        if (index % PS_VOICE_REGISTERS == PS_VOICE_LEVEL)
            voice->envelope.level = (int16_t)value;
    } else if (index >= KEY_ON && index < KEY_OFF + 2) {
        press_keys(spu, index, value, now);
    } else if (index == TRANSFER_ADDRESS) {
        spu->transfer_address = value * 8U;
    } else if (index == TRANSFER_FIFO && spu->fifo_count < PS_SPU_FIFO_HALFWORDS) {
        spu->fifo[spu->fifo_count++] = value;
    } else if (index == CONTROL) {
        write_control(spu, value, now);
    }
    spu->registers[index] = value;
    drain_fifo(spu, now);
    book(spu, now);
}
