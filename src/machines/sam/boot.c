/* From power on to the program's first instruction. The ROM boots a disk that it can boot. Any
 * other code is put in memory and entered directly, after the ROM, if there is one, has started up.
 */
#include "machines/sam/sam.h"

#include "machines/marks.h"

#include <string.h>

enum { BASIC_LMPR = 0x1F, BASIC_VMPR = 0x7E, BASIC_STACK = 0x4EF6, NO_LINE = 0xFF };
/* Page 0 holds the ROM's variables, buffers and scraps of code, up to BASIC's program. */
enum { SYSTEM_BYTES = 0x1CD5, SCREEN_BYTES = 0x6000 };
enum { AFTER_BOOT = 0xD8E2 }; /* where the ROM's BOOT goes on when a DOS has loaded */
enum { KEY_FIELDS = 5, QUIET_FIELDS = 100, LONGEST_RESET_FIELDS = 500, LONGEST_BOOT_FIELDS = 3000 };

/* As BASIC would have it: page 0 at $4000, and so on up. */
static bool place_raw(const rt_media *media, sam_code *code, rt_error *error)
{
    uint32_t address = media->load_address;
    if (address < SAM_PAGE_BYTES || address > UINT16_MAX)
        return RT_FAIL(error, "--load: the SAM's RAM is from $4000 to $FFFF");
    if (!media->program.size || address - SAM_PAGE_BYTES + media->program.size > SAM_AT_ROM)
        return RT_FAIL(error, "%s: it is empty, or does not fit in RAM from $%04X",
                       media->program.path, address);
    *code = (sam_code){media->program.bytes, (uint32_t)media->program.size,
                       address - SAM_PAGE_BYTES, .hmpr = 1, .pc = (uint16_t)address};
    return true;
}

/* The machine as BASIC leaves it for a CODE file that runs itself, just after a frame interrupt. */
static void start_code(sam *board, const sam_code *code)
{
    static const uint8_t palette[SAM_COLOURS] = {0, 16, 32, 48, 64, 80, 96,  120,
                                                 0, 17, 34, 51, 68, 85, 102, 127};
    sam_state *state = board->state;
    /* There is no BASIC to return to. A boot sector that returns is a DOS, which needs the ROM. */
    uint16_t caller = code->is_boot_sector ? AFTER_BOOT : 0;
    state->memory[BASIC_STACK - SAM_PAGE_BYTES] = (uint8_t)caller;
    state->memory[BASIC_STACK - SAM_PAGE_BYTES + 1] = (uint8_t)(caller >> 8);
    for (uint32_t i = 0; i < code->size; i++)
        state->memory[(code->start + i) % SAM_AT_ROM] = code->bytes[i];
    if (!board->has_rom) {
        state->memory[SAM_AT_ROM + Z80_VECTOR] = Z80_EI;
        state->memory[SAM_AT_ROM + Z80_VECTOR + 1] = Z80_RET;
    }
    memcpy(state->clut, palette, sizeof palette);
    state->lmpr = BASIC_LMPR;
    state->hmpr = code->hmpr;
    state->vmpr = BASIC_VMPR;
    state->line = NO_LINE;
    state->cpu = (z80){.pc = code->pc, .sp = BASIC_STACK, .hl = code->pc, .fetches = 1};
    state->rest = (z80_rest){.mode = 1, .iff1 = true, .iff2 = true};
    state->unhindered = state->t = SAM_PULSE_CYCLES;
    state->is_asleep = false;
    if (code->is_boot_sector) {
        state->lmpr |= SAM_ROM_1;
        state->drive =
            (sam_drive){.cylinder = SAM_BOOT_TRACK, .track = SAM_BOOT_TRACK, .sector = 1};
    }
}

/* With the ROM */

/* Holds down one key, or none. */
static void hold(sam *board, const char *key)
{
    rt_buttons *buttons = &board->state->buttons;
    *buttons = (rt_buttons){0};
    for (unsigned bit = 0; key && sam_button_names[bit]; bit++)
        if (strcmp(sam_button_names[bit], key) == 0)
            buttons->words[bit / 64] = 1ULL << bit % 64;
}

static void run_holding(sam *board, const char *key, unsigned fields)
{
    hold(board, key);
    while (fields--)
        sam_run_field(board);
}

/* The ROM enables interrupts when it has tested the RAM. A key then takes away its banner, and
 * leaves a cursor. */
static bool start_up(sam *board)
{
    for (unsigned field = 0; !board->state->rest.iff1; field++)
        if (field == LONGEST_RESET_FIELDS || sam_run_field(board))
            return false;
    run_holding(board, NULL, KEY_FIELDS);
    run_holding(board, "space", KEY_FIELDS);
    run_holding(board, NULL, KEY_FIELDS);
    memset(&board->state->memory[(BASIC_VMPR & SAM_PAGE_BITS) * SAM_PAGE_BYTES], 0, SCREEN_BYTES);
    return true;
}

typedef struct lookout {
    sam *board;
    const sam_code *code; /* what is expected to start, if it has a size */
    rt_location dos;      /* the first instruction that ran outside the system's memory */
    bool has_arrived;
} lookout;

/* Stops at the code's entry, or at any code that is neither the system's nor the DOS's. */
static void on_first_sight(void *context, const rt_instruction *instruction)
{
    lookout *out = context;
    const sam_state *state = out->board->state;
    rt_location location = instruction->location;
    bool is_loaded = sam_is_ram(location) && location >= SYSTEM_BYTES;
    if (is_loaded && out->dos == RT_NOWHERE)
        out->dos = location;
    bool is_entry = out->code->size && sam_is_ram(location) && state->cpu.pc == out->code->pc &&
                    (out->code->is_boot_sector || (state->hmpr & SAM_PAGE_BITS) == out->code->hmpr);
    if (is_entry || (is_loaded && location / SAM_PAGE_BYTES != out->dos / SAM_PAGE_BYTES)) {
        out->has_arrived = true;
        sam_stop(out->board, "the program starts");
    }
}

/* True if the program starts within the field, which is then left unfinished. */
static bool run_to_program(const lookout *out)
{
    sam *board = out->board;
    sam_map_screen(board);
    while (board->state->t < SAM_FIELD_CYCLES && !board->machine.stopped[0])
        sam_step(board);
    if (!out->has_arrived)
        sam_end_field(board);
    return out->has_arrived;
}

/* Taps F9, which is BOOT, until the drive starts. If no machine code runs soon after the disk goes
 * quiet, the program is the BASIC that it has loaded, and starts when the loading ended. */
static bool boot_disk(sam *board, rt_heap *heap, const sam_code *code)
{
    sam_state *state = board->state;
    lookout out = {board, code, RT_NOWHERE, false};
    board->machine.observer->context = &out;
    board->machine.observer->on_first_sight = on_first_sight;
    void *loaded = rt_alloc(heap, 1, board->machine.state_size);
    unsigned quiet = 0;
    for (unsigned field = 0; field < LONGEST_BOOT_FIELDS && quiet < QUIET_FIELDS; field++) {
        rt_cycle motor_until = state->drive.motor_until;
        if (!motor_until && field == LONGEST_RESET_FIELDS)
            break;
        hold(board, !motor_until && field / KEY_FIELDS % 2 ? "f9" : NULL);
        if (run_to_program(&out))
            break;
        quiet = motor_until && motor_until == state->drive.motor_until ? quiet + 1 : 0;
        if (quiet == 1)
            memcpy(loaded, state, board->machine.state_size);
    }
    if (quiet == QUIET_FIELDS)
        memcpy(state, loaded, board->machine.state_size);
    board->machine.observer->context = NULL;
    return out.has_arrived || out.dos != RT_NOWHERE;
}

static bool run_rom(sam *board, rt_heap *heap, const rt_media *media, const sam_code *code,
                    rt_error *error)
{
    sam_state *state = board->state;
    rt_heap *scratch = rt_heap_child(heap);
    memcpy(&state->memory[SAM_AT_ROM], media->firmware.parts[0].bytes, SAM_ROM_BYTES);
    board->machine.observer = rt_new_observer(scratch, board->machine.location_count);
    board->is_booting = true;
    state->cpu.fetches = 1;
    state->line = NO_LINE;
    sam_map_memory(board);
    bool boots = sam_is_bootable(&board->disk);
    bool started = boots ? boot_disk(board, scratch, code) : start_up(board);
    board->is_booting = false;
    board->machine.observer = NULL;
    rt_heap_free(scratch);
    if (!boots)
        start_code(board, code);
    return started || RT_FAIL(error, "%s: the firmware (%s) does not %s", media->program.path,
                              media->firmware.title, boots ? "boot it" : "start up");
}

/* Leaves `code` without a size if only the ROM can tell what starts. */
static bool find_code(sam *board, rt_heap *heap, const rt_media *media, sam_code *code,
                      rt_error *error)
{
    if (media->is_raw)
        return place_raw(media, code, error);
    if (!sam_load_disk(heap, &media->program, &board->disk, error))
        return false;
    if (sam_find_code(heap, &board->disk, code, error))
        return true;
    bool is_damaged = code->size, boots = sam_is_bootable(&board->disk);
    if (is_damaged || (boots && board->has_rom))
        return !is_damaged;
    rt_error why = *error;
    return RT_FAIL(error, "%s%s", why.message,
                   boots ? ". Booting it needs the ROM: " SAM_FIRMWARE_CURE
                         : ", and there is no DOS on it for the ROM to boot");
}

/* Makes this moment cycle 0 of field 0, and forgets what was noted on the way to it. */
static void start_counting(sam *board)
{
    sam_state *state = board->state;
    rt_cycle now = sam_time(board);
    state->drive.busy_until -= RT_MIN(state->drive.busy_until, now);
    state->drive.motor_until -= RT_MIN(state->drive.motor_until, now);
    state->field_start = 0 - (rt_cycle)state->t;
    state->unhindered = state->t;
    state->field = state->drawn = 0;
    state->has_own_stack = state->is_past_mark = false;
    hold(board, NULL);
    if (board->has_rom)
        memset(state->by_handler, 0, sizeof state->by_handler);
    memset(board->homes, 0, sizeof board->homes);
}

bool sam_boot(sam *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    sam_code code = {0};
    board->has_rom = media->firmware.parts[0].bytes;
    if (!find_code(board, heap, media, &code, error))
        return false;
    if (!board->has_rom)
        start_code(board, &code);
    else if (!run_rom(board, heap, media, &code, error))
        return false;
    start_counting(board);
    return true;
}
