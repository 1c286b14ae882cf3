/* The kernel's calls for the GPU. They are MIPS code in ROM, so they wait as any program does, and
 * are as slow as the original. Their waits have no time-out. */
#include "machines/playstation/kernel.h"

/* It keeps all but v0, t0, t1 and t2, and leaves the registers' base in t0. */
static const char synchronise[] =
    "lui t0,io; lw t1,0x1814(t0); lui t2,0x6000; and v0,t1,t2; beqz v0,drawing; lui t2,0x0100;"
    "sending: lw t1,0x10A8(t0); nop; and t1,t1,t2; bnez t1,sending; nop;"
    "drawing: lw t1,0x1814(t0); lui t2,0x1000; and t1,t1,t2; beqz t1,drawing; lui t2,0x0400;"
    "beqz v0,done; li v0,0; sw t2,0x1814(t0); done: jr ra; nop;";

static const char send_word[] =
    "move t9,ra; jal gpu_sync; nop; move ra,t9; jr ra; sw a0,0x1810(t0);";

static const char send_words[] =
    "move t9,ra; jal gpu_sync; nop; blez a1,done; move ra,t9;"
    "next: lw t1,0(a0); addiu a1,a1,-1; sw t1,0x1810(t0); bgtz a1,next; addiu a0,a0,4;"
    "done: jr ra; nop;";

/* Sends the command for a rectangle, and leaves its count of pixels in t1 and its data in v0. */
static const char begin_upload[] =
    "lui t1,0xA000; sw t1,0x1810(t0); andi a0,a0,0xFFFF; sll t1,a1,16; or t1,t1,a0;"
    "sw t1,0x1810(t0); andi a2,a2,0xFFFF; sll t1,a3,16; or t1,t1,a2; sw t1,0x1810(t0);"
    "multu a2,a3; lw v0,16(sp); jr ra; mflo t1;";

static const char upload[] =
    "lui t0,io; busy: lw t1,0x1814(t0); lui t2,0x0400; and t1,t1,t2; beqz t1,busy; move t9,ra;"
    "jal begin_upload; nop; srl t1,t1,1; beqz t1,done; move ra,t9;"
    "next: lw t2,0(v0); addiu t1,t1,-1; sw t2,0x1810(t0); bnez t1,next; addiu v0,v0,4;"
    "done: jr ra; nop;";

static const char upload_by_dma[] =
    "move t9,ra; jal gpu_sync; nop; jal begin_upload; nop; srl t1,t1,5; sll t1,t1,16;"
    "ori t1,t1,16; move ra,t9; j begin_dma; li t3,0x201;";

static const char send_list[] = "move t9,ra; jal gpu_sync; nop; sw zero,0x10F4(t0); move v0,a0;"
                                "li t1,0; move ra,t9; j begin_dma; li t3,0x401;";

/* From v0, with t1 for the block control and t3 for the mode. */
static const char begin_dma[] =
    "lui t2,0x0400; ori t2,t2,2; sw t2,0x1814(t0); lw t2,0x10F0(t0); sw v0,0x10A0(t0);"
    "ori t2,t2,0x800; sw t2,0x10F0(t0); sw t1,0x10A4(t0); lui t2,0x0100; or t2,t2,t3;"
    "ori v0,t0,0x1810; jr ra; sw t2,0x10A8(t0);";

static const char abort_dma[] =
    "lui t0,io; li t1,0x401; sw t1,0x10A8(t0); lui t1,0x0400; sw t1,0x1814(t0); lui t1,0x0200;"
    "sw t1,0x1814(t0); lui t1,0x0100; sw t1,0x1814(t0); jr ra; ori v0,t0,0x1814;";

const ps_routine ps_gpu_routines[] = {
    {"GPU_dw", {0xA46}, .code = upload},
    {"gpu_send_dma", {0xA47}, .code = upload_by_dma},
    {"SendGP1Command", {0xA48}, .code = "lui t0,io; jr ra; sw a0,0x1814(t0);"},
    {"GPU_cw", {0xA49}, .code = send_word},
    {"GPU_cwp", {0xA4A}, .code = send_words},
    {"send_gpu_linked_list", {0xA4B}, .code = send_list},
    {"gpu_abort_dma", {0xA4C}, .code = abort_dma},
    {"GetGPUStatus", {0xA4D}, .code = "lui t0,io; lw v0,0x1814(t0); jr ra; nop;"},
    {"gpu_sync", {0xA4E}, .code = synchronise},
    {"begin_upload", .code = begin_upload, .at = PS_ROM_HELPERS},
    {"begin_dma", .code = begin_dma, .at = PS_ROM_HELPERS + 0x100},
    {0}};
