/* Our own kernel, written from psx-spx's "Kernel (BIOS)". This is what its files share.
 *
 * It is made at start from tables of routines. Most are a trap into C, which charges what the work
 * would take. What waits, or is called by waits, is MIPS code, for a trace stops at a trap. All of
 * its state is in the first 64 KiB of RAM, with the structures that programs touch where they
 * expect them. The original's bugs are kept where psx-spx says what they do, so that a program
 * fails here as it would on a console. docs/playstation-programs.md lists the others. */
#ifndef RT_MACHINES_PLAYSTATION_KERNEL_H
#define RT_MACHINES_PLAYSTATION_KERNEL_H

#include "machines/playstation/playstation.h"

/* Places that programs know. Each of the first six holds an address, and then a size. */
enum {
    PS_CHAINS = 0x100,
    PS_PROCESS = 0x108,
    PS_THREADS = 0x110,
    PS_EVENTS = 0x120,
    PS_FILES = 0x140,
    PS_DEVICES = 0x150,
    PS_MEGABYTES = 0x60,
    PS_EXCEPTION_VECTOR = 0x80,
    PS_ARGUMENT = 0x180,
    PS_A_TABLE = 0x200,
    PS_C_TABLE = 0x674,
    PS_B_TABLE = 0x874,
    PS_EXCEPTION_HANDLER = 0xC80,
};

enum { PS_ELEMENT_BYTES = 16, PS_PAD_BYTES = 0x24, PS_PATH_BYTES = 128, PS_TEXT_BYTES = 1024 };

/* The rest of its RAM. Code reaches what is below 0x8000 from register zero. */
enum {
    PS_KERNEL_CODE = 0x1000,
    PS_PATCHED_CODE = 0x4000, /* libraries patch at distances from B(5Bh), which is here */
    PS_EXCEPTION_STACK = 0x7400,
    PS_ENTRY_HOOK = PS_EXCEPTION_STACK + 0x10,
    PS_RANDOM_SEED = PS_ENTRY_HOOK + 4,
    PS_NEXT_TOKEN = PS_RANDOM_SEED + 4,
    PS_ERROR_NUMBER = PS_NEXT_TOKEN + 4,
    PS_USER_HEAP = PS_ERROR_NUMBER + 4, /* its start and its end */
    PS_KERNEL_HEAP = PS_USER_HEAP + 8,
    PS_CONFIGURATION = PS_KERNEL_HEAP + 8,     /* threads, events and the stack */
    PS_COUNTER_CLEARS = PS_CONFIGURATION + 12, /* a word for each root counter */
    PS_AUTO_ACKNOWLEDGE = PS_COUNTER_CLEARS + 16,
    PS_PAD_CLEARS = PS_AUTO_ACKNOWLEDGE + 4,
    PS_PADS_ENABLED = PS_PAD_CLEARS + 4,
    PS_CARD_STATUS = PS_PADS_ENABLED + 4, /* a word for each slot */
    PS_DEFAULT_HOOK = 0x7500,
    PS_ELEMENTS = 0x7540, /* the kernel's own, in the priority chains */
    PS_PAD_VARIABLES = 0x7600,
    PS_DISC_VARIABLES = 0x7700,
    PS_FILE_VARIABLES = 0x7800,
    PS_TOKENS = 0x7C00,
    PS_EXEC_HEADER = 0x7D00,
    PS_EXEC_PATH = 0x7D40,
    PS_TEXT = 0x8000, /* what is handed to a program's own console driver */
    PS_FILE_BLOCKS = 0x8648,
    PS_DEVICE_BLOCKS = 0x8A00,
    PS_KERNEL_MEMORY = 0xE000,
};

/* The kernel's elements, each PS_ELEMENT_BYTES from the last. */
typedef enum ps_element {
    PS_ELEMENT_COUNTER, /* the first of four */
    PS_ELEMENT_SYSCALL = 4,
    PS_ELEMENT_DISC,
    PS_ELEMENT_PADS,
    PS_ELEMENT_DEFAULT,
} ps_element;

enum { PS_I_STAT = 0x1F801070, PS_I_MASK = 0x1F801074 };

#define PS_FAILED UINT32_MAX
#define PS_ROM_HELPERS 0xBFC00800U /* for what the A calls jump to */

/* What a call takes for each instruction that the original runs in ROM. */
enum { PS_ROM_STEP = 26 };
/* For each byte, as psx-spx gives them. */
enum { PS_COPY_CYCLES = 160, PS_FILL_CYCLES = 105 };

enum { PS_ARGUMENTS = 4, PS_LOCALS = 6 };

typedef struct ps_routine ps_routine;

/* A call that is being served. */
typedef struct ps_request {
    ps *board;
    const ps_routine *routine;
    uint32_t a[PS_ARGUMENTS];
    uint32_t stack;  /* the caller's */
    uint32_t result; /* what v0 holds: the result of the function that it last called */
    uint64_t cycles; /* to be charged */
    /* A routine that `calls_out` is served again after each function that it calls, with these and
     * its arguments as it left them. */
    uint32_t phase, locals[PS_LOCALS];
} ps_request;

struct ps_routine {
    const char *name;
    uint32_t calls[2];                      /* 0xB35 is B(35h) */
    uint32_t (*serve)(ps_request *request); /* returns v0 */
    uint32_t cycles;                        /* beyond its instructions, and what `serve` adds */
    uint32_t at; /* if its place matters. Else the A calls are in ROM, and the rest in RAM */
    /* In the language of kernel_assembler.c; without it, a trap and a return. With neither this nor
     * `serve`, the kernel lacks the call. */
    const char *code;
    bool calls_out;
    bool is_fatal; /* it only stops the run, and does so for the same call in a BIOS too */
};

/* Each ends with a routine that has no name. */
extern const ps_routine ps_exception_routines[], ps_event_routines[], ps_library_routines[],
    ps_heap_routines[], ps_console_routines[], ps_pad_routines[], ps_file_routines[],
    ps_disc_routines[], ps_gpu_routines[], ps_system_routines[];

/* kernel.c */
/* Memory and registers. An address that has nothing stops the run, and reads as 0. */
uint32_t ps_get(ps_request *request, uint32_t address);
uint8_t ps_get_byte(ps_request *request, uint32_t address);
void ps_set(ps_request *request, uint32_t address, uint32_t value);
void ps_set_byte(ps_request *request, uint32_t address, uint32_t value);
void ps_copy(ps_request *request, uint32_t to, uint32_t from, uint32_t bytes);
void ps_fill(ps_request *request, uint32_t to, uint8_t value, uint32_t bytes);
/* Texts are cut to fit. */
void ps_get_text(ps_request *request, uint32_t address, char *text, size_t size);
void ps_set_text(ps_request *request, uint32_t address, const char *text);
/* The argument of any index, those on the stack included. */
uint32_t ps_argument(ps_request *request, unsigned index);
/* For a routine that `calls_out`: calls a function when it has returned this. */
uint32_t ps_call_out(ps_request *request, uint32_t function, uint32_t a0, uint32_t a1, uint32_t a2);
uint32_t ps_return_zero(ps_request *request);
uint32_t ps_return_one(ps_request *request);

static inline void ps_enable_interrupts(ps_request *request)
{
    request->board->state.cpu.control[R3000_SR] |= R3000_HARDWARE_LINE | R3000_SR_ENABLE;
}

static inline bool ps_has_stopped(const ps_request *request)
{
    return request->board->machine.stopped[0];
}

/* kernel_image.c */
/* Makes the code and the tables of calls. */
bool ps_make_kernel(ps *board, rt_heap *heap, rt_error *error);
/* Names the routines of the user's BIOS, from its tables. */
void ps_name_bios(ps *board, rt_heap *heap);
void ps_install_routine(ps *board, const char *name);
const ps_placed_routine *ps_routine_at(const ps *board, rt_location location);
uint32_t ps_routine_address(const ps *board, const char *name);
/* Where the tables say that a call such as 0xB35 goes. */
uint32_t ps_call_address(const ps *board, unsigned call);

/* kernel_assembler.c */
enum { PS_LONGEST_ROUTINE = 160, PS_TRAP_PAYS = 0xFFFF };
/* Returns how many words it has made, or 0 for a mistake. A bare `trap` is to routine `index`. */
unsigned ps_assemble(const ps *board, const char *code, uint32_t address, unsigned index,
                     uint32_t words[PS_LONGEST_ROUTINE]);

/* kernel_exceptions.c */
/* Puts one of the kernel's own elements first in a chain. It has the routines of these names. */
void ps_enqueue(ps_request *request, unsigned priority, ps_element element, const char *test,
                const char *handler);
void ps_dequeue(ps_request *request, unsigned priority, ps_element element);
/* The vector and the entry hook; and the kernel's own elements, in chains that are empty. */
void ps_start_exceptions(ps_request *request);
void ps_start_chains(ps_request *request);
/* Sets and clears bits of I_MASK. */
void ps_mask_interrupts(ps_request *request, uint32_t set, uint32_t cleared);

/* kernel_events.c */
enum { PS_EVENT_BYTES = 0x1C, PS_THREAD_BYTES = 0xC0 };
/* In a thread's block. */
enum { PS_THREAD_REGISTERS = 8, PS_THREAD_PC = 0x88, PS_THREAD_SR = 0x94 };
void ps_start_threads(ps_request *request);
/* An enabled event that is only marked when it comes. */
void ps_open_marked_event(ps_request *request, uint32_t kind, uint32_t spec);
void ps_close_events(ps_request *request, uint32_t kind, unsigned among_first);
void ps_undeliver(ps_request *request, uint32_t kind, uint32_t spec);
/* With ps_call_out. */
uint32_t ps_deliver(ps_request *request, uint32_t kind, uint32_t spec);

/* kernel_heap.c. `heap` is PS_USER_HEAP or PS_KERNEL_HEAP. */
void ps_start_heap(ps_request *request, uint32_t heap, uint32_t start, uint32_t bytes);
uint32_t ps_allocate(ps_request *request, uint32_t heap, uint32_t bytes);

/* kernel_console.c */
/* Adds to the program's messages. */
void ps_print_memory(ps_request *request, uint32_t address, uint32_t length);
/* Shows what a call to the user's BIOS is about to print, if it is one that prints. */
void ps_overhear(ps_request *request, unsigned call);

/* kernel_files.c */
uint32_t ps_start_files(ps_request *request);
/* With ps_call_out, hands text to the console's driver if that is the program's own. */
void ps_write_console(ps_request *request, const char *text, size_t length);

/* kernel_disc.c */
uint32_t ps_start_disc(ps_request *request);
/* With ps_call_out, has the drive read; sectors that are thrown away, if `to` is 0. */
uint32_t ps_read_disc(ps_request *request, uint32_t sector, uint32_t bytes, uint32_t to);
bool ps_disc_has_failed(ps_request *request);
/* Stops the run if the original would wait for ever for the drive's interrupt. */
void ps_need_interrupts(ps_request *request);

/* kernel_pads.c */
void ps_start_cards(ps_request *request);
/* With ps_call_out, waits until the kernel has found that a port has no card. */
uint32_t ps_await_card(ps_request *request, uint32_t port);

/* kernel_font.c */
void ps_make_fonts(ps *board);
uint32_t ps_find_glyph(ps_request *request);

/* kernel_system.c */
/* Sets up the kernel's RAM. The region is the letter that ends a BIOS's version. */
void ps_start_kernel(ps *board, uint32_t threads, uint32_t events, uint32_t stack, char region);
/* For a number that no routine has. */
uint32_t ps_serve_unassigned(ps_request *request);

#endif
