/* The run loop: events that are due, interrupts, and the processor's sleep. */
#include "machines/gameboy/gameboy.h"

/* Measured by daid's speed_switch_timing tests; Pan Docs' 2,050 M-cycles is too few. */
enum { SPEED_SWITCH_M_CYCLES = 0x8002 };

static const rt_halt_rule halt_rule = {
    GB_IRQ_VBLANK, .window = 64,
    .cure =
        "Keep interrupts disabled from the check until after the halt, and put a nop after it."};

static void end_field(gameboy *gb, rt_cycle time)
{
    gb->state.field_over = true;
    gb->state.field_start = time;
    gb_ppu_on_field(gb, time);
}

static void request_vblank(gameboy *gb, rt_cycle time)
{
    gb_request(gb, GB_IRQ_VBLANK, time);
}

void gb_run_due(gameboy *gb, rt_cycle time)
{
    static void (*const handlers[])(gameboy *, rt_cycle) = {
        [GB_SLOT_FIELD] = end_field,         [GB_SLOT_VBLANK] = request_vblank,
        [GB_SLOT_STAT] = gb_ppu_on_stat,     [GB_SLOT_TIMER] = gb_timer_on_reload,
        [GB_SLOT_SERIAL] = gb_serial_on_bit, [GB_SLOT_OAM_DMA] = gb_oam_dma_on_end,
        [GB_SLOT_HDMA] = gb_hdma_on_hblank,
    };
    rt_slots *slots = &gb->state.slots;
    while (slots->next <= time) {
        rt_cycle due = slots->next;
        unsigned slot = slots->first;
        rt_slots_set(slots, slot, RT_NEVER);
        handlers[slot](gb, due);
        gb_attend(gb);
    }
}

unsigned gb_live_interrupts(const gameboy *gb)
{
    const uint8_t *io = gb_const_io(gb);
    const rt_cycle *due = gb->state.slots.due;
    unsigned live = (unsigned)gb_lcd_on(gb) << GB_IRQ_VBLANK |
                    (unsigned)(due[GB_SLOT_STAT] != RT_NEVER) << GB_IRQ_STAT |
                    (unsigned)(due[GB_SLOT_TIMER] != RT_NEVER) << GB_IRQ_TIMER |
                    (unsigned)(due[GB_SLOT_SERIAL] != RT_NEVER) << GB_IRQ_SERIAL |
                    (unsigned)(io[GB_P1] != GB_P1_ROWS) << GB_IRQ_JOYPAD;
    return live & io[GB_IE];
}

void gb_emit_stolen(gameboy *gb, uint8_t thief, rt_cycle since)
{
    rt_emit(gb->machine.observer, (rt_event){.kind = RT_EVENT_STOLEN,
                                             .cycle = since,
                                             .detail = thief,
                                             .value = (uint32_t)(gb->state.now - since)});
}

static uint8_t inputs_of(unsigned interrupts)
{
    unsigned pad = 1U << GB_IRQ_JOYPAD;
    return (interrupts & pad ? RT_INPUT_PLAYER : 0) | (interrupts & ~pad ? RT_INPUT_HANDLER : 0);
}

static void emit_halt(gameboy *gb, const rt_halt_rule *rule, uint8_t inputs)
{
    rt_watch_halt(&gb->machine, rule, gb_instruction(gb), gb->state.cpu.sp, inputs);
}

static void wake(gameboy *gb, unsigned interrupts)
{
    if (gb->state.sleep == GB_STOPPED)
        gb_timer_restart(gb);
    gb->state.sleep = GB_AWAKE;
    gb->state.just_woke = true;
    gb_hdma_on_wake(gb);
    rt_watch_wake(&gb->machine, &halt_rule, interrupts & 1U << GB_IRQ_VBLANK,
                  rt_lowest_bit(interrupts), inputs_of(interrupts));
}

static void begin_halt(gameboy *gb, bool after_ei)
{
    gb_state *state = &gb->state;
    unsigned pending = gb_pending_interrupts(gb);
    if (pending) {
        emit_halt(gb, NULL, inputs_of(pending));
        if (!state->control.ime || after_ei)
            gb_report_halt_bug(gb, after_ei);
        state->halt_bug = !state->control.ime;
        state->cpu.pc = (uint16_t)(state->cpu.pc - after_ei);
        wake(gb, pending);
        return;
    }
    unsigned live = gb_live_interrupts(gb);
    if (!live && !gb_lcd_on(gb) && gb_io(gb)[GB_IE] & (1U << GB_IRQ_VBLANK | 1U << GB_IRQ_STAT))
        gb_report_endless_halt(gb);
    state->sleep = GB_HALTED;
    emit_halt(gb, &halt_rule, inputs_of(live));
}

/* `stop`, after the chart in Pan Docs' "Using the STOP Instruction". */
static void begin_stop(gameboy *gb)
{
    gb_state *state = &gb->state;
    bool pending = gb_pending_interrupts(gb);
    state->cpu.pc = (uint16_t)(state->cpu.pc + !pending);
    if (gb_button_down(gb)) {
        if (!pending)
            begin_halt(gb, false);
        return;
    }
    gb_timer_write(gb, GB_DIV, 0);
    if (!gb->cgb_mode || !(gb_io(gb)[GB_KEY1] & GB_KEY1_ARMED)) {
        state->sleep = GB_STOPPED;
        emit_halt(gb, NULL, RT_INPUT_PLAYER);
        gb_timer_stop(gb);
        return;
    }
    gb_io(gb)[GB_KEY1] = 0;
    state->double_speed = !state->double_speed;
    gb_choose_timing(gb);
    gb_timer_write(gb, GB_DIV, 0);
    if (!pending) {
        state->sleep = GB_SWITCHING;
        state->switch_end = state->now + (rt_cycle)SPEED_SWITCH_M_CYCLES * gb_m_cycle(gb);
    }
}

static void change_mode(gameboy *gb, bool after_ei)
{
    sm83_mode mode = gb->state.control.mode;
    gb->state.control.mode = SM83_RUNNING;
    if (mode == SM83_HALTING)
        begin_halt(gb, after_ei);
    else if (mode == SM83_STOPPING)
        begin_stop(gb);
    else
        gb_stop(gb, RT_CRASHED "opcode $%02X at $%04X does not exist, and locks the processor",
                gb_memory_byte(gb, gb->instruction), gb->instruction);
}

/* Passes whole M-cycles until something happens. */
static void sleep_on(gameboy *gb)
{
    gb_state *state = &gb->state;
    rt_cycle start = state->now;
    rt_cycle step = gb_m_cycle(gb);
    rt_cycle lag = gb->timing->halt_lag;
    rt_cycle until = state->slots.next + lag;
    if (state->sleep == GB_SWITCHING)
        until = RT_MIN(until, state->switch_end);
    do
        state->now += gb->machine.shortcuts && until > state->now
                          ? (until - state->now + step - 1) & ~(step - 1)
                          : step;
    while (state->now < until);
    gb_run_due(gb, state->now - lag);
    if (state->sleep == GB_SWITCHING)
        gb_emit_stolen(gb, GB_THIEF_SPEED_SWITCH, start);
}

static bool stays_asleep(gameboy *gb)
{
    gb_state *state = &gb->state;
    unsigned pending = gb_pending_interrupts(gb);
    if (state->sleep == GB_HALTED && pending)
        wake(gb, pending);
    else if (state->sleep == GB_STOPPED && gb_button_down(gb))
        wake(gb, 1U << GB_IRQ_JOYPAD);
    else if (state->sleep == GB_SWITCHING && (pending || state->now >= state->switch_end))
        state->sleep = GB_AWAKE;
    return state->sleep != GB_AWAKE;
}

static void run_processor(gameboy *gb)
{
    gb_state *state = &gb->state;
    sm83_control *control = &state->control;
    bool after_ei = control->ime_pending && !control->ime;
    gb->deadline = control->ime_pending ? state->now + 1 : state->slots.next;
    control->ime |= control->ime_pending;
    control->ime_pending = false;
    gb_execute(gb);
    rt_spin_spoil(&gb->spin);
    gb->spin.minds_stores = gb->machine.traps.are_set;
    gb_run_due(gb, state->now);
    if (state->rules.read.pending)
        gb_settle_read(gb);
    if (control->mode != SM83_RUNNING)
        change_mode(gb, after_ei);
}

const char *gb_run_field(gameboy *gb)
{
    gb_state *state = &gb->state;
    state->field_over = false;
    while (!state->field_over && !gb->machine.stopped[0]) {
        if (stays_asleep(gb)) {
            sleep_on(gb);
        } else if (state->slots.next <= state->now) {
            gb_run_due(gb, state->now);
        } else if (state->hdma.due) {
            gb_hdma_transfer(gb);
        } else {
            if (state->control.ime && gb_pending_interrupts(gb))
                gb_dispatch_interrupt(gb);
            else
                run_processor(gb);
            state->just_woke = false;
        }
    }
    gb_settle_lost_write(gb, gb->machine.stopped[0] ? 0 : GB_LINE_DOTS);
    state->field++;
    return rt_machine_end_field(&gb->machine, 0);
}
