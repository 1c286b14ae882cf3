/* Which inlined call the code at a location belongs to. */
#include "symbols/readers.h"

#include <string.h>

void rt_add_inlined_range(rt_symbols *symbols, uint32_t call, rt_place start, uint32_t bytes)
{
    rt_location location = rt_location_for(symbols, start);
    if ((uint64_t)location + bytes <= symbols->machine->location_count)
        *RT_PUSH(symbols->heap, symbols->ranges) =
            (rt_inlined_range){location, location + bytes, call, RT_NONE};
}

/* An outer call was added before those within it. */
static int compare_ranges(const void *left, const void *right)
{
    const rt_inlined_range *a = left;
    const rt_inlined_range *b = right;
    return RT_ORDER(rt_pair(a->start, a->call), rt_pair(b->start, b->call));
}

/* The range at `index`, or the first one around it, that is still open at a location. */
static uint32_t open_range(const rt_symbols *symbols, uint32_t index, rt_location location)
{
    while (index != RT_NONE && symbols->ranges.items[index].end <= location)
        index = symbols->ranges.items[index].around;
    return index;
}

void rt_index_inlined(rt_symbols *symbols)
{
    RT_SORT(symbols->ranges, compare_ranges);
    for (uint32_t i = 1; i < symbols->ranges.count; i++)
        symbols->ranges.items[i].around =
            open_range(symbols, i - 1, symbols->ranges.items[i].start);
}

static uint32_t ranges_before(const rt_symbols *symbols, rt_location location)
{
    size_t count = 0;
    for (size_t left = symbols->ranges.count; left;) {
        bool is_before = symbols->ranges.items[count + left / 2].start < location;
        count += is_before ? left / 2 + 1 : 0;
        left = (left - is_before) / 2;
    }
    return (uint32_t)count;
}

uint32_t rt_inlined_at(const rt_symbols *symbols, rt_location location)
{
    uint32_t index = open_range(symbols, ranges_before(symbols, location + 1) - 1, location);
    return index == RT_NONE ? RT_NONE : symbols->ranges.items[index].call;
}

bool rt_has_inlined(const rt_symbols *symbols, rt_location start, rt_location end, const char *name)
{
    for (uint32_t i = ranges_before(symbols, start);
         i < symbols->ranges.count && symbols->ranges.items[i].start < end; i++)
        if (strcmp(symbols->inlined.items[symbols->ranges.items[i].call].function, name) == 0)
            return true;
    return false;
}
