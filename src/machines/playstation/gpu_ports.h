/* The GPU on the bus: its two registers, and DMA channel 2. */
#ifndef RT_MACHINES_PLAYSTATION_GPU_PORTS_H
#define RT_MACHINES_PLAYSTATION_GPU_PORTS_H

#include "machines/playstation/video.h"
#include "machines/playstation/waits.h"

enum { PS_GP0 = 0x1F801810, PS_GP1 = 0x1F801814 };

/* Words of RAM that DMA reads together: a packet, a row of empty ones, or part of an image. */
typedef struct ps_parcel {
    uint32_t first_word;
    uint16_t words, stolen;
    uint32_t time; /* from `planned_at` */
} ps_parcel;

enum { PS_PARCELS = 8192 };

/* A transfer is handed to the GPU when it starts, up to a field's worth at a time. Each parcel is
 * given the time at which it would go, and the bus and the rule `dma-race` follow those times. */
typedef struct ps_gpu_dma {
    rt_cycle planned_at, plan_end, due;
    rt_cycle astray_since;    /* when a list began to go round address 0; RT_NEVER if it has not */
    uint64_t words_left;      /* of a transfer in blocks, after the plan */
    uint32_t address, blocks; /* as MADR and BCR have them after the plan */
    uint32_t block_words, control, origin;
    uint32_t is_running, is_all_planned;
    uint32_t count, sent, paid; /* parcels: planned, gone, and stolen from the processor */
    ps_parcel parcels[PS_PARCELS];
} ps_gpu_dma;

/* gpu_ports.c */
ps_reading ps_read_gpu(ps *board, uint32_t address, bool is_peek);
void ps_write_gpu(ps *board, uint32_t address, uint32_t value);
void ps_run_gpu(ps *board, rt_cycle due);
/* Tells the GPU which lines of an interlaced picture are on display. */
void ps_spare_shown_lines(ps *board);
/* Call before the GPU is sent anything, and after it has been. */
void ps_prepare_gpu(ps *board);
void ps_follow_gpu(ps *board, rt_location origin);

/* gpu_dma.c */
void ps_gpu_dma_start(ps *board, uint32_t madr, uint32_t bcr, uint32_t chcr);
void ps_gpu_dma_stop(ps *board);
void ps_run_gpu_dma(ps *board);
/* Sets PS_IN_FLIGHT as the state has it. */
void ps_restore_gpu_dma(ps *board);
/* The running instruction changes these bytes of RAM, or has had a device change them. */
void ps_check_dma_race(ps *board, rt_location location, uint32_t bytes);

#endif
