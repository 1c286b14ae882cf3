/* Follows the route that route.h gives, and keeps two sums of each picture that is shown. */
#include "guest.h"

typedef struct sprite {
    int x; /* from the view's last place */
    unsigned char y, picture;
} sprite;

enum { JUMP = 100 };

#include "route.h"

void add_up_screen(unsigned *sums);
void start_line_interrupts(unsigned char rows_apart);
void start_plain_handler(void);

unsigned char sprites_a_frame = SPRITES;
unsigned sums[FRAMES][2], views[FRAMES], tiles[FRAMES];

int main(void)
{
    MARK_MEMORY();
    kit_start();
    START_HANDLER();
    kit_open_level(START);
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        kit_wait();
        if (route[frame] == JUMP) {
            kit_jump_to(JUMP_TO);
        } else {
            for (unsigned char i = 0; i != sprites_a_frame; i++) {
                const sprite *next = &sprites[(frame * SPRITES + i) % 64];
                kit_add_sprite(kit_view_x + next->x, next->y, next->picture);
            }
            SPIN(frame * DELAY % 2048);
            kit_scroll(route[frame]);
        }
        kit_wait();
        kit_show_level();
        views[frame] = kit_view_x;
        tiles[frame] = kit_tile_at(kit_view_x + frame % 300, frame * 7);
        add_up_screen(sums[frame]);
    }
    for (;;)
        kit_wait();
}
