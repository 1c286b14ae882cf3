/* The tracker follows a machine's events: it keeps the call stack, charges every cycle to a call
 * path, and writes the timeline.
 *
 * tracker.c keeps the stack; visits.c keeps the waits on it, and the spans. */
#ifndef RT_ANALYSIS_TRACKER_H
#define RT_ANALYSIS_TRACKER_H

#include "analysis/interrupts.h"
#include "analysis/program.h"
#include "analysis/timeline.h"

/* Calls deeper than this are charged to their caller. */
enum { RT_MAX_DEPTH = 256 };

typedef enum rt_entry_kind {
    RT_CALLED,
    RT_JUMPED, /* a tail call or a zone: it returns for the entry below it */
    RT_INTERRUPTED,
    RT_WAITING,
} rt_entry_kind;

typedef struct rt_entry {
    uint32_t path;
    uint32_t stack; /* where its return address lies; for a wait, the stack pointer */
    uint32_t return_address;
    uint8_t kind;
    uint8_t source;        /* of an interrupt */
    uint8_t fields_waited; /* by a handler */
    rt_cycle entered;
    /* Of an interrupt. */
    uint32_t line, latency;
    uint32_t handler; /* its function, past the firmware's dispatcher or a vector's jump */
    rt_cycle handled; /* the tracker's, at its entry */

    /* Of a wait. */
    uint32_t site;
    bool on_timeline, asleep, woken, went_round;
    rt_cycle entered_main; /* by the main program's clock */
} rt_entry;

enum { RT_SUSPECTS = 64 };

typedef struct rt_tracker {
    rt_program *program;
    const rt_model *model;
    rt_faults *faults;
    rt_paths paths;
    rt_timeline timeline;
    RT_ARRAY(uint32_t) charged; /* the paths with cycles pending */
    rt_cycle now;
    rt_entry *top;
    rt_entry stack[RT_MAX_DEPTH + 2];
    struct {
        uint32_t clock, path;
    } suspects[RT_SUSPECTS]; /* recent SUSPECT events, by a hash of their times */

    uint32_t field, period;
    RT_ARRAY(rt_tally) tallies; /* that are not on the timeline yet */
    rt_worksheet work;          /* the same */
    bool has_work;
    rt_cycle field_start, field_start_main;
    bool display_on, display_was_off; /* the latter, in this span */
    uint32_t display_off_since;

    rt_cycle halted, halted_since; /* the latter is RT_NEVER while it runs */

    rt_interrupts interrupts;
    rt_event request;  /* of the interrupt that comes next */
    rt_cycle handled;  /* the cost of all interrupts that have returned */
    unsigned handlers; /* that have not returned */
    rt_cycle away;     /* cycles in handlers, up to the start of the present one */
    rt_cycle away_since;
    rt_cycle handler_end[RT_MAX_SOURCES];
    uint64_t handler_span; /* the number of the one that ends as the present handler starts, or
                              RT_NO_WAIT */
    rt_cycle last_handler_start, last_handler_end;
    unsigned sources_seen; /* a bit for each that has ended a span in this field */

    uint64_t wait;          /* the open one on the timeline, or RT_NO_WAIT */
    rt_wait last;           /* the last one that ended */
    rt_cycle last_wait_end; /* by the main program's clock, as is... */
    rt_cycle release_main;  /* ...the entry to the handler that may be releasing it */
    int release_source;     /* -1 if there is none */
    bool release_leads;     /* that handler has the frame even if it runs into the next field */
    unsigned fall_throughs; /* in this field */
    bool any_chosen;
    bool has_missed; /* since the last wait that blocked */

    /* Told, if it is not NULL, that the cycles from `now` on are about to go to a path. */
    void (*on_charge)(void *listener, uint32_t path, rt_cycle until);
    void *listener;
} rt_tracker;

/* Becomes the machine's observer. The program started at `entry`. */
void rt_start_tracker(rt_tracker *tracker, rt_heap *heap, rt_program *program, rt_faults *faults,
                      rt_location entry);
/* An observer's `on_events`, with the tracker as its context. */
void rt_track_events(void *context, const rt_event *events, size_t count);

static inline bool rt_is_zone(const rt_tracker *tracker, const rt_entry *entry)
{
    return entry->kind == RT_JUMPED && tracker->paths.list.items[entry->path].is_zone;
}

/* The top of the stack or, if that is a zone, the function that holds it. */
static inline rt_entry *rt_host_entry(const rt_tracker *tracker)
{
    return tracker->top - rt_is_zone(tracker, tracker->top);
}

/* A clock that stands still in handlers. */
static inline rt_cycle rt_main_clock(const rt_tracker *tracker)
{
    return (tracker->handlers ? tracker->away_since : tracker->now) - tracker->away;
}

/* The cycles that the present field is meant to take. */
static inline uint32_t rt_period_now(const rt_tracker *tracker)
{
    return tracker->period ? tracker->period : tracker->model->cycles_per_field;
}

/* The wait that is open on the timeline, or NULL. */
static inline rt_wait *rt_open_wait(const rt_tracker *tracker)
{
    return tracker->wait == RT_NO_WAIT ? NULL : rt_wait_number(&tracker->timeline, tracker->wait);
}

static inline rt_cycle rt_halted_cycles(const rt_tracker *tracker)
{
    return tracker->halted + tracker->now - RT_MIN(tracker->halted_since, tracker->now);
}

/* tracker.c. The stack has room for one wait on top of any call. */
rt_entry *rt_push_entry(rt_tracker *tracker, rt_entry_kind kind, uint32_t path, uint32_t stack);
void rt_take_over(rt_tracker *tracker, rt_entry *handler);

/* visits.c */
void rt_begin_wait(rt_tracker *tracker, uint32_t site, uint32_t stack);
void rt_end_wait(rt_tracker *tracker, bool timed_out);
void rt_on_stay(rt_tracker *tracker, const rt_event *event);
void rt_on_leave(rt_tracker *tracker, const rt_event *event);
void rt_on_halt(rt_tracker *tracker, const rt_event *event);
void rt_on_wake(rt_tracker *tracker, const rt_event *event);
void rt_on_field(rt_tracker *tracker);
/* For a handler that interrupts the main program. */
void rt_on_handler_start(rt_tracker *tracker, unsigned source);
void rt_on_handler_end(rt_tracker *tracker, unsigned source);

#endif
