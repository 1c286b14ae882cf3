/* Errors travel as values. */
#include "core/error.h"

#include <stdarg.h>

void rt_set_error(rt_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
