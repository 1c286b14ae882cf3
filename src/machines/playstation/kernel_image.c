/* Laying out the kernel's routines, and knowing them again by their places. */
#include "machines/playstation/kernel.h"

enum { ROM_CODE = 0x1000, TABLES = 3, FIRST_TABLE = 0xA };

static const struct {
    uint32_t address, entries;
} tables[TABLES] = {{PS_A_TABLE, 0xC0}, {PS_B_TABLE, 0x100}, {PS_C_TABLE, 0x80}};

/* The first three stand for each number that no later routine takes. */
static const ps_routine dispatchers[] = {
    {"unassigned call", {0xABF}, .serve = ps_serve_unassigned},
    {"unassigned call", {0xBFF}, .serve = ps_serve_unassigned},
    {"unassigned call", {0xC7F}, .serve = ps_serve_unassigned},
    {"A0", .at = 0xA0, .code = "sll t0,t1,2; lw t0,a_table(t0); j dispatch; nop;"},
    {"B0", .at = 0xB0, .code = "sll t0,t1,2; lw t0,b_table(t0); j dispatch; nop;"},
    {"C0", .at = 0xC0, .code = "sll t0,t1,2; lw t0,c_table(t0); j dispatch; nop;"},
    {"dispatch", .at = 0x5C0, .code = "nop; nop; nop; nop; jr t0; nop;"},
    {0}};

static const ps_routine *const groups[] = {
    dispatchers,      ps_exception_routines, ps_event_routines, ps_library_routines,
    ps_heap_routines, ps_console_routines,   ps_pad_routines,   ps_file_routines,
    ps_disc_routines, ps_gpu_routines,       ps_system_routines};

static const char *code_of(const ps_routine *routine)
{
    /* kernel.c keeps the arguments, locals and phase in this frame. */
    static const char calling[] = "addiu sp,sp,-64; sw ra,60(sp); sw zero,56(sp);"
                                  "again: trap; beqz t9,done; nop; jalr t9; nop; b again; nop;"
                                  "done: lw ra,60(sp); addiu sp,sp,64; jr ra; nop;";
    return routine->code ? routine->code : routine->calls_out ? calling : "trap; jr ra; nop;";
}

static uint32_t bytes_of(const char *code)
{
    uint32_t words = 0;
    for (const char *letter = code; *letter; letter++)
        words += (*letter == ';') + (strncmp(letter, "trap;", strlen("trap;")) == 0);
    return words * R3000_WORD;
}

static uint32_t entry_of(const ps *board, unsigned call)
{
    uint32_t table = board->kernel.tables[(call >> 8) - FIRST_TABLE];
    return (table + (uint8_t)call * R3000_WORD) % PS_RAM_BYTES & ~3U;
}

uint32_t ps_call_address(const ps *board, unsigned call)
{
    return ps_word(&board->state.memory[entry_of(board, call)]);
}

static const ps_placed_routine *named(const ps *board, const char *name)
{
    for (size_t i = 0; i < board->kernel.routines.count; i++)
        if (strcmp(board->kernel.routines.items[i].routine->name, name) == 0)
            return &board->kernel.routines.items[i];
    return NULL;
}

uint32_t ps_routine_address(const ps *board, const char *name)
{
    const ps_placed_routine *placed = named(board, name);
    return placed ? placed->address : 0;
}

static void place(ps *board, rt_heap *heap, const ps_routine *routine, uint32_t address)
{
    ps_kernel_map *map = &board->kernel;
    /* What the vectors jump to is a part of each. */
    if (strcmp(routine->name, "dispatch") != 0)
        rt_map_put(heap, &map->at, ps_location(address), (uint32_t)map->routines.count);
    *RT_PUSH(heap, map->routines) =
        (ps_placed_routine){routine, rt_format(heap, "kernel:%s", routine->name), address};
}

static bool install(ps *board, const ps_placed_routine *placed)
{
    uint32_t words[PS_LONGEST_ROUTINE];
    rt_location location = ps_location(placed->address);
    unsigned count = ps_assemble(board, code_of(placed->routine), placed->address,
                                 (unsigned)(placed - board->kernel.routines.items), words);
    for (unsigned i = 0; i < count; i++, location += R3000_WORD)
        if (location < PS_AT_ROM)
            ps_store_memory(board, location, R3000_WORD, words[i]);
        else
            ps_put_word(&board->rom[location - PS_AT_ROM], words[i]);
    return count;
}

void ps_install_routine(ps *board, const char *name)
{
    install(board, named(board, name));
}

static void enter_in_tables(ps *board)
{
    const ps_placed_routine *routines = board->kernel.routines.items;
    uint8_t *memory = board->state.memory;
    for (unsigned table = 0; table < TABLES; table++) {
        board->kernel.tables[table] = tables[table].address;
        for (uint32_t i = 0; i < tables[table].entries; i++)
            ps_put_word(&memory[tables[table].address + i * R3000_WORD], routines[table].address);
    }
    for (size_t i = 0; i < board->kernel.routines.count; i++)
        for (unsigned j = 0; j < 2 && routines[i].routine->calls[j]; j++)
            ps_put_word(&memory[entry_of(board, routines[i].routine->calls[j])],
                        routines[i].address);
}

bool ps_make_kernel(ps *board, rt_heap *heap, rt_error *error)
{
    uint32_t in_ram = PS_KERNEL_CODE;
    uint32_t in_rom = PS_UNCACHED + PS_ROM + ROM_CODE;
    board->has_own_kernel = true;
    for (size_t i = 0; i < RT_COUNT(groups); i++) {
        for (const ps_routine *routine = groups[i]; routine->name; routine++) {
            uint32_t *next = routine->calls[0] >> 8 == FIRST_TABLE ? &in_rom : &in_ram;
            place(board, heap, routine, routine->at ? routine->at : *next);
            *next += routine->at ? 0 : bytes_of(code_of(routine));
        }
    }
    for (size_t i = 0; i < board->kernel.routines.count; i++)
        if (!install(board, &board->kernel.routines.items[i]))
            return RT_FAIL(error, "a fault in Rastertime: %s does not assemble",
                           board->kernel.routines.items[i].title);
    enter_in_tables(board);
    return true;
}

static bool is_in_kernel(rt_location location)
{
    return location < PS_KERNEL_BYTES || location >= PS_AT_ROM;
}

void ps_name_bios(ps *board, rt_heap *heap)
{
    enum { LAST_VECTOR = 0xC0 };
    for (size_t i = 0; i < RT_COUNT(groups); i++) {
        for (const ps_routine *routine = groups[i] + (i ? 0 : TABLES); routine->name; routine++) {
            uint32_t address = routine->calls[0] ? ps_call_address(board, routine->calls[0])
                               : routine->at <= LAST_VECTOR ? routine->at
                                                            : 0;
            rt_location location = ps_location(address);
            if (address && is_in_kernel(location) &&
                rt_map_get(&board->kernel.at, location) == RT_NONE)
                place(board, heap, routine, address);
        }
    }
}

const ps_placed_routine *ps_routine_at(const ps *board, rt_location location)
{
    uint32_t index = is_in_kernel(location) ? rt_map_get(&board->kernel.at, location) : RT_NONE;
    return index == RT_NONE ? NULL : &board->kernel.routines.items[index];
}

const char *ps_routine_name(const rt_machine *machine, rt_location location)
{
    const ps_placed_routine *placed = ps_routine_at((const ps *)machine, location);
    return placed ? placed->title : NULL;
}
