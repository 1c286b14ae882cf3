/* What the readers for the 6809's tools share. */
#ifndef RT_SYMBOLS_M6809_H
#define RT_SYMBOLS_M6809_H

#include "symbols/readers.h"

/* From a name such as `game_1.lst`; else 0. */
uint32_t rt_bank_of_file(const rt_file *file);
/* The same whatever the case of its letters. */
uint64_t rt_hash_of_name(const char *name);
/* For a name that may be a label or a constant. */
rt_symbol_kind rt_kind_by_spelling(const char *name);
/* The firmware keeps its own names. In a compiler's output, C names are told by their underscore,
 * and its own labels are left out. */
void rt_add_6809_name(rt_symbols *symbols, rt_place place, rt_symbol_kind kind, const char *name,
                      bool is_compiled);

#endif
