/* The SAM Coupé as the rest of the product sees it. */
#include "machines/sam/firmware.h"

#include <string.h>

enum { PLAIN, EXPANDED };
enum { JOYSTICK = 0x0F, FIRE = 0x10, KEY_SPACE = 1 << 10, KEY_RETURN = 1 << 18 };

extern const rt_machine_type sam_machine_type;

#define RASTER                                                                                     \
    {                                                                                              \
        0, SAM_TOP_LINES - SAM_MARGIN, SAM_PICTURE_HEIGHT / 2, SAM_SIDE_CYCLES - SAM_MARGIN,       \
            SAM_PICTURE_WIDTH / 2.0, 1                                                             \
    }

static const rt_model models[] = {
    [PLAIN] = {"512k", SAM_HZ, SAM_FIELD_CYCLES, SAM_LINE_CYCLES, 0, SAM_PICTURE_WIDTH,
               SAM_PICTURE_HEIGHT, .raster = RASTER},
    [EXPANDED] = {"1mb", SAM_HZ, SAM_FIELD_CYCLES, SAM_LINE_CYCLES, 0, SAM_PICTURE_WIDTH,
                  SAM_PICTURE_HEIGHT, .by_name_only = true, .raster = RASTER},
};

static void restored(rt_machine *machine)
{
    sam *board = (sam *)machine;
    board->spin_retry = 0;
    rt_spin_leave(&board->spin);
    sam_map_memory(board);
    sam_map_screen(board);
    sam_filter_suspects(board);
}

static rt_machine *create(rt_heap *heap, const rt_media *media, const rt_model *model,
                          rt_error *error)
{
    model = model ? model : &models[PLAIN];
    rt_location bytes = (model == &models[PLAIN] ? SAM_SPOIL_PAGE + 1 : SAM_PAGES) * SAM_PAGE_BYTES;
    sam *board = rt_alloc(heap, 1, sizeof(sam) + sizeof(sam_state) + bytes);
    sam_state *state = board->state = sam_state_of(board);
    board->pages = bytes / SAM_PAGE_BYTES;
    memset(&state->memory[SAM_AT_PAGING], 0xFF, SAM_PAGE_BYTES);
    for (sam_load load = 0; load < SAM_LOADS; load++)
        sam_list_bands(board->all_bands[load], load);
    board->machine = (rt_machine){.type = &sam_machine_type,
                                  .model = model,
                                  .location_count = bytes,
                                  .state = state,
                                  .state_size = sizeof(sam_state) +
                                                (model == &models[PLAIN] ? SAM_AT_ROM : bytes),
                                  .watch = &state->watch};
    rt_watch_start(&state->watch);
    if (!sam_boot(board, heap, media, error))
        return NULL;
    rt_machine_restored(&board->machine);
    rt_watch_start(&state->watch);
    state->in_handler = false;
    state->display_on = true;
    state->rules = (sam_rules){.masked_by = RT_NOWHERE,
                               .ignores_status = RT_NOWHERE,
                               .call_stack = state->cpu.sp,
                               .stack_set_by = sam_location(board, state->cpu.pc)};
    return &board->machine;
}

static const char *run_field(rt_machine *machine)
{
    return sam_run_field((sam *)machine);
}

static void set_buttons(rt_machine *machine, rt_buttons buttons)
{
    ((sam *)machine)->state->buttons = buttons;
}

static bool poke(rt_machine *machine, rt_location location, uint8_t value)
{
    if (sam_is_ram(location))
        ((sam *)machine)->state->memory[location] = value;
    return sam_is_ram(location);
}

static rt_cycle now(const rt_machine *machine)
{
    return sam_time((const sam *)machine);
}

static rt_beam beam(const rt_machine *machine)
{
    const sam_state *state = ((const sam *)machine)->state;
    return (rt_beam){state->field, state->t / SAM_LINE_CYCLES % SAM_LINES,
                     state->t % SAM_LINE_CYCLES, (uint32_t)now(machine)};
}

static rt_instruction next_instruction(const rt_machine *machine)
{
    const sam *board = (const sam *)machine;
    uint16_t pc = board->state->cpu.pc;
    z80_decoded decoded = sam_decode(board, pc);
    bool has_target = decoded.flow == RT_FLOW_JUMP || decoded.flow == RT_FLOW_CALL;
    return (rt_instruction){decoded.flow, decoded.conditional, sam_location(board, pc),
                            sam_location(board, (uint16_t)(pc + decoded.length)),
                            has_target ? sam_location(board, decoded.target) : RT_NOWHERE};
}

static void trace(rt_machine *machine, rt_trace *started)
{
    sam_start_trace((sam *)machine, started);
}

static uint8_t byte_at(const rt_machine *machine, rt_location location)
{
    return ((const sam *)machine)->state->memory[location];
}

/* A page's address is where its newest code ran; failing that, where it is now. */
static rt_place place_of(const rt_machine *machine, rt_location location)
{
    const sam *board = (const sam *)machine;
    unsigned page = location / SAM_PAGE_BYTES;
    unsigned section = board->homes[page] - 1U;
    for (unsigned each = 0; each < SAM_SECTIONS && section >= SAM_SECTIONS; each++)
        section = sam_location(board, (uint16_t)(each * SAM_PAGE_BYTES)) / SAM_PAGE_BYTES == page
                      ? each
                      : section;
    return (rt_place){page, (section < SAM_SECTIONS ? section : 2) * SAM_PAGE_BYTES +
                                location % SAM_PAGE_BYTES};
}

static rt_location location_of(const rt_machine *machine, rt_place place)
{
    const sam *board = (const sam *)machine;
    if (place.address > UINT16_MAX)
        return RT_NOWHERE;
    if (place.bank == RT_ANY_BANK)
        return sam_location(board, (uint16_t)place.address);
    bool exists = place.bank < SAM_EMPTY_PAGE ||
                  (place.bank >= SAM_EXTERNAL_PAGE && place.bank < board->pages);
    return exists ? place.bank * SAM_PAGE_BYTES + place.address % SAM_PAGE_BYTES : RT_NOWHERE;
}

static const char *routine_name(const rt_machine *machine, rt_location location)
{
    (void)machine;
    return location == SAM_AT_PAGING             ? "(paging)"
           : location == SAM_AT_ROM + Z80_VECTOR ? "(ROM interrupt)"
                                                 : NULL;
}

const rt_machine_type sam_machine_type = {
    .name = "sam",
    .title = "SAM Coupé",
    .timing = "exact",
    .firmware = SAM_FIRMWARE,
    .why_no_saves = "its disks are never written",
    .cpu = &z80_cpu,
    .models = models,
    .model_count = RT_COUNT(models),
    .buttons = sam_button_names,
    .sources = {[SAM_IRQ_FRAME] = "frame", [SAM_IRQ_LINE] = "line"},
    .thieves = {"contention"},
    .windows = {"LMPR", "HMPR"},
    .video_parts = {[SAM_VIDEO_REGISTERS] = "registers",
                    [SAM_VIDEO_SCREEN] = "screen",
                    [SAM_VIDEO_PALETTE] = "palette"},
    .start_buttons = FIRE | KEY_SPACE | KEY_RETURN,
    .action_buttons = FIRE | KEY_SPACE,
    .direction_buttons = JOYSTICK,
    .recognises = sam_recognises,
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
    .register_name = sam_register_name,
    .routine_name = routine_name,
    .vector_of = sam_vector_of,
};
