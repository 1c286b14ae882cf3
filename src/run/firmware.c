/* Finding firmware, and keeping the user's own. */
#include "run/firmware.h"

#include "core/host.h"
#include "core/output.h"

#include <ctype.h>
#include <string.h>
#include <zlib.h>

typedef struct candidate {
    rt_file file;
    unsigned part;
    uint32_t crc;
    unsigned rank; /* its place among the known images, or their count */
    const char *title;
} candidate;

typedef struct search {
    rt_heap *heap;
    const rt_firmware_needs *needs;
    candidate best[RT_MAX_FIRMWARE_PARTS];
} search;

static bool is_named_for(rt_heap *heap, const char *path, const rt_firmware_part *part)
{
    char *name = rt_format(heap, "%s", rt_base_name(path));
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return part->name && strstr(name, part->name);
}

enum { LARGEST_CARRIER = 4 << 20 };

/* Where a part would be in a file of this size, or the size if it cannot be there. */
static uint64_t offset_of(const rt_firmware_part *part, uint64_t size)
{
    bool may_carry = part->carried_at && size >= (uint64_t)part->carried_at + part->bytes &&
                     size <= LARGEST_CARRIER;
    return size == part->bytes || size == part->short_bytes ? 0
           : may_carry                                      ? part->carried_at
                                                            : size;
}

/* Whether a file is one of a machine's ROMs, or carries one. */
static bool identify(rt_heap *heap, const rt_firmware_needs *needs, const char *path,
                     candidate *found)
{
    rt_error ignored;
    uint64_t size = 0;
    bool fits = false;
    if (!rt_file_size(path, &size, &ignored))
        return false;
    for (unsigned part = 0; part < needs->part_count; part++)
        fits |= offset_of(&needs->parts[part], size) < size;
    if (!fits || !rt_read_file(heap, path, &found->file, &ignored))
        return false;
    found->crc = (uint32_t)crc32(0, found->file.bytes, (uInt)found->file.size);
    for (found->rank = 0; found->rank < needs->image_count; found->rank++) {
        found->part = needs->images[found->rank].part;
        found->title = needs->images[found->rank].title;
        const rt_firmware_part *part = &needs->parts[found->part];
        uint64_t offset = offset_of(part, found->file.size);
        bool is_carried = offset && offset < found->file.size;
        uint32_t crc =
            is_carried ? (uint32_t)crc32(0, &found->file.bytes[offset], part->bytes) : found->crc;
        if (needs->images[found->rank].crc != crc)
            continue;
        if (is_carried)
            found->file = (rt_file){path, &found->file.bytes[offset], part->bytes};
        found->crc = crc;
        return true;
    }
    for (found->part = 0; found->part < needs->part_count; found->part++) {
        const rt_firmware_part *part = &needs->parts[found->part];
        found->title = rt_format(heap, "%s with CRC %08X", part->name, found->crc);
        if (size && offset_of(part, size) == 0 && is_named_for(heap, path, part))
            return true;
    }
    return false;
}

/* Fills the parts that are still missing from a file or folder. True if it holds any. */
static bool look_in(search *in, const char *path)
{
    search before = *in;
    bool any = false;
    for (const char *const *file = rt_list_files(in->heap, path); *file; file++) {
        candidate found;
        if (!identify(in->heap, in->needs, *file, &found))
            continue;
        candidate *best = &in->best[found.part];
        any = true;
        if (!before.best[found.part].title && (!best->title || found.rank < best->rank))
            *best = found;
    }
    return any;
}

/* A part that is missing, and that the free set cannot make good. */
static const char *missing_part(const search *in)
{
    for (unsigned part = 0; part < in->needs->part_count; part++)
        if (!in->best[part].title && !in->needs->parts[part].mixes)
            return in->needs->parts[part].name;
    return NULL;
}

static const char *store_of(rt_heap *heap, const rt_machine_type *type)
{
    const char *data = rt_data_folder(heap);
    return data ? rt_format(heap, "%s/rastertime/firmware/%s", data, type->name) : NULL;
}

static void look_beside_emulator(search *in)
{
    const char *beside = rt_folder_of_command(in->heap, in->needs->emulator);
    for (const char *const *folder = in->needs->emulator_folders; *folder; folder++) {
        const char *base = **folder == '/' ? "" : **folder == '~' ? rt_home_folder() : beside;
        if (base && missing_part(in))
            look_in(in, rt_format(in->heap, "%s/%s", base, *folder + (**folder == '~')));
    }
}

bool rt_find_firmware(rt_heap *heap, const rt_machine_type *type, const char *given,
                      rt_firmware *firmware, rt_error *error)
{
    search in = {.heap = heap, .needs = &type->firmware};
    *firmware = (rt_firmware){.title = in.needs->stand_in ? in.needs->stand_in : "none"};
    if (given && strcmp(given, "none") == 0 && !in.needs->free_folder)
        return true;
    if (!in.needs->part_count)
        return !given || RT_FAIL(error, "--firmware: the %s needs none", type->title);
    if (given && !look_in(&in, given))
        return RT_FAIL(error, "--firmware: found no ROM of the %s at %s", type->title, given);
    const char *store = store_of(heap, type);
    if (store)
        look_in(&in, store);
    if (in.needs->emulator)
        look_beside_emulator(&in);
    if (missing_part(&in) && given)
        return RT_FAIL(error, "--firmware: %s has no `%s` ROM; give a folder that holds them all",
                       given, missing_part(&in));
    if (missing_part(&in))
        memset(in.best, 0, sizeof in.best);
    if (in.needs->free_folder)
        look_in(&in, in.needs->free_folder);
    for (unsigned part = 0; part < in.needs->part_count; part++)
        firmware->parts[part] = in.best[part].file;
    if (in.best[0].title)
        firmware->title = in.best[0].title;
    return true;
}

/* The `firmware` command */

typedef struct errand {
    rt_heap *heap;
    const char *path;
    FILE *out;
} errand;

static bool keep(const errand *task, const rt_machine_type *type, const candidate *found,
                 rt_error *error)
{
    const char *store = store_of(task->heap, type);
    if (!store)
        return RT_FAIL(error, "there is no home folder to keep firmware in; set XDG_DATA_HOME");
    const char *path = rt_format(task->heap, "%s/%s-%08x.bin", store,
                                 type->firmware.parts[found->part].name, found->crc);
    rt_make_folders(task->heap, store);
    if (!rt_write_file(path, found->file.bytes, found->file.size, error))
        return false;
    fprintf(task->out, "%s: added %s\n", type->name, found->title);
    return true;
}

static bool add_firmware(void *context, rt_error *error)
{
    const errand *task = context;
    bool any = false;
    for (const char *const *file = rt_list_files(task->heap, task->path); *file; file++) {
        for (const rt_machine_type *const *type = rt_machine_types; *type; type++) {
            candidate found;
            if (!identify(task->heap, &(*type)->firmware, *file, &found))
                continue;
            if (!keep(task, *type, &found, error))
                return false;
            any = true;
        }
    }
    return any || RT_FAIL(error, "%s: found no machine's firmware there", task->path);
}

static bool list_firmware(void *context, rt_error *error)
{
    const errand *task = context;
    for (const rt_machine_type *const *type = rt_machine_types; *type; type++) {
        rt_firmware firmware;
        if (!rt_find_firmware(task->heap, *type, NULL, &firmware, error))
            return false;
        fprintf(task->out, "%s: %s\n", (*type)->name,
                (*type)->firmware.part_count ? firmware.title : "needs none");
        for (unsigned part = 0; part < (*type)->firmware.part_count; part++)
            if (firmware.parts[part].bytes)
                fprintf(task->out, "  %s\n", firmware.parts[part].path);
    }
    return true;
}

static bool run_errand(bool (*work)(void *, rt_error *), errand task, rt_error *error)
{
    bool done = rt_heap_guard(task.heap, work, &task, error);
    rt_heap_free(task.heap);
    return done;
}

bool rt_add_firmware(const char *path, FILE *out, rt_error *error)
{
    return run_errand(add_firmware, (errand){rt_heap_new(), path, out}, error);
}

bool rt_write_firmware(FILE *out, rt_error *error)
{
    return run_errand(list_firmware, (errand){rt_heap_new(), NULL, out}, error);
}
