/* The culprit of a frame: the most specific function that explains how it differs from a typical
 * one.
 *
 * The search follows the excess down the call tree for as long as one callee holds most of it. It
 * does not blame a helper that others use too for the work of a caller that typical frames lack. */
#include "analysis/measurement.h"

enum { USUAL_SHARE = 20 }; /* a frame within 1/20 of the typical one is explained whole */

typedef struct search {
    const rt_path *paths;
    size_t path_count;
    const rt_frame_profile *frame;
    const uint64_t *typical; /* NULL to explain the whole cost */
} search;

static int64_t excess_of(const search *in, rt_charge charge)
{
    return (int64_t)charge.cycles - (in->typical ? (int64_t)in->typical[charge.path] : 0);
}

typedef struct children {
    uint32_t heaviest;
    int64_t most, sum;
} children;

static children children_of(const search *in, uint32_t parent)
{
    children found = {RT_NONE, INT64_MIN, 0};
    for (size_t i = 0; i < in->frame->charges.count; i++) {
        rt_charge charge = in->frame->charges.items[i];
        if (in->paths[charge.path].parent != parent || in->paths[charge.path].kind != RT_PATH_CALL)
            continue;
        found.sum += excess_of(in, charge);
        if (excess_of(in, charge) > found.most)
            found = (children){charge.path, excess_of(in, charge), found.sum};
    }
    return found;
}

static bool has_other_callers(const search *in, uint32_t index)
{
    const rt_path *path = &in->paths[index];
    uint32_t caller = in->paths[path->parent].function;
    for (const rt_path *other = in->paths + 1; other < in->paths + in->path_count; other++)
        if (other->function == path->function && !other->repeats &&
            in->paths[other->parent].function != caller)
            return true;
    return false;
}

/* The function whose own code holds the most excess, over all the paths that reach it. */
static rt_culprit heaviest_function(const rt_measurement *measured, const search *in)
{
    rt_heap *scratch = rt_heap_child(measured->heap);
    int64_t *own = RT_NEW(scratch, int64_t, measured->program->functions.count);
    const rt_charge *charges = in->frame->charges.items;
    for (size_t i = 0; i < in->frame->charges.count; i++) {
        const rt_path *path = &in->paths[charges[i].path];
        own[path->function] += excess_of(in, charges[i]);
        if (path->parent)
            own[in->paths[path->parent].function] -= excess_of(in, charges[i]);
    }
    rt_culprit best = {RT_NONE, 0, !in->typical};
    int64_t best_path = 0;
    for (size_t i = 0; i < in->frame->charges.count; i++) {
        int64_t excess = own[in->paths[charges[i].path].function];
        if (excess > (int64_t)best.excess ||
            (excess == (int64_t)best.excess && excess_of(in, charges[i]) > best_path)) {
            best = (rt_culprit){charges[i].path, (uint64_t)excess, !in->typical};
            best_path = excess_of(in, charges[i]);
        }
    }
    rt_heap_free(scratch);
    return best;
}

rt_culprit rt_find_culprit(const rt_measurement *measured, const rt_frame_profile *frame,
                           const uint64_t *typical)
{
    const rt_paths *paths = &measured->tracker.paths;
    search in = {paths->list.items, paths->list.count, frame, typical};
    if (children_of(&in, 0).sum * USUAL_SHARE < (int64_t)frame->cost)
        in.typical = NULL;
    children below = children_of(&in, 0);
    int64_t whole = below.most;
    rt_culprit culprit = {RT_NONE, 0, !in.typical};
    bool under_new = false;
    for (;;) {
        if (!under_new || !has_other_callers(&in, below.heaviest))
            culprit = (rt_culprit){below.heaviest, (uint64_t)below.most, !in.typical};
        under_new |= !in.typical || !typical[below.heaviest];
        int64_t excess = below.most;
        const rt_path *reached = &in.paths[below.heaviest];
        bool is_main_loop = !under_new && reached->calls <= 1 && !reached->in_handler;
        below = children_of(&in, below.heaviest);
        if (below.heaviest == RT_NONE)
            break;
        if (below.most * 2 > whole)
            continue;
        /* A function that runs in every frame and only passes the work on explains nothing, so the
         * largest of its new callees stands for them all; for the main loop, the largest of any. */
        if ((!is_main_loop && (under_new || typical[below.heaviest])) ||
            below.most < excess - below.sum)
            break;
        whole = below.most;
    }
    /* The excess may be spread over many callers of one function. */
    if (in.typical && typical[culprit.path]) {
        rt_culprit spread = heaviest_function(measured, &in);
        if (spread.excess * 2 > (uint64_t)whole &&
            in.paths[spread.path].function != in.paths[culprit.path].function)
            return spread;
    }
    return culprit;
}
