/* The firmware's routines: their names, the traps that lead to the drive, and what Open ROMs
 * lacks. */
#include "machines/c64/c64.h"

#include "core/bytes.h"

enum {
    JUMP_TABLE = 0xFF81,
    STATUS = 0x90,
    VECTORS = 0x0300,
    VECTORS_END = 0x0334,
    IRQ_VECTOR = 0x0314
};
enum { LINE_POINTER = 0xD1, COLOUR_POINTER = 0xF3 };
enum {
    SECOND = 0xFF93,
    TKSA = 0xFF96,
    ACPTR = 0xFFA5,
    CIOUT = 0xFFA8,
    UNTLK = 0xFFAB,
    UNLSN = 0xFFAE,
    LISTEN = 0xFFB1,
    TALK = 0xFFB4
};
enum { POINT_TO_COLOURS = 0xEA24, ORIGINAL_LISTEN = 0xED0C };

static const uint16_t serial_calls[] = {SECOND, TKSA, ACPTR, CIOUT, UNTLK, UNLSN, LISTEN, TALK};

/* From the Programmer's Reference Guide. */
static const char *const jump_table[] = {
    "CINT",   "IOINIT", "RAMTAS", "RESTOR", "VECTOR", "SETMSG", "SECOND", "TKSA",
    "MEMTOP", "MEMBOT", "SCNKEY", "SETTMO", "ACPTR",  "CIOUT",  "UNTLK",  "UNLSN",
    "LISTEN", "TALK",   "READST", "SETLFS", "SETNAM", "OPEN",   "CLOSE",  "CHKIN",
    "CHKOUT", "CLRCHN", "CHRIN",  "CHROUT", "LOAD",   "SAVE",   "SETTIM", "RDTIM",
    "STOP",   "GETIN",  "CLALL",  "UDTIM",  "SCREEN", "PLOT",   "IOBASE"};

/* The other routines that Open ROMs' STATUS.md gives as there, in whole or in part. */
static const uint16_t open_routines[] = {
    0xA533, 0xA68E, 0xA7AE, 0xAB1E, 0xAD9E, 0xB849, 0xB850, 0xB853, 0xB862, 0xB867, 0xB86A, 0xB8FE,
    0xBA28, 0xBA2B, 0xBA8C, 0xBAE2, 0xBAFE, 0xBB0F, 0xBB12, 0xBBA2, 0xBBC7, 0xBBCA, 0xBBD0, 0xBBD4,
    0xBBFC, 0xBC0C, 0xBC0F, 0xBC1B, 0xBC2B, 0xBDCD, 0xBF71, 0xBF78, 0xBFB4, 0xE097, 0xE09A, 0xE0BE,
    0xE394, 0xE3B7, 0xE422, 0xE50A, 0xE50C, 0xE518, 0xE51B, 0xE544, 0xE566, 0xE56C, 0xE5A0, 0xE8EA,
    0xE9FF, 0xEA31, 0xEA7E, 0xEA81, 0xF13E, 0xF142, 0xF157, 0xF1CA, 0xF20E, 0xF250, 0xF291, 0xF32F,
    0xF333, 0xF34A, 0xF49E, 0xF4A5, 0xF5DD, 0xF5ED, 0xF6ED, 0xFCE2, 0xFD15, 0xFD1A, 0xFD30, 0xFD50,
    0xFDA3, 0xFE25, 0xFE2D, 0xFE47, 0xFE66, 0xFF5B,
};

/* Routines that it has under another address. cc65's library uses the first two. */
static const uint16_t stand_ins[][2] = {{0xE5B4, 0xF142}, {0xFEBC, 0xEA81}, {0xEA87, 0xFF9F}};

static uint8_t kernal_byte(const c64 *board, unsigned address)
{
    return board->firmware[C64_AT_KERNAL - C64_AT_BASIC + address % C64_ROM_BYTES];
}

static uint16_t kernal_word(const c64 *board, unsigned address)
{
    return (uint16_t)(kernal_byte(board, address) | kernal_byte(board, address + 1) << 8);
}

static uint16_t ram_word(const c64 *board, unsigned address)
{
    return rt_little_16(&board->state->ram[address]);
}

/* Where an entry of the jump table leads. */
static uint16_t routine_of(const c64 *board, uint16_t entry)
{
    uint16_t target = kernal_word(board, entry + 1U);
    return kernal_byte(board, entry) == M6502_JMP && target >= C64_KERNAL ? target : entry;
}

const char *c64_routine_name(const c64 *board, rt_location location)
{
    if (location - C64_AT_KERNAL >= C64_ROM_BYTES)
        return NULL;
    uint32_t address = location - C64_AT_KERNAL + C64_KERNAL;
    uint32_t entry = address - JUMP_TABLE;
    if (entry % 3 == 0 && entry / 3 < RT_COUNT(jump_table))
        return jump_table[entry / 3];
    return address == kernal_word(board, M6502_IRQ)   ? "KERNAL_IRQ"
           : address == kernal_word(board, M6502_NMI) ? "KERNAL_NMI"
           : address == 0xEA31                        ? "KERNAL_TICK"
           : address == 0xEA81                        ? "KERNAL_IRQ_EXIT"
                                                      : NULL;
}

rt_location c64_handler_entry(const c64 *board, rt_location vector)
{
    bool is_kernals =
        vector == C64_AT_KERNAL + (rt_location)kernal_word(board, M6502_IRQ) % C64_ROM_BYTES;
    return is_kernals ? c64_location(board, ram_word(board, IRQ_VECTOR)) : vector;
}

/* Open ROMs */

static void allow(c64 *board, uint16_t address)
{
    if (address >= C64_KERNAL || address / C64_ROM_BYTES == C64_BASIC / C64_ROM_BYTES)
        board->entries[(address >= C64_KERNAL ? C64_ROM_BYTES : 0) + address % C64_ROM_BYTES] =
            true;
}

void c64_allow_vectors(c64 *board)
{
    for (unsigned address = VECTORS; address < VECTORS_END; address += 2)
        allow(board, ram_word(board, address));
}

void c64_prepare_kernal(c64 *board)
{
    enum { DEFAULT_VECTORS = 0xFD30, DEFAULT_VECTOR_BYTES = 32 };
    memcpy(board->trapped_kernal, &board->firmware[C64_AT_KERNAL - C64_AT_BASIC], C64_ROM_BYTES);
    board->has_open_roms = rt_holds_text(board->firmware, C64_ROM_BYTES, "OPEN ROMS");
    /* Commodore's KERNAL reaches the bus only through these, so the bits can be skipped. */
    for (size_t i = 0; i < RT_COUNT(serial_calls) && routine_of(board, LISTEN) == ORIGINAL_LISTEN;
         i++)
        board->trapped_kernal[routine_of(board, serial_calls[i]) % C64_ROM_BYTES] = M6502_JAM;
    board->checked_from = board->has_open_roms ? C64_BASIC : C64_RAM_BYTES;
    for (size_t i = 0; i < RT_COUNT(open_routines); i++)
        allow(board, open_routines[i]);
    for (size_t i = 0; i < RT_COUNT(jump_table); i++) {
        uint16_t entry = (uint16_t)(JUMP_TABLE + 3 * i);
        allow(board, entry);
        allow(board, routine_of(board, entry));
    }
    for (unsigned i = 0; i < DEFAULT_VECTOR_BYTES; i += 2)
        allow(board, kernal_word(board, DEFAULT_VECTORS + i));
    for (unsigned vector = M6502_NMI; vector <= M6502_IRQ; vector += 2)
        allow(board, kernal_word(board, vector));
}

uint16_t c64_check_entry(c64 *board, uint16_t target)
{
    rt_location offset = c64_location(board, target) - C64_AT_BASIC;
    if (offset >= sizeof board->entries || board->entries[offset] ||
        c64_is_firmware(c64_instruction(board)))
        return target;
    for (size_t i = 0; i < RT_COUNT(stand_ins); i++)
        if (target == stand_ins[i][0])
            return stand_ins[i][1];
    board->state->jammed = target == POINT_TO_COLOURS;
    c64_attend(board);
    if (!board->state->jammed)
        c64_stop(board,
                 "it jumped from $%04X to $%04X, a routine of the original %s that Open ROMs "
                 "lacks; " C64_FIRMWARE_CURE,
                 board->instruction, target, target >= C64_KERNAL ? "KERNAL" : "BASIC");
    return target;
}

/* Its CHKIN sends the number of the file, where the drive needs the secondary address. */
uint8_t c64_meant_channel(const c64 *board, uint8_t sent)
{
    enum {
        OPEN_FILES = 0x98,
        FILE_NUMBERS = 0x259,
        SECONDARY_ADDRESSES = 0x26D,
        MOST_FILES = 10,
        BY_CHKIN = 0xF0
    };
    const uint8_t *ram = board->state->ram;
    for (unsigned i = 0; board->has_open_roms && i < RT_MIN(ram[OPEN_FILES], MOST_FILES); i++)
        if ((ram[FILE_NUMBERS + i] | BY_CHKIN) == sent)
            return ram[SECONDARY_ADDRESSES + i];
    return sent;
}

/* Traps */

static void point_to_colours(c64_state *state)
{
    enum { CYCLES = 16 }; /* as in the original, less its return */
    state->ram[COLOUR_POINTER] = state->ram[LINE_POINTER];
    state->ram[COLOUR_POINTER + 1] = (state->ram[LINE_POINTER + 1] & 3) | C64_COLOURS >> 8;
    state->cpu.a = state->cpu.negative = state->cpu.nonzero = state->ram[COLOUR_POINTER + 1];
    state->now += CYCLES;
}

static uint8_t serve_serial(c64 *board, uint16_t call)
{
    m6502 *cpu = &board->state->cpu;
    switch (call) {
    case ACPTR: {
        uint8_t status = c64_receive_from_drive(board, &cpu->a);
        cpu->nonzero = cpu->a;
        return status;
    }
    case CIOUT:
        return c64_send_to_drive(board, cpu->a);
    case LISTEN:
    case TALK:
        return c64_command_drive(board, (call == LISTEN ? 0x20 : 0x40) | (cpu->a & 0x1F));
    case UNLSN:
    case UNTLK:
        return c64_command_drive(board, call == UNLSN ? 0x3F : 0x5F);
    default:
        return c64_command_drive(board, cpu->a | 0x60);
    }
}

bool c64_serve_trap(c64 *board)
{
    c64_state *state = board->state;
    uint16_t pc = state->cpu.pc;
    size_t i = 0;
    while (i < RT_COUNT(serial_calls) && routine_of(board, serial_calls[i]) != pc)
        i++;
    if (pc < C64_KERNAL || !c64_is_firmware(c64_location(board, pc)))
        return false;
    if (i < RT_COUNT(serial_calls)) {
        uint8_t status = serve_serial(board, serial_calls[i]);
        state->ram[STATUS] |= status;
        /* Some loaders look at N for a drive that is absent. */
        state->cpu.negative = serial_calls[i] == ACPTR ? state->cpu.a : status;
        state->cpu.carry = 0;
        state->cpu.masked = false;
    } else if (board->has_open_roms && pc == POINT_TO_COLOURS) {
        point_to_colours(state);
    } else {
        return false;
    }
    rt_spin_spoil(&board->spin);
    c64_return(board);
    return true;
}
