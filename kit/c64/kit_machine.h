/* The kit on the Commodore 64, for cc65 and Oscar64. Include kit.h, not this.
 *
 * The tick is a raster interrupt on the first line below the screen. It is taken with the KERNAL
 * mapped in or out. The bar is the border. */
#ifndef KIT_MACHINE_H
#define KIT_MACHINE_H

#ifndef __OSCAR64C__
#include "chain.h"
#endif

#define KIT_C64 1

#define KIT_REGISTER(address) (*(volatile unsigned char *)(address))

enum { KIT_WHITE = 1, KIT_RED = 2, KIT_GREEN = 5, KIT_BLUE = 6, KIT_YELLOW = 7 };

/* A link's line is a raster line. */
enum { KIT_FIRST_LINE = 1, KIT_LAST_LINE = 250, KIT_TICK_LINE = 251 };
#define KIT_ROW(row) ((row) + 51)

/* Leaves only RAM and the chips mapped, which takes the KERNAL's cycles out of every interrupt.
 * Call it after kit_start, and then nothing that uses the KERNAL. */
void kit_unmap_kernal(void);

/* The border's colour where there is no bar; black at first. */
extern unsigned char kit_border;
/* The screen that is cleared, and whose top row is the status line; $0400 at first. */
extern unsigned char *kit_screen;

void kit_clear_screen(void);

#define kit_bar(colour) ((void)(KIT_REGISTER(0xD020) = (colour)))
#define kit_end_bar(nothing) kit_bar(kit_border)

#define KIT_CODE_UNIT unsigned char
#define KIT_RETURN_CODE 0x60
#ifdef __CC65__
/* The `0+` keeps the compiler from taking a static variable for one of its own labels. */
#define KIT_CALL(object) __asm__("jsr 0+%v", object)
#elif defined(__OSCAR64C__)
/* clang-format off */
#define KIT_CALL(object) __asm volatile { jsr object }
/* clang-format on */
#else
#define KIT_CALL(object) ((void (*)(void)) & (object))()
#endif

#ifdef __OSCAR64C__
#pragma compile("oscar64/kit.c")
#endif

#endif
