/* A frame loop with its instruments, for every machine. Copy this folder to start a game.
 *
 * The bar is green while the actors move and blue while the score is added up, and ends where the
 * frame's work does. The status line counts frames and dropped fields, and gives the load. ACTORS,
 * which the Makefile sets for each machine, fills about half of a field. */
#include "kit.h"

static unsigned places[ACTORS];
static unsigned score;

/* The step makes them move at one speed on PAL and NTSC, and however many fields are dropped. */
static void move_actors(void)
{
    unsigned step = kit_step();
    unsigned *place;
    for (place = places; place != places + ACTORS; ++place)
        *place += step;
}

static void add_up_score(void)
{
    const unsigned *place;
    for (place = places; place != places + ACTORS; ++place)
        score += *place >> 8;
}

static void play(void)
{
    for (;;) {
        kit_wait();

        KIT_ZONE("move");
        KIT_BAR(KIT_GREEN);
        move_actors();

        KIT_ZONE("score");
        KIT_BAR(KIT_BLUE);
        add_up_score();
    }
}

int main(void)
{
    kit_clear_screen();
    kit_start();
    KIT_STATUS();
    play();
    return 0;
}
