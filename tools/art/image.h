/* A PNG of any kind, as the bytes that its artist chose: no gamma or profile is applied. */
#ifndef ART_IMAGE_H
#define ART_IMAGE_H

#include "core/file.h"

typedef struct art_pixel {
    uint8_t red, green, blue, alpha;
} art_pixel;

typedef struct art_image {
    const char *path;
    unsigned width, height;
    art_pixel *pixels;
} art_image;

bool art_read_image(rt_heap *heap, const char *path, art_image *image, rt_error *error);

#endif
