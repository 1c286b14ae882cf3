/* Sweeps the log of undrawn commands, and draws what has to be drawn. */
#include "machines/playstation/gpu_backlog.h"

#include <stddef.h>

/* What is read is reckoned in tiles, each one word of a cover wide. */
enum { TILE_HEIGHT = 8, TILE_ROWS = PS_VRAM_HEIGHT / TILE_HEIGHT };
enum { TILE_COLUMNS = PS_VRAM_WIDTH / PS_COVER_BITS };
/* A batch that has outlived this many sweeps is a texture or a backdrop, and is there to stay. */
enum { OLD = 3 };

typedef struct tiles {
    uint16_t rows[TILE_ROWS];
} tiles;

/* A place in a batch. */
typedef struct reader {
    const uint32_t *command, *next, *end;
    ps_settings settings;
} reader;

static uint32_t end_of(const ps_backlog *backlog, unsigned batch)
{
    return batch + 1 < backlog->batch_count ? backlog->batches[batch + 1].start : backlog->used;
}

static reader start_reading(const ps_backlog *backlog, unsigned index)
{
    const ps_batch *batch = &backlog->batches[index];
    return (reader){NULL, &backlog->words[batch->start], &backlog->words[end_of(backlog, index)],
                    batch->settings};
}

/* Goes on to the next command that draws. */
RT_INLINE bool read_on(reader *in)
{
    for (; in->next < in->end && *in->next >> 29 == PS_GP0_SETTING; in->next++)
        ps_apply_setting(&in->settings, *in->next);
    if (in->next == in->end)
        return false;
    const uint32_t *words = in->command = in->next;
    in->next += ps_command_words(words[0]);
    if (words[0] >> 29 == PS_GP0_UPLOAD)
        in->next += ((words[2] & 0xffff) + 1) / 2;
    if (words[0] >> 29 == PS_GP0_POLYGON && words[0] & PS_TEXTURED)
        ps_take_polygon_mode(&in->settings, words);
    return true;
}

/* The box may wrap. Adds its tiles to a set if `adds`; else tells whether the set has any. */
RT_INLINE bool visit_tiles(tiles *set, ps_box box, bool adds)
{
    uint64_t span = (2ULL << (box.right - 1) / PS_COVER_BITS) - (1ULL << box.left / PS_COVER_BITS);
    uint16_t columns = (uint16_t)(span | span >> TILE_COLUMNS);
    for (int32_t row = box.top / TILE_HEIGHT; row * TILE_HEIGHT < box.bottom; row++) {
        if (adds)
            set->rows[row & (TILE_ROWS - 1)] |= columns;
        else if (set->rows[row & (TILE_ROWS - 1)] & columns)
            return true;
    }
    return false;
}

/* The part of its page that a textured primitive can read. */
RT_INLINE ps_box texels_read(const ps_settings *settings, const uint32_t *words)
{
    ps_box texels;
    if (words[0] >> 29 == PS_GP0_POLYGON) {
        /* Gradients are cut short, but by less than the half texel that is added to them. */
        texels = ps_polygon_texels(words, ps_vertex_words(words[0]), ps_corners(words[0]));
    } else {
        ps_box box = ps_rectangle_box(settings, words);
        int32_t u = (int32_t)(words[2] & 0xff);
        int32_t v = (int32_t)(words[2] >> 8 & 0xff);
        int32_t across = box.right - box.left - 1;
        int32_t down = box.bottom - box.top - 1;
        u = settings->mode & PS_MODE_FLIP_X ? (u | 1) - across : u;
        v = settings->mode & PS_MODE_FLIP_Y ? v - down : v;
        texels = (ps_box){u, v, u + across, v + down};
    }
    uint32_t window = settings->window;
    if (texels.left < 0 || texels.right > 0xff || window & 31) {
        texels.left = (int32_t)(window >> 10 & window & 31) * 8;
        texels.right = texels.left | (int32_t)(~((window & 31) * 8) & 0xff);
    }
    if (texels.top < 0 || texels.bottom > 0xff || window >> 5 & 31) {
        texels.top = (int32_t)(window >> 15 & window >> 5 & 31) * 8;
        texels.bottom = texels.top | (int32_t)(~((window >> 5 & 31) * 8) & 0xff);
    }
    return texels;
}

RT_INLINE bool is_textured(uint32_t command)
{
    unsigned group = command >> 29;
    return (group == PS_GP0_POLYGON || group == PS_GP0_RECTANGLE) && command & PS_TEXTURED;
}

/* Visits the tiles that a command reads, other than the pixels that it writes. */
RT_INLINE bool visit_reads(tiles *set, const reader *in, bool adds)
{
    const uint32_t *words = in->command;
    if (words[0] >> 29 == PS_GP0_COPY)
        return visit_tiles(set, ps_transfer_box(words[1], words[3]), adds);
    if (!is_textured(words[0]))
        return false;
    unsigned depth = ps_depth(in->settings.mode);
    if (depth != PS_15_BIT && visit_tiles(set, ps_palette_box(words[2], depth), adds))
        return true;
    ps_point page = ps_texture_page(in->settings.mode);
    ps_box texels = texels_read(&in->settings, words);
    ps_box box = {page.x + (texels.left >> (PS_15_BIT - depth)), page.y + texels.top,
                  page.x + (texels.right >> (PS_15_BIT - depth)) + 1, page.y + texels.bottom + 1};
    return visit_tiles(set, box, adds);
}

static bool is_hidden(const ps_cover *cover, ps_box box)
{
    for (int32_t word = box.left / PS_COVER_BITS; word * PS_COVER_BITS < box.right; word++) {
        uint64_t bits = ps_cover_bits(word, box.left, box.right);
        for (int32_t y = box.top; y < box.bottom; y++)
            if (~cover->rows[y][word] & bits)
                return false;
    }
    return true;
}

static void uncover(ps_cover *cover, const tiles *read)
{
    for (unsigned row = 0; row < TILE_ROWS; row++)
        for (unsigned columns = read->rows[row]; columns; columns &= columns - 1)
            for (unsigned y = 0; y < TILE_HEIGHT; y++)
                cover->rows[row * TILE_HEIGHT + y][rt_lowest_bit(columns)] = 0;
}

/* Takes the cover from the end of a batch that stays to its start. A texture's holes can be known
 * only if it is not among the `pending` tiles. */
static void look_through(ps_backlog *backlog, unsigned batch, ps_cover *cover, tiles *pending,
                         bool is_thorough)
{
    bool covers = is_thorough || backlog->batches[batch].is_clear;
    tiles read = {{0}};
    for (reader in = start_reading(backlog, batch); read_on(&in);) {
        visit_reads(&read, &in, true);
        if (covers && !(is_textured(*in.command) && visit_reads(pending, &in, false)))
            ps_render(&backlog->vram, &in.settings, in.command, cover);
    }
    uncover(cover, &read);
}

static void remove_batches(ps_backlog *backlog, const bool *is_gone)
{
    uint32_t used = 0;
    unsigned kept = 0;
    for (unsigned i = 0; i < backlog->batch_count; i++) {
        if (is_gone[i])
            continue;
        ps_batch batch = backlog->batches[i];
        uint32_t count = end_of(backlog, i) - batch.start;
        memmove(&backlog->words[used], &backlog->words[batch.start], count * sizeof(uint32_t));
        batch.start = used;
        used += count;
        backlog->batches[kept++] = batch;
    }
    backlog->used = used;
    backlog->batch_count = kept;
    ps_backlog_close(backlog);
}

/* Drops what is hidden by the clears or, if `is_thorough`, by anything. */
static void sweep(ps_backlog *backlog, bool is_thorough)
{
    tiles pending = {{0}};
    for (unsigned i = 0; i < backlog->batch_count; i++)
        if (!ps_is_empty(backlog->batches[i].box))
            visit_tiles(&pending, backlog->batches[i].box, true);
    ps_cover cover = {{{0}}};
    bool is_gone[PS_BATCHES];
    for (unsigned i = backlog->batch_count; i-- > 0;) {
        is_gone[i] = is_hidden(&cover, backlog->batches[i].box);
        if (!is_gone[i] && i > 0)
            look_through(backlog, i, &cover, &pending, is_thorough);
    }
    remove_batches(backlog, is_gone);
}

void ps_backlog_draw(ps_backlog *backlog, const ps_settings *settings, const uint32_t *words)
{
    backlog->drawn++;
    ps_render(&backlog->vram, settings, words, NULL);
}

static void draw_first(ps_backlog *backlog, unsigned count)
{
    bool is_gone[PS_BATCHES] = {false};
    for (unsigned i = 0; i < count; i++) {
        is_gone[i] = true;
        for (reader in = start_reading(backlog, i); read_on(&in);)
            ps_backlog_draw(backlog, &in.settings, in.command);
    }
    remove_batches(backlog, is_gone);
}

/* Whether the batches from `first` on leave too little room for a sweep to have been worth it. */
static bool is_crowded(const ps_backlog *backlog, unsigned first)
{
    return backlog->batch_count - first > PS_BATCHES * 3 / 4 ||
           backlog->used - backlog->batches[first].start > PS_BACKLOG_WORDS * 3 / 4;
}

static void make_room(ps_backlog *backlog)
{
    sweep(backlog, false);
    if (is_crowded(backlog, 0))
        sweep(backlog, true);
    unsigned count = 0;
    while (count < backlog->batch_count &&
           (is_crowded(backlog, count) || backlog->batches[count].age >= OLD))
        count++;
    draw_first(backlog, count);
    for (unsigned i = 0; i < backlog->batch_count; i++)
        backlog->batches[i].age++;
}

bool ps_backlog_open(ps_backlog *backlog, const ps_settings *settings, bool is_clear)
{
    if (backlog->draws_at_once) {
        if (backlog->batch_count)
            draw_first(backlog, backlog->batch_count);
        return false;
    }
    if (backlog->batch_count == PS_BATCHES ||
        backlog->used + PS_BATCH_WORDS + PS_LONGEST_ENTRY > PS_BACKLOG_WORDS)
        make_room(backlog);
    ps_box nothing = {PS_VRAM_WIDTH, PS_VRAM_HEIGHT, 0, 0};
    backlog->batches[backlog->batch_count++] =
        (ps_batch){*settings, nothing, backlog->used, is_clear, 0};
    backlog->limit = backlog->used + PS_BATCH_WORDS;
    return true;
}

/* How many batches there are up to the last that writes in a box. */
static unsigned batches_behind(const ps_backlog *backlog, ps_box box)
{
    unsigned count = backlog->batch_count;
    while (count && !ps_meets(backlog->batches[count - 1].box, box))
        count--;
    return count;
}

void ps_backlog_settle(ps_backlog *backlog, ps_box box)
{
    enum { FEW = 4 };
    unsigned count = batches_behind(backlog, box);
    if (count > FEW) {
        sweep(backlog, false);
        count = batches_behind(backlog, box);
    }
    if (count)
        draw_first(backlog, count);
}

void ps_backlog_empty(ps_backlog *backlog)
{
    ps_backlog_settle(backlog, (ps_box){0, 0, PS_VRAM_WIDTH, PS_VRAM_HEIGHT});
    memset(backlog, 0, offsetof(ps_backlog, vram));
}
