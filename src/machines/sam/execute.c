/* The fast loop. */
#define SAM_CAREFUL 0
#include "machines/sam/bus.h"

/* Returns early at an instruction that needs care. */
void sam_run_fast(sam *board)
{
    sam_state *state = board->state;
    const rt_observer *observer = board->machine.observer;
    z80 cpu = state->cpu;
    z80_bus bus = bus_of(board);
    const uint8_t *bytes = NULL;
    const uint8_t *marks = NULL;
    const uint8_t *opcodes = NULL;
    unsigned start = 0;
    while (bus.t < board->deadline) {
        unsigned offset = cpu.pc - start;
        if (RT_UNLIKELY(offset >= bus.code_size)) {
            offset = cpu.pc % SAM_PAGE_BYTES;
            start = cpu.pc - offset;
            rt_location page = sam_location(board, (uint16_t)start);
            bytes = &state->memory[page];
            marks = &observer->marks[page];
            opcodes = &observer->opcodes[page];
            bus.code_waits = board->sections[start / SAM_PAGE_BYTES].waits;
            bus.code_size = SAM_PAGE_BYTES - (Z80_LONGEST_BYTES - 1);
            if (offset >= bus.code_size)
                break;
        }
        bus.instruction = cpu.pc;
        if (RT_UNLIKELY(is_marked(marks[offset], opcodes[offset], bytes[offset]))) {
            state->cpu = cpu;
            sam_on_mark(publish(&bus), bytes[offset]);
            if (!board->deadline) {
                state->is_past_mark = true;
                return;
            }
            cpu.fetches = state->cpu.fetches;
            resume(&bus);
        }
        bus.started = bus.t;
        bus.operand = &bytes[offset];
        z80_execute(&cpu, &bus);
    }
    state->cpu = cpu;
    publish(&bus);
}
