/* What the processor and the VIC-II find at each address: the port, and the PLA's table. */
#include "machines/c64/c64.h"

enum {
    LOW_RAM = 1,
    HIGH_RAM = 2,
    HAS_IO = 4,
    MAP_BITS = 7
}; /* each of the first two, when clear */
enum { PULLED_UP = 0x17, FLOATING = 0xC8 };
enum { LOW_ROM_PAGE = 8, BASIC_PAGE = 10, FREE_PAGE = 12, IO_PAGE = 13, KERNAL_PAGE = 14 };

static void map_pages(c64 *board, unsigned first, unsigned count, rt_location location,
                      const uint8_t *bytes)
{
    const uint8_t *code = location == C64_AT_KERNAL ? board->trapped_kernal : bytes;
    for (unsigned i = 0; i < count; i++) {
        size_t offset = (size_t)i * C64_PAGE_BYTES;
        board->pages[first + i] =
            (c64_page){bytes ? bytes + offset : NULL, code ? code + offset : NULL,
                       location + (rt_location)offset, (uint8_t)first, (uint8_t)count};
    }
}

static void map_ram(c64 *board, unsigned first, unsigned count)
{
    rt_location location = first * C64_PAGE_BYTES;
    map_pages(board, first, count, location,
              board->is_ultimax && first ? NULL : &board->state->ram[location]);
}

static void map_firmware(c64 *board, unsigned first, unsigned count, rt_location location)
{
    map_pages(board, first, count, location, &board->firmware[location - C64_AT_BASIC]);
}

static void map_cartridge(c64 *board, unsigned first, unsigned chip)
{
    uint32_t offset = c64_cartridge_offset(board, chip);
    map_pages(board, first, 2, C64_AT_CARTRIDGE + offset,
              board->state->banking.flash[chip].identifies ? NULL
                                                           : &board->state->cartridge[offset]);
}

static void guard(c64 *board, unsigned address, unsigned bytes, unsigned reason, bool is_on)
{
    uint8_t *guards = &board->guards[address >> 8];
    for (unsigned i = 0; i < bytes >> 8; i++)
        guards[i] = (uint8_t)((guards[i] & ~reason) | (is_on ? reason : 0));
}

static void set_ultimax(c64 *board, bool is_ultimax)
{
    board->is_ultimax = is_ultimax;
    guard(board, C64_PAGE_BYTES, C64_RAM_BYTES - C64_PAGE_BYTES, C64_GUARD_MAP, is_ultimax);
    map_ram(board, 0, is_ultimax ? 1 : LOW_ROM_PAGE);
    if (is_ultimax)
        map_ram(board, 1, LOW_ROM_PAGE - 1);
}

void c64_map_memory(c64 *board)
{
    const c64_banking *banking = &board->state->banking;
    unsigned port = board->state->ram[C64_PORT];
    bool has_both = port & LOW_RAM && port & HIGH_RAM;
    bool is_ultimax = banking->game && !banking->exrom;
    bool was_ultimax = board->is_ultimax;
    if (is_ultimax != was_ultimax || !board->pages[0].read)
        set_ultimax(board, is_ultimax);
    if (is_ultimax || (banking->exrom && has_both))
        map_cartridge(board, LOW_ROM_PAGE, 0);
    else
        map_ram(board, LOW_ROM_PAGE, 2);
    if (!is_ultimax && banking->game && port & HIGH_RAM)
        map_cartridge(board, BASIC_PAGE, 1);
    else if (!banking->game && has_both)
        map_firmware(board, BASIC_PAGE, 2, C64_AT_BASIC);
    else
        map_ram(board, BASIC_PAGE, 2);
    map_ram(board, FREE_PAGE, 1);
    bool has_io = is_ultimax || (port & HAS_IO && port & (LOW_RAM | HIGH_RAM));
    if (has_io)
        map_pages(board, IO_PAGE, 1, C64_AT_IO, NULL);
    else if (port & (banking->game ? HIGH_RAM : LOW_RAM | HIGH_RAM))
        map_firmware(board, IO_PAGE, 1, C64_AT_CHARACTERS);
    else
        map_ram(board, IO_PAGE, 1);
    guard(board, C64_IO, C64_PAGE_BYTES, C64_GUARD_MAP, has_io);
    if (is_ultimax)
        map_cartridge(board, KERNAL_PAGE, 1);
    else if (port & HIGH_RAM)
        map_firmware(board, KERNAL_PAGE, 2, C64_AT_KERNAL);
    else
        map_ram(board, KERNAL_PAGE, 2);
    if (is_ultimax || was_ultimax)
        c64_map_video(board);
}

static void guard_video(c64 *board, bool is_on)
{
    enum { IDLE_PAGE = 0x3F00 };
    guard(board, board->matrix, C64_MATRIX_BYTES, C64_GUARD_MATRIX, is_on);
    guard(board, board->graphics, board->graphics_bytes, C64_GUARD_GRAPHICS, is_on);
    guard(board, board->matrix | IDLE_PAGE, 0x100, C64_GUARD_GRAPHICS, is_on);
}

void c64_map_video(c64 *board)
{
    const c64_state *state = board->state;
    const uint8_t *registers = state->vic.registers;
    unsigned bank = state->vic.bank;
    for (unsigned page = 0; page < 4; page++)
        board->video[page] = &state->ram[bank + page * C64_PAGE_BYTES];
    if (board->is_ultimax)
        board->video[3] = &state->cartridge[c64_cartridge_offset(board, 1) + C64_PAGE_BYTES];
    else if (!(bank & 0x4000))
        board->video[1] = &board->firmware[C64_AT_CHARACTERS - C64_AT_BASIC];
    bool is_bitmap = registers[VIC_CONTROL_1] & VIC_BITMAP;
    guard_video(board, false);
    board->matrix = (uint16_t)(bank | (registers[VIC_MEMORY] & 0xF0U) << 6);
    board->graphics =
        (uint16_t)(bank | (registers[VIC_MEMORY] & (is_bitmap ? 0x08U : 0x0EU)) << 10);
    board->graphics_bytes = is_bitmap ? 0x2000 : 0x800;
    guard_video(board, true);
}

void c64_map_traps(c64 *board)
{
    bool are_set = board->machine.traps.are_set;
    guard(board, 0, C64_RAM_BYTES, C64_GUARD_TRAP, are_set);
    board->last_low_guarded = are_set ? UINT16_MAX : C64_PORT;
}

/* RAM holds what the port reads as. A pin that is an input and not pulled keeps its last level. */
void c64_write_port(c64 *board, uint16_t address, uint8_t value)
{
    c64_state *state = board->state;
    unsigned old = state->ram[C64_PORT];
    uint8_t *direction = &state->ram[C64_PORT_DIRECTION];
    *(address == C64_PORT ? &state->port : direction) = value;
    state->ram[C64_PORT] =
        (uint8_t)((state->port & *direction) | (~*direction & (PULLED_UP | (old & FLOATING))));
    if ((state->ram[C64_PORT] ^ old) & MAP_BITS)
        c64_map_memory(board);
}

uint8_t c64_byte_at(const c64 *board, rt_location location)
{
    if (location < C64_AT_BASIC)
        return location < C64_AT_IO ? board->state->ram[location] : 0;
    if (location < C64_AT_CARTRIDGE)
        return board->firmware[location - C64_AT_BASIC];
    return location < board->machine.location_count
               ? board->state->cartridge[location - C64_AT_CARTRIDGE]
               : 0;
}

uint8_t c64_memory_byte(const c64 *board, uint16_t address)
{
    return c64_byte_at(board, c64_location(board, address));
}

/* As docs/rules.md numbers them. */
static uint32_t bank_at(const c64 *board, uint16_t address)
{
    rt_location location = c64_location(board, address);
    return location < C64_AT_IO           ? 0
           : location < C64_AT_CHARACTERS ? 1
           : location < C64_AT_CARTRIDGE  ? 2
                                          : 3 + (location - C64_AT_CARTRIDGE) / C64_BANK_BYTES;
}

void c64_note_context(const c64 *board, rt_context *context)
{
    m6502_export(&board->state->cpu, &context->registers);
    context->banks[0] = RT_MAX(bank_at(board, C64_LOW_ROM), bank_at(board, C64_BASIC));
    context->banks[1] = bank_at(board, C64_IO);
    context->banks[2] = bank_at(board, C64_KERNAL);
}
