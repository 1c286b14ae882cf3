/* The table of interrupts. */
#include "analysis/interrupts.h"

/* A handler that serves more lines than this, as a multiplexer's does, has one row for them all. */
enum { MOST_LINES = 8 };

static void tally(rt_heap *heap, rt_interrupt_histogram *histogram, uint32_t kind, uint32_t value)
{
    uint32_t index = rt_map_get(&histogram->index, rt_pair(kind, value));
    if (RT_UNLIKELY(index == RT_NONE)) {
        index = (uint32_t)histogram->tallies.count;
        *RT_PUSH(heap, histogram->tallies) = (rt_interrupt_tally){kind, value, 0};
        rt_map_put(heap, &histogram->index, rt_pair(kind, value), index);
    }
    histogram->tallies.items[index].count++;
}

void rt_log_interrupt(rt_interrupts *log, const rt_interrupt *interrupt)
{
    uint64_t key =
        rt_pair(interrupt->function, interrupt->line * RT_MAX_SOURCES + interrupt->source);
    uint32_t kind = rt_map_get(&log->index, key);
    if (RT_UNLIKELY(kind == RT_NONE)) {
        kind = (uint32_t)log->kinds.count;
        *RT_PUSH(log->heap, log->kinds) = *interrupt;
        rt_map_put(log->heap, &log->index, key, kind);
    }
    tally(log->heap, &log->latencies, kind, interrupt->latency);
    tally(log->heap, &log->costs, kind, interrupt->cost);
}

static int compare_tallies(const void *left, const void *right)
{
    const rt_interrupt_tally *a = left;
    const rt_interrupt_tally *b = right;
    return RT_ORDER(rt_pair(a->kind, a->value), rt_pair(b->kind, b->value));
}

/* The spread of the row whose tallies start at `*next`, which moves past them. */
static rt_spread spread_of(const rt_interrupt_histogram *histogram, size_t *next, uint64_t *count)
{
    const rt_interrupt_tally *tallies = histogram->tallies.items;
    size_t first = *next;
    for (*count = 0; *next < histogram->tallies.count && tallies[*next].kind == tallies[first].kind;
         ++*next)
        *count += tallies[*next].count;
    rt_spread spread = {.min = tallies[first].value, .max = tallies[*next - 1].value};
    uint64_t below = 0;
    for (size_t i = first; i < *next; below += tallies[i++].count) {
        spread.median = below * 100 < *count * 50 ? tallies[i].value : spread.median;
        spread.p99 = below * 100 < *count * 99 ? tallies[i].value : spread.p99;
    }
    return spread;
}

static void sort_by_row(rt_interrupt_histogram *histogram, const uint32_t *row_of_kind)
{
    for (size_t i = 0; i < histogram->tallies.count; i++)
        histogram->tallies.items[i].kind = row_of_kind[histogram->tallies.items[i].kind];
    RT_SORT(histogram->tallies, compare_tallies);
}

static int compare_rows(const void *left, const void *right)
{
    const rt_interrupt_result *a = left;
    const rt_interrupt_result *b = right;
    return RT_ORDER(rt_pair(a->line, a->number), rt_pair(b->line, b->number));
}

void rt_tabulate_interrupts(rt_interrupts *log, const char *const *names, rt_heap *heap,
                            rt_run_result *result)
{
    rt_map lines = {0};
    rt_map rows = {0};
    uint32_t *row_of_kind = RT_NEW(log->heap, uint32_t, log->kinds.count);
    for (size_t i = 0; i < log->kinds.count; i++) {
        uint64_t handler = rt_pair(log->kinds.items[i].function, log->kinds.items[i].source);
        rt_map_put(log->heap, &lines, handler, rt_map_get(&lines, handler) + 1);
    }
    for (size_t i = 0; i < log->kinds.count; i++) {
        const rt_interrupt *kind = &log->kinds.items[i];
        uint64_t handler = rt_pair(kind->function, kind->source);
        uint32_t index =
            rt_map_get(&lines, handler) < MOST_LINES ? RT_NONE : rt_map_get(&rows, handler);
        if (index == RT_NONE) {
            index = (uint32_t)result->interrupts.count;
            rt_map_put(log->heap, &rows, handler, index);
            *RT_PUSH(heap, result->interrupts) =
                (rt_interrupt_result){.source = result->type->sources[kind->source],
                                      .handler = names[kind->function],
                                      .line = RT_NONE,
                                      .number = index};
        }
        rt_interrupt_result *row = &result->interrupts.items[index];
        row->line = RT_MIN(row->line, kind->line);
        row->last_line =
            kind->line == RT_NONE ? row->last_line : RT_MAX(row->last_line, kind->line);
        row_of_kind[i] = index;
    }
    sort_by_row(&log->latencies, row_of_kind);
    sort_by_row(&log->costs, row_of_kind);
    for (size_t i = 0, latency = 0, cost = 0; i < result->interrupts.count; i++) {
        rt_interrupt_result *row = &result->interrupts.items[i];
        row->latency = spread_of(&log->latencies, &latency, &row->count);
        row->cost = spread_of(&log->costs, &cost, &row->count);
    }
    RT_SORT(result->interrupts, compare_rows);
}
