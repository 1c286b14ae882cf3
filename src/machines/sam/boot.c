/* From power on to the program's first instruction. */
#include "machines/sam/sam.h"

#include <string.h>

enum { BASIC_LMPR = 0x1F, BASIC_VMPR = 0x7E, BASIC_STACK = 0x4EF6, NO_LINE = 0xFF };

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
    for (uint32_t i = 0; i < code->size; i++)
        state->memory[(code->start + i) % SAM_AT_ROM] = code->bytes[i];
    state->memory[SAM_AT_ROM + Z80_VECTOR] = Z80_EI;
    state->memory[SAM_AT_ROM + Z80_VECTOR + 1] = Z80_RET;
    memcpy(state->clut, palette, sizeof palette);
    state->lmpr = BASIC_LMPR;
    state->hmpr = code->hmpr;
    state->vmpr = BASIC_VMPR;
    state->line = NO_LINE;
    state->cpu = (z80){.pc = code->pc, .sp = BASIC_STACK, .hl = code->pc, .fetches = 1};
    state->rest = (z80_rest){.mode = 1, .iff1 = true, .iff2 = true};
    state->unhindered = state->t = SAM_PULSE_CYCLES;
}

bool sam_boot(sam *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    sam_state *state = board->state;
    sam_code code;
    if (media->is_raw ? !place_raw(media, &code, error)
                      : !sam_load_disk(heap, &media->program, &board->disk, error) ||
                            !sam_find_code(heap, &board->disk, &code, error))
        return false;
    start_code(board, &code);
    state->field_start = 0 - (rt_cycle)state->t;
    return true;
}
