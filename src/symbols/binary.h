/* Reading little-endian fields from a file that may be damaged.
 *
 * A read past the end gives zero or "", and marks the file, so a reader checks once a record. */
#ifndef RT_SYMBOLS_BINARY_H
#define RT_SYMBOLS_BINARY_H

#include "core/bytes.h"

typedef struct rt_binary {
    const rt_file *file;
    bool is_damaged;
} rt_binary;

static inline bool rt_holds(rt_binary *in, uint64_t offset, uint64_t bytes)
{
    in->is_damaged |= offset + bytes > in->file->size;
    return !in->is_damaged;
}

static inline uint32_t rt_field(rt_binary *in, uint64_t offset, unsigned bytes)
{
    uint32_t value = 0;
    for (unsigned i = rt_holds(in, offset, bytes) ? bytes : 0; i--;)
        value = value << 8 | in->file->bytes[offset + i];
    return value;
}

static inline const char *rt_string_at(rt_binary *in, uint64_t offset)
{
    if (rt_holds(in, offset, 1) && !memchr(in->file->bytes + offset, 0, in->file->size - offset))
        in->is_damaged = true;
    return in->is_damaged ? "" : (const char *)in->file->bytes + offset;
}

static inline bool rt_is_sound(const rt_binary *in, rt_error *error)
{
    return !in->is_damaged || RT_FAIL(error, "%s: is cut short or damaged", in->file->path);
}

#endif
