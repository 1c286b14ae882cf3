/* The status line: frames, dropped, and the load in percent of the budget.
 *
 * It has to cost little, and about the same in every frame. So the text is its own counter, like an
 * odometer; only what changes is drawn; and the load, which is the worst of eight frames, is worked
 * out a digit a frame. */
#include "port.h"

/* The columns of each count's last digit, and of the load's first. */
enum { FRAMES = 5, DROPPED = 12, LOAD = 15 };
enum { COUNT_DIGITS = 5, LOAD_DIGITS = 3, LOAD_FRAMES = 8 };

char kit_status[KIT_STATUS_LENGTH + 1] = "F00000 D00000 L000%";
unsigned char kit_status_is_on;
unsigned kit_most_lines;

static unsigned kit_shown_frames, kit_shown_dropped; /* as shown */
static unsigned kit_rest;
static char kit_load[LOAD_DIGITS + 1] = "000";

static void kit_carry_into(unsigned char column)
{
    for (; kit_status[column] == '9'; --column) {
        kit_status[column] = '0';
        kit_draw_status(column);
    }
    if (kit_status[column] < '9') {
        ++kit_status[column];
        kit_draw_status(column);
    }
}

static void kit_add_to_count(unsigned char column, unsigned amount)
{
    static const unsigned tens[COUNT_DIGITS] = {1, 10, 100, 1000, 10000};
    unsigned char digit = COUNT_DIGITS - 1;
    while (amount >= 10) {
        while (amount < tens[digit])
            --digit;
        amount -= tens[digit];
        kit_carry_into(column - digit);
    }
    for (; amount; --amount)
        kit_carry_into(column);
}

/* The next digit of a long division by the budget. It stops at 999. */
static char kit_divide_load(void)
{
    static unsigned budget;
    static unsigned char pace;
    char digit = '0';
    if (pace != kit_pace)
        for (budget = pace = 0; pace != kit_pace; ++pace)
            budget += kit_lines_per_field();
    for (; kit_rest >= budget; ++digit) {
        if (digit == '9') {
            kit_rest = budget;
            break;
        }
        kit_rest -= budget;
    }
    kit_rest <<= 1;
    kit_rest += kit_rest << 2;
    return digit;
}

static void kit_draw_load(void)
{
    unsigned char column;
    for (column = LOAD; column != LOAD + LOAD_DIGITS; ++column) {
        if (kit_status[column] != kit_load[column - LOAD]) {
            kit_status[column] = kit_load[column - LOAD];
            kit_draw_status(column);
        }
    }
}

void kit_update_status(void)
{
    static unsigned char phase;
    if (kit_shown_frames + 1 == kit_frames)
        kit_carry_into(FRAMES);
    else
        kit_add_to_count(FRAMES, kit_frames - kit_shown_frames);
    kit_shown_frames = kit_frames;
    if (kit_shown_dropped != kit_dropped) {
        kit_add_to_count(DROPPED, kit_dropped - kit_shown_dropped);
        kit_shown_dropped = kit_dropped;
    }
    phase = (unsigned char)(phase + 1) & (LOAD_FRAMES - 1);
    if (!phase) {
        kit_rest = kit_most_lines;
        kit_most_lines = 0;
    }
    if (phase < LOAD_DIGITS)
        kit_load[phase] = kit_divide_load();
    else if (phase == LOAD_DIGITS)
        kit_draw_load();
}

void kit_show_status(void)
{
    unsigned char column;
    kit_open_status();
    for (column = 0; column < KIT_STATUS_LENGTH; ++column)
        kit_draw_status(column);
    kit_status_is_on = 1;
}
