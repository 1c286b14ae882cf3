/* What the exchange formats share. */
#include "report/export.h"

/* A parent comes before its children, so the later of two paths is never above the other. */
static void move(const rt_run_result *run, uint32_t from, uint32_t to, uint32_t cycle,
                 rt_flame_listener *listener, void *context)
{
    const rt_path_result *paths = run->paths.items;
    if (from == to)
        return;
    if (to == RT_NONE || (from != RT_NONE && from > to)) {
        listener(context, from, cycle, false);
        move(run, paths[from].parent, to, cycle, listener, context);
    } else {
        move(run, from, paths[to].parent, cycle, listener, context);
        listener(context, to, cycle, true);
    }
}

void rt_walk_flames(const rt_run_result *run, const rt_frame_detail *detail,
                    rt_flame_listener *listener, void *context)
{
    uint32_t open = RT_NONE;
    for (size_t i = 0; i < detail->slices.count; i++) {
        const rt_slice *slice = &detail->slices.items[i];
        move(run, open, slice->path, slice->start, listener, context);
        open = slice->path;
    }
    move(run, open, RT_NONE, detail->frame.cycles, listener, context);
}

static void escape_json(char character, FILE *out)
{
    if (character == '"' || character == '\\')
        fputc('\\', out);
    fputc(character, out);
}

void rt_write_json_text(const char *text, FILE *out)
{
    fputc('"', out);
    rt_write_escaped(text, escape_json, out);
    fputc('"', out);
}

bool rt_write_export(const rt_result *result, size_t run, rt_export_format format, FILE *out)
{
    static bool (*const writers[])(const rt_result *, const rt_run_result *, FILE *) = {
        [RT_EXPORT_TRACE] = rt_write_trace,
        [RT_EXPORT_SPEEDSCOPE] = rt_write_speedscope,
        [RT_EXPORT_CALLGRIND] = rt_write_callgrind,
        [RT_EXPORT_CSV] = rt_write_csv,
    };
    return writers[format](result, &result->runs.items[run], out) && !ferror(out);
}
