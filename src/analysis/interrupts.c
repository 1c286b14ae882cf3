/* The table of interrupts. */
#include "analysis/interrupts.h"

/* A handler that serves more lines than this, as a multiplexer's does, has one row for them all. */
enum { MOST_LINES = 8 };

static uint32_t find_tally(rt_heap *heap, rt_interrupt_histogram *histogram, uint32_t kind,
                           uint32_t value)
{
    uint32_t index = rt_map_get(&histogram->index, rt_pair(kind, value));
    if (RT_UNLIKELY(index == RT_NONE)) {
        index = (uint32_t)histogram->tallies.count;
        *RT_PUSH(heap, histogram->tallies) = (rt_interrupt_tally){kind, value, 0};
        rt_map_put(heap, &histogram->index, rt_pair(kind, value), index);
    }
    return index;
}

static inline void tally(rt_heap *heap, rt_interrupt_histogram *histogram, uint32_t kind,
                         uint32_t value)
{
    if (RT_UNLIKELY(kind == histogram->latest.count))
        *RT_PUSH(heap, histogram->latest) = RT_NONE;
    uint32_t *index = &histogram->latest.items[kind];
    if (*index == RT_NONE || histogram->tallies.items[*index].value != value)
        *index = find_tally(heap, histogram, kind, value);
    histogram->tallies.items[*index].count++;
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

/* Whether named functions of the program's lie on both sides of one, as of a library's static. */
static bool is_among_named(const rt_program *program, rt_location entry)
{
    bool has_lower = false;
    bool has_higher = false;
    for (size_t i = 0; i < program->functions.count; i++) {
        const rt_function *other = &program->functions.items[i];
        bool is_named = other->name && !other->is_firmware && !other->is_zone && other->source < 0;
        has_lower |= is_named && other->entry < entry;
        has_higher |= is_named && other->entry > entry && other->entry != RT_NOWHERE;
    }
    return has_lower && has_higher;
}

/* Not all of the firmware's routines have names, but they may have a bank to themselves, and
 * they are not among the symbols. */
static bool is_firmwares(const rt_program *program, uint32_t function, uint32_t dispatcher)
{
    const rt_machine *machine = program->machine;
    const rt_function *functions = program->functions.items;
    uint32_t bank = machine->type->place_of(machine, functions[dispatcher].entry).bank;
    return functions[function].is_firmware || functions[function].is_zone ||
           (program->symbols->symbols.count && !functions[function].name &&
            !is_among_named(program, functions[function].entry)) ||
           (bank && machine->type->place_of(machine, functions[function].entry).bank == bank);
}

/* Firmware that dispatches every source says nothing as a name. The handler is then the program's
 * own function that it calls for at least half of this source's interrupts: the outermost that no
 * other source reaches or, failing that, the outermost. */
static uint32_t own_handler(const rt_interrupt *kind, const rt_program *program,
                            const rt_paths *paths, rt_heap *heap)
{
    const rt_function *functions = program->functions.items;
    const rt_path *list = paths->list.items;
    if (!functions[kind->function].is_firmware)
        return kind->function;
    rt_heap *scratch = rt_heap_child(heap);
    uint32_t *roots = RT_NEW(scratch, uint32_t, paths->list.count);
    uint64_t *dispatches = RT_NEW(scratch, uint64_t, paths->list.count); /* the calls above it */
    bool *is_shared = RT_NEW(scratch, bool, program->functions.count);
    for (uint32_t i = 1; i < paths->list.count; i++) {
        roots[i] = list[i].parent ? roots[list[i].parent] : i;
        int source = functions[list[roots[i]].function].source;
        is_shared[list[i].function] |= source >= 0 && source != (int)kind->source;
        dispatches[i] = dispatches[list[i].parent];
        if (!dispatches[i] && source == (int)kind->source && list[i].function == kind->function)
            dispatches[i] = list[i].calls;
    }
    uint32_t handler = kind->function;
    for (uint32_t i = 1; i < paths->list.count; i++) {
        uint32_t function = list[i].function;
        if (dispatches[i] && list[i].calls * 2 >= dispatches[i] &&
            !is_firmwares(program, function, kind->function) &&
            (handler == kind->function || (is_shared[handler] && !is_shared[function])))
            handler = function;
    }
    rt_heap_free(scratch);
    return handler;
}

void rt_tabulate_interrupts(rt_interrupts *log, const rt_program *program, const rt_paths *paths,
                            const char *const *names, rt_heap *heap, rt_run_result *result)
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
            *RT_PUSH(heap, result->interrupts) = (rt_interrupt_result){
                .source = result->type->sources[kind->source],
                .handler = names[own_handler(kind, program, paths, log->heap)],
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
