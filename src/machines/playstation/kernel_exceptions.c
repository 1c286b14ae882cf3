/* The kernel's exception handler, its priority chains, syscalls and root counters. */
#include "machines/playstation/kernel.h"

enum { PRIORITIES = 4, CHAIN_BYTES = 8, LONGEST_CHAIN = 1000 };
enum { ELEMENT_HANDLER = 4, ELEMENT_TEST = 8, ELEMENT_REQUESTS = 12 };
enum { COUNTERS = 0x1F801100, COUNTER_BYTES = 16, COUNTER_MODE = 4, COUNTER_TARGET = 8 };
enum { VBLANK_COUNTER = 3, ROOT_COUNTERS };
enum { INTERRUPTED = 2, GENERAL_INTERRUPT = 0x1000, SYSTEM_CALL = 0x4000 };
enum { RETURN_FROM_EXCEPTION = 0xB17, UNRESOLVED_EXCEPTION = 0xA40 };

#define HARDWARE_EVENTS 0xF0000000U
#define EXCEPTION_EVENT 0xF0000010U
#define COUNTER_EVENTS 0xF2000000U

/* Libraries overwrite its first 0x40 bytes, and put calls in the four gaps from 0x70. So up to
 * there it has the shape that psx-spx's "BIOS Patches" implies. */
static const char exception_handler[] =
    "nop; nop; nop; nop; li k0,chains; lw k0,8(k0); nop; lw k0,0(k0); nop; addi k0,k0,8;"
    "sw at,4(k0); sw v0,8(k0); sw v1,12(k0); sw ra,124(k0); mfc0 v1,epc; nop;"
    /* A command for the GTE has run, though an interrupt came in its place. */
    "mfc0 v0,cause; nop; andi v0,v0,0x3C; bnez v0,gaps; sw v1,128(k0);"
    "lw v0,0(v1); addiu v1,v1,4; srl v0,v0,25; xori v0,v0,0x25; bnez v0,gaps; nop; sw v1,128(k0);"
    "gaps: nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop;"
    "sw a0,16(k0); sw a1,20(k0); sw a2,24(k0); sw a3,28(k0); sw t0,32(k0); sw t1,36(k0);"
    "sw t2,40(k0); sw t3,44(k0); sw t4,48(k0); sw t5,52(k0); sw t6,56(k0); sw t7,60(k0);"
    "sw s0,64(k0); sw s1,68(k0); sw s2,72(k0); sw s3,76(k0); sw s4,80(k0); sw s5,84(k0);"
    "sw s6,88(k0); sw s7,92(k0); sw t8,96(k0); sw t9,100(k0); sw k1,108(k0); sw gp,112(k0);"
    "sw sp,116(k0); sw fp,120(k0); mfhi t0; mflo t1; mfc0 t2,sr; mfc0 t3,cause;"
    "sw t0,132(k0); sw t1,136(k0); sw t2,140(k0); sw t3,144(k0);"
    "lw s0,chains(zero); li sp,exception_stack; addiu s2,s0,32;"
    "chain: lw s1,0(s0); addiu s0,s0,8;"
    "element: beqz s1,chained; nop; lw t0,8(s1); lw s3,4(s1); beqz t0,passed; nop; jalr t0; nop;"
    "beqz v0,passed; nop; beqz s3,passed; move a0,v0; jalr s3; nop;"
    "passed: lw s1,0(s1); b element; nop;"
    "chained: bne s0,s2,chain; nop;"
    "lw a0,entry_hook(zero); li v0,1; lw ra,0(a0); lw sp,4(a0); lw fp,8(a0); lw s0,12(a0);"
    "lw s1,16(a0); lw s2,20(a0); lw s3,24(a0); lw s4,28(a0); lw s5,32(a0); lw s6,36(a0);"
    "lw s7,40(a0); lw gp,44(a0); move t0,ra; jr t0; nop;";

static const char return_from_exception[] =
    "lw k0,process(zero); nop; lw k0,0(k0); nop; addiu k0,k0,8;"
    "lw t0,132(k0); lw t1,136(k0); lw t2,140(k0); mthi t0; mtlo t1; mtc0 t2,sr;"
    "lw at,4(k0); lw v0,8(k0); lw v1,12(k0); lw a0,16(k0); lw a1,20(k0); lw a2,24(k0);"
    "lw a3,28(k0); lw t0,32(k0); lw t1,36(k0); lw t2,40(k0); lw t3,44(k0); lw t4,48(k0);"
    "lw t5,52(k0); lw t6,56(k0); lw t7,60(k0); lw s0,64(k0); lw s1,68(k0); lw s2,72(k0);"
    "lw s3,76(k0); lw s4,80(k0); lw s5,84(k0); lw s6,88(k0); lw s7,92(k0); lw t8,96(k0);"
    "lw t9,100(k0); lw k1,108(k0); lw gp,112(k0); lw sp,116(k0); lw fp,120(k0); lw ra,124(k0);"
    "lw k0,128(k0); nop; jr k0; rfe;";

/* Chains */

static uint32_t head_of(ps_request *request, uint32_t priority)
{
    return ps_get(request, PS_CHAINS) + priority * CHAIN_BYTES;
}

static void link_element(ps_request *request, uint32_t priority, uint32_t element)
{
    uint32_t head = head_of(request, priority);
    ps_set(request, element, ps_get(request, head));
    ps_set(request, head, element);
}

/* The original can take out only the first of a chain, and does anything at all for the rest. */
static uint32_t unlink_element(ps_request *request, uint32_t priority, uint32_t element)
{
    uint32_t link = head_of(request, priority);
    for (unsigned i = 0; link && element && i < LONGEST_CHAIN; i++, link = ps_get(request, link)) {
        if (ps_get(request, link) == element) {
            ps_set(request, link, ps_get(request, element));
            return element;
        }
    }
    return 0;
}

static uint32_t address_of(ps_element element)
{
    return PS_ELEMENTS + element * PS_ELEMENT_BYTES;
}

void ps_dequeue(ps_request *request, unsigned priority, ps_element element)
{
    unlink_element(request, priority, address_of(element));
}

static uint32_t request_of_counter(uint32_t counter)
{
    return 1U << (counter < VBLANK_COUNTER ? PS_IRQ_COUNTER + counter : PS_IRQ_VBLANK);
}

void ps_enqueue(ps_request *request, unsigned priority, ps_element element, const char *test,
                const char *handler)
{
    uint32_t address = address_of(element);
    for (unsigned each = 0; each < PRIORITIES; each++)
        ps_dequeue(request, each, element);
    ps_set(request, address + ELEMENT_TEST, ps_routine_address(request->board, test));
    ps_set(request, address + ELEMENT_HANDLER, ps_routine_address(request->board, handler));
    ps_set(request, address + ELEMENT_REQUESTS,
           element == PS_ELEMENT_DEFAULT ? (1U << PS_IRQS) - 1
           : element == PS_ELEMENT_DISC  ? 1U << PS_IRQ_CDROM
                                         : request_of_counter(element));
    link_element(request, priority, address);
}

static uint32_t enqueue(ps_request *request)
{
    link_element(request, request->a[0], request->a[1]);
    return 0;
}

static uint32_t dequeue(ps_request *request)
{
    return unlink_element(request, request->a[0], request->a[1]);
}

static uint32_t hook_entry(ps_request *request)
{
    ps_set(request, PS_ENTRY_HOOK, request->a[0]);
    return request->result;
}

static uint32_t reset_entry(ps_request *request)
{
    ps_set(request, PS_DEFAULT_HOOK, ps_routine_address(request->board, "ReturnFromException"));
    ps_set(request, PS_DEFAULT_HOOK + R3000_WORD, PS_EXCEPTION_STACK - R3000_WORD);
    ps_set(request, PS_ENTRY_HOOK, PS_DEFAULT_HOOK);
    return PS_DEFAULT_HOOK;
}

static uint32_t install_vector(ps_request *request)
{
    ps_install_routine(request->board, "exception");
    ps_copy(request, 0, PS_EXCEPTION_VECTOR, PS_LINE_BYTES);
    ps_flush_cache(request->board);
    return 0;
}

static uint32_t leave(ps_request *request)
{
    return ps_call_out(request, ps_call_address(request->board, RETURN_FROM_EXCEPTION), 0, 0, 0);
}

/* Syscalls, and exceptions that are errors */

enum { NO_FUNCTION, ENTER_CRITICAL, EXIT_CRITICAL, CHANGE_THREAD };

static uint32_t serve_syscall(ps_request *request, uint32_t thread)
{
    enum { ENABLED = R3000_HARDWARE_LINE | R3000_SR_ENABLE << 2 };
    uint32_t registers = thread + PS_THREAD_REGISTERS;
    uint32_t result = registers + R3000_V0 * R3000_WORD;
    uint32_t status = ps_get(request, thread + PS_THREAD_SR);
    ps_set(request, thread + PS_THREAD_PC, ps_get(request, thread + PS_THREAD_PC) + R3000_WORD);
    switch (ps_get(request, registers + R3000_A0 * R3000_WORD)) {
    case NO_FUNCTION:
        break;
    case ENTER_CRITICAL:
        ps_set(request, result, (status & ENABLED) == ENABLED);
        ps_set(request, thread + PS_THREAD_SR, status & ~(uint32_t)ENABLED);
        break;
    case EXIT_CRITICAL:
        ps_set(request, thread + PS_THREAD_SR, status | ENABLED);
        break;
    case CHANGE_THREAD:
        ps_set(request, result, 1);
        ps_set(request, ps_get(request, PS_PROCESS),
               ps_get(request, registers + R3000_A1 * R3000_WORD));
        break;
    default:
        return ps_deliver(request, EXCEPTION_EVENT, SYSTEM_CALL);
    }
    return leave(request);
}

static uint32_t serve_exception(ps_request *request)
{
    uint32_t thread = ps_get(request, ps_get(request, PS_PROCESS));
    bool is_syscall = request->a[0] >> 2 == R3000_SYSTEM_CALL;
    if (!request->phase)
        return is_syscall ? serve_syscall(request, thread)
                          : ps_deliver(request, EXCEPTION_EVENT, GENERAL_INTERRUPT);
    if (request->phase == 1 && !is_syscall)
        return ps_call_out(request, ps_call_address(request->board, UNRESOLVED_EXCEPTION), 0, 0, 0);
    return leave(request);
}

static uint32_t crash(ps_request *request)
{
    ps_crash(request->board);
    return 0;
}

static uint32_t enqueue_syscalls(ps_request *request)
{
    ps_enqueue(request, request->a[0], PS_ELEMENT_SYSCALL, "test_exception", "SyscallException");
    return 0;
}

/* Root counters */

void ps_mask_interrupts(ps_request *request, uint32_t set, uint32_t cleared)
{
    ps_set(request, PS_I_MASK, (ps_get(request, PS_I_MASK) | set) & ~cleared);
}

static uint32_t serve_counter(ps_request *request)
{
    uint32_t bit = request->a[0];
    uint32_t counter = bit == 1U << PS_IRQ_VBLANK
                           ? VBLANK_COUNTER
                           : rt_lowest_bit(bit | 1U << PS_IRQS) - PS_IRQ_COUNTER;
    if (!request->phase)
        return ps_deliver(request, COUNTER_EVENTS + counter, INTERRUPTED);
    if (!ps_get(request, PS_COUNTER_CLEARS + counter * R3000_WORD))
        return 0;
    ps_set(request, PS_I_STAT, ~bit);
    return leave(request);
}

static uint32_t enqueue_counters(ps_request *request)
{
    for (uint32_t counter = 0; counter < ROOT_COUNTERS; counter++) {
        ps_mask_interrupts(request, 0, request_of_counter(counter));
        ps_set(request, PS_COUNTER_CLEARS + counter * R3000_WORD, true);
        ps_enqueue(request, request->a[0], PS_ELEMENT_COUNTER + counter, "test_request",
                   "RootCounterIrq");
    }
    return 0;
}

static uint32_t change_clear(ps_request *request)
{
    uint32_t flag = PS_COUNTER_CLEARS + request->a[0] % ROOT_COUNTERS * R3000_WORD;
    uint32_t old = ps_get(request, flag);
    ps_set(request, flag, request->a[1]);
    return old;
}

/* libps numbers the counters by their events' classes. */
static uint32_t counter_of(const ps_request *request)
{
    return (uint16_t)request->a[0];
}

static uint32_t init_timer(ps_request *request)
{
    enum { GATED = 0x10, SYSTEM_CLOCK = 1, INTERRUPTS = 0x1000 };
    enum { REPEATS_TO_TARGET = 0x48, SYNCHRONISES = 1, OTHER_CLOCK = 0x100, AT_TARGET = 0x10 };
    uint32_t base = COUNTERS + counter_of(request) * COUNTER_BYTES;
    uint32_t flags = request->a[2];
    if (counter_of(request) >= VBLANK_COUNTER)
        return 0;
    ps_set(request, base + COUNTER_MODE, 0);
    ps_set(request, base + COUNTER_TARGET, (uint16_t)request->a[1]);
    ps_set(request, base + COUNTER_MODE,
           REPEATS_TO_TARGET | (flags & GATED ? SYNCHRONISES : 0) |
               (flags & SYSTEM_CLOCK ? 0 : OTHER_CLOCK) | (flags & INTERRUPTS ? AT_TARGET : 0));
    return 1;
}

static uint32_t enable_timer(ps_request *request)
{
    ps_mask_interrupts(request, request_of_counter(counter_of(request)), 0);
    return counter_of(request) < VBLANK_COUNTER;
}

static uint32_t disable_timer(ps_request *request)
{
    ps_mask_interrupts(request, 0, request_of_counter(counter_of(request)));
    return 1;
}

static uint32_t restart_timer(ps_request *request)
{
    if (counter_of(request) >= VBLANK_COUNTER)
        return 0;
    ps_set(request, COUNTERS + counter_of(request) * COUNTER_BYTES, 0);
    return 1;
}

/* The last in line delivers an event for each request, and acknowledges it if it has been told to.
 */
static uint32_t serve_default(ps_request *request)
{
    static const uint8_t kinds[PS_IRQS] = {1, 2, 3, 4, 5, 6, 6, 8, 11, 9, 10};
    uint32_t *requests = &request->a[0];
    if (request->phase) {
        uint32_t served = *requests & -*requests;
        if (ps_get(request, PS_AUTO_ACKNOWLEDGE) & served)
            ps_set(request, PS_I_STAT, ~served);
        *requests -= served;
    }
    if (!(*requests & ((1U << PS_IRQS) - 1)))
        return 0;
    return ps_deliver(request, HARDWARE_EVENTS + kinds[rt_lowest_bit(*requests)],
                      GENERAL_INTERRUPT);
}

static uint32_t enqueue_default(ps_request *request)
{
    ps_set(request, PS_AUTO_ACKNOWLEDGE, 0);
    ps_enqueue(request, request->a[0], PS_ELEMENT_DEFAULT, "test_request", "DefInt");
    return 0;
}

static uint32_t set_auto_acknowledge(ps_request *request)
{
    uint32_t bit = request->a[0] < PS_IRQS ? 1U << request->a[0] : 0;
    uint32_t others = ps_get(request, PS_AUTO_ACKNOWLEDGE) & ~bit;
    ps_set(request, PS_AUTO_ACKNOWLEDGE, others | (request->a[1] ? bit : 0));
    return 0;
}

void ps_start_exceptions(ps_request *request)
{
    reset_entry(request);
    install_vector(request);
}

void ps_start_chains(ps_request *request)
{
    request->a[0] = 0;
    enqueue_syscalls(request);
    request->a[0] = 1;
    enqueue_counters(request);
    request->a[0] = PRIORITIES - 1;
    enqueue_default(request);
}

const ps_routine ps_exception_routines[] = {
    {"exception", .at = PS_EXCEPTION_VECTOR,
     .code = "lui k0,0; addiu k0,k0,ExceptionHandler; jr k0; nop;"},
    {"ExceptionHandler", {0xC06}, .at = PS_EXCEPTION_HANDLER, .code = exception_handler},
    {"ReturnFromException", {RETURN_FROM_EXCEPTION}, .code = return_from_exception},
    /* The handler has its element in s1. */
    {"test_request", .code = "lui t0,io; lw v0,i_stat(t0); lw v1,i_mask(t0); lw t0,12(s1);"
                             "and v0,v0,v1; jr ra; and v0,v0,t0;"},
    {"test_exception", .code = "lw t0,process(zero); nop; lw t0,0(t0); nop; lw v0,152(t0); nop;"
                               "jr ra; andi v0,v0,0x7C;"},
    {"SyscallException", {0}, serve_exception, 20, .calls_out = true},
    {"RootCounterIrq", {0}, serve_counter, 10, .calls_out = true},
    {"DefInt", {0}, serve_default, 150, .calls_out = true},
    {"SystemErrorUnresolvedException", {UNRESOLVED_EXCEPTION}, .serve = crash, .is_fatal = true},
    {"ResetEntryInt", {0xB18}, reset_entry, .cycles = 10},
    {"HookEntryInt", {0xB19}, hook_entry, .cycles = 5},
    {"EnqueueTimerAndVblankIrqs", {0xC00}, enqueue_counters, .cycles = 400},
    {"EnqueueSyscallHandler", {0xC01}, enqueue_syscalls, .cycles = 60},
    {"SysEnqIntRP", {0xC02}, enqueue, .cycles = 30},
    {"SysDeqIntRP", {0xC03}, dequeue, .cycles = 50},
    {"InstallExceptionHandlers", {0xC07}, install_vector, .cycles = 5000},
    {"ChangeClearRCnt", {0xC0A}, change_clear, .cycles = 15},
    {"InitDefInt", {0xC0C}, enqueue_default, .cycles = 100},
    {"SetIrqAutoAck", {0xC0D}, set_auto_acknowledge, .cycles = 10},
    {"init_timer", {0xB02}, init_timer, .cycles = 40},
    {"get_timer",
     {0xB03},
     .code = "andi a0,a0,0xFFFF; sltiu v0,a0,3; beqz v0,done; sll a0,a0,4; lui t0,io;"
             "addu t0,t0,a0; lhu v0,0x1100(t0); done: jr ra; nop;"},
    {"enable_timer_irq", {0xB04}, enable_timer, .cycles = 20},
    {"disable_timer_irq", {0xB05}, disable_timer, .cycles = 20},
    {"restart_timer", {0xB06}, restart_timer, .cycles = 10},
    {0}};
