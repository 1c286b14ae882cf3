/* A balloon over a scrolling level. Steer with the pad.
 *
 * Each frame uses all three ways to the screen. The scroll and the objects go in VBlank. The
 * level's next column is off the screen, and is polled. The mountains drift behind the rest because
 * their tiles are copied afresh in each field, polled, ahead of the beam and under a line of ten
 * birds.
 *
 * Hold select for a benchmark: 1,312 bytes a frame, with ten objects on each of 64 lines. */
#include "art.h"

#define PAD KIT_REGISTER(0xFF00)
#define TMA KIT_REGISTER(0xFF06)
#define TAC KIT_REGISTER(0xFF07)
#define IE KIT_REGISTER(0xFFFF)

enum { RIGHT = 1, LEFT = 2, UP = 4, DOWN = 8, SELECT = 0x40, ARROWS = 0x20, BUTTONS = 0x10 };
enum { TIMER_INTERRUPT = 4, TIMER_16_KHZ = 7, TIMER_START = 125 };
enum { SCREEN_COLUMNS = 20, MOUNTAIN_SLOT = 128, SPARE_SLOT = 256, BENCHMARK_TILES = 82 };
enum { BALLOON_PARTS = 4, BIRDS = 10, BIRD_TILE = 8, HIGHEST = 18, LOWEST = 92 };

static unsigned char cells[LEVEL_ROWS][LEVEL_COLUMNS], attributes[LEVEL_ROWS][LEVEL_COLUMNS];
/* The mountains, moved left by 0 to 7 pixels. */
static unsigned char drifts[8][MOUNTAIN_COLUMNS][MOUNTAIN_ROWS * KIT_TILE_BYTES];

static unsigned camera;
static unsigned char height = 60, pad;
static volatile unsigned char beats;

/* Packs a column of text, eight pixels wide, as the display has it. */
static void pack(unsigned char *to, const char *const *rows, unsigned char column,
                 unsigned char count)
{
    while (count--) {
        const char *pixel = *rows++ + column * 8;
        unsigned char low = 0, high = 0;
        for (unsigned char left = 8; left; --left, ++pixel) {
            low = low << 1 | (*pixel == '.' || *pixel == '#');
            high = high << 1 | (*pixel == '+' || *pixel == '#');
        }
        *to++ = low;
        *to++ = high;
    }
}

static void make_drifts(void)
{
    for (unsigned char column = 0; column < MOUNTAIN_COLUMNS; ++column)
        pack(drifts[0][column], mountains, column, MOUNTAIN_ROWS * 8);
    for (unsigned char drift = 1; drift < 8; ++drift) {
        for (unsigned char column = 0; column < MOUNTAIN_COLUMNS; ++column) {
            const unsigned char *own = drifts[drift - 1][column];
            const unsigned char *next = drifts[drift - 1][(column + 1) & (MOUNTAIN_COLUMNS - 1)];
            unsigned char *to = drifts[drift][column];
            for (unsigned char left = sizeof drifts[0][0]; left; --left)
                *to++ = *own++ << 1 | *next++ >> 7;
        }
    }
}

static void load_level(kit_access access)
{
    static unsigned char palettes[256];
    unsigned char pixels[2 * KIT_TILE_BYTES];
    palettes[' '] = CLOUD;
    for (const strip *each = strips; each != strips + STRIP_COUNT; ++each) {
        for (unsigned char column = 0; each->names[column]; ++column) {
            unsigned char slot = each->names[column];
            pack(pixels, each->rows, column, 8);
            kit_write_tiles(access, slot, pixels, 1);
            palettes[slot] = each->palette;
        }
    }
    for (unsigned char column = 0; column < OBJECT_PICTURES; ++column) {
        pack(pixels, objects, column, 16);
        kit_write_tiles(access, 2 * column, pixels, 2);
    }
    for (unsigned char row = 0; row < LEVEL_ROWS; ++row) {
        unsigned char band_row = row - MOUNTAIN_TOP;
        for (unsigned char column = 0; column < LEVEL_COLUMNS; ++column) {
            unsigned char slot = level[row][column];
            if (band_row < MOUNTAIN_ROWS) {
                slot = MOUNTAIN_SLOT + column % MOUNTAIN_COLUMNS * MOUNTAIN_ROWS + band_row;
                palettes[slot] = MOUNTAIN;
            }
            cells[row][column] = slot;
            attributes[row][column] = palettes[slot];
        }
    }
}

static void draw_columns(kit_access access, unsigned char first, unsigned char count)
{
    first &= LEVEL_COLUMNS - 1;
    kit_write_map(access, KIT_LOW_MAP, first, 0, count, LEVEL_ROWS, cells[0] + first,
                  LEVEL_COLUMNS);
    KIT_WITH_VRAM_BANK(1)
    {
        kit_write_map(access, KIT_LOW_MAP, first, 0, count, LEVEL_ROWS, attributes[0] + first,
                      LEVEL_COLUMNS);
    }
}

/* The scroll moves the map by the whole of the camera, and this takes three quarters of it back. */
static void draw_mountains(void)
{
    unsigned char offset = (unsigned char)(camera >> 2) - (unsigned char)camera;
    unsigned char first = (offset >> 3) & (MOUNTAIN_COLUMNS - 1);
    unsigned char wrapped = first * MOUNTAIN_ROWS;
    unsigned char before = MOUNTAIN_COLUMNS * MOUNTAIN_ROWS - wrapped;
    const unsigned char *tiles = drifts[offset & 7][0];
    kit_write_tiles(KIT_POLLED, MOUNTAIN_SLOT, tiles + wrapped * KIT_TILE_BYTES, before);
    kit_write_tiles(KIT_POLLED, MOUNTAIN_SLOT + before, tiles, wrapped);
}

static unsigned char read_keys(unsigned char row)
{
    unsigned char keys = 0;
    PAD = row;
    for (unsigned char settling = 3; settling; --settling)
        keys = PAD;
    return ~keys & 0x0F;
}

static void fly(void)
{
    unsigned char column = camera >> 3;
    camera += pad & LEFT ? -1 : pad & RIGHT ? 3 : 1;
    if (pad & UP && height > HIGHEST)
        --height;
    if (pad & DOWN && height < LOWEST)
        ++height;
    if (column != (unsigned char)(camera >> 3))
        draw_columns(KIT_POLLED, (camera >> 3) + (pad & LEFT ? 0 : SCREEN_COLUMNS), 1);
}

static void place_objects(void)
{
    static const unsigned char sway[] = {0, 0, 1, 2, 3, 3, 2, 1};
    static const unsigned char flock[BIRDS] = {0, 9, 21, 28, 40, 49, 56, 70, 79, 93};
    kit_object *object = kit_objects;
    unsigned char y = KIT_OBJECT_TOP + height + sway[(beats >> 5) & 7];
    unsigned char x = KIT_OBJECT_LEFT + 30 + 2 * sway[(kit_frames >> 5) & 7];
    unsigned char index;
    for (index = 0; index < BALLOON_PARTS; ++index, ++object) {
        object->y = index & 2 ? y + 16 : y;
        object->x = index & 1 ? 64 : 56;
        object->tile = 2 * index;
    }
    for (index = 0; index < BIRDS; ++index, ++object) {
        object->y = KIT_OBJECT_TOP + 2;
        object->x = x + flock[index];
        object->tile = BIRD_TILE + (index & 1 ? 4 : 0) + ((beats + flock[index]) & 16 ? 2 : 0);
    }
}

static void benchmark(void)
{
    kit_object *object = kit_objects;
    for (unsigned char y = 0; y < 64; y += 16) {
        unsigned char x = KIT_OBJECT_LEFT + (-camera & 7);
        for (unsigned char left = BIRDS; left; --left, ++object, x += 16) {
            object->y = KIT_OBJECT_TOP + y;
            object->x = x;
            object->tile = BIRD_TILE;
        }
    }
    KIT_IN_VBLANK(access) kit_send_objects(access);
    while (read_keys(BUTTONS)) {
        KIT_ZONE("benchmark");
        kit_write_tiles(KIT_POLLED, SPARE_SLOT, drifts, BENCHMARK_TILES);
        kit_wait();
    }
    for (object = kit_objects; object != kit_objects + KIT_OBJECT_COUNT; ++object)
        object->y = 0;
}

/* It stands in for a music driver, and comes at every phase of a line in turn. */
static void on_timer(void)
{
    ++beats;
}

static void start(void)
{
    kit_clear_screen();
    KIT_WITH_LCD_OFF(access)
    {
        make_drifts();
        load_level(access);
        draw_columns(access, 0, SCREEN_COLUMNS + 1);
        kit_set_colours(access, KIT_BACKGROUND_PALETTE(0), background_colours[0],
                        4 * PALETTE_COUNT);
        kit_set_colours(access, KIT_OBJECT_PALETTE(0), object_colours, 4);
        kit_set_shades(access, KIT_OBJECT_SHADES, KIT_SHADES(0, 0, 2, 3));
        kit_show(access, KIT_OBJECTS | KIT_TALL_OBJECTS);
    }
    kit_set_handler(kit_on_timer, on_timer);
    TMA = TIMER_START;
    TAC = TIMER_16_KHZ;
    IE |= TIMER_INTERRUPT;
    kit_start();
    KIT_STATUS();
}

int main(void)
{
    start();
    for (;;) {
        KIT_IN_VBLANK(access)
        {
            kit_move_background(access, camera, 0);
            kit_send_objects(access);
        }
        KIT_ZONE("mountains");
        draw_mountains();

        KIT_ZONE("play");
        pad = read_keys(ARROWS) | read_keys(BUTTONS) << 4;
        if (pad & SELECT)
            benchmark();
        else
            fly();
        place_objects();
    }
}
