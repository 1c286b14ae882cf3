/* Starting the kernel, and its calls for running programs and for knowing the console. */
#include "machines/playstation/kernel.h"

enum { KERNEL_MEMORY_BYTES = 0x2000, CHAINS_BYTES = 32, FLUSH_CYCLES = 8000 };
enum { OPEN = 0xB32, READ = 0xB34, CLOSE = 0xB36, LOAD = 0xA42, EXEC = 0xA43 };

/* A PS-EXE's header from 0x10, as Load gives it. */
enum { HEADER_START = 0x10, HEADER_BYTES = 0x3C, HEADER_ADDRESS = 8, HEADER_SIZE = 0xC };
enum { HEADER_STACK = 0x20, SECTOR_BUFFER = 0xA000 };

/* In the ROM. */
enum { DATE = 0x100, MAKER = 0x108, VERSION = 0x7FF32, REGION = 0x7FF52 };

static void make_table(ps_request *request, uint32_t table, uint32_t bytes)
{
    uint32_t blocks = ps_allocate(request, PS_KERNEL_HEAP, bytes);
    if (!blocks)
        ps_stop(request->board,
                "it asked for more events and threads than the kernel has room for");
    ps_set(request, table, blocks);
    ps_set(request, table + R3000_WORD, bytes);
    ps_fill(request, blocks, 0, bytes);
}

/* Its arguments are the counts of events and threads, and the stack. */
static uint32_t configure(ps_request *request)
{
    uint32_t events = RT_MIN(request->a[0], KERNEL_MEMORY_BYTES);
    uint32_t threads = RT_MAX(RT_MIN(request->a[1], KERNEL_MEMORY_BYTES), 1);
    ps_set(request, PS_CONFIGURATION, threads);
    ps_set(request, PS_CONFIGURATION + R3000_WORD, events);
    ps_set(request, PS_CONFIGURATION + 2 * R3000_WORD, request->a[2]);
    ps_start_heap(request, PS_KERNEL_HEAP, PS_UNCACHED + PS_KERNEL_MEMORY, KERNEL_MEMORY_BYTES);
    make_table(request, PS_CHAINS, CHAINS_BYTES);
    make_table(request, PS_EVENTS, events * PS_EVENT_BYTES);
    make_table(request, PS_PROCESS, R3000_WORD);
    make_table(request, PS_THREADS, threads * PS_THREAD_BYTES);
    ps_start_threads(request);
    ps_start_chains(request);
    return ps_start_disc(request);
}

static void fill_rom(ps *board, char region)
{
    static const char maker[] = "Rastertime";
    enum { BCD_DATE = 0x19951204 };
    ps_put_word(&board->rom[DATE], BCD_DATE);
    memcpy(&board->rom[MAKER], maker, sizeof maker);
    memcpy(&board->rom[VERSION], maker, sizeof maker);
    board->rom[REGION] = (uint8_t)region;
    ps_make_fonts(board);
}

void ps_start_kernel(ps *board, uint32_t threads, uint32_t events, uint32_t stack, char region)
{
    /* Programs read the garbage at address 0 through null pointers. */
    enum { GARBAGE = 3, UNKNOWN_FLAGS = 0x68 };
    ps_request request = {board, .a = {events, threads, stack}};
    fill_rom(board, region);
    ps_start_exceptions(&request);
    configure(&request);
    ps_start_files(&request);
    ps_start_cards(&request);
    ps_set(&request, 0, GARBAGE);
    ps_set(&request, PS_MEGABYTES, PS_RAM_BYTES >> 20);
    ps_set(&request, UNKNOWN_FLAGS, UINT8_MAX);
}

static uint32_t flush_cache(ps_request *request)
{
    ps_flush_cache(request->board);
    return request->result;
}

static uint32_t call(ps_request *request, unsigned number, uint32_t a0, uint32_t a1, uint32_t a2)
{
    return ps_call_out(request, ps_call_address(request->board, number), a0, a1, a2);
}

static uint32_t load_program(ps_request *request, bool loads_body)
{
    enum { OPENS, READS_HEADER, READS_BODY };
    uint32_t header = request->a[1];
    uint32_t *file = &request->locals[0];
    uint32_t *is_closing = &request->locals[1];
    uint32_t *has_loaded = &request->locals[2];
    if (request->phase == OPENS)
        return call(request, OPEN, request->a[0], 1, 0);
    if (request->phase == READS_HEADER) {
        *file = request->result;
        return *file == PS_FAILED ? 0 : call(request, READ, *file, SECTOR_BUFFER, PS_DATA_BYTES);
    }
    if (*is_closing) {
        request->cycles += loads_body ? FLUSH_CYCLES : 0;
        if (loads_body)
            flush_cache(request);
        return *has_loaded;
    }
    if (request->phase == READS_BODY && request->result == PS_DATA_BYTES) {
        *has_loaded = true;
        ps_copy(request, header, SECTOR_BUFFER + HEADER_START, HEADER_BYTES);
        if (loads_body)
            return call(request, READ, *file, ps_get(request, header + HEADER_ADDRESS),
                        ps_get(request, header + HEADER_SIZE));
    }
    *is_closing = true;
    return call(request, CLOSE, *file, 0, 0);
}

static uint32_t load_header(ps_request *request)
{
    return load_program(request, false);
}

static uint32_t load_whole(ps_request *request)
{
    return load_program(request, true);
}

static const char execute[] =
    "sw s0,56(a0); sw ra,52(a0); sw sp,40(a0); sw fp,44(a0); sw gp,48(a0);"
    "lw t0,28(a0); lw t1,24(a0); blez t0,cleared; move s0,a0;"
    "clear: sw zero,0(t1); addiu t0,t0,-4; bgtz t0,clear; addiu t1,t1,4;"
    "cleared: lw t0,32(s0); lw t1,36(s0); beqz t0,stacked; nop; addu sp,t0,t1; move fp,sp;"
    "stacked: lw t0,0(s0); lw gp,4(s0); move a0,a1; jalr t0; move a1,a2;"
    "lw ra,52(s0); lw sp,40(s0); lw fp,44(s0); lw gp,48(s0); lw s0,56(s0); jr ra; li v0,1;";

static uint32_t end_program(ps_request *request)
{
    ps_stop(request->board, "it ended, by returning to the kernel");
    return 0;
}

static uint32_t load_and_execute(ps_request *request)
{
    enum { LOADS, EXECUTES };
    uint32_t *status = &request->board->state.cpu.control[R3000_SR];
    char path[PS_PATH_BYTES];
    if (request->phase == LOADS) {
        ps_enable_interrupts(request);
        ps_get_text(request, request->a[0], path, sizeof path);
        ps_set_text(request, PS_EXEC_PATH, path);
        return call(request, LOAD, PS_EXEC_PATH, PS_EXEC_HEADER, 0);
    }
    if (request->phase != EXECUTES)
        return end_program(request);
    if (!request->result) {
        ps_get_text(request, PS_EXEC_PATH, path, sizeof path);
        rt_make_printable(path);
        ps_stop(request->board, "it asked the kernel to run `%s`, which is not there", path);
        return 0;
    }
    ps_set(request, PS_EXEC_HEADER + HEADER_STACK, request->a[1]);
    ps_set(request, PS_EXEC_HEADER + HEADER_STACK + R3000_WORD, request->a[2]);
    *status &= ~(uint32_t)(R3000_HARDWARE_LINE | R3000_SR_ENABLE);
    return call(request, EXEC, PS_EXEC_HEADER, 1, 0);
}

/* It runs on a stack of its own, for the program that it loads may lie over the caller's. */
static const char change_program[] = "ori sp,zero,0xC000; j load_and_execute; nop;";

static uint32_t halt(ps_request *request)
{
    ps_stop(request->board, "it ended, by calling the kernel's %s(%d)", request->routine->name,
            (int32_t)request->a[0]);
    return 0;
}

static bool is_among(unsigned call, const uint16_t (*ranges)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (call >= ranges[i][0] && call <= ranges[i][1])
            return true;
    return false;
}

uint32_t ps_serve_unassigned(ps_request *request)
{
    /* Some routines lie within these ranges, and do not come here. */
    static const uint16_t empty[][2] = {{0xA57, 0xA5A}, {0xA73, 0xA8F}, {0xAB0, 0xAB1},
                                        {0xAB3, 0xAB3}, {0xC0E, 0xC11}, {0xC14, 0xC14}};
    static const uint16_t internal[][2] = {
        {0xA5B, 0xA6F}, {0xA90, 0xA93}, {0xAA7, 0xAAE}, {0xAB2, 0xAB2}, {0xC15, 0xC18}};
    unsigned table = request->routine->calls[0] >> 8;
    uint32_t number = request->board->state.cpu.r[R3000_T1];
    unsigned call = table << 8 | RT_MIN(number, UINT8_MAX);
    if (is_among(call, internal, RT_COUNT(internal)))
        ps_stop(request->board,
                "it called the kernel's %X(%02Xh), a part of a driver that ours lacks; give a BIOS "
                "with --firmware",
                table, number);
    else if (!is_among(call, empty, RT_COUNT(empty)))
        ps_stop(request->board,
                "it called the kernel's %X(%02Xh), which is no function, and hangs a console",
                table, number);
    return 0;
}

static uint32_t install_vectors(ps_request *request)
{
    static const char *const names[] = {"A0", "B0", "C0"};
    for (size_t i = 0; i < RT_COUNT(names); i++)
        ps_install_routine(request->board, names[i]);
    return 0;
}

static uint32_t set_memory(ps_request *request)
{
    enum { RAM_SIZE = 0x1F801060, WINDOW = 0x700, EIGHT_MEGABYTES = 0x300 };
    uint32_t megabytes = request->a[0];
    if (megabytes != 2 && megabytes != 8)
        return 0;
    ps_set(request, RAM_SIZE,
           (ps_get(request, RAM_SIZE) & ~(uint32_t)WINDOW) |
               (megabytes == 8 ? EIGHT_MEGABYTES : 0));
    ps_set(request, PS_MEGABYTES, megabytes);
    return 0;
}

static uint32_t system_information(ps_request *request)
{
    enum { DATE_INDEX, FLAGS_INDEX, MAKER_INDEX, MEMORY_INDEX = 5 };
    static const uint16_t others[] = {[FLAGS_INDEX] = 3, [7] = 0x400, [9] = 0x200, [12] = 1, 1, 1};
    uint32_t index = request->a[0];
    return index == DATE_INDEX        ? ps_get(request, PS_ROM + DATE)
           : index == MAKER_INDEX     ? PS_UNCACHED + PS_ROM + MAKER
           : index == MEMORY_INDEX    ? ps_get(request, PS_MEGABYTES) << 10
           : index < RT_COUNT(others) ? others[index]
                                      : 0;
}

const ps_routine ps_system_routines[] = {
    {"end", .serve = end_program},
    {"exit", {0xB38, 0xA06}, .serve = halt, .is_fatal = true},
    {"_exit", {0xA3A}, .serve = halt, .is_fatal = true},
    {"SystemError", {0xAA1}, .serve = halt, .is_fatal = true},
    {"_boot", {0xAA0}, .serve = halt, .is_fatal = true},
    {"LoadTest", {0xA41}, load_header, 100 * PS_ROM_STEP, .calls_out = true},
    {"Load", {LOAD}, load_whole, 100 * PS_ROM_STEP, .calls_out = true},
    {"Exec", {EXEC}, .code = execute},
    {"FlushCache", {0xA44}, flush_cache, .cycles = FLUSH_CYCLES},
    {"init_a0_b0_c0_vectors", {0xA45}, install_vectors, .cycles = 60 * PS_ROM_STEP},
    {"LoadExec", {0xA51}, .code = change_program},
    {"load_and_execute",
     {0},
     load_and_execute,
     300 * PS_ROM_STEP,
     .calls_out = true,
     .at = PS_ROM_HELPERS + 0x200},
    {"GetSysSp", {0xA52}, .code = "jr ra; li v0,exception_stack;"},
    {"SetConf", {0xA9C}, configure, .cycles = 150000},
    /* Libraries find the configuration from its first two instructions. */
    {"GetConf",
     {0xA9D},
     .code = "lui t0,0; lw t1,configured_stack(t0); lw t2,configuration(t0); sw t1,0(a2);"
             "sw t2,0(a1); li t0,configuration; lw t1,4(t0); nop; jr ra; sw t1,0(a0);"},
    {"SetMem", {0xA9F}, set_memory, .cycles = 1000 * PS_ROM_STEP},
    {"GetSystemInfo", {0xAB4}, system_information, .cycles = 10 * PS_ROM_STEP},
    {"Krom2RawAdd", {0xB51}, ps_find_glyph, .cycles = 100},
    {"Krom2Offset", .calls = {0xB53}},
    {"GetC0Table", {0xB56}, .code = "jr ra; li v0,c_table;"},
    {"GetB0Table", {0xB57}, .code = "jr ra; li v0,b_table;"},
    {"AdjustA0Table", .calls = {0xC1C}},
    {"SysInitKernelVariables", .calls = {0xC09}},
    {"_ioabort", .calls = {0xC19}},
    {0}};
