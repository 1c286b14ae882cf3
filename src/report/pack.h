/* The page's data. Each part is deflated and written as it is made, in base64, so that nothing a
 * user has written is ever markup. html/unpack.js reads it. */
#ifndef RT_REPORT_PACK_H
#define RT_REPORT_PACK_H

#include "core/packing.h"

#include <jansson.h>

typedef struct rt_packer {
    rt_heap *heap;
    FILE *out;
    unsigned parts;
    rt_packed plain, packed;
} rt_packer;

/* Each returns the number of the part, or NULL if memory ran out. */
json_t *rt_pack_bytes(rt_packer *to, const void *bytes, size_t size);
json_t *rt_pack_columns(rt_packer *to, const rt_packed_table *table);
/* `rows` is an array of `count` structs of `size` bytes, and `cells` fills in a row's columns. */
typedef struct rt_table {
    const void *rows;
    size_t count, size;
    unsigned columns;
    void (*cells)(const void *row, const void *context, int64_t *cells);
    const void *context;
} rt_table;
json_t *rt_pack_table(rt_packer *to, rt_table table);

#define RT_TABLE(array, columns, cells, context)                                                   \
    ((rt_table){(array).items, (array).count, sizeof *(array).items, columns, cells, context})

#endif
