/* The DMA controller, and the data paths of all its channels but the GPU's. */
#include "machines/playstation/playstation.h"

enum { ADDRESS = 0, COUNT = 4, CHANNEL_BYTES = 16, CONTROL = 0x70, INTERRUPTS = 0x74 };
enum { CONTROL_KEPT = 0x71770703, CLEAR_CONTROL_KEPT = 0x51000000, FIRST_PRIORITIES = 0x07654321 };
enum {
    INTERRUPTS_BUS_ERROR = 1 << 15,
    INTERRUPTS_FIRST_ENABLE = 1 << 16,
    INTERRUPTS_MASTER = 1 << 23,
    INTERRUPTS_FIRST_FLAG = 1 << 24,
    INTERRUPTS_KEPT = 0x00FF803F,
    INTERRUPTS_FLAGS = 0x7F000000
};
#define INTERRUPTS_REQUEST 0x80000000U
enum { CHOP_GAP_QUARTERS = 25, SLICE_CYCLES = 2048, END_OF_LIST = 0xFFFFFF };
/* For a word: from the CD drive without and with a recovery time, and from the SPU. */
enum { CDROM_CYCLES = 24, SLOW_CDROM_CYCLES = 40, SPU_CYCLES = 4 };
enum { CDROM_DELAY = 6, DELAY_RECOVERS = 0x100 };

void ps_reset_dma(ps *board)
{
    ps_dma *dma = &board->state.dma;
    memset(dma, 0, sizeof *dma);
    dma->control = FIRST_PRIORITIES;
    dma->channels[PS_DMA_CLEAR].control = PS_DMA_BACKWARDS;
    for (unsigned i = 0; i < PS_DMA_CHANNELS; i++)
        dma->channels[i].due = RT_NEVER;
}

static void set_interrupts(ps *board, uint32_t value)
{
    ps_dma *dma = &board->state.dma;
    bool requests =
        value & INTERRUPTS_BUS_ERROR || (value & INTERRUPTS_MASTER && value & INTERRUPTS_FLAGS);
    if (requests && !(dma->interrupts & INTERRUPTS_REQUEST))
        ps_raise(board, PS_IRQ_DMA, board->state.now);
    dma->interrupts =
        (value & (INTERRUPTS_KEPT | INTERRUPTS_FLAGS)) | (requests ? INTERRUPTS_REQUEST : 0);
}

/* A count of 0 is the largest. */
static uint32_t counted(uint32_t field)
{
    return ((field - 1) & UINT16_MAX) + 1;
}

/* More than RAM holds would only go round it again. */
static uint32_t words_of(const ps_dma_channel *channel)
{
    uint64_t blocks = ps_dma_mode_of(channel) == PS_DMA_BLOCKS ? counted(channel->count >> 16) : 1;
    return (uint32_t)RT_MIN(blocks * counted(channel->count), PS_RAM_MIRRORS_END / R3000_WORD);
}

static uint32_t address_of_word(const ps_dma_channel *channel, uint32_t index)
{
    uint32_t bytes = index * R3000_WORD;
    return (channel->address + (channel->control & PS_DMA_BACKWARDS ? -bytes : bytes)) &
           PS_DMA_ADDRESS_BITS & ~3U;
}

static uint32_t load(const ps *board, uint32_t address)
{
    return ps_word(&board->state.memory[address % PS_RAM_BYTES]);
}

/* Looks into these flags of the word. */
static void store_minding(ps *board, uint32_t address, uint32_t word, uint8_t flags)
{
    rt_location location = address % PS_RAM_BYTES;
    ps_put_word(&board->state.memory[location], word);
    if (board->flags[location / R3000_WORD] & (flags | PS_IS_TRAPPED))
        ps_ram_changed(board, location, R3000_WORD);
}

static void store(ps *board, uint32_t address, uint32_t word)
{
    store_minding(board, address, word, PS_IS_CODE | PS_IN_FLIGHT);
}

static bool is_chopped(const ps_dma_channel *channel)
{
    return ps_dma_mode_of(channel) == PS_DMA_BURST && channel->control & PS_DMA_CHOPPED;
}

ps_dma_cost ps_dma_bus_cycles(const ps_dma_channel *channel, uint32_t words)
{
    uint32_t cycles = ps_dma_word_cycles(words);
    if (is_chopped(channel)) {
        uint32_t chunks = ((words - 1) >> (channel->control >> 16 & 7)) + 1;
        cycles += chunks * CHOP_GAP_QUARTERS / 4;
        return (ps_dma_cost){cycles + (chunks << (channel->control >> 20 & 7)), cycles};
    }
    uint32_t gaps = ps_dma_mode_of(channel) == PS_DMA_BLOCKS ? words / counted(channel->count) : 0;
    return (ps_dma_cost){cycles + gaps * PS_DMA_GAP_CYCLES, cycles + gaps * PS_DMA_GAP_STOLEN};
}

static void halt(ps_dma_channel *channel)
{
    channel->is_running = false;
    channel->unstolen = 0;
    channel->due = RT_NEVER;
}

void ps_dma_finish(ps *board, ps_dma_device device)
{
    ps_dma *dma = &board->state.dma;
    ps_dma_channel *channel = &dma->channels[device];
    if (ps_dma_mode_of(channel) == PS_DMA_BLOCKS || is_chopped(channel)) {
        channel->address = address_of_word(channel, channel->words);
        channel->count &= is_chopped(channel) ? ~(uint32_t)UINT16_MAX : UINT16_MAX;
    }
    if (ps_dma_mode_of(channel) == PS_DMA_LIST && channel->address < PS_RAM_MIRRORS_END)
        channel->address = board->state.gpu_dma.address;
    /* Any other address past RAM ends a list too, but as an error. */
    if (channel->address >= PS_RAM_MIRRORS_END && channel->address != END_OF_LIST)
        set_interrupts(board, dma->interrupts | INTERRUPTS_BUS_ERROR);
    channel->control &= ~PS_DMA_BUSY;
    halt(channel);
    if (dma->interrupts & INTERRUPTS_MASTER && dma->interrupts & INTERRUPTS_FIRST_ENABLE << device)
        set_interrupts(board, dma->interrupts | INTERRUPTS_FIRST_FLAG << device);
}

static void book(ps *board)
{
    rt_cycle due = RT_NEVER;
    for (unsigned i = 0; i < PS_DMA_CHANNELS; i++)
        due = RT_MIN(due, board->state.dma.channels[i].due);
    ps_schedule(board, PS_SLOT_DMA, due);
}

/* Takes one slice, and leaves the processor its share of the time until the next. */
static void steal_slice(ps *board, ps_dma_channel *channel)
{
    rt_cycle now = board->state.now;
    rt_cycle left = channel->ends - RT_MIN(now, channel->ends);
    uint32_t slice =
        left > channel->unstolen ? RT_MIN(channel->unstolen, SLICE_CYCLES) : channel->unstolen;
    channel->due =
        slice < channel->unstolen ? now + left * slice / channel->unstolen : channel->ends;
    channel->unstolen -= slice;
    if (slice)
        ps_steal(board, slice);
}

/* All the words have moved. Each took the device's bus `word_cycles`, and the device is done with
 * them when it is `ready`. */
static void charge(ps *board, ps_dma_channel *channel, uint32_t word_cycles, rt_cycle ready)
{
    ps_dma_cost cost = ps_dma_bus_cycles(channel, channel->words);
    uint32_t more = channel->words * (word_cycles - 1);
    channel->moved = channel->words;
    channel->unstolen = cost.stolen + more;
    channel->ends = RT_MAX(ready, board->state.now + cost.cycles + more);
    steal_slice(board, channel);
}

void ps_run_dma(ps *board, rt_cycle due)
{
    for (unsigned i = 0; i < PS_DMA_CHANNELS; i++) {
        ps_dma_channel *channel = &board->state.dma.channels[i];
        if (channel->due <= due && channel->unstolen)
            steal_slice(board, channel);
        else if (channel->due <= due)
            ps_dma_finish(board, i);
    }
    book(board);
}

/* An empty ordering table: each word links to the one below. */
static void clear_table(ps *board, ps_dma_channel *channel)
{
    uint32_t address = address_of_word(channel, 0);
    uint32_t count = RT_MIN(channel->words, address / R3000_WORD + 1);
    for (uint32_t i = 1; i <= count; i++, address -= R3000_WORD)
        store(board, address,
              i == channel->words ? END_OF_LIST : (address - R3000_WORD) & END_OF_LIST);
    charge(board, channel, 1, 0);
}

/* Through a buffer, a piece at a time. Returns when the device is done. */
static rt_cycle move_bytes(ps *board, ps_dma_device device)
{
    enum { PIECE_WORDS = 1024 };
    ps_state *state = &board->state;
    const ps_dma_channel *channel = &state->dma.channels[device];
    bool is_from_ram = channel->control & PS_DMA_FROM_RAM;
    rt_cycle ready = 0;
    for (uint32_t done = 0; done < channel->words; done += PIECE_WORDS) {
        uint8_t bytes[PIECE_WORDS * R3000_WORD];
        uint32_t count = RT_MIN(channel->words - done, PIECE_WORDS);
        for (uint32_t i = 0; is_from_ram && i < count; i++)
            ps_put_word(bytes + i * R3000_WORD, load(board, address_of_word(channel, done + i)));
        if (device == PS_DMA_SPU)
            ready =
                ps_spu_transfer(&state->spu, bytes, count * R3000_WORD, is_from_ram, state->now);
        else if (!is_from_ram)
            ps_cdrom_take_data(&state->cdrom, bytes, count * R3000_WORD);
        for (uint32_t i = 0; !is_from_ram && i < count; i++)
            store(board, address_of_word(channel, done + i), ps_word(bytes + i * R3000_WORD));
    }
    return ready;
}

static bool has_words(const ps_dma_channel *channel)
{
    return channel->is_running && channel->moved < channel->words;
}

/* The decoder's two channels wait for each other, so they move together. Its output is stored
 * well before its time, so it is no evidence of a race with the GPU's channel. */
static void move_macroblocks(ps *board)
{
    ps_state *state = &board->state;
    ps_mdec *mdec = &state->mdec;
    ps_dma_channel *in = &state->dma.channels[PS_DMA_MDEC_IN];
    ps_dma_channel *out = &state->dma.channels[PS_DMA_MDEC_OUT];
    for (;;) {
        ps_dma_channel *channel = has_words(out) && ps_mdec_offers_output(mdec) ? out : in;
        uint32_t address = address_of_word(channel, channel->moved);
        if (channel == out) {
            address += (uint32_t)ps_mdec_displacement(mdec) * R3000_WORD;
            store_minding(board, address, ps_mdec_take(mdec, state->now), PS_IS_CODE);
        } else if (has_words(in) && ps_mdec_wants_input(mdec)) {
            ps_mdec_write(mdec, 0, load(board, address), state->now);
        } else {
            return;
        }
        if (++channel->moved == channel->words)
            charge(board, channel, 1, mdec->ready);
    }
}

static bool is_asked_for(const ps_state *state, ps_dma_device device)
{
    switch (device) {
    case PS_DMA_CDROM:
        return ps_cdrom_has_data(&state->cdrom);
    case PS_DMA_SPU:
        return ps_spu_wants_dma(&state->spu);
    case PS_DMA_CLEAR:
        return false;
    default:
        return true;
    }
}

static void start(ps *board, ps_dma_device device)
{
    ps_state *state = &board->state;
    ps_dma_channel *channel = &state->dma.channels[device];
    channel->control &= ~PS_DMA_FORCED;
    channel->is_running = true;
    channel->words = words_of(channel);
    channel->moved = 0;
    channel->ends = RT_NEVER;
    if (device == PS_DMA_EXPANSION) {
        ps_stop(board, "it starts DMA with the expansion port, where nothing is plugged in");
    } else if (ps_dma_mode_of(channel) > (device == PS_DMA_GPU ? PS_DMA_LIST : PS_DMA_BLOCKS)) {
        ps_stop(board, "it starts DMA channel %d in mode %d, which is not modelled", device,
                ps_dma_mode_of(channel));
    } else if (channel->address >= PS_RAM_MIRRORS_END) {
        ps_dma_finish(board, device);
    } else if (device == PS_DMA_GPU) {
        ps_gpu_dma_start(board, channel->address, channel->count, channel->control);
    } else if (device == PS_DMA_CLEAR) {
        clear_table(board, channel);
    } else if (device == PS_DMA_SPU) {
        charge(board, channel, SPU_CYCLES, move_bytes(board, device));
    } else if (device == PS_DMA_CDROM) {
        bool is_slow = state->delays[CDROM_DELAY] & DELAY_RECOVERS;
        charge(board, channel, is_slow ? SLOW_CDROM_CYCLES : CDROM_CYCLES,
               move_bytes(board, device));
    }
}

void ps_offer_dma(ps *board)
{
    enum { FIRST_ENABLE = 8 };
    const ps_dma *dma = &board->state.dma;
    for (unsigned i = 0; i < PS_DMA_CHANNELS; i++) {
        const ps_dma_channel *channel = &dma->channels[i];
        if (channel->control & PS_DMA_BUSY && !channel->is_running &&
            dma->control & FIRST_ENABLE << 4 * i &&
            (channel->control & PS_DMA_FORCED || is_asked_for(&board->state, i)))
            start(board, i);
    }
    move_macroblocks(board);
    book(board);
}

uint32_t ps_read_dma(const ps_dma *dma, uint32_t offset)
{
    if (offset >= CONTROL)
        return offset == CONTROL ? dma->control : offset == INTERRUPTS ? dma->interrupts : 0;
    const ps_dma_channel *channel = &dma->channels[offset / CHANNEL_BYTES];
    offset %= CHANNEL_BYTES;
    return offset == ADDRESS ? channel->address
           : offset == COUNT ? channel->count
                             : channel->control;
}

static void write_channel(ps *board, ps_dma_device device, uint32_t offset, uint32_t value)
{
    ps_dma_channel *channel = &board->state.dma.channels[device];
    if (offset == ADDRESS) {
        channel->address = value & PS_DMA_ADDRESS_BITS;
    } else if (offset == COUNT) {
        channel->count = value;
    } else {
        channel->control = device == PS_DMA_CLEAR ? (value & CLEAR_CONTROL_KEPT) | PS_DMA_BACKWARDS
                                                  : value & CONTROL_KEPT;
        if (!channel->is_running || value & PS_DMA_BUSY)
            return;
        if (device == PS_DMA_GPU) {
            ps_gpu_dma_stop(board);
            channel->address = board->state.gpu_dma.address;
        }
        halt(channel);
    }
}

void ps_write_dma(ps *board, uint32_t offset, uint32_t value)
{
    ps_dma *dma = &board->state.dma;
    if (offset == INTERRUPTS)
        set_interrupts(board,
                       (value & INTERRUPTS_KEPT) | (dma->interrupts & ~value & INTERRUPTS_FLAGS));
    else if (offset == CONTROL)
        dma->control = value;
    else if (offset < CONTROL)
        write_channel(board, offset / CHANNEL_BYTES, offset % CHANNEL_BYTES, value);
}
