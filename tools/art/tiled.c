/* A map's settings, tile sets and groups, as Tiled's manual gives them. */
#include "layer.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 4096 }; /* of a map, in cells; and of a sheet's gaps, in pixels */

typedef struct reader {
    rt_heap *heap;
    art_map *map;
    const char *sheet;
    unsigned side;
    rt_error *error;
} reader;

static bool is(const json_t *node, const char *key, const char *text)
{
    return strcmp(art_text(node, key), text) == 0;
}

/* An XML element's children, or the array that the JSON has for them. */
static const json_t *list_of(const json_t *node, const char *key)
{
    return json_object_get(node, json_object_get(node, "tag") ? "children" : key);
}

static bool read_count(const reader *in, const char *path, const json_t *node, const char *key,
                       unsigned most, unsigned *count)
{
    double number = art_number(node, key, 0);
    if (!(number >= 0 && number <= most) || number != (unsigned)number)
        return RT_FAIL(in->error, "%s: `%s` must be a whole number from 0 to %u", path, key, most);
    *count = (unsigned)number;
    return true;
}

static bool check_side(const reader *in, const char *path, const json_t *node)
{
    double width = art_number(node, "tilewidth", 0);
    double height = art_number(node, "tileheight", 0);
    return (width == in->side && height == in->side) ||
           RT_FAIL(in->error, "%s: its `tilewidth` and `tileheight` are %g and %g, and must be %u",
                   path, width, height, in->side);
}

/* `#RRGGBB` or `#AARRGGBB`, with the `#` or without. */
static art_pixel colour_of(const char *text)
{
    unsigned long value = strtoul(text + (*text == '#'), NULL, 16);
    return (art_pixel){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value,
                       *text ? UINT8_MAX : 0};
}

static const char *path_from(const reader *in, const char *file, const char *path)
{
    return rt_path_beside(in->heap, file, rt_portable_path(rt_format(in->heap, "%s", path)));
}

static bool cut_sheet(rt_heap *heap, const char *path, art_sheet *sheet, rt_error *error)
{
    if (!art_read_image(heap, path, &sheet->image, error))
        return false;
    unsigned pitch = sheet->side + sheet->spacing;
    unsigned width = sheet->image.width + sheet->spacing;
    unsigned height = sheet->image.height + sheet->spacing;
    sheet->columns = (width - RT_MIN(width, sheet->margin)) / pitch;
    sheet->count = (height - RT_MIN(height, sheet->margin)) / pitch * sheet->columns;
    return true;
}

bool art_read_sheet(rt_heap *heap, const char *path, unsigned side, art_sheet *sheet,
                    rt_error *error)
{
    *sheet = (art_sheet){.first = 1, .side = side};
    if (!cut_sheet(heap, path, sheet, error))
        return false;
    return (sheet->image.width % side == 0 && sheet->image.height % side == 0) ||
           RT_FAIL(error, "%s: it is %u by %u pixels, and each side must be a multiple of %u", path,
                   sheet->image.width, sheet->image.height, side);
}

static void clear_colour(const art_image *image, art_pixel colour)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (memcmp(&image->pixels[i], &colour, sizeof colour) == 0)
            image->pixels[i].alpha = 0;
}

static bool read_tile_set(const reader *in, const json_t *node)
{
    const char *path = in->map->path;
    art_sheet sheet = {.side = in->side};
    unsigned first;
    if (!read_count(in, path, node, "firstgid", ART_TILE_BITS, &first))
        return false;
    if (!(sheet.first = first))
        return RT_FAIL(in->error, "%s: a tile set has no `firstgid`", path);
    if (*art_text(node, "source")) {
        rt_file file;
        path = path_from(in, path, art_text(node, "source"));
        if (!rt_read_file(in->heap, path, &file, in->error) ||
            !(node = art_read_document(in->heap, &file, in->error)))
            return false;
    }
    const json_t *element = art_child(node, "image");
    const char *image = element ? art_text(element, "source") : art_text(node, "image");
    if (!*image)
        return RT_FAIL(in->error, "%s: the tile set `%s` must be based on one image, in a file",
                       path, art_text(node, "name"));
    image = in->sheet && !in->map->sheets.count ? in->sheet : path_from(in, path, image);
    if (!check_side(in, path, node) ||
        !read_count(in, path, node, "margin", LONGEST_SIDE, &sheet.margin) ||
        !read_count(in, path, node, "spacing", LONGEST_SIDE, &sheet.spacing) ||
        !cut_sheet(in->heap, image, &sheet, in->error))
        return false;
    double columns = art_number(node, "columns", sheet.columns);
    if (columns != sheet.columns)
        return RT_FAIL(in->error,
                       "%s: it has %u tiles across, and %s was saved with %g. Save that again",
                       image, sheet.columns, path, columns);
    clear_colour(&sheet.image, colour_of(element ? art_text(element, "trans")
                                                 : art_text(node, "transparentcolor")));
    *RT_PUSH(in->heap, in->map->sheets) = sheet;
    return true;
}

/* What would make Tiled show a layer otherwise than the machine can. */
static bool check_effects(const reader *in, const json_t *layer)
{
    static const struct {
        const char *key;
        double plain;
    } effects[] = {{"offsetx", 0},   {"offsety", 0},   {"opacity", 1},
                   {"parallaxx", 1}, {"parallaxy", 1}, {"tintcolor", 0}};
    for (size_t i = 0; i < RT_COUNT(effects); i++)
        if (art_number(layer, effects[i].key, effects[i].plain) != effects[i].plain)
            return RT_FAIL(in->error,
                           "%s: layer `%s`: its `%s` cannot be shown. Reset it, or hide the layer",
                           in->map->path, art_text(layer, "name"), effects[i].key);
    return true;
}

static bool read_layers(const reader *in, const json_t *parent)
{
    const json_t *layers = list_of(parent, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        bool is_group = is(layer, "tag", "group") || is(layer, "type", "group");
        bool has_tiles = is(layer, "tag", "layer") || is(layer, "type", "tilelayer");
        if (!(is_group || has_tiles) || art_number(layer, "visible", 1) == 0)
            continue;
        if (!check_effects(in, layer) ||
            !(is_group ? read_layers(in, layer)
                       : art_read_layer(in->heap, layer, in->map, in->error)))
            return false;
    }
    return true;
}

static bool read_settings(const reader *in, const json_t *root)
{
    art_map *map = in->map;
    if (!is(root, "orientation", "orthogonal"))
        return RT_FAIL(in->error, "%s: it is not a map whose `orientation` is orthogonal",
                       map->path);
    if (art_number(root, "infinite", 0) != 0)
        return RT_FAIL(in->error, "%s: it is infinite. Turn that off in its properties", map->path);
    map->background = colour_of(art_text(root, "backgroundcolor"));
    if (!check_side(in, map->path, root) ||
        !read_count(in, map->path, root, "width", LONGEST_SIDE, &map->width) ||
        !read_count(in, map->path, root, "height", LONGEST_SIDE, &map->height))
        return false;
    const json_t *sets = list_of(root, "tilesets");
    for (size_t i = 0; i < json_array_size(sets); i++) {
        const json_t *set = json_array_get(sets, i);
        if ((is(set, "tag", "tileset") || is(set, "tag", "")) && !read_tile_set(in, set))
            return false;
    }
    return true;
}

bool art_read_map(rt_heap *heap, const char *path, const char *sheet, unsigned side, art_map *map,
                  rt_error *error)
{
    *map = (art_map){.path = path};
    reader in = {heap, map, sheet, side, error};
    rt_file file;
    if (!rt_read_file(heap, path, &file, error))
        return false;
    if (rt_same_word(rt_extension(path), ".csv")) {
        if (!sheet)
            return RT_FAIL(error, "%s: a map in CSV names no sheet. Give it with --tiles", path);
        return art_read_csv(heap, &file, map, error) &&
               art_read_sheet(heap, sheet, side, RT_PUSH(heap, map->sheets), error);
    }
    const json_t *root = art_read_document(heap, &file, error);
    return root && read_settings(&in, root) && read_layers(&in, root) &&
           (map->layers.count || RT_FAIL(error, "%s: it has no visible tile layer", path));
}

const art_sheet *art_sheet_of(const art_map *map, uint32_t cell)
{
    const art_sheet *found = NULL;
    uint32_t tile = cell & ART_TILE_BITS;
    for (size_t i = 0; i < map->sheets.count; i++) {
        const art_sheet *sheet = &map->sheets.items[i];
        if (sheet->first <= tile && (!found || sheet->first > found->first))
            found = sheet;
    }
    return found && tile - found->first < found->count ? found : NULL;
}

void art_find_pixel(const art_sheet *sheet, uint32_t cell, unsigned *x, unsigned *y)
{
    unsigned tile = (cell & ART_TILE_BITS) - sheet->first;
    unsigned across = cell & ART_MIRRORED ? sheet->side - 1 - *x : *x;
    unsigned down = cell & ART_UPSIDE_DOWN ? sheet->side - 1 - *y : *y;
    unsigned pitch = sheet->side + sheet->spacing;
    *x = sheet->margin + tile % sheet->columns * pitch + (cell & ART_DIAGONAL ? down : across);
    *y = sheet->margin + tile / sheet->columns * pitch + (cell & ART_DIAGONAL ? across : down);
}
