/* Source lines and inlined functions, from DWARF 2 to 5, through libdwarf.
 *
 * A linker leaves the entries of code that it discards at address 0 or so, and so only what lies in
 * one section of code, and no other, is taken. libdwarf has static data for opening a file and for
 * listing a unit's sources, so runs take turns at those. */
#include "symbols/linked.h"

#include "core/host.h"

#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>

enum { DEEPEST_ENTRY = 200, LONGEST_ORIGIN = 8 };

typedef struct reader {
    Dwarf_Debug debug;
    rt_symbols *symbols;
    rt_codes code;
    char failure[200]; /* libdwarf's first error, or empty */
    rt_map name_at;    /* the offset of a function's entry to its index in `names` */
    RT_ARRAY(const char *) names;

    /* Of the compilation unit. */
    Dwarf_Half version;
    Dwarf_Addr base;
    char **paths;
    Dwarf_Signed path_count;
    const char **files; /* for each path, once it has been used */
    unsigned first_file;
} reader;

static void note_failure(Dwarf_Error failure, Dwarf_Ptr context)
{
    reader *in = context;
    if (!*in->failure)
        snprintf(in->failure, sizeof in->failure, "%s", dwarf_errmsg(failure));
}

static void close_reader(void *resource)
{
    reader *in = resource;
    if (in->debug)
        dwarf_finish(in->debug, NULL);
}

static bool is_code(const reader *in, Dwarf_Addr address)
{
    return rt_sections_at(in->code, (uint32_t)address) == 1;
}

static rt_place place_of(const reader *in, Dwarf_Addr address)
{
    return rt_linked_place(in->symbols, (uint32_t)address);
}

static const char *file_numbered(reader *in, Dwarf_Unsigned number)
{
    Dwarf_Unsigned index = number - in->first_file;
    if (index >= (Dwarf_Unsigned)in->path_count)
        return NULL;
    if (!in->files[index])
        in->files[index] = rt_add_source_file(in->symbols, in->paths[index]);
    return in->files[index];
}

/* Lines */

/* Of several rows at one address, the last is the one whose code is there. */
static void add_rows(reader *in, Dwarf_Line *rows, Dwarf_Signed count)
{
    Dwarf_Bool starts = true;
    bool is_kept = false;
    for (Dwarf_Signed i = 0; i < count; i++) {
        Dwarf_Addr address = 0;
        Dwarf_Addr next = 0;
        Dwarf_Unsigned line = 0;
        Dwarf_Unsigned number = 0;
        dwarf_lineaddr(rows[i], &address, NULL);
        is_kept = starts ? is_code(in, address) : is_kept;
        dwarf_lineendsequence(rows[i], &starts, NULL);
        if (!starts && i + 1 < count)
            dwarf_lineaddr(rows[i + 1], &next, NULL);
        if (!is_kept || next == address)
            continue;
        dwarf_lineno(rows[i], &line, NULL);
        dwarf_line_srcfileno(rows[i], &number, NULL);
        const char *file = starts ? NULL : file_numbered(in, number);
        rt_add_line(in->symbols, place_of(in, address), file, file ? (uint32_t)line : 0);
    }
}

static void read_lines(reader *in, Dwarf_Die unit)
{
    Dwarf_Unsigned version = 0;
    Dwarf_Small tables = 0;
    Dwarf_Line_Context table = NULL;
    Dwarf_Line *rows = NULL;
    Dwarf_Signed count = 0;
    in->path_count = 0;
    rt_take_turn();
    int status = dwarf_srcfiles(unit, &in->paths, &in->path_count, NULL);
    rt_end_turn();
    if (status != DW_DLV_OK ||
        dwarf_srclines_b(unit, &version, &tables, &table, NULL) != DW_DLV_OK) {
        in->path_count = 0;
        return;
    }
    in->files = RT_NEW(in->symbols->heap, const char *, (size_t)in->path_count);
    in->first_file = version < 5;
    if (dwarf_srclines_from_linecontext(table, &rows, &count, NULL) == DW_DLV_OK)
        add_rows(in, rows, count);
    dwarf_srclines_dealloc_b(table);
}

/* Inlined functions */

/* An attribute that `read` gives as a number, or 0 if the entry has none. */
static Dwarf_Unsigned number_of(Dwarf_Die entry, Dwarf_Half name,
                                int (*read)(Dwarf_Attribute, Dwarf_Unsigned *, Dwarf_Error *))
{
    Dwarf_Attribute attribute = NULL;
    Dwarf_Unsigned number = 0;
    if (dwarf_attr(entry, name, &attribute, NULL) == DW_DLV_OK) {
        read(attribute, &number, NULL);
        dwarf_dealloc_attribute(attribute);
    }
    return number;
}

/* libdwarf has a constant that is kept in the abbreviation as signed. */
static int read_constant(Dwarf_Attribute attribute, Dwarf_Unsigned *number, Dwarf_Error *failure)
{
    Dwarf_Half form = 0;
    dwarf_whatform(attribute, &form, failure);
    return form == DW_FORM_implicit_const
               ? dwarf_formsdata(attribute, (Dwarf_Signed *)number, failure)
               : dwarf_formudata(attribute, number, failure);
}

static Dwarf_Off origin_of(Dwarf_Die entry)
{
    Dwarf_Off origin = number_of(entry, DW_AT_abstract_origin, dwarf_global_formref);
    return origin ? origin : number_of(entry, DW_AT_specification, dwarf_global_formref);
}

/* The name is in the entry that this one is an instance of, or in that one's declaration. */
static const char *find_name(reader *in, Dwarf_Off offset)
{
    char *name = NULL;
    char *linked = NULL;
    Dwarf_Die entry = NULL;
    for (unsigned step = 0; step < LONGEST_ORIGIN && offset && !linked &&
                            dwarf_offdie_b(in->debug, offset, true, &entry, NULL) == DW_DLV_OK;
         step++) {
        dwarf_die_text(entry, DW_AT_name, &name, NULL);
        dwarf_die_text(entry, DW_AT_MIPS_linkage_name, &linked, NULL);
        dwarf_die_text(entry, DW_AT_linkage_name, &linked, NULL);
        offset = origin_of(entry);
        dwarf_dealloc_die(entry);
    }
    rt_heap *heap = in->symbols->heap;
    return rt_format(heap, "%s", linked ? rt_source_name(heap, linked) : name ? name : "(unnamed)");
}

static const char *name_of(reader *in, Dwarf_Die entry)
{
    Dwarf_Off origin = origin_of(entry);
    if (rt_map_get(&in->name_at, origin) == RT_NONE) {
        const char *name = find_name(in, origin);
        rt_map_put(in->symbols->heap, &in->name_at, origin, (uint32_t)in->names.count);
        *RT_PUSH(in->symbols->heap, in->names) = name;
    }
    return in->names.items[rt_map_get(&in->name_at, origin)];
}

static void add_range(reader *in, uint32_t call, Dwarf_Addr start, Dwarf_Addr end)
{
    if (start < end && is_code(in, start))
        rt_add_inlined_range(in->symbols, call, place_of(in, start), (uint32_t)(end - start));
}

static void add_old_ranges(reader *in, uint32_t call, Dwarf_Die entry, Dwarf_Off offset)
{
    Dwarf_Ranges *ranges = NULL;
    Dwarf_Signed count = 0;
    Dwarf_Unsigned bytes = 0;
    Dwarf_Addr base = in->base;
    if (dwarf_get_ranges_a(in->debug, offset, entry, &ranges, &count, &bytes, NULL) != DW_DLV_OK)
        return;
    for (const Dwarf_Ranges *range = ranges; range < ranges + count; range++)
        if (range->dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = range->dwr_addr2;
        else
            add_range(in, call, base + range->dwr_addr1, base + range->dwr_addr2);
    dwarf_ranges_dealloc(in->debug, ranges, count);
}

static void add_range_list(reader *in, uint32_t call, Dwarf_Attribute list, Dwarf_Half form,
                           Dwarf_Unsigned value)
{
    Dwarf_Rnglists_Head head = NULL;
    Dwarf_Unsigned count = 0;
    Dwarf_Unsigned unused = 0;
    if (dwarf_rnglists_get_rle_head(list, form, value, &head, &count, &unused, NULL) != DW_DLV_OK)
        return;
    for (Dwarf_Unsigned i = 0; i < count; i++) {
        unsigned length = 0;
        unsigned kind = DW_RLE_end_of_list;
        Dwarf_Bool is_unknown = false;
        Dwarf_Unsigned start = 0;
        Dwarf_Unsigned end = 0;
        dwarf_get_rnglists_entry_fields_a(head, i, &length, &kind, &unused, &unused, &is_unknown,
                                          &start, &end, NULL);
        if (!is_unknown && kind != DW_RLE_end_of_list && kind != DW_RLE_base_address &&
            kind != DW_RLE_base_addressx)
            add_range(in, call, start, end);
    }
    dwarf_dealloc_rnglists_head(head);
}

static void add_ranges(reader *in, uint32_t call, Dwarf_Die entry)
{
    Dwarf_Attribute list = NULL;
    Dwarf_Half form = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    enum Dwarf_Form_Class kind = DW_FORM_CLASS_UNKNOWN;
    if (dwarf_attr(entry, DW_AT_ranges, &list, NULL) == DW_DLV_OK) {
        dwarf_whatform(list, &form, NULL);
        (form == DW_FORM_sec_offset ? dwarf_global_formref : dwarf_formudata)(list, &start, NULL);
        if (in->version < 5)
            add_old_ranges(in, call, entry, start);
        else
            add_range_list(in, call, list, form, start);
        dwarf_dealloc_attribute(list);
    } else if (dwarf_lowpc(entry, &start, NULL) == DW_DLV_OK &&
               dwarf_highpc_b(entry, &end, &form, &kind, NULL) == DW_DLV_OK) {
        add_range(in, call, start, kind == DW_FORM_CLASS_CONSTANT ? start + end : end);
    }
}

static uint32_t add_call(reader *in, Dwarf_Die entry, uint32_t outer)
{
    rt_symbols *symbols = in->symbols;
    uint32_t call = (uint32_t)symbols->inlined.count;
    const char *name = name_of(in, entry);
    const char *file = file_numbered(in, number_of(entry, DW_AT_call_file, read_constant));
    uint32_t line = (uint32_t)number_of(entry, DW_AT_call_line, read_constant);
    *RT_PUSH(symbols->heap, symbols->inlined) =
        (rt_inlined_call){name, line ? file : NULL, line, outer};
    add_ranges(in, call, entry);
    return call;
}

/* The ranges within such a function count from 0, and mean nothing. */
static bool is_discarded(const reader *in, Dwarf_Die function)
{
    Dwarf_Addr start = 0;
    return dwarf_lowpc(function, &start, NULL) == DW_DLV_OK && !is_code(in, start);
}

/* `outer` is the inlined call that the children are within, or RT_NONE. */
static void read_children(reader *in, Dwarf_Die parent, uint32_t outer, unsigned depth)
{
    Dwarf_Die entry = NULL;
    bool has_entry = depth < DEEPEST_ENTRY && dwarf_child(parent, &entry, NULL) == DW_DLV_OK;
    while (has_entry) {
        Dwarf_Half tag = 0;
        Dwarf_Die next = NULL;
        dwarf_tag(entry, &tag, NULL);
        if (tag != DW_TAG_subprogram)
            read_children(in, entry,
                          tag == DW_TAG_inlined_subroutine ? add_call(in, entry, outer) : outer,
                          depth + 1);
        else if (!is_discarded(in, entry))
            read_children(in, entry, RT_NONE, depth + 1);
        has_entry =
            !*in->failure && dwarf_siblingof_b(in->debug, entry, true, &next, NULL) == DW_DLV_OK;
        dwarf_dealloc_die(entry);
        entry = next;
    }
}

static bool read_unit(reader *in)
{
    Dwarf_Die unit = NULL;
    if (dwarf_next_cu_header_d(in->debug, true, NULL, &in->version, NULL, NULL, NULL, NULL, NULL,
                               NULL, NULL, NULL, NULL) != DW_DLV_OK ||
        dwarf_siblingof_b(in->debug, NULL, true, &unit, NULL) != DW_DLV_OK)
        return false;
    in->base = 0;
    dwarf_lowpc(unit, &in->base, NULL);
    /* A unit for a type repeats the line table of its source. */
    Dwarf_Half tag = 0;
    if (dwarf_tag(unit, &tag, NULL) == DW_DLV_OK && tag != DW_TAG_type_unit) {
        read_lines(in, unit);
        read_children(in, unit, RT_NONE, 0);
    }
    dwarf_dealloc_die(unit);
    return !*in->failure;
}

bool rt_read_dwarf(rt_symbols *symbols, const char *path, rt_codes code, rt_error *error)
{
    rt_heap *scratch = rt_heap_child(symbols->heap);
    reader *in = rt_alloc_resource(scratch, sizeof *in, close_reader);
    Dwarf_Error failure = NULL;
    *in = (reader){.symbols = symbols, .code = code};
    rt_take_turn();
    int status = dwarf_init_path(path, NULL, 0, DW_DLC_READ, DW_GROUPNUMBER_ANY, note_failure, in,
                                 &in->debug, NULL, 0, NULL, &failure);
    rt_end_turn();
    if (status == DW_DLV_ERROR) {
        note_failure(failure, in);
        dwarf_dealloc_error(NULL, failure);
    }
    while (status == DW_DLV_OK && read_unit(in))
        continue;
    bool is_sound = !*in->failure ||
                    RT_FAIL(error,
                            "%s: its DWARF cannot be read (%s); build it again, or strip it with "
                            "--strip-debug to keep only its names",
                            path, in->failure);
    rt_heap_free(scratch);
    return is_sound;
}
