/* A heap owns everything allocated from it, and frees it all at once.
 *
 * Allocation never returns failure. When memory runs out, control leaves for the rt_heap_guard
 * that the work runs under, which turns that into an error. */
#ifndef RT_CORE_HEAP_H
#define RT_CORE_HEAP_H

#include "core/error.h"

typedef struct rt_heap rt_heap;

/* NULL if there is no memory. */
rt_heap *rt_heap_new(void);
/* A heap for things with a shorter life. It is freed with its parent, unless it is freed first. */
rt_heap *rt_heap_child(rt_heap *parent);
/* Takes in a heap that was made apart, and that nothing will allocate from again. */
void rt_heap_adopt(rt_heap *parent, rt_heap *finished);
void rt_heap_free(rt_heap *heap);

/* Runs `work`, which may allocate from `heap` and its children. */
bool rt_heap_guard(rt_heap *heap, bool (*work)(void *context, rt_error *error), void *context,
                   rt_error *error);

/* An owner is a zeroed struct whose first member is the heap that it lies in. Filling one runs
 * `work` on it under that heap's guard; if it fails, or the owner is NULL, the result is NULL. */
void *rt_new_owner(size_t size, rt_error *error);
void *rt_fill_owner(void *owner, bool (*work)(void *owner, rt_error *error), rt_error *error);
void rt_free_owner(void *owner);

/* Zeroed. */
void *rt_alloc(rt_heap *heap, size_t count, size_t size);
/* Zeroed, and given to `release` just before it is freed. */
void *rt_alloc_resource(rt_heap *heap, size_t size, void (*release)(void *resource));
/* Like realloc: added space is not zeroed. */
void *rt_resize(rt_heap *heap, void *old, size_t count, size_t size);
/* Frees a block early, unless a copy of its heap may want it back. It may be NULL. */
void rt_discard(rt_heap *heap, void *items);
/* Makes a block, or NULL, another heap's. The one that it leaves is not restored after. */
void rt_hand_over(rt_heap *to, void *items);
char *rt_format(rt_heap *heap, const char *format, ...) RT_PRINTF(2, 3);

/* What a heap held at one moment. All zero is empty. */
typedef struct rt_heap_copy {
    const void *newest; /* of its blocks */
    char *bytes;
} rt_heap_copy;

/* That a copy would take. */
size_t rt_heap_bytes(const rt_heap *heap);
/* For a heap that has no children or resources at the moment. From then on its blocks stay where
 * they are: one that is resized leaves the old behind. The copy's memory comes from `keeper`. */
void rt_copy_heap(rt_heap *heap, rt_heap_copy *copy, rt_heap *keeper);
/* Frees what is newer, and so spoils any later copy. */
void rt_restore_heap(rt_heap *heap, const rt_heap_copy *copy);

#define RT_NEW(heap, type, count) ((type *)rt_alloc(heap, count, sizeof(type)))

/* A growing array; all zero is empty. */
#define RT_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *rt_grow(rt_heap *heap, void *items, size_t *capacity, size_t needed, size_t size);

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers. */
#define RT_RESERVE(heap, array, needed)                                                            \
    ((needed) > (array).capacity                                                                   \
         ? (void)((array).items = rt_grow(heap, (array).items, &(array).capacity, needed,          \
                                          sizeof *(array).items))                                  \
         : (void)0)

/* The address of a new last item, not yet set. */
#define RT_PUSH(heap, array)                                                                       \
    (RT_RESERVE(heap, array, (array).count + 1), &(array).items[(array).count++])

/* Leaves it empty. */
#define RT_DISCARD(heap, array)                                                                    \
    (rt_discard(heap, (array).items), (array).items = NULL, (array).count = (array).capacity = 0)

/* qsort, for arrays that may be empty. Equal items keep their order, so that every C library gives
 * the same result. */
void rt_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
#define RT_SORT(array, compare)                                                                    \
    rt_sort((array).items, (array).count, sizeof *(array).items, compare)
/* NOLINTEND(bugprone-sizeof-expression) */

#endif
