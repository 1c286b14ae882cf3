/* The software renderer: commands into the pixels of VRAM.
 *
 * It follows psx-spx, and the console's pictures and readings in ps1-tests and PCSX-Redux's raster
 * tests: the fill rule, 12 bits of fraction in gradients, dithering, blending and the mask bit. The
 * texture cache is never stale here, though the palette's can be. */
#ifndef RT_PLAYSTATION_RENDER_H
#define RT_PLAYSTATION_RENDER_H

#include "machines/playstation/gpu_packet.h"

enum { PS_PALETTE_SIZE = 256, PS_COVER_BITS = 64 };

typedef struct ps_vram {
    uint16_t pixels[PS_VRAM_HEIGHT][PS_VRAM_WIDTH];
    uint16_t held_palette[PS_PALETTE_SIZE];
} ps_vram;

/* A bit for each pixel. */
typedef struct ps_cover {
    uint64_t rows[PS_VRAM_HEIGHT][PS_VRAM_WIDTH / PS_COVER_BITS];
} ps_cover;

/* The bits of one word of a row that stand for pixels `left` to `right`. Some must. */
RT_INLINE uint64_t ps_cover_bits(int32_t word, int32_t left, int32_t right)
{
    int32_t first = RT_MAX(left - word * PS_COVER_BITS, 0);
    int32_t beyond = RT_MAX((word + 1) * PS_COVER_BITS - right, 0);
    return UINT64_MAX << first & UINT64_MAX >> beyond;
}

/* Draws a fill, a polygon, one line, a rectangle, a copy, or one row of an upload, whose pixels
 * follow its head. With a `cover` it draws nothing, and marks there each pixel whose new value
 * would owe nothing to its old. */
void ps_render(ps_vram *vram, const ps_settings *settings, const uint32_t *words, ps_cover *cover);

#endif
