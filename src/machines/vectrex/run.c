/* The run loop: fields, interrupts, and the processor's sleep.
 *
 * A field ends when the program restarts timer 2 with a period. Until it first does, and after it
 * has not for a long while, fields are 30,000 cycles. */
#include "machines/vectrex/beam.h"

enum { SHORTEST_PERIOD = 4096 };                    /* anything shorter times a sample or a delay */
enum { LONGEST_FIELD = 30 * VECTREX_FIELD_CYCLES }; /* any more is a stall */
enum { MOST_PAD_READS = 8 };   /* in a pass of a loop that is not waiting for the player */
enum { RESTART_CYCLES = 128 }; /* from a wait for the period to its restart */
enum { LOAD_CYCLES = 2 };      /* that the timer takes over its count */
enum { IRQ };

static const rt_halt_rule halt_rule = {
    IRQ, .window = 32,
    .cure = "Mask interrupts before the check, and halt with `cwai #$EF`, which unmasks them."};

void vectrex_restart_period(vectrex *board, uint32_t count)
{
    vectrex_state *state = vectrex_state_of(board);
    /* A handler that reads how late it is can load that much less, and so keep an exact period. */
    bool keeps_phase = state->has_read_count && state->via.ier & VIA_FLAG_T2 &&
                       state->now - state->via.t2_due <= UINT16_MAX;
    state->has_read_count = false;
    if (keeps_phase)
        count += (uint32_t)(state->now - state->via.t2_due) + LOAD_CYCLES;
    state->has_restart = count >= SHORTEST_PERIOD;
    if (!state->has_restart)
        return;
    rt_cycle age = state->now - state->field_start;
    bool is_due = age >= state->period - state->period / 8 ||
                  (state->via.t2_due <= state->now && age >= SHORTEST_PERIOD);
    bool has_looked = state->now - state->looked <= RESTART_CYCLES || state->via.ier & VIA_FLAG_T2;
    /* One that comes early only moves the field's end. So does one with no wait before it, as a
     * scene starts, unless that is the program's way. */
    if (!state->is_paced || (is_due && (has_looked || state->restarts_blindly))) {
        state->was_ended = true;
        state->field_end = state->now;
        vectrex_attend(board);
    }
    state->restarts_blindly = !has_looked;
    state->period = count;
}

/* Buttons change only between fields, so a field is not stretched while the program waits for one.
 */
void vectrex_note_pad_read(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    if (!state->watch.depth)
        board->machine.observer->polled = state->now;
    if (++state->pad_reads > MOST_PAD_READS && state->is_paced &&
        state->now - state->field_start >= state->period) {
        state->field_end = state->now;
        vectrex_attend(board);
    }
}

/* Interrupts. The processor puts its own registers back, so only the bank can differ. */

static rt_context context_at(const vectrex_state *state)
{
    unsigned by_port = state->bank % 2U;
    return (rt_context){.registers.pc = state->cpu.pc, .banks = {by_port}};
}

void vectrex_leave_handler(vectrex *board, uint32_t slot)
{
    vectrex_state *state = vectrex_state_of(board);
    rt_context context = context_at(state);
    rt_spin_spoil(&board->spin);
    rt_watch_return(&board->machine, slot, &context, state->now);
}

static void interrupt(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    const via *chip = &state->via;
    rt_context context = context_at(state);
    uint8_t asking = chip->ifr & chip->ier;
    rt_cycle asked = asking & VIA_FLAG_T2   ? chip->t2_flagged
                     : asking & VIA_FLAG_T1 ? chip->t1_flagged
                                            : state->now;
    rt_event event = {.kind = RT_EVENT_INTERRUPT, .cycle = state->now, .value = state->cpu.pc};
    rt_spin_spoil(&board->spin);
    vectrex_take_interrupt(board);
    event.location = vectrex_location(board, state->cpu.pc);
    event.stack = (uint16_t)(state->cpu.s + M6809_STATE_BYTES - 2);
    rt_watch_interrupt(&board->machine, &event, RT_NONE, state->now - asked, &context,
                       state->sleep);
    board->watches_stores = true;
}

static void fall_asleep(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    unsigned stacked = state->sleep == VECTREX_IN_CWAI ? M6809_STATE_BYTES : 0;
    rt_spin_spoil(&board->spin);
    rt_watch_halt(&board->machine, &halt_rule, vectrex_instruction(board), state->cpu.s + stacked,
                  state->via.ier ? RT_INPUT_HANDLER : 0);
}

/* A halt that timer 2 ends is as much for the period as a poll of it is. */
static void wake(vectrex *board)
{
    const vectrex_state *state = vectrex_state_of(board);
    bool by_period = state->has_restart && state->via.ifr & state->via.ier & VIA_FLAG_T2;
    rt_watch_wake(&board->machine, &halt_rule, by_period, IRQ,
                  by_period ? RT_INPUT_HANDLER | RT_INPUT_LINE : RT_INPUT_DEVICE);
}

void vectrex_step(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    if (state->via.ier)
        vectrex_move_beam(board);
    vectrex_follow_lines(board);
    bool is_masked = state->cpu.control & M6809_IRQ_MASK;
    if (!board->irq_due && (!is_masked || state->sleep == VECTREX_IN_SYNC)) {
        if (state->sleep)
            wake(board);
        if (!is_masked)
            interrupt(board);
        state->sleep = VECTREX_AWAKE;
        return;
    }
    board->deadline = board->irq_due ? RT_MIN(state->field_end, board->irq_due) : state->field_end;
    if (state->sleep) {
        state->now = board->deadline;
        return;
    }
    vectrex_run_fast(board);
    if (state->sleep)
        fall_asleep(board);
}

const char *vectrex_run_field(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    while (state->now < state->field_end && !board->machine.stopped[0])
        vectrex_step(board);
    rt_spin_spoil(&board->spin);
    vectrex_move_beam(board);
    via_catch_up(&state->via, state->now);
    vectrex_end_picture(board);
    state->field++;
    state->pad_reads = 0;
    state->is_paced = state->was_ended;
    state->was_ended = false;
    state->field_start = state->now;
    state->field_end =
        state->is_paced ? state->now + LONGEST_FIELD : state->field_end + VECTREX_FIELD_CYCLES;
    return rt_machine_end_field(&board->machine, state->period);
}
