/* The ledger. */
#include "analysis/ledger.h"

#include "core/percentile.h"

enum { SCENE_BUCKETS = 128, ENOUGH_FRAMES = 5 };
enum { MOST_SAMPLED_CHARGES = 1 << 21 }; /* a sample of frames with very many paths is smaller */

void rt_list_path(rt_ledger *ledger, uint32_t path)
{
    while (ledger->open.count <= path)
        *RT_PUSH(ledger->heap, ledger->open) = (rt_path_account){0};
    const rt_path *info = &ledger->paths->list.items[path];
    if (info->parent && !ledger->open.items[info->parent].listed)
        rt_list_path(ledger, info->parent);
    while (ledger->functions.count <= info->function)
        *RT_PUSH(ledger->heap, ledger->functions) = (rt_function_account){0};
    ledger->open.items[path].listed = true;
    *RT_PUSH(ledger->heap, ledger->listed) = path;
}

uint32_t rt_busiest_function(const rt_ledger *ledger)
{
    rt_heap *scratch = rt_heap_child(ledger->heap);
    uint64_t *own = RT_NEW(scratch, uint64_t, ledger->functions.count);
    uint32_t busiest = RT_NONE;
    for (size_t i = 0; i < ledger->listed.count; i++) {
        uint32_t path = ledger->listed.items[i];
        uint32_t function = ledger->paths->list.items[path].function;
        own[function] += ledger->open.items[path].self;
        if (busiest == RT_NONE || own[function] > own[busiest])
            busiest = function;
    }
    rt_heap_free(scratch);
    return busiest;
}

void rt_discard_frame(rt_ledger *ledger)
{
    for (size_t i = 0; i < ledger->listed.count; i++) {
        rt_path_account *account = &ledger->open.items[ledger->listed.items[i]];
        *account = (rt_path_account){.closed = account->closed};
    }
    ledger->listed.count = 0;
    ledger->cost = 0;
}

static void keep_profile(rt_ledger *ledger, rt_frame_profile *profile, uint32_t frame,
                         uint32_t scene)
{
    profile->frame = frame;
    profile->scene = scene;
    profile->cost = ledger->cost;
    RT_RESERVE(ledger->heap, profile->charges, ledger->listed.count);
    profile->charges.count = ledger->listed.count;
    for (size_t i = 0; i < ledger->listed.count; i++) {
        uint32_t path = ledger->listed.items[i];
        profile->charges.items[i] = (rt_charge){path, (uint32_t)ledger->open.items[path].total};
    }
}

static bool is_sampled(const rt_ledger *ledger, uint32_t frame)
{
    return !(rt_hash(frame + 1ULL) & ledger->sample_mask);
}

/* Halves the sample. */
static void thin_sample(rt_ledger *ledger)
{
    size_t kept = 0;
    ledger->sample_mask = ledger->sample_mask << 1 | 1;
    for (size_t i = 0; i < ledger->sample.count; i++) {
        rt_frame_profile profile = ledger->sample.items[i];
        ledger->sample.items[i] = (rt_frame_profile){0};
        if (is_sampled(ledger, profile.frame)) {
            ledger->sample.items[kept++] = profile;
        } else {
            ledger->sampled_charges -= profile.charges.count;
            rt_discard(ledger->heap, profile.charges.items);
        }
    }
    ledger->sample.count = kept;
}

static void offer_to_sample(rt_ledger *ledger, uint32_t frame, uint32_t scene)
{
    if (!ledger->sample.items)
        ledger->sample.items = RT_NEW(ledger->heap, rt_frame_profile, RT_SAMPLE_FRAMES);
    while (ledger->sample.count == RT_SAMPLE_FRAMES ||
           ledger->sampled_charges > MOST_SAMPLED_CHARGES)
        thin_sample(ledger);
    if (!is_sampled(ledger, frame))
        return;
    keep_profile(ledger, &ledger->sample.items[ledger->sample.count++], frame, scene);
    ledger->sampled_charges += ledger->listed.count;
}

static void offer_to_worst(rt_ledger *ledger, uint32_t frame, uint32_t scene, uint32_t fields,
                           uint32_t period)
{
    uint64_t kind = rt_pair((scene + period) % SCENE_BUCKETS, RT_MIN(fields, RT_MAX_PACE));
    uint32_t index = rt_map_get(&ledger->worst_by_kind, kind);
    if (index == RT_NONE) {
        index = (uint32_t)ledger->worst.count;
        *RT_PUSH(ledger->heap, ledger->worst) = (rt_worst_profiles){0};
        rt_map_put(ledger->heap, &ledger->worst_by_kind, kind, index);
    }
    /* Of frames that cost the same, the earliest are the worst. */
    rt_frame_profile *profiles = ledger->worst.items[index].profiles;
    rt_frame_profile *least = profiles;
    for (rt_frame_profile *other = profiles; other < profiles + RT_WORST_FRAMES; other++)
        if (other->cost < least->cost ||
            (other->cost == least->cost && other->frame > least->frame))
            least = other;
    if (ledger->cost > least->cost)
        keep_profile(ledger, least, frame, scene);
}

void rt_close_frame(rt_ledger *ledger, uint32_t frame, uint32_t scene, uint32_t fields,
                    uint32_t period)
{
    const rt_path *paths = ledger->paths->list.items;
    for (size_t i = ledger->listed.count; i--;) {
        const rt_path *path = &paths[ledger->listed.items[i]];
        rt_path_account *account = &ledger->open.items[ledger->listed.items[i]];
        rt_function_account *function = &ledger->functions.items[path->function];
        account->total += account->self;
        ledger->open.items[path->parent].total += account->total;
        account->closed += account->self;
        function->self += account->self;
        if (path->repeats)
            continue;
        if (path->is_zone)
            *RT_PUSH(ledger->heap, ledger->zone_costs) =
                (rt_zone_cost){frame, path->function, (uint32_t)account->total};
        function->open = (function->open_frame == frame + 1 ? function->open : 0) + account->total;
        function->open_frame = frame + 1;
        function->worst_frame = function->open > function->worst ? frame : function->worst_frame;
        function->worst = RT_MAX(function->worst, function->open);
    }
    offer_to_sample(ledger, frame, scene);
    offer_to_worst(ledger, frame, scene, fields, period);
    rt_discard_frame(ledger);
}

const rt_frame_profile *rt_worst_profile(const rt_ledger *ledger, uint32_t frame)
{
    for (size_t i = 0; i < ledger->worst.count; i++) {
        const rt_frame_profile *profiles = ledger->worst.items[i].profiles;
        for (unsigned k = 0; k < RT_WORST_FRAMES; k++)
            if (profiles[k].cost && profiles[k].frame == frame)
                return &profiles[k];
    }
    return NULL;
}

/* A row of costs for each path or function, with a column for each frame. */
typedef struct cost_table {
    size_t columns;
    uint32_t *frames_with; /* how many frames it is in, at most */
    uint32_t **rows;       /* only for those that may be in half of them */
} cost_table;

static uint32_t row_of(const rt_ledger *ledger, bool by_function, uint32_t index)
{
    const rt_path *path = &ledger->paths->list.items[index];
    return !by_function    ? rt_twin_of(ledger->paths, index)
           : path->repeats ? RT_NONE
                           : path->function;
}

static void fill_table(const rt_ledger *ledger, bool by_function, const uint32_t *scene,
                       cost_table *table)
{
    table->columns = 0;
    for (size_t i = 0; i < ledger->sample.count; i++) {
        const rt_frame_profile *profile = &ledger->sample.items[i];
        if (scene && profile->scene != *scene)
            continue;
        for (size_t k = 0; k < profile->charges.count; k++) {
            uint32_t row = row_of(ledger, by_function, profile->charges.items[k].path);
            if (row != RT_NONE && table->rows[row])
                table->rows[row][table->columns] += profile->charges.items[k].cycles;
            else if (row != RT_NONE)
                table->frames_with[row]++;
        }
        table->columns++;
    }
}

uint64_t *rt_typical_costs(const rt_ledger *ledger, bool by_function, size_t count,
                           const uint32_t *scene, rt_heap *heap)
{
    size_t in_scene = 0;
    for (size_t i = 0; scene && i < ledger->sample.count; i++)
        in_scene += ledger->sample.items[i].scene == *scene;
    if (in_scene < ENOUGH_FRAMES)
        scene = NULL;
    uint64_t *typical = RT_NEW(heap, uint64_t, count);
    rt_heap *scratch = rt_heap_child(heap);
    cost_table table = {0, RT_NEW(scratch, uint32_t, count), RT_NEW(scratch, uint32_t *, count)};
    fill_table(ledger, by_function, scene, &table);
    for (size_t row = 0; row < count; row++)
        if (table.frames_with[row] > table.columns / 2)
            table.rows[row] = RT_NEW(scratch, uint32_t, table.columns);
    fill_table(ledger, by_function, scene, &table);
    for (size_t row = 0; row < count; row++)
        if (table.rows[row])
            typical[row] = rt_percentile(table.rows[row], table.columns, 50);
    for (uint32_t path = 0; !by_function && path < count; path++)
        typical[path] = typical[rt_twin_of(ledger->paths, path)];
    rt_heap_free(scratch);
    return typical;
}
