/* The keyboard's matrix. A joystick is wired across five of its number keys. */
#include "machines/sam/sam.h"

enum { JOYSTICK_KEYS = 10 };

/* The two joysticks, then a row of eight keys for each of A15 down to A8, and the row that answers
 * when none of those is low. */
/* clang-format off */
const char *const sam_button_names[] = {
    "up", "down", "left", "right", "fire", "p2-up", "p2-down", "p2-left", "p2-right", "p2-fire",
    "space", "symbol", "m", "n", "b", "comma", "period", "inv",
    "return", "l", "k", "j", "h", "semicolon", "colon", "edit",
    "p", "o", "i", "u", "y", "equals", "quotes", "f0",
    "0", "9", "8", "7", "6", "minus", "plus", "delete",
    "1", "2", "3", "4", "5", "escape", "tab", "caps",
    "q", "w", "e", "r", "t", "f7", "f8", "f9",
    "a", "s", "d", "f", "g", "f4", "f5", "f6",
    "shift", "z", "x", "c", "v", "f1", "f2", "f3",
    "control", "cursor-up", "cursor-down", "cursor-left", "cursor-right", NULL};
/* clang-format on */

uint8_t sam_read_keys(rt_buttons buttons, uint8_t lines)
{
    /* As row times eight and column: 9 8 6 7 0, and 4 3 1 2 5. */
    static const uint8_t wired_to[JOYSTICK_KEYS] = {25, 26, 28, 27, 24, 35, 34, 32, 33, 36};
    uint64_t keys = buttons.words[0] >> JOYSTICK_KEYS | buttons.words[1] << (64 - JOYSTICK_KEYS);
    if (lines == 0xFF)
        return (uint8_t) ~(buttons.words[1] >> JOYSTICK_KEYS);
    for (uint32_t held = buttons.words[0] & ((1U << JOYSTICK_KEYS) - 1); held; held &= held - 1)
        keys |= 1ULL << wired_to[rt_lowest_bit(held)];
    unsigned down = 0;
    for (unsigned rows = (uint8_t)~lines; keys; rows <<= 1, keys >>= 8)
        down |= rows & 0x80 ? keys & 0xFF : 0;
    return (uint8_t)~down;
}
