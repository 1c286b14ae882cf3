/* A check for CI: as JUnit XML, and as Markdown. */
#include "report/outcomes.h"
#include "report/page.h"
#include "report/verdict.h"

#include <string.h>

/* JUnit: a suite for each run, and a case for each limit. */

static void escape_xml(char character, FILE *out)
{
    fprintf(out, strchr("<>&\"'", character) ? "&#%d;" : "%c", character);
}

static void write_attribute(const char *name, const char *value, const char *suffix, FILE *out)
{
    fprintf(out, " %s=\"", name);
    rt_write_escaped(value, escape_xml, out);
    fprintf(out, "%s%s\"", suffix ? "." : "", suffix ? suffix : "");
}

static void write_properties(const rt_run_result *run, FILE *out)
{
    const struct {
        const char *name;
        uint32_t value;
    } properties[] = {{"fields", run->fields},      {"frames", run->frames},
                      {"late", run->late},          {"dropped", run->dropped},
                      {"median", run->cost.median}, {"p99", run->cost.p99},
                      {"max", run->cost.max}};
    fputs("  <properties>\n", out);
    for (size_t i = 0; i < (run->found ? RT_COUNT(properties) : 1); i++)
        fprintf(out, "   <property name=\"%s\" value=\"%u\"/>\n", properties[i].name,
                properties[i].value);
    if (run->symbol_mismatch) {
        fputs("   <property name=\"symbol_mismatch\"", out);
        write_attribute("value", run->symbol_mismatch, NULL, out);
        fputs("/>\n", out);
    }
    fputs("  </properties>\n", out);
}

static void hear_as_xml(void *out, rt_ink ink, const char *head, const char *rest)
{
    (void)ink;
    fputs("  <system-err>", out);
    rt_write_escaped(head, escape_xml, out);
    rt_write_escaped(rest, escape_xml, out);
    fputs("</system-err>\n", out);
}

static void write_suite(const rt_checked_run *checked, FILE *out)
{
    const char *model = checked->run->model->name;
    fputs(" <testsuite", out);
    write_attribute("name", checked->scenario->name, model, out);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"0\">\n",
            checked->outcomes.count, checked->failures);
    write_properties(checked->run, out);
    for (size_t i = 0; i < checked->outcomes.count; i++) {
        const rt_outcome *outcome = &checked->outcomes.items[i];
        fputs("  <testcase", out);
        write_attribute("classname", checked->scenario->name, model, out);
        write_attribute("name", rt_outcome_title(outcome).text, NULL, out);
        if (!outcome->failure) {
            fputs("/>\n", out);
            continue;
        }
        fputs("><failure", out);
        write_attribute("message", rt_outcome_reason(checked, outcome).text, NULL, out);
        fputc('>', out);
        rt_write_escaped(rt_outcome_command(checked, outcome).text, escape_xml, out);
        fputs("</failure></testcase>\n", out);
    }
    rt_tell_symbols((rt_audience){hear_as_xml, out}, checked->run);
    fputs(" </testsuite>\n", out);
}

bool rt_write_junit(const rt_check *check, FILE *out)
{
    size_t tests = 0;
    size_t failures = 0;
    for (size_t i = 0; i < check->runs.count; i++) {
        tests += check->runs.items[i].outcomes.count;
        failures += check->runs.items[i].failures;
    }
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuites name=\"rastertime\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
            tests, failures);
    for (size_t i = 0; i < check->runs.count; i++)
        write_suite(&check->runs.items[i], out);
    fputs("</testsuites>\n", out);
    return !ferror(out);
}

/* Markdown */

static void escape_markdown(char character, FILE *out)
{
    fprintf(out, strchr("\\`*_[]<>|&~$#!@", character) ? "\\%c" : "%c", character);
}

static void write_row(const rt_checked_run *checked, FILE *out)
{
    const rt_run_result *run = checked->run;
    fprintf(out, "| %s | ", checked->failures ? "✗" : "✓");
    rt_write_escaped(checked->scenario->name, escape_markdown, out);
    fprintf(out, " | %s | %s | %s | %s |", run->model->name, rt_grouped(run->frames).text,
            rt_grouped(run->late).text, rt_grouped(run->dropped).text);
    const uint32_t loads[] = {run->load.median, run->load.p99, run->load.max};
    for (size_t i = 0; i < RT_COUNT(loads); i++) {
        fputc(' ', out);
        rt_write_escaped(run->found ? rt_load(loads[i]).text : "", escape_markdown, out);
        fputs(" |", out);
    }
    fputc('\n', out);
}

static void hear_as_markdown(void *out, rt_ink ink, const char *head, const char *rest)
{
    (void)ink;
    fputc('\n', out);
    rt_write_escaped(head, escape_markdown, out);
    rt_write_escaped(rest, escape_markdown, out);
    fputc('\n', out);
}

/* The command is an indented code block, which nothing in it can end. */
static void write_details(const rt_checked_run *checked, FILE *out)
{
    fputs("\n### ", out);
    rt_write_escaped(checked->scenario->name, escape_markdown, out);
    fprintf(out, " (%s)\n", checked->run->model->name);
    rt_tell_symbols((rt_audience){hear_as_markdown, out}, checked->run);
    for (size_t i = 0; i < checked->outcomes.count; i++) {
        const rt_outcome *outcome = &checked->outcomes.items[i];
        if (!outcome->failure)
            continue;
        fputs("\n✗ **", out);
        rt_write_escaped(rt_outcome_title(outcome).text, escape_markdown, out);
        fputs("**: ", out);
        rt_write_escaped(rt_outcome_reason(checked, outcome).text, escape_markdown, out);
        fputs("\n\n    ", out);
        fputs(rt_outcome_command(checked, outcome).text, out);
        fputc('\n', out);
    }
}

bool rt_write_markdown(const rt_check *check, FILE *out)
{
    rt_words runs = rt_counted(check->runs.count, "run");
    if (check->failed_runs)
        fprintf(out, "## ✗ Rastertime: %zu of %s failed\n\n", check->failed_runs, runs.text);
    else
        fprintf(out, "## ✓ Rastertime: %s passed\n\n", runs.text);
    fputs("| | Scenario | Model | Frames | Late | Dropped | Typical | p99 | Worst |\n"
          "|---|---|---|--:|--:|--:|--:|--:|--:|\n",
          out);
    for (size_t i = 0; i < check->runs.count; i++)
        write_row(&check->runs.items[i], out);
    for (size_t i = 0; i < check->runs.count; i++)
        if (check->runs.items[i].failures || check->runs.items[i].run->symbol_mismatch)
            write_details(&check->runs.items[i], out);
    return !ferror(out);
}
