/* The ledger: what each function costs in each frame.
 *
 * Every frame counts towards a function's sum and its worst. Whole profiles are kept only for an
 * even sample of the frames, from which the typical cost comes, and for the costliest. */
#ifndef RT_ANALYSIS_LEDGER_H
#define RT_ANALYSIS_LEDGER_H

#include "analysis/timeline.h"

enum { RT_SAMPLE_FRAMES = 512, RT_WORST_FRAMES = 5 };

typedef struct rt_frame_profile {
    uint32_t frame, scene;
    uint64_t cost;
    RT_ARRAY(rt_charge) charges; /* each path with all that it called; parents come first */
} rt_frame_profile;

typedef struct rt_function_account {
    uint64_t self; /* over all frames */
    uint64_t worst;
    uint32_t worst_frame;
    uint64_t open;       /* in the frame being closed... */
    uint32_t open_frame; /* ...if this is its number, plus 1 */
} rt_function_account;

typedef struct rt_path_account {
    uint64_t self, total; /* in the open frame */
    uint64_t closed;      /* its own cycles in all the others */
    bool listed;
} rt_path_account;

typedef struct rt_zone_cost {
    uint32_t frame, function, cycles;
} rt_zone_cost;

typedef struct rt_worst_profiles {
    rt_frame_profile profiles[RT_WORST_FRAMES];
} rt_worst_profiles;

typedef struct rt_ledger {
    rt_heap *heap;
    const rt_paths *paths;
    uint64_t cost; /* of the open frame */
    RT_ARRAY(rt_path_account) open;
    RT_ARRAY(uint32_t) listed; /* the paths of the open frame; parents come first */
    RT_ARRAY(rt_function_account) functions;
    RT_ARRAY(rt_zone_cost) zone_costs; /* in every frame */
    RT_ARRAY(rt_frame_profile) sample;
    size_t sampled_charges;
    uint32_t sample_mask; /* a frame is in the sample if its hash has none of these bits */
    /* Which frames are worst depends on their pace, which is known only at the end. So the
     * costliest are kept for each scene, period and length. */
    RT_ARRAY(rt_worst_profiles) worst;
    rt_map worst_by_kind;
} rt_ledger;

void rt_list_path(rt_ledger *ledger, uint32_t path);

static inline void rt_enter_cost(rt_ledger *ledger, rt_charge charge)
{
    if (charge.path >= ledger->open.count || !ledger->open.items[charge.path].listed)
        rt_list_path(ledger, charge.path);
    ledger->open.items[charge.path].self += charge.cycles;
    ledger->cost += charge.cycles;
}

void rt_close_frame(rt_ledger *ledger, uint32_t frame, uint32_t scene, uint32_t fields,
                    uint32_t period);
/* The function with most cycles of its own in what is open, or RT_NONE. */
uint32_t rt_busiest_function(const rt_ledger *ledger);
/* What was open was not a frame. */
void rt_discard_frame(rt_ledger *ledger);
/* NULL if it was not kept. */
const rt_frame_profile *rt_worst_profile(const rt_ledger *ledger, uint32_t frame);

/* The median over the sample of each path's cost or, if `by_function`, of each function's. With a
 * scene, only its frames count, if the sample has enough of them. */
uint64_t *rt_typical_costs(const rt_ledger *ledger, bool by_function, size_t count,
                           const uint32_t *scene, rt_heap *heap);

#endif
