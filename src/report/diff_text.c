/* A comparison in words, and in the terminal. */
#include "report/device.h"
#include "report/verdict.h"

#include <string.h>

enum { CHANGES_SHOWN = 8, NAME_COLUMN = 30 };

const char *rt_figure_name(const rt_run_comparison *pair, rt_figure figure)
{
    static const char *const names[] = {"dropped", "late", "stalled", "pace",
                                        "typical", "p99",  "worst"};
    return figure == RT_FIGURE_DEVICE ? pair->runs[RT_AFTER]->type->device.name : names[figure];
}

static void tell(rt_audience to, rt_ink ink, rt_sentence line)
{
    to.hear(to.context, ink, line.text, "");
}

void rt_tell_pair(rt_audience to, const rt_comparison *comparison, const rt_run_comparison *pair)
{
    const rt_run_result *run = pair->runs[RT_AFTER];
    rt_sentence head = rt_phrase("%s → %s", comparison->results[RT_BEFORE]->program,
                                 comparison->results[RT_AFTER]->program);
    rt_sentence rest = rt_phrase(" · %s (%s) · %s → %s · %s timing", run->type->title,
                                 run->model->name, rt_grouped(pair->runs[RT_BEFORE]->fields).text,
                                 rt_counted(run->fields, "field").text, run->type->timing);
    to.hear(to.context, RT_BOLD, head.text, rest.text);
}

static void tell_pictures(rt_audience to, const rt_run_comparison *pair)
{
    if (!pair->pictures) {
        tell(to, RT_DOUBTFUL,
             rt_phrase("? there are no pictures to tell whether they played the same game"));
    } else if (pair->parted == RT_NONE) {
        tell(to, RT_PLAIN,
             rt_phrase("They played the same game: the pictures match at frame %s.",
                       rt_grouped(pair->last_same).text));
    } else {
        rt_sentence rest = {""};
        if (pair->last_same != RT_NONE)
            rt_add(&rest, " after frame %s", rt_grouped(pair->last_same).text);
        rt_add(&rest, ": the pictures differ from frame %s on, so the figures may too",
               rt_grouped(pair->parted).text);
        to.hear(to.context, RT_DOUBTFUL, "? they stopped playing the same game", rest.text);
    }
}

void rt_tell_doubts(rt_audience to, const rt_comparison *comparison, const rt_run_comparison *pair)
{
    static const char *const sides[] = {"the old run", "the new run"};
    const char *inputs[RT_SIDES];
    for (unsigned side = 0; side < RT_SIDES; side++) {
        const rt_run_result *run = pair->runs[side];
        const rt_result *result = comparison->results[side];
        inputs[side] = result->input ? result->input : "none";
        if (run->stopped)
            tell(to, RT_BAD, rt_phrase("✗ %s stopped: %s", sides[side], run->stopped));
        if (run->unmet_wait)
            tell(to, RT_DOUBTFUL,
                 rt_phrase("? %s never got past `wait until %s`", sides[side], run->unmet_wait));
        if (!run->found)
            tell(to, RT_DOUBTFUL,
                 rt_phrase("? %s has no frame wait, so its costs are by field", sides[side]));
        rt_tell_symbols(to, run);
        if (!result->symbol_files.count)
            tell(to, RT_DOUBTFUL,
                 rt_phrase("? %s has no symbols, so code that has moved looks new", sides[side]));
    }
    if (strcmp(inputs[RT_BEFORE], inputs[RT_AFTER]) != 0)
        tell(to, RT_DOUBTFUL,
             rt_phrase("? the input differs: %s, then %s", inputs[RT_BEFORE], inputs[RT_AFTER]));
    tell_pictures(to, pair);
    rt_tell_bounds(to, pair->runs[RT_BEFORE], pair->runs[RT_AFTER]);
}

/* Each side has its own budget, as in its own summary. */
static rt_words share_of(const rt_run_comparison *pair, unsigned side, uint64_t cycles)
{
    return rt_share(cycles, rt_usual_budget(pair->runs[side]));
}

static void write_figures(const rt_page *on, const rt_run_comparison *pair)
{
    rt_say(on, RT_BOLD, "\n%-12s %17s %17s %9s\n", "Frames", "before", "after", "change");
    fprintf(on->out, "  %-10s %17s %17s\n", "count", rt_grouped(pair->runs[RT_BEFORE]->frames).text,
            rt_grouped(pair->runs[RT_AFTER]->frames).text);
    for (unsigned i = 0; i < RT_FIGURES; i++) {
        const uint64_t *figures = pair->figures[i];
        double rise = (double)figures[RT_AFTER] - (double)figures[RT_BEFORE];
        bool is_cost = i >= RT_FIGURE_TYPICAL;
        if (!rt_shows_figure(pair, i))
            continue;
        fprintf(on->out, "  %-10s", rt_figure_name(pair, i));
        for (unsigned side = 0; side < RT_SIDES; side++) {
            if (is_cost)
                fprintf(on->out, " %11s %5s", rt_grouped(figures[side]).text,
                        share_of(pair, side, figures[side]).text);
            else
                fprintf(on->out, " %17s", rt_grouped(figures[side]).text);
        }
        rt_ink ink = rise > 0 ? RT_BAD : RT_GOOD;
        if (rise != 0 && is_cost && figures[RT_BEFORE])
            rt_say(on, ink, " %+8.1f%%", rise * 100 / (double)figures[RT_BEFORE]);
        else if (rise != 0)
            rt_say(on, ink, " %+9.0f", rise);
        fputc('\n', on->out);
    }
}

static rt_words signed_cycles(double cycles)
{
    rt_words words;
    snprintf(words.text, sizeof words.text, "%c%.40s", cycles < 0 ? '-' : '+',
             rt_grouped((uint64_t)((cycles < 0 ? -cycles : cycles) + 0.5)).text);
    return words;
}

static void write_changes(const rt_page *on, const rt_run_comparison *pair)
{
    size_t shown = 0;
    for (; shown < pair->changes.count && (on->style.all || shown < CHANGES_SHOWN); shown++) {
        const rt_change *change = &pair->changes.items[shown];
        double rise = change->cycles[RT_AFTER] - change->cycles[RT_BEFORE];
        if (rise > -0.5 && rise < 0.5)
            break;
        if (!shown)
            rt_say(on, RT_BOLD, "\n%-*s %9s %9s %9s  %s\n", NAME_COLUMN + 2,
                   "Own cycles in a mean frame", "before", "after", "change", "worst, with calls");
        rt_write_name(on, 0, change->name, NAME_COLUMN);
        for (unsigned side = 0; side < RT_SIDES; side++)
            fprintf(on->out, " %9s",
                    change->ran[side] ? rt_grouped((uint64_t)(change->cycles[side] + 0.5)).text
                                      : "-");
        rt_say(on, rise > 0 ? RT_BAD : RT_GOOD, " %9s", signed_cycles(rise).text);
        fprintf(on->out, "  %5s → %-5s", share_of(pair, RT_BEFORE, change->worst[RT_BEFORE]).text,
                share_of(pair, RT_AFTER, change->worst[RT_AFTER]).text);
        if (change->caller)
            rt_say(on, RT_DIM, "  from %s", change->caller);
        fputc('\n', on->out);
    }
    fputs(shown ? "" : "\nNo function's cost has changed.\n", on->out);
}

static void write_findings(const rt_page *on, const rt_run_comparison *pair)
{
    bool any = false;
    for (unsigned side = RT_SIDES; side--;) {
        size_t count = 0;
        const rt_finding_list *list = &pair->only[side];
        while (count < list->count &&
               (on->style.all || list->items[count]->fault.severity > RT_NOTE))
            count++;
        if (count)
            rt_say(on, RT_BOLD, "\n%s: %s\n", side == RT_AFTER ? "New" : "Gone",
                   rt_counted(count, "finding").text);
        for (size_t i = 0; i < count; i++)
            rt_write_finding(on, list->items[i]);
        any |= count != 0;
    }
    fputs(any ? "" : "\nNo error or warning is new or gone.\n", on->out);
}

void rt_tell_regressions(rt_audience to, const rt_comparison *comparison,
                         const rt_run_comparison *pair)
{
    const char *limit = comparison->options.max_regression;
    if (!limit)
        return;
    if (pair->is_measurable && !pair->regressions) {
        tell(to, RT_GOOD, rt_phrase("✓ within --max-regression %s", limit));
        return;
    }
    rt_sentence rest = {""};
    for (unsigned i = 0; pair->is_measurable && i < RT_FIGURES; i++)
        if (pair->regressions >> i & 1)
            rt_add(&rest, "%s%s", *rest.text ? ", " : " is exceeded by: ", rt_figure_name(pair, i));
    to.hear(to.context, RT_BAD, rt_phrase("✗ --max-regression %s", limit).text,
            pair->is_measurable ? rest.text
                                : " cannot be measured without two whole runs that have frames");
}

bool rt_write_comparison(const rt_comparison *comparison, rt_text_style style, FILE *out)
{
    for (size_t i = 0; i < comparison->runs.count; i++) {
        const rt_run_comparison *pair = &comparison->runs.items[i];
        rt_page on = {out, style, pair->runs[RT_AFTER]};
        fputs(i ? "\n\n" : "", out);
        rt_tell_pair(rt_terminal(&on), comparison, pair);
        fputc('\n', out);
        rt_tell_doubts(rt_terminal(&on), comparison, pair);
        write_figures(&on, pair);
        write_changes(&on, pair);
        write_findings(&on, pair);
        fputs(comparison->options.max_regression ? "\n" : "", out);
        rt_tell_regressions(rt_terminal(&on), comparison, pair);
    }
    return !ferror(out);
}
