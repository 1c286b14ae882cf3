/* What the player does: an input script, the unattended player, or someone at the window.
 *
 * What happens at the start of each field is decided once, when the run first gets there, and is
 * logged. Every replay follows the log. */
#ifndef RT_RUN_INPUT_H
#define RT_RUN_INPUT_H

#include "run/script.h"

/* From this field on, these buttons are down. */
typedef struct rt_press {
    uint32_t field, tick;
    rt_buttons buttons;
} rt_press;

/* A script's action other than a press, at the start of this field. */
typedef struct rt_deed {
    uint32_t field;
    const rt_action *action;
} rt_deed;

typedef struct rt_input {
    rt_heap *heap;
    bool is_auto;
    bool counts_frames;
    rt_buttons held; /* at the window */

    RT_ARRAY(rt_press) presses;
    RT_ARRAY(rt_deed) deeds;
    uint32_t decided;    /* fields */
    uint32_t ticks;      /* of the script's clock */
    bool ended;          /* nothing is run after the fields that are decided */
    const char *failure; /* why, if that is not by the script's own `end` */

    rt_script script; /* with no parts if there is none */
    size_t part, next_action;
    uint32_t part_start;
    RT_ARRAY(const rt_action *) active; /* begun, and not over for good */
} rt_input;

/* `name` is the path of a script, "auto", or NULL for no input. */
bool rt_load_input(rt_machine *machine, const rt_symbols *symbols, const char *name,
                   rt_input *input, rt_error *error);
/* Decides the next field, with the machine at its start. If the script's clock does not tick, the
 * field is like the one before. */
void rt_decide_input(rt_input *input, const rt_machine *machine, unsigned ticks);
/* Does to the machine what was decided for the start of a field. */
void rt_apply_input(const rt_input *input, rt_machine *machine, uint32_t field);
/* The wait that the script has not got past, or NULL. */
const rt_condition *rt_pending_wait(const rt_input *input);

/* recording.c. Writes the log as a script that ends where it does. */
void rt_write_presses(const rt_input *input, const rt_machine_type *type, FILE *out);

#endif
