/* Colours, figures and places. */
#include "report/page.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

void rt_use_ink(const rt_page *on, rt_ink ink)
{
    static const char *const codes[] = {"0", "1", "2", "1;32", "1;33", "1;31"};
    if (on->style.colour)
        fprintf(on->out, "\033[%sm", codes[ink]);
}

void rt_say(const rt_page *on, rt_ink ink, const char *format, ...)
{
    rt_use_ink(on, ink);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(on->out, format, arguments);
    va_end(arguments);
    rt_use_ink(on, RT_PLAIN);
}

static RT_PRINTF(2, 0) void add_words(rt_sentence *sentence, const char *format, va_list arguments)
{
    size_t length = strlen(sentence->text);
    vsnprintf(sentence->text + length, sizeof sentence->text - length, format, arguments);
    rt_make_printable(sentence->text + length);
}

rt_sentence rt_phrase(const char *format, ...)
{
    rt_sentence sentence = {""};
    va_list arguments;
    va_start(arguments, format);
    add_words(&sentence, format, arguments);
    va_end(arguments);
    return sentence;
}

void rt_add(rt_sentence *sentence, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_words(sentence, format, arguments);
    va_end(arguments);
}

rt_words rt_grouped(uint64_t number)
{
    rt_words result = {""};
    if (number >= 1000)
        result = rt_grouped(number / 1000);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, length ? ",%03u" : "%u",
             (unsigned)(number % 1000));
    return result;
}

rt_words rt_counted(uint64_t number, const char *noun)
{
    rt_words result = rt_grouped(number);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s%s", noun,
             number == 1 ? "" : "s");
    return result;
}

rt_words rt_share(uint64_t part, uint64_t whole)
{
    rt_words result;
    uint64_t percent = whole ? (part * 100 + whole / 2) / whole : 0;
    if (percent == 100 && part != whole)
        percent = part > whole ? 101 : 99;
    if (part && !percent)
        snprintf(result.text, sizeof result.text, "<1%%");
    else
        snprintf(result.text, sizeof result.text, "%" PRIu64 "%%", percent);
    return result;
}

rt_words rt_load(uint32_t load)
{
    return rt_share(load, RT_FULL_LOAD);
}

void rt_write_name(const rt_page *on, int indent, const char *name, int width)
{
    fprintf(on->out, "  %*s%-*s", indent, "", RT_MAX(width - indent, 0), name);
    if (indent + strlen(name) > (size_t)width)
        fprintf(on->out, "\n  %*s", width, "");
}

void rt_write_place(const rt_page *on, const rt_where *where)
{
    fputs(where->symbol ? where->symbol : rt_text_of_place(where->place).text, on->out);
}

rt_sentence rt_source_of(const rt_where *where)
{
    rt_sentence source = rt_phrase("%s:%u", where->file, where->line);
    if (!where->inlined_count)
        return source;
    const rt_inlining *outermost = &where->inlined[where->inlined_count - 1];
    rt_add(&source, " in %s", where->inlined->function);
    if (where->inlined_count > 1)
        rt_add(&source, " < %s%s", where->inlined_count > 2 ? "... < " : "", outermost->function);
    rt_add(&source, ", inlined");
    if (outermost->file)
        rt_add(&source, " at %s:%u", outermost->file, outermost->line);
    return source;
}
