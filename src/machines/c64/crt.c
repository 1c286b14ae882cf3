/* Reading a CRT file. */
#include "machines/c64/cartridge.h"

#include <string.h>

enum { HEADER_LENGTH = 0x10, HARDWARE = 0x16, EXROM = 0x18, GAME, HEADER_BYTES = 0x40 };
enum { CHIP_LENGTH = 4, CHIP_BANK = 10, CHIP_ADDRESS = 12, CHIP_SIZE = 14, CHIP_HEADER_BYTES = 16 };
enum { CHIP_BYTES = C64_BANK_BYTES / 2, EASYFLASH_BANKS = 64, LARGEST_OCEAN_BANKS = 64 };

static uint32_t big_endian(const uint8_t *bytes, unsigned count)
{
    return count ? big_endian(bytes, count - 1) << 8 | bytes[count - 1] : 0;
}

bool c64_is_crt(const rt_file *file)
{
    static const char signature[] = "C64 CARTRIDGE";
    return strncmp((const char *)file->bytes, signature, strlen(signature)) == 0;
}

/* Copies the chip at `*at` to its place, and moves past it. */
static bool load_chip(const rt_file *file, size_t *at, c64_cartridge *cartridge, uint8_t *contents,
                      rt_error *error)
{
    const uint8_t *chip = &file->bytes[*at];
    uint32_t bank = big_endian(&chip[CHIP_BANK], 2);
    uint32_t address = big_endian(&chip[CHIP_ADDRESS], 2);
    uint32_t size = big_endian(&chip[CHIP_SIZE], 2);
    bool is_high = address >= 0xA000 && cartridge->mapper != C64_OCEAN;
    if (size > file->size - *at - CHIP_HEADER_BYTES)
        return RT_FAIL(error, "%s: truncated: the chip at byte %zu needs %u bytes", file->path, *at,
                       size);
    if (!size || bank >= C64_MOST_BANKS || address < 0x8000 ||
        size > (is_high ? CHIP_BYTES : C64_BANK_BYTES))
        return RT_FAIL(
            error, "%s: the chip at byte %zu, of %u bytes at $%04X in bank %u, fits no cartridge",
            file->path, *at, size, address, bank);
    uint8_t *place = &contents[bank * C64_BANK_BYTES + is_high * CHIP_BYTES];
    /* A smaller chip repeats. */
    for (uint32_t offset = 0; offset == 0 || offset + size <= CHIP_BYTES; offset += size)
        memcpy(place + offset, chip + CHIP_HEADER_BYTES, size);
    while (cartridge->banks <= bank)
        cartridge->banks *= 2;
    *at += RT_MAX(big_endian(&chip[CHIP_LENGTH], 4), CHIP_HEADER_BYTES + size);
    return true;
}

bool c64_load_crt(rt_heap *heap, const rt_file *file, c64_cartridge *cartridge, rt_error *error)
{
    if (file->size < HEADER_BYTES || !c64_is_crt(file))
        return RT_FAIL(error, "%s: not a C64 cartridge: it has no CRT header", file->path);
    int type = (int)big_endian(&file->bytes[HARDWARE], 2);
    if (type != C64_PLAIN && type != C64_OCEAN && type != C64_MAGIC_DESK && type != C64_EASYFLASH &&
        type != C64_GMOD2)
        return RT_FAIL(error,
                       "%s: cartridge type %d is not supported; the types are 8K, 16K, Ultimax, "
                       "Ocean, Magic Desk, EasyFlash and GMod2",
                       file->path, type);
    size_t most = (size_t)C64_MOST_BANKS * C64_BANK_BYTES;
    uint8_t *contents = memset(rt_resize(heap, NULL, most, 1), 0xFF, most);
    *cartridge = (c64_cartridge){type, type == C64_EASYFLASH ? EASYFLASH_BANKS : 1,
                                 !file->bytes[EXROM], !file->bytes[GAME], contents};
    size_t first = RT_MAX(big_endian(&file->bytes[HEADER_LENGTH], 4), HEADER_BYTES);
    size_t at = first;
    while (at + CHIP_HEADER_BYTES <= file->size && memcmp(&file->bytes[at], "CHIP", 4) == 0)
        if (!load_chip(file, &at, cartridge, contents, error))
            return false;
    if (type != C64_PLAIN) {
        cartridge->exrom = type != C64_EASYFLASH;
        cartridge->game =
            type == C64_EASYFLASH || (type == C64_OCEAN && cartridge->banks < LARGEST_OCEAN_BANKS);
    }
    return at != first || RT_FAIL(error, "%s: there is no chip at byte %zu", file->path, first);
}
