/* One function in full, over the whole run: what its calls cost, and each instruction and line. */
#include "analysis/listing.h"

#include "analysis/source.h"

#include <string.h>

/* Instructions */

void rt_place_instruction(const rt_measurement *measured, rt_location location,
                          rt_listed_instruction *listed, rt_heap *heap)
{
    const rt_symbol *label = rt_symbol_at(measured->program->symbols, location);
    listed->where = rt_where_is(measured, location, heap);
    if (label && label->kind == RT_SYMBOL_LOCAL)
        listed->label = rt_printable(heap, label->name);
}

static void list_instructions(rt_measurement *measured, rt_stretch whole, uint32_t function,
                              rt_listing *listing, rt_heap *heap)
{
    rt_location entry = measured->program->functions.items[function].entry;
    rt_location end = rt_function_end(measured, function);
    rt_listed_instruction *counted = rt_count_instructions(measured, whole, function);
    for (rt_location location = entry; location < end; location++) {
        rt_listed_instruction *listed = &counted[location - entry];
        if (!*listed->text)
            continue;
        rt_place_instruction(measured, location, listed, heap);
        *RT_PUSH(heap, listing->instructions) = *listed;
    }
}

/* Inlined functions */

static rt_listed_inlining *row_named(rt_listing *listing, const char *name, rt_heap *heap)
{
    for (size_t i = 0; i < listing->inlined.count; i++)
        if (strcmp(listing->inlined.items[i].name, name) == 0)
            return &listing->inlined.items[i];
    rt_listed_inlining *row = RT_PUSH(heap, listing->inlined);
    *row = (rt_listed_inlining){.name = name};
    return row;
}

static int compare_inlined(const void *left, const void *right)
{
    const rt_listed_inlining *a = left;
    const rt_listed_inlining *b = right;
    return a->total != b->total ? RT_ORDER(b->total, a->total) : strcmp(a->name, b->name);
}

static void list_inlined(rt_listing *listing, rt_heap *heap)
{
    for (size_t i = 0; i < listing->instructions.count; i++) {
        const rt_listed_instruction *listed = &listing->instructions.items[i];
        const rt_inlining *chain = listed->where.inlined;
        for (uint32_t depth = 0; listed->cycles && depth < listed->where.inlined_count; depth++) {
            rt_listed_inlining *row = row_named(listing, chain[depth].function, heap);
            uint32_t first = 0; /* it may be inlined in itself */
            while (strcmp(chain[first].function, row->name) != 0)
                first++;
            row->self += depth ? 0 : listed->cycles;
            row->total += first == depth ? listed->cycles : 0;
        }
    }
    RT_SORT(listing->inlined, compare_inlined);
}

/* Source */

/* The lines of the file that the function starts in, from its first to its last. Inlined code
 * counts for the line of its call. */
static void list_source(const rt_measurement *measured, rt_listing *listing, rt_heap *heap)
{
    const rt_listed_instruction *instructions = listing->instructions.items;
    const char *name = instructions ? rt_without_inlining(instructions->where).file : NULL;
    if (!name)
        return;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (size_t i = 0; i < listing->instructions.count; i++) {
        rt_where where = rt_without_inlining(instructions[i].where);
        if (!where.file || strcmp(where.file, name) != 0)
            return;
        first = RT_MIN(first, where.line);
        last = RT_MAX(last, where.line);
    }
    rt_source source = rt_read_source(measured->program->symbols, name, last, measured->heap);
    for (uint32_t line = first; first && source.count && line <= last; line++)
        *RT_PUSH(heap, listing->lines) =
            (rt_listed_line){line, .text = rt_format(heap, "%s", source.items[line - 1])};
    for (size_t i = 0; listing->lines.count && i < listing->instructions.count; i++) {
        rt_listed_line *line =
            &listing->lines.items[rt_without_inlining(instructions[i].where).line - first];
        line->count = RT_MAX(line->count, instructions[i].count);
        line->cycles += instructions[i].cycles;
        line->is_wait |= instructions[i].is_wait;
    }
}

rt_listing rt_list_function(rt_measurement *measured, const rt_run_result *result, uint32_t index,
                            rt_heap *heap)
{
    rt_cycle start = measured->run->first_cycle;
    rt_stretch whole = {0, start, start + result->cycles, NULL};
    uint32_t function = result->functions.items[index].number;
    rt_listing listing = {.function = index};
    rt_count_calls(measured, whole, function, &listing);
    list_instructions(measured, whole, function, &listing, heap);
    list_inlined(&listing, heap);
    list_source(measured, &listing, heap);
    return listing;
}
