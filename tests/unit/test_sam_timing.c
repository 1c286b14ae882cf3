/* The SAM's contention and interrupts, to the T-state. The fills were timed by SimCoupe 1.2.16, and
 * the entries counted on a real machine, for the sam-users list. */
#include "unit.h"

#include "machines/marks.h"
#include "machines/sam/sam.h"

#include <string.h>

enum { START = 0x8000, SCREEN_BYTES = 24576 };

extern const rt_machine_type sam_machine_type;

typedef struct piece {
    const char *bytes;
    size_t size, repeats;
} piece;

#define PIECE(bytes, repeats)                                                                      \
    {                                                                                              \
        bytes, sizeof(bytes) - 1, repeats                                                          \
    }

/* Interrupts are off, and the screen is at address 0. */
static sam *start(rt_heap *heap, const piece *pieces, size_t count)
{
    rt_media media = {.is_raw = true,
                      .load_address = START,
                      .program = {"test", RT_NEW(heap, uint8_t, START), 0}};
    for (const piece *each = pieces; each < pieces + count; each++)
        for (size_t i = 0; i < each->repeats; i++, media.program.size += each->size)
            memcpy(media.program.bytes + media.program.size, each->bytes, each->size);
    rt_error error;
    sam *board = (sam *)sam_machine_type.create(heap, &media, NULL, &error);
    assert_non_null(board);
    board->machine.observer = rt_new_observer(heap, board->machine.location_count);
    board->state->lmpr = 0x24;
    board->state->vmpr = 0x64;
    board->state->cpu.sp = SCREEN_BYTES;
    board->state->rest.iff1 = false;
    return board;
}

static rt_cycle time_to_halt(piece fill, uint8_t border, uint32_t t)
{
    rt_heap *heap = rt_heap_new();
    const piece pieces[] = {fill, PIECE("\x76", 1)};
    sam *board = start(heap, pieces, RT_COUNT(pieces));
    sam_state *state = board->state;
    state->border = border;
    state->t = state->unhindered = t;
    sam_machine_type.restored(&board->machine);
    rt_cycle began = sam_time(board);
    while (sam_memory_byte(board, state->cpu.pc) != Z80_HALT) {
        sam_step_carefully(board);
        if (state->t >= SAM_FIELD_CYCLES)
            sam_end_field(board);
    }
    rt_cycle cycles = sam_time(board) - began;
    rt_heap_free(heap);
    return cycles;
}

TEST(fills_take_their_time)
{
    static const struct {
        piece fill;
        uint8_t border;
        rt_cycle cycles[4];
    } cases[] = {
        {PIECE("\xD5", 12288), 0, {229380, 229376, 229380, 229376}},
        {PIECE("\xD5", 12288), SAM_SCREEN_IS_OFF, {196608, 196608, 196608, 196608}},
        {PIECE("\x11\xD2\x04\xD5", 6144), 0, {209160, 209152, 209144, 209136}},
        {PIECE("\x01\x00\x60\xED\xB0", 1), 0, {707330, 707334, 707330, 707330}},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++)
        for (uint32_t k = 0; k < 4; k++)
            assert_int_equal(time_to_halt(cases[i].fill, cases[i].border, 22 + 8 * k),
                             cases[i].cycles[k]);
}

TEST(short_handlers_are_entered_again)
{
    static const struct {
        piece handler;
        unsigned entries;
    } cases[] = {
        {PIECE("\xED\xA2\xED\xA2\xED\xA2\xFB\xC9", 1), 2},
        {PIECE("\xED\xA2\xED\xA2\xFB\xC9", 1), 2},
        {PIECE("\xED\xA2\xFB\xC9", 1), 3},
        {PIECE("\x2C\x00\x00\x00\xFB\xC9", 1), 3},
        {PIECE("\x2C\x00\x00\xFB\xC9", 1), 3},
        {PIECE("\x2C\x00\xFB\xC9", 1), 4},
        {PIECE("\x2C\xFB\xC9", 1), 4},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        rt_heap *heap = rt_heap_new();
        sam *board = start(heap, &(piece)PIECE("\xFB\x76\x18\xFD", 1), 1);
        board->state->cpu.bc = SAM_STATUS;
        board->state->cpu.hl = 0xC000;
        sam_machine_type.restored(&board->machine);
        memcpy(&board->state->memory[sam_location(board, Z80_VECTOR)], cases[i].handler.bytes,
               cases[i].handler.size);
        assert_null(sam_run_field(board));
        assert_null(sam_run_field(board));
        assert_int_equal(board->state->rules.pulse.entries, cases[i].entries);
        rt_heap_free(heap);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(fills_take_their_time),
                                       cmocka_unit_test(short_handlers_are_entered_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
