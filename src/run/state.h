/* State files: a machine as it stood between two fields, for a later run to start from.
 *
 * A state is the machine's own data, so it serves one build of the tool, and one program with its
 * firmware on one model. Its header names them all. */
#ifndef RT_RUN_STATE_H
#define RT_RUN_STATE_H

#include "run/run.h"

/* The bytes of a state of the run as it is now. `stack` holds the events that lead to its call
 * stack. */
rt_file rt_make_state(const rt_run *run, const rt_media *media, const rt_event *stack, size_t depth,
                      rt_heap *heap);
/* The model that a state is of, once it is seen to be whole and to belong with this program. */
const rt_model *rt_model_of_state(const rt_file *state, const rt_machine_type *type,
                                  const rt_media *media, rt_error *error);
/* Call after that, and before the first field. */
bool rt_load_state(rt_run *run, const rt_file *state, rt_error *error);

/* A checksum of some bytes. */
uint32_t rt_checksum(const void *bytes, size_t size);

#endif
