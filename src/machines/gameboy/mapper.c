/* The mappers, and MBC3's clock. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

/* A mapper's registers, by the top three bits of the address. */
enum { RAM_ENABLE, ROM_SELECT, RAM_SELECT, MODE };
enum { SECONDS, MINUTES, HOURS, DAYS, CLOCK_FLAGS };
enum { FIRST_CLOCK_SELECT = 8, DAY_HIGH = 0x01, CLOCK_HALTED = 0x40, DAY_CARRY = 0x80 };
enum { MBC2_SELECTS_ROM = 0x100, MBC5_HIGH_SELECT = 0x3000 };

static const uint8_t clock_bits[GB_CLOCK_REGISTERS] = {0x3F, 0x3F, 0x1F, 0xFF, 0xC1};

static void tick_clock(uint8_t *clock)
{
    static const uint8_t carries_at[] = {60, 60, 24, 0};
    for (unsigned i = SECONDS; i <= DAYS; i++) {
        clock[i] = (clock[i] + 1) & clock_bits[i];
        if (clock[i] != carries_at[i])
            return;
        clock[i] = 0;
    }
    if (clock[CLOCK_FLAGS] & DAY_HIGH)
        clock[CLOCK_FLAGS] |= DAY_CARRY;
    clock[CLOCK_FLAGS] ^= DAY_HIGH;
}

static void catch_up_clock(gameboy *gb)
{
    gb_mapper *mapper = &gb->state.mapper;
    if (!(mapper->clock[CLOCK_FLAGS] & CLOCK_HALTED))
        mapper->clock_fraction += gb->state.now - mapper->clock_synced;
    mapper->clock_synced = gb->state.now;
    for (; mapper->clock_fraction >= GB_CLOCK_HZ; mapper->clock_fraction -= GB_CLOCK_HZ)
        tick_clock(mapper->clock);
}

static void choose_banks(gameboy *gb)
{
    gb_mapper *mapper = &gb->state.mapper;
    gb_mapper_kind kind = gb->cartridge.mapper;
    unsigned low = 0;
    unsigned high = mapper->rom_select || kind == GB_MBC5 ? mapper->rom_select : 1;
    if (kind == GB_MBC1 || kind == GB_MBC1_MULTICART) {
        unsigned bits = kind == GB_MBC1 ? 5 : 4;
        low = mapper->mode ? mapper->ram_select << bits : 0;
        high = mapper->ram_select << bits | (high & ((1U << bits) - 1));
    }
    unsigned mask = gb->cartridge.rom_bytes / GB_ROM_BANK_BYTES - 1;
    gb_map_rom(gb, low & mask, high & mask);
}

void gb_mapper_start(gameboy *gb)
{
    gb->state.mapper.rom_select = gb->state.mapper.high_bank = 1;
    gb->state.mapper.ram_enabled = gb->cartridge.mapper == GB_NO_MAPPER;
    memset(&gb->state.memory[GB_AT_SRAM], 0xFF, gb->cartridge.ram_bytes);
}

bool gb_selects_rom_bank(const gameboy *gb, uint16_t address)
{
    if (gb->cartridge.mapper == GB_MBC2)
        return address < GB_ROMX && address & MBC2_SELECTS_ROM;
    return address >> 13 == ROM_SELECT && gb->cartridge.mapper != GB_NO_MAPPER;
}

static unsigned rom_select(const gameboy *gb, uint16_t address, uint8_t value)
{
    unsigned old = gb->state.mapper.rom_select;
    switch (gb->cartridge.mapper) {
    case GB_MBC5:
        return address < MBC5_HIGH_SELECT ? (old & 0x100) | value
                                          : (old & 0xFF) | (value & 1U) << 8;
    case GB_MBC3:
        return gb->cartridge.rom_bytes > 128 * GB_ROM_BANK_BYTES ? value : value & 0x7FU;
    case GB_MBC2:
        return value & 0x0FU;
    default:
        return value & 0x1FU;
    }
}

static void write_ram_control(gameboy *gb, unsigned reg, uint8_t value)
{
    gb_mapper *mapper = &gb->state.mapper;
    gb_mapper_kind kind = gb->cartridge.mapper;
    bool is_mbc1 = kind == GB_MBC1 || kind == GB_MBC1_MULTICART;
    if (reg <= ROM_SELECT) {
        mapper->ram_enabled = (value & 0x0F) == 0x0A;
    } else if (reg == RAM_SELECT) {
        mapper->ram_select = value & (is_mbc1 ? 3U : gb->cartridge.has_rumble ? 7U : 15U);
    } else if (is_mbc1) {
        mapper->mode = value & 1;
    } else if (gb->cartridge.has_clock) {
        catch_up_clock(gb);
        memcpy(mapper->latched, mapper->clock, sizeof mapper->clock);
    }
}

void gb_mapper_write(gameboy *gb, uint16_t address, uint8_t value)
{
    if (gb_selects_rom_bank(gb, address)) {
        gb->state.mapper.rom_select = rom_select(gb, address, value);
        choose_banks(gb);
    } else if (gb->cartridge.mapper != GB_NO_MAPPER) {
        write_ram_control(gb, address >> 13, value);
        choose_banks(gb);
        gb_map_sram(gb);
    } else if (address >> 13 == ROM_SELECT && value > 1 &&
               value < gb->cartridge.rom_bytes / GB_ROM_BANK_BYTES) {
        gb_stop(gb, "it selects ROM bank %u, but header byte $0147 says that it has no mapper",
                value);
    }
}

int32_t gb_sram_offset(const gameboy *gb)
{
    const gb_mapper *mapper = &gb->state.mapper;
    gb_mapper_kind kind = gb->cartridge.mapper;
    if (!mapper->ram_enabled || gb->cartridge.ram_bytes < GB_SRAM_BANK_BYTES ||
        (kind == GB_MBC3 &&
         mapper->ram_select >=
             (gb->cartridge.has_clock && gb->cartridge.ram_bytes <= 4 * GB_SRAM_BANK_BYTES
                  ? 4
                  : FIRST_CLOCK_SELECT)))
        return -1;
    unsigned bank = kind >= GB_MBC3 || mapper->mode ? mapper->ram_select : 0;
    return (int32_t)(bank * GB_SRAM_BANK_BYTES % gb->cartridge.ram_bytes);
}

/* GB_CLOCK_REGISTERS or more if none is selected. */
static unsigned clock_register(const gameboy *gb)
{
    const gb_mapper *mapper = &gb->state.mapper;
    return gb->cartridge.has_clock && mapper->ram_enabled ? mapper->ram_select - FIRST_CLOCK_SELECT
                                                          : GB_CLOCK_REGISTERS;
}

static bool has_mbc2_ram(const gameboy *gb)
{
    return gb->cartridge.mapper == GB_MBC2 && gb->state.mapper.ram_enabled;
}

uint8_t gb_read_cartridge_device(const gameboy *gb, uint16_t address)
{
    if (has_mbc2_ram(gb))
        return gb->state.memory[GB_AT_SRAM + address % gb->cartridge.ram_bytes] | 0xF0;
    unsigned reg = clock_register(gb);
    return reg < GB_CLOCK_REGISTERS ? gb->state.mapper.latched[reg] : 0xFF;
}

void gb_write_cartridge_device(gameboy *gb, uint16_t address, uint8_t value)
{
    unsigned reg = clock_register(gb);
    if (has_mbc2_ram(gb)) {
        gb->state.memory[GB_AT_SRAM + address % gb->cartridge.ram_bytes] = value;
    } else if (reg < GB_CLOCK_REGISTERS) {
        catch_up_clock(gb);
        gb->state.mapper.clock[reg] = value & clock_bits[reg];
        if (reg == SECONDS)
            gb->state.mapper.clock_fraction = 0;
    }
}
