/* Reading a CRT file. */
#include "machines/c64/cartridge.h"

#include "core/bytes.h"

enum { HEADER_LENGTH = 0x10, HARDWARE = 0x16, EXROM = 0x18, GAME, HEADER_BYTES = 0x40 };
enum { CHIP_LENGTH = 4, CHIP_BANK = 10, CHIP_ADDRESS = 12, CHIP_SIZE = 14, CHIP_HEADER_BYTES = 16 };
enum { CHIP_BYTES = C64_BANK_BYTES / 2, EASYFLASH_BANKS = 64, LARGEST_OCEAN_BANKS = 64 };

static const char signature[] = "C64 CARTRIDGE";

bool c64_is_crt(const rt_file *file)
{
    return rt_starts_with(file, signature) || rt_has_extension(file, ".crt");
}

static bool is_blank(const uint8_t *chip)
{
    return *chip == 0xFF && memcmp(chip, chip + 1, CHIP_BYTES - 1) == 0;
}

/* Copies the chip at `*at` to its place, and moves past it. */
static bool load_chip(const rt_file *file, size_t *at, c64_cartridge *cartridge, uint8_t *contents,
                      rt_error *error)
{
    const uint8_t *chip = &file->bytes[*at];
    uint32_t bank = rt_big_16(&chip[CHIP_BANK]);
    uint32_t address = rt_big_16(&chip[CHIP_ADDRESS]);
    uint32_t size = rt_big_16(&chip[CHIP_SIZE]);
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
    /* A smaller chip repeats, but not over one that came before it for the lower half. */
    uint32_t first =
        address % CHIP_BYTES + size <= CHIP_BYTES && !is_blank(place) ? address % CHIP_BYTES : 0;
    for (uint32_t offset = first; offset == first || offset + size <= CHIP_BYTES; offset += size)
        memcpy(place + offset, chip + CHIP_HEADER_BYTES, size);
    while (cartridge->banks <= bank)
        cartridge->banks *= 2;
    /* Where the packet's length and the chip's size disagree, the next packet decides. */
    *at += CHIP_HEADER_BYTES + size;
    if (!rt_has_text_at(file, *at, "CHIP"))
        *at += RT_MAX(rt_big_32(&chip[CHIP_LENGTH]), CHIP_HEADER_BYTES + size) -
               (CHIP_HEADER_BYTES + size);
    return true;
}

bool c64_load_crt(rt_heap *heap, const rt_file *file, c64_cartridge *cartridge, rt_error *error)
{
    if (file->size < HEADER_BYTES || !rt_starts_with(file, signature))
        return RT_FAIL(error, "%s: not a C64 cartridge: it has no CRT header", file->path);
    int type = rt_big_16(&file->bytes[HARDWARE]);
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
    size_t first = RT_MAX(rt_big_32(&file->bytes[HEADER_LENGTH]), HEADER_BYTES);
    size_t at = first;
    while (at + CHIP_HEADER_BYTES <= file->size && rt_has_text_at(file, at, "CHIP"))
        if (!load_chip(file, &at, cartridge, contents, error))
            return false;
    if (at != first && at < file->size && rt_holds_text(&file->bytes[at], file->size - at, "CHIP"))
        return RT_FAIL(error, "%s: truncated or damaged: the chips break off at byte %zu",
                       file->path, at);
    if (type != C64_PLAIN) {
        cartridge->exrom = type != C64_EASYFLASH;
        cartridge->game =
            type == C64_EASYFLASH || (type == C64_OCEAN && cartridge->banks < LARGEST_OCEAN_BANKS);
    }
    return at != first || RT_FAIL(error, "%s: there is no chip at byte %zu", file->path, first);
}
