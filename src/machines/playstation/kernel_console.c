/* What a program prints. Each line becomes one of the run's messages. */
#include "machines/playstation/kernel.h"

/* For each letter: in a driver that throws it away, through putchar and write, and through printf.
 */
enum {
    LETTER_CYCLES = 130,
    PUT_CYCLES = 600,
    FORMAT_CYCLES = 20 * PS_ROM_STEP,
    DIGIT_CYCLES = 14 * PS_ROM_STEP
};
enum { PRINTF = 0xA3F, PUTS = 0xB3F, PUTCHAR = 0xB3D, WRITE = 0xB35, STANDARD_OUTPUT = 1 };
enum { TAB_STOP = 8, LONGEST_NUMBER = 12 };

static void end_line(ps *board)
{
    ps_console *console = &board->state.console;
    rt_messages *log = board->machine.observer->messages;
    if (log && console->length && log->list.count == RT_MAX_MESSAGES)
        log->unlisted++;
    else if (log && console->length)
        *RT_PUSH(log->heap, log->list) =
            (rt_message){console->began, console->beam,
                         rt_format(log->heap, "%.*s", (int)console->length, console->line)};
    console->length = 0;
}

static void add_letter(ps *board, char letter)
{
    ps_console *console = &board->state.console;
    if (console->length == PS_LONGEST_MESSAGE)
        end_line(board);
    if (!console->length) {
        console->began = board->state.now;
        console->beam = ps_beam(board);
    }
    console->last = board->state.now;
    console->line[console->length++] = letter;
}

static void add_to_messages(ps_request *request, const char *text, size_t length)
{
    ps *board = request->board;
    request->cycles += length * LETTER_CYCLES;
    for (const char *letter = text; letter < text + length; letter++) {
        bool *is_escaping = &board->state.console.is_escaping;
        if (*letter == '\033' || (*is_escaping && *letter >= ' ')) {
            *is_escaping = *letter < '@' || *letter == '[';
        } else if (*letter == '\n' || *letter == '\r') {
            end_line(board);
        } else if (*letter == '\t') {
            do
                add_letter(board, ' ');
            while (board->state.console.length % TAB_STOP);
        } else if (*letter) {
            add_letter(board, *letter);
        }
    }
}

void ps_print_memory(ps_request *request, uint32_t address, uint32_t length)
{
    for (uint32_t i = 0; i < RT_MIN(length, PS_RAM_BYTES) && !ps_has_stopped(request); i++) {
        char letter = (char)ps_get_byte(request, address + i);
        add_to_messages(request, &letter, 1);
    }
}

void ps_end_console_field(ps *board)
{
    const ps_console *console = &board->state.console;
    enum { PATIENCE = 2 }; /* fields for which a line may stay unfinished */
    if (console->length && (board->machine.stopped[0] ||
                            board->state.now - console->last >
                                (rt_cycle)PATIENCE * board->machine.model->cycles_per_field))
        end_line(board);
}

/* printf */

typedef struct output {
    ps_request *request;
    unsigned argument; /* the last that was taken */
    uint32_t count, length;
    char text[PS_TEXT_BYTES]; /* the start of it, for a program's own driver */
} output;

typedef struct conversion {
    bool is_left, has_zeros, is_marked, is_short;
    char sign, letter;
    int width, precision; /* the second is negative if there is none */
} conversion;

static void keep(output *out, char letter)
{
    if (out->length < sizeof out->text)
        out->text[out->length++] = letter;
}

/* A driver gets spaces for a tab, and a return before a new line. */
static void put(output *out, char letter)
{
    uint32_t column = out->request->board->state.console.length;
    while (letter == '\t' && ++column % TAB_STOP)
        keep(out, ' ');
    if (letter == '\n')
        keep(out, '\r');
    keep(out, (char)(letter == '\t' ? ' ' : letter));
    out->count++;
    out->request->cycles += PUT_CYCLES;
    add_to_messages(out->request, &letter, 1);
}

static void pad(output *out, char letter, int count)
{
    while (count-- > 0)
        put(out, letter);
}

static uint32_t take_argument(output *out)
{
    return ps_argument(out->request, ++out->argument);
}

static int take_count(output *out, uint32_t *format)
{
    int count = 0;
    if (ps_get_byte(out->request, *format) == '*') {
        ++*format;
        count = (int32_t)take_argument(out);
        return RT_MAX(RT_MIN(count, PS_TEXT_BYTES), -PS_TEXT_BYTES);
    }
    for (uint8_t digit; (digit = (uint8_t)(ps_get_byte(out->request, *format) - '0')) < 10;
         ++*format)
        count = RT_MIN(count * 10 + digit, PS_TEXT_BYTES);
    return count;
}

static conversion take_conversion(output *out, uint32_t *format)
{
    conversion form = {.precision = -1};
    for (;;) {
        form.letter = (char)ps_get_byte(out->request, *format);
        if (form.letter == '*' || (form.letter >= '1' && form.letter <= '9')) {
            int width = take_count(out, format);
            form.is_left |= width < 0;
            form.width = width < 0 ? -width : width;
            continue;
        }
        *format += form.letter != 0;
        if (!form.letter || !strchr(".-+ #0hlL", form.letter))
            return form;
        form.is_left |= form.letter == '-';
        form.has_zeros |= form.letter == '0';
        form.is_marked |= form.letter == '#';
        form.is_short |= form.letter == 'h';
        if (form.letter == '+' || (form.letter == ' ' && !form.sign))
            form.sign = form.letter;
        if (form.letter == '.')
            form.precision = take_count(out, format);
    }
}

static void put_field(output *out, const conversion *form, const char *prefix, int zeros,
                      const char *text, int length)
{
    int spaces = form->width - (int)strlen(prefix) - zeros - length;
    pad(out, ' ', form->is_left ? 0 : spaces);
    while (*prefix)
        put(out, *prefix++);
    pad(out, '0', zeros);
    for (int i = 0; i < length; i++)
        put(out, text[i]);
    pad(out, ' ', form->is_left ? spaces : 0);
}

static void put_number(output *out, const conversion *form)
{
    uint32_t number = take_argument(out);
    bool is_signed = strchr("diD", form->letter);
    unsigned base = strchr("pxX", form->letter) ? 16 : strchr("oO", form->letter) ? 8 : 10;
    number = form->is_short ? (uint32_t)(int16_t)number : number;
    char prefix[3] = {0};
    if (is_signed) {
        prefix[0] = (char)((int32_t)number < 0 ? '-' : form->sign);
        number = (int32_t)number < 0 ? -number : number;
    } else if (form->is_marked && number && base != 10) {
        prefix[0] = '0';
        prefix[1] = (char)(base == 8 ? 0 : form->letter == 'X' ? 'X' : 'x');
    }
    char digits[LONGEST_NUMBER];
    int length = 0;
    for (; number || (!length && form->precision); number /= base)
        digits[LONGEST_NUMBER - ++length] =
            (form->letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[number % base];
    int least = form->precision < 0 && form->has_zeros && !form->is_left
                    ? form->width - (int)strlen(prefix)
                    : form->precision;
    out->request->cycles += (uint64_t)length * DIGIT_CYCLES;
    put_field(out, form, prefix, RT_MAX(least - length, 0), &digits[LONGEST_NUMBER - length],
              length);
}

static void put_conversion(output *out, const conversion *form)
{
    char text[PS_TEXT_BYTES] = "(null)";
    out->request->cycles += 3ULL * FORMAT_CYCLES;
    if (form->letter == 's') {
        uint32_t address = take_argument(out);
        if (address)
            ps_get_text(out->request, address, text,
                        form->precision < 0 ? sizeof text
                                            : RT_MIN((size_t)form->precision + 1, sizeof text));
        put_field(out, form, "", 0, text, (int)strlen(text));
    } else if (form->letter == 'c') {
        text[0] = (char)take_argument(out);
        put_field(out, form, "", 0, text, 1);
    } else if (form->letter == 'n') {
        uint32_t address = take_argument(out);
        for (unsigned i = 0; i < (form->is_short ? 2U : R3000_WORD); i++)
            ps_set_byte(out->request, address + i, out->count >> 8 * i);
    } else if (form->letter && strchr("diDuUoOpxX", form->letter)) {
        put_number(out, form);
    } else if (form->letter) {
        put(out, form->letter);
    }
}

static void put_text(output *out, uint32_t text, bool is_format)
{
    for (char letter; text && (letter = (char)ps_get_byte(out->request, text++));) {
        out->request->cycles += is_format ? FORMAT_CYCLES : 0;
        if (letter != '%' || !is_format) {
            put(out, letter);
            continue;
        }
        conversion form = take_conversion(out, &text);
        put_conversion(out, &form);
    }
}

static void put_call(output *out, unsigned call)
{
    const uint32_t *a = out->request->a;
    if (call == PUTCHAR)
        put(out, (char)a[0]);
    else if (call == PUTS && !a[0])
        put_field(out, &(conversion){0}, "<NULL>", 0, "", 0);
    else
        put_text(out, a[0], call == PRINTF);
}

static uint32_t print(ps_request *request)
{
    if (request->phase)
        return request->locals[0];
    output out = {.request = request};
    put_call(&out, request->routine->calls[0]);
    ps_write_console(request, out.text, out.length);
    return request->locals[0] = out.count;
}

void ps_overhear(ps_request *request, unsigned call)
{
    output out = {.request = request};
    if (call == PRINTF || call == PUTS || call == PUTCHAR)
        put_call(&out, call);
    else if (call == WRITE && request->a[0] == STANDARD_OUTPUT)
        ps_print_memory(request, request->a[1], request->a[2]);
}

static uint32_t read_keyboard(ps_request *request)
{
    ps_stop(request->board,
            "it called the kernel's %s to wait for a debugger's keyboard, and "
            "there is none",
            request->routine->name);
    return 0;
}

const ps_routine ps_console_routines[] = {
    {"printf", {PRINTF}, print, 20 * PS_ROM_STEP, .calls_out = true},
    {"puts", {PUTS, 0xA3E}, print, 20, .calls_out = true},
    {"putchar", {PUTCHAR, 0xA3C}, print, .calls_out = true},
    {"getchar", {0xB3C, 0xA3B}, .serve = read_keyboard},
    {"gets", {0xB3E, 0xA3D}, .serve = read_keyboard},
    {0}};
