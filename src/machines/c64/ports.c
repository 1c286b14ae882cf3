/* What is wired to the CIAs' ports: the keyboard, the joysticks, the VIC's bank and the serial bus.
 */
#include "machines/c64/c64.h"

enum { JOYSTICK_BITS = 5, FIRST_KEY = 2 * JOYSTICK_BITS, RESTORE = FIRST_KEY + 64, FIRE = 0x10 };
enum { BANK_BITS = 3 };

/* The joystick in port 2 and the one in port 1, then the keys: a row of eight for each line of
 * port A, in the order of port B's lines. */
/* clang-format off */
const char *const c64_button_names[] = {
    "up", "down", "left", "right", "fire", "p2-up", "p2-down", "p2-left", "p2-right", "p2-fire",
    "delete", "return", "cursor-right", "f7", "f1", "f3", "f5", "cursor-down",
    "3", "w", "a", "4", "z", "s", "e", "left-shift",
    "5", "r", "d", "6", "c", "f", "t", "x",
    "7", "y", "g", "8", "b", "h", "u", "v",
    "9", "i", "j", "0", "m", "k", "o", "n",
    "plus", "p", "l", "minus", "period", "colon", "at", "comma",
    "pound", "asterisk", "semicolon", "home", "right-shift", "equals", "up-arrow", "slash",
    "1", "left-arrow", "control", "2", "space", "commodore", "q", "run-stop",
    "restore", NULL};
/* clang-format on */

/* A key joins two lines, and a line that is low pulls the other with it. But one key is too weak
 * for a line that port B is driving high; it takes two. */
static uint8_t read_keyboard(const c64_state *state, unsigned port)
{
    const uint64_t *words = state->buttons.words;
    uint64_t keys = words[0] >> FIRST_KEY | words[1] << (64 - FIRST_KEY);
    unsigned rows = (uint8_t)~cia_output(&state->cias[0], CIA_PORT_A) | (words[0] & 0x1F);
    unsigned columns =
        (uint8_t)~cia_output(&state->cias[0], CIA_PORT_B) | (words[0] >> JOYSTICK_BITS & 0x1F);
    const uint8_t *ports = state->cias[0].ports;
    unsigned driven_high = ports[CIA_PORT_B] & ports[CIA_DIRECTION_B];
    for (unsigned before = ~0U; keys && before != (rows << 8 | columns);) {
        before = rows << 8 | columns;
        for (unsigned row = 0, weak = driven_high; row < 8; row++) {
            unsigned joined = keys >> 8 * row & 0xFF;
            rows |= joined & columns ? 1U << row : 0;
            unsigned pulled = rows >> row & 1 ? joined : 0;
            columns |= pulled & ~weak;
            weak &= ~pulled;
        }
    }
    return (uint8_t) ~(port == CIA_PORT_A ? rows : columns);
}

uint8_t c64_read_port(const c64 *board, unsigned chip, unsigned port)
{
    if (!chip)
        return read_keyboard(board->state, port);
    unsigned pins = cia_output(&board->state->cias[1], port);
    return (uint8_t)(port == CIA_PORT_A ? pins & c64_wire_levels(board) : pins);
}

void c64_on_port_write(c64 *board, unsigned chip)
{
    if (!chip) {
        vic_set_pen(board, !(read_keyboard(board->state, CIA_PORT_B) & FIRE));
        return;
    }
    c64_run_wire(board, false);
    vic_set_bank(board,
                 (uint16_t)((~cia_output(&board->state->cias[1], CIA_PORT_A) & BANK_BITS) << 14));
}

static bool holds_restore(rt_buttons buttons)
{
    return buttons.words[RESTORE / 64] >> RESTORE % 64 & 1;
}

void c64_set_buttons(c64 *board, rt_buttons buttons)
{
    c64_state *state = board->state;
    if (holds_restore(buttons) && !holds_restore(state->buttons)) {
        c64_sync_cia(board, 1, state->now);
        if (!c64_is_held_low(state->cias[1].line) && state->nmi_since == RT_NEVER) {
            state->nmi_since = state->now;
            state->nmi_source = C64_NMI_RESTORE;
        }
    }
    state->buttons = buttons;
    c64_on_port_write(board, 0);
}
