/* The listings of the 6809's assemblers. All but lwasm's tell a label from a constant, and are
 * their own source files.
 *
 *   as09      f192 : bec825           [ 6] name:   ldx  count
 *   asm80     000D   86 01        NAME:     LDA   #1
 *   asm6809   000D  8601            name    lda     #1
 *   lwasm     000D 8601             (         game.asm):00012         name    lda     #1
 *   gcc6809      03CF 32 7B         [ 5]   89 _name:  leas  -5,s         the linker's `.rst`
 *
 * Of the constants, only the variables are taken. */
#include "symbols/m6809.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ADDRESS_DIGITS = 4, AS09_SOURCE_COLUMN = 29, RST_SOURCE_COLUMN = 32 };
enum { ASM6809_BYTES_COLUMN = 6, ASM6809_SOURCE_COLUMN = 22, LWASM_FILE_COLUMN = 22 };

static const char hexadecimal[] = "0123456789ABCDEFabcdef";
static const char name_letters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.@";

typedef struct listing {
    rt_symbols *symbols;
    rt_lines lines;
    rt_place place;
    bool is_compiled;
    rt_source_line source;            /* the last of lwasm's that was in a file, and not a macro */
    rt_map equates;                   /* by their indices among the symbols */
    RT_ARRAY(const char *) spellings; /* of the names in operands... */
    rt_map spelled;                   /* ...by their hashes */
} listing;

static bool read_address(listing *in, const char *text)
{
    char digits[ADDRESS_DIGITS + 1] = "";
    if (strspn(text, hexadecimal) != ADDRESS_DIGITS)
        return false;
    memcpy(digits, text, ADDRESS_DIGITS);
    return rt_parse_number(digits, 16, &in->place.address);
}

static void add_line(listing *in)
{
    rt_add_line(in->symbols, in->place, rt_base_name(in->lines.path), in->lines.number);
}

static void add_label(listing *in, char *text)
{
    text[strspn(text, name_letters)] = 0;
    if (*text && !isdigit((unsigned char)*text))
        rt_add_6809_name(in->symbols, in->place, RT_SYMBOL_PLAIN, text, in->is_compiled);
}

/* What an equate names is of use only if it is in the RAM, or is the firmware's. */
static void add_variable(listing *in, char *name)
{
    const rt_symbols *symbols = in->symbols;
    size_t index = symbols->symbols.count;
    rt_cell cell = symbols->peek(symbols->peeked, in->place.address);
    if (cell.is_ram || symbols->machine->type->routine_name(symbols->machine, cell.location))
        add_label(in, name);
    if (symbols->symbols.count > index)
        rt_map_put(symbols->heap, &in->equates, index, 0);
}

static void read_as09_line(listing *in, char *line)
{
    char *value = strstr(line, " : $");
    if (read_address(in, line) && rt_same_start(line + ADDRESS_DIGITS, " :")) {
        if (strlen(line) <= AS09_SOURCE_COLUMN)
            return;
        if (line[ADDRESS_DIGITS + 3] != ' ')
            add_line(in);
        add_label(in, line + AS09_SOURCE_COLUMN);
    } else if (value && read_address(in, value + 4)) {
        *value = 0;
        char *name = rt_trim(line);
        if (!name[strspn(name, name_letters)])
            add_variable(in, name);
    }
}

static void read_rst_line(listing *in, char *line)
{
    if (strlen(line) <= RST_SOURCE_COLUMN || !read_address(in, line + strspn(line, " ")) ||
        strspn(line, " ") > ADDRESS_DIGITS)
        return;
    char *source = line + RST_SOURCE_COLUMN;
    if (strchr(line, '[') && strchr(line, '[') < source)
        add_line(in);
    if (source[strspn(source, name_letters)] == ':')
        add_label(in, source);
}

/* asm80 puts labels in capitals, but leaves operands as they were written. */
static void note_spellings(listing *in, const char *text)
{
    rt_heap *heap = in->symbols->heap;
    for (size_t length = 0; *(text += strcspn(text, name_letters)); text += length) {
        length = strspn(text, name_letters);
        if (strcspn(text, "abcdefghijklmnopqrstuvwxyz") >= length)
            continue;
        const char *name = rt_format(heap, "%.*s", (int)length, text);
        rt_map_put(heap, &in->spelled, rt_hash_of_name(name), (uint32_t)in->spellings.count);
        *RT_PUSH(heap, in->spellings) = name;
    }
}

static void read_asm80_line(listing *in, char *line)
{
    char *table = strstr(line, " DEFINED AT LINE");
    line[strcspn(line, ";\"")] = 0;
    if (table && table >= line + ADDRESS_DIGITS && read_address(in, table - ADDRESS_DIGITS)) {
        add_variable(in, line);
        return;
    }
    if (!read_address(in, line))
        return;
    char *rest = line + ADDRESS_DIGITS;
    if (strspn(rest, " ") == 3 && rest[3])
        add_line(in);
    while (strspn(rest += strspn(rest, " "), hexadecimal) == 2 && rest[2] == ' ')
        rest += 2;
    char *colon = rest + strspn(rest, name_letters);
    note_spellings(in, colon);
    const char *word = *colon == ':' ? colon + 1 + strspn(colon + 1, " .") : "=";
    if (*word != '=' && !rt_same_start(word, "EQU ") && !rt_same_start(word, "SET "))
        add_label(in, rest);
}

/* Where an equate's address would be, there is its value. A long row of bytes moves the source on.
 */
static void read_asm6809_line(listing *in, char *line)
{
    if (strlen(line) <= ASM6809_SOURCE_COLUMN || !read_address(in, line))
        return;
    size_t digits = strspn(line + ASM6809_BYTES_COLUMN, hexadecimal);
    if (digits)
        add_line(in);
    size_t column = RT_MAX(ASM6809_BYTES_COLUMN + digits + 1, (size_t)ASM6809_SOURCE_COLUMN);
    char *label = line + RT_MIN(column, strlen(line));
    const char *word = label + strspn(label, name_letters);
    word += strspn(word, ": \t");
    if (*word == '=' || rt_same_start(word, "equ ") || rt_same_start(word, "set "))
        add_variable(in, label);
    else
        add_label(in, label);
}

/* `[ G] name ABCD`, from `--symbols`. */
static void read_lwasm_symbol(listing *in, char *line)
{
    rt_lines row = {.rest = rt_trim(line + strlen("[ G]"))};
    const char *name = rt_next_word(&row);
    if (read_address(in, rt_next_word(&row)))
        rt_add_6809_name(in->symbols, in->place, rt_kind_by_spelling(name), name, false);
}

/* A macro's lines have its name for their file, and go to the line that used it. */
static void read_lwasm_line(listing *in, char *line)
{
    if (rt_same_start(line, "[ G]"))
        read_lwasm_symbol(in, line);
    char *close = strstr(line, "):");
    if (!close || close <= line + LWASM_FILE_COLUMN || line[LWASM_FILE_COLUMN] != '(')
        return;
    *close = 0;
    const char *file = rt_base_name(rt_trim(line + LWASM_FILE_COLUMN + 1));
    if (strchr(file, '.'))
        in->source = (rt_source_line){0, (uint32_t)strtoul(close + 2, NULL, 10), file};
    if (read_address(in, line) && isxdigit((unsigned char)line[ADDRESS_DIGITS + 1]))
        rt_add_line(in->symbols, in->place, in->source.file, in->source.line);
}

static bool read_listing(rt_symbols *symbols, rt_file *file, void (*read)(listing *, char *),
                         rt_error *error)
{
    bool has_banks = rt_location_for(symbols, (rt_place){1, 0}) != RT_NOWHERE;
    listing in = {symbols, .place.bank = has_banks ? rt_bank_of_file(file) : 0,
                  .is_compiled = read == read_rst_line};
    size_t first = symbols->symbols.count;
    if (!rt_open_lines(&in.lines, file, 0, error))
        return false;
    for (char *line; (line = rt_take_line(&in.lines));)
        read(&in, line);
    for (size_t i = first; i < symbols->symbols.count; i++) {
        rt_symbol *symbol = &symbols->symbols.items[i];
        uint32_t spelling = rt_map_get(&in.spelled, rt_hash_of_name(symbol->name));
        if (spelling < in.spellings.count && symbol->kind == RT_SYMBOL_PLAIN)
            symbol->name = in.spellings.items[spelling];
        /* Such as the name of a block of variables, which is at the address of the first. */
        if (rt_map_get(&in.equates, i) != RT_NONE && symbol->kind == RT_SYMBOL_PLAIN)
            symbol->kind = rt_kind_by_spelling(symbol->name);
    }
    return true;
}

bool rt_is_as09_listing(const char *text)
{
    return rt_same_start(text, "AS09 ");
}

/* lwasm's starts alike, but has the file's name in brackets. */
bool rt_is_asm80_listing(const char *text)
{
    return strspn(text, hexadecimal) == ADDRESS_DIGITS &&
           rt_same_start(text + ADDRESS_DIGITS, "  ") &&
           text[ADDRESS_DIGITS + strspn(text + ADDRESS_DIGITS, " ")] != '(';
}

/* Only it has two spaces between an address and its bytes. */
bool rt_is_asm6809_listing(const char *text)
{
    for (; *text; text += strspn(text, "\r\n")) {
        if (strspn(text, hexadecimal) == ADDRESS_DIGITS &&
            rt_same_start(text + ADDRESS_DIGITS, "  ") &&
            strspn(text + ASM6809_BYTES_COLUMN, hexadecimal) >= 2)
            return true;
        text += strcspn(text, "\r\n");
    }
    return false;
}

/* That of a source with sections is for the linker, and its addresses are not the program's. */
bool rt_is_lwasm_listing(const char *text)
{
    const char *row = strstr(text, "):0");
    for (const char *next = row; next; next = strstr(next + 1, "):0")) {
        const char *word = next + 2 + strspn(next + 2, "0123456789 \t.");
        if (rt_same_start(word, "section ") || rt_same_start(word, "sect ") ||
            rt_same_start(word, "area "))
            return false;
    }
    return row;
}

bool rt_read_asm6809_listing(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    return read_listing(symbols, file, read_asm6809_line, error);
}

bool rt_read_lwasm_listing(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    return read_listing(symbols, file, read_lwasm_line, error);
}

bool rt_read_as09_listing(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    return read_listing(symbols, file, read_as09_line, error);
}

bool rt_read_asm80_listing(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    return read_listing(symbols, file, read_asm80_line, error);
}

bool rt_read_rst(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    return read_listing(symbols, file, read_rst_line, error);
}
