/* Copies of a whole pass, machine and measurement, at two recent fields.
 *
 * A handler is known to have become the main program only some time after its interrupt. That
 * changes nothing from before the interrupt, so the pass can go back to a checkpoint instead of
 * starting over. Copying costs time, and they are kept only for a program that has done it once. */
#ifndef RT_ANALYSIS_CHECKPOINTS_H
#define RT_ANALYSIS_CHECKPOINTS_H

#include "analysis/measurement.h"

typedef struct rt_checkpoint {
    uint32_t field; /* 0 if it holds nothing */
    rt_cycle cycle;
    void *state;
    rt_heap_copy measurement;
} rt_checkpoint;

/* All zero but for the heap is empty. That must not be the measurement's own. */
typedef struct rt_checkpoints {
    rt_heap *heap;
    rt_checkpoint older, newer;
} rt_checkpoints;

/* Call between fields. It leaves one if one is due. */
void rt_offer_checkpoint(rt_checkpoints *kept, rt_measurement *measured);
/* The latest that is not after `cycle`, or NULL. */
const rt_checkpoint *rt_checkpoint_before(const rt_checkpoints *kept, rt_cycle cycle);
void rt_return_to_checkpoint(rt_checkpoints *kept, const rt_checkpoint *checkpoint,
                             rt_measurement *measured);

#endif
