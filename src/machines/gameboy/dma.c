/* OAM DMA and VRAM DMA. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

enum { BLOCK_BYTES = 16, BYTE_DOTS = 2, EACH_HBLANK = 0x80, BLOCK_COUNT = 0x7F };
enum { CARTRIDGE_BUS, VIDEO_BUS, WRAM_BUS };

static unsigned bus_of(const gameboy *gb, uint16_t address)
{
    if (address >= GB_VRAM && address < GB_SRAM)
        return VIDEO_BUS;
    return gb->is_cgb && address >= GB_WRAM ? WRAM_BUS : CARTRIDGE_BUS;
}

/* Above WRAM, a Game Boy Color's transfers reach nothing. */
static void read_source(const gameboy *gb, uint16_t address, uint8_t *bytes, size_t count)
{
    if (address >= GB_ECHO)
        memset(bytes, 0xFF, count);
    else
        gb_copy_memory(gb, address, bytes, count);
}

static unsigned bytes_copied(const gameboy *gb)
{
    const gb_oam_dma *dma = &gb->state.oam_dma;
    rt_cycle dots = gb->state.now > dma->start ? gb->state.now - dma->start : 0;
    return (unsigned)RT_MIN(dots / gb_m_cycle(gb), GB_OAM_BYTES - 1);
}

void gb_oam_dma_start(gameboy *gb, uint8_t page)
{
    gb_oam_dma *dma = &gb->state.oam_dma;
    uint16_t source = (uint16_t)(page << 8);
    dma->source = source >= GB_ECHO && !gb->is_cgb ? source - (GB_ECHO - GB_WRAM) : source;
    dma->start = gb->state.now + (rt_cycle)2 * gb_m_cycle(gb);
    if (!dma->active)
        dma->held_from = dma->start;
    dma->active = true;
    gb_choose_pages(gb);
    gb_schedule(gb, GB_SLOT_OAM_DMA, dma->start + (rt_cycle)GB_OAM_BYTES * gb_m_cycle(gb));
}

void gb_oam_dma_on_end(gameboy *gb, rt_cycle time)
{
    uint8_t bytes[GB_OAM_BYTES];
    gb->state.oam_dma.active = false;
    gb_choose_pages(gb);
    read_source(gb, gb->state.oam_dma.source, bytes, sizeof bytes);
    if (memcmp(gb_oam(gb), bytes, sizeof bytes) != 0)
        gb_ppu_write_oam(gb, 0, bytes, sizeof bytes, time);
}

bool gb_oam_dma_holds(const gameboy *gb, uint16_t address)
{
    const gb_oam_dma *dma = &gb->state.oam_dma;
    return dma->active && gb->state.now >= dma->held_from && address < GB_IO &&
           (address >= GB_OAM || bus_of(gb, address) == bus_of(gb, dma->source));
}

uint8_t gb_oam_dma_bus_value(gameboy *gb, uint16_t address)
{
    uint8_t value = 0xFF;
    if (address < GB_OAM)
        read_source(gb, (uint16_t)(gb->state.oam_dma.source + bytes_copied(gb)), &value, 1);
    return value;
}

uint8_t gb_hdma_read(const gameboy *gb)
{
    const gb_hdma *hdma = &gb->state.hdma;
    return (uint8_t)(((hdma->blocks - 1) & BLOCK_COUNT) | (hdma->active ? 0 : EACH_HBLANK));
}

static void make_due(gameboy *gb, unsigned blocks)
{
    gb->state.hdma.due = blocks;
    gb_attend(gb);
}

static void start_hdma(gameboy *gb, uint8_t value)
{
    gb_hdma *hdma = &gb->state.hdma;
    bool was_active = hdma->active;
    hdma->blocks = (value & BLOCK_COUNT) + 1U;
    hdma->active = value & EACH_HBLANK;
    hdma->started_by = gb_instruction(gb);
    gb_schedule(gb, GB_SLOT_HDMA, hdma->active ? gb_ppu_next_hblank(gb, gb->state.now) : RT_NEVER);
    if (hdma->active)
        make_due(gb, gb_ppu_in_hblank(gb));
    else
        make_due(gb, was_active ? hdma->due : hdma->blocks);
}

void gb_hdma_write(gameboy *gb, unsigned reg, uint8_t value)
{
    gb_hdma *hdma = &gb->state.hdma;
    uint16_t *address = reg <= GB_HDMA2 ? &hdma->source : &hdma->target;
    if (reg == GB_HDMA5)
        start_hdma(gb, value);
    else if (reg == GB_HDMA1 || reg == GB_HDMA3)
        *address = (uint16_t)(value << 8 | (*address & 0xFF));
    else
        *address = (*address & 0xFF00) | (value & 0xF0);
}

void gb_hdma_on_hblank(gameboy *gb, rt_cycle time)
{
    if (!gb->state.hdma.active)
        return;
    if (gb->state.sleep == GB_AWAKE)
        make_due(gb, 1);
    else
        gb->state.hdma.slept_through = time;
    gb_schedule(gb, GB_SLOT_HDMA, gb_ppu_next_hblank(gb, time));
}

void gb_hdma_on_wake(gameboy *gb)
{
    const gb_hdma *hdma = &gb->state.hdma;
    if (hdma->active && gb_lcd_on(gb) && gb_ppu_in_hblank(gb) &&
        hdma->slept_through > gb_beam_at(&gb->state.ppu, gb->state.now).line_start)
        make_due(gb, 1);
}

/* A block is shorter than mode 3, so it is clear of it if both its ends are. */
static bool meets_lock(gameboy *gb)
{
    rt_cycle start = gb->state.now;
    bool locked = gb_vram_locked(gb, true);
    gb->state.now += (BLOCK_BYTES - 1) * BYTE_DOTS;
    locked |= gb_vram_locked(gb, true);
    gb->state.now = start;
    return locked;
}

static void copy_block(gameboy *gb, rt_cycle *stolen_since)
{
    gb_hdma *hdma = &gb->state.hdma;
    uint8_t bytes[BLOCK_BYTES];
    if (bus_of(gb, hdma->source) == VIDEO_BUS)
        memset(bytes, 0xFF, sizeof bytes);
    else
        read_source(gb, hdma->source, bytes, sizeof bytes);
    uint16_t address = GB_VRAM + hdma->target % GB_VRAM_BANK_BYTES;
    uint8_t *vram = gb_vram_byte(gb, address);
    gb_before_picture_change(gb);
    bool at_risk = meets_lock(gb);
    for (unsigned i = 0; i < BLOCK_BYTES; i++, gb->state.now += BYTE_DOTS) {
        if (!at_risk || !gb_vram_locked(gb, true)) {
            vram[i] = bytes[i];
            continue;
        }
        gb_emit_stolen(gb, GB_THIEF_DMA, *stolen_since);
        *stolen_since = gb->state.now;
        gb_report_lost_dma(gb, (uint16_t)(address + i), vram[i] != bytes[i]);
    }
    hdma->source += BLOCK_BYTES;
    hdma->target += BLOCK_BYTES;
    hdma->blocks--;
}

void gb_hdma_transfer(gameboy *gb)
{
    gb_hdma *hdma = &gb->state.hdma;
    rt_cycle start = gb->state.now;
    gb->state.now += gb_m_cycle(gb);
    do {
        gb_run_due(gb, gb->state.now);
        copy_block(gb, &start);
    } while (--hdma->due && hdma->target);
    hdma->due = 0;
    hdma->active &= hdma->blocks && hdma->target;
    gb_emit_stolen(gb, GB_THIEF_DMA, start);
}
