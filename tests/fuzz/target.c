/* Every fuzz target. Each writes its input to a file, and has the library read that. It is chosen
 * by these arguments, which libFuzzer passes over; tests/product/samples.py has the list.
 *
 *   --kind=KIND     what reads the file: see `kinds`
 *   --file=NAME     its name
 *   --size=N        pad it with zeros to this size, for a format that has only one
 *   --at=N          start the input this far into that, where the directory is, and wrap round
 *   --one-in=N      load every program, but run only one in so many, for that takes far longer
 *   --OPTION=VALUE  any option of a run
 */
#include "target.h"

#include "../unit/invariants.h"
#include "analysis/scenarios.h"
#include "analysis/setup.h"
#include "machines/c64/drive.h"
#include "run/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct target {
    void (*read)(rt_heap *heap);
    const char *file;
    size_t size, at, one_in;
    uint32_t checksum; /* of the input */
    rt_options options;
    FILE *reports; /* which nothing reads */
    rt_setup setup;
    rt_subject subject; /* for symbols, which need a machine but leave it alone */
} target;

static target chosen;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s: wrong: %s\n", chosen.file, what);
    abort();
}

static rt_result *profile(rt_options options)
{
    rt_error error = {""};
    options.pace = 1;
    rt_result *result = rt_profile(&options, &error);
    require(result || error.message[0], "a refusal has no message");
    if (!result)
        return NULL;
    require(!*wrong_sum(result->runs.items), wrong_sum(result->runs.items));
    require(rt_write_text(result, (rt_text_style){.all = true}, chosen.reports), "the summary");
    return result;
}

static bool start(rt_heap *heap, rt_error *error)
{
    chosen.setup = (rt_setup){0};
    chosen.subject = (rt_subject){0};
    return rt_load_setup(heap, &chosen.options, &chosen.setup, error) &&
           rt_start_subject(heap, &chosen.setup, NULL, &chosen.subject, error);
}

static void read_for_run(rt_heap *heap)
{
    rt_error error = {""};
    if (chosen.one_in && chosen.checksum % chosen.one_in) {
        require(start(heap, &error) || error.message[0], "a refusal has no message");
        return;
    }
    rt_result *result = profile(chosen.options);
    require(!result || json_of(heap, result), "the JSON");
    rt_result_free(result);
}

static void read_as_code(rt_heap *heap)
{
    rt_options slowly = chosen.options;
    slowly.no_shortcuts = true;
    rt_result *fast = profile(chosen.options);
    rt_result *slow = fast ? profile(slowly) : NULL;
    const char *texts[] = {fast ? json_of(heap, fast) : "", slow ? json_of(heap, slow) : ""};
    require(texts[0] && texts[1] && strcmp(texts[0], texts[1]) == 0, "shortcuts change the JSON");
    rt_result_free(fast);
    rt_result_free(slow);
}

/* Booting the machine would take a thousand times as long as this. */
static void read_c64_disk(rt_heap *heap)
{
    rt_error error;
    rt_file file;
    c64_disk disk = {0};
    require(rt_read_file(heap, chosen.file, &file, &error), error.message);
    if (!c64_load_disk(heap, &file, &disk, &error))
        return;
    for (const c64_file *each = disk.files.items; disk.files.count--; each++)
        if (each->size)
            fwrite(each->bytes, 1, each->size, chosen.reports);
}

static void read_symbols(rt_heap *heap)
{
    rt_error error;
    rt_symbols symbols;
    if (!rt_load_symbols(heap, chosen.subject.run->machine, chosen.options.program, chosen.file,
                         &symbols, &error))
        return;
    for (size_t i = 0; i < symbols.symbols.count; i++) {
        rt_location location = symbols.symbols.items[i].location;
        const rt_source_line *line = rt_line_at(&symbols, location);
        const rt_symbol *variable = rt_variable_at(&symbols, location);
        require(rt_symbol_at(&symbols, location), "a symbol is not where it was put");
        fprintf(chosen.reports, "%s %s %u", variable ? variable->name : "", line ? line->file : "",
                rt_inlined_at(&symbols, location));
    }
}

/* They are not run, for they could name any file. */
static void read_scenarios(rt_heap *heap)
{
    rt_error error;
    rt_scenarios scenarios = {0};
    rt_read_scenarios(heap, chosen.file, &scenarios, &error);
}

static void read_result(rt_heap *heap)
{
    (void)heap;
    rt_error error;
    rt_diff_options options = {chosen.file, "original.json", .max_regression = "1%"};
    for (unsigned side = 0; side < 2; side++) {
        rt_comparison *comparison = rt_compare(&options, &error);
        if (comparison)
            rt_write_comparison(comparison, (rt_text_style){.all = true}, chosen.reports);
        rt_comparison_free(comparison);
        options = (rt_diff_options){options.after, options.before, .max_regression = NULL};
    }
}

static void choose(char *name, const char *value)
{
    static const struct {
        const char *name;
        void (*read)(rt_heap *heap);
    } kinds[] = {{"run", read_for_run},     {"code", read_as_code},  {"c64-disk", read_c64_disk},
                 {"symbols", read_symbols}, {"ini", read_scenarios}, {"json", read_result}};
    rt_error error;
    if (strcmp(name, "--kind") == 0) {
        for (size_t i = 0; i < RT_COUNT(kinds); i++)
            chosen.read = strcmp(value, kinds[i].name) == 0 ? kinds[i].read : chosen.read;
    } else if (strcmp(name, "--file") == 0) {
        chosen.file = value;
    } else if (strcmp(name, "--size") == 0) {
        chosen.size = strtoul(value, NULL, 10);
    } else if (strcmp(name, "--at") == 0) {
        chosen.at = strtoul(value, NULL, 10);
    } else if (strcmp(name, "--one-in") == 0) {
        chosen.one_in = strtoul(value, NULL, 10);
    } else {
        require(rt_set_option(&chosen.options, name, value, &error), error.message);
    }
}

int LLVMFuzzerInitialize(int *count, char ***words) /* NOLINT(readability-non-const-parameter) */
{
    rt_error error;
    for (int i = 1; i < *count; i++) {
        const char *word = (*words)[i];
        const char *equals = strchr(word, '=');
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
        if (strncmp(word, "--", 2) == 0 && equals)
            choose(name, equals + 1);
    }
    chosen.reports = tmpfile();
    require(chosen.read && chosen.file && chosen.reports, "give --kind and --file");
    if (chosen.read == read_symbols)
        require(start(rt_heap_new(), &error), error.message);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    rt_heap *heap = rt_heap_new();
    size_t length = chosen.size ? chosen.size : size;
    uint8_t *image = RT_NEW(heap, uint8_t, length + 1);
    size_t before_end = RT_MIN(size, length - chosen.at);
    if (size) {
        memcpy(image + chosen.at, bytes, before_end);
        memcpy(image, bytes + before_end, RT_MIN(size, length) - before_end);
    }
    remove(chosen.file);
    FILE *out = fopen(chosen.file, "wb");
    require(out && fwrite(image, 1, length, out) == length && fclose(out) == 0, "writing it");
    rewind(chosen.reports);
    chosen.checksum = rt_checksum(bytes, size);
    chosen.read(heap);
    rt_heap_free(heap);
    return 0;
}
