/* The root counters. */
#include "machines/playstation/counters.h"

#include <string.h>

enum {
    MODE_GATED = 0x0001,
    MODE_RESET_AT_TARGET = 0x0008,
    MODE_ON_TARGET = 0x0010,
    MODE_ON_LIMIT = 0x0020,
    MODE_REPEAT = 0x0040,
    MODE_TOGGLE = 0x0080,
    MODE_WRITTEN = 0x03FF,
    MODE_NO_REQUEST = 0x0400,
    MODE_REACHED_TARGET = 0x0800,
    MODE_REACHED_LIMIT = 0x1000,
    MODE_REACHED = MODE_REACHED_TARGET | MODE_REACHED_LIMIT
};
enum { LIMIT = 0xFFFF, HELD = -1 };

typedef enum source { CYCLES, DOTS, LINES, EIGHTHS } source;
/* The first four are the mode's own, for counters 0 and 1. A reset comes as the blank ends. */
typedef enum gate { PAUSE_IN_BLANK, RESET_AT_BLANK, ONLY_IN_BLANK, AFTER_BLANK, OPEN, SHUT } gate;

/* Ticks come evenly from an origin. Both are fine times. */
typedef struct rate {
    uint64_t origin, length;
} rate;

/* A time in which the gate stays as it is. */
typedef struct stretch {
    rt_cycle end;
    bool counts, is_blank;
} stretch;

static source source_of(const ps_counter *counter, unsigned index)
{
    if (index == 2)
        return counter->mode & 0x200 ? EIGHTHS : CYCLES;
    return counter->mode & 0x100 ? DOTS + index : CYCLES;
}

static gate gate_of(const ps_counter *counter, unsigned index)
{
    gate chosen = counter->mode >> 1 & 3;
    if (!(counter->mode & MODE_GATED))
        return OPEN;
    if (index == 2)
        return chosen == PAUSE_IN_BLANK || chosen == AFTER_BLANK ? SHUT : OPEN;
    return chosen == AFTER_BLANK && counter->has_seen_blank ? OPEN : chosen;
}

static rate rate_of(const ps_scan *scan, source from)
{
    const ps_video *video = &scan->video;
    switch (from) {
    case DOTS:
        return (rate){video->line_zero, video->line_length / scan->dots};
    case LINES:
        return (rate){video->line_zero, video->line_length};
    default:
        return (rate){0, (from == EIGHTHS ? 8 : 1) << PS_FINE};
    }
}

static uint64_t ticks_by(rate pace, rt_cycle time)
{
    return ((time << PS_FINE) - pace.origin) / pace.length;
}

static rt_cycle time_of(rate pace, uint64_t ticks)
{
    return ps_from_fine(pace.origin + ticks * pace.length);
}

static stretch stretch_at(const ps_counter *counter, const ps_scan *scan, unsigned index)
{
    gate kind = gate_of(counter, index);
    if (kind >= OPEN)
        return (stretch){RT_NEVER, kind == OPEN, false};
    const ps_video *video = &scan->video;
    rt_cycle blank_end = video->picture_start;
    rt_cycle end = counter->synced < video->field_end ? video->field_end : RT_NEVER;
    if (index == 0) {
        uint32_t line = ps_line_at(video, counter->synced);
        end = ps_line_start(video, line + 1);
        blank_end = RT_MIN(end, ps_line_start(video, line) + (video->hblank_length >> PS_FINE));
    }
    bool is_blank = counter->synced < blank_end;
    return (stretch){is_blank ? blank_end : end,
                     kind == RESET_AT_BLANK || kind == (is_blank ? ONLY_IN_BLANK : PAUSE_IN_BLANK),
                     is_blank};
}

/* On the system clock it shows its target for a cycle, and then 0 for two. On a slower one it is
 * back at 0 before the next tick. */
static uint32_t round_of(const ps_counter *counter, bool is_fast)
{
    if (!(counter->mode & MODE_RESET_AT_TARGET))
        return LIMIT + 1;
    return is_fast ? counter->target + 2U : RT_MAX(counter->target, 1U);
}

static bool is_at_target_end(const ps_counter *counter)
{
    return counter->mode & MODE_RESET_AT_TARGET && counter->value == counter->target;
}

/* To its target, its limit, or its return to 0. */
static uint32_t ticks_to_mark(const ps_counter *counter)
{
    if (counter->value == LIMIT || is_at_target_end(counter))
        return 1;
    return (uint32_t)((counter->value < counter->target ? counter->target : LIMIT) -
                      counter->value);
}

static bool can_interrupt(const ps_counter *counter)
{
    return counter->mode & (MODE_ON_TARGET | MODE_ON_LIMIT) && !counter->is_spent;
}

/* Returns whether it interrupts. */
static bool reach_mark(ps_counter *counter, bool is_fast)
{
    if (is_at_target_end(counter))
        counter->value = is_fast ? HELD : 0;
    else
        counter->value = (counter->value + (int32_t)ticks_to_mark(counter)) & LIMIT;
    bool is_target = counter->value == counter->target;
    bool is_limit = counter->value == LIMIT;
    counter->mode |= (is_target ? MODE_REACHED_TARGET : 0) | (is_limit ? MODE_REACHED_LIMIT : 0);
    if (!is_fast && is_at_target_end(counter))
        counter->value = 0;
    if (counter->is_spent ||
        !(counter->mode & (is_target * MODE_ON_TARGET | is_limit * MODE_ON_LIMIT)))
        return false;
    counter->is_spent = !(counter->mode & MODE_REPEAT);
    if (!(counter->mode & MODE_TOGGLE))
        return true;
    counter->mode ^= MODE_NO_REQUEST;
    return !(counter->mode & MODE_NO_REQUEST);
}

static bool count(ps_counter *counter, uint64_t ticks, bool is_fast)
{
    bool interrupts = false;
    counter->ticks += ticks;
    for (uint32_t needed = 0; (needed = ticks_to_mark(counter)) <= ticks;) {
        ticks -= needed;
        interrupts |= reach_mark(counter, is_fast);
        /* Once it is within its round, further pairs of rounds change nothing. */
        uint32_t pair = 2 * round_of(counter, is_fast);
        if (counter->value <= counter->target && ticks > 2 * pair)
            ticks = ticks % pair + pair;
    }
    counter->value += (int32_t)ticks;
    return interrupts;
}

static bool run(ps_counter *counter, const ps_scan *scan, unsigned index, rt_cycle until)
{
    bool interrupts = false;
    source from = source_of(counter, index);
    rate pace = rate_of(scan, from);
    while (counter->synced < until) {
        stretch next = stretch_at(counter, scan, index);
        rt_cycle end = RT_MIN(next.end, until);
        if (next.counts)
            interrupts |= count(counter, ticks_by(pace, end) - ticks_by(pace, counter->synced),
                                from == CYCLES);
        counter->synced = end;
        if (next.is_blank && end == next.end) {
            if (gate_of(counter, index) != PAUSE_IN_BLANK && gate_of(counter, index) != AFTER_BLANK)
                counter->value = 0;
            counter->has_seen_blank = true;
        }
    }
    return interrupts;
}

/* When it has counted so many more, or its gate may have changed. */
static rt_cycle time_after(const ps_counter *counter, const ps_scan *scan, unsigned index,
                           uint32_t ticks)
{
    stretch next = stretch_at(counter, scan, index);
    rate pace = rate_of(scan, source_of(counter, index));
    rt_cycle counted = time_of(pace, ticks_by(pace, counter->synced) + ticks);
    return next.counts ? RT_MIN(next.end, counted) : next.end;
}

static void book(ps_counters *counters)
{
    counters->due = RT_NEVER;
    for (unsigned i = 0; i < PS_COUNTERS; i++) {
        const ps_counter *counter = &counters->each[i];
        if (can_interrupt(counter)) {
            rt_cycle due = time_after(counter, &counters->scan, i, ticks_to_mark(counter));
            counters->due = RT_MIN(counters->due, due);
        }
    }
}

void ps_counter_catch_up(ps_counters *counters, unsigned index, rt_cycle now)
{
    counters->interrupts |= run(&counters->each[index], &counters->scan, index, now) << index;
}

void ps_counters_start(ps_counters *counters, ps_scan scan, rt_cycle now)
{
    memset(counters, 0, sizeof *counters);
    counters->due = RT_NEVER;
    counters->scan = scan;
    for (unsigned i = 0; i < PS_COUNTERS; i++)
        counters->each[i].synced = now;
}

static void catch_all_up(ps_counters *counters, rt_cycle now)
{
    for (unsigned i = 0; i < PS_COUNTERS; i++)
        ps_counter_catch_up(counters, i, now);
}

void ps_counters_follow(ps_counters *counters, ps_scan scan, rt_cycle now)
{
    catch_all_up(counters, now);
    counters->scan = scan;
    book(counters);
}

void ps_counters_on_due(ps_counters *counters)
{
    catch_all_up(counters, counters->due);
    book(counters);
}

ps_reading ps_counter_read(const ps_counters *counters, unsigned index, uint32_t offset,
                           rt_cycle now)
{
    ps_counter counter = counters->each[index];
    const ps_scan *scan = &counters->scan;
    run(&counter, scan, index, now);
    if (offset == PS_COUNTER_VALUE)
        return ps_holding((uint32_t)RT_MAX(counter.value, 0), time_after(&counter, scan, index, 1));
    if (offset != PS_COUNTER_MODE)
        return ps_steady(offset == PS_COUNTER_TARGET ? counter.target : 0);
    if (counter.mode & MODE_REACHED)
        return ps_consumed_if(true, counter.mode);
    return ps_holding(counter.mode, time_after(&counter, scan, index, ticks_to_mark(&counter)));
}

void ps_counter_take_flags(ps_counters *counters, unsigned index)
{
    counters->each[index].mode &= ~MODE_REACHED;
}

void ps_counter_write(ps_counters *counters, unsigned index, uint32_t offset, uint16_t value,
                      rt_cycle now)
{
    ps_counter *counter = &counters->each[index];
    ps_counter_catch_up(counters, index, now);
    if (offset == PS_COUNTER_MODE) {
        counter->mode = (counter->mode & MODE_REACHED) | (value & MODE_WRITTEN) | MODE_NO_REQUEST;
        counter->is_spent = counter->has_seen_blank = false;
    }
    if (offset == PS_COUNTER_MODE || offset == PS_COUNTER_VALUE) {
        counter->value = offset == PS_COUNTER_VALUE ? value : 0;
        counter->synced = now + 1; /* what is written stays for two cycles */
    } else if (offset == PS_COUNTER_TARGET) {
        counter->target = value;
    }
    book(counters);
}

uint32_t ps_counter_round(const ps_counters *counters, unsigned index)
{
    const ps_counter *counter = &counters->each[index];
    gate kind = gate_of(counter, index);
    if (can_interrupt(counter) || kind == RESET_AT_BLANK || kind == ONLY_IN_BLANK)
        return 0;
    return round_of(counter, source_of(counter, index) == CYCLES);
}

const char *ps_counter_unit(const ps_counters *counters, unsigned index)
{
    static const char *const units[] = {"cycles", "dots", "lines", "ticks of 8 cycles"};
    return units[source_of(&counters->each[index], index)];
}
