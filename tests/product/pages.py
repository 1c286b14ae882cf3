"""Reads and rewrites the data in an HTML report, and the guest programs that its tests share."""

import base64
import itertools
import json
import re
import zlib

PART = re.compile(r'<script type="application/octet-stream">([^<]*)</script>\n')
NUMBER = re.compile(rb"[\x80-\xff]*[\x00-\x7f]")


def number_of(group):
    bits = sum((byte & 127) << 7 * i for i, byte in enumerate(group))
    return -(bits + 1) // 2 if bits % 2 else bits // 2


class Page:
    def __init__(self, path):
        text = path.read_text()
        self.code = PART.sub("", text)
        self.parts = [zlib.decompress(base64.b64decode(part)) for part in PART.findall(text)]
        self.data = json.loads(self.parts.pop())
        self.run = self.data["runs"][0] if self.data["runs"] else None

    def table(self, part):
        """Its rows."""
        numbers = [number_of(group) for group in NUMBER.findall(self.parts[part])]
        count = numbers[0]
        starts = range(1, len(numbers), count or 1)
        return list(zip(*(itertools.accumulate(numbers[at:][:count]) for at in starts)))

    def picture(self, part):
        """Three bytes a pixel."""
        packed, at, pixels = self.parts[part], 0, bytearray()
        while at < len(packed):
            given = NUMBER.match(packed, at)
            flat = NUMBER.match(packed, given.end() + number_of(given[0]))
            pixels += packed[slice(given.end(), flat.start())]
            pixels += pixels[-3:] * (number_of(flat[0]) // 3)
            at = flat.end()
        return bytes(pixels)

    def add_table(self, rows):
        numbers = [len(rows)]
        for column in zip(*rows):
            numbers += [cell - above for cell, above in zip(column, (0, *column))]
        packed = bytearray()
        for number in numbers:
            bits = -number * 2 - 1 if number < 0 else number * 2
            while bits > 127:
                packed.append(bits & 127 | 128)
                bits >>= 7
            packed.append(bits)
        self.parts.append(bytes(packed))
        return len(self.parts) - 1

    def save(self, path):
        parts = [*self.parts, json.dumps(self.data).encode()]
        texts = (base64.b64encode(zlib.compress(part)).decode() for part in parts)
        tag = '<script type="application/octet-stream">{}</script>\n'
        path.write_text(self.code + "".join(map(tag.format, texts)))

    def map_of(self, frame):
        return next(each for each in self.run["maps"] if each["frame"] == frame)

    def beam(self, beam_map, moment):
        """The line and the cycle."""
        position = (beam_map["beam"] + moment) % self.run["result"]["cycles_per_field"]
        return divmod(position, self.run["display"]["cycles_per_line"])


# Each frame runs `move` for 20 lines of VBlank and after. One in a hundred goes on to `spike`,
# which is late, and then to a store that the display swallows.
LATE_AND_LOST = """
    main::  enable 1
    1$:     halt
            call move
            call every_hundredth
            call z, spike
            jr 1$
    move::  work 20
            ret
    spike:: ld de, #200
    1$:     ld a, #28
    2$:     dec a
            jr nz, 2$
            dec e
            jr nz, 1$
    3$:     ldh a, (STAT)
            and #3
            cp #2
            jr nz, 3$
            ld a, #5
    4$:     dec a
            jr nz, 4$
            ld a, #7
            ld (0x9801), a
            ret"""

# The classic border bar: the border is white while `busy_part` runs, from line 100.
BORDER_BAR = """
main    +raster 100, ticker
        lda #0
        sta $d020
loop    +wait_for_tick
        jsr busy_part
        jmp loop
busy_part
        lda #1
        sta $d020
        +work 20
        lda #0
        sta $d020
        rts
"""
