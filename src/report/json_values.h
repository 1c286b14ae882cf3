/* Building JSON, for the result and for the page.
 *
 * Each function takes over the values that it is given, and gives NULL if one is NULL or memory
 * runs out. */
#ifndef RT_REPORT_JSON_VALUES_H
#define RT_REPORT_JSON_VALUES_H

#include "analysis/result.h"

#include <jansson.h>

/* json_pack's "I". */
#define I(number) ((json_int_t)(number))

/* Null for NULL. */
json_t *rt_json_text(const char *value);
/* The same, for an item of an array of them. */
json_t *rt_json_name(const void *item);
/* Null for RT_NONE. */
json_t *rt_json_optional(uint32_t number);
json_t *rt_json_append(json_t *array, json_t *item);
json_t *rt_json_merge(json_t *object, json_t *more);
json_t *rt_json_array(const void *items, size_t count, size_t size,
                      json_t *(*convert)(const void *item));

/* json_write.c. The same, but each item is made only as rt_json_write writes it. None may hold
 * another long array. */
json_t *rt_json_long_array(const void *items, size_t count, size_t size,
                           json_t *(*convert)(const void *item));
bool rt_json_write(json_t *value, bool is_compact, json_dump_callback_t put, void *context);

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers. */
#define RT_JSON_ARRAY(array, convert)                                                              \
    rt_json_array((const void *)(array).items, (array).count, sizeof *(array).items, convert)
#define RT_JSON_LONG_ARRAY(array, convert)                                                         \
    rt_json_long_array((array).items, (array).count, sizeof *(array).items, convert)
/* NOLINTEND(bugprone-sizeof-expression) */

/* json.c: the parts of a result that the page has too. */
json_t *rt_run_json(const rt_result *result, const rt_run_result *run);
json_t *rt_where_json(const rt_where *where);
json_t *rt_cycles_json(const rt_spread *spread);
json_t *rt_percent_json(uint32_t load);
json_t *rt_percents_json(const rt_spread *spread);
json_t *rt_finding_json(const void *item);
json_t *rt_node_json(const void *item);
json_t *rt_instruction_json(const void *item);

/* counts.c: the `counts` of a run, and of a function. */
json_t *rt_counts_json(const rt_run_result *run);
json_t *rt_function_counts_json(const rt_run_result *run, const rt_function_result *function);

/* crash_json.c: a run's `crash` and `watched`. */
json_t *rt_replays_json(const rt_run_result *run);

#endif
