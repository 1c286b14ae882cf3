/* The user's own BIOS: booting it past its shell, and hearing what the program asks of it. */
#include "machines/playstation/kernel.h"
#include "machines/playstation/program.h"

#define SHELL 0x80030000U

enum { DPCR = 0x1F8010F0, DICR = 0x1F8010F4, DICR_SETTINGS = 0x00FF803F };
enum { A_VECTOR = 0xA0, VECTOR_BYTES = 0x10, LONGEST_DISPATCH = 32 };
enum { SHELL_SECONDS = 10, DISC_SECONDS = 40 };

/* In the order of psx-spx's "BIOS Versions", the later first. */
const rt_firmware_image ps_firmware_images[PS_FIRMWARE_IMAGES] = {
    {PS_BIOS, 0x171BDCEC, "BIOS 4.5 A"}, {PS_BIOS, 0x76B880E5, "BIOS 4.5 E"},
    {PS_BIOS, 0x6A0E22A0, "BIOS 4.4 A"}, {PS_BIOS, 0x0BAD7EA9, "BIOS 4.4 E"},
    {PS_BIOS, 0xF2AF798B, "BIOS 4.3 J"}, {PS_BIOS, 0x502224B6, "BIOS 4.1 A"},
    {PS_BIOS, 0x318178BF, "BIOS 4.1 E"}, {PS_BIOS, 0xB7C43DAD, "BIOS 4.1 W"},
    {PS_BIOS, 0xEC541CD0, "BIOS 4.0 J"}, {PS_BIOS, 0x8D8CB7E4, "BIOS 3.0 A"},
    {PS_BIOS, 0xD786F0B9, "BIOS 3.0 E"}, {PS_BIOS, 0xFF3EEB8C, "BIOS 3.0 J"},
    {PS_BIOS, 0x37157331, "BIOS 2.2 A"}, {PS_BIOS, 0x1E26792F, "BIOS 2.2 E"},
    {PS_BIOS, 0x24FC7E17, "BIOS 2.2 J"}, {PS_BIOS, 0xDECB22F5, "BIOS 2.2 D"},
    {PS_BIOS, 0xAFF00F2F, "BIOS 2.1 A"}, {PS_BIOS, 0x86C30531, "BIOS 2.1 E"},
    {PS_BIOS, 0xBC190209, "BIOS 2.1 J"}, {PS_BIOS, 0x55847D8C, "BIOS 2.0 A"},
    {PS_BIOS, 0x9BB87C4B, "BIOS 2.0 E"}, {PS_BIOS, 0x3539DEF6, "BIOS 1.1 J"},
    {PS_BIOS, 0x3B601FC8, "BIOS 1.0 J"}, {PS_LIBPS, 0xDAB744BD, "libps"}};

RT_NOINLINE void ps_follow_bios(ps *board)
{
    const r3000 *cpu = &board->state.cpu;
    const uint32_t *r = cpu->r;
    if (board->is_booting) {
        if (cpu->pc == board->kernel.awaited)
            ps_attend(board);
        return;
    }
    const ps_placed_routine *placed = ps_routine_at(board, ps_location(cpu->pc));
    if (!placed)
        return;
    ps_request request = {board,
                          placed->routine,
                          {r[R3000_A0], r[R3000_A1], r[R3000_A2], r[R3000_A3]},
                          .stack = r[R3000_SP]};
    /* Its printf calls its own putchar. */
    rt_location caller = ps_location(r[R3000_RA]);
    if (placed->routine->is_fatal)
        placed->routine->serve(&request);
    else if (caller >= PS_KERNEL_BYTES && caller < PS_AT_ROM)
        ps_overhear(&request, placed->routine->calls[0]);
}

static bool run_to(ps *board, uint32_t address, unsigned seconds)
{
    ps_state *state = &board->state;
    rt_cycle limit = state->now + (rt_cycle)seconds * PS_HZ;
    board->kernel.awaited = address;
    do
        ps_step(board);
    while (state->cpu.pc != address && state->now < limit && !board->machine.stopped[0]);
    return state->cpu.pc == address;
}

/* The table of a vector's calls is the first thing that it reads for call 0. */
static uint32_t find_table(ps *board, uint32_t vector)
{
    rt_trace trace = {&r3000_cpu, board, ps_peek, .registers = {.pc = vector}};
    rt_step step;
    for (unsigned i = 0; i < LONGEST_DISPATCH && rt_trace_step(&trace, RT_UNFORCED, &step); i++)
        if (step.access_count && !step.accesses[0].is_write)
            return step.accesses[0].address;
    return 0;
}

/* The chips start again at time 0, with what the kernel has set in them. */
static void start_time(ps *board)
{
    ps_state *state = &board->state;
    ps_request request = {.board = board};
    uint32_t channels = ps_get(&request, DPCR);
    uint32_t interrupts = ps_get(&request, DICR) & DICR_SETTINGS;
    uint8_t drive_enables = state->cdrom.mask;
    state->now = state->queue_empty = 0;
    memset(state->ready, 0, sizeof state->ready);
    state->interrupts = (ps_interrupts){.mask = state->interrupts.mask};
    ps_reset_chips(board);
    state->cdrom.mask = drive_enables;
    ps_write_io(board, DPCR, R3000_WORD, channels);
    ps_write_io(board, DICR, R3000_WORD, interrupts);
    ps_write_io(board, PS_I_STAT, R3000_WORD, 0);
    board->machine.observer->count = 0;
}

bool ps_boot_bios(ps *board, const rt_file *bios, const ps_program *program, rt_error *error)
{
    r3000 *cpu = &board->state.cpu;
    memcpy(board->rom, bios->bytes, sizeof board->rom);
    if (!run_to(board, SHELL, SHELL_SECONDS))
        return RT_FAIL(error,
                       "%s: this BIOS does not reach its shell; `--firmware none` runs "
                       "without it",
                       bios->path);
    for (unsigned i = 0; i < RT_COUNT(board->kernel.tables); i++)
        board->kernel.tables[i] = find_table(board, A_VECTOR + i * VECTOR_BYTES);
    /* From a disc it goes on to set up its drive, read SYSTEM.CNF and load the program. */
    if (program->is_on_disc) {
        cpu->pc = cpu->r[R3000_RA];
        if (!run_to(board, program->entry, DISC_SECONDS))
            return RT_FAIL(error,
                           "%s: this BIOS does not boot %s; `--firmware none` runs without it",
                           bios->path, program->disc.path);
    }
    start_time(board);
    return true;
}
