/* rastertime-art SUBCOMMAND INPUT OUTPUT [OPTION...]. A subcommand is one row of `commands`. */
#include "command.h"
#include "core/host.h"
#include "core/output.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_INPUT = 2 };

static const art_command *const commands[] = {&art_sam_level, &art_playstation_disc,
                                              &art_vectrex_shapes};

typedef struct job {
    const art_command *command;
    art_request request;
} job;

bool art_spares(const char *output, const char *input, rt_error *error)
{
    return !rt_same_file(output, input) ||
           RT_FAIL(error, "%s: this is an input, and will not be overwritten", output);
}

bool art_save(const art_request *request, const void *bytes, size_t size, rt_error *error)
{
    return rt_write_file(request->output, bytes, size, error);
}

static void write_help(void)
{
    puts("Turns art into data and code for Rastertime's kit.");
    for (size_t i = 0; i < RT_COUNT(commands); i++) {
        const art_command *command = commands[i];
        printf("\nrastertime-art %s %s %s\n  %s\n", command->name, command->input, command->output,
               command->help);
        for (size_t n = 0; n < ART_MAX_OPTIONS && command->options[n].name; n++) {
            const art_option *option = &command->options[n];
            printf("  %-10s %-6s %s\n", option->name, option->value ? option->value : "",
                   option->help);
        }
    }
}

/* Leaves `*words` at the last word that it took. */
static bool take_option(job *work, char ***words, rt_error *error)
{
    const char *name = **words;
    const art_option *options = work->command->options;
    for (size_t i = 0; i < ART_MAX_OPTIONS && options[i].name; i++) {
        if (strcmp(options[i].name, name) != 0)
            continue;
        work->request.values[i] = options[i].value ? *++*words : name;
        return work->request.values[i] || RT_FAIL(error, "%s needs a value", name);
    }
    return RT_FAIL(error, "%s has no option %s; see --help", work->command->name, name);
}

static bool parse(job *work, char **words, rt_error *error)
{
    for (size_t i = 0; i < RT_COUNT(commands); i++)
        if (*words && strcmp(commands[i]->name, *words) == 0)
            work->command = commands[i];
    if (!work->command)
        return RT_FAIL(error, "the first word must be a subcommand; see --help");
    art_request *request = &work->request;
    while (*++words) {
        if (**words == '-') {
            if (!take_option(work, &words, error))
                return false;
        } else if (request->output) {
            return RT_FAIL(error, "%s: one file too many", *words);
        } else {
            *(request->input ? &request->output : &request->input) = *words;
        }
    }
    if (!request->output)
        return RT_FAIL(error, "%s needs %s and %s", work->command->name, work->command->input,
                       work->command->output);
    for (size_t i = 0; i < ART_MAX_OPTIONS; i++)
        if (request->values[i] && !art_spares(request->output, request->values[i], error))
            return false;
    return art_spares(request->output, request->input, error);
}

static bool run(void *context, rt_error *error)
{
    const job *work = context;
    return work->command->run(&work->request, error);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            write_help();
            return EXIT_SUCCESS;
        }
    }
    rt_error error = {"out of memory"};
    job work = {.request.heap = rt_heap_new()};
    bool done = work.request.heap && parse(&work, argv + 1, &error) &&
                rt_heap_guard(work.request.heap, run, &work, &error);
    rt_heap_free(work.request.heap);
    if (!done)
        fprintf(stderr, "rastertime-art: %s\n", error.message);
    return done ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
