/* What PsyQ's linker writes: the `.map`, which is text, and the `.sym`, whose chunks are as psx-spx
 * gives them. Neither says whether a name is code, data or a constant. */
#include "symbols/linked.h"

/* The linker describes each group and section in names such as `_text_orgend` and `__bssend`. */
static bool is_linkers_own(const char *name)
{
    static const char *const endings[] = {"_org", "_orgend", "_obj", "_objend", "_size"};
    static const char *const groups[] = {"__text",   "__textend", "__data",    "__dataend", "__bss",
                                         "__bssend", "__textlen", "__datalen", "__bsslen"};
    const char *ending = name[0] == '_' ? strrchr(name, '_') : "";
    for (size_t i = 0; i < RT_COUNT(endings); i++)
        if (ending != name && rt_same_word(ending, endings[i]))
            return true;
    for (size_t i = 0; i < RT_COUNT(groups); i++)
        if (rt_same_word(name, groups[i]))
            return true;
    return false;
}

static void add_name(rt_symbols *symbols, uint32_t value, const char *name)
{
    rt_add_absolute(symbols, value, is_linkers_own(name) ? RT_SYMBOL_CONSTANT : RT_SYMBOL_VALUE,
                    name);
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
            add_name(symbols, value, name);
    }
    return true;
}

/* The .sym */

enum { FIRST_CHUNK = 8, FRAME_BYTES = 20, TYPE_BYTES = 8, OVERLAY_BYTES = 8 };
enum { LOCAL_NAME = 6, LAST_NAME = 0x7F };
enum { NEXT_LINE = 0x80, STEP_BYTE = 0x82, STEP_HALF = 0x84, SET_LINE = 0x86, SET_FILE = 0x88 };
enum { END_LINES = 0x8A, START_FUNCTION = 0x8C, END_FUNCTION = 0x8E, START_BLOCK = 0x90 };
enum { END_BLOCK = 0x92, TYPE = 0x94, ARRAY_TYPE = 0x96, OVERLAY = 0x98, SET_OVERLAY = 0x9A };

typedef struct reader {
    rt_binary binary;
    rt_symbols *symbols;
    uint64_t at;
    const char *file;
    uint32_t line;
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
    rt_add_line(in->symbols, (rt_place){0, address}, in->file, in->file ? in->line : 0);
}

static void read_chunk(reader *in)
{
    uint32_t value = take(in, 4);
    unsigned kind = take(in, 1);
    if (kind == LOCAL_NAME) {
        rt_add_absolute(in->symbols, value, RT_SYMBOL_PLAIN, take_text(in));
    } else if (kind <= LAST_NAME) {
        add_name(in->symbols, value, take_text(in));
    } else if (kind <= END_LINES && kind % 2 == 0) {
        read_line(in, value, kind);
    } else if (kind == START_FUNCTION) {
        in->at += FRAME_BYTES;
        skip_text(in);
        rt_add_linked(in->symbols, value, RT_SYMBOL_C_NAME, take_text(in));
    } else if (kind == END_FUNCTION || kind == START_BLOCK || kind == END_BLOCK) {
        take(in, 4);
    } else if (kind == TYPE || kind == ARRAY_TYPE) {
        in->at += TYPE_BYTES;
        if (kind == ARRAY_TYPE) {
            uint64_t dimensions = take(in, 2);
            in->at += dimensions * 4;
            skip_text(in);
        }
        skip_text(in);
    } else if (kind == OVERLAY) {
        in->at += OVERLAY_BYTES;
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
