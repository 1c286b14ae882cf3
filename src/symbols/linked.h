/* What the readers of a linker's output share: its code, its names, and its source files. */
#ifndef RT_SYMBOLS_LINKED_H
#define RT_SYMBOLS_LINKED_H

#include "symbols/binary.h"
#include "symbols/readers.h"

/* A section of code. */
typedef struct rt_code {
    uint32_t address, size;
    const uint8_t *bytes;
} rt_code;

typedef RT_ARRAY(rt_code) rt_codes;

/* Each gives nothing for a file that is damaged, or in another format. */
rt_codes rt_elf_code(rt_heap *heap, const rt_file *file);
rt_codes rt_ecoff_code(rt_heap *heap, const rt_file *file);

/* More than one where there are overlays, and then no line can be trusted. */
unsigned rt_sections_at(rt_codes code, uint32_t address);

/* Shows a file without reading it. Its bytes cannot be changed, and no zero follows them. */
bool rt_view_file(rt_heap *heap, const char *path, rt_file *file);
/* Another executable in the program's folder whose code is what the machine holds, or NULL. */
const char *rt_find_original(const rt_symbols *symbols, const char *program);

/* Keeps the code of a linked file, for as far as the machine does not hold it. */
void rt_note_absent_code(rt_symbols *symbols, const rt_file *file);

/* Adds the lines and inlined functions that lie in `code`. */
bool rt_read_dwarf(rt_symbols *symbols, const char *path, rt_codes code, rt_error *error);

rt_place rt_linked_place(const rt_symbols *symbols, uint32_t address);
/* As it is in the source: with C++'s scopes but no parameters, and no suffix of the optimiser's. */
const char *rt_source_name(rt_heap *heap, const char *name);
/* The same, for the C++ of the Net Yaroze and PsyQ. */
const char *rt_gcc2_source_name(rt_heap *heap, const char *name);
/* Whether it names the seldom run code that the compiler has moved out of a function. */
bool rt_is_cold_part(const char *name);
void rt_add_linked(rt_symbols *symbols, uint32_t address, rt_symbol_kind kind, const char *name);
/* For a value that may as well be a size as an address. */
void rt_add_absolute(rt_symbols *symbols, uint32_t value, rt_symbol_kind kind, const char *name);
/* The name for a source file: its own, with as many folders as tell it from those before it. */
const char *rt_add_source_file(rt_symbols *symbols, const char *path);

#endif
