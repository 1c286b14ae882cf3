/* Choosing the leader, and telling when it skips its work. */
#include "analysis/leader.h"

#include "analysis/judge.h"
#include "core/percentile.h"

enum {
    CHOICE_FIELDS = 32, /* that a choice looks at; it stands for half of them */
    MOST_KINDS = 32,
    HABIT_FRAMES = 4, /* a path that so many in a row have run is part of the work */
};

typedef struct rt_habit {
    uint32_t last_frame, frames; /* the latest that ran it, and how many in a row had */
    uint32_t cycles;             /* in that one */
} rt_habit;

typedef struct kind {
    uint32_t source, line;
    uint64_t cycles;
} kind;

static bool is_of(const rt_span *span, uint32_t source, uint32_t line)
{
    return span->ends == RT_AT_HANDLER && span->source == source &&
           (line == RT_NONE || span->line == line);
}

static const rt_span *end_of_view(const rt_timeline *timeline, const rt_span *span)
{
    const rt_span *end = span;
    while (end < timeline->spans.items + timeline->spans.count && end->wait == span->wait &&
           end->field < span->field + CHOICE_FIELDS)
        end++;
    return end;
}

static kind busiest_kind(const rt_leader *leader, unsigned usual_source, const rt_span *first,
                         const rt_span *end)
{
    kind kinds[MOST_KINDS];
    size_t count = 0;
    uint64_t by_source[RT_MAX_SOURCES] = {0};
    for (const rt_span *span = first; span < end; span++) {
        size_t i = 0;
        while (i < count && (kinds[i].source != span->source || kinds[i].line != span->line))
            i++;
        by_source[span->source] += span->handler_cycles;
        if (i == count && span->handler_cycles && count < MOST_KINDS)
            kinds[count++] = (kind){span->source, span->line, 0};
        if (i < count)
            kinds[i].cycles += span->handler_cycles;
    }
    kind best = {first->source, RT_NONE, 0};
    for (unsigned source = 0; source < RT_MAX_SOURCES; source++)
        best.source = by_source[source] > by_source[best.source] ? source : best.source;
    /* The source that has done most in the whole wait leads for as long as it does a fair part. */
    best.source = by_source[usual_source] * 8 > by_source[best.source] ? usual_source : best.source;
    for (size_t i = 0; i < count; i++) {
        /* The leader keeps its place against one that is only a little busier. */
        kinds[i].cycles += kinds[i].line == leader->line ? kinds[i].cycles / 2 : 0;
        best = kinds[i].source == best.source && kinds[i].cycles > best.cycles ? kinds[i] : best;
    }
    /* Work that is spread over many lines, or moves among them, has no line. */
    best.line = best.cycles * 4 < by_source[best.source] ? RT_NONE : best.line;
    return best;
}

static void choose(rt_leader *leader, const rt_timeline *timeline, const rt_span *first)
{
    const rt_span *end = end_of_view(timeline, first);
    kind best =
        busiest_kind(leader, rt_busiest_source(rt_wait_number(timeline, first->wait)), first, end);
    uint32_t costs[CHOICE_FIELDS];
    size_t count = 0;
    for (const rt_span *span = first; span < end && count < CHOICE_FIELDS; span++)
        if (is_of(span, best.source, best.line) && span->on_time)
            costs[count++] = span->handler_cycles;
    if (leader->wait != first->wait || leader->source != best.source || leader->line != best.line)
        leader->last_cost = 0;
    leader->wait = first->wait;
    leader->choose_at = first->field + CHOICE_FIELDS / 2;
    leader->source = best.source;
    leader->line = best.line;
    leader->typical = rt_percentile(costs, count, 50);
}

/* The charges of the run that starts as `span` ends. */
static size_t charges_of_run(const rt_timeline *timeline, const rt_span *span)
{
    size_t count = 0;
    for (const rt_span *next = span + 1; next < timeline->spans.items + timeline->spans.count;
         next++) {
        count += next->charge_count;
        if (next->end >= span->end + span->handler_cycles)
            break;
    }
    return count;
}

/* Of the cycles that the last frame spent on its habits, whether this run leaves out a quarter. */
static bool breaks_habits(const rt_leader *leader, const rt_paths *paths, const rt_charge *charges,
                          size_t count)
{
    uint64_t usual = 0;
    uint64_t left_out = 0;
    for (size_t path = 0; path < leader->habits.count; path++) {
        const rt_habit *habit = &leader->habits.items[path];
        if (habit->last_frame != leader->frames ||
            habit->frames < RT_MIN(leader->frames, HABIT_FRAMES) ||
            paths->list.items[path].kind != RT_PATH_CALL)
            continue;
        size_t i = 0;
        while (i < count && charges[i].path != path)
            i++;
        usual += habit->cycles;
        left_out += i == count ? habit->cycles : 0;
    }
    return left_out * 4 > usual;
}

static void note_habits(rt_leader *leader, const rt_timeline *timeline, const rt_paths *paths,
                        const rt_charge *charges, size_t count)
{
    leader->frames++;
    while (leader->habits.count < paths->list.count)
        *RT_PUSH(timeline->heap, leader->habits) = (rt_habit){0};
    for (const rt_charge *charge = charges; charge < charges + count; charge++) {
        rt_habit *habit = &leader->habits.items[charge->path];
        if (!paths->list.items[charge->path].in_handler)
            continue;
        if (habit->last_frame != leader->frames)
            *habit = (rt_habit){leader->frames,
                                habit->last_frame + 1 == leader->frames ? habit->frames + 1 : 1, 0};
        habit->cycles += charge->cycles;
    }
}

bool rt_leads_frame(rt_leader *leader, const rt_timeline *timeline, const rt_paths *paths,
                    const rt_model *model, const rt_span *span, const rt_charge *next)
{
    if (leader->wait != span->wait || span->field >= leader->choose_at)
        choose(leader, timeline, span);
    if (!is_of(span, leader->source, leader->line))
        return false;
    size_t count = charges_of_run(timeline, span);
    bool was_long = !span->on_time ||
                    leader->last_cost >
                        RT_MAX(leader->typical + leader->typical / 4, model->cycles_per_field / 2);
    if (span->handler_cycles && was_long && !leader->skipped &&
        (span->handler_cycles < leader->typical / 2 || breaks_habits(leader, paths, next, count))) {
        leader->skipped = true;
        return false;
    }
    note_habits(leader, timeline, paths, next, count);
    leader->last_cost = span->handler_cycles;
    leader->skipped = false;
    return true;
}
