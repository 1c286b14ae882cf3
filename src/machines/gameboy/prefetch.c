/* Keeping the ROM's unmarked instructions. */
#include "machines/gameboy/prefetch.h"

#include <string.h>

enum { BLOCK_LOCATIONS = 1024 };

void gb_start_prefetch(gb_prefetch *prefetch, rt_heap *heap, uint32_t rom_bytes)
{
    gb_kept *all = RT_NEW(heap, gb_kept, (size_t)GB_ADDRESSES + rom_bytes);
    prefetch->none = all;
    prefetch->kept = &all[GB_ADDRESSES];
    prefetch->blocks = rom_bytes / BLOCK_LOCATIONS;
    prefetch->used = RT_NEW(heap, bool, prefetch->blocks);
    gb_suspend_prefetch(prefetch);
}

void gb_suspend_prefetch(gb_prefetch *prefetch)
{
    for (size_t i = 0; i < RT_COUNT(prefetch->quarters); i++)
        prefetch->quarters[i] = prefetch->none;
}

void gb_keep_instruction(gb_prefetch *prefetch, rt_location location, const uint8_t *bytes)
{
    prefetch->kept[location] = (gb_kept){{bytes[0], bytes[1], bytes[2]}, true};
    prefetch->used[location / BLOCK_LOCATIONS] = true;
}

void gb_forget_prefetched(gb_prefetch *prefetch)
{
    for (size_t block = 0; block < prefetch->blocks; block++) {
        if (prefetch->used[block])
            memset(&prefetch->kept[block * BLOCK_LOCATIONS], 0, BLOCK_LOCATIONS * sizeof(gb_kept));
        prefetch->used[block] = false;
    }
}
