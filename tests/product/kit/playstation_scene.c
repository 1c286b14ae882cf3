/* Loads each of the disc's files as a TIM, and draws them with boxes and text. `flood` more boxes
 * go in each frame. */
#include "guest.h"

static const char *const paths[] = {
    "four.tim", "art/eight.tim", "/ART/DIRECT.TIM", "on_font.tim", "on_page.tim", "cut.tim",
    "text.txt", "empty.txt",     "large.bin",       "missing.tim", "wide.tim"};
enum { FILES = sizeof paths / sizeof *paths };

long sizes[FILES];
unsigned loaded[FILES], flood, buttons, second_buttons;

static kit_image images[FILES];
static unsigned file[2 * KIT_SECTOR_BYTES / sizeof(unsigned)];

static void draw(void)
{
    for (int image = 0; image < 3; ++image)
        kit_sprite(&images[image], 10 + 20 * image, 10, 5);
    kit_sprite(&images[0], -8, 232, 5);
    kit_sprite(&images[0], 2048 + 100, 100, 0);

    kit_box(100, 10, 10, 10, KIT_RGB(248, 0, 0), 1000);
    kit_box(104, 14, 10, 10, KIT_RGB(0, 248, 0), 2);
    kit_box(108, 18, 10, 10, KIT_RGB(0, 0, 248), 2);
    kit_box(-3000, 40, 3010, 4, KIT_RGB(248, 248, 0), 2);
    kit_box(50, 50, -5, 5, KIT_WHITE, 0);

    int x = kit_print(10, 60, KIT_WHITE, "%d %3u|%03d %x %c%s%%\n%ld", -2147483647 - 1, 7U, -5,
                      0xBEEFU, 'a', "bc", 0L);
    kit_print(x, 70, KIT_WHITE, "~");
    kit_print(10, 90, KIT_WHITE, "-2147483648   7|-05 BEEF ABC%%");
    kit_print(10, 100, KIT_WHITE, "0?");
    for (unsigned box = 0; box < flood; ++box)
        kit_box(300, 200, 1, 1, KIT_WHITE, 0);
}

void main(void)
{
    kit_background = KIT_RGB(0, 0, 64);
    kit_clear_screen();
    kit_start();
    kit_start_pads();
    for (int index = 0; index < FILES; ++index) {
        sizes[index] = kit_load_file(paths[index], file, sizeof file);
        loaded[index] = kit_load_tim(&images[index], file, sizes[index]);
    }
    for (;;) {
        draw();
        kit_flip();
        buttons = kit_pad(0);
        second_buttons = kit_pad(1);
        MARK_MEMORY();
    }
}
