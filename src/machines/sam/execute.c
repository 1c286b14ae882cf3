/* The fast loop. */
#define SAM_CAREFUL 0
#include "machines/sam/bus.h"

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

        z80_execute(&cpu, &bus);
    } while (bus.t < board->deadline);
    state->cpu = cpu;
    publish(&bus);
}
