/* Heaps: each is a ring of blocks, some of which are other heaps. */
#include "core/heap.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef union block {
    struct {
        union block *previous, *next;
        size_t bytes; /* after the header */
        bool is_heap;
        bool is_left; /* it has been resized, and is kept only for a copy */
        void (*release)(void *resource);
    };
    max_align_t alignment;
} block;

struct rt_heap {
    block ring;
    rt_heap *root;
    jmp_buf *escape;
    bool is_copied;
};

static void link_after(block *anchor, block *added)
{
    added->previous = anchor;
    added->next = anchor->next;
    added->next->previous = added;
    anchor->next = added;
}

static rt_heap *start_heap(block *header, rt_heap *root)
{
    rt_heap *heap = (rt_heap *)(header + 1);
    header->is_heap = true;
    heap->ring.previous = heap->ring.next = &heap->ring;
    heap->root = root ? root : heap;
    return heap;
}

rt_heap *rt_heap_new(void)
{
    block *header = calloc(1, sizeof(block) + sizeof(rt_heap));
    if (!header)
        return NULL;
    header->previous = header->next = header;
    return start_heap(header, NULL);
}

rt_heap *rt_heap_child(rt_heap *parent)
{
    return start_heap((block *)RT_NEW(parent, rt_heap, 1) - 1, parent->root);
}

void rt_heap_adopt(rt_heap *parent, rt_heap *finished)
{
    if (finished)
        link_after(&parent->ring, (block *)finished - 1);
}

static void free_block(block *header)
{
    if (header->is_heap) {
        block *ring = &((rt_heap *)(header + 1))->ring;
        for (block *item = ring->next, *next = NULL; item != ring; item = next) {
            next = item->next;
            free_block(item);
        }
    }
    if (header->release)
        header->release(header + 1);
    free(header);
}

static void unlink_block(block *header)
{
    header->previous->next = header->next;
    header->next->previous = header->previous;
}

static void remove_block(block *header)
{
    unlink_block(header);
    free_block(header);
}

void rt_heap_free(rt_heap *heap)
{
    if (heap)
        remove_block((block *)heap - 1);
}

bool rt_heap_guard(rt_heap *heap, bool (*work)(void *context, rt_error *error), void *context,
                   rt_error *error)
{
    jmp_buf escape;
    if (!heap)
        return RT_FAIL(error, "out of memory");
    if (setjmp(escape)) {
        heap->escape = NULL;
        return RT_FAIL(error, "out of memory");
    }
    heap->escape = &escape;
    bool done = work(context, error);
    heap->escape = NULL;
    return done;
}

void *rt_new_owner(size_t size, rt_error *error)
{
    rt_heap *heap = rt_heap_new();
    block *header = heap ? calloc(1, sizeof(block) + size) : NULL;
    if (!header) {
        rt_heap_free(heap);
        rt_set_error(error, "out of memory");
        return NULL;
    }
    link_after(&heap->ring, header);
    *(rt_heap **)(header + 1) = heap;
    return header + 1;
}

void *rt_fill_owner(void *owner, bool (*work)(void *owner, rt_error *error), rt_error *error)
{
    if (!owner || rt_heap_guard(*(rt_heap **)owner, work, owner, error))
        return owner;
    rt_free_owner(owner);
    return NULL;
}

void rt_free_owner(void *owner)
{
    if (owner)
        rt_heap_free(*(rt_heap **)owner);
}

static _Noreturn void run_out(const rt_heap *heap)
{
    longjmp(*heap->root->escape, 1);
}

static size_t block_size(const rt_heap *heap, size_t count, size_t size)
{
    if (count > (SIZE_MAX - sizeof(block)) / size)
        run_out(heap);
    return sizeof(block) + count * size;
}

void *rt_alloc(rt_heap *heap, size_t count, size_t size)
{
    block *header = calloc(1, block_size(heap, count, size));
    if (!header)
        run_out(heap);
    header->bytes = count * size;
    link_after(&heap->ring, header);
    return header + 1;
}

void *rt_alloc_resource(rt_heap *heap, size_t size, void (*release)(void *resource))
{
    block *resource = rt_alloc(heap, 1, size);
    resource[-1].release = release;
    return resource;
}

void *rt_resize(rt_heap *heap, void *old, size_t count, size_t size)
{
    if (old && heap->is_copied) {
        void *moved = rt_alloc(heap, count, size);
        ((block *)old)[-1].is_left = true;
        return memcpy(moved, old, RT_MIN(((block *)old)[-1].bytes, count * size));
    }
    block *header = realloc(old ? (block *)old - 1 : NULL, block_size(heap, count, size));
    if (!header)
        run_out(heap);
    header->bytes = count * size;
    if (old) {
        header->previous->next = header->next->previous = header;
    } else {
        header->is_heap = header->is_left = false;
        header->release = NULL;
        link_after(&heap->ring, header);
    }
    return header + 1;
}

void rt_discard(rt_heap *heap, void *items)
{
    if (items && !heap->is_copied)
        remove_block((block *)items - 1);
}

void rt_hand_over(rt_heap *to, void *items)
{
    if (!items)
        return;
    unlink_block((block *)items - 1);
    link_after(&to->ring, (block *)items - 1);
}

void *rt_grow(rt_heap *heap, void *items, size_t *capacity, size_t needed, size_t size)
{
    *capacity = RT_MAX(needed, *capacity * 2 + 8);
    return rt_resize(heap, items, *capacity, size);
}

/* A copy holds, for each block, whether it was left behind and, if not, its bytes. */
size_t rt_heap_bytes(const rt_heap *heap)
{
    size_t bytes = 0;
    for (const block *item = heap->ring.next; item != &heap->ring; item = item->next)
        bytes += 1 + (item->is_left ? 0 : item->bytes);
    return bytes;
}

void rt_copy_heap(rt_heap *heap, rt_heap_copy *copy, rt_heap *keeper)
{
    heap->is_copied = true;
    copy->newest = heap->ring.next;
    char *to = copy->bytes = rt_resize(keeper, copy->bytes, rt_heap_bytes(heap), 1);
    for (const block *item = heap->ring.next; item != &heap->ring; item = item->next) {
        *to++ = (char)item->is_left;
        if (!item->is_left)
            to = (char *)memcpy(to, item + 1, item->bytes) + item->bytes;
    }
}

void rt_restore_heap(rt_heap *heap, const rt_heap_copy *copy)
{
    block *item = heap->ring.next;
    for (block *next = NULL; item != copy->newest; item = next) {
        next = item->next;
        remove_block(item);
    }
    for (const char *from = copy->bytes; item != &heap->ring; item = item->next) {
        item->is_left = *from++;
        if (item->is_left)
            continue;
        memcpy(item + 1, from, item->bytes);
        from += item->bytes;
    }
}

char *rt_format(rt_heap *heap, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = RT_NEW(heap, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

typedef struct ranked {
    const void *item;
    int (*compare)(const void *, const void *);
} ranked;

static int compare_ranked(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    int order = a->compare(a->item, b->item);
    return order ? order : RT_ORDER(a->item, b->item);
}

void rt_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    ranked *ranks = count > 1 ? malloc(count * (sizeof *ranks + size)) : NULL;
    if (!ranks && count > 1)
        qsort(items, count, size, compare);
    if (!ranks)
        return;
    uint8_t *copy = memcpy(ranks + count, items, count * size);
    for (size_t i = 0; i < count; i++)
        ranks[i] = (ranked){copy + i * size, compare};
    qsort(ranks, count, sizeof *ranks, compare_ranked);
    for (size_t i = 0; i < count; i++)
        memcpy((uint8_t *)items + i * size, ranks[i].item, size);
    free(ranks);
}
