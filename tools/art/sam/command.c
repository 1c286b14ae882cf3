/* rastertime-art sam-level. */
#include "command.h"
#include "sam/level.h"

enum { TILES, SPRITES, NEAREST, QUIET };

static unsigned changes_before(const sam_level *level, unsigned column)
{
    unsigned changes = 0;
    for (unsigned row = 0; row < LEVEL_ROWS; row++)
        changes += sam_cell_changes(level, column, row);
    return changes;
}

static void describe(const sam_level *level, const sam_image *image)
{
    unsigned most = 0;
    unsigned busiest = 0;
    for (unsigned left = 0; left + SCREEN_COLUMNS < level->columns; left++) {
        unsigned changes = 0;
        for (unsigned i = 1; i <= SCREEN_COLUMNS; i++)
            changes += changes_before(level, left + i);
        busiest = changes > most ? left : busiest;
        most = RT_MAX(most, changes);
    }
    printf("%u columns, %u tiles, %u sprites, %u deltas; %u of %d banks\n", level->columns,
           level->tiles, level->sprites, image->deltas, image->banks, SAM_BANKS);
    printf("the busiest step changes %u tiles, with column %u at the left\npalette:", most,
           busiest);
    for (unsigned i = 0; i < level->colours; i++)
        printf(" %u", level->palette[i]);
    puts("");
}

static bool spares_sheets(const art_map *map, const char *output, rt_error *error)
{
    for (size_t i = 0; i < map->sheets.count; i++)
        if (!art_spares(output, map->sheets.items[i].image.path, error))
            return false;
    return true;
}

static bool run(const art_request *request, rt_error *error)
{
    rt_heap *heap = request->heap;
    const char *const *values = request->values;
    art_map map;
    art_sheet sprites;
    sam_level *level = RT_NEW(heap, sam_level, 1);
    sam_image image;
    if (!art_read_map(heap, request->input, values[TILES], TILE_SIDE, &map, error) ||
        !spares_sheets(&map, request->output, error) ||
        (values[SPRITES] && !art_read_sheet(heap, values[SPRITES], TILE_SIDE, &sprites, error)) ||
        !sam_paint_level(heap, &map, values[SPRITES] ? &sprites : NULL, values[NEAREST], level,
                         error) ||
        !sam_lay_out(heap, level, &image, error) ||
        !art_save(request, image.bytes, image.size, error))
        return false;
    if (!values[QUIET])
        describe(level, &image);
    return true;
}

const art_command art_sam_level = {
    "sam-level",
    "MAP",
    "LEVEL",
    "Compiles a Tiled map (.tmx, .tmj or .csv) of 16x16 tiles for the SAM Coupe's scroller.",
    {
        [TILES] = {"--tiles", "PNG", "the tile sheet, in place of the one that the map names"},
        [SPRITES] = {"--sprites", "PNG", "a sheet of 16x16 sprites, on a clear ground"},
        [NEAREST] = {"--nearest", NULL, "take the SAM's nearest colour for any that it lacks"},
        [QUIET] = {"--quiet", NULL, "print no figures"},
    },
    run,
};
