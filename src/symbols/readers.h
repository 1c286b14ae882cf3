/* One reader a format, and what they share. */
#ifndef RT_SYMBOLS_READERS_H
#define RT_SYMBOLS_READERS_H

#include "core/lines.h"
#include "symbols/symbols.h"

bool rt_read_sym(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_noi(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_cdb(rt_symbols *symbols, rt_file *file, rt_error *error);

/* Each leaves out a place that the program does not have. Names are kept, not copied. */
void rt_add_symbol(rt_symbols *symbols, rt_place place, rt_symbol_kind kind, const char *name);
void rt_add_line(rt_symbols *symbols, rt_place place, const char *file, uint32_t line);

/* Takes what it can from a name as sdcc's linker spells it, cutting the name up as it does. */
void rt_add_sdcc_name(rt_symbols *symbols, rt_place place, char *name);
/* That linker puts the bank above a 16-bit address. */
rt_place rt_sdcc_place(uint32_t value);

#endif
