/* A harbour at dusk: one screen, split by a chain into bands that each have their own colour and
 * scroll. Hold fire for night, which is another chain. */
#include "art.h"
#include "kit.h"

#include <string.h>

#define SPRITE_X KIT_REGISTER(0xD000)
#define SPRITE_Y KIT_REGISTER(0xD001)
#define SPRITES_ON KIT_REGISTER(0xD015)
#define SCROLL KIT_REGISTER(0xD016)
#define MEMORY KIT_REGISTER(0xD018)
#define BACKGROUND KIT_REGISTER(0xD021)
#define SPRITE_COLOUR KIT_REGISTER(0xD027)
#define SPRITE_SHAPE KIT_REGISTER(0x07F8)
#define JOYSTICK KIT_REGISTER(0xDC00)
#define COLOURS ((unsigned char *)0xD800)
#define CHARACTERS ((unsigned char *)0x3800)
#define BOAT ((unsigned char *)0x0340)

enum { FIRE = 0x10, SCREEN_AND_CHARACTERS = 0x1E, BOAT_SHAPE = 13, BOAT_LINE = 178 };

/* Rows that move left together, by `speed` eighths of a pixel in each field. */
typedef struct band {
    unsigned char first_row, rows, speed;
    unsigned char eighths;
} band;

enum { CLOUDS, FAR_SEA, NEAR_SEA, BAND_COUNT };
/* They start apart, so that no two cross a whole character in one field. */
static band bands[BAND_COUNT] = {{5, 2, 1, 1}, {16, 3, 2, 4}, {20, 2, 8, 0}};
static unsigned char scrolls[BAND_COUNT];

/* Handlers. They only load and store, so their links can be fast. One starts about 45 cycles into
 * its line, and so its colour changes in the right border. */

#define HANDLER(name, scroll, colour)                                                              \
    static void name(void)                                                                         \
    {                                                                                              \
        SCROLL = scroll;                                                                           \
        BACKGROUND = colour;                                                                       \
    }

static unsigned char still;

HANDLER(show_stars, still, BLUE)
HANDLER(show_clouds, scrolls[CLOUDS], PURPLE)
HANDLER(show_glow, still, PINK)
HANDLER(show_town, still, YELLOW)
HANDLER(show_far_sea, scrolls[FAR_SEA], BLUE)
HANDLER(show_near_sea, scrolls[NEAR_SEA], LIGHT_BLUE)
HANDLER(show_quay, still, DARK_GREY)
HANDLER(show_night_stars, still, BLACK)
HANDLER(show_night_clouds, scrolls[CLOUDS], BLACK)
HANDLER(show_night_town, still, BLUE)
HANDLER(show_night_far_sea, scrolls[FAR_SEA], BLACK)
HANDLER(show_night_near_sea, scrolls[NEAR_SEA], BLUE)

/* The middle of a row of text is clear of the badlines. */
#define IN_ROW(row) KIT_ROW((row)*8 + 4)

static const kit_link dusk[] = {
    KIT_FAST_LINK(KIT_TICK_LINE, show_stars),  KIT_FAST_LINK(IN_ROW(4), show_clouds),
    KIT_FAST_LINK(IN_ROW(7), show_glow),       KIT_FAST_LINK(IN_ROW(9), show_town),
    KIT_FAST_LINK(KIT_ROW(121), show_far_sea), KIT_FAST_LINK(IN_ROW(19), show_near_sea),
    KIT_FAST_LINK(IN_ROW(22), show_quay),
};
static const kit_link night[] = {
    KIT_FAST_LINK(KIT_TICK_LINE, show_night_stars), KIT_FAST_LINK(IN_ROW(4), show_night_clouds),
    KIT_FAST_LINK(IN_ROW(7), show_night_town),      KIT_FAST_LINK(KIT_ROW(121), show_night_far_sea),
    KIT_FAST_LINK(IN_ROW(19), show_night_near_sea), KIT_FAST_LINK(IN_ROW(22), show_quay),
};

static unsigned char pack(const char *pixels)
{
    unsigned char byte = 0, index;
    for (index = 0; index < 8; ++index)
        byte = byte << 1 | (pixels[index] == '#');
    return byte;
}

static void load_art(void)
{
    static unsigned char colours[256];
    const strip *each;
    unsigned char row, column, name;
    memset(CHARACTERS, 0, 8 * 128);
    for (each = strips; each != strips + STRIP_COUNT; ++each) {
        for (column = 0; each->names[column]; ++column) {
            name = each->names[column];
            colours[name] = each->colour;
            for (row = 0; row < 8; ++row)
                CHARACTERS[name * 8 + row] = pack(each->rows[row] + column * 8);
        }
    }
    /* A blank has the colour of its row, so that a band moves by its characters alone. */
    for (row = 0; row < ROWS; ++row) {
        const char *names = scene[row];
        unsigned char *colour = COLOURS + row * COLUMNS;
        memcpy(kit_screen + row * COLUMNS, names, COLUMNS);
        memset(colour, colours[(unsigned char)names[strspn(names, " ")]], COLUMNS);
        for (; *names; ++names, ++colour) {
            if (*names != ' ')
                *colour = colours[(unsigned char)*names];
        }
    }
    for (row = 0; row < SPRITE_ROWS; ++row) {
        for (column = 0; column < 3; ++column)
            BOAT[row * 3 + column] = pack(boat[row] + column * 8);
    }
}

/* It runs below the picture, so the beam sees each band whole. */
static void move_band(unsigned char number)
{
    band *moving = bands + number;
    moving->eighths += moving->speed;
    if (moving->eighths >= 64) {
        unsigned char *row = kit_screen + moving->first_row * COLUMNS;
        unsigned char left;
        moving->eighths -= 64;
        for (left = moving->rows; left; --left, row += COLUMNS) {
            unsigned char first = row[0];
            memmove(row, row + 1, COLUMNS - 1);
            row[COLUMNS - 1] = first;
        }
    }
    scrolls[number] = 7 - (moving->eighths >> 3);
}

static void play(void)
{
    static const unsigned char swell[] = {0, 0, 1, 1, 2, 2, 1, 1};
    unsigned char number, was_dark = 0;
    for (;;) {
        unsigned char is_dark;
        kit_wait();
        SPRITE_X = 120 + swell[(kit_frames >> 5) & 7] * 2;
        SPRITE_Y = BOAT_LINE - swell[(kit_frames >> 3) & 7];
        for (number = 0; number < BAND_COUNT; ++number)
            move_band(number);

        is_dark = !(JOYSTICK & FIRE);
        if (is_dark && !was_dark)
            kit_set_chain(night, sizeof night / sizeof *night);
        if (was_dark && !is_dark)
            kit_set_chain(dusk, sizeof dusk / sizeof *dusk);
        was_dark = is_dark;
    }
}

int main(void)
{
    load_art();
    MEMORY = SCREEN_AND_CHARACTERS;
    SPRITE_SHAPE = BOAT_SHAPE;
    SPRITE_COLOUR = WHITE;
    SPRITES_ON = 1;
    kit_end_bar();
    kit_start();
    kit_unmap_kernal();
    kit_set_chain(dusk, sizeof dusk / sizeof *dusk);
    play();
    return 0;
}
