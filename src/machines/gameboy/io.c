/* The hardware registers: which chip has each, and the few that belong to none. */
#include "machines/gameboy/gameboy.h"

enum { READ_MODIFY_WRITE_DOTS = 96 };

typedef enum owner {
    ABSENT,
    PLAIN,
    PAD,
    TIMER,
    INTERRUPTS,
    APU,
    PPU,
    OAM_DMA,
    HDMA,
    PALETTE,
    BANK
} owner;
typedef enum models { ANY, CGB, CGB_MODE } models;

typedef struct register_info {
    const char *name;
    uint8_t owner;
    uint8_t models;
    uint8_t ones;  /* bits that always read as 1 */
    uint8_t input; /* 0 if only the program changes it */
} register_info;

static const register_info registers[256] = {
    [GB_P1] = {"P1", PAD, ANY, 0xC0, RT_INPUT_PLAYER},
    [GB_SB] = {"SB", PLAIN, ANY, 0, RT_INPUT_DEVICE},
    [GB_SC] = {"SC", TIMER, ANY, 0x7C, RT_INPUT_DEVICE},
    [GB_DIV] = {"DIV", TIMER, ANY, 0, RT_INPUT_DEVICE},
    [GB_TIMA] = {"TIMA", TIMER, ANY, 0, RT_INPUT_DEVICE},
    [GB_TMA] = {"TMA", TIMER, ANY, 0, 0},
    [GB_TAC] = {"TAC", TIMER, ANY, 0xF8, 0},
    [GB_IF] = {"IF", INTERRUPTS, ANY, 0xE0, RT_INPUT_STATUS},
    [GB_NR50] = {"NR50", APU, ANY, 0, 0},
    [GB_NR51] = {"NR51", APU, ANY, 0, 0},
    [GB_NR52] = {"NR52", APU, ANY, 0, RT_INPUT_DEVICE},
    [GB_LCDC] = {"LCDC", PPU, ANY, 0, 0},
    [GB_STAT] = {"STAT", PPU, ANY, 0x80, RT_INPUT_STATUS},
    [GB_SCY] = {"SCY", PPU, ANY, 0, 0},
    [GB_SCX] = {"SCX", PPU, ANY, 0, 0},
    [GB_LY] = {"LY", PLAIN, ANY, 0, RT_INPUT_LINE},
    [GB_LYC] = {"LYC", PPU, ANY, 0, 0},
    [GB_DMA] = {"DMA", OAM_DMA, ANY, 0, 0},
    [GB_BGP] = {"BGP", PPU, ANY, 0, 0},
    [GB_OBP0] = {"OBP0", PPU, ANY, 0, 0},
    [GB_OBP1] = {"OBP1", PPU, ANY, 0, 0},
    [GB_WY] = {"WY", PPU, ANY, 0, 0},
    [GB_WX] = {"WX", PPU, ANY, 0, 0},
    [GB_KEY1] = {"KEY1", PLAIN, CGB_MODE, 0x7E, 0},
    [GB_VBK] = {"VBK", BANK, CGB, 0xFE, 0},
    [GB_HDMA1] = {"HDMA1", HDMA, CGB_MODE, 0xFF, 0},
    [GB_HDMA2] = {"HDMA2", HDMA, CGB_MODE, 0xFF, 0},
    [GB_HDMA3] = {"HDMA3", HDMA, CGB_MODE, 0xFF, 0},
    [GB_HDMA4] = {"HDMA4", HDMA, CGB_MODE, 0xFF, 0},
    [GB_HDMA5] = {"HDMA5", HDMA, CGB_MODE, 0, RT_INPUT_DEVICE},
    [GB_RP] = {"RP", PLAIN, CGB_MODE, 0x3E, RT_INPUT_DEVICE},
    [GB_BCPS] = {"BCPS", PALETTE, CGB, 0x40, 0},
    [GB_BCPD] = {"BCPD", PALETTE, CGB_MODE, 0, 0},
    [GB_OCPS] = {"OCPS", PALETTE, CGB, 0x40, 0},
    [GB_OCPD] = {"OCPD", PALETTE, CGB_MODE, 0, 0},
    [GB_OPRI] = {"OPRI", PLAIN, CGB_MODE, 0xFE, 0},
    [GB_SVBK] = {"SVBK", BANK, CGB_MODE, 0xF8, 0},
    [0x72] = {"FF72", PLAIN, CGB, 0, 0},
    [0x73] = {"FF73", PLAIN, CGB, 0, 0},
    [0x74] = {"FF74", PLAIN, CGB_MODE, 0, 0},
    [0x75] = {"FF75", PLAIN, CGB, 0x8F, 0},
    [GB_PCM12] = {"PCM12", APU, CGB, 0, RT_INPUT_DEVICE},
    [GB_PCM34] = {"PCM34", APU, CGB, 0, RT_INPUT_DEVICE},
    [GB_IE] = {"IE", INTERRUPTS, ANY, 0, 0},
};

static owner owner_of(const gameboy *gb, unsigned reg)
{
    if (reg >= GB_NR10 && reg < GB_LCDC)
        return APU;
    unsigned model = gb->cgb_mode ? CGB_MODE : gb->is_cgb;
    return registers[reg].models <= model ? registers[reg].owner : ABSENT;
}

uint8_t gb_io_input(unsigned reg)
{
    return registers[reg].input;
}

const char *gb_register_name(uint32_t address)
{
    return address >> 8 == GB_IO >> 8 ? registers[address - GB_IO].name : NULL;
}

/* The pad. `buttons` holds the directions in its low four bits. */

static uint8_t pad_lines_down(const gameboy *gb)
{
    uint8_t rows = gb_const_io(gb)[GB_P1];
    return (rows & GB_P1_NOT_DIRECTIONS ? 0 : gb->state.buttons & 15) |
           (rows & GB_P1_NOT_BUTTONS ? 0 : gb->state.buttons >> 4);
}

bool gb_button_down(const gameboy *gb)
{
    return pad_lines_down(gb);
}

static void change_pad(gameboy *gb, uint8_t *byte, uint8_t value)
{
    uint8_t before = pad_lines_down(gb);
    *byte = value;
    if (pad_lines_down(gb) & ~before && !(gb_io(gb)[GB_IF] & 1U << GB_IRQ_JOYPAD))
        gb_request(gb, GB_IRQ_JOYPAD, gb->state.now);
}

void gb_set_buttons(gameboy *gb, uint8_t buttons)
{
    change_pad(gb, &gb->state.buttons, buttons);
}

/* Colour palettes */

static unsigned palette_of(unsigned reg)
{
    return reg >= GB_OCPS;
}

static uint8_t *palette_byte(gameboy *gb, unsigned data_register)
{
    unsigned index = gb_io(gb)[data_register - 1] & GB_PALETTE_INDEX;
    return &gb->state.ppu.palettes[palette_of(data_register)][index];
}

static bool is_palette_data(unsigned reg)
{
    return reg == GB_BCPD || reg == GB_OCPD;
}

static RT_NOINLINE void write_palette_data(gameboy *gb, unsigned reg, uint8_t value)
{
    uint8_t *index = &gb_io(gb)[reg - 1];
    uint8_t *byte = palette_byte(gb, reg);
    bool locked = gb_palettes_locked(gb);
    rt_spin_spoil(&gb->spin);
    gb_check_palette_index(gb, palette_of(reg));
    gb_check_video_write(gb, (uint16_t)(GB_IO + reg), *byte, value, locked);
    gb_before_picture_change(gb);
    if (!locked)
        *byte = value;
    if (*index & GB_PALETTE_STEPS)
        *index = GB_PALETTE_STEPS | ((*index + 1) & GB_PALETTE_INDEX);
    gb_note_palette_index(gb, palette_of(reg));
}

/* Reads and writes */

static inline uint8_t read_owner(gameboy *gb, unsigned reg, rt_cycle *stable_until)
{
    const uint8_t *io = gb_io(gb);
    switch (owner_of(gb, reg)) {
    case ABSENT:
        return 0xFF;
    case PAD:
        return io[reg] | (pad_lines_down(gb) ^ 15);
    case TIMER:
        if (reg == GB_DIV || reg == GB_TIMA)
            return gb_timer_read(gb, reg, stable_until);
        return io[reg] | (reg == GB_SC && !gb->cgb_mode ? GB_SC_FAST : 0);
    case APU:
        *stable_until = 0;
        return gb_apu_read(gb, reg);
    case HDMA:
        return gb_hdma_read(gb);
    case PALETTE:
        *stable_until = 0;
        return is_palette_data(reg) ? *palette_byte(gb, reg) : io[reg];
    default:
        if (reg == GB_KEY1)
            return (io[reg] & GB_KEY1_ARMED) | (gb->state.double_speed ? GB_KEY1_DOUBLE : 0);
        return io[reg];
    }
}

uint8_t gb_io_peek(gameboy *gb, unsigned reg, rt_cycle *stable_until)
{
    if (reg == GB_STAT)
        return gb_ppu_read_stat(gb, stable_until);
    if (reg == GB_LY)
        return gb_ppu_read_ly(gb, stable_until);
    *stable_until = RT_NEVER;
    return read_owner(gb, reg, stable_until) | registers[reg].ones;
}

/* The bits of a register that keep what the program writes, and that nothing else changes. */
static uint8_t program_bits(unsigned reg)
{
    if (reg == GB_STAT)
        return GB_STAT_SOURCES;
    const register_info *info = &registers[reg];
    return info->input || !info->name || info->owner == PALETTE ? 0 : (uint8_t)~info->ones;
}

uint8_t gb_io_read(gameboy *gb, unsigned reg)
{
    if (reg == GB_P1 && !gb->state.watch.depth)
        gb->machine.observer->polled = gb->state.now;
    rt_cycle stable_until = 0;
    uint8_t value = gb_io_peek(gb, reg, &stable_until);
    rt_spin_read(&gb->spin, stable_until);
    if (reg == GB_STAT || reg == GB_LY)
        gb_note_check(gb, reg, value);
    if (program_bits(reg)) {
        rt_watch_register_read(&gb->state.watch, GB_IO + reg, value & program_bits(reg),
                               gb->state.now);
    } else if (is_palette_data(reg) && gb->cgb_mode && gb_palettes_locked(gb)) {
        gb_check_blocked_read(gb, (uint16_t)(GB_IO + reg), value);
        return 0xFF;
    }
    return value;
}

static RT_NOINLINE void write_owner(gameboy *gb, unsigned reg, uint8_t value)
{
    uint8_t *io = gb_io(gb);
    if (reg == GB_P1) {
        if (gb->spin.watching)
            rt_spin_store(&gb->spin, &io[reg]);
        change_pad(gb, &io[reg], value & GB_P1_ROWS);
        return;
    }
    rt_spin_spoil(&gb->spin);
    if (rt_watch_level(&gb->state.watch)->read.address == GB_IO + reg)
        rt_watch_register_write(&gb->machine, gb_instruction(gb), GB_IO + reg,
                                io[reg] & program_bits(reg), value & program_bits(reg),
                                READ_MODIFY_WRITE_DOTS);
    switch (owner_of(gb, reg)) {
    case PLAIN:
        io[reg] = value;
        break;
    case TIMER:
        gb_timer_write(gb, reg, value);
        break;
    case INTERRUPTS:
        for (unsigned raised = reg == GB_IF ? value & ~io[reg] & ~registers[reg].ones : 0; raised;
             raised &= raised - 1)
            gb_request(gb, rt_lowest_bit(raised), gb->state.now);
        io[reg] = reg == GB_IF ? value & ~registers[reg].ones : value;
        gb_ppu_on_interrupt_write(gb);
        if (gb_pending_interrupts(gb))
            gb_attend(gb);
        break;
    case APU:
        if (reg < GB_PCM12)
            gb_apu_write(gb, reg, value);
        break;
    case PPU:
        gb_ppu_write(gb, reg, value);
        break;
    case OAM_DMA:
        io[reg] = value;
        gb_oam_dma_start(gb, value);
        break;
    case HDMA:
        gb_hdma_write(gb, reg, value);
        break;
    case PALETTE:
        io[reg] = value & ~registers[reg].ones;
        gb_note_palette_index(gb, palette_of(reg));
        break;
    case BANK:
        io[reg] = gb->cgb_mode ? value : 0;
        gb_map_vram(gb);
        gb_map_wram(gb);
        break;
    default:
        break;
    }
}

/* A picture of many colours writes thousands of them in a field. */
void gb_io_write(gameboy *gb, unsigned reg, uint8_t value)
{
    if (is_palette_data(reg) && gb->cgb_mode)
        write_palette_data(gb, reg, value);
    else
        write_owner(gb, reg, value);
}
