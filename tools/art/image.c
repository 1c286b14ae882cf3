/* Reading a PNG, with libpng. */
#include "image.h"

#include <png.h>
#include <string.h>

enum { LONGEST_SIDE = 8192 };

typedef struct reader {
    png_structp png;
    png_infop info;
    rt_file file;
    size_t taken;
    rt_error *error;
} reader;

static void release(void *resource)
{
    reader *in = resource;
    png_destroy_read_struct(&in->png, &in->info, NULL);
}

static void give_up(png_structp png, const char *why)
{
    const reader *in = png_get_error_ptr(png);
    rt_set_error(in->error, "%s: it cannot be read as a PNG: %s", in->file.path, why);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, const char *warning)
{
    (void)png;
    (void)warning;
}

static void take_bytes(png_structp png, png_bytep bytes, size_t count)
{
    reader *in = png_get_io_ptr(png);
    if (count > in->file.size - in->taken)
        png_error(png, "it is cut short");
    memcpy(bytes, in->file.bytes + in->taken, count);
    in->taken += count;
}

static void decode(rt_heap *heap, reader *in, art_image *image)
{
    png_set_read_fn(in->png, in, take_bytes);
    png_read_info(in->png, in->info);
    image->width = png_get_image_width(in->png, in->info);
    image->height = png_get_image_height(in->png, in->info);
    if (RT_MAX(image->width, image->height) > LONGEST_SIDE)
        png_error(in->png, rt_format(heap, "a side is over %d pixels", LONGEST_SIDE));
    png_set_expand(in->png);
    png_set_strip_16(in->png);
    png_set_gray_to_rgb(in->png);
    png_set_add_alpha(in->png, UINT8_MAX, PNG_FILLER_AFTER);
    image->pixels = RT_NEW(heap, art_pixel, (size_t)image->width * image->height);
    png_bytep *rows = RT_NEW(heap, png_bytep, image->height);
    for (size_t y = 0; y < image->height; y++)
        rows[y] = (png_bytep)&image->pixels[y * image->width];
    png_read_image(in->png, rows);
}

bool art_read_image(rt_heap *heap, const char *path, art_image *image, rt_error *error)
{
    reader *in = rt_alloc_resource(heap, sizeof *in, release);
    in->error = error;
    image->path = path;
    if (!rt_read_file(heap, path, &in->file, error))
        return false;
    in->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, in, give_up, ignore);
    in->info = png_create_info_struct(in->png);
    if (!in->info)
        return RT_FAIL(error, "out of memory");
    if (setjmp(png_jmpbuf(in->png)))
        return false;
    decode(heap, in, image);
    return true;
}
