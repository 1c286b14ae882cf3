/* speedscope's own format: the whole run as weighted stacks, then some frames call by call. The
 * unit is the cycle. */
#include "report/export.h"

#include <inttypes.h>

/* speedscope's frames are the functions, and then these. */
enum { WAIT, STOLEN, IDLE };

typedef struct writer {
    const rt_run_result *run;
    FILE *out;
    const char *joiner;
} writer;

static size_t frame_of(const rt_run_result *run, uint32_t path)
{
    const rt_path_result *info = &run->paths.items[path];
    return info->kind == RT_PATH_CALL
               ? info->function
               : run->functions.count + (info->kind == RT_PATH_STOLEN ? STOLEN : WAIT);
}

static void write_stack(const rt_run_result *run, uint32_t path, FILE *out)
{
    uint32_t parent = run->paths.items[path].parent;
    if (parent != RT_NONE)
        write_stack(run, parent, out);
    fprintf(out, "%c%zu", parent == RT_NONE ? '[' : ',', frame_of(run, path));
}

/* Each path gives a sample for its cost and one for its idle time, if it has any. */
static void write_samples(const rt_run_result *run, bool as_weights, FILE *out)
{
    const char *joiner = "";
    for (uint32_t i = 0; i < 2 * run->paths.count; i++) {
        const rt_path_result *path = &run->paths.items[i / 2];
        uint64_t weight = i % 2 ? path->idle : path->self - path->idle;
        if (!weight)
            continue;
        fputs(joiner, out);
        joiner = ",";
        if (as_weights) {
            fprintf(out, "%" PRIu64, weight);
            continue;
        }
        write_stack(run, i / 2, out);
        if (i % 2)
            fprintf(out, ",%zu", run->functions.count + IDLE);
        fputc(']', out);
    }
}

static void write_event(void *context, uint32_t path, uint32_t cycle, bool starts)
{
    writer *to = context;
    fprintf(to->out, "%s{\"type\":\"%c\",\"frame\":%zu,\"at\":%u}", to->joiner, starts ? 'O' : 'C',
            frame_of(to->run, path), cycle);
    to->joiner = ",";
}

bool rt_write_speedscope(const rt_result *result, const rt_run_result *run, FILE *out)
{
    fputs("{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
          "\"exporter\":\"rastertime " RT_VERSION "\",\"name\":",
          out);
    rt_write_json_text(result->program, out);
    fputs(",\n\"shared\":{\"frames\":[\n", out);
    for (size_t i = 0; i < run->functions.count; i++) {
        const rt_function_result *function = &run->functions.items[i];
        fputs("{\"name\":", out);
        rt_write_json_text(function->name, out);
        if (function->where.file) {
            fprintf(out, ",\"line\":%u,\"file\":", function->where.line);
            rt_write_json_text(function->where.file, out);
        }
        fputs("},\n", out);
    }
    fprintf(out,
            "{\"name\":\"(wait)\"},{\"name\":\"(stolen)\"},{\"name\":\"(idle)\"}]},\n"
            "\"profiles\":[\n{\"type\":\"sampled\",\"name\":\"Whole run, in cycles\","
            "\"unit\":\"none\",\"startValue\":0,\"endValue\":%" PRIu64 ",\n\"samples\":[",
            run->cycles);
    write_samples(run, false, out);
    fputs("],\n\"weights\":[", out);
    write_samples(run, true, out);
    for (size_t i = 0; i < run->details.count; i++) {
        const rt_frame_detail *detail = &run->details.items[i];
        fprintf(out,
                "]},\n{\"type\":\"evented\",\"name\":\"%s #%u, in cycles\",\"unit\":\"none\","
                "\"startValue\":0,\"endValue\":%u,\"events\":[",
                run->found ? "Frame" : "Field", detail->number, detail->frame.cycles);
        rt_walk_flames(run, detail, write_event, &(writer){run, out, ""});
    }
    fputs("]}]}\n", out);
    return true;
}
