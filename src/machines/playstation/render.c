/* Cuts each primitive into spans, and moves blocks of VRAM. */
#include "machines/playstation/render_span.h"

#include <stdlib.h>

enum { NEUTRAL_COLOUR = 0x808080, ONE = 1 << PS_FRACTION };

typedef struct corner {
    ps_point at;
    int32_t of[PS_ATTRIBUTES];
} corner;

/* The first pixel at or to the right of a triangle's edge, line by line. */
typedef struct edge {
    int64_t x, step; /* with 32 bits of fraction */
} edge;

static corner corner_of(ps_point at, uint32_t colour, uint32_t texel)
{
    return (corner){
        at,
        {colour & 0xff, colour >> 8 & 0xff, colour >> 16 & 0xff, texel & 0xff, texel >> 8 & 0xff}};
}

static ps_attributes attributes_of(const corner *from)
{
    ps_attributes at;
    for (unsigned i = 0; i < PS_ATTRIBUTES; i++)
        at.of[i] = from->of[i] * ONE + PS_HALF;
    return at;
}

RT_INLINE ps_attributes moved(ps_attributes at, const ps_attributes *step, int32_t distance)
{
    for (unsigned i = 0; i < PS_ATTRIBUTES; i++)
        at.of[i] += step->of[i] * (uint32_t)distance;
    return at;
}

static void take_texture(ps_brush *brush, const ps_settings *settings, const uint32_t *words)
{
    uint32_t window = settings->window;
    brush->is_textured = true;
    brush->is_raw = words[0] & PS_RAW;
    brush->depth = ps_depth(settings->mode);
    brush->page = ps_texture_page(settings->mode);
    brush->u_kept = ~((window & 31) * 8);
    brush->v_kept = ~((window >> 5 & 31) * 8);
    brush->u_forced = (window >> 10 & window & 31) * 8;
    brush->v_forced = (window >> 15 & window >> 5 & 31) * 8;
    ps_box palette = ps_palette_box(words[2], brush->depth);
    bool is_held = settings->holds_palette;
    brush->palette_row = is_held ? brush->vram->held_palette : brush->vram->pixels[palette.top];
    brush->palette_x = is_held ? 0 : (unsigned)palette.left;
}

/* The step is rounded down, by too little to move any pixel in 512 lines. */
static edge edge_from(ps_point top, ps_point bottom, int32_t y)
{
    const int64_t one = (int64_t)1 << 32;
    int64_t run = (bottom.x - top.x) * one;
    int32_t rise = bottom.y - top.y;
    int64_t step = run / rise - (run % rise < 0);
    return (edge){top.x * one + step * (y - top.y) + one - 1, step};
}

/* Finds the gradients. Returns the attributes at (0, 0), reckoned from the leftmost corner. */
static ps_attributes lay_plane(const corner *c, int32_t area, ps_attributes *across,
                               ps_attributes *down)
{
    for (unsigned i = 0; i < PS_ATTRIBUTES; i++) {
        int64_t first = c[1].of[i] - c[0].of[i];
        int64_t second = c[2].of[i] - c[0].of[i];
        int64_t by_x = first * (c[2].at.y - c[0].at.y) - second * (c[1].at.y - c[0].at.y);
        int64_t by_y = second * (c[1].at.x - c[0].at.x) - first * (c[2].at.x - c[0].at.x);
        across->of[i] = by_x ? (uint32_t)(by_x * ONE / area) : 0;
        down->of[i] = by_y ? (uint32_t)(by_y * ONE / area) : 0;
    }
    /* Of two that are equally far left, it is the one that follows the other. */
    const corner *origin = &c[0];
    for (unsigned i = 0; i < 3; i++)
        if (c[i].at.x <= c[(i + 2) % 3].at.x && c[i].at.x < c[(i + 1) % 3].at.x)
            origin = &c[i];
    return moved(moved(attributes_of(origin), across, -origin->at.x), down, -origin->at.y);
}

static void sort_by_height(ps_point *upper, ps_point *lower)
{
    ps_point first = *upper;
    if (first.y > lower->y) {
        *upper = *lower;
        *lower = first;
    }
}

static void draw_triangle(ps_brush *brush, ps_box clip, const corner *c)
{
    ps_point p[3] = {c[0].at, c[1].at, c[2].at};
    int32_t area = (p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[2].x - p[0].x) * (p[1].y - p[0].y);
    if (!area || ps_is_too_large(ps_triangle_box(p[0], p[1], p[2])))
        return;
    ps_attributes down;
    ps_attributes origin = lay_plane(c, area, &brush->step, &down);
    sort_by_height(&p[0], &p[1]);
    sort_by_height(&p[1], &p[2]);
    sort_by_height(&p[0], &p[1]);
    for (unsigned half = 0; half < 2; half++) {
        int32_t top = RT_MAX(p[half].y, clip.top);
        int32_t bottom = RT_MIN(p[half + 1].y, clip.bottom);
        if (top >= bottom)
            continue;
        edge longer = edge_from(p[0], p[2], top);
        edge shorter = edge_from(p[half], p[half + 1], top);
        for (int32_t y = top; y < bottom; y++) {
            int32_t left = RT_MAX((int32_t)(RT_MIN(longer.x, shorter.x) >> 32), clip.left);
            int32_t right = RT_MIN((int32_t)(RT_MAX(longer.x, shorter.x) >> 32), clip.right);
            ps_paint_span(brush, y, left, right,
                          moved(moved(origin, &down, y), &brush->step, left));
            longer.x += longer.step;
            shorter.x += shorter.step;
        }
    }
}

static void draw_polygon(ps_brush *brush, const ps_settings *settings, const uint32_t *words)
{
    uint32_t command = words[0];
    if (command & PS_TEXTURED)
        take_texture(brush, settings, words);
    brush->is_shaded = command & PS_SHADED;
    brush->is_dithered =
        settings->mode & PS_MODE_DITHER && (brush->is_textured ? !brush->is_raw : brush->is_shaded);
    corner corners[4];
    for (unsigned i = 0; i < ps_corners(command); i++) {
        const uint32_t *own = &words[i * ps_vertex_words(command)];
        corners[i] = corner_of(ps_vertex(settings, own[1]), brush->is_shaded ? own[0] : command,
                               brush->is_textured ? own[2] : 0);
    }
    draw_triangle(brush, settings->area, corners);
    if (command & PS_QUAD)
        draw_triangle(brush, settings->area, corners + 1);
}

/* How far a line has gone after `step` of its `steps`. */
static int32_t part_of(int32_t distance, int32_t step, int32_t steps, bool half_goes_on)
{
    int32_t gone = (2 * abs(distance) * step + steps - !half_goes_on) / (2 * steps);
    return distance < 0 ? -gone : gone;
}

static void draw_line(ps_brush *brush, const ps_settings *settings, const uint32_t *words)
{
    bool is_shaded = words[0] & PS_SHADED;
    corner ends[2] = {
        corner_of(ps_vertex(settings, words[1]), words[0], 0),
        corner_of(ps_vertex(settings, words[2 + is_shaded]), words[is_shaded ? 2 : 0], 0)};
    if (ps_is_too_large(ps_triangle_box(ends[0].at, ends[1].at, ends[1].at)))
        return;
    int32_t length = RT_MAX(abs(ends[1].at.x - ends[0].at.x), abs(ends[1].at.y - ends[0].at.y));
    bool is_reversed = ends[0].at.x > ends[1].at.x;
    const corner *from = &ends[is_reversed];
    const corner *to = &ends[!is_reversed];
    int32_t steps = RT_MAX(length, 1);
    for (unsigned i = 0; i < PS_ATTRIBUTES; i++)
        brush->step.of[i] = (uint32_t)((to->of[i] - from->of[i]) * ONE / steps);
    brush->is_dithered = settings->mode & PS_MODE_DITHER;
    for (int32_t step = 0; step <= length; step++) {
        int32_t x = from->at.x + part_of(to->at.x - from->at.x, step, steps, false);
        int32_t y = from->at.y + part_of(to->at.y - from->at.y, step, steps, true);
        if (!ps_is_empty(ps_overlap((ps_box){x, y, x + 1, y + 1}, settings->area)))
            ps_paint_span(brush, y, x, x + 1, moved(attributes_of(from), &brush->step, step));
    }
}

static void draw_rectangle(ps_brush *brush, const ps_settings *settings, const uint32_t *words)
{
    ps_box whole = ps_rectangle_box(settings, words);
    ps_box box = ps_overlap(whole, settings->area);
    ps_attributes down = {{0}};
    uint32_t texel = 0;
    if (words[0] & PS_TEXTURED) {
        take_texture(brush, settings, words);
        brush->is_raw |= (words[0] & PS_COLOUR) == NEUTRAL_COLOUR;
        /* Texels are fetched in pairs, so a mirrored row starts at an odd one. */
        bool is_mirrored = settings->mode & PS_MODE_FLIP_X;
        texel = words[2] | is_mirrored;
        brush->step.of[PS_U] = is_mirrored ? -ONE : ONE;
        down.of[PS_V] = settings->mode & PS_MODE_FLIP_Y ? -ONE : ONE;
    }
    corner first = corner_of((ps_point){0, 0}, words[0], texel);
    ps_attributes at = moved(attributes_of(&first), &brush->step, box.left - whole.left);
    for (int32_t y = box.top; y < box.bottom; y++)
        ps_paint_span(brush, y, box.left, box.right, moved(at, &down, y - whole.top));
}

/* Paints a box that may wrap, in one colour. */
static void paint_box(const ps_brush *brush, ps_box box, uint32_t colour)
{
    corner first = corner_of((ps_point){0, 0}, colour, 0);
    ps_attributes at = attributes_of(&first);
    for (int32_t y = box.top; y < box.bottom; y++) {
        ps_paint_span(brush, y % PS_VRAM_HEIGHT, box.left, RT_MIN(box.right, PS_VRAM_WIDTH), at);
        if (box.right > PS_VRAM_WIDTH)
            ps_paint_span(brush, y % PS_VRAM_HEIGHT, 0, box.right - PS_VRAM_WIDTH, at);
    }
}

static void put_row(const ps_brush *brush, ps_box box, int32_t y, const uint16_t *pixels)
{
    uint16_t *row = brush->vram->pixels[y % PS_VRAM_HEIGHT];
    uint16_t checks = brush->checks;
    uint16_t sets = brush->sets;
    for (int32_t x = box.left; x < box.right; x++)
        if (!(row[x & (PS_VRAM_WIDTH - 1)] & checks))
            row[x & (PS_VRAM_WIDTH - 1)] = pixels[x - box.left] | sets;
}

/* Rows go from the top down, each read whole before it is written. */
static void transfer(ps_brush *brush, const uint32_t *words)
{
    bool is_copy = words[0] >> 29 == PS_GP0_COPY;
    ps_box box = ps_transfer_box(words[1 + is_copy], words[2 + is_copy]);
    if (brush->cover) {
        brush->spared_lines = 0;
        brush->is_translucent = false;
        paint_box(brush, box, 0);
        return;
    }
    uint16_t pixels[PS_VRAM_WIDTH] = {0};
    unsigned width = (unsigned)(box.right - box.left);
    ps_box source = ps_transfer_box(words[1], 0);
    for (int32_t y = box.top; y < box.bottom; y++) {
        const uint16_t *row = brush->vram->pixels[(source.top + y - box.top) % PS_VRAM_HEIGHT];
        for (unsigned i = 0; i < width; i++)
            pixels[i] = is_copy ? row[(source.left + i) % PS_VRAM_WIDTH]
                                : (uint16_t)(words[3 + i / 2] >> i % 2 * 16);
        put_row(brush, box, y, pixels);
    }
}

void ps_render(ps_vram *vram, const ps_settings *settings, const uint32_t *words, ps_cover *cover)
{
    ps_brush brush = {.vram = vram, .cover = cover, .spared_lines = ps_spared_lines(settings)};
    if (words[0] >> 24 == PS_GP0_FILL) {
        paint_box(&brush, ps_fill_box(words), words[0]);
        return;
    }
    brush.is_translucent = words[0] & PS_TRANSLUCENT;
    brush.blending = settings->mode >> 5 & 3;
    brush.sets = settings->mask & PS_MASK_SETS ? PS_MASK_BIT : 0;
    brush.checks = settings->mask & PS_MASK_CHECKS ? PS_MASK_BIT : 0;
    switch (words[0] >> 29) {
    case PS_GP0_POLYGON:
        draw_polygon(&brush, settings, words);
        break;
    case PS_GP0_LINE:
        draw_line(&brush, settings, words);
        break;
    case PS_GP0_RECTANGLE:
        draw_rectangle(&brush, settings, words);
        break;
    default:
        transfer(&brush, words);
    }
}
