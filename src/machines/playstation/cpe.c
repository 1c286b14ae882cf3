/* Reading a CPE, which PsyQ's linker writes, as psx-spx's "CDROM File PsyQ .CPE Files" has it. */
#include "machines/playstation/program.h"

#include "core/bytes.h"

enum { END, LOAD, RUN_ADDRESS, SET_32, SET_16, SET_8, SET_24, WORKSPACE, UNIT, KINDS };
enum { PC_REGISTER = 0x90 };

static const char signature[] = "CPE\1";

/* What follows a chunk's kind, less the bytes that it loads. */
static const uint8_t field_bytes[KINDS] = {
    [LOAD] = 8,  [RUN_ADDRESS] = 4, [SET_32] = 6,    [SET_16] = 4,
    [SET_8] = 3, [SET_24] = 5,      [WORKSPACE] = 4, [UNIT] = 1};

bool ps_is_cpe(const rt_file *file)
{
    return rt_starts_with(file, signature);
}

bool ps_read_cpe(ps_program *program, const rt_file *file, rt_error *error)
{
    bool has_entry = false;
    for (size_t at = strlen(signature); at < file->size;) {
        unsigned kind = file->bytes[at++];
        if (kind == END)
            return has_entry || RT_FAIL(error, "%s: it does not say where it starts", file->path);
        if (kind >= KINDS || field_bytes[kind] > file->size - at)
            break;
        const uint8_t *fields = &file->bytes[at];
        uint32_t size = kind == LOAD ? rt_little_32(fields + 4) : 0;
        at += field_bytes[kind];
        if (size > file->size - at)
            break;
        if (size &&
            !ps_add_segment(program, file, rt_little_32(fields), &file->bytes[at], size, error))
            return false;
        at += size;
        if (kind == SET_32 && rt_little_16(fields) == PC_REGISTER) {
            program->entry = rt_little_32(fields + 2);
            has_entry = true;
        }
    }
    return RT_FAIL(error, "%s: cut short or damaged, for its chunks break off", file->path);
}
