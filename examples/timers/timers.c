/* The PlayStation's clocks, and how much of a frame the work takes. Copy this folder to start a
 * game.
 *
 * Up adds balls and down takes them away. The wide bar is the last frame's lines against a field's,
 * and goes red when they no longer fit. Under the balls are the kit's own instruments: green is
 * moving and sorting, blue is text, and yellow is waiting for the GPU. */
#include "kit.h"

enum { MOST_BALLS = 2000, BALLS_A_PRESS = 10, FRAMES_BEFORE_REPEAT = 15 };
enum { MARGIN = 16, BAR_TOP = 82, BAR_WIDTH = 288, BAR_HEIGHT = 6 };
enum { COURT_TOP = 94, COURT_BOTTOM = 200, FRACTION_BITS = 8 };
enum { FRONT, MIDDLE, BACK };
enum { LINES_A_LAP = 50000, CYCLES_A_COUNT = 8 };

/* Places are in 256ths of a pixel, and speeds in pixels a fiftieth of a second. */
typedef struct ball {
    int x, y, across, down;
} ball;

static ball balls[MOST_BALLS];
static int ball_count = 50;
static kit_image ball_image;
static int frame_lines;
static unsigned laps, ball_cycles;

static int random_below(int limit)
{
    static unsigned seed = 1;
    seed = seed * 1664525 + 1013904223;
    return (int)(seed >> 16) % limit;
}

static int random_speed(void)
{
    int speed = random_below(4) - 2;
    return speed + (speed >= 0);
}

static int load_ball(void)
{
    static unsigned file[KIT_SECTOR_BYTES / sizeof(unsigned)];
    return kit_load_tim(&ball_image, file, kit_load_file("ball.tim", file, sizeof file));
}

static void scatter_balls(void)
{
    for (ball *each = balls; each != balls + MOST_BALLS; ++each) {
        each->x = random_below(KIT_SCREEN_WIDTH - ball_image.width) << FRACTION_BITS;
        each->y = (COURT_TOP + random_below(COURT_BOTTOM - COURT_TOP - ball_image.height))
                  << FRACTION_BITS;
        each->across = random_speed();
        each->down = random_speed();
    }
}

static void obey_pad(void)
{
    static unsigned frames_held;
    unsigned buttons = kit_pad(0) & (KIT_UP | KIT_DOWN);
    frames_held = buttons ? frames_held + 1 : 0;
    if (frames_held != 1 && frames_held <= FRAMES_BEFORE_REPEAT)
        return;
    if (buttons == KIT_UP && ball_count < MOST_BALLS)
        ball_count += BALLS_A_PRESS;
    if (buttons == KIT_DOWN && ball_count > 0)
        ball_count -= BALLS_A_PRESS;
}

/* Returns the new place, in pixels. */
static inline int bounce(int *place, int *speed, int step, int least, int most)
{
    *place += *speed * step;
    int pixels = *place >> FRACTION_BITS;
    if ((pixels < least && *speed < 0) || (pixels > most && *speed > 0))
        *speed = -*speed;
    return pixels;
}

static void move_balls(void)
{
    int step = (int)kit_step();
    int right = KIT_SCREEN_WIDTH - ball_image.width;
    int bottom = COURT_BOTTOM - ball_image.height;
    for (ball *each = balls; each != balls + ball_count; ++each) {
        int x = bounce(&each->x, &each->across, step, 0, right);
        int y = bounce(&each->y, &each->down, step, COURT_TOP, bottom);
        kit_sprite(&ball_image, x, y, BACK);
    }
}

static void draw_load(void)
{
    int field_lines = (int)kit_lines_per_field();
    int fits = frame_lines < field_lines;
    kit_box(MARGIN, BAR_TOP, fits ? BAR_WIDTH * frame_lines / field_lines : BAR_WIDTH, BAR_HEIGHT,
            fits ? KIT_GREEN : KIT_RED, FRONT);
    kit_box(MARGIN, BAR_TOP, BAR_WIDTH, BAR_HEIGHT, KIT_RGB(56, 56, 88), MIDDLE);
}

static void write_figures(void)
{
    unsigned line = kit_read_counter(KIT_LINES);
    if (line > LINES_A_LAP) {
        kit_reset_counter(KIT_LINES);
        ++laps;
    }
    unsigned seconds = kit_seconds();
    int x =
        kit_print(MARGIN, MARGIN, KIT_YELLOW, "CLOCK\nCOUNTER\nBALLS\nMOVING\nFRAME\nUP, DOWN ");
    kit_print(x, MARGIN, KIT_WHITE,
              "%u:%02u, FIELD %d\n%5u LINES, PASSED %d %u TIMES\n%d\n%u CYCLES\n%d OF %u LINES\n%s",
              seconds / 60, seconds % 60, VSync(-1), line, LINES_A_LAP, laps, ball_count,
              ball_cycles, frame_lines, kit_lines_per_field(),
              ball_image.width ? "MORE BALLS, FEWER" : "BALL.TIM DID NOT LOAD");
}

static void play(void)
{
    for (;;) {
        kit_flip();

        KIT_ZONE("balls");
        KIT_BAR(KIT_GREEN);
        obey_pad();
        unsigned start = kit_read_counter(KIT_EIGHT_CYCLES);
        move_balls();
        ball_cycles = CYCLES_A_COUNT * kit_counter_span(KIT_EIGHT_CYCLES, start);

        KIT_ZONE("text");
        KIT_BAR(KIT_BLUE);
        draw_load();
        write_figures();

        /* The GPU is most of this frame, so its time has to be in the reading. */
        KIT_ZONE("gpu");
        KIT_BAR(KIT_YELLOW);
        kit_finish_drawing();
        frame_lines = VSync(1);
    }
}

int main(void)
{
    kit_background = KIT_RGB(8, 16, 40);
    kit_clear_screen();
    kit_start();
    kit_start_pads();
    kit_start_counter(KIT_LINES);
    kit_start_counter(KIT_EIGHT_CYCLES);
    if (load_ball())
        scatter_balls();
    KIT_STATUS();
    play();
    return 0;
}
