/* Runs the outside suites that a manifest lists, over a folder of checkouts.
 *
 *   suites MANIFEST FOLDER [NAME]
 *
 * A suite that is absent is skipped. A known failure that passes is a failure, so the manifest
 * stays true. docs/testing.md describes the manifest. */
#include "suites.h"

#include "core/host.h"
#include "core/lines.h"

#include <fnmatch.h>
#include <glob.h>
#include <string.h>

typedef struct tally {
    unsigned passed, known, failed, skipped;
} tally;

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool matches_any(const json_t *patterns, const char *name)
{
    for (size_t i = 0; i < json_array_size(patterns); i++)
        if (fnmatch(json_string_value(json_array_get(patterns, i)), name, 0) == 0)
            return true;
    return false;
}

static bool is_known_failure(const json_t *suite, const char *name)
{
    const json_t *groups = json_object_get(suite, "known_failures");
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (matches_any(json_object_get(json_array_get(groups, i), "files"), name))
            return true;
    return false;
}

typedef RT_ARRAY(test_file) test_files;

static void run_file(void *files, size_t index)
{
    test_file *file = (test_file *)files + index;
    const char *method = setting_of(file, "passes");
    file->passed = (file->line                           ? run_testbench_line
                    : strcmp(method, "sm83-cases") == 0  ? run_sm83_cases
                    : strcmp(method, "z80-cases") == 0   ? run_z80_cases
                    : strcmp(method, "r3000-cases") == 0 ? run_r3000_cases
                    : strcmp(method, "gte-cases") == 0   ? run_gte_cases
                    : strcmp(method, "exerciser") == 0   ? run_exerciser
                    : strcmp(method, "6809") == 0        ? run_m6809_program
                    : strcmp(method, "6522") == 0        ? run_via_program
                    : strcmp(method, "loop") == 0        ? run_functional_test
                                                         : run_program)(file, &file->why);
}

static void add_file(rt_heap *heap, test_files *files, test_file file)
{
    if (!matches_any(json_object_get(file.suite, "except"), file.name))
        *RT_PUSH(heap, *files) = file;
}

static void find_files(rt_heap *heap, test_file file, test_files *files)
{
    const json_t *patterns = json_object_get(file.suite, "files");
    size_t length = strlen(file.path) + 1;
    const char *folder = file.path;
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        glob_t found = {0};
        glob(rt_format(heap, "%s/%s", folder, json_string_value(json_array_get(patterns, i))), 0,
             NULL, &found);
        for (size_t k = 0; k < found.gl_pathc; k++) {
            file.path = rt_format(heap, "%s", found.gl_pathv[k]);
            file.name = file.path + length;
            add_file(heap, files, file);
        }
        globfree(&found);
    }
}

/* A line is named by its program, and by the chips that it asks for. */
static void find_lines(rt_heap *heap, test_file file, test_files *files)
{
    rt_file list;
    rt_lines lines;
    if (!rt_read_file(heap, rt_format(heap, "%s/%s", file.path, setting_of(&file, "list")), &list,
                      &file.why) ||
        !rt_open_lines(&lines, &list, '#', &file.why))
        return;
    const char *kind = rt_format(heap, ",%s,", setting_of(&file, "passes"));
    while (rt_next_line(&lines)) {
        file.line = lines.rest;
        const char *program = strchr(file.line, ',');
        const char *end = strstr(file.line, kind);
        if (!end)
            continue;
        file.name =
            rt_format(heap, "%.*s/%.*s%s", (int)(program - file.line) - 3 - (program[-1] == '/'),
                      file.line + 3, (int)(end - program) - 1, program + 1,
                      strstr(end, "cia-old")   ? " (6526)"
                      : strstr(end, "ntscold") ? " (ntsc-old)"
                      : strstr(end, "-ntsc")   ? " (ntsc)"
                                               : "");
        if (matches_any(json_object_get(file.suite, "files"), file.name))
            add_file(heap, files, file);
    }
}

static tally run_suite(const json_t *suite, const char *folder)
{
    tally count = {0};
    rt_heap *heap = rt_heap_new();
    test_files files = {0};
    test_file file = {.suite = suite,
                      .checkouts = folder,
                      .path = rt_format(heap, "%s/%s/%s", folder, text_of(suite, "repository"),
                                        text_of(suite, "path"))};
    (text_of(suite, "list") ? find_lines : find_files)(heap, file, &files);
    rt_run_in_parallel(files.count, run_file, files.items);
    for (size_t i = 0; i < files.count; i++) {
        const test_file *run = &files.items[i];
        if (run->passed != is_known_failure(suite, run->name)) {
            count.passed += run->passed;
            count.known += !run->passed;
            continue;
        }
        count.failed++;
        printf("FAIL %s: %s\n", run->name,
               run->passed ? "passes, but is listed as failing" : run->why.message);
    }
    rt_heap_free(heap);
    count.skipped = !count.passed && !count.known && !count.failed;
    if (count.skipped)
        printf("%-24s skipped: no %s in %s\n", text_of(suite, "name"), text_of(suite, "repository"),
               folder);
    else
        printf("%-24s %u of %u pass, %u known failures\n", text_of(suite, "name"), count.passed,
               count.passed + count.known + count.failed, count.known);
    return count;
}

int main(int argc, char **argv)
{
    json_error_t error;
    json_t *manifest = argc >= 3 ? json_load_file(argv[1], 0, &error) : NULL;
    if (!manifest) {
        fprintf(stderr, "%s\n", argc >= 3 ? error.text : "usage: suites MANIFEST FOLDER [NAME]");
        return 2;
    }
    tally total = {0};
    for (size_t i = 0; i < json_array_size(manifest); i++) {
        const json_t *suite = json_array_get(manifest, i);
        if (argc > 3 && !strstr(text_of(suite, "name"), argv[3]))
            continue;
        tally count = run_suite(suite, argv[2]);
        total.passed += count.passed;
        total.failed += count.failed;
        total.skipped += count.skipped;
    }
    json_decref(manifest);
    printf("suites: %u passed, %u failed, %u skipped\n", total.passed, total.failed, total.skipped);
    return total.failed != 0;
}
