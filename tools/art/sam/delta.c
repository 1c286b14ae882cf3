/* Compiles the change from one tile to another into the quickest code that a beam search finds.
 *
 * Only the bytes that differ need be written. Rows are taken every other one, down and then back
 * up, since `inc h` moves by two. Within a row the search picks between pushes and stores, and what
 * BC and DE hold. A is a copy of L at some known place, so any move along a row is an `add`. */
#include "sam/level.h"
#include "sam/z80.h"

#include <stdlib.h>
#include <string.h>

/* Times are between the border's and the picture's, where a bus cycle takes 4 or 8 T-states. A long
 * first cycle costs another 4 in the border alone. */
enum { BUS_CYCLE = 7, LONG_CYCLE = 10 };
enum { BEAM = 32, MOST_CHANGES = TILE_SIDE * TILE_BYTES, REGISTERS = 4, UNKNOWN = -1 };
enum { LONGEST_STEP = 20, ROW_ORDERS = 4 };

/* All that later code depends on. A place is in bytes from the tile's top left. */
typedef struct state {
    int16_t values[REGISTERS];
    int16_t hl, sp, a;
    uint16_t left; /* a bit for each byte of this row that is still to write */
} state;

typedef struct step {
    state now;
    unsigned cost;
    int16_t entry;
    uint8_t size, code[LONGEST_STEP];
    const struct step *before;
} step;

/* The best ways found to have written some number of the bytes. */
typedef struct rank {
    step steps[BEAM];
    unsigned count, worst;
} rank;

struct sam_search {
    const sam_picture *to;
    unsigned changes[TILE_SIDE];
    uint8_t row_after[MOST_CHANGES + 1]; /* so many bytes */
    uint8_t last_use[UINT8_MAX + 1];     /* of a value: the bytes written by the end of that row */
    rank ranks[MOST_CHANGES + 1];
};

sam_search *sam_new_search(rt_heap *heap)
{
    return RT_NEW(heap, sam_search, 1);
}

static void emit(step *next, unsigned byte, unsigned cost)
{
    next->code[next->size++] = (uint8_t)byte;
    next->cost += cost;
}

static void emit_two(step *next, unsigned first, unsigned second)
{
    emit(next, first, BUS_CYCLE);
    emit(next, second, BUS_CYCLE);
}

static void move_l(step *next, int to)
{
    state *now = &next->now;
    int by = to - (uint8_t)now->hl;
    if (by && to == now->a) {
        emit(next, ld_register(REG_L, REG_A), BUS_CYCLE);
    } else if (abs(by) < 3) {
        for (int i = 0; i < abs(by); i++)
            emit(next, by > 0 ? INC_L : DEC_L, BUS_CYCLE);
    } else if (abs(to - now->a) == 1) {
        emit_two(next, ld_register(REG_L, REG_A), to > now->a ? INC_L : DEC_L);
    } else if (abs(by) == ROW_BYTES) {
        emit_two(next, PREFIX_BITS, by > 0 ? SET_7_L : RES_7_L);
    } else {
        emit_two(next, ADD_A, (unsigned)(to - now->a));
        emit(next, ld_register(REG_L, REG_A), BUS_CYCLE);
        now->a = (int16_t)to;
    }
}

static void move_hl(step *next, int place)
{
    state *now = &next->now;
    if (now->hl == UNKNOWN) {
        now->hl = next->entry = (int16_t)place;
        now->a = (uint8_t)place;
    }
    int by = (place >> 8) - (now->hl >> 8);
    for (int i = 0; i < abs(by); i++)
        emit(next, by > 0 ? INC_H : DEC_H, BUS_CYCLE);
    move_l(next, (uint8_t)place);
    now->hl = (int16_t)place;
}

static int holder_of(const state *now, int value)
{
    for (int i = 0; i < REGISTERS; i++)
        if (now->values[i] == value)
            return i;
    return UNKNOWN;
}

static void load(step *next, unsigned to, uint8_t value)
{
    int from = holder_of(&next->now, value);
    if (next->now.values[to] == value)
        return;
    if (from == UNKNOWN)
        emit_two(next, ld_number(to), value);
    else
        emit(next, ld_register(to, (unsigned)from), BUS_CYCLE);
    next->now.values[to] = value;
}

/* `bytes` are in the order of memory. */
static void load_pair(step *next, unsigned high, const uint8_t *bytes)
{
    unsigned size = next->size;
    bool is_low_first = next->now.values[high] == bytes[0];
    load(next, high + is_low_first, bytes[!is_low_first]);
    load(next, high + !is_low_first, bytes[is_low_first]);
    if (next->size - size <= 3)
        return;
    next->cost -= (next->size - size) * BUS_CYCLE;
    next->size = (uint8_t)size;
    emit(next, for_pair(LD_BC, high), BUS_CYCLE);
    emit_two(next, bytes[0], bytes[1]);
}

/* Keeps a step that has written the bytes of `written`, if it is among the best. */
static void offer(sam_search *search, unsigned done, step *next, unsigned written)
{
    state *now = &next->now;
    for (unsigned bits = now->left & written; bits; bits &= bits - 1)
        done++;
    rank *peers = &search->ranks[done];
    if (peers->count == BEAM && next->cost >= peers->steps[peers->worst].cost)
        return;
    if (!(now->left &= (uint16_t)~written)) {
        now->left = (uint16_t)search->changes[search->row_after[done]];
        now->sp = UNKNOWN;
    }
    for (unsigned i = 0; i < REGISTERS; i++)
        if (now->values[i] != UNKNOWN && search->last_use[now->values[i]] <= done)
            now->values[i] = UNKNOWN;
    unsigned at = 0;
    while (at < peers->count && memcmp(&peers->steps[at].now, now, sizeof *now) != 0)
        at++;
    if (at < peers->count && peers->steps[at].cost <= next->cost)
        return;
    peers->count += at == peers->count && at < BEAM;
    peers->steps[at < BEAM ? at : peers->worst] = *next;
    for (unsigned i = 0; i < peers->count; i++)
        if (peers->steps[i].cost > peers->steps[peers->worst].cost)
            peers->worst = i;
}

static void try_stores(sam_search *search, unsigned done, step start, unsigned x)
{
    unsigned y = search->row_after[done];
    uint8_t value = search->to->bytes[y][x];
    int holder = holder_of(&start.now, value);
    move_hl(&start, (int)(y * ROW_BYTES + x));
    start.cost += BUS_CYCLE;
    for (unsigned i = 0; i < REGISTERS; i++) {
        if (holder != UNKNOWN && i != (unsigned)holder)
            continue;
        step next = start;
        load(&next, i, value);
        emit(&next, ld_register(AT_HL, i), BUS_CYCLE);
        offer(search, done, &next, 1U << x);
    }
    if (holder == UNKNOWN) {
        emit_two(&start, ld_number(AT_HL), value);
        offer(search, done, &start, 1U << x);
    }
}

/* Of the bytes at `x` and after it. */
static void try_pushes(sam_search *search, unsigned done, step start, unsigned x)
{
    unsigned y = search->row_after[done];
    int top = (int)(y * ROW_BYTES + x + 2);
    if (start.now.sp < top || start.now.sp > top + 2) {
        move_hl(&start, top);
        emit(&start, LD_SP_HL, LONG_CYCLE);
        start.now.sp = (int16_t)top;
    }
    for (; start.now.sp > top; start.now.sp--)
        emit(&start, DEC_SP, LONG_CYCLE);
    start.now.sp -= 2;
    for (unsigned high = REG_B; high <= REG_D; high += 2) {
        step next = start;
        load_pair(&next, high, &search->to->bytes[y][x]);
        emit(&next, for_pair(PUSH_BC, high), LONG_CYCLE + 2 * BUS_CYCLE);
        offer(search, done, &next, 3U << x);
    }
}

static void try_steps(sam_search *search, unsigned done, const step *last)
{
    step start = {.now = last->now, .cost = last->cost, .entry = last->entry, .before = last};
    unsigned leftmost = rt_lowest_bit(start.now.left);
    unsigned rightmost = TILE_BYTES - 1;
    while (!(start.now.left >> rightmost & 1))
        rightmost--;
    if (rightmost > 0)
        try_pushes(search, done, start, rightmost - 1);
    if (rightmost < TILE_BYTES - 1)
        try_pushes(search, done, start, rightmost);
    try_stores(search, done, start, rightmost);
    if (leftmost != rightmost)
        try_stores(search, done, start, leftmost);
}

/* The order's two bits say which rows come first, and whether it starts at the bottom. */
static const step *search_in_order(sam_search *search, unsigned order)
{
    enum { HALF = TILE_SIDE / 2 };
    unsigned total = 0;
    memset(search->last_use, 0, sizeof search->last_use);
    for (unsigned i = 0; i < TILE_SIDE; i++) {
        unsigned pair = i < HALF ? i : TILE_SIDE - 1 - i;
        unsigned y = (order & 1 ? HALF - 1 - pair : pair) * 2 + ((i / HALF) ^ order >> 1);
        for (unsigned bits = search->changes[y]; bits; bits &= bits - 1)
            search->row_after[total++] = (uint8_t)y;
        for (unsigned x = 0; x < TILE_BYTES && search->changes[y]; x++)
            search->last_use[search->to->bytes[y][x]] = (uint8_t)total;
    }
    for (unsigned done = 0; done <= total; done++)
        search->ranks[done].count = search->ranks[done].worst = 0;
    state first = {{UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
                   UNKNOWN,
                   UNKNOWN,
                   UNKNOWN,
                   (uint16_t)search->changes[search->row_after[0]]};
    search->ranks[0].steps[search->ranks[0].count++] = (step){.now = first};
    for (unsigned done = 0; done < total; done++)
        for (unsigned i = 0; i < search->ranks[done].count; i++)
            try_steps(search, done, &search->ranks[done].steps[i]);
    const rank *ends = &search->ranks[total];
    const step *best = ends->steps;
    for (unsigned i = 0; i < ends->count; i++)
        best = ends->steps[i].cost < best->cost ? &ends->steps[i] : best;
    return best;
}

static void collect(const step *last, sam_code *code)
{
    if (last->before)
        collect(last->before, code);
    memcpy(code->bytes + code->size, last->code, last->size);
    code->size += last->size;
}

void sam_compile_delta(sam_search *search, const sam_picture *from, const sam_picture *to,
                       sam_delta *delta)
{
    search->to = to;
    memset(search->changes, 0, sizeof search->changes);
    for (unsigned y = 0; y < TILE_SIDE; y++)
        for (unsigned x = 0; x < TILE_BYTES; x++)
            search->changes[y] |= (unsigned)(from->bytes[y][x] != to->bytes[y][x]) << x;
    unsigned least = UINT32_MAX;
    for (unsigned order = 0; order < ROW_ORDERS; order++) {
        const step *best = search_in_order(search, order);
        if (best->cost >= least)
            continue;
        least = best->cost;
        *delta = (sam_delta){.entry = (unsigned)best->entry, .last_a = (uint8_t)best->now.a};
        collect(best, &delta->code);
    }
    delta->code.bytes[delta->code.size++] = PREFIX_IX;
    delta->code.bytes[delta->code.size++] = JP_INDEX;
}
