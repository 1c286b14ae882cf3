/* The VIA's wiring: the DAC and the mux, the sound chip, the controllers, and the counts. */
#include "machines/vectrex/beam.h"

enum { SOUND_PORT = 14, SOUND_MIXER = 7, SOUND_PORT_DRIVEN = 0x40 };
enum { LATE_BLANK_CYCLES = 5 }; /* a move may blank this long after its ramp has started */
enum { MODIFYING_CYCLES = 24 }; /* from a register's read to its write */

/* The controllers and the sound chip */

static uint8_t button_lines(uint32_t buttons)
{
    uint32_t first = buttons >> VECTREX_FIRST_BUTTON;
    return (uint8_t) ~((first & 0x0F) | (first >> VECTREX_CONTROLLER_BITS & 0x0F) << 4);
}

/* The mux also brings the four axes to the comparator, enabled or not. */
static int stick_position(uint32_t buttons, unsigned mux)
{
    uint32_t held = buttons >> (mux & 4 ? VECTREX_CONTROLLER_BITS : 0);
    int way = mux & 2 ? !!(held & VECTREX_UP) - !!(held & VECTREX_DOWN)
                      : !!(held & VECTREX_RIGHT) - !!(held & VECTREX_LEFT);
    int part = (held & VECTREX_HALF ? 64 : 0) + (held & VECTREX_QUARTER ? 32 : 0);
    return way * (part ? part : 128);
}

/* The last button is also the light pen's line. */
void vectrex_set_buttons(vectrex *board, uint32_t buttons)
{
    vectrex_state *state = vectrex_state_of(board);
    state->buttons = buttons;
    for (unsigned axis = 0; axis < RT_COUNT(state->sticks); axis++)
        state->sticks[axis] = (int16_t)stick_position(buttons, axis * 2);
    via_set_ca1(&state->via, button_lines(buttons) >> 7);
    state->beam.is_zeroed = !via_ca2(&state->via);
}

static uint8_t read_sound(const vectrex_state *state)
{
    if (state->sound_register != SOUND_PORT)
        return state->sound_register < VECTREX_SOUND_REGISTERS ? state->sound[state->sound_register]
                                                               : 0xFF;
    bool is_driven = state->sound[SOUND_MIXER] & SOUND_PORT_DRIVEN;
    return button_lines(state->buttons) & (is_driven ? state->sound[SOUND_PORT] : 0xFF);
}

static void drive_sound(vectrex_state *state, uint8_t port_b)
{
    static const uint8_t bits[VECTREX_SOUND_REGISTERS] = {0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F,
                                                          0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF,
                                                          0xFF, 0x0F, 0xFF, 0xFF};
    uint8_t value = via_port_a(&state->via);
    if (port_b & VECTREX_SOUND_READ)
        state->sound_register = value;
    else if (state->sound_register < VECTREX_SOUND_REGISTERS)
        state->sound[state->sound_register] = value & bits[state->sound_register];
}

/* Counts */

static inline void count(vectrex *board, uint8_t what, uint32_t amount)
{
    rt_emit(board->machine.observer, (rt_event){.kind = RT_EVENT_COUNT,
                                                .cycle = vectrex_state_of(board)->now,
                                                .value = amount,
                                                .detail = what});
}

void vectrex_count_ramp(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    state->ramp.is_uncounted = false;
    count(board, state->ramp.is_lit && state->beam.brightness > 0 ? VECTREX_VECTORS : VECTREX_MOVES,
          1);
}

static inline void settle_ramp(vectrex *board)
{
    if (vectrex_state_of(board)->ramp.is_uncounted)
        vectrex_count_ramp(board);
}

/* Whether the program has asked for light, though the shift register may not have got to it. */
static inline bool wants_light(vectrex_state *state)
{
    via *chip = &state->via;
    if (chip->edges_left)
        via_catch_up(chip, state->now);
    return chip->acr & VIA_SHIFTS_OUT && chip->edges_left ? chip->shift : via_cb2(chip);
}

static inline void note_blanking(vectrex_state *state)
{
    vectrex_ramp *ramp = &state->ramp;
    rt_cycle gap = state->now - ramp->started;
    if (gap <= ramp->scale + 1ULL)
        ramp->is_lit = wants_light(state) || (ramp->is_lit && gap > LATE_BLANK_CYCLES);
}

static inline void note_poll(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    settle_ramp(board);
    state->ramp.is_unpolled = false;
    state->rules.ramp_padded_from = 0;
    if (state->via.t1_armed && state->via.t1_due > state->now)
        count(board, VECTREX_RAMP_WAIT, (uint32_t)(state->via.t1_due - state->now));
}

/* The ramp */

static inline void start_timed_ramp(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    vectrex_beam *beam = &state->beam;
    const via *chip = &state->via;
    rt_cycle now = state->now;
    if (now < beam->ramp_from || now >= beam->ramp_until)
        beam->ramp_from = now + chip->t1_lag + VECTREX_RAMP_BEGINS;
    beam->ramp_until = now + chip->t1_lag + chip->t1_latch + VECTREX_RAMP_ENDS;
    state->ramp = (vectrex_ramp){now, chip->t1_latch, true, true, wants_light(state), true};
    state->rules.ramp_started = state->rules.ramp_padded_from = beam->is_zeroed ? 0 : now;
}

/* One that the program times for itself is counted as it ends. */
static void follow_ramp(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    const vectrex_beam *beam = &state->beam;
    bool was_on = beam->ramp_from <= state->now && beam->ramp_until == RT_NEVER;
    vectrex_aim_ramp(state);
    bool is_on = beam->ramp_from <= state->now && beam->ramp_until == RT_NEVER;
    if (is_on && !was_on) {
        settle_ramp(board);
        state->ramp = (vectrex_ramp){state->now, UINT32_MAX, .is_lit = wants_light(state)};
    } else if (was_on && !is_on) {
        vectrex_count_ramp(board);
        state->ramp.scale = 0;
        state->beam.is_unsafe = false;
    }
}

/* The ports */

static inline void follow_ports(vectrex_state *state)
{
    vectrex_beam *beam = &state->beam;
    uint8_t port_b = via_port_b(&state->via);
    unsigned mux = port_b & VECTREX_MUX_BITS;
    beam->dac = (via_port_a(&state->via) ^ 0x80) - 0x80;
    beam->y_hold = mux == VECTREX_MUX_Y ? beam->dac : beam->y_hold;
    beam->offset = mux == VECTREX_MUX_OFFSET ? beam->dac : beam->offset;
    beam->brightness = mux == VECTREX_MUX_Z ? beam->dac : beam->brightness;
    if (RT_UNLIKELY(port_b & VECTREX_SOUND_WRITE))
        drive_sound(state, port_b);
}

static inline void follow_zero(vectrex_state *state)
{
    state->beam.is_zeroed = !via_ca2(&state->via);
    if (state->beam.is_zeroed)
        state->beam.x = state->beam.y = 0;
}

/* The first port write after a ramp is of the next one's making. */
static inline void leave_ramp(vectrex *board)
{
    vectrex_state *state = vectrex_state_of(board);
    vectrex_move_beam(board);
    settle_ramp(board);
    state->beam.is_unsafe &= !state->ramp.is_timed;
    state->ramp.is_timed = false;
}

RT_INLINE void write_port_a(vectrex *board, via_register which, uint8_t value)
{
    vectrex_state *state = vectrex_state_of(board);
    leave_ramp(board);
    if (which != VIA_DDR_A)
        vectrex_check_dac(board, value != state->via.ora);
    if (which == VIA_PORT_A)
        via_write_port_a(&state->via, value);
    else
        via_write(&state->via, which, value, state->now);
    follow_ports(state);
    if (RT_UNLIKELY(state->via.ca2_is_low))
        follow_zero(state);
}

RT_INLINE void write_port_b(vectrex *board, via_register which, uint8_t value)
{
    vectrex_state *state = vectrex_state_of(board);
    uint8_t old = via_port_b(&state->via);
    leave_ramp(board);
    if (which == VIA_PORT_B)
        via_write_port_b(&state->via, value);
    else
        via_write(&state->via, which, value, state->now);
    uint8_t port = via_port_b(&state->via);
    if ((old ^ port) & VECTREX_MUX_BITS)
        vectrex_check_mux(board, old & VECTREX_MUX_BITS, port & VECTREX_MUX_BITS);
    follow_ports(state);
    if ((old ^ port) & VIA_PB7 && !(state->via.acr & VIA_T1_DRIVES_PB7))
        follow_ramp(board);
    if (RT_UNLIKELY((old ^ port) & VIA_PB6))
        vectrex_follow_lines(board);
}

static void write_control(vectrex *board, via_register which, uint8_t value)
{
    vectrex_state *state = vectrex_state_of(board);
    uint8_t old = which == VIA_ACR ? state->via.acr : state->via.pcr;
    vectrex_check_after_ramp(board);
    if (which == VIA_PCR)
        state->via.pcr = value;
    vectrex_move_beam(board);
    via_write(&state->via, which, value, state->now);
    follow_zero(state);
    note_blanking(state);
    if (which == VIA_ACR && (old ^ value) & (VIA_T1_DRIVES_PB7 | VIA_T1_RUNS_FREE))
        follow_ramp(board);
    if (rt_watch_level(&state->watch)->read.address)
        rt_watch_register_write(&board->machine, vectrex_instruction(board), VECTREX_VIA + which,
                                old, value, MODIFYING_CYCLES);
}

static inline void write_via(vectrex *board, via_register which, uint8_t value)
{
    vectrex_state *state = vectrex_state_of(board);
    via *chip = &state->via;
    switch (which) {
    case VIA_PORT_B:
        write_port_b(board, VIA_PORT_B, value);
        break;
    case VIA_PORT_A:
        write_port_a(board, VIA_PORT_A, value);
        break;
    case VIA_DDR_B:
        write_port_b(board, which, value);
        break;
    case VIA_DDR_A:
    case VIA_PORT_A_QUIET:
        write_port_a(board, which, value);
        break;
    case VIA_T1_HIGH:
        vectrex_move_beam(board);
        settle_ramp(board);
        vectrex_check_after_ramp(board);
        via_start_t1(chip, value, state->now);
        if (chip->acr & VIA_T1_DRIVES_PB7)
            start_timed_ramp(board);
        break;
    case VIA_SHIFT:
        vectrex_check_shift(board);
        via_write(chip, VIA_SHIFT, value, state->now);
        note_blanking(state);
        break;
    case VIA_ACR:
    case VIA_PCR:
        write_control(board, which, value);
        break;
    case VIA_T2_HIGH:
        vectrex_restart_period(board, value << 8U | chip->t2_latch);
        via_write(chip, which, value, state->now);
        break;
    default:
        via_write(chip, which, value, state->now);
        board->irq_due = which == VIA_IER ? 1 : board->irq_due;
    }
}

/* A picture is drawn before the VIA forgets what it did, and so is a ramp that runs free. */
static inline void draw_first(vectrex *board, unsigned but_for)
{
    const vectrex_state *state = vectrex_state_of(board);
    if (RT_UNLIKELY(vectrex_is_drawing(board) || state->via.acr & VIA_T1_RUNS_FREE))
        vectrex_draw_beam(board, state->now - but_for);
}

void vectrex_write_slowly(vectrex *board, uint16_t address, uint8_t value)
{
    vectrex_state *state = vectrex_state_of(board);
    if (rt_may_be_trapped(&board->machine.traps, address))
        rt_spring_trap(&board->machine.traps, &board->spin, board->instruction, address, value);
    rt_spin_spoil(&board->spin);
    if (RT_UNLIKELY(address < VECTREX_VIA || address >= VECTREX_BIOS))
        return;
    if (RT_UNLIKELY(address >= VECTREX_VIA_AND_RAM))
        state->memory[address % VECTREX_RAM_BYTES] = value;
    draw_first(board, address % VIA_REGISTERS == VIA_PCR ? VECTREX_BLANK_LEAD : 0);
    write_via(board, address % VIA_REGISTERS, value);
    if (RT_UNLIKELY(state->via.ier || board->irq_due != RT_NEVER))
        vectrex_follow_lines(board);
}

static inline uint8_t read_port_b(const vectrex_state *state, via *chip)
{
    uint8_t value = via_read_port_b(chip, state->now);
    bool is_below = state->sticks[(value & VECTREX_MUX_BITS) / 2] <= state->beam.dac;
    return value & ~(is_below ? VECTREX_COMPARE & ~chip->ddrb : 0);
}

uint8_t vectrex_read_via(const vectrex_state *state, via *chip, via_register which)
{
    if (which == VIA_PORT_B)
        return read_port_b(state, chip);
    uint8_t value = via_read(chip, which, state->now);
    uint8_t port_b = via_port_b(chip);
    if ((which == VIA_PORT_A || which == VIA_PORT_A_QUIET) &&
        (port_b & VECTREX_SOUND_BITS) == VECTREX_SOUND_READ)
        return read_sound(state);
    return value;
}

static uint8_t read_register(vectrex *board, via_register which)
{
    vectrex_state *state = vectrex_state_of(board);
    rt_spin_spoil(&board->spin);
    if (which == VIA_T2_LOW || which == VIA_T2_HIGH)
        state->looked = state->now;
    if (which == VIA_T2_HIGH && state->watch.depth)
        state->has_read_count = true;
    if (which == VIA_SHIFT)
        vectrex_check_shift(board);
    uint8_t value = vectrex_read_via(state, &state->via, which);
    if (which == VIA_ACR || which == VIA_PCR)
        rt_watch_register_read(&state->watch, VECTREX_VIA + which, value, state->now);
    if (RT_UNLIKELY(state->via.ca2_is_low)) {
        vectrex_move_beam(board);
        follow_zero(state);
    }
    if (which == VIA_PORT_A && state->via.orb & VECTREX_SOUND_READ)
        vectrex_note_pad_read(board);
    return value;
}

uint8_t vectrex_read_slowly(vectrex *board, uint16_t address)
{
    vectrex_state *state = vectrex_state_of(board);
    if (RT_UNLIKELY(address >= VECTREX_BIOS)) {
        if (address < M6809_SWI3)
            vectrex_stop_for_bios(board, address, false);
        return *vectrex_bytes(board, address);
    }
    draw_first(board, 0);
    uint8_t value = 0;
    if (address % VIA_REGISTERS == VIA_IFR) {
        state->looked = state->now;
        value = via_read_flags(&state->via, state->now);
        if (state->ramp.is_unpolled)
            note_poll(board);
        if (board->spin.watching)
            rt_spin_read(&board->spin, via_next_flag(&state->via, UINT8_MAX));
    } else if (address % VIA_REGISTERS == VIA_PORT_B) {
        rt_spin_spoil(&board->spin);
        value = read_port_b(state, &state->via);
    } else {
        value = read_register(board, address % VIA_REGISTERS);
    }
    if (RT_UNLIKELY(state->via.ier))
        vectrex_follow_lines(board);
    return address < VECTREX_VIA_AND_RAM ? value
                                         : value & state->memory[address % VECTREX_RAM_BYTES];
}
