/* The command line, parsed. */
#ifndef RT_CLI_ARGUMENTS_H
#define RT_CLI_ARGUMENTS_H

#include "rastertime/rastertime.h"

typedef enum command {
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_DIFF,
    COMMAND_PLAY,
    COMMAND_INIT,
    COMMAND_RULES,
    COMMAND_FIRMWARE,
    COMMAND_HELP,
    COMMAND_VERSION
} command;

typedef struct arguments {
    command command;
    rt_options options;
    const char *files[2]; /* the words that are not options */
    const char *only, *junit, *markdown, *max_regression, *record;
    bool all, force;
    char **words; /* as they were given */
} arguments;

enum { EXIT_LIMIT_FAILED = 1, EXIT_BAD_INPUT, EXIT_STOPPED, EXIT_INTERRUPTED = 130 };

extern const char *const help_text[];

#define FAIL(error, ...) (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), false)

bool parse_arguments(int count, char **words, arguments *parsed, rt_error *error);

/* main.c. Fails if there is a file of that name, unless it is forced; or if none can be written. */
bool claim_file(const char *path, bool force, rt_error *error);
/* window/window.c, or launcher/launcher.c. Returns the exit status, with a message unless that is
 * 0. */
int play(const arguments *parsed, rt_error *error);

#endif
