/* The `rastertime` command. */
#include "cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char default_check[] = "rastertime.ini";

/* Is the status. */
static int complain(const char *what, const char *why, int status)
{
    fflush(stdout);
    fputs("rastertime: ", stderr);
    for (; *what; what++)
        fputc(iscntrl((unsigned char)*what) ? '?' : *what, stderr);
    fprintf(stderr, "%s%s\n", why ? ": " : "", why ? why : "");
    return status;
}

/* A signal's handler can reach nothing else. */
static volatile sig_atomic_t interrupted;

/* The first Ctrl-C ends the runs, and a later one the command. Tools that pass the signal on send
 * it twice at once, so one that comes within about a second is the same one. */
static void on_interrupt(int number)
{
    enum { MINUTE = 60 };
    (void)number;
    sig_atomic_t second = (sig_atomic_t)(time(NULL) % MINUTE) + 1;
    if (interrupted && (second - interrupted + MINUTE) % MINUTE > 1)
        _Exit(EXIT_INTERRUPTED);
    interrupted = interrupted ? interrupted : second;
    rt_catch_interrupts(on_interrupt);
}

static int refuse(const rt_error *error)
{
    return complain(error->message, NULL, EXIT_BAD_INPUT);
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

static rt_result *profile(rt_options options, rt_error *error)
{
    progress line = {CLOCKS_PER_SEC / 2, false};
    if (rt_is_terminal(stderr)) {
        options.progress = show_progress;
        options.progress_context = &line;
    }
    rt_result *result = rt_profile(&options, error);
    if (line.shown)
        fputs("\r\033[K", stderr);
    return result;
}

static rt_text_style style_of(const arguments *parsed)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (rt_text_style){rt_is_terminal(stdout) && !(refusal && *refusal) &&
                               !(terminal && strcmp(terminal, "dumb") == 0),
                           parsed->all};
}

static int report(const rt_result *result, const arguments *parsed, rt_error *error)
{
    const rt_outputs *outputs = &parsed->options.outputs;
    bool json_only = outputs->json && strcmp(outputs->json, "-") == 0;
    bool written =
        json_only ? rt_write_json(result, stdout) : rt_write_text(result, style_of(parsed), stdout);
    if (!rt_save_outputs(result, outputs, error))
        return refuse(error);
    if (!written)
        return EXIT_BAD_INPUT;
    if (!json_only && (outputs->exports[RT_EXPORT_TRACE] || outputs->exports[RT_EXPORT_SPEEDSCOPE]))
        puts("\nThe export covers the whole run. It times single calls only in the five worst "
             "frames, and in those that --frame names.");
    for (size_t run = 0; run < rt_result_runs(result); run++) {
        const char *stopped = rt_result_stopped(result, run);
        if (stopped)
            return json_only ? complain(parsed->options.program, stopped, EXIT_STOPPED)
                             : EXIT_STOPPED;
    }
    return EXIT_SUCCESS;
}

static int run(const arguments *parsed, rt_error *error)
{
    rt_result *result = profile(parsed->options, error);
    int status = result ? report(result, parsed, error) : refuse(error);
    rt_result_free(result);
    return status;
}

static int check(const arguments *parsed, rt_error *error)
{
    rt_check_options options = {parsed->files[0] ? parsed->files[0] : default_check, parsed->only,
                                parsed->options.outputs.html, &interrupted};
    rt_check *done = rt_run_check(&options, error);
    if (!done)
        return refuse(error);
    rt_write_check(done, style_of(parsed), stdout);
    int status = !rt_save_check(done, parsed->junit, parsed->markdown, error) ? refuse(error)
                 : rt_check_passed(done)                                      ? EXIT_SUCCESS
                                                                              : EXIT_LIMIT_FAILED;
    rt_check_free(done);
    return status;
}

static int diff(const arguments *parsed, rt_error *error)
{
    rt_diff_options options = {parsed->files[0], parsed->files[1], parsed->options,
                               parsed->max_regression};
    rt_comparison *comparison = rt_compare(&options, error);
    if (!comparison)
        return refuse(error);
    rt_write_comparison(comparison, style_of(parsed), stdout);
    int status = !rt_save_comparison(comparison, error) ? refuse(error)
                 : rt_comparison_passed(comparison)     ? EXIT_SUCCESS
                                                        : EXIT_LIMIT_FAILED;
    rt_comparison_free(comparison);
    return status;
}

bool claim_file(const char *path, bool force, rt_error *error)
{
    FILE *file = fopen(path, "wbx");
    if (file && fclose(file) == 0 && remove(path) == 0)
        return true;
    return (errno == EEXIST && force) ||
           FAIL(error, "%s: %s", path,
                errno == EEXIST ? "already exists; --force writes over it" : strerror(errno));
}

static int write_first_check(const rt_options *options, const rt_result *result, rt_error *error)
{
    if (interrupted)
        return complain(default_check, "not written, for the run was interrupted",
                        EXIT_INTERRUPTED);
    if (!rt_save_first_check(options, result, default_check, error))
        return refuse(error);
    printf("Wrote %s. `rastertime check` runs it.\n", default_check);
    return EXIT_SUCCESS;
}

/* With no input of its own it takes the unattended player, to get past the title screen. */
static int init(const arguments *parsed, rt_error *error)
{
    rt_options options = parsed->options;
    options.input = options.input ? options.input : "auto";
    rt_result *result = profile(options, error);
    int status = result && claim_file(default_check, parsed->force, error)
                     ? write_first_check(&options, result, error)
                     : refuse(error);
    rt_result_free(result);
    return status;
}

static int open_window(const arguments *parsed, rt_error *error)
{
#ifdef RT_HAS_WINDOW
    int status = play(parsed, error);
    return status ? complain(error->message, NULL, status) : status;
#else
    (void)parsed;
    (void)error;
    return complain("play", "this build has no window; install SDL2 and build again",
                    EXIT_BAD_INPUT);
#endif
}

static int list_rules(const arguments *parsed, rt_error *error)
{
    (void)parsed;
    (void)error;
    rt_write_rules(stdout);
    return EXIT_SUCCESS;
}

static int manage_firmware(const arguments *parsed, rt_error *error)
{
    const char *added = parsed->options.firmware;
    bool done = added ? rt_add_firmware(added, stdout, error) : rt_write_firmware(stdout, error);
    return done ? EXIT_SUCCESS : refuse(error);
}

static int introduce(const arguments *parsed, rt_error *error)
{
    (void)error;
    if (parsed->command == COMMAND_VERSION)
        puts("rastertime " RT_VERSION);
    for (size_t i = 0; parsed->command == COMMAND_HELP && help_text[i]; i++)
        printf("%s%s", i ? "\n" : "", help_text[i]);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static int (*const commands[])(const arguments *, rt_error *) = {
        [COMMAND_RUN] = run,
        [COMMAND_CHECK] = check,
        [COMMAND_DIFF] = diff,
        [COMMAND_PLAY] = open_window,
        [COMMAND_INIT] = init,
        [COMMAND_RULES] = list_rules,
        [COMMAND_FIRMWARE] = manage_firmware,
        [COMMAND_HELP] = introduce,
        [COMMAND_VERSION] = introduce,
    };
    arguments parsed;
    rt_error error;
    rt_prepare_terminal();
    if (!parse_arguments(argc, argv, &parsed, &error) ||
        !rt_try_outputs(&parsed.options.outputs, parsed.junit, parsed.markdown, &error))
        return refuse(&error);
    parsed.words = argv;
    /* The window takes Ctrl-C as it does its own closing. */
    if (parsed.command != COMMAND_PLAY) {
        parsed.options.interrupted = &interrupted;
        rt_catch_interrupts(on_interrupt);
    }
    int status = commands[parsed.command](&parsed, &error);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return interrupted && status != EXIT_BAD_INPUT ? EXIT_INTERRUPTED : status;
    return complain("standard output", strerror(errno), EXIT_BAD_INPUT);
}
