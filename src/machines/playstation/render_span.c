/* Paints a run of pixels. Each kind of texture has its own loop. */
#include "machines/playstation/render_span.h"

enum { AVERAGE, ADD, SUBTRACT, ADD_QUARTER };
enum { UNTEXTURED = PS_15_BIT + 1 };

static const int8_t dithering[][4] = {
    {-4, 0, -3, 1}, {2, -2, 3, -1}, {-3, 1, -4, 0}, {3, -1, 2, -2}, {0, 0, 0, 0}};
enum { NO_DITHERING = 4 };

RT_INLINE int32_t whole(uint32_t attribute)
{
    return (int32_t)(attribute >> PS_FRACTION & 0xff);
}

RT_INLINE uint32_t clamp(int32_t value, int32_t most)
{
    return (uint32_t)RT_MIN(RT_MAX(value, 0), most);
}

RT_INLINE uint16_t blend(unsigned blending, uint16_t back, uint16_t front)
{
    uint32_t result = front & PS_MASK_BIT;
    for (unsigned shift = 0; shift < 15; shift += 5) {
        int32_t b = back >> shift & 31;
        int32_t f = front >> shift & 31;
        int32_t sum = blending == AVERAGE    ? (b + f) / 2
                      : blending == ADD      ? b + f
                      : blending == SUBTRACT ? b - f
                                             : b + f / 4;
        result |= clamp(sum, 31) << shift;
    }
    return (uint16_t)result;
}

RT_INLINE uint16_t texel_at(const ps_brush *brush, unsigned depth, const ps_attributes *at)
{
    uint32_t u = (whole(at->of[PS_U]) & brush->u_kept) | brush->u_forced;
    uint32_t v = (whole(at->of[PS_V]) & brush->v_kept) | brush->v_forced;
    uint32_t x = (brush->page.x + (u >> (PS_15_BIT - depth))) % PS_VRAM_WIDTH;
    uint16_t word = brush->vram->pixels[brush->page.y + v][x];
    if (depth == PS_15_BIT)
        return word;
    unsigned index = depth == PS_4_BIT ? word >> u % 4 * 4 & 0xf : word >> u % 2 * 8 & 0xff;
    return brush->palette_row[(brush->palette_x + index) % PS_VRAM_WIDTH];
}

RT_INLINE uint16_t dither(int32_t red, int32_t green, int32_t blue, int32_t offset)
{
    return ps_to_15_bits(clamp(red + offset, 0xff), clamp(green + offset, 0xff),
                         clamp(blue + offset, 0xff));
}

RT_INLINE uint16_t modulate(uint16_t texel, const ps_attributes *at, int32_t offset)
{
    return (texel & PS_MASK_BIT) | dither((texel & 31) * whole(at->of[PS_RED]) >> 4,
                                          (texel >> 5 & 31) * whole(at->of[PS_GREEN]) >> 4,
                                          (texel >> 10 & 31) * whole(at->of[PS_BLUE]) >> 4, offset);
}

RT_INLINE void advance(ps_attributes *at, const ps_attributes *step)
{
    at->of[PS_RED] += step->of[PS_RED];
    at->of[PS_GREEN] += step->of[PS_GREEN];
    at->of[PS_BLUE] += step->of[PS_BLUE];
    at->of[PS_U] += step->of[PS_U];
    at->of[PS_V] += step->of[PS_V];
}

RT_INLINE void paint(const ps_brush *shared, unsigned depth, int32_t y, int32_t left, int32_t right,
                     ps_attributes at)
{
    const ps_brush brush = *shared; /* so that no store to VRAM can be thought to change it */
    const int8_t *offsets = dithering[brush.is_dithered ? y & 3 : NO_DITHERING];
    uint16_t *row = brush.vram->pixels[y];
    for (int32_t x = left; x < right; x++, advance(&at, &brush.step)) {
        uint16_t colour;
        if (depth == UNTEXTURED) {
            colour = dither(whole(at.of[PS_RED]), whole(at.of[PS_GREEN]), whole(at.of[PS_BLUE]),
                            offsets[x & 3]);
        } else {
            colour = texel_at(&brush, depth, &at);
            if (!colour)
                continue;
            if (!brush.is_raw)
                colour = modulate(colour, &at, offsets[x & 3]);
        }
        if (brush.is_translucent && (depth == UNTEXTURED || colour & PS_MASK_BIT))
            colour = blend(brush.blending, row[x], colour);
        if (!(row[x] & brush.checks))
            row[x] = colour | brush.sets;
    }
}

static void cover_span(const ps_brush *brush, int32_t y, int32_t left, int32_t right,
                       ps_attributes at)
{
    if (brush->checks || (brush->is_translucent && !brush->is_textured))
        return;
    uint64_t *row = brush->cover->rows[y];
    uint16_t blended = brush->is_translucent ? PS_MASK_BIT : 0;
    if (!brush->is_textured) {
        for (int32_t word = left / PS_COVER_BITS; word * PS_COVER_BITS < right; word++)
            row[word] |= ps_cover_bits(word, left, right);
        return;
    }
    for (int32_t x = left; x < right; x++, advance(&at, &brush->step)) {
        uint16_t texel = texel_at(brush, brush->depth, &at);
        row[x / PS_COVER_BITS] |= (uint64_t)(texel && !(texel & blended)) << x % PS_COVER_BITS;
    }
}

void ps_paint_span(const ps_brush *brush, int32_t y, int32_t left, int32_t right, ps_attributes at)
{
    if (left >= right || brush->spared_lines >> (y & 1) & 1)
        return;
    if (brush->cover) {
        cover_span(brush, y, left, right, at);
    } else if (brush->is_textured) {
        if (brush->depth == PS_4_BIT)
            paint(brush, PS_4_BIT, y, left, right, at);
        else if (brush->depth == PS_8_BIT)
            paint(brush, PS_8_BIT, y, left, right, at);
        else
            paint(brush, PS_15_BIT, y, left, right, at);
    } else if (brush->is_shaded || brush->is_dithered || brush->is_translucent || brush->checks) {
        paint(brush, UNTEXTURED, y, left, right, at);
    } else {
        uint16_t colour =
            dither(whole(at.of[PS_RED]), whole(at.of[PS_GREEN]), whole(at.of[PS_BLUE]), 0) |
            brush->sets;
        uint16_t *row = brush->vram->pixels[y];
        for (int32_t x = left; x < right; x++)
            row[x] = colour;
    }
}
