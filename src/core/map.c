/* Open addressing, at most half full. */
#include "core/map.h"

static void enlarge(rt_heap *heap, rt_map *map)
{
    enum { LARGE = 1 << 14 }; /* from which memory matters more than time */
    rt_map larger = {.count = map->count,
                     .capacity = RT_MAX(map->capacity * (map->capacity < LARGE ? 4 : 2), 64)};
    larger.slots = RT_NEW(heap, rt_map_slot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].used)
            *rt_map_slot_of(&larger, map->slots[i].key) = map->slots[i];
    rt_discard(heap, map->slots);
    *map = larger;
}

void rt_map_put(rt_heap *heap, rt_map *map, uint64_t key, uint32_t value)
{
    if (map->count * 2 >= map->capacity)
        enlarge(heap, map);
    rt_map_slot *slot = rt_map_slot_of(map, key);
    map->count += !slot->used;
    *slot = (rt_map_slot){key, value, true};
}
