/* The library's way in: options to a result. */
#include "analysis/measurement.h"

#include "core/host.h"
#include "core/lines.h"
#include "run/firmware.h"

#include <string.h>

typedef struct job {
    const rt_options *options;
    rt_heap *heap;
    rt_result *result;
    rt_media media;
    const rt_machine_type *type;
} job;

/* One model's part of a job. It has a heap of its own, for it may have a thread. */
typedef struct share {
    const job *work;
    const rt_model *model;
    rt_options options;
    rt_heap *heap;
    bool done;
    rt_error error;
    rt_run_result summary;
    RT_ARRAY(const char *) symbol_paths;
} share;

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

static bool profile_model(void *context, rt_error *error)
{
    share *part = context;
    const job *work = part->work;
    const rt_options *options = &part->options;
    rt_heap *heap = rt_heap_child(part->heap);
    rt_run *run = rt_start_run(heap, work->type, &work->media, part->model, error);
    uint32_t fields = 0;
    rt_symbols symbols;
    if (!run || !length_of_run(options, run->machine->model, &fields, error) ||
        !rt_load_input(heap, work->type, options->input, fields, &run->input, error) ||
        !rt_load_symbols(heap, run->machine, options->program, options->symbols, &symbols, error))
        return false;
    rt_program program = rt_new_program(heap, run->machine, &symbols);
    if (options->wait && !find_declared_wait(&program, options->wait, error))
        return false;
    for (size_t i = 0; i < symbols.paths.count; i++)
        *RT_PUSH(part->heap, part->symbol_paths) =
            rt_format(part->heap, "%s", symbols.paths.items[i]);

    rt_plan_snapshots(run, fields);
    if (options->no_shortcuts)
        rt_take_no_shortcuts(run);
    rt_measurement *measured = rt_measure(run, &program, fields, options);
    rt_summarise(measured, options->pace, part->heap, &part->summary);
    if (options->screenshot)
        part->summary.picture = rt_replay_picture(run, part->summary.fields - 1, part->heap);
    rt_heap_free(heap);
    return true;
}

static void run_share(void *shares, size_t index)
{
    share *part = (share *)shares + index;
    part->heap = rt_heap_new();
    part->done = rt_heap_guard(part->heap, profile_model, part, &part->error);
}

static bool run_shares(job *work, share *shares, size_t count, rt_error *error)
{
    rt_result *result = work->result;
    for (size_t i = 1; i < count; i++)
        shares[i].options.progress = NULL;
    rt_run_in_parallel(count, run_share, shares);
    for (size_t i = 0; i < count; i++)
        rt_heap_adopt(work->heap, shares[i].heap);
    for (size_t i = 0; i < count; i++) {
        if (!shares[i].done) {
            *error = shares[i].error;
            return false;
        }
        *RT_PUSH(work->heap, result->runs) = shares[i].summary;
    }
    for (size_t i = 0; i < shares->symbol_paths.count; i++) {
        const char *path = shares->symbol_paths.items[i];
        note_file(work, path);
        *RT_PUSH(work->heap, result->symbol_files) = rt_printable(work->heap, rt_base_name(path));
    }
    return true;
}

static bool profile_models(job *work, rt_error *error)
{
    const rt_machine_type *type = work->type;
    const char *known = "all";
    for (unsigned i = type->model_count; i--;)
        known = rt_format(work->heap, "%s, %s", type->models[i].name, known);
    RT_ARRAY(share) models = {0};
    share part = {.work = work, .options = *work->options};
    for (const char *rest = work->options->models; rest; rest = strchr(rest, ',')) {
        rest += strspn(rest, ", ");
        const char *name = rt_format(work->heap, "%.*s", (int)strcspn(rest, ", "), rest);
        size_t before = models.count;
        for (unsigned i = 0; i < type->model_count; i++) {
            part.model = &type->models[i];
            if (rt_same_word(name, "all") ? !part.model->by_name_only
                                          : rt_same_word(name, part.model->name))
                *RT_PUSH(work->heap, models) = part;
        }
        if (models.count == before)
            return RT_FAIL(error, "--model: the %s has no model `%s`; choose from %s", type->title,
                           name, known);
    }
    if (!models.count)
        *RT_PUSH(work->heap, models) = part;
    return run_shares(work, models.items, models.count, error);
}

static bool load_media(job *work, rt_error *error)
{
    const rt_options *options = work->options;
    rt_media *media = &work->media;
    media->is_raw = options->load;
    if (options->load && !options->machine)
        return RT_FAIL(error,
                       "--load needs --machine, for a plain binary does not say which it is for");
    if (options->load && !rt_parse_number(options->load, 16, &media->load_address))
        return RT_FAIL(error, "--load needs an address in hexadecimal, not `%s`", options->load);
    if (!rt_read_file(work->heap, options->program, &media->program, error))
        return false;
    work->type = rt_choose_machine(&media->program, options->machine, error);
    return work->type &&
           rt_find_firmware(work->heap, work->type, options->firmware, &media->firmware, error);
}

static bool profile(void *context, rt_error *error)
{
    job *work = context;
    const rt_options *options = work->options;
    if (!options->program)
        return RT_FAIL(error, "no program was given");
    if (options->pace > RT_MAX_PACE)
        return RT_FAIL(error, "--pace is from 1 to %d", RT_MAX_PACE);
    if (!load_media(work, error))
        return false;
    rt_result *result = work->result = RT_NEW(work->heap, rt_result, 1);
    result->heap = work->heap;
    result->program = rt_printable(work->heap, rt_base_name(options->program));
    result->firmware = work->media.firmware.title;
    note_file(work, options->program);
    for (unsigned i = 0; i < RT_MAX_FIRMWARE_PARTS; i++)
        if (work->media.firmware.parts[i].bytes)
            note_file(work, work->media.firmware.parts[i].path);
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
