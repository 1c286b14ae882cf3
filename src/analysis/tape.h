/* The moments of one field. A fast processor has half a million, so each is kept as the bytes in
 * which it differs from the one before, which are about a tenth of it. */
#ifndef RT_ANALYSIS_TAPE_H
#define RT_ANALYSIS_TAPE_H

#include "analysis/moments.h"

typedef struct rt_tape rt_tape;

/* Replays the field. The tape is all in `heap`. */
rt_tape *rt_record_tape(rt_run *run, uint32_t field, rt_heap *heap);
uint32_t rt_tape_length(const rt_tape *tape);
/* It lasts until the tape is next read. Neighbours are quick to get. */
const rt_moment *rt_read_tape(rt_tape *tape, uint32_t index);

#endif
