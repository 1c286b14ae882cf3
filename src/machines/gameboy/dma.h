/* OAM DMA, and the Game Boy Color's DMA to VRAM.
 *
 * OAM DMA holds OAM and the bus that it reads for 160 M-cycles, after one of setting up, as
 * mooneye's oam_dma tests measure. Its bytes are copied when it ends: until then nothing can read
 * them or change their source. The PPU goes on seeing the old OAM meanwhile.
 *
 * VRAM DMA takes 32 dots for 16 bytes, and an M-cycle to start (Pan Docs, "CGB Registers"). It
 * takes the bus between instructions, where the hardware can do so within one. Its target counts
 * in 16 bits, and it stops when that overflows. After it is cancelled, HDMA5 reads as the length
 * that was written then, as SameSuite shows, and not as what was left. */
#ifndef RT_MACHINES_GAMEBOY_DMA_H
#define RT_MACHINES_GAMEBOY_DMA_H

#include "core/clock.h"
#include "core/place.h"

#include <stdbool.h>

typedef struct gameboy gameboy;

typedef struct gb_oam_dma {
    bool active;
    uint16_t source;
    rt_cycle held_from; /* earlier than `start` if it took over from another transfer */
    rt_cycle start;
} gb_oam_dma;

typedef struct gb_hdma {
    bool active;     /* a block each HBlank */
    unsigned due;    /* blocks to copy before the next instruction */
    unsigned blocks; /* that are left */
    uint16_t source, target;
    rt_location started_by;
    rt_cycle slept_through; /* the last HBlank that found the processor halted */
} gb_hdma;

void gb_oam_dma_start(gameboy *gb, uint8_t page);
void gb_oam_dma_on_end(gameboy *gb, rt_cycle time);
/* Whether the transfer keeps the processor from this address now. */
bool gb_oam_dma_holds(const gameboy *gb, uint16_t address);
/* What a read of such an address returns. */
uint8_t gb_oam_dma_bus_value(gameboy *gb, uint16_t address);

uint8_t gb_hdma_read(const gameboy *gb);
void gb_hdma_write(gameboy *gb, unsigned reg, uint8_t value);
void gb_hdma_on_hblank(gameboy *gb, rt_cycle time);
/* A halt holds the transfer up, but not for an HBlank that is still going on. */
void gb_hdma_on_wake(gameboy *gb);
/* Copies the blocks that are due, while the processor stands still. */
void gb_hdma_transfer(gameboy *gb);

#endif
