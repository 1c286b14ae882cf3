/* Which chip answers at each address, and has each slot. */
#include "machines/playstation/playstation.h"

enum {
    DELAYS = 0x1F801000,
    RAM_SIZE = 0x1F801060,
    INTERRUPTS = 0x1F801070,
    DMA = 0x1F801080,
};

void ps_reset_chips(ps *board)
{
    rt_slots_clear(&board->state.slots);
    ps_reset_video(board);
}

void ps_run_event(ps *board, ps_slot slot, rt_cycle due)
{
    if (slot == PS_SLOT_VIDEO)
        ps_run_video(board, due);
    else if (slot == PS_SLOT_GPU)
        ps_run_gpu(board, due);
}

bool ps_read_io(ps *board, uint32_t address, unsigned bytes, bool is_peek, ps_reading *reading)
{
    const ps_state *state = &board->state;
    uint32_t word = address & ~3U;
    (void)bytes;
    if (word - DELAYS < sizeof state->delays)
        *reading = ps_steady(state->delays[(word - DELAYS) / R3000_WORD]);
    else if (word == RAM_SIZE)
        *reading = ps_steady(state->ram_size);
    else if (word >= INTERRUPTS && word < DMA)
        *reading = ps_read_interrupts(board, word, is_peek);
    else if (word == PS_GP0 || word == PS_GP1)
        *reading = ps_read_gpu(board, word, is_peek);
    else
        *reading = ps_steady(0);
    reading->value >>= 8 * (address & 3);
    reading->restless >>= 8 * (address & 3);
    return true;
}

bool ps_write_io(ps *board, uint32_t address, unsigned bytes, uint32_t value)
{
    ps_state *state = &board->state;
    uint32_t word = address & ~3U;
    (void)bytes;
    value <<= 8 * (address & 3);
    if (word - DELAYS < sizeof state->delays)
        state->delays[(word - DELAYS) / R3000_WORD] = value;
    else if (word == RAM_SIZE)
        state->ram_size = value;
    else if (word >= INTERRUPTS && word < DMA)
        ps_write_interrupts(board, word, value);
    else if (word == PS_GP0 || word == PS_GP1)
        ps_write_gpu(board, word, value);
    return true;
}

uint8_t ps_input_of(uint32_t address)
{
    return (address & ~3U) == INTERRUPTS ? RT_INPUT_STATUS : address >= DMA ? RT_INPUT_DEVICE : 0;
}

const char *ps_register_name(uint32_t address)
{
    uint32_t word = address & PS_PHYSICAL & ~3U;
    return word == INTERRUPTS ? "I_STAT" : word == INTERRUPTS + R3000_WORD ? "I_MASK" : NULL;
}
