/* An input script, read. docs/input.md has the format.
 *
 * Its waits cut it into parts. Time is in ticks of the script's clock, from the start of the part.
 */
#ifndef RT_RUN_SCRIPT_H
#define RT_RUN_SCRIPT_H

#include "symbols/symbols.h"

enum { RT_DEFAULT_HOLD = 6, RT_MAX_SCREENSHOTS = 1000 };

/* One byte of memory, or two with the low one first. */
typedef struct rt_variable {
    rt_location location;
    unsigned bytes;
} rt_variable;

typedef enum rt_verb { RT_PRESS, RT_POKE, RT_SECTION, RT_SCREENSHOT, RT_END } rt_verb;

typedef struct rt_action {
    rt_verb verb;
    unsigned line;
    uint32_t first, last, period, hold;
    rt_buttons buttons;
    rt_variable variable;
    uint32_t value;
    const char *name; /* of a section or a screenshot */
} rt_action;

enum { RT_LESS = 1, RT_EQUAL = 2, RT_GREATER = 4 };

typedef struct rt_condition {
    const char *text; /* NULL in the last part */
    unsigned line;
    rt_variable variable;
    unsigned orders; /* of the variable to the value, that meet it */
    uint32_t value;
    uint32_t limit;
} rt_condition;

typedef struct rt_script_part {
    RT_ARRAY(rt_action) actions; /* by time, then by line */
    uint64_t length;             /* to the end of its last `at` line, when the wait starts */
    rt_condition until;
} rt_script_part;

typedef struct rt_script {
    const char *path;
    bool counts_frames;
    bool has_end;
    uint64_t length; /* if no wait takes any time */
    RT_ARRAY(rt_script_part) parts;
} rt_script;

bool rt_read_script(rt_heap *heap, const char *path, rt_machine *machine, const rt_symbols *symbols,
                    rt_script *script, rt_error *error);

#endif
