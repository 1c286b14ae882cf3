/* late-sprite and tearing. */
#include "machines/c64/c64.h"

#include <string.h>

enum { TOP_SPRITE_Y = 30, BOTTOM_SPRITE_Y = 249 }; /* that can be seen inside the border */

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

static const rt_surface surfaces[] = {
    {"screen", "the screen",
     "Draw into a second screen and switch to it with $D018, or stay just behind the beam.",
     VIC_COLUMNS},
    {"colour", "colour RAM",
     "Start just behind the beam and stay behind it, or write the upper and lower halves at "
     "different times.",
     VIC_COLUMNS},
};

void c64_note_screen_write(c64 *board, unsigned cell, bool is_colour)
{
    c64_state *state = board->state;
    unsigned control = state->vic.registers[VIC_CONTROL_1];
    if (cell >= VIC_ROWS * VIC_COLUMNS || !(control & VIC_DISPLAY) || !state->display_on)
        return;
    unsigned row = cell / VIC_COLUMNS;
    uint32_t fetch = (VIC_FIRST_BADLINE + (control & VIC_SCROLL) + 8 * row) * board->timing.cycles +
                     VIC_AT_MATRIX;
    uint32_t position = c64_position(board, state->now);
    rt_cycle frame = state->now - position + (position > fetch ? c64_field_cycles(board) : 0);
    rt_note_screen_write(&board->machine, &state->rules.tearing, surfaces,
                         &(rt_screen_write){c64_instruction(board), frame, row, is_colour, true});
}

void c64_end_video_field(c64 *board)
{
    c64_rules *rules = &board->state->rules;
    memcpy(rules->earlier_y_writes, rules->y_writes, sizeof rules->y_writes);
    memset(rules->y_writes, 0, sizeof rules->y_writes);
    rt_check_tearing(&board->machine, &rules->tearing, surfaces);
}
