/* The words that head a report, for the terminal and the page alike. */
#ifndef RT_REPORT_VERDICT_H
#define RT_REPORT_VERDICT_H

#include "analysis/check.h"
#include "analysis/compare.h"
#include "report/page.h"

/* Takes a line at a time: its head is in the ink, and the rest is plain. */
typedef struct rt_audience {
    void (*hear)(void *context, rt_ink ink, const char *head, const char *rest);
    void *context;
} rt_audience;

/* One that prints what it hears. */
rt_audience rt_terminal(rt_page *on);

/* What was run, and on what. */
void rt_tell_heading(rt_audience to, const rt_result *result, const rt_run_result *run);
/* Only if they seem to be of another build. */
void rt_tell_symbols(rt_audience to, const rt_run_result *run);
void rt_tell_verdict(rt_audience to, const rt_run_result *run);
/* Where the frame waits are; or how to name one. */
rt_sentence rt_waits_sentence(const rt_run_result *run);

/* diff_text.c. The last tells nothing if there is no limit. */
const char *rt_figure_name(const rt_run_comparison *pair, rt_figure figure);
void rt_tell_pair(rt_audience to, const rt_comparison *comparison, const rt_run_comparison *pair);
void rt_tell_doubts(rt_audience to, const rt_comparison *comparison, const rt_run_comparison *pair);
void rt_tell_regressions(rt_audience to, const rt_comparison *comparison,
                         const rt_run_comparison *pair);

/* check_text.c */
void rt_tell_check(rt_audience to, const rt_check *check);

#endif
