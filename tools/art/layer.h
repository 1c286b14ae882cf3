/* The cells of one of Tiled's layers, in each way that it stores them. */
#ifndef ART_LAYER_H
#define ART_LAYER_H

#include "document.h"
#include "tiled.h"

/* Adds a layer of the map's size. */
bool art_read_layer(rt_heap *heap, const json_t *node, art_map *map, rt_error *error);

/* Adds the one layer of a CSV export, which also gives the map its size. */
bool art_read_csv(rt_heap *heap, rt_file *file, art_map *map, rt_error *error);

#endif
