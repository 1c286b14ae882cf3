/* The rules wild-jump and unhandled-exception: a crash, explained by replay. */
#include "analysis/history.h"

#include <string.h>

static const char *name_of(const rt_where *where, rt_heap *heap)
{
    return where->symbol ? where->symbol
                         : rt_format(heap, "%s", rt_text_of_place(where->place).text);
}

/* The store that the finding names: the suspect, or else the nearest. NULL if there is none. */
static const rt_link *chief_link(const rt_crash *crash)
{
    if (crash->suspect != RT_NONE)
        return &crash->links.items[crash->suspect];
    for (size_t i = 0; i < crash->links.count; i++)
        if (crash->links.items[i].origin <= RT_ORIGIN_CHANGED)
            return &crash->links.items[i];
    return NULL;
}

static void describe_failure(const rt_crash *crash, rt_fault *fault, rt_heap *heap)
{
    const rt_link *link = chief_link(crash);
    if (link)
        rt_describe_fault(fault, "Check that store; --watch lists every writer of an address.",
                          "It raised an exception; what it worked on goes back to what %s stored "
                          "in %s in field %u.",
                          name_of(&link->writer.where, heap), name_of(&link->memory, heap),
                          link->writer.field);
    else
        rt_describe_fault(fault, "Check its address and its operands.", "It raised an exception.");
}

static void describe(const rt_crash *crash, rt_fault *fault, rt_heap *heap)
{
    const rt_link *link = chief_link(crash);
    const char *went =
        crash->has_jump ? rt_format(heap, "It %s to $%04X, and crashed",
                                    crash->is_certain ? "jumped" : "may have gone wrong in jumping",
                                    crash->target.place.address)
                        : "It crashed after this, and no jump is known to have gone wrong";
    if (!link) {
        rt_describe_fault(
            fault,
            crash->has_jump ? "Check the target, and that its code is loaded and its bank selected."
                            : "Look for a missing return, or for calls that never return.",
            "%s.", went);
        return;
    }
    const char *effect = link->role == RT_LINK_CODE   ? "the code there is"
                         : link->role == RT_LINK_BANK ? "the bank there was selected by"
                                                      : "the target goes back to";
    rt_describe_fault(fault, "Check that store; --watch lists every writer of an address.",
                      "%s; %s what %s stored in %s in field %u.", went, effect,
                      name_of(&link->writer.where, heap), name_of(&link->memory, heap),
                      link->writer.field);
}

/* It comes first, for it is what ended the run. */
static void add_finding(const rt_moment *moment, rt_heap *heap, rt_run_result *result)
{
    const rt_crash *crash = result->crash;
    rt_finding finding = {
        .fault = {crash->has_failed ? RT_RULE_UNHANDLED_EXCEPTION : RT_RULE_WILD_JUMP, RT_ERROR,
                  moment->location, .count = 1, .beam = moment->beam},
        .where = crash->last.where,
        .stack = crash->last.stack};
    memcpy(finding.instruction, crash->last.instruction, sizeof finding.instruction);
    (crash->has_failed ? describe_failure : describe)(crash, &finding.fault, heap);
    RT_RESERVE(heap, result->findings, result->findings.count + 1);
    rt_finding *findings = result->findings.items;
    memmove(findings + 1, findings, result->findings.count++ * sizeof finding);
    *findings = finding;
}

void rt_explain_crash(rt_measurement *measured, rt_heap *heap, rt_run_result *result)
{
    if (!result->stopped || strncmp(result->stopped, RT_CRASHED, strlen(RT_CRASHED)) != 0)
        return;
    rt_history history;
    rt_straying straying;
    rt_start_history(&history, measured, result->fields);
    if (rt_find_straying(&history, &straying)) {
        const rt_moment *last = &straying.last.moment;
        rt_crash *crash = result->crash = RT_NEW(heap, rt_crash, 1);
        crash->has_jump = straying.has_jump;
        crash->has_failed = straying.has_failed;
        crash->is_certain = straying.is_certain;
        crash->last = rt_act_of(measured, last, NULL, heap);
        if (crash->has_jump)
            crash->target = rt_variable_where(measured, last->target_location, last->target, heap);
        rt_follow_trail(&history, &straying, heap, crash);
        add_finding(last, heap, result);
    }
    rt_heap_free(history.heap);
}
