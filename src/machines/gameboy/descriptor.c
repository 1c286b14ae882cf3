/* The Game Boy as the rest of the product sees it. */
#include "machines/gameboy/gameboy.h"

#include <string.h>

enum { DMG, CGB };
enum { SUPPORTS_CGB = 0x80, BLANK_DOTS = GB_FIELD_DOTS - GB_VISIBLE_DOTS };
enum { DIRECTIONS = 0x0F, BUTTON_A = 0x10, BUTTON_B = 0x20, BUTTON_START = 0x80 };

extern const rt_machine_type gb_machine_type;

#define RASTER                                                                                     \
    {                                                                                              \
        GB_HEIGHT, 0, GB_HEIGHT, GB_FIRST_PIXEL_DOT, GB_WIDTH, 1                                   \
    }

static const rt_model models[] = {
    [DMG] = {"dmg", GB_CLOCK_HZ, GB_FIELD_DOTS, GB_LINE_DOTS, BLANK_DOTS, GB_WIDTH, GB_HEIGHT,
             .raster = RASTER},
    [CGB] = {"cgb", GB_CLOCK_HZ, GB_FIELD_DOTS, GB_LINE_DOTS, BLANK_DOTS, GB_WIDTH, GB_HEIGHT,
             .raster = RASTER},
};

/* Emulators put MBC3's clock after the RAM. It is left out, for a run has no time of day. */
static bool load_save(gameboy *gb, const rt_file *save, rt_error *error)
{
    enum { LONGEST_CLOCK_BYTES = 48 };
    uint32_t bytes = gb->cartridge.ram_bytes;
    if (!bytes)
        return RT_FAIL(error, "%s: the cartridge has no RAM to load it into", save->path);
    if (save->size < bytes || save->size > bytes + gb->cartridge.has_clock * LONGEST_CLOCK_BYTES)
        return RT_FAIL(error, "%s: holds %zu bytes, and this cartridge saves %u", save->path,
                       save->size, bytes);
    memcpy(&gb->state.memory[GB_AT_SRAM], save->bytes, bytes);
    return true;
}

static rt_machine *create(rt_heap *heap, const rt_media *media, const rt_model *model,
                          rt_error *error)
{
    gameboy *gb = RT_NEW(heap, gameboy, 1);
    if (media->is_raw) {
        rt_set_error(error, "--load: the Game Boy runs cartridges, not plain binaries");
        return NULL;
    }
    if (!gb_load_cartridge(heap, &media->program, &gb->cartridge, error))
        return NULL;
    bool in_colour = gb->cartridge.rom[GB_HEADER_CGB] & SUPPORTS_CGB;
    if (!model)
        model = &models[in_colour ? CGB : DMG];
    gb->is_cgb = model == &models[CGB];
    gb->cgb_mode = gb->is_cgb && in_colour;
    gb->machine = (rt_machine){
        .type = &gb_machine_type,
        .model = model,
        .location_count = gb->cartridge.rom_bytes + GB_MEMORY_BYTES,
        .state = &gb->state,
        .state_size = offsetof(gb_state, memory) + GB_AT_SRAM + gb->cartridge.ram_bytes,
        .watch = &gb->state.watch,
    };
    gb_start_prefetch(&gb->prefetch, heap, gb->cartridge.rom_bytes);
    gb_boot(gb);
    return !media->save.bytes || load_save(gb, &media->save, error) ? &gb->machine : NULL;
}

static const char *run_field(rt_machine *machine)
{
    return gb_run_field((gameboy *)machine);
}

static void set_buttons(rt_machine *machine, rt_buttons buttons)
{
    gb_set_buttons((gameboy *)machine, (uint8_t)buttons.words[0]);
}

static bool poke(rt_machine *machine, rt_location location, uint8_t value)
{
    gameboy *gb = (gameboy *)machine;
    uint32_t offset = location - gb->cartridge.rom_bytes;
    bool is_register = offset >= GB_AT_IO && offset < GB_AT_VRAM &&
                       offset - GB_AT_IO - (GB_HRAM - GB_IO) >= GB_IO + GB_IE - GB_HRAM;
    if (offset >= GB_AT_SRAM + gb->cartridge.ram_bytes || is_register)
        return false;
    if (offset - GB_AT_HIGH < GB_OAM_BYTES)
        gb_ppu_write_oam(gb, offset - GB_AT_HIGH, &value, 1, gb->state.now);
    gb->state.memory[offset] = value;
    if (offset < GB_AT_IO + GB_IE)
        gb->state.writers[offset] |= GB_BY_MAIN;
    return true;
}

static void restored(rt_machine *machine)
{
    gameboy *gb = (gameboy *)machine;
    rt_spin_leave(&gb->spin);
    gb->spin.minds_stores = true;
    gb->measured_line = RT_NEVER;
    gb_forget_prefetched(&gb->prefetch);
    gb_map_all(gb);
    gb_choose_timing(gb);
}

static void remarked(rt_machine *machine, rt_location location)
{
    gameboy *gb = (gameboy *)machine;
    if (location < gb->cartridge.rom_bytes)
        gb->prefetch.kept[location].is_kept = false;
}

static rt_cycle now(const rt_machine *machine)
{
    return ((const gameboy *)machine)->state.now;
}

static rt_beam beam(const rt_machine *machine)
{
    const gameboy *gb = (const gameboy *)machine;
    gb_beam at = gb_lcd_on(gb) ? gb_beam_at(&gb->state.ppu, gb->state.now) : (gb_beam){0};
    return (rt_beam){gb->state.field, at.line, at.dot, (uint32_t)gb->state.now};
}

static rt_instruction next_instruction(const rt_machine *machine)
{
    const gameboy *gb = (const gameboy *)machine;
    uint16_t pc = gb->state.cpu.pc;
    sm83_decoded decoded = gb_decode(gb, pc);
    bool has_target = decoded.flow == RT_FLOW_JUMP || decoded.flow == RT_FLOW_CALL;
    return (rt_instruction){
        .flow = decoded.flow,
        .conditional = decoded.condition != SM83_NONE,
        .location = gb_location(gb, pc),
        .next = gb_location(gb, (uint16_t)(pc + decoded.length)),
        .target = has_target ? gb_location(gb, decoded.target) : RT_NOWHERE,
    };
}

static void trace(rt_machine *machine, rt_trace *started)
{
    gb_start_trace((gameboy *)machine, started);
}

static uint8_t byte_at(const rt_machine *machine, rt_location location)
{
    const gameboy *gb = (const gameboy *)machine;
    if (location < gb->cartridge.rom_bytes)
        return gb->cartridge.rom[location];
    return location < machine->location_count ? gb->state.memory[location - gb->cartridge.rom_bytes]
                                              : 0;
}

/* A memory as linkers number it. Where `first_address` differs from `address`, bank 0 lies there
 * and the others at `address`. */
typedef struct region {
    uint32_t first_address, address, bank_bytes;
    rt_location location;
    uint32_t bytes;
} region;

enum { REGIONS = 5 };

static region region_of(const gameboy *gb, unsigned index)
{
    uint32_t rom = gb->cartridge.rom_bytes;
    const region regions[REGIONS] = {
        {0, GB_ROMX, GB_ROM_BANK_BYTES, 0, rom},
        {GB_WRAM, GB_WRAMX, GB_WRAM_BANK_BYTES, rom + GB_AT_WRAM, GB_AT_HIGH - GB_AT_WRAM},
        {GB_OAM, GB_OAM, GB_AT_VRAM - GB_AT_HIGH, rom + GB_AT_HIGH, GB_AT_VRAM - GB_AT_HIGH},
        {GB_VRAM, GB_VRAM, GB_VRAM_BANK_BYTES, rom + GB_AT_VRAM, GB_AT_SRAM - GB_AT_VRAM},
        {GB_SRAM, GB_SRAM, GB_SRAM_BANK_BYTES, rom + GB_AT_SRAM, GB_MAX_SRAM_BYTES},
    };
    return regions[index];
}

static rt_place place_of(const rt_machine *machine, rt_location location)
{
    for (unsigned i = 0; i < REGIONS; i++) {
        region in = region_of((const gameboy *)machine, i);
        uint32_t offset = location - in.location;
        uint32_t bank = offset / in.bank_bytes;
        if (offset < in.bytes)
            return (rt_place){bank,
                              (bank ? in.address : in.first_address) + offset % in.bank_bytes};
    }
    return (rt_place){0, 0};
}

static rt_location location_of(const rt_machine *machine, rt_place place)
{
    for (unsigned i = 0; i < REGIONS; i++) {
        region in = region_of((const gameboy *)machine, i);
        if (place.address - in.first_address >= in.address - in.first_address + in.bank_bytes)
            continue;
        /* A program that is linked without banks calls them all 0. */
        uint64_t bank = RT_MAX(place.bank, in.first_address != in.address);
        uint64_t offset = place.address < in.address
                              ? place.address - in.first_address
                              : bank * in.bank_bytes + place.address - in.address;
        return offset < in.bytes ? in.location + (rt_location)offset : RT_NOWHERE;
    }
    return RT_NOWHERE;
}

static const char *const buttons[] = {"right", "left",   "up",    "down", "a",
                                      "b",     "select", "start", NULL};

const rt_machine_type gb_machine_type = {
    .name = "gameboy",
    .title = "Game Boy",
    .timing = "exact",

    .cpu = &sm83_cpu,
    .models = models,
    .model_count = RT_COUNT(models),

    .buttons = buttons,
    .sources = {"VBlank", "STAT", "timer", "serial", "joypad"},
    .has_fixed_vectors = true,
    .thieves = {[GB_THIEF_DMA] = "dma", [GB_THIEF_SPEED_SWITCH] = "speed_switch"},
    .windows = {[GB_WINDOW_ROM] = "ROM", [GB_WINDOW_VRAM] = "VRAM", [GB_WINDOW_WRAM] = "WRAM"},
    .video_parts = {[GB_VIDEO_REGISTERS] = "registers",
                    [GB_VIDEO_VRAM] = "VRAM",
                    [GB_VIDEO_OAM] = "OAM",
                    [GB_VIDEO_PALETTES] = "palettes"},
    .start_buttons = BUTTON_START,
    .action_buttons = BUTTON_A | BUTTON_B,
    .direction_buttons = DIRECTIONS,
    .recognises = gb_is_cartridge,
    .create = create,
    .run_field = run_field,
    .set_buttons = set_buttons,
    .poke = poke,
    .restored = restored,
    .remarked = remarked,
    .now = now,
    .beam = beam,
    .next_instruction = next_instruction,
    .trace = trace,
    .byte_at = byte_at,
    .place_of = place_of,
    .location_of = location_of,
    .register_name = gb_register_name,
};
