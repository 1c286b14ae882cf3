/* What the machine counts, in the terminal and as JSON. */
#include "report/json_values.h"
#include "report/page.h"

#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS_SHOWN = 6, NAME_COLUMN = 30, LEAST_COLUMN = 8 };

json_t *rt_counts_json(const rt_run_result *run)
{
    json_t *counts = json_object();
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++)
        counts = rt_json_merge(counts, json_pack("{s{sI so}}", run->type->counts[kind].key, "total",
                                                 I(run->counts[kind].total), "frame",
                                                 rt_cycles_json(&run->counts[kind].frame)));
    return counts;
}

/* The cycles that a function and its callees work for each one that they make. */
static double cycles_each(const rt_function_result *function, unsigned kind)
{
    return (double)(function->total - function->total_idle) / (double)function->counts[kind].total;
}

json_t *rt_function_counts_json(const rt_run_result *run, const rt_function_result *function)
{
    json_t *counts = json_object();
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++) {
        if (!function->counts[kind].total)
            continue;
        json_t *count = json_pack("{sI sI}", "self", I(function->counts[kind].self), "total",
                                  I(function->counts[kind].total));
        if (run->type->counts[kind].each)
            count =
                rt_json_merge(count, json_pack("{sf}", "cycles_each", cycles_each(function, kind)));
        counts = rt_json_merge(counts, json_pack("{so}", run->type->counts[kind].key, count));
    }
    return counts;
}

/* A column is as wide as its heading, or as the greatest figure that is likely. */
static int width_of(const char *heading)
{
    return (int)RT_MAX(strlen(heading), LEAST_COLUMN) + 2;
}

static rt_sentence heading_of_each(const rt_count_kind *count)
{
    return rt_phrase("cycles a %s", count->each);
}

static void write_row(const rt_page *on, const rt_function_result *function)
{
    const rt_run_result *run = on->run;
    const rt_count_kind *counts = run->type->counts;
    uint64_t frames = RT_MAX(run->measured, 1);
    rt_write_name(on, 2, function->name, NAME_COLUMN);
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++) {
        uint64_t mean = (function->frame_counts[kind].self + frames / 2) / frames;
        fprintf(on->out, "%*s", width_of(counts[kind].text),
                !mean && function->frame_counts[kind].self ? "<1" : rt_grouped(mean).text);
    }
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++)
        if (counts[kind].each && function->counts[kind].total)
            fprintf(on->out, "%*.0f", width_of(heading_of_each(&counts[kind]).text),
                    cycles_each(function, kind));
    fputc('\n', on->out);
}

static void write_frame_row(const rt_page *on, const char *title, bool is_most)
{
    const rt_run_result *run = on->run;
    rt_write_name(on, 0, title, NAME_COLUMN);
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++) {
        const rt_spread *spread = &run->counts[kind].frame;
        fprintf(on->out, "%*s", width_of(run->type->counts[kind].text),
                rt_grouped(is_most ? spread->max : spread->median).text);
    }
    fputc('\n', on->out);
}

/* A function ranks by the largest share that it has of any count. */
static double weight_of(const rt_run_result *run, const rt_function_result *function)
{
    double weight = 0;
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++)
        weight = RT_MAX(weight, (double)function->frame_counts[kind].self /
                                    (double)RT_MAX(run->counts[kind].in_frames, 1));
    return weight;
}

/* Whether a function is among those that weigh most. */
static bool is_shown(const rt_page *on, const rt_function_result *function)
{
    const rt_function_result *all = on->run->functions.items;
    double weight = weight_of(on->run, function);
    size_t ahead = 0;
    for (size_t i = 0;
         weight > 0 && !on->style.all && ahead < FUNCTIONS_SHOWN && i < on->run->functions.count;
         i++) {
        double other = weight_of(on->run, &all[i]);
        ahead += other > weight || (other == weight && &all[i] < function);
    }
    return weight > 0 && ahead < FUNCTIONS_SHOWN;
}

/* By the first column, then by the next. */
static int compare_rows(const void *left, const void *right)
{
    const rt_function_result *a = *(const rt_function_result *const *)left;
    const rt_function_result *b = *(const rt_function_result *const *)right;
    for (unsigned kind = 0; kind < RT_MAX_COUNTS; kind++)
        if (a->frame_counts[kind].self != b->frame_counts[kind].self)
            return RT_ORDER(b->frame_counts[kind].self, a->frame_counts[kind].self);
    return RT_ORDER(a->number, b->number);
}

static void write_heading(const rt_page *on)
{
    const rt_run_result *run = on->run;
    const rt_count_kind *counts = run->type->counts;
    rt_say(on, RT_BOLD, "\n%-*s", NAME_COLUMN + 2,
           run->found ? "Counts a frame" : "Counts a field");
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++)
        rt_say(on, RT_BOLD, "%*s", width_of(counts[kind].text), counts[kind].text);
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++)
        if (counts[kind].each)
            rt_say(on, RT_BOLD, "  %s", heading_of_each(&counts[kind]).text);
    fputc('\n', on->out);
}

void rt_write_counts(const rt_page *on)
{
    const rt_run_result *run = on->run;
    const rt_function_result **rows = calloc(run->functions.count + 1, sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; rows && i < run->functions.count; i++)
        if (is_shown(on, &run->functions.items[i]))
            rows[count++] = &run->functions.items[i];
    if (count) {
        qsort(rows, count, sizeof(void *), compare_rows);
        write_heading(on);
        write_frame_row(on, "typical", false);
        write_frame_row(on, "most", true);
        fputs("  mean, of each function's own:\n", on->out);
    }
    for (size_t i = 0; i < count; i++)
        write_row(on, rows[i]);
    free(rows);
}

void rt_write_function_counts(const rt_page *on, const rt_function_result *function)
{
    const rt_machine_type *type = on->run->type;
    const char *joiner = "  counts: ";
    for (unsigned kind = 0; kind < rt_count_kinds(type); kind++) {
        if (!function->counts[kind].total)
            continue;
        fprintf(on->out, "%s%s %s", joiner, type->counts[kind].text,
                rt_grouped(function->counts[kind].total).text);
        if (type->counts[kind].each)
            fprintf(on->out, " at %.1f cycles each", cycles_each(function, kind));
        joiner = " · ";
    }
    fputs(joiner[1] == ' ' ? "" : "\n", on->out);
}

void rt_write_frame_counts(const rt_page *on, const rt_frame *frame)
{
    const rt_machine_type *type = on->run->type;
    for (unsigned kind = 0; kind < rt_count_kinds(type); kind++)
        fprintf(on->out, "%s%s %s", kind ? " · " : "\n  ", type->counts[kind].text,
                rt_grouped(frame->counts[kind]).text);
}
