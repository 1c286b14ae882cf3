/* The 6522. */
#include "machines/vectrex/via.h"

enum { RELOAD_CYCLES = 2, SHIFT_EDGES = 16, CA1_RISES = 0x01 };
enum { SHIFT_OFF = 0x00, IN_BY_T2 = 0x04, OUT_FREE = 0x10, OUT_BY_T2 = 0x14 };
enum { CLOCK_BITS = 0x0C, BY_SYSTEM = 0x08 };

void via_reset(via *chip)
{
    *chip = (via){.ca1 = true,
                  .pb7 = true,
                  .t1_latch = UINT16_MAX,
                  .t1_due = UINT16_MAX,
                  .t2_due = UINT16_MAX,
                  .t2_low_due = RT_NEVER,
                  .shift_due = RT_NEVER};
}

/* Timer 1. It reloads in either mode, but once it is disarmed only a look at it need know. */

static inline void flag_t1(via *chip, rt_cycle now)
{
    if (!chip->t1_armed || now < chip->t1_due)
        return;
    chip->ifr |= VIA_FLAG_T1;
    chip->t1_armed = chip->acr & VIA_T1_RUNS_FREE;
    rt_cycle period = chip->t1_latch + (rt_cycle)RELOAD_CYCLES;
    rt_cycle more = chip->t1_armed ? (now - chip->t1_due) / period : 0;
    chip->pb7 ^= !(more & 1);
    chip->t1_flagged = chip->t1_was_due = chip->t1_due + more * period;
    chip->t1_due = chip->t1_was_due + period;
}

static inline void count_t1(via *chip, rt_cycle now)
{
    flag_t1(chip, now);
    if (now < chip->t1_due)
        return;
    rt_cycle period = chip->t1_latch + (rt_cycle)RELOAD_CYCLES;
    chip->t1_was_due = now - (now - chip->t1_due) % period;
    chip->t1_due = chip->t1_was_due + period;
}

static uint16_t t1_count(via *chip, rt_cycle now)
{
    count_t1(chip, now);
    return now == chip->t1_was_due ? UINT16_MAX : (uint16_t)(chip->t1_due - 1 - now);
}

static void set_t1_latch(via *chip, unsigned latch, rt_cycle now)
{
    if (latch == chip->t1_latch)
        return;
    count_t1(chip, now);
    chip->t1_latch = (uint16_t)latch;
    if (now == chip->t1_was_due)
        chip->t1_due = now + latch + RELOAD_CYCLES;
}

void via_start_t1(via *chip, uint8_t high, rt_cycle now)
{
    chip->t1_latch = (uint16_t)(high << 8 | (chip->t1_latch & 0xFF));
    chip->t1_due = now + chip->t1_lag + chip->t1_latch + RELOAD_CYCLES;
    chip->t1_armed = true;
    chip->pb7 = false;
    chip->ifr &= ~VIA_FLAG_T1;
}

/* The shift register. Nothing drives CB2, so ones come in. */

static bool is_clocked_by_t2(uint8_t acr)
{
    unsigned mode = acr & VIA_SHIFT_MODE;
    return mode == IN_BY_T2 || mode == OUT_FREE || mode == OUT_BY_T2;
}

/* A bit goes out on a falling edge, which is the first, and comes in on a rising one. */
static inline void take_edges(via *chip, unsigned edges)
{
    bool is_out = chip->acr & VIA_SHIFTS_OUT;
    unsigned left = chip->edges_left + !is_out;
    unsigned bits = left / 2 - (left - edges) / 2;
    chip->shift = (uint8_t)((chip->shift << 8 | (is_out ? chip->shift : 0xFF)) >> (8 - bits));
    chip->shifted_out = bits ? chip->shift & 1 : chip->shifted_out;
    chip->edges_left -= edges;
    if (!chip->edges_left && (chip->acr & VIA_SHIFT_MODE) == OUT_FREE)
        chip->edges_left = SHIFT_EDGES;
    else if (!chip->edges_left)
        chip->ifr |= VIA_FLAG_SHIFT;
}

static inline void run_shift(via *chip, rt_cycle now)
{
    if (now < chip->shift_due)
        return;
    bool is_by_system = (chip->acr & CLOCK_BITS) == BY_SYSTEM;
    take_edges(chip,
               (unsigned)RT_MIN(is_by_system ? now - chip->shift_due + 1 : 1, chip->edges_left));
    chip->shift_due = chip->edges_left && is_by_system ? now + 1 : RT_NEVER;
}

static void run_system_clock(via *chip, rt_cycle now)
{
    if (!chip->edges_left)
        chip->shift_due = RT_NEVER;
    else if (chip->shift_due == RT_NEVER && (chip->acr & CLOCK_BITS) == BY_SYSTEM)
        chip->shift_due = now + 2;
}

/* An access starts eight shifts, unless some are still to come. */
static inline void access_shift(via *chip, rt_cycle now)
{
    rt_cycle gap = now - chip->shift_accessed;
    chip->shift_accessed = now;
    chip->ifr &= ~VIA_FLAG_SHIFT;
    if (RT_UNLIKELY(chip->stalls) && gap >= VIA_STALL_GAP && gap < VIA_SHIFT_CYCLES)
        chip->edges_left = 0;
    else if (!chip->edges_left && (chip->acr & VIA_SHIFT_MODE) != SHIFT_OFF)
        chip->edges_left = SHIFT_EDGES;
    run_system_clock(chip, now);
}

/* Timer 2 */

static inline void flag_t2(via *chip, rt_cycle now)
{
    if (chip->t2_armed && now >= chip->t2_due) {
        chip->ifr |= VIA_FLAG_T2;
        chip->t2_armed = false;
        chip->t2_flagged = chip->t2_due;
    }
}

/* While it clocks the shift register, its low half reloads, a cycle after it reads $FF. */
static RT_NOINLINE void reload_t2_low(via *chip, rt_cycle now)
{
    while (now > chip->t2_low_due) {
        flag_t2(chip, chip->t2_low_due);
        run_shift(chip, chip->t2_low_due);
        chip->shift_due = chip->edges_left ? chip->t2_low_due + 2 : RT_NEVER;
        chip->t2_low_due += chip->t2_latch + (rt_cycle)RELOAD_CYCLES;
        chip->t2_due += chip->t2_latch + (rt_cycle)RELOAD_CYCLES - 0x100;
    }
}

static uint16_t t2_count(const via *chip, rt_cycle now)
{
    return chip->acr & VIA_T2_COUNTS_PULSES ? chip->t2_pulses : (uint16_t)(chip->t2_due - 1 - now);
}

/* The count shows on the next cycle. */
static void load_t2(via *chip, uint16_t count, rt_cycle now)
{
    bool counts_pulses = chip->acr & VIA_T2_COUNTS_PULSES;
    chip->t2_pulses = count;
    chip->t2_due = counts_pulses ? RT_NEVER : now + count + RELOAD_CYCLES;
    chip->t2_low_due = counts_pulses || !is_clocked_by_t2(chip->acr)
                           ? RT_NEVER
                           : now + (count & 0xFF) + RELOAD_CYCLES;
}

static inline void set_port_b(via *chip, uint8_t *part, uint8_t value)
{
    uint8_t was = via_port_b(chip);
    *part = value;
    if (RT_UNLIKELY(chip->acr & VIA_T2_COUNTS_PULSES) && was & ~via_port_b(chip) & VIA_PB6 &&
        !chip->t2_pulses-- && chip->t2_armed) {
        chip->ifr |= VIA_FLAG_T2;
        chip->t2_armed = false;
    }
}

/* The whole chip */

static inline void catch_up(via *chip, rt_cycle now)
{
    flag_t1(chip, now);
    if (RT_UNLIKELY(now > chip->t2_low_due))
        reload_t2_low(chip, now);
    flag_t2(chip, now);
    run_shift(chip, now);
}

void via_catch_up(via *chip, rt_cycle now)
{
    catch_up(chip, now);
}

rt_cycle via_next_shift(const via *chip)
{
    return chip->edges_left ? RT_MIN(chip->shift_due, chip->t2_low_due + 1) : RT_NEVER;
}

rt_cycle via_next_flag(const via *chip, uint8_t flags)
{
    flags &= ~chip->ifr;
    rt_cycle next = flags & VIA_FLAG_SHIFT ? via_next_shift(chip) : RT_NEVER;
    if (flags & VIA_FLAG_T1 && chip->t1_armed)
        next = RT_MIN(next, chip->t1_due);
    if (flags & VIA_FLAG_T2 && chip->t2_armed)
        next = RT_MIN(next, RT_MIN(chip->t2_due, chip->t2_low_due + 1));
    return next;
}

/* A flag that is being set cannot be cleared. */
static inline void clear_flags(via *chip, uint8_t flags, rt_cycle now)
{
    unsigned kept =
        (now == chip->t1_flagged ? VIA_FLAG_T1 : 0U) | (now == chip->t2_flagged ? VIA_FLAG_T2 : 0U);
    chip->ifr &= ~flags | kept;
}

/* Of the four handshake lines, only CA1 has anything to drive it, and so a flag to clear. */
static inline void shake_a(via *chip)
{
    chip->ifr &= ~VIA_FLAG_CA1;
    chip->ca2_is_low = (chip->pcr >> 1 & 7) == VIA_HANDSHAKE;
}

void via_set_ca1(via *chip, bool level)
{
    if (level != chip->ca1 && level == (chip->pcr & CA1_RISES)) {
        chip->ifr |= VIA_FLAG_CA1;
        chip->ca2_is_low = false;
    }
    chip->ca1 = level;
}

static void set_acr(via *chip, uint8_t value, rt_cycle now)
{
    uint8_t changed = chip->acr ^ value;
    if (RT_UNLIKELY(now > chip->t2_low_due - 1))
        reload_t2_low(chip, now + 1);
    uint16_t t2 = t2_count(chip, now + 1);
    bool moves_t2 =
        changed & VIA_T2_COUNTS_PULSES || is_clocked_by_t2(value) != is_clocked_by_t2(chip->acr);
    chip->acr = value;
    chip->t1_armed &= now != chip->t1_flagged || value & VIA_T1_RUNS_FREE;
    chip->pb7 |= (changed & value & VIA_T1_DRIVES_PB7) != 0;
    if (moves_t2) {
        flag_t2(chip, now + 1);
        load_t2(chip, t2, now);
    }
    if (changed & CLOCK_BITS)
        chip->shift_due = RT_NEVER;
    if ((value & VIA_SHIFT_MODE) == SHIFT_OFF)
        chip->edges_left = 0;
    run_system_clock(chip, now);
}

void via_write_port_a(via *chip, uint8_t value)
{
    shake_a(chip);
    chip->ora = value;
}

void via_write_port_b(via *chip, uint8_t value)
{
    set_port_b(chip, &chip->orb, value);
    chip->cb2_is_low = chip->pcr >> 5 == VIA_HANDSHAKE;
}

uint8_t via_read_port_b(via *chip, rt_cycle now)
{
    uint8_t value = via_port_b(chip);
    flag_t1(chip, now);
    return chip->acr & VIA_T1_DRIVES_PB7 ? (value & ~VIA_PB7) | chip->pb7 * VIA_PB7 : value;
}

uint8_t via_read_flags(via *chip, rt_cycle now)
{
    catch_up(chip, now);
    return chip->ifr | (chip->ifr & chip->ier ? VIA_FLAG_ANY : 0);
}

uint8_t via_read(via *chip, via_register which, rt_cycle now)
{
    catch_up(chip, now);
    switch (which) {
    case VIA_PORT_B:
        return via_read_port_b(chip, now);
    case VIA_PORT_A:
        shake_a(chip);
        return via_port_a(chip);
    case VIA_DDR_B:
        return chip->ddrb;
    case VIA_DDR_A:
        return chip->ddra;
    case VIA_T1_LOW:
        clear_flags(chip, VIA_FLAG_T1, now);
        return (uint8_t)t1_count(chip, now);
    case VIA_T1_HIGH:
        return t1_count(chip, now) >> 8;
    case VIA_T1_LATCH_LOW:
        return (uint8_t)chip->t1_latch;
    case VIA_T1_LATCH_HIGH:
        return chip->t1_latch >> 8;
    case VIA_T2_LOW:
        clear_flags(chip, VIA_FLAG_T2, now);
        return (uint8_t)t2_count(chip, now);
    case VIA_T2_HIGH:
        return t2_count(chip, now) >> 8;
    case VIA_SHIFT:
        access_shift(chip, now);
        return chip->shift;
    case VIA_ACR:
        return chip->acr;
    case VIA_PCR:
        return chip->pcr;
    case VIA_IFR:
        return via_read_flags(chip, now);
    case VIA_IER:
        return chip->ier | VIA_FLAG_ANY;
    default:
        return via_port_a(chip);
    }
}

void via_write(via *chip, via_register which, uint8_t value, rt_cycle now)
{
    catch_up(chip, now);
    switch (which) {
    case VIA_PORT_B:
        via_write_port_b(chip, value);
        break;
    case VIA_PORT_A:
        via_write_port_a(chip, value);
        break;
    case VIA_DDR_B:
        set_port_b(chip, &chip->ddrb, value);
        break;
    case VIA_DDR_A:
        chip->ddra = value;
        break;
    case VIA_T1_LOW:
    case VIA_T1_LATCH_LOW:
        set_t1_latch(chip, (chip->t1_latch & 0xFF00U) | value, now);
        break;
    case VIA_T1_HIGH:
        via_start_t1(chip, value, now);
        break;
    case VIA_T1_LATCH_HIGH:
        set_t1_latch(chip, value << 8U | (chip->t1_latch & 0xFFU), now);
        clear_flags(chip, VIA_FLAG_T1, now);
        break;
    case VIA_T2_LOW:
        chip->t2_latch = value;
        break;
    case VIA_T2_HIGH:
        load_t2(chip, (uint16_t)(value << 8 | chip->t2_latch), now);
        chip->t2_armed = true;
        chip->ifr &= ~VIA_FLAG_T2;
        break;
    case VIA_SHIFT:
        access_shift(chip, now);
        chip->shift = value;
        break;
    case VIA_ACR:
        set_acr(chip, value, now);
        break;
    case VIA_PCR:
        chip->pcr = value;
        break;
    case VIA_IFR:
        clear_flags(chip, value, now);
        break;
    case VIA_IER:
        chip->ier = (value & VIA_FLAG_ANY ? chip->ier | value : chip->ier & ~value) & ~VIA_FLAG_ANY;
        break;
    default:
        chip->ora = value;
    }
}
