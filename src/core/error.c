/* Errors travel as values. */
#include "core/error.h"

#include <stdarg.h>

void rt_set_error(rt_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    rt_make_printable(error->message);
}

/* The bytes of the UTF-8 character that a text starts with, or 0 if that is ill-formed. */
static unsigned decode(const uint8_t *text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned length = *text < 0x80 ? 1 : *text < 0xC0 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
    *character = *text & 0xFF >> length;
    for (unsigned i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *character = *character << 6 | (text[i] & 0x3F);
    }
    return *character >= least[length] ? length : 0;
}

static bool is_text(uint32_t character)
{
    static const uint32_t barred[][2] = {
        {0, 0x1F},
        {0x7F, 0x9F}, /* controls */
        {0x2028, 0x202E},
        {0x2066, 0x2069}, /* line breaks, and changes of direction */
        {0xD800, 0xDFFF},
        {0xFFFE, 0xFFFF}, /* not characters, so XML refuses them */
        {0x110000, UINT32_MAX},
    };
    for (size_t i = 0; i < RT_COUNT(barred); i++)
        if (character >= barred[i][0] && character <= barred[i][1])
            return false;
    return true;
}

void rt_make_printable(char *text)
{
    for (unsigned length = 0; *text; text += length) {
        uint32_t character = 0;
        length = decode((const uint8_t *)text, &character);
        if (!length || !is_text(character)) {
            *text = '?';
            length = 1;
        }
    }
}
