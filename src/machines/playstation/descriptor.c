/* The PlayStation as the rest of the product sees it. */
#include "machines/playstation/program.h"

#include "machines/marks.h"

enum { DIRECTIONS = 0x0F, CROSS = 1 << 4, CIRCLE = 1 << 5, START = 1 << 12 };

extern const rt_machine_type ps_machine_type;

static const char *const button_names[] = {"up",     "down",   "left",     "right",  "cross",
                                           "circle", "square", "triangle", "l1",     "l2",
                                           "r1",     "r2",     "start",    "select", NULL};

static void restored(rt_machine *machine)
{
    ps *board = (ps *)machine;
    ps_drop_blocks(board);
    ps_leave_wait(board);
    ps_set_concerns(board);
    ps_restore_gpu_dma(board);
    board->pass.location = RT_NOWHERE;
    board->blocks.fetch_end = RT_NEVER;
}

static void settle(rt_machine *machine)
{
    ps_state *state = &((ps *)machine)->state;
    r3000 *cpu = &state->cpu;
    ps_backlog_empty(&state->gpu.backlog);
    cpu->r[R3000_SINK] = cpu->r[R3000_SPARE] = 0;
    cpu->late_value = cpu->late_register ? cpu->late_value : 0;
    cpu->jump_target = cpu->in_slot ? cpu->jump_target : 0;
    if (state->queue_empty + PS_SETTLE_CYCLES < state->now)
        state->queue_empty = state->now - PS_SETTLE_CYCLES;
    for (unsigned unit = 0; unit < R3000_UNITS; unit++)
        state->ready[unit] = RT_MAX(state->ready[unit], state->now);
}

/* As the BIOS leaves them. */
static void set_up_memory(ps *board)
{
    static const uint32_t delays[] = {0x1F000000, 0x1F802000, 0x0013243F, 0x00003022, 0x0013243F,
                                      0x200931E1, 0x00020843, 0x00070777, 0x00031125};
    ps_state *state = &board->state;
    memcpy(state->delays, delays, sizeof delays);
    state->ram_size = 0xB88;
    state->cache_control = 0x1E988;
    ps_flush_cache(board);
}

static rt_machine *create(rt_heap *heap, const rt_media *media, const rt_model *model,
                          rt_error *error)
{
    ps *board = RT_NEW(heap, ps, 1);
    ps_state *state = &board->state;
    board->machine = (rt_machine){.type = &ps_machine_type,
                                  .model = model,
                                  .location_count = PS_LOCATIONS,
                                  .state = state,
                                  .state_size = sizeof *state,
                                  .watch = &state->watch,
                                  .observer = rt_new_observer(heap, PS_LOCATIONS),
                                  .shortcuts = true};
    rt_watch_start(&state->watch);
    r3000_reset(&state->cpu);
    ps_start_blocks(board, heap);
    set_up_memory(board);
    board->is_booting = true;
    if (!ps_boot(board, heap, media, error))
        return NULL;
    board->is_booting = false;
    state->calls = (ps_calls){0};
    memset(state->counts, 0, sizeof state->counts);
    rt_watch_start(&state->watch);
    rt_machine_restored(&board->machine);
    return &board->machine;
}

static const char *run_field(rt_machine *machine)
{
    return ps_run_field((ps *)machine);
}

static void set_buttons(rt_machine *machine, rt_buttons buttons)
{
    ((ps *)machine)->state.buttons = buttons;
}

static bool poke(rt_machine *machine, rt_location location, uint8_t value)
{
    if (location >= PS_AT_IO)
        return false;
    ((ps *)machine)->state.memory[location] = value;
    ps_ram_changed((ps *)machine, location, 1);
    return true;
}

static void trap_stores(rt_machine *machine, rt_location location, bool is_trapped)
{
    uint8_t *flags = &((ps *)machine)->flags[location / R3000_WORD];
    *flags = is_trapped ? *flags | PS_IS_TRAPPED : *flags & ~PS_IS_TRAPPED;
}

static rt_cycle now(const rt_machine *machine)
{
    return ((const ps *)machine)->state.now;
}

static rt_beam beam(const rt_machine *machine)
{
    return ps_beam((const ps *)machine);
}

static r3000_op op_at(const ps *board, uint32_t address)
{
    const uint8_t *bytes = ps_bytes_at(board, ps_location(address & ~3U));
    return r3000_decode(bytes ? ps_word(bytes) : 0);
}

static rt_instruction next_instruction(const rt_machine *machine)
{
    const ps *board = (const ps *)machine;
    const r3000 *cpu = &board->state.cpu;
    r3000_op op = op_at(board, cpu->pc);
    rt_flow flow = r3000_flow(&op);
    bool has_target = r3000_has_slot(&op) && op.form < R3000_FORM_JUMP_TO;
    /* What follows the slot of a jump is not run on into. */
    if (cpu->in_slot && flow == RT_FLOW_NEXT && cpu->slot_taken) {
        r3000_op before = op_at(board, cpu->pc - R3000_WORD);
        if (!r3000_is_conditional(&before) && r3000_flow(&before) != RT_FLOW_CALL)
            flow = RT_FLOW_STOP;
    }
    return (rt_instruction){
        flow, r3000_is_conditional(&op), ps_location(cpu->pc), ps_location(cpu->pc + R3000_WORD),
        has_target ? ps_location(r3000_target(&op, cpu->pc + R3000_WORD)) : RT_NOWHERE};
}

static void trace(rt_machine *machine, rt_trace *started)
{
    ps *board = (ps *)machine;
    const r3000 *cpu = &board->state.cpu;
    r3000_op op = op_at(board, cpu->pc);
    rt_start_trace(started, &r3000_cpu, board, ps_peek);
    started->coprocessor = &cpu->gte;
    r3000_export(cpu, &started->registers);
    if (r3000_reads_early(&op, cpu->late_register))
        started->registers.values[cpu->late_register] = cpu->late_value;
}

static uint8_t byte_at(const rt_machine *machine, rt_location location)
{
    const uint8_t *byte = ps_bytes_at((const ps *)machine, location);
    return byte ? *byte : 0;
}

static rt_place place_of(const rt_machine *machine, rt_location location)
{
    (void)machine;
    return (rt_place){0, ps_address_of(location)};
}

static rt_location location_of(const rt_machine *machine, rt_place place)
{
    rt_location location = ps_location(place.address);
    (void)machine;
    return location == PS_AT_NOTHING || (place.bank && place.bank != RT_ANY_BANK) ? RT_NOWHERE
                                                                                  : location;
}

const rt_machine_type ps_machine_type = {
    .name = "playstation",
    .title = "PlayStation",
    .timing = "modelled",
    .firmware = {2,
                 {[PS_BIOS] = {"bios", PS_ROM_BYTES, .mixes = true},
                  [PS_LIBPS] = {"libps", PS_LIBPS_BYTES, true, .carried_at = PS_EXE_HEADER_BYTES}},
                 ps_firmware_images,
                 PS_FIRMWARE_IMAGES,
                 .stand_in = "our own kernel"},
    .why_no_saves = "its memory cards are absent",
    .cpu = &r3000_cpu,
    .models = ps_models,
    .model_count = PS_MODELS,
    .buttons = button_names,
    .sources = {[PS_SOURCE_VBLANK] = "VBlank",
                [PS_SOURCE_GPU] = "GPU",
                [PS_SOURCE_CDROM] = "CD-ROM",
                [PS_SOURCE_DMA] = "DMA",
                [PS_SOURCE_COUNTER] = "counter",
                [PS_SOURCE_PAD] = "pad",
                [PS_SOURCE_SPU] = "SPU",
                [PS_SOURCE_OTHER] = "other"},
    .has_device_handlers = true,
    .thieves = {"DMA"},
    .counts = {[PS_COUNT_MISSES] = {"cache_misses", "cache misses", NULL},
               [PS_COUNT_STALLS] = {"memory_stalls", "memory stall cycles", NULL}},
    .device = {"GPU",
               {[PS_WORK_FLAT] = {"flat_polygons", "flat polygons"},
                [PS_WORK_SHADED] = {"shaded_polygons", "shaded polygons"},
                [PS_WORK_TEXTURED] = {"textured_polygons", "textured polygons"},
                [PS_WORK_TILE] = {"tiles", "tiles"},
                [PS_WORK_SPRITE] = {"sprites", "sprites"},
                [PS_WORK_LINE] = {"lines", "lines"},
                [PS_WORK_FILL] = {"fills", "fills"},
                [PS_WORK_COPY] = {"copies", "copies"},
                [PS_WORK_UPLOAD] = {"uploads", "uploads"},
                [PS_WORK_DOWNLOAD] = {"downloads", "downloads"}}},
    .video_parts =
        {[PS_PART_DRAWING] = "drawing", [PS_PART_DISPLAY] = "display", [PS_PART_DMA] = "DMA"},
    .start_buttons = START | CROSS,
    .action_buttons = CROSS | CIRCLE,
    .direction_buttons = DIRECTIONS,
    .recognises = ps_recognises,
    .recognises_disc = ps_is_disc,
    .gather = ps_gather,
    .create = create,
    .run_field = run_field,
    .set_buttons = set_buttons,
    .poke = poke,
    .restored = restored,
    .settle = settle,
    .trap_stores = trap_stores,
    .now = now,
    .beam = beam,
    .next_instruction = next_instruction,
    .trace = trace,
    .byte_at = byte_at,
    .place_of = place_of,
    .location_of = location_of,
    .register_name = ps_register_name,
    .routine_name = ps_routine_name,
};
