/* The `rastertime` command. */
#include "cli/arguments.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { EXIT_BAD_INPUT = 2, EXIT_STOPPED = 3 };

static bool complain(const char *what, const char *why)
{
    fprintf(stderr, "rastertime: %s%s%s\n", what, why ? ": " : "", why ? why : "");
    return false;
}

/* The progress line appears only once a run has kept someone waiting. */
typedef struct progress {
    clock_t next;
    bool shown;
} progress;

static void show_progress(void *context, uint32_t done, uint32_t fields)
{
    progress *line = context;
    if (clock() < line->next)
        return;
    line->next = clock() + CLOCKS_PER_SEC / 10;
    line->shown = true;
    fprintf(stderr, "\r\033[Kfield %u of %u (%u%%)", done, fields,
            (unsigned)((uint64_t)done * 100 / fields));
}

static FILE *open_output(const rt_result *result, const char *path)
{
    if (rt_result_uses_file(result, path)) {
        complain(path, "this is an input of the run, and will not be overwritten");
        return NULL;
    }
    FILE *out = fopen(path, "wb");
    if (!out)
        complain(path, strerror(errno));
    return out;
}

static bool close_output(FILE *out, const char *path, bool written)
{
    return (fclose(out) == 0 && written) || complain(path, strerror(errno));
}

static bool save_json(const rt_result *result, const char *path)
{
    FILE *out = open_output(result, path);
    return out && close_output(out, path, rt_write_json(result, out));
}

/* With several models, each picture has its model before the extension. */
static bool save_screenshots(const rt_result *result, const char *path)
{
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot && !strpbrk(dot, "/\\") ? (size_t)(dot - path) : strlen(path));
    for (size_t run = 0; run < rt_result_runs(result); run++) {
        char name[FILENAME_MAX];
        snprintf(name, sizeof name, "%.*s-%s%s", stem, path, rt_result_model(result, run),
                 path + stem);
        const char *chosen = rt_result_runs(result) > 1 ? name : path;
        FILE *out = open_output(result, chosen);
        if (!out || !close_output(out, chosen, rt_write_screenshot(result, run, out)))
            return false;
    }
    return true;
}

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return rt_is_terminal(stdout) && !(refusal && *refusal) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static int report(const rt_result *result, const arguments *parsed)
{
    bool json_only = parsed->json && strcmp(parsed->json, "-") == 0;
    bool written =
        json_only ? rt_write_json(result, stdout)
                  : rt_write_text(result, (rt_text_style){wants_colour(), parsed->all}, stdout);
    if (parsed->json && !json_only)
        written &= save_json(result, parsed->json);
    if (parsed->screenshot)
        written &= save_screenshots(result, parsed->screenshot);
    if (!written)
        return EXIT_BAD_INPUT;
    for (size_t run = 0; run < rt_result_runs(result); run++) {
        const char *stopped = rt_result_stopped(result, run);
        if (stopped && json_only)
            complain(parsed->options.program, stopped);
        if (stopped)
            return EXIT_STOPPED;
    }
    return EXIT_SUCCESS;
}

static int run(arguments *parsed)
{
    progress line = {CLOCKS_PER_SEC / 2, false};
    rt_error error;
    if (rt_is_terminal(stderr)) {
        parsed->options.progress = show_progress;
        parsed->options.progress_context = &line;
    }
    rt_result *result = rt_profile(&parsed->options, &error);
    if (line.shown)
        fputs("\r\033[K", stderr);
    if (!result) {
        complain(error.message, NULL);
        return EXIT_BAD_INPUT;
    }
    int status = report(result, parsed);
    rt_result_free(result);
    return status;
}

static int manage_firmware(const char *added)
{
    rt_error error;
    if (added ? rt_add_firmware(added, stdout, &error) : rt_write_firmware(stdout, &error))
        return EXIT_SUCCESS;
    complain(error.message, NULL);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    arguments parsed;
    rt_error error;
    int status = EXIT_SUCCESS;
    if (!parse_arguments(argc, argv, &parsed, &error)) {
        complain(error.message, NULL);
        return EXIT_BAD_INPUT;
    }
    if (parsed.command == COMMAND_HELP)
        fputs(help_text, stdout);
    else if (parsed.command == COMMAND_VERSION)
        puts("rastertime " RT_VERSION);
    else if (parsed.command == COMMAND_RULES)
        rt_write_rules(stdout);
    else if (parsed.command == COMMAND_FIRMWARE)
        status = manage_firmware(parsed.options.firmware);
    else
        status = run(&parsed);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("standard output", strerror(errno));
    return EXIT_BAD_INPUT;
}
