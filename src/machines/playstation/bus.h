/* The processor's bus, for both of its loops. Define PS_CAREFUL before including it. The fast
 * loop's reaches only plain memory, and fails for the rest.
 *
 * An instruction begins at `start` plus its own `time`. A stall that its block did not foresee
 * moves `start` on. */
#ifndef RT_MACHINES_PLAYSTATION_BUS_H
#define RT_MACHINES_PLAYSTATION_BUS_H

#include "machines/playstation/playstation.h"

typedef struct r3000_bus {
    ps *board;
    rt_cycle start;
} r3000_bus;

/* The address bits that tell the scratchpad in KUSEG and KSEG0. */
enum { NOT_SCRATCHPAD = 0x7FFFFC00 };

RT_INLINE rt_cycle time_of(const r3000_bus *bus, const r3000_op *op)
{
    return bus->start + op->time;
}

RT_INLINE uint32_t address_of(const r3000_bus *bus, const r3000_op *op)
{
    return bus->board->blocks.running->address + op->index * R3000_WORD;
}

RT_INLINE ps *call_out(const r3000_bus *bus, const r3000_op *op)
{
    bus->board->state.now = time_of(bus, op);
    bus->board->state.cpu.pc = bus->board->instruction = address_of(bus, op);
    return bus->board;
}

RT_INLINE void come_back(r3000_bus *bus, const r3000_op *op)
{
    bus->start = bus->board->state.now - op->time;
}

/* The block has counted on RAM. */
RT_INLINE void take_back_stall(r3000_bus *bus, const r3000_op *op)
{
    unsigned stall = ps_load_stall(PS_RAM_LOAD_CYCLES, op->overlap);
    bus->start -= stall;
    bus->board->state.counts[PS_COUNT_STALLS] -= stall;
}

RT_INLINE r3000_outcome bus_load(r3000_bus *bus, const r3000_op *op, uint32_t address,
                                 unsigned bytes, uint32_t *value)
{
    if (!PS_CAREFUL && RT_LIKELY(!(address & (PS_NOT_RAM | (bytes - 1))))) {
        memcpy(value, &bus->board->state.memory[address % PS_RAM_BYTES], bytes);
        bus->start += ps_await_store(&bus->board->state, address, time_of(bus, op));
        return R3000_DONE;
    }
    if (!PS_CAREFUL && (address & (NOT_SCRATCHPAD | (bytes - 1))) == PS_SCRATCHPAD) {
        memcpy(value, &bus->board->state.memory[PS_AT_SCRATCHPAD + address % PS_SCRATCHPAD_BYTES],
               bytes);
        take_back_stall(bus, op);
        return R3000_DONE;
    }
    if (!PS_CAREFUL)
        return R3000_DATA_BUS_ERROR;
    ps_reading reading;
    r3000_outcome outcome = ps_load(call_out(bus, op), address, bytes, op->overlap, &reading);
    if (outcome != R3000_DONE)
        return outcome;
    if (bus->board->pass.is_watching)
        ps_watch_load(bus->board, op, address, bytes, &reading);
    if (op->form == R3000_FORM_MERGE)
        ps_shorten_merge(bus->board, op);
    come_back(bus, op);
    take_back_stall(bus, op);
    *value = reading.value;
    return R3000_DONE;
}

RT_INLINE r3000_outcome bus_store(r3000_bus *bus, const r3000_op *op, uint32_t address,
                                  unsigned bytes, unsigned alignment, uint32_t value)
{
    ps *board = bus->board;
    if (!PS_CAREFUL) {
        bool is_ram = !(address & (PS_NOT_RAM | (alignment - 1)));
        rt_location location =
            is_ram ? address % PS_RAM_BYTES : PS_AT_SCRATCHPAD + address % PS_SCRATCHPAD_BYTES;
        if (RT_LIKELY((is_ram || (address & (NOT_SCRATCHPAD | (alignment - 1))) == PS_SCRATCHPAD) &&
                      !ps_concerns(board, location))) {
            memcpy(&board->state.memory[location], &value, bytes);
            if (is_ram)
                bus->start +=
                    ps_queue_store(&board->state, address, time_of(bus, op), PS_RAM_STORE_CYCLES);
            return R3000_DONE;
        }
        return R3000_DATA_BUS_ERROR;
    }
    if (address % alignment) {
        board->state.cpu.control[R3000_BAD_ADDRESS] = address;
        return R3000_BAD_STORE_ADDRESS;
    }
    if (board->pass.is_watching)
        ps_watch_store(board, op, address, bytes);
    r3000_outcome outcome = ps_store(call_out(bus, op), address, bytes, value);
    come_back(bus, op);
    return outcome;
}

RT_INLINE void bus_await(r3000_bus *bus, const r3000_op *op, r3000_unit unit)
{
    bus->start = RT_MAX(bus->board->state.ready[unit], time_of(bus, op)) - op->time;
}

RT_INLINE void bus_occupy(r3000_bus *bus, const r3000_op *op, r3000_unit unit, unsigned cycles)
{
    bus->board->state.ready[unit] = time_of(bus, op) + cycles + (unit == R3000_MULTIPLIER);
}

RT_INLINE uint32_t bus_slot(const r3000_bus *bus, const r3000_op *op)
{
    return PS_CAREFUL ? r3000_following(&bus->board->state.cpu) : address_of(bus, op) + R3000_WORD;
}

#define bus_branch(bus, op, holds) (holds)
#define bus_on_control(bus, op) ps_attend((bus)->board)

#include "cpu/r3000/execute.h"

#endif
