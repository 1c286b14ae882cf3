/* Switching on with a program loaded. */
#include "machines/playstation/playstation.h"

enum { HEADER_BYTES = 0x800, PC = 0x10, GP = 0x14, ADDRESS = 0x18, STACK_TOP = 0x1FFF00 };

bool ps_recognises(const rt_file *file)
{
    return file->size >= HEADER_BYTES && memcmp(file->bytes, "PS-X EXE", 8) == 0;
}

bool ps_boot(ps *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    const rt_file *file = &media->program;
    r3000 *cpu = &board->state.cpu;
    (void)heap;
    if (!ps_recognises(file))
        return RT_FAIL(error, "%s: not a PS-EXE", file->path);
    rt_location start = ps_location(ps_word(&file->bytes[ADDRESS]));
    if (start + file->size - HEADER_BYTES > PS_RAM_BYTES)
        return RT_FAIL(error, "%s: it does not fit in RAM", file->path);
    memcpy(&board->state.memory[start], &file->bytes[HEADER_BYTES], file->size - HEADER_BYTES);
    cpu->pc = ps_word(&file->bytes[PC]);
    cpu->r[R3000_GP] = ps_word(&file->bytes[GP]);
    cpu->r[R3000_SP] = PS_CACHED + STACK_TOP;
    cpu->control[R3000_SR] = 0;
    return true;
}
