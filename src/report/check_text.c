/* A check in the terminal. */
#include "report/outcomes.h"
#include "report/verdict.h"

static void write_run(rt_page *on, const rt_checked_run *checked)
{
    const rt_run_result *run = checked->run;
    rt_say(on, checked->failures ? RT_BAD : RT_GOOD, "%s %s (%s)", checked->failures ? "✗" : "✓",
           checked->scenario->name, run->model->name);
    if (run->found)
        fprintf(on->out, "  %s · typical %s · p99 %s · worst %s of budget",
                rt_counted(run->frames, "frame").text, rt_load(run->load.median).text,
                rt_load(run->load.p99).text, rt_load(run->load.max).text);
    rt_say(on, RT_DIM, "  (%s%s, %s timing, firmware: %s)\n",
           checked->result->input ? "input " : "no input",
           checked->result->input ? checked->result->input : "", run->type->timing,
           checked->result->firmware);
    rt_tell_symbols(rt_terminal(on), run);
    for (size_t i = 0; i < checked->outcomes.count; i++) {
        const rt_outcome *outcome = &checked->outcomes.items[i];
        if (!outcome->failure && !on->style.all)
            continue;
        rt_say(on, outcome->failure ? RT_BAD : RT_GOOD, "    %s %s", outcome->failure ? "✗" : "✓",
               rt_outcome_title(outcome).text);
        fprintf(on->out, "%s: %s\n",
                outcome->limit && outcome->limit->is_default ? " (default)" : "",
                rt_outcome_reason(checked, outcome).text);
        if (outcome->failure)
            rt_say(on, RT_DIM, "      %s\n", rt_outcome_command(checked, outcome).text);
    }
}

void rt_tell_check(rt_audience to, const rt_check *check)
{
    rt_words runs = rt_counted(check->runs.count, "run");
    if (check->failed_runs)
        to.hear(to.context, RT_BAD,
                rt_phrase("%zu of %s failed.", check->failed_runs, runs.text).text, "");
    else
        to.hear(to.context, RT_GOOD, rt_phrase("%s passed.", runs.text).text, "");
}

bool rt_write_check(const rt_check *check, rt_text_style style, FILE *out)
{
    rt_page on = {out, style, NULL};
    for (size_t i = 0; i < check->runs.count; i++)
        write_run(&on, &check->runs.items[i]);
    fputc('\n', out);
    rt_tell_check(rt_terminal(&on), check);
    return !ferror(out);
}
