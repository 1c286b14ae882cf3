/* Text, with the commonest parts of printf. */
#include "hardware.h"

#include <stdarg.h>

typedef struct kit_pen {
    int x, y, margin;
    unsigned colour;
    int width; /* of the number that is next */
    char padding;
} kit_pen;

static void kit_put(kit_pen *pen, char letter)
{
    if (letter == '\n') {
        pen->x = pen->margin;
        pen->y += KIT_LETTER_HEIGHT;
        return;
    }
    kit_letter(letter, pen->x, pen->y, pen->colour);
    pen->x += KIT_LETTER_WIDTH;
}

static void kit_put_number(kit_pen *pen, unsigned number, unsigned base, int is_negative)
{
    char digits[sizeof "-4294967295"];
    int count = 0;
    do
        digits[count++] = "0123456789ABCDEF"[number % base];
    while (number /= base);
    while (pen->padding == '0' && count + is_negative < pen->width &&
           count < (int)sizeof digits - 1)
        digits[count++] = '0';
    if (is_negative)
        digits[count++] = '-';
    for (; pen->width > count; --pen->width)
        kit_put(pen, ' ');
    while (count)
        kit_put(pen, digits[--count]);
}

static void kit_put_argument(kit_pen *pen, char kind, va_list *arguments)
{
    if (kind == 'd') {
        int number = va_arg(*arguments, int);
        kit_put_number(pen, number < 0 ? -(unsigned)number : (unsigned)number, 10, number < 0);
    } else if (kind == 'u' || kind == 'x') {
        kit_put_number(pen, va_arg(*arguments, unsigned), kind == 'x' ? 16 : 10, 0);
    } else if (kind == 'c') {
        kit_put(pen, (char)va_arg(*arguments, int));
    } else if (kind == 's') {
        for (const char *text = va_arg(*arguments, const char *); *text; ++text)
            kit_put(pen, *text);
    } else {
        kit_put(pen, kind == '%' ? '%' : '?');
    }
}

int kit_print(int x, int y, unsigned colour, const char *format, ...)
{
    kit_pen pen = {x, y, x, colour, 0, ' '};
    va_list arguments;
    va_start(arguments, format);
    for (; *format; ++format) {
        if (*format != '%') {
            kit_put(&pen, *format);
            continue;
        }
        pen.padding = *++format;
        for (pen.width = 0; *format >= '0' && *format <= '9'; ++format)
            pen.width = 10 * pen.width + *format - '0';
        format += *format == 'l'; /* a long is an int's size */
        if (!*format)
            break;
        kit_put_argument(&pen, *format, &arguments);
    }
    va_end(arguments);
    return pen.x;
}
