/* Cartridges: the header, and no mapper, MBC1 (multicarts too), MBC2, MBC3 and MBC5, from Pan Docs
 * and mooneye's emulator-only tests.
 *
 * Cartridge RAM starts as $FF. MBC3's clock starts at zero and runs on the machine's time. */
#ifndef RT_MACHINES_GAMEBOY_CARTRIDGE_H
#define RT_MACHINES_GAMEBOY_CARTRIDGE_H

#include "core/clock.h"
#include "core/file.h"

typedef struct gameboy gameboy;

enum {
    GB_HEADER_LOGO = 0x104,
    GB_LOGO_BYTES = 48,
    GB_HEADER_TITLE = 0x134,
    GB_HEADER_CGB = 0x143,
    GB_HEADER_NEW_LICENSEE = 0x144,
    GB_HEADER_TYPE = 0x147,
    GB_HEADER_ROM_SIZE,
    GB_HEADER_RAM_SIZE,
    GB_HEADER_LICENSEE = 0x14B,
    GB_HEADER_CHECKSUM = 0x14D,
    GB_HEADER_GLOBAL_CHECKSUM,
    GB_HEADER_END = 0x150,
    GB_MAX_SRAM_BYTES = 128 << 10,
};

typedef enum gb_mapper_kind {
    GB_NO_MAPPER,
    GB_MBC1,
    GB_MBC1_MULTICART,
    GB_MBC2,
    GB_MBC3,
    GB_MBC5,
    GB_UNSUPPORTED
} gb_mapper_kind;

/* What never changes. */
typedef struct gb_cartridge {
    const uint8_t *rom;
    uint32_t rom_bytes; /* a power of two */
    uint32_t ram_bytes;
    gb_mapper_kind mapper;
    bool has_clock, has_rumble;
} gb_cartridge;

enum { GB_CLOCK_REGISTERS = 5 };

typedef struct gb_mapper {
    unsigned rom_select, ram_select;
    bool ram_enabled, mode;
    unsigned low_bank, high_bank; /* at $0000 and $4000 */
    uint8_t clock[GB_CLOCK_REGISTERS], latched[GB_CLOCK_REGISTERS];
    rt_cycle clock_synced, clock_fraction;
} gb_mapper;

bool gb_is_cartridge(const rt_file *file);
bool gb_load_cartridge(rt_heap *heap, const rt_file *file, gb_cartridge *cartridge,
                       rt_error *error);

void gb_mapper_start(gameboy *gb);
void gb_mapper_write(gameboy *gb, uint16_t address, uint8_t value);
/* Whether a write here changes the ROM bank. */
bool gb_selects_rom_bank(const gameboy *gb, uint16_t address);
/* Where in cartridge RAM $A000 is, or -1 if plain RAM is not mapped there. */
int32_t gb_sram_offset(const gameboy *gb);
/* For when it is not. */
uint8_t gb_read_cartridge_device(const gameboy *gb, uint16_t address);
void gb_write_cartridge_device(gameboy *gb, uint16_t address, uint8_t value);

#endif
