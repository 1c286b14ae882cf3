/* The command line, parsed. */
#ifndef RT_CLI_ARGUMENTS_H
#define RT_CLI_ARGUMENTS_H

#include "rastertime/rastertime.h"

typedef enum command {
    COMMAND_RUN,
    COMMAND_RULES,
    COMMAND_FIRMWARE,
    COMMAND_HELP,
    COMMAND_VERSION
} command;

typedef struct arguments {
    command command;
    rt_options options;
    const char *json, *screenshot;
    bool all;
} arguments;

extern const char help_text[];

bool parse_arguments(int count, char **words, arguments *parsed, rt_error *error);

#endif
