/* The DMA controller, after psx-spx's "DMA Channels", with times fitted to ps1-tests' dma logs.
 *
 * A transfer moves its data as soon as its device allows, and ends at its modelled time. A burst
 * takes the bus from the processor at once. Any other transfer takes its share in slices, spread
 * over its time. Addresses and counts change only as a transfer ends, and priorities only hold
 * their values. Channel 2's data and time are the GPU's. */
#ifndef RT_MACHINES_PLAYSTATION_DMA_H
#define RT_MACHINES_PLAYSTATION_DMA_H

#include "machines/playstation/reading.h"

typedef enum ps_dma_device {
    PS_DMA_MDEC_IN,
    PS_DMA_MDEC_OUT,
    PS_DMA_GPU,
    PS_DMA_CDROM,
    PS_DMA_SPU,
    PS_DMA_EXPANSION,
    PS_DMA_CLEAR,
    PS_DMA_CHANNELS
} ps_dma_device;

typedef enum ps_dma_mode { PS_DMA_BURST, PS_DMA_BLOCKS, PS_DMA_LIST } ps_dma_mode;

/* A channel's control register. */
enum {
    PS_DMA_FROM_RAM = 1,
    PS_DMA_BACKWARDS = 2,
    PS_DMA_CHOPPED = 1 << 8,
    PS_DMA_BUSY = 1 << 24,
    PS_DMA_FORCED = 1 << 28
};

enum { PS_DMA_ADDRESS_BITS = 0xFFFFFF };
/* Between blocks, and between a list's nodes: the cycles, and those that the processor loses. */
enum { PS_DMA_GAP_CYCLES = 10, PS_DMA_GAP_STOLEN = 4 };

typedef struct ps_dma_channel {
    uint32_t address, count, control; /* MADR, BCR and CHCR */
    bool is_running;
    uint32_t words, moved;
    uint32_t unstolen; /* cycles that the processor has still to lose */
    rt_cycle ends;     /* RT_NEVER while it has words to move */
    rt_cycle due;
} ps_dma_channel;

typedef struct ps_dma {
    ps_dma_channel channels[PS_DMA_CHANNELS];
    uint32_t control, interrupts; /* DPCR and DICR */
} ps_dma;

typedef struct ps_dma_cost {
    uint32_t cycles, stolen;
} ps_dma_cost;

static inline ps_dma_mode ps_dma_mode_of(const ps_dma_channel *channel)
{
    return channel->control >> 9 & 3;
}

/* RAM gives a word a cycle, and takes one more for each 16. */
static inline uint32_t ps_dma_word_cycles(uint32_t words)
{
    return words + (words + 8) / 16;
}

typedef struct ps ps;

void ps_reset_dma(ps *board);
/* Offsets are those of words, from the first channel's registers. */
uint32_t ps_read_dma(const ps_dma *dma, uint32_t offset);
void ps_write_dma(ps *board, uint32_t offset, uint32_t value);
/* Call after a write, and when a device may have come to want a transfer. */
void ps_offer_dma(ps *board);
void ps_run_dma(ps *board, rt_cycle due);
/* Of a burst or blocks, as the channel's registers describe them, if the device takes no time. */
ps_dma_cost ps_dma_bus_cycles(const ps_dma_channel *channel, uint32_t words);
/* Ends a transfer: leaves the registers as it would, and interrupts. */
void ps_dma_finish(ps *board, ps_dma_device device);

#endif
