/* The words for a check's outcomes. */
#include "report/outcomes.h"

#include "analysis/options.h"

#include <ctype.h>
#include <string.h>

rt_sentence rt_outcome_title(const rt_outcome *outcome)
{
    static const char *const demands[] = {[RT_STOPPED_EARLY] = "runs to its end",
                                          [RT_WAIT_UNMET] = "plays its script",
                                          [RT_STALLED] = "never stalls",
                                          [RT_FEW_FRAMES] = "frames cover half the run"};
    rt_sentence title = {""};
    if (outcome->limit)
        rt_add(&title, "%s = %s", outcome->limit->key, outcome->limit->value);
    else
        rt_add(&title, "%s", demands[outcome->failure]);
    return title;
}

static void add_cost(rt_sentence *to, const rt_checked_run *checked, const rt_outcome *outcome)
{
    const rt_run_result *run = checked->run;
    const rt_limit *limit = outcome->limit;
    double percent = outcome->load * 100.0 / RT_FULL_LOAD;
    /* What is over its limit is not rounded onto it. */
    bool is_close = outcome->failure && limit->unit == RT_PERCENT && percent < limit->amount + 0.1;
    rt_add(to, "%.*f%% of budget (%s%s)", is_close ? 2 : 1, percent,
           rt_counted(outcome->measured, "cycle").text, rt_in_lines(run, outcome->measured).text);
    if (limit->kind != RT_LIMIT_P99)
        rt_add(to, " in frame #%u", outcome->frame);
}

static void add_worst(rt_sentence *to, const rt_run_result *run)
{
    const rt_worst_result *worst = run->worst.items;
    if (run->worst.count && worst->culprit)
        rt_add(to, "; the worst frame costs %s, because of %s", rt_load(worst->load).text,
               worst->culprit);
}

static void add_findings(rt_sentence *to, const rt_outcome *outcome)
{
    const rt_finding *first = outcome->finding;
    rt_severity severity = (rt_severity)(outcome->limit->kind - RT_LIMIT_NOTES);
    rt_add(to, "%s", rt_counted(outcome->measured, rt_severity_name(severity)).text);
    if (!first)
        return;
    rt_add(to, "%s %s at ", outcome->measured > 1 ? "; the first is" : ":",
           rt_rule_info_of(first->fault.rule)->name);
    if (first->where.symbol)
        rt_add(to, "%s", first->where.symbol);
    else
        rt_add(to, "%s", rt_text_of_place(first->where.place).text);
    if (first->where.file)
        rt_add(to, " (%s)", rt_source_of(&first->where).text);
}

static void add_pause(rt_sentence *to, const rt_pause *pause)
{
    if (!pause)
        rt_add(to, "no pause");
    else
        rt_add(to, "%s from field %s: %s", rt_counted(pause->fields, "field").text,
               rt_grouped(pause->field).text,
               pause->reason == RT_PAUSE_STALL ? "a load, a hang or a wait that was not recognised"
                                               : rt_pause_words[pause->reason].text);
}

/* A game that drops a field in fewer frames than one in this many is not at a lower rate. */
enum { SLOW_SHARE = 10 };

static void add_measured(rt_sentence *to, const rt_checked_run *checked, const rt_outcome *outcome)
{
    const rt_run_result *run = checked->run;
    rt_limit_kind kind = outcome->limit->kind;
    if (kind == RT_LIMIT_DROPPED)
        rt_add(to, "%s dropped in %s at pace %u", rt_counted(run->dropped, "field").text,
               rt_counted(run->frames, "frame").text, run->pace);
    else if (kind == RT_LIMIT_LATE)
        rt_add(to, "%s late of %s", rt_grouped(run->late).text,
               rt_counted(run->frames, "frame").text);
    else if (kind <= RT_LIMIT_FUNCTION)
        add_cost(to, checked, outcome);
    else if (kind == RT_LIMIT_PAUSE)
        add_pause(to, outcome->pause);
    else
        add_findings(to, outcome);
    if (outcome->failure && kind <= RT_LIMIT_P99 && (run->late || kind != RT_LIMIT_DROPPED))
        add_worst(to, run);
    else if (outcome->failure && kind == RT_LIMIT_DROPPED)
        rt_add(to, ", though none is late%s",
               (uint64_t)run->dropped * SLOW_SHARE >= run->frames
                   ? "; if the game means to run at a lower rate, set `pace`"
                   : ": the loop waited through a field");
}

rt_sentence rt_outcome_reason(const rt_checked_run *checked, const rt_outcome *outcome)
{
    const rt_run_result *run = checked->run;
    rt_sentence reason = {""};
    switch (outcome->failure) {
    case RT_UNKNOWN_FUNCTION:
        rt_add(&reason, "cannot be measured: no function named `%s` ran in a frame",
               outcome->limit->function);
        break;
    case RT_NO_DEVICE:
        rt_add(&reason, "cannot be measured: the %s has no GPU", run->type->title);
        break;
    case RT_NO_LINES:
        rt_add(&reason, "cannot be measured: the %s has no lines; give cycles, or a share",
               run->type->title);
        break;
    case RT_STOPPED_EARLY:
        rt_add(&reason, "it stopped in field %s: %s", rt_grouped(run->fields - 1).text,
               run->stopped);
        break;
    case RT_WAIT_UNMET:
        rt_add(&reason, "the run ended before the script got past `wait until %s`",
               run->unmet_wait);
        break;
    case RT_NO_FRAMES:
        rt_add(&reason, "cannot be measured: no frame wait was found; name it with `wait`");
        break;
    case RT_STALLED:
        add_pause(&reason, outcome->pause);
        rt_add(&reason, "; `max-pause` allows one");
        break;
    case RT_FEW_FRAMES:
        rt_add(&reason,
               "they cover %s of %s; give it input that plays the game, or name its `wait`",
               rt_grouped(outcome->measured).text, rt_counted(run->fields, "field").text);
        break;
    default:
        add_measured(&reason, checked, outcome);
    }
    return reason;
}

/* Double quotes serve the shells of both Unix and Windows. Only Unix's need more. */
static void add_word(rt_sentence *to, const char *word)
{
    bool is_plain = true;
    for (const char *at = word; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-./:+=@", *at);
    if (is_plain || !strpbrk(word, "\"$`\\!")) {
        rt_add(to, is_plain ? " %s" : " \"%s\"", word);
        return;
    }
    rt_add(to, " '");
    for (; *word; word++)
        rt_add(to, *word == '\'' ? "'\\'%c" : "%c", *word);
    rt_add(to, "'");
}

rt_sentence rt_outcome_command(const rt_checked_run *checked, const rt_outcome *outcome)
{
    rt_sentence command = {"rastertime run"};
    rt_options options = checked->scenario->options;
    options.models = checked->run->model->name;
    for (const rt_option *option = rt_known_options; option->name; option++) {
        char number[RT_NUMBER_TEXT];
        const char *value = option->is_output ? NULL : rt_option_value(&options, option, number);
        if (value && (value != options.program || *value == '-'))
            rt_add(&command, " --%s", option->name);
        if (value && option->type != RT_FLAG)
            add_word(&command, value);
    }
    if (outcome->frame != RT_NONE)
        rt_add(&command, " --frame %u", outcome->frame);
    else if (outcome->finding)
        rt_add(&command, " --all");
    return command;
}
