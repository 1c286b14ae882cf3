/* Instructions in ROM that carry no mark, each kept with its operands, so that one look fetches an
 * instruction and shows that nobody wants to see it. It is derived from the ROM and the
 * observer's marks, and is no part of the state. */
#ifndef RT_MACHINES_GAMEBOY_PREFETCH_H
#define RT_MACHINES_GAMEBOY_PREFETCH_H

#include "core/compiler.h"
#include "core/heap.h"
#include "core/place.h"

enum { GB_ADDRESSES = 0x10000, GB_QUARTER_BYTES = GB_ADDRESSES / 4 };

typedef struct gb_kept {
    uint8_t bytes[3];
    bool is_kept;
} gb_kept;

typedef struct gb_prefetch {
    /* For each quarter of the address space, by whole address. */
    const gb_kept *quarters[GB_ADDRESSES / GB_QUARTER_BYTES];
    const gb_kept *none;
    gb_kept *kept; /* by location */
    bool *used;    /* for each block of them */
    size_t blocks;
} gb_prefetch;

/* By address, for the quarter that holds this one. */
static inline const gb_kept *gb_kept_near(const gb_prefetch *prefetch, uint32_t address)
{
    return prefetch->quarters[address / GB_QUARTER_BYTES];
}

static inline void gb_prefetch_from(gb_prefetch *prefetch, uint32_t address, unsigned bank)
{
    prefetch->quarters[address / GB_QUARTER_BYTES] =
        &prefetch->kept[(size_t)bank * GB_QUARTER_BYTES] - address;
}

void gb_start_prefetch(gb_prefetch *prefetch, rt_heap *heap, uint32_t rom_bytes);
/* Nothing is found until gb_prefetch_from is called again. */
void gb_suspend_prefetch(gb_prefetch *prefetch);
void gb_keep_instruction(gb_prefetch *prefetch, rt_location location, const uint8_t *bytes);
void gb_forget_prefetched(gb_prefetch *prefetch);

#endif
