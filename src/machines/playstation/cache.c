/* The instruction cache: 256 lines of four words, as psx-spx gives it.
 *
 * Only its tags are kept, so code always runs as it is in RAM. A block's words are all fetched as
 * it is entered. What a fill from RAM takes is a guess; the refill size is always four words. */
#include "machines/playstation/playstation.h"

enum {
    FILL_CYCLES = 3, /* and one for each word */
    TAG_TEST = 1 << 2,
    CACHE_ON = 1 << 11,
    VALID_BITS = 0xF,
};

_Static_assert((PS_REGIONS * PS_REGION_STEP) == PS_CACHE_LINES * PS_LINE_BYTES,
               "regions tile the cache");

#define EMPTY UINT32_MAX

void ps_flush_cache(ps *board)
{
    memset(board->state.cache, 0xFF, sizeof board->state.cache);
    ps_unready_blocks(&board->blocks);
}

void ps_store_isolated(ps *board, uint32_t address, uint32_t value)
{
    ps_state *state = &board->state;
    if (!(state->cache_control & TAG_TEST))
        return;
    state->cache[address / PS_LINE_BYTES % PS_CACHE_LINES] =
        (value & VALID_BITS) == VALID_BITS ? address & PS_PHYSICAL & -(uint32_t)PS_LINE_BYTES
                                           : EMPTY;
    ps_unready_blocks(&board->blocks);
}

static unsigned fill_cycles(const ps_state *state, uint32_t physical, unsigned words)
{
    return physical < PS_ROM
               ? FILL_CYCLES + words
               : words * (ps_read_cycles(state, physical, R3000_WORD) - PS_LEAST_LOAD_CYCLES);
}

/* A miss fills from its word to the end of the line; or the whole line, if it has part of it. */
static unsigned fill_lines(ps *board, uint32_t physical, uint32_t end)
{
    ps_state *state = &board->state;
    unsigned cycles = 0;
    while (physical < end) {
        uint32_t *first = &state->cache[physical / PS_LINE_BYTES % PS_CACHE_LINES];
        uint32_t next = (physical | (PS_LINE_BYTES - 1)) + 1;
        bool is_same_line = (*first ^ physical) < PS_LINE_BYTES;
        if (!is_same_line || *first > physical) {
            *first = is_same_line ? next - PS_LINE_BYTES : physical;
            cycles += fill_cycles(state, physical, (next - *first) / R3000_WORD);
            state->counts[PS_COUNT_MISSES]++;
            board->blocks.epochs[physical / PS_REGION_STEP % PS_REGIONS]++;
            board->blocks.epochs[(physical / PS_REGION_STEP - 1) % PS_REGIONS]++;
        }
        physical = next;
    }
    return cycles;
}

void ps_fetch(ps *board, ps_block *block)
{
    ps_state *state = &board->state;
    uint32_t physical = block->address & PS_PHYSICAL;
    bool is_cached = block->address < PS_UNCACHED && state->cache_control & CACHE_ON;
    unsigned cycles = is_cached ? fill_lines(board, physical, physical + block->count * R3000_WORD)
                                : block->count * fill_cycles(state, physical, 1);
    if (is_cached && !block->needs_care && block->revision == board->blocks.revision)
        block->ready = board->blocks.epochs[block->region];
    if (!cycles)
        return;
    state->counts[PS_COUNT_STALLS] += cycles;
    board->blocks.fetch_start = state->now;
    board->blocks.fetch_end = state->now += cycles;
}
