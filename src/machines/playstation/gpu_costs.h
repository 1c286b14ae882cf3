/* What the GPU's work costs, in the processor's cycles, and how many pixels it comes to.
 *
 * The costs of a pixel and of a row are fitted to a console's log of ps1-tests' gpu/bandwidth. Its
 * sprite and its textured quad are both explained by one cost for a miss in the texture cache.
 * Those marked as guesses have no console figure. */
#ifndef RT_PLAYSTATION_GPU_COSTS_H
#define RT_PLAYSTATION_GPU_COSTS_H

#include "machines/playstation/gpu.h"

/* In 1024ths of a cycle. */
enum {
    PS_COST_SHIFT = 10,
    PS_CYCLE = 1 << PS_COST_SHIFT,
    PS_COST_FILLED_PIXEL = 72,
    PS_COST_FILLED_ROW = 4 * PS_CYCLE,
    PS_COST_PLAIN_PIXEL = 540,
    PS_COST_BLENDED_PIXEL = 816,
    PS_COST_INTERPOLATED_PIXEL = 1080, /* measured with a texture; a guess for shading */
    PS_COST_RECTANGLE_ROW = 3 * PS_CYCLE / 2,
    PS_COST_TRIANGLE_ROW = 2 * PS_CYCLE,
    PS_COST_TEXTURE_MISS = 8500,
    PS_COST_COPIED_PIXEL = 1372,
    PS_COST_UPLOADED_WORD = 1088, /* the bus's pace; the gaps between blocks make it 0.85 a pixel */
    PS_COST_DOWNLOADED_WORD = 2255,
    /* Guesses. */
    PS_COST_COMMAND = 8 * PS_CYCLE,
    PS_COST_TRIANGLE = 32 * PS_CYCLE,
    PS_COST_GRADIENT = 45 * PS_CYCLE, /* for each of red, green, blue, U and V */
    PS_COST_LINE_PIXEL = PS_COST_INTERPOLATED_PIXEL,
    PS_COST_PALETTE_ENTRY = PS_CYCLE / 2
};

/* Twice the area of the part of a triangle that lies in a box. */
uint32_t ps_clipped_double_area(const ps_point *corners, ps_box clip);

/* The texture cache has 256 entries of four halfwords. It is modelled in blocks of four entries,
 * one above another. `texels` runs from the least to the greatest. Returns the entries to be
 * fetched. */
uint32_t ps_fetch_texture(ps_gpu *gpu, ps_box texels);

#endif
