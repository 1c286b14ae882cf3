/* Serving the kernel's traps, and charging for them.
 *
 * A trap does its work at once. A long one then owes the time in t8, and the word after it pays
 * that off from one event to the next, so that interrupts and fields come when they should. */
#include "machines/playstation/kernel.h"

enum { OWED = 24, CALLEE = 25 }; /* t8 and t9 */
enum { PAID_AT_ONCE = 600 };

/* The frame of a routine that calls out, as kernel_image.c makes it. */
enum { FRAME_ARGUMENTS = 16, FRAME_LOCALS = 32, FRAME_PHASE = 56, FRAME_BYTES = 64 };

static void stray(ps_request *request, uint32_t address)
{
    ps_stop(request->board, "it made the kernel's %s use the address 0x%08X, which is not valid",
            request->routine ? request->routine->name : "start-up", address);
}

static uint32_t load(ps_request *request, uint32_t address, unsigned bytes)
{
    const uint8_t *memory = ps_bytes_at(request->board, ps_location(address));
    ps_reading reading = {0};
    if (memory && !(address % bytes))
        memcpy(&reading.value, memory, bytes);
    else if (ps_load(request->board, address, bytes, 0, &reading) != R3000_DONE)
        stray(request, address);
    return ps_has_stopped(request) ? 0 : reading.value;
}

static void store(ps_request *request, uint32_t address, unsigned bytes, uint32_t value)
{
    rt_location location = ps_location(address);
    if (location < PS_AT_IO && !(address % bytes))
        ps_store_memory(request->board, location, bytes, value);
    else if (address % bytes || ps_store(request->board, address, bytes, value) != R3000_DONE)
        stray(request, address);
}

uint32_t ps_get(ps_request *request, uint32_t address)
{
    return load(request, address, R3000_WORD);
}

uint8_t ps_get_byte(ps_request *request, uint32_t address)
{
    return (uint8_t)load(request, address, 1);
}

void ps_set(ps_request *request, uint32_t address, uint32_t value)
{
    store(request, address, R3000_WORD, value);
}

void ps_set_byte(ps_request *request, uint32_t address, uint32_t value)
{
    store(request, address, 1, value);
}

void ps_copy(ps_request *request, uint32_t to, uint32_t from, uint32_t bytes)
{
    for (uint32_t i = 0; i < bytes && !ps_has_stopped(request); i++)
        ps_set_byte(request, to + i, ps_get_byte(request, from + i));
}

void ps_fill(ps_request *request, uint32_t to, uint8_t value, uint32_t bytes)
{
    for (uint32_t i = 0; i < bytes && !ps_has_stopped(request); i++)
        ps_set_byte(request, to + i, value);
}

void ps_get_text(ps_request *request, uint32_t address, char *text, size_t size)
{
    uint32_t length = 0;
    while (length + 1 < size && (text[length] = (char)ps_get_byte(request, address + length)))
        length++;
    text[length] = 0;
}

void ps_set_text(ps_request *request, uint32_t address, const char *text)
{
    do
        ps_set_byte(request, address++, (uint8_t)*text);
    while (*text++);
}

uint32_t ps_argument(ps_request *request, unsigned index)
{
    return index < PS_ARGUMENTS ? request->a[index]
                                : ps_get(request, request->stack + index * R3000_WORD);
}

uint32_t ps_call_out(ps_request *request, uint32_t function, uint32_t a0, uint32_t a1, uint32_t a2)
{
    uint32_t *r = request->board->state.cpu.r;
    r[CALLEE] = function;
    r[R3000_A0] = a0;
    r[R3000_A1] = a1;
    r[R3000_A2] = a2;
    return 0;
}

uint32_t ps_return_zero(ps_request *request)
{
    (void)request;
    return 0;
}

uint32_t ps_return_one(ps_request *request)
{
    (void)request;
    return 1;
}

static uint32_t serve_in_frame(ps_request *request)
{
    uint32_t frame = request->stack;
    request->stack += FRAME_BYTES;
    request->phase = ps_get(request, frame + FRAME_PHASE);
    for (unsigned i = 0; request->phase && i < PS_ARGUMENTS; i++)
        request->a[i] = ps_get(request, frame + FRAME_ARGUMENTS + i * R3000_WORD);
    for (unsigned i = 0; request->phase && i < PS_LOCALS; i++)
        request->locals[i] = ps_get(request, frame + FRAME_LOCALS + i * R3000_WORD);
    request->cycles = request->phase ? 0 : request->cycles;
    uint32_t *callee = &request->board->state.cpu.r[CALLEE];
    *callee = 0;
    uint32_t result = request->routine->serve(request);
    if (!*callee)
        return result;
    ps_set(request, frame + FRAME_PHASE, request->phase + 1);
    for (unsigned i = 0; i < PS_ARGUMENTS; i++)
        ps_set(request, frame + FRAME_ARGUMENTS + i * R3000_WORD, request->a[i]);
    for (unsigned i = 0; i < PS_LOCALS; i++)
        ps_set(request, frame + FRAME_LOCALS + i * R3000_WORD, request->locals[i]);
    return result;
}

static void pay(ps_state *state)
{
    uint32_t *owed = &state->cpu.r[OWED];
    rt_cycle paid = RT_MIN(*owed, RT_MAX(state->slots.next, state->now) - state->now);
    state->now += paid;
    *owed -= (uint32_t)paid;
    state->cpu.pc -= *owed ? R3000_WORD : 0;
}

void ps_run_trap(ps *board, uint32_t number)
{
    ps_state *state = &board->state;
    uint32_t *r = state->cpu.r;
    if (number == PS_TRAP_PAYS) {
        pay(state);
        return;
    }
    if (number >= board->kernel.routines.count) {
        ps_stop(board, "it ran data that it had written over the kernel, at 0x%08X",
                board->instruction);
        return;
    }
    const ps_routine *routine = board->kernel.routines.items[number].routine;
    if (!routine->serve) {
        ps_stop(board,
                "it called the kernel's %s, %X(%02Xh), which ours lacks; give a BIOS with "
                "--firmware",
                routine->name, routine->calls[0] >> 8, r[R3000_T1]);
        return;
    }
    ps_request request = {
        board,       routine,     {r[R3000_A0], r[R3000_A1], r[R3000_A2], r[R3000_A3]},
        r[R3000_SP], r[R3000_V0], .cycles = routine->cycles};
    r[R3000_V0] = routine->calls_out ? serve_in_frame(&request) : routine->serve(&request);
    if (request.cycles > PAID_AT_ONCE) {
        r[OWED] = (uint32_t)RT_MIN(request.cycles, UINT32_MAX);
        return;
    }
    state->now += request.cycles;
    state->cpu.pc += R3000_WORD;
}
