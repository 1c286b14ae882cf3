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
    const test_file *file;
    rt_run *run;
} job;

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

static size_t picture_bytes(const rt_model *model)
{
    return (size_t)model->picture_width * model->picture_height * 3;
}

uint8_t *load_picture(rt_heap *heap, const char *path, const rt_model *model)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t *picture = RT_NEW(heap, uint8_t, picture_bytes(model));
    bool opened = png_image_begin_read_from_file(&image, path);
    image.format = PNG_FORMAT_RGB;
    bool loaded = opened && (size_t)image.width * image.height * 3 == picture_bytes(model) &&
                  png_image_finish_read(&image, NULL, picture, 0, NULL);
    png_image_free(&image);
    return loaded ? picture : NULL;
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
bool same_picture(rt_heap *heap, const rt_model *model, const uint8_t *ours, const uint8_t *theirs,
                  rt_error *why)
{
    enum { TOLERANCE = 50 };
    rt_map forward = {0};
    rt_map backward = {0};
    size_t wrong = 0;
    for (size_t i = 0; i < picture_bytes(model); i += 3)
        wrong += !stands_for(heap, &forward, &ours[i], &theirs[i]) ||
                 !stands_for(heap, &backward, &theirs[i], &ours[i]) ||
                 abs(brightness(&ours[i]) - brightness(&theirs[i])) > TOLERANCE;
    return !wrong || RT_FAIL(why, "%zu pixels differ", wrong);
}

const rt_model *model_named(const rt_machine_type *type, const char *name)
{
    const rt_model *model = type->models;
    while (strcmp(model->name, name) != 0)
        model++;
    return model;
}

static bool start(job *test, rt_error *why)
{
    rt_media media = {0};
    if (!rt_read_file(test->heap, test->file->path, &media.program, why))
        return false;
    const rt_machine_type *type = rt_choose_machine(NULL, setting_of(test->file, "machine"), why);
    test->run = rt_start_run(test->heap, type, &media,
                             model_named(type, setting_of(test->file, "model")), why);
    return test->run;
}

static uint32_t number_of(const job *test, const char *key, uint32_t otherwise)
{
    const json_t *number = json_object_get(test->file->suite, key);
    return number ? (uint32_t)json_integer_value(number) : otherwise;
}

/* Leaves the part of our picture that the expected one shows, at its scale. */
static const uint8_t *crop(const job *test, const rt_model *shown, uint8_t *picture)
{
    size_t width = test->run->machine->model->picture_width;
    size_t scale = width / shown->picture_width;
    size_t top = number_of(test, "top", 0);
    for (size_t y = 0; y < shown->picture_height; y++)
        for (size_t x = 0; x < shown->picture_width; x++)
            memmove(&picture[(y * shown->picture_width + x) * 3],
                    &picture[((top + y) * width + x) * scale * 3], 3);
    return picture;
}

static bool run_until_it_passes(void *context, rt_error *why)
{
    job *test = context;
    const char *path = test->file->path;
    bool by_picture = strcmp(setting_of(test->file, "passes"), "picture") == 0;
    bool by_byte = strcmp(setting_of(test->file, "passes"), "byte") == 0;
    if (!start(test, why))
        return false;
    const rt_model *model = test->run->machine->model;
    rt_model shown = *model;
    shown.picture_width = number_of(test, "width", model->picture_width);
    shown.picture_height = number_of(test, "height", model->picture_height);
    const uint8_t *expected = load_picture(
        test->heap, rt_format(test->heap, "%.*s.png", (int)(rt_extension(path) - path), path),
        &shown);
    if (by_picture && !expected)
        return RT_FAIL(why, "its picture could not be read");
    uint8_t *picture = RT_NEW(test->heap, uint8_t, picture_bytes(model));
    for (uint32_t field = 1; field <= number_of(test, "fields", 0); field++) {
        bool looks = by_picture && field % PICTURE_EVERY == 0;
        test->run->machine->picture = looks ? picture : NULL;
        if (!rt_run_field(test->run))
            return RT_FAIL(why, "%s", test->run->stopped);
        if (by_picture ? looks && same_picture(test->heap, &shown, crop(test, &shown, picture),
                                               expected, why)
            : by_byte  ? holds_pass_byte(test, why)
                       : holds_fibonacci(test, why))
            return true;
    }
    return false;
}

bool run_program(const test_file *file, rt_error *why)
{
    job test = {.heap = rt_heap_new(), .file = file};
    bool passed = rt_heap_guard(test.heap, run_until_it_passes, &test, why);
    rt_heap_free(test.heap);
    return passed;
}
