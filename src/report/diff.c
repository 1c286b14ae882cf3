/* `diff`: getting the two results, each from a run or from its JSON. */
#include "analysis/compare.h"
#include "analysis/setup.h"
#include "report/json.h"

/* A program is run on the models, and at the length, of a saved result that it is compared with. */
static void follow_saved(rt_heap *heap, const rt_result *saved, rt_options *options)
{
    const char *models = "";
    for (size_t i = 0; i < saved->runs.count; i++)
        models = rt_format(heap, "%s,%s", models, saved->runs.items[i].model->name);
    options->models = options->models ? options->models : models;
    options->usual_fields = saved->runs.items->fields;
}

static bool compare(void *context, rt_error *error)
{
    rt_comparison *comparison = context;
    const char *paths[RT_SIDES] = {comparison->options.before, comparison->options.after};
    rt_options shared = comparison->options.run;
    rt_options options[RT_SIDES];
    size_t programs = 0;
    shared.fingerprints = true;
    for (unsigned side = 0; side < RT_SIDES; side++) {
        if (!rt_same_word(rt_extension(paths[side]), ".json"))
            continue;
        comparison->results[side] = rt_read_json(comparison->heap, paths[side], error);
        if (!comparison->results[side])
            return false;
        follow_saved(comparison->heap, comparison->results[side], &shared);
    }
    for (unsigned side = 0; side < RT_SIDES; side++) {
        options[programs] = shared;
        options[programs].program = paths[side];
        programs += !comparison->results[side];
    }
    if (programs == RT_SIDES && shared.symbols)
        return RT_FAIL(error,
                       "--symbols cannot serve two builds; keep each one's symbols beside it");
    size_t failed = 0;
    const rt_result *made = rt_profile_all(comparison->heap, options, programs, &failed, error);
    if (!made)
        return false;
    for (unsigned side = 0; side < RT_SIDES; side++)
        if (!comparison->results[side])
            comparison->results[side] = made++;
    return rt_compare_results(comparison, error);
}

rt_comparison *rt_compare(const rt_diff_options *options, rt_error *error)
{
    rt_comparison *comparison = rt_new_owner(sizeof *comparison, error);
    if (comparison)
        comparison->options = *options;
    return rt_fill_owner(comparison, compare, error);
}
