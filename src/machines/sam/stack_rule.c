/* stack-corruption. What an interrupt leaves below a stack pointer that is away from the program's
 * stack is watched until it is written over, which is harmless, or read or shown, which is not. */
#include "machines/sam/sam.h"

#include <string.h>

enum { STACK_REACH = 48 }; /* a pointer this near the last call's is on the program's stack */

void sam_filter_suspects(sam *board)
{
    memcpy(board->filter, board->machine.traps.low_bytes, sizeof board->filter);
    for (unsigned i = 0; i < SAM_SUSPECTS; i++) {
        const sam_push *push = &board->state->rules.suspects[i];
        for (uint32_t left = push->damaged; left; left &= left - 1)
            board->filter[push->locations[rt_lowest_bit(left)] % SAM_FILTER_BYTES] = true;
    }
}

/* Where among a suspect's damaged bytes a location is, or -1. */
static int damage_at(const sam_push *push, rt_location location)
{
    unsigned index = (push->locations[0] - location) % SAM_PAGE_BYTES;
    return index < SAM_PUSH_REACH && push->damaged >> index & 1 &&
                   push->locations[index] == location
               ? (int)index
               : -1;
}

/* What the program last put there, though an earlier interrupt has pushed over it. */
static uint8_t own_byte(const sam *board, rt_location location)
{
    for (unsigned i = 0; i < SAM_SUSPECTS && board->filter[location % SAM_FILTER_BYTES]; i++) {
        const sam_push *push = &board->state->rules.suspects[i];
        int index = damage_at(push, location);
        if (index >= 0)
            return push->before[index];
    }
    return board->state->memory[location];
}

bool sam_note_push(sam *board)
{
    sam_state *state = board->state;
    sam_rules *rules = &state->rules;
    sam_push *push = &rules->push;
    uint16_t stack = state->cpu.sp;
    if (rules->push_depth && rules->push_depth <= state->watch.depth && stack < push->stack)
        return false;
    rules->push_depth = 0;
    if ((uint16_t)(stack - rules->call_stack + STACK_REACH) < 2 * STACK_REACH)
        return false;
    for (unsigned i = 0; i < SAM_PUSH_REACH; i++) {
        push->locations[i] = sam_location(board, (uint16_t)(stack - 1 - i));
        push->before[i] = own_byte(board, push->locations[i]);
    }
    push->stack = stack;
    push->interrupted = state->cpu.pc;
    push->borrowed_by = rules->stack_set_by;
    push->moment = rt_machine_suspect(&board->machine);
    return true;
}

/* What the handler has pushed lies straight below the return address. A change further down, past
 * a word that is as it was, is to a variable. */
void sam_end_push(sam *board)
{
    enum { GAP_BYTES = 4 };
    sam_rules *rules = &board->state->rules;
    sam_push *push = &rules->push;
    rules->push_depth = 0;
    push->damaged = 0;
    push->time = sam_time(board);
    for (unsigned i = 0, same = 0; i < SAM_PUSH_REACH && same < GAP_BYTES; i++) {
        bool differs = board->state->memory[push->locations[i]] != push->before[i];
        same = differs ? 0 : same + 1;
        push->damaged |= (uint32_t)differs << i;
    }
    if (!push->damaged)
        return;
    rules->suspects[rules->next_suspect++ % SAM_SUSPECTS] = *push;
    sam_filter_suspects(board);
}

static void report(sam *board, sam_push *push, const char *cause, const char *consequence)
{
    unsigned count = 0;
    unsigned lowest = 0;
    for (uint32_t left = push->damaged; left; left &= left - 1, count++)
        lowest = rt_lowest_bit(left);
    push->damaged = 0;
    sam_filter_suspects(board);
    rt_fault *fault = rt_machine_past_fault(sam_settle(board), RT_RULE_STACK_CORRUPTION, RT_ERROR,
                                            push->borrowed_by, push->moment);
    if (!fault)
        return;
    fault->cause = cause;
    rt_describe_fault(fault,
                      "Disable interrupts while SP points at data, or copy without it; a handler's "
                      "own stack is too late for the return address.",
                      "An interrupt at $%04X pushed through the stack pointer that this set, and "
                      "changed %u byte%s from $%04X in page %u; %s.",
                      push->interrupted, count, count == 1 ? "" : "s",
                      (uint16_t)(push->stack - 1 - lowest),
                      push->locations[lowest] / SAM_PAGE_BYTES, consequence);
}

/* Whether the beam has fetched a location since the handler returned. */
static bool was_shown(const sam *board, const sam_push *push, rt_location location)
{
    if (sam_row_of(board, location) < 0)
        return false;
    rt_cycle shown = board->state->field_start + sam_shown_at(board, location);
    return shown > push->time && shown < sam_time(board);
}

static void report_shown(sam *board, sam_push *push, rt_location location)
{
    char text[64];
    snprintf(text, sizeof text, "row %d of the screen showed it in field %u",
             sam_row_of(board, location), board->state->field);
    report(board, push, "screen", text);
}

void sam_check_access(sam *board, rt_location location, bool is_write)
{
    for (sam_push *push = board->state->rules.suspects;
         push < board->state->rules.suspects + SAM_SUSPECTS; push++) {
        int index = damage_at(push, location);
        if (index < 0)
            continue;
        if (!is_write && index < 2 &&
            sam_decode(board, board->instruction).flow == RT_FLOW_RETURN) {
            /* It is a return address still. */
            push->damaged = 0;
            sam_filter_suspects(board);
        } else if (!is_write) {
            char text[64];
            snprintf(text, sizeof text, "the code at $%04X read it in field %u", board->instruction,
                     board->state->field);
            report(board, push, "data", text);
        } else if (was_shown(board, push, location)) {
            report_shown(board, push, location);
        } else if (!(push->damaged &= ~(1U << index))) {
            sam_filter_suspects(board);
        }
        rt_spin_spoil(&board->spin);
    }
}

void sam_check_pushes_shown(sam *board)
{
    for (sam_push *push = board->state->rules.suspects;
         push < board->state->rules.suspects + SAM_SUSPECTS; push++)
        for (uint32_t left = push->damaged; left && push->damaged; left &= left - 1)
            if (was_shown(board, push, push->locations[rt_lowest_bit(left)]))
                report_shown(board, push, push->locations[rt_lowest_bit(left)]);
}
