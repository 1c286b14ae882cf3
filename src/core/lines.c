/* The line reader of every text format. */
#include "core/lines.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\f\x1A";

bool rt_open_lines(rt_lines *lines, rt_file *file, char comment, rt_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *text = (char *)file->bytes;
    if (strlen(text) != file->size)
        return RT_FAIL(
            error,
            "%s: byte %zu is a NUL, so this is not UTF-8 text; if it is UTF-16, save it as UTF-8",
            file->path, strlen(text));
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    *lines = (rt_lines){.path = file->path, .next = text, .comment = comment};
    return true;
}

void rt_blank_no_break_spaces(rt_lines *lines)
{
    for (char *text = lines->next; (text = strstr(text, "\xC2\xA0"));)
        text[0] = text[1] = ' ';
}

char *rt_take_line(rt_lines *lines)
{
    char *line = lines->next;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    lines->next = end + (*end != 0) + (end[0] == '\r' && end[1] == '\n');
    lines->number++;
    *end = 0;
    return line;
}

bool rt_next_line(rt_lines *lines)
{
    for (char *line; (line = rt_take_line(lines));) {
        char *comment = strchr(line, lines->comment);
        if (comment)
            *comment = 0;
        lines->rest = line + strspn(line, blanks);
        if (*lines->rest)
            return true;
    }
    return false;
}

char *rt_next_word(rt_lines *lines)
{
    char *word = lines->rest;
    char *end = word + strcspn(word, blanks);
    lines->rest = end + strspn(end, blanks);
    *end = 0;
    return word;
}

char *rt_trim(char *text)
{
    size_t length = strlen(text);
    while (length && strchr(blanks, text[length - 1]))
        text[--length] = 0;
    return text + strspn(text, blanks);
}

char *rt_rest_of_line(rt_lines *lines)
{
    char *rest = rt_trim(lines->rest);
    size_t length = strlen(rest);
    lines->rest = rest + length;
    if (length < 2 || !strchr("\"'", *rest) || rest[length - 1] != *rest)
        return rest;
    rest[length - 1] = 0;
    return rest + 1;
}

void rt_set_line_error(const rt_lines *lines, rt_error *error, const char *format, ...)
{
    char cause[sizeof error->message - 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    rt_set_error(error, "%s:%u: %s", lines->path, lines->number, cause);
}

const char *rt_next_item(rt_heap *heap, const char **list)
{
    static const char separators[] = ", \t";
    if (!*list)
        return NULL;
    const char *item = *list + strspn(*list, separators);
    *list = item + strcspn(item, separators);
    return *item ? rt_format(heap, "%.*s", (int)(*list - item), item) : NULL;
}

bool rt_parse_number(const char *word, int base, uint32_t *number)
{
    size_t length = strlen(word);
    bool has_suffix = length > 1 && tolower((unsigned char)word[length - 1]) == 'h';
    const char *digits = word + (word[0] == '$');
    if (has_suffix || digits != word || (word[0] == '0' && tolower((unsigned char)word[1]) == 'x'))
        base = 16;
    char *end = NULL;
    unsigned long long value = strtoull(digits, &end, base);
    *number = (uint32_t)value;
    return isxdigit((unsigned char)*digits) && end == word + length - has_suffix &&
           value <= UINT32_MAX;
}
