/* Tiled's XML and its JSON, as one kind of tree.
 *
 * An XML element becomes an object: its attributes as strings, its name as "tag", its own text as
 * "text", and the elements within it as the array "children". */
#ifndef ART_DOCUMENT_H
#define ART_DOCUMENT_H

#include "core/file.h"

#include <jansson.h>

/* The tree lives as long as the heap. NULL on failure. */
const json_t *art_read_document(rt_heap *heap, const rt_file *file, rt_error *error);

/* "" if there is none. */
const char *art_text(const json_t *node, const char *key);
/* A number, a truth, or a string that spells a number; NAN if it is something else. */
double art_number(const json_t *node, const char *key, double absent);
/* The first element of that name, or NULL. */
const json_t *art_child(const json_t *node, const char *tag);

#endif
