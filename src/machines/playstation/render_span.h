/* The renderer's last stage: a run of pixels on one line, textured, shaded, dithered and blended.
 */
#ifndef RT_PLAYSTATION_RENDER_SPAN_H
#define RT_PLAYSTATION_RENDER_SPAN_H

#include "machines/playstation/render.h"

enum { PS_RED, PS_GREEN, PS_BLUE, PS_U, PS_V, PS_ATTRIBUTES };
enum { PS_FRACTION = 12, PS_HALF = 1 << (PS_FRACTION - 1), PS_MASK_BIT = 0x8000 };

/* Each is eight bits and a fraction, and wraps. */
typedef struct ps_attributes {
    uint32_t of[PS_ATTRIBUTES];
} ps_attributes;

/* How one primitive is painted. */
typedef struct ps_brush {
    ps_vram *vram;
    ps_cover *cover;
    ps_attributes step; /* from one pixel to the next on its right */
    bool is_textured, is_raw, is_shaded, is_translucent, is_dithered;
    unsigned blending, spared_lines;
    uint16_t sets, checks; /* the mask bit, or 0 */
    unsigned depth;
    ps_point page;
    uint32_t u_kept, u_forced, v_kept, v_forced; /* by the texture window */
    const uint16_t *palette_row;
    unsigned palette_x;
} ps_brush;

RT_INLINE uint16_t ps_to_15_bits(uint32_t red, uint32_t green, uint32_t blue)
{
    return (uint16_t)((red >> 3 & 31) | (green >> 3 & 31) << 5 | (blue >> 3 & 31) << 10);
}

/* The pixels must be within VRAM. `at` is for the first. */
void ps_paint_span(const ps_brush *brush, int32_t y, int32_t left, int32_t right, ps_attributes at);

#endif
