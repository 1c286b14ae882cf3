/* Each kind of polled write, under a timer that is started at each M-cycle of a line in turn. Its
 * handler makes polled writes too, in the other bank and to another palette. */
#include "video.h"

enum { PHASES = 114, RET = 0xC9, HANDLERS_TILE = 0x9000, BYTES = 100 };

unsigned timers;
static unsigned char phase, slide[PHASES + 1];

static void on_timer(void)
{
    static const unsigned colour = KIT_RGB(1, 2, 3);
    switch ((unsigned char)++timers & 7) {
    case 0:
        KIT_WITH_VRAM_BANK(kit_has_colour())
        kit_copy(KIT_POLLED | KIT_MASKED, HANDLERS_TILE, source, 16);
        break;
    case 3:
        kit_set_colours(KIT_POLLED | KIT_MASKED, KIT_BACKGROUND_PALETTE(7), &colour, 1);
        break;
    case 6:
        LCDC ^= KIT_WINDOW_HIGH_MAP;
    }
}

static void write(const unsigned char *from)
{
    kit_copy(KIT_POLLED, KIT_VRAM + phase, from, BYTES + phase % 13);
    kit_write_map(KIT_POLLED, KIT_LOW_MAP, 0, 0, 1, 18, from, 1);
    kit_set_colours(KIT_POLLED, KIT_BACKGROUND_PALETTE(1), (const unsigned *)from, 8);
    kit_set_object(KIT_POLLED, 39, (const kit_object *)from);
    for (unsigned char turn = 0; turn < 8; ++turn)
        kit_change_display(KIT_POLLED, KIT_LOW_TILES, turn & 1 ? KIT_LOW_TILES : 0);
}

static void read_back(const unsigned char *from)
{
    unsigned char index;
    for (index = 0; index < BYTES + phase % 13; ++index)
        expect(KIT_VRAM + phase + index, from[index]);
    for (index = 0; index < 18; ++index)
        expect(KIT_LOW_MAP + index * KIT_MAP_SIDE, from[index]);
    for (index = 0; index < 4; ++index)
        expect(OAM + 39 * 4 + index, from[index]);
    for (index = 0; index < 16 && kit_has_colour(); ++index) {
        KIT_REGISTER(0xFF68) = 8 + index;
        expect(0xFF69, from[index]);
    }
    wrong += !(LCDC & KIT_WINDOW_HIGH_MAP) != !((timers + 2) & 8);
}

void main(void)
{
    begin();
    crowd_the_lines();
    slide[PHASES] = RET;
    kit_set_handler(kit_on_timer, on_timer);
    IE |= TIMER_INTERRUPT;
    TMA = 256 - 131;
    for (phase = 0; phase < PHASES; ++phase) {
        const unsigned char *from = source + 2 * phase + 1;
        KIT_IN_VBLANK(access) kit_send_objects(access);
        ((void (*)(void))(slide + phase))();
        DIV = 0;
        TIMA = 255;
        TAC = FASTEST_TIMER;
        while (LY != 1)
            continue;
        write(from);
        TAC = 0;
        KIT_WITH_LCD_OFF(access) read_back(from);
    }
    finish();
}
