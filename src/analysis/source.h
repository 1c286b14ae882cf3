/* The source files that symbols name. */
#ifndef RT_ANALYSIS_SOURCE_H
#define RT_ANALYSIS_SOURCE_H

#include "symbols/symbols.h"

typedef RT_ARRAY(const char *) rt_source;

/* A file's lines. None if it is not found, or ends before the line `last`, and so is not the one
 * that was compiled. */
rt_source rt_read_source(const rt_symbols *symbols, const char *name, uint32_t last, rt_heap *heap);

#endif
