/* What the files of SingleStepTests have in common, whatever the processor. */
#ifndef RT_TESTS_SINGLE_STEP_H
#define RT_TESTS_SINGLE_STEP_H

#include "suites.h"

enum { FLAT_MEMORY_BYTES = 0x10000 };

static inline unsigned member(const json_t *object, const char *key)
{
    return (unsigned)json_integer_value(json_object_get(object, key));
}

static inline unsigned element(const json_t *array, size_t index)
{
    return (unsigned)json_integer_value(json_array_get(array, index));
}

static inline uint16_t member_pair(const json_t *object, const char *high, const char *low)
{
    return (uint16_t)(member(object, high) << 8 | member(object, low));
}

/* The bytes at the initial PC. */
void copy_code(const uint8_t *memory, const json_t *initial, uint8_t *bytes, size_t count);
bool changes_only(const rt_registers *before, const rt_registers *after, rt_register_set allowed);

/* Runs a case on a memory that is ready for it. Returns what differs, memory apart, or NULL. */
typedef const char *case_runner(uint8_t *memory, const json_t *test);
bool run_cases(const test_file *file, case_runner *run, rt_error *why);

#endif
