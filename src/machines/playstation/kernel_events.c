/* The kernel's events and threads. */
#include "machines/playstation/kernel.h"

enum { EVENT_KIND = 0, EVENT_STATUS = 4, EVENT_SPEC = 8, EVENT_MODE = 12, EVENT_FUNCTION = 16 };
enum { FREE = 0, DISABLED = 0x1000, BUSY = 0x2000, READY = 0x4000, MARKS = 0x2000 };
enum { THREAD_FREE = 0x1000, THREAD_USED = 0x4000 };
enum { DELIVER_EVENT = 0xB07, LOOK_CYCLES = 16 };

#define EVENT_HANDLES 0xF1000000U
#define THREAD_HANDLES 0xFF000000U

static const char deliver_event[] =
    "addiu sp,sp,-40; sw ra,32(sp); sw s0,16(sp); sw s1,20(sp); sw s2,24(sp); sw s3,28(sp);"
    "lw s0,events(zero); lw s1,events_size(zero); move s2,a0; beqz s1,done; addu s1,s0,s1;"
    "move s3,a1;"
    "look: lw t0,4(s0); li t1,0x2000; bne t0,t1,next; nop;"
    "lw t0,0(s0); lw t2,8(s0); bne t0,s2,next; nop; bne t2,s3,next; nop;"
    "lw t0,12(s0); lw t2,16(s0); bne t0,t1,call; li t1,0x4000; b next; sw t1,4(s0);"
    "call: li t1,0x1000; bne t0,t1,next; nop; beqz t2,next; nop; jalr t2; nop;"
    "next: addiu s0,s0,28; sltu t0,s0,s1; bnez t0,look; nop;"
    "done: lw ra,32(sp); lw s0,16(sp); lw s1,20(sp); lw s2,24(sp); lw s3,28(sp);"
    "jr ra; addiu sp,sp,40;";

static const char test_event[] =
    "andi a0,a0,0xFFFF; sll t0,a0,3; subu t0,t0,a0; lw t1,events(zero); sll t0,t0,2;"
    "addu t0,t0,t1; lw t1,4(t0); li t2,0x4000; bne t1,t2,done; li v0,0;"
    "li t2,0x2000; sw t2,4(t0); li v0,1; done: jr ra; nop;";

static const char wait_event[] =
    "andi a0,a0,0xFFFF; sll t0,a0,3; subu t0,t0,a0; lw t1,events(zero); sll t0,t0,2;"
    "addu t0,t0,t1; lw t1,4(t0); li t2,0x4000; andi t1,t1,0x6000; beqz t1,done; li v0,0;"
    "wait: lw t1,4(t0); nop; bne t1,t2,wait; nop;"
    "li t2,0x2000; sw t2,4(t0); li v0,1; done: jr ra; nop;";

static const char change_thread[] =
    "andi a0,a0,0xFFFF; sll t0,a0,1; addu t0,t0,a0; lw a1,0x110(zero); sll t0,t0,6;"
    "addu a1,a1,t0; li a0,3; syscall; jr ra; nop;";

static uint32_t count_of(ps_request *request, uint32_t table, uint32_t bytes)
{
    return RT_MIN(ps_get(request, table + R3000_WORD), PS_RAM_BYTES) / bytes;
}

static uint32_t event_at(ps_request *request, uint32_t handle)
{
    return ps_get(request, PS_EVENTS) + (uint16_t)handle * (uint32_t)PS_EVENT_BYTES;
}

static uint32_t thread_at(ps_request *request, uint32_t handle)
{
    return ps_get(request, PS_THREADS) + (uint16_t)handle * (uint32_t)PS_THREAD_BYTES;
}

static uint32_t free_event(ps_request *request)
{
    for (uint32_t i = 0; i < count_of(request, PS_EVENTS, PS_EVENT_BYTES); i++) {
        request->cycles += LOOK_CYCLES;
        if (ps_get(request, event_at(request, i) + EVENT_STATUS) == FREE)
            return i;
    }
    return PS_FAILED;
}

static uint32_t add_event(ps_request *request, const uint32_t *arguments, uint32_t status)
{
    uint32_t index = free_event(request);
    if (index == PS_FAILED)
        return PS_FAILED;
    uint32_t event = event_at(request, index);
    ps_set(request, event + EVENT_KIND, arguments[0]);
    ps_set(request, event + EVENT_SPEC, arguments[1]);
    ps_set(request, event + EVENT_MODE, arguments[2]);
    ps_set(request, event + EVENT_FUNCTION, arguments[3]);
    ps_set(request, event + EVENT_STATUS, status);
    return EVENT_HANDLES + index;
}

static uint32_t open_event(ps_request *request)
{
    return add_event(request, request->a, DISABLED);
}

void ps_open_marked_event(ps_request *request, uint32_t kind, uint32_t spec)
{
    add_event(request, (const uint32_t[]){kind, spec, MARKS, 0}, BUSY);
}

static uint32_t change_event(ps_request *request, uint32_t handle, uint32_t status)
{
    uint32_t address = event_at(request, handle) + EVENT_STATUS;
    if ((uint16_t)handle < count_of(request, PS_EVENTS, PS_EVENT_BYTES) &&
        ps_get(request, address) != FREE)
        ps_set(request, address, status);
    return 1;
}

void ps_close_events(ps_request *request, uint32_t kind, unsigned among_first)
{
    for (uint32_t i = 0; i < among_first; i++)
        if (ps_get(request, event_at(request, i) + EVENT_KIND) == kind &&
            ps_get(request, event_at(request, i) + EVENT_MODE) == MARKS)
            change_event(request, i, FREE);
}

static uint32_t close_event(ps_request *request)
{
    return change_event(request, request->a[0], FREE);
}

static uint32_t enable_event(ps_request *request)
{
    return change_event(request, request->a[0], BUSY);
}

static uint32_t disable_event(ps_request *request)
{
    return change_event(request, request->a[0], DISABLED);
}

void ps_undeliver(ps_request *request, uint32_t kind, uint32_t spec)
{
    for (uint32_t i = 0; i < count_of(request, PS_EVENTS, PS_EVENT_BYTES); i++) {
        uint32_t event = event_at(request, i);
        request->cycles += LOOK_CYCLES;
        if (ps_get(request, event + EVENT_STATUS) == READY &&
            ps_get(request, event + EVENT_KIND) == kind &&
            ps_get(request, event + EVENT_SPEC) == spec &&
            ps_get(request, event + EVENT_MODE) == MARKS)
            ps_set(request, event + EVENT_STATUS, BUSY);
    }
}

static uint32_t undeliver_event(ps_request *request)
{
    ps_undeliver(request, request->a[0], request->a[1]);
    return 0;
}

uint32_t ps_deliver(ps_request *request, uint32_t kind, uint32_t spec)
{
    return ps_call_out(request, ps_call_address(request->board, DELIVER_EVENT), kind, spec, 0);
}

void ps_start_threads(ps_request *request)
{
    for (uint32_t i = 0; i < count_of(request, PS_THREADS, PS_THREAD_BYTES); i++)
        ps_set(request, thread_at(request, i), i ? THREAD_FREE : THREAD_USED);
    ps_set(request, ps_get(request, PS_PROCESS), thread_at(request, 0));
}

static uint32_t free_thread(ps_request *request)
{
    for (uint32_t i = 0; i < count_of(request, PS_THREADS, PS_THREAD_BYTES); i++) {
        request->cycles += LOOK_CYCLES;
        if (ps_get(request, thread_at(request, i)) == THREAD_FREE)
            return i;
    }
    return PS_FAILED;
}

static uint32_t open_thread(ps_request *request)
{
    uint32_t index = free_thread(request);
    if (index == PS_FAILED)
        return PS_FAILED;
    uint32_t thread = thread_at(request, index);
    uint32_t registers = thread + PS_THREAD_REGISTERS;
    ps_set(request, thread, THREAD_USED);
    ps_set(request, thread + R3000_WORD, THREAD_FREE);
    ps_set(request, thread + PS_THREAD_PC, request->a[0]);
    ps_set(request, registers + R3000_SP * R3000_WORD, request->a[1]);
    ps_set(request, registers + R3000_FP * R3000_WORD, request->a[1]);
    ps_set(request, registers + R3000_GP * R3000_WORD, request->a[2]);
    return THREAD_HANDLES + index;
}

static uint32_t close_thread(ps_request *request)
{
    ps_set(request, thread_at(request, request->a[0]), THREAD_FREE);
    return 1;
}

const ps_routine ps_event_routines[] = {{"DeliverEvent", {DELIVER_EVENT}, .code = deliver_event},
                                        {"OpenEvent", {0xB08}, open_event, .cycles = 70},
                                        {"CloseEvent", {0xB09}, close_event, .cycles = 15},
                                        {"WaitEvent", {0xB0A}, .code = wait_event},
                                        {"TestEvent", {0xB0B}, .code = test_event},
                                        {"EnableEvent", {0xB0C}, enable_event, .cycles = 20},
                                        {"DisableEvent", {0xB0D}, disable_event, .cycles = 20},
                                        {"UnDeliverEvent", {0xB20}, undeliver_event, .cycles = 20},
                                        {"get_free_EvCB_slot", {0xC04}, free_event, .cycles = 15},
                                        {"OpenTh", {0xB0E}, open_thread, .cycles = 70},
                                        {"CloseTh", {0xB0F}, close_thread, .cycles = 15},
                                        {"ChangeTh", {0xB10}, .code = change_thread},
                                        {"get_free_TCB_slot", {0xC05}, free_thread, .cycles = 15},
                                        {0}};
