/* The run loop. */
#include "machines/playstation/playstation.h"

/* The fast loop comes back at least this often, which bounds the depth of its calls. In a release
 * build they are jumps. */
#ifdef NDEBUG
enum { LONGEST_RUN_CYCLES = 8192 };
#else
enum { LONGEST_RUN_CYCLES = 1024 };
#endif

void ps_run_events(ps *board)
{
    rt_slots *slots = &board->state.slots;
    /* A transfer can hold the bus for minutes, and fields must end all the same. */
    rt_cycle patience = board->state.now + board->state.video.period / 2;
    while (slots->next <= board->state.now && !(board->field_is_over && slots->next > patience)) {
        ps_slot slot = slots->first;
        rt_cycle due = slots->next;
        rt_slots_set(slots, slot, RT_NEVER);
        ps_spoil_pass(&board->pass);
        ps_run_event(board, slot, due);
    }
}

void ps_steal(ps *board, uint32_t cycles)
{
    rt_emit(board->machine.observer,
            (rt_event){.kind = RT_EVENT_STOLEN, .cycle = board->state.now, .value = cycles});
    ps_spoil_pass(&board->pass);
    board->state.now += cycles;
}

static void fail_to_fetch(ps *board)
{
    r3000 *cpu = &board->state.cpu;
    bool is_misaligned = cpu->pc % R3000_WORD;
    if (is_misaligned)
        cpu->control[R3000_BAD_ADDRESS] = cpu->pc;
    board->state.now++;
    ps_take_exception(board, is_misaligned ? R3000_BAD_LOAD_ADDRESS : R3000_FETCH_BUS_ERROR, 0);
}

static void run_blocks(ps *board)
{
    const r3000 *cpu = &board->state.cpu;
    ps_block *block = ps_block_at(board, cpu->pc);
    if (!block) {
        fail_to_fetch(board);
        return;
    }
    if (block->may_be_wreck && ps_check_wreck(board, block))
        return;
    if (block->revision != board->blocks.revision)
        ps_quicken(board, block);
    if (block->needs_care || board->pass.is_watching || cpu->in_slot ||
        ps_minds_late_load(block, cpu->late_register) ||
        cpu->control[R3000_SR] & R3000_SR_ISOLATE || cpu->control[R3000_DCIC] & R3000_DCIC_ENABLE)
        ps_run_carefully(board, block);
    else
        ps_run_fast(board, block);
}

void ps_step(ps *board)
{
    ps_state *state = &board->state;
    ps_note_marks(board);
    if (r3000_takes_interrupt(&state->cpu))
        ps_take_interrupt(board);
    board->deadline = RT_MIN(state->slots.next, state->now + LONGEST_RUN_CYCLES);
    do
        run_blocks(board);
    while (state->now < board->deadline);
    ps_run_events(board);
}

const char *ps_run_field(ps *board)
{
    ps_state *state = &board->state;
    board->field_is_over = false;
    while (!board->field_is_over && !board->machine.stopped[0])
        ps_step(board);
    ps_end_console_field(board);
    ps_report_counts(board, state->now);
    ps_spoil_pass(&board->pass);
    state->field++;
    return rt_machine_end_field(&board->machine, state->video.period);
}
