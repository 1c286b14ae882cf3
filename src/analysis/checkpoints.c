/* Leaving checkpoints, and going back to them. */
#include "analysis/checkpoints.h"

#include <string.h>

/* The more there is to copy, the further apart they are, so that it costs little beside the run. */
enum { BYTES_PER_FIELD = 32 << 10, MOST_BYTES = 8 << 20 };
enum { LEAD_FIELDS = 32 }; /* a handler may have begun so long before it is found out */

/* What a rider has seen is not in the measurement's heap, and could not be taken back. */
static bool has_riders(const rt_measurement *measured)
{
    bool any = false;
    for (unsigned i = 0; i < RT_RIDERS; i++)
        any |= measured->riders.all[i] != NULL;
    return any;
}

void rt_offer_checkpoint(rt_checkpoints *kept, rt_measurement *measured)
{
    const rt_run *run = measured->run;
    const rt_machine *machine = run->machine;
    /* Where an earlier pass has been, the takeovers are known. */
    bool is_known = run->field + LEAD_FIELDS < run->input.decided;
    if (!measured->program->takeovers.count || is_known || has_riders(measured))
        return;
    size_t bytes = rt_heap_bytes(measured->heap) + machine->state_size;
    if (bytes > MOST_BYTES || bytes / BYTES_PER_FIELD > run->field - kept->newer.field)
        return;
    rt_checkpoint spare = kept->older;
    kept->older = kept->newer;
    spare.field = run->field;
    spare.cycle = machine->type->now(machine);
    spare.state = rt_resize(kept->heap, spare.state, machine->state_size, 1);
    memcpy(spare.state, machine->state, machine->state_size);
    rt_copy_heap(measured->heap, &spare.measurement, kept->heap);
    kept->newer = spare;
}

const rt_checkpoint *rt_checkpoint_before(const rt_checkpoints *kept, rt_cycle cycle)
{
    if (kept->newer.field && kept->newer.cycle <= cycle)
        return &kept->newer;
    return kept->older.field && kept->older.cycle <= cycle ? &kept->older : NULL;
}

void rt_return_to_checkpoint(rt_checkpoints *kept, const rt_checkpoint *checkpoint,
                             rt_measurement *measured)
{
    rt_restore_state(measured->run, checkpoint->state, checkpoint->field);
    rt_restore_heap(measured->heap, &checkpoint->measurement);
    if (checkpoint == &kept->older) {
        rt_checkpoint spare = kept->newer;
        kept->newer = kept->older;
        kept->older = spare;
        kept->older.field = 0;
    }
}
