/* The summary: one screen, the answer first. */
#include "report/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    FUNCTIONS_SHOWN = 8,
    WAITS_SHOWN = 2,
    FINDINGS_SHOWN = 5,
    CALLERS_SHOWN = 3,
    INTERRUPTS_SHOWN = 12,
    NAME_COLUMN = 30
};

typedef enum ink { PLAIN, BOLD, DIM, GOOD, DOUBTFUL, BAD } ink;

typedef struct page {
    FILE *out;
    rt_text_style style;
    const rt_run_result *run;
} page;

static void use(const page *on, ink colour)
{
    static const char *const codes[] = {"0", "1", "2", "1;32", "1;33", "1;31"};
    if (on->style.colour)
        fprintf(on->out, "\033[%sm", codes[colour]);
}

static void say(const page *on, ink colour, const char *words)
{
    use(on, colour);
    fputs(words, on->out);
    use(on, PLAIN);
}

typedef struct figure {
    char text[48];
} figure;

/* With commas between the thousands, whatever the locale. */
static figure grouped(uint64_t number)
{
    figure result = {""};
    if (number >= 1000)
        result = grouped(number / 1000);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, length ? ",%03u" : "%u",
             (unsigned)(number % 1000));
    return result;
}

static figure counted(uint64_t number, const char *noun)
{
    figure result = grouped(number);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s%s", noun,
             number == 1 ? "" : "s");
    return result;
}

/* To the nearest percent, but never rounded onto 0 or 100. */
static figure share(uint64_t part, uint64_t whole)
{
    figure result;
    uint64_t percent = whole ? (part * 100 + whole / 2) / whole : 0;
    if (percent == 100 && part != whole)
        percent = part > whole ? 101 : 99;
    if (part && !percent)
        snprintf(result.text, sizeof result.text, "<1%%");
    else
        snprintf(result.text, sizeof result.text, "%" PRIu64 "%%", percent);
    return result;
}

static figure load(uint32_t value)
{
    return share(value, RT_FULL_LOAD);
}

static double seconds(const rt_run_result *run, rt_cycle cycles)
{
    return (double)cycles / run->model->clock_hz;
}

static void write_place(const page *on, const rt_where *where)
{
    if (where->symbol)
        fputs(where->symbol, on->out);
    else
        fprintf(on->out, "%02X:%04X", where->place.bank, where->place.address);
}

static void write_callers(const page *on, const char *const *stack, size_t count, size_t most)
{
    for (size_t i = 1; i < count && i <= most; i++)
        fprintf(on->out, "%s%s", i == 1 ? "from " : " ← ", stack[i]);
}

/* The verdict */

static void write_heading(const page *on, const rt_result *result)
{
    const rt_run_result *run = on->run;
    say(on, BOLD, result->program);
    fprintf(on->out, " · %s (%s) · %s, %.1f s · %s%s · %s timing · firmware: %s\n\n",
            run->type->title, run->model->name, counted(run->fields, "field").text,
            seconds(run, run->cycles), result->input ? "input " : "no input",
            result->input ? result->input : "", run->type->timing, result->firmware);
    if (run->stopped) {
        say(on, BAD, "✗ stopped");
        fprintf(on->out, " in field %s: %s\n", grouped(run->fields - 1).text, run->stopped);
    }
}

static void write_stalls(const page *on)
{
    const rt_pause *longest = NULL;
    unsigned count = 0;
    for (size_t i = 0; i < on->run->pauses.count; i++) {
        const rt_pause *pause = &on->run->pauses.items[i];
        if (pause->reason != RT_PAUSE_STALL)
            continue;
        count++;
        longest = longest && longest->fields >= pause->fields ? longest : pause;
    }
    if (!longest)
        return;
    use(on, BAD);
    fprintf(on->out, "✗ %s", counted(count, "stall").text);
    use(on, PLAIN);
    fprintf(on->out, ": %s%s with no frame wait, from field %s\n",
            count > 1 ? "the longest is " : "", counted(longest->fields, "field").text,
            grouped(longest->field).text);
}

static void write_verdict(const page *on)
{
    const rt_run_result *run = on->run;
    figure frames = counted(run->frames, "frame");
    bool is_partial = run->stopped || rt_paused_fields(run, RT_PAUSE_STALL);
    use(on, !run->found ? DOUBTFUL : run->dropped || run->late ? BAD : is_partial ? PLAIN : GOOD);
    if (!run->found)
        fputs("? no frame wait found, so this profile is by field", on->out);
    else if (run->dropped)
        fprintf(on->out, "✗ %s dropped in %s", counted(run->dropped, "field").text, frames.text);
    else if (run->late)
        fprintf(on->out, "✗ %s late of %s, none dropped", grouped(run->late).text, frames.text);
    else
        fprintf(on->out, "%s %s, none late or dropped", is_partial ? "·" : "✓", frames.text);
    if (run->dropped)
        fprintf(on->out, ", %s late", run->late ? grouped(run->late).text : "none");
    use(on, PLAIN);
    fprintf(on->out, "    typical %s · p99 %s · worst %s of %s\n", load(run->load.median).text,
            load(run->load.p99).text, load(run->load.max).text, run->found ? "budget" : "a field");
    if (run->found)
        write_stalls(on);
}

static void write_trend(const page *on)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    fputs("  ", on->out);
    for (unsigned i = 0; i < RT_TREND_BUCKETS; i++) {
        uint32_t highest = on->run->trend[i];
        if (highest > RT_FULL_LOAD + 1)
            say(on, BAD, bars[7]);
        else
            fputs(highest ? bars[(highest - 1) * 7 / (RT_FULL_LOAD + 1)] : " ", on->out);
    }
}

static void write_waits(const page *on)
{
    const rt_run_result *run = on->run;
    for (size_t i = 0; i < RT_MIN(run->waits.count, WAITS_SHOWN); i++) {
        const rt_wait_result *wait = &run->waits.items[i];
        fputs(i ? ", " : "    ", on->out);
        if (strcmp(wait->kind, "handler") == 0) {
            fprintf(on->out, "works in the %s handler", wait->on);
            continue;
        }
        fputs(wait->where.symbol ? "waits in " : "waits at ", on->out);
        if (wait->where.symbol)
            fputs(wait->function, on->out);
        else
            write_place(on, &wait->where);
        fprintf(on->out, " (%s%s)",
                strcmp(wait->kind, "halt") == 0   ? "halt until "
                : strcmp(wait->kind, "poll") == 0 ? "polls "
                                                  : "",
                wait->on);
    }
    if (run->waits.count > WAITS_SHOWN)
        fprintf(on->out, ", and %zu more", run->waits.count - WAITS_SHOWN);
    fputs(run->found ? "\n" : "    if it has one, name it with --wait\n", on->out);
}

static void write_thieves(const page *on)
{
    const rt_run_result *run = on->run;
    const char *joiner = " (";
    for (unsigned thief = 0; thief < RT_MAX_THIEVES; thief++) {
        if (!run->stolen[thief])
            continue;
        fprintf(on->out, "%s%s %s", joiner, run->type->thieves[thief],
                share(run->stolen[thief], run->cycles).text);
        joiner = ", ";
    }
    fputs(*joiner == ',' ? ")" : "", on->out);
}

static void write_pacing(const page *on)
{
    const rt_run_result *run = on->run;
    const char *joiner = "  pace: ";
    for (unsigned pace = 1; run->frames_at_pace[1] < run->frames && pace <= RT_MAX_PACE; pace++) {
        if (!run->frames_at_pace[pace])
            continue;
        fprintf(on->out, "%s%u for %s", joiner, pace,
                counted(run->frames_at_pace[pace], "frame").text);
        joiner = ", ";
    }
    fputs(*joiner == ',' ? "\n" : "", on->out);
    joiner = "  pauses: ";
    for (rt_pause_reason reason = RT_PAUSE_START_UP; reason < RT_PAUSE_REASONS; reason++) {
        uint32_t fields = rt_paused_fields(run, reason);
        if (!fields)
            continue;
        fprintf(on->out, "%s%s %s", joiner, rt_pause_words[reason].text,
                (*joiner == ',' ? grouped(fields) : counted(fields, "field")).text);
        joiner = ", ";
    }
    fputs(*joiner == ',' ? "\n" : "", on->out);
    for (unsigned kind = 0; kind < RT_TIME_KINDS; kind++) {
        fprintf(on->out, "%s%s %s", kind ? " · " : "  time: ", rt_time_words[kind].text,
                share(run->time[kind], run->cycles).text);
        if (kind == RT_TIME_STOLEN)
            write_thieves(on);
    }
    fputc('\n', on->out);
}

/* The profile */

static void write_culprit(const page *on, const rt_worst_result *worst)
{
    uint64_t budget = (uint64_t)worst->pace * on->run->model->cycles_per_field;
    fprintf(on->out, "   %s %s%s%s", worst->culprit, worst->is_usual ? "" : "+",
            share(worst->excess, budget).text, worst->is_usual ? ", as usual" : "");
    if (!worst->has_hot_spot && worst->stack.count < 2)
        return;
    use(on, DIM);
    fputs("  (", on->out);
    if (worst->has_hot_spot && worst->hot_spot.file)
        fprintf(on->out, "%s:%u", worst->hot_spot.file, worst->hot_spot.line);
    else if (worst->has_hot_spot)
        write_place(on, &worst->hot_spot);
    fputs(worst->has_hot_spot && worst->stack.count > 1 ? ", " : "", on->out);
    write_callers(on, worst->stack.items, worst->stack.count, 1);
    fputc(')', on->out);
    use(on, PLAIN);
}

static void write_worst(const page *on)
{
    const rt_run_result *run = on->run;
    say(on, BOLD,
        run->found ? "\nWorst frames         cost   because\n"
                   : "\nBusiest fields       cost   because\n");
    for (size_t i = 0; i < run->worst.count; i++) {
        const rt_worst_result *worst = &run->worst.items[i];
        bool is_late = run->found && worst->load > RT_FULL_LOAD;
        if (i && !is_late && (run->late || i >= 3))
            break;
        fprintf(on->out, "  #%-7u%6.1f s ", worst->frame, seconds(run, worst->cycle));
        use(on, is_late ? BAD : PLAIN);
        fprintf(on->out, "%6s", load(worst->load).text);
        use(on, PLAIN);
        if (worst->culprit)
            write_culprit(on, worst);
        fputc('\n', on->out);
    }
}

/* Most time in frames first; then in the result's order. */
static bool comes_before(const rt_function_result *a, const rt_function_result *b)
{
    return a->frame_self > b->frame_self || (a->frame_self == b->frame_self && a < b);
}

static void write_functions(const page *on)
{
    const rt_run_result *run = on->run;
    uint64_t budget = (uint64_t)RT_MAX(run->pace, 1) * run->model->cycles_per_field;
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
    use(on, BOLD);
    fprintf(on->out, "\n%-*s  self  with calls: typical   worst\n", NAME_COLUMN + 2,
            "Where time goes");
    use(on, PLAIN);
    for (size_t i = 0; i < count && shown[i]->frame_self; i++)
        fprintf(on->out, "  %-*s %9s %20s %7s\n", NAME_COLUMN, shown[i]->name,
                share(shown[i]->frame_self, budget * run->measured).text,
                share(shown[i]->typical, budget).text, share(shown[i]->worst, budget).text);
}

/* Interrupts */

static figure lines_of(const rt_interrupt_result *row)
{
    figure result = {""};
    if (row->line != RT_NONE)
        snprintf(result.text, sizeof result.text, row->line == row->last_line ? "%u" : "%u-%u",
                 row->line, row->last_line);
    return result;
}

/* Those that came in under a hundredth of the fields are left out. */
static void write_interrupts(const page *on)
{
    const rt_run_result *run = on->run;
    size_t shown = 0;
    for (size_t i = 0; i < run->interrupts.count; i++) {
        const rt_interrupt_result *row = &run->interrupts.items[i];
        if (!on->style.all && (row->count < run->fields / 100 || shown == INTERRUPTS_SHOWN))
            continue;
        if (!shown++)
            say(on, BOLD,
                "\nInterrupts   line     handler                     count  cycles: latency jitter "
                "   cost   worst\n");
        fprintf(on->out, "  %-10s %-8s %-23s %9s %16s %6s %7s %7s\n", row->source,
                lines_of(row).text, row->handler, grouped(row->count).text,
                grouped(row->latency.median).text,
                grouped(row->latency.p99 - row->latency.min).text, grouped(row->cost.median).text,
                grouped(row->cost.max).text);
    }
    if (shown && shown < run->interrupts.count)
        fprintf(on->out, "  and %zu more; --all lists them\n", run->interrupts.count - shown);
}

/* Findings */

static void write_finding(const page *on, const rt_finding *finding)
{
    static const ink inks[] = {[RT_NOTE] = DIM, [RT_WARNING] = DOUBTFUL, [RT_ERROR] = BAD};
    const rt_fault *fault = &finding->fault;
    fputc('\n', on->out);
    say(on, inks[fault->severity], rt_severity_name(fault->severity));
    fprintf(on->out, "  %s  ", rt_rule_info_of(fault->rule)->name);
    write_place(on, &finding->where);
    if (finding->where.file)
        fprintf(on->out, " (%s:%u)", finding->where.file, finding->where.line);
    fprintf(on->out, ", %s, %sin field %s, line %u\n  %s\n  %s\n",
            fault->count == 1 ? "once" : counted(fault->count, "time").text,
            fault->count == 1 ? "" : "first ", grouped(fault->beam.field).text, fault->beam.line,
            fault->what, fault->cure);
    use(on, DIM);
    fprintf(on->out, "  `%s`%s", finding->instruction, finding->stack.count > 1 ? ", " : "");
    write_callers(on, finding->stack.items, finding->stack.count,
                  on->style.all ? SIZE_MAX : CALLERS_SHOWN);
    use(on, PLAIN);
    fputc('\n', on->out);
}

/* Each rule gets a turn before any has a second, so that one noisy rule hides no other. */
static void write_findings(const page *on)
{
    const rt_run_result *run = on->run;
    unsigned shown[RT_RULE_COUNT] = {0};
    unsigned folded[RT_ERROR + 1] = {0};
    unsigned all_shown = 0;
    for (size_t i = 0; i < run->findings.count; i++) {
        const rt_fault *fault = &run->findings.items[i].fault;
        unsigned most = fault->severity == RT_ERROR && all_shown < FINDINGS_SHOWN ? 3 : 1;
        if (on->style.all || (fault->severity > RT_NOTE && shown[fault->rule] < most)) {
            write_finding(on, &run->findings.items[i]);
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
                counted(folded[severity], rt_severity_name(severity)).text);
        joiner = ", ";
    }
    fputs(*joiner == ','        ? ". --all lists them.\n"
          : run->findings.count ? ""
                                : "\nNo findings.\n",
          on->out);
    if (run->unlisted_findings)
        fprintf(on->out, "Past the limit of %d findings, %s went unlisted.\n", RT_MAX_FAULTS,
                counted(run->unlisted_findings, "fault").text);
}

static void write_models(const page *on, const rt_result *result)
{
    use(on, BOLD);
    fprintf(on->out, "%-12s %9s %7s %8s %8s %6s %6s %7s\n", "Model", "frames", "late", "dropped",
            "typical", "p99", "worst", "errors");
    for (size_t i = 0; i < result->runs.count; i++) {
        const rt_run_result *run = &result->runs.items[i];
        size_t errors = 0;
        while (errors < run->findings.count &&
               run->findings.items[errors].fault.severity == RT_ERROR)
            errors++;
        use(on, run->late || run->dropped || run->stopped ? BAD : PLAIN);
        fprintf(on->out, "  %-10s %9s %7s %8s %8s %6s %6s %7zu%s\n", run->model->name,
                grouped(run->frames).text, grouped(run->late).text, grouped(run->dropped).text,
                load(run->load.median).text, load(run->load.p99).text, load(run->load.max).text,
                errors,
                run->stopped                            ? "  stopped"
                : !run->found                           ? "  by field"
                : rt_paused_fields(run, RT_PAUSE_STALL) ? "  stalled"
                                                        : "");
        use(on, PLAIN);
    }
    fputc('\n', on->out);
}

bool rt_write_text(const rt_result *result, rt_text_style style, FILE *out)
{
    if (result->runs.count > 1)
        write_models(&(page){out, style, NULL}, result);
    for (size_t i = 0; i < result->runs.count; i++) {
        page on = {out, style, &result->runs.items[i]};
        fputs(i ? "\n\n" : "", out);
        write_heading(&on, result);
        write_verdict(&on);
        write_trend(&on);
        write_waits(&on);
        write_pacing(&on);
        write_worst(&on);
        write_functions(&on);
        write_interrupts(&on);
        write_findings(&on);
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
