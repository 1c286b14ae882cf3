/* late-sprite and tearing. */
#include "machines/c64/c64.h"

#include <string.h>

enum { TOP_SPRITE_Y = 30, BOTTOM_SPRITE_Y = 249 }; /* that can be seen inside the border */
enum {
    RUN_GAP_LINES = 4,  /* between writes of one run */
    LEAST_TORN = 40,    /* cells on each side of the cut: a row */
    REPEAT_FIELDS = 32, /* tears at one place that are this close together... */
    REPEATS = 4,        /* ...this many times are not a change of scene */
};

/* Sprites */

void c64_note_sprite_y(c64 *board, unsigned sprite, uint8_t y)
{
    c64_state *state = board->state;
    const c64_vic *vic = &state->vic;
    unsigned next_check = vic->line + (vic->cycle > board->timing.sprite_check + 1);
    unsigned old = vic->registers[2 * sprite + 1];
    state->rules.y_writes[sprite] += state->rules.y_writes[sprite] < UINT8_MAX;
    if (next_check - y - 1 >= VIC_SPRITE_LINES || y < TOP_SPRITE_Y || y > BOTTOM_SPRITE_Y ||
        !state->display_on || !(vic->registers[VIC_SPRITE_ENABLE] >> sprite & 1) ||
        vic->fetching >> sprite & 1)
        return;
    bool was_shown =
        vic->started[sprite] >= vic->line_start - (rt_cycle)vic->line * board->timing.cycles;
    /* A sprite that is moved once a field is lost only if it jumps over the beam. One that is used
     * again is moved more often, and from a handler. */
    bool vanishes = !was_shown && old >= next_check && old - y < VIC_SPRITE_LINES &&
                    vic->started[sprite] + 2ULL * c64_field_cycles(board) > state->now;
    bool is_reused = was_shown && state->watch.depth && state->rules.earlier_y_writes[sprite] > 1 &&
                     y >= old + VIC_SPRITE_LINES;
    rt_fault *fault = vanishes || is_reused ? rt_machine_fault(&board->machine, RT_RULE_LATE_SPRITE,
                                                               RT_ERROR, c64_instruction(board))
                                            : NULL;
    if (!fault)
        return;
    fault->cause = is_reused ? "multiplexed" : "moved";
    rt_describe_fault(fault,
                      is_reused ? "Write Y sooner: start the interrupt earlier, or write every Y "
                                  "before the other registers."
                                : "Write the sprites' positions while the beam is in the border.",
                      "Sprite %u was given Y %u on line %u, after the beam had passed that, so it "
                      "is missing from this field.",
                      sprite, y, vic->line);
}

/* The screen */

static void end_run(c64 *board)
{
    c64_rules *rules = &board->state->rules;
    c64_write_run run = rules->run;
    rules->run.cells = 0;
    if (run.with_first < LEAST_TORN || run.cells - run.with_first < LEAST_TORN)
        return;
    size_t slot = run.first % C64_REMEMBERED;
    bool is_soon =
        rules->tears[slot].location == run.first &&
        run.last - rules->tears[slot].time <= (rt_cycle)REPEAT_FIELDS * c64_field_cycles(board);
    rules->tears[slot].count = is_soon ? rules->tears[slot].count + 1 : 1;
    rules->tears[slot].location = run.first;
    rules->tears[slot].time = run.last;
    bool recurs = rules->tears[slot].count >= REPEATS;
    rt_fault *fault = rt_machine_past_fault(&board->machine, RT_RULE_TEARING,
                                            recurs ? RT_ERROR : RT_NOTE, run.first, run.cut);
    if (!fault)
        return;
    fault->cause = run.is_colour ? "colour" : "screen";
    rt_describe_fault(fault,
                      run.is_colour ? "Start just behind the beam and stay behind it, or write the "
                                      "upper and lower halves at different times."
                                    : "Draw into a second screen and switch to it with $D018, or "
                                      "stay just behind the beam.",
                      "The beam cut through %u writes to %s at row %u, so a field showed %u of "
                      "them and not the rest.",
                      run.cells, run.is_colour ? "colour RAM" : "the screen", run.row,
                      run.with_first);
}

static bool has_ended(const c64 *board)
{
    const c64_write_run *run = &board->state->rules.run;
    return run->cells &&
           board->state->now - run->last > (rt_cycle)RUN_GAP_LINES * board->timing.cycles;
}

void c64_note_screen_write(c64 *board, unsigned cell, bool is_colour)
{
    c64_state *state = board->state;
    c64_write_run *run = &state->rules.run;
    unsigned control = state->vic.registers[VIC_CONTROL_1];
    if (cell >= VIC_ROWS * VIC_COLUMNS || !(control & VIC_DISPLAY) || !state->display_on)
        return;
    if (has_ended(board))
        end_run(board);
    unsigned row = cell / VIC_COLUMNS;
    uint32_t fetch = (VIC_FIRST_BADLINE + (control & VIC_SCROLL) + 8 * row) * board->timing.cycles +
                     VIC_AT_MATRIX;
    uint32_t position = c64_position(board, state->now);
    rt_cycle frame = state->now - position + (position > fetch ? c64_field_cycles(board) : 0);
    if (!run->cells)
        *run = (c64_write_run){.first = c64_instruction(board), .first_frame = frame};
    if (frame != run->first_frame && run->with_first == run->cells) {

        run->row = row;
        run->is_colour = is_colour;
        run->cut = rt_machine_suspect(&board->machine);
    }
    run->with_first += frame == run->first_frame;
    run->cells++;
    run->last = state->now;
}

void c64_end_video_field(c64 *board)
{
    c64_rules *rules = &board->state->rules;
    memcpy(rules->earlier_y_writes, rules->y_writes, sizeof rules->y_writes);
    memset(rules->y_writes, 0, sizeof rules->y_writes);
    if (has_ended(board))
        end_run(board);
}
