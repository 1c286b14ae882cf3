/* librastertime: run a program for an old machine headless, and report on its frames.
 *
 * The library has no global state, never prints and never exits. Any number of runs may share a
 * process. */
#ifndef RASTERTIME_H
#define RASTERTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RT_VERSION "0.1.0"

enum {
    RT_DEFAULT_FIELDS = 3600,
    RT_MAX_FIELDS = 10000000,
    RT_MAX_PACE = 8,
};

/* Why a call failed: the file, the place in it, the cause and, where there is one, the cure. */
typedef struct rt_error {
    char message[1024];
} rt_error;

/* What to run. Zero or NULL is the default of every member but `program`. */
typedef struct rt_options {
    const char *program;  /* path */
    const char *machine;  /* default: known from the file */
    const char *models;   /* "dmg", "dmg,cgb" or "all"; default: the one the program asks for */
    const char *input;    /* path of an input script, or "auto" */
    const char *symbols;  /* path; default: the symbol files beside the program */
    const char *firmware; /* a file or folder; default: the best that is found */
    const char *load;     /* the address at which to place and start a plain binary */
    const char *wait;     /* symbol or address of the frame wait; default: found unaided */
    uint32_t fields;      /* length of the run; default RT_DEFAULT_FIELDS */
    double seconds;       /* the same, in seconds of the machine's time */
    uint32_t pace;        /* fields a frame is meant to take; default: inferred for each scene */
    bool no_shortcuts;    /* skip nothing and draw everything; the result is the same */
    bool screenshot;      /* keep the last picture, for rt_write_screenshot */
    /* Called now and then. `done` goes back when a run starts over with what it has learnt. */
    void (*progress)(void *context, uint32_t done, uint32_t fields);
    void *progress_context;
} rt_options;

/* One run for each model asked for. They are made in parallel. */
typedef struct rt_result rt_result;

/* Runs and analyses a program. Returns NULL, and says why, on bad input. */
rt_result *rt_profile(const rt_options *options, rt_error *error);
void rt_result_free(rt_result *result);

size_t rt_result_runs(const rt_result *result);
const char *rt_result_model(const rt_result *result, size_t run);
/* Why the run ended before its last field, or NULL if it did not. */
const char *rt_result_stopped(const rt_result *result, size_t run);
/* Whether `path` names a file that the result was made from, and so must not be written. */
bool rt_result_uses_file(const rt_result *result, const char *path);

typedef struct rt_text_style {
    bool colour; /* use ANSI colours */
    bool all;    /* list every finding, notes included */
} rt_text_style;

/* Each returns false if the stream could not be written. */
bool rt_write_text(const rt_result *result, rt_text_style style, FILE *out);
bool rt_write_json(const rt_result *result, FILE *out);
bool rt_write_screenshot(const rt_result *result, size_t run, FILE *out); /* PNG */
bool rt_write_rules(FILE *out);

/* Each tells `out` what it did or found. Adding keeps a copy of the firmware in a file or folder,
 * for all later runs. */
bool rt_add_firmware(const char *path, FILE *out, rt_error *error);
bool rt_write_firmware(FILE *out, rt_error *error);

/* Whether a stream is a terminal that takes colours and a progress line. */
bool rt_is_terminal(FILE *stream);

#ifdef __cplusplus
}
#endif

#endif
