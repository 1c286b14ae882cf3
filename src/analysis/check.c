/* Running the scenarios, and holding them to their limits. What cannot be measured fails. */
#include "analysis/check.h"

#include "analysis/setup.h"
#include "core/lines.h"

#include <string.h>

/* In the unit that the limit's figure is measured in. */
static double allowance_of(const rt_limit *limit, const rt_checked_run *checked)
{
    const rt_model *model = checked->run->model;
    switch (limit->unit) {
    case RT_LINES:
        return limit->amount * model->cycles_per_line;
    case RT_SECONDS:
        return limit->amount * model->clock_hz / model->cycles_per_field;
    default:
        return limit->amount;
    }
}

/* Findings */

/* An exception names the function that a finding is in, or its exact place. */
static bool is_at(const rt_finding *finding, const char *place)
{
    rt_place address;
    if (finding->where.symbol && rt_is_named(finding->where.symbol, place))
        return true;
    if (finding->stack.count && rt_is_named(finding->stack.items[0], place))
        return true;
    const char *symbol = finding->where.symbol;
    size_t length = strlen(place);
    if (symbol && strncmp(symbol, place, length) == 0 && symbol[length] == '+')
        return true;
    return rt_parse_place(place, &address) &&
           (strchr(place, ':') || address.address > UINT16_MAX) &&
           address.bank == finding->where.place.bank &&
           address.address == finding->where.place.address;
}

static bool is_allowed(const rt_scenario *scenario, const rt_finding *finding)
{
    for (size_t i = 0; i < scenario->exceptions.count; i++) {
        const rt_exception *exception = &scenario->exceptions.items[i];
        if (exception->rule == finding->fault.rule &&
            (!exception->place || is_at(finding, exception->place)))
            return true;
    }
    return false;
}

static void count_findings(const rt_checked_run *checked, rt_severity severity, rt_outcome *outcome)
{
    const rt_run_result *run = checked->run;
    for (size_t i = run->findings.count; i--;) {
        const rt_finding *finding = &run->findings.items[i];
        if (finding->fault.severity == severity && !is_allowed(checked->scenario, finding)) {
            outcome->measured++;
            outcome->finding = finding;
        }
    }
    /* Those past the limit on findings could be of any severity. */
    outcome->measured += run->unlisted_findings;
}

/* Pauses */

/* The fields of the pauses that are longer than `allowed`. */
static uint32_t uncovered_fields(const rt_run_result *run, double allowed)
{
    uint32_t fields = 0;
    for (size_t i = 0; i < run->pauses.count; i++)
        fields += run->pauses.items[i].fields > allowed ? run->pauses.items[i].fields : 0;
    return fields;
}

/* Limits */

static void measure_function(const rt_run_result *run, const char *name, rt_outcome *outcome)
{
    outcome->failure = RT_UNKNOWN_FUNCTION;
    for (size_t i = 0; i < run->functions.count; i++) {
        const rt_function_result *function = &run->functions.items[i];
        if (rt_is_named(function->name, name) && function->worst > outcome->measured) {
            outcome->failure = RT_PASSED;
            outcome->measured = function->worst;
            outcome->frame = function->worst_frame;
            outcome->load = rt_load_within(rt_usual_budget(run), function->worst);
        }
    }
}

/* A share is held to each frame's own budget. */
static void measure_cost(const rt_run_result *run, rt_unit unit, rt_outcome *outcome)
{
    if (!run->worst.count)
        return;
    bool is_share = unit == RT_PERCENT;
    outcome->frame = is_share ? run->worst.items->frame : run->costliest_frame;
    outcome->measured = is_share ? run->worst.items->cost : run->cost.max;
    outcome->load = is_share ? run->load.max : rt_load_within(run->costliest_budget, run->cost.max);
}

static rt_outcome hold_to(const rt_checked_run *checked, const rt_limit *limit)
{
    const rt_run_result *run = checked->run;
    rt_outcome outcome = {.limit = limit, .frame = RT_NONE};
    if (limit->kind <= RT_LIMIT_P99 && run->worst.count)
        outcome.frame = run->worst.items->frame;
    switch (limit->kind) {
    case RT_LIMIT_DROPPED:
        outcome.measured = run->dropped;
        outcome.frame = run->late ? outcome.frame : run->first_dropping;
        break;
    case RT_LIMIT_LATE:
        outcome.measured = run->late;
        break;
    case RT_LIMIT_COST:
        measure_cost(run, limit->unit, &outcome);
        break;
    case RT_LIMIT_P99:
        outcome.measured = run->cost.p99;
        outcome.load = run->load.p99;
        break;
    case RT_LIMIT_DEVICE:
        outcome.measured = run->device.busy.max;
        outcome.load = run->device.load.max;
        outcome.frame = run->type->device.name ? run->device.busiest_frame : RT_NONE;
        outcome.failure = run->type->device.name ? RT_PASSED : RT_NO_DEVICE;
        break;
    case RT_LIMIT_FUNCTION:
        measure_function(run, limit->function, &outcome);
        break;
    case RT_LIMIT_PAUSE:
        outcome.pause = rt_longest_pause(run, false);
        outcome.measured = outcome.pause ? outcome.pause->fields : 0;
        break;
    default:
        count_findings(checked, (rt_severity)(limit->kind - RT_LIMIT_NOTES), &outcome);
    }
    double figure =
        limit->unit == RT_PERCENT ? outcome.load * 100.0 / RT_FULL_LOAD : (double)outcome.measured;
    if (figure > allowance_of(limit, checked))
        outcome.failure = RT_OVER_LIMIT;
    if (limit->unit == RT_LINES && !rt_has_raster(run->model))
        outcome.failure = RT_NO_LINES;
    if (!run->found && limit->kind <= RT_LIMIT_FUNCTION)
        outcome = (rt_outcome){RT_NO_FRAMES, limit, .frame = RT_NONE};
    return outcome;
}

static void add_outcome(rt_heap *heap, rt_checked_run *checked, rt_outcome outcome)
{
    *RT_PUSH(heap, checked->outcomes) = outcome;
    checked->failures += outcome.failure != RT_PASSED;
}

static void check_run(rt_heap *heap, rt_checked_run *checked)
{
    const rt_run_result *run = checked->run;
    const rt_scenario *scenario = checked->scenario;
    const rt_limit *max_pause = NULL;
    for (size_t i = 0; i < scenario->limits.count; i++)
        if (scenario->limits.items[i].kind == RT_LIMIT_PAUSE)
            max_pause = &scenario->limits.items[i];
    uint32_t uncovered = uncovered_fields(run, max_pause ? allowance_of(max_pause, checked) : 0);
    const rt_pause *stall = max_pause || !run->found ? NULL : rt_longest_pause(run, true);
    if (run->stopped || run->unmet_wait)
        add_outcome(
            heap, checked,
            (rt_outcome){run->stopped ? RT_STOPPED_EARLY : RT_WAIT_UNMET, .frame = RT_NONE});
    if (stall)
        add_outcome(heap, checked, (rt_outcome){RT_STALLED, .frame = RT_NONE, .pause = stall});
    if (run->found && uncovered > run->fields / 2)
        add_outcome(heap, checked,
                    (rt_outcome){RT_FEW_FRAMES, .measured = run->fields - uncovered_fields(run, 0),
                                 .frame = RT_NONE});
    for (size_t i = 0; i < scenario->limits.count; i++)
        add_outcome(heap, checked, hold_to(checked, &scenario->limits.items[i]));
}

/* Scenarios */

static bool keep_only(rt_check *check, rt_error *error)
{
    rt_scenarios all = check->scenarios;
    check->scenarios = (rt_scenarios){0};
    for (const char *rest = check->options.only; *rest; rest += *rest == ',') {
        const char *name = rt_trim(rt_format(check->heap, "%.*s", (int)strcspn(rest, ","), rest));
        const char *known = "";
        size_t before = check->scenarios.count;
        for (size_t i = 0; i < all.count; i++) {
            known = rt_format(check->heap, "%s%s%s", known, i ? ", " : "", all.items[i].name);
            if (rt_same_word(name, all.items[i].name))
                *RT_PUSH(check->heap, check->scenarios) = all.items[i];
        }
        if (check->scenarios.count == before)
            return RT_FAIL(error, "--only: %s has no scenario `%s`; it has %s", check->options.path,
                           name, known);
        rest += strcspn(rest, ",");
    }
    return check->scenarios.count || RT_FAIL(error, "--only needs the name of a scenario");
}

/* The page shows the frame that each limit on a function is held to. */
static rt_options options_for(const rt_check *check, const rt_scenario *scenario)
{
    rt_options options = scenario->options;
    options.outputs.html = check->options.html ? check->options.html : options.outputs.html;
    options.interrupted = check->options.interrupted;
    options.mapped_functions = "";
    for (size_t i = 0; i < scenario->limits.count; i++)
        if (scenario->limits.items[i].kind == RT_LIMIT_FUNCTION)
            options.mapped_functions = rt_format(check->heap, "%s,%s", options.mapped_functions,
                                                 scenario->limits.items[i].function);
    return options;
}

static bool run_check(void *context, rt_error *error)
{
    rt_check *check = context;
    rt_heap *heap = check->heap;
    if (!rt_read_scenarios(heap, check->options.path, &check->scenarios, error) ||
        (check->options.only && !keep_only(check, error)))
        return false;
    const rt_scenario *scenarios = check->scenarios.items;
    rt_options *options = RT_NEW(heap, rt_options, check->scenarios.count);
    for (size_t i = 0; i < check->scenarios.count; i++) {
        if (!rt_try_outputs(&scenarios[i].options.outputs, NULL, NULL, error))
            return false;
        options[i] = options_for(check, &scenarios[i]);
    }
    size_t failed = 0;
    rt_error cause;
    check->results = rt_profile_all(heap, options, check->scenarios.count, &failed, &cause);
    if (!check->results)
        return RT_FAIL(error, "%s:%u: [%s]: %s", check->options.path, scenarios[failed].line,
                       scenarios[failed].name, cause.message);
    for (size_t i = 0; i < check->scenarios.count; i++) {
        const rt_result *result = &check->results[i];
        for (size_t k = 0; k < result->runs.count; k++) {
            rt_checked_run checked = {&scenarios[i], result, .run = &result->runs.items[k]};
            check_run(heap, &checked);
            check->failed_runs += checked.failures != 0;
            *RT_PUSH(heap, check->runs) = checked;
        }
    }
    return true;
}

rt_check *rt_run_check(const rt_check_options *options, rt_error *error)
{
    rt_check *check = rt_new_owner(sizeof *check, error);
    if (check)
        check->options = *options;
    return rt_fill_owner(check, run_check, error);
}

void rt_check_free(rt_check *check)
{
    rt_free_owner(check);
}

bool rt_check_passed(const rt_check *check)
{
    return !check->failed_runs;
}
