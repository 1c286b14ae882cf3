/* Names for functions and places. */
#include "analysis/measurement.h"

#include <string.h>

const char *rt_printable(rt_heap *heap, const char *text)
{
    char *copy = rt_format(heap, "%s", text);
    rt_make_printable(copy);
    return copy;
}

static int compare_keys(const void *left, const void *right)
{
    return RT_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

void rt_index_functions(rt_measurement *measured)
{
    const rt_program *program = measured->program;
    for (uint32_t i = 0; i < program->functions.count; i++)
        if (!program->functions.items[i].is_zone)
            *RT_PUSH(measured->heap, measured->by_entry) =
                rt_pair(program->functions.items[i].entry, i);
    for (size_t i = 0; i < program->copies.count; i++)
        *RT_PUSH(measured->heap, measured->by_entry) = program->copies.items[i];
    RT_SORT(measured->by_entry, compare_keys);
}

/* How many functions start at or before a location. */
static size_t entries_up_to(const rt_measurement *measured, rt_location location)
{
    size_t low = 0;
    size_t high = measured->by_entry.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (measured->by_entry.items[middle] >> 32 <= location)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static rt_place place_of(const rt_measurement *measured, rt_location location)
{
    const rt_machine *machine = measured->run->machine;
    return machine->type->place_of(machine, location);
}

/* The function whose entry is nearest before a location, or RT_NONE. */
static uint32_t function_around(const rt_measurement *measured, rt_location location,
                                rt_location *entry)
{
    size_t count = entries_up_to(measured, location);
    if (!count)
        return RT_NONE;
    uint32_t function = (uint32_t)measured->by_entry.items[count - 1];
    *entry = (rt_location)(measured->by_entry.items[count - 1] >> 32);
    rt_place start = place_of(measured, *entry);
    rt_place here = place_of(measured, location);
    bool is_adjoining =
        start.bank == here.bank && here.address - start.address == location - *entry;
    return is_adjoining ? function : RT_NONE;
}

rt_location rt_furthest_end(const rt_machine *machine, rt_location entry)
{
    enum { LONGEST_FUNCTION = 16384 };
    return RT_MIN(machine->location_count,
                  entry + (LONGEST_FUNCTION << machine->type->cpu->word_shift));
}

rt_location rt_function_end(const rt_measurement *measured, uint32_t function)
{
    rt_location entry = measured->program->functions.items[function].entry;
    size_t count = entries_up_to(measured, entry);
    rt_location next = count < measured->by_entry.count
                           ? (rt_location)(measured->by_entry.items[count] >> 32)
                           : RT_NOWHERE;
    return RT_MIN(next, rt_furthest_end(measured->run->machine, entry));
}

const char *rt_function_name(const rt_measurement *measured, uint32_t function, rt_heap *heap)
{
    const rt_function *info = &measured->program->functions.items[function];
    if (info->source >= 0)
        return rt_format(heap, "(%s interrupt)",
                         measured->run->machine->type->sources[info->source]);
    if (info->name)
        return rt_printable(heap, info->name);
    return rt_format(heap, "%s", rt_text_of_place(place_of(measured, info->entry)).text);
}

static void add_inlined(const rt_symbols *symbols, rt_location location, rt_where *where,
                        rt_heap *heap)
{
    RT_ARRAY(rt_inlining) chain = {0};
    for (uint32_t index = rt_inlined_at(symbols, location); index != RT_NONE;) {
        const rt_inlined_call *call = &symbols->inlined.items[index];
        rt_inlining link = {rt_printable(heap, call->function),
                            call->file ? rt_printable(heap, call->file) : NULL, call->line};
        *RT_PUSH(heap, chain) = link;
        index = call->outer;
    }
    where->inlined = chain.items;
    where->inlined_count = (uint32_t)chain.count;
}

rt_where rt_where_is(const rt_measurement *measured, rt_location location, rt_heap *heap)
{
    const rt_symbols *symbols = measured->program->symbols;
    rt_where where = {.place = place_of(measured, location)};
    rt_location entry;
    uint32_t function = function_around(measured, location, &entry);
    if (function == RT_NONE)
        return where;
    const rt_function *info = &measured->program->functions.items[function];
    const rt_symbol *cold = rt_cold_part_at(symbols, entry, location);
    entry = cold ? cold->location : entry;
    if (cold || (info->name && strcmp(info->name, RT_START_NAME) != 0)) {
        const char *name = rt_printable(heap, cold ? cold->name : info->name);
        where.symbol =
            location == entry ? name : rt_format(heap, "%s+0x%02x", name, location - entry);
    }
    const rt_source_line *line = rt_line_at(symbols, location);
    if (line && line->location >= entry) {
        where.file = rt_printable(heap, line->file);
        where.line = line->line;
        add_inlined(symbols, location, &where, heap);
    }
    return where;
}

void rt_disassemble(const rt_machine *machine, rt_location location, char text[RT_INSTRUCTION_TEXT])
{
    uint8_t bytes[RT_CODE_BYTES];
    for (unsigned k = 0; k < sizeof bytes; k++)
        bytes[k] = location + k < machine->location_count
                       ? machine->type->byte_at(machine, location + k)
                       : 0;
    machine->type->cpu->disassemble(bytes, machine->type->place_of(machine, location).address, text,
                                    RT_INSTRUCTION_TEXT);
}

bool rt_is_named(const char *function, const char *name)
{
    return strcmp(function, name) == 0 || (*name == '_' && strcmp(function, name + 1) == 0);
}
