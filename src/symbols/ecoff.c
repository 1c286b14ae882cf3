/* The symbols and lines of a little-endian MIPS ECOFF executable, which the Net Yaroze's GCC makes.
 *
 * A symbolic header points at tables for the whole program. Each source file has a descriptor that
 * gives its part of each: local symbols, their strings, procedures, and packed line numbers. */
#include "symbols/linked.h"

enum { SECTION_COUNT_AT = 2, SYMBOLIC_AT = 8, OPTIONAL_BYTES_AT = 16, FILE_HEADER_BYTES = 20 };
enum { SECTION_BYTES = 40, TEXT_SECTION = 0x20, SYMBOLIC_MAGIC = 0x7009, INSTRUCTION_BYTES = 4 };

/* Fields of the symbolic header, a file's descriptor and a procedure's. */
enum { LINES = 12, PROCEDURES = 28, LOCALS = 36, LOCAL_STRINGS = 60, GLOBAL_STRINGS = 68 };
enum { AUXILIARY_COUNT = 48, AUXILIARIES = 52, FIRST_AUXILIARY = 44, INDEX_SHIFT = 12 };
enum { FILE_COUNT = 72, FILES = 76, GLOBAL_COUNT = 88, GLOBALS = 92 };
enum { FILE_NAME = 4, FILE_STRINGS = 8, FIRST_LOCAL = 16, LOCAL_COUNT = 20, FIRST_PROCEDURE = 40 };
enum { PROCEDURE_COUNT = 42, FILE_LINES = 64, FILE_LINE_BYTES = 68, FILE_BYTES = 72 };
enum { PROCEDURE_SYMBOL = 4, FIRST_LINE = 40, PROCEDURE_LINES = 48, PROCEDURE_BYTES = 52 };
enum { SYMBOL_VALUE = 4, SYMBOL_BITS = 8, SYMBOL_BYTES = 12, GLOBAL_SYMBOL = 4, GLOBAL_BYTES = 16 };

/* Types of symbol, and classes of storage. */
enum { GLOBAL = 1, STATIC = 2, LABEL = 5, PROCEDURE = 6, END = 8, STATIC_PROCEDURE = 14 };
enum { TEXT = 1, DATA = 2, BSS = 3, ABSOLUTE = 5, SMALL_DATA = 13, READ_ONLY_DATA = 15 };

/* In place of a string, for a symbol with no name or a file whose own symbols were left out. */
static const uint32_t no_string = UINT32_MAX;

typedef struct reader {
    rt_binary binary;
    rt_symbols *symbols;
    uint64_t header;
} reader;

static uint64_t word_at(reader *in, uint64_t offset)
{
    return rt_field(&in->binary, offset, 4);
}

static uint64_t header_word(reader *in, unsigned field)
{
    return word_at(in, in->header + field);
}

bool rt_is_ecoff(const rt_file *file)
{
    return rt_starts_with(file, "\x62\x01");
}

rt_codes rt_ecoff_code(rt_heap *heap, const rt_file *file)
{
    rt_binary in = {file, !rt_is_ecoff(file)};
    rt_codes code = {0};
    uint64_t at = FILE_HEADER_BYTES + rt_field(&in, OPTIONAL_BYTES_AT, 2);
    for (uint32_t i = 0; i < rt_field(&in, SECTION_COUNT_AT, 2); i++, at += SECTION_BYTES) {
        uint32_t size = rt_field(&in, at + 16, 4);
        uint32_t offset = rt_field(&in, at + 20, 4);
        if (rt_field(&in, at + 36, 4) == TEXT_SECTION && size && rt_holds(&in, offset, size))
            *RT_PUSH(heap, code) = (rt_code){rt_field(&in, at + 12, 4), size, file->bytes + offset};
    }
    return in.is_damaged ? (rt_codes){0} : code;
}

/* libps is linked as absolute symbols, its functions and its variables alike. */
static void add_symbol(reader *in, uint64_t at, uint64_t strings)
{
    uint32_t value = (uint32_t)word_at(in, at + SYMBOL_VALUE);
    unsigned type = word_at(in, at + SYMBOL_BITS) & 0x3F;
    unsigned storage = word_at(in, at + SYMBOL_BITS) >> 6 & 0x1F;
    bool is_procedure = type == PROCEDURE || type == STATIC_PROCEDURE;
    bool is_data =
        storage == DATA || storage == BSS || (storage >= SMALL_DATA && storage <= READ_ONLY_DATA);
    if ((!is_procedure && type != GLOBAL && type != STATIC && type != LABEL) ||
        (!is_data && storage != TEXT && storage != ABSOLUTE) || word_at(in, at) == no_string)
        return;
    const char *name = rt_gcc2_source_name(in->symbols->heap,
                                           rt_string_at(&in->binary, strings + word_at(in, at)));
    if (storage == ABSOLUTE)
        rt_add_absolute(in->symbols, value, RT_SYMBOL_VALUE, name);
    else if (is_procedure || is_data)
        rt_add_linked(in->symbols, value, RT_SYMBOL_C_NAME, name);
    else
        rt_add_linked(in->symbols, value, type == GLOBAL ? RT_SYMBOL_VALUE : RT_SYMBOL_PLAIN, name);
}

/* A byte has a step to the next line in its top half and that line's instructions, less one, in
 * its bottom. The lowest step means that the real one follows in two bytes, high first. The
 * assembler's count can run past the procedure's size. */
static void add_lines(reader *in, uint64_t at, uint64_t end, rt_code code, const char *file,
                      uint32_t line)
{
    enum { LONG_STEP = -8 };
    uint64_t done = 0;
    while (at < end && done < code.size && !in->binary.is_damaged) {
        uint32_t byte = rt_field(&in->binary, at++, 1);
        int step = (int)(byte >> 4 ^ 8) - 8;
        if (step == LONG_STEP) {
            step = (int16_t)(rt_field(&in->binary, at, 1) << 8 | rt_field(&in->binary, at + 1, 1));
            at += 2;
        }
        line += (uint32_t)step;
        rt_add_line(in->symbols, (rt_place){0, code.address + (uint32_t)done}, file, line);
        done += (uint64_t)((byte & 0xF) + 1) * INSTRUCTION_BYTES;
    }
    rt_add_line(in->symbols, (rt_place){0, code.address + (uint32_t)RT_MIN(done, code.size)}, NULL,
                0);
}

/* A procedure's symbol leads, by the auxiliary table, to the one after that which ends it. That end
 * has its size. */
static rt_code code_of(reader *in, uint64_t file, uint64_t locals, uint64_t symbol)
{
    rt_code code = {(uint32_t)word_at(in, symbol + SYMBOL_VALUE), UINT32_MAX, NULL};
    uint64_t index =
        word_at(in, file + FIRST_AUXILIARY) + (word_at(in, symbol + SYMBOL_BITS) >> INDEX_SHIFT);
    if (index >= header_word(in, AUXILIARY_COUNT))
        return code;
    uint64_t last = word_at(in, header_word(in, AUXILIARIES) + index * 4) - 1;
    uint64_t end = locals + last * SYMBOL_BYTES;
    if (last < word_at(in, file + LOCAL_COUNT) && (word_at(in, end + SYMBOL_BITS) & 0x3F) == END)
        code.size = (uint32_t)word_at(in, end + SYMBOL_VALUE);
    return code;
}

static void read_source_file(reader *in, uint64_t file)
{
    uint64_t strings = header_word(in, LOCAL_STRINGS) + word_at(in, file + FILE_STRINGS);
    uint64_t locals = header_word(in, LOCALS) + word_at(in, file + FIRST_LOCAL) * SYMBOL_BYTES;
    for (uint64_t i = 0; i < word_at(in, file + LOCAL_COUNT); i++)
        add_symbol(in, locals + i * SYMBOL_BYTES, strings);
    uint64_t line_bytes = word_at(in, file + FILE_LINE_BYTES);
    if (!line_bytes || word_at(in, file + FILE_NAME) == no_string)
        return;
    const char *name = rt_add_source_file(
        in->symbols, rt_string_at(&in->binary, strings + word_at(in, file + FILE_NAME)));
    uint64_t lines = header_word(in, LINES) + word_at(in, file + FILE_LINES);
    uint64_t first = rt_field(&in->binary, file + FIRST_PROCEDURE, 2);
    uint64_t at = header_word(in, PROCEDURES) + first * PROCEDURE_BYTES;
    for (uint32_t left = rt_field(&in->binary, file + PROCEDURE_COUNT, 2); left--;
         at += PROCEDURE_BYTES) {
        uint64_t symbol = locals + word_at(in, at + PROCEDURE_SYMBOL) * SYMBOL_BYTES;
        uint64_t end = left ? word_at(in, at + PROCEDURE_BYTES + PROCEDURE_LINES) : line_bytes;
        if ((int32_t)word_at(in, at + FIRST_LINE) > 0)
            add_lines(in, lines + word_at(in, at + PROCEDURE_LINES), lines + end,
                      code_of(in, file, locals, symbol), name,
                      (uint32_t)word_at(in, at + FIRST_LINE));
    }
}

bool rt_read_ecoff(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    reader in = {{file, false}, symbols, 0};
    in.header = word_at(&in, SYMBOLIC_AT);
    if (!in.header)
        return rt_is_sound(&in.binary, error);
    if (rt_field(&in.binary, in.header, 2) != SYMBOLIC_MAGIC)
        in.binary.is_damaged = true;
    for (uint64_t i = 0; i < header_word(&in, FILE_COUNT); i++)
        read_source_file(&in, header_word(&in, FILES) + i * FILE_BYTES);
    for (uint64_t i = 0; i < header_word(&in, GLOBAL_COUNT); i++)
        add_symbol(&in, header_word(&in, GLOBALS) + i * GLOBAL_BYTES + GLOBAL_SYMBOL,
                   header_word(&in, GLOBAL_STRINGS));
    return rt_is_sound(&in.binary, error);
}
