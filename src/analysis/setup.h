/* From options to a machine that is ready to run: for a profile, and for the window. */
#ifndef RT_ANALYSIS_SETUP_H
#define RT_ANALYSIS_SETUP_H

#include "analysis/measurement.h"

/* What the runs of all models share. It does not change once it is loaded. */
typedef struct rt_setup {
    const rt_options *options;
    const rt_machine_type *type;
    rt_media media;
    rt_file state;
    RT_ARRAY(const rt_model *) models; /* NULL is the one that the program asks for */
    RT_ARRAY(const char *) paths;      /* of the files read so far, and the script's */
} rt_setup;

typedef struct rt_subject {
    rt_run *run;
    rt_symbols symbols;
    rt_program program;
    uint32_t fields; /* at most */
} rt_subject;

bool rt_load_setup(rt_heap *heap, const rt_options *options, rt_setup *setup, rt_error *error);
bool rt_start_subject(rt_heap *heap, const rt_setup *setup, const rt_model *model,
                      rt_subject *subject, rt_error *error);

/* profile.c. Makes a result for each of the options, with all their runs shared among the cores.
 * On failure, `*failed` is the index of the options at fault. The results are part of `heap`. */
rt_result *rt_profile_all(rt_heap *heap, const rt_options *options, size_t count, size_t *failed,
                          rt_error *error);

#endif
