/* Writing outputs to their files, and never over an input. */
#include "analysis/game.h"
#include "core/host.h"
#include "core/output.h"
#include "report/html.h"
#include "report/outcomes.h"

#include <string.h>

static bool write_bytes(rt_file file, FILE *out)
{
    return file.bytes && fwrite(file.bytes, 1, file.size, out) == file.size;
}

bool rt_write_screenshot(const rt_result *result, size_t run, FILE *out)
{
    return write_bytes(result->runs.items[run].screenshot, out);
}

typedef struct saver {
    const rt_result *results; /* whose inputs are kept */
    size_t result_count;
    const char *also_kept; /* or NULL */
    const char *model;     /* to put in each name, or NULL */
    rt_error *error;
    char path[FILENAME_MAX];
    rt_output output;
    FILE *out;
} saver;

static bool start_file(saver *to, const char *path)
{
    const char *extension = rt_extension(path);
    snprintf(to->path, sizeof to->path, "%.*s%s%s%s", (int)(extension - path), path,
             to->model ? "-" : "", to->model ? to->model : "", extension);
    bool is_input = to->also_kept && rt_same_file(to->also_kept, to->path);
    for (size_t i = 0; i < to->result_count; i++)
        is_input |= rt_result_uses_file(&to->results[i], to->path);
    if (is_input)
        return RT_FAIL(to->error, "%s: this is an input of the run, and will not be overwritten",
                       to->path);
    bool is_started = rt_start_output(&to->output, to->path, to->error);
    to->out = to->output.stream;
    return is_started;
}

/* Does nothing if the path is NULL. `writing` writes to `(to)->out`, and is true if it could. */
#define SAVE(to, path, writing)                                                                    \
    (!(path) || (start_file(to, path) && rt_finish_output(&(to)->output, writing, (to)->error)))

/* One that fails does not keep the others from being written. */
static bool save_run(saver *to, const rt_result *result, size_t index, const rt_outputs *outputs)
{
    const rt_run_result *run = &result->runs.items[index];
    bool saved = SAVE(to, outputs->screenshot, write_bytes(run->screenshot, to->out));
    for (rt_export_format format = 0; format < RT_EXPORT_FORMATS; format++)
        saved &=
            SAVE(to, outputs->exports[format], rt_write_export(result, index, format, to->out));
    for (size_t i = 0; i < run->screenshots.count; i++) {
        const rt_screenshot *shot = &run->screenshots.items[i];
        saved &= SAVE(to, shot->path, write_bytes(shot->png, to->out));
    }
    /* A program that has crashed has no state to go on from. */
    return SAVE(to, run->state.bytes ? outputs->state : NULL, write_bytes(run->state, to->out)) &&
           saved;
}

static bool save_result(saver *to, const rt_result *result, const rt_outputs *outputs)
{
    const char *json = outputs->json && strcmp(outputs->json, "-") != 0 ? outputs->json : NULL;
    bool saved = SAVE(to, json, rt_write_json(result, to->out));
    saved &= SAVE(to, outputs->html, rt_write_html(result, to->out));
    for (size_t i = 0; i < result->runs.count; i++) {
        to->model = result->runs.count > 1 ? result->runs.items[i].model->name : NULL;
        saved &= save_run(to, result, i, outputs);
    }
    to->model = NULL;
    return saved;
}

bool rt_save_outputs(const rt_result *result, const rt_outputs *outputs, rt_error *error)
{
    return save_result(&(saver){result, 1, .error = error}, result, outputs);
}

bool rt_save_check(const rt_check *check, const char *junit, const char *markdown, rt_error *error)
{
    saver to = {check->results, check->scenarios.count, check->options.path, .error = error};
    bool saved = SAVE(&to, junit, rt_write_junit(check, to.out));
    saved &= SAVE(&to, markdown, rt_write_markdown(check, to.out));
    saved &= SAVE(&to, check->options.html, rt_write_check_html(check, to.out));
    for (size_t i = 0; i < check->scenarios.count; i++)
        saved &= save_result(&to, &check->results[i], &check->scenarios.items[i].options.outputs);
    return saved;
}

bool rt_save_first_check(const rt_options *options, const rt_result *result, const char *path,
                         rt_error *error)
{
    saver to = {result, 1, .error = error};
    return SAVE(&to, path, rt_write_first_check(options, result, to.out));
}

bool rt_save_comparison(const rt_comparison *comparison, rt_error *error)
{
    const rt_result results[] = {*comparison->results[RT_BEFORE], *comparison->results[RT_AFTER]};
    saver to = {results, RT_SIDES, .error = error};
    return SAVE(&to, comparison->options.run.outputs.html,
                rt_write_comparison_html(comparison, to.out));
}

/* Games */

static bool write_recording(const rt_game *game, FILE *out)
{
    const rt_options *options = game->setup.options;
    rt_error heading;
    const char *start = options->state ? options->state : options->save;
    rt_set_error(&heading, "# Recorded from %s on the %s (%s)%s%s", rt_base_name(options->program),
                 game->view.machine, game->view.model,
                 options->state  ? "; replay it with --state "
                 : options->save ? "; replay it with --save "
                                 : "",
                 start ? rt_base_name(start) : "");
    fprintf(out, "%s\n", heading.message);
    rt_write_presses(&game->subject.run->input, game->setup.type, out);
    return !ferror(out);
}

typedef struct game_files {
    rt_game *game;
    const char *state, *screenshot, *recording;
} game_files;

static bool save_game(void *context, rt_error *error)
{
    const game_files *files = context;
    rt_game *game = files->game;
    rt_heap *scratch = rt_heap_child(game->heap);
    /* The player may save over the state that the game started from, unless a recording needs it.
     */
    const char *start = game->setup.options->state;
    bool replaces_start =
        start && files->state && !files->recording && rt_same_file(start, files->state);
    rt_result inputs = {0};
    for (size_t i = 0; i < game->setup.paths.count; i++)
        if (!replaces_start || !rt_same_file(start, game->setup.paths.items[i]))
            *RT_PUSH(scratch, inputs.paths) = game->setup.paths.items[i];
    for (size_t i = 0; i < game->subject.symbols.paths.count; i++)
        *RT_PUSH(scratch, inputs.paths) = game->subject.symbols.paths.items[i];
    saver to = {&inputs, 1, .error = error};
    const rt_machine *machine = game->subject.run->machine;
    rt_file state = rt_save_state(game->measured, &game->setup.media, scratch);
    bool saved = SAVE(&to, files->recording, write_recording(game, to.out));
    saved &= SAVE(&to, files->screenshot,
                  write_bytes(rt_png_of(machine->model, machine->picture, scratch), to.out));
    saved &=
        SAVE(&to, game->subject.run->stopped ? NULL : files->state, write_bytes(state, to.out));
    rt_heap_free(scratch);
    return saved;
}

bool rt_save_game(rt_game *game, const char *state, const char *screenshot, const char *recording,
                  rt_error *error)
{
    return rt_heap_guard(game->heap, save_game, &(game_files){game, state, screenshot, recording},
                         error);
}
