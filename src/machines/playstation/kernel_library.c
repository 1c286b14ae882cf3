/* The kernel's C library: memory, strings, numbers, sorting and jumps. The original runs them from
 * ROM a byte at a time, and they are charged as slowly. */
#include "machines/playstation/kernel.h"

enum { SCAN_CYCLES = 4 * PS_ROM_STEP, COMPARE_CYCLES = 8 * PS_ROM_STEP, TOKEN_BYTES = 0x100 };
enum { NO_DIGIT = 9999999, LARGEST_BASE = 36, CASE_BIT = 'a' - 'A' };

/* Reads a byte that a loop passes over. */
static uint8_t scan(ps_request *request, uint32_t address)
{
    request->cycles += SCAN_CYCLES;
    return ps_get_byte(request, address);
}

static uint32_t length_of(ps_request *request, uint32_t text)
{
    uint32_t length = 0;
    while (text && scan(request, text + length))
        length++;
    return length;
}

/* A count above the largest signed number is refused. */
static uint32_t count_of(uint32_t argument)
{
    return argument > INT32_MAX ? 0 : argument;
}

static void copy(ps_request *request, uint32_t to, uint32_t from, uint32_t bytes)
{
    ps_copy(request, to, from, bytes);
    request->cycles += (uint64_t)bytes * PS_COPY_CYCLES;
}

static uint32_t fill(ps_request *request, uint32_t to, uint8_t value, uint32_t bytes)
{
    if (!to || !count_of(bytes))
        return 0;
    ps_fill(request, to, value, bytes);
    request->cycles += (uint64_t)bytes * PS_FILL_CYCLES;
    return to;
}

/* Memory */

static uint32_t copy_memory(ps_request *request)
{
    if (request->a[0])
        copy(request, request->a[0], request->a[1], count_of(request->a[2]));
    return request->a[0];
}

static uint32_t copy_bytes(ps_request *request)
{
    if (request->a[0])
        copy(request, request->a[1], request->a[0], count_of(request->a[2]));
    return request->a[0];
}

/* As the original does, it moves one byte too many when it has to go backwards. */
static uint32_t move_memory(ps_request *request)
{
    const uint32_t *a = request->a;
    if (a[0] <= a[1] || a[0] - a[1] >= count_of(a[2]))
        return copy_memory(request);
    for (uint32_t i = a[2] + 1; i-- && !ps_has_stopped(request);)
        copy(request, a[0] + i, a[1] + i, 1);
    return a[0];
}

static uint32_t set_memory(ps_request *request)
{
    return fill(request, request->a[0], (uint8_t)request->a[1], request->a[2]);
}

static uint32_t clear_memory(ps_request *request)
{
    return fill(request, request->a[0], 0, request->a[1]);
}

/* As the original does, it gives the difference of the bytes after the first that differ. */
static uint32_t compare_memory(ps_request *request)
{
    const uint32_t *a = request->a;
    for (uint32_t i = 0; a[0] && a[1] && i < count_of(a[2]) && !ps_has_stopped(request); i++)
        if (scan(request, a[0] + i) != scan(request, a[1] + i))
            return (uint32_t)(ps_get_byte(request, a[0] + i + 1) -
                              ps_get_byte(request, a[1] + i + 1));
    return 0;
}

static uint32_t find_byte(ps_request *request)
{
    const uint32_t *a = request->a;
    for (uint32_t i = 0; a[0] && i < count_of(a[2]) && !ps_has_stopped(request); i++)
        if (scan(request, a[0] + i) == (uint8_t)a[1])
            return a[0] + i;
    return 0;
}

/* Strings */

static uint32_t string_length(ps_request *request)
{
    uint32_t length = length_of(request, request->a[0]);
    request->cycles += (uint64_t)length * (SCAN_CYCLES / 2);
    return length;
}

/* Copies up to `most` letters, and returns how many. */
static uint32_t copy_letters(ps_request *request, uint32_t to, uint32_t from, uint32_t most)
{
    uint32_t length = 0;
    while (length < most && ps_get_byte(request, from + length))
        length++;
    copy(request, to, from, length);
    return length;
}

static uint32_t put_string(ps_request *request, bool appends, uint32_t most)
{
    const uint32_t *a = request->a;
    if (!a[0] || !a[1])
        return 0;
    uint32_t to = a[0] + (appends ? length_of(request, a[0]) : 0);
    ps_set_byte(request, to + copy_letters(request, to, a[1], most), 0);
    return a[0];
}

static uint32_t copy_string(ps_request *request)
{
    return put_string(request, false, INT32_MAX);
}

static uint32_t append_string(ps_request *request)
{
    return put_string(request, true, INT32_MAX);
}

static uint32_t append_some(ps_request *request)
{
    return put_string(request, true, count_of(request->a[2]));
}

static uint32_t copy_some(ps_request *request)
{
    const uint32_t *a = request->a;
    if (!a[0] || !a[1])
        return 0;
    uint32_t length = copy_letters(request, a[0], a[1], count_of(a[2]));
    fill(request, a[0] + length, 0, count_of(a[2]) - length);
    return a[0];
}

static uint32_t compare_up_to(ps_request *request, uint32_t most)
{
    const uint32_t *a = request->a;
    if (!a[0] || !a[1])
        return (uint32_t)((a[0] != 0) - (a[1] != 0));
    for (uint32_t i = 0; i < most; i++) {
        uint8_t first = scan(request, a[0] + i);
        uint8_t second = scan(request, a[1] + i);
        if (first != second || !first)
            return (uint32_t)((int8_t)first - (int8_t)second);
    }
    return 0;
}

static uint32_t compare_strings(ps_request *request)
{
    return compare_up_to(request, INT32_MAX);
}

static uint32_t compare_some(ps_request *request)
{
    return compare_up_to(request, count_of(request->a[2]));
}

static uint32_t find_letter(ps_request *request, uint32_t text, uint8_t wanted, bool is_last)
{
    uint32_t found = 0;
    for (uint8_t letter = 1; text && letter && (is_last || !found); text++) {
        letter = scan(request, text);
        found = letter == wanted ? text : found;
    }
    return found;
}

static uint32_t find_first(ps_request *request)
{
    return find_letter(request, request->a[0], (uint8_t)request->a[1], false);
}

static uint32_t find_last(ps_request *request)
{
    return find_letter(request, request->a[0], (uint8_t)request->a[1], true);
}

/* How many letters from the start are in the list, or are not. */
static uint32_t span(ps_request *request, uint32_t text, bool are_listed)
{
    uint32_t length = 0;
    for (uint8_t letter; (letter = scan(request, text + length)) &&
                         (find_letter(request, request->a[1], letter, false) != 0) == are_listed;)
        length++;
    return length;
}

static uint32_t span_listed(ps_request *request)
{
    return span(request, request->a[0], true);
}

static uint32_t span_unlisted(ps_request *request)
{
    return span(request, request->a[0], false);
}

/* As the original does, it gives the whole of a text that has none of them. */
static uint32_t find_listed(ps_request *request)
{
    uint32_t text = request->a[0];
    uint32_t found = text + span(request, text, false);
    return ps_get_byte(request, found) ? found : found == text ? 0 : text;
}

static uint32_t next_token(ps_request *request)
{
    uint32_t token = request->a[0] ? PS_TOKENS : ps_get(request, PS_NEXT_TOKEN);
    if (request->a[0])
        ps_set_byte(request, token + copy_letters(request, token, request->a[0], TOKEN_BYTES - 1),
                    0);
    if (!token || !ps_get_byte(request, token))
        return 0;
    uint32_t end = token + span(request, token, false);
    bool skips = length_of(request, request->a[1]) == 1;
    ps_set(request, PS_NEXT_TOKEN,
           end + (skips ? span(request, end, true) : ps_get_byte(request, end) != 0));
    ps_set_byte(request, end, 0);
    return token;
}

/* As the original does, it goes on after the letter at which a match failed. */
static uint32_t find_string(ps_request *request)
{
    for (uint32_t text = request->a[0]; scan(request, text);) {
        uint32_t length = 0;
        uint8_t wanted = 0;
        while ((wanted = scan(request, request->a[1] + length)) &&
               wanted == scan(request, text + length))
            length++;
        if (!wanted)
            return text;
        text += length + (ps_get_byte(request, text + length) != 0);
    }
    return 0;
}

/* Numbers */

static uint32_t lower(uint8_t letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter + (uint32_t)CASE_BIT : letter;
}

static uint32_t to_lower(ps_request *request)
{
    return lower((uint8_t)request->a[0]);
}

static uint32_t to_upper(ps_request *request)
{
    uint8_t letter = (uint8_t)request->a[0];
    return letter >= 'a' && letter <= 'z' ? letter - (uint32_t)CASE_BIT : letter;
}

static uint32_t digit_of(uint8_t letter)
{
    return letter - (uint32_t)'0' < 10               ? letter - (uint32_t)'0'
           : lower(letter) - 'a' < LARGEST_BASE - 10 ? lower(letter) - 'a' + 10
                                                     : NO_DIGIT;
}

static uint32_t to_digit(ps_request *request)
{
    return digit_of((uint8_t)request->a[0]);
}

/* Moves `*text` past the number. `octal` is the prefix for that base. */
static uint32_t parse(ps_request *request, uint32_t *text, uint32_t base, bool is_signed,
                      char octal)
{
    uint8_t letter = 0;
    if (!*text)
        return 0;
    while ((letter = scan(request, *text)) == ' ' || (letter >= '\t' && letter <= '\r'))
        ++*text;
    bool is_negative = is_signed && letter == '-';
    *text += is_negative;
    uint32_t first = lower(scan(request, *text));
    uint32_t second = first == '0' ? lower(scan(request, *text + 1)) : 0;
    base = base >= 2 && base <= LARGEST_BASE ? base : 10;
    if (second == 'x' || second == 'b') {
        base = second == 'x' ? 16 : 2;
        *text += 2;
    } else if (first == (uint8_t)octal) {
        base = 8;
        ++*text;
    }
    uint32_t number = 0;
    for (uint32_t digit; (digit = digit_of(scan(request, *text))) < base; ++*text) {
        number = number * base + digit;
        request->cycles += 2ULL * COMPARE_CYCLES;
    }
    return is_negative ? -number : number;
}

static uint32_t parse_to_end(ps_request *request, bool is_signed)
{
    uint32_t *a = request->a;
    uint32_t number = parse(request, &a[0], a[2], is_signed, 'o');
    if (a[0] && a[1])
        ps_set(request, a[1], a[0]);
    return number;
}

static uint32_t parse_signed(ps_request *request)
{
    return parse_to_end(request, true);
}

static uint32_t parse_unsigned(ps_request *request)
{
    return parse_to_end(request, false);
}

static uint32_t parse_plain(ps_request *request)
{
    return parse(request, &request->a[0], 10, true, '0');
}

static uint32_t parse_into(ps_request *request)
{
    ps_set(request, request->a[1], parse(request, &request->a[0], 10, true, 'o'));
    return request->a[0];
}

static uint32_t parse_fraction(ps_request *request)
{
    ps_stop(request->board,
            "it called the kernel's %s, which needs a floating-point unit, and hangs a console",
            request->routine->name);
    return 0;
}

/* Sorting and searching */

/* A shell sort. The program's comparison runs about as often as under the original's quicksort. */
static uint32_t sort(ps_request *request)
{
    const uint32_t base = request->a[0];
    const uint32_t count = request->a[1];
    const uint32_t width = request->a[2];
    uint32_t *gap = &request->locals[0];
    uint32_t *taken = &request->locals[1];
    uint32_t *place = &request->locals[2];
    bool swaps = request->phase && (int32_t)request->result > 0;
    for (uint32_t i = 0; swaps && i < width && !ps_has_stopped(request); i++) {
        uint32_t upper = base + *place * width + i;
        uint8_t kept = ps_get_byte(request, upper);
        copy(request, upper, upper - *gap * width, 1);
        ps_set_byte(request, upper - *gap * width, kept);
    }
    if (swaps && *place >= 2 * *gap) {
        *place -= *gap;
    } else if (request->phase && *taken + 1 < count) {
        *place = ++*taken;
    } else {
        uint32_t wider = request->phase ? *gap : count;
        *place = *taken = *gap = wider > 1 ? wider / 3 | 1 : 0;
    }
    request->cycles += COMPARE_CYCLES;
    return !*gap ? 0
                 : ps_call_out(request, request->a[3], base + (*place - *gap) * width,
                               base + *place * width, 0);
}

static uint32_t search(ps_request *request, bool is_sorted)
{
    uint32_t *base = &request->a[1];
    uint32_t *count = &request->a[2];
    uint32_t width = request->a[3];
    uint32_t tried = is_sorted ? *count / 2 : 0;
    if (request->phase && !request->result)
        return *base + tried * width;
    if (request->phase && is_sorted && (int32_t)request->result < 0) {
        *count = tried;
    } else if (request->phase) {
        *base += (tried + 1) * width;
        *count -= tried + 1;
    }
    return !*count ? 0
                   : ps_call_out(request, ps_argument(request, PS_ARGUMENTS), request->a[0],
                                 *base + (is_sorted ? *count / 2 : 0) * width, 0);
}

static uint32_t search_in_turn(ps_request *request)
{
    return search(request, false);
}

static uint32_t search_by_halves(ps_request *request)
{
    return search(request, true);
}

static const char absolute[] = "bgez a0,done; move v0,a0; subu v0,zero,a0; done: jr ra; nop;";

static const char random_number[] =
    "lw v0,random_seed(zero); lui t0,0x41C6; ori t0,t0,0x4E6D; multu v0,t0; mflo v0;"
    "addiu v0,v0,0x3039; sw v0,random_seed(zero); srl v0,v0,16; jr ra; andi v0,v0,0x7FFF;";

static const char set_jump[] =
    "sw ra,0(a0); sw sp,4(a0); sw fp,8(a0); sw s0,12(a0); sw s1,16(a0); sw s2,20(a0);"
    "sw s3,24(a0); sw s4,28(a0); sw s5,32(a0); sw s6,36(a0); sw s7,40(a0); sw gp,44(a0);"
    "jr ra; li v0,0;";

static const char long_jump[] =
    "lw ra,0(a0); lw sp,4(a0); lw fp,8(a0); lw s0,12(a0); lw s1,16(a0); lw s2,20(a0);"
    "lw s3,24(a0); lw s4,28(a0); lw s5,32(a0); lw s6,36(a0); lw s7,40(a0); lw gp,44(a0);"
    "jr ra; move v0,a1;";

enum { SHORT = 4 * PS_ROM_STEP, LONG = 20 * PS_ROM_STEP };

const ps_routine ps_library_routines[] = {
    {"todigit", {0xA0A}, to_digit, .cycles = 2 * SHORT},
    {"atof", {0xA0B}, .serve = parse_fraction},
    {"strtoul", {0xA0C}, parse_unsigned, .cycles = LONG},
    {"strtol", {0xA0D}, parse_signed, .cycles = LONG},
    {"abs", {0xA0E, 0xA0F}, .code = absolute},
    {"atoi", {0xA10, 0xA11}, parse_plain, .cycles = LONG},
    {"atob", {0xA12}, parse_into, .cycles = LONG},
    {"setjmp", {0xA13}, .code = set_jump},
    {"longjmp", {0xA14}, .code = long_jump},
    {"strcat", {0xA15}, append_string, .cycles = 2 * SHORT},
    {"strncat", {0xA16}, append_some, .cycles = 2 * SHORT},
    {"strcmp", {0xA17}, compare_strings, .cycles = SHORT},
    {"strncmp", {0xA18}, compare_some, .cycles = SHORT},
    {"strcpy", {0xA19}, copy_string, .cycles = 2 * SHORT},
    {"strncpy", {0xA1A}, copy_some, .cycles = 2 * SHORT},
    {"strlen", {0xA1B}, string_length, .cycles = SHORT},
    {"strchr", {0xA1E, 0xA1C}, find_first, .cycles = SHORT},
    {"strrchr", {0xA1F, 0xA1D}, find_last, .cycles = SHORT},
    {"strpbrk", {0xA20}, find_listed, .cycles = SHORT},
    {"strspn", {0xA21}, span_listed, .cycles = SHORT},
    {"strcspn", {0xA22}, span_unlisted, .cycles = SHORT},
    {"strtok", {0xA23}, next_token, .cycles = LONG},
    {"strstr", {0xA24}, find_string, .cycles = SHORT},
    {"toupper", {0xA25}, to_upper, .cycles = 2 * SHORT},
    {"tolower", {0xA26}, to_lower, .cycles = 2 * SHORT},
    {"bcopy", {0xA27}, copy_bytes, .cycles = SHORT},
    {"bzero", {0xA28}, clear_memory, .cycles = SHORT},
    {"memcpy", {0xA2A}, copy_memory, .cycles = SHORT},
    {"memset", {0xA2B}, set_memory, .cycles = SHORT},
    {"memmove", {0xA2C}, move_memory, .cycles = 2 * SHORT},
    {"memcmp", {0xA2D, 0xA29}, compare_memory, .cycles = SHORT},
    {"memchr", {0xA2E}, find_byte, .cycles = SHORT},
    {"rand", {0xA2F}, .code = random_number},
    {"srand", {0xA30}, .code = "jr ra; sw a0,random_seed(zero);"},
    {"qsort", {0xA31}, sort, LONG, .calls_out = true},
    {"strtod", {0xA32}, .serve = parse_fraction},
    {"lsearch", {0xA35}, search_in_turn, SHORT, .calls_out = true},
    {"bsearch", {0xA36}, search_by_halves, SHORT, .calls_out = true},
    {0}};
