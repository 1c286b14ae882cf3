/* Cartridges, and getting to their first instruction. */
#include "core/bytes.h"
#include "machines/vectrex/vectrex.h"

#include "machines/marks.h"

#include <string.h>

enum { KIB = 1024, SMALL_BANK = 32 * KIB, LARGE_BANK = 64 * KIB, MOST_BANKS = 4 };
enum { TITLE_AT = 13, TITLE_HEAD = 4, TEXT_END = 0x80 }; /* of the header */
enum { LONGEST_BOOT_SECONDS = 120 };
/* Field 0 is longer by this, so that a wait for the period that the BIOS began ends within it. */
enum { FIRST_WAIT_CYCLES = 256 };
enum { FIRST_STACK = 0xCBEA, PERIOD_KEPT_AT = 0xC83D };

static const char signature[] = "g GCE";

/* The size of a bank in the file. One of 64 KiB or less has two only if the second has a header,
 * for that is the one that the BIOS sees. */
static size_t stride_of(const rt_file *file)
{
    return file->size <= LARGE_BANK && rt_has_text_at(file, SMALL_BANK, signature) ? SMALL_BANK
                                                                                   : LARGE_BANK;
}

static unsigned banks_of(const rt_file *file, size_t stride)
{
    return file->size > 2 * stride ? MOST_BANKS : file->size > stride ? 2 : 1;
}

/* The last bank is the one that starts, so the others need no header. */
bool vectrex_recognises(const rt_file *file)
{
    size_t stride = stride_of(file);
    return rt_starts_with(file, signature) ||
           rt_has_text_at(file, (banks_of(file, stride) - 1) * stride, signature);
}

static void fit_bios(vectrex *board, const rt_file *bios)
{
    /* Where every BIOS sends each interrupt, from SWI3 to NMI, and then where it starts. */
    static const uint8_t vectors[] = {0xCB, 0xF2, 0xCB, 0xF2, 0xCB, 0xF5, 0xCB,
                                      0xF8, 0xCB, 0xFB, 0xCB, 0xFB, 0xF0, 0x00};
    uint8_t *end = &vectrex_state_of(board)->memory[VECTREX_AT_CARTRIDGE];
    board->has_bios = bios->bytes;
    board->slow_bytes = VECTREX_BIOS - VECTREX_VIA + VECTREX_BIOS_BYTES - (uint32_t)bios->size;
    if (bios->bytes)
        memcpy(end - bios->size, bios->bytes, bios->size);
    else
        memcpy(end - sizeof vectors, vectors, sizeof vectors);
}

static bool check_media(const rt_media *media, rt_error *error)
{
    const rt_file *file = &media->program;
    if (media->is_raw &&
        (!file->size || (uint64_t)media->load_address + file->size > VECTREX_CARTRIDGE_BYTES))
        return RT_FAIL(error, "%s: at $%04X it does not fit in a cartridge, which ends at $BFFF",
                       file->path, media->load_address);
    if (file->size > (size_t)MOST_BANKS * LARGE_BANK)
        return RT_FAIL(error, "%s: a Vectrex cartridge has at most 256 KiB, in four banks",
                       file->path);
    return media->is_raw || vectrex_recognises(file) ||
           RT_FAIL(error,
                   "%s: a Vectrex cartridge starts with `%s`; for a plain binary, give --load",
                   file->path, signature);
}

vectrex *vectrex_load(rt_heap *heap, const rt_media *media, rt_error *error)
{
    const rt_file *file = &media->program;
    if (!check_media(media, error))
        return NULL;
    size_t stride = media->is_raw ? LARGE_BANK : stride_of(file);
    size_t start = media->is_raw ? media->load_address : 0;
    unsigned banks = banks_of(file, stride);
    rt_location locations = VECTREX_AT_CARTRIDGE + banks * VECTREX_CARTRIDGE_BYTES;
    size_t bytes = (size_t)locations + M6809_LONGEST_BYTES;
    vectrex *board = rt_alloc(heap, 1, sizeof(vectrex) + sizeof(vectrex_state) + bytes);
    uint8_t *memory = vectrex_state_of(board)->memory;
    board->machine.location_count = locations;
    board->banks = banks;
    board->bank_bytes =
        (uint32_t)RT_MIN(RT_MIN(stride, start + file->size), VECTREX_CARTRIDGE_BYTES);
    memset(&memory[VECTREX_AT_VIA], 0xFF, bytes - VECTREX_AT_VIA);
    for (size_t bank = 0; bank * stride < file->size; bank++)
        memcpy(&memory[VECTREX_AT_CARTRIDGE + bank * VECTREX_CARTRIDGE_BYTES + start],
               file->bytes + bank * stride,
               RT_MIN(file->size - bank * stride, (size_t)board->bank_bytes));
    fit_bios(board, &media->firmware.parts[0]);
    return board;
}

/* The code follows the title: lines of a size, a place and a text, and then a zero. */
static uint32_t entry_of(const vectrex *board)
{
    const uint8_t *bytes = vectrex_bytes(board, 0);
    uint32_t at = TITLE_AT;
    while (at < board->bank_bytes && bytes[at]) {
        for (at += TITLE_HEAD; at < board->bank_bytes && !(bytes[at] & TEXT_END);)
            at++;
        at++;
    }
    return at + 1;
}

/* Leaves the processor and the VIA as a BIOS does. */
static void start_bare(vectrex *board, uint16_t entry)
{
    static const uint8_t writes[][2] = {{VIA_DDR_B, 0x9F},
                                        {VIA_DDR_A, 0xFF},
                                        {VIA_PORT_B, 0x01},
                                        {VIA_ACR, 0x98},
                                        {VIA_T1_LOW, 0x7F},
                                        {VIA_PCR, 0xCC},
                                        {VIA_T2_LOW, VECTREX_FIELD_CYCLES & 0xFF},
                                        {VIA_T2_HIGH, VECTREX_FIELD_CYCLES >> 8}};
    vectrex_state *state = vectrex_state_of(board);
    for (size_t i = 0; i < RT_COUNT(writes); i++) {
        state->now += VIA_SHIFT_CYCLES;
        vectrex_write_slowly(board, VECTREX_VIA + writes[i][0], writes[i][1]);
    }
    state->memory[PERIOD_KEPT_AT - VECTREX_RAM] = VECTREX_FIELD_CYCLES & 0xFF;
    state->memory[PERIOD_KEPT_AT - VECTREX_RAM + 1] = VECTREX_FIELD_CYCLES >> 8;
    state->cpu.pc = entry;
    state->cpu.s = FIRST_STACK;
    state->cpu.dp = VECTREX_VIA >> 8;
}

/* The title screens are run, unobserved, for games take over what they leave in the RAM. */
static bool run_bios(vectrex *board, const rt_media *media, rt_error *error)
{
    vectrex_state *state = vectrex_state_of(board);
    state->cpu.pc = rt_big_16(vectrex_bytes(board, M6809_RESET));
    board->is_booting = true;
    while (state->cpu.pc >= VECTREX_CARTRIDGE_BYTES && !board->machine.stopped[0] &&
           state->now < (rt_cycle)LONGEST_BOOT_SECONDS * VECTREX_HZ) {
        state->field_end = state->now + VECTREX_FIELD_CYCLES;
        vectrex_step(board);
    }
    board->is_booting = false;
    return state->cpu.pc < VECTREX_CARTRIDGE_BYTES ||
           RT_FAIL(error,
                   "%s: the BIOS did not start it; it looks for `%s`, a space, a year and "
                   "$80 at the start",
                   media->program.path, signature);
}

bool vectrex_boot(vectrex *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    vectrex_state *state = vectrex_state_of(board);
    rt_heap *scratch = rt_heap_child(heap);
    uint32_t entry = media->is_raw ? media->load_address : entry_of(board);
    bool has_started =
        entry < board->bank_bytes ||
        RT_FAIL(error, "%s: the cartridge ends before its header does", media->program.path);
    board->machine.observer = rt_new_observer(scratch, board->machine.location_count);
    board->machine.shortcuts = true;
    m6809_set_flags(&state->cpu, M6809_IRQ_MASK | M6809_FIRQ_MASK);
    if (has_started && board->has_bios && !media->is_raw)
        has_started = run_bios(board, media, error);
    else
        start_bare(board, (uint16_t)entry);
    board->machine.observer = NULL;
    rt_heap_free(scratch);
    state->field_start = state->now;
    state->field_end = state->now + VECTREX_FIELD_CYCLES + FIRST_WAIT_CYCLES;
    state->was_ended = false;
    return has_started;
}
