/* A fox runs from one end of a level to the other, leaps the streams, and rests at each end. The
 * cursor keys turn it, and Space stops it. */
#include "kit.h"

/* The high byte of the address picks a row of keys, and one that is down reads as 0. */
#ifdef __SDCC
#define KEY_ROW(name, address) __sfr __banked __at(address) name
#else
#define KEY_ROW(name, address) extern volatile unsigned char name
#endif
KEY_ROW(cursor_row, 0xFFFE);
KEY_ROW(space_row, 0x7FFE);
enum { KEY_SPACE = 1, KEY_LEFT = 8, KEY_RIGHT = 16 };

/* As draw.py lays the sheets out. */
enum { FOX_RUNNING = 0, FOX_LEAPING = 2, FOX_STANDING = 3, FACING_LEFT = 4, BAT = 8 };
enum { LAST_SOLID_TILE = 12 };

enum { GROUND_Y = 144, FOX_Y = GROUND_Y - 14, FOX_ON_SCREEN = 120, MARGIN = 40 };
enum { REST_FRAMES = 50, LEAP_FRAMES = 28, BATS = 2 };

static unsigned fox_x = MARGIN;
static signed char way = 1;
static unsigned char rest, leap;

static const unsigned char leap_heights[LEAP_FRAMES / 2] = {0,  4,  7,  10, 13, 15, 17,
                                                            19, 21, 22, 23, 24, 24, 24};
static const unsigned char swoops[] = {0, 0, 1, 2, 4, 6, 7, 8, 8, 8, 7, 6, 4, 2, 1, 0};

static void steer(void)
{
    if (!(cursor_row & KEY_LEFT) && fox_x > MARGIN)
        way = -1;
    if (!(cursor_row & KEY_RIGHT) && fox_x < kit_last_view_x + 240 - MARGIN)
        way = 1;
    if (!(space_row & KEY_SPACE) && !rest)
        rest = 1;
}

static void move_fox(void)
{
    unsigned char picture = FOX_RUNNING + (kit_frames >> 2 & 1);
    unsigned char y = FOX_Y;
    if (!leap)
        steer();
    if (rest) {
        rest--;
        picture = FOX_STANDING;
    } else {
        fox_x += way * 2;
        if (!leap && kit_tile_at(fox_x + 8 + way * 10, GROUND_Y) > LAST_SOLID_TILE)
            leap = LEAP_FRAMES;
        if (fox_x == MARGIN || fox_x == kit_last_view_x + 240 - MARGIN) {
            way = -way;
            rest = REST_FRAMES;
        }
    }
    if (leap) {
        leap--;
        y -= leap_heights[leap < LEAP_FRAMES / 2 ? leap : LEAP_FRAMES - 1 - leap];
        picture = FOX_LEAPING;
    }
    kit_add_sprite(fox_x, y, way < 0 ? picture + FACING_LEFT : picture);
}

/* Each crosses the screen, and comes round again. */
static void move_bats(void)
{
    static int bat_x[BATS] = {200, 60};
    for (unsigned char bat = 0; bat < BATS; bat++) {
        unsigned char beat = (unsigned char)kit_frames / 4 + bat * 5;
        int x = bat_x[bat] - (kit_frames & 1);
        if (x < (int)kit_view_x - 16)
            x += 288;
        if (x > (int)kit_view_x + 272)
            x -= 288;
        bat_x[bat] = x;
        kit_add_sprite(x, 64 + bat * 16 + swoops[beat % sizeof swoops], BAT + (beat >> 1 & 1));
    }
}

int main(void)
{
    kit_start();
    kit_open_level(0);
    for (;;) {
        kit_wait();
        kit_show_level();
        move_fox();
        move_bats();
        unsigned on_screen = fox_x - kit_view_x;
        kit_scroll(on_screen > FOX_ON_SCREEN ? 1 : on_screen < FOX_ON_SCREEN ? -1 : 0);
    }
}
