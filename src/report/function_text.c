/* One function in the terminal: its calls, and its source or its instructions. */
#include "report/page.h"

#include <string.h>

static uint64_t cycles_listed(const rt_listing *listing)
{
    uint64_t all = 0;
    for (size_t i = 0; i < listing->instructions.count; i++)
        all += listing->instructions.items[i].cycles;
    return all;
}

static void write_figures(const rt_page *on, const rt_listing *listing, uint64_t count,
                          uint64_t cycles, bool is_wait)
{
    enum { HOT_SHARE = 10 };
    uint64_t all = cycles ? cycles_listed(listing) : 0;
    if (!cycles)
        fprintf(on->out, "%11s %14s %9s %5s", is_wait ? "(wait)" : "", "", "", "");
    else
        rt_say(on, cycles * HOT_SHARE >= all ? RT_BOLD : RT_PLAIN, "%11s %14s %9.1f %5s",
               rt_grouped(count).text, rt_grouped(cycles).text,
               (double)cycles / (double)RT_MAX(listing->whole_calls, 1),
               rt_share(cycles, all).text);
}

static void write_columns(const rt_page *on, const char *title)
{
    rt_say(on, RT_BOLD, "\n%11s %14s %9s %5s  %s\n", "runs", "cycles", "a call", "share", title);
}

static void write_inlined(const rt_page *on, const rt_listing *listing)
{
    enum { ROWS_SHOWN = 12 };
    size_t count = listing->inlined.count;
    size_t shown = on->style.all ? count : RT_MIN(count, ROWS_SHOWN);
    rt_say(on, RT_BOLD, "\n%11s %14s %9s %5s  inlined in it\n", "self", "total", "", "share");
    for (const rt_listed_inlining *row = listing->inlined.items;
         row < listing->inlined.items + shown; row++)
        fprintf(on->out, "%11s %14s %9s %5s  %s\n", rt_grouped(row->self).text,
                rt_grouped(row->total).text, "", rt_share(row->total, cycles_listed(listing)).text,
                row->name);
    if (shown < count)
        rt_say(on, RT_DIM, "%44sand %zu more, with --all\n", "", count - shown);
}

static void write_source(const rt_page *on, const rt_listing *listing)
{
    write_columns(on, rt_without_inlining(listing->instructions.items->where).file);
    for (size_t i = 0; i < listing->lines.count; i++) {
        const rt_listed_line *line = &listing->lines.items[i];
        write_figures(on, listing, line->count, line->cycles, line->is_wait);
        fprintf(on->out, "  %4u  %s\n", line->line, line->text);
    }
}

static void write_instructions(const rt_page *on, const rt_listing *listing)
{
    write_columns(on, "instructions that ran");
    for (size_t i = 0; i < listing->instructions.count; i++) {
        const rt_listed_instruction *listed = &listing->instructions.items[i];
        const rt_listed_instruction *above = i ? listed - 1 : NULL;
        const rt_where *where = &listed->where;
        if (above && above->where.place.address + above->length < where->place.address)
            rt_say(on, RT_DIM, "%44s...\n", "");
        if (listed->label)
            fprintf(on->out, "%44s%s:\n", "", listed->label);
        write_figures(on, listing, listed->count, listed->cycles, listed->is_wait);
        fprintf(on->out, "  %s  %s", rt_text_of_place(where->place).text, listed->text);
        if (where->file &&
            (!above || !above->where.file ||
             strcmp(rt_source_of(&above->where).text, rt_source_of(where).text) != 0))
            rt_say(on, RT_DIM, "  ; %s", rt_source_of(where).text);
        fputc('\n', on->out);
    }
}

void rt_write_listing(const rt_page *on, const rt_listing *listing)
{
    const rt_run_result *run = on->run;
    const rt_function_result *function = &run->functions.items[listing->function];
    uint64_t budget = rt_usual_budget(run);
    rt_say(on, RT_BOLD, "\n%s", function->name);
    fprintf(on->out, " · %s · %s\n", rt_text_of_place(function->where.place).text,
            rt_counted(function->calls, "call").text);
    if (listing->whole_calls)
        fprintf(on->out, "  a call, in cycles: least %s · median %s · worst %s, in field %s\n",
                rt_grouped(listing->call.min).text, rt_grouped(listing->call.median).text,
                rt_grouped(listing->call.max).text, rt_grouped(listing->worst_field).text);
    if (function->worst)
        fprintf(on->out, "  a %s, of budget: typical %s · worst %s, in #%u\n",
                run->found ? "frame" : "field", rt_share(function->typical, budget).text,
                rt_share(function->worst, budget).text, function->worst_frame);
    rt_write_function_counts(on, function);
    rt_say(on, RT_DIM,
           "  Those include what it calls. Below are %s instructions, without stolen cycles.\n",
           function->is_zone ? "all its function's" : "its own");
    if (listing->inlined.count)
        write_inlined(on, listing);
    if (listing->lines.count)
        write_source(on, listing);
    if (!listing->lines.count || on->style.all)
        write_instructions(on, listing);
}
