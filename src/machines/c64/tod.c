/* The CIA's time-of-day clock. Each digit is a binary counter that carries when it equals its
 * limit, so invalid digits count on as they do on the chip. */
#include "machines/c64/cia.h"

#include <string.h>

enum { TENTHS, SECONDS, MINUTES, HOURS };
enum { AFTERNOON = 0x80 };

static rt_cycle tick_after(const cia_clock *clock, rt_cycle time)
{
    rt_cycle ticks = time * clock->mains_hz / clock->clock_hz + 1;
    return (ticks * clock->clock_hz + clock->mains_hz - 1) / clock->mains_hz;
}

void cia_clock_start(cia_clock *clock, uint32_t clock_hz, uint32_t mains_hz)
{
    *clock = (cia_clock){
        .time[HOURS] = 1, .clock_hz = clock_hz, .mains_hz = mains_hz, .next_tick = RT_NEVER};
}

/* True if it carries. */
static bool count_digit(uint8_t *byte, unsigned shift, unsigned bits, unsigned last)
{
    unsigned digit = *byte >> shift & bits;
    unsigned next = digit == last ? 0 : (digit + 1) & bits;
    *byte = (uint8_t)((*byte & ~(bits << shift)) | next << shift);
    return digit == last;
}

static void count_hour(uint8_t *hours)
{
    unsigned hour = *hours & 0x1F;
    unsigned next = hour == 0x09 ? 0x10 : hour == 0x12 ? 0x01 : (hour & 0x10) | ((hour + 1) & 0x0F);
    *hours = (uint8_t)(((*hours & AFTERNOON) ^ (next == 0x12 ? AFTERNOON : 0)) | next);
}

static bool starts_to_match(cia_clock *clock)
{
    bool matched = clock->matches;
    clock->matches = memcmp(clock->time, clock->alarm, sizeof clock->time) == 0;
    return clock->matches && !matched;
}

bool cia_clock_tick(cia_clock *clock, bool expects_50_hz)
{
    uint8_t *time = clock->time;
    clock->next_tick = tick_after(clock, clock->next_tick);
    bool is_tenth = clock->divider == (expects_50_hz ? 4 : 5);
    clock->divider = is_tenth ? 0 : (clock->divider + 1) % 6;
    if (is_tenth && count_digit(&time[TENTHS], 0, 15, 9) && count_digit(&time[SECONDS], 0, 15, 9) &&
        count_digit(&time[SECONDS], 4, 7, 5) && count_digit(&time[MINUTES], 0, 15, 9) &&
        count_digit(&time[MINUTES], 4, 7, 5))
        count_hour(&time[HOURS]);
    return starts_to_match(clock);
}

uint8_t cia_clock_read(cia_clock *clock, unsigned part)
{
    if (!clock->is_latched)
        memcpy(clock->latched, clock->time, sizeof clock->time);
    if (part == HOURS || part == TENTHS)
        clock->is_latched = part == HOURS;
    return clock->latched[part];
}

bool cia_clock_write(cia_clock *clock, unsigned part, uint8_t value, bool to_alarm, rt_cycle now)
{
    static const uint8_t bits[] = {0x0F, 0x7F, 0x7F, 0x9F};
    value &= bits[part];
    if (to_alarm) {
        clock->alarm[part] = value;
        return starts_to_match(clock);
    }
    if (part == HOURS) {
        value ^= (value & 0x1F) == 0x12 ? AFTERNOON : 0;
        clock->next_tick = RT_NEVER;
    } else if (part == TENTHS && clock->next_tick == RT_NEVER) {
        clock->divider = 0;
        clock->next_tick = tick_after(clock, now);
    }
    clock->time[part] = value;
    return starts_to_match(clock);
}
