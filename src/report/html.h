/* The HTML report. The page's code is in html/, and html/types.js describes its data. */
#ifndef RT_REPORT_HTML_H
#define RT_REPORT_HTML_H

#include "report/pack.h"
#include "report/verdict.h"

/* All of the page but its data, which follows it. The build makes it of the files in html/. */
extern const unsigned char rt_page_code[];
extern const size_t rt_page_code_size;

bool rt_write_check_html(const rt_check *check, FILE *out);
bool rt_write_comparison_html(const rt_comparison *comparison, FILE *out);

/* html_run.c. What the page needs of a run beyond its JSON; its bulk goes into parts. */
json_t *rt_pack_run(rt_packer *to, const rt_run_result *run);

#endif
