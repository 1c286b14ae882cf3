/* The Game Boy's registers, as far as the kit uses them. */
#ifndef KIT_HARDWARE_H
#define KIT_HARDWARE_H

#include "port.h"

#define IF KIT_REGISTER(0xFF0F)
#define LCDC KIT_REGISTER(0xFF40)
#define STAT KIT_REGISTER(0xFF41)
#define SCY KIT_REGISTER(0xFF42)
#define SCX KIT_REGISTER(0xFF43)
#define LY KIT_REGISTER(0xFF44)
#define BGP KIT_REGISTER(0xFF47)
#define WY KIT_REGISTER(0xFF4A)
#define WX KIT_REGISTER(0xFF4B)
#define VBK KIT_REGISTER(0xFF4F)
#define BCPS KIT_REGISTER(0xFF68)
#define BCPD KIT_REGISTER(0xFF69)
#define IE KIT_REGISTER(0xFFFF)

enum {
    LCDC_ON = 0x80,
    LCDC_HIGH_WINDOW_MAP = 0x40,
    LCDC_WINDOW = 0x20,
    LCDC_LOW_TILES = 0x10,
    LCDC_BACKGROUND = 1
};
enum { STAT_MODE = 3, MODE_VBLANK = 1, VBLANK_INTERRUPT = 1, PALETTE_STEPS = 0x80 };
enum { FIRST_BLANK_LINE = 144, LINES = 154 };

/* access.s */
void kit_trust_stat(void);
void kit_enter(kit_access access);
void kit_enter_vblank(kit_access access);
void kit_leave(kit_access access);

/* column.s. The height is not 0. */
void kit_write_column(kit_access access, unsigned to, const unsigned char *from,
                      unsigned char height, unsigned stride);

/* unlocked.s. Each waits until the display lets go, and leaves interrupts enabled. */
void kit_store_in_vram(unsigned address, unsigned char value);
unsigned kit_swap_backdrop(unsigned colour);

#endif
