/* Profiles a program with the library, prints its summary, and writes its report.
 *
 *   cc profile.c $(pkg-config --cflags --libs rastertime) -o profile
 *   ./profile game.gb report.html */
#include <rastertime/rastertime.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: profile PROGRAM REPORT.html\n", stderr);
        return 2;
    }
    rt_options options = {.program = argv[1], .input = "auto", .seconds = 10};
    options.outputs.html = argv[2];

    rt_error error;
    rt_result *result = rt_profile(&options, &error);
    if (!result || !rt_save_outputs(result, &options.outputs, &error)) {
        fprintf(stderr, "%s\n", error.message);
        rt_result_free(result);
        return 2;
    }
    rt_write_text(result, (rt_text_style){.colour = rt_is_terminal(stdout)}, stdout);

    int status = 0;
    for (size_t run = 0; run < rt_result_runs(result); run++)
        status = rt_result_stopped(result, run) ? 3 : status;
    rt_result_free(result);
    return status;
}
