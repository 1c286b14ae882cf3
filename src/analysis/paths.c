/* The tree of call paths. */
#include "analysis/paths.h"

void rt_start_paths(rt_paths *paths, rt_heap *heap)
{
    *paths = (rt_paths){.heap = heap};
    *RT_PUSH(heap, paths->list) = (rt_path){.function = RT_NONE, .last_target = RT_NONE};
}

uint32_t rt_child_path(rt_paths *paths, uint32_t parent, rt_path_kind kind, uint32_t what)
{
    uint64_t key = rt_pair(parent, what << 2 | kind);
    uint32_t index = rt_map_get(&paths->children, key);
    if (index != RT_NONE)
        return index;
    if (paths->list.count >= RT_MAX_PATHS && kind == RT_PATH_CALL && parent)
        return parent;
    const rt_path *above = &paths->list.items[parent];
    rt_path path = {.parent = parent,
                    .function = kind == RT_PATH_CALL ? what : above->function,
                    .site = what,
                    .kind = kind,
                    .in_handler = above->in_handler,
                    .last_target = RT_NONE};
    for (; above != paths->list.items; above = &paths->list.items[above->parent])
        path.repeats |= above->function == path.function;
    index = (uint32_t)paths->list.count;
    *RT_PUSH(paths->heap, paths->list) = path;
    rt_map_put(paths->heap, &paths->children, key, index);
    return index;
}

uint32_t rt_root_path(rt_paths *paths, uint32_t function, bool is_handler)
{
    uint32_t index = rt_child_path(paths, 0, RT_PATH_CALL, function);
    paths->list.items[index].in_handler = is_handler;
    return index;
}

uint32_t rt_call_path(rt_paths *paths, rt_program *program, uint32_t parent, rt_location target)
{
    uint32_t index = rt_child_path(paths, parent, RT_PATH_CALL, rt_function_for(program, target));
    if (index != parent)
        rt_map_put(paths->heap, &paths->calls, rt_pair(parent, target), index);
    return index;
}
