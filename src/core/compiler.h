/* Hints for the compiler. None changes what the code does. */
#ifndef RT_CORE_COMPILER_H
#define RT_CORE_COMPILER_H

#include <stdint.h>
#include <stdlib.h>

#if defined(__MINGW32__)
#define RT_PRINTF_STYLE gnu_printf
#else
#define RT_PRINTF_STYLE printf
#endif

#if defined(__GNUC__)
#define RT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define RT_UNREACHABLE() __builtin_unreachable()
#define RT_NOINLINE __attribute__((noinline))
#define RT_PRINTF(format_index, first) __attribute__((format(RT_PRINTF_STYLE, format_index, first)))
#else
#define RT_LIKELY(condition) (condition)
#define RT_UNLIKELY(condition) (condition)
#define RT_UNREACHABLE() abort()
#define RT_NOINLINE
#define RT_PRINTF(format_index, first)
#endif

/* Forced inlining folds each opcode's operands into its code. It would make a debug or sanitizer
 * build take minutes, so only a release build asks for it. */
#if defined(__GNUC__) && defined(NDEBUG)
#define RT_INLINE static inline __attribute__((always_inline))
#else
#define RT_INLINE static inline
#endif

/* The number of the lowest bit that is set. One must be. */
static inline unsigned rt_lowest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned number = 0;
    while (!(bits >> number & 1))
        number++;
    return number;
#endif
}

/* The number of the highest bit that is set. One must be. */
static inline unsigned rt_highest_bit(uint32_t bits)
{
#if defined(__GNUC__)
    return 31 - (unsigned)__builtin_clz(bits);
#else
    unsigned number = 0;
    while (bits >>= 1)
        number++;
    return number;
#endif
}

#define RT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RT_MAX(a, b) ((a) > (b) ? (a) : (b))
/* The result of a qsort comparison. */
#define RT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
