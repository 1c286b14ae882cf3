"""Draws a lit ball, as a TIM of sixteen colours. Usage: draw.py FILE"""

import math
import struct
import sys

SIDE = 32
LIGHT = -0.45, -0.55, 0.70
TIM_MARK, FOUR_BITS_WITH_PALETTE = 0x10, 8
# Places in VRAM, to the right of the screen's buffers.
PIXELS_AT, PALETTE_AT = (320, 0), (320, 256)


def colour(shade):
    """From dark red, through orange, to nearly white. A colour of 0 is clear."""
    red, green, blue = min(31, 8 + 2 * shade), 2 * shade - 1, max(2, 4 * shade - 36)
    return red | green << 5 | blue << 10 if shade else 0


def shade_at(column, row):
    x, y = ((2 * place + 1) / SIDE - 1 for place in (column, row))
    if x * x + y * y > 1:
        return 0
    normal = x, y, math.sqrt(1 - x * x - y * y)
    lit = max(0, sum(a * b for a, b in zip(normal, LIGHT)))
    return 1 + round(14 * lit * lit)


def block(place, rows, data):
    return struct.pack("<I4H", 12 + len(data), *place, len(data) // 2 // rows, rows) + data


shades = [shade_at(column, row) for row in range(SIDE) for column in range(SIDE)]
pixels = bytes(left | right << 4 for left, right in zip(shades[::2], shades[1::2]))
with open(sys.argv[1], "wb") as file:
    file.write(struct.pack("<2I", TIM_MARK, FOUR_BITS_WITH_PALETTE))
    file.write(block(PALETTE_AT, 1, struct.pack("<16H", *map(colour, range(16)))))
    file.write(block(PIXELS_AT, SIDE, pixels))
