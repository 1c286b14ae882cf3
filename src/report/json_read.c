/* A saved result, read back for a comparison. */
#include "report/json.h"

#include "core/lines.h"
#include "report/device.h"
#include "report/words.h"

#include <jansson.h>
#include <string.h>

/* A key that is missing or of the wrong type reads as nothing, and the first is remembered. */
typedef struct reader {
    rt_heap *heap;
    const char *bad_key;
} reader;

static void expect(reader *in, bool holds, const char *key)
{
    if (!holds && !in->bad_key)
        in->bad_key = key;
}

static uint64_t number(reader *in, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    expect(in, json_is_integer(value) && json_integer_value(value) >= 0, key);
    return (uint64_t)json_integer_value(value);
}

static const char *copy(reader *in, const json_t *string)
{
    if (!json_is_string(string))
        return NULL;
    char *kept = rt_format(in->heap, "%s", json_string_value(string));
    rt_make_printable(kept);
    return kept;
}

static const char *optional_text(reader *in, const json_t *object, const char *key)
{
    return copy(in, json_object_get(object, key));
}

static const char *text(reader *in, const json_t *object, const char *key)
{
    const char *value = optional_text(in, object, key);
    expect(in, value, key);
    return value ? value : "";
}

static const json_t *array(reader *in, const json_t *object, const char *key)
{
    expect(in, json_is_array(json_object_get(object, key)), key);
    return json_object_get(object, key);
}

static rt_spread read_spread(reader *in, const json_t *spread)
{
    return (rt_spread){number(in, spread, "min"), number(in, spread, "median"),
                       number(in, spread, "p99"), number(in, spread, "max")};
}

static void read_profile(reader *in, const json_t *object, rt_run_result *run)
{
    size_t i = 0;
    const json_t *item = NULL;
    const json_t *functions = array(in, object, "functions");
    json_array_foreach (functions, i, item)
        *RT_PUSH(in->heap, run->functions) = (rt_function_result){
            .name = text(in, item, "name"), .worst = number(in, item, "worst")};
    const json_t *paths = array(in, object, "paths");
    json_array_foreach (paths, i, item) {
        bool is_root = json_is_null(json_object_get(item, "parent"));
        rt_path_result path = {is_root ? RT_NONE : number(in, item, "parent"),
                               number(in, item, "function"),
                               .frame_self = number(in, item, "frame_self")};
        path.kind = strcmp(text(in, item, "kind"), "call") == 0 ? RT_PATH_CALL : RT_PATH_WAIT;
        expect(in, is_root || path.parent < i, "parent");
        expect(in, path.function < run->functions.count, "function");
        *RT_PUSH(in->heap, run->paths) = path;
    }
}

/* All zero for a finding that has none. */
static rt_gap read_gap(reader *in, const json_t *gap)
{
    return (rt_gap){.units = optional_text(in, gap, "units"),
                    .measured = (int32_t)json_integer_value(json_object_get(gap, "measured")),
                    .needed = (int32_t)json_integer_value(json_object_get(gap, "needed")),
                    .price = (uint32_t)json_integer_value(json_object_get(gap, "price"))};
}

static rt_finding read_finding(reader *in, const json_t *item)
{
    rt_finding finding = {.where = {{number(in, item, "bank"), number(in, item, "address")},
                                    optional_text(in, item, "symbol"),
                                    optional_text(in, item, "file"),
                                    .line = json_integer_value(json_object_get(item, "line"))}};
    rt_fault *fault = &finding.fault;
    const char *rule = text(in, item, "rule");
    const char *severity = text(in, item, "severity");
    while (fault->rule + 1 < RT_RULE_COUNT && strcmp(rule, rt_rule_info_of(fault->rule)->name) != 0)
        fault->rule++;
    while (fault->severity < RT_ERROR && strcmp(severity, rt_severity_name(fault->severity)) != 0)
        fault->severity++;
    expect(in, strcmp(rule, rt_rule_info_of(fault->rule)->name) == 0, "rule");
    fault->count = number(in, item, "count");
    fault->beam.field = number(in, item, "field");
    fault->beam.line = number(in, json_object_get(item, "beam"), "line");
    fault->beam.cycle = number(in, json_object_get(item, "beam"), "cycle");
    fault->gap = read_gap(in, json_object_get(item, "gap"));
    fault->cure = text(in, item, "cure");
    snprintf(fault->what, sizeof fault->what, "%s", text(in, item, "what"));
    snprintf(finding.instruction, sizeof finding.instruction, "%s", text(in, item, "instruction"));
    const json_t *stack = array(in, item, "stack");
    for (size_t i = 0; json_is_string(json_array_get(stack, i)); i++)
        *RT_PUSH(in->heap, finding.stack) = copy(in, json_array_get(stack, i));
    return finding;
}

static void read_lists(reader *in, const json_t *object, rt_run_result *run)
{
    size_t i = 0;
    const json_t *item = NULL;
    const json_t *pauses = array(in, object, "pauses");
    json_array_foreach (pauses, i, item) {
        rt_pause pause = {number(in, item, "field"), number(in, item, "fields"),
                          .reason = RT_PAUSE_START_UP};
        const char *reason = text(in, item, "reason");
        while (pause.reason < RT_PAUSE_STALL &&
               strcmp(reason, rt_pause_words[pause.reason].key) != 0)
            pause.reason++;
        *RT_PUSH(in->heap, run->pauses) = pause;
    }
    const json_t *findings = array(in, object, "findings");
    json_array_foreach (findings, i, item)
        *RT_PUSH(in->heap, run->findings) = read_finding(in, item);
    const json_t *fingerprints = array(in, object, "fingerprints");
    json_array_foreach (fingerprints, i, item)
        *RT_PUSH(in->heap, run->fingerprints) =
            (rt_fingerprint){number(in, item, "frame"), number(in, item, "picture")};
}

static void read_device(reader *in, const json_t *object, rt_device_result *device)
{
    const char *bound = text(in, object, "bound");
    while (device->bound < RT_BOUND_NEITHER && strcmp(bound, rt_bound_keys[device->bound]) != 0)
        device->bound++;
    device->busy = read_spread(in, json_object_get(object, "busy"));
}

static rt_run_result read_run(reader *in, const json_t *object)
{
    const json_t *pacing = json_object_get(object, "pacing");
    const json_t *frames = json_object_get(object, "frames");
    rt_run_result run = {.stopped = optional_text(in, object, "stopped"),
                         .unmet_wait = optional_text(in, object, "unmet_wait"),
                         .symbol_mismatch = optional_text(in, object, "symbol_mismatch"),
                         .found = json_is_true(json_object_get(pacing, "found"))};
    const char *machine = text(in, object, "machine");
    const char *model = text(in, object, "model");
    for (const rt_machine_type *const *type = rt_machine_types; *type; type++)
        run.type = strcmp(machine, (*type)->name) == 0 ? *type : run.type;
    for (unsigned i = 0; run.type && i < run.type->model_count; i++)
        run.model = strcmp(model, run.type->models[i].name) == 0 ? &run.type->models[i] : run.model;
    expect(in, run.model, "model");
    if (run.model)
        run.model = rt_with_period(run.model, number(in, object, "cycles_per_field"), in->heap);
    run.fields = number(in, object, "fields");
    run.cycles = number(in, object, "cycles");
    run.pace = number(in, pacing, "pace");
    run.frames = number(in, frames, "count");
    run.late = number(in, frames, "late");
    run.dropped = number(in, frames, "dropped");
    run.measured = run.found ? run.frames : run.fields;
    const json_t *costs = run.found ? frames : json_object_get(object, "by_field");
    run.cost = read_spread(in, json_object_get(costs, "cost"));
    if (run.type && run.type->device.name)
        read_device(in, json_object_get(object, "device"), &run.device);
    read_profile(in, object, &run);
    read_lists(in, object, &run);
    return run;
}

rt_result *rt_read_json(rt_heap *heap, const char *path, rt_error *error)
{
    rt_file file;
    rt_lines lines;
    json_error_t cause;
    if (!rt_read_file(heap, path, &file, error) || !rt_open_lines(&lines, &file, 0, error))
        return NULL;
    json_t *whole = json_loads(lines.next, 0, &cause);
    if (!whole) {
        rt_set_error(error, "%s:%d: not JSON: %s", path, cause.line, cause.text);
        return NULL;
    }
    reader in = {heap, NULL};
    rt_result *result = RT_NEW(heap, rt_result, 1);
    expect(&in, number(&in, whole, "format") == RT_JSON_FORMAT, "format");
    const json_t *runs = array(&in, whole, "runs");
    const json_t *first = json_array_get(runs, 0);
    result->heap = heap;
    *RT_PUSH(heap, result->paths) = path;
    result->program = text(&in, first, "program");
    result->input = optional_text(&in, first, "input");
    result->firmware = text(&in, first, "firmware");
    const char *symbols = copy(&in, json_array_get(json_object_get(first, "symbols"), 0));
    if (symbols)
        *RT_PUSH(heap, result->symbol_files) = symbols;
    for (size_t i = 0; i < json_array_size(runs); i++)
        *RT_PUSH(heap, result->runs) = read_run(&in, json_array_get(runs, i));
    json_decref(whole);
    if (!in.bad_key)
        return result;
    rt_set_error(error,
                 "%s: `%s` is missing or not as this Rastertime writes it; make the result again "
                 "with --json",
                 path, in.bad_key);
    return NULL;
}
