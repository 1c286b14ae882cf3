/* A level for the SAM's scroller: its art as mode 4's bytes, and the code that is made from it. */
#ifndef ART_SAM_LEVEL_H
#define ART_SAM_LEVEL_H

#include "tiled.h"

enum { TILE_SIDE = 16, TILE_BYTES = 8, ROW_BYTES = 128, SAM_COLOURS = 16 };
enum { LEVEL_ROWS = 12, SCREEN_COLUMNS = 16, MOST_COLUMNS = 384 };
/* A picture is a sprite or a tile. The last sprite is blank. */
enum { BLANK_SPRITE = 63, FIRST_TILE = 64, PICTURES = 256 };

typedef struct sam_picture {
    uint8_t bytes[TILE_SIDE][TILE_BYTES];
    uint8_t clear[TILE_SIDE][TILE_BYTES]; /* the bits that show what is behind */
    uint16_t number;                      /* what kit_tile_at gives */
} sam_picture;

typedef struct sam_level {
    const char *path;
    uint8_t palette[SAM_COLOURS];
    unsigned colours, columns, tiles, sprites;
    sam_picture pictures[PICTURES];
    uint8_t cells[MOST_COLUMNS][LEVEL_ROWS];
} sam_level;

/* `sprites` may be NULL. With `rounds`, any colour becomes the SAM's nearest. */
bool sam_paint_level(rt_heap *heap, const art_map *map, const art_sheet *sprites, bool rounds,
                     sam_level *level, rt_error *error);

/* Whether a cell looks different from the one to its left. */
bool sam_cell_changes(const sam_level *level, unsigned column, unsigned row);

/* Code */

enum { LONGEST_CODE = 1280 };

typedef struct sam_code {
    uint8_t bytes[LONGEST_CODE];
    unsigned size;
} sam_code;

/* Turns one whole tile into another, on the screen. Places are in bytes from the tile's top left.
 * It is entered with HL at `entry` and A the same as L, and leaves by `jp (ix)`. */
typedef struct sam_delta {
    sam_code code;
    unsigned entry;
    uint8_t last_a; /* the place that A is left at */
} sam_delta;

typedef struct sam_search sam_search;
sam_search *sam_new_search(rt_heap *heap);
/* The pictures must differ. */
void sam_compile_delta(sam_search *search, const sam_picture *from, const sam_picture *to,
                       sam_delta *delta);

/* Draws a picture a strip at a time: one byte wide, from the left. Each strip starts with HL at its
 * top and leaves HL at the next one's. It returns after the last, or when B has counted down. */
typedef struct sam_strips {
    sam_code code;
    unsigned starts[TILE_BYTES];
} sam_strips;

void sam_compile_strips(const sam_picture *picture, bool is_sprite, sam_strips *strips);

/* What follows the scroller's own code in the program's file. */
typedef struct sam_image {
    uint8_t *bytes;
    size_t size;
    unsigned banks, deltas;
} sam_image;

enum { SAM_BANKS = 6 };

bool sam_lay_out(rt_heap *heap, const sam_level *level, sam_image *image, rt_error *error);

#endif
