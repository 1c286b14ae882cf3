/* The page table: what is mapped where. It is derived from the state, and no part of it. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

static void map_rom_bank(gameboy *gb, uint16_t address, unsigned bank)
{
    gb_page *page = &gb->mapped[address / GB_PAGE_BYTES];
    for (unsigned i = 0; i < GB_ROM_BANK_BYTES / GB_PAGE_BYTES; i++) {
        page[i].location = bank * GB_ROM_BANK_BYTES + i * GB_PAGE_BYTES;
        page[i].read = &gb->cartridge.rom[page[i].location];
    }
}

static void map_code(gameboy *gb)
{
    if (gb->state.oam_dma.active) {
        gb_suspend_prefetch(&gb->prefetch);
        return;
    }
    gb_prefetch_from(&gb->prefetch, 0, gb->state.mapper.low_bank);
    gb_prefetch_from(&gb->prefetch, GB_ROMX, gb->state.mapper.high_bank);
}

void gb_map_rom(gameboy *gb, unsigned low_bank, unsigned high_bank)
{
    gb_mapper *mapper = &gb->state.mapper;
    if (low_bank != mapper->low_bank)
        map_rom_bank(gb, 0, low_bank);
    map_rom_bank(gb, GB_ROMX, high_bank);
    mapper->low_bank = low_bank;
    mapper->high_bank = high_bank;
    map_code(gb);
}

static void map_ram(gameboy *gb, uint16_t address, unsigned offset, bool is_open)
{
    gb_attend(gb);
    uint8_t *bytes = is_open ? &gb->state.memory[offset] : NULL;
    gb->mapped[address / GB_PAGE_BYTES] = (gb_page){
        .read = bytes,
        .write = bytes,
        .writers = !is_open              ? gb->never_written
                   : offset < GB_AT_HIGH ? &gb->state.writers[offset]
                                         : gb->always_written,
        .location = gb->cartridge.rom_bytes + offset,
    };
}

static void map_two_pages(gameboy *gb, uint16_t address, unsigned offset, bool is_open)
{
    map_ram(gb, address, offset, is_open);
    map_ram(gb, address + GB_PAGE_BYTES, offset + GB_PAGE_BYTES, is_open);
}

void gb_map_vram(gameboy *gb)
{
    map_two_pages(gb, GB_VRAM, GB_AT_VRAM + gb_vram_bank(gb) * GB_VRAM_BANK_BYTES,
                  !gb_lcd_on(gb) && !gb->machine.video);
}

void gb_map_sram(gameboy *gb)
{
    int32_t offset = gb_sram_offset(gb);
    map_two_pages(gb, GB_SRAM, GB_AT_SRAM + (unsigned)RT_MAX(offset, 0), offset >= 0);
}

void gb_map_wram(gameboy *gb)
{
    unsigned offset = GB_AT_WRAM + gb_wram_bank(gb) * GB_WRAM_BANK_BYTES;
    map_ram(gb, GB_WRAMX, offset, true);
    map_ram(gb, GB_ECHO + GB_PAGE_BYTES, offset, false);
}

void gb_choose_pages(gameboy *gb)
{
    gb_attend(gb);
    gb->pages = gb->state.oam_dma.active ? gb->closed : gb->mapped;
    map_code(gb);
}

void gb_map_all(gameboy *gb)
{
    memset(gb->always_written, GB_BY_MAIN, sizeof gb->always_written);
    for (unsigned page = 0; page < GB_PAGES; page++)
        gb->closed[page].writers = gb->never_written;
    for (unsigned page = 0; page < GB_VRAM / GB_PAGE_BYTES; page++)
        gb->mapped[page].writers = gb->always_written;
    map_rom_bank(gb, 0, gb->state.mapper.low_bank);
    map_rom_bank(gb, GB_ROMX, gb->state.mapper.high_bank);
    map_ram(gb, GB_WRAM, GB_AT_WRAM, true);
    map_ram(gb, GB_ECHO, GB_AT_WRAM, true);
    gb_map_vram(gb);
    gb_map_sram(gb);
    gb_map_wram(gb);
    gb_choose_pages(gb);
}

uint8_t gb_memory_byte(const gameboy *gb, uint16_t address)
{
    const uint8_t *bytes = gb->mapped[address / GB_PAGE_BYTES].read;
    if (bytes)
        return bytes[address % GB_PAGE_BYTES];
    if (address >= GB_SRAM && address < GB_WRAM)
        return gb_read_cartridge_device(gb, address);
    return gb->state.memory[gb_location(gb, address) - gb->cartridge.rom_bytes];
}

void gb_copy_memory(const gameboy *gb, uint16_t address, uint8_t *bytes, size_t count)
{
    const uint8_t *page = gb->mapped[address / GB_PAGE_BYTES].read;
    if (page)
        memcpy(bytes, &page[address % GB_PAGE_BYTES], count);
    for (size_t i = 0; !page && i < count; i++)
        bytes[i] = gb_memory_byte(gb, (uint16_t)(address + i));
}

sm83_decoded gb_decode(const gameboy *gb, uint16_t address)
{
    uint8_t bytes[3];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = gb_memory_byte(gb, (uint16_t)(address + i));
    return sm83_decode(bytes, address);
}
