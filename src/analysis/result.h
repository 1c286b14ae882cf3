/* A result: all that a report needs, with no machine behind it. docs/json.md says what each
 * figure means. */
#ifndef RT_ANALYSIS_RESULT_H
#define RT_ANALYSIS_RESULT_H

#include "analysis/paths.h"
#include "analysis/sheets.h"
#include "core/percentile.h"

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
    /* Of a stall that is spent working: the function with most time of its own. */
    uint32_t busiest_number; /* before sorting, plus 1; or 0 */
    const char *busiest;     /* NULL if there is none */
} rt_pause;

typedef RT_ARRAY(rt_pause) rt_pauses;

typedef struct rt_frame {
    rt_cycle start;
    uint32_t cycles, cost;
    uint32_t field, fields;      /* it ends in field `field + fields` */
    uint32_t time[RT_TIME_IDLE]; /* the parts of its cost */
    uint32_t counts[RT_MAX_COUNTS];
    uint32_t device_busy; /* the cycles of the work that the device was given in it */
    uint32_t period;      /* that the program set for it, or 0 */
    uint32_t overshoot;   /* of a field, by which its last instruction or transfer outlasted it */
    uint32_t scene;
    uint32_t dropped;
    uint8_t pace;
    bool on_time;    /* it starts from a wait that really waited, and so owes no fields */
    bool raced;      /* its wait slept through a field by mistake */
    bool is_last;    /* the run ended before its wait did... */
    bool unfinished; /* ...or before it reached its wait */
} rt_frame;

/* A function whose code the compiler put in the place of a call. */
typedef struct rt_inlining {
    const char *function;
    const char *file; /* of the call; NULL if that is not known */
    uint32_t line;
} rt_inlining;

/* A place in the program, as far as it is known. */
typedef struct rt_where {
    rt_place place;
    const char *symbol; /* with its offset; NULL if there is none */
    const char *file;   /* NULL if there is none */
    uint32_t line;
    uint32_t inlined_count;
    const rt_inlining *inlined; /* from the one that the line is in, outwards */
} rt_where;

/* The same, with the line of the function that `symbol` names. */
static inline rt_where rt_without_inlining(rt_where where)
{
    if (!where.inlined_count)
        return where;
    const rt_inlining *outermost = &where.inlined[where.inlined_count - 1];
    return (rt_where){where.place, where.symbol, outermost->file, .line = outermost->line};
}

/* The names of a call stack's functions, from the innermost out, without trampolines. */
typedef RT_ARRAY(const char *) rt_stack;

/* Loads are in hundredths of a percent of the budget. */
enum { RT_FULL_LOAD = 10000, RT_TREND_BUCKETS = 32, RT_INSTRUCTION_TEXT = 32 };

/* No call path is longer. */
enum { RT_DEEPEST_PATH = 1024 };

static inline uint64_t rt_budget_of(const rt_model *model, const rt_frame *frame)
{
    return (uint64_t)frame->pace * (frame->period ? frame->period : model->cycles_per_field) +
           frame->overshoot;
}

/* Rounded up, so that a late frame is always over 100%. */
static inline uint32_t rt_load_within(uint64_t budget, uint64_t cycles)
{
    return (uint32_t)((cycles * RT_FULL_LOAD + budget - 1) / budget);
}

static inline uint32_t rt_share_of_budget(const rt_model *model, const rt_frame *frame,
                                          uint64_t cycles)
{
    return rt_load_within(rt_budget_of(model, frame), cycles);
}

static inline uint32_t rt_load_of(const rt_model *model, const rt_frame *frame)
{
    return rt_share_of_budget(model, frame, frame->cost);
}

/* What the frame would cost if no device ever kept it waiting. */
static inline uint32_t rt_processor_cycles(const rt_frame *frame)
{
    return frame->cost - frame->time[RT_TIME_DEVICE_WAIT];
}

/* Which has more work in a frame. It is neither in a slow one that both would fit in, end to end.
 */
typedef enum rt_bound { RT_BOUND_PROCESSOR, RT_BOUND_DEVICE, RT_BOUND_NEITHER, RT_BOUNDS } rt_bound;

typedef struct rt_work_result {
    rt_spread count, pixels, cycles;
} rt_work_result;

/* The verdict is on the slow frames if there are any, and otherwise on all. */
typedef struct rt_device_result {
    rt_spread busy, load, processor_load;
    uint32_t busiest_frame;
    rt_bound bound;
    bool judges_slow;
    uint32_t judged[RT_BOUNDS];
    uint32_t judged_load, judged_processor_load; /* medians */
    rt_work_result kinds[RT_MAX_WORK_KINDS];
} rt_device_result;

typedef struct rt_wait_result {
    rt_where where;
    const char *function;
    const char *kind; /* "halt", "poll", "handler" or "declared" */
    const char *on;
    uint64_t frames;
} rt_wait_result;

typedef struct rt_worst_result {
    uint32_t frame, field, cost, load, pace;
    uint64_t budget;
    rt_cycle cycle;
    uint32_t device_busy;
    const char *culprit; /* NULL if there is none */
    uint64_t excess;     /* the culprit's cycles over its typical... */
    bool is_usual;       /* ...or all its cycles, in a frame that is much like the others */
    rt_stack stack;
    bool has_hot_spot;
    rt_where hot_spot;
} rt_worst_result;

typedef struct rt_function_count {
    uint64_t self, total;
} rt_function_count;

typedef struct rt_function_result {
    const char *name;
    rt_where where;
    uint64_t calls, self, total, idle;
    uint64_t total_idle; /* the part of `total` */
    rt_function_count counts[RT_MAX_COUNTS],
        frame_counts[RT_MAX_COUNTS]; /* in all, and in frames */
    uint64_t frame_self, typical, worst;
    uint32_t worst_frame;
    uint32_t number; /* before sorting */
    bool is_zone;
} rt_function_result;

/* A part of a function that the program has named. Its figures are those of a function too. */
typedef struct rt_zone {
    const char *name;  /* without the brackets that the function's has */
    uint32_t function; /* its index in the result */
    uint32_t number;   /* before sorting */
    uint32_t *rows;    /* its cost in each of the result's rows, for CSV; else NULL */
} rt_zone;

typedef struct rt_count_result {
    uint64_t total, in_frames;
    rt_spread frame;
} rt_count_result;

typedef struct rt_path_result {
    uint32_t parent;   /* RT_NONE for a root */
    uint32_t function; /* its index in the result */
    rt_path_kind kind;
    uint64_t calls, self;
    uint64_t idle,
        frame_self;    /* the parts of `self` that were idle, and that were cost in frames */
    const char *thief; /* the name of a stolen path, on a machine that has several; else NULL */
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
    char instruction[RT_INSTRUCTION_TEXT];
    rt_stack stack;
} rt_finding;

/* The frames that start in a part of the run that the script has named. */
typedef struct rt_section {
    const char *name;
    uint32_t field, fields;
    uint32_t first_frame, frames, late, dropped;
    uint32_t worst_frame; /* RT_NONE if it has none */
    rt_spread cost, load;
} rt_section;

/* Cycles in a row that went to one path, from the start of their frame. */
typedef struct rt_slice {
    uint32_t start, cycles;
    uint32_t path;
    rt_time_kind kind;
} rt_slice;

/* A path in one frame. All but `calls` and `self` include what it calls; `self` leaves idle out. */
typedef struct rt_node {
    uint32_t path;
    uint32_t calls, self, cost, idle;
    uint32_t typical; /* its cost in a typical frame of the scene */
} rt_node;

typedef struct rt_frame_detail {
    uint32_t number;
    rt_frame frame;
    uint32_t beam;             /* at its start, in cycles from the start of line 0 */
    bool was_asked_for;        /* by --frame */
    RT_ARRAY(rt_slice) slices; /* they cover it */
    RT_ARRAY(rt_node) nodes;   /* by path, so parents come first */
    rt_worksheet work;
} rt_frame_detail;

/* A loop that may be a frame wait is not timed. */
typedef struct rt_listed_instruction {
    rt_where where;
    const char *label; /* NULL if it has none */
    char text[RT_INSTRUCTION_TEXT];
    uint32_t length;
    uint64_t count, cycles;
    bool is_wait;
} rt_listed_instruction;

typedef struct rt_listed_line {
    uint32_t line;
    const char *text;
    uint64_t count, cycles;
    bool is_wait;
} rt_listed_line;

/* The cycles of one inlined function's instructions, alone and with those inlined in it. */
typedef struct rt_listed_inlining {
    const char *name;
    uint64_t self, total;
} rt_listed_inlining;

/* A function over the whole run. */
typedef struct rt_listing {
    uint32_t function; /* its index in the result */
    uint64_t whole_calls;
    rt_spread call;
    uint32_t worst_field;                         /* in which the worst call began */
    RT_ARRAY(rt_listed_instruction) instructions; /* those that ran */
    RT_ARRAY(rt_listed_line) lines;               /* none if its source was not found */
    RT_ARRAY(rt_listed_inlining) inlined;         /* most `total` first */
} rt_listing;

/* A checksum of the picture as a frame began, by which two runs are seen to play the same game. */
typedef struct rt_fingerprint {
    uint32_t frame, picture;
} rt_fingerprint;

typedef struct rt_screenshot {
    const char *path;
    rt_file png;
} rt_screenshot;

typedef struct rt_atlas rt_atlas;

/* One run of an instruction. The taking of an interrupt has its source for its text, in brackets.
 */
typedef struct rt_act {
    rt_where where;
    char instruction[RT_INSTRUCTION_TEXT];
    uint32_t field;
    rt_stack stack;
} rt_act;

/* What put a value in memory. The first two have a writer. */
typedef enum rt_origin {
    RT_ORIGIN_WRITTEN,
    RT_ORIGIN_CHANGED,   /* long before: later stores that left no change are not known */
    RT_ORIGIN_UNCHANGED, /* since the run began */
    RT_ORIGIN_NOT_RAM,
    RT_ORIGIN_OUTSIDE, /* not the processor */
    RT_ORIGIN_UNKNOWN,
    RT_ORIGINS
} rt_origin;

/* What a link gave to its parent: the value stored there, or the address read there. To the jump,
 * it can also have given the opcode at its target, or the bank. */
typedef enum rt_link_role {
    RT_LINK_VALUE,
    RT_LINK_ADDRESS,
    RT_LINK_CODE,
    RT_LINK_BANK,
    RT_LINK_ROLES
} rt_link_role;

/* A byte or a word that a wild jump's target depended on. */
typedef struct rt_link {
    uint32_t parent; /* an earlier link, or RT_NONE for the jump */
    rt_link_role role;
    rt_origin origin;
    uint32_t bytes, value;
    rt_where memory;
    bool is_operand; /* of its reader */
    bool recurs;     /* the same instructions did the same on earlier rounds */
    rt_act reader, writer;
    uint32_t first_ran; /* the field in which the writer did, or RT_NONE */
} rt_link;

typedef struct rt_crash {
    bool has_jump, is_certain;
    bool has_failed; /* `last` raised an exception */
    rt_act last;     /* the jump or, if none is known, the last instruction that was good */
    rt_where target;
    RT_ARRAY(rt_link) links;
    uint32_t suspect; /* a link, or RT_NONE */
    bool is_cut_short;
} rt_crash;

enum { RT_WRITER_VALUES = 8, RT_MOST_DISTINCT = 1000 };

typedef struct rt_writer {
    bool is_outside; /* not the processor, so `first` has only a field */
    rt_act first;
    uint64_t count;
    uint32_t last_field;
    uint32_t distinct;                 /* values, up to RT_MOST_DISTINCT */
    uint32_t values[RT_WRITER_VALUES]; /* the first of those */
    uint32_t last_value;
} rt_writer;

typedef struct rt_watched {
    const char *name; /* as it was given */
    bool has_place;   /* a register by its name has none */
    rt_where memory;
    RT_ARRAY(rt_writer) writers; /* in the order of their first writes */
    uint64_t unlisted;
} rt_watched;

/* Fields count from the start of the run, and cycles from `first_cycle`. */
typedef struct rt_run_result {
    const rt_machine_type *type;
    const rt_model *model; /* with the period of most frames, if the program sets that */
    const char *stopped;
    bool is_partial; /* it stopped because it was interrupted */
    uint32_t fields;
    rt_cycle first_cycle, cycles;
    const char *unmet_wait;      /* the script's, as the run ended; or NULL */
    const char *symbol_mismatch; /* what shows that they are of another build; or NULL */
    uint64_t time[RT_TIME_KINDS];
    uint64_t stolen[RT_MAX_THIEVES]; /* the parts of that kind of time */
    rt_cycle halted;

    bool found;    /* if not, `cost` to `functions` are by field */
    uint32_t pace; /* of most frames */
    uint32_t frames_at_pace[RT_MAX_PACE + 1];
    RT_ARRAY(rt_wait_result) waits;
    rt_pauses pauses;
    uint32_t frames, late, dropped;
    uint32_t first_dropping; /* the first frame that dropped a field */
    uint32_t measured;       /* frames or fields */
    rt_spread cost, load;
    /* Where budgets differ, the frame of most cycles need not be the worst. */
    uint32_t costliest_frame;
    uint64_t costliest_budget;
    rt_spread length; /* from one frame to the next, if the program sets the period */
    rt_count_result counts[RT_MAX_COUNTS];
    rt_device_result device;
    uint32_t trend[RT_TREND_BUCKETS]; /* the highest load in each part of the run, plus 1 */
    RT_ARRAY(rt_worst_result) worst;
    RT_ARRAY(rt_function_result) functions; /* most `self` that is not idle first */
    RT_ARRAY(rt_path_result) paths;
    RT_ARRAY(rt_zone) zones;                  /* in the order in which they first ran */
    RT_ARRAY(rt_interrupt_result) interrupts; /* by line */
    RT_ARRAY(rt_finding) findings;            /* worst first */
    uint64_t unlisted_findings;
    RT_ARRAY(rt_section) sections;
    RT_ARRAY(rt_message) messages;
    uint64_t unlisted_messages;
    RT_ARRAY(rt_screenshot) screenshots; /* the script's */
    rt_crash *crash;                     /* NULL unless it crashed */

    /* Only if the options ask for them. */
    RT_ARRAY(rt_watched) watched;
    rt_file screenshot, state;
    RT_ARRAY(rt_frame) rows; /* every frame, or field */
    rt_sheets sheets;        /* one for each row, if the machine has a device */
    RT_ARRAY(rt_frame_detail) details;
    RT_ARRAY(rt_listing) listings;
    RT_ARRAY(rt_fingerprint) fingerprints;
    const rt_atlas *atlas;
} rt_run_result;

struct rt_result {
    rt_heap *heap;
    const char *program, *input, *save,
        *state; /* without their folders; all but the first may be NULL */
    const char *firmware;
    RT_ARRAY(const char *) symbol_files;
    RT_ARRAY(const char *) paths; /* of every file read */
    RT_ARRAY(rt_run_result) runs;
};

/* counts.c. The model as it is with a period that the program has set, or 0. */
const rt_model *rt_with_period(const rt_model *model, uint32_t period, rt_heap *heap);

/* device.c */
rt_bound rt_bound_of(const rt_model *model, const rt_frame *frame);

/* names.c. Whether `name`, as a user writes it, is this function's. */
bool rt_is_named(const char *function, const char *name);

static inline uint32_t rt_paused_fields(const rt_run_result *run, rt_pause_reason reason)
{
    uint32_t fields = 0;
    for (size_t i = 0; i < run->pauses.count; i++)
        fields += run->pauses.items[i].reason == reason ? run->pauses.items[i].fields : 0;
    return fields;
}

/* Of the pauses that are the game's fault, as start-up and the player's own time are not; or NULL.
 */
static inline const rt_pause *rt_longest_pause(const rt_run_result *run, bool only_stalls)
{
    const rt_pause *longest = NULL;
    for (size_t i = 0; i < run->pauses.count; i++) {
        const rt_pause *pause = &run->pauses.items[i];
        bool counts = only_stalls
                          ? pause->reason == RT_PAUSE_STALL
                          : pause->reason != RT_PAUSE_START_UP && pause->reason != RT_PAUSE_PLAYER;
        if (counts && (!longest || pause->fields > longest->fields))
            longest = pause;
    }
    return longest;
}

/* Of a frame at the pace and the period of most. */
static inline uint64_t rt_usual_budget(const rt_run_result *run)
{
    return (uint64_t)RT_MAX(run->pace, 1) * run->model->cycles_per_field;
}

#endif
