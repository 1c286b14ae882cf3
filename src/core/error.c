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

void rt_make_printable(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7F')
            *text = '?';
}
