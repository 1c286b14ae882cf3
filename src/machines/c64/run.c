/* The run loop: events that are due, and interrupts. */
#include "machines/c64/c64.h"

void c64_sync_cia(c64 *board, unsigned chip, rt_cycle time)
{
    c64_state *state = board->state;
    c64_cia *cia = &state->cias[chip];
    cia_run(cia, time);
    if (!chip || cia->line.since == state->nmi_seen)
        return;
    state->nmi_seen = cia->line.since;
    state->nmi_since = RT_MIN(state->nmi_since, cia->line.since);
    state->nmi_source = C64_NMI_CIA_2;
    c64_attend(board);
}

void c64_schedule_cia(c64 *board, unsigned chip)
{
    const c64_cia *cia = &board->state->cias[chip];
    c64_sync_cia(board, chip, cia->time);
    if (c64_is_held_low(cia->line))
        c64_attend(board);
    c64_schedule(board, C64_SLOT_CIA_1 + chip,
                 cia_next_interrupt(cia, cia->time + 4ULL * c64_field_cycles(board)));
}

static void run_slot(c64 *board, unsigned slot, rt_cycle time)
{
    if (slot == C64_SLOT_FIELD) {
        board->state->field_over = true;
        c64_schedule(board, slot, time + c64_field_cycles(board));
    } else if (slot == C64_SLOT_RASTER) {
        vic_on_raster(board, time);
    } else if (slot == C64_SLOT_HITS) {
        vic_on_hit_watch(board, time);
    } else if (slot == C64_SLOT_PEN) {
        vic_on_held_pen(board, time);
    } else {
        c64_sync_cia(board, slot - C64_SLOT_CIA_1, time);
        c64_schedule_cia(board, slot - C64_SLOT_CIA_1);
    }
}

void c64_run_due(c64 *board, rt_cycle time)
{
    const rt_slots *slots = &board->state->slots;
    while (slots->next <= time) {
        run_slot(board, slots->first, slots->next);
        c64_attend(board);
    }
}

/* Takes the interrupt that the last instruction found, if any. It looks in its last cycle but one.
 */
static inline bool take_interrupt(c64 *board)
{
    c64_state *state = board->state;
    const c64_vic *vic = &state->vic;
    c64_look look = state->look.end == state->now
                        ? state->look
                        : (c64_look){0, state->now - 2, state->cpu.masked ? 0 : state->now - 2};
    if (state->nmi_since <= look.for_nmi)
        c64_take_interrupt(board, state->nmi_source, state->nmi_since);
    else if (c64_is_low(vic->line_out, look.for_irq))
        c64_take_interrupt(board,
                           vic->registers[VIC_ENABLES] & vic->registers[VIC_REQUESTS] &
                                   ~VIC_ON_RASTER
                               ? C64_IRQ_VIC
                               : C64_IRQ_RASTER,
                           vic->line_out.since);
    else if (c64_is_low(state->cias[0].line, look.for_irq))
        c64_take_interrupt(board, C64_IRQ_CIA_1, state->cias[0].line.since);
    else
        return false;
    return true;
}

static inline bool may_run_fast(const c64 *board)
{
    const c64_state *state = board->state;
    return state->nmi_since == RT_NEVER && (state->cpu.masked || !c64_irq_is_held(state)) &&
           !board->spin.watching;
}

const char *c64_doubt_firmware(const c64 *board)
{
    return !board->has_open_roms ? ""
           : board->loads_low
               ? "; it loads over the stack or the vectors, and counts on the original KERNAL's "
                 "use of them, which Open ROMs lacks: " C64_FIRMWARE_CURE
               : "; if it needs more than Open ROMs has, " C64_FIRMWARE_CURE;
}

static void end_instruction(c64 *board)
{
    c64_state *state = board->state;
    if (RT_UNLIKELY(state->jammed) && !c64_serve_trap(board))
        c64_stop(board, RT_CRASHED "opcode $%02X at $%04X jams the processor%s",
                 c64_memory_byte(board, state->cpu.pc), state->cpu.pc, c64_doubt_firmware(board));
    state->jammed = false;
    c64_run_due(board, state->now - 1);
}

void c64_run_instruction(c64 *board)
{
    if (!take_interrupt(board))
        c64_step_carefully(board);
    end_instruction(board);
}

void c64_run_processor(c64 *board)
{
    c64_state *state = board->state;
    while (!state->field_over) {
        if (!take_interrupt(board)) {
            rt_cycle start = state->now;
            board->deadline = RT_MIN(state->slots.next, state->steal) - M6502_LONGEST_CYCLES;
            if (start < board->deadline && may_run_fast(board))
                c64_run_fast(board);
            if (state->now == start || state->is_past_mark)
                c64_step_carefully(board);
        }
        end_instruction(board);
    }
}

/* A program that ends, and leaves no handler of its own, has nothing more to be measured. */
static void check_prompt(c64 *board)
{
    enum { PATIENCE = 3 };
    c64_state *state = board->state;
    state->fields_at_prompt = c64_is_at_prompt(board) ? state->fields_at_prompt + 1 : 0;
    if (state->fields_at_prompt == PATIENCE)
        c64_stop(board, "it ended or broke off, and BASIC is back at its prompt%s",
                 c64_doubt_firmware(board));
}

const char *c64_run_field(c64 *board)
{
    c64_state *state = board->state;
    rt_observer *observer = board->machine.observer;
    state->field_over = false;
    state->descents = 0;
    c64_run_processor(board);
    vic_run(board, state->now - 1);
    rt_spin_spoil(&board->spin);
    if (state->vic.was_open != state->display_on)
        rt_emit(observer, (rt_event){.kind = RT_EVENT_DISPLAY,
                                     .cycle = c64_time(board),
                                     .detail = state->vic.was_open});
    state->display_on = state->vic.was_open;
    state->vic.was_open = false;
    c64_check_field(board);
    c64_check_drive(board);
    check_prompt(board);
    state->field++;
    return rt_machine_end_field(&board->machine, 0);
}
