/* Stands in for libFuzzer with any compiler: `fuzz -runs=N SEED...` gives the target each seed, and
 * N mutations of them. They are the same every time. The last is left in the target's file. */
#include "target.h"

#include "core/file.h"
#include "core/map.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHANGES = 6, LONGEST_PIECE = 32, HEADER_BYTES = 256 };

static uint32_t below(uint32_t *seed, size_t limit)
{
    *seed = rt_hash(*seed + 1ULL);
    return (uint32_t)(*seed % limit);
}

/* Half of the changes are near the start, where most formats have their header. */
static size_t mutate(uint8_t *bytes, size_t size, uint32_t *seed)
{
    enum { ANY_BYTE, ANY_BYTES, ONE_BIT, EDGE, COPY, DELETE, CUT, WAYS };
    static const uint8_t edges[] = {0, 1, 0x7F, 0x80, 0xFF, '\n', ' ', '9'};
    for (unsigned changes = below(seed, MOST_CHANGES) + 1; changes && size; changes--) {
        size_t at = below(seed, below(seed, 2) ? size : RT_MIN(size, HEADER_BYTES));
        size_t from = below(seed, size);
        size_t length = below(seed, RT_MIN(size - RT_MAX(at, from), LONGEST_PIECE)) + 1;
        switch (below(seed, changes == 1 ? WAYS : DELETE)) {
        case ANY_BYTE:
            bytes[at] = (uint8_t)below(seed, UINT8_MAX + 1);
            break;
        case ANY_BYTES:
            while (length--)
                bytes[at + length] = (uint8_t)below(seed, UINT8_MAX + 1);
            break;
        case ONE_BIT:
            bytes[at] ^= 1U << below(seed, 8);
            break;
        case EDGE:
            memset(&bytes[at], edges[below(seed, sizeof edges)], RT_MIN(length, sizeof(uint32_t)));
            break;
        case COPY:
            memmove(&bytes[at], &bytes[from], length);
            break;
        case DELETE:
            size -= length;
            memmove(&bytes[at], &bytes[at + length], size - at);
            break;
        default:
            size = from;
        }
    }
    return size;
}

int main(int count, char **words)
{
    static const char runs_option[] = "-runs=";
    rt_heap *heap = rt_heap_new();
    RT_ARRAY(rt_file) seeds = {0};
    uint32_t runs = 0;
    rt_error error;
    LLVMFuzzerInitialize(&count, &words);
    for (int i = 1; i < count; i++) {
        if (strncmp(words[i], runs_option, strlen(runs_option)) == 0)
            runs = (uint32_t)strtoul(words[i] + strlen(runs_option), NULL, 10);
        if (words[i][0] != '-' && !rt_read_file(heap, words[i], RT_PUSH(heap, seeds), &error))
            return fprintf(stderr, "%s\n", error.message), EXIT_FAILURE;
    }
    for (uint32_t run = 0; seeds.count && run < seeds.count + runs; run++) {
        const rt_file *seed = &seeds.items[run % seeds.count];
        rt_heap *scratch = rt_heap_child(heap);
        uint8_t *bytes = memcpy(RT_NEW(scratch, uint8_t, seed->size + 1), seed->bytes, seed->size);
        uint32_t random = rt_hash(run);
        LLVMFuzzerTestOneInput(bytes,
                               run < seeds.count ? seed->size : mutate(bytes, seed->size, &random));
        rt_heap_free(scratch);
    }
    fprintf(stderr, "Done %zu runs\n", seeds.count ? seeds.count + runs : 0);
    rt_heap_free(heap);
    return EXIT_SUCCESS;
}
