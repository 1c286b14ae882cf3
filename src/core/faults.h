/* The rules, and the log of the faults that a run commits against them.
 *
 * A fault is one rule at one place. It keeps the first occurrence at its worst severity. */
#ifndef RT_CORE_FAULTS_H
#define RT_CORE_FAULTS_H

#include "core/clock.h"
#include "core/map.h"
#include "core/place.h"

typedef enum rt_rule {
    RT_RULE_LOST_WRITE,
    RT_RULE_BLOCKED_READ,
    RT_RULE_EXPOSED_WRITE,
    RT_RULE_LCD_OFF_OUTSIDE_VBLANK,
    RT_RULE_HALT_RACE,
    RT_RULE_HALT_BUG,
    RT_RULE_REGISTER_RACE,
    RT_RULE_PALETTE_INDEX_RACE,
    RT_RULE_BANK_NOT_RESTORED,
    RT_RULE_HANDLER_CLOBBERS_REGISTER,
    RT_RULE_DMA_BUS_CONFLICT,
    RT_RULE_OAM_BUG,
    RT_RULE_UNINITIALISED_READ,
    RT_RULE_MISSED_INTERRUPT,
    RT_RULE_UNREACHABLE_LINE,
    RT_RULE_MISSED_LINE,
    RT_RULE_STRAY_INTERRUPT,
    RT_RULE_UNACKNOWLEDGED_INTERRUPT,
    RT_RULE_LATE_SPRITE,
    RT_RULE_TEARING,
    RT_RULE_STACK_CORRUPTION,
    RT_RULE_STALE_STATUS,
    RT_RULE_REPEATED_INTERRUPT,
    RT_RULE_WILD_JUMP,
    RT_RULE_UNHANDLED_EXCEPTION,
    RT_RULE_TRAP,
    RT_RULE_MUX_BEFORE_DAC,
    RT_RULE_SHORT_Y_WINDOW,
    RT_RULE_EARLY_AFTER_RAMP,
    RT_RULE_SHIFT_STALL,
    RT_RULE_SHORT_Z_WINDOW,
    RT_RULE_SPARE_PADDING,
    RT_RULE_DMA_RACE,
    RT_RULE_COUNTER_WRAP,
    RT_RULE_COUNTER_RESET,
    RT_RULE_COUNT
} rt_rule;

typedef enum rt_severity { RT_NOTE, RT_WARNING, RT_ERROR } rt_severity;

typedef struct rt_rule_info {
    const char *name;
    const char *meaning;
    const char *severities; /* when it is which */
} rt_rule_info;

const rt_rule_info *rt_rule_info_of(rt_rule rule);
const char *rt_severity_name(rt_severity severity);

/* Where the display is at some moment. */
typedef struct rt_beam {
    uint32_t field, line, cycle;
    uint32_t clock; /* the low half of the machine's `now` */
} rt_beam;

/* Of a rule about the cycles between two accesses. */
typedef struct rt_gap {
    const char *units;           /* the share of them known to fail; NULL if the fault has no gap */
    int32_t measured, needed;    /* at its worst */
    uint32_t price;              /* of the cure, or to be won: the most cycles in any one field */
    uint32_t field, field_price; /* the latest */
    uint32_t spare, most_runs;   /* of padding, whose price is their product */
} rt_gap;

typedef struct rt_fault {
    rt_rule rule;
    rt_severity severity;
    rt_location location;
    uint64_t count;        /* at this severity */
    uint64_t lesser_count; /* at lower ones */
    rt_beam beam;
    uint32_t path;     /* the call path, which the analysis adds */
    const char *cause; /* a keyword, where the rule has several; else NULL */
    const char *cure;
    char what[400];
    /* The instruction as it was then, for other code may be loaded over it. */
    bool has_code;
    uint8_t code[8];
    rt_gap gap;
} rt_fault;

enum { RT_MAX_FAULTS = 10000 };

typedef struct rt_faults {
    rt_heap *heap;
    RT_ARRAY(rt_fault) list;
    rt_map index;
    uint64_t unlisted; /* occurrences at places past RT_MAX_FAULTS */
} rt_faults;

/* Counts an occurrence. Returns the fault if it needs describing: it is new, or worse than it
 * was. */
rt_fault *rt_count_fault(rt_faults *faults, rt_rule rule, rt_severity severity,
                         rt_location location);
const rt_fault *rt_find_fault(const rt_faults *faults, rt_rule rule, rt_location location);
void rt_describe_fault(rt_fault *fault, const char *cure, const char *what, ...) RT_PRINTF(3, 4);
/* A halt-race that a machine or the analysis may be the one to see. */
void rt_describe_display_off_wait(rt_fault *fault);

#endif
