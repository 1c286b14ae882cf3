/* The page of a result, a check or a comparison: its code, and then its data. */
#include "report/html.h"

#include "report/json_values.h"
#include "report/outcomes.h"

#include <stdlib.h>
#include <string.h>

/* Words */

static void keep_line(void *context, rt_ink ink, const char *head, const char *rest)
{
    static const char *const inks[] = {
        [RT_PLAIN] = "plain", [RT_BOLD] = "bold",         [RT_DIM] = "dim",
        [RT_GOOD] = "good",   [RT_DOUBTFUL] = "doubtful", [RT_BAD] = "bad"};
    json_t **lines = context;
    *lines = rt_json_append(*lines, json_pack("{ss so so}", "ink", inks[ink], "head",
                                              rt_json_text(head), "rest", rt_json_text(rest)));
}

/* One that gathers what it hears in a new array. */
static rt_audience gatherer(json_t **lines)
{
    *lines = json_array();
    return (rt_audience){keep_line, (void *)lines};
}

static json_t *words_json(const rt_word *words, size_t count)
{
    json_t *texts = json_object();
    for (size_t i = 0; i < count; i++)
        if (words[i].key)
            texts = rt_json_merge(texts, json_pack("{ss}", words[i].key, words[i].text));
    return texts;
}

/* Runs */

static json_t *run_json(rt_packer *to, const rt_result *result, const rt_run_result *run,
                        const char *label)
{
    json_t *lines = NULL;
    rt_audience page = gatherer(&lines);
    rt_tell_heading(page, result, run);
    rt_tell_verdict(page, run);
    return rt_json_merge(json_pack("{so so so so}", "label", rt_json_text(label), "verdict", lines,
                                   "waits", rt_json_text(rt_waits_sentence(run).text), "result",
                                   rt_run_json(result, run)),
                         rt_pack_run(to, run));
}

static json_t *result_json(rt_packer *to, const void *subject)
{
    const rt_result *result = subject;
    json_t *runs = json_array();
    for (size_t i = 0; i < result->runs.count; i++) {
        const rt_run_result *run = &result->runs.items[i];
        runs = rt_json_append(runs, run_json(to, result, run, run->model->name));
    }
    return json_pack("{so so}", "title", rt_json_text(result->program), "runs", runs);
}

/* Checks */

static json_t *outcomes_json(const rt_checked_run *checked)
{
    json_t *outcomes = json_array();
    for (size_t i = 0; i < checked->outcomes.count; i++) {
        const rt_outcome *outcome = &checked->outcomes.items[i];
        const rt_finding *finding = outcome->finding;
        outcomes = rt_json_append(
            outcomes,
            json_pack("{sb so so so so}", "passed", !outcome->failure, "title",
                      rt_json_text(rt_outcome_title(outcome).text), "reason",
                      rt_json_text(rt_outcome_reason(checked, outcome).text), "frame",
                      rt_json_optional(finding ? RT_NONE : outcome->frame), "finding",
                      rt_json_optional(finding ? (uint32_t)(finding - checked->run->findings.items)
                                               : RT_NONE)));
    }
    return outcomes;
}

static json_t *check_json(rt_packer *to, const void *subject)
{
    const rt_check *check = subject;
    json_t *runs = json_array();
    for (size_t i = 0; i < check->runs.count; i++) {
        const rt_checked_run *checked = &check->runs.items[i];
        rt_sentence label =
            rt_phrase("%s (%s)", checked->scenario->name, checked->run->model->name);
        runs = rt_json_append(runs,
                              rt_json_merge(run_json(to, checked->result, checked->run, label.text),
                                            json_pack("{so}", "outcomes", outcomes_json(checked))));
    }
    json_t *lines = NULL;
    rt_tell_check(gatherer(&lines), check);
    return json_pack("{so so so}", "title",
                     rt_json_text(rt_phrase("%s", rt_base_name(check->options.path)).text), "runs",
                     runs, "check", lines);
}

/* Comparisons */

static json_t *change_json(const void *item)
{
    const rt_change *change = item;
    json_t *sides = json_array();
    for (unsigned side = 0; side < RT_SIDES; side++)
        sides = rt_json_append(sides, change->ran[side]
                                          ? json_pack("{sf sI}", "cycles", change->cycles[side],
                                                      "worst", I(change->worst[side]))
                                          : json_null());
    return json_pack("{so so so}", "name", rt_json_text(change->name), "caller",
                     rt_json_text(change->caller), "sides", sides);
}

static json_t *only_json(const void *item)
{
    return rt_finding_json(*(const rt_finding *const *)item);
}

static json_t *pair_json(const rt_comparison *comparison, const rt_run_comparison *pair)
{
    json_t *lines = NULL;
    rt_audience page = gatherer(&lines);
    rt_tell_pair(page, comparison, pair);
    rt_tell_regressions(page, comparison, pair);
    rt_tell_doubts(page, comparison, pair);
    json_t *figures = json_array();
    for (unsigned i = 0; i < RT_FIGURES; i++)
        if (rt_shows_figure(pair, i))
            figures = rt_json_append(
                figures, json_pack("{ss sb s[II]}", "name", rt_figure_name(pair, i), "is_cost",
                                   i >= RT_FIGURE_TYPICAL, "sides", I(pair->figures[i][RT_BEFORE]),
                                   I(pair->figures[i][RT_AFTER])));
    return json_pack("{so sb s[II] so so so so}", "verdict", lines, "has_lines",
                     rt_has_raster(pair->runs[RT_AFTER]->model), "budgets",
                     I(rt_usual_budget(pair->runs[RT_BEFORE])),
                     I(rt_usual_budget(pair->runs[RT_AFTER])), "figures", figures, "changes",
                     RT_JSON_ARRAY(pair->changes, change_json), "gone",
                     RT_JSON_ARRAY(pair->only[RT_BEFORE], only_json), "added",
                     RT_JSON_ARRAY(pair->only[RT_AFTER], only_json));
}

/* A side that was read from a JSON result has no frames to show. */
static json_t *comparison_json(rt_packer *to, const void *subject)
{
    static const char *const sides[] = {[RT_BEFORE] = "before", [RT_AFTER] = "after"};
    const rt_comparison *comparison = subject;
    json_t *runs = json_array();
    json_t *pairs = json_array();
    for (size_t i = 0; i < comparison->runs.count; i++) {
        const rt_run_comparison *pair = &comparison->runs.items[i];
        json_t *shown = pair_json(comparison, pair);
        for (unsigned side = 0; side < RT_SIDES; side++) {
            const rt_run_result *run = pair->runs[side];
            uint32_t index = run->atlas ? (uint32_t)json_array_size(runs) : RT_NONE;
            rt_sentence label = rt_phrase("%s (%s)", sides[side], run->model->name);
            shown = rt_json_merge(shown, json_pack("{so}", sides[side], rt_json_optional(index)));
            if (run->atlas)
                runs =
                    rt_json_append(runs, run_json(to, comparison->results[side], run, label.text));
        }
        pairs = rt_json_append(pairs, shown);
    }
    rt_sentence title = rt_phrase("%s → %s", comparison->results[RT_BEFORE]->program,
                                  comparison->results[RT_AFTER]->program);
    return json_pack("{so so so}", "title", rt_json_text(title.text), "runs", runs, "pairs", pairs);
}

/* The page */

typedef struct writer {
    rt_packer packer;
    json_t *(*describe)(rt_packer *to, const void *subject);
    const void *subject;
    char *text; /* of the JSON. It is not from the heap, for jansson must not be jumped out of */
    size_t length, room;
} writer;

static int keep_text(const char *text, size_t size, void *context)
{
    writer *page = context;
    if (page->length + size >= page->room) {
        page->room = 2 * (page->length + size) + 1;
        char *larger = realloc(page->text, page->room);
        if (!larger)
            return -1;
        page->text = larger;
    }
    memcpy(&page->text[page->length], text, size);
    page->length += size;
    return 0;
}

/* The last part is the JSON that tells of all the others. */
static bool write_data(void *context, rt_error *error)
{
    writer *page = context;
    (void)error;
    json_t *report = rt_json_merge(page->describe(&page->packer, page->subject),
                                   json_pack("{ss so so}", "version", RT_VERSION, "times",
                                             words_json(rt_time_words, RT_TIME_KINDS), "pauses",
                                             words_json(rt_pause_words, RT_PAUSE_REASONS)));
    json_t *part = rt_json_write(report, true, keep_text, page)
                       ? rt_pack_bytes(&page->packer, page->text, page->length)
                       : NULL;
    json_decref(part);
    return part != NULL;
}

static bool write_page(json_t *(*describe)(rt_packer *to, const void *subject), const void *subject,
                       FILE *out)
{
    writer page = {{rt_heap_new(), out, .parts = 0}, describe, .subject = subject};
    rt_error error;
    fwrite(rt_page_code, 1, rt_page_code_size, out);
    bool written = rt_heap_guard(page.packer.heap, write_data, &page, &error);
    rt_heap_free(page.packer.heap);
    free(page.text);
    return written && !ferror(out);
}

bool rt_write_html(const rt_result *result, FILE *out)
{
    return result->runs.items->atlas && write_page(result_json, result, out);
}

bool rt_write_check_html(const rt_check *check, FILE *out)
{
    return write_page(check_json, check, out);
}

bool rt_write_comparison_html(const rt_comparison *comparison, FILE *out)
{
    return write_page(comparison_json, comparison, out);
}
