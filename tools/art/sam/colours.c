/* From a map and its sheets to pictures in 16 colours. Whatever cannot be shown is named. */
#include "sam/level.h"

#include <stdlib.h>
#include <string.h>

enum { ALL_COLOURS = 128, CLEAR = ALL_COLOURS, WHITE = 127, BRIGHT = 8 };
/* Palettes of the SAM differ by tool, but by less than half the step between two of its levels. */
enum { LEEWAY = 17 };

/* Where a pixel came from. With no sheet, it is the map's background. */
typedef struct origin {
    const art_sheet *sheet;
    uint32_t cell;
    unsigned x, y;
} origin;

typedef struct colour_use {
    unsigned pixels;
    origin first;
} colour_use;

typedef struct painter {
    rt_heap *heap;
    const art_map *map;
    const art_sheet *sprites;
    bool rounds;
    rt_error *error;
    sam_level *level;
    uint8_t pixels[PICTURES + 1][TILE_SIDE][TILE_SIDE]; /* of the SAM's 128, or CLEAR */
    colour_use uses[ALL_COLOURS];
    art_pixel last;
    uint8_t last_colour;
} painter;

/* Each gun has two bits of its own, and all share a third. */
static art_pixel shade_of(unsigned colour)
{
    uint8_t guns[3];
    for (unsigned i = 0; i < RT_COUNT(guns); i++) {
        unsigned level = (colour >> (4 + i) & 1) * 4 + (colour >> i & 1) * 2 + !!(colour & BRIGHT);
        guns[i] = (uint8_t)((level * UINT8_MAX + 3) / 7);
    }
    return (art_pixel){.red = guns[1], .green = guns[2], .blue = guns[0], .alpha = UINT8_MAX};
}

static uint8_t nearest_colour(art_pixel pixel)
{
    uint8_t best = 0;
    int least = INT32_MAX;
    for (unsigned colour = 0; colour < ALL_COLOURS; colour++) {
        art_pixel shade = shade_of(colour);
        int red = shade.red - pixel.red;
        int green = shade.green - pixel.green;
        int blue = shade.blue - pixel.blue;
        if (red * red + green * green + blue * blue < least) {
            least = red * red + green * green + blue * blue;
            best = (uint8_t)colour;
        }
    }
    return best;
}

static art_pixel pixel_at(const painter *art, origin at)
{
    return at.sheet ? at.sheet->image.pixels[(size_t)at.y * at.sheet->image.width + at.x]
                    : art->map->background;
}

static const char *name_of_shade(const painter *art, art_pixel pixel)
{
    return rt_format(art->heap, "#%02X%02X%02X", pixel.red, pixel.green, pixel.blue);
}

static const char *name_of_place(const painter *art, origin at)
{
    if (!at.sheet)
        return rt_format(art->heap, "%s: the background", art->map->path);
    return rt_format(art->heap, "%s: %s %u, at x %u, y %u of the image", at.sheet->image.path,
                     at.sheet == art->sprites ? "sprite" : "tile",
                     (at.cell & ART_TILE_BITS) - at.sheet->first, at.x, at.y);
}

static bool find_colour(painter *art, origin at, uint8_t *colour)
{
    art_pixel pixel = pixel_at(art, at);
    if (!pixel.alpha) {
        *colour = CLEAR;
        return true;
    }
    if (pixel.alpha != UINT8_MAX)
        return RT_FAIL(art->error, "%s: %s is partly clear (alpha %u). Make it solid or clear",
                       name_of_place(art, at), name_of_shade(art, pixel), pixel.alpha);
    if (memcmp(&pixel, &art->last, sizeof pixel) != 0)
        art->last_colour = nearest_colour(art->last = pixel);
    art_pixel shade = shade_of(*colour = art->last_colour);
    if (!art->rounds &&
        (abs(shade.red - pixel.red) > LEEWAY || abs(shade.green - pixel.green) > LEEWAY ||
         abs(shade.blue - pixel.blue) > LEEWAY))
        return RT_FAIL(
            art->error, "%s: the SAM has no %s. Its nearest is %s, which --nearest would take",
            name_of_place(art, at), name_of_shade(art, pixel), name_of_shade(art, shade));
    if (!art->uses[*colour].pixels++)
        art->uses[*colour].first = at;
    return true;
}

static origin origin_in(const art_sheet *sheet, uint32_t cell, unsigned x, unsigned y)
{
    art_find_pixel(sheet, cell, &x, &y);
    return (origin){sheet, cell, x, y};
}

/* The front layer that is not clear there gives the pixel. */
static bool paint_pixel(painter *art, unsigned column, unsigned row, unsigned x, unsigned y,
                        uint8_t *colour)
{
    const art_map *map = art->map;
    origin at = {0};
    *colour = CLEAR;
    for (size_t layer = map->layers.count; layer-- && *colour == CLEAR;) {
        uint32_t cell = map->layers.items[layer].cells[row * map->width + column];
        if (!cell)
            continue;
        at = origin_in(art_sheet_of(map, cell), cell, x, y);
        if (!find_colour(art, at, colour))
            return false;
    }
    if (*colour == CLEAR && !find_colour(art, (origin){0}, colour))
        return false;
    if (*colour != CLEAR)
        return true;
    const char *cure = "Put a tile there, or give the map a background colour";
    return at.sheet ? RT_FAIL(art->error,
                              "%s: it is clear, with nothing behind it in column %u, "
                              "row %u of the map. %s",
                              name_of_place(art, at), column, row, cure)
                    : RT_FAIL(art->error, "%s: column %u, row %u is empty. %s", map->path, column,
                              row, cure);
}

/* That of the front tile, and 1 more. */
static bool find_number(const painter *art, unsigned column, unsigned row, uint16_t *number)
{
    const art_map *map = art->map;
    *number = 0;
    for (size_t i = 0; i < map->layers.count; i++) {
        uint32_t cell = map->layers.items[i].cells[row * map->width + column];
        uint32_t tile = cell & ART_TILE_BITS;
        if (cell && (!art_sheet_of(map, cell) || tile > UINT16_MAX))
            return RT_FAIL(art->error, "%s: layer `%s`, column %u, row %u: no sheet has tile %d",
                           map->path, map->layers.items[i].name, column, row, (int)tile - 1);
        *number = cell ? (uint16_t)tile : *number;
    }
    return true;
}

static bool paint_cell(painter *art, unsigned column, unsigned row)
{
    sam_level *level = art->level;
    unsigned next = FIRST_TILE + level->tiles;
    uint16_t number;
    if (!find_number(art, column, row, &number))
        return false;
    for (unsigned y = 0; y < TILE_SIDE; y++)
        for (unsigned x = 0; x < TILE_SIDE; x++)
            if (!paint_pixel(art, column, row, x, y, &art->pixels[next][y][x]))
                return false;
    unsigned tile = FIRST_TILE;
    while (tile < next && (level->pictures[tile].number != number ||
                           memcmp(art->pixels[tile], art->pixels[next], sizeof *art->pixels) != 0))
        tile++;
    if (tile == PICTURES)
        return RT_FAIL(art->error,
                       "%s: column %u, row %u is one more than the %d different cells that a level "
                       "can have. Each mirrored tile counts, and each pile of layers",
                       level->path, column, row, PICTURES - FIRST_TILE);
    level->tiles += tile == next;
    level->pictures[tile].number = number;
    level->cells[column][row] = (uint8_t)tile;
    return true;
}

static bool paint_sprites(painter *art)
{
    const art_sheet *sheet = art->sprites;
    for (unsigned sprite = 0; sheet && sprite < sheet->count; sprite++) {
        for (unsigned i = 0; i < TILE_SIDE * TILE_SIDE; i++) {
            uint8_t colour;
            origin at = origin_in(sheet, sheet->first + sprite, i % TILE_SIDE, i / TILE_SIDE);
            if (!find_colour(art, at, &colour))
                return false;
            if (colour == CLEAR)
                continue;
            if (sprite >= BLANK_SPRITE)
                return RT_FAIL(art->error, "%s: a level can have only sprites 0 to %d",
                               name_of_place(art, at), BLANK_SPRITE - 1);
            art->pixels[sprite][i / TILE_SIDE][i % TILE_SIDE] = colour;
            art->level->sprites = sprite + 1;
        }
    }
    return true;
}

static int by_brightness(const void *a, const void *b)
{
    art_pixel first = shade_of(*(const uint8_t *)a);
    art_pixel second = shade_of(*(const uint8_t *)b);
    int order = 299 * (first.red - second.red) + 587 * (first.green - second.green) +
                114 * (first.blue - second.blue);
    return order ? order : memcmp(a, b, 1);
}

/* From the darkest, which is the border's. Of too many, the rarest is the likeliest slip. */
static bool choose_palette(const painter *art)
{
    sam_level *level = art->level;
    const colour_use *rarest = NULL;
    uint8_t used[ALL_COLOURS];
    for (unsigned colour = 0; colour < ALL_COLOURS; colour++) {
        const colour_use *use = &art->uses[colour];
        if (!use->pixels)
            continue;
        used[level->colours++] = (uint8_t)colour;
        rarest = !rarest || use->pixels < rarest->pixels ? use : rarest;
    }
    if (rarest && level->colours > SAM_COLOURS)
        return RT_FAIL(
            art->error, "%s: %s is the rarest of the level's %u colours, and the screen shows %d",
            name_of_place(art, rarest->first), name_of_shade(art, pixel_at(art, rarest->first)),
            level->colours, SAM_COLOURS);
    rt_sort(used, level->colours, 1, by_brightness);
    memset(level->palette, WHITE, SAM_COLOURS);
    memcpy(level->palette, used, level->colours);
    return true;
}

static void pack_picture(const painter *art, unsigned index)
{
    sam_picture *picture = &art->level->pictures[index];
    const uint8_t *palette = art->level->palette;
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        for (unsigned x = 0; x < TILE_SIDE; x++) {
            const uint8_t *entry = memchr(palette, art->pixels[index][y][x], SAM_COLOURS);
            unsigned shift = x % 2 ? 0 : 4;
            if (entry)
                picture->bytes[y][x / 2] |= (uint8_t)((entry - palette) << shift);
            else
                picture->clear[y][x / 2] |= (uint8_t)(0xF << shift);
        }
    }
}

bool sam_paint_level(rt_heap *heap, const art_map *map, const art_sheet *sprites, bool rounds,
                     sam_level *level, rt_error *error)
{
    if (map->height != LEVEL_ROWS || map->width <= SCREEN_COLUMNS || map->width > MOST_COLUMNS)
        return RT_FAIL(error, "%s: it is %u tiles by %u, and must be %d to %d wide, and %d high",
                       map->path, map->width, map->height, SCREEN_COLUMNS + 1, MOST_COLUMNS,
                       LEVEL_ROWS);
    painter *art = RT_NEW(heap, painter, 1);
    *art = (painter){.heap = heap,
                     .map = map,
                     .sprites = sprites,
                     .rounds = rounds,
                     .error = error,
                     .level = level};
    memset(art->pixels, CLEAR, sizeof art->pixels);
    level->path = map->path;
    level->columns = map->width;
    for (unsigned cell = 0; cell < level->columns * LEVEL_ROWS; cell++)
        if (!paint_cell(art, cell / LEVEL_ROWS, cell % LEVEL_ROWS))
            return false;
    if (!paint_sprites(art) || !choose_palette(art))
        return false;
    for (unsigned picture = 0; picture < FIRST_TILE + level->tiles; picture++)
        pack_picture(art, picture);
    return true;
}

bool sam_cell_changes(const sam_level *level, unsigned column, unsigned row)
{
    const sam_picture *left = &level->pictures[level->cells[column - 1][row]];
    const sam_picture *right = &level->pictures[level->cells[column][row]];
    return memcmp(left->bytes, right->bytes, sizeof left->bytes) != 0;
}
