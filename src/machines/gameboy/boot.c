/* The state that the boot ROM leaves, from Pan Docs' "Power-Up Sequence", mooneye's boot tests and
 * gbmicrotest's poweron tests.
 *
 * A Game Boy Color's boot takes a time that depends on the header, so its counter and beam start
 * at one typical value. It shows a monochrome game in greys, not in the boot ROM's colours. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

enum { ENTRY = 0x100, STACK_TOP = 0xFFFE, LOGO_TILES = 24, LOGO_MAP = 0x1904, MAP_WIDTH = 32 };

/* The header's logo, at twice its size, in tiles 1 to 24. */
static void unpack_logo(gameboy *gb)
{
    uint8_t *row = &gb->state.memory[GB_AT_VRAM + 16];
    for (unsigned nibble = 0; nibble < GB_LOGO_BYTES * 2; nibble++, row += 4) {
        unsigned bits = gb->cartridge.rom[GB_HEADER_LOGO + nibble / 2] >> (nibble % 2 ? 0 : 4);
        for (unsigned bit = 0; bit < 4; bit++)
            row[0] |= bits >> bit & 1 ? 3U << bit * 2 : 0;
        row[2] = row[0];
    }
}

static void show_logo(gameboy *gb)
{
    uint8_t *map = &gb->state.memory[GB_AT_VRAM + LOGO_MAP];
    for (unsigned tile = 0; tile < LOGO_TILES; tile++)
        map[tile / (LOGO_TILES / 2) * MAP_WIDTH + tile % (LOGO_TILES / 2)] = (uint8_t)(tile + 1);
}

static void boot_dmg(gameboy *gb)
{
    sm83 *cpu = &gb->state.cpu;
    *cpu = (sm83){.a = 0x01, .bc = 0x0013, .de = 0x00D8, .hl = 0x014D};
    bool carries = gb->cartridge.rom[GB_HEADER_CHECKSUM];
    sm83_set_flags(cpu, SM83_FLAG_Z | (carries ? SM83_FLAG_H | SM83_FLAG_C : 0));
    gb_io(gb)[GB_DMA] = 0xFF;
    show_logo(gb);
    gb_timer_start(gb, 0xABCC);
    gb_ppu_start(gb, GB_LINES - 1, 400);
}

static void boot_cgb(gameboy *gb)
{
    gb->state.cpu = (sm83){.a = 0x11, .de = 0xFF56, .hl = 0x000D};
    gb_io(gb)[GB_SC] = GB_SC_FAST | GB_SC_INTERNAL;
    gb_io(gb)[GB_BCPS] = GB_PALETTE_STEPS;
    for (unsigned i = 0; i < GB_PALETTE_BYTES; i++)
        gb->state.ppu.palettes[0][i] = i % 2 ? 0x7F : 0xFF;
    gb_timer_start(gb, 0x1EA0);
    gb_ppu_start(gb, GB_HEIGHT, 168);
}

static void boot_monochrome_on_cgb(gameboy *gb)
{
    const uint8_t *rom = gb->cartridge.rom;
    bool by_nintendo =
        rom[GB_HEADER_LICENSEE] == 0x01 ||
        (rom[GB_HEADER_LICENSEE] == 0x33 && memcmp(&rom[GB_HEADER_NEW_LICENSEE], "01", 2) == 0);
    uint8_t title_sum = 0;
    for (unsigned i = 0; by_nintendo && i < 16; i++)
        title_sum += rom[GB_HEADER_TITLE + i];
    bool keeps_logo = title_sum == 0x43 || title_sum == 0x58;
    gb->state.cpu = (sm83){.a = 0x11,
                           .bc = (uint16_t)(title_sum << 8),
                           .de = 0x0008,
                           .hl = keeps_logo ? 0x991A : 0x007C};
    if (keeps_logo)
        show_logo(gb);
    gb_io(gb)[GB_P1] = GB_P1_ROWS;
    gb_io(gb)[GB_BCPS] = GB_PALETTE_STEPS | 0x08;
    gb_io(gb)[GB_OCPS] = GB_PALETTE_STEPS | 0x10;
    gb_timer_start(gb, 0x2678);
    gb_ppu_start(gb, 148, 356);
}

void gb_boot(gameboy *gb)
{
    gb_state *state = &gb->state;
    uint8_t *io = gb_io(gb);
    gb_choose_timing(gb);
    rt_slots_clear(&state->slots);
    rt_watch_start(&state->watch);
    state->writer = GB_BY_MAIN;
    state->rules.burst_write = RT_NEVER;
    io[GB_IF] = 1U << GB_IRQ_VBLANK;
    io[GB_LCDC] = GB_LCDC_ON | GB_LCDC_LOW_TILES | GB_LCDC_BACKGROUND;
    io[GB_BGP] = 0xFC;
    io[GB_OBP0] = io[GB_OBP1] = 0xFF;
    unpack_logo(gb);
    if (!gb->is_cgb)
        boot_dmg(gb);
    else if (gb->cgb_mode)
        boot_cgb(gb);
    else
        boot_monochrome_on_cgb(gb);
    state->cpu.pc = ENTRY;
    state->cpu.sp = STACK_TOP;
    gb_apu_start(gb);
    gb_mapper_start(gb);
    gb_map_all(gb);
}
