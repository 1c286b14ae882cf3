/* Noticing symbols that are from another build than the program.
 *
 * A linked file has the code, which is compared with what ran. A list has only names, so it is
 * judged by whether calls go to them. Static functions and unnamed labels make calls miss in a
 * sound list too, so the misses must have the pattern that moved code gives. */
#include "analysis/measurement.h"

enum {
    REACH = 512,      /* instructions' least length times this is the furthest shift looked for */
    FEWEST_MOVED = 3, /* calls that miss by one amount */
    FEWEST_ASTRAY = 6,
    ASTRAY_TO_NAMED = 3,
};

/* That a sound list shows some shift by chance. */
static const double tolerated_chance = 1e-3;

/* Code */

static rt_location first_difference(const rt_measurement *measured, const rt_absent_code *code)
{
    const rt_machine *machine = measured->run->machine;
    const uint8_t *marks = measured->run->observer.marks;
    /* An 8-bit program changes its own operands. */
    unsigned opcode_bytes = 1U << machine->type->cpu->word_shift;
    for (uint32_t at = 0; at + opcode_bytes <= code->size; at += opcode_bytes)
        for (unsigned k = 0; k < opcode_bytes && marks[code->start + at] & RT_MARK_SEEN; k++)
            if (machine->type->byte_at(machine, code->start + at + k) != code->bytes[at + k])
                return code->start + at;
    return RT_NOWHERE;
}

static const char *doubt_code(const rt_measurement *measured, rt_heap *heap)
{
    const rt_symbols *symbols = measured->program->symbols;
    const rt_machine *machine = measured->run->machine;
    for (size_t i = 0; i < symbols->absent.count; i++) {
        const rt_absent_code *code = &symbols->absent.items[i];
        rt_location location = first_difference(measured, code);
        if (location != RT_NOWHERE)
            return rt_format(heap, "%s has other code than ran at %s", rt_base_name(code->path),
                             rt_text_of_place(machine->type->place_of(machine, location)).text);
    }
    return NULL;
}

/* Names */

/* The places that were called, in order, as the symbols give places. */
typedef RT_ARRAY(rt_location) targets;

static int compare_locations(const void *left, const void *right)
{
    return RT_ORDER(*(const rt_location *)left, *(const rt_location *)right);
}

static bool has_symbol(const rt_symbols *symbols, rt_location location)
{
    return rt_map_get(&symbols->best, location) != RT_NONE;
}

static bool may_name_code(const rt_symbols *symbols, rt_location location)
{
    uint32_t index = rt_map_get(&symbols->best, location);
    return index != RT_NONE && symbols->symbols.items[index].kind >= RT_SYMBOL_PLAIN;
}

static targets list_targets(const rt_program *program, rt_heap *heap)
{
    const rt_symbols *symbols = program->symbols;
    bool is_pageless = rt_is_pageless(symbols->symbols.items[symbols->symbols.count / 2].location);
    targets called = {0};
    rt_map listed = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        const rt_function *function = &program->functions.items[i];
        rt_location entry = function->entry;
        if (function->is_firmware || rt_map_get(&program->markers, entry) == RT_NONE)
            continue;
        entry =
            is_pageless && !has_symbol(symbols, entry) ? rt_pageless_form(symbols, entry) : entry;
        if (entry != RT_NOWHERE && rt_map_get(&listed, entry) == RT_NONE) {
            rt_map_put(heap, &listed, entry, 0);
            *RT_PUSH(heap, called) = entry;
        }
    }
    RT_SORT(called, compare_locations);
    return called;
}

/* The longest series of targets that have no name, but have one `shift` bytes before them. One with
 * a name of its own takes two from it, and one with neither takes one. */
static unsigned moved_by(const rt_symbols *symbols, targets called, int32_t shift, double *hits)
{
    unsigned longest = 0;
    unsigned series = 0;
    for (const rt_location *target = called.items; called.count--; target++) {
        bool is_named = has_symbol(symbols, *target);
        bool is_moved = !is_named && may_name_code(symbols, *target - (uint32_t)shift);
        series = is_moved ? series + 1 : series - RT_MIN(series, is_named ? 2U : 1U);
        longest = RT_MAX(longest, series);
        *hits += is_moved;
    }
    return longest;
}

/* An edit moves all the code after it by one amount. Among dense labels, a few misses will agree on
 * some amount anyway. */
static const char *doubt_shift(const rt_symbols *symbols, targets called, unsigned misses,
                               rt_heap *heap)
{
    int32_t step = 1 << symbols->machine->type->cpu->word_shift;
    int32_t best_shift = 0;
    unsigned most = 0;
    double hits = 0;
    for (int32_t shift = -REACH * step; shift <= REACH * step; shift += step) {
        unsigned moved = moved_by(symbols, called, shift, &hits);
        best_shift = moved > most ? shift : best_shift;
        most = RT_MAX(most, moved);
    }
    double chance = 2.0 * REACH * misses;
    for (unsigned i = 0; i < most; i++)
        chance *= hits / (2.0 * REACH * misses);
    if (most < FEWEST_MOVED || chance > tolerated_chance)
        return NULL;
    unsigned bytes = (unsigned)(best_shift < 0 ? -best_shift : best_shift);
    return rt_format(heap, "%u routines start %u byte%s %s their names", most, bytes,
                     bytes == 1 ? "" : "s", best_shift < 0 ? "before" : "after");
}

/* After many edits there is no one amount, but names lie among the targets and are hardly ever on
 * them. */
static const char *doubt_scatter(const rt_symbols *symbols, targets called, unsigned misses,
                                 rt_heap *heap)
{
    uint32_t reach = (uint32_t)REACH << symbols->machine->type->cpu->word_shift;
    unsigned named = (unsigned)called.count - misses;
    unsigned astray = 0;
    for (size_t i = 1; i < called.count; i++) {
        rt_location at = called.items[i - 1];
        if (has_symbol(symbols, called.items[i]) || called.items[i] - at > reach)
            continue;
        while (++at < called.items[i] && !may_name_code(symbols, at))
            continue;
        astray += at < called.items[i];
    }
    if (astray < FEWEST_ASTRAY || astray <= ASTRAY_TO_NAMED * named)
        return NULL;
    return rt_format(heap, "%u of the %zu routines that were called start at no name", misses,
                     called.count);
}

const char *rt_doubt_symbols(const rt_measurement *measured, rt_heap *heap)
{
    enum { MOST_TARGETS = 4096 }; /* that are judged, which bounds the work */
    const rt_symbols *symbols = measured->program->symbols;
    if (!symbols->symbols.count)
        return NULL;
    if (symbols->has_code)
        return doubt_code(measured, heap);
    targets called = list_targets(measured->program, measured->heap);
    called.count = RT_MIN(called.count, (size_t)MOST_TARGETS);
    unsigned misses = 0;
    for (size_t i = 0; i < called.count; i++)
        misses += !has_symbol(symbols, called.items[i]);
    if (misses < FEWEST_MOVED)
        return NULL;
    const char *doubt = doubt_shift(symbols, called, misses, heap);
    doubt = doubt ? doubt : doubt_scatter(symbols, called, misses, heap);
    return doubt ? rt_format(heap, "%s in %s", doubt, rt_base_name(symbols->paths.items[0])) : NULL;
}
