/* The kernel's two heaps. Each block follows a word that holds its size, with bit 0 set if it is
 * free. The first that fits is taken. */
#include "machines/playstation/kernel.h"

enum { IS_FREE = 1, LOOK_CYCLES = 12 * PS_ROM_STEP };

void ps_start_heap(ps_request *request, uint32_t heap, uint32_t start, uint32_t bytes)
{
    uint32_t first = (start + R3000_WORD - 1) & ~3U;
    uint32_t end = (start + RT_MIN(bytes, PS_RAM_MIRRORS_END)) & ~3U;
    bool has_room = end > first + R3000_WORD;
    ps_set(request, heap, first);
    ps_set(request, heap + R3000_WORD, has_room ? end : first);
    if (has_room)
        ps_set(request, first, (end - first - R3000_WORD) | IS_FREE);
}

uint32_t ps_allocate(ps_request *request, uint32_t heap, uint32_t bytes)
{
    uint32_t end = ps_get(request, heap + R3000_WORD);
    uint64_t wanted = ((uint64_t)bytes + R3000_WORD - 1) & ~3ULL;
    uint64_t run = 0; /* the first of the free blocks that lead up to this one */
    for (uint64_t block = ps_get(request, heap); block < end && !ps_has_stopped(request);) {
        uint32_t header = ps_get(request, (uint32_t)block);
        uint64_t next = block + R3000_WORD + (header & ~3U);
        request->cycles += LOOK_CYCLES;
        run = !(header & IS_FREE) ? 0 : run ? run : block;
        block = next;
        if (!run || next > end)
            continue;
        uint64_t rest = run + R3000_WORD + wanted;
        if (rest > next) {
            ps_set(request, (uint32_t)run, (uint32_t)(next - run - R3000_WORD) | IS_FREE);
            continue;
        }
        if (rest < next)
            ps_set(request, (uint32_t)rest, (uint32_t)(next - rest - R3000_WORD) | IS_FREE);
        ps_set(request, (uint32_t)run, (uint32_t)wanted);
        return (uint32_t)run + R3000_WORD;
    }
    return 0;
}

static uint32_t init_heap(ps_request *request)
{
    ps_start_heap(request, PS_USER_HEAP, request->a[0], request->a[1]);
    return 0;
}

static uint32_t init_kernel_heap(ps_request *request)
{
    ps_start_heap(request, PS_KERNEL_HEAP, request->a[0], request->a[1]);
    return 0;
}

static uint32_t allocate(ps_request *request)
{
    return ps_allocate(request, PS_USER_HEAP, request->a[0]);
}

static uint32_t allocate_for_kernel(ps_request *request)
{
    return ps_allocate(request, PS_KERNEL_HEAP, request->a[0]);
}

/* As in the original, a null pointer is a crash. */
static uint32_t release(ps_request *request)
{
    uint32_t header = request->a[0] - R3000_WORD;
    ps_set(request, header, ps_get(request, header) | IS_FREE);
    return 0;
}

static uint32_t allocate_cleared(ps_request *request)
{
    uint32_t bytes = request->a[0] * request->a[1];
    uint32_t block = ps_allocate(request, PS_USER_HEAP, bytes);
    if (block) {
        ps_fill(request, block, 0, bytes);
        request->cycles += (uint64_t)bytes * PS_FILL_CYCLES;
    }
    return block;
}

static uint32_t reallocate(ps_request *request)
{
    uint32_t old = request->a[0];
    uint32_t bytes = request->a[1];
    if (old && !bytes)
        return release(request);
    uint32_t block = ps_allocate(request, PS_USER_HEAP, bytes);
    if (block && old) {
        ps_copy(request, block, old, RT_MIN(bytes, ps_get(request, old - R3000_WORD)));
        request->cycles += (uint64_t)bytes * PS_COPY_CYCLES;
        release(request);
    }
    return block;
}

const ps_routine ps_heap_routines[] = {
    {"malloc", {0xA33}, allocate, .cycles = 30 * PS_ROM_STEP},
    {"free", {0xA34}, release, .cycles = 4 * PS_ROM_STEP},
    {"calloc", {0xA37}, allocate_cleared, .cycles = 50 * PS_ROM_STEP},
    {"realloc", {0xA38}, reallocate, .cycles = 60 * PS_ROM_STEP},
    {"InitHeap", {0xA39}, init_heap, .cycles = 10 * PS_ROM_STEP},
    {"alloc_kernel_memory", {0xB00}, allocate_for_kernel, .cycles = 60},
    {"free_kernel_memory", {0xB01}, release, .cycles = 10},
    {"SysInitMemory", {0xC08}, init_kernel_heap, .cycles = 30},
    {0}};
