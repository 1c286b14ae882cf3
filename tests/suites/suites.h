/* The ways in which a file of an outside suite can pass. Each says why if it does not. */
#ifndef RT_TESTS_SUITES_H
#define RT_TESTS_SUITES_H

#include "machines/machine.h"

#include <jansson.h>

typedef struct test_file {
    const json_t *suite;
    const char *checkouts;
    const char *name; /* as the manifest matches it */
    const char *path; /* of the file; or, with a line, of its list's folder */
    const char *line;
    bool passed;
    rt_error why;
} test_file;

static inline const char *setting_of(const test_file *file, const char *key)
{
    return json_string_value(json_object_get(file->suite, key));
}

bool run_sm83_cases(const test_file *file, rt_error *why);
bool run_z80_cases(const test_file *file, rt_error *why);
bool run_r3000_cases(const test_file *file, rt_error *why);
bool run_gte_cases(const test_file *file, rt_error *why);
bool run_exerciser(const test_file *file, rt_error *why);
bool run_functional_test(const test_file *file, rt_error *why);
bool run_m6809_program(const test_file *file, rt_error *why);
bool run_via_program(const test_file *file, rt_error *why);
bool run_testbench_line(const test_file *file, rt_error *why);
/* For the methods "fibonacci", "byte" and "picture". */
bool run_program(const test_file *file, rt_error *why);

const rt_model *model_named(const rt_machine_type *type, const char *name);
/* RGB; NULL unless it is a PNG of the model's size. */
uint8_t *load_picture(rt_heap *heap, const char *path, const rt_model *model);
bool same_picture(rt_heap *heap, const rt_model *model, const uint8_t *ours, const uint8_t *theirs,
                  rt_error *why);

#endif
