/* A map from Tiled, in its XML, its JSON or its CSV export: the visible tile layers, and the sheets
 * that their tiles are on. It knows no machine. */
#ifndef ART_TILED_H
#define ART_TILED_H

#include "image.h"

/* The top bits of a cell. A tile is turned about its diagonal before it is mirrored. */
#define ART_MIRRORED 0x80000000U
#define ART_UPSIDE_DOWN 0x40000000U
#define ART_DIAGONAL 0x20000000U
#define ART_TILE_BITS 0x0FFFFFFFU

typedef struct art_sheet {
    art_image image;
    uint32_t first; /* what a cell holds for its tile 0 */
    unsigned side, margin, spacing, columns, count;
} art_sheet;

typedef struct art_layer {
    const char *name;
    uint32_t *cells; /* by rows; 0 is empty */
} art_layer;

typedef struct art_map {
    const char *path;
    unsigned width, height;
    art_pixel background; /* clear if there is none */
    RT_ARRAY(art_sheet) sheets;
    RT_ARRAY(art_layer) layers; /* from the back */
} art_map;

/* Tiles must be `side` pixels square. `sheet`, if not NULL, stands for the map's first image. */
bool art_read_map(rt_heap *heap, const char *path, const char *sheet, unsigned side, art_map *map,
                  rt_error *error);

/* A sheet with no gaps. */
bool art_read_sheet(rt_heap *heap, const char *path, unsigned side, art_sheet *sheet,
                    rt_error *error);

/* The sheet that a cell's tile is on, or NULL. */
const art_sheet *art_sheet_of(const art_map *map, uint32_t cell);
/* Moves a pixel's place within a cell to its place in the sheet's image. */
void art_find_pixel(const art_sheet *sheet, uint32_t cell, unsigned *x, unsigned *y);

#endif
