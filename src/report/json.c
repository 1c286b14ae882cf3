/* A result as JSON. docs/result.schema.json describes it. */
#include "report/json.h"

#include "report/device.h"
#include "report/json_values.h"
#include "report/page.h"

static json_t *inlined_json(const rt_where *where)
{
    json_t *chain = where->inlined_count ? json_array() : NULL;
    for (uint32_t i = 0; i < where->inlined_count; i++) {
        const rt_inlining *call = &where->inlined[i];
        json_array_append_new(chain,
                              json_pack("{so so so}", "function", rt_json_text(call->function),
                                        "file", rt_json_text(call->file), "line",
                                        call->file ? json_integer(call->line) : json_null()));
    }
    return chain;
}

json_t *rt_where_json(const rt_where *where)
{
    return json_pack(
        "{sI sI so so so so*}", "bank", I(where->place.bank), "address", I(where->place.address),
        "symbol", rt_json_text(where->symbol), "file", rt_json_text(where->file), "line",
        where->file ? json_integer(where->line) : json_null(), "inlined", inlined_json(where));
}

json_t *rt_percent_json(uint32_t load)
{
    return json_real(load * 100.0 / RT_FULL_LOAD);
}

static json_t *cycles(uint32_t count)
{
    return json_integer(count);
}

static json_t *spread_json(const rt_spread *spread, json_t *(*convert)(uint32_t))
{
    return json_pack("{so so so so}", "min", convert(spread->min), "median",
                     convert(spread->median), "p99", convert(spread->p99), "max",
                     convert(spread->max));
}

json_t *rt_cycles_json(const rt_spread *spread)
{
    return spread_json(spread, cycles);
}

json_t *rt_percents_json(const rt_spread *spread)
{
    return spread_json(spread, rt_percent_json);
}

static json_t *wait_json(const void *item)
{
    const rt_wait_result *wait = item;
    return rt_json_merge(json_pack("{so ss so sI}", "function", rt_json_text(wait->function),
                                   "kind", wait->kind, "on", rt_json_text(wait->on), "frames",
                                   I(wait->frames)),
                         rt_where_json(&wait->where));
}

static json_t *pause_json(const void *item)
{
    const rt_pause *pause = item;
    return json_pack("{sI sI ss so*}", "field", I(pause->field), "fields", I(pause->fields),
                     "reason", rt_pause_words[pause->reason].key, "busiest",
                     pause->busiest ? rt_json_text(pause->busiest) : NULL);
}

static json_t *worst_json(const void *item)
{
    const rt_worst_result *worst = item;
    return json_pack(
        "{sI sI sI so sI so sI sb so so}", "frame", I(worst->frame), "field", I(worst->field),
        "cost", I(worst->cost), "percent", rt_percent_json(worst->load), "pace", I(worst->pace),
        "culprit", rt_json_text(worst->culprit), "excess", I(worst->excess), "usual",
        worst->is_usual, "stack", RT_JSON_ARRAY(worst->stack, rt_json_name), "hot_spot",
        worst->has_hot_spot ? rt_where_json(&worst->hot_spot) : json_null());
}

static json_t *function_json(const void *item)
{
    const rt_function_result *function = item;
    return rt_json_merge(json_pack("{so sI sI sI sI sI sI}", "name", rt_json_text(function->name),
                                   "calls", I(function->calls), "self", I(function->self), "total",
                                   I(function->total), "idle", I(function->idle), "typical",
                                   I(function->typical), "worst", I(function->worst)),
                         rt_where_json(&function->where));
}

static json_t *functions_json(const rt_run_result *run)
{
    json_t *functions = json_array();
    for (size_t i = 0; i < run->functions.count; i++) {
        const rt_function_result *function = &run->functions.items[i];
        json_t *item = function_json(function);
        if (rt_count_kinds(run->type))
            item = rt_json_merge(
                item, json_pack("{so}", "counts", rt_function_counts_json(run, function)));
        functions = rt_json_append(functions, item);
    }
    return functions;
}

static json_t *zones_json(const rt_run_result *run)
{
    json_t *zones = json_array();
    for (size_t i = 0; i < run->zones.count; i++) {
        const rt_zone *zone = &run->zones.items[i];
        const rt_function_result *function = &run->functions.items[zone->function];
        zones = rt_json_append(
            zones, json_pack("{so sI sI sI sI so}", "name", rt_json_text(zone->name), "function",
                             I(zone->function), "entered", I(function->calls), "typical",
                             I(function->typical), "worst", I(function->worst), "worst_frame",
                             rt_json_optional(function->worst ? function->worst_frame : RT_NONE)));
    }
    return zones;
}

static json_t *refresh_json(const rt_run_result *run)
{
    if (!run->model->has_own_period || !run->found)
        return json_null();
    return json_pack("{sf sf sf}", "set", rt_hertz(run, run->model->cycles_per_field), "median",
                     rt_hertz(run, run->length.median), "lowest", rt_hertz(run, run->length.max));
}

static json_t *path_json(const void *item)
{
    const rt_path_result *path = item;
    return json_pack("{so sI ss sI sI sI sI ss*}", "parent", rt_json_optional(path->parent),
                     "function", I(path->function), "kind", rt_path_kind_keys[path->kind], "calls",
                     I(path->calls), "self", I(path->self), "idle", I(path->idle), "frame_self",
                     I(path->frame_self), "name", path->thief);
}

json_t *rt_finding_json(const void *item)
{
    const rt_finding *finding = item;
    const rt_fault *fault = &finding->fault;
    json_t *head = json_pack("{ss ss ss?}", "rule", rt_rule_info_of(fault->rule)->name, "severity",
                             rt_severity_name(fault->severity), "cause", fault->cause);
    json_t *tail = json_pack(
        "{ss sI sI sI s{sI sI} so ss ss}", "instruction", finding->instruction, "count",
        I(fault->count), "lesser_count", I(fault->lesser_count), "field", I(fault->beam.field),
        "beam", "line", I(fault->beam.line), "cycle", I(fault->beam.cycle), "stack",
        RT_JSON_ARRAY(finding->stack, rt_json_name), "what", fault->what, "cure", fault->cure);
    const rt_gap *gap = &fault->gap;
    if (gap->units)
        tail = rt_json_merge(tail, json_pack("{s{sI sI ss sI}}", "gap", "measured",
                                             I(gap->measured), "needed", I(gap->needed), "units",
                                             gap->units, "price", I(gap->price)));
    return rt_json_merge(rt_json_merge(head, rt_where_json(&finding->where)), tail);
}

static json_t *interrupt_json(const void *item)
{
    const rt_interrupt_result *row = item;
    bool has_line = row->line != RT_NONE;
    return json_pack("{ss so so so sI so sI so}", "source", row->source, "line",
                     has_line ? json_integer(row->line) : json_null(), "last_line",
                     has_line ? json_integer(row->last_line) : json_null(), "handler",
                     rt_json_text(row->handler), "count", I(row->count), "latency",
                     spread_json(&row->latency, cycles), "jitter",
                     I(row->latency.p99 - row->latency.min), "cost",
                     spread_json(&row->cost, cycles));
}

static json_t *stolen_json(const rt_run_result *run)
{
    json_t *stolen = json_object();
    for (unsigned thief = 0; thief < RT_MAX_THIEVES && run->type->thieves[thief]; thief++)
        stolen = rt_json_merge(stolen,
                               json_pack("{sI}", run->type->thieves[thief], I(run->stolen[thief])));
    return stolen;
}

static json_t *time_json(const rt_run_result *run)
{
    json_t *time = json_object();
    for (unsigned kind = 0; kind < RT_TIME_KINDS; kind++)
        time = rt_json_merge(time, json_pack("{sI}", rt_time_words[kind].key, I(run->time[kind])));
    return time;
}

static json_t *pacing_json(const rt_run_result *run)
{
    json_t *paces = json_array();
    for (unsigned pace = 1; pace <= RT_MAX_PACE; pace++)
        if (run->frames_at_pace[pace])
            paces = rt_json_append(paces, json_pack("{sI sI}", "pace", I(pace), "frames",
                                                    I(run->frames_at_pace[pace])));
    return json_pack("{sb sI so so}", "found", run->found, "pace", I(RT_MAX(run->pace, 1)), "paces",
                     paces, "waits", RT_JSON_ARRAY(run->waits, wait_json));
}

static json_t *costs_json(const rt_spread *cost, const rt_spread *load)
{
    return json_pack("{so so}", "cost", spread_json(cost, cycles), "percent",
                     rt_percents_json(load));
}

/* Where no frames were found, no figure of a field's passes for a frame's. */
static json_t *frames_json(const rt_run_result *run)
{
    static const rt_spread none = {0};
    json_t *counts = json_pack("{sI sI sI}", "count", I(run->frames), "late", I(run->late),
                               "dropped", I(run->dropped));
    json_t *costs = costs_json(&run->cost, &run->load);
    json_t *worst = RT_JSON_ARRAY(run->worst, worst_json);
    if (run->found)
        return json_pack("{so so sn}", "frames", rt_json_merge(counts, costs), "worst", worst,
                         "by_field");
    return json_pack("{so s[] so}", "frames", rt_json_merge(counts, costs_json(&none, &none)),
                     "worst", "by_field", rt_json_merge(costs, json_pack("{so}", "worst", worst)));
}

static json_t *section_json(const void *item)
{
    const rt_section *section = item;
    return rt_json_merge(json_pack("{so sI sI sI sI sI so}", "name", rt_json_text(section->name),
                                   "field", I(section->field), "fields", I(section->fields),
                                   "count", I(section->frames), "late", I(section->late), "dropped",
                                   I(section->dropped), "worst_frame",
                                   rt_json_optional(section->worst_frame)),
                         costs_json(&section->cost, &section->load));
}

static json_t *message_json(const void *item)
{
    const rt_message *message = item;
    return json_pack("{sI sI sI so}", "cycle", I(message->cycle), "field", I(message->beam.field),
                     "line", I(message->beam.line), "text", rt_json_text(message->text));
}

static json_t *fingerprint_json(const void *item)
{
    const rt_fingerprint *fingerprint = item;
    return json_pack("{sI sI}", "frame", I(fingerprint->frame), "picture", I(fingerprint->picture));
}

json_t *rt_node_json(const void *item)
{
    const rt_node *node = item;
    return json_pack("{sI sI sI sI sI sI}", "path", I(node->path), "calls", I(node->calls), "self",
                     I(node->self), "cost", I(node->cost), "idle", I(node->idle), "typical",
                     I(node->typical));
}

static json_t *details_json(const rt_run_result *run)
{
    json_t *details = json_array();
    for (size_t i = 0; i < run->details.count && run->details.items[i].was_asked_for; i++) {
        const rt_frame_detail *detail = &run->details.items[i];
        const rt_frame *frame = &detail->frame;
        details = rt_json_append(
            details, json_pack("{sI so sI sI sI sI so}", "frame", I(detail->number), "device",
                               rt_frame_device_json(run, detail), "field", I(frame->field),
                               "cycles", I(frame->cycles), "cost", I(frame->cost), "line",
                               I(detail->beam / run->model->cycles_per_line), "paths",
                               RT_JSON_LONG_ARRAY(detail->nodes, rt_node_json)));
    }
    return details;
}

json_t *rt_instruction_json(const void *item)
{
    const rt_listed_instruction *listed = item;
    return rt_json_merge(json_pack("{ss sb sI sI}", "instruction", listed->text, "wait",
                                   listed->is_wait, "count", I(listed->count), "cycles",
                                   I(listed->cycles)),
                         rt_where_json(&listed->where));
}

static json_t *listed_inlining_json(const void *item)
{
    const rt_listed_inlining *row = item;
    return json_pack("{so sI sI}", "name", rt_json_text(row->name), "self", I(row->self), "total",
                     I(row->total));
}

static json_t *listing_json(const void *item)
{
    const rt_listing *listing = item;
    return json_pack("{sI sI so so so}", "function", I(listing->function), "calls",
                     I(listing->whole_calls), "call", spread_json(&listing->call, cycles),
                     "instructions", RT_JSON_LONG_ARRAY(listing->instructions, rt_instruction_json),
                     "inlined", RT_JSON_ARRAY(listing->inlined, listed_inlining_json));
}

static json_t *play_json(const rt_result *result, const rt_run_result *run)
{
    return json_pack("{so so so so so sI so so so}", "save", rt_json_text(result->save), "state",
                     rt_json_text(result->state), "unmet_wait", rt_json_text(run->unmet_wait),
                     "sections", RT_JSON_ARRAY(run->sections, section_json), "messages",
                     RT_JSON_LONG_ARRAY(run->messages, message_json), "unlisted_messages",
                     I(run->unlisted_messages), "fingerprints",
                     RT_JSON_ARRAY(run->fingerprints, fingerprint_json), "frame_details",
                     details_json(run), "listings", RT_JSON_ARRAY(run->listings, listing_json));
}

json_t *rt_run_json(const rt_result *result, const rt_run_result *run)
{
    json_t *head = json_pack(
        "{so ss ss ss ss so so sI sI sI sI so so sI so so}", "program",
        rt_json_text(result->program), "machine", run->type->name, "model", run->model->name,
        "timing", run->type->timing, "firmware", result->firmware, "input",
        rt_json_text(result->input), "symbols", RT_JSON_ARRAY(result->symbol_files, rt_json_name),
        "clock_hz", I(run->model->clock_hz), "fields", I(run->fields), "cycles", I(run->cycles),
        "cycles_per_field", I(run->model->cycles_per_field), "stopped", rt_json_text(run->stopped),
        "time", time_json(run), "halted", I(run->halted), "pacing", pacing_json(run), "pauses",
        RT_JSON_LONG_ARRAY(run->pauses, pause_json));
    json_t *tail =
        json_pack("{so so so so so so so so sI}", "device", rt_device_json(run), "refresh",
                  refresh_json(run), "counts", rt_counts_json(run), "stolen", stolen_json(run),
                  "interrupts", RT_JSON_ARRAY(run->interrupts, interrupt_json), "functions",
                  functions_json(run), "paths", RT_JSON_LONG_ARRAY(run->paths, path_json),
                  "findings", RT_JSON_ARRAY(run->findings, rt_finding_json), "unlisted_findings",
                  I(run->unlisted_findings));
    tail = rt_json_merge(tail, json_pack("{so sb so}", "zones", zones_json(run), "partial",
                                         run->is_partial, "symbol_mismatch",
                                         rt_json_text(run->symbol_mismatch)));
    return rt_json_merge(rt_json_merge(rt_json_merge(head, frames_json(run)), tail),
                         rt_json_merge(play_json(result, run), rt_replays_json(run)));
}

static int put_in_file(const char *text, size_t size, void *out)
{
    return fwrite(text, 1, size, out) == size ? 0 : -1;
}

bool rt_write_json(const rt_result *result, FILE *out)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < result->runs.count; i++)
        runs = rt_json_append(runs, rt_run_json(result, &result->runs.items[i]));
    json_t *whole = json_pack("{si so}", "format", RT_JSON_FORMAT, "runs", runs);
    return rt_json_write(whole, false, put_in_file, out) && fputc('\n', out) != EOF;
}
