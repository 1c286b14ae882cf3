/* Twins: copies of one routine at one address in different pages, as a program with two screens
 * keeps beside each. Those with one name and plainly the same code are one function. The rest stay
 * functions of their own, but share what is typical of them. */
#include "analysis/measurement.h"

#include <string.h>

enum {
    NAMED_BYTES = 8, /* that must be the same, if the name is too */
    NAMELESS_BYTES = 32,
    COPY_BYTES = 64,    /* of which a quarter must not be 0, and three in four of those the same */
    TOGETHER_SHARE = 4, /* twins that share over a quarter of their frames are not alternatives */
};

static bool are_twins(const rt_machine *machine, const rt_function *a, const rt_function *b)
{
    bool is_named = a->name && b->name;
    if (a->source >= 0 || (is_named ? strcmp(a->name, b->name) != 0 : a->name != b->name) ||
        machine->type->place_of(machine, a->entry).address !=
            machine->type->place_of(machine, b->entry).address)
        return false;
    for (unsigned i = 0; i < (is_named ? NAMED_BYTES : NAMELESS_BYTES); i++)
        if (RT_MAX(a->entry, b->entry) + i >= machine->location_count ||
            machine->type->byte_at(machine, a->entry + i) !=
                machine->type->byte_at(machine, b->entry + i))
            return false;
    return true;
}

/* Each copy may have changed some of its own operands. */
static bool is_copy(const rt_machine *machine, rt_location first, rt_location second)
{
    unsigned used = 0;
    unsigned same = 0;
    for (unsigned i = 0; i < COPY_BYTES && RT_MAX(first, second) + i < machine->location_count;
         i++) {
        uint8_t byte = machine->type->byte_at(machine, first + i);
        uint8_t other = machine->type->byte_at(machine, second + i);
        used += byte || other;
        same += byte && byte == other;
    }
    return used >= COPY_BYTES / 4 && 4 * same >= 3 * used;
}

uint32_t rt_copied_function(const rt_program *program, rt_location location, const char *name)
{
    const rt_machine *machine = program->machine;
    for (uint32_t i = 0; program->symbols->has_pages && i < program->functions.count; i++) {
        const rt_function *function = &program->functions.items[i];
        if (function->name == name && is_copy(machine, function->entry, location))
            return i;
    }
    return RT_NONE;
}

rt_location rt_nth_entry(const rt_program *program, uint32_t function, size_t nth)
{
    for (size_t i = 0; nth && i < program->copies.count; i++)
        if ((uint32_t)program->copies.items[i] == function && !--nth)
            return (rt_location)(program->copies.items[i] >> 32);
    return nth ? RT_NOWHERE : program->functions.items[function].entry;
}

void rt_find_twin(rt_program *program, uint32_t index)
{
    rt_function *functions = program->functions.items;
    functions[index].twin = index;
    if (!program->symbols->has_pages || functions[index].source >= 0)
        return;
    for (uint32_t i = 0; i < index && functions[index].twin == index; i++)
        if (are_twins(program->machine, &functions[i], &functions[index]))
            functions[index].twin = functions[i].twin;
}

typedef struct company {
    uint32_t last_frame; /* one more than its place in the sample */
    uint32_t frames, together;
} company;

static void part_companions(rt_paths *paths, const rt_ledger *ledger, rt_heap *scratch)
{
    company *groups = RT_NEW(scratch, company, paths->list.count);
    for (uint32_t frame = 1; frame <= ledger->sample.count; frame++) {
        const rt_frame_profile *profile = &ledger->sample.items[frame - 1];
        for (size_t i = 0; i < profile->charges.count; i++) {
            company *group = &groups[rt_twin_of(paths, profile->charges.items[i].path)];
            ++*(group->last_frame == frame ? &group->together : &group->frames);
            group->last_frame = frame;
        }
    }
    for (uint32_t i = 1; i < paths->list.count; i++) {
        const company *group = &groups[rt_twin_of(paths, i)];
        if (group->together * TOGETHER_SHARE > group->frames)
            paths->list.items[i].twin = 0;
    }
}

void rt_pair_paths(rt_measurement *measured)
{
    if (!measured->program->symbols->has_pages)
        return;
    rt_paths *paths = &measured->tracker.paths;
    rt_heap *scratch = rt_heap_child(measured->heap);
    rt_map firsts[RT_PATH_STOLEN + 1] = {0};
    for (uint32_t i = 1; i < paths->list.count; i++) {
        rt_path *path = &paths->list.items[i];
        uint32_t what = path->kind == RT_PATH_CALL
                            ? measured->program->functions.items[path->function].twin
                            : path->site;
        uint64_t key = rt_pair(rt_twin_of(paths, path->parent), what);
        uint32_t first = rt_map_get(&firsts[path->kind], key);
        if (first == RT_NONE)
            rt_map_put(scratch, &firsts[path->kind], key, i);
        else
            path->twin = first;
    }
    part_companions(paths, &rt_measured_frames(measured)->ledger, scratch);
    rt_heap_free(scratch);
}
