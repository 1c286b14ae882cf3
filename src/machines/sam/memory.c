/* Paging, and memory as rules and traces see it. */
#include "machines/sam/sam.h"

static void map_section(sam *board, unsigned section, unsigned page, bool is_protected)
{
    page = page < board->pages ? page : SAM_EMPTY_PAGE;
    bool takes_writes = sam_is_ram(page * SAM_PAGE_BYTES) && !is_protected;
    board->sections.read[section] = (page - section) * SAM_PAGE_BYTES;
    board->sections.write[section] =
        ((takes_writes ? page : SAM_SPOIL_PAGE) - section) * SAM_PAGE_BYTES;
    board->sections.waits[section] = page < SAM_RAM_PAGES ? SAM_EIGHTS : 0;
}

void sam_map_memory(sam *board)
{
    const sam_state *state = board->state;
    board->missing_rom_bytes = board->has_rom ? 0 : SAM_ROM_BYTES;
    unsigned low = state->lmpr;
    unsigned high = state->hmpr;
    unsigned last = high & SAM_EXTERNAL ? SAM_EXTERNAL_PAGE + (unsigned)state->hepr
                                        : (high + 1) & SAM_PAGE_BITS;
    map_section(board, 0, low & SAM_RAM_0 ? low & SAM_PAGE_BITS : SAM_ROM_PAGE, low & SAM_PROTECT);
    map_section(board, 1, (low + 1) & SAM_PAGE_BITS, false);
    map_section(board, 2,
                high & SAM_EXTERNAL ? SAM_EXTERNAL_PAGE + (unsigned)state->lepr
                                    : high & SAM_PAGE_BITS,
                false);
    map_section(board, 3, low & SAM_ROM_1 ? SAM_ROM_PAGE + 1 : last, false);
}

void sam_note_write(sam *board, uint16_t address, rt_location location, uint8_t value)
{
    sam_state *state = board->state;
    bool changes = state->memory[location] != value;
    if (rt_may_be_trapped(&board->machine.traps, address))
        rt_spring_trap(&board->machine.traps, &board->spin, board->instruction, address, value);
    if (board->filter[location % SAM_FILTER_BYTES])
        sam_check_access(board, location, true);
    if (state->in_handler) {
        state->by_handler[location / 8] |= 1U << location % 8;
        sam_level *level = &state->rules.levels[state->watch.depth];
        if (level->is_repeat && changes)
            level->has_effect |=
                sam_location(board, (uint16_t)state->watch.return_stack) - location >
                SAM_PUSH_REACH;
    }
    if (sam_is_near_beam(board, location, state->t))
        sam_note_screen_write(board, location, value);
}

void sam_report_missing_rom(sam *board, uint16_t address)
{
    rt_spin_spoil(&board->spin);
    rt_fault *fault = rt_machine_fault(sam_settle(board), RT_RULE_UNINITIALISED_READ, RT_WARNING,
                                       sam_instruction(board));
    if (!fault)
        return;
    fault->cause = "no-rom";
    rt_describe_fault(
        fault, "If it means to, " SAM_FIRMWARE_CURE ".",
        "This read $%04X in the ROM, and there is none, so what it got is not what a SAM gives.",
        address);
}

static rt_cell peek(void *machine, uint32_t address)
{
    const sam *board = machine;
    if (address >= Z80_PORTS)
        return sam_peek_port(board, (uint16_t)address);
    rt_location location = sam_location(board, (uint16_t)address);
    return (rt_cell){.location = location,
                     .value = board->state->memory[location],
                     .is_ram = sam_is_ram(location),
                     .input = sam_handler_wrote(board->state, location) ? RT_INPUT_HANDLER : 0,
                     .window = address < 2 * SAM_PAGE_BYTES ? 1 : 2};
}

void sam_start_trace(sam *board, rt_trace *trace)
{
    rt_start_trace(trace, &z80_cpu, board, peek);
    z80_export(&board->state->cpu, &board->state->rest, &trace->registers);
}

z80_decoded sam_decode(const sam *board, uint16_t address)
{
    uint8_t bytes[Z80_LONGEST_BYTES];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = sam_memory_byte(board, (uint16_t)(address + i));
    return z80_decode(bytes, address);
}

void sam_note_context(const sam *board, rt_context *context)
{
    *context = (rt_context){.banks = {sam_location(board, 0) / SAM_PAGE_BYTES,
                                      sam_location(board, 2 * SAM_PAGE_BYTES) / SAM_PAGE_BYTES}};
    /* With the ROM low, it is the page above it that LMPR chooses. */
    if (context->banks[0] == SAM_ROM_PAGE)
        context->banks[0] += board->state->lmpr & SAM_PAGE_BITS;
    z80_export(&board->state->cpu, &board->state->rest, &context->registers);
}
