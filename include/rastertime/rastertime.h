/* librastertime: run a program for an old machine headless, and report on its frames.
 *
 * The library never prints and never exits. Any number of runs may share a process: they have
 * nothing in common but a lock, taken while DWARF is read. */
#ifndef RASTERTIME_H
#define RASTERTIME_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RT_VERSION "0.3.0"

enum {
    RT_DEFAULT_FIELDS = 3600,
    RT_MAX_FIELDS = 10000000,
    RT_MAX_PACE = 8,
};

/* Why a call failed: the file, the place in it, the cause and, where there is one, the cure. */
typedef struct rt_error {
    char message[1024];
} rt_error;

typedef enum rt_export_format {
    RT_EXPORT_TRACE, /* for Chrome and Perfetto */
    RT_EXPORT_SPEEDSCOPE,
    RT_EXPORT_CALLGRIND,
    RT_EXPORT_CSV,
    RT_EXPORT_FORMATS
} rt_export_format;

/* The paths that rt_save_outputs is to write. A run keeps what they need. */
typedef struct rt_outputs {
    const char *json; /* "-" is left to the caller */
    const char *screenshot;
    const char *state; /* as the run ends */
    const char *exports[RT_EXPORT_FORMATS];
    const char *html;
} rt_outputs;

/* What to run. Zero or NULL is the default of every member but `program`. */
typedef struct rt_options {
    const char *program;   /* path */
    const char *machine;   /* default: known from the file */
    const char *models;    /* "dmg", "dmg,cgb" or "all"; default: the one the program asks for */
    const char *input;     /* path of an input script, or "auto" */
    const char *symbols;   /* path; default: the symbol files beside the program */
    const char *firmware;  /* a file or folder; default: the best that is found */
    const char *load;      /* the address at which to place and start a plain binary */
    const char *wait;      /* symbol or address of the frame wait; default: found unaided */
    uint32_t fields;       /* length of the run; default RT_DEFAULT_FIELDS */
    uint32_t usual_fields; /* in place of that default, if the script has no end */
    double seconds;        /* the length, in seconds of the machine's time */
    uint32_t pace;         /* fields a frame is meant to take; default: inferred for each scene */
    bool no_shortcuts;     /* skip nothing and draw everything; the result is the same */
    bool screenshot;       /* keep the last picture, for rt_write_screenshot */
    /* Called now and then. `done` goes back when a run starts over with what it has learnt. */
    void (*progress)(void *context, uint32_t done, uint32_t fields);
    void *progress_context;
    const char *save;     /* path of a cartridge's saved data, which is only read */
    const char *state;    /* path of a state to start from */
    const char *frames;   /* numbers, or "worst", with commas: the frames to look into */
    const char *function; /* the one to list */
    const char *watch;    /* symbols or addresses, with commas: the places whose writers to list */
    bool fingerprints;    /* keep what tells rt_compare whether two runs played the same game */
    rt_outputs outputs;
    const char *mapped_functions; /* names, with commas: the page maps the worst frame of each */
    /* Once this is not 0, as a signal's handler may make it, runs end and their result is partial.
     */
    const volatile sig_atomic_t *interrupted;
    const char *folder; /* within which a Net Yaroze script may read; default: its own */
} rt_options;

typedef enum rt_option_kind { RT_NO_OPTION, RT_FLAG_OPTION, RT_VALUE_OPTION } rt_option_kind;

/* Options by the names that the command and rastertime.ini give them, with or without dashes. The
 * value is not copied. That of a flag is "yes" or "no". */
rt_option_kind rt_kind_of_option(const char *name);
bool rt_set_option(rt_options *options, const char *name, const char *value, rt_error *error);

/* One run for each model asked for. They are made in parallel. */
typedef struct rt_result rt_result;

/* Runs and analyses a program. Returns NULL, and says why, on bad input. */
rt_result *rt_profile(const rt_options *options, rt_error *error);
void rt_result_free(rt_result *result);

size_t rt_result_runs(const rt_result *result);
const char *rt_result_model(const rt_result *result, size_t run);
/* Why the run ended before its last field, or NULL if it did not. */
const char *rt_result_stopped(const rt_result *result, size_t run);
/* Whether that was because it was interrupted. */
bool rt_result_is_partial(const rt_result *result, size_t run);
/* Whether `path` names a file that the result was made from, and so must not be written. */
bool rt_result_uses_file(const rt_result *result, const char *path);

typedef struct rt_text_style {
    bool colour; /* use ANSI colours */
    bool all;    /* list every finding, notes included */
} rt_text_style;

/* Each returns false if the stream could not be written. */
bool rt_write_text(const rt_result *result, rt_text_style style, FILE *out);
bool rt_write_json(const rt_result *result, FILE *out);
bool rt_write_html(const rt_result *result, FILE *out); /* if it was made with `outputs.html` */
bool rt_write_screenshot(const rt_result *result, size_t run, FILE *out); /* PNG */
bool rt_write_export(const rt_result *result, size_t run, rt_export_format format, FILE *out);
bool rt_write_rules(FILE *out);

/* Says before a run, rather than after it, if the outputs cannot be made or two share a name. The
 * last two paths are those of rt_save_check, or NULL. */
bool rt_try_outputs(const rt_outputs *outputs, const char *junit, const char *markdown,
                    rt_error *error);
/* Writes the outputs that the result was made with, and its script's screenshots. With several
 * runs, each file but the JSON and the page has its model before the extension. Each is written
 * whole or not at all, and no input is overwritten. */
bool rt_save_outputs(const rt_result *result, const rt_outputs *outputs, rt_error *error);

/* Checks: the scenarios of a rastertime.ini, run on all cores and held to its limits. */
typedef struct rt_check rt_check;

typedef struct rt_check_options {
    const char *path;
    const char *only; /* names of scenarios, with commas; NULL for all */
    const char *html; /* the path of the page that rt_save_check is to write, or NULL */
    const volatile sig_atomic_t *interrupted; /* as in rt_options; a partial run fails */
} rt_check_options;

/* Returns NULL, and says why, on bad input. A limit that fails is not an error. */
rt_check *rt_run_check(const rt_check_options *options, rt_error *error);
void rt_check_free(rt_check *check);
bool rt_check_passed(const rt_check *check);
bool rt_write_check(const rt_check *check, rt_text_style style, FILE *out);
/* Writes the outputs that the scenarios name, and the reports whose paths are not NULL. */
bool rt_save_check(const rt_check *check, const char *junit, const char *markdown, rt_error *error);
/* A first rastertime.ini, for the options that gave this result. */
bool rt_write_first_check(const rt_options *options, const rt_result *result, FILE *out);
bool rt_save_first_check(const rt_options *options, const rt_result *result, const char *path,
                         rt_error *error);

/* Comparisons of two builds. */
typedef struct rt_comparison rt_comparison;

typedef struct rt_diff_options {
    const char *before, *after; /* each a program, or a result that ends in .json */
    rt_options run;             /* how to run a program */
    const char *max_regression; /* a percentage, or NULL for no limit */
} rt_diff_options;

rt_comparison *rt_compare(const rt_diff_options *options, rt_error *error);
void rt_comparison_free(rt_comparison *comparison);
bool rt_comparison_passed(const rt_comparison *comparison);
bool rt_write_comparison(const rt_comparison *comparison, rt_text_style style, FILE *out);
/* Writes the page, if `run.outputs.html` names one. */
bool rt_save_comparison(const rt_comparison *comparison, rt_error *error);

/* A game that someone is playing, a field at a time. The options must outlive it. */
typedef struct rt_game rt_game;

enum { RT_MAX_BUTTONS = 128 };

typedef struct rt_game_view {
    const char *machine, *model;
    const char *const *buttons; /* their names, then NULL */
    double fields_per_second;
    unsigned width, height;
    const uint8_t *picture; /* RGB */
    uint32_t fields;
    bool has_new_frame;  /* the last field ended one, and `load` is new */
    double load;         /* the cost of the latest frame, or of the present one if that is more */
    uint32_t dropped;    /* up to about a second ago */
    const char *stopped; /* why it cannot go on, or NULL */
    bool has_ended;      /* it has stopped, or its script or length has run out */
} rt_game_view;

rt_game *rt_start_game(const rt_options *options, rt_error *error);
void rt_game_free(rt_game *game);
/* It stays valid, and up to date, for as long as the game. */
const rt_game_view *rt_view_game(const rt_game *game);
/* By its index among the view's. A press is never lost, however short. */
void rt_set_game_button(rt_game *game, unsigned button, bool down);
bool rt_play_field(rt_game *game, rt_error *error);
bool rt_game_uses_file(const rt_game *game, const char *path);
/* Plays to the end of the frame, where a recording can end. */
bool rt_finish_game_frame(rt_game *game, rt_error *error);
/* Writes the state and the picture of this moment, and a script of the play so far, to those of the
 * paths that are not NULL. */
bool rt_save_game(rt_game *game, const char *state, const char *screenshot, const char *recording,
                  rt_error *error);

/* Each tells `out` what it did or found. Adding keeps a copy of the firmware in a file or folder,
 * for all later runs. */
bool rt_add_firmware(const char *path, FILE *out, rt_error *error);
bool rt_write_firmware(FILE *out, rt_error *error);

/* Makes standard output and error take UTF-8, colours and bare line ends, as on Windows they do
 * not. */
void rt_prepare_terminal(void);
/* Whether a stream is a terminal that takes colours and a progress line. */
bool rt_is_terminal(FILE *stream);
/* Has Ctrl-C call a handler, without breaking off a read or a write. */
void rt_catch_interrupts(void (*handler)(int number));

#ifdef __cplusplus
}
#endif

#endif
