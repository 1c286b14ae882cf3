/* The kit on the Vectrex, for CMOC. Include kit.h, not this, and link cmoc.asm.
 *
 * The tick is timer 2's interrupt. The bar is a stroke, and its colours are brightnesses. */
#ifndef KIT_MACHINE_H
#define KIT_MACHINE_H

#define KIT_VECTREX 1

enum { KIT_WHITE = 127, KIT_YELLOW = 109, KIT_GREEN = 91, KIT_RED = 73, KIT_BLUE = 55 };

/* Nothing stays on a Vectrex's screen. */
#define kit_clear_screen(nothing) kit_pause(nothing)

void kit_bar(unsigned char colour);
/* CMOC wants a value at the end of KIT_BAR's comma expression. */
#define kit_bar(colour) (kit_bar(colour), 0)

/* Set the brightness and the scale in each frame: the wait changes both. */
void kit_brightness(unsigned char brightness);
#define kit_scale(scale) ((void)(*(unsigned char *)0xD004 = (scale)))

/* Sends the beam to the centre, where it stays until a move. */
void kit_zero(void);
void kit_move(signed char up, signed char right);
/* A move in two halves. Work between them is free, and must leave the VIA alone. */
void kit_begin_move(signed char up, signed char right);
void kit_end_move(void);
void kit_line(signed char up, signed char right);
/* A compact list. An unrolled shape is a function: declare it as `void name(void)`. */
void kit_draw_list(const void *list);

/* CMOC would put a struct with a string in the RAM, and not fill it. "9" is the code of `rts`. */
#define KIT_CALL_MARKER(text) ((void (*)(void))(const void *)"99999999" text)()

#endif
