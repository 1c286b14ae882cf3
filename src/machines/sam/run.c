/* The run loop: interrupts, and the processor's sleep. */
#include "machines/sam/sam.h"

enum { HALT_CYCLES = 4 };

static const rt_halt_rule halt_rule = {
    SAM_IRQ_FRAME, .window = 96,
    .cure = "Put `di` before the check, and `ei` just before the halt and on the way out."};

void sam_leave_handler(sam *board, uint32_t slot)
{
    sam_state *state = board->state;
    rt_machine *machine = sam_settle(board);
    rt_context context;
    sam_note_context(board, &context);
    rt_spin_spoil(&board->spin);
    if (slot == state->watch.return_stack)
        sam_check_handler(board);
    rt_emit(machine->observer, (rt_event){.kind = RT_EVENT_RETURN,
                                          .cycle = sam_time(board),
                                          .location = sam_location(board, state->cpu.pc),
                                          .stack = slot,
                                          .value = state->cpu.pc});
    rt_watch_return(machine, slot, &context, sam_time(board));
    state->in_handler = state->watch.depth != 0;
    state->has_own_stack &= state->in_handler;
    state->in_repeat = false;
    if (state->watch.depth < state->rules.push_depth)
        sam_end_push(board);
}

static void fall_asleep(sam *board)
{
    sam_state *state = board->state;
    rt_machine *machine = sam_settle(board);
    rt_spin_spoil(&board->spin);
    state->is_asleep = true;
    rt_watch_halt(machine, &halt_rule, sam_instruction(board), sam_stack(state, state->cpu.sp),
                  state->rest.iff1 ? RT_INPUT_HANDLER : 0);
}

/* A halted processor goes on fetching, and being held up, but loses nothing by it. */
static void sleep_until(sam *board, uint32_t until)
{
    sam_state *state = board->state;
    sam_pattern *pattern = &board->pattern;
    pattern->count = 1;
    pattern->cycles[0].waits = (uint8_t)sam_waits(board, state->cpu.pc);
    pattern->cycles[0].least = 0;
    pattern->cycles[0].length = HALT_CYCLES;
    state->cpu.fetches += sam_run_passes(board->bands, pattern, &state->t,
                                         board->machine.shortcuts ? until : state->t + 1);
    state->unhindered = state->t;
}

static void wake(sam *board, unsigned source)
{
    board->state->is_asleep = false;
    rt_watch_wake(&board->machine, &halt_rule, source == SAM_IRQ_FRAME, source, RT_INPUT_HANDLER);
}

void sam_step(sam *board)
{
    sam_state *state = board->state;
    uint32_t until = 0;
    int source = sam_source_at(state, state->t, &until);
    if (source >= 0)
        sam_note_pulse(board, (unsigned)source, until - SAM_PULSE_CYCLES);
    bool is_open = source >= 0 && state->rest.iff1;
    board->pulse_end = source < 0 ? 0 : until;
    board->deadline = (is_open ? state->t + 1 : until) + SAM_BUS_LEAD;
    if (is_open && state->rest.enabled != state->cpu.fetches) {
        if (state->is_asleep)
            wake(board, (unsigned)source);
        sam_take_interrupt(board, (unsigned)source);
        return;
    }
    if (state->is_asleep) {
        sleep_until(board, until);
        return;
    }
    bool is_careful = board->spin.watching;
    if (!is_careful)
        sam_run_fast(board);
    if (is_careful || state->is_past_mark)
        sam_step_carefully(board);
    if (state->rules.stale_by)
        sam_check_status(board);
    if (state->rest.halted)
        fall_asleep(board);
}

const char *sam_end_field(sam *board)
{
    sam_state *state = board->state;
    rt_machine *machine = sam_settle(board);
    rt_spin_spoil(&board->spin);
    board->spin_retry = 0;
    sam_check_pushes_shown(board);
    sam_end_screen_field(board);
    state->field++;
    if (state->t >= SAM_FIELD_CYCLES) {
        state->field_start += SAM_FIELD_CYCLES;
        state->unhindered = state->t -= SAM_FIELD_CYCLES;
    }
    return rt_machine_end_field(machine, 0);
}

const char *sam_run_field(sam *board)
{
    sam_map_screen(board);
    while (board->state->t < SAM_FIELD_CYCLES && !board->machine.stopped[0])
        sam_step(board);
    return sam_end_field(board);
}
