/* The device's track, in words and as JSON. */
#include "report/device.h"

#include "report/json_values.h"

enum { NAME_COLUMN = 30 };

const char *const rt_bound_keys[RT_BOUNDS] = {"processor", "device", "neither"};

static rt_words bound_name(const rt_run_result *run, rt_bound bound)
{
    rt_words words;
    const char *name = run->type->device.name;
    if (bound == RT_BOUND_NEITHER)
        snprintf(words.text, sizeof words.text, "bound by neither processor nor %s", name);
    else
        snprintf(words.text, sizeof words.text, "%s-bound",
                 bound == RT_BOUND_DEVICE ? name : "processor");
    return words;
}

void rt_tell_bound(rt_audience to, const rt_run_result *run)
{
    const rt_device_result *device = &run->device;
    if (!device->busy.max)
        return;
    uint32_t judged = 0;
    for (rt_bound bound = 0; bound < RT_BOUNDS; bound++)
        judged += device->judged[bound];
    rt_sentence head = rt_phrase("  %s", bound_name(run, device->bound).text);
    if (device->judged[device->bound] < judged)
        rt_add(&head, " in %s of", rt_grouped(device->judged[device->bound]).text);
    else if (device->judges_slow)
        rt_add(&head, " in");
    if (device->judges_slow || device->judged[device->bound] < judged)
        rt_add(&head, " %s",
               rt_counted(judged, device->judges_slow ? "slow frame"
                                  : run->found        ? "frame"
                                                      : "field")
                   .text);
    rt_sentence rest =
        rt_phrase("    typically %s %s · processor %s of %s", run->type->device.name,
                  rt_load(device->judged_load).text, rt_load(device->judged_processor_load).text,
                  run->found ? "budget" : "a field");
    if (device->judges_slow && device->bound == RT_BOUND_NEITHER)
        rt_add(&rest, ": the rest goes in waits");
    else if (device->judges_slow &&
             RT_MAX(device->judged_load, device->judged_processor_load) <= RT_FULL_LOAD)
        rt_add(&rest, ": each would fit, if they did not take turns");
    to.hear(to.context, device->judges_slow ? RT_DOUBTFUL : RT_BOLD, head.text, rest.text);
}

void rt_tell_bounds(rt_audience to, const rt_run_result *before, const rt_run_result *after)
{
    if (!before->device.busy.max && !after->device.busy.max)
        return;
    rt_words first = bound_name(before, before->device.bound);
    rt_sentence line = before->device.bound == after->device.bound
                           ? rt_phrase("Both are %s.", first.text)
                           : rt_phrase("It was %s, and is now %s.", first.text,
                                       bound_name(after, after->device.bound).text);
    to.hear(to.context, RT_PLAIN, line.text, "");
}

void rt_write_device(const rt_page *on)
{
    const rt_run_result *run = on->run;
    const rt_device_result *device = &run->device;
    if (!device->busy.max)
        return;
    uint64_t budget = rt_usual_budget(run);
    rt_say(on, RT_BOLD,
           "\n%-*s typical: count    pixels    time    most: count    pixels    time\n",
           NAME_COLUMN + 2,
           rt_phrase("%s work a %s", run->type->device.name, run->found ? "frame" : "field").text);
    for (unsigned kind = 0; kind < rt_work_kinds(run->type); kind++) {
        const rt_work_result *work = &device->kinds[kind];
        if (work->count.max || work->cycles.max)
            fprintf(on->out, "  %-*s %14s %9s %7s %14s %9s %7s\n", NAME_COLUMN,
                    run->type->device.kinds[kind].text, rt_grouped(work->count.median).text,
                    rt_grouped(work->pixels.median).text,
                    rt_share(work->cycles.median, budget).text, rt_grouped(work->count.max).text,
                    rt_grouped(work->pixels.max).text, rt_share(work->cycles.max, budget).text);
    }
    fprintf(on->out, "  %-*s %32s %32s\n", NAME_COLUMN, "busy in all",
            rt_load(device->load.median).text, rt_load(device->load.max).text);
}

void rt_write_frame_device(const rt_page *on, const rt_frame_detail *detail)
{
    const rt_run_result *run = on->run;
    const rt_frame *frame = &detail->frame;
    if (!run->type->device.name)
        return;
    uint64_t budget = rt_budget_of(run->model, frame);
    rt_say(on, RT_BOLD, "\n  %s", bound_name(run, rt_bound_of(run->model, frame)).text);
    fprintf(on->out, ": %s %s%s · processor %s", run->type->device.name,
            rt_share(frame->device_busy, budget).text, rt_in_lines(run, frame->device_busy).text,
            rt_share(rt_processor_cycles(frame), budget).text);
    for (unsigned kind = 0; kind < rt_work_kinds(run->type); kind++) {
        const rt_work *work = &detail->work.of[kind];
        if (work->count || work->cycles)
            fprintf(on->out, "\n    %-*s %7s %16s %5s", NAME_COLUMN - 10,
                    run->type->device.kinds[kind].text, rt_grouped(work->count).text,
                    rt_counted(work->pixels, "pixel").text, rt_share(work->cycles, budget).text);
    }
}

json_t *rt_device_json(const rt_run_result *run)
{
    const rt_device_result *device = &run->device;
    if (!run->type->device.name)
        return json_null();
    json_t *judged = json_pack("{sb so so}", "slow", device->judges_slow, "percent",
                               rt_percent_json(device->judged_load), "processor_percent",
                               rt_percent_json(device->judged_processor_load));
    for (rt_bound bound = 0; bound < RT_BOUNDS; bound++)
        judged = rt_json_merge(judged,
                               json_pack("{sI}", rt_bound_keys[bound], I(device->judged[bound])));
    json_t *kinds = json_object();
    for (unsigned kind = 0; kind < rt_work_kinds(run->type); kind++) {
        const rt_work_result *work = &device->kinds[kind];
        kinds = rt_json_merge(kinds, json_pack("{s{so so so}}", run->type->device.kinds[kind].key,
                                               "count", rt_cycles_json(&work->count), "pixels",
                                               rt_cycles_json(&work->pixels), "cycles",
                                               rt_cycles_json(&work->cycles)));
    }
    return json_pack("{ss ss so so so so so}", "name", run->type->device.name, "bound",
                     rt_bound_keys[device->bound], "judged", judged, "busy",
                     rt_cycles_json(&device->busy), "percent", rt_percents_json(&device->load),
                     "processor_percent", rt_percents_json(&device->processor_load), "kinds",
                     kinds);
}

json_t *rt_frame_device_json(const rt_run_result *run, const rt_frame_detail *detail)
{
    if (!run->type->device.name)
        return json_null();
    json_t *kinds = json_object();
    for (unsigned kind = 0; kind < rt_work_kinds(run->type); kind++) {
        const rt_work *work = &detail->work.of[kind];
        kinds = rt_json_merge(kinds, json_pack("{s{sI sI sI}}", run->type->device.kinds[kind].key,
                                               "count", I(work->count), "pixels", I(work->pixels),
                                               "cycles", I(work->cycles)));
    }
    return json_pack("{ss sI so}", "bound", rt_bound_keys[rt_bound_of(run->model, &detail->frame)],
                     "busy", I(detail->frame.device_busy), "kinds", kinds);
}
