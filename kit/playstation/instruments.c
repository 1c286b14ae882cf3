/* The bar and the status line. They are drawn in the blank, over the picture that is about to be
 * shown, and so the bar is that of the last frame to have ended.
 *
 * The bar has a row for each field from the frame's tick, and a grey track for those of its pace.
 */
#include "hardware.h"

enum { LEFT = 32, WIDTH = 256, STATUS_TOP = 204, BAR_TOP = 214 };
enum { ROWS = 5, ROW_HEIGHT = 2, ROW_PITCH = 3, PARTS = 16 };
enum { TRACK = KIT_RGB(64, 64, 64), OWN_BRIGHTNESS = KIT_RGB(128, 128, 128) };

typedef struct kit_record {
    unsigned frame, pace, parts;
    unsigned colours[PARTS];
    unsigned lines[PARTS + 1]; /* at which each part starts, and the last ends */
} kit_record;

/* The interrupt may draw one while the other is being made. */
static kit_record kit_records[2];
static volatile unsigned kit_ended;

/* The places count along one row after another. */
static void kit_draw_part(unsigned start, unsigned end, unsigned colour)
{
    while (start < end && start < ROWS * WIDTH) {
        unsigned x = start % WIDTH;
        unsigned width = end - start < WIDTH - x ? end - start : WIDTH - x;
        kit_await_gpu();
        GP0 = COMMAND(GP0_BOX, colour & COLOUR_BITS);
        GP0 = kit_pair(LEFT + (int)x, BAR_TOP + (int)(start / WIDTH) * ROW_PITCH);
        GP0 = kit_pair((int)width, ROW_HEIGHT);
        start += width;
    }
}

static void kit_draw_bar(const kit_record *record)
{
    unsigned lines = kit_lines_per_field();
    kit_draw_part(0, record->pace * WIDTH, TRACK);
    for (unsigned part = 0; part < record->parts; ++part)
        kit_draw_part(record->lines[part] * WIDTH / lines,
                      (record->lines[part + 1] * WIDTH + lines - 1) / lines, record->colours[part]);
}

static void kit_draw_status_line(void)
{
    kit_await_gpu();
    GP0 = kit_page_at(FONT_X, FONT_Y, 0);
    for (int column = 0; column < KIT_STATUS_LENGTH; ++column) {
        unsigned texture = kit_texture_of(kit_status[column], BLACK_GROUND);
        kit_await_gpu();
        GP0 = COMMAND(GP0_SMALL_SPRITE, OWN_BRIGHTNESS);
        GP0 = kit_pair(LEFT + column * KIT_LETTER_WIDTH, STATUS_TOP);
        GP0 = texture;
    }
}

static void kit_draw_both(void)
{
    const kit_record *record = &kit_records[kit_ended];
    if (kit_screen_is_still) {
        kit_await_gpu();
        GP0 = COMMAND(GP0_FILL, kit_background & COLOUR_BITS);
        GP0 = kit_pair(LEFT, BAR_TOP);
        GP0 = kit_pair(WIDTH, ROWS * ROW_PITCH);
    }
    if (kit_frames - record->frame <= 1)
        kit_draw_bar(record);
    if (kit_status_is_on)
        kit_draw_status_line();
}

void kit_bar(unsigned colour)
{
    kit_record *record = &kit_records[!kit_ended];
    if (record->parts < PARTS) {
        record->lines[record->parts] = kit_lines_used();
        record->colours[record->parts++] = colour;
    }
}

void kit_end_bar(void)
{
    kit_record *record = &kit_records[!kit_ended];
    record->lines[record->parts] = kit_lines_used();
    record->frame = kit_frames;
    record->pace = kit_pace;
    __asm__ volatile("" : : : "memory");
    kit_ended = !kit_ended;
    __asm__ volatile("" : : : "memory");
    kit_records[!kit_ended].parts = 0;
    kit_draw_instruments = kit_draw_both;
}

void kit_open_status(void)
{
    kit_draw_instruments = kit_draw_both;
}

/* The whole line is drawn in each blank. */
void kit_draw_status(unsigned char column)
{
    (void)column;
}
