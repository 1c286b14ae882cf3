/* The timeline: the run cut into spans at every moment at which a frame might start, with the
 * cycles of each call path in each span, and the main program's waits.
 *
 * The tracker writes it. Frames are read off it some fields behind, so that a wait can be judged by
 * what follows it. What has been read is thrown away. */
#ifndef RT_ANALYSIS_TIMELINE_H
#define RT_ANALYSIS_TIMELINE_H

#include "analysis/paths.h"
#include "machines/machine.h"

typedef struct rt_charge {
    uint32_t path, cycles;
} rt_charge;

/* What the machine has counted of a path. */
typedef struct rt_tally {
    uint32_t path, counts[RT_MAX_COUNTS];
} rt_tally;

/* Why a span ends. */
typedef enum rt_span_end {
    RT_AT_FIELD,
    RT_AT_HANDLER, /* one starts while the main program waits, and is not one of a rapid series */
    RT_AT_WAIT_END,
} rt_span_end;

typedef struct rt_span {
    rt_cycle end;
    uint64_t wait; /* the number of the wait that it ends in, or RT_NO_WAIT */
    uint32_t field;
    uint32_t charge_count, tally_count;
    uint32_t period; /* of its field, if the program has set one; else 0 */
    /* Of the handler that starts then. */
    uint32_t line, handler_cycles; /* the latter is 0 until it returns */
    uint8_t ends;
    uint8_t source;
    bool on_time;     /* the handler did not have to wait for its own last run to end */
    bool display_off; /* at some time in the span */
    bool has_work;    /* the device was given some, which is on the next sheet */
} rt_span;

#define RT_NO_WAIT UINT64_MAX

/* What a wait turns out to be. */
typedef enum rt_role {
    RT_UNJUDGED,
    RT_ROLE_DELAY,    /* code */
    RT_ROLE_DEVICE,   /* part of the cost; all that follow are idle */
    RT_ROLE_IDLE,     /* part of a frame wait */
    RT_ROLE_FRAME,    /* the part that a frame starts from */
    RT_ROLE_HANDLERS, /* the handlers make the frames */
    RT_ROLE_PLAYER,   /* this and the rest are pauses */
    RT_ROLE_LONG,
    RT_ROLE_HANG,
} rt_role;

/* A moment at which a wait was released. */
typedef struct rt_release {
    uint64_t span; /* the number of the span that ends then */
    uint32_t field;
    bool in_blank;
    uint32_t cycle; /* from the start of the field */
    rt_cycle time;
} rt_release;

/* One visit to a site. */
typedef struct rt_wait {
    uint32_t site;
    uint32_t key;   /* the same for visits to one site from one caller */
    uint32_t scene; /* of a frame wait: from the keys of all its parts */
    uint32_t first_field, last_field;
    rt_cycle work_before; /* the main program's cycles since its last wait */
    rt_cycle idle;
    rt_cycle handlers[RT_MAX_SOURCES];
    rt_release release;
    uint8_t inputs;
    uint8_t source; /* that last woke it from a halt */
    bool ended;
    bool timed_out;
    bool blocked; /* it did not fall straight through */
    bool skipped; /* a guard went round it */
    bool raced;
    bool
        is_off_beat; /* released at another point of the field than the last time that it blocked */
    bool halted;
    bool chosen; /* by --wait */
    uint8_t role;
} rt_wait;

/* What a guard, or the wait that it leads to, has done lately. A replay winds this back. */
typedef struct rt_guarding {
    rt_cycle release; /* of a wait's last blocked visit, or 0 */
    rt_cycle passed;  /* when it last led to a wait or stood for one, by the main program's clock */
    rt_cycle due;     /* by the machine's clock: the loop cannot be behind before then */
    bool has_skipped; /* since it last led to one */
    uint8_t misled;   /* times in a row that the wait it led to, before a skip, fell through */
} rt_guarding;

/* What a site has done so far. */
typedef struct rt_site_record {
    uint32_t released, timed_out; /* one more than the field in which it first was, or 0 */
    uint64_t in_blank, elsewhere; /* where the beam was when it released a blocked visit */
    bool proven;                  /* a visit has really waited */
    uint64_t frames;              /* that it has ended */
    uint32_t function;            /* that it was last visited in */
    int last_source;              /* whose handler last released it in the blank, or -1 */
    rt_guarding guard;
} rt_site_record;

typedef struct rt_timeline {
    rt_heap *heap;
    RT_ARRAY(rt_span) spans;
    RT_ARRAY(rt_charge) charges; /* of those spans, in order */
    RT_ARRAY(rt_tally) tallies;
    RT_ARRAY(rt_worksheet) sheets;
    RT_ARRAY(rt_wait) waits;
    uint64_t first_span, first_wait; /* the numbers of the first that are kept */
    RT_ARRAY(rt_site_record) sites;
} rt_timeline;

/* NULL if it has not happened yet. */
static inline rt_wait *rt_wait_number(const rt_timeline *timeline, uint64_t number)
{
    uint64_t index = number - timeline->first_wait;
    return index < timeline->waits.count ? &timeline->waits.items[index] : NULL;
}

static inline rt_site_record *rt_record_of(rt_timeline *timeline, uint32_t site)
{
    while (timeline->sites.count <= site)
        *RT_PUSH(timeline->heap, timeline->sites) = (rt_site_record){.last_source = -1};
    return &timeline->sites.items[site];
}

/* A loop that has only ever ended by its own count is a delay. What it does after `field` is left
 * out, so that a replay, which knows the whole run, agrees with the run. */
static inline bool rt_is_delay(const rt_site_record *record, uint32_t field)
{
    return record->timed_out - 1 <= field && record->released - 1 > field;
}

/* Work this short between two waits only gets from one to the other. */
static inline rt_cycle rt_trivial_cycles(const rt_model *model)
{
    return model->cycles_per_field / 256;
}

#endif
