/* What the video library's test programs share. Each counts its `checks` and those that were
 * `wrong`, and then idles with `done` set. */
#include "guest.h"

#define DIV KIT_REGISTER(0xFF04)
#define TIMA KIT_REGISTER(0xFF05)
#define TMA KIT_REGISTER(0xFF06)
#define TAC KIT_REGISTER(0xFF07)
#define LCDC KIT_REGISTER(0xFF40)
#define STAT KIT_REGISTER(0xFF41)
#define LY KIT_REGISTER(0xFF44)
#define IE KIT_REGISTER(0xFFFF)

enum { TIMER_INTERRUPT = 4, FASTEST_TIMER = 5, OAM = 0xFE00 };

unsigned checks, wrong, done;
unsigned char source[2048];

/* Reads in VBlank or with the LCD off, with no help from the library. */
static void expect(unsigned address, unsigned char value)
{
    ++checks;
    wrong += KIT_REGISTER(address) != value;
}

/* No two bytes within 251 of each other are the same. */
static void make_source(void)
{
    unsigned char value = 0;
    for (unsigned char *byte = source; byte != source + sizeof source; ++byte) {
        *byte = value;
        if (++value == 251)
            value = 0;
    }
}

/* The longest that mode 3 can be: ten objects, each at the start of its own tile, with the most
 * fine scroll and the window. They cover 64 lines. */
static void crowd_the_lines(void)
{
    for (unsigned char index = 0; index < KIT_OBJECT_COUNT; ++index) {
        kit_objects[index].y = KIT_OBJECT_TOP + index / 10 * 16;
        kit_objects[index].x = 9 + index % 10 * 8;
    }
    kit_send_objects(KIT_POLLED);
    kit_move_background(KIT_POLLED, 7, 0);
    kit_move_window(KIT_POLLED, 120, 0);
    kit_show(KIT_POLLED, KIT_OBJECTS | KIT_TALL_OBJECTS | KIT_WINDOW);
}

static void begin(void)
{
#ifdef DOUBLE_SPEED
    if (kit_has_colour()) {
        KIT_REGISTER(0xFF00) = 0x30;
        KIT_REGISTER(0xFF4D) = 1;
        __asm__("stop\n nop");
    }
#endif
    kit_clear_screen();
    make_source();
    kit_start();
    MARK_MEMORY();
}

static void finish(void)
{
    TAC = 0;
    for (done = 1;;)
        kit_wait();
}
