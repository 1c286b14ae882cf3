/* The ways in which a file of an outside suite can pass. Each says why if it does not. */
#ifndef RT_TESTS_SUITES_H
#define RT_TESTS_SUITES_H

#include "core/error.h"

#include <jansson.h>

bool run_sm83_cases(const char *path, const json_t *suite, rt_error *why);
/* For the methods "fibonacci", "byte" and "picture". */
bool run_program(const char *path, const json_t *suite, rt_error *why);

#endif
