/* The sound processor, as far as a program can read it, after psx-spx's "Sound Processing Unit".
 *
 * Voices follow their blocks' flags, envelopes and sweeps step, and the interrupt address is
 * watched, all when they are touched. No sample is made: so the capture and reverb areas are not
 * written, reverb raises no interrupt, and a modulated voice keeps its own pitch. Sound RAM takes
 * 24 halfwords a sample, as a logic analyser has shown. */
#ifndef RT_MACHINES_PLAYSTATION_SPU_H
#define RT_MACHINES_PLAYSTATION_SPU_H

#include "machines/playstation/reading.h"

enum {
    PS_SPU_VOICES = 24,
    PS_SPU_RAM_BYTES = 512 << 10,
    PS_SPU_REGISTERS = 0x140,
    PS_SPU_FIFO_HALFWORDS = 32,
    PS_SAMPLE_CYCLES = 768
};

typedef struct ps_envelope {
    int16_t level;
    uint16_t counter;
} ps_envelope;

typedef enum ps_voice_phase { PS_RELEASE, PS_ATTACK, PS_DECAY, PS_SUSTAIN } ps_voice_phase;

/* A voice's registers, by halfword. */
enum {
    PS_VOICE_VOLUME, /* left, then right */
    PS_VOICE_PITCH = 2,
    PS_VOICE_START,
    PS_VOICE_ATTACK_DECAY,
    PS_VOICE_SUSTAIN_RELEASE,
    PS_VOICE_LEVEL,
    PS_VOICE_REPEAT,
    PS_VOICE_REGISTERS
};

typedef struct ps_voice {
    uint64_t sample;   /* the time that the rest is right for */
    uint32_t progress; /* through its block, in 4,096ths of a sample */
    ps_voice_phase phase;
    uint16_t registers[PS_VOICE_REGISTERS];
    uint16_t block; /* addresses count 8 bytes */
    ps_envelope envelope, volumes[2];
    uint8_t block_flags;
    bool has_ended;
} ps_voice;

typedef struct ps_spu {
    rt_cycle due;
    rt_cycle mode_changes, busy_until;
    uint64_t main_sample; /* the time that the main volumes are right for */
    ps_voice voices[PS_SPU_VOICES];
    ps_envelope main_volumes[2];
    uint32_t transfer_address;
    uint16_t old_mode;
    uint16_t registers[PS_SPU_REGISTERS];
    uint16_t fifo[PS_SPU_FIFO_HALFWORDS];
    uint8_t fifo_count;
    bool is_requesting;
    bool will_request; /* when it is next due */
    bool interrupts;   /* a request has begun, which the caller passes on and clears */
    uint8_t ram[PS_SPU_RAM_BYTES];
} ps_spu;

/* spu.c. Offsets are those of halfwords, from the first voice's registers. */

void ps_spu_start(ps_spu *spu);
void ps_spu_catch_up(ps_spu *spu, rt_cycle now);
/* Runs the event that is `due`. */
void ps_spu_on_due(ps_spu *spu);
/* Catches up as much as a register depends on, which makes reading it cheaper. */
void ps_spu_touch(ps_spu *spu, uint32_t offset, rt_cycle now);
ps_reading ps_spu_read(const ps_spu *spu, uint32_t offset, rt_cycle now);
void ps_spu_write(ps_spu *spu, uint32_t offset, uint16_t value, rt_cycle now);
bool ps_spu_wants_dma(const ps_spu *spu);
/* Moves whole halfwords to or from sound RAM. Returns when the FIFO has passed the last. */
rt_cycle ps_spu_transfer(ps_spu *spu, uint8_t *bytes, uint32_t count, bool to_spu, rt_cycle now);

/* spu_voice.c. Times are in samples. */

void ps_voice_key_on(ps_voice *voice, const uint8_t *ram);
void ps_voice_run(ps_voice *voice, const uint8_t *ram, uint64_t until);
/* Each is RT_NEVER if it never comes. */
uint64_t ps_voice_next_block(const ps_voice *voice);
uint64_t ps_voice_next_level(const ps_voice *voice);
/* When it next starts on the block that holds an address, if that is no later than `horizon`. */
uint64_t ps_voice_reaches(ps_voice voice, const uint8_t *ram, uint16_t address, uint64_t horizon);
/* Follows a volume register, fixed or sweeping. */
void ps_sweep(ps_envelope *volume, uint16_t setting, uint64_t samples);

#endif
