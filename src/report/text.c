/* The summary: one screen, the answer first. */
#include "report/device.h"
#include "report/verdict.h"

enum {
    FUNCTIONS_SHOWN = 8,
    FINDINGS_SHOWN = 5,
    CALLERS_SHOWN = 3,
    INTERRUPTS_SHOWN = 12,
    MESSAGES_SHOWN = 8,
    NAME_COLUMN = 30
};

static void write_callers(const rt_page *on, const char *const *stack, size_t count, size_t most)
{
    for (size_t i = 1; i < count && i <= most; i++)
        fprintf(on->out, "%s%s", i == 1 ? "from " : " ← ", stack[i]);
}

/* Frames */

static void write_trend(const rt_page *on)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    fputs("  ", on->out);
    for (unsigned i = 0; i < RT_TREND_BUCKETS; i++) {
        uint32_t highest = on->run->trend[i];
        if (highest > RT_FULL_LOAD + 1)
            rt_say(on, RT_BAD, "%s", bars[7]);
        else
            fputs(highest ? bars[(highest - 1) * 7 / (RT_FULL_LOAD + 1)] : " ", on->out);
    }
}

static void write_thieves(const rt_page *on)
{
    const rt_run_result *run = on->run;
    const char *joiner = " (";
    for (unsigned thief = 0; thief < RT_MAX_THIEVES; thief++) {
        if (!run->stolen[thief])
            continue;
        fprintf(on->out, "%s%s %s", joiner, run->type->thieves[thief],
                rt_share(run->stolen[thief], run->cycles).text);
        joiner = ", ";
    }
    fputs(*joiner == ',' ? ")" : "", on->out);
}

static void write_pacing(const rt_page *on)
{
    const rt_run_result *run = on->run;
    const char *joiner = "  pace: ";
    for (unsigned pace = 1; run->frames_at_pace[1] < run->frames && pace <= RT_MAX_PACE; pace++) {
        if (!run->frames_at_pace[pace])
            continue;
        fprintf(on->out, "%s%u for %s", joiner, pace,
                rt_counted(run->frames_at_pace[pace], "frame").text);
        joiner = ", ";
    }
    fputs(*joiner == ',' ? "\n" : "", on->out);
    joiner = "  pauses: ";
    for (rt_pause_reason reason = RT_PAUSE_START_UP; reason < RT_PAUSE_REASONS; reason++) {
        uint32_t fields = rt_paused_fields(run, reason);
        if (!fields)
            continue;
        fprintf(on->out, "%s%s %s", joiner, rt_pause_words[reason].text,
                (*joiner == ',' ? rt_grouped(fields) : rt_counted(fields, "field")).text);
        joiner = ", ";
    }
    fputs(*joiner == ',' ? "\n" : "", on->out);
    for (unsigned kind = 0; kind < RT_TIME_KINDS; kind++) {
        fprintf(on->out, "%s%s %s", kind ? " · " : "  time: ", rt_time_words[kind].text,
                rt_share(run->time[kind], run->cycles).text);
        if (kind == RT_TIME_STOLEN)
            write_thieves(on);
    }
    fputc('\n', on->out);
}

/* The profile */

static void write_culprit(const rt_page *on, const rt_worst_result *worst)
{
    fprintf(on->out, "   %s %s%s%s", worst->culprit, worst->is_usual ? "" : "+",
            rt_share(worst->excess, worst->budget).text, worst->is_usual ? ", as usual" : "");
    if (!worst->has_hot_spot && worst->stack.count < 2)
        return;
    rt_use_ink(on, RT_DIM);
    fputs("  (", on->out);
    if (worst->has_hot_spot && worst->hot_spot.file)
        fputs(rt_source_of(&worst->hot_spot).text, on->out);
    else if (worst->has_hot_spot)
        rt_write_place(on, &worst->hot_spot);
    fputs(worst->has_hot_spot && worst->stack.count > 1 ? ", " : "", on->out);
    write_callers(on, worst->stack.items, worst->stack.count, 1);
    fputc(')', on->out);
    rt_use_ink(on, RT_PLAIN);
}

static void write_worst(const rt_page *on)
{
    const rt_run_result *run = on->run;
    rt_say(on, RT_BOLD,
           run->found ? "\nWorst frames         cost   because\n"
                      : "\nBusiest fields       cost   because\n");
    for (size_t i = 0; i < run->worst.count; i++) {
        const rt_worst_result *worst = &run->worst.items[i];
        bool is_late = run->found && worst->load > RT_FULL_LOAD;
        if (i && !is_late && (run->late || i >= 3))
            break;
        fprintf(on->out, "  #%-7u%6.1f s ", worst->frame, rt_seconds(run, worst->cycle));
        rt_use_ink(on, is_late ? RT_BAD : RT_PLAIN);
        fprintf(on->out, "%6s", rt_load(worst->load).text);
        rt_use_ink(on, RT_PLAIN);
        if (worst->culprit)
            write_culprit(on, worst);
        if (worst->device_busy)
            fprintf(on->out, " · %s %s", run->type->device.name,
                    rt_share(worst->device_busy, worst->budget).text);
        fputc('\n', on->out);
    }
    if (run->dropped && !run->late)
        fprintf(
            on->out,
            "  None of these is late. The first to drop a field is #%u, which waits through it.\n",
            run->first_dropping);
}

/* Most time in frames first; then in the result's order. */
static bool comes_before(const rt_function_result *a, const rt_function_result *b)
{
    return a->frame_self > b->frame_self || (a->frame_self == b->frame_self && a < b);
}

static void write_functions(const rt_page *on)
{
    const rt_run_result *run = on->run;
    uint64_t budget = rt_usual_budget(run);
    const rt_function_result *shown[FUNCTIONS_SHOWN + 1];
    size_t count = 0;
    for (size_t i = 0; i < run->functions.count; i++) {
        const rt_function_result *function = &run->functions.items[i];
        size_t place = count;
        for (; place && comes_before(function, shown[place - 1]); place--)
            shown[place] = shown[place - 1];
        shown[place] = function;
        count += count < FUNCTIONS_SHOWN;
    }
    rt_use_ink(on, RT_BOLD);
    fprintf(on->out, "\n%-*s  self  with calls: typical   worst\n", NAME_COLUMN + 2,
            "Where time goes");
    rt_use_ink(on, RT_PLAIN);
    for (size_t i = 0; i < count && shown[i]->frame_self; i++) {
        rt_write_name(on, 0, shown[i]->name, NAME_COLUMN);
        fprintf(on->out, " %9s %20s %7s\n",
                rt_share(shown[i]->frame_self, budget * run->measured).text,
                rt_share(shown[i]->typical, budget).text, rt_share(shown[i]->worst, budget).text);
    }
    if (run->found &&
        (RT_MAX(run->costliest_budget, budget) - RT_MIN(run->costliest_budget, budget)) * 100 >
            budget)
        rt_say(
            on, RT_DIM,
            "  These are of the usual budget. That of #%u, which takes most cycles, is %s of it.\n",
            run->costliest_frame, rt_share(run->costliest_budget, budget).text);
}

static void write_zones(const rt_page *on)
{
    const rt_run_result *run = on->run;
    uint64_t budget = rt_usual_budget(run);
    if (run->zones.count)
        rt_say(on, RT_BOLD, "\n%-*s %9s %20s %7s\n", NAME_COLUMN + 2, "Zones", "entered", "typical",
               "worst");
    for (size_t i = 0; i < run->zones.count; i++) {
        const rt_function_result *zone = &run->functions.items[run->zones.items[i].function];
        fprintf(on->out, "  %-*s %9s %20s %7s", NAME_COLUMN, run->zones.items[i].name,
                rt_grouped(zone->calls).text, rt_share(zone->typical, budget).text,
                rt_share(zone->worst, budget).text);
        if (zone->worst)
            fprintf(on->out, "  #%u", zone->worst_frame);
        fputc('\n', on->out);
    }
}

static void write_sections(const rt_page *on)
{
    const rt_run_result *run = on->run;
    if (run->sections.count)
        rt_say(on, RT_BOLD, "\n%-24s %10s %7s %6s %8s %8s %6s %6s\n", "Sections", "from field",
               "frames", "late", "dropped", "typical", "p99", "worst");
    for (size_t i = 0; i < run->sections.count; i++) {
        const rt_section *section = &run->sections.items[i];
        rt_say(on, section->late || section->dropped ? RT_BAD : RT_PLAIN,
               "  %-22s %10s %7s %6s %8s", section->name, rt_grouped(section->field).text,
               rt_grouped(section->frames).text, rt_grouped(section->late).text,
               rt_grouped(section->dropped).text);
        if (section->worst_frame != RT_NONE)
            fprintf(on->out, " %8s %6s %6s  #%u", rt_load(section->load.median).text,
                    rt_load(section->load.p99).text, rt_load(section->load.max).text,
                    section->worst_frame);
        fputc('\n', on->out);
    }
}

static void write_messages(const rt_page *on)
{
    const rt_run_result *run = on->run;
    size_t shown =
        on->style.all ? run->messages.count : RT_MIN(run->messages.count, MESSAGES_SHOWN);
    if (shown)
        rt_say(on, RT_BOLD, "\nMessages  field  line %15s\n", "cycle");
    for (size_t i = 0; i < shown; i++) {
        const rt_message *message = &run->messages.items[i];
        fprintf(on->out, "%15s %5u %15s  %s\n", rt_grouped(message->beam.field).text,
                message->beam.line, rt_grouped(message->cycle).text, message->text);
    }
    if (shown < run->messages.count)
        fprintf(on->out, "  and %s more; --all lists them\n",
                rt_grouped(run->messages.count - shown).text);
    if (run->unlisted_messages)
        fprintf(on->out, "  Past the limit of %d, %s went unlisted.\n", RT_MAX_MESSAGES,
                rt_counted(run->unlisted_messages, "message").text);
}

/* Interrupts */

static rt_words lines_of(const rt_interrupt_result *row)
{
    rt_words result = {""};
    if (row->line != RT_NONE)
        snprintf(result.text, sizeof result.text, row->line == row->last_line ? "%u" : "%u-%u",
                 row->line, row->last_line);
    return result;
}

/* Those that came in under a hundredth of the fields are left out. */
static void write_interrupts(const rt_page *on)
{
    const rt_run_result *run = on->run;
    size_t shown = 0;
    for (size_t i = 0; i < run->interrupts.count; i++) {
        const rt_interrupt_result *row = &run->interrupts.items[i];
        if (!on->style.all && (row->count < run->fields / 100 || shown == INTERRUPTS_SHOWN))
            continue;
        if (!shown++)
            rt_say(
                on, RT_BOLD,
                "\nInterrupts   line     handler                     count  cycles: latency jitter "
                "   cost   worst\n");
        fprintf(on->out, "  %-10s %-8s %-23s %9s %16s %6s %7s %7s\n", row->source,
                lines_of(row).text, row->handler, rt_grouped(row->count).text,
                rt_grouped(row->latency.median).text,
                rt_grouped(row->latency.p99 - row->latency.min).text,
                rt_grouped(row->cost.median).text, rt_grouped(row->cost.max).text);
    }
    if (shown && shown < run->interrupts.count)
        fprintf(on->out, "  and %zu more; --all lists them\n", run->interrupts.count - shown);
}

/* Findings */

void rt_write_finding(const rt_page *on, const rt_finding *finding)
{
    static const rt_ink inks[] = {
        [RT_NOTE] = RT_DIM, [RT_WARNING] = RT_DOUBTFUL, [RT_ERROR] = RT_BAD};
    const rt_fault *fault = &finding->fault;
    bool has_lines = rt_has_raster(on->run->model);
    fputc('\n', on->out);
    rt_say(on, inks[fault->severity], "%s", rt_severity_name(fault->severity));
    fprintf(on->out, "  %s  ", rt_rule_info_of(fault->rule)->name);
    rt_write_place(on, &finding->where);
    if (finding->where.file)
        fprintf(on->out, " (%s)", rt_source_of(&finding->where).text);
    fprintf(on->out, ", %s, %sin field %s, %s %u\n  %s\n  %s\n",
            fault->count == 1 ? "once" : rt_counted(fault->count, "time").text,
            fault->count == 1 ? "" : "first ", rt_grouped(fault->beam.field).text,
            has_lines ? "line" : "cycle", has_lines ? fault->beam.line : fault->beam.cycle,
            fault->what, fault->cure);
    if (fault->gap.units)
        fprintf(on->out, "  Gap %d, needs %d · units that fail: %s · %s up to %s a frame\n",
                fault->gap.measured, fault->gap.needed, fault->gap.units,
                fault->gap.measured < fault->gap.needed ? "the cure costs" : "to be won:",
                rt_counted(fault->gap.price, "cycle").text);
    rt_use_ink(on, RT_DIM);
    fprintf(on->out, "  `%s`%s", finding->instruction, finding->stack.count > 1 ? ", " : "");
    write_callers(on, finding->stack.items, finding->stack.count,
                  on->style.all ? SIZE_MAX : CALLERS_SHOWN);
    rt_use_ink(on, RT_PLAIN);
    fputc('\n', on->out);
}

/* Each rule gets a turn before any has a second, so that one noisy rule hides no other. */
static void write_findings(const rt_page *on)
{
    const rt_run_result *run = on->run;
    unsigned shown[RT_RULE_COUNT] = {0};
    unsigned folded[RT_ERROR + 1] = {0};
    unsigned all_shown = 0;
    for (size_t i = 0; i < run->findings.count; i++) {
        const rt_fault *fault = &run->findings.items[i].fault;
        unsigned most = fault->severity == RT_ERROR && all_shown < FINDINGS_SHOWN ? 3 : 1;
        if (on->style.all || (fault->severity > RT_NOTE && shown[fault->rule] < most)) {
            rt_write_finding(on, &run->findings.items[i]);
            shown[fault->rule]++;
            all_shown++;
        } else {
            folded[fault->severity]++;
        }
    }
    const char *joiner = "\nNot shown: ";
    for (int severity = RT_ERROR; severity >= RT_NOTE; severity--) {
        if (!folded[severity])
            continue;
        fprintf(on->out, "%s%s", joiner,
                rt_counted(folded[severity], rt_severity_name(severity)).text);
        joiner = ", ";
    }
    fputs(*joiner == ','        ? ". --all lists them.\n"
          : run->findings.count ? ""
                                : "\nNo findings.\n",
          on->out);
    if (run->unlisted_findings)
        fprintf(on->out, "Past the limit of %d findings, %s went unlisted.\n", RT_MAX_FAULTS,
                rt_counted(run->unlisted_findings, "fault").text);
}

static void write_models(const rt_page *on, const rt_result *result)
{
    rt_use_ink(on, RT_BOLD);
    fprintf(on->out, "%-16s %9s %7s %8s %8s %6s %6s %7s\n", "Model", "frames", "late", "dropped",
            "typical", "p99", "worst", "errors");
    for (size_t i = 0; i < result->runs.count; i++) {
        const rt_run_result *run = &result->runs.items[i];
        size_t errors = 0;
        while (errors < run->findings.count &&
               run->findings.items[errors].fault.severity == RT_ERROR)
            errors++;
        rt_use_ink(on, run->late || run->dropped || run->stopped ? RT_BAD : RT_PLAIN);
        fprintf(on->out, "  %-14s %9s %7s %8s %8s %6s %6s %7zu%s\n", run->model->name,
                rt_grouped(run->frames).text, rt_grouped(run->late).text,
                rt_grouped(run->dropped).text, rt_load(run->load.median).text,
                rt_load(run->load.p99).text, rt_load(run->load.max).text, errors,
                run->stopped                            ? "  stopped"
                : !run->found                           ? "  by field"
                : rt_paused_fields(run, RT_PAUSE_STALL) ? "  stalled"
                                                        : "");
        rt_use_ink(on, RT_PLAIN);
    }
    fputc('\n', on->out);
}

/* False if none was asked for. */
static bool write_closer_looks(const rt_page *on)
{
    const rt_run_result *run = on->run;
    size_t frames = 0;
    for (; frames < run->details.count && run->details.items[frames].was_asked_for; frames++)
        rt_write_frame(on, &run->details.items[frames]);
    for (size_t i = 0; i < run->listings.count; i++)
        rt_write_listing(on, &run->listings.items[i]);
    for (size_t i = 0; i < run->watched.count; i++)
        rt_write_watched(on, &run->watched.items[i]);
    return frames || run->listings.count || run->watched.count;
}

bool rt_write_text(const rt_result *result, rt_text_style style, FILE *out)
{
    if (result->runs.count > 1)
        write_models(&(rt_page){out, style, NULL}, result);
    for (size_t i = 0; i < result->runs.count; i++) {
        rt_page on = {out, style, &result->runs.items[i]};
        fputs(i ? "\n\n" : "", out);
        rt_tell_heading(rt_terminal(&on), result, on.run);
        fputc('\n', out);
        rt_tell_verdict(rt_terminal(&on), on.run);
        if (write_closer_looks(&on))
            continue;
        write_trend(&on);
        fprintf(out, "    %s\n", rt_waits_sentence(on.run).text);
        write_pacing(&on);
        write_sections(&on);
        write_worst(&on);
        write_zones(&on);
        rt_write_device(&on);
        write_functions(&on);
        rt_write_counts(&on);
        write_interrupts(&on);
        write_messages(&on);
        write_findings(&on);
        if (on.run->crash)
            rt_write_crash(&on, on.run->crash);
    }
    return !ferror(out);
}

bool rt_write_rules(FILE *out)
{
    for (rt_rule rule = 0; rule < RT_RULE_COUNT; rule++) {
        const rt_rule_info *info = rt_rule_info_of(rule);
        fprintf(out, "%s\n  %s\n  %s\n", info->name, info->meaning, info->severities);
    }
    return !ferror(out);
}
