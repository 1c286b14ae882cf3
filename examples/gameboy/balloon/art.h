/* The pictures, which art.c keeps as text. */
#ifndef ART_H
#define ART_H

#include "kit.h"

enum { CLOUD, MOUNTAIN, PINE, EARTH, WATER, STONE, ROOF, PALETTE_COUNT };
enum { LEVEL_COLUMNS = 64, LEVEL_ROWS = 18, STRIP_COUNT = 6 };
enum { MOUNTAIN_TOP = 7, MOUNTAIN_ROWS = 4, MOUNTAIN_COLUMNS = 8, OBJECT_PICTURES = 8 };

/* Tiles side by side. Each has a character in `names`, which is also its slot. */
typedef struct strip {
    const char *names;
    unsigned char palette;
    const char *rows[8];
} strip;

extern const strip strips[STRIP_COUNT];
extern const char *const level[LEVEL_ROWS];
extern const char *const mountains[MOUNTAIN_ROWS * 8];
extern const char *const objects[16];
extern const unsigned background_colours[PALETTE_COUNT][4];
extern const unsigned object_colours[4];

#endif
