/* What the reports for a terminal share: colours, figures and places. */
#ifndef RT_REPORT_PAGE_H
#define RT_REPORT_PAGE_H

#include "report/words.h"

typedef enum rt_ink { RT_PLAIN, RT_BOLD, RT_DIM, RT_GOOD, RT_DOUBTFUL, RT_BAD } rt_ink;

typedef struct rt_page {
    FILE *out;
    rt_text_style style;
    const rt_run_result *run;
} rt_page;

void rt_use_ink(const rt_page *on, rt_ink ink);
void rt_say(const rt_page *on, rt_ink ink, const char *format, ...) RT_PRINTF(3, 4);
/* A row's first column. After a name that is too long for it, the row goes on below. */
void rt_write_name(const rt_page *on, int indent, const char *name, int width);
void rt_write_place(const rt_page *on, const rt_where *where);

typedef struct rt_words {
    char text[48];
} rt_words;

/* Text that is too long for one is cut short. */
typedef struct rt_sentence {
    char text[4096];
} rt_sentence;

rt_sentence rt_phrase(const char *format, ...) RT_PRINTF(1, 2);
void rt_add(rt_sentence *sentence, const char *format, ...) RT_PRINTF(2, 3);
/* For a place that has a file: its line, and the inlined functions that this is in. */
rt_sentence rt_source_of(const rt_where *where);

/* With commas between the thousands, whatever the locale. */
rt_words rt_grouped(uint64_t number);
rt_words rt_counted(uint64_t number, const char *noun);
/* To the nearest percent, but never rounded onto 0 or 100. */
rt_words rt_share(uint64_t part, uint64_t whole);
rt_words rt_load(uint32_t load);

static inline double rt_seconds(const rt_run_result *run, rt_cycle cycles)
{
    return (double)cycles / run->model->clock_hz;
}

/* To follow a number of cycles: the same in lines, if the machine has any. */
static inline rt_words rt_in_lines(const rt_run_result *run, uint64_t cycles)
{
    rt_words words = {""};
    if (rt_has_raster(run->model))
        snprintf(words.text, sizeof words.text, ", %.1f lines",
                 (double)cycles / run->model->cycles_per_line);
    return words;
}

/* The rate of something that comes every so many cycles. */
static inline double rt_hertz(const rt_run_result *run, uint32_t cycles)
{
    return (double)run->model->clock_hz / RT_MAX(cycles, 1);
}

/* text.c */
void rt_write_finding(const rt_page *on, const rt_finding *finding);
/* counts.c */
void rt_write_counts(const rt_page *on);
void rt_write_function_counts(const rt_page *on, const rt_function_result *function);
void rt_write_frame_counts(const rt_page *on, const rt_frame *frame);
/* crash_text.c */
void rt_write_crash(const rt_page *on, const rt_crash *crash);
void rt_write_watched(const rt_page *on, const rt_watched *watched);
/* frame_text.c, function_text.c */
void rt_write_frame(const rt_page *on, const rt_frame_detail *detail);
void rt_write_listing(const rt_page *on, const rt_listing *listing);

#endif
