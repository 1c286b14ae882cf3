/* The library's way in: options to a result. */
#include "analysis/measurement.h"

#include "core/host.h"

#include <string.h>

typedef struct job {
    const rt_options *options;
    rt_heap *heap;
    rt_result *result;
    rt_file file;
    const rt_machine_type *type;
} job;

static bool length_of_run(const rt_options *options, const rt_model *model, uint32_t *fields,
                          rt_error *error)
{
    double wanted = options->fields ? options->fields : RT_DEFAULT_FIELDS;
    if (options->seconds != 0) {
        if (options->fields)
            return RT_FAIL(error, "give the length as --fields or as --seconds, not both");
        wanted = options->seconds * model->clock_hz / model->cycles_per_field + 0.5;
    }
    if (!(wanted >= 1 && wanted < RT_MAX_FIELDS + 1))
        return RT_FAIL(error, "a run is from 1 to %d fields long", RT_MAX_FIELDS);
    *fields = (uint32_t)wanted;
    return true;
}

static bool find_declared_wait(rt_program *program, const char *text, rt_error *error)
{
    const rt_symbol *symbol = rt_symbol_named(program->symbols, text);
    rt_place place;
    if (symbol)
        program->declared = symbol->location;
    else if (rt_parse_place(text, &place))
        program->declared = program->machine->type->location_of(program->machine, place);
    return program->declared != RT_NOWHERE ||
           RT_FAIL(error, "--wait: `%s` is neither a symbol nor an address of this program%s", text,
                   program->symbols->paths.count ? "" : "; no symbol file was found beside it");
}

static void note_file(job *work, const char *path)
{
    *RT_PUSH(work->heap, work->result->paths) = rt_format(work->heap, "%s", path);
}

static bool profile_model(job *work, const rt_model *model, rt_error *error)
{
    const rt_options *options = work->options;
    rt_result *result = work->result;
    rt_heap *heap = rt_heap_child(work->heap);
    rt_run *run = rt_start_run(heap, work->type, &work->file, model, error);
    uint32_t fields = 0;
    rt_symbols symbols;
    if (!run || !length_of_run(options, run->machine->model, &fields, error) ||
        !rt_load_input(heap, work->type, options->input, fields, &run->input, error) ||
        !rt_load_symbols(heap, run->machine, options->program, options->symbols, &symbols, error))
        return false;
    rt_program program = rt_new_program(heap, run->machine, &symbols);
    if (options->wait && !find_declared_wait(&program, options->wait, error))
        return false;
    for (size_t i = 0; !result->runs.count && i < symbols.paths.count; i++) {
        note_file(work, symbols.paths.items[i]);
        *RT_PUSH(work->heap, result->symbol_files) =
            rt_printable(work->heap, rt_base_name(symbols.paths.items[i]));
    }

    rt_plan_snapshots(run, fields);
    if (options->no_shortcuts)
        rt_take_no_shortcuts(run);
    rt_measurement *measured = rt_measure(run, &program, fields, options);
    rt_run_result *summary = RT_PUSH(work->heap, result->runs);
    rt_summarise(measured, options->pace, work->heap, summary);
    if (options->screenshot)
        summary->picture = rt_replay_picture(run, summary->fields - 1, work->heap);
    rt_heap_free(heap);
    return true;
}

static bool profile_models(job *work, rt_error *error)
{
    const rt_machine_type *type = work->type;
    const char *known = "all";
    for (unsigned i = type->model_count; i--;)
        known = rt_format(work->heap, "%s, %s", type->models[i].name, known);
    RT_ARRAY(unsigned) models = {0};
    for (const char *rest = work->options->models; rest; rest = strchr(rest, ',')) {
        rest += strspn(rest, ", ");
        const char *name = rt_format(work->heap, "%.*s", (int)strcspn(rest, ", "), rest);
        size_t before = models.count;
        for (unsigned i = 0; i < type->model_count; i++)
            if (rt_same_word(name, "all") || rt_same_word(name, type->models[i].name))
                *RT_PUSH(work->heap, models) = i;
        if (models.count == before)
            return RT_FAIL(error, "--model: the %s has no model `%s`; choose from %s", type->title,
                           name, known);
    }
    if (!models.count)
        return profile_model(work, NULL, error);
    for (size_t i = 0; i < models.count; i++)
        if (!profile_model(work, &type->models[models.items[i]], error))
            return false;
    return true;
}

static bool profile(void *context, rt_error *error)
{
    job *work = context;
    const rt_options *options = work->options;
    if (!options->program)
        return RT_FAIL(error, "no program was given");
    if (options->pace > RT_MAX_PACE)
        return RT_FAIL(error, "--pace is from 1 to %d", RT_MAX_PACE);
    if (!rt_read_file(work->heap, options->program, &work->file, error))
        return false;
    work->type = rt_choose_machine(&work->file, options->machine, error);
    if (!work->type)
        return false;
    rt_result *result = work->result = RT_NEW(work->heap, rt_result, 1);
    result->heap = work->heap;
    result->program = rt_printable(work->heap, rt_base_name(options->program));
    note_file(work, options->program);
    if (options->input) {
        result->input = rt_printable(work->heap, rt_base_name(options->input));
        note_file(work, options->input);
    }
    return profile_models(work, error);
}

rt_result *rt_profile(const rt_options *options, rt_error *error)
{
    job work = {.options = options, .heap = rt_heap_new()};
    if (rt_heap_guard(work.heap, profile, &work, error))
        return work.result;
    rt_heap_free(work.heap);
    return NULL;
}

void rt_result_free(rt_result *result)
{
    if (result)
        rt_heap_free(result->heap);
}

size_t rt_result_runs(const rt_result *result)
{
    return result->runs.count;
}

const char *rt_result_model(const rt_result *result, size_t run)
{
    return result->runs.items[run].model->name;
}

const char *rt_result_stopped(const rt_result *result, size_t run)
{
    return result->runs.items[run].stopped;
}

bool rt_result_uses_file(const rt_result *result, const char *path)
{
    for (size_t i = 0; i < result->paths.count; i++)
        if (rt_same_file(result->paths.items[i], path))
            return true;
    return false;
}
