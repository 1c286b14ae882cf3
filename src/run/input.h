/* What the player does: an input script, or the unattended player. docs/input.md has the format.
 *
 * The buttons are a function of the field, so a replay needs no state of the input's. */
#ifndef RT_RUN_INPUT_H
#define RT_RUN_INPUT_H

#include "machines/machine.h"

typedef struct rt_input {
    const rt_machine_type *type;
    bool is_auto;
    rt_buttons *buttons; /* of a script, in each field */
    uint32_t fields;
} rt_input;

/* `name` is the path of a script, "auto", or NULL for no input. */
bool rt_load_input(rt_heap *heap, const rt_machine_type *type, const char *name, uint32_t fields,
                   rt_input *input, rt_error *error);
rt_buttons rt_buttons_at(const rt_input *input, uint32_t field);

#endif
