/* The last picture of a run, as a PNG. */
#include "analysis/result.h"

#include <png.h>

bool rt_write_screenshot(const rt_result *result, size_t run, FILE *out)
{
    const rt_run_result *shown = &result->runs.items[run];
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = shown->model->picture_width,
                       .height = shown->model->picture_height,
                       .format = PNG_FORMAT_RGB};
    return shown->picture && png_image_write_to_stdio(&image, out, 0, shown->picture, 0, NULL);
}
