/* The library's way in: options to a result. */
#include "analysis/setup.h"

#include "core/host.h"

/* The run of one model for one result. It has a heap of its own, for it may have a thread. */
typedef struct share {
    const rt_setup *setup;
    const rt_model *model;
    size_t result;
    rt_options options;
    rt_heap *heap;
    bool done;
    rt_error error;
    rt_run_result summary;
    RT_ARRAY(const char *) symbol_paths;
} share;

static bool profile_model(void *context, rt_error *error)
{
    share *part = context;
    const rt_options *options = &part->options;
    rt_heap *heap = rt_heap_child(part->heap);
    rt_subject subject;
    rt_riders riders;
    if (!rt_start_subject(heap, part->setup, part->model, &subject, error) ||
        !rt_choose_riders(subject.run, &subject.program, options, &riders, error))
        return false;
    for (size_t i = 0; i < subject.symbols.paths.count; i++)
        *RT_PUSH(part->heap, part->symbol_paths) =
            rt_format(part->heap, "%s", subject.symbols.paths.items[i]);

    rt_measurement *measured =
        rt_measure(subject.run, &subject.program, subject.fields, riders, options);
    rt_file state = {0};
    if (options->outputs.state && !subject.run->stopped)
        state = rt_save_state(measured, &part->setup->media, part->heap);
    rt_summarise(measured, options->pace, part->heap, &part->summary);
    part->summary.state = state;
    bool done = rt_add_extras(measured, options, part->heap, &part->summary, error);
    rt_heap_free(heap);
    return done;
}

static void run_share(void *shares, size_t index)
{
    share *part = (share *)shares + index;
    part->heap = rt_heap_new();
    part->done = rt_heap_guard(part->heap, profile_model, part, &part->error);
}

static void start_result(rt_heap *heap, const share *part, rt_result *result)
{
    const rt_setup *setup = part->setup;
    const char *input = setup->options->input;
    result->heap = heap;
    result->program = rt_printable(heap, rt_base_name(setup->options->program));
    result->input = input ? rt_printable(heap, rt_base_name(input)) : NULL;
    result->save =
        setup->options->save ? rt_printable(heap, rt_base_name(setup->options->save)) : NULL;
    result->state =
        setup->options->state ? rt_printable(heap, rt_base_name(setup->options->state)) : NULL;
    result->firmware = setup->media.firmware.title;
    for (size_t i = 0; i < setup->paths.count; i++)
        *RT_PUSH(heap, result->paths) = setup->paths.items[i];
    for (size_t i = 0; i < part->symbol_paths.count; i++) {
        const char *path = part->symbol_paths.items[i];
        *RT_PUSH(heap, result->paths) = path;
        *RT_PUSH(heap, result->symbol_files) = rt_printable(heap, rt_base_name(path));
    }
}

rt_result *rt_profile_all(rt_heap *heap, const rt_options *options, size_t count, size_t *failed,
                          rt_error *error)
{
    rt_setup *setups = RT_NEW(heap, rt_setup, count);
    RT_ARRAY(share) shares = {0};
    for (size_t i = 0; i < count; i++) {
        *failed = i;
        if (!rt_load_setup(heap, &options[i], &setups[i], error))
            return NULL;
        for (size_t k = 0; k < setups[i].models.count; k++) {
            share part = {&setups[i], setups[i].models.items[k], i, .options = options[i]};
            part.options.progress = shares.count ? NULL : options[i].progress;
            *RT_PUSH(heap, shares) = part;
        }
    }
    rt_run_in_parallel(shares.count, run_share, shares.items);
    for (size_t i = 0; i < shares.count; i++)
        rt_heap_adopt(heap, shares.items[i].heap);
    rt_result *results = RT_NEW(heap, rt_result, count);
    for (size_t i = 0; i < shares.count; i++) {
        const share *part = &shares.items[i];
        rt_result *result = &results[part->result];
        *failed = part->result;
        if (!part->done) {
            *error = part->error;
            return NULL;
        }
        if (!result->runs.count)
            start_result(heap, part, result);
        *RT_PUSH(heap, result->runs) = part->summary;
    }
    return results;
}

typedef struct job {
    rt_heap *heap;
    const rt_options *options;
    rt_result *result;
} job;

static bool profile(void *context, rt_error *error)
{
    job *work = context;
    size_t failed = 0;
    work->result = rt_profile_all(work->heap, work->options, 1, &failed, error);
    return work->result;
}

rt_result *rt_profile(const rt_options *options, rt_error *error)
{
    job *work = rt_new_owner(sizeof *work, error);
    if (work)
        work->options = options;
    work = rt_fill_owner(work, profile, error);
    return work ? work->result : NULL;
}

void rt_result_free(rt_result *result)
{
    rt_free_owner(result);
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

bool rt_result_is_partial(const rt_result *result, size_t run)
{
    return result->runs.items[run].is_partial;
}

bool rt_result_uses_file(const rt_result *result, const char *path)
{
    return rt_is_among_files(path, result->paths.items, result->paths.count);
}
