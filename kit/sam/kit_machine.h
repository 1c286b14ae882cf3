/* The kit on the SAM Coupé, for sdcc. Include kit.h, not this.
 *
 * The program has the low 32K, and starts with the screen at $8000, in mode 4. The tick is the
 * frame interrupt. The wait polls, for an interrupt that came while it was masked would be lost.
 * The bar is the border. */
#ifndef KIT_MACHINE_H
#define KIT_MACHINE_H

#include "chain.h"
#include "scroller.h"

#define KIT_SAM 1

#ifdef __SDCC
#define KIT_PORT(name, number) __sfr __at(number) name
#else
#define KIT_PORT(name, number) extern volatile unsigned char name
#endif

KIT_PORT(kit_border_port, 254);

/* As the border's port has them, in BASIC's palette. */
enum { KIT_BLUE = 1, KIT_RED = 2, KIT_GREEN = 4, KIT_YELLOW = 6, KIT_WHITE = 7 };

/* A link's line is a row of the picture. */
enum { KIT_FIRST_LINE = 0, KIT_LAST_LINE = 191, KIT_TICK_LINE = 255 };
#define KIT_ROW(row) (row)

/* What the border's port holds where there is no bar; 0 at first. */
extern unsigned char kit_border;

/* kit_lines_used needs a line interrupt in each field. Set this if the game sees to that. */
extern unsigned char kit_has_line_interrupt;

/* Where interrupts go. Change it with them disabled. A handler of your own adds one to kit_ticks.
 */
extern void (*kit_interrupt_vector)(void);

/* Clears the screen that is shown, and leaves it at $8000. */
void kit_clear_screen(void);

#define kit_bar(colour) ((void)(kit_border_port = (colour)))
#define kit_end_bar() kit_bar(kit_border)

#define KIT_CODE_UNIT unsigned char
#define KIT_RETURN_CODE 0xC9
#define KIT_CALL(object) ((void (*)(void)) & (object))()

#endif
