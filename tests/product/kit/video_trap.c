/* A direct access that is used in time, or else as `misuse` says. */
#include "video.h"

enum { NONE, TOO_MUCH, IN_A_LATER_BLANK, AFTER_LCD_OFF };

unsigned char misuse;

static void draw(kit_access access, unsigned char tiles)
{
    kit_write_tiles(access, 0, source, tiles);
}

void main(void)
{
    static kit_access kept;
    begin();
    while (kit_frames < 20) {
        KIT_IN_VBLANK(access)
        {
            draw(access, misuse == TOO_MUCH ? 12 : 4);
            if (misuse == IN_A_LATER_BLANK)
                draw(kept, 0);
            kept = access;
        }
    }
    KIT_WITH_LCD_OFF(access) draw(kept = access, 100);
    if (misuse == AFTER_LCD_OFF)
        draw(kept, 1);
    finish();
}
