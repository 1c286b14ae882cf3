/* Runs one line of VICE-testprogs' list: `../FOLDER/,PROGRAM,exitcode|screenshot,CYCLES,OPTIONS`.
 */
#include "suites.h"

#include "machines/c64/c64.h"
#include "run/firmware.h"
#include "run/run.h"

#include <stdlib.h>
#include <string.h>

typedef struct job {
    rt_heap *heap;
    const test_file *file;
    const char *folder, *program, *options;
    uint64_t cycles;
    rt_run *run;
} job;

static const char *next_field(job *test, const char **rest)
{
    int length = (int)strcspn(*rest, ",");
    const char *field = rt_format(test->heap, "%.*s", length, *rest);
    *rest += length + ((*rest)[length] != 0);
    return field;
}

static bool has_option(const job *test, const char *option)
{
    return strstr(test->options, rt_format(test->heap, ",%s,", option));
}

static bool start(job *test, rt_error *why)
{
    const char *model = has_option(test, "vicii-ntsc")                                 ? "ntsc"
                        : has_option(test, "vicii-ntscold")                            ? "ntsc-old"
                        : has_option(test, "cia-old") || has_option(test, "vicii-old") ? "pal-old"
                                                                                       : "pal";
    /* A disk that is mounted starts with the program. */
    const char *mounted = strstr(test->options, ",mount");
    mounted = mounted ? strchr(mounted, ':') + 1 : NULL;
    const char *path = rt_format(test->heap, "%s/%s", test->folder,
                                 mounted ? next_field(test, &mounted) : test->program);
    const char *roms =
        rt_format(test->heap, "%s/%s", test->file->checkouts, setting_of(test->file, "firmware"));
    rt_media media = {0};
    const rt_machine_type *type = rt_choose_machine(NULL, "c64", why);
    if (!rt_read_file(test->heap, path, &media.program, why) ||
        !rt_find_firmware(test->heap, type, roms, &media.firmware, why))
        return false;
    test->run = rt_start_run(test->heap, type, &media, model_named(type, model), why);
    return test->run;
}

static bool shows_reference(job *test, rt_error *why)
{
    const rt_model *model = test->run->machine->model;
    const char *stem = rt_format(test->heap, "%s/references/%s", test->folder, test->program);
    const char *suffix = has_option(test, "vicii-ntsc")      ? "-ntsc"
                         : has_option(test, "vicii-ntscold") ? "-ntscold"
                                                             : "";
    uint8_t *expected =
        load_picture(test->heap, rt_format(test->heap, "%s%s.png", stem, suffix), model);
    expected = expected ? expected
                        : load_picture(test->heap, rt_format(test->heap, "%s.png", stem), model);
    if (!expected)
        return RT_FAIL(why, "its picture could not be read");
    rt_run_field(test->run);
    const uint8_t *ours = rt_replay_picture(test->run, test->run->field, test->heap);
    return same_picture(test->heap, model, ours, expected, why);
}

static bool run_line(void *context, rt_error *why)
{
    job *test = context;
    const char *rest = test->file->line;
    test->folder = rt_format(test->heap, "%s/%s", test->file->path, next_field(test, &rest));
    test->program = next_field(test, &rest);
    bool by_picture = strcmp(next_field(test, &rest), "screenshot") == 0;
    test->cycles = strtoull(next_field(test, &rest), NULL, 10);
    test->options = rt_format(test->heap, ",%s,", rest);
    if (!start(test, why))
        return false;
    const c64_state *state = test->run->machine->state;
    while (state->verdict < 0 && state->now < test->cycles && rt_run_field(test->run))
        continue;
    if (has_option(test, "expect:timeout"))
        return state->verdict < 0 || RT_FAIL(why, "it should not have ended");
    if (state->verdict < 0)
        return RT_FAIL(why, "%s", test->run->stopped ? test->run->stopped : "it did not end");
    return by_picture ? shows_reference(test, why) : !state->verdict || RT_FAIL(why, "it failed");
}

bool run_testbench_line(const test_file *file, rt_error *why)
{
    job test = {.heap = rt_heap_new(), .file = file};
    bool passed = rt_heap_guard(test.heap, run_line, &test, why);
    rt_heap_free(test.heap);
    return passed;
}
