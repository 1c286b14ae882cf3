/* A subcommand of rastertime-art, which turns art into data and code for the kit. */
#ifndef ART_COMMAND_H
#define ART_COMMAND_H

#include "core/file.h"

enum { ART_MAX_OPTIONS = 8 };

typedef struct art_option {
    const char *name;  /* with its dashes */
    const char *value; /* what the help calls it; NULL if it takes none */
    const char *help;
} art_option;

typedef struct art_request {
    rt_heap *heap;
    const char *input, *output;
    const char *values[ART_MAX_OPTIONS]; /* by the command's options; NULL if not given */
} art_request;

typedef struct art_command {
    const char *name, *input, *output, *help;
    art_option options[ART_MAX_OPTIONS];
    bool (*run)(const art_request *request, rt_error *error);
} art_command;

/* Fails if they are one file. */
bool art_spares(const char *output, const char *input, rt_error *error);
/* Writes the request's output. */
bool art_save(const art_request *request, const void *bytes, size_t size, rt_error *error);

extern const art_command art_sam_level, art_vectrex_shapes;
extern const art_command art_playstation_disc;

#endif
