/* Numbers and signatures in the bytes of a file or a memory. The caller knows that they are there,
 * unless a size is given. */
#ifndef RT_CORE_BYTES_H
#define RT_CORE_BYTES_H

#include "core/file.h"

#include <string.h>

static inline uint16_t rt_little_16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t rt_little_32(const uint8_t *bytes)
{
    return rt_little_16(bytes) | (uint32_t)rt_little_16(bytes + 2) << 16;
}

static inline uint16_t rt_big_16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t rt_big_32(const uint8_t *bytes)
{
    return (uint32_t)rt_big_16(bytes) << 16 | rt_big_16(bytes + 2);
}

static inline bool rt_has_text_at(const rt_file *file, size_t offset, const char *text)
{
    return offset <= file->size && strlen(text) <= file->size - offset &&
           memcmp(file->bytes + offset, text, strlen(text)) == 0;
}

static inline bool rt_starts_with(const rt_file *file, const char *text)
{
    return rt_has_text_at(file, 0, text);
}

static inline bool rt_holds_text(const uint8_t *bytes, size_t size, const char *text)
{
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= size; at++)
        if (bytes[at] == (uint8_t)*text && memcmp(&bytes[at], text, length) == 0)
            return true;
    return false;
}

/* In any case. `extension` starts with its dot. */
static inline bool rt_has_extension(const rt_file *file, const char *extension)
{
    return rt_same_word(rt_extension(file->path), extension);
}

#endif
