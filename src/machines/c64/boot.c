/* From power-on to the program's first instruction: the firmware starts up, the program is put in
 * memory, and RUN is typed. */
#include "core/bytes.h"
#include "machines/c64/c64.h"

#include "machines/marks.h"

#include <string.h>

/* The firmware's variables. */
enum {
    PROGRAM_END = 0x2D,
    MESSAGES = 0x9D,
    LOAD_END = 0xAE,
    DEVICE = 0xBA,
    CURSOR_OFF = 0xCC,
    KEYS = 0x277,
    IRQ_PAGE = 0x315
};
enum {
    DIRECT_MODE = 0x80,
    VECTORS = 0x300,
    VECTORS_END = 0x334,
    SCREEN = 0x400,
    BASIC_TEXT = 0x801,
    SYS_TOKEN = 0x9E
};
enum { LONGEST_BOOT_FIELDS = 3000, LONGEST_RUN_FIELDS = 30 };

bool c64_recognises(const rt_file *file)
{
    bool has_sys_line =
        file->size > 7 && rt_little_16(file->bytes) == BASIC_TEXT && file->bytes[6] == SYS_TOKEN;
    return has_sys_line || rt_has_extension(file, ".prg") || c64_is_crt(file) ||
           c64_is_for_drive(file);
}

static bool is_waiting_for_keys(const c64 *board)
{
    const c64_state *state = board->state;
    return c64_is_firmware(c64_location(board, state->cpu.pc)) &&
           state->ram[MESSAGES] & DIRECT_MODE && !state->ram[CURSOR_OFF] &&
           !state->ram[C64_KEY_COUNT];
}

bool c64_is_at_prompt(const c64 *board)
{
    const c64_state *state = board->state;
    return is_waiting_for_keys(board) && state->ram[IRQ_PAGE] >= C64_KERNAL >> 8 &&
           !state->cpu.masked;
}

static void power_on(c64 *board)
{
    c64_state *state = board->state;
    uint32_t clock_hz = board->machine.model->clock_hz;
    /* The clock starts a frame in, so that no time near the start is below zero. */
    state->now = state->frame_start = state->vic.line_start = c64_field_cycles(board);
    state->nmi_since = RT_NEVER;
    state->verdict = -1;
    /* As many RAM chips come up. */
    for (unsigned address = 0; address < C64_RAM_BYTES; address++)
        state->ram[address] = ((address + 2) >> 2 ^ address >> 14) & 1 ? 0xFF : 0;
    for (unsigned chip = 0; chip < 2; chip++)
        cia_start(&state->cias[chip], board->has_old_cias, clock_hz,
                  board->timing.lines == VIC_MOST_LINES ? 50 : 60);
    sid_start(&state->sid);
    c64_start_drive(&state->drive);
    rt_watch_start(&state->watch);
    rt_slots_clear(&state->slots);
    c64_schedule(board, C64_SLOT_FIELD,
                 state->now + (rt_cycle)board->timing.blank_line * board->timing.cycles);
    c64_schedule(board, C64_SLOT_RASTER, state->now + 1);
    vic_start(board);
    state->banking.exrom = board->cartridge.exrom;
    state->banking.game = board->cartridge.game;
    state->ram[C64_PORT] = 0;
    c64_write_port(board, C64_PORT_DIRECTION, 0);
    c64_map_video(board);
    vic_run(board, state->now);
    vic_foresee_steal(board);
    state->cpu = (m6502){.pc = (uint16_t)(c64_memory_byte(board, M6502_RESET) |
                                          c64_memory_byte(board, M6502_RESET + 1) << 8),
                         .sp = 0xFD,
                         .nonzero = 1,
                         .masked = true};
}

/* The firmware has routines of its own in the lowest pages. */
static bool runs_program(const c64 *board, uint32_t lowest)
{
    uint16_t pc = board->state->cpu.pc;
    enum { READ_CHARACTER = 0x73, READ_CHARACTER_BYTES = 0x18 };
    return pc >= lowest && (unsigned)pc - READ_CHARACTER >= READ_CHARACTER_BYTES &&
           !c64_is_firmware(c64_location(board, pc));
}

/* Runs until the program starts, or `fields` have passed, or the prompt wants more if `to_prompt`.
 * True in the first case. */
static bool run_firmware(c64 *board, uint32_t lowest, unsigned fields, bool to_prompt)
{
    c64_state *state = board->state;
    while (!runs_program(board, lowest) && !board->machine.stopped[0]) {
        state->field_over = false;
        /* With nothing loaded yet, there is no first instruction to stop at. */
        if (lowest == C64_RAM_BYTES)
            c64_run_processor(board);
        else
            c64_run_instruction(board);
        if (state->field_over && (!--fields || (to_prompt && is_waiting_for_keys(board))))
            return false;
    }
    return true;
}

static void type(c64 *board, const char *keys)
{
    memcpy(&board->state->ram[KEYS], keys, strlen(keys));
    board->state->ram[C64_KEY_COUNT] = (uint8_t)strlen(keys);
}

static void place(c64 *board, uint32_t start, const uint8_t *bytes, size_t size)
{
    uint8_t *ram = board->state->ram;
    memcpy(&ram[start], bytes, size);
    ram[LOAD_END] = (uint8_t)(start + size);
    ram[LOAD_END + 1] = (uint8_t)((start + size) >> 8);
    if (start <= BASIC_TEXT)
        memcpy(&ram[PROGRAM_END], &ram[LOAD_END], 2);
    ram[DEVICE] = C64_DRIVE;
}

static bool starts_with_sys(const c64 *board)
{
    const char *line = (const char *)&board->state->ram[BASIC_TEXT + 4];
    return memchr(line, SYS_TOKEN, 80);
}

static void start_program(c64 *board, rt_heap *heap, uint32_t start, const c64_file *file,
                          bool is_raw)
{
    size_t header = is_raw ? 0 : 2;
    size_t size = file->size - header;
    uint32_t lowest = RT_MIN(start, SCREEN);
    /* A program that loads over the stack or the vectors takes over as it is loaded. */
    board->loads_low = start < SCREEN && !is_raw;
    if (board->loads_low) {
        type(board, "LOAD\"*\",8");
        run_firmware(board, lowest, LONGEST_BOOT_FIELDS, true);
        type(board, ",1\r");
        if (run_firmware(board, lowest, LONGEST_BOOT_FIELDS, true))
            return;
    }
    /* What is typed goes through the screen, so what loads there is put back afterwards. */
    uint8_t *ram = board->state->ram;
    uint8_t *screen =
        memcpy(RT_NEW(heap, uint8_t, C64_MATRIX_BYTES), &ram[SCREEN], C64_MATRIX_BYTES);
    place(board, start, file->bytes + header, size);
    memcpy(&ram[SCREEN], screen, C64_MATRIX_BYTES);

    bool is_basic = !is_raw && start <= BASIC_TEXT &&
                    (start + size > BASIC_TEXT || (start < VECTORS_END && start + size > VECTORS));
    type(board, is_basic ? "RUN\r" : rt_format(heap, "SYS%u\r", start));
    if (!is_basic || board->loads_low || starts_with_sys(board))
        run_firmware(board, lowest, LONGEST_RUN_FIELDS, false);
    for (uint32_t address = RT_MAX(start, SCREEN);
         address < RT_MIN(start + size, SCREEN + C64_MATRIX_BYTES); address++)
        ram[address] = file->bytes[header + address - start];
}

static bool boot_disk(c64 *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    const char *path = media->program.path;
    const c64_file *file = board->disk.files.items;
    for (size_t left = board->disk.files.count;
         !left || file->kind != 'P' || (!file->size && board->disk.blocks); file++, left--)
        if (!left)
            return RT_FAIL(error, "%s: there is no program on it", path);
    if (file->size < (media->is_raw ? 1 : 3))
        return RT_FAIL(error, "%s: truncated: a program is a load address and at least one byte",
                       path);
    uint32_t start = media->is_raw ? media->load_address : rt_little_16(file->bytes);
    size_t size = file->size - (media->is_raw ? 0 : 2);
    /* One that starts itself as it loads may never get to the end of its chain. */
    if (file->bad_link && start >= SCREEN)
        return RT_FAIL(error, "%s: damaged: its first program cannot go on at track %u, sector %u",
                       path, file->bad_link[0], file->bad_link[1]);
    if (start < 2 || start > C64_RAM_BYTES || size > C64_RAM_BYTES - start)
        return RT_FAIL(error, "%s: %zu bytes at $%04X do not fit in the C64's RAM", path, size,
                       start);
    run_firmware(board, C64_RAM_BYTES, LONGEST_BOOT_FIELDS, true);
    if (!is_waiting_for_keys(board))
        return RT_FAIL(error, "the firmware (%s) does not start up to BASIC's prompt",
                       media->firmware.title);
    start_program(board, heap, start, file, media->is_raw);
    return true;
}

bool c64_boot(c64 *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    c64_state *state = board->state;
    rt_heap *scratch = rt_heap_child(heap);
    board->machine.observer = rt_new_observer(scratch, board->machine.location_count);
    uint32_t checked_from = board->checked_from;
    board->checked_from = C64_RAM_BYTES;
    power_on(board);
    bool started =
        board->cartridge.mapper == C64_NO_CARTRIDGE
            ? boot_disk(board, scratch, media, error)
            : run_firmware(board, C64_LOW_ROM, LONGEST_RUN_FIELDS, false) ||
                  RT_FAIL(error,
                          "%s: the cartridge does not start itself: it has no `CBM80` at $8004",
                          media->program.path);

    rt_heap_free(scratch);
    board->checked_from = checked_from;
    c64_allow_vectors(board);
    c64_start_rules(board);
    state->origin = state->now;
    state->display_on = state->vic.was_open = true;
    return started &&
           (!board->machine.stopped[0] || RT_FAIL(error, "%s: before its first instruction, %s",
                                                  media->program.path, board->machine.stopped));
}
