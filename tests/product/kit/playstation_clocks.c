/* VSync's senses and the root counters. Each frame waits by VSync(wait), and spins `load` times. */
#include "guest.h"

unsigned load, wait, resets;
unsigned fields, lines, lines_returned, line_span, slow_span, worst_slow_span, wraps, after_reset;
unsigned cycle_span, dot_span, pace_after, lines_per_field;

/* The span of twenty spins. */
static unsigned time_spins(kit_counter counter)
{
    kit_start_counter(counter);
    unsigned start = kit_read_counter(counter);
    SPIN(20);
    return kit_counter_span(counter, start);
}

__attribute__((noinline)) void work(void)
{
    SPIN(load);
}

void main(void)
{
#ifdef REGION
    kit_set_region(REGION);
    kit_clear_screen();
#endif
    kit_start();
    lines_per_field = kit_lines_per_field();
    kit_start_counter(KIT_LINES);
    kit_start_counter(KIT_EIGHT_CYCLES);
    SPIN(1000);
    for (;;) {
        lines_returned = VSync(wait);
        pace_after = kit_pace;
        cycle_span = time_spins(KIT_CYCLES);
        dot_span = time_spins(KIT_DOTS);
        if (resets) {
            kit_reset_counter(KIT_LINES);
            after_reset = kit_read_counter(KIT_LINES);
        }
        unsigned line = kit_read_counter(KIT_LINES);
        unsigned slow = kit_read_counter(KIT_EIGHT_CYCLES);
        work();
        slow_span = kit_counter_span(KIT_EIGHT_CYCLES, slow);
        line_span = kit_counter_span(KIT_LINES, line);
        wraps += kit_read_counter(KIT_EIGHT_CYCLES) < slow;
        if (slow_span > worst_slow_span)
            worst_slow_span = slow_span;
        fields = VSync(-1);
        lines = VSync(1);
        MARK_MEMORY();
    }
}
