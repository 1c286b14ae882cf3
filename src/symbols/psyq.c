/* What PsyQ's linker writes: the `.map`, which is text, and the `.sym`, whose chunks are as psx-spx
 * and the SDK's DUMPSYM give them. Neither says whether a name is code, data or a constant. */
#include "symbols/linked.h"

static void add_name(rt_symbols *symbols, uint32_t value, rt_symbol_kind kind, const char *name)
{
    rt_add_absolute(symbols, value, kind, rt_gcc2_source_name(symbols->heap, name));
}

/* The map */

bool rt_is_psyq_map(const char *text)
{
    char second[8] = "";
    sscanf(text, "%*s %7s", second);
    return (rt_same_start(text, "Start") && rt_same_word(second, "Stop")) ||
           (rt_same_start(text, "Address") && rt_same_word(second, "Names"));
}

/* The names are listed twice, by spelling and by address. */
bool rt_read_psyq_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    unsigned lists = 0;
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (lists < 2 && rt_next_line(&lines)) {
        const char *word = rt_next_word(&lines);
        const char *name = rt_next_word(&lines);
        uint32_t value = 0;
        if (rt_same_word(word, "Address"))
            lists++;
        else if (lists && (!*name || !rt_parse_number(word, 16, &value)))
            return RT_FAIL_LINE(&lines, error, "expected `ADDRESS name`, not `%s`", word);
        else if (lists)
            add_name(symbols, value, RT_SYMBOL_VALUE, name);
    }
    return true;
}

/* The .sym */

enum { FIRST_CHUNK = 8, FRAME_BYTES = 20, FLOAT_FRAME_BYTES = 28, TYPE_BYTES = 6 };
enum { STATIC_CLASS = 3, MOST_OVERLAYS = 256 };
enum { LOCAL_NAME = 6, REGISTER_WIDTHS = 8, LAST_NAME = 0x7F };
enum { NEXT_LINE = 0x80, STEP_BYTE = 0x82, STEP_HALF = 0x84, SET_LINE = 0x86, SET_FILE = 0x88 };
enum { END_LINES = 0x8A, START_FUNCTION = 0x8C, END_FUNCTION = 0x8E, START_BLOCK = 0x90 };
enum { END_BLOCK = 0x92, TYPE = 0x94, ARRAY_TYPE = 0x96, OVERLAY = 0x98, SET_OVERLAY = 0x9A };
enum { START_FLOAT_FUNCTION = 0x9C, MANGLED_NAME = 0x9E };

typedef struct reader {
    rt_binary binary;
    rt_symbols *symbols;
    uint64_t at;
    const char *file;
    uint32_t line;
    rt_codes overlays;
} reader;

static uint32_t take(reader *in, unsigned bytes)
{
    in->at += bytes;
    return rt_field(&in->binary, in->at - bytes, bytes);
}

static void skip_text(reader *in)
{
    uint32_t length = take(in, 1);
    in->at += length;
}

static const char *take_text(reader *in)
{
    uint64_t start = in->at + 1;
    skip_text(in);
    if (!rt_holds(&in->binary, in->at, 0))
        return "";
    return rt_format(in->symbols->heap, "%.*s", (int)(in->at - start),
                     (const char *)in->binary.file->bytes + start);
}

static void read_line(reader *in, uint32_t address, unsigned kind)
{
    if (kind == SET_LINE || kind == SET_FILE)
        in->line = take(in, 4);
    else if (kind != END_LINES)
        in->line += kind == NEXT_LINE ? 1 : take(in, kind == STEP_BYTE ? 1 : 2);
    if (kind == SET_FILE)
        in->file = rt_add_source_file(in->symbols, take_text(in));
    else if (kind == END_LINES)
        in->file = NULL;
    const char *file = rt_sections_at(in->overlays, address) > 1 ? NULL : in->file;
    rt_add_line(in->symbols, (rt_place){0, address}, file, file ? in->line : 0);
}

/* A static variable has no other chunk. */
static void read_definition(reader *in, uint32_t value, unsigned kind)
{
    unsigned storage = take(in, 2);
    in->at += TYPE_BYTES;
    if (kind == ARRAY_TYPE) {
        uint64_t dimensions = take(in, 2);
        in->at += dimensions * 4;
        skip_text(in);
    }
    if (storage == STATIC_CLASS)
        add_name(in->symbols, value, RT_SYMBOL_PLAIN, take_text(in));
    else
        skip_text(in);
}

static void read_overlay(reader *in, uint32_t address)
{
    rt_code overlay = {address, take(in, 4), NULL};
    take(in, 4);
    if (in->overlays.count < MOST_OVERLAYS)
        *RT_PUSH(in->symbols->heap, in->overlays) = overlay;
}

static void read_chunk(reader *in)
{
    uint32_t value = take(in, 4);
    unsigned kind = take(in, 1);
    if (kind == REGISTER_WIDTHS) {
        take(in, 1);
    } else if (kind <= LAST_NAME) {
        add_name(in->symbols, value, kind == LOCAL_NAME ? RT_SYMBOL_PLAIN : RT_SYMBOL_VALUE,
                 take_text(in));
    } else if (kind <= END_LINES && kind % 2 == 0) {
        read_line(in, value, kind);
    } else if (kind == START_FUNCTION || kind == START_FLOAT_FUNCTION) {
        in->at += kind == START_FUNCTION ? FRAME_BYTES : FLOAT_FRAME_BYTES;
        skip_text(in);
        rt_add_linked(in->symbols, value, RT_SYMBOL_C_NAME,
                      rt_gcc2_source_name(in->symbols->heap, take_text(in)));
    } else if (kind == END_FUNCTION || kind == START_BLOCK || kind == END_BLOCK) {
        take(in, 4);
    } else if (kind == TYPE || kind == ARRAY_TYPE) {
        read_definition(in, value, kind);
    } else if (kind == OVERLAY) {
        read_overlay(in, value);
    } else if (kind == MANGLED_NAME) {
        skip_text(in);
        skip_text(in);
    } else if (kind != SET_OVERLAY) {
        in->binary.is_damaged = true;
    }
}

bool rt_is_psyq_sym(const rt_file *file)
{
    return rt_starts_with(file, "MND\1");
}

bool rt_read_psyq_sym(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    reader in = {{file, false}, symbols, .at = FIRST_CHUNK};
    while (rt_holds(&in.binary, in.at, 0) && in.at < file->size)
        read_chunk(&in);
    return rt_is_sound(&in.binary, error);
}
