/* rastertime.ini, read. docs/check.md has the format. */
#ifndef RT_ANALYSIS_SCENARIOS_H
#define RT_ANALYSIS_SCENARIOS_H

#include "core/faults.h"

/* Those up to RT_LIMIT_P99 are the limits on frames. The last three are in order of severity. */
typedef enum rt_limit_kind {
    RT_LIMIT_DROPPED,
    RT_LIMIT_LATE,
    RT_LIMIT_COST,
    RT_LIMIT_P99,
    RT_LIMIT_DEVICE,
    RT_LIMIT_FUNCTION,
    RT_LIMIT_PAUSE,
    RT_LIMIT_NOTES,
    RT_LIMIT_WARNINGS,
    RT_LIMIT_ERRORS,
    RT_LIMIT_KINDS
} rt_limit_kind;

typedef enum rt_unit {
    RT_UNITLESS,
    RT_PERCENT,
    RT_CYCLES,
    RT_LINES,
    RT_FIELDS,
    RT_SECONDS
} rt_unit;

typedef struct rt_limit {
    rt_limit_kind kind;
    const char *key, *value; /* as they are shown */
    const char *function;
    double amount;
    rt_unit unit;
    bool is_default;
} rt_limit;

typedef struct rt_exception {
    rt_rule rule;
    const char *place; /* NULL for anywhere */
} rt_exception;

typedef struct rt_scenario {
    const char *name;
    unsigned line;
    rt_options options;
    RT_ARRAY(rt_limit) limits; /* the defaults too */
    RT_ARRAY(rt_exception) exceptions;
} rt_scenario;

typedef RT_ARRAY(rt_scenario) rt_scenarios;

bool rt_read_scenarios(rt_heap *heap, const char *path, rt_scenarios *scenarios, rt_error *error);
/* A number from 0 up, with its unit if it has one. */
bool rt_parse_amount(const char *text, double *amount, rt_unit *unit);

#endif
