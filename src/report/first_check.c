/* The first rastertime.ini, which `init` writes. */
#include "analysis/options.h"
#include "report/page.h"

#include <string.h>

/* A stall fails the check, so the limit that would allow this run's is offered. */
static void write_first_pause_limit(const rt_run_result *run, FILE *out)
{
    if (run->found && rt_paused_fields(run, RT_PAUSE_STALL))
        fprintf(out,
                "\n# This run stalls, which fails the check. If that is only loading, allow it:\n"
                "# max-pause = %u fields\n",
                rt_longest_pause(run, false)->fields);
    else
        fputs("# max-pause = 2 s\n", out);
}

bool rt_write_first_check(const rt_options *options, const rt_result *result, FILE *out)
{
    const rt_run_result *run = result->runs.items;
    rt_options written = *options;
    written.pace = RT_MAX(run->pace, 1);
    written.models = options->models ? options->models : run->model->name;
    fputs(
        "# `rastertime check` runs each [scenario] on each of its models, and fails if a limit\n"
        "# does. Keys are the long options, and limits. Paths start from this file's folder.\n"
        "# To check real play: rastertime play PROGRAM --record play.txt, and `input = play.txt`.\n"
        "\n[play]\n",
        out);
    for (const rt_option *option = rt_known_options; option->name; option++) {
        char number[RT_NUMBER_TEXT];
        const char *value = option->is_output ? NULL : rt_option_value(&written, option, number);
        if (value)
            fprintf(out, strpbrk(value, "#;") ? "%s = \"%s\"\n" : "%s = %s\n", option->name, value);
    }
    if (!run->found)
        fputs("\n# No frame wait was found, so the check will fail until it is named.\n"
              "# wait = SYMBOL\n",
              out);
    else
        fprintf(out,
                "\n# When this was written: %s dropped, %s late; typical %s, p99 %s, worst %s.\n",
                rt_grouped(run->dropped).text, rt_grouped(run->late).text,
                rt_load(run->load.median).text, rt_load(run->load.p99).text,
                rt_load(run->load.max).text);
    fprintf(out,
            "max-dropped = 0\nmax-late = 0\nmax-errors = 0\n"
            "# max-cost = 90%%\n# max-p99 = %s\n# max-cost.FUNCTION = 5000 cycles\n"
            "# max-warnings = 0\n# allow = RULE in FUNCTION\n",
            rt_has_raster(run->model) ? "120 lines" : "80%");
    if (run->type->device.name)
        fputs("# max-gpu = 90%\n", out);
    write_first_pause_limit(run, out);
    return !ferror(out);
}
