/* A program's symbols and source lines, by location. docs/symbols.md lists the formats. */
#ifndef RT_SYMBOLS_SYMBOLS_H
#define RT_SYMBOLS_SYMBOLS_H

#include "machines/machine.h"

/* Where any page can be mapped at any address, a symbol with no page names whatever is used at its
 * address. Its location is then not one of the machine's, but this plus the address. */
#define RT_PAGELESS 0x80000000U
#define RT_PAGELESS_END (RT_PAGELESS + 0x10000)

static inline bool rt_is_pageless(rt_location location)
{
    return location >= RT_PAGELESS && location < RT_PAGELESS_END;
}

enum { RT_MAX_SYMBOLS = 1000000 };

/* Of two symbols at one location, the later kind is preferred. */
typedef enum rt_symbol_kind {
    RT_SYMBOL_LOCAL,    /* a label within a function */
    RT_SYMBOL_CONSTANT, /* by its spelling, probably not code */
    RT_SYMBOL_PLAIN,    /* a label of unknown scope, which is a function only if it is called */
    RT_SYMBOL_VALUE,    /* a linker's symbol, which names code only if control goes there */
    RT_SYMBOL_C_NAME,   /* the same, for a C function or a routine with its own scope */
    RT_SYMBOL_LABEL,    /* starts a function, however it is reached */
} rt_symbol_kind;

typedef struct rt_symbol {
    rt_location location;
    rt_symbol_kind kind;
    const char *name;
    bool takes_long_jumps; /* it is plain, but such a jump or a computed one may make it a function
                            */
} rt_symbol;

typedef struct rt_source_line {
    rt_location location;
    uint32_t line; /* 0 where a function's code ends */
    const char *file;
} rt_source_line;

/* A call that the compiler replaced with the code of the function. */
typedef struct rt_inlined_call {
    const char *function;
    const char *file; /* of the call; NULL if that is not known */
    uint32_t line;
    uint32_t outer; /* the inlined call that it is within, or RT_NONE */
} rt_inlined_call;

/* A stretch of such code. */
typedef struct rt_inlined_range {
    rt_location start, end;
    uint32_t call;
    uint32_t around; /* the range that it starts within, or RT_NONE */
} rt_inlined_range;

/* Code of a linked file that was not in memory as the run began. It may be loaded later. */
typedef struct rt_absent_code {
    const char *path;
    rt_location start;
    uint32_t size;
    const uint8_t *bytes;
} rt_absent_code;

typedef struct rt_symbols {
    rt_heap *heap;
    const rt_machine *machine;
    RT_ARRAY(rt_symbol) symbols;
    RT_ARRAY(rt_source_line) lines;
    RT_ARRAY(const char *) paths; /* of the files read */
    RT_ARRAY(rt_inlined_call) inlined;
    RT_ARRAY(rt_inlined_range) ranges;
    RT_ARRAY(const char *) source_paths;
    rt_map source_named; /* the hash of a source file's name to its path */
    bool has_all_names;
    size_t earlier_count; /* of the symbols of banks whose files have been read */
    bool has_cold_parts;
    bool has_code; /* the names are from a file that has their code too */
    RT_ARRAY(rt_absent_code) absent;
    rt_map best;    /* location to the preferred symbol there */
    bool has_pages; /* the machine does */
    rt_map bound;   /* location to the address at which it was first used */
    const struct rt_linked_bytes *linked_bytes; /* from a `.ihx`, or NULL */
    rt_cell (*peek)(void *machine, uint32_t address);
    void *peeked;
} rt_symbols;

/* Reads `path` or, if that is NULL, the symbols in the program and in the files beside it. */
bool rt_load_symbols(rt_heap *heap, rt_machine *machine, const char *program, const char *path,
                     rt_symbols *symbols, rt_error *error);

/* The program is using a location at this address, so the pageless names there are its names. */
void rt_bind_address(rt_symbols *symbols, rt_location location, uint32_t address);
/* The pageless location whose names apply to a real one, or RT_NOWHERE. */
rt_location rt_pageless_form(const rt_symbols *symbols, rt_location location);
/* Whether two locations that are in use are of one page, but were mapped in different places. */
bool rt_page_has_moved(const rt_symbols *symbols, rt_location before, rt_location after);
/* For a pageless location, what is at its address now. Any other is itself. */
rt_location rt_location_now(const rt_machine *machine, rt_location location);

/* Each is NULL if there is none. */
const rt_symbol *rt_symbol_at(const rt_symbols *symbols, rt_location location);
/* Failing that spelling, the one symbol that has it in another case. */
const rt_symbol *rt_symbol_named(const rt_symbols *symbols, const char *name);
/* The best name for a variable there. */
const rt_symbol *rt_variable_at(const rt_symbols *symbols, rt_location location);
/* The cold part of some function that holds a location, if it starts after `first`. */
const rt_symbol *rt_cold_part_at(const rt_symbols *symbols, rt_location first,
                                 rt_location location);
/* The label that a local one belongs to. */
const rt_symbol *rt_symbol_owner(const rt_symbols *symbols, const rt_symbol *local);
const rt_source_line *rt_line_at(const rt_symbols *symbols, rt_location location);
/* Where a line's file was when the program was built. */
const char *rt_source_path(const rt_symbols *symbols, const char *name);

/* The innermost inlined call whose code is there, or RT_NONE. */
uint32_t rt_inlined_at(const rt_symbols *symbols, rt_location location);
/* Whether a function of this name is inlined between two locations. */
bool rt_has_inlined(const rt_symbols *symbols, rt_location start, rt_location end,
                    const char *name);

bool rt_is_plain_label(const rt_symbols *symbols, rt_location location);
bool rt_takes_long_jumps(const rt_symbols *symbols, rt_location location);

/* `BANK:ADDRESS` or `ADDRESS`, in hexadecimal. */
bool rt_parse_place(const char *text, rt_place *place);
/* The same as a location, which may be pageless; or RT_NOWHERE. */
rt_location rt_parse_location(const rt_symbols *symbols, const char *text);

#endif
