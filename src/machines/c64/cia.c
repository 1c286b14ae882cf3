/* The CIA's timers, serial register and interrupt. */
#include "machines/c64/cia.h"

enum { A_COUNTS_CNT = 0x20, A_SENDS = 0x40, A_50_HZ = 0x80 };
enum { B_COUNTS_OTHER = 0x60, B_COUNTS_A = 0x40, B_SETS_ALARM = 0x80 };

/* A timer's pipeline. Each of the first three moves up a bit in a cycle. */
enum {
    WILL_COUNT = 0x01,
    COUNTS = 0x02,
    WILL_LOAD = 0x04,
    LOAD_NEXT = 0x08,
    LOADS = 0x10,
    WAS_ONE_SHOT = 0x20,
    UNDERFLOWS = 0x40,
    STEPPED = 0x80,
};

/* The interrupt's pipeline. */
enum {
    WILL_REQUEST = 1,
    WILL_PULL = 2,
    JUST_READ = 4,
    WAS_READ = 8,
    LOSES_B = 0x10,
    JUST_ENABLED = 0x20,
    READ_BEFORE = 0x40
};

void cia_start(c64_cia *cia, bool is_old, uint32_t clock_hz, uint32_t mains_hz)
{
    const cia_timer reset = {.counter = 0xFFFF, .latch = 0xFFFF, .counts_clock = true};
    *cia = (c64_cia){.is_old = is_old, .timers = {reset, reset}};
    cia_clock_start(&cia->clock, clock_hz, mains_hz);
}

/* Timers */

static bool is_clocked(const cia_timer *timer)
{
    return timer->control & CIA_START && timer->counts_clock;
}

static bool step_timer(cia_timer *timer)
{
    unsigned was = timer->stages;
    bool is_one_shot = timer->control & CIA_ONE_SHOT;
    timer->counter -= timer->counter && was & COUNTS;
    unsigned stages = (was & (WILL_COUNT | WILL_LOAD | LOAD_NEXT)) << 1 |
                      (is_clocked(timer) ? WILL_COUNT : 0) |
                      (was & STEPPED && timer->control & CIA_START ? COUNTS : 0) |
                      (is_one_shot ? WAS_ONE_SHOT : 0);
    if (!timer->counter && stages & COUNTS) {
        stages |= UNDERFLOWS | LOADS;
        timer->toggle = !timer->toggle;
        if (is_one_shot || was & WAS_ONE_SHOT) {
            timer->control &= ~CIA_START;
            stages &= ~WILL_COUNT;
        }
    }
    if (stages & LOADS) {
        timer->counter = timer->latch;
        stages &= ~COUNTS;
    }
    timer->stages = (uint8_t)stages;
    return stages & UNDERFLOWS;
}

/* For how many cycles a timer will do nothing but count down. */
static rt_cycle steady_cycles(const cia_timer *timer)
{
    unsigned steady = (is_clocked(timer) ? WILL_COUNT | COUNTS : 0) |
                      (timer->control & CIA_ONE_SHOT ? WAS_ONE_SHOT : 0);
    return timer->stages != steady ? 0 : is_clocked(timer) ? timer->counter - 1U : RT_NEVER;
}

/* Runs a timer that nothing else depends on. Every round of it is the same. */
static void run_alone(cia_timer *timer, rt_cycle cycles)
{
    while (cycles) {
        rt_cycle steady = RT_MIN(steady_cycles(timer), cycles);
        timer->counter -= is_clocked(timer) ? (uint16_t)steady : 0;
        cycles -= steady;
        if (!cycles)
            return;
        cycles--;
        if (step_timer(timer) && timer->stages == (WILL_COUNT | LOADS | UNDERFLOWS) &&
            timer->latch) {
            timer->toggle ^= cycles / (timer->latch + 1U) & 1;
            cycles %= timer->latch + 1U;
        }
    }
}

/* The interrupt */

static void pull_line(c64_cia *cia)
{
    if (!c64_is_held_low(cia->line))
        cia->line = (c64_line){cia->time, RT_NEVER};
}

static void raise_flags(c64_cia *cia, unsigned flags)
{
    cia->flags |= flags;
    cia->being_cleared &= ~flags;
    if (!(flags & cia->mask))
        return;
    if (cia->is_old || cia->stages & WAS_READ) {
        cia->stages |= WILL_REQUEST | WILL_PULL;
    } else {
        cia->flags |= CIA_REQUEST;
        pull_line(cia);
    }
}

static void step_interrupt(c64_cia *cia)
{
    unsigned was = cia->stages;
    cia->stages = (was & JUST_READ ? WAS_READ : 0) |
                  (was & WAS_READ && cia->is_old ? READ_BEFORE : 0) |
                  (was & JUST_ENABLED ? WILL_REQUEST | WILL_PULL : 0);
    if (was & WAS_READ) {
        cia->flags &= ~cia->being_cleared;
        cia->being_cleared = was & JUST_READ ? cia->being_cleared : 0;
    }
    if (was & LOSES_B)
        cia->flags &= ~CIA_FLAG_B;
    if (was & WILL_REQUEST)
        cia->flags |= CIA_REQUEST;
    if (was & WILL_PULL)
        pull_line(cia);
}

static uint8_t read_flags(c64_cia *cia)
{
    uint8_t flags = cia->flags;
    if (cia->stages & LOSES_B)
        flags &= ~CIA_FLAG_B;
    if (cia->is_old) {
        cia->flags &= CIA_REQUEST;
        cia->being_cleared = CIA_REQUEST;
    } else {
        flags |= cia->stages & WILL_REQUEST ? CIA_REQUEST : 0;
        cia->being_cleared = cia->flags | CIA_REQUEST;
    }
    cia->stages = (uint8_t)((cia->stages & ~(WILL_PULL | JUST_ENABLED)) | JUST_READ);
    if (c64_is_held_low(cia->line))
        cia->line.until = cia->time + 1;
    return flags;
}

static void write_mask(c64_cia *cia, uint8_t value)
{
    cia->mask = (value & CIA_REQUEST ? cia->mask | value : cia->mask & ~value) & ~CIA_REQUEST;
    if (cia->flags & ~cia->being_cleared & cia->mask && !c64_is_held_low(cia->line))
        cia->stages |= cia->is_old ? JUST_ENABLED : WILL_REQUEST | WILL_PULL;
    /* A 6526 that is masked in the very cycle of an event, two after a read, makes no request. */
    else if (cia->is_old && cia->stages & READ_BEFORE && !(cia->flags & cia->mask))
        cia->stages &= ~(WILL_REQUEST | WILL_PULL);
}

/* The serial register */

enum { BYTE_EDGES = 16, HISTORY = 0x1F };
/* Bits of the histories. */
enum {
    IS_TAKEN = 1 << 2,
    IS_FLAGGED = 1 << 4,
    IS_NOTICED = 1 << 1,
    BOUNCES = 1 << 2,
    SETTLES = 1 << 3,
    IS_HIGH = 1 << 4
};

static bool is_sending(const c64_cia *cia)
{
    return cia->timers[0].control & A_SENDS && (cia->serial.is_waiting || cia->serial.edges);
}

static bool is_serial_quiet(const cia_serial *serial)
{
    return !(serial->written | serial->fell | serial->rose | serial->ended | serial->was_clocked);
}

/* Underflows with no cycle between them make one edge. */
static unsigned step_serial(c64_cia *cia, bool underflows)
{
    cia_serial *serial = &cia->serial;
    if (is_serial_quiet(serial) && !is_sending(cia))
        return 0;
    serial->written = serial->written << 1 & HISTORY;
    serial->fell = serial->fell << 1 & HISTORY;
    serial->rose = serial->rose << 1 & HISTORY;
    serial->ended = serial->ended << 1 & HISTORY;
    if (serial->written & IS_TAKEN)
        serial->is_waiting = true;
    if (serial->is_waiting && serial->edges <= 1) {
        serial->edges += BYTE_EDGES;
        serial->is_waiting = false;
    }
    bool is_clocked = underflows && is_sending(cia);
    if (is_clocked && !serial->was_clocked) {
        *(--serial->edges % 2 ? &serial->fell : &serial->rose) |= 1;
        serial->ended |= serial->edges == 1;
    }
    serial->was_clocked = is_clocked;
    if (serial->fell & BOUNCES || serial->rose & IS_HIGH)
        serial->is_unfinished = false;
    if (serial->fell & (SETTLES | (IS_NOTICED & ~serial->ended)))
        serial->is_unfinished = true;
    return serial->ended & IS_FLAGGED ? CIA_FLAG_SERIAL : 0;
}

/* A byte that was cut off while CNT was low is flagged when sending starts again. */
static void turn_serial(cia_serial *serial, bool sends)
{
    *serial = (cia_serial){.data = serial->data,
                           .is_unfinished = serial->is_unfinished && !sends,
                           .ended = serial->is_unfinished && sends ? IS_FLAGGED >> 2 : 0};
}

/* The whole chip */

static void step(c64_cia *cia)
{
    cia_timer *b = &cia->timers[1];
    cia->time++;
    step_interrupt(cia);
    unsigned flags = step_timer(&cia->timers[0]) ? CIA_FLAG_A : 0;
    flags |= step_timer(b) ? CIA_FLAG_B : 0;
    if (flags & CIA_FLAG_A && b->control & B_COUNTS_A && b->control & CIA_START)
        b->stages |= STEPPED;
    if (flags & CIA_FLAG_B && cia->is_old && cia->stages & WAS_READ)
        cia->stages |= LOSES_B;
    flags |= step_serial(cia, flags & CIA_FLAG_A);
    if (cia->time == cia->clock.next_tick &&
        cia_clock_tick(&cia->clock, cia->timers[0].control & A_50_HZ))
        flags |= CIA_FLAG_ALARM;
    raise_flags(cia, flags);
}

/* For how many cycles the parts of the chip will leave each other alone. */
static rt_cycle quiet_cycles(const c64_cia *cia)
{
    if (cia->stages || !is_serial_quiet(&cia->serial))
        return 0;
    unsigned b_control = cia->timers[1].control;
    bool a_drives = is_sending(cia) || (b_control & B_COUNTS_A && b_control & CIA_START);
    unsigned settled = c64_is_held_low(cia->line) ? cia->flags : cia->flags & ~cia->mask;
    rt_cycle quiet = cia->clock.next_tick - cia->time - 1;
    if (a_drives || !(settled & CIA_FLAG_A))
        quiet = RT_MIN(quiet, steady_cycles(&cia->timers[0]));
    if (!(settled & CIA_FLAG_B))
        quiet = RT_MIN(quiet, steady_cycles(&cia->timers[1]));
    return quiet;
}

static void advance(c64_cia *cia, rt_cycle time)
{
    rt_cycle quiet = RT_MIN(quiet_cycles(cia), time - cia->time);
    if (!quiet) {
        step(cia);
        return;
    }
    run_alone(&cia->timers[0], quiet);
    run_alone(&cia->timers[1], quiet);
    cia->time += quiet;
}

void cia_run(c64_cia *cia, rt_cycle time)
{
    while (cia->time < time)
        advance(cia, time);
}

rt_cycle cia_next_interrupt(const c64_cia *cia, rt_cycle horizon)
{
    if (c64_is_held_low(cia->line) || !(cia->mask || cia->stages & (WILL_PULL | JUST_ENABLED)))
        return RT_NEVER;
    c64_cia ahead = *cia;
    while (ahead.time < horizon && !c64_is_held_low(ahead.line))
        advance(&ahead, horizon);
    return ahead.time;
}

rt_cycle cia_next_flag(const c64_cia *cia, rt_cycle horizon)
{
    c64_cia ahead = *cia;
    while (ahead.time < horizon && !ahead.flags)
        advance(&ahead, horizon);
    return ahead.time;
}

/* Registers */

uint8_t cia_output(const c64_cia *cia, unsigned port)
{
    unsigned pins = cia->ports[port] | (uint8_t)~cia->ports[CIA_DIRECTION_A + port];
    for (unsigned i = 0; port == CIA_PORT_B && i < 2; i++) {
        const cia_timer *timer = &cia->timers[i];
        bool is_high = timer->control & CIA_TOGGLES ? timer->toggle : timer->stages & UNDERFLOWS;
        if (timer->control & CIA_ON_PORT)
            pins = (pins & ~(0x40U << i)) | (unsigned)is_high << (6 + i);
    }
    return (uint8_t)pins;
}

uint8_t cia_read(c64_cia *cia, unsigned reg)
{
    if (reg < CIA_TIMER_A)
        return reg <= CIA_PORT_B ? cia_output(cia, reg) : cia->ports[reg];
    if (reg < CIA_TENTHS)
        return (uint8_t)(cia->timers[reg >= CIA_TIMER_B].counter >> reg % 2 * 8);
    if (reg <= CIA_HOURS)
        return cia_clock_read(&cia->clock, reg - CIA_TENTHS);
    if (reg == CIA_SERIAL)
        return cia->serial.data;
    return reg == CIA_INTERRUPTS ? read_flags(cia) : cia->timers[reg - CIA_CONTROL_A].control;
}

static void write_latch(cia_timer *timer, bool is_high, uint8_t value)
{
    timer->latch =
        (uint16_t)(is_high ? value << 8 | (timer->latch & 0xFF) : (timer->latch & 0xFF00) | value);
    if (timer->stages & LOADS)
        timer->counter = timer->latch;
    else if (is_high && !(timer->control & CIA_START))
        timer->stages |= LOAD_NEXT;
}

static void write_control(c64_cia *cia, unsigned which, uint8_t value)
{
    cia_timer *timer = &cia->timers[which];
    if (!which && (value ^ timer->control) & A_SENDS)
        turn_serial(&cia->serial, value & A_SENDS);
    timer->toggle |= value & ~timer->control & CIA_START;
    timer->stages |= value & CIA_FORCE_LOAD ? WILL_LOAD : 0;
    timer->counts_clock = !(value & (which ? B_COUNTS_OTHER : A_COUNTS_CNT));
    timer->control = value & ~CIA_FORCE_LOAD;
}

void cia_write(c64_cia *cia, unsigned reg, uint8_t value)
{
    if (reg < CIA_TIMER_A) {
        cia->ports[reg] = value;
    } else if (reg < CIA_TENTHS) {
        write_latch(&cia->timers[reg >= CIA_TIMER_B], reg % 2, value);
    } else if (reg <= CIA_HOURS) {
        if (cia_clock_write(&cia->clock, reg - CIA_TENTHS, value,
                            cia->timers[1].control & B_SETS_ALARM, cia->time))
            raise_flags(cia, CIA_FLAG_ALARM);
    } else if (reg == CIA_SERIAL) {
        cia->serial.data = value;
        cia->serial.written |= (cia->timers[0].control & A_SENDS) != 0;
    } else if (reg == CIA_INTERRUPTS) {
        write_mask(cia, value);
    } else {
        write_control(cia, reg - CIA_CONTROL_A, value);
    }
}
