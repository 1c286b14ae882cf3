/* What every report of a check says of an outcome. */
#ifndef RT_REPORT_OUTCOMES_H
#define RT_REPORT_OUTCOMES_H

#include "analysis/check.h"
#include "report/page.h"

/* The limit as the file gives it, or what is asked of every run. */
rt_sentence rt_outcome_title(const rt_outcome *outcome);
/* What was measured, or why it could not be. */
rt_sentence rt_outcome_reason(const rt_checked_run *checked, const rt_outcome *outcome);
/* The command that shows it. */
rt_sentence rt_outcome_command(const rt_checked_run *checked, const rt_outcome *outcome);

/* check_ci.c */
bool rt_write_junit(const rt_check *check, FILE *out);
bool rt_write_markdown(const rt_check *check, FILE *out);

#endif
