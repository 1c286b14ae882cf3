/* A run read backwards, a moment at a time. Fields are replayed as they are asked for, and the
 * last few are kept. */
#ifndef RT_ANALYSIS_HISTORY_H
#define RT_ANALYSIS_HISTORY_H

#include "analysis/tape.h"

enum { RT_TAPES = 6 };

typedef struct rt_kept_tape {
    uint32_t field;
    uint64_t used; /* when, by the count of uses; 0 if there is none */
    rt_heap *heap;
    rt_tape *tape;
} rt_kept_tape;

/* An instruction as it first ran. */
typedef struct rt_sight {
    rt_cycle cycle;
    uint32_t field;
    uint8_t bytes[RT_CODE_BYTES];
} rt_sight;

typedef struct rt_history {
    rt_heap *heap;
    rt_measurement *measured;
    uint32_t fields;
    rt_cycle failed_at; /* these two as the machine left them */
    bool has_failed_instruction;
    rt_kept_tape tapes[RT_TAPES];
    uint64_t uses;
    uint32_t fields_left, searches_left; /* of the work that one history may take */
    uint8_t *first_memory;               /* every location, as the run began */
    RT_ARRAY(rt_sight) sights;
    rt_map sight_of; /* by opcode and location */
    rt_map first_at; /* by location */
} rt_history;

/* A moment, and where it is in the run. */
typedef struct rt_cursor {
    uint32_t field, index;
    rt_moment moment;
} rt_cursor;

void rt_start_history(rt_history *history, rt_measurement *measured, uint32_t fields);

/* Just after the run's last moment. */
static inline rt_cursor rt_history_end(const rt_history *history)
{
    return (rt_cursor){.field = history->fields};
}

static inline uint64_t rt_time_of(const rt_cursor *cursor)
{
    return rt_pair(cursor->field, cursor->index);
}

/* False at the start of the run, or when the work that is allowed has been done. */
bool rt_go_back(rt_history *history, rt_cursor *cursor);

/* Finds what put `value` in a byte of RAM before the cursor, and moves the cursor to the store if
 * there was one. */
rt_origin rt_find_writer(rt_history *history, rt_cursor *cursor, rt_location location,
                         uint8_t value);
/* The index of a moment's last store to a location, or RT_NONE. */
uint32_t rt_store_to(const rt_moment *moment, rt_location location);

/* NULL if it is an interrupt. */
const rt_sight *rt_first_sight(const rt_history *history, const rt_moment *moment);
/* Whether one of an instruction's bytes is other than it was, when the run began or when code first
 * ran there. */
bool rt_is_modified(const rt_history *history, const rt_moment *moment, unsigned index);

/* astray.c. How control left the program's code. */
typedef struct rt_straying {
    rt_cursor last; /* the jump or, if none is known, the last instruction that was good */
    bool has_jump;
    bool has_failed; /* `last` raised an exception, through no jump's fault */
    bool is_certain; /* no later jump could as well be the one */
    bool has_code;   /* `code` is the first instruction that was bad, and lies in RAM */
    rt_cursor code;
} rt_straying;

/* False if no instruction ran. */
bool rt_find_straying(rt_history *history, rt_straying *straying);

/* trail.c. Adds the links, which come from `heap`, and chooses the suspect. */
void rt_follow_trail(rt_history *history, const rt_straying *straying, rt_heap *heap,
                     rt_crash *crash);

#endif
