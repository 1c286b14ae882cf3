/* The kit on the Game Boy, for sdcc. Include kit.h, not this.
 *
 * The tick is the VBlank interrupt, and the wait halts. The bar is the background's colour 0, and
 * the status line is the window, along the bottom. */
#ifndef KIT_MACHINE_H
#define KIT_MACHINE_H

#include "video.h"

#define KIT_GAMEBOY 1

#define KIT_REGISTER(address) (*(volatile unsigned char *)(address))

/* Bits 2 to 4 are red, green and blue. Bits 0 and 1 are the shade where there is no colour. */
enum { KIT_WHITE = 0x1C, KIT_RED = 0x07, KIT_GREEN = 0x09, KIT_BLUE = 0x12, KIT_YELLOW = 0x0D };

/* Handlers: plain functions, or null. The kit saves the registers, and has counted the tick before
 * it calls kit_on_vblank. Change one only while its interrupt cannot come, or with kit_set_handler.
 */
typedef void (*kit_handler)(void);
extern kit_handler kit_on_vblank, kit_on_stat, kit_on_timer, kit_on_serial, kit_on_joypad;

#define kit_set_handler(which, handler)                                                            \
    do {                                                                                           \
        KIT_MASK();                                                                                \
        (which) = (handler);                                                                       \
        KIT_UNMASK();                                                                              \
    } while (0)

/* For start-up code that owns the vectors, such as GBDK's: have its VBlank handler call this. */
void kit_tick(void);

/* Clears VRAM and OAM, and shows the background in four greys. */
void kit_clear_screen(void);

void kit_bar(unsigned char colour);
void kit_end_bar(void);

/* `ei; halt` would sleep through a VBlank that came after the check. A halt with interrupts
 * disabled ends at once if one is pending, and then runs its next byte twice. */
#define KIT_MASK() __asm__("di")
#define KIT_UNMASK() __asm__("ei")
#define KIT_SLEEP() __asm__("halt\n nop\n ei\n nop")
#define KIT_TICKS_HAVE_STOPPED() (!(KIT_REGISTER(0xFF40) & 0x80))

#define KIT_CODE_UNIT unsigned char
#define KIT_RETURN_CODE 0xC9
#define KIT_CALL(object) ((void (*)(void)) & (object))()

#endif
