/* The instructions of an atlas: their text, their source, and their cycles in a sample. */
#include "analysis/atlas.h"

#include "analysis/source.h"

#include <string.h>

enum { LINES_ABOUT = 3 };

void rt_enrol_instruction(void *census, const rt_instruction *instruction, bool is_wait)
{
    rt_census *in = census;
    rt_machine *machine = in->measured->run->machine;
    rt_location location = instruction->location;
    char text[RT_INSTRUCTION_TEXT];
    rt_disassemble(machine, location, text);
    uint32_t last = in->latest[location] - 1;
    if (last != RT_NONE) {
        /* The steps so far were of the form that was there before. */
        rt_flush_events(machine->observer);
        const rt_known_instruction *known = in->atlas->instructions.items;
        uint32_t form = last;
        do {
            if (strcmp(known[form].listed.text, text) == 0) {
                in->latest[location] = form + 1;
                return;
            }
            form = known[form].other_form;
        } while (form != last);
    }
    uint32_t index = (uint32_t)in->atlas->instructions.count;
    rt_known_instruction *added = RT_PUSH(in->heap, in->atlas->instructions);
    *added = (rt_known_instruction){location, index, {.is_wait = is_wait}};
    memcpy(added->listed.text, text, sizeof text);
    rt_place_instruction(in->measured, location, &added->listed, in->heap);
    if (last != RT_NONE) {
        added->other_form = in->atlas->instructions.items[last].other_form;
        in->atlas->instructions.items[last].other_form = index;
    }
    in->latest[location] = index + 1;
}

static void count_step(void *census, rt_location location, rt_cycle start, uint32_t cycles)
{
    rt_census *in = census;
    rt_listed_instruction *listed = &in->atlas->instructions.items[in->latest[location] - 1].listed;
    (void)start;
    listed->count++;
    listed->cycles += cycles;
}

/* The sample is the first few fields after each snapshot, which cost nothing to get to. */
static void count_sample(rt_census *in, const rt_run_result *result)
{
    rt_run *run = in->measured->run;
    const rt_machine *machine = run->machine;
    uint32_t parts =
        result->fields > RT_SAMPLED_FIELDS ? (result->fields - 1) / run->interval + 1 : 1;
    rt_cycle share = parts == 1 ? result->cycles
                                : (rt_cycle)((RT_SAMPLED_FIELDS + parts - 1) / parts) *
                                      result->model->cycles_per_field;
    rt_step_filter filter = {0, machine->location_count, .on_first_sight = rt_enrol_instruction,
                             .on_step = count_step, .context = in};
    for (uint32_t part = 0; part < parts; part++) {
        rt_seek(run, part * run->interval);
        rt_cycle from = machine->type->now(machine);
        rt_cycle to = RT_MIN(from + share, result->first_cycle + result->cycles);
        rt_replay_steps(in->measured, (rt_stretch){run->field, from, to, NULL}, &filter);
        in->atlas->sampled_cycles += to - from;
    }
}

static int compare_lines(const void *left, const void *right)
{
    const rt_where *a = left;
    const rt_where *b = right;
    int order = strcmp(a->file, b->file);
    return order ? order : RT_ORDER(a->line, b->line);
}

/* The places are of one file, in order. */
static void add_excerpt(rt_census *in, const rt_where *places, size_t count)
{
    rt_heap *scratch = rt_heap_child(in->measured->heap);
    rt_source source = rt_read_source(in->measured->program->symbols, places->file,
                                      places[count - 1].line, scratch);
    if (source.count) {
        const char **lines = RT_NEW(in->heap, const char *, source.count);
        for (size_t i = 0; i < count; i++)
            for (size_t at = RT_MAX(places[i].line, LINES_ABOUT + 1) - LINES_ABOUT - 1;
                 at < RT_MIN(places[i].line + LINES_ABOUT, source.count); at++)
                lines[at] = lines[at] ? lines[at] : rt_format(in->heap, "%s", source.items[at]);
        *RT_PUSH(in->heap, in->atlas->sources) =
            (rt_source_excerpt){places->file, {lines, source.count, source.count}};
    }
    rt_heap_free(scratch);
}

static void add_sources(rt_census *in)
{
    RT_ARRAY(rt_where) places = {0};
    for (size_t i = 0; i < in->atlas->instructions.count; i++) {
        rt_where where = in->atlas->instructions.items[i].listed.where;
        if (where.file)
            *RT_PUSH(in->measured->heap, places) = where;
        if (where.inlined_count && rt_without_inlining(where).file)
            *RT_PUSH(in->measured->heap, places) = rt_without_inlining(where);
    }
    RT_SORT(places, compare_lines);
    for (size_t first = 0, end = 1; end <= places.count; end++) {
        if (end < places.count && strcmp(places.items[first].file, places.items[end].file) == 0)
            continue;
        add_excerpt(in, &places.items[first], end - first);
        first = end;
    }
}

void rt_finish_census(rt_census *census, const rt_run_result *result)
{
    const rt_measurement *measured = census->measured;
    count_sample(census, result);
    add_sources(census);
    census->atlas->extents = RT_NEW(census->heap, rt_extent, result->functions.count);
    for (size_t i = 0; i < result->functions.count; i++) {
        uint32_t function = result->functions.items[i].number;
        census->atlas->extents[i] = (rt_extent){measured->program->functions.items[function].entry,
                                                rt_function_end(measured, function)};
    }
}
