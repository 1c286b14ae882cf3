/* Calls and returns, as the analysis is told of them. */
#include "machines/playstation/playstation.h"

enum { STACK_REACH = 0x10000 }; /* a stack pointer that rises further has moved to another stack */
enum { SWITCH_REACH = 0x800 };

static ps_call *call_at(ps_calls *calls, uint32_t depth)
{
    return &calls->list[depth % PS_KEPT_CALLS];
}

/* The call at a depth, unless there is none or it has been forgotten. */
static ps_call *known_call(ps_calls *calls, uint32_t depth)
{
    ps_call *call = call_at(calls, depth);
    return depth && call->depth == depth ? call : NULL;
}

RT_INLINE void report_counts(ps *board, rt_cycle cycle)
{
    ps_state *state = &board->state;
    int64_t *counts = state->counts;
    /* A block's stalls are added as it ends, and what it has saved of them before that. */
    if (counts[PS_COUNT_STALLS] <= 0)
        return;
    if (!rt_watch_level(&state->watch)->waiting)
        rt_emit(board->machine.observer, (rt_event){.kind = RT_EVENT_COUNT,
                                                    .cycle = cycle,
                                                    .detail = PS_COUNT_MISSES,
                                                    .value = (uint32_t)counts[PS_COUNT_MISSES],
                                                    .stack = (uint32_t)counts[PS_COUNT_STALLS]});
    counts[PS_COUNT_MISSES] = counts[PS_COUNT_STALLS] = 0;
}

void ps_report_counts(ps *board, rt_cycle cycle)
{
    report_counts(board, cycle);
}

RT_INLINE void report(ps *board, rt_event_kind kind, uint32_t value)
{
    ps_state *state = &board->state;
    rt_emit(board->machine.observer, (rt_event){.kind = kind,
                                                .cycle = state->now,
                                                .location = ps_location(state->cpu.pc),
                                                .stack = ps_stack(&state->calls),
                                                .value = value});
}

RT_INLINE void push_call(ps *board, ps_call_kind kind, uint32_t return_address)
{
    ps_state *state = &board->state;
    ps_calls *calls = &state->calls;
    uint32_t depth = ++calls->depth;
    *call_at(calls, depth) = (ps_call){return_address, state->cpu.r[R3000_SP], depth, kind};
    if (kind != PS_INTERRUPTED)
        report(board, RT_EVENT_CALL, return_address);
}

void ps_push_call(ps *board, ps_call_kind kind, uint32_t return_address)
{
    push_call(board, kind, return_address);
}

RT_INLINE void return_from(ps *board, uint32_t depth)
{
    ps_state *state = &board->state;
    state->calls.depth = depth;
    report(board, RT_EVENT_RETURN, state->cpu.pc);
    if (depth == state->calls.wait_depth)
        rt_watch_level(&state->watch)->waiting = false;
    state->calls.depth--;
}

/* Gives up the calls that were made with the stack pointer below `limit`. */
static void unwind(ps_calls *calls, uint32_t limit)
{
    for (const ps_call *call; (call = known_call(calls, calls->depth)) && call->kind == PS_CALLED &&
                              limit - 1 - call->stack_pointer < STACK_REACH;)
        calls->depth--;
}

/* The latest call, since any exception, that was made with this stack pointer and would return
 * there. Its depth, or 0. */
static uint32_t find_call(ps_calls *calls, uint32_t return_address, uint32_t stack_pointer)
{
    for (const ps_call *call = known_call(calls, calls->depth);
         call && call->kind == PS_CALLED && stack_pointer - call->stack_pointer < STACK_REACH;
         call = known_call(calls, call->depth - 1))
        if (call->return_address == return_address && call->stack_pointer == stack_pointer)
            return call->depth;
    return 0;
}

static bool returns_from_latest(ps *board)
{
    const ps_call *top = known_call(&board->state.calls, board->state.calls.depth);
    return top && top->return_address == board->state.cpu.pc && top->kind == PS_CALLED;
}

static void call(ps *board, uint32_t return_address)
{
    ps_calls *calls = &board->state.calls;
    uint32_t stack_pointer = board->state.cpu.r[R3000_SP];
    if (RT_UNLIKELY(call_at(calls, calls->depth)->stack_pointer <= stack_pointer)) {
        /* The same call, made again with nothing pushed, was never to be returned from. */
        uint32_t earlier = find_call(calls, return_address, stack_pointer);
        calls->depth = earlier ? earlier - 1 : calls->depth;
        unwind(calls, stack_pointer);
    }
    push_call(board, PS_CALLED, return_address);
}

static RT_NOINLINE void jump(ps *board, bool is_return, uint32_t from)
{
    ps_calls *calls = &board->state.calls;
    const r3000 *cpu = &board->state.cpu;
    const ps_call *top = known_call(calls, calls->depth);
    uint32_t depth = !top && is_return ? calls->depth : find_call(calls, cpu->pc, cpu->r[R3000_SP]);
    if (depth) {
        return_from(board, depth);
        return;
    }
    /* A function that has not given back its stack, or that jumps nearby, is choosing a case of a
     * switch. That is a call only if the target is known to be a function. */
    bool is_switch = !is_return && top && top->kind == PS_CALLED &&
                     (top->stack_pointer - 1 - cpu->r[R3000_SP] < STACK_REACH ||
                      cpu->pc - from + SWITCH_REACH < 2 * SWITCH_REACH);
    unwind(calls, cpu->r[R3000_SP] + is_return);
    report(board, is_switch ? RT_EVENT_ENTER : RT_EVENT_JUMP, cpu->pc);
}

bool ps_pop_exception(ps *board)
{
    ps_calls *calls = &board->state.calls;
    const ps_call *call = known_call(calls, calls->depth);
    while (call && call->kind == PS_CALLED)
        call = known_call(calls, call->depth - 1);
    ps_report_counts(board, board->state.now);
    if (call)
        return_from(board, call->depth);
    else
        report(board, RT_EVENT_JUMP, board->state.cpu.pc);
    return call && call->kind == PS_INTERRUPTED;
}

void ps_follow(ps *board, unsigned flow, uint32_t return_address)
{
    report_counts(board, board->state.now);
    if (flow == RT_FLOW_CALL)
        call(board, return_address);
    else if (flow == PS_FLOW_RESTORE)
        ps_end_exception(board);
    else if (RT_LIKELY(returns_from_latest(board)))
        return_from(board, board->state.calls.depth);
    else
        jump(board, flow == RT_FLOW_RETURN, return_address);
    if (RT_UNLIKELY(!board->has_own_kernel) && flow != PS_FLOW_RESTORE)
        ps_follow_bios(board);
}
