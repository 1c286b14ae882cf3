/* Callgrind's format, for KCachegrind and callgrind_annotate: the whole run, by function. It has
 * two events: all cycles, and those that were not idle. */
#include "report/export.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct total {
    uint64_t cycles, busy;
} total;

/* Names are numbered, so that one which starts with a bracket is not taken for a number. */
static void write_function(const rt_run_result *run, uint32_t index, bool is_callee, bool *is_known,
                           FILE *out)
{
    const rt_function_result *function = &run->functions.items[index];
    const char *names[] = {function->where.file ? function->where.file : "???", function->name};
    const char *keys[] = {is_callee ? "cfi" : "fl", is_callee ? "cfn" : "fn"};
    for (size_t i = 0; i < RT_COUNT(keys); i++) {
        fprintf(out, "%s=(%u)%s%s\n", keys[i], index + 1, is_known[index] ? "" : " ",
                is_known[index] ? "" : names[i]);
    }
    is_known[index] = true;
}

static void write_cost(const rt_run_result *run, uint32_t function, total cost, FILE *out)
{
    fprintf(out, "%u %" PRIu64 " %" PRIu64 "\n\n", run->functions.items[function].where.line,
            cost.cycles, cost.busy);
}

static void write_profile(const rt_run_result *run, total *totals, bool *is_known, FILE *out)
{
    for (uint32_t i = 0; i < run->functions.count; i++) {
        const rt_function_result *function = &run->functions.items[i];
        write_function(run, i, false, is_known, out);
        write_cost(run, i, (total){function->self, function->self - function->idle}, out);
    }
    for (size_t i = run->paths.count; i--;) {
        const rt_path_result *path = &run->paths.items[i];
        totals[i].cycles += path->self;
        totals[i].busy += path->self - path->idle;
        if (path->parent == RT_NONE)
            continue;
        totals[path->parent].cycles += totals[i].cycles;
        totals[path->parent].busy += totals[i].busy;
        if (path->kind != RT_PATH_CALL)
            continue;
        uint32_t caller = run->paths.items[path->parent].function;
        write_function(run, caller, false, is_known, out);
        write_function(run, path->function, true, is_known, out);
        /* With no calls, readers take the cost for the caller's own. */
        fprintf(out, "calls=%" PRIu64 " %u\n", RT_MAX(path->calls, 1),
                run->functions.items[path->function].where.line);
        write_cost(run, caller, totals[i], out);
    }
}

bool rt_write_callgrind(const rt_result *result, const rt_run_result *run, FILE *out)
{
    total *totals = calloc(run->paths.count, sizeof *totals);
    bool *is_known = calloc(run->functions.count, sizeof *is_known);
    bool has_memory = totals && is_known;
    fputs("# callgrind format\nversion: 1\ncreator: rastertime " RT_VERSION "\ncmd: ", out);
    fputs(result->program, out);
    fprintf(out, "\npositions: line\nevents: Cycles Cost\nsummary: %" PRIu64 " %" PRIu64 "\n\n",
            run->cycles, run->cycles - run->time[RT_TIME_IDLE]);
    if (has_memory)
        write_profile(run, totals, is_known, out);
    free(totals);
    free(is_known);
    return has_memory;
}
