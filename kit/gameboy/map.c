/* Rectangles of a map. A wide one goes by rows, and a narrow one by columns. */
#include "hardware.h"

enum { WITHIN_SIDE = KIT_MAP_SIDE - 1, NARROW = 4 };

void kit_write_map(kit_access access, unsigned map, unsigned char x, unsigned char y,
                   unsigned char width, unsigned char height, const void *cells, unsigned stride)
{
    const unsigned char *from = cells;
    unsigned char before_edge;
    if (!height)
        return;
    if (width < NARROW) {
        map += (unsigned char)(y & WITHIN_SIDE) * KIT_MAP_SIDE;
        for (; width; --width)
            kit_write_column(access, map | (x++ & WITHIN_SIDE), from++, height, stride);
        return;
    }
    x &= WITHIN_SIDE;
    before_edge = KIT_MAP_SIDE - x;
    if (before_edge > width)
        before_edge = width;
    width -= before_edge;
    do {
        unsigned row = map + (unsigned char)(y++ & WITHIN_SIDE) * KIT_MAP_SIDE;
        kit_copy(access, row | x, from, before_edge);
        if (width)
            kit_copy(access, row, from + before_edge, width);
        from += stride;
    } while (--height);
}
