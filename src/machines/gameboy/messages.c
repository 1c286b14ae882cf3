/* Debug messages, in the form that no$gmb and BGB take:
 *
 *     ld d,d
 *     jr end
 *     dw $6464, 0        or    dw $6464, 1
 *     db "text"                dw address, bank
 *   end:
 *
 * One that ends at an illegal opcode, or at `di` and then one, is a trap: the program means to
 * stop.
 */
#include "machines/gameboy/gameboy.h"

#include "machines/marks.h"

#include <stdlib.h>
#include <string.h>

enum { JR = 0x18, DI = 0xF3, SIGNATURE = 0x6464, INLINE_TEXT = 0, TEXT_ELSEWHERE = 1 };
enum { AT_LENGTH = 2, AT_SIGNATURE = 3, AT_FORM = 5, AT_TEXT = 7, AT_BANK = 9 };
enum { LONGEST_TEXT = 255, EXPANDED_BYTES = 4 * LONGEST_TEXT };
enum { DOTS_PER_CLOCK = 2 /* BGB counts double-speed M-cycles */ };

static uint16_t word_at(const gameboy *gb, unsigned address)
{
    return (uint16_t)(gb_memory_byte(gb, (uint16_t)address) |
                      gb_memory_byte(gb, (uint16_t)(address + 1)) << 8);
}

static void read_text(const gameboy *gb, uint16_t pc, char *text)
{
    const rt_machine *machine = &gb->machine;
    if (word_at(gb, pc + AT_FORM) == INLINE_TEXT) {
        int length = (int8_t)gb_memory_byte(gb, pc + AT_LENGTH) - (AT_TEXT - AT_SIGNATURE);
        for (int i = 0; i < length; i++)
            text[i] = (char)gb_memory_byte(gb, pc + AT_TEXT + i);
        return;
    }
    rt_place place = {word_at(gb, pc + AT_BANK), word_at(gb, pc + AT_TEXT)};
    rt_location location = machine->type->location_of(machine, place);
    for (unsigned i = 0; location != RT_NOWHERE && i < LONGEST_TEXT; i++)
        text[i] = (char)machine->type->byte_at(machine, location + i);
}

/* The register, or pair of them, that `name` names. */
static bool write_register(const gameboy *gb, const char *name, char *text, size_t size)
{
    rt_registers registers;
    sm83_export(&gb->state.cpu, &registers);
    const char *const *names = sm83_cpu.register_names;
    for (unsigned i = 0; i < sm83_cpu.register_count; i++) {
        if (i <= sm83_cpu.stack_register && rt_same_word(name, names[i]))
            return snprintf(text, size, i == sm83_cpu.stack_register ? "$%04X" : "$%02X",
                            registers.values[i]);
    }
    static const char *const pairs[] = {"bc", "de", "hl"};
    for (size_t i = 0; i < RT_COUNT(pairs); i++) {
        char high[8];
        char low[8];
        if (rt_same_word(name, pairs[i]) &&
            write_register(gb, (char[]){name[0], 0}, high, sizeof high) &&
            write_register(gb, &name[1], low, sizeof low))
            return snprintf(text, size, "%s%s", high, &low[1]);
    }
    return false;
}

/* What `%name%` stands for. False if it is not known. */
static bool evaluate(gameboy *gb, rt_messages *log, const char *name, char *text, size_t size)
{
    rt_cycle now = gb->state.now;
    /* GBDK's profiling macros take off their own cost, as in `%-8+LASTCLKS%`. */
    char *sum = NULL;
    long long value = strtol(name, &sum, 16);
    bool is_sum = *sum == '+';
    value = is_sum ? value : 0;
    const char *term = is_sum ? sum + 1 : name;
    if (rt_same_word(name, "zeroclks")) {
        log->stopwatch = now;
        *text = 0;
        return true;
    }
    if (rt_same_word(term, "lastclks"))
        value += (long long)(now - log->stopwatch) / DOTS_PER_CLOCK;
    else if (rt_same_word(term, "totalclks"))
        value += (long long)now / DOTS_PER_CLOCK;
    else if (rt_same_word(term, "scanline"))
        value += gb->machine.type->beam(&gb->machine).line;
    else if (rt_same_word(term, "rombank"))
        value += gb->state.mapper.high_bank;
    else
        return write_register(gb, name, text, size);
    return snprintf(text, size, "%lld", value);
}

static void expand(gameboy *gb, rt_messages *log, char *text, char expanded[EXPANDED_BYTES])
{
    size_t length = 0;
    while (*text) {
        char *end = *text == '%' ? strchr(text + 1, '%') : NULL;
        if (end)
            *end = 0;
        bool is_known =
            end && evaluate(gb, log, text + 1, &expanded[length], EXPANDED_BYTES - length);
        if (end)
            *end = '%';
        if (is_known) {
            length += strlen(&expanded[length]);
            text = end + 1;
        } else {
            expanded[length++] = *text++;
        }
    }
    expanded[length] = 0;
}

static bool is_trap(const gameboy *gb, uint16_t pc)
{
    uint16_t end = gb_decode(gb, pc + 1).target;
    return sm83_is_illegal(gb_memory_byte(gb, end + (gb_memory_byte(gb, end) == DI)));
}

static void stop_at_trap(gameboy *gb, uint16_t pc, char *text)
{
    for (char *letter = text; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
    gb_stop(gb, "it stopped itself, at a trap: %s", text);
    rt_fault *fault = rt_machine_fault(&gb->machine, RT_RULE_TRAP, RT_ERROR, gb_location(gb, pc));
    if (fault)
        rt_describe_fault(fault, "A check of the program's own failed: look at what called it.",
                          "It stopped itself, saying: %s", text);
}

void gb_log_message(gameboy *gb)
{
    rt_machine *machine = &gb->machine;
    rt_messages *log = machine->observer->messages;
    uint16_t pc = gb->state.cpu.pc;
    if (gb_memory_byte(gb, pc + 1) != JR || word_at(gb, pc + AT_SIGNATURE) != SIGNATURE ||
        word_at(gb, pc + AT_FORM) > TEXT_ELSEWHERE)
        return;
    *rt_mark_at(machine, gb_location(gb, pc)) |= RT_MARK_MACHINE;
    rt_spin_spoil(&gb->spin);
    bool is_listed = log && log->list.count < RT_MAX_MESSAGES;
    bool stops = is_trap(gb, pc);
    if (log && !is_listed)
        log->unlisted++;
    if (!is_listed && !stops)
        return;
    char text[LONGEST_TEXT + 1] = "";
    char expanded[EXPANDED_BYTES];
    read_text(gb, pc, text);
    expand(gb, log ? log : &(rt_messages){0}, text, expanded);
    if (is_listed)
        *RT_PUSH(log->heap, log->list) = (rt_message){gb->state.now, machine->type->beam(machine),
                                                      rt_format(log->heap, "%s", expanded)};
    if (stops)
        stop_at_trap(gb, pc, expanded);
}
