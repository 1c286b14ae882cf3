/* Cartridges' banks, flash memory and EEPROM. */
#include "machines/c64/c64.h"

#include <string.h>

enum { SECOND_PAGE = 0xDF00 };
enum { DESK_OFF = 0x80 };
enum { EASY_CONTROL = 2, EASY_GAME = 1, EASY_EXROM = 2, EASY_SETS_GAME = 4, EASY_BANK = 0x3F };
enum {
    GMOD_DATA = 0x10,
    GMOD_CLOCK = 0x20,
    GMOD_SELECT = 0x40,
    GMOD_FLASH = 0x80,
    GMOD_OUTPUT = 0x80
};

uint32_t c64_cartridge_offset(const c64 *board, unsigned chip)
{
    const c64_cartridge *cartridge = &board->cartridge;
    return (board->state->banking.bank & (cartridge->banks - 1)) * C64_BANK_BYTES +
           (cartridge->mapper == C64_OCEAN ? 0 : chip * C64_ROM_BYTES);
}

/* Flash */

enum { READY, UNLOCKING, UNLOCKED, PROGRAMS, ERASE_READY, ERASE_UNLOCKING, ERASE_UNLOCKED };
enum {
    IDENTIFY = 0x90,
    PROGRAM = 0xA0,
    ERASE = 0x80,
    ERASE_CHIP = 0x10,
    ERASE_SECTOR = 0x30,
    RESET = 0xF0
};
enum { MAKER = 0x01, DEVICE = 0xA4, SECTOR_BANKS = 8 };

static void erase(c64 *board, unsigned chip, unsigned first, unsigned count)
{
    for (unsigned bank = first; bank < first + count; bank++)
        memset(&board->state->cartridge[bank * C64_BANK_BYTES + chip * C64_ROM_BYTES], 0xFF,
               C64_ROM_BYTES);
}

static void write_flash(c64 *board, unsigned chip, unsigned offset, uint8_t value)
{
    c64_banking *banking = &board->state->banking;
    c64_flash *flash = &banking->flash[chip];
    unsigned step = flash->step;
    bool is_first =
        (step == READY || step == ERASE_READY) && offset % 0x800 == 0x555 && value == 0xAA;
    bool is_second =
        (step == UNLOCKING || step == ERASE_UNLOCKING) && offset % 0x800 == 0x2AA && value == 0x55;
    flash->step = is_first || is_second ? step + 1
                  : step != UNLOCKED    ? READY
                  : value == PROGRAM    ? PROGRAMS
                  : value == ERASE      ? ERASE_READY
                                        : READY;
    if (step == PROGRAMS)
        board->state->cartridge[c64_cartridge_offset(board, chip) + offset] &= value;
    else if (step == ERASE_UNLOCKED && value == ERASE_CHIP)
        erase(board, chip, 0, EASY_BANK + 1);
    else if (step == ERASE_UNLOCKED && value == ERASE_SECTOR)
        erase(board, chip, banking->bank / SECTOR_BANKS * SECTOR_BANKS, SECTOR_BANKS);
    else if (value == RESET || (step == UNLOCKED && value == IDENTIFY))
        flash->identifies = value == IDENTIFY;
}

/* The EEPROM, as 1,024 words. A command is a start bit, two bits of operation, and an address. */

enum { COMMAND_BITS = 13, WORD_BITS = 16, WORDS = C64_EEPROM_BYTES / 2 };
enum { SPECIAL, WRITE_WORD, READ_WORDS, ERASE_WORD };
enum { FORBID, WRITE_ALL, ERASE_ALL, PERMIT };

static void store_words(c64_eeprom *eeprom, unsigned first, unsigned count, unsigned word)
{
    for (unsigned i = 2 * first; eeprom->is_writable && i < 2 * (first + count); i++)
        eeprom->bytes[i] = (uint8_t)(i % 2 ? word : word >> 8);
}

static void clock_eeprom(c64_eeprom *eeprom, bool bit)
{
    if (!eeprom->count && !bit)
        return;
    if (++eeprom->count <= COMMAND_BITS + WORD_BITS)
        eeprom->shifted = eeprom->shifted << 1 | bit;
    if (eeprom->count < COMMAND_BITS)
        return;
    unsigned data_bits = eeprom->count - COMMAND_BITS;
    unsigned command = eeprom->shifted >> RT_MIN(data_bits, WORD_BITS);
    unsigned address = command % WORDS;
    unsigned operation = command / WORDS % 4;
    unsigned special = operation == SPECIAL ? address >> 8 : UINT8_MAX;
    if (operation == READ_WORDS) {
        unsigned index = (address * WORD_BITS + data_bits - 1) % (WORDS * WORD_BITS);
        eeprom->output = data_bits && eeprom->bytes[index / 8] << index % 8 & 0x80;
    } else if (special == FORBID || special == PERMIT) {
        eeprom->is_writable = special == PERMIT;
    } else if (data_bits == (operation == ERASE_WORD || special == ERASE_ALL ? 0 : WORD_BITS)) {
        store_words(eeprom, operation ? address : 0, operation ? 1 : WORDS,
                    data_bits ? eeprom->shifted : 0xFFFF);
    }
}

static void write_gmod2(c64 *board, uint8_t value)
{
    c64_banking *banking = &board->state->banking;
    c64_eeprom *eeprom = &banking->eeprom;
    if (value & GMOD_FLASH && value & GMOD_SELECT)
        c64_stop(board,
                 "it set its GMod2 cartridge's flash memory to be written, which is not modelled");
    banking->bank = value & (GMOD_SELECT - 1);
    banking->exrom = !(value & GMOD_SELECT);
    if (!(value & GMOD_SELECT)) {
        eeprom->count = eeprom->shifted = 0;
        eeprom->output = true;
    } else if (value & GMOD_CLOCK && !eeprom->clock) {
        clock_eeprom(eeprom, value & GMOD_DATA);
    }
    eeprom->clock = value & GMOD_CLOCK;
}

/* The bus */

static bool is_expansion(uint16_t address)
{
    return address >= C64_EXPANSION && address < C64_KERNAL;
}

uint8_t c64_read_cartridge(c64 *board, uint16_t address)
{
    const c64_banking *banking = &board->state->banking;
    c64_mapper mapper = board->cartridge.mapper;
    if (c64_location(board, address) >= C64_AT_CARTRIDGE)
        return address % 256 == 0 ? MAKER : address % 256 == 1 ? DEVICE : 0;
    if (is_expansion(address) && address >= SECOND_PAGE && mapper == C64_EASYFLASH)
        return banking->ram[address - SECOND_PAGE];
    if (is_expansion(address) && address < SECOND_PAGE && mapper == C64_GMOD2 && !banking->exrom)
        return (vic_bus_value(board) & ~GMOD_OUTPUT) | (banking->eeprom.output ? GMOD_OUTPUT : 0);
    return vic_bus_value(board);
}

static void write_easyflash(c64 *board, uint16_t address, uint8_t value)
{
    c64_banking *banking = &board->state->banking;
    if (c64_location(board, address) >= C64_AT_CARTRIDGE) {
        write_flash(board, address >= C64_KERNAL, address % C64_ROM_BYTES, value);
    } else if (is_expansion(address) && address >= SECOND_PAGE) {
        banking->ram[address - SECOND_PAGE] = value;
    } else if (is_expansion(address) && address & EASY_CONTROL) {
        banking->game = value & EASY_GAME || !(value & EASY_SETS_GAME);
        banking->exrom = value & EASY_EXROM;
    } else if (is_expansion(address)) {
        banking->bank = value & EASY_BANK;
    }
}

void c64_write_cartridge(c64 *board, uint16_t address, uint8_t value)
{
    c64_banking *banking = &board->state->banking;
    c64_mapper mapper = board->cartridge.mapper;
    if (mapper <= C64_PLAIN || (mapper != C64_EASYFLASH && address >> 8 != C64_EXPANSION >> 8))
        return;
    if (mapper == C64_EASYFLASH) {
        write_easyflash(board, address, value);
    } else if (mapper == C64_GMOD2) {
        write_gmod2(board, value);
    } else {
        banking->bank = value & ~DESK_OFF;
        banking->exrom = mapper == C64_OCEAN || !(value & DESK_OFF);
    }
    c64_map_memory(board);
}
