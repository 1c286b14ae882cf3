/* The system counter, the timer and the serial port. */
#include "machines/gameboy/gameboy.h"

enum { OVERFLOWED = 256, DIV_SHIFT = 8, SERIAL_SHIFT = 9, FAST_SERIAL_SHIFT = 4 };

/* Dots between the falling edges of the bit that gives a period of 2^shift counts. */
static unsigned dot_shift(const gameboy *gb, unsigned shift)
{
    return shift - gb->state.double_speed;
}

static rt_cycle edges_by(const gameboy *gb, unsigned shift, rt_cycle time)
{
    return (time - gb->state.timer.origin) >> dot_shift(gb, shift);
}

static rt_cycle time_of_edge(const gameboy *gb, unsigned shift, rt_cycle edge)
{
    return gb->state.timer.origin + (edge << dot_shift(gb, shift));
}

static rt_cycle next_edge(const gameboy *gb, unsigned shift, rt_cycle time)
{
    return time_of_edge(gb, shift, edges_by(gb, shift, time) + 1);
}

static unsigned timer_shift(uint8_t tac)
{
    static const uint8_t shifts[] = {10, 4, 6, 8};
    return shifts[tac & 3];
}

/* The signal whose fall steps TIMA. */
static bool timer_signal(const gameboy *gb)
{
    uint8_t tac = gb_const_io(gb)[GB_TAC];
    return tac & GB_TAC_ON && edges_by(gb, timer_shift(tac) - 1, gb->state.now) & 1;
}

static void catch_up(gameboy *gb)
{
    gb_timer *timer = &gb->state.timer;
    uint8_t tac = gb_io(gb)[GB_TAC];
    if (tac & GB_TAC_ON && gb->state.sleep != GB_STOPPED)
        timer->tima += (unsigned)(edges_by(gb, timer_shift(tac), gb->state.now) -
                                  edges_by(gb, timer_shift(tac), timer->synced));
    timer->synced = gb->state.now;
}

static void schedule_reload(gameboy *gb)
{
    const gb_timer *timer = &gb->state.timer;
    uint8_t tac = gb_io(gb)[GB_TAC];
    unsigned shift = timer_shift(tac);
    rt_cycle overflow = RT_NEVER;
    if (timer->tima >= OVERFLOWED)
        overflow = timer->synced;
    else if (tac & GB_TAC_ON)
        overflow =
            time_of_edge(gb, shift, edges_by(gb, shift, timer->synced) + OVERFLOWED - timer->tima);
    gb_schedule(gb, GB_SLOT_TIMER, overflow == RT_NEVER ? RT_NEVER : overflow + gb_m_cycle(gb));
}

void gb_timer_start(gameboy *gb, uint16_t counter)
{
    gb->state.timer.origin = 0 - (rt_cycle)counter;
    gb->state.timer.reloaded = RT_NEVER;
}

void gb_timer_on_reload(gameboy *gb, rt_cycle time)
{
    gb_timer *timer = &gb->state.timer;
    timer->tima = gb_io(gb)[GB_TMA];
    timer->synced = timer->reloaded = time;
    gb_request(gb, GB_IRQ_TIMER, time);
    schedule_reload(gb);
}

uint8_t gb_timer_read(gameboy *gb, unsigned reg, rt_cycle *stable_until)
{
    rt_cycle now = gb->state.now;
    if (reg == GB_DIV) {
        *stable_until = next_edge(gb, DIV_SHIFT, now);
        return (uint8_t)edges_by(gb, DIV_SHIFT, now);
    }
    catch_up(gb);
    *stable_until = next_edge(gb, timer_shift(gb_io(gb)[GB_TAC]), now);
    return (uint8_t)gb->state.timer.tima;
}

static void schedule_serial(gameboy *gb, rt_cycle time)
{
    uint8_t control = gb_io(gb)[GB_SC];
    bool runs = control & GB_SC_BUSY && control & GB_SC_INTERNAL;
    unsigned shift = gb->cgb_mode && control & GB_SC_FAST ? FAST_SERIAL_SHIFT : SERIAL_SHIFT;
    gb_schedule(gb, GB_SLOT_SERIAL, runs ? next_edge(gb, shift, time) : RT_NEVER);
}

void gb_serial_on_bit(gameboy *gb, rt_cycle time)
{
    uint8_t *io = gb_io(gb);
    io[GB_SB] = (uint8_t)(io[GB_SB] << 1 | 1);
    if (--gb->state.timer.serial_bits_left == 0) {
        io[GB_SC] &= ~GB_SC_BUSY;
        gb_request(gb, GB_IRQ_SERIAL, time);
    }
    schedule_serial(gb, time);
}

void gb_timer_stop(gameboy *gb)
{
    gb_schedule(gb, GB_SLOT_TIMER, RT_NEVER);
    gb_schedule(gb, GB_SLOT_SERIAL, RT_NEVER);
}

void gb_timer_restart(gameboy *gb)
{
    gb->state.timer.origin = gb->state.timer.synced = gb->state.now;
    gb_apu_restart_sequencer(gb);
    schedule_serial(gb, gb->state.now);
    schedule_reload(gb);
}

void gb_timer_write(gameboy *gb, unsigned reg, uint8_t value)
{
    gb_timer *timer = &gb->state.timer;
    uint8_t *io = gb_io(gb);
    rt_cycle now = gb->state.now;
    if (reg == GB_SC) {
        io[reg] = value;
        timer->serial_bits_left = 8;
        schedule_serial(gb, now);
        return;
    }
    catch_up(gb);
    bool signal = timer_signal(gb);
    bool reloading = timer->reloaded == now;
    if (reg == GB_DIV) {
        gb_apu_before_div_reset(gb);
        timer->origin = now;
        schedule_serial(gb, now);
    } else {
        io[reg] = value;
    }
    if (reg == (reloading ? GB_TMA : GB_TIMA))
        timer->tima = value;
    timer->tima += signal && !timer_signal(gb);
    schedule_reload(gb);
}
