/* Reading programs: PS-EXE, ELF, ECOFF, raw binaries, and the one that a disc boots. The first is
 * as psx-spx's "CDROM File Formats" has it. */
#include "machines/playstation/program.h"
#include "core/bytes.h"

enum { USUAL_THREADS = 4, USUAL_EVENTS = 16 };

#define USUAL_STACK 0x801FFF00U

static bool holds(const rt_file *file, uint64_t offset, uint64_t size)
{
    return offset + size <= file->size;
}

static bool is_cut_short(const rt_file *file, rt_error *error)
{
    return RT_FAIL(error, "%s: cut short or damaged, for its header asks for more than it holds",
                   file->path);
}

bool ps_add_segment(ps_program *program, const rt_file *file, uint32_t address,
                    const uint8_t *bytes, size_t size, rt_error *error)
{
    rt_location location = ps_location(address);
    if (!size)
        return true;
    if (location + (uint64_t)size > (location < PS_RAM_BYTES ? PS_RAM_BYTES : PS_AT_IO))
        return RT_FAIL(error,
                       "%s: %zu bytes at 0x%08X do not fit in the PlayStation's 2 MiB of RAM",
                       file->path, size, address);
    *RT_PUSH(program->heap, program->segments) = (ps_segment){location, (uint32_t)size, bytes};
    return true;
}

/* From a PS-EXE's marker, or a disc's licence. */
static char region_in(const uint8_t *text, size_t size)
{
    static const char *const words[] = {"Euro", "Amer", "Japan"};
    for (size_t i = 0; i < RT_COUNT(words); i++)
        if (text && rt_holds_text(text, size, words[i]))
            return words[i][0];
    return 0;
}

/* PS-EXE */

static bool is_exe(const rt_file *file)
{
    return rt_starts_with(file, "PS-X EXE");
}

static bool read_exe(ps_program *program, const rt_file *file, rt_error *error)
{
    enum { PC = 0x10, GP = 0x14, ADDRESS = 0x18, SIZE = 0x1C, BSS = 0x28, BSS_SIZE = 0x2C };
    enum { STACK = 0x30, STACK_OFFSET = 0x34, MARKER = 0x4C, MARKER_BYTES = 0x40 };
    const uint8_t *header = file->bytes;
    if (file->size <= PS_EXE_HEADER_BYTES)
        return is_cut_short(file, error);
    /* Some tools leave out the last sector's padding, or count the header too. */
    size_t stored = file->size - PS_EXE_HEADER_BYTES;
    if (ps_word(&header[SIZE]) >= stored + (size_t)2 * PS_EXE_HEADER_BYTES)
        return is_cut_short(file, error);
    program->entry = ps_word(&header[PC]);
    program->global_pointer = ps_word(&header[GP]);
    program->region = region_in(&header[MARKER], MARKER_BYTES);
    if (ps_word(&header[STACK]) && !program->is_on_disc)
        program->settings.stack = ps_word(&header[STACK]) + ps_word(&header[STACK_OFFSET]);
    return ps_add_segment(program, file, ps_word(&header[ADDRESS]), &header[PS_EXE_HEADER_BYTES],
                          RT_MIN(ps_word(&header[SIZE]), stored), error) &&
           ps_add_segment(program, file, ps_word(&header[BSS]), NULL, ps_word(&header[BSS_SIZE]),
                          error);
}

/* ELF */

static bool is_elf(const rt_file *file)
{
    enum { HEADER_BYTES = 52, MACHINE = 18, MIPS = 8 };
    return file->size >= HEADER_BYTES && rt_starts_with(file, "\177ELF\1\1") &&
           rt_little_16(&file->bytes[MACHINE]) == MIPS;
}

static bool read_elf_segment(ps_program *program, const rt_file *file, const uint8_t *header,
                             rt_error *error)
{
    enum { OFFSET = 4, ADDRESS = 12, STORED = 16, SIZE = 20, LOADS = 1, VECTORS_END = 0x1000 };
    uint32_t offset = ps_word(&header[OFFSET]);
    uint32_t address = ps_word(&header[ADDRESS]) ? ps_word(&header[ADDRESS])
                                                 : ps_word(&header[ADDRESS - R3000_WORD]);
    uint32_t stored = ps_word(&header[STORED]);
    uint32_t size = RT_MAX(ps_word(&header[SIZE]), stored);
    if (ps_word(header) != LOADS)
        return true;
    if (stored && !holds(file, offset, stored))
        return is_cut_short(file, error);
    /* Linkers put the file's own headers and notes before the code, over the kernel. */
    rt_location start = ps_location(address);
    uint32_t passed = start < VECTORS_END ? RT_MIN(PS_KERNEL_BYTES - start, size) : 0;
    return ps_add_segment(program, file, address + passed, NULL, size - passed, error) &&
           (stored <= passed ||
            ps_add_segment(program, file, address + passed, &file->bytes[offset + passed],
                           stored - passed, error));
}

static bool read_elf(ps_program *program, const rt_file *file, rt_error *error)
{
    enum { KIND = 16, ENTRY = 24, SEGMENTS = 28, SEGMENT_COUNT = 44, SEGMENT_BYTES = 32 };
    enum { EXECUTABLE = 2 };
    uint32_t first = ps_word(&file->bytes[SEGMENTS]);
    size_t count = rt_little_16(&file->bytes[SEGMENT_COUNT]);
    if (rt_little_16(&file->bytes[KIND]) != EXECUTABLE)
        return RT_FAIL(error, "%s: an object file or a library; give the linked program",
                       file->path);
    if (!holds(file, first, count * SEGMENT_BYTES))
        return is_cut_short(file, error);
    program->entry = ps_word(&file->bytes[ENTRY]);
    for (size_t i = 0; i < count; i++)
        if (!read_elf_segment(program, file, &file->bytes[first + i * SEGMENT_BYTES], error))
            return false;
    return true;
}

/* ECOFF */

enum { ECOFF_HEADER_BYTES = 20, ECOFF_EXTRA_SIZE = 16, ECOFF_EXTRA_BYTES = 56 };

static bool is_ecoff(const rt_file *file)
{
    return file->size >= ECOFF_HEADER_BYTES + ECOFF_EXTRA_BYTES &&
           rt_starts_with(file, "\x62\x01") &&
           rt_little_16(&file->bytes[ECOFF_EXTRA_SIZE]) == ECOFF_EXTRA_BYTES;
}

static bool read_ecoff(ps_program *program, const rt_file *file, rt_error *error)
{
    enum { SECTION_COUNT = 2, FILE_FLAGS = 18, IS_LINKED = 2, ENTRY = 36, GP = 72 };
    enum { SECTION_BYTES = 40, ADDRESS = 12, SIZE = 16, OFFSET = 20, FLAGS = 36 };
    enum { ZEROS = 0x80 | 0x400, SECTIONS = ECOFF_HEADER_BYTES + ECOFF_EXTRA_BYTES };
    size_t count = rt_little_16(&file->bytes[SECTION_COUNT]);
    if (!(file->bytes[FILE_FLAGS] & IS_LINKED))
        return RT_FAIL(error, "%s: an object file; give the linked program", file->path);
    if (!holds(file, SECTIONS, count * SECTION_BYTES))
        return is_cut_short(file, error);
    program->entry = ps_word(&file->bytes[ENTRY]);
    program->global_pointer = ps_word(&file->bytes[GP]);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *section = &file->bytes[SECTIONS + i * SECTION_BYTES];
        uint32_t offset = ps_word(&section[FLAGS]) & ZEROS ? 0 : ps_word(&section[OFFSET]);
        uint32_t size = ps_word(&section[SIZE]);
        if (offset && !holds(file, offset, size))
            return is_cut_short(file, error);
        if (ps_word(&section[ADDRESS]) &&
            !ps_add_segment(program, file, ps_word(&section[ADDRESS]),
                            offset ? &file->bytes[offset] : NULL, size, error))
            return false;
    }
    return true;
}

bool ps_read_executable(ps_program *program, const rt_file *file, rt_error *error)
{
    if (is_exe(file))
        return read_exe(program, file, error);
    if (is_elf(file))
        return read_elf(program, file, error);
    if (is_ecoff(file))
        return read_ecoff(program, file, error);
    return ps_is_cpe(file)
               ? ps_read_cpe(program, file, error)
               : RT_FAIL(error, "%s: not a PS-EXE or a CPE, nor a MIPS ELF or ECOFF", file->path);
}

/* Discs */

static bool read_disc(ps_program *program, const rt_file *file, rt_error *error)
{
    enum { LICENCE_SECTOR = 4, LICENCE_BYTES = 0x50 };
    ps_disc *disc = &program->disc;
    rt_file booted;
    program->is_on_disc = true;
    if (!ps_load_disc(program->heap, file, disc, error) ||
        !ps_iso_read_boot(program->heap, disc, &program->settings, &booted, error))
        return false;
    if (!is_exe(&booted))
        return RT_FAIL(error, "%s: not a PS-EXE, so the disc does not boot", booted.path);
    if (!read_exe(program, &booted, error))
        return false;
    char licensed = region_in(ps_sector_data(disc, LICENCE_SECTOR), LICENCE_BYTES);
    program->region = (char)(licensed ? licensed : program->region);
    return true;
}

bool ps_recognises(const rt_file *file)
{
    return is_exe(file) || is_elf(file) || is_ecoff(file) || ps_is_cpe(file) || ps_is_disc(file) ||
           ps_is_script(file);
}

static bool read_given(ps_program *program, const rt_media *media, rt_error *error)
{
    const rt_file *file = &media->program;
    if (media->is_raw) {
        program->entry = media->load_address;
        return ps_add_segment(program, file, program->entry, file->bytes, file->size, error);
    }
    if (ps_is_disc(file))
        return read_disc(program, file, error);
    if (!(ps_is_script(file) ? ps_read_script : ps_read_with_script)(program, file, error))
        return false;
    program->calls_libps = ps_calls_libps(program);
    return ps_insert_boot_disc(program, error);
}

bool ps_read_program(rt_heap *heap, const rt_media *media, ps_program *program, rt_error *error)
{
    *program = (ps_program){
        .folder = media->folder,
        .heap = heap,
        .settings = {.threads = USUAL_THREADS, .events = USUAL_EVENTS, .stack = USUAL_STACK}};
    if (!read_given(program, media, error))
        return false;
    if (!program->segments.count)
        return RT_FAIL(error, "%s: it has nothing to load", media->program.path);
    if (ps_location(program->entry) >= PS_RAM_BYTES || program->entry % R3000_WORD)
        return RT_FAIL(error, "%s: it starts at 0x%08X, where no code can run", media->program.path,
                       program->entry);
    return true;
}
