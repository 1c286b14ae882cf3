/* Names, addresses and source files, as compilers and linkers write them. */
#include "symbols/linked.h"

#include "core/host.h"

rt_place rt_linked_place(const rt_symbols *symbols, uint32_t address)
{
    return symbols->machine->type->cpu->word_shift ? (rt_place){0, address}
                                                   : rt_linker_place(address);
}

bool rt_view_file(rt_heap *heap, const char *path, rt_file *file)
{
    const uint8_t *bytes = NULL;
    size_t size = 0;
    rt_error ignored;
    bool is_shown = rt_map_file(heap, path, &bytes, &size, &ignored);
    *file = (rt_file){path, (uint8_t *)bytes, size};
    return is_shown;
}

static bool is_loaded(const rt_symbols *symbols, rt_codes code)
{
    const rt_machine *machine = symbols->machine;
    for (size_t i = 0; i < code.count; i++) {
        const rt_code *section = &code.items[i];
        rt_location start = rt_location_for(symbols, rt_linked_place(symbols, section->address));
        if ((uint64_t)start + section->size > machine->location_count)
            return false;
        for (uint32_t k = 0; k < section->size; k++)
            if (machine->type->byte_at(machine, start + k) != section->bytes[k])
                return false;
    }
    return code.count;
}

unsigned rt_sections_at(rt_codes code, uint32_t address)
{
    unsigned count = 0;
    for (size_t i = 0; i < code.count; i++)
        count += address - code.items[i].address < code.items[i].size;
    return count;
}

/* Of overlays at one address, any may be there. */
static bool is_overlay(rt_codes code, const rt_code *section)
{
    for (const rt_code *other = code.items; other < code.items + code.count; other++)
        if (other != section && (other->address - section->address < section->size ||
                                 section->address - other->address < other->size))
            return true;
    return false;
}

void rt_note_absent_code(rt_symbols *symbols, const rt_file *file)
{
    enum { MOST_SECTIONS = 4096 };
    rt_codes code = (rt_is_elf(file) ? rt_elf_code : rt_ecoff_code)(symbols->heap, file);
    code.count = RT_MIN(code.count, (size_t)MOST_SECTIONS);
    symbols->has_code |= code.count && symbols->symbols.count;
    for (size_t i = 0; i < code.count; i++) {
        rt_code *section = &code.items[i];
        rt_location start = rt_location_for(symbols, rt_linked_place(symbols, section->address));
        if ((uint64_t)start + section->size <= symbols->machine->location_count &&
            !is_overlay(code, section) && !is_loaded(symbols, (rt_codes){section, 1, 1}))
            *RT_PUSH(symbols->heap, symbols->absent) =
                (rt_absent_code){file->path, start, section->size, section->bytes};
    }
}

static bool is_original(const rt_symbols *symbols, const char *path)
{
    static const char *const extensions[] = {"", ".elf", ".ecoff", ".exe", ".out"};
    rt_heap *scratch = rt_heap_child(symbols->heap);
    bool is_same = false;
    rt_file file;
    for (size_t i = 0; i < RT_COUNT(extensions); i++)
        if (rt_same_word(rt_extension(path), extensions[i]) && rt_view_file(scratch, path, &file))
            is_same = is_loaded(symbols, rt_elf_code(scratch, &file)) ||
                      is_loaded(symbols, rt_ecoff_code(scratch, &file));
    rt_heap_free(scratch);
    return is_same;
}

const char *rt_find_original(const rt_symbols *symbols, const char *program)
{
    const char *folder = rt_path_beside(symbols->heap, program, ".");
    for (const char *const *path = rt_list_files(symbols->heap, folder); *path; path++)
        if (is_original(symbols, *path) &&
            !rt_is_among_files(*path, symbols->paths.items, symbols->paths.count))
            return *path;
    return NULL;
}

/* What a linker's script sets at the ends of sections, and so often at a function or variable. */
static bool is_linkers_own(const char *name)
{
    static const char *const endings[] = {"_org",  "_orgend", "_obj",   "_objend",
                                          "_size", "_start",  "_begin", "_end"};
    static const char *const names[] = {"_ftext",   "_etext",    "_fdata",    "_edata",
                                        "_fbss",    "_end",      "_gp",       "__text",
                                        "__data",   "__textend", "__bss",     "__dataend",
                                        "__bssend", "__textlen", "__datalen", "__bsslen"};
    const char *ending = name[0] == '_' ? strrchr(name + strspn(name, "_"), '_') : NULL;
    for (size_t i = 0; ending && i < RT_COUNT(endings); i++)
        if (rt_same_word(ending, endings[i]))
            return true;
    for (size_t i = 0; name[0] == '_' && i < RT_COUNT(names); i++)
        if (rt_same_word(name, names[i]))
            return true;
    return false;
}

static bool is_compilers_own(const char *name)
{
    return name[0] == '$' || strncmp(name, ".L", 2) == 0 || strcmp(name, "gcc2_compiled.") == 0 ||
           rt_same_start(name, "__gnu_compiled_");
}

/* A function jumps to its cold part and back, so that is not one. */
void rt_add_linked(rt_symbols *symbols, uint32_t address, rt_symbol_kind kind, const char *name)
{
    symbols->has_cold_parts |= rt_is_cold_part(name);
    if (rt_is_cold_part(name))
        kind = RT_SYMBOL_PLAIN;
    else if (kind != RT_SYMBOL_C_NAME && is_linkers_own(name))
        kind = RT_SYMBOL_CONSTANT;
    else if (kind == RT_SYMBOL_VALUE && strcmp(name, "_start") == 0)
        kind = RT_SYMBOL_C_NAME;
    if (*name && !is_compilers_own(name))
        rt_add_symbol(symbols, rt_linked_place(symbols, address), kind,
                      rt_source_name(symbols->heap, name));
}

/* A size can fall in a mirror of memory, where it would name whatever lies there. */
void rt_add_absolute(rt_symbols *symbols, uint32_t value, rt_symbol_kind kind, const char *name)
{
    rt_place place = rt_linked_place(symbols, value);
    rt_location location = rt_location_for(symbols, place);
    if (location != RT_NOWHERE &&
        symbols->machine->type->place_of(symbols->machine, location).address == place.address)
        rt_add_linked(symbols, value, kind, name);
}

/* Takes out each `./` and `folder/../`, so that a file has one spelling. */
static char *shorten_path(char *path)
{
    for (char *dots; (dots = strstr(path, "/./"));)
        memmove(dots, dots + 2, strlen(dots + 2) + 1);
    for (char *dots = path; (dots = strstr(dots, "/../"));) {
        char *folder = dots;
        while (folder > path && folder[-1] != '/')
            folder--;
        if (folder == dots || *folder == '.') {
            dots++;
            continue;
        }
        memmove(folder, dots + 4, strlen(dots + 4) + 1);
        dots = path;
    }
    return path;
}

static uint64_t hash_of(const char *text)
{
    const uint64_t fnv_basis = UINT64_C(0xCBF29CE484222325);
    const uint64_t fnv_prime = UINT64_C(0x100000001B3);
    uint64_t hash = fnv_basis;
    while (*text)
        hash = (hash ^ (uint8_t)*text++) * fnv_prime;
    return hash;
}

const char *rt_source_path(const rt_symbols *symbols, const char *name)
{
    uint32_t index = rt_map_get(&symbols->source_named, hash_of(name));
    return index == RT_NONE ? NULL : symbols->source_paths.items[index];
}

const char *rt_add_source_file(rt_symbols *symbols, const char *path)
{
    path = shorten_path(rt_portable_path(rt_format(symbols->heap, "%s", path)));
    const char *name = rt_base_name(path);
    for (const char *other; (other = rt_source_path(symbols, name));) {
        if (name == path || strcmp(other, path) == 0)
            return name;
        do
            name--;
        while (name > path && name[-1] != '/');
    }
    rt_map_put(symbols->heap, &symbols->source_named, hash_of(name),
               (uint32_t)symbols->source_paths.count);
    *RT_PUSH(symbols->heap, symbols->source_paths) = path;
    return name;
}
