/* The GPU: its two ports, its status, and the time that its commands take.
 *
 * A command is carried out as soon as its last word is sent, and is given the time at which the
 * chip would get to it and finish it. gpu_costs.h has the costs and their sources. Pixels are left
 * to the backlog. The chip is the later one, with 1 MiB of VRAM. Words sent to a full FIFO are
 * kept, where a console would lose them. The beam is video.c's business. */
#ifndef RT_PLAYSTATION_GPU_H
#define RT_PLAYSTATION_GPU_H

#include "core/faults.h"
#include "machines/playstation/gpu_backlog.h"

typedef enum ps_work_kind {
    PS_WORK_FLAT,
    PS_WORK_SHADED,
    PS_WORK_TEXTURED,
    PS_WORK_TILE,
    PS_WORK_SPRITE,
    PS_WORK_LINE,
    PS_WORK_FILL,
    PS_WORK_COPY,
    PS_WORK_UPLOAD,
    PS_WORK_DOWNLOAD,
    PS_WORK_KINDS
} ps_work_kind;

typedef struct ps_work {
    uint64_t count, pixels, cycles;
} ps_work;

/* GP1(08h). */
enum {
    PS_DISPLAY_TALL = 4,
    PS_DISPLAY_PAL = 8,
    PS_DISPLAY_24_BIT = 16,
    PS_DISPLAY_INTERLACED = 32,
    PS_DISPLAY_368 = 64
};

typedef struct ps_display {
    uint32_t mode, is_on;
    ps_point start;                 /* in VRAM */
    uint32_t first_tick, last_tick; /* of the video clock, on a line */
    uint32_t first_line, last_line; /* from the vertical sync; each last is the first left out */
} ps_display;

/* A stretch of drawing in one area. */
typedef struct ps_job {
    ps_box box;
    rt_cycle from, to;
    ps_point shown; /* where the display started when it was sent */
    /* For the machine to fill in: the instruction that sent it, or RT_NOWHERE, and when. */
    rt_location origin;
    rt_beam moment;
} ps_job;

/* A part of a texture page as large as the cache, and which of its 64 blocks are in there. */
typedef struct ps_cached_texture {
    uint64_t blocks;
    uint64_t tag;
} ps_cached_texture;

typedef struct ps_transfer {
    ps_box box;
    uint32_t x, y; /* the next pixel, from the box's corner */
    uint32_t words_left;
    uint32_t fraction; /* of a cycle */
} ps_transfer;

enum { PS_JOBS = 32, PS_CACHED_TEXTURES = 4, PS_FIFO_WORDS = 16 };

typedef struct ps_gpu {
    rt_cycle taken_at;   /* the last command leaves the FIFO */
    rt_cycle busy_until; /* and is done */
    ps_settings settings;
    uint32_t is_midway; /* through a command, a polyline or an upload */
    uint32_t palette_tag;
    ps_box palette; /* where the cached one came from, or empty */
    ps_cached_texture textures[PS_CACHED_TEXTURES];
    uint32_t next_texture;

    uint32_t command[PS_LONGEST_COMMAND], command_words, is_in_polyline;
    ps_transfer upload, download;
    uint32_t row[PS_LONGEST_ENTRY];
    uint32_t queued_words; /* that the processor has put in the FIFO */
    uint32_t answer;       /* GPUREAD */
    uint32_t area_words[2];
    uint32_t direction, has_upper_bank, upper_bank;
    rt_cycle readable_at;  /* a download's first word */
    rt_cycle interrupt_at; /* or RT_NEVER */
    ps_display display;

    /* For the machine, which empties them. */
    uint32_t busy_kinds; /* a bit for each that has work */
    uint32_t job_count;
    rt_cycle job_open_until;
    ps_job jobs[PS_JOBS];
    ps_work work[PS_WORK_KINDS];

    ps_backlog backlog;
} ps_gpu;

/* The state must be all zeros. */
void ps_gpu_power_on(ps_gpu *gpu);

/* GP0: any number of words, which are all there at `now`. */
void ps_gpu_send(ps_gpu *gpu, const uint32_t *words, size_t count, rt_cycle now);
/* GP0, from the processor. */
void ps_gpu_write(ps_gpu *gpu, uint32_t word, rt_cycle now);
/* GP1. */
void ps_gpu_control(ps_gpu *gpu, uint32_t word, rt_cycle now);
/* GPUREAD. */
uint32_t ps_gpu_read(ps_gpu *gpu, rt_cycle now);
/* GPUSTAT, but for bits 13 and 31, which follow the beam. Lowers `until` to when it changes. */
uint32_t ps_gpu_status(const ps_gpu *gpu, rt_cycle now, rt_cycle *until);

/* Tells which lines an interlaced picture is showing, as in `ps_settings`. */
void ps_gpu_show_lines(ps_gpu *gpu, unsigned lines);

/* For gpu.c: ends an upload where it has got to, and forgets what the caches hold. */
void ps_gpu_abandon(ps_gpu *gpu);

#endif
