/* A voice's way through its blocks, its envelope and its volumes. */
#include "machines/playstation/spu.h"

enum { BLOCK_ENDS = 1, BLOCK_REPEATS = 2, BLOCK_STARTS_LOOP = 4 };
enum { BLOCK_PROGRESS = 28 << 12, BLOCK_UNITS = 2, HIGHEST_PITCH = 0x4000 };
enum { STEP_COUNT = 0x8000, LOUD = 0x6000 };

typedef struct slope {
    unsigned shift, step;
    bool is_exponential, falls, is_inverted, is_frozen;
    int goal; /* it ends on reaching or passing this */
} slope;

typedef struct stride {
    int change;
    unsigned increment; /* of the counter, each sample */
} stride;

/* A rate is a shift, then a step of two bits. With all bits set it never moves. */
static slope slope_at(unsigned rate, bool is_exponential, bool falls)
{
    return (slope){.shift = rate >> 2,
                   .step = rate & 3,
                   .is_exponential = is_exponential,
                   .falls = falls,
                   .is_frozen = rate == 0x7F,
                   .goal = falls ? 0 : INT16_MAX};
}

static stride stride_at(const slope *rule, int level)
{
    int change = 7 - (int)rule->step;
    if (rule->falls != rule->is_inverted)
        change = ~change;
    change *= 1 << (11 - RT_MIN(rule->shift, 11));
    unsigned increment = STEP_COUNT >> (RT_MAX(rule->shift, 11) - 11);
    if (rule->is_exponential && rule->falls) {
        change = change * level >> 15;
    } else if (rule->is_exponential && level > LOUD) {
        int slower_counter = rule->shift < 10 ? 0 : rule->shift == 10 ? 1 : 2;
        change >>= 2 - slower_counter;
        increment >>= slower_counter;
    }
    return (stride){change, RT_MAX(increment, 1)};
}

static bool has_arrived(const slope *rule, int level)
{
    return rule->falls != rule->is_inverted ? level <= rule->goal : level >= rule->goal;
}

static uint64_t samples_to_step(const ps_envelope *envelope, stride next)
{
    return (STEP_COUNT - envelope->counter + next.increment - 1) / next.increment;
}

/* Returns the samples that were left when it reached its goal. */
static uint64_t follow(ps_envelope *envelope, const slope *rule, uint64_t samples)
{
    while (samples && !rule->is_frozen && !has_arrived(rule, envelope->level)) {
        stride next = stride_at(rule, envelope->level);
        uint64_t needed = samples_to_step(envelope, next);
        if (samples < needed) {
            envelope->counter += samples * next.increment;
            return 0;
        }
        samples -= needed;
        envelope->counter = 0;
        int low = rule->falls && !rule->is_inverted ? 0 : INT16_MIN;
        int high = rule->falls && rule->is_inverted ? 0 : INT16_MAX;
        envelope->level = (int16_t)RT_MIN(RT_MAX(envelope->level + next.change, low), high);
    }
    return samples;
}

void ps_sweep(ps_envelope *volume, uint16_t setting, uint64_t samples)
{
    enum { SWEEPS = 0x8000, EXPONENTIAL = 0x4000, FALLS = 0x2000, INVERTED = 0x1000 };
    if (!(setting & SWEEPS)) {
        if (samples)
            *volume = (ps_envelope){.level = (int16_t)(setting << 1)};
        return;
    }
    slope rule = slope_at(setting & 0x7F, setting & EXPONENTIAL, setting & FALLS);
    rule.is_inverted = setting & INVERTED && !(rule.falls && rule.is_exponential);
    if (rule.is_inverted && !rule.falls)
        rule.goal = INT16_MIN;
    follow(volume, &rule, samples);
}

static slope slope_of(const ps_voice *voice)
{
    unsigned first = voice->registers[PS_VOICE_ATTACK_DECAY];
    unsigned second = voice->registers[PS_VOICE_SUSTAIN_RELEASE];
    slope rule;
    switch (voice->phase) {
    case PS_ATTACK:
        return slope_at(first >> 8 & 0x7F, first & 0x8000, false);
    case PS_SUSTAIN:
        return slope_at(second >> 6 & 0x7F, second & 0x8000, second & 0x4000);
    case PS_DECAY:
        rule = slope_at((first >> 4 & 0xF) << 2, true, true);
        rule.goal = (int)((first & 0xF) + 1) * 0x800;
        return rule;
    default:
        rule = slope_at((second & 0x1F) << 2, second & 0x20, true);
        rule.is_frozen = rule.shift == 0x1F;
        return rule;
    }
}

static void run_envelope(ps_voice *voice, uint64_t samples)
{
    for (;; voice->phase++) {
        slope rule = slope_of(voice);
        samples = follow(&voice->envelope, &rule, samples);
        if (voice->phase == PS_SUSTAIN || voice->phase == PS_RELEASE ||
            !has_arrived(&rule, voice->envelope.level))
            return;
    }
}

static unsigned pitch_of(const ps_voice *voice)
{
    return RT_MIN(voice->registers[PS_VOICE_PITCH], HIGHEST_PITCH);
}

static void enter_block(ps_voice *voice, const uint8_t *ram, uint16_t block)
{
    voice->block = block;
    voice->block_flags = ram[block * 8 + 1];
    if (voice->block_flags & BLOCK_STARTS_LOOP)
        voice->registers[PS_VOICE_REPEAT] = block;
}

void ps_voice_key_on(ps_voice *voice, const uint8_t *ram)
{
    voice->phase = PS_ATTACK;
    voice->envelope = (ps_envelope){0};
    voice->progress = 0;
    voice->has_ended = false;
    enter_block(voice, ram, voice->registers[PS_VOICE_START] & ~1);
}

uint64_t ps_voice_next_block(const ps_voice *voice)
{
    unsigned pitch = pitch_of(voice);
    return pitch ? voice->sample + (BLOCK_PROGRESS - voice->progress + pitch - 1) / pitch
                 : RT_NEVER;
}

/* Moves to the next block, at the time that it starts. Returns whether that mutes the voice. */
static bool leave_block(ps_voice *voice, const uint8_t *ram, uint64_t time)
{
    uint8_t flags = voice->block_flags;
    voice->progress += (uint32_t)(time - voice->sample) * pitch_of(voice) - BLOCK_PROGRESS;
    voice->sample = time;
    voice->has_ended |= flags & BLOCK_ENDS;
    enter_block(voice, ram,
                flags & BLOCK_ENDS ? voice->registers[PS_VOICE_REPEAT] & ~1
                                   : (uint16_t)(voice->block + BLOCK_UNITS));
    return (flags & (BLOCK_ENDS | BLOCK_REPEATS)) == BLOCK_ENDS;
}

void ps_voice_run(ps_voice *voice, const uint8_t *ram, uint64_t until)
{
    if (until <= voice->sample)
        return;
    uint64_t samples = until - voice->sample;
    bool is_muted = false;
    for (uint64_t next = 0; (next = ps_voice_next_block(voice)) <= until;) {
        uint16_t block = voice->block;
        uint8_t flags = voice->block_flags;
        is_muted |= leave_block(voice, ram, next);
        /* Silent voices are parked on a block that repeats itself. */
        if (voice->block == block && voice->block_flags == flags)
            break;
    }
    voice->progress =
        (voice->progress + (until - voice->sample) * pitch_of(voice)) % BLOCK_PROGRESS;
    voice->sample = until;
    if (is_muted) {
        voice->phase = PS_RELEASE;
        voice->envelope = (ps_envelope){0};
    }
    if (voice->phase != PS_RELEASE || voice->envelope.level)
        run_envelope(voice, samples);
    for (unsigned side = 0; side < 2; side++)
        ps_sweep(&voice->volumes[side], voice->registers[PS_VOICE_VOLUME + side], samples);
}

uint64_t ps_voice_next_level(const ps_voice *voice)
{
    slope rule = slope_of(voice);
    int level = voice->envelope.level;
    if (voice->phase == PS_RELEASE && !level)
        return RT_NEVER;
    uint64_t next_block = ps_voice_next_block(voice);
    if (has_arrived(&rule, level))
        return voice->phase == PS_SUSTAIN ? next_block : voice->sample + 1;
    if (rule.is_frozen)
        return next_block;
    uint64_t next_step = voice->sample + samples_to_step(&voice->envelope, stride_at(&rule, level));
    return RT_MIN(next_block, next_step);
}

uint64_t ps_voice_reaches(ps_voice voice, const uint8_t *ram, uint16_t address, uint64_t horizon)
{
    for (uint64_t next = 0; (next = ps_voice_next_block(&voice)) <= horizon;) {
        leave_block(&voice, ram, next);
        if (voice.block == (address & ~1))
            return next;
    }
    return RT_NEVER;
}
