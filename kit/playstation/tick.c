/* The tick, and the lines since it.
 *
 * The kernel offers an interrupt to each handler in turn, and a blank may come part of the way
 * along. So the first in line notes a blank, the last acknowledges only one that was noted, and the
 * kernel's own, between them, acknowledge none. No tick is lost, and the pads and cards get each.
 */
#include "hardware.h"

enum { FIRST_PRIORITY = 0, LAST_PRIORITY = 3, BLANK_COUNTER = 3 };

volatile unsigned kit_blanks;
void (*volatile kit_draw_instruments)(void);
volatile unsigned char kit_screen_is_still;

static volatile unsigned short kit_tick_line;
static unsigned char kit_blank_is_noted;

static int kit_note_blank(void)
{
    if (I_STAT & IRQ_VBLANK) {
        kit_tick_line = kit_steady_count(KIT_LINES);
        kit_blank_is_noted = 1;
    }
    return 0;
}

static int kit_tick(void)
{
    if (kit_blank_is_noted) {
        kit_blank_is_noted = 0;
        I_STAT = ~(unsigned)IRQ_VBLANK;
        ++kit_ticks;
        ++kit_blanks;
        if (kit_screen_is_still && kit_draw_instruments)
            kit_draw_instruments();
    }
    return 0;
}

void kit_start(void)
{
    static kit_handler first = {.first = kit_note_blank};
    static kit_handler last = {.first = kit_tick};
    kit_enter_critical_section();
    COUNTER_MODE(KIT_LINES) = COUNTS_LINES;
    kit_enqueue_handler(FIRST_PRIORITY, &first);
    kit_enqueue_handler(LAST_PRIORITY, &last);
    kit_change_clear_counter(BLANK_COUNTER, 0);
    I_STAT = ~(unsigned)IRQ_VBLANK;
    I_MASK |= IRQ_VBLANK;
    kit_exit_critical_section();
}

unsigned kit_lines_since_tick(void)
{
    return (unsigned short)(kit_steady_count(KIT_LINES) - kit_tick_line);
}
