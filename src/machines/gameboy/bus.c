/* The slow path of the bus: video memory and its locks, DMA conflicts, the mapper, registers, and
 * RAM that has not been written. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

/* The OAM bug, after Pan Docs' "OAM Corruption Bug". OAM is 20 rows of four 16-bit words; the
 * patterns are bitwise, so each byte of a word is treated alike. */

enum { ROW_BYTES = 8, ROWS = GB_OAM_BYTES / ROW_BYTES, THIRD_WORD = 4 };

static void corrupt_row(uint8_t *row, bool writing)
{
    const uint8_t *previous = row - ROW_BYTES;
    for (unsigned i = 0; i < 2; i++) {
        uint8_t a = row[i];
        uint8_t b = previous[i];
        uint8_t c = previous[THIRD_WORD + i];
        row[i] = writing ? ((a ^ c) & (b ^ c)) ^ c : b | (a & c);
    }
    memcpy(row + 2, previous + 2, ROW_BYTES - 2);
}

static void corrupt_three_rows(uint8_t *row)
{
    uint8_t *previous = row - ROW_BYTES;
    uint8_t *earlier = previous - ROW_BYTES;
    for (unsigned i = 0; i < 2; i++) {
        uint8_t a = earlier[i];
        uint8_t c = row[i];
        uint8_t d = previous[THIRD_WORD + i];
        previous[i] = (previous[i] & (a | c | d)) | (a & c & d);
    }
    memcpy(row, previous, ROW_BYTES);
    memcpy(earlier, previous, ROW_BYTES);
}

static void trip_oam_bug(gameboy *gb, uint16_t address, bool writing, bool steps)
{
    if (gb->is_cgb || !gb_lcd_on(gb))
        return;
    gb_beam beam = gb_beam_at(&gb->state.ppu, gb->state.now);
    unsigned row = beam.dot / 4;
    if (beam.line >= GB_HEIGHT || row == 0 || row >= ROWS ||
        beam.line_start == gb->state.ppu.first_line)
        return;
    uint8_t oam[GB_OAM_BYTES];
    uint8_t *bytes = &oam[(size_t)row * ROW_BYTES];
    memcpy(oam, gb_oam(gb), sizeof oam);
    if (!writing && steps && row >= 4 && row < ROWS - 1)
        corrupt_three_rows(bytes);
    corrupt_row(bytes, writing);
    gb_report_oam_bug(gb, address, row, memcmp(oam, gb_oam(gb), sizeof oam) != 0);
    gb_ppu_write_oam(gb, 0, oam, sizeof oam, gb->state.now);
}

static inline void catch_up(gameboy *gb)
{
    if (gb->state.slots.next <= gb->state.now)
        gb_run_due(gb, gb->state.now);
}

void gb_step_in_oam(gameboy *gb, uint16_t address)
{
    catch_up(gb);
    rt_spin_spoil(&gb->spin);
    trip_oam_bug(gb, address, true, true);
}

/* Reads and writes */

static bool is_register(uint16_t address)
{
    return address >= GB_IO && (address < GB_HRAM || address == GB_IO + GB_IE);
}

static bool is_vram(uint16_t address)
{
    return address >= GB_VRAM && address < GB_SRAM;
}

static bool is_oam(uint16_t address)
{
    return address >= GB_OAM && address < GB_IO;
}

/* Of WRAM or HRAM. */
static unsigned ram_offset(const gameboy *gb, uint16_t address)
{
    return gb_location(gb, address) - gb->cartridge.rom_bytes;
}

static uint8_t read_video(gameboy *gb, uint16_t address, unsigned access)
{
    uint8_t value = gb_memory_byte(gb, address);
    if (is_oam(address))
        trip_oam_bug(gb, address, false, access & SM83_ACCESS_STEPS);
    bool locked = is_oam(address) ? gb_oam_locked(gb, false) : gb_vram_locked(gb, false);
    if (address >= GB_OAM_END) /* What is past OAM differs among units; this is the CGB-E's. */
        return locked ? 0xFF : gb->is_cgb ? (uint8_t)((address >> 4 & 15) * 0x11) : 0;
    if (!locked)
        return value;
    gb_check_blocked_read(gb, address, value);
    return 0xFF;
}

static RT_NOINLINE uint8_t read_memory(gameboy *gb, uint16_t address, unsigned access)
{
    if (gb->state.oam_dma.active || is_vram(address) || is_oam(address))
        rt_spin_spoil(&gb->spin);
    if (gb_oam_dma_holds(gb, address)) {
        uint8_t value = gb_oam_dma_bus_value(gb, address);
        gb_report_dma_conflict(gb, address, false, value != gb_memory_byte(gb, address));
        return value;
    }
    if (is_vram(address) || is_oam(address))
        return read_video(gb, address, access);
    if (address >= GB_WRAM && !(access & SM83_ACCESS_STACK) &&
        !gb->state.writers[ram_offset(gb, address)]) {
        gb->state.writers[ram_offset(gb, address)] = GB_BY_MAIN;
        gb_doubt_read(gb, RT_RULE_UNINITIALISED_READ, address);
    }
    return gb_memory_byte(gb, address);
}

uint8_t gb_read(gameboy *gb, uint16_t address, unsigned access)
{
    catch_up(gb);
    return is_register(address) ? gb_io_read(gb, address - GB_IO)
                                : read_memory(gb, address, access);
}

static void write_vram(gameboy *gb, uint16_t address, uint8_t value)
{
    uint8_t *byte = gb_vram_byte(gb, address);
    bool locked = gb_vram_locked(gb, true);
    gb_check_video_write(gb, address, *byte, value, locked);
    if (!locked) {
        gb_before_picture_change(gb);
        *byte = value;
    }
}

static void write_oam(gameboy *gb, uint16_t address, uint8_t value)
{
    trip_oam_bug(gb, address, true, false);
    if (address >= GB_OAM_END)
        return;
    uint8_t *byte = &gb_oam(gb)[address - GB_OAM];
    bool locked = gb_oam_locked(gb, true);
    gb_check_video_write(gb, address, *byte, value, locked);
    if (!locked && *byte != value)
        gb_ppu_write_oam(gb, address - GB_OAM, &value, 1, gb->state.now);
}

static RT_NOINLINE void write_memory(gameboy *gb, uint16_t address, uint8_t value)
{
    const gb_page *page = &gb->mapped[address / GB_PAGE_BYTES];
    rt_spin_spoil(&gb->spin);
    if (gb->state.oam_dma.active && gb_oam_dma_holds(gb, address)) {
        gb_report_dma_conflict(gb, address, true,
                               address < GB_VRAM || value != gb_memory_byte(gb, address));
    } else if (address < GB_VRAM) {
        gb_mapper_write(gb, address, value);
    } else if (is_vram(address)) {
        write_vram(gb, address, value);
    } else if (is_oam(address)) {
        write_oam(gb, address, value);
    } else if (address >= GB_WRAM) {
        gb->state.memory[ram_offset(gb, address)] = value;
        gb->state.writers[ram_offset(gb, address)] |= gb->state.writer;
    } else if (page->write) {
        page->write[address % GB_PAGE_BYTES] = value;
    } else {
        gb_write_cartridge_device(gb, address, value);
    }
}

static RT_NOINLINE void log_write(gameboy *gb, uint16_t address, uint8_t value)
{
    unsigned reg = address - GB_IO;
    bool is_colour = gb->cgb_mode && reg >= GB_BCPS && reg <= GB_OCPD;
    bool is_transfer = gb->cgb_mode && reg >= GB_HDMA1 && reg <= GB_HDMA5;
    uint32_t part = is_vram(address)                                  ? GB_VIDEO_VRAM
                    : is_oam(address) || reg == GB_DMA                ? GB_VIDEO_OAM
                    : is_colour || (reg >= GB_BGP && reg <= GB_OBP1)  ? GB_VIDEO_PALETTES
                    : is_transfer || (reg >= GB_LCDC && reg <= GB_WX) ? GB_VIDEO_REGISTERS
                                                                      : RT_NONE;
    if (part != RT_NONE)
        rt_log_video_write(gb->machine.video,
                           (rt_video_write){gb->state.now, address, value, part});
}

void gb_write(gameboy *gb, uint16_t address, uint8_t value)
{
    catch_up(gb);
    if (rt_may_be_trapped(&gb->machine.traps, address))
        rt_spring_trap(&gb->machine.traps, &gb->spin, gb->instruction, address, value);
    if (RT_UNLIKELY(gb->machine.video))
        log_write(gb, address, value);
    if (is_register(address))
        gb_io_write(gb, address - GB_IO, value);
    else
        write_memory(gb, address, value);
}

/* The bus as a trace sees it */

static rt_cell peek(void *machine, uint32_t wide_address)
{
    gameboy *gb = machine;
    uint16_t address = (uint16_t)wide_address;
    rt_cell cell = {.location = gb_location(gb, address)};
    if (is_register(address)) {
        unsigned reg = address - GB_IO;
        rt_cycle stable_until = 0;
        cell.value = gb_io_peek(gb, reg, &stable_until);
        cell.input = gb_io_input(reg);
        if (gb->cgb_mode && (reg == GB_VBK || reg == GB_SVBK))
            cell.selects = 1 << (reg == GB_VBK ? GB_WINDOW_VRAM : GB_WINDOW_WRAM);
        return cell;
    }
    cell.value = gb_memory_byte(gb, address);
    if (address < GB_VRAM) {
        cell.window = address >= GB_ROMX ? 1 << GB_WINDOW_ROM : 0;
        cell.selects = gb_selects_rom_bank(gb, address) ? 1 << GB_WINDOW_ROM : 0;
    } else if (is_vram(address)) {
        cell.window = 1 << GB_WINDOW_VRAM;
    } else if (!is_oam(address)) {
        cell.is_ram = true;
        cell.window = address >= GB_WRAMX && address < GB_ECHO ? 1 << GB_WINDOW_WRAM : 0;
        if (address >= GB_WRAM && gb->state.writers[ram_offset(gb, address)] & GB_BY_HANDLER)
            cell.input = RT_INPUT_HANDLER;
    }
    return cell;
}

void gb_start_trace(gameboy *gb, rt_trace *trace)
{
    rt_start_trace(trace, &sm83_cpu, gb, peek);
    trace->registers = (rt_registers){0};
    sm83_export(&gb->state.cpu, &trace->registers);
}
