/* Net Yaroze programs: the `auto` scripts by which siocons loads them, and their need of libps. */
#include "machines/playstation/program.h"

#include "core/host.h"
#include "core/lines.h"

enum { LARGEST_SCRIPT = 64 << 10, MOST_FILES = 1000, MOST_LOADED_BYTES = 8 * PS_RAM_BYTES };

typedef struct script {
    ps_program *program;
    rt_lines lines;
    const rt_file *given; /* the executable that stands for the one it names, or NULL */
    size_t loaded_bytes;
} script;

static bool open_script(script *reading, const rt_file *file, rt_error *error)
{
    rt_file copy = {file->path, RT_NEW(reading->program->heap, uint8_t, file->size + 1),
                    file->size};
    memcpy(copy.bytes, file->bytes, file->size);
    /* DOS editors end a text with control-Z. */
    if (copy.size && copy.bytes[copy.size - 1] == '\x1A')
        copy.bytes[--copy.size] = 0;
    return rt_open_lines(&reading->lines, &copy, '#', error);
}

static bool has_word_at(const rt_file *file, size_t at, const char *word)
{
    char found[sizeof "local dload"] = "";
    memcpy(found, &file->bytes[at], RT_MIN(strlen(word), file->size - at));
    return rt_same_word(found, word);
}

bool ps_is_script(const rt_file *file)
{
    if (file->size > LARGEST_SCRIPT)
        return false;
    if (rt_same_word(rt_base_name(file->path), "auto"))
        return true;
    for (size_t at = 0; at < file->size && file->bytes[at]; at++)
        if (has_word_at(file, at, "local load") || has_word_at(file, at, "local dload"))
            return true;
    return false;
}

static bool read_named(script *reading, char *name, rt_file *file, rt_error *error)
{
    ps_program *program = reading->program;
    const char *path = rt_find_within(program->heap, reading->lines.path, name, program->folder);
    rt_error cause;
    if (!path)
        return RT_FAIL_LINE(&reading->lines, error,
                            "`%s` is outside %s; to let the script read it, give a folder that "
                            "holds it with --folder, such as `%s`",
                            name,
                            program->folder ? "the folder that was given" : "the script's folder",
                            rt_path_beside(program->heap, reading->lines.path, ".."));
    if (!rt_read_file(program->heap, path, file, &cause))
        return RT_FAIL_LINE(&reading->lines, error, "%s", cause.message);
    *RT_PUSH(program->heap, program->files) = *file;
    reading->loaded_bytes += file->size;
    return (program->files.count <= MOST_FILES && reading->loaded_bytes <= MOST_LOADED_BYTES) ||
           RT_FAIL_LINE(&reading->lines, error, "past the limit of %d files or %d MiB", MOST_FILES,
                        MOST_LOADED_BYTES >> 20);
}

static bool load_data(script *reading, rt_error *error)
{
    rt_lines *lines = &reading->lines;
    for (char *name; *(name = rt_next_word(lines));) {
        const char *place = rt_next_word(lines);
        uint32_t address = 0;
        rt_file file;
        if (!rt_parse_number(place, 16, &address))
            return RT_FAIL_LINE(lines, error,
                                "expected `local dload FILE ADDRESS`, with the address "
                                "in hexadecimal");
        if (!read_named(reading, name, &file, error) ||
            !ps_add_segment(reading->program, &file, address, file.bytes, file.size, error))
            return false;
    }
    return true;
}

/* Toolchains for Windows add `.exe` to the name that a script has. */
static bool names(rt_heap *heap, char *name, const rt_file *file)
{
    const char *base = rt_base_name(file->path);
    name = rt_portable_path(name);
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    return rt_same_word(name, base) || rt_same_word(rt_format(heap, "%s.exe", name), base);
}

static bool load_programs(script *reading, rt_error *error)
{
    for (char *name; *(name = rt_next_word(&reading->lines));) {
        rt_file file;
        if (reading->given && names(reading->program->heap, name, reading->given))
            file = *reading->given;
        else if (!read_named(reading, name, &file, error))
            return false;
        if (!ps_read_executable(reading->program, &file, error))
            return false;
        reading->program->executable = file.path;
    }
    return true;
}

static bool run_command(script *reading, const char *command, rt_error *error)
{
    static const char *const for_the_host[] = {"echo", "log",   "dos",   "cls",
                                               "beep", "sleep", "pause", "dir"};
    if (rt_same_word(command, "dload"))
        return load_data(reading, error);
    if (rt_same_word(command, "load"))
        return load_programs(reading, error);
    for (size_t i = 0; i < RT_COUNT(for_the_host); i++)
        if (rt_same_word(command, for_the_host[i]))
            return true;
    return RT_FAIL_LINE(&reading->lines, error,
                        "expected `local dload FILE ADDRESS`, `local load FILE` or `go`");
}

static bool run_script(script *reading, const rt_file *file, rt_error *error)
{
    rt_lines *lines = &reading->lines;
    if (!open_script(reading, file, error))
        return false;
    while (rt_next_line(lines)) {
        const char *word = rt_next_word(lines);
        if (rt_same_word(word, "go")) {
            const char *place = rt_next_word(lines);
            if (*place && !rt_parse_number(place, 16, &reading->program->entry))
                return RT_FAIL_LINE(lines, error, "`go` takes an address in hexadecimal, or none");
            break;
        }
        if (!run_command(reading, rt_same_word(word, "local") ? rt_next_word(lines) : "", error))
            return false;
    }
    return reading->program->executable ||
           RT_FAIL(error, "%s: it loads no program, for it has no `local load FILE`", file->path);
}

bool ps_read_script(ps_program *program, const rt_file *file, rt_error *error)
{
    return run_script(&(script){.program = program}, file, error);
}

static bool loads_given(script *reading, const rt_file *file)
{
    rt_lines *lines = &reading->lines;
    rt_error ignored;
    if (!open_script(reading, file, &ignored))
        return false;
    while (rt_next_line(lines))
        if (rt_same_word(rt_next_word(lines), "local") && rt_same_word(rt_next_word(lines), "load"))
            for (char *name; *(name = rt_next_word(lines));)
                if (names(reading->program->heap, name, reading->given))
                    return true;
    return false;
}

bool ps_read_with_script(ps_program *program, const rt_file *file, rt_error *error)
{
    script reading = {program, .given = file};
    const char *path = rt_find_within(program->heap, file->path, "auto", NULL);
    uint64_t size = 0;
    rt_error ignored;
    rt_file beside;
    if (!path || !rt_file_size(path, &size, &ignored) || size > LARGEST_SCRIPT ||
        !rt_read_file(program->heap, path, &beside, &ignored) || !loads_given(&reading, &beside))
        return ps_read_executable(program, file, error);
    *RT_PUSH(program->heap, program->files) = beside;
    return run_script(&reading, &beside, error);
}

/* libps */

static const ps_segment *segment_at(const ps_program *program, uint32_t address)
{
    rt_location location = ps_location(address);
    for (size_t i = program->segments.count; i--;) {
        const ps_segment *segment = &program->segments.items[i];
        if (location >= segment->location &&
            location + R3000_WORD <= segment->location + segment->size)
            return segment;
    }
    return NULL;
}

static r3000_op op_at(const ps_program *program, uint32_t address)
{
    const ps_segment *segment = segment_at(program, address);
    return r3000_decode(segment && segment->bytes
                            ? ps_word(&segment->bytes[ps_location(address) - segment->location])
                            : 0);
}

/* It follows the code from its entry, for data may look like calls. One call is not enough: a
 * packed program makes that to what it has unpacked. */
bool ps_calls_libps(const ps_program *program)
{
    rt_heap *heap = rt_heap_child(program->heap);
    bool *seen = RT_NEW(heap, bool, PS_AT_IO / R3000_WORD);
    RT_ARRAY(uint32_t) open = {0};
    uint32_t first_called = 0;
    bool calls_two = false;
    if (!segment_at(program, PS_LIBPS_START))
        *RT_PUSH(heap, open) = program->entry & ~3U;
    while (open.count && !calls_two) {
        uint32_t address = open.items[--open.count];
        const ps_segment *segment = segment_at(program, address);
        if (!segment || !segment->bytes || seen[ps_location(address) / R3000_WORD])
            continue;
        seen[ps_location(address) / R3000_WORD] = true;
        r3000_op op = op_at(program, address);
        rt_flow flow = r3000_flow(&op);
        if (flow == RT_FLOW_NEXT || flow == RT_FLOW_CALL || r3000_is_conditional(&op))
            *RT_PUSH(heap, open) = address + R3000_WORD;
        if (!r3000_has_slot(&op) || op.form >= R3000_FORM_JUMP_TO)
            continue;
        uint32_t target = *RT_PUSH(heap, open) = r3000_target(&op, address + R3000_WORD);
        if (target - PS_LIBPS_ADDRESS < PS_LIBPS_BYTES && !segment_at(program, target)) {
            calls_two = first_called && target != first_called;
            first_called = target;
        }
    }
    rt_heap_free(heap);
    return calls_two;
}

/* The boot disc */

/* A combined executable begins by calling libps's start. */
static bool is_combined(const ps_program *program)
{
    r3000_op first = op_at(program, program->entry);
    return first.kind == R3000_JAL &&
           r3000_target(&first, program->entry + R3000_WORD) == PS_LIBPS_START;
}

static void put_record(uint8_t *record, uint32_t sector, uint8_t name)
{
    enum { RECORD_BYTES = 34, SECTOR = 2, SIZE = 10, FLAGS = 25, NAME_LENGTH = 32, IS_FOLDER = 2 };
    record[0] = RECORD_BYTES;
    ps_put_word(&record[SECTOR], sector);
    ps_put_word(&record[SIZE], PS_DATA_BYTES);
    record[FLAGS] = IS_FOLDER;
    record[NAME_LENGTH] = 1;
    record[NAME_LENGTH + 1] = name;
}

bool ps_insert_boot_disc(ps_program *program, rt_error *error)
{
    enum { VOLUME = 16, PATHS = 18, ROOT, SECTORS = 32 };
    enum { PATHS_SIZE = 132, PATHS_SECTOR = 140, ROOT_RECORD = 156 };
    static const uint8_t volume[] = {1, 'C', 'D', '0', '0', '1', 1};
    static const uint8_t paths[] = {1, 0, ROOT, 0, 0, 0, 1, 0, 0, 0};
    if (!program->calls_libps && !is_combined(program))
        return true;
    uint8_t(*sectors)[PS_DATA_BYTES] = rt_alloc(program->heap, SECTORS + 1, PS_DATA_BYTES);
    memcpy(sectors[VOLUME], volume, sizeof volume);
    ps_put_word(&sectors[VOLUME][PATHS_SIZE], sizeof paths);
    ps_put_word(&sectors[VOLUME][PATHS_SECTOR], PATHS);
    put_record(&sectors[VOLUME][ROOT_RECORD], ROOT, 0);
    memcpy(sectors[PATHS], paths, sizeof paths);
    put_record(sectors[ROOT], ROOT, 0);
    put_record(&sectors[ROOT][sectors[ROOT][0]], ROOT, 1);
    rt_file image = {"empty.iso", (uint8_t *)sectors, (size_t)SECTORS * PS_DATA_BYTES};
    return ps_load_disc(program->heap, &image, &program->disc, error);
}
