/* The macroblock decoder's commands, FIFOs and status. */
#include "machines/playstation/mdec.h"

#include <string.h>

enum { DATA = 0 };
enum { DECODE = 1, SET_QUANTISERS, SET_COSINES };
enum { CONTROL_INPUT = 1 << 30, CONTROL_OUTPUT = 1 << 29, CONTROL_RESET_BIT = 31 };
enum {
    STATUS_FORMAT = 0xF << 23,
    STATUS_OUTPUT = 1 << 27,
    STATUS_INPUT = 1 << 28,
    STATUS_BUSY = 1 << 29,
    STATUS_FULL = 1 << 30,
    STATUS_EMPTY_BIT = 31
};
enum { PADDING = 0xFE00, COLOUR_BLOCKS = 2, MACROBLOCK_BLOCKS = 6, SHOWN_CR = 4 };
/* Words of output: above which a block waits, above which Cr is still shown, and above which DMA is
 * asked for. */
enum { OUTPUT_ROOM = 49, CR_ROOM = 41, REQUEST_WORDS = 25 };
enum { BLOCK_CYCLES = 560 };

static bool is_colour(const ps_mdec *mdec)
{
    return ps_mdec_depth_of(mdec->command) >= PS_MDEC_24_BIT;
}

static void finish_block(ps_mdec *mdec, rt_cycle now)
{
    if (now >= mdec->ready)
        mdec->unready = 0;
    mdec->ready = RT_MAX(mdec->ready, now) + BLOCK_CYCLES;
    if (is_colour(mdec) && mdec->blocks_done < COLOUR_BLOCKS) {
        ps_mdec_transform(&mdec->block, mdec->tables.cosines, mdec->colours[mdec->blocks_done]);
    } else {
        int16_t brightness[PS_BLOCK_VALUES];
        uint32_t words[PS_BLOCK_VALUES];
        ps_mdec_transform(&mdec->block, mdec->tables.cosines, brightness);
        ps_mdec_paint(mdec, brightness, mdec->blocks_done - COLOUR_BLOCKS, words);
        unsigned count = ps_mdec_block_words(mdec->command);
        for (unsigned i = 0; i < count; i++)
            mdec->output[(mdec->words_taken + mdec->output_count++) % PS_MDEC_OUTPUT_WORDS] =
                words[i];
        mdec->unready += count;
    }
    mdec->blocks_done = is_colour(mdec) ? (mdec->blocks_done + 1) % MACROBLOCK_BLOCKS : 0;
    memset(&mdec->block, 0, sizeof mdec->block);
}

/* Goes on until the input runs out, or the output has no room. */
static void decode(ps_mdec *mdec, rt_cycle now)
{
    ps_mdec_block *block = &mdec->block;
    for (;;) {
        if (block->is_whole && mdec->output_count <= OUTPUT_ROOM)
            finish_block(mdec, now);
        if (!mdec->is_draining || block->is_whole)
            return;
        uint16_t code = mdec->input[mdec->input_read];
        if (code != PADDING || block->has_begun) {
            bool is_chroma = is_colour(mdec) && mdec->blocks_done < COLOUR_BLOCKS;
            ps_mdec_add_code(block, mdec->tables.quantisers + is_chroma * PS_BLOCK_VALUES, code);
        }
        if (++mdec->input_read == mdec->input_count) {
            mdec->input_read = mdec->input_count = 0;
            mdec->is_draining = false;
        }
    }
}

/* The tables and the time outlive it. */
static void abandon(ps_mdec *mdec)
{
    mdec->words_left = mdec->words_taken = mdec->output_count = 0;
    mdec->input_count = mdec->input_read = mdec->blocks_done = 0;
    mdec->is_draining = false;
    memset(&mdec->block, 0, sizeof mdec->block);
}

static void start_command(ps_mdec *mdec, uint32_t command)
{
    enum { TABLE_WORDS = PS_BLOCK_VALUES / 4 };
    unsigned kind = command >> 29;
    abandon(mdec);
    mdec->command = command;
    mdec->words_left = kind == DECODE           ? (uint16_t)command
                       : kind == SET_QUANTISERS ? TABLE_WORDS << (command & 1)
                       : kind == SET_COSINES    ? 2 * TABLE_WORDS
                                                : 0;
    mdec->shown_count =
        (uint16_t)(kind >= DECODE && kind <= SET_COSINES ? mdec->words_left - 1 : command);
}

static void take_parameter(ps_mdec *mdec, uint32_t word, rt_cycle now)
{
    mdec->input[mdec->input_count++] = (uint16_t)word;
    mdec->input[mdec->input_count++] = (uint16_t)(word >> 16);
    mdec->shown_count--;
    if (--mdec->words_left && mdec->input_count < PS_MDEC_INPUT_HALFWORDS)
        return;
    unsigned kind = mdec->command >> 29;
    if (kind == DECODE) {
        mdec->is_draining = true;
        decode(mdec, now);
        return;
    }
    memcpy(kind == SET_COSINES ? (void *)mdec->tables.cosines : mdec->tables.quantisers,
           mdec->input, mdec->input_count * sizeof *mdec->input);
    mdec->input_count = 0;
}

void ps_mdec_write(ps_mdec *mdec, uint32_t offset, uint32_t value, rt_cycle now)
{
    if (offset != DATA) {
        mdec->control = value;
        if (value >> CONTROL_RESET_BIT) {
            start_command(mdec, 0);
            mdec->ready = now;
        }
    } else if (!mdec->words_left) {
        start_command(mdec, value);
    } else if (!mdec->is_draining) {
        take_parameter(mdec, value, now);
    }
}

uint32_t ps_mdec_take(ps_mdec *mdec, rt_cycle now)
{
    uint32_t word = mdec->output[mdec->words_taken++ % PS_MDEC_OUTPUT_WORDS];
    if (--mdec->output_count == OUTPUT_ROOM)
        decode(mdec, now);
    return word;
}

bool ps_mdec_wants_input(const ps_mdec *mdec)
{
    return mdec->control & CONTROL_INPUT && mdec->words_left && !mdec->is_draining;
}

bool ps_mdec_offers_output(const ps_mdec *mdec)
{
    return mdec->control & CONTROL_OUTPUT && mdec->output_count;
}

int ps_mdec_displacement(const ps_mdec *mdec)
{
    if (!is_colour(mdec))
        return 0;
    unsigned row_words = ps_mdec_block_words(mdec->command) / 8;
    int row = (int)(mdec->words_taken / row_words % 16); /* of a left block, then of a right one */
    return (row % 8 * 2 + row / 8 - row) * (int)row_words;
}

/* The block that is waiting to go out, or else the one that is being read. */
static unsigned shown_block(const ps_mdec *mdec)
{
    bool is_waiting = mdec->output_count > (mdec->blocks_done == 1 ? CR_ROOM : OUTPUT_ROOM);
    if (!is_colour(mdec))
        return SHOWN_CR;
    return (mdec->blocks_done + SHOWN_CR - is_waiting) % MACROBLOCK_BLOCKS;
}

ps_reading ps_mdec_read(const ps_mdec *mdec, uint32_t offset, rt_cycle now)
{
    if (offset == DATA)
        return ps_consumed_if(mdec->output_count,
                              mdec->output[mdec->words_taken % PS_MDEC_OUTPUT_WORDS]);
    bool is_working = now < mdec->ready;
    uint32_t words =
        mdec->output_count - (is_working ? RT_MIN(mdec->unready, mdec->output_count) : 0);
    bool is_last = !mdec->words_left && !mdec->is_draining && !mdec->block.is_whole;
    bool requests = mdec->control & CONTROL_OUTPUT && words > (is_last ? 1 : REQUEST_WORDS);
    uint32_t status = (uint32_t)!words << STATUS_EMPTY_BIT | (mdec->is_draining ? STATUS_FULL : 0) |
                      (is_working || mdec->words_left || mdec->output_count ? STATUS_BUSY : 0) |
                      (ps_mdec_wants_input(mdec) ? STATUS_INPUT : 0) |
                      (requests ? STATUS_OUTPUT : 0) | (mdec->command >> 2 & STATUS_FORMAT) |
                      shown_block(mdec) << 16 | mdec->shown_count;
    return ps_holding(status, is_working ? mdec->ready : RT_NEVER);
}
