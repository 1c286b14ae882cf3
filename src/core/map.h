/* A hash map from 64-bit keys to indices. All zero is empty. */
#ifndef RT_CORE_MAP_H
#define RT_CORE_MAP_H

#include "core/heap.h"

#define RT_NONE UINT32_MAX

typedef struct rt_map_slot {
    uint64_t key;
    uint32_t value;
    bool used;
} rt_map_slot;

typedef struct rt_map {
    rt_map_slot *slots;
    size_t count, capacity; /* the capacity is a power of two */
} rt_map;

static inline uint64_t rt_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Spreads every bit of a key over the result. */
static inline uint32_t rt_hash(uint64_t key)
{
    key *= UINT64_C(0x9E3779B97F4A7C15);
    key ^= key >> 32;
    return (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static inline rt_map_slot *rt_map_slot_of(const rt_map *map, uint64_t key)
{
    size_t index = rt_hash(key) & (map->capacity - 1);
    while (map->slots[index].used && map->slots[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->slots[index];
}

/* RT_NONE if the key is absent. */
static inline uint32_t rt_map_get(const rt_map *map, uint64_t key)
{
    if (!map->count)
        return RT_NONE;
    const rt_map_slot *slot = rt_map_slot_of(map, key);
    return slot->used ? slot->value : RT_NONE;
}

void rt_map_put(rt_heap *heap, rt_map *map, uint64_t key, uint32_t value);

#endif
