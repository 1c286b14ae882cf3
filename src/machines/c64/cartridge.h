/* Cartridges, from the CRT format's description in VICE's manual, the EasyFlash Programmer's Guide,
 * and the data sheets of the Am29F040 and the M93C86.
 *
 * EasyFlash's memory and GMod2's EEPROM can be written, at once, and only for the run. GMod2's
 * flash cannot. */
#ifndef RT_MACHINES_C64_CARTRIDGE_H
#define RT_MACHINES_C64_CARTRIDGE_H

#include "core/file.h"

typedef struct c64 c64;

/* A bank is a low chip of 8 KiB and then a high one. */
enum { C64_BANK_BYTES = 0x4000, C64_MOST_BANKS = 128, C64_EEPROM_BYTES = 2048 };

/* As a CRT numbers them. */
typedef enum c64_mapper {
    C64_NO_CARTRIDGE = -1,
    C64_PLAIN = 0,
    C64_OCEAN = 5,
    C64_MAGIC_DESK = 19,
    C64_EASYFLASH = 32,
    C64_GMOD2 = 60,
} c64_mapper;

/* What never changes. */
typedef struct c64_cartridge {
    c64_mapper mapper;
    unsigned banks;   /* a power of two */
    bool exrom, game; /* pulled low, at power-on */
    const uint8_t *contents;
} c64_cartridge;

typedef struct c64_flash {
    uint8_t step; /* of a command */
    bool identifies;
} c64_flash;

typedef struct c64_eeprom {
    uint8_t bytes[C64_EEPROM_BYTES];
    uint32_t shifted;
    unsigned count; /* of bits since the start bit, with it */
    bool clock, output, is_writable;
} c64_eeprom;

typedef struct c64_banking {
    bool exrom, game;
    uint8_t bank;
    uint8_t ram[256];
    c64_flash flash[2];
    c64_eeprom eeprom;
} c64_banking;

/* crt.c */
bool c64_is_crt(const rt_file *file);
bool c64_load_crt(rt_heap *heap, const rt_file *file, c64_cartridge *cartridge, rt_error *error);

/* cartridge.c */
/* Where the low or the high chip that is selected lies in the contents. */
uint32_t c64_cartridge_offset(const c64 *board, unsigned chip);
/* For the expansion port's two pages, and for Ultimax mode above its RAM. */
uint8_t c64_read_cartridge(c64 *board, uint16_t address);
void c64_write_cartridge(c64 *board, uint16_t address, uint8_t value);

#endif
