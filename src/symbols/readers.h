/* One reader a format, and what they share. */
#ifndef RT_SYMBOLS_READERS_H
#define RT_SYMBOLS_READERS_H

#include "core/lines.h"
#include "symbols/symbols.h"

bool rt_read_sym(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_noi(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_cdb(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_ihx(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_vice_list(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_assignment_list(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_kick_sym(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_kick_dbg(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_cc65_dbg(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_dbj(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_pyz80_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_equate_list(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_sld(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_elf(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_ecoff(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_gnu_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_nm_list(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_psyq_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_psyq_sym(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_cnt(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_rst(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_as09_listing(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_asm80_listing(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_lw_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_asm6809_listing(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_lwasm_listing(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_6809_equates(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_gcc6809_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_sdcc_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_z88dk_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_rgbds_map(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_dasm_list(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_xa_list(rt_symbols *symbols, rt_file *file, rt_error *error);
bool rt_read_address_list(rt_symbols *symbols, rt_file *file, rt_error *error);

bool rt_is_elf(const rt_file *file);
bool rt_is_ecoff(const rt_file *file);
bool rt_is_psyq_sym(const rt_file *file);

/* For formats that share an extension. `text` starts at the first line that says something. */
bool rt_is_vice_list(const char *text);
bool rt_is_assignment_list(const char *text);
bool rt_is_kick_sym(const char *text);
bool rt_is_kick_dbg(const char *text);
bool rt_is_cc65_dbg(const char *text);
bool rt_is_dbj(const char *text);
bool rt_is_pyz80_map(const char *text);
bool rt_is_equate_list(const char *text);
bool rt_is_sld(const char *text);
bool rt_is_gnu_map(const char *text);
bool rt_is_nm_list(const char *text);
bool rt_is_psyq_map(const char *text);
bool rt_is_as09_listing(const char *text);
bool rt_is_asm80_listing(const char *text);
bool rt_is_lw_map(const char *text);
bool rt_is_asm6809_listing(const char *text);
bool rt_is_lwasm_listing(const char *text);
bool rt_is_aslink_map(const char *text);
bool rt_is_z88dk_map(const char *text);
bool rt_is_rgbds_map(const char *text);
bool rt_is_dasm_list(const char *text);
bool rt_is_xa_list(const char *text);
bool rt_is_address_list(const char *text);

bool rt_same_start(const char *text, const char *word);
/* Ends the part at `*rest` at its separator, and moves on to the next. */
char *rt_next_part(char **rest, const char *separator);

/* Pageless for RT_ANY_BANK on a machine with pages; on another, that is bank 0. */
rt_location rt_location_for(const rt_symbols *symbols, rt_place place);
/* False if what is mapped at an address is known not to be what the linker put there. */
bool rt_is_program_at(const rt_symbols *symbols, uint32_t address);

/* Each leaves out a place that the program does not have. Names are kept, not copied. */
void rt_add_symbol(rt_symbols *symbols, rt_place place, rt_symbol_kind kind, const char *name);
void rt_add_line(rt_symbols *symbols, rt_place place, const char *file, uint32_t line);

/* For the code from `place` up to the address `end`. */
void rt_add_lines(rt_symbols *symbols, rt_place place, uint32_t end, const char *file,
                  uint32_t line);
void rt_add_inlined_range(rt_symbols *symbols, uint32_t call, rt_place start, uint32_t bytes);
/* Once they are all in. */
void rt_index_inlined(rt_symbols *symbols);
/* A label that may be code, data or a constant. */
void rt_add_label(rt_symbols *symbols, rt_place place, const char *name);
void rt_add_cc65_name(rt_symbols *symbols, rt_place place, const char *name);

/* Takes what it can from a name as sdcc's linker spells it, cutting the name up as it does. */
void rt_add_sdcc_name(rt_symbols *symbols, rt_place place, char *name);
/* Linkers put the bank above a 16-bit address. */
static inline rt_place rt_linker_place(uint32_t value)
{
    return (rt_place){value >> 16, value & 0xFFFF};
}

#endif
