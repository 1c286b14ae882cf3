/* One instruction, or one interrupt, on the careful bus. */
#define SAM_CAREFUL 1
#include "machines/sam/bus.h"

void sam_step_carefully(sam *board)
{
    sam_state *state = board->state;
    const rt_observer *observer = board->machine.observer;
    rt_location location = sam_location(board, state->cpu.pc);
    uint8_t code = state->memory[location];
    if (!state->is_past_mark && is_marked(observer->marks, observer->opcodes, location, code))
        sam_on_mark(board, code);
    state->is_past_mark = false;
    if (board->machine.stopped[0])
        return;
    z80_bus bus = bus_of(board);
    z80_execute(&state->cpu, &bus);
    publish(&bus);
}

void sam_take_interrupt(sam *board, unsigned source)
{
    sam_state *state = board->state;
    rt_machine *machine = sam_settle(board);
    bool was_halted = state->rest.halted;
    rt_context context;
    rt_event event = {.kind = RT_EVENT_INTERRUPT,
                      .cycle = sam_time(board),
                      .value = state->cpu.pc,
                      .detail = (uint8_t)source};
    sam_note_context(board, &context);
    rt_spin_spoil(&board->spin);
    bool is_suspect = sam_note_push(board);
    z80_bus bus = bus_of(board);
    machine->traps.is_interrupting = true;
    z80_interrupt(&state->cpu, &bus);
    publish(&bus);
    context.registers.values[Z80_REGISTER_FLAGS] = state->cpu.f & ~(Z80_Z | Z80_C);

    const sam_pulse *pulse = &state->rules.pulse;
    event.location = sam_location(board, state->cpu.pc);
    event.stack = state->cpu.sp;
    rt_watch_interrupt(machine, &event, pulse->line, sam_time(board) - pulse->start, &context,
                       was_halted);
    if (is_suspect)
        state->rules.push_depth = state->watch.depth;
    sam_enter_level(board);
    state->in_handler = true;
}
