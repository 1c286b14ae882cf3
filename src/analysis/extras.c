/* The parts of a result that only some reports want, and that the options ask for. */
#include "analysis/atlas.h"
#include "analysis/listing.h"
#include "analysis/zones.h"

#include "core/lines.h"
#include "run/state.h"

#include <string.h>

enum { MOST_FINGERPRINTS = 12 };

static void add_detail(rt_measurement *measured, uint32_t number, rt_heap *heap,
                       rt_run_result *result, bool was_asked_for)
{
    for (size_t i = 0; i < result->details.count; i++)
        if (result->details.items[i].number == number)
            return;
    rt_frame_detail detail = rt_detail_frame(measured, result, number, heap);
    detail.was_asked_for = was_asked_for;
    *RT_PUSH(heap, result->details) = detail;
}

static bool add_asked_details(rt_measurement *measured, const char *list, rt_heap *heap,
                              rt_run_result *result, rt_error *error)
{
    for (const char *word; (word = rt_next_item(measured->heap, &list));) {
        uint32_t number = result->worst.count ? result->worst.items->frame : 0;
        if (!rt_same_word(word, "worst") && !rt_parse_number(word + (*word == '#'), 10, &number))
            return RT_FAIL(error, "--frame needs a frame's number or `worst`, not `%s`", word);
        if (number >= result->measured)
            return RT_FAIL(error, "--frame: on %s, this run has %s 0 to %u, and no %u",
                           result->model->name, result->found ? "frames" : "only fields,",
                           result->measured - 1, number);
        add_detail(measured, number, heap, result, true);
    }
    return true;
}

/* The name as the profile has it, for one in other letter case, or an address without its bank. */
static const char *spelling_of(const rt_run_result *result, const char *name)
{
    const char *alike = name;
    for (size_t i = result->functions.count; i--;) {
        const char *known = result->functions.items[i].name;
        if (rt_is_named(known, name))
            return name;
        if (rt_is_spelt_alike(known, name))
            alike = known;
    }
    return alike;
}

/* An inlined function is listed within each function that holds it. */
static bool add_listings(rt_measurement *measured, const char *name, rt_heap *heap,
                         rt_run_result *result, rt_error *error)
{
    const char *spelt = spelling_of(result, name);
    for (uint32_t i = 0; i < result->functions.count; i++) {
        uint32_t function = result->functions.items[i].number;
        if (!rt_is_named(result->functions.items[i].name, spelt) &&
            !rt_holds_inlined(measured->program, function, rt_function_end(measured, function),
                              name))
            continue;
        rt_listing listing = rt_list_function(measured, result, i, heap);
        *RT_PUSH(heap, result->listings) = listing;
    }
    return result->listings.count || RT_FAIL(error, "--function: no function named `%s` ran on %s",
                                             name, result->model->name);
}

/* The frames are multiples of a power of two, so that runs of different lengths share some. */
static void add_fingerprints(rt_measurement *measured, rt_heap *heap, rt_run_result *result)
{
    const rt_model *model = result->model;
    size_t bytes = (size_t)model->picture_width * model->picture_height * 3;
    uint32_t step = 1;
    while (result->frames / step > MOST_FINGERPRINTS)
        step *= 2;
    for (uint32_t number = step; number + 1 < result->frames; number += step) {
        uint32_t field = measured->frames.frames.list.items[number].field;
        rt_heap *scratch = rt_heap_child(measured->heap);
        const uint8_t *picture = rt_replay_picture(measured->run, field, scratch);
        *RT_PUSH(heap, result->fingerprints) =
            (rt_fingerprint){number, rt_checksum(picture, bytes)};
        rt_heap_free(scratch);
    }
}

/* A script's screenshot is of the field that has just ended. */
static void add_screenshots(rt_measurement *measured, rt_heap *heap, rt_run_result *result)
{
    const rt_input *input = &measured->run->input;
    for (const rt_deed *deed = input->deeds.items; deed < input->deeds.items + input->deeds.count;
         deed++)
        if (deed->action->verb == RT_SCREENSHOT && deed->field <= result->fields)
            *RT_PUSH(heap, result->screenshots) = (rt_screenshot){
                rt_format(heap, "%s", deed->action->name),
                rt_replay_screenshot(measured->run, RT_MAX(deed->field, 1) - 1, heap)};
}

/* They are most of a long run's memory, so the result takes over the measurement's own. */
static void add_rows(const rt_measurement *measured, rt_heap *heap, rt_run_result *result)
{
    const rt_frame_list *frames = rt_measured_frames(measured);
    result->rows.items = frames->list.items;
    result->rows.count = result->rows.capacity = result->measured;
    result->sheets = frames->sheets;
    rt_hand_over(heap, result->rows.items);
    rt_hand_over(heap, result->sheets.index.items);
    rt_hand_over(heap, result->sheets.works.items);
}

bool rt_choose_riders(rt_run *run, rt_program *program, const rt_options *options,
                      rt_riders *riders, rt_error *error)
{
    *riders = (rt_riders){0};
    if (options->function)
        riders->all[RT_LISTING_RIDER] = rt_watch_function(run, program, options->function);
    if (options->watch)
        riders->all[RT_WRITERS_RIDER] =
            rt_watch_writers(run, program->symbols, options->watch, error);
    return !options->watch || riders->all[RT_WRITERS_RIDER];
}

bool rt_add_extras(rt_measurement *measured, const rt_options *options, rt_heap *heap,
                   rt_run_result *result, rt_error *error)
{
    const rt_outputs *outputs = &options->outputs;
    bool is_found =
        add_asked_details(measured, options->frames, heap, result, error) &&
        (!options->function || add_listings(measured, options->function, heap, result, error));
    /* A partial run may not have got as far as what was asked for. */
    if (!is_found && !result->is_partial)
        return false;
    if (options->watch)
        rt_list_writers(measured, heap, result);
    bool shows_calls = outputs->exports[RT_EXPORT_TRACE] || outputs->exports[RT_EXPORT_SPEEDSCOPE];
    for (size_t i = 0; shows_calls && i < result->worst.count; i++)
        add_detail(measured, result->worst.items[i].frame, heap, result, false);
    if (outputs->exports[RT_EXPORT_TRACE] || outputs->exports[RT_EXPORT_CSV] || outputs->html)
        add_rows(measured, heap, result);
    if (outputs->exports[RT_EXPORT_CSV])
        rt_add_zone_rows(measured, heap, result);
    if (outputs->html)
        result->atlas = rt_make_atlas(measured, result, options->mapped_functions, heap);
    if (options->fingerprints || outputs->json)
        add_fingerprints(measured, heap, result);
    add_screenshots(measured, heap, result);
    if (options->screenshot || outputs->screenshot)
        result->screenshot = rt_replay_screenshot(measured->run, result->fields - 1, heap);
    return true;
}
