/* Shapes for the Vectrex: read from a list of points, and written as assembly for the kit. */
#ifndef ART_VECTREX_SHAPES_H
#define ART_VECTREX_SHAPES_H

#include "core/file.h"

enum { SHAPE_MOST_SCALE = 255, SHAPE_MOST_TURNS = 256, SHAPE_REACH = 32767 };
enum { SHAPE_MOST_SHAPES = 4096 };
enum { SHAPE_MOST_BYTES = 48 << 10 }; /* all that a cartridge can map */

/* A point, or a vector, in steps of the DAC. Y is up. */
typedef struct shape_step {
    int x, y;
    bool is_lit;
} shape_step;

typedef struct shape_form {
    unsigned scale; /* that it is unrolled for; 0 if it is compact */
    unsigned turns; /* 0 if it has no table of them */
} shape_form;

typedef struct shape {
    const char *name;
    unsigned line;
    shape_form form;
    RT_ARRAY(shape_step) points;
} shape;

typedef RT_ARRAY(shape) shape_list;
typedef RT_ARRAY(shape_step) shape_vectors;

typedef struct shape_source {
    rt_heap *heap;
    bool is_for_c;
    RT_ARRAY(char) text;
    size_t bytes; /* that it assembles to */
} shape_source;

/* Sets `scale` or `turns`, whichever `key` is. */
bool shape_set_form(shape_form *form, const char *key, const char *value, rt_error *error);
/* `usual` is the form of a shape that gives none. */
bool shape_read(rt_heap *heap, const char *path, shape_form usual, shape_list *shapes,
                rt_error *error);
/* It gives up once the source is over SHAPE_MOST_BYTES. */
void shape_write(shape_source *source, const shape *drawn);
void shape_write_line(shape_source *source, const char *line);

#endif
