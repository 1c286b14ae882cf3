/* The SID's readable registers. */
#include "machines/c64/sid.h"
#include "core/bytes.h"

enum { FREQUENCY = 0, PULSE_WIDTH = 2, CONTROL = 4, ATTACK_DECAY, SUSTAIN_RELEASE, VOICE_BYTES };
enum { VOICE_3 = 2 * VOICE_BYTES, PADDLE_X = 0x19, PADDLE_Y, OSCILLATOR_3, ENVELOPE_3 };
enum {
    GATE = 1,
    SYNC = 2,
    RING = 4,
    TEST = 8,
    TRIANGLE = 0x10,
    SAW = 0x20,
    PULSE = 0x40,
    NOISE = 0x80
};
enum {
    TOP_BIT = 1 << 23,
    ALL_BITS = 2 * TOP_BIT - 1,
    NOISE_CLOCK = 1 << 19,
    NOISE_BITS = TOP_BIT - 1
};
enum { RATE_COUNTS = 0x7FFF, NOISE_DELAY = 2 };
/* How long a charge lasts. It differs from chip to chip. */
enum { BUS_HOLD_CYCLES = 0x1D00, NOISE_HOLD_CYCLES = 0x10000, OUTPUT_HOLD_CYCLES = 0x30000 };

void sid_start(c64_sid *sid)
{
    *sid = (c64_sid){.accumulators = {0x555555, 0x555555, 0x555555},
                     .noise = NOISE_BITS - 1,
                     .curve_period = 1,
                     .is_silent = true};
}

/* Oscillators */

static unsigned control_of(const c64_sid *sid, unsigned voice)
{
    return sid->registers[voice * VOICE_BYTES + CONTROL];
}

static unsigned word_at(const c64_sid *sid, unsigned reg)
{
    return rt_little_16(&sid->registers[reg]);
}

static uint32_t step_of(const c64_sid *sid, unsigned voice)
{
    return control_of(sid, voice) & TEST ? 0 : word_at(sid, voice * VOICE_BYTES + FREQUENCY);
}

static const uint8_t noise_taps[] = {0, 2, 5, 9, 11, 14, 18, 20};

/* The waveforms that are switched on, ANDed. The pulse's comparison is a cycle behind. */
static uint8_t waveform(const c64_sid *sid, uint32_t shift_register)
{
    unsigned control = control_of(sid, 2);
    uint32_t phase = sid->accumulators[2];
    uint32_t compared = (phase - step_of(sid, 2)) & ALL_BITS;
    bool falls = (phase ^ (control & RING ? ~sid->accumulators[1] : 0)) & TOP_BIT;
    bool is_high =
        control & TEST || compared >> 12 >= (word_at(sid, VOICE_3 + PULSE_WIDTH) & 0xFFF);
    unsigned noise = 0;
    for (unsigned bit = 0; bit < sizeof noise_taps; bit++)
        noise |= (shift_register >> noise_taps[bit] & 1) << bit;
    unsigned output = control & TRIANGLE ? (falls ? ~phase : phase) >> 15 : 0xFF;
    output &= control & SAW ? phase >> 16 : 0xFF;
    output &= control & PULSE && !is_high ? 0 : 0xFF;
    return (uint8_t)(output & (control & NOISE ? noise : 0xFF));
}

/* With no waveform, the last output stays for a while. The noise shifts some cycles after the edge
 * of its clock, so one that has only just come is undone. */
static uint8_t oscillator(const c64_sid *sid)
{
    if (control_of(sid, 2) < TRIANGLE)
        return sid->time < sid->output_until ? sid->output : 0;
    uint32_t past_edge = (sid->accumulators[2] + NOISE_CLOCK) % (2 * NOISE_CLOCK);
    return waveform(sid, sid->noise >> (past_edge < NOISE_DELAY * step_of(sid, 2)));
}

/* Another waveform pulls the noise's own bits down with the output, which can lock it at 0. */
static bool drains_noise(const c64_sid *sid)
{
    return control_of(sid, 2) >= NOISE + TRIANGLE && sid->noise;
}

static void drain_noise(c64_sid *sid)
{
    unsigned output = waveform(sid, sid->noise);
    for (unsigned bit = 0; bit < sizeof noise_taps; bit++)
        sid->noise &= ~((~output >> bit & 1) << noise_taps[bit]);
}

/* The feedback is of bits 22 and 17, so up to 18 new bits can be made at once. */
static void shift_noise(c64_sid *sid, uint64_t shifts)
{
    for (shifts %= NOISE_BITS; shifts;) {
        unsigned count = (unsigned)RT_MIN(shifts, 18);
        uint32_t fresh =
            (sid->noise >> (23 - count) ^ sid->noise >> (18 - count)) & ((1U << count) - 1);
        sid->noise = (sid->noise << count | fresh) & NOISE_BITS;
        shifts -= count;
    }
}

/* Cycles until the voice before this one resets it. */
static rt_cycle cycles_to_sync(const c64_sid *sid, unsigned voice)
{
    unsigned source = (voice + SID_VOICES - 1) % SID_VOICES;
    uint32_t step = step_of(sid, source);
    if (!(control_of(sid, voice) & SYNC) || !step)
        return RT_NEVER;
    return ((TOP_BIT - 1 - sid->accumulators[source]) & ALL_BITS) / step + 1;
}

static void run_oscillators(c64_sid *sid, rt_cycle cycles)
{
    while (cycles) {
        rt_cycle syncs[SID_VOICES];
        rt_cycle span = RT_MIN(cycles, UINT32_MAX);
        for (unsigned voice = 0; voice < SID_VOICES; voice++) {
            syncs[voice] = cycles_to_sync(sid, voice);
            span = RT_MIN(span, syncs[voice]);
        }
        uint32_t step = step_of(sid, 2);
        if (step && drains_noise(sid)) {
            drain_noise(sid);
            span = RT_MIN(span, NOISE_CLOCK / step);
        }
        shift_noise(sid, ((sid->accumulators[2] + NOISE_CLOCK) % (2 * NOISE_CLOCK) + span * step) /
                             NOISE_CLOCK / 2);
        for (unsigned voice = 0; voice < SID_VOICES; voice++) {
            uint32_t *accumulator = &sid->accumulators[voice];
            *accumulator =
                span == syncs[voice] ? 0 : (*accumulator + span * step_of(sid, voice)) & ALL_BITS;
        }
        cycles -= span;
    }
}

/* The envelope */

static unsigned rate_period(const c64_sid *sid)
{
    static const uint16_t periods[] = {9,   32,  63,   95,   149,  220,   267,   313,
                                       392, 977, 1954, 3126, 3907, 11720, 19532, 31251};
    unsigned rates =
        sid->registers[VOICE_3 + (sid->phase == SID_RELEASE ? SUSTAIN_RELEASE : ATTACK_DECAY)];
    return periods[sid->phase == SID_ATTACK ? rates >> 4 : rates & 15];
}

static bool is_level(const c64_sid *sid)
{
    unsigned sustain = (sid->registers[VOICE_3 + SUSTAIN_RELEASE] >> 4) * 0x11U;
    return sid->is_silent || (sid->phase == SID_DECAY && sid->level == sustain);
}

/* A fall slows down as it passes certain levels, to imitate a curve. */
static void step_envelope(c64_sid *sid)
{
    static const uint8_t bends[][2] = {{255, 1}, {93, 2}, {54, 4}, {26, 8},
                                       {14, 16}, {6, 30}, {0, 1}};
    if (sid->phase != SID_ATTACK && ++sid->curve_count < sid->curve_period)
        return;
    sid->curve_count = 0;
    sid->level += sid->phase == SID_ATTACK ? 1 : -1;
    sid->is_silent = !sid->level;
    if (sid->phase == SID_ATTACK && sid->level == 255)
        sid->phase = SID_DECAY;
    for (unsigned i = 0; i < RT_COUNT(bends); i++)
        sid->curve_period = sid->level == bends[i][0] ? bends[i][1] : sid->curve_period;
}

/* A count that is already past the period goes all the way round. */
static void run_envelope(c64_sid *sid, rt_cycle cycles)
{
    for (;;) {
        unsigned period = rate_period(sid);
        unsigned left = (period + RATE_COUNTS - 1 - sid->rate_count) % RATE_COUNTS + 1;
        if (cycles < left)
            break;
        cycles -= left;
        sid->rate_count = 0;
        if (is_level(sid))
            cycles %= period;
        else
            step_envelope(sid);
    }
    sid->rate_count = (uint16_t)((sid->rate_count + cycles) % RATE_COUNTS);
}

/* Registers */

static void catch_up(c64_sid *sid, rt_cycle now)
{
    run_oscillators(sid, now - sid->time);
    run_envelope(sid, now - sid->time);
    sid->time = now;
    if (control_of(sid, 2) & TEST && now - sid->tested_at >= NOISE_HOLD_CYCLES)
        sid->noise = NOISE_BITS;
}

static uint8_t on_bus(c64_sid *sid, uint8_t value, rt_cycle now)
{
    sid->bus_until = now + BUS_HOLD_CYCLES;
    return sid->bus = value;
}

uint8_t sid_read(c64_sid *sid, unsigned reg, rt_cycle now)
{
    if (reg < PADDLE_X || reg > ENVELOPE_3)
        return now < sid->bus_until ? sid->bus : 0;
    catch_up(sid, now);
    return on_bus(sid,
                  reg <= PADDLE_Y     ? 0xFF
                  : reg == ENVELOPE_3 ? sid->level
                                      : oscillator(sid),
                  now);
}

/* Comes before voice 3's control register takes the value. */
static void change_control(c64_sid *sid, uint8_t value)
{
    unsigned old = control_of(sid, 2);
    if (old >= TRIANGLE) {
        sid->output = oscillator(sid);
        sid->output_until = sid->time + OUTPUT_HOLD_CYCLES;
    }
    if (drains_noise(sid))
        drain_noise(sid);
    if ((old ^ value) & GATE) {
        sid->phase = value & GATE ? SID_ATTACK : SID_RELEASE;
        sid->is_silent &= !(value & GATE);
    }
    if (value & ~old & TEST)
        sid->tested_at = sid->time;
    /* Leaving the test state shifts the noise once, with its top bit taken as set. */
    if (old & ~value & TEST)
        sid->noise = (sid->noise << 1 | (~sid->noise >> 17 & 1)) & NOISE_BITS;
}

void sid_write(c64_sid *sid, unsigned reg, uint8_t value, rt_cycle now)
{
    unsigned changes = sid->registers[reg] ^ on_bus(sid, value, now);
    if (!changes || reg >= SID_VOICES * VOICE_BYTES)
        return;
    unsigned within = reg % VOICE_BYTES;
    if (reg >= VOICE_3 || (within == CONTROL ? changes & (SYNC | TEST) : within < PULSE_WIDTH))
        catch_up(sid, now);
    if (reg == VOICE_3 + CONTROL)
        change_control(sid, value);
    sid->registers[reg] = value;
    if (within == CONTROL && value & TEST)
        sid->accumulators[reg / VOICE_BYTES] = 0;
}
