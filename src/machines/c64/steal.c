/* The cycles that the VIC-II takes from the processor. It pulls BA low three cycles ahead, and the
 * processor stops at its first read after that. */
#include "machines/c64/c64.h"

/* The cycles in which these sprites hold BA low, from the first sprite's first. */
static inline unsigned held_by(unsigned sprites)
{
    sprites = (sprites | sprites << 4) & 0x0F0F;
    sprites = (sprites | sprites << 2) & 0x3333;
    sprites = (sprites | sprites << 1) & 0x5555;
    sprites *= 3;
    return sprites | sprites << 2 | sprites << 3;
}

/* The same, from the cycle that the chip has reached. */
static inline unsigned sprite_hold(const c64 *board)
{
    const c64_vic *vic = &board->state->vic;
    unsigned cycle = vic->cycle - 1;
    unsigned check = board->timing.sprite_check;
    unsigned since = cycle >= check ? cycle - check : cycle + board->timing.cycles - check;
    return since < VIC_SPRITE_CYCLES ? held_by(vic->fetching) >> since : 0;
}

/* Cycles from the start of this line to the next badline's hold, or sooner. */
static inline unsigned badline_ahead(const c64 *board)
{
    const c64_vic *vic = &board->state->vic;
    unsigned control = vic->registers[VIC_CONTROL_1];
    unsigned line = vic->line + (vic->cycle >= VIC_AT_BADLINE_END);
    if (line <= VIC_FIRST_BADLINE + 1 && (vic->badlines_on || control & VIC_DISPLAY))
        line = RT_MAX(line, VIC_FIRST_BADLINE);
    else if (!vic->badlines_on)
        line = VIC_LAST_BADLINE + 1;
    line += (control - line) & VIC_SCROLL;
    if (line > VIC_LAST_BADLINE)
        line = board->timing.lines + VIC_FIRST_BADLINE + (control & VIC_SCROLL);
    return (line - vic->line) * board->timing.cycles + VIC_AT_BADLINE_HOLD;
}

/* The same for sprites. One that is about to end is counted as if it went on. */
static inline unsigned sprites_ahead(const c64 *board)
{
    const c64_vic *vic = &board->state->vic;
    unsigned check = board->timing.sprite_check;
    unsigned enabled = vic->registers[VIC_SPRITE_ENABLE];
    unsigned hold = sprite_hold(board) >> 1;
    if (vic->cycle == check + 1 && vic->starts[vic->line & 0xFF] & enabled & ~vic->fetching)
        return vic->cycle;
    if (hold)
        return vic->cycle + rt_lowest_bit(hold);
    unsigned ahead = vic->cycle > check;
    unsigned line = vic->line + ahead == board->timing.lines ? 0 : vic->line + ahead;
    unsigned sprites = vic->fetching | (vic->starts[line & 0xFF] & enabled);
    if (sprites)
        return ahead * board->timing.cycles + check + 2 * rt_lowest_bit(sprites);
    unsigned lines = enabled ? board->timing.lines - line : board->timing.lines;
    for (; enabled; enabled &= enabled - 1)
        lines = RT_MIN(lines, (uint8_t)(vic->registers[2 * rt_lowest_bit(enabled) + 1] - line));
    return (ahead + lines) * board->timing.cycles + check;
}

void vic_foresee_steal(c64 *board)
{
    c64_state *state = board->state;
    unsigned badline = badline_ahead(board);
    unsigned sprites = sprites_ahead(board);
    state->steal = state->vic.line_start + RT_MAX(RT_MIN(badline, sprites), state->vic.cycle);
    board->deadline = RT_MIN(board->deadline, state->steal - M6502_LONGEST_CYCLES);
}

bool vic_hold_processor(c64 *board)
{
    c64_state *state = board->state;
    const c64_vic *vic = &state->vic;
    rt_cycle start = state->now;
    rt_spin_spoil(&board->spin);
    for (;;) {
        vic_run(board, state->now);
        bool by_badline =
            vic->is_bad && vic->cycle > VIC_AT_BADLINE_HOLD && vic->cycle <= VIC_AT_BADLINE_END;
        unsigned cycles =
            by_badline ? VIC_AT_BADLINE_END + 1 - vic->cycle : rt_lowest_bit(~sprite_hold(board));
        if (!cycles)
            break;
        rt_emit(board->machine.observer,
                (rt_event){.kind = RT_EVENT_STOLEN,
                           .cycle = c64_time(board),
                           .value = cycles,
                           .detail = by_badline ? C64_THIEF_BADLINES : C64_THIEF_SPRITES});
        state->stolen_until = state->now += cycles;
    }
    vic_foresee_steal(board);
    return state->now != start;
}
