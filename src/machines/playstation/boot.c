/* Switching on with a program loaded, under our own kernel or the user's BIOS. */
#include "machines/playstation/kernel.h"
#include "machines/playstation/program.h"

enum { EXIT = 0xA3A };

bool ps_gather(rt_heap *heap, rt_media *media, rt_error *error)
{
    rt_firmware *firmware = &media->firmware;
    ps_program *program = RT_NEW(heap, ps_program, 1);
    if (!ps_read_program(heap, media, program, error))
        return false;
    media->executable = program->executable;
    for (size_t i = 0; i < program->files.count; i++)
        *RT_PUSH(heap, media->companions) = program->files.items[i];
    for (unsigned i = 0; i < program->disc.file_count; i++)
        *RT_PUSH(heap, media->companions) = program->disc.files[i];
    if (!program->calls_libps)
        firmware->parts[PS_LIBPS] = (rt_file){0};
    else if (!firmware->parts[PS_LIBPS].bytes)
        return RT_FAIL(error,
                       "%s: this Net Yaroze program needs Sony's libps. Any combined executable "
                       "(often psx.exe) holds it: give one with --firmware, or keep it with "
                       "`rastertime firmware add`",
                       media->program.path);
    else
        firmware->title = rt_format(heap, "%s, libps", firmware->title);
    return true;
}

static void load(ps *board, const ps_program *program, const rt_file *libps)
{
    uint8_t *memory = board->state.memory;
    if (program->calls_libps && libps->bytes)
        memcpy(&memory[ps_location(PS_LIBPS_ADDRESS)], libps->bytes, libps->size);
    for (size_t i = 0; i < program->segments.count; i++) {
        const ps_segment *segment = &program->segments.items[i];
        if (segment->bytes)
            memcpy(&memory[segment->location], segment->bytes, segment->size);
        else
            memset(&memory[segment->location], 0, segment->size);
    }
    ps_flush_cache(board);
}

/* libps returns to a few instructions at the top of the kernel's RAM, which give the program its
 * own return address. Returns where they are. */
static uint32_t lead_to_program(ps *board, uint32_t entry, uint32_t end)
{
    enum { LUI_RA = 0x3C1F0000, ORI_RA = 0x37FF0000, JUMP = 0x08000000 };
    const uint32_t code[] = {LUI_RA | end >> 16, JUMP | (entry & PS_PHYSICAL) / R3000_WORD,
                             ORI_RA | (end & UINT16_MAX)};
    memcpy(&board->state.memory[PS_KERNEL_BYTES - sizeof code], code, sizeof code);
    return (entry & ~(uint32_t)PS_PHYSICAL) + PS_KERNEL_BYTES - (uint32_t)sizeof code;
}

/* As Exec leaves it, with interrupts off. libps starts first, and returns to the program. */
static void enter(ps *board, const ps_program *program, uint32_t end)
{
    r3000 *cpu = &board->state.cpu;
    cpu->pc = program->calls_libps ? PS_LIBPS_START : program->entry;
    cpu->r[R3000_RA] = program->calls_libps ? lead_to_program(board, program->entry, end) : end;
    cpu->r[R3000_GP] = program->global_pointer;
    cpu->r[R3000_SP] = cpu->r[R3000_FP] = program->settings.stack;
    cpu->r[R3000_A0] = 1;
    cpu->r[R3000_A1] = 0;
    cpu->control[R3000_SR] = R3000_SR_GTE;
}

static bool start_own_kernel(ps *board, const ps_program *program, const char *path,
                             rt_error *error)
{
    const ps_boot_settings *settings = &program->settings;
    bool is_pal = board->machine.model == &ps_models[PS_PAL];
    if (!ps_make_kernel(board, program->heap, error))
        return false;
    ps_start_kernel(board, settings->threads, settings->events, settings->stack,
                    (char)(is_pal                   ? 'E'
                           : program->region == 'J' ? 'J'
                                                    : 'A'));
    if (board->machine.stopped[0])
        return RT_FAIL(error, "%s: in SYSTEM.CNF, %s", path, board->machine.stopped);
    memcpy(&board->state.memory[PS_ARGUMENT], settings->argument, sizeof settings->argument);
    board->state.now = board->state.queue_empty = 0;
    return true;
}

bool ps_boot(ps *board, rt_heap *heap, const rt_media *media, rt_error *error)
{
    const rt_file *bios = &media->firmware.parts[PS_BIOS];
    ps_program *program = RT_NEW(heap, ps_program, 1);
    if (!ps_read_program(heap, media, program, error))
        return false;
    if (!board->machine.model)
        board->machine.model = &ps_models[program->region == 'E' ? PS_PAL : PS_NTSC];
    board->disc = program->disc;
    ps_reset_chips(board);
    rt_machine_restored(&board->machine);
    if (bios->bytes ? !ps_boot_bios(board, bios, program, error)
                    : !start_own_kernel(board, program, media->program.path, error))
        return false;
    if (bios->bytes)
        ps_name_bios(board, heap);
    load(board, program, &media->firmware.parts[PS_LIBPS]);
    enter(board, program,
          bios->bytes ? ps_call_address(board, EXIT) : ps_routine_address(board, "end"));
    return true;
}
