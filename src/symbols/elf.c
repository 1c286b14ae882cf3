/* The symbol table of a 32-bit, little-endian ELF executable, as the System V ABI lays it out. */
#include "symbols/linked.h"

enum { TYPE_AT = 16, PROCESSOR_AT = 18, SECTIONS_AT = 32, SECTION_COUNT_AT = 48 };
enum { EXECUTABLE = 2, MIPS = 8, MOS = 6502 };
enum { SECTION_BYTES = 40, SYMBOL_BYTES = 16 };
enum { PROGBITS = 1, SYMTAB = 2 };
enum { ALLOCATED = 2, HOLDS_CODE = 4 };
enum { NO_TYPE, OBJECT, FUNCTION };
enum { UNDEFINED = 0, RESERVED = 0xFF00, ABSOLUTE = 0xFFF1 };

static const char magic_of_ours[] = "\177ELF\1\1";

typedef struct section {
    uint32_t type, flags, address, offset, size, link;
} section;

static section section_at(rt_binary *in, uint32_t index)
{
    uint64_t at = rt_field(in, SECTIONS_AT, 4) + (uint64_t)index * SECTION_BYTES;
    return (section){rt_field(in, at + 4, 4),  rt_field(in, at + 8, 4),  rt_field(in, at + 12, 4),
                     rt_field(in, at + 16, 4), rt_field(in, at + 20, 4), rt_field(in, at + 24, 4)};
}

bool rt_is_elf(const rt_file *file)
{
    return rt_starts_with(file, "\177ELF");
}

rt_codes rt_elf_code(rt_heap *heap, const rt_file *file)
{
    rt_binary in = {file, !rt_starts_with(file, magic_of_ours)};
    rt_codes code = {0};
    for (uint32_t i = 0; i < rt_field(&in, SECTION_COUNT_AT, 2); i++) {
        section part = section_at(&in, i);
        if (part.type == PROGBITS && part.flags & HOLDS_CODE && part.size &&
            rt_holds(&in, part.offset, part.size))
            *RT_PUSH(heap, code) = (rt_code){part.address, part.size, file->bytes + part.offset};
    }
    return in.is_damaged ? (rt_codes){0} : code;
}

/* An assembler's labels have no type, and a local one is far more often a loop than a routine. */
static void add_symbol(rt_symbols *symbols, rt_binary *in, uint64_t at, uint64_t strings)
{
    const char *name = rt_string_at(in, strings + rt_field(in, at, 4));
    uint32_t value = rt_field(in, at + 4, 4);
    unsigned type = rt_field(in, at + 12, 1) & 0xF;
    bool is_local = rt_field(in, at + 12, 1) >> 4 == 0;
    uint32_t index = rt_field(in, at + 14, 2);
    if (type > FUNCTION || index == UNDEFINED)
        return;
    if (index == ABSOLUTE)
        rt_add_absolute(symbols, value, type ? RT_SYMBOL_C_NAME : RT_SYMBOL_CONSTANT, name);
    else if (index < RESERVED && section_at(in, index).flags & ALLOCATED)
        rt_add_linked(symbols, value,
                      type       ? RT_SYMBOL_C_NAME
                      : is_local ? RT_SYMBOL_PLAIN
                                 : RT_SYMBOL_VALUE,
                      name);
}

bool rt_read_elf(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    const rt_machine_type *type = symbols->machine->type;
    rt_binary in = {file, false};
    bool is_ours = rt_starts_with(file, magic_of_ours) && rt_field(&in, TYPE_AT, 2) == EXECUTABLE &&
                   rt_field(&in, PROCESSOR_AT, 2) == (type->cpu->word_shift ? MIPS : MOS);
    if (!is_ours && !in.is_damaged)
        return RT_FAIL(error, "%s: is an ELF file, but not a linked program for the %s", file->path,
                       type->title);
    for (uint32_t i = 0; i < rt_field(&in, SECTION_COUNT_AT, 2); i++) {
        section table = section_at(&in, i);
        if (table.type != SYMTAB)
            continue;
        uint32_t strings = section_at(&in, table.link).offset;
        for (uint64_t at = 0; at + SYMBOL_BYTES <= table.size && !in.is_damaged; at += SYMBOL_BYTES)
            add_symbol(symbols, &in, table.offset + at, strings);
        break;
    }
    return rt_is_sound(&in, error) &&
           rt_read_dwarf(symbols, file->path, rt_elf_code(symbols->heap, file), error);
}
