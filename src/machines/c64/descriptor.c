/* The Commodore 64 as the rest of the product sees it. */
#include "machines/c64/c64.h"

#include <string.h>

enum { PAL, NTSC, NTSC_OLD, PAL_OLD };
enum { PAL_HZ = 985248, NTSC_HZ = 1022727 };
enum { FIRMWARE_BANK = 0xFF, RAM_BANK = 0xFE };
enum { JOYSTICK = 0x0F, FIRE = 0x10, SECOND_PLAYER = 5, KEY_RETURN = 1 << 11, KEY_F1 = 1 << 14 };

extern const rt_machine_type c64_machine_type;

enum { PAL_BLANK = 300, PAL_TOP = 16, PAL_HEIGHT = 272 };
enum { NTSC_BLANK = 13, NTSC_TOP = 28, NTSC_HEIGHT = 247 };

static const vic_timing timings[] = {
    [PAL] = {63, 312, 54, 57, PAL_BLANK, PAL_TOP},
    [NTSC] = {65, 263, 55, 58, NTSC_BLANK, NTSC_TOP},
    [NTSC_OLD] = {64, 262, 55, 57, NTSC_BLANK, NTSC_TOP},
    [PAL_OLD] = {63, 312, 54, 57, PAL_BLANK, PAL_TOP},
};

#define ACROSS VIC_PICTURE_LEFT / 8.0, VIC_PICTURE_WIDTH / 8.0, 8
#define PAL_RASTER                                                                                 \
    {                                                                                              \
        PAL_BLANK, PAL_TOP, PAL_HEIGHT, ACROSS                                                     \
    }
#define NTSC_RASTER                                                                                \
    {                                                                                              \
        NTSC_BLANK, NTSC_TOP, NTSC_HEIGHT, ACROSS                                                  \
    }

static const rt_model models[] = {
    [PAL] = {"pal", PAL_HZ, 63 * 312, 63, 0, VIC_PICTURE_WIDTH, PAL_HEIGHT, .raster = PAL_RASTER},
    [NTSC] = {"ntsc", NTSC_HZ, 65 * 263, 65, 0, VIC_PICTURE_WIDTH, NTSC_HEIGHT,
              .raster = NTSC_RASTER},
    [NTSC_OLD] = {"ntsc-old", NTSC_HZ, 64 * 262, 64, 0, VIC_PICTURE_WIDTH, NTSC_HEIGHT,
                  .raster = NTSC_RASTER},
    [PAL_OLD] = {"pal-old", PAL_HZ, 63 * 312, 63, 0, VIC_PICTURE_WIDTH, PAL_HEIGHT,
                 .by_name_only = true, .raster = PAL_RASTER},
};

static bool load_firmware(c64 *board, const rt_firmware *firmware, rt_error *error)
{
    static const rt_location places[] = {[C64_KERNAL_PART] = C64_AT_KERNAL,
                                         [C64_BASIC_PART] = C64_AT_BASIC,
                                         [C64_CHARACTERS_PART] = C64_AT_CHARACTERS};
    for (size_t i = 0; i < RT_COUNT(places); i++) {
        if (!firmware->parts[i].bytes)
            return RT_FAIL(error,
                           "the Commodore 64's `%s` ROM was not found; install VICE or the "
                           "`open-roms` package, or " C64_FIRMWARE_CURE,
                           c64_machine_type.firmware.parts[i].name);
        memcpy(&board->firmware[places[i] - C64_AT_BASIC], firmware->parts[i].bytes,
               firmware->parts[i].size);
    }
    c64_prepare_kernal(board);
    return true;
}

static bool load_program(c64 *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    const rt_file *file = &media->program;
    board->cartridge.mapper = C64_NO_CARTRIDGE;
    if (!media->is_raw && c64_is_crt(file))
        return c64_load_crt(heap, file, &board->cartridge, error);
    return c64_load_disk(heap, file, &board->disk, error);
}

static bool load_save(c64 *board, const rt_file *save, rt_error *error)
{
    uint8_t *eeprom = memset(board->state->banking.eeprom.bytes, 0xFF, C64_EEPROM_BYTES);
    if (!save->bytes)
        return true;
    if (board->cartridge.mapper != C64_GMOD2 || save->size != C64_EEPROM_BYTES)
        return RT_FAIL(
            error,
            "%s: the only save file on the C64 is a GMod2 cartridge's EEPROM, of 2,048 bytes",
            save->path);
    memcpy(eeprom, save->bytes, C64_EEPROM_BYTES);
    return true;
}

static rt_machine *create(rt_heap *heap, const rt_media *media, const rt_model *model,
                          rt_error *error)
{
    c64 *board = RT_NEW(heap, c64, 1);
    if (!load_program(board, heap, media, error) || !load_firmware(board, &media->firmware, error))
        return NULL;
    model = model ? model : &models[PAL];
    size_t rom_bytes = (size_t)board->cartridge.banks * C64_BANK_BYTES;
    board->state = rt_alloc(heap, 1, sizeof(c64_state) + rom_bytes);
    if (rom_bytes)
        memcpy(board->state->cartridge, board->cartridge.contents, rom_bytes);
    board->timing = timings[model - models];
    board->has_old_cias = model != &models[PAL];
    board->polls.generation = 1;
    board->last_low_guarded = C64_PORT;
    board->machine = (rt_machine){
        .type = &c64_machine_type,
        .model = model,
        .location_count = C64_AT_CARTRIDGE + (rt_location)rom_bytes,
        .state = board->state,
        .state_size = offsetof(c64_state, cartridge) +
                      (board->cartridge.mapper == C64_EASYFLASH ? rom_bytes : 0),
        .watch = &board->state->watch,
    };
    return load_save(board, &media->save, error) && c64_boot(board, heap, media, error)
               ? &board->machine
               : NULL;
}

static const char *run_field(rt_machine *machine)
{
    return c64_run_field((c64 *)machine);
}

static void set_buttons(rt_machine *machine, rt_buttons buttons)
{
    c64_set_buttons((c64 *)machine, buttons);
}

static bool poke(rt_machine *machine, rt_location location, uint8_t value)
{
    bool is_ram = location > C64_PORT && location < C64_RAM_BYTES;
    if (is_ram)
        ((c64 *)machine)->state->ram[location] = value;
    return is_ram;
}

static void restored(rt_machine *machine)
{
    c64 *board = (c64 *)machine;
    board->polls.generation++;
    board->polls.retry = board->polls.rewatch = 0;
    rt_spin_leave(&board->spin);
    c64_map_memory(board);
    c64_map_video(board);
    c64_map_traps(board);
}

static rt_cycle now(const rt_machine *machine)
{
    return c64_time((const c64 *)machine);
}

static rt_beam beam(const rt_machine *machine)
{
    const c64 *board = (const c64 *)machine;
    uint32_t position = c64_position(board, board->state->now);
    return (rt_beam){board->state->field, position / board->timing.cycles,
                     position % board->timing.cycles, (uint32_t)c64_time(board)};
}

static rt_instruction next_instruction(const rt_machine *machine)
{
    const c64 *board = (const c64 *)machine;
    uint16_t pc = board->state->cpu.pc;
    uint8_t bytes[M6502_LONGEST_BYTES];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = c64_memory_byte(board, (uint16_t)(pc + i));
    m6502_decoded decoded = m6502_decode(bytes, pc);
    bool has_target = decoded.flow == RT_FLOW_JUMP || decoded.flow == RT_FLOW_CALL;
    return (rt_instruction){
        .flow = decoded.flow,
        .conditional = decoded.conditional,
        .location = c64_location(board, pc),
        .next = c64_location(board, (uint16_t)(pc + decoded.length)),
        .target = has_target ? c64_location(board, decoded.target) : RT_NOWHERE,
    };
}

static void trace(rt_machine *machine, rt_trace *started)
{
    c64_start_trace((c64 *)machine, started);
}

static uint8_t byte_at(const rt_machine *machine, rt_location location)
{
    return c64_byte_at((const c64 *)machine, location);
}

/* Where a cartridge's high chip is linked to run. */
static uint32_t high_chip_address(const c64 *board)
{
    const c64_cartridge *cartridge = &board->cartridge;
    return cartridge->mapper == C64_PLAIN && !cartridge->exrom ? C64_KERNAL : C64_BASIC;
}

/* Which of the cartridge's chips an address in bank 0 means, or -1 for RAM. */
static int chip_at(const c64 *board, uint32_t address)
{
    if (board->cartridge.mapper != C64_NO_CARTRIDGE && address - C64_LOW_ROM < C64_ROM_BYTES)
        return 0;
    return board->cartridge.game && address - high_chip_address(board) < C64_ROM_BYTES ? 1 : -1;
}

static const struct {
    rt_location location;
    uint32_t address, bytes;
} roms[] = {{C64_AT_BASIC, C64_BASIC, C64_ROM_BYTES},
            {C64_AT_KERNAL, C64_KERNAL, C64_ROM_BYTES},
            {C64_AT_IO, C64_IO, C64_PAGE_BYTES},
            {C64_AT_CHARACTERS, C64_IO, C64_PAGE_BYTES}};

static rt_place place_of(const rt_machine *machine, rt_location location)
{
    const c64 *board = (const c64 *)machine;
    if (location < C64_RAM_BYTES)
        return (rt_place){chip_at(board, location) < 0 ? 0 : RAM_BANK, location};
    for (size_t i = 0; i < RT_COUNT(roms); i++)
        if (location - roms[i].location < roms[i].bytes)
            return (rt_place){FIRMWARE_BANK, roms[i].address + location - roms[i].location};
    uint32_t offset = location - C64_AT_CARTRIDGE;
    return (rt_place){offset / C64_BANK_BYTES,
                      (offset & C64_ROM_BYTES ? high_chip_address(board) : C64_LOW_ROM) +
                          offset % C64_ROM_BYTES};
}

static rt_location location_of(const rt_machine *machine, rt_place place)
{
    const c64 *board = (const c64 *)machine;
    int chip = chip_at(board, place.address);
    for (size_t i = 0; i < RT_COUNT(roms) && place.bank == FIRMWARE_BANK; i++)
        if (place.address - roms[i].address < roms[i].bytes)
            return roms[i].location + place.address - roms[i].address;
    if (chip >= 0 && place.bank < board->cartridge.banks)
        return C64_AT_CARTRIDGE + place.bank * C64_BANK_BYTES + place.address % C64_ROM_BYTES +
               (chip && board->cartridge.mapper != C64_OCEAN ? C64_ROM_BYTES : 0);
    return place.address < C64_RAM_BYTES && (!place.bank || place.bank == RAM_BANK) ? place.address
                                                                                    : RT_NOWHERE;
}

static const char *routine_name(const rt_machine *machine, rt_location location)
{
    return c64_routine_name((const c64 *)machine, location);
}

/* Under a ROM there is RAM. */
static rt_location stored_at(const rt_machine *machine, uint32_t address)
{
    const c64 *board = (const c64 *)machine;
    return board->guards[address >> 8] & C64_GUARD_MAP ? c64_location(board, (uint16_t)address)
                                                       : address;
}

static uint32_t vector_of(const rt_machine *machine, unsigned source)
{
    (void)machine;
    return source >= C64_NMI_CIA_2 ? M6502_NMI : M6502_IRQ;
}

static const rt_firmware_image images[] = {
    {C64_KERNAL_PART, 0xDBE3E7C7, "KERNAL 901227-03"},
    {C64_KERNAL_PART, 0xA5C687B3, "KERNAL 901227-02"},
    {C64_KERNAL_PART, 0xDCE782FA, "KERNAL 901227-01"},
    {C64_BASIC_PART, 0xF833D117, "BASIC 901226-01"},
    {C64_CHARACTERS_PART, 0xEC4272EE, "characters 901225-01"},
    {C64_KERNAL_PART, 0xE790DA0B, "Open ROMs"},
};

static const char *const vice_folders[] = {"../share/vice/C64",
                                           "../C64",
                                           "C64",
                                           "~.local/share/vice/C64",
                                           "~.vice/C64",
                                           "/usr/local/share/vice/C64",
                                           "/usr/share/vice/C64",
                                           "/usr/lib/vice/C64",
                                           NULL};

const rt_machine_type c64_machine_type = {
    .name = "c64",
    .title = "Commodore 64",
    .timing = "exact",
    .firmware = {.part_count = 3,
                 .parts = {[C64_KERNAL_PART] = {"kernal", C64_ROM_BYTES, .mixes = false},
                           [C64_BASIC_PART] = {"basic", C64_ROM_BYTES, .mixes = false},
                           [C64_CHARACTERS_PART] = {"chargen", C64_PAGE_BYTES, .mixes = true}},
                 .images = images,
                 .image_count = RT_COUNT(images),
                 .emulator_folders = vice_folders,
                 .emulator = "x64sc",
                 .free_folder = "/usr/share/open-roms/C64"},
    .cpu = &m6502_cpu,
    .models = models,
    .model_count = RT_COUNT(models),
    .buttons = c64_button_names,
    .sources = {"raster", "VIC", "CIA 1", "CIA 2", "RESTORE"},
    .thieves = {[C64_THIEF_BADLINES] = "badlines", [C64_THIEF_SPRITES] = "sprites"},
    .windows = {"$8000", "$D000", "$E000"},
    .video_parts = {[C64_VIDEO_REGISTERS] = "registers",
                    [C64_VIDEO_SCREEN] = "screen",
                    [C64_VIDEO_GRAPHICS] = "graphics",
                    [C64_VIDEO_COLOURS] = "colour RAM"},
    .start_buttons = FIRE | FIRE << SECOND_PLAYER | KEY_RETURN | KEY_F1,
    .action_buttons = FIRE | FIRE << SECOND_PLAYER,
    .direction_buttons = JOYSTICK,
    .recognises = c64_recognises,
    .create = create,
    .run_field = run_field,
    .set_buttons = set_buttons,
    .poke = poke,
    .restored = restored,
    .now = now,
    .beam = beam,
    .next_instruction = next_instruction,
    .trace = trace,
    .byte_at = byte_at,
    .place_of = place_of,
    .location_of = location_of,
    .register_name = c64_register_name,
    .routine_name = routine_name,
    .stored_at = stored_at,
    .vector_of = vector_of,
};
