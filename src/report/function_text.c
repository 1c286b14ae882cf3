/* One function in the terminal: its calls, and its source or its instructions. */
#include "report/page.h"

static void write_figures(const rt_page *on, const rt_listing *listing, uint64_t count,
                          uint64_t cycles, bool is_wait)
{
    enum { HOT_SHARE = 10 };
    uint64_t all = 0;
    for (size_t i = 0; cycles && i < listing->instructions.count; i++)
        all += listing->instructions.items[i].cycles;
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

static void write_source(const rt_page *on, const rt_listing *listing)
{
    write_columns(on, listing->instructions.items->where.file);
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
        fprintf(on->out, "  %02X:%04X  %s", where->place.bank, where->place.address, listed->text);
        if (where->file && (!above || above->where.line != where->line))
            rt_say(on, RT_DIM, "  ; %s:%u", where->file, where->line);
        fputc('\n', on->out);
    }
}

void rt_write_listing(const rt_page *on, const rt_listing *listing)
{
    const rt_run_result *run = on->run;
    const rt_function_result *function = &run->functions.items[listing->function];
    uint64_t budget = rt_usual_budget(run);
    rt_say(on, RT_BOLD, "\n%s", function->name);
    fprintf(on->out, " · %02X:%04X · %s\n", function->where.place.bank,
            function->where.place.address, rt_counted(function->calls, "call").text);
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
    if (listing->lines.count)
        write_source(on, listing);
    if (!listing->lines.count || on->style.all)
        write_instructions(on, listing);
}
