/* What the machine counts, in the terminal and as JSON. */
#include "report/json_values.h"
#include "report/page.h"

enum { FUNCTIONS_SHOWN = 6, NAME_COLUMN = 30, COLUMN = 13 };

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
    return (double)(function->total - function->total_idle) / (double)function->total_counts[kind];
}

json_t *rt_function_counts_json(const rt_run_result *run, const rt_function_result *function)
{
    json_t *counts = json_object();
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++) {
        if (!function->total_counts[kind])
            continue;
        json_t *count = json_pack("{sI sI}", "self", I(function->self_counts[kind]), "total",
                                  I(function->total_counts[kind]));
        if (run->type->counts[kind].each)
            count =
                rt_json_merge(count, json_pack("{sf}", "cycles_each", cycles_each(function, kind)));
        counts = rt_json_merge(counts, json_pack("{so}", run->type->counts[kind].key, count));
    }
    return counts;
}

static void write_row(const rt_page *on, const rt_function_result *function)
{
    const rt_run_result *run = on->run;
    rt_write_name(on, 0, function->name, NAME_COLUMN);
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++) {
        fprintf(on->out, " %*.1f", COLUMN,
                (double)function->total_counts[kind] / RT_MAX(run->measured, 1));
        if (run->type->counts[kind].each && function->total_counts[kind])
            fprintf(on->out, " %*.1f", COLUMN + 3, cycles_each(function, kind));
        else if (run->type->counts[kind].each)
            fprintf(on->out, " %*s", COLUMN + 3, "");
    }
    fputc('\n', on->out);
}

static void write_frame_row(const rt_page *on, const char *title, bool is_most)
{
    const rt_run_result *run = on->run;
    fprintf(on->out, "  %-*s", NAME_COLUMN, title);
    for (unsigned kind = 0, blank = 0; kind < rt_count_kinds(run->type); kind++) {
        const rt_spread *spread = &run->counts[kind].frame;
        fprintf(on->out, " %*s", (int)(COLUMN + blank),
                rt_grouped(is_most ? spread->max : spread->median).text);
        blank = run->type->counts[kind].each ? COLUMN + 4 : 0;
    }
    fputc('\n', on->out);
}

/* A function ranks by the largest share that it has of any count. */
static double weight_of(const rt_run_result *run, const rt_function_result *function)
{
    double weight = 0;
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++)
        weight = RT_MAX(weight, (double)function->self_counts[kind] /
                                    (double)RT_MAX(run->counts[kind].total, 1));
    return weight;
}

/* The weightiest that comes after `last`, which may be NULL. */
static const rt_function_result *next_function(const rt_run_result *run,
                                               const rt_function_result *last)
{
    const rt_function_result *next = NULL;
    double ceiling = last ? weight_of(run, last) : 2;
    double most = 0;
    for (size_t i = 0; run->functions.items && i < run->functions.count; i++) {
        const rt_function_result *function = &run->functions.items[i];
        double weight = weight_of(run, function);
        if (weight > most && (weight < ceiling || (weight == ceiling && function > last))) {
            next = function;
            most = weight;
        }
    }
    return next;
}

void rt_write_counts(const rt_page *on)
{
    const rt_run_result *run = on->run;
    const rt_function_result *function = next_function(run, NULL);
    if (!function)
        return;
    rt_say(on, RT_BOLD, "\n%-*s", NAME_COLUMN + 2,
           run->found ? "Counts a frame" : "Counts a field");
    for (unsigned kind = 0; kind < rt_count_kinds(run->type); kind++) {
        const rt_count_kind *count = &run->type->counts[kind];
        rt_say(on, RT_BOLD, " %*s", COLUMN, count->text);
        if (count->each)
            rt_say(on, RT_BOLD, " %*s", COLUMN + 3, rt_phrase("cycles a %s", count->each).text);
    }
    fputc('\n', on->out);
    write_frame_row(on, "typical", false);
    write_frame_row(on, "most", true);
    for (size_t i = 0; function && (on->style.all || i < FUNCTIONS_SHOWN); i++) {
        write_row(on, function);
        function = next_function(run, function);
    }
}

void rt_write_function_counts(const rt_page *on, const rt_function_result *function)
{
    const rt_machine_type *type = on->run->type;
    const char *joiner = "  counts: ";
    for (unsigned kind = 0; kind < rt_count_kinds(type); kind++) {
        if (!function->total_counts[kind])
            continue;
        fprintf(on->out, "%s%s %s", joiner, type->counts[kind].text,
                rt_grouped(function->total_counts[kind]).text);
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
