/* The fast loop. */
#define SAM_CAREFUL 0
#include "machines/sam/bus.h"

/* These are half of the processor's code. With them in it, the loop is so large that GCC may keep
 * even PC on the stack, which makes it a third slower. */
static RT_NOINLINE void run_indexed(sam *board, z80 *restrict cpu, z80_bus *restrict bus,
                                    uint8_t prefix)
{
    bus->board = board;
    bus->state = sam_state_of(board);
    z80_execute_indexed(cpu, bus, prefix);
}

/* Returns early at an instruction that needs care. One that may reach the end of its page is
 * marked so. */
void sam_run_fast(sam *board)
{
    sam_state *state = sam_state_of(board);
    const uint8_t *marks = board->machine.observer->marks;
    const uint8_t *opcodes = board->machine.observer->opcodes;
    z80 cpu = state->cpu;
    z80_bus bus = bus_of(board);
    find_code(&bus, cpu.pc);
    do {
        size_t location = bus.code + cpu.pc;
        bus.instruction = cpu.pc;
        if (RT_UNLIKELY(is_marked(marks, opcodes, location, state->memory[location]))) {
            state->cpu = cpu;
            sam_on_mark(publish(&bus), state->memory[location]);
            if (!board->deadline) {
                state->is_past_mark = true;
                return;
            }
            cpu.fetches = state->cpu.fetches;
            resume(&bus);
        }
        bus.started = bus.t;
        bus.operand = &state->memory[location];
        uint8_t code = fetch_opcode(&cpu, &bus);
        if (RT_UNLIKELY(!z80_execute_unindexed(&cpu, &bus, code))) {
            z80 lent_cpu = cpu;
            z80_bus lent_bus = bus;
            run_indexed(board, &lent_cpu, &lent_bus, code);
            cpu = lent_cpu;
            bus = lent_bus;
            bus.board = board;
            bus.state = state;
        }
    } while (bus.t < board->deadline);
    state->cpu = cpu;
    publish(&bus);
}
