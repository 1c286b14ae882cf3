/* Meteors: steer a ship with left and right while rocks fall past it.
 *
 * It has two mistakes, for the profiler to find. `plan_wave` does in one frame what should be
 * spread over many, and `show_wave` writes to the screen without waiting for its turn. */
#include <stdint.h>

#define REGISTER(address) (*(volatile uint8_t *)(address))
#define P1 REGISTER(0xFF00)
#define LCDC REGISTER(0xFF40)
#define SCY REGISTER(0xFF42)
#define LY REGISTER(0xFF44)
#define BGP REGISTER(0xFF47)
#define OBP0 REGISTER(0xFF48)
#define TILES ((volatile uint8_t *)0x8000)
#define MAP ((volatile uint8_t *)0x9800)
#define OAM ((volatile uint8_t *)0xFE00)

enum { SPACE, STAR, SHIP, ROCK, BEACON };
enum { ROCKS = 6, SHIP_Y = 140, FIRST_BLANK_LINE = 144, SECOND_WAVE_FRAME = 900 };

static const uint8_t art[][8] = {
    {0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00},
    {0x00, 0x00, 0x00, 0x10, 0x00, 0x00, 0x00, 0x00},
    {0x18, 0x18, 0x3C, 0x3C, 0x7E, 0xDB, 0xFF, 0xA5},
    {0x38, 0x7E, 0xDF, 0xFF, 0xFB, 0xBF, 0x7E, 0x1C},
    {0x00, 0x18, 0x24, 0x5A, 0x5A, 0x24, 0x18, 0x00},
};

typedef struct rock {
    uint8_t x, y, speed;
} rock;

static rock rocks[ROCKS];
static uint8_t ship_x = 84;
static uint8_t seed = 1;

static uint8_t random_byte(void)
{
    seed = (uint8_t)(seed * 5 + 17);
    return seed;
}

static void wait_for_blank(void)
{
    while (LY != FIRST_BLANK_LINE)
        continue;
}

static void load_screen(void)
{
    wait_for_blank();
    LCDC = 0;
    for (unsigned i = 0; i < sizeof art * 2; i++)
        TILES[i] = art[i / 16][i / 2 % 8];
    for (unsigned i = 0; i < 32 * 32; i++)
        MAP[i] = (uint8_t)(random_byte() + i / 8) < 20 ? STAR : SPACE;
    for (uint8_t i = 0; i < 160; i++)
        OAM[i] = 0;
    BGP = OBP0 = 0x1B;
    LCDC = 0x93;
}

static void place_rock(rock *falling)
{
    falling->x = (uint8_t)(random_byte() % 152 + 8);
    falling->speed = (uint8_t)(random_byte() / 128 + 1);
}

/* Tries many places for each rock, and keeps the one that is furthest from the last. */
static void plan_wave(void)
{
    uint8_t last = ship_x;
    for (int i = 0; i < ROCKS; i++) {
        uint8_t widest = 0;
        for (uint8_t attempt = 0; attempt < 48; attempt++) {
            uint8_t x = (uint8_t)(random_byte() / 2 + 20);
            uint8_t gap = (uint8_t)(x > last ? x - last : last - x);
            if (gap > widest) {
                widest = gap;
                rocks[i].x = x;
            }
        }
        last = rocks[i].x;
        rocks[i].speed = 2;
    }
}

static void show_wave(void)
{
    MAP[1] = BEACON;
}

static void draw(void)
{
    volatile uint8_t *object = OAM;
    for (const rock *falling = rocks; falling < rocks + ROCKS; falling++, object += 4) {
        object[0] = falling->y;
        object[1] = falling->x;
        object[2] = ROCK;
    }
    object[0] = SHIP_Y;
    object[1] = ship_x;
    object[2] = SHIP;
    SCY--;
}

static void steer(void)
{
    P1 = 0x20;
    uint8_t directions = (uint8_t)~P1;
    if (directions & 1 && ship_x < 160)
        ship_x++;
    if (directions & 2 && ship_x > 8)
        ship_x--;
}

static void move_rocks(void)
{
    for (rock *falling = rocks; falling < rocks + ROCKS; falling++) {
        falling->y += falling->speed;
        if (falling->y >= 160) {
            falling->y = 0;
            place_rock(falling);
        }
    }
}

int main(void)
{
    load_screen();
    for (int i = 0; i < ROCKS; i++) {
        place_rock(&rocks[i]);
        rocks[i].y = (uint8_t)(i * 26);
    }
    for (uint32_t frame = 0;; frame++) {
        wait_for_blank();
        draw();
        steer();
        move_rocks();
        if (frame == SECOND_WAVE_FRAME) {
            plan_wave();
            show_wave();
        }
    }
}
