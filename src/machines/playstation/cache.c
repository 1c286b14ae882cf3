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

RT_INLINE unsigned fill_cycles(const ps_state *state, uint32_t physical, unsigned fills,
                               unsigned words)
{
    return physical < PS_ROM
               ? fills * FILL_CYCLES + words
               : words * (ps_read_cycles(state, physical, R3000_WORD) - PS_LEAST_LOAD_CYCLES);
}

/* A miss fills from its word to the end of the line; or the whole line, if it has part of it. So
 * only a block's first line can be filled in part. */
RT_INLINE unsigned fill_lines(ps *board, const ps_block *block, uint32_t physical)
{
    ps_state *state = &board->state;
    uint32_t end = physical + block->count * R3000_WORD;
    uint32_t line = physical & -(uint32_t)PS_LINE_BYTES;
    uint32_t *first = &state->cache[line / PS_LINE_BYTES % PS_CACHE_LINES];
    unsigned misses = *first - line > physical - line;
    unsigned spared = *first - line < PS_LINE_BYTES ? 0 : physical - line;
    *first = misses ? line + spared : *first;
    while ((line += PS_LINE_BYTES) < end) {
        first = &state->cache[line / PS_LINE_BYTES % PS_CACHE_LINES];
        misses += *first != line;
        *first = line;
    }
    if (!misses)
        return 0;
    state->counts[PS_COUNT_MISSES] += misses;
    uint64_t *epochs = board->blocks.epochs;
    epochs[(block->region - 1U) % PS_REGIONS]++;
    epochs[block->region]++;
    epochs[(end - 1) / PS_REGION_STEP % PS_REGIONS]++;
    return fill_cycles(state, physical, misses, (misses * PS_LINE_BYTES - spared) / R3000_WORD);
}

RT_INLINE void fetch(ps *board, ps_block *block, uint32_t physical)
{
    ps_state *state = &board->state;
    bool is_cached = block->address < PS_UNCACHED && state->cache_control & CACHE_ON;
    unsigned cycles = is_cached ? fill_lines(board, block, physical)
                                : fill_cycles(state, physical, block->count, block->count);
    if (is_cached && !block->needs_care && block->revision == board->blocks.revision)
        block->ready = board->blocks.epochs[block->region];
    if (!cycles)
        return;
    state->counts[PS_COUNT_STALLS] += cycles;
    board->blocks.fetch_start = state->now;
    board->blocks.fetch_end = state->now += cycles;
}

/* Apart, so that the code for RAM calls nothing. */
static RT_NOINLINE void fetch_from_rom(ps *board, ps_block *block, uint32_t physical)
{
    fetch(board, block, physical);
}

void ps_fetch(ps *board, ps_block *block)
{
    uint32_t physical = block->address & PS_PHYSICAL;
    if (RT_LIKELY(physical < PS_RAM_MIRRORS_END))
        fetch(board, block, physical);
    else
        fetch_from_rom(board, block, physical);
}
