/* VRAM, with the commands that have not been drawn into it yet.
 *
 * Most of what a program draws is covered up before anything reads it. So commands are only logged,
 * in batches. When the log is full it is read backwards: a batch is dropped if later ones write
 * over all of it, and no batch that stays reads it first. What is left is drawn only if it crowds
 * the log, or pixels are wanted. Whoever asks for pixels gets those that drawing at once would
 * give. */
#ifndef RT_PLAYSTATION_GPU_BACKLOG_H
#define RT_PLAYSTATION_GPU_BACKLOG_H

#include "machines/playstation/render.h"

#include <string.h>

enum { PS_BACKLOG_WORDS = 1 << 17, PS_BATCHES = 256, PS_BATCH_WORDS = 1 << 13 };
/* A row of an upload, with its head. */
enum { PS_LONGEST_ENTRY = 3 + PS_VRAM_WIDTH / 2 };

typedef struct ps_batch {
    ps_settings settings; /* at its start */
    ps_box box;           /* holds all that it writes */
    uint32_t start;       /* among the words; it ends where the next starts */
    uint16_t is_clear;    /* it is large and opaque, so likely to hide others */
    uint16_t age;         /* the sweeps that it has survived */
} ps_batch;

typedef struct ps_backlog {
    uint32_t used, batch_count;
    uint32_t limit; /* the last batch takes commands while `used` is below this */
    uint32_t draws_at_once;
    uint64_t drawn; /* commands that have reached the renderer */
    ps_batch batches[PS_BATCHES];
    uint32_t words[PS_BACKLOG_WORDS];
    ps_vram vram;
} ps_backlog;

/* Starts a batch. False if there is to be none, for everything is drawn at once. */
bool ps_backlog_open(ps_backlog *backlog, const ps_settings *settings, bool is_clear);

/* Needed when the settings change other than by a logged command. */
static inline void ps_backlog_close(ps_backlog *backlog)
{
    backlog->limit = 0;
}

void ps_backlog_draw(ps_backlog *backlog, const ps_settings *settings, const uint32_t *words);

/* Takes a command for `ps_render`, that writes only within `box`, which is within VRAM. */
RT_INLINE void ps_backlog_add(ps_backlog *backlog, const ps_settings *settings,
                              const uint32_t *words, unsigned count, ps_box box)
{
    if (RT_UNLIKELY(backlog->used >= backlog->limit) &&
        !ps_backlog_open(backlog, settings, false)) {
        ps_backlog_draw(backlog, settings, words);
        return;
    }
    ps_batch *batch = &backlog->batches[backlog->batch_count - 1];
    batch->box = ps_hull(batch->box, box);
    memcpy(&backlog->words[backlog->used], words, count * sizeof *words);
    backlog->used += count;
}

/* Takes a command that changes a setting. */
RT_INLINE void ps_backlog_note(ps_backlog *backlog, uint32_t word)
{
    if (backlog->used < backlog->limit)
        backlog->words[backlog->used++] = word;
}

/* Makes `vram` right within a box. */
void ps_backlog_settle(ps_backlog *backlog, ps_box box);
/* Makes all of it right, and leaves no trace of what was put off. */
void ps_backlog_empty(ps_backlog *backlog);

#endif
