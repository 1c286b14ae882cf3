/* A result: all that a report needs, with no machine behind it. docs/json.md says what each
 * figure means. */
#ifndef RT_ANALYSIS_RESULT_H
#define RT_ANALYSIS_RESULT_H

#include "analysis/paths.h"

typedef enum rt_time_kind {
    RT_TIME_CODE,
    RT_TIME_INTERRUPTS,
    RT_TIME_STOLEN,
    RT_TIME_DEVICE_WAIT,
    RT_TIME_IDLE,
    RT_TIME_KINDS
} rt_time_kind;

typedef enum rt_pause_reason {
    RT_NO_PAUSE,
    RT_PAUSE_START_UP,
    RT_PAUSE_DISPLAY_OFF,
    RT_PAUSE_PLAYER,
    RT_PAUSE_LONG_WAIT,
    RT_PAUSE_STALL,
    RT_PAUSE_REASONS
} rt_pause_reason;

typedef struct rt_pause {
    uint32_t field, fields;
    rt_pause_reason reason;
} rt_pause;

typedef RT_ARRAY(rt_pause) rt_pauses;

/* A place in the program, as far as it is known. */
typedef struct rt_where {
    rt_place place;
    const char *symbol; /* with its offset; NULL if there is none */
    const char *file;   /* NULL if there is none */
    uint32_t line;
} rt_where;

/* The names of a call stack's functions, from the innermost out, without trampolines. */
typedef RT_ARRAY(const char *) rt_stack;

typedef struct rt_spread {
    uint32_t min, median, p99, max;
} rt_spread;

/* Loads are in hundredths of a percent of the budget. */
enum { RT_FULL_LOAD = 10000, RT_TREND_BUCKETS = 32 };

typedef struct rt_wait_result {
    rt_where where;
    const char *function;
    const char *kind; /* "halt", "poll", "handler" or "declared" */
    const char *on;
    uint64_t frames;
} rt_wait_result;

typedef struct rt_worst_result {
    uint32_t frame, field, cost, load, pace;
    rt_cycle cycle;
    const char *culprit; /* NULL if there is none */
    uint64_t excess;     /* the culprit's cycles over its typical... */
    bool is_usual;       /* ...or all its cycles, in a frame that is much like the others */
    rt_stack stack;
    bool has_hot_spot;
    rt_where hot_spot;
} rt_worst_result;

typedef struct rt_function_result {
    const char *name;
    rt_where where;
    uint64_t calls, self, total, idle;
    uint64_t frame_self, typical, worst;
    uint32_t number; /* before sorting */
} rt_function_result;

typedef struct rt_path_result {
    uint32_t parent;   /* RT_NONE for a root */
    uint32_t function; /* its index in the result */
    rt_path_kind kind;
    uint64_t calls, self;
} rt_path_result;

typedef struct rt_interrupt_result {
    const char *source, *handler;
    uint32_t line, last_line; /* the first is RT_NONE if the beam does not decide it */
    uint64_t count;
    rt_spread latency, cost;
    uint32_t number; /* before sorting */
} rt_interrupt_result;

typedef struct rt_finding {
    rt_fault fault;
    rt_where where;
    char instruction[32];
    rt_stack stack;
} rt_finding;

typedef struct rt_run_result {
    const rt_machine_type *type;
    const rt_model *model;
    const char *stopped;
    uint32_t fields;
    rt_cycle cycles;
    uint64_t time[RT_TIME_KINDS];
    uint64_t stolen[RT_MAX_THIEVES]; /* the parts of that kind of time */
    rt_cycle halted;

    bool found;    /* if not, `cost` to `functions` are by field */
    uint32_t pace; /* of most frames */
    uint32_t frames_at_pace[RT_MAX_PACE + 1];
    RT_ARRAY(rt_wait_result) waits;
    rt_pauses pauses;
    uint32_t frames, late, dropped;
    uint32_t measured; /* frames or fields */
    rt_spread cost, load;
    uint32_t trend[RT_TREND_BUCKETS]; /* the highest load in each part of the run, plus 1 */
    RT_ARRAY(rt_worst_result) worst;
    RT_ARRAY(rt_function_result) functions; /* most `self` that is not idle first */
    RT_ARRAY(rt_path_result) paths;
    RT_ARRAY(rt_interrupt_result) interrupts; /* by line */
    RT_ARRAY(rt_finding) findings;            /* worst first */
    uint64_t unlisted_findings;
    uint8_t *picture;
} rt_run_result;

struct rt_result {
    rt_heap *heap;
    const char *program, *input; /* without their folders; the input may be NULL */
    const char *firmware;
    RT_ARRAY(const char *) symbol_files;
    RT_ARRAY(const char *) paths; /* of every file read */
    RT_ARRAY(rt_run_result) runs;
};

#endif
