/* The maps of GNU ld, from the Net Yaroze's to today's; the listings of `nm`, which PSn00bSDK
 * calls maps; and the like of armips. */
#include "symbols/linked.h"

bool rt_is_gnu_map(const char *text)
{
    return strstr(text, "Linker script and memory map") || strstr(text, "LINK EDITOR MEMORY MAP");
}

/* Tools that run on 64 bits may extend the sign. */
static bool parse_address(const char *word, uint32_t *address)
{
    enum { DIGITS = 8 };
    word += rt_same_start(word, "0x") ? 2 : 0;
    size_t length = strlen(word);
    return (length == DIGITS || length == DIGITS + DIGITS) &&
           strspn(word, "0123456789abcdefABCDEF") == length &&
           rt_parse_number(word + length - DIGITS, 16, address);
}

/* C++ names come demangled, with their parameters. */
static char *without_parameters(char *name)
{
    char *at = strrchr(name, ')');
    for (int depth = 0; at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth) {
            *at = 0;
            break;
        }
    }
    return name;
}

/* With -ffunction-sections and -fdata-sections, a section is named for what it holds, which is the
 * only trace of a static name. NULL for any other section. */
static const char *name_in_section(const char *section)
{
    static const char *const prefixes[] = {".text.startup", ".text.unlikely", ".text.hot",
                                           ".text.exit",    ".text",          ".data",
                                           ".sdata",        ".bss",           ".sbss"};
    for (size_t i = 0; i < RT_COUNT(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (strncmp(section, prefixes[i], length) == 0 && strchr(".", section[length]))
            return section[length] ? section + length + 1 : NULL;
    }
    return NULL;
}

/* A row is `SECTION ADDRESS SIZE FILE`, which may break after the section; `ADDRESS NAME`; or a
 * line of the linker's script, whose assignments are constants or the ends of sections. Returns the
 * section, if the row breaks. */
static const char *read_row(rt_symbols *symbols, rt_lines *lines, const char *section)
{
    uint32_t address = 0;
    uint32_t size = 0;
    const char *word = rt_next_word(lines);
    if (word[0] == '.') {
        section = word;
        if (!*(word = rt_next_word(lines)))
            return section;
    }
    if (!parse_address(word, &address))
        return NULL;
    char *rest = rt_trim(lines->rest);
    if (section) {
        const char *name = name_in_section(section);
        if (name && rt_parse_number(rt_next_word(lines), 16, &size) && size)
            rt_add_linked(symbols, address, RT_SYMBOL_VALUE, name);
    } else if (strstr(rest, "operator") || (!strpbrk(rest, "=") && !strchr("0123456789.(", *rest) &&
                                            strncmp(rest, "PROVIDE", strlen("PROVIDE")) != 0)) {
        rt_add_linked(symbols, address, RT_SYMBOL_C_NAME, without_parameters(rest));
    }
    return NULL;
}

/* Before the map proper, the Net Yaroze's linker lists libps as `ADDRESS *ABS* ADDRESS NAME`. */
static void read_absolute(rt_symbols *symbols, rt_lines *lines)
{
    uint32_t address = 0;
    if (parse_address(rt_next_word(lines), &address) && strcmp(rt_next_word(lines), "*ABS*") == 0 &&
        parse_address(rt_next_word(lines), &address))
        rt_add_absolute(symbols, address, RT_SYMBOL_CONSTANT, rt_next_word(lines));
}

bool rt_read_gnu_map(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines) && !rt_is_gnu_map(lines.rest))
        read_absolute(symbols, &lines);
    const char *section = NULL;
    while (rt_next_line(&lines) && strncmp(lines.rest, "OUTPUT(", strlen("OUTPUT(")) != 0)
        section = read_row(symbols, &lines, section);
    return true;
}

static bool starts_with_address(const char *text)
{
    char word[20] = "";
    uint32_t address = 0;
    sscanf(text, "%19s", word);
    return parse_address(word, &address);
}

bool rt_is_nm_list(const char *text)
{
    char kind[3] = "";
    char digits[2] = "";
    return !starts_with_address(text) &&
           sscanf(text, "%*s %2s %1[0-9a-fA-FU_.]", kind, digits) == 2 && !kind[1] &&
           strchr("AaBbDdGgRrSsTtUVvWw", kind[0]);
}

/* What has a size is a function or a variable. */
static void add_nm_name(rt_symbols *symbols, uint32_t address, char kind, bool has_size,
                        const char *name)
{
    if (kind == 'A' || kind == 'a')
        rt_add_absolute(symbols, address, RT_SYMBOL_CONSTANT, name);
    else
        rt_add_linked(symbols, address,
                      has_size      ? RT_SYMBOL_C_NAME
                      : kind == 't' ? RT_SYMBOL_PLAIN
                                    : RT_SYMBOL_VALUE,
                      name);
}

/* `NAME KIND VALUE [SIZE] [FILE:LINE]`, from `nm -f posix`. */
bool rt_read_nm_list(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    while (rt_next_line(&lines)) {
        const char *name = rt_next_word(&lines);
        const char *kind = rt_next_word(&lines);
        const char *value = rt_next_word(&lines);
        uint32_t address = 0;
        uint32_t size = 0;
        if (*kind && !kind[1] && strchr("UwvN", *kind))
            continue;
        if (!*kind || kind[1] ||
            (!parse_address(value, &address) && !rt_parse_number(value, 16, &address)))
            return RT_FAIL_LINE(&lines, error, "expected `name T ADDRESS`, as from `nm -f posix`");
        add_nm_name(symbols, address, *kind, rt_parse_number(rt_next_word(&lines), 16, &size),
                    name);
    }
    return true;
}

/* With `nm -n`, the names that have no address come first. */
bool rt_is_address_list(const char *text)
{
    return starts_with_address(text) || (*text && strchr("Uwv", *text) && text[1] == ' ');
}

/* `ADDRESS KIND NAME` from nm; or `ADDRESS NAME[,SIZE]`, as armips writes it for no$psx, where a
 * name that starts with a point marks data. */
bool rt_read_address_list(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, ';', error))
        return false;
    while (rt_next_line(&lines)) {
        const char *first = rt_next_word(&lines);
        char *second = rt_next_word(&lines);
        char *rest = rt_trim(lines.rest);
        uint32_t address = 0;
        if (!first[1] && strchr("Uwv", *first))
            continue;
        if (!parse_address(first, &address) || !*second)
            return RT_FAIL_LINE(&lines, error, "expected `ADDRESS name`, not `%s`", first);
        const char *name = rt_next_part(&second, ",");
        if (*rest && !name[1])
            add_nm_name(symbols, address, *name, false, without_parameters(rest));
        else if (!strchr(".0", *name))
            rt_add_absolute(symbols, address,
                            *second              ? RT_SYMBOL_C_NAME
                            : strstr(name, "@@") ? RT_SYMBOL_CONSTANT
                                                 : RT_SYMBOL_PLAIN,
                            name);
    }
    return true;
}
