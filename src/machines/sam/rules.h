/* The SAM's own rules, and what they remember. docs/rules.md says what each one means. */
#ifndef RT_MACHINES_SAM_RULES_H
#define RT_MACHINES_SAM_RULES_H

#include "machines/beam_rules.h"
#include "machines/watch.h"

/* A request for an interrupt. */
typedef struct sam_pulse {
    rt_cycle start;
    unsigned source, line;
    unsigned entries;
    bool was_read; /* in the status port */
    rt_masking masking;
} sam_pulse;

/* Of a handler that has not returned. */
typedef struct sam_level {
    rt_cycle requested;
    bool read_status, is_repeat, has_effect;
} sam_level;

/* A level's wait that polls HPEN. */
typedef struct sam_poll {
    rt_location gate; /* RT_NOWHERE once it has been left */
    rt_location exit; /* of the last that was... */
    rt_cycle left;    /* ...and when */
    uint32_t first_field;
    uint8_t pen, row; /* what HPEN last gave, and gave the pass before */
    bool has_read;    /* in this pass */
    bool is_tried;    /* on every row */
} sam_poll;

enum { SAM_CALL_REACH = 32, SAM_DEEP_CALLS = 64 };
enum { SAM_PUSH_REACH = 32, SAM_SUSPECTS = 8 };

/* The bytes below a stack pointer that an interrupt found away from the program's stack. */
typedef struct sam_push {
    rt_location locations[SAM_PUSH_REACH]; /* downwards */
    uint8_t before[SAM_PUSH_REACH];
    uint32_t damaged; /* a bit for each that it changed, and that has not been written since */
    uint16_t stack, interrupted;
    rt_location borrowed_by;
    rt_beam moment;
    rt_cycle time;
} sam_push;

typedef struct sam_rules {
    sam_pulse pulse; /* the latest */
    sam_level levels[RT_MAX_NESTING];
    sam_poll polls[RT_MAX_NESTING];
    rt_location masked_by;
    rt_masking missed;          /* since the last interrupt that was taken... */
    rt_cycle taken;             /* ...which was then, or 0 */
    uint32_t stale_by;          /* how late the status was that the last instruction read, or 0 */
    rt_location ignores_status; /* the last such instruction that was only after the keys */

    uint16_t call_stack; /* where the main program last put a return address */
    unsigned descents;   /* calls in a row that were each a little below the last */
    rt_location stack_set_by;
    unsigned push_depth; /* of the handler that `push` is for, or 0 */
    sam_push push, suspects[SAM_SUSPECTS];
    unsigned next_suspect;

    rt_tearing tearing;
    unsigned last_row;
} sam_rules;

/* interrupt_rules.c */
void sam_note_pulse(sam *board, unsigned source, uint32_t start);
/* After an interrupt is taken. */
void sam_enter_level(sam *board);
/* At the return from the innermost handler. */
void sam_check_handler(sam *board);
/* The status port has been read, and then the instruction has ended. */
void sam_note_status(sam *board);
void sam_check_status(sam *board);
void sam_check_line(sam *board, unsigned line);

/* poll_rules.c. At the gate of a pass that has read HPEN, and at the exit of any wait. */
void sam_check_poll(sam *board, rt_location gate);
void sam_note_wait_end(sam *board, rt_location exit);

/* stack_rule.c */
/* Before an interrupt. True if its pushes are to be watched. */
bool sam_note_push(sam *board);
void sam_end_push(sam *board);
void sam_check_access(sam *board, rt_location location, bool is_write);
void sam_check_pushes_shown(sam *board);
void sam_filter_suspects(sam *board);

#endif
