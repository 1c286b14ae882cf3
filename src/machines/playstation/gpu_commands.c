/* GP0: gathers words into commands, finds what each costs, and hands it to the backlog.
 *
 * Every primitive of every frame comes through here, so whole commands are read where they lie, and
 * each form of polygon has its own copy of the code. */
#include "machines/playstation/gpu_costs.h"

#include <stdlib.h>

enum { END_OF_POLYLINE = 0x50005000 };
/* A fill or transfer of this many pixels is taken for a clear. */
enum { LARGE = 4096 };
/* Drawing that rests for longer than this, about eight lines, starts another job. */
enum { JOB_GAP = 16384 };

/* What the triangles of a polygon come to. */
typedef struct extent {
    ps_box box;
    uint32_t double_area, rows;
} extent;

static const ps_box nothing = {PS_VRAM_WIDTH, PS_VRAM_HEIGHT, 0, 0};

RT_INLINE void occupy(ps_gpu *gpu, uint32_t cycles, rt_cycle now)
{
    gpu->taken_at = RT_MAX(now, gpu->busy_until);
    gpu->busy_until = gpu->taken_at + cycles;
}

RT_INLINE void book(ps_gpu *gpu, ps_work_kind kind, uint32_t pixels, uint32_t cost, rt_cycle now)
{
    uint32_t cycles = (cost + PS_COST_COMMAND + PS_CYCLE / 2) >> PS_COST_SHIFT;
    gpu->busy_kinds |= 1U << kind;
    gpu->work[kind].count++;
    gpu->work[kind].pixels += pixels;
    gpu->work[kind].cycles += cycles;
    occupy(gpu, cycles, now);
}

/* Of the pixels in some area, those that are not on spared lines. */
RT_INLINE uint32_t unspared(const ps_gpu *gpu, uint32_t pixels)
{
    return ps_spared_lines(&gpu->settings) ? pixels / 2 : pixels;
}

static void start_job(ps_gpu *gpu)
{
    gpu->job_count = RT_MIN(gpu->job_count + 1, PS_JOBS);
    gpu->jobs[gpu->job_count - 1] =
        (ps_job){nothing, gpu->taken_at, .shown = gpu->display.start, .origin = RT_NOWHERE};
}

/* The cached palette is about to be drawn over, and from now on differs from VRAM. */
static void hold_palette(ps_gpu *gpu)
{
    ps_vram *vram = &gpu->backlog.vram;
    ps_backlog_settle(&gpu->backlog, (ps_box){0, 0, PS_VRAM_WIDTH, PS_VRAM_HEIGHT});
    ps_box from = ps_palette_box(gpu->palette_tag, PS_8_BIT);
    for (int32_t x = from.left; x < from.right; x++)
        vram->held_palette[x - from.left] = vram->pixels[from.top][x % PS_VRAM_WIDTH];
    gpu->settings.holds_palette = true;
    gpu->palette = nothing;
    ps_backlog_close(&gpu->backlog);
}

static void forget_palette(ps_gpu *gpu)
{
    if (gpu->settings.holds_palette)
        ps_backlog_close(&gpu->backlog);
    gpu->settings.holds_palette = false;
    gpu->palette_tag = 0;
    gpu->palette = nothing;
}

/* Returns the cost. The tag is the palette's place, over the number of its entries. */
RT_INLINE uint32_t fetch_palette(ps_gpu *gpu, uint32_t word)
{
    unsigned depth = ps_depth(gpu->settings.mode);
    uint32_t entries = depth == PS_4_BIT ? 16 : PS_PALETTE_SIZE;
    uint32_t tag = (word & 0x7fff0000) | entries;
    if (depth == PS_15_BIT || gpu->palette_tag - tag <= PS_PALETTE_SIZE)
        return 0;
    forget_palette(gpu);
    gpu->palette_tag = tag;
    gpu->palette = ps_unwrapped(ps_palette_box(word, depth));
    return entries * PS_COST_PALETTE_ENTRY;
}

/* Passes on a command that has just been booked. */
RT_INLINE void submit(ps_gpu *gpu, const uint32_t *words, unsigned count, ps_box box)
{
    if (RT_UNLIKELY(gpu->taken_at >= gpu->job_open_until))
        start_job(gpu);
    ps_job *job = &gpu->jobs[gpu->job_count - 1];
    job->box = ps_hull(job->box, box);
    job->to = gpu->busy_until;
    gpu->job_open_until = gpu->busy_until + JOB_GAP;
    if (RT_UNLIKELY(ps_meets(box, gpu->palette)))
        hold_palette(gpu);
    ps_backlog_add(&gpu->backlog, &gpu->settings, words, count, box);
}

static void submit_clear(ps_gpu *gpu, const uint32_t *words, ps_box box)
{
    ps_backlog_open(&gpu->backlog, &gpu->settings, true);
    submit(gpu, words, ps_command_words(words[0]), box);
    ps_backlog_close(&gpu->backlog);
}

RT_INLINE bool is_clear(const ps_gpu *gpu, uint32_t command, uint32_t pixels)
{
    return RT_UNLIKELY(pixels >= LARGE) && !(command & (PS_TEXTURED | PS_TRANSLUCENT)) &&
           pixels >= ps_pixels_in(gpu->settings.area) / 2;
}

RT_INLINE uint32_t plain_pixel_cost(const ps_gpu *gpu, uint32_t command)
{
    bool reads = (command & (PS_TRANSLUCENT | PS_TEXTURED)) == PS_TRANSLUCENT ||
                 gpu->settings.mask & PS_MASK_CHECKS;
    return reads ? PS_COST_BLENDED_PIXEL : PS_COST_PLAIN_PIXEL;
}

RT_INLINE uint32_t double_area_of(const ps_point *p)
{
    return (uint32_t)abs((p[1].x - p[0].x) * (p[2].y - p[0].y) -
                         (p[2].x - p[0].x) * (p[1].y - p[0].y));
}

RT_INLINE uint32_t rows_of(const ps_point *p)
{
    ps_box box = ps_triangle_box(p[0], p[1], p[2]);
    return (uint32_t)(box.bottom - box.top);
}

static extent clip_polygon(const ps_point *p, unsigned corners, ps_box area)
{
    extent sum = {nothing, 0, 0};
    for (unsigned i = 0; i + 2 < corners; i++) {
        ps_box whole = ps_triangle_box(p[i], p[i + 1], p[i + 2]);
        ps_box box = ps_overlap(whole, area);
        if (ps_is_empty(box) || ps_is_too_large(whole))
            continue;
        sum.box = ps_hull(sum.box, box);
        sum.double_area += ps_clipped_double_area(&p[i], area);
        sum.rows += (uint32_t)(box.bottom - box.top);
    }
    return sum;
}

/* Of the texture's entries that are not in the cache, a primitive fetches the share that shows. */
RT_INLINE uint32_t texture_cost(ps_gpu *gpu, ps_box texels, uint32_t pixels, uint32_t unclipped)
{
    if (!pixels)
        return 0;
    uint32_t misses = ps_fetch_texture(gpu, texels);
    if (misses && pixels < unclipped)
        misses = (uint32_t)((uint64_t)misses * pixels / unclipped);
    return RT_MIN(misses, pixels) * PS_COST_TEXTURE_MISS;
}

/* `form` is the command's three bits that decide its layout. */
RT_INLINE void polygon(ps_gpu *gpu, const uint32_t *words, uint32_t form, rt_cycle now)
{
    unsigned stride = ps_vertex_words(form);
    unsigned corners = ps_corners(form);
    ps_point p[4];
    p[0] = ps_vertex(&gpu->settings, words[1]);
    p[1] = ps_vertex(&gpu->settings, words[1 + stride]);
    p[2] = ps_vertex(&gpu->settings, words[1 + 2 * stride]);
    extent sum = {ps_triangle_box(p[0], p[1], p[2]), double_area_of(p), rows_of(p)};
    if (form & PS_QUAD) {
        p[3] = ps_vertex(&gpu->settings, words[1 + 3 * stride]);
        sum.box = ps_hull(sum.box, (ps_box){p[3].x, p[3].y, p[3].x, p[3].y});
        sum.double_area += double_area_of(p + 1);
        sum.rows += rows_of(p + 1);
    }
    uint32_t unclipped = (sum.double_area + 1) / 2;
    ps_box area = gpu->settings.area;
    if (sum.box.left < area.left || sum.box.top < area.top || sum.box.right > area.right ||
        sum.box.bottom > area.bottom || ps_is_too_large(sum.box))
        sum = clip_polygon(p, corners, area);

    uint32_t pixels = unspared(gpu, (sum.double_area + 1) / 2);
    unsigned gradients = (form & PS_SHADED ? 3 : 0) + (form & PS_TEXTURED ? 2 : 0);
    uint32_t cost =
        (corners - 2) * (PS_COST_TRIANGLE + gradients * PS_COST_GRADIENT) +
        unspared(gpu, sum.rows) * PS_COST_TRIANGLE_ROW +
        pixels * (gradients ? PS_COST_INTERPOLATED_PIXEL : plain_pixel_cost(gpu, words[0]));
    if (form & PS_TEXTURED) {
        ps_take_polygon_mode(&gpu->settings, words);
        gpu->upper_bank = ps_polygon_mode(words) & gpu->has_upper_bank;
        cost += fetch_palette(gpu, words[2]) +
                texture_cost(gpu, ps_polygon_texels(words, stride, corners), pixels, unclipped);
    }
    book(gpu,
         form & PS_TEXTURED ? PS_WORK_TEXTURED
         : form & PS_SHADED ? PS_WORK_SHADED
                            : PS_WORK_FLAT,
         pixels, cost, now);
    if (ps_is_empty(sum.box))
        ps_backlog_note(&gpu->backlog, (uint32_t)PS_GP0_MODE << 24 | gpu->settings.mode);
    else if (!(form & PS_TEXTURED) && is_clear(gpu, words[0], pixels))
        submit_clear(gpu, words, sum.box);
    else
        submit(gpu, words, ps_command_words(PS_GP0_POLYGON << 29 | form), sum.box);
}

static void rectangle(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    ps_box whole = ps_rectangle_box(&gpu->settings, words);
    ps_box box = ps_overlap(whole, gpu->settings.area);
    bool is_textured = words[0] & PS_TEXTURED;
    ps_work_kind kind = is_textured ? PS_WORK_SPRITE : PS_WORK_TILE;
    uint32_t cost = is_textured ? fetch_palette(gpu, words[2]) : 0;
    if (ps_is_empty(box)) {
        book(gpu, kind, 0, cost, now);
        return;
    }
    uint32_t pixels = unspared(gpu, ps_pixels_in(box));
    cost += pixels * plain_pixel_cost(gpu, words[0]) +
            unspared(gpu, (uint32_t)(box.bottom - box.top)) * PS_COST_RECTANGLE_ROW;
    if (is_textured) {
        int32_t u = ((int32_t)(words[2] & 0xff) + box.left - whole.left) & 0xff;
        int32_t v = ((int32_t)(words[2] >> 8 & 0xff) + box.top - whole.top) & 0xff;
        ps_box texels = {u, v, u + box.right - box.left - 1, v + box.bottom - box.top - 1};
        cost += texture_cost(gpu, texels, pixels, ps_pixels_in(box));
    }
    book(gpu, kind, pixels, cost, now);
    if (is_clear(gpu, words[0], pixels))
        submit_clear(gpu, words, box);
    else
        submit(gpu, words, ps_command_words(words[0]), box);
}

/* Draws one line. The end of a polyline's line is kept, as the start of its next. */
static void line(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    bool is_shaded = words[0] & PS_SHADED;
    ps_point from = ps_vertex(&gpu->settings, words[1]);
    ps_point to = ps_vertex(&gpu->settings, words[2 + is_shaded]);
    ps_box whole = ps_triangle_box(from, to, to);
    ps_box box = ps_overlap((ps_box){whole.left, whole.top, whole.right + 1, whole.bottom + 1},
                            gpu->settings.area);
    if (ps_is_empty(box) || ps_is_too_large(whole)) {
        book(gpu, PS_WORK_LINE, 0, 0, now);
    } else {
        uint32_t pixels = (uint32_t)RT_MAX(box.right - box.left, box.bottom - box.top);
        book(gpu, PS_WORK_LINE, pixels, pixels * PS_COST_LINE_PIXEL, now);
        submit(gpu, words, 3 + is_shaded, box);
    }
    if (words[0] & PS_POLYLINE) {
        gpu->command[0] =
            is_shaded ? (words[0] & ~(uint32_t)PS_COLOUR) | (words[2] & PS_COLOUR) : words[0];
        gpu->command[1] = words[2 + is_shaded];
        gpu->command_words = 2;
        gpu->is_midway = gpu->is_in_polyline = true;
    }
}

/* Work outside the drawing area is kept apart from what is drawn in it. */
static void part_if_outside(ps_gpu *gpu, ps_box box)
{
    ps_box area = gpu->settings.area;
    if (!ps_is_empty(area) && ps_pixels_in(ps_hull(box, area)) == ps_pixels_in(area))
        return;
    gpu->job_open_until = 0;
    ps_backlog_close(&gpu->backlog);
}

/* A fill or a copy. */
static void submit_block(ps_gpu *gpu, const uint32_t *words, ps_box wrapping)
{
    ps_box box = ps_unwrapped(wrapping);
    part_if_outside(gpu, box);
    if (ps_pixels_in(wrapping) >= LARGE)
        submit_clear(gpu, words, box);
    else
        submit(gpu, words, ps_command_words(words[0]), box);
    part_if_outside(gpu, box);
}

static void fill(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    ps_box box = ps_fill_box(words);
    uint32_t pixels = unspared(gpu, ps_pixels_in(box));
    uint32_t rows = unspared(gpu, (uint32_t)(box.bottom - box.top));
    book(gpu, PS_WORK_FILL, pixels, pixels * PS_COST_FILLED_PIXEL + rows * PS_COST_FILLED_ROW, now);
    if (!ps_is_empty(box))
        submit_block(gpu, words, box);
}

static void copy(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    ps_box box = ps_transfer_box(words[2], words[3]);
    book(gpu, PS_WORK_COPY, ps_pixels_in(box), ps_pixels_in(box) * PS_COST_COPIED_PIXEL, now);
    submit_block(gpu, words, box);
}

static ps_transfer start_transfer(ps_gpu *gpu, ps_work_kind kind, const uint32_t *words,
                                  rt_cycle now)
{
    ps_box box = ps_transfer_box(words[1], words[2]);
    book(gpu, kind, ps_pixels_in(box), 0, now);
    return (ps_transfer){.box = box, .words_left = (ps_pixels_in(box) + 1) / 2};
}

/* An upload is always a job of its own, for the drawing area may take in the textures too. */
static void part_upload(ps_gpu *gpu)
{
    gpu->job_open_until = 0;
    part_if_outside(gpu, ps_unwrapped(gpu->upload.box));
    if (ps_pixels_in(gpu->upload.box) >= LARGE)
        ps_backlog_close(&gpu->backlog);
}

static void start_upload(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    gpu->upload = start_transfer(gpu, PS_WORK_UPLOAD, words, now);
    gpu->is_midway = true;
    part_upload(gpu);
}

/* Passes on as much of a row as has come. */
static void end_row(ps_gpu *gpu)
{
    ps_transfer *upload = &gpu->upload;
    int32_t y = (upload->box.top + (int32_t)upload->y) % PS_VRAM_HEIGHT;
    ps_box box = {upload->box.left, y, upload->box.left + (int32_t)upload->x, y + 1};
    gpu->row[0] = (uint32_t)PS_GP0_UPLOAD << 29;
    gpu->row[1] = (uint32_t)(box.left | y << 16);
    gpu->row[2] = upload->x | 1 << 16;
    if (ps_pixels_in(upload->box) >= LARGE && gpu->backlog.used >= gpu->backlog.limit)
        ps_backlog_open(&gpu->backlog, &gpu->settings, true);
    submit(gpu, gpu->row, 3 + (upload->x + 1) / 2, ps_unwrapped(box));
    upload->x = 0;
    upload->y++;
}

static void end_upload(ps_gpu *gpu)
{
    gpu->upload.words_left = 0;
    gpu->is_midway = false;
    part_upload(gpu);
}

/* Returns the words that it has taken. */
static size_t take_pixels(ps_gpu *gpu, const uint32_t *words, size_t offered, rt_cycle now)
{
    ps_transfer *upload = &gpu->upload;
    uint32_t count = (uint32_t)RT_MIN(offered, upload->words_left);
    uint32_t cost = upload->fraction + count * PS_COST_UPLOADED_WORD;
    upload->fraction = cost % PS_CYCLE;
    gpu->busy_kinds |= 1U << PS_WORK_UPLOAD;
    gpu->work[PS_WORK_UPLOAD].cycles += cost / PS_CYCLE;
    occupy(gpu, cost / PS_CYCLE, now);

    uint32_t width = (uint32_t)(upload->box.right - upload->box.left);
    uint32_t height = (uint32_t)(upload->box.bottom - upload->box.top);
    for (uint32_t half = 0; half < 2 * count && upload->y < height;) {
        uint32_t *to = &gpu->row[3 + upload->x / 2];
        uint32_t pairs = RT_MIN(width - upload->x, 2 * count - half) / 2;
        if (pairs && half % 2 == 0 && upload->x % 2 == 0) {
            memcpy(to, &words[half / 2], pairs * sizeof *to);
            half += 2 * pairs;
            upload->x += 2 * pairs;
        } else {
            uint32_t pixel = words[half / 2] >> half % 2 * 16 & 0xffff;
            *to = upload->x % 2 ? *to | pixel << 16 : pixel;
            half++;
            upload->x++;
        }
        if (upload->x == width)
            end_row(gpu);
    }
    /* The last word leaves the FIFO only as the work ends. */
    gpu->taken_at = RT_MAX(gpu->taken_at + PS_FIFO_WORDS, gpu->busy_until) - PS_FIFO_WORDS;
    upload->words_left -= count;
    if (!upload->words_left)
        end_upload(gpu);
    return count;
}

static void start_download(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    gpu->download = start_transfer(gpu, PS_WORK_DOWNLOAD, words, now);
    gpu->readable_at = gpu->busy_until;
}

static void clear_caches(ps_gpu *gpu)
{
    forget_palette(gpu);
    memset(gpu->textures, 0, sizeof gpu->textures);
}

static void set(ps_gpu *gpu, uint32_t word, rt_cycle now)
{
    unsigned code = word >> 24;
    if (code == PS_GP0_AREA_START || code == PS_GP0_AREA_END) {
        uint32_t *kept = &gpu->area_words[code - PS_GP0_AREA_START];
        if (*kept != (word & 0xfffff)) {
            gpu->job_open_until = 0;
            ps_backlog_close(&gpu->backlog);
        }
        *kept = word & 0xfffff;
    } else {
        ps_backlog_note(&gpu->backlog, word);
    }
    if (code == PS_GP0_MODE)
        gpu->upper_bank = word & gpu->has_upper_bank;
    /* The others take no place in the FIFO. */
    if (code == PS_GP0_MODE || code == PS_GP0_WINDOW || code == PS_GP0_MASK)
        occupy(gpu, 0, now);
    ps_apply_setting(&gpu->settings, word);
}

static void execute_misc(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    if (words[0] >> 24 == PS_GP0_FILL) {
        fill(gpu, words, now);
    } else if (words[0] >> 24 == PS_GP0_CLEAR_CACHE) {
        clear_caches(gpu);
    } else if (words[0] >> 24 == PS_GP0_INTERRUPT) {
        occupy(gpu, 0, now);
        gpu->interrupt_at = RT_MIN(gpu->interrupt_at, gpu->taken_at);
    }
}

static void execute_polygon(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    switch (words[0] & (PS_SHADED | PS_QUAD | PS_TEXTURED)) {
    case 0:
        polygon(gpu, words, 0, now);
        break;
    case PS_TEXTURED:
        polygon(gpu, words, PS_TEXTURED, now);
        break;
    case PS_QUAD:
        polygon(gpu, words, PS_QUAD, now);
        break;
    case PS_QUAD | PS_TEXTURED:
        polygon(gpu, words, PS_QUAD | PS_TEXTURED, now);
        break;
    case PS_SHADED:
        polygon(gpu, words, PS_SHADED, now);
        break;
    case PS_SHADED | PS_TEXTURED:
        polygon(gpu, words, PS_SHADED | PS_TEXTURED, now);
        break;
    case PS_SHADED | PS_QUAD:
        polygon(gpu, words, PS_SHADED | PS_QUAD, now);
        break;
    default:
        polygon(gpu, words, PS_SHADED | PS_QUAD | PS_TEXTURED, now);
    }
}

RT_INLINE void execute(ps_gpu *gpu, const uint32_t *words, rt_cycle now)
{
    switch (words[0] >> 29) {
    case PS_GP0_POLYGON:
        execute_polygon(gpu, words, now);
        break;
    case PS_GP0_LINE:
        line(gpu, words, now);
        break;
    case PS_GP0_RECTANGLE:
        rectangle(gpu, words, now);
        break;
    case PS_GP0_COPY:
        copy(gpu, words, now);
        break;
    case PS_GP0_UPLOAD:
        start_upload(gpu, words, now);
        break;
    case PS_GP0_DOWNLOAD:
        start_download(gpu, words, now);
        break;
    case PS_GP0_SETTING:
        set(gpu, words[0], now);
        break;
    default:
        execute_misc(gpu, words, now);
    }
}

static void drop_command(ps_gpu *gpu)
{
    gpu->command_words = 0;
    gpu->is_midway = gpu->is_in_polyline = false;
}

/* Takes one word of a command that comes in pieces. */
static void gather(ps_gpu *gpu, uint32_t word, rt_cycle now)
{
    if (gpu->is_in_polyline && gpu->command_words == 2 && (word & 0xf000f000) == END_OF_POLYLINE) {
        drop_command(gpu);
        return;
    }
    gpu->command[gpu->command_words++] = word;
    gpu->is_midway = true;
    if (gpu->command_words == ps_command_words(gpu->command[0])) {
        drop_command(gpu);
        execute(gpu, gpu->command, now);
    }
}

void ps_gpu_send(ps_gpu *gpu, const uint32_t *words, size_t count, rt_cycle now)
{
    while (count) {
        size_t taken = ps_command_words(words[0]);
        if (RT_LIKELY(!gpu->is_midway && taken <= count)) {
            execute(gpu, words, now);
        } else if (gpu->upload.words_left) {
            taken = take_pixels(gpu, words, count, now);
        } else {
            gather(gpu, words[0], now);
            taken = 1;
        }
        words += taken;
        count -= taken;
    }
}

void ps_gpu_abandon(ps_gpu *gpu)
{
    if (gpu->upload.words_left) {
        if (gpu->upload.x)
            end_row(gpu);
        end_upload(gpu);
    }
    drop_command(gpu);
    clear_caches(gpu);
}
