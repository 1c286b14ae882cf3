/* Which chip answers at each address, and has each slot. The chips that know nothing of the board
 * have their events booked and their interrupts passed on here. */
#include "machines/playstation/playstation.h"

enum {
    DELAYS = 0x1F801000,
    SERIAL = 0x1F801040,
    RAM_SIZE = 0x1F801060,
    INTERRUPTS = 0x1F801070,
    DMA = 0x1F801080,
    COUNTERS = 0x1F801100,
    CDROM = 0x1F801800,
    GPU = 0x1F801810,
    MDEC = 0x1F801820,
    SPU = 0x1F801C00,
};
enum { SERIAL_BYTES = 16, LINE_COUNTER = COUNTERS + PS_COUNTER_BYTES };

typedef enum chip {
    NO_CHIP,
    DELAYS_CHIP,
    SERIAL_CHIP,
    RAM_SIZE_CHIP,
    INTERRUPTS_CHIP,
    DMA_CHIP,
    COUNTERS_CHIP,
    CDROM_CHIP,
    GPU_CHIP,
    MDEC_CHIP,
    SPU_CHIP,
    EXPANSION_CHIP
} chip;

/* There is room for a fourth counter, which reads 0. */
static chip chip_at(uint32_t address)
{
    if (address >= CDROM)
        return address >= PS_EXPANSION_2 ? EXPANSION_CHIP
               : address >= SPU          ? SPU_CHIP
               : address - GPU < 8       ? GPU_CHIP
               : address - MDEC < 8      ? MDEC_CHIP
               : address - CDROM < 4     ? CDROM_CHIP
                                         : NO_CHIP;
    if (address >= COUNTERS)
        return address - COUNTERS < 4 * PS_COUNTER_BYTES ? COUNTERS_CHIP : NO_CHIP;
    return address >= DMA                                       ? DMA_CHIP
           : address - INTERRUPTS < 8                           ? INTERRUPTS_CHIP
           : address - SERIAL < 2 * SERIAL_BYTES                ? SERIAL_CHIP
           : address - RAM_SIZE < R3000_WORD                    ? RAM_SIZE_CHIP
           : address - DELAYS < PS_DELAY_REGISTERS * R3000_WORD ? DELAYS_CHIP
                                                                : NO_CHIP;
}

static void book(ps *board, ps_slot slot, rt_cycle due)
{
    if (board->state.slots.due[slot] != due)
        ps_schedule(board, slot, due);
}

static void pass_on(ps *board, bool *interrupts, ps_irq irq, rt_cycle when)
{
    if (*interrupts)
        ps_raise(board, irq, when);
    *interrupts = false;
}

static void heed_counters(ps *board, rt_cycle when)
{
    ps_counters *counters = &board->state.counters;
    for (; counters->interrupts; counters->interrupts &= counters->interrupts - 1)
        ps_raise(board, PS_IRQ_COUNTER + rt_lowest_bit(counters->interrupts), when);
    book(board, PS_SLOT_COUNTERS, counters->due);
}

static void heed_serial(ps *board, rt_cycle when)
{
    ps_serial *ports = board->state.serial;
    pass_on(board, &ports[0].interrupts, PS_IRQ_PAD, when);
    pass_on(board, &ports[1].interrupts, PS_IRQ_SERIAL, when);
    book(board, PS_SLOT_PADS, RT_MIN(ports[0].due, ports[1].due));
}

static void heed_cdrom(ps *board, rt_cycle when)
{
    pass_on(board, &board->state.cdrom.interrupts, PS_IRQ_CDROM, when);
    book(board, PS_SLOT_CDROM, board->state.cdrom.due);
}

static void heed_spu(ps *board, rt_cycle when)
{
    pass_on(board, &board->state.spu.interrupts, PS_IRQ_SPU, when);
    book(board, PS_SLOT_SPU, board->state.spu.due);
}

static ps_scan scan_of(const ps_state *state)
{
    return (ps_scan){state->video, ps_dots_a_line(&state->gpu.display)};
}

void ps_reset_chips(ps *board)
{
    ps_state *state = &board->state;
    rt_slots_clear(&state->slots);
    ps_reset_video(board);
    ps_reset_dma(board);
    ps_counters_start(&state->counters, scan_of(state), state->now);
    ps_serial_start(&state->serial[0], false);
    ps_serial_start(&state->serial[1], true);
    ps_cdrom_start(&state->cdrom, &board->disc);
    ps_spu_start(&state->spu);
    memset(&state->mdec, 0, sizeof state->mdec);
    memset(state->counter_watches, 0, sizeof state->counter_watches);
}

void ps_run_event(ps *board, ps_slot slot, rt_cycle due)
{
    ps_state *state = &board->state;
    switch (slot) {
    case PS_SLOT_VIDEO:
        /* However often the lazy chips were read, a field leaves them in the same state. */
        ps_run_video(board, due);
        ps_counters_follow(&state->counters, scan_of(state), due);
        ps_spu_catch_up(&state->spu, due);
        heed_counters(board, due);
        break;
    case PS_SLOT_GPU:
        ps_run_gpu(board, due);
        break;
    case PS_SLOT_DMA:
        ps_run_dma(board, due);
        break;
    case PS_SLOT_COUNTERS:
        ps_counters_on_due(&state->counters);
        heed_counters(board, due);
        break;
    case PS_SLOT_PADS:
        ps_pads_hold(state->serial, (uint32_t)state->buttons.words[0]);
        ps_serial_on_due(&state->serial[state->serial[0].due != due]);
        heed_serial(board, due);
        break;
    case PS_SLOT_CDROM:
        ps_cdrom_on_due(&state->cdrom, &board->disc);
        heed_cdrom(board, due);
        break;
    default:
        ps_spu_on_due(&state->spu);
        heed_spu(board, due);
        break;
    }
}

static ps_reading read_counter(ps *board, uint32_t offset, bool is_peek)
{
    ps_state *state = &board->state;
    unsigned index = offset / PS_COUNTER_BYTES;
    offset %= PS_COUNTER_BYTES;
    if (index == PS_COUNTERS)
        return ps_steady(0);
    if (!is_peek)
        ps_counter_catch_up(&state->counters, index, state->now);
    ps_reading reading = ps_counter_read(&state->counters, index, offset, state->now);
    if (!is_peek && offset == PS_COUNTER_VALUE) {
        ps_watch_counter_read(board, index, (uint16_t)reading.value);
    } else if (!is_peek && !reading.until) {
        ps_counter_take_flags(&state->counters, index);
        state->counter_watches[index].noticed++;
    }
    return reading;
}

static ps_reading read_serial(ps *board, uint32_t offset, bool is_peek)
{
    ps_state *state = &board->state;
    ps_serial *port = &state->serial[offset / SERIAL_BYTES];
    ps_reading reading = ps_serial_read(port, offset % SERIAL_BYTES, state->now);
    if (is_peek || reading.until)
        return reading;
    ps_serial_take(port);
    if (!state->watch.depth)
        board->machine.observer->polled = state->now;
    return reading;
}

static ps_reading read_halfword(ps *board, uint32_t address, bool is_peek)
{
    ps_state *state = &board->state;
    if (address < SPU)
        return read_serial(board, address - SERIAL, is_peek);
    if (!is_peek)
        ps_spu_touch(&state->spu, address - SPU, state->now);
    return ps_spu_read(&state->spu, address - SPU, state->now);
}

static ps_reading read_halfwords(ps *board, uint32_t address, unsigned bytes, bool is_peek)
{
    ps_reading low = read_halfword(board, address & ~1U, is_peek);
    ps_reading high =
        bytes == R3000_WORD ? read_halfword(board, address + 2, is_peek) : ps_steady(0);
    return ps_holding((low.value | high.value << 16) >> 8 * (address & 1),
                      RT_MIN(low.until, high.until));
}

/* A wider read reads the same port again. */
static ps_reading read_cdrom(ps_cdrom *cd, uint32_t offset, unsigned bytes, bool is_peek)
{
    ps_reading whole = ps_steady(0);
    for (unsigned i = 0; i < bytes; i++) {
        ps_reading part = ps_cdrom_read(cd, offset);
        if (!is_peek && !part.until)
            ps_cdrom_take(cd, offset);
        whole = ps_holding(whole.value | part.value << 8 * i, RT_MIN(whole.until, part.until));
    }
    return whole;
}

static ps_reading read_mdec(ps *board, uint32_t offset, bool is_peek)
{
    ps_state *state = &board->state;
    ps_reading reading = ps_mdec_read(&state->mdec, offset, state->now);
    if (!is_peek && !reading.until) {
        ps_mdec_take(&state->mdec, state->now);
        ps_offer_dma(board);
    }
    return reading;
}

static ps_reading read_word(ps *board, chip which, uint32_t word, bool is_peek)
{
    const ps_state *state = &board->state;
    switch (which) {
    case DELAYS_CHIP:
        return ps_steady(state->delays[(word - DELAYS) / R3000_WORD]);
    case RAM_SIZE_CHIP:
        return ps_steady(state->ram_size);
    case INTERRUPTS_CHIP:
        return ps_read_interrupts(board, word, is_peek);
    case DMA_CHIP:
        return ps_steady(ps_read_dma(&state->dma, word - DMA));
    case COUNTERS_CHIP:
        return read_counter(board, word - COUNTERS, is_peek);
    case GPU_CHIP:
        return ps_read_gpu(board, word, is_peek);
    case MDEC_CHIP:
        return read_mdec(board, word - MDEC, is_peek);
    default:
        return ps_steady(UINT32_MAX);
    }
}

bool ps_read_io(ps *board, uint32_t address, unsigned bytes, bool is_peek, ps_reading *reading)
{
    chip which = chip_at(address);
    if (which == CDROM_CHIP) {
        *reading = read_cdrom(&board->state.cdrom, address - CDROM, bytes, is_peek);
    } else if (which == SERIAL_CHIP || which == SPU_CHIP) {
        *reading = read_halfwords(board, address, bytes, is_peek);
    } else {
        /* By its members, for a host stalls on copying whole what was just stored in parts. */
        ps_reading word = read_word(board, which, address & ~3U, is_peek);
        reading->value = word.value >> 8 * (address & 3);
        reading->until = word.until;
        reading->restless = word.restless >> 8 * (address & 3);
        reading->restless_until = word.restless_until;
    }
    return which != NO_CHIP;
}

static void write_counter(ps *board, uint32_t offset, uint16_t value)
{
    ps_state *state = &board->state;
    unsigned index = offset / PS_COUNTER_BYTES;
    offset %= PS_COUNTER_BYTES;
    if (index == PS_COUNTERS)
        return;
    ps_counter_catch_up(&state->counters, index, state->now);
    if (offset == PS_COUNTER_VALUE || offset == PS_COUNTER_MODE)
        ps_watch_counter_reset(board, index, offset == PS_COUNTER_MODE);
    ps_counter_write(&state->counters, index, offset, value, state->now);
    heed_counters(board, state->now);
}

static void write_gpu(ps *board, uint32_t address, uint32_t value)
{
    ps_state *state = &board->state;
    ps_write_gpu(board, address, value);
    if (address == PS_GP1 && ps_dots_a_line(&state->gpu.display) != state->counters.scan.dots) {
        ps_counters_follow(&state->counters, scan_of(state), state->now);
        heed_counters(board, state->now);
    }
}

/* A byte goes as a halfword, and to an odd address not at all. */
static void write_halfwords(ps *board, uint32_t address, unsigned bytes, uint32_t value)
{
    ps_state *state = &board->state;
    for (uint32_t at = address; at < address + bytes && at % 2 == 0; at += 2, value >>= 16) {
        if (at >= SPU)
            ps_spu_write(&state->spu, at - SPU, (uint16_t)value, state->now);
        else
            ps_serial_write(&state->serial[(at - SERIAL) / SERIAL_BYTES], at % SERIAL_BYTES,
                            (uint16_t)value, state->now);
    }
}

/* A wider store writes the same port again. */
static void write_cdrom(ps *board, uint32_t offset, unsigned bytes, uint32_t value)
{
    ps_state *state = &board->state;
    for (unsigned i = 0; i < bytes; i++) {
        const char *refusal = ps_cdrom_write(&state->cdrom, &board->disc, offset,
                                             (uint8_t)(value >> 8 * i), state->now);
        if (refusal)
            ps_stop(board, "%s", refusal);
    }
    heed_cdrom(board, state->now);
}

bool ps_write_io(ps *board, uint32_t address, unsigned bytes, uint32_t value)
{
    ps_state *state = &board->state;
    uint32_t word = address & ~3U;
    uint32_t shifted = value << 8 * (address & 3);
    switch (chip_at(address)) {
    case NO_CHIP:
        return false;
    case EXPANSION_CHIP:
        return true;
    case DELAYS_CHIP:
        state->delays[(word - DELAYS) / R3000_WORD] = shifted;
        return true;
    case RAM_SIZE_CHIP:
        state->ram_size = shifted;
        return true;
    case INTERRUPTS_CHIP:
        ps_write_interrupts(board, word, shifted);
        return true;
    case COUNTERS_CHIP:
        write_counter(board, word - COUNTERS, (uint16_t)shifted);
        return true;
    case GPU_CHIP:
        write_gpu(board, word, shifted);
        return true;
    case SERIAL_CHIP:
        write_halfwords(board, address, RT_MIN(bytes, 2), value);
        heed_serial(board, state->now);
        return true;
    case DMA_CHIP:
        ps_write_dma(board, word - DMA, shifted);
        break;
    case CDROM_CHIP:
        write_cdrom(board, address - CDROM, bytes, value);
        break;
    case MDEC_CHIP:
        ps_mdec_write(&state->mdec, word - MDEC, shifted, state->now);
        break;
    case SPU_CHIP:
        write_halfwords(board, address, bytes, value);
        break;
    }
    ps_offer_dma(board);
    heed_spu(board, state->now);
    return true;
}

uint8_t ps_input_of(uint32_t address)
{
    switch (address & ~3U) {
    case INTERRUPTS:
        return RT_INPUT_STATUS;
    case LINE_COUNTER:
        return RT_INPUT_LINE;
    case SERIAL:
        return RT_INPUT_PLAYER;
    default:
        return chip_at(address) == SERIAL_CHIP || (address >= DMA && address < PS_EXPANSION_2)
                   ? RT_INPUT_DEVICE
                   : 0;
    }
}
