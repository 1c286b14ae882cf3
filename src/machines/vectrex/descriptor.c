/* The Vectrex as the rest of the product sees it. */
#include "machines/vectrex/vectrex.h"

enum { TYPICAL, LATE_TIMER, STALLING_SHIFT };
enum { BUTTONS = 0xF << VECTREX_FIRST_BUTTON, STICK = 0x0F };

extern const rt_machine_type vectrex_machine_type;

#define MODEL(name)                                                                                \
    {                                                                                              \
        name, VECTREX_HZ, VECTREX_FIELD_CYCLES, VECTREX_FIELD_CYCLES, 0, VECTREX_PICTURE_WIDTH,    \
            VECTREX_PICTURE_HEIGHT, .has_own_period = true                                         \
    }

static const rt_model models[] = {[TYPICAL] = MODEL("typical"),
                                  [LATE_TIMER] = MODEL("late-timer"),
                                  [STALLING_SHIFT] = MODEL("stalling-shift")};

static const char *const buttons[] = {
    "up",   "down", "left",    "right", "1",       "2",          "3",
    "4",    "half", "quarter", "p2-up", "p2-down", "p2-left",    "p2-right",
    "p2-1", "p2-2", "p2-3",    "p2-4",  "p2-half", "p2-quarter", NULL};

/* Many dumps are of the upper half only, without Mine Storm. */
static const rt_firmware_image images[] = {{0, 0xBA13FB57, "BIOS B796"},
                                           {0, 0x6D2BD167, "BIOS 7931"},
                                           {0, 0xA6CF7CFA, "BIOS 7ADB"},
                                           {0, 0xF27D4371, "BIOS B796 without Mine Storm"},
                                           {0, 0x8F0C6F7C, "BIOS 7931 without Mine Storm"},
                                           {0, 0x6FA3D418, "BIOS 7ADB without Mine Storm"}};
static const char *const folders[] = {"~/mame/roms/vectrex",
                                      "~/.mame/roms/vectrex",
                                      "/usr/share/games/mame/roms/vectrex",
                                      "/usr/local/share/games/mame/roms/vectrex",
                                      "roms/vectrex",
                                      NULL};

static const vectrex_state *state_of(const rt_machine *machine)
{
    return machine->state;
}

static void restored(rt_machine *machine)
{
    vectrex *board = (vectrex *)machine;
    via *chip = &vectrex_state_of(board)->via;
    chip->t1_lag = machine->model == &models[LATE_TIMER] ? VECTREX_LATE_CYCLES : 0;
    chip->stalls = machine->model == &models[STALLING_SHIFT];
    board->watches_stores = true;
    board->has_drawn = false;
    rt_spin_leave(&board->spin);
    vectrex_map_memory(board);
    vectrex_follow_lines(board);
}

static rt_machine *create(rt_heap *heap, const rt_media *media, const rt_model *model,
                          rt_error *error)
{
    vectrex *board = vectrex_load(heap, media, error);
    if (!board)
        return NULL;
    vectrex_state *state = vectrex_state_of(board);
    board->machine = (rt_machine){.type = &vectrex_machine_type,
                                  .model = model ? model : &models[TYPICAL],
                                  .location_count = board->machine.location_count,
                                  .state = state,
                                  .state_size = sizeof *state + VECTREX_RAM_BYTES,
                                  .watch = &state->watch};
    via_reset(&state->via);
    rt_watch_start(&state->watch);
    rt_machine_restored(&board->machine);
    return vectrex_boot(board, heap, media, error) ? &board->machine : NULL;
}

static const char *run_field(rt_machine *machine)
{
    return vectrex_run_field((vectrex *)machine);
}

static void set_buttons(rt_machine *machine, rt_buttons held)
{
    vectrex_set_buttons((vectrex *)machine, (uint32_t)held.words[0]);
}

static bool poke(rt_machine *machine, rt_location location, uint8_t value)
{
    if (location < VECTREX_RAM_BYTES)
        vectrex_state_of((vectrex *)machine)->memory[location] = value;
    return location < VECTREX_RAM_BYTES;
}

static rt_cycle now(const rt_machine *machine)
{
    return state_of(machine)->now;
}

static rt_beam beam(const rt_machine *machine)
{
    const vectrex_state *state = state_of(machine);
    return (rt_beam){state->field, 0, (uint32_t)(state->now - state->field_start),
                     (uint32_t)state->now};
}

static rt_instruction next_instruction(const rt_machine *machine)
{
    const vectrex *board = (const vectrex *)machine;
    uint16_t pc = state_of(machine)->cpu.pc;
    m6809_decoded decoded = m6809_decode(vectrex_bytes(board, pc), pc);
    return (rt_instruction){decoded.flow, decoded.conditional, vectrex_location(board, pc),
                            vectrex_location(board, (uint16_t)(pc + decoded.length)),
                            decoded.has_target ? vectrex_location(board, decoded.target)
                                               : RT_NOWHERE};
}

static void trace(rt_machine *machine, rt_trace *started)
{
    vectrex_start_trace((vectrex *)machine, started);
}

static uint8_t byte_at(const rt_machine *machine, rt_location location)
{
    return state_of(machine)->memory[location];
}

static rt_place place_of(const rt_machine *machine, rt_location location)
{
    static const uint32_t pages[] = {VECTREX_RAM, VECTREX_VIA, VECTREX_CARTRIDGE_BYTES};
    (void)machine;
    if (location < VECTREX_AT_BIOS)
        return (rt_place){0, pages[location / VECTREX_PAGE_BYTES] + location % VECTREX_PAGE_BYTES};
    if (location < VECTREX_AT_CARTRIDGE)
        return (rt_place){0, location - VECTREX_AT_BIOS + VECTREX_BIOS};
    location -= VECTREX_AT_CARTRIDGE;
    return (rt_place){location / VECTREX_CARTRIDGE_BYTES, location % VECTREX_CARTRIDGE_BYTES};
}

static rt_location location_of(const rt_machine *machine, rt_place place)
{
    const vectrex *board = (const vectrex *)machine;
    if (place.address > UINT16_MAX || place.bank >= board->banks)
        return RT_NOWHERE;
    return place.address < VECTREX_CARTRIDGE_BYTES
               ? VECTREX_AT_CARTRIDGE + place.bank * VECTREX_CARTRIDGE_BYTES + place.address
               : vectrex_location(board, (uint16_t)place.address);
}

static const char *routine_name(const rt_machine *machine, rt_location location)
{
    return vectrex_is_bios(location) ? vectrex_routine_at(place_of(machine, location).address)
                                     : NULL;
}

const rt_machine_type vectrex_machine_type = {
    .name = "vectrex",
    .title = "Vectrex",
    .timing = "exact",
    .firmware = {.part_count = 1,
                 .parts = {{.name = "vectrex",
                            .bytes = VECTREX_BIOS_BYTES,
                            .short_bytes = VECTREX_BIOS_BYTES / 2}},
                 .images = images,
                 .image_count = RT_COUNT(images),
                 .emulator_folders = folders,
                 .emulator = "mame"},
    .why_no_saves = "its cartridges are never written",
    .cpu = &m6809_cpu,
    .models = models,
    .model_count = RT_COUNT(models),
    .buttons = buttons,
    .sources = {"IRQ"},
    .counts = {[VECTREX_VECTORS] = {"vectors", "vectors", "vector"},
               [VECTREX_MOVES] = {"moves", "moves", NULL},
               [VECTREX_RAMP_WAIT] = {"ramp_wait", "ramp wait", NULL}},
    .windows = {"PB6"},
    .start_buttons = BUTTONS,
    .action_buttons = BUTTONS,
    .direction_buttons = STICK,
    .recognises = vectrex_recognises,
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
    .register_name = vectrex_register_name,
    .routine_name = routine_name,
};
