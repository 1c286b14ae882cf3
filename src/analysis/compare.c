/* Comparing results. */
#include "analysis/compare.h"

#include "analysis/scenarios.h"

#include <string.h>

/* Functions */

typedef struct named {
    const char *name;
    unsigned side;
    uint32_t function;
} named;

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const named *)left)->name, ((const named *)right)->name);
}

/* Makes a change for each name, and says which is each function's. */
static void match_functions(rt_heap *heap, rt_run_comparison *pair, uint32_t *numbers[RT_SIDES])
{
    RT_ARRAY(named) all = {0};
    for (unsigned side = 0; side < RT_SIDES; side++) {
        const rt_run_result *run = pair->runs[side];
        numbers[side] = RT_NEW(heap, uint32_t, run->functions.count);
        for (uint32_t i = 0; i < run->functions.count; i++)
            *RT_PUSH(heap, all) = (named){run->functions.items[i].name, side, i};
    }
    RT_SORT(all, compare_names);
    for (size_t i = 0; i < all.count; i++) {
        const named *one = &all.items[i];
        if (!i || compare_names(one - 1, one) != 0)
            *RT_PUSH(heap, pair->changes) = (rt_change){.name = one->name};
        rt_change *change = &pair->changes.items[pair->changes.count - 1];
        uint64_t worst = pair->runs[one->side]->functions.items[one->function].worst;
        change->ran[one->side] = true;
        change->worst[one->side] = RT_MAX(change->worst[one->side], worst);
        numbers[one->side][one->function] = (uint32_t)pair->changes.count - 1;
    }
}

/* A caller and a callee, by their changes. The caller of a root is RT_NONE. */
typedef struct edge {
    uint32_t caller, callee;
    bool ran[RT_SIDES];
    double rise;
} edge;

typedef struct call_graph {
    rt_heap *heap;
    RT_ARRAY(edge) edges;
    rt_map index;
    uint32_t *of_path[RT_SIDES];
} call_graph;

static void add_edges(call_graph *graph, const rt_run_result *run, unsigned side,
                      const uint32_t *numbers)
{
    uint32_t *of_path = graph->of_path[side] = RT_NEW(graph->heap, uint32_t, run->paths.count);
    for (size_t i = 0; i < run->paths.count; i++) {
        const rt_path_result *path = &run->paths.items[i];
        if (path->kind != RT_PATH_CALL && path->parent != RT_NONE) {
            of_path[i] = of_path[path->parent];
            continue;
        }
        uint32_t caller =
            path->parent == RT_NONE ? RT_NONE : numbers[run->paths.items[path->parent].function];
        uint64_t key = rt_pair(caller, numbers[path->function]);
        of_path[i] = rt_map_get(&graph->index, key);
        if (of_path[i] == RT_NONE) {
            of_path[i] = (uint32_t)graph->edges.count;
            *RT_PUSH(graph->heap, graph->edges) = (edge){caller, .callee = numbers[path->function]};
            rt_map_put(graph->heap, &graph->index, key, of_path[i]);
        }
        graph->edges.items[of_path[i]].ran[side] = true;
    }
}

static bool ran_in_both(const bool ran[RT_SIDES])
{
    return ran[RT_BEFORE] && ran[RT_AFTER];
}

static void charge_paths(call_graph *graph, rt_run_comparison *pair, unsigned side)
{
    const rt_run_result *run = pair->runs[side];
    rt_change *changes = pair->changes.items;
    uint32_t *payers = RT_NEW(graph->heap, uint32_t, run->paths.count); /* edges, or RT_NONE */
    for (size_t i = 0; i < run->paths.count; i++) {
        const rt_path_result *path = &run->paths.items[i];
        const edge *call = &graph->edges.items[graph->of_path[side][i]];
        payers[i] = path->parent == RT_NONE ? RT_NONE : payers[path->parent];
        if (payers[i] == RT_NONE && call->caller != RT_NONE && !ran_in_both(call->ran) &&
            ran_in_both(changes[call->caller].ran) && ran_in_both(changes[call->callee].ran))
            payers[i] = graph->of_path[side][path->parent];
        edge *payer =
            &graph->edges.items[payers[i] == RT_NONE ? graph->of_path[side][i] : payers[i]];
        double cycles = (double)path->frame_self / RT_MAX(run->measured, 1);
        changes[payer->callee].cycles[side] += cycles;
        payer->rise += side == RT_AFTER ? cycles : -cycles;
    }
}

static double size_of(double rise)
{
    return rise < 0 ? -rise : rise;
}

static double rise_of(const rt_change *change)
{
    return change->cycles[RT_AFTER] - change->cycles[RT_BEFORE];
}

static int compare_changes(const void *left, const void *right)
{
    const rt_change *a = left;
    const rt_change *b = right;
    int order = RT_ORDER(size_of(rise_of(b)), size_of(rise_of(a)));
    return order ? order : strcmp(a->name, b->name);
}

static void compare_functions(rt_heap *heap, rt_run_comparison *pair)
{
    uint32_t *numbers[RT_SIDES];
    call_graph graph = {.heap = heap};
    match_functions(heap, pair, numbers);
    for (unsigned side = 0; side < RT_SIDES; side++)
        add_edges(&graph, pair->runs[side], side, numbers[side]);
    for (unsigned side = 0; side < RT_SIDES && graph.edges.count; side++)
        charge_paths(&graph, pair, side);
    for (size_t i = 0; i < graph.edges.count; i++) {
        const edge *call = &graph.edges.items[i];
        rt_change *change = &pair->changes.items[call->callee];
        if (call->caller != RT_NONE && rise_of(change) != 0 && call->rise / rise_of(change) > 0.5)
            change->caller = pair->changes.items[call->caller].name;
    }
    RT_SORT(pair->changes, compare_changes);
}

/* Findings. Two are the same if they have one rule and severity, in one function. */

static int compare_kinds(const rt_finding *a, const rt_finding *b)
{
    if (a->fault.severity != b->fault.severity || a->fault.rule != b->fault.rule)
        return RT_ORDER(rt_pair(b->fault.severity, a->fault.rule),
                        rt_pair(a->fault.severity, b->fault.rule));
    const char *first = a->where.symbol ? a->where.symbol : "";
    const char *second = b->where.symbol ? b->where.symbol : "";
    size_t lengths[] = {strcspn(first, "+"), strcspn(second, "+")};
    int order = strncmp(first, second, RT_MIN(lengths[0], lengths[1]));
    return order ? order : RT_ORDER(lengths[0], lengths[1]);
}

static int compare_findings(const void *left, const void *right)
{
    const rt_finding *a = *(const rt_finding *const *)left;
    const rt_finding *b = *(const rt_finding *const *)right;
    int order = compare_kinds(a, b);
    return order ? order : RT_ORDER(a, b);
}

static void match_findings(rt_heap *heap, rt_run_comparison *pair)
{
    rt_finding_list all[RT_SIDES] = {{0}, {0}};
    for (unsigned side = 0; side < RT_SIDES; side++) {
        for (size_t i = 0; i < pair->runs[side]->findings.count; i++)
            *RT_PUSH(heap, all[side]) = &pair->runs[side]->findings.items[i];
        RT_SORT(all[side], compare_findings);
    }
    size_t old = 0;
    size_t new = 0;
    while (old < all[RT_BEFORE].count || new < all[RT_AFTER].count) {
        int order = old == all[RT_BEFORE].count ? 1
                    : new == all[RT_AFTER].count
                        ? -1
                        : compare_kinds(all[RT_BEFORE].items[old], all[RT_AFTER].items[new]);
        if (order < 0)
            *RT_PUSH(heap, pair->only[RT_BEFORE]) = all[RT_BEFORE].items[old];
        if (order > 0)
            *RT_PUSH(heap, pair->only[RT_AFTER]) = all[RT_AFTER].items[new];
        old += order <= 0;
        new += order >= 0;
    }
}

/* One picture can differ by timing alone. The games have parted if no later one is the same. */
static void compare_pictures(rt_run_comparison *pair)
{
    const rt_run_result *before = pair->runs[RT_BEFORE];
    const rt_run_result *after = pair->runs[RT_AFTER];
    pair->last_same = pair->parted = RT_NONE;
    for (size_t i = 0, k = 0; i < before->fingerprints.count && k < after->fingerprints.count;) {
        rt_fingerprint a = before->fingerprints.items[i];
        rt_fingerprint b = after->fingerprints.items[k];
        i += a.frame <= b.frame;
        k += b.frame <= a.frame;
        if (a.frame != b.frame)
            continue;
        pair->pictures++;
        pair->last_same = a.picture == b.picture ? a.frame : pair->last_same;
        pair->parted = a.picture == b.picture ? RT_NONE : RT_MIN(pair->parted, a.frame);
    }
}

/* Costs may rise by `percent` of what they were. The other figures may not rise. */
static void compare_figures(rt_run_comparison *pair, double percent)
{
    pair->is_measurable = true;
    for (unsigned side = 0; side < RT_SIDES; side++) {
        const rt_run_result *run = pair->runs[side];
        const uint64_t figures[RT_FIGURES] = {[RT_FIGURE_DROPPED] = run->dropped,
                                              [RT_FIGURE_LATE] = run->late,
                                              [RT_FIGURE_STALLED] =
                                                  rt_paused_fields(run, RT_PAUSE_STALL),
                                              [RT_FIGURE_PACE] = RT_MAX(run->pace, 1),
                                              [RT_FIGURE_TYPICAL] = run->cost.median,
                                              [RT_FIGURE_P99] = run->cost.p99,
                                              [RT_FIGURE_WORST] = run->cost.max,
                                              [RT_FIGURE_DEVICE] = run->device.busy.median};
        for (unsigned i = 0; i < RT_FIGURES; i++)
            pair->figures[i][side] = figures[i];
        pair->is_measurable &= run->found && !run->stopped && !run->unmet_wait;
    }
    for (unsigned i = 0; i < RT_FIGURES; i++) {
        double allowed =
            (double)pair->figures[i][RT_BEFORE] * (100 + (i >= RT_FIGURE_TYPICAL ? percent : 0));
        pair->regressions |= (unsigned)((double)pair->figures[i][RT_AFTER] * 100 > allowed) << i;
    }
}

bool rt_compare_results(rt_comparison *comparison, rt_error *error)
{
    const char *limit = comparison->options.max_regression;
    const rt_result *before = comparison->results[RT_BEFORE];
    const rt_result *after = comparison->results[RT_AFTER];
    double percent = 0;
    rt_unit unit = RT_PERCENT;
    if (limit && (!rt_parse_amount(limit, &percent, &unit) || unit > RT_PERCENT))
        return RT_FAIL(error, "--max-regression needs a percentage such as `5%%`, not `%s`", limit);
    comparison->passed = true;
    for (size_t i = 0; i < RT_MAX(before->runs.count, after->runs.count); i++) {
        const rt_result *longer = before->runs.count > after->runs.count ? before : after;
        const rt_model *model = longer->runs.items[i].model;
        rt_run_comparison pair = {0};
        for (unsigned side = 0; side < RT_SIDES; side++) {
            const rt_result *result = comparison->results[side];
            for (size_t k = result->runs.count; k--;)
                pair.runs[side] = strcmp(result->runs.items[k].model->name, model->name) == 0 &&
                                          result->runs.items[k].type == longer->runs.items[i].type
                                      ? &result->runs.items[k]
                                      : pair.runs[side];
            if (!pair.runs[side])
                return RT_FAIL(error, "%s has no run on the %s (%s); give both the same --model",
                               side == RT_BEFORE ? comparison->options.before
                                                 : comparison->options.after,
                               longer->runs.items[i].type->title, model->name);
        }
        compare_figures(&pair, percent);
        compare_functions(comparison->heap, &pair);
        match_findings(comparison->heap, &pair);
        compare_pictures(&pair);
        comparison->passed &= !limit || (pair.is_measurable && !pair.regressions);
        *RT_PUSH(comparison->heap, comparison->runs) = pair;
    }
    return true;
}

void rt_comparison_free(rt_comparison *comparison)
{
    rt_free_owner(comparison);
}

bool rt_comparison_passed(const rt_comparison *comparison)
{
    return comparison->passed;
}
