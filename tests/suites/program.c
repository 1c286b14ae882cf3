/* Runs one test program of an outside suite, and judges it. */
#include "suites.h"

#include "cpu/sm83/sm83.h"
#include "run/run.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { PICTURE_EVERY = 30 };

typedef struct job {
    rt_heap *heap;
    const char *path;
    const json_t *suite;
    rt_run *run;
    uint8_t *expected; /* picture */
} job;

static const char *setting(const job *test, const char *key)
{
    return json_string_value(json_object_get(test->suite, key));
}

static bool holds_fibonacci(const job *test, rt_error *why)
{
    static const uint32_t numbers[] = {3, 5, 8, 13, 21, 34};
    rt_trace trace;
    test->run->machine->type->trace(test->run->machine, &trace);
    const uint32_t *found = &trace.registers.values[SM83_REGISTER_B];
    return memcmp(found, numbers, sizeof numbers) == 0 ||
           RT_FAIL(why, "B is $%02X and C is $%02X", found[0], found[1]);
}

/* The result, the expected result, and then 1 for a pass. */
static bool holds_pass_byte(const job *test, rt_error *why)
{
    const rt_machine *machine = test->run->machine;
    uint8_t bytes[3];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = machine->type->byte_at(
            machine, machine->type->location_of(machine, (rt_place){0, 0xFF80 + i}));
    return bytes[2] == 1 || (bytes[2] ? RT_FAIL(why, "got $%02X for $%02X", bytes[0], bytes[1])
                                      : RT_FAIL(why, "gave no result"));
}

static size_t picture_bytes(const job *test)
{
    const rt_model *model = test->run->machine->model;
    return (size_t)model->picture_width * model->picture_height * 3;
}

static bool load_picture(job *test, rt_error *why)
{
    const char *path =
        rt_format(test->heap, "%.*s.png", (int)(rt_extension(test->path) - test->path), test->path);
    png_image image = {.version = PNG_IMAGE_VERSION};
    test->expected = RT_NEW(test->heap, uint8_t, picture_bytes(test));
    bool opened = png_image_begin_read_from_file(&image, path);
    image.format = PNG_FORMAT_RGB;
    bool loaded = opened && (size_t)image.width * image.height * 3 == picture_bytes(test) &&
                  png_image_finish_read(&image, NULL, test->expected, 0, NULL);
    png_image_free(&image);
    return loaded || RT_FAIL(why, "its picture could not be read");
}

static int brightness(const uint8_t *rgb)
{
    return (rgb[0] * 299 + rgb[1] * 587 + rgb[2] * 114) / 1000;
}

/* Whether `from` has always stood for `to`. */
static bool stands_for(rt_heap *heap, rt_map *colours, const uint8_t *from, const uint8_t *to)
{
    uint32_t key = (uint32_t)(from[0] << 16 | from[1] << 8 | from[2]);
    uint32_t value = (uint32_t)(to[0] << 16 | to[1] << 8 | to[2]);
    if (rt_map_get(colours, key) == RT_NONE)
        rt_map_put(heap, colours, key, value);
    return rt_map_get(colours, key) == value;
}

/* The expected pictures imitate various screens. Their colours must pair off with ours one to one,
 * and be about as bright. */
static bool shows_picture(const job *test, rt_error *why)
{
    enum { TOLERANCE = 50 };
    rt_map forward = {0};
    rt_map backward = {0};
    size_t wrong = 0;
    for (size_t i = 0; i < picture_bytes(test); i += 3) {
        const uint8_t *ours = &test->run->machine->picture[i];
        const uint8_t *theirs = &test->expected[i];
        wrong += !stands_for(test->heap, &forward, ours, theirs) ||
                 !stands_for(test->heap, &backward, theirs, ours) ||
                 abs(brightness(ours) - brightness(theirs)) > TOLERANCE;
    }
    return !wrong || RT_FAIL(why, "%zu pixels differ", wrong);
}

static bool start(job *test, rt_error *why)
{
    rt_file file;
    if (!rt_read_file(test->heap, test->path, &file, why))
        return false;
    const rt_machine_type *type = rt_choose_machine(&file, setting(test, "machine"), why);
    for (unsigned i = 0; type && i < type->model_count; i++)
        if (strcmp(type->models[i].name, setting(test, "model")) == 0)
            test->run =
                rt_start_run(test->heap, type, &(rt_media){.program = file}, &type->models[i], why);
    return test->run;
}

static bool run_until_it_passes(void *context, rt_error *why)
{
    job *test = context;
    bool by_picture = strcmp(setting(test, "passes"), "picture") == 0;
    bool by_byte = strcmp(setting(test, "passes"), "byte") == 0;
    if (!start(test, why) || (by_picture && !load_picture(test, why)))
        return false;
    uint8_t *picture = RT_NEW(test->heap, uint8_t, picture_bytes(test));
    json_int_t fields = json_integer_value(json_object_get(test->suite, "fields"));
    for (json_int_t field = 1; field <= fields; field++) {
        bool looks = by_picture && field % PICTURE_EVERY == 0;
        test->run->machine->picture = looks ? picture : NULL;
        if (!rt_run_field(test->run))
            return RT_FAIL(why, "%s", test->run->stopped);
        if (by_picture ? looks && shows_picture(test, why)
            : by_byte  ? holds_pass_byte(test, why)
                       : holds_fibonacci(test, why))
            return true;
    }
    return false;
}

bool run_program(const char *path, const json_t *suite, rt_error *why)
{
    job test = {.heap = rt_heap_new(), .path = path, .suite = suite};
    bool passed = rt_heap_guard(test.heap, run_until_it_passes, &test, why);
    rt_heap_free(test.heap);
    return passed;
}
