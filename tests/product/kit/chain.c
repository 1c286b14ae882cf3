/* Two chains, changed at every point of the field, under the `trouble` that a script asks for. Each
 * handler checks that it comes in its turn, and not before its line. */
#include "guest.h"

enum { NONE, SHORT_MASKS, LONG_MASKS, STRANGER, SLOW_HANDLER };

unsigned char trouble;
unsigned ticks, odd_fields, wrong, late, refused, sums;
static unsigned char turn, turns;

#ifdef KIT_C64
#define MASK() __asm__("sei")
#define UNMASK() __asm__("cli")
#define BEAM() (KIT_REGISTER(0xD011) & 0x80 ? 255 : KIT_REGISTER(0xD012))
enum { SPINS_A_LINE = 2, SLACK = 8 };
#else
#define MASK() __asm__("di")
#define UNMASK() __asm__("ei")
__sfr __banked __at(0x01F8) pen;
KIT_PORT(midi, 253);
#define BEAM() pen
enum { SPINS_A_LINE = 3, SLACK = 6 };
#endif

static void arrive(unsigned char number, unsigned char line)
{
    unsigned char beam = BEAM();
    wrong += turn != number;
    ++turn;
    late += (unsigned char)(beam - line) > SLACK;
}

static void open(unsigned char links)
{
    wrong += turn != turns;
    turn = 0;
    turns = links;
    ++ticks;
}

static void odd_tick(void)
{
    open(2);
    ++odd_fields;
}

static void odd_top(void)
{
    volatile unsigned char spins = trouble == SLOW_HANDLER ? 250 : 0;
    arrive(0, KIT_ROW(40));
    while (spins)
        --spins;
}

static void odd_bottom(void)
{
    arrive(1, KIT_ROW(70));
}

static void even_tick(void)
{
    open(3);
}

static void even_top(void)
{
    arrive(0, KIT_ROW(0));
}

static void even_middle(void)
{
    wrong += turn != 1; /* it can only follow the one before */
    ++turn;
}

static void even_bottom(void)
{
    arrive(2, KIT_ROW(170));
}

static const kit_link odd[] = {KIT_LINK(KIT_TICK_LINE, odd_tick), KIT_LINK(KIT_ROW(40), odd_top),
                               KIT_LINK(KIT_ROW(70), odd_bottom)};
static const kit_link even[] = {KIT_LINK(KIT_TICK_LINE, even_tick), KIT_LINK(KIT_ROW(0), even_top),
                                KIT_LINK(KIT_ROW(1), even_middle),
                                KIT_LINK(KIT_ROW(170), even_bottom)};

static void try_bad_chains(void)
{
    static kit_link links[KIT_MOST_LINKS + 1];
    unsigned char index;
    for (index = 0; index <= KIT_MOST_LINKS; ++index) {
        links[index].line = KIT_ROW(index);
        links[index].handler = even_top;
    }
    refused += !kit_set_chain(links, KIT_MOST_LINKS + 1);
    links[1].line = links[0].line;
    refused += !kit_set_chain(links, 2);
    links[1].line = KIT_TICK_LINE;
    refused += !kit_set_chain(links, 2);
    links[0].handler = 0;
    refused += !kit_set_chain(links, 1);
}

static void make_trouble(unsigned char chance)
{
    /* The SAM cannot count a field in which it misses both a line and the frame. */
    static unsigned char masked_at;
    if (trouble == SHORT_MASKS ||
        (trouble == LONG_MASKS && (unsigned char)(kit_ticks - masked_at) > 1)) {
        MASK();
        SPIN(trouble == SHORT_MASKS ? chance & 3 : 25 * SPINS_A_LINE);
        UNMASK();
        masked_at = kit_ticks;
    }
    if (trouble == STRANGER) {
#ifdef KIT_C64
        KIT_REGISTER(0xDC0D) = 0x81;
#else
        midi = 0;
#endif
    }
}

void main(void)
{
    static unsigned chance;
    kit_start();
#ifdef NO_KERNAL
    kit_unmap_kernal();
#endif
    MARK_MEMORY();
    /* An empty chain still ticks. */
    wrong += !kit_set_chain(0, 0);
    while (kit_frames < 3)
        kit_wait();
    kit_set_chain(even, 4);
    try_bad_chains();
#ifdef SCROLLING
    kit_open_level(0);
#endif
    for (;;) {
        /* The compiler's own memory is in use when the handlers come. */
        chance = chance * 25173U + 13849U;
        sums += (chance >> 8) * 3 / 3 != chance >> 8;
#ifdef SCROLLING
        kit_wait();
        kit_show_level();
        kit_scroll(kit_ticks & 32 ? -1 : 1);
#else
        SPIN(chance >> 7);
#endif
        make_trouble(chance >> 12);
        if (chance & 0x100)
            kit_set_chain(odd, 3);
        else
            kit_set_chain(even, 4);
        kit_frames = ticks;
    }
}
