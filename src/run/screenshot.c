/* Pictures as PNG files. */
#include "run/run.h"

#include <png.h>

rt_file rt_png_of(const rt_model *model, const uint8_t *picture, rt_heap *heap)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = model->picture_width,
                       .height = model->picture_height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *bytes = rt_resize(heap, NULL, size, 1);
    if (!png_image_write_to_memory(&image, bytes, &size, 0, picture, 0, NULL))
        return (rt_file){0};
    return (rt_file){.bytes = rt_resize(heap, bytes, size, 1), .size = size};
}

rt_file rt_replay_screenshot(rt_run *run, uint32_t field, rt_heap *heap)
{
    rt_heap *scratch = rt_heap_child(heap);
    rt_file png = rt_png_of(run->machine->model, rt_replay_picture(run, field, scratch), heap);
    rt_heap_free(scratch);
    return png;
}
