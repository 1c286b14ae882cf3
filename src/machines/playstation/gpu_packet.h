/* The words of the GPU's drawing commands, and the settings under which they are drawn. The chip
 * and the renderer both read them through this. */
#ifndef RT_PLAYSTATION_GPU_PACKET_H
#define RT_PLAYSTATION_GPU_PACKET_H

#include "core/compiler.h"

#include <stdbool.h>

enum { PS_VRAM_WIDTH = 1024, PS_VRAM_HEIGHT = 512 };

/* The top three bits of a command. */
enum {
    PS_GP0_MISC,
    PS_GP0_POLYGON,
    PS_GP0_LINE,
    PS_GP0_RECTANGLE,
    PS_GP0_COPY,
    PS_GP0_UPLOAD,
    PS_GP0_DOWNLOAD,
    PS_GP0_SETTING
};

/* The top eight. */
enum {
    PS_GP0_CLEAR_CACHE = 0x01,
    PS_GP0_FILL = 0x02,
    PS_GP0_INTERRUPT = 0x1f,
    PS_GP0_MODE = 0xe1,
    PS_GP0_WINDOW,
    PS_GP0_AREA_START,
    PS_GP0_AREA_END,
    PS_GP0_OFFSET,
    PS_GP0_MASK
};

enum {
    PS_RAW = 1 << 24,
    PS_TRANSLUCENT = 1 << 25,
    PS_TEXTURED = 1 << 26,
    PS_QUAD = 1 << 27,
    PS_POLYLINE = 1 << 27,
    PS_SHADED = 1 << 28,
    PS_COLOUR = 0xffffff,
    PS_LONGEST_COMMAND = 12
};

enum {
    PS_MODE_DITHER = 1 << 9,
    PS_MODE_DRAWS_ON_DISPLAY = 1 << 10,
    PS_MODE_UPPER_BANK = 1 << 11,
    PS_MODE_FLIP_X = 1 << 12,
    PS_MODE_FLIP_Y = 1 << 13,
    PS_MODE_OF_POLYGON = 0x1ff,
    PS_MASK_SETS = 1,
    PS_MASK_CHECKS = 2
};

enum { PS_4_BIT, PS_8_BIT, PS_15_BIT };

/* The right and bottom edges are outside it. */
typedef struct ps_box {
    int32_t left, top, right, bottom;
} ps_box;

typedef struct ps_point {
    int32_t x, y;
} ps_point;

typedef struct ps_settings {
    ps_box area;
    ps_point offset;
    uint32_t mode, window;
    uint8_t mask;
    /* Interlaced, the lines on display are spared: bit 0 for the even ones, bit 1 for the odd. */
    uint8_t shown_lines;
    uint8_t holds_palette; /* the cached palette has been drawn over, but is still in use */
    uint8_t unused;
} ps_settings;

RT_INLINE bool ps_is_empty(ps_box box)
{
    return box.left >= box.right || box.top >= box.bottom;
}

RT_INLINE ps_box ps_overlap(ps_box a, ps_box b)
{
    return (ps_box){RT_MAX(a.left, b.left), RT_MAX(a.top, b.top), RT_MIN(a.right, b.right),
                    RT_MIN(a.bottom, b.bottom)};
}

RT_INLINE ps_box ps_hull(ps_box a, ps_box b)
{
    return (ps_box){RT_MIN(a.left, b.left), RT_MIN(a.top, b.top), RT_MAX(a.right, b.right),
                    RT_MAX(a.bottom, b.bottom)};
}

RT_INLINE bool ps_meets(ps_box a, ps_box b)
{
    return a.top < b.bottom && b.top < a.bottom && a.left < b.right && b.left < a.right;
}

RT_INLINE uint32_t ps_pixels_in(ps_box box)
{
    return (uint32_t)((box.right - box.left) * (box.bottom - box.top));
}

/* A box that runs off an edge of VRAM comes back at the other. This holds all of it. */
RT_INLINE ps_box ps_unwrapped(ps_box box)
{
    if (box.right > PS_VRAM_WIDTH) {
        box.left = 0;
        box.right = PS_VRAM_WIDTH;
    }
    if (box.bottom > PS_VRAM_HEIGHT) {
        box.top = 0;
        box.bottom = PS_VRAM_HEIGHT;
    }
    return box;
}

RT_INLINE int32_t ps_coordinate(uint32_t bits)
{
    return (int32_t)(bits << 21) >> 21;
}

RT_INLINE ps_point ps_vertex(const ps_settings *settings, uint32_t word)
{
    return (ps_point){ps_coordinate(word) + settings->offset.x,
                      ps_coordinate(word >> 16) + settings->offset.y};
}

/* The words from one vertex of a polygon to the next. The first position is word 1. */
RT_INLINE unsigned ps_vertex_words(uint32_t command)
{
    return 1 + !!(command & PS_TEXTURED) + !!(command & PS_SHADED);
}

RT_INLINE unsigned ps_corners(uint32_t command)
{
    return command & PS_QUAD ? 4 : 3;
}

/* Of a polyline, its first line; of an upload, its head. */
RT_INLINE unsigned ps_command_words(uint32_t command)
{
    switch (command >> 29) {
    case PS_GP0_POLYGON:
        return ps_corners(command) * ps_vertex_words(command) + !(command & PS_SHADED);
    case PS_GP0_LINE:
        return 3 + !!(command & PS_SHADED);
    case PS_GP0_RECTANGLE:
        return 2 + !!(command & PS_TEXTURED) + !(command >> 27 & 3);
    case PS_GP0_COPY:
        return 4;
    case PS_GP0_UPLOAD:
    case PS_GP0_DOWNLOAD:
        return 3;
    default:
        return command >> 24 == PS_GP0_FILL ? 3 : 1;
    }
}

RT_INLINE ps_box ps_triangle_box(ps_point a, ps_point b, ps_point c)
{
    return (ps_box){RT_MIN(RT_MIN(a.x, b.x), c.x), RT_MIN(RT_MIN(a.y, b.y), c.y),
                    RT_MAX(RT_MAX(a.x, b.x), c.x), RT_MAX(RT_MAX(a.y, b.y), c.y)};
}

/* The GPU drops a triangle or line whose vertices are this far apart. */
RT_INLINE bool ps_is_too_large(ps_box box)
{
    return box.right - box.left >= PS_VRAM_WIDTH || box.bottom - box.top >= PS_VRAM_HEIGHT;
}

RT_INLINE ps_box ps_rectangle_box(const ps_settings *settings, const uint32_t *words)
{
    static const uint32_t sizes[] = {0, 0x10001, 0x80008, 0x100010};
    uint32_t size = sizes[words[0] >> 27 & 3];
    if (!size)
        size = words[words[0] & PS_TEXTURED ? 3 : 2];
    ps_point corner = ps_vertex(settings, words[1]);
    int32_t x = ps_coordinate((uint32_t)corner.x);
    int32_t y = ps_coordinate((uint32_t)corner.y);
    return (ps_box){x, y, x + (int32_t)(size & 0x3ff), y + (int32_t)(size >> 16 & 0x1ff)};
}

RT_INLINE ps_box ps_fill_box(const uint32_t *words)
{
    int32_t x = (int32_t)(words[1] & 0x3f0);
    int32_t y = (int32_t)(words[1] >> 16 & 0x1ff);
    return (ps_box){x, y, x + (int32_t)(((words[2] & 0x3ff) + 15) & ~15U),
                    y + (int32_t)(words[2] >> 16 & 0x1ff)};
}

RT_INLINE ps_box ps_transfer_box(uint32_t corner, uint32_t size)
{
    int32_t x = (int32_t)(corner & 0x3ff);
    int32_t y = (int32_t)(corner >> 16 & 0x1ff);
    return (ps_box){x, y, x + (int32_t)((size - 1) & 0x3ff) + 1,
                    y + (int32_t)(((size >> 16) - 1) & 0x1ff) + 1};
}

RT_INLINE unsigned ps_depth(uint32_t mode)
{
    return RT_MIN(mode >> 7 & 3, PS_15_BIT);
}

RT_INLINE ps_point ps_texture_page(uint32_t mode)
{
    return (ps_point){(int32_t)(mode & 15) * 64, (int32_t)(mode >> 4 & 1) * 256};
}

/* `word` is a primitive's first pair of texture coordinates. */
RT_INLINE ps_box ps_palette_box(uint32_t word, unsigned depth)
{
    int32_t x = (int32_t)(word >> 16 & 0x3f) * 16;
    int32_t y = (int32_t)(word >> 22 & 0x1ff);
    return (ps_box){x, y, x + (depth == PS_4_BIT ? 16 : 256), y + 1};
}

/* A textured polygon sets the page, depth and blending for what follows it, too. */
RT_INLINE uint32_t ps_polygon_mode(const uint32_t *words)
{
    return words[2 + ps_vertex_words(words[0])] >> 16;
}

RT_INLINE void ps_take_polygon_mode(ps_settings *settings, const uint32_t *words)
{
    settings->mode = (settings->mode & ~(uint32_t)PS_MODE_OF_POLYGON) |
                     (ps_polygon_mode(words) & PS_MODE_OF_POLYGON);
}

/* Bit 0 is set if even lines are not drawn, and bit 1 if odd ones are not. */
RT_INLINE unsigned ps_spared_lines(const ps_settings *settings)
{
    return settings->mode & PS_MODE_DRAWS_ON_DISPLAY ? 0 : settings->shown_lines;
}

RT_INLINE void ps_apply_setting(ps_settings *settings, uint32_t word)
{
    int32_t x = (int32_t)(word & 0x3ff);
    int32_t y = (int32_t)RT_MIN(word >> 10 & 0x3ff, PS_VRAM_HEIGHT - 1);
    switch (word >> 24) {
    case PS_GP0_MODE:
        settings->mode = word & 0x37ff;
        break;
    case PS_GP0_WINDOW:
        settings->window = word & 0xfffff;
        break;
    case PS_GP0_AREA_START:
        settings->area.left = x;
        settings->area.top = y;
        break;
    case PS_GP0_AREA_END:
        settings->area.right = x + 1;
        settings->area.bottom = y + 1;
        break;
    case PS_GP0_OFFSET:
        settings->offset = (ps_point){ps_coordinate(word), ps_coordinate(word >> 11)};
        break;
    case PS_GP0_MASK:
        settings->mask = word & (PS_MASK_SETS | PS_MASK_CHECKS);
        break;
    default:
        break;
    }
}

/* The texels, least and greatest, that a polygon's corners name. */
RT_INLINE ps_box ps_polygon_texels(const uint32_t *words, unsigned stride, unsigned corners)
{
    ps_box texels = {0xff, 0xff, 0, 0};
    for (unsigned i = 0; i < corners; i++) {
        int32_t u = (int32_t)(words[2 + i * stride] & 0xff);
        int32_t v = (int32_t)(words[2 + i * stride] >> 8 & 0xff);
        texels = ps_hull(texels, (ps_box){u, v, u, v});
    }
    return texels;
}

#endif
