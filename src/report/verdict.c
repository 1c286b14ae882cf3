/* The heading and the verdict of a run. */
#include "report/verdict.h"

#include "report/device.h"

#include <string.h>

enum { WAITS_SHOWN = 2 };

static void print_line(void *context, rt_ink ink, const char *head, const char *rest)
{
    const rt_page *on = context;
    rt_say(on, ink, "%s", head);
    fprintf(on->out, "%s\n", rest);
}

rt_audience rt_terminal(rt_page *on)
{
    return (rt_audience){print_line, on};
}

void rt_tell_heading(rt_audience to, const rt_result *result, const rt_run_result *run)
{
    rt_sentence rest =
        rt_phrase(" · %s (%s) · %s, %.1f s · %s%s · %s timing · firmware: %s", run->type->title,
                  run->model->name, rt_counted(run->fields, "field").text,
                  rt_seconds(run, run->cycles), result->input ? "input " : "no input",
                  result->input ? result->input : "", run->type->timing, result->firmware);
    if (result->state || result->save)
        rt_add(&rest, " · from %s", result->state ? result->state : result->save);
    to.hear(to.context, RT_BOLD, result->program, rest.text);
}

static void tell_stalls(rt_audience to, const rt_run_result *run)
{
    const rt_pause *longest = rt_longest_pause(run, true);
    unsigned count = 0;
    for (size_t i = 0; i < run->pauses.count; i++)
        count += run->pauses.items[i].reason == RT_PAUSE_STALL;
    if (!longest)
        return;
    rt_sentence rest =
        rt_phrase(": %s%s with no frame wait, from field %s", count > 1 ? "the longest is " : "",
                  rt_counted(longest->fields, "field").text, rt_grouped(longest->field).text);
    if (longest->busiest)
        rt_add(&rest, "; busiest in %s", longest->busiest);
    to.hear(to.context, RT_BAD, rt_phrase("✗ %s", rt_counted(count, "stall").text).text, rest.text);
}

static void tell_frames(rt_audience to, const rt_run_result *run)
{
    rt_words frames = rt_counted(run->frames, "frame");
    bool is_partial = run->stopped || rt_paused_fields(run, RT_PAUSE_STALL);
    rt_sentence head = {""};
    if (!run->found)
        rt_add(&head, "? no frame wait found, so this profile is by field");
    else if (run->dropped)
        rt_add(&head, "✗ %s dropped in %s", rt_counted(run->dropped, "field").text, frames.text);
    else if (run->late)
        rt_add(&head, "✗ %s late of %s%s", rt_grouped(run->late).text, frames.text,
               run->model->has_own_period ? "" : ", none dropped");
    else
        rt_add(&head, "%s %s, none late or dropped", is_partial ? "·" : "✓", frames.text);
    if (run->dropped)
        rt_add(&head, ", %s late", run->late ? rt_grouped(run->late).text : "none");
    const rt_worst_result *worst = run->worst.items;
    if (run->late && run->model->has_own_period)
        rt_add(&head, ": the refresh falls from %.1f to %.1f Hz",
               rt_hertz(run, (uint32_t)(worst->budget / worst->pace)), rt_hertz(run, worst->cost));
    rt_sentence rest = rt_phrase("    typical %s · p99 %s · worst %s of %s",
                                 rt_load(run->load.median).text, rt_load(run->load.p99).text,
                                 rt_load(run->load.max).text, run->found ? "budget" : "a field");
    rt_ink ink = !run->found                 ? RT_DOUBTFUL
                 : run->dropped || run->late ? RT_BAD
                 : is_partial                ? RT_PLAIN
                                             : RT_GOOD;
    to.hear(to.context, ink, head.text, rest.text);
}

void rt_tell_symbols(rt_audience to, const rt_run_result *run)
{
    if (run->symbol_mismatch)
        to.hear(to.context, RT_DOUBTFUL, "? the symbols seem to be of another build",
                rt_phrase(", so names may be wrong: %s", run->symbol_mismatch).text);
}

void rt_tell_verdict(rt_audience to, const rt_run_result *run)
{
    rt_tell_symbols(to, run);
    if (run->unmet_wait) {
        rt_sentence doubt = rt_phrase("? the run ended before the script got past `wait until %s`",
                                      run->unmet_wait);
        to.hear(to.context, RT_DOUBTFUL, doubt.text, "");
    }
    if (run->stopped)
        to.hear(to.context, RT_BAD, "✗ stopped",
                rt_phrase(" in field %s: %s", rt_grouped(run->fields - 1).text, run->stopped).text);
    tell_frames(to, run);
    rt_tell_bound(to, run);
    if (run->found)
        tell_stalls(to, run);
}

static void add_wait(rt_sentence *to, const rt_wait_result *wait)
{
    if (strcmp(wait->kind, "handler") == 0) {
        rt_add(to, "works in the %s handler", wait->on);
        return;
    }
    if (wait->where.inlined_count)
        rt_add(to, "waits in %s, inlined in %s",
               wait->where.inlined[wait->where.inlined_count - 1].function, wait->function);
    else if (wait->where.symbol)
        rt_add(to, "waits in %s", wait->function);
    else
        rt_add(to, "waits at %s", rt_text_of_place(wait->where.place).text);
    rt_add(to, " (%s%s)",
           strcmp(wait->kind, "halt") == 0   ? "halt until "
           : strcmp(wait->kind, "poll") == 0 ? "polls "
                                             : "",
           wait->on);
}

rt_sentence rt_waits_sentence(const rt_run_result *run)
{
    rt_sentence sentence = {""};
    for (size_t i = 0; i < RT_MIN(run->waits.count, WAITS_SHOWN); i++) {
        rt_add(&sentence, "%s", i ? ", " : "");
        add_wait(&sentence, &run->waits.items[i]);
    }
    if (run->waits.count > WAITS_SHOWN)
        rt_add(&sentence, ", and %zu more", run->waits.count - WAITS_SHOWN);
    if (!run->found && !run->stopped)
        rt_add(&sentence, "%sif it has one, name it with --wait", run->waits.count ? "    " : "");
    return sentence;
}
