/* The table of options. */
#ifndef RT_ANALYSIS_OPTIONS_H
#define RT_ANALYSIS_OPTIONS_H

#include "core/error.h"

typedef enum rt_option_type {
    RT_FLAG,
    RT_TEXT,
    RT_PATH,
    RT_WHOLE_NUMBER,
    RT_NUMBER,
    RT_EXPORT
} rt_option_type;

typedef struct rt_option {
    const char *name;
    rt_option_type type;
    unsigned offset; /* in rt_options */
    bool is_output;  /* it does not change the run */
} rt_option;

enum { RT_NUMBER_TEXT = 32 };

/* Then one with no name. */
extern const rt_option rt_known_options[];

/* NULL if there is none. */
const rt_option *rt_option_named(const char *name);
/* As rt_set_option takes it, or NULL if it has its default. */
const char *rt_option_value(const rt_options *options, const rt_option *option,
                            char number[RT_NUMBER_TEXT]);

#endif
