/* Runs the outside suites that a manifest lists, over a folder of checkouts.
 *
 *   suites MANIFEST FOLDER [NAME]
 *
 * A suite that is absent is skipped. A known failure that passes is a failure, so the manifest
 * stays true. docs/testing.md describes the manifest. */
#include "suites.h"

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

static void run_file(const json_t *suite, const char *path, const char *name, tally *count)
{
    rt_error why = {""};
    bool is_cases = strcmp(text_of(suite, "passes"), "sm83-cases") == 0;
    bool passed = (is_cases ? run_sm83_cases : run_program)(path, suite, &why);
    if (passed != is_known_failure(suite, name)) {
        count->passed += passed;
        count->known += !passed;
        return;
    }
    count->failed++;
    printf("FAIL %s: %s\n", name, passed ? "passes, but is listed as failing" : why.message);
}

static tally run_suite(const json_t *suite, const char *folder)
{
    tally count = {0};
    const json_t *patterns = json_object_get(suite, "files");
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        char pattern[4096];
        const char *files = json_string_value(json_array_get(patterns, i));
        int length = snprintf(pattern, sizeof pattern, "%s/%s/%s/%s", folder,
                              text_of(suite, "repository"), text_of(suite, "path"), files);
        glob_t found = {0};
        glob(pattern, 0, NULL, &found);
        for (size_t k = 0; k < found.gl_pathc; k++) {
            const char *name = found.gl_pathv[k] + (size_t)length - strlen(files);
            if (!matches_any(json_object_get(suite, "except"), name))
                run_file(suite, found.gl_pathv[k], name, &count);
        }
        globfree(&found);
    }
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
