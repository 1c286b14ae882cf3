/* The macroblock decoder, after psx-spx's "Macroblock Decoder".
 *
 * Its FIFOs and status follow ps1-tests' mdec/step-by-step-log: input is taken a full FIFO at a
 * time, and one block is read ahead while another waits to go out. The console's rounding is not
 * known, so a few values differ from its by one. The time that a block takes is a guess. */
#ifndef RT_MACHINES_PLAYSTATION_MDEC_H
#define RT_MACHINES_PLAYSTATION_MDEC_H

#include "machines/playstation/reading.h"

enum { PS_BLOCK_VALUES = 64, PS_MDEC_INPUT_HALFWORDS = 64, PS_MDEC_OUTPUT_WORDS = 128 };

/* A block, as its run-length codes are read. */
typedef struct ps_mdec_block {
    int16_t coefficients[PS_BLOCK_VALUES]; /* in halves */
    uint8_t position, scale;
    bool has_begun, is_whole;
} ps_mdec_block;

typedef struct ps_mdec_tables {
    uint8_t quantisers[2 * PS_BLOCK_VALUES]; /* for brightness, then for colour */
    int16_t cosines[PS_BLOCK_VALUES];
} ps_mdec_tables;

typedef struct ps_mdec {
    rt_cycle ready;   /* when it has finished the blocks that it has been given */
    uint32_t unready; /* how many of the last words of the output are there only then */
    uint32_t command, control;
    uint32_t words_left, words_taken;
    uint16_t shown_count;
    uint16_t input[PS_MDEC_INPUT_HALFWORDS];
    uint8_t input_count, input_read;
    bool is_draining;
    uint8_t blocks_done; /* of this macroblock, which has Cr, Cb and four of Y */
    ps_mdec_block block;
    int16_t colours[2][PS_BLOCK_VALUES];
    uint32_t output[PS_MDEC_OUTPUT_WORDS], output_count;
    ps_mdec_tables tables;
} ps_mdec;

/* mdec.c */

ps_reading ps_mdec_read(const ps_mdec *mdec, uint32_t offset, rt_cycle now);
void ps_mdec_write(ps_mdec *mdec, uint32_t offset, uint32_t value, rt_cycle now);
/* Removes a word of output. */
uint32_t ps_mdec_take(ps_mdec *mdec, rt_cycle now);
bool ps_mdec_wants_input(const ps_mdec *mdec);
bool ps_mdec_offers_output(const ps_mdec *mdec);
/* By how many words DMA moves the next one, to join four blocks into rows of 16 pixels. */
int ps_mdec_displacement(const ps_mdec *mdec);

/* mdec_pixels.c */

typedef enum ps_mdec_depth {
    PS_MDEC_4_BIT,
    PS_MDEC_8_BIT,
    PS_MDEC_24_BIT,
    PS_MDEC_15_BIT
} ps_mdec_depth;

static inline ps_mdec_depth ps_mdec_depth_of(uint32_t command)
{
    return command >> 27 & 3;
}

unsigned ps_mdec_block_words(uint32_t command);
void ps_mdec_add_code(ps_mdec_block *block, const uint8_t *quantisers, uint16_t code);
void ps_mdec_transform(const ps_mdec_block *block, const int16_t *cosines, int16_t *values);
/* Makes the words of one block, which in colour is a quarter of the macroblock. */
void ps_mdec_paint(const ps_mdec *mdec, const int16_t *brightness, unsigned quarter,
                   uint32_t *words);

#endif
