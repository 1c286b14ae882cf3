/* The Game Boy's address map, and its registers and their bits, named as in Pan Docs. */
#ifndef RT_MACHINES_GAMEBOY_REGISTERS_H
#define RT_MACHINES_GAMEBOY_REGISTERS_H

enum {
    GB_ROMX = 0x4000,
    GB_VRAM = 0x8000,
    GB_SRAM = 0xA000,
    GB_WRAM = 0xC000,
    GB_WRAMX = 0xD000,
    GB_ECHO = 0xE000,
    GB_OAM = 0xFE00,
    GB_OAM_END = 0xFEA0,
    GB_IO = 0xFF00,
    GB_HRAM = 0xFF80,

    GB_ROM_BANK_BYTES = 0x4000,
    GB_VRAM_BANK_BYTES = 0x2000,
    GB_SRAM_BANK_BYTES = 0x2000,
    GB_WRAM_BANK_BYTES = 0x1000,
    GB_OAM_BYTES = 0xA0,
};

/* Offsets from GB_IO. */
enum {
    GB_P1 = 0x00,
    GB_SB,
    GB_SC,
    GB_DIV = 0x04,
    GB_TIMA,
    GB_TMA,
    GB_TAC,
    GB_IF = 0x0F,
    GB_NR10,
    GB_NR11,
    GB_NR12,
    GB_NR13,
    GB_NR14,
    GB_NR43 = 0x22,
    GB_NR50 = 0x24,
    GB_NR51,
    GB_NR52,
    GB_WAVE = 0x30,
    GB_LCDC = 0x40,
    GB_STAT,
    GB_SCY,
    GB_SCX,
    GB_LY,
    GB_LYC,
    GB_DMA,
    GB_BGP,
    GB_OBP0,
    GB_OBP1,
    GB_WY,
    GB_WX,
    GB_KEY1 = 0x4D,
    GB_VBK = 0x4F,
    GB_HDMA1 = 0x51,
    GB_HDMA2,
    GB_HDMA3,
    GB_HDMA4,
    GB_HDMA5,
    GB_RP,
    GB_BCPS = 0x68,
    GB_BCPD,
    GB_OCPS,
    GB_OCPD,
    GB_OPRI,
    GB_SVBK = 0x70,
    GB_PCM12 = 0x76,
    GB_PCM34,
    GB_IE = 0xFF,
};

/* Bit numbers in IE and IF. */
enum { GB_IRQ_VBLANK, GB_IRQ_STAT, GB_IRQ_TIMER, GB_IRQ_SERIAL, GB_IRQ_JOYPAD, GB_IRQ_COUNT };

enum {
    GB_LCDC_BACKGROUND = 0x01,
    GB_LCDC_OBJECTS = 0x02,
    GB_LCDC_TALL_OBJECTS = 0x04,
    GB_LCDC_BACKGROUND_MAP = 0x08,
    GB_LCDC_LOW_TILES = 0x10,
    GB_LCDC_WINDOW = 0x20,
    GB_LCDC_WINDOW_MAP = 0x40,
    GB_LCDC_ON = 0x80,

    GB_STAT_MODE = 0x03,
    GB_STAT_MATCH = 0x04,
    GB_STAT_ON_HBLANK = 0x08,
    GB_STAT_ON_VBLANK = 0x10,
    GB_STAT_ON_SCAN = 0x20,
    GB_STAT_ON_MATCH = 0x40,
    GB_STAT_SOURCES = 0x78,

    GB_TAC_ON = 0x04,
    GB_SC_INTERNAL = 0x01,
    GB_SC_FAST = 0x02,
    GB_SC_BUSY = 0x80,
    GB_P1_NOT_DIRECTIONS = 0x10,
    GB_P1_NOT_BUTTONS = 0x20,
    GB_P1_ROWS = 0x30,
    GB_KEY1_ARMED = 0x01,
    GB_KEY1_DOUBLE = 0x80,
    GB_PALETTE_INDEX = 0x3F,
    GB_PALETTE_STEPS = 0x80,
};

enum { GB_MODE_HBLANK, GB_MODE_VBLANK, GB_MODE_SCAN, GB_MODE_DRAW };

#endif
