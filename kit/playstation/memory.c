/* gcc may call these four by itself, as it does to copy or clear a structure. A game's own take
 * their place. */
#include <stddef.h>

__attribute__((weak)) void *memset(void *to, int value, size_t size)
{
    for (unsigned char *byte = to; size; --size)
        *byte++ = (unsigned char)value;
    return to;
}

__attribute__((weak)) void *memmove(void *to, const void *from, size_t size)
{
    unsigned char *target = to;
    const unsigned char *source = from;
    if (target < source)
        while (size--)
            *target++ = *source++;
    else
        while (size--)
            target[size] = source[size];
    return to;
}

void *memcpy(void *to, const void *from, size_t size) __attribute__((weak, alias("memmove")));

__attribute__((weak)) int memcmp(const void *one, const void *other, size_t size)
{
    for (const unsigned char *left = one, *right = other; size; --size, ++left, ++right)
        if (*left != *right)
            return *left - *right;
    return 0;
}
