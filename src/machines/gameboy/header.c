/* Reading a ROM's header. */
#include "machines/gameboy/cartridge.h"
#include "machines/gameboy/registers.h"

#include "core/bytes.h"

enum { SMALLEST_ROM = 2 * GB_ROM_BANK_BYTES, LARGEST_ROM_CODE = 8, MBC2_RAM_BYTES = 512 };

typedef struct cartridge_type {
    uint8_t first, last;
    gb_mapper_kind mapper;
    const char *name;
} cartridge_type;

static const cartridge_type types[] = {
    {0x00, 0x00, GB_NO_MAPPER, "ROM"},     {0x01, 0x03, GB_MBC1, "MBC1"},
    {0x05, 0x06, GB_MBC2, "MBC2"},         {0x08, 0x09, GB_NO_MAPPER, "ROM"},
    {0x0B, 0x0D, GB_UNSUPPORTED, "MMM01"}, {0x0F, 0x13, GB_MBC3, "MBC3"},
    {0x19, 0x1E, GB_MBC5, "MBC5"},         {0x20, 0x20, GB_UNSUPPORTED, "MBC6"},
    {0x22, 0x22, GB_UNSUPPORTED, "MBC7"},  {0xFC, 0xFC, GB_UNSUPPORTED, "Pocket Camera"},
    {0xFD, 0xFD, GB_UNSUPPORTED, "TAMA5"}, {0xFE, 0xFE, GB_UNSUPPORTED, "HuC3"},
    {0xFF, 0xFF, GB_UNSUPPORTED, "HuC1"},  {0x00, 0xFF, GB_UNSUPPORTED, "unknown"},
};

static const char logo_start[] = "\xCE\xED\x66\x66";

/* The start of the logo, or a good checksum: tools write one before the other. */
static bool has_header(const rt_file *file)
{
    if (file->size < GB_HEADER_END)
        return false;
    uint8_t sum = 0;
    for (size_t i = GB_HEADER_TITLE; i < GB_HEADER_CHECKSUM; i++)
        sum -= file->bytes[i] + 1;
    return rt_has_text_at(file, GB_HEADER_LOGO, logo_start) ||
           (sum == file->bytes[GB_HEADER_CHECKSUM] && file->size % GB_ROM_BANK_BYTES == 0);
}

bool gb_is_cartridge(const rt_file *file)
{
    static const char *const extensions[] = {".gb", ".gbc", ".cgb", ".sgb"};
    for (size_t i = 0; i < RT_COUNT(extensions); i++)
        if (rt_has_extension(file, extensions[i]))
            return true;
    return has_header(file);
}

/* Some linkers leave out the empty banks at the end. The checksum shows that none is missing. */
static bool is_whole(const rt_file *file)
{
    const uint8_t *stored = &file->bytes[GB_HEADER_GLOBAL_CHECKSUM];
    uint16_t sum = 0;
    for (size_t i = 0; i < file->size; i++)
        sum += file->bytes[i];
    return file->size % GB_ROM_BANK_BYTES == 0 &&
           (uint16_t)(sum - stored[0] - stored[1]) == rt_big_16(stored);
}

static bool check_size(const rt_file *file, rt_error *error)
{
    unsigned code = file->bytes[GB_HEADER_ROM_SIZE];
    if (code > LARGEST_ROM_CODE)
        return RT_FAIL(error, "%s: header byte $0148: $%02X is not a ROM size", file->path, code);
    size_t declared = (size_t)SMALLEST_ROM << code;
    if (file->size < declared && !is_whole(file))
        return RT_FAIL(error,
                       "%s: truncated: it ends at byte %zu, and header byte $0148 gives %zu; if "
                       "nothing is missing, pad it to that size",
                       file->path, file->size, declared);
    if (file->size > (size_t)SMALLEST_ROM << LARGEST_ROM_CODE)
        return RT_FAIL(error, "%s: larger than 8 MiB, the most that a cartridge holds", file->path);
    return true;
}

static void load_rom(rt_heap *heap, const rt_file *file, gb_cartridge *cartridge)
{
    cartridge->rom = file->bytes;
    cartridge->rom_bytes = SMALLEST_ROM;
    while (cartridge->rom_bytes < file->size)
        cartridge->rom_bytes *= 2;
    if (cartridge->rom_bytes > file->size) {
        uint8_t *padded = rt_resize(heap, NULL, cartridge->rom_bytes, 1);
        memset(padded, 0xFF, cartridge->rom_bytes);
        cartridge->rom = memcpy(padded, file->bytes, file->size);
    }
}

/* A multicart has another game, and so another logo, 16 banks in. */
static bool is_multicart(const rt_file *file)
{
    return file->size == 64 * GB_ROM_BANK_BYTES &&
           rt_has_text_at(file, 16 * GB_ROM_BANK_BYTES + GB_HEADER_LOGO, logo_start);
}

/* Many ROMs name a type with RAM and give it no size. They were made on flash cartridges, which
 * always have some, so they get one bank. */
static uint32_t ram_bytes_of(const rt_file *file)
{
    static const uint8_t banks[] = {0, 1, 1, 4, 16, 8};
    static const uint8_t types_with_ram[] = {0x02, 0x03, 0x08, 0x09, 0x10, 0x12,
                                             0x13, 0x1A, 0x1B, 0x1D, 0x1E};
    unsigned code = file->bytes[GB_HEADER_RAM_SIZE];
    if (code && code < RT_COUNT(banks))
        return banks[code] * GB_SRAM_BANK_BYTES;
    return memchr(types_with_ram, file->bytes[GB_HEADER_TYPE], sizeof types_with_ram)
               ? GB_SRAM_BANK_BYTES
               : 0;
}

bool gb_load_cartridge(rt_heap *heap, const rt_file *file, gb_cartridge *cartridge, rt_error *error)
{
    if (file->size < GB_HEADER_END)
        return RT_FAIL(error, "%s: truncated: it ends at byte %zu, and the header alone needs %d",
                       file->path, file->size, GB_HEADER_END);
    if (!has_header(file) && file->size % GB_ROM_BANK_BYTES)
        return RT_FAIL(error, "%s: not a Game Boy ROM: there is no header at $0104", file->path);

    unsigned code = file->bytes[GB_HEADER_TYPE];
    const cartridge_type *type = types;
    while (code < type->first || code > type->last)
        type++;
    if (type->mapper == GB_UNSUPPORTED)
        return RT_FAIL(error,
                       "%s: header byte $0147: cartridge type $%02X (%s) is not supported; the "
                       "mappers are MBC1, MBC2, MBC3, MBC5 and none",
                       file->path, code, type->name);
    if (!check_size(file, error))
        return false;

    *cartridge = (gb_cartridge){
        .mapper = type->mapper,
        .ram_bytes = type->mapper == GB_MBC2 ? MBC2_RAM_BYTES : ram_bytes_of(file),
        .has_clock = code == 0x0F || code == 0x10,
        .has_rumble = type->mapper == GB_MBC5 && code >= 0x1C,
    };
    load_rom(heap, file, cartridge);
    if (type->mapper == GB_MBC1 && is_multicart(file))
        cartridge->mapper = GB_MBC1_MULTICART;
    return true;
}
