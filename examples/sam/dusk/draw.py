"""Draws the level's art: tiles.png, sprites.png and level.tmx, which Tiled opens.

Usage: python3 draw.py FOLDER"""

import math
import struct
import sys
import zlib
from pathlib import Path

SIDE, ROWS, SHEET_COLUMNS = 16, 12, 12
# Red, green and blue, from 0 to 7. On the SAM, all three are odd or all are even.
COLOURS = {
    "#": "000", "n": "113", "v": "224", "p": "424", "r": "644", "s": "753", "w": "775", "d": "022",
    "g": "242", "l": "351", "e": "311", "b": "422", "o": "731", "k": "111", "m": "333", "t": "555",
}  # fmt: skip
CLEAR = "."

# A letter for each column. A thing starts at its letter, and is as wide as it is drawn.
# fmt: off
SKY = (
    "  *   M     c       *            *  c          *"
    "         c    *           *    c          *     "
)
FAR = (
    "   P                 p                          "
    "   p              P                     p       "
)
NEAR = (
    "T         f  T      f       H             A A A "
    "A            T  f                   H  f     T  "
)
GROUND = (
    "================>~~<=============>____<========="
    "========>~~<==============>____<================"
)
# fmt: on

FOX = """
................ ................ ................ ................
..........e..e.. ................ ..........e..e.. ................
..........oeeo.. ..........e..e.. ww........oeeo.. ..........e..e..
..........oooo.. ..........oeeo.. wwo.......oooo.. ..........oeeo..
ww.......ooo#oo. ..........oooo.. .ooo.....ooo#oo. ..........oooo..
wwoo.....oooooo# .........ooo#oo. .oooo....oooooo# .ww......ooo#oo.
.oooo....oowwww. wwoo.....oooooo# ..oooooooooowww. wwwo.....oooooo#
..ooooooooowww.. wwoooo...oowwww. ...eooooooowww.. .oooo....oowwww.
...eoooooooww... .ooooooooooww... ...oooooooooo... ..ooooooooowww..
...ooooooooww... ...eoooooooww... ..oooowwwwooooe. ...eoooooooww...
..oooowwwwooo... ....oooooooow... eeoo........eee# ....oooooooow...
.eoo.......ooe.. ....ooowwwoo.... #ee............. ....ooowwwoo....
ee.e......e..ee. .....ooe.eoo.... ................ ....oo.e.e.o....
#..#......#...#. ......ee.ee..... ................ ....e..e.e.e....
"""
BAT = """
#..........# ............
##..#..#..## ....#..#....
###.####.### ....####....
.####ww####. ..###ww###..
..########.. .##########.
.....##..... ###..##..###
............ ##........##
............ #..........#
"""


def noise(x, y, seed=0):
    """From 0 to 1, and the same every time."""
    return zlib.crc32(bytes([x % 256, y % 256, seed]) * 3) * 2654435761 % 2**32 / 2**32


def blend(shades, amount, x, y):
    """An ordered dither along a run of colours."""
    threshold = ((x ^ y) & 1) * 0.5 + (y & 1) * 0.25 + 0.125
    return shades[max(0, min(len(shades) - 1, int(amount * (len(shades) - 1) + threshold)))]


def tree_line(x):
    return 115 + abs(x % 8 - 4) * 2 + x // 8 % 2 * 3


def sky(x, y):
    if y >= 136:
        return "n"
    if y > tree_line(x):
        return blend("vn", (y - 116) / 18, x, y)
    return blend("nnvpprssw", y / 120, x, y)


def stars(x, y):
    is_near = abs(x - 4) + abs(y - 5) == 1
    return "w" if (x, y) in ((4, 5), (12, 12)) else "p" if is_near else CLEAR


def moon(x, y):
    if math.hypot(x - 15.5, y - 15.5) > 12 or math.hypot(x - 21, y - 12) < 10.5:
        return CLEAR
    return "s" if math.hypot(x - 21, y - 12) < 12 else "w"


def cloud(x, y):
    puffs = (10, 11, 10, 3), (22, 8, 11, 6), (35, 11, 13, 3)
    if y > 12 or all(math.hypot((x - a) / w, (y - b) / h) > 1 for a, b, w, h in puffs):
        return CLEAR
    return blend("rrsw", (y - 3) / 10, x, y)


def peak(width, height):
    def paint(x, y):
        across = x - width / 2
        top = abs(across) * height * 2 / width + 1.5 * math.sin(x * 0.7) + 2
        if y < top or y - height + 128 > tree_line(x):
            return CLEAR
        is_lit = across < 3 * math.sin(y * 0.45) + y * 0.1
        if y < height * 0.3 + 2.5 * math.sin(x * 1.3):
            return "w" if is_lit else "r"
        return blend("pv", y / height - 0.35, x, y) if is_lit else "v"

    return paint


def pine(x, y):
    across = x - 15.5
    for top, bottom, reach in (0, 17, 7), (9, 30, 10), (19, 43, 13), (30, 56, 16):
        edge = reach * (y - top) / (bottom - top)
        if top <= y < bottom - x % 3 and abs(across) < edge + noise(x, y) * 1.5:
            light = 0.3 - across / 22 + (y - top) / (bottom - top) * 0.25 + noise(x, y // 2) * 0.3
            return blend("#ddgl", light - 0.1, x, y)
    return "bbee"[x - 14] if y > 50 and 14 <= x < 18 else CLEAR


def fern(x, y):
    for lean in -1.1, -0.5, 0.1, 0.6, 1.2:
        if y > 4 + abs(lean) * 4 and abs(x - 7.5 - lean * (16 - y) ** 2 / 11) < 1.1:
            return "l" if y < 10 else "g"
    return CLEAR


def masonry(x, y, light=0.6):
    along = (x + y // 4 % 2 * 4) % SIDE
    if y % 4 == 3 or along % 8 == 7:
        return "k"
    light += noise(along // 8, y % SIDE // 4, 5) * 0.25 + (y % 4 == 0) * 0.2 - 0.15
    return blend("kmtw", light * 0.75, x, y)


def tower(x, y):
    across = x - 15.5
    if y < 24:
        tile = "e" if y % 3 == 2 else blend("obe", 0.4 + across / (y + 2), x, y)
        return tile if abs(across) < y * 0.7 else CLEAR
    for top, bottom, half, inside in (33, 43, 2.6, "s" if y > 37 else "w"), (
        62,
        80,
        5.6,
        "eb"[x % 3 > 0],
    ):
        reach = math.hypot(across, max(0, top + half - y))
        if y < bottom and reach < half + 1:
            return inside if reach < half else "#"
    return masonry(x, y, 0.55 - across / 28 - (y < 27) * 0.4) if abs(across) < 13 else CLEAR


def arch(x, y):
    reach = math.hypot(x - 15.5, max(0, 27 - y))
    if y < 4 or reach < 11:
        return CLEAR
    if y < 7:
        return "lgd"[y - 4] if noise(x % SIDE, y) < 0.75 else "t"
    if reach < 14.5 and y < 28:
        return "k" if math.atan2(27 - y, x - 15.5) * 3.2 % 1 < 0.25 else "t"
    return masonry(x, y)


def earth(x, y):
    x %= SIDE
    turf = 4 + int(noise(x, 0, 1) * 4)
    if y <= turf + 1:
        return "#" if y > turf else blend("llgd", y / turf, x, y)
    stones = (3, 3), (11, 1), (8, 9), (15, 8), (2, 13), (11, 14)
    ways = [((x - a + 8) % SIDE - 8, (y - b + 8) % SIDE - 8) for a, b in stones]
    first, second = sorted(ways, key=lambda way: math.hypot(*way))[:2]
    if math.hypot(*second) - math.hypot(*first) < 0.9:
        return "#" if y >= SIDE else "k"
    shades = ("ebbr", "eebb", "keeb")[y // SIDE]
    return blend(shades, 0.45 - sum(first) / 8, x, y)


def water(x, y):
    if y < 14:
        return "n"
    ripple = (x + int(noise(0, y, 2) * SIDE)) % SIDE
    if y % 2 == 0 and ripple < 13 - y / 4:
        return "wssrrppp"[(y - 14) * 8 // 34]
    return blend("pvvn", (y - 14) / 34, x, y)


def bank(is_left):
    def paint(x, y):
        reach = 15 - min(y, 20) / 4 + max(0, y - 24) / 6 - noise(0, y // 3, 3) * 2
        across = x if is_left else SIDE - 1 - x
        return earth(x, y) if across < reach - 1 else "#" if across < reach else water(x, y)

    return paint


def bridge(x, y):
    if y < 4:
        return "e" if x % 4 == 3 else "srbe"[y]
    is_brace = y < 14 and abs(abs(x - 7.5) - (13 - y) * 0.8) < 1
    return "b" if x == 7 and y < 24 else "e" if is_brace or (x == 8 and y < 24) else water(x, y)


# Each is its top row, its columns and rows, and its painter. What the fox can stand on comes first,
# for dusk.c knows it by its tiles' numbers.
GROUNDS = {
    "=": (9, 1, 3, earth), ">": (9, 1, 3, bank(True)), "<": (9, 1, 3, bank(False)),
    "_": (9, 1, 3, bridge), "~": (9, 1, 3, water),
}  # fmt: skip
THINGS = GROUNDS | {
    "|": (0, 1, 9, sky), "*": (0, 1, 1, stars), "M": (1, 2, 2, moon), "c": (3, 3, 1, cloud),
    "P": (5, 6, 3, peak(96, 48)), "p": (6, 4, 2, peak(64, 32)), "T": (5, 2, 4, pine),
    "f": (8, 1, 1, fern), "H": (4, 2, 5, tower), "A": (6, 2, 3, arch),
}  # fmt: skip


def write_sheet(path, tiles):
    """A tile is 16 strings of 16 letters."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    tiles = tiles + [[CLEAR * SIDE] * SIDE] * (-len(tiles) % SHEET_COLUMNS)
    letters = CLEAR + "".join(COLOURS)
    rows = [
        bytes(
            [0] + [letters.index(each) for tile in tiles[at:][:SHEET_COLUMNS] for each in tile[y]]
        )
        for at in range(0, len(tiles), SHEET_COLUMNS)
        for y in range(SIDE)
    ]
    palette = bytes(round(int(level) * 255 / 7) for level in "000" + "".join(COLOURS.values()))
    header = struct.pack(">IIBBBBB", SHEET_COLUMNS * SIDE, len(rows), 8, 3, 0, 0, 0)
    chunks = (b"IHDR", header), (b"PLTE", palette), (b"tRNS", b"\0")
    chunks += (b"IDAT", zlib.compress(b"".join(rows))), (b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks))


def cut_things():
    """The tiles, and for each thing its cells as (column, row, tile number)."""
    tiles, cells = [], {}
    for letter, (top, columns, rows, paint) in THINGS.items():
        cells[letter] = []
        for row, column in ((row, column) for row in range(rows) for column in range(columns)):
            xs, ys = (range(at * SIDE, (at + 1) * SIDE) for at in (column, row))
            tile = ["".join(paint(x, y) for x in xs) for y in ys]
            if set("".join(tile)) != {CLEAR}:
                tiles.append(tile)
                cells[letter].append((column, top + row, len(tiles)))
    return tiles, cells


def write_map(path, cells):
    width = len(GROUND)
    size = f'width="{width}" height="{ROWS}"'
    tile_size = f'tilewidth="{SIDE}" tileheight="{SIDE}"'
    text = f'<map version="1.8" orientation="orthogonal" {size} {tile_size}>\n'
    text += f'<tileset firstgid="1" name="dusk" {tile_size}><image source="tiles.png"/></tileset>\n'
    layers = {"air": "|" * width, "sky": SKY, "far": FAR, "near": NEAR, "ground": GROUND}
    for name, letters in layers.items():
        grid = [["0"] * width for _ in range(ROWS)]
        for left, letter in enumerate(letters):
            for column, row, number in cells.get(letter, ()):
                grid[row][left + column] = str(number)
        data = ",\n".join(map(",".join, grid))
        text += f'<layer name="{name}" {size}><data encoding="csv">\n{data}\n</data></layer>\n'
    path.write_text(text + "</map>\n")


def frames_of(art):
    return list(zip(*(line.split() for line in art.split("\n") if line)))


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    tiles, cells = cut_things()
    write_sheet(folder / "tiles.png", tiles)
    foxes = frames_of(FOX)
    sprites = foxes + [[row[::-1] for row in fox] for fox in foxes] + frames_of(BAT)
    padded = [[row.ljust(SIDE, CLEAR) for row in (*rows, *[""] * SIDE)][:SIDE] for rows in sprites]
    write_sheet(folder / "sprites.png", padded)
    write_map(folder / "level.tmx", cells)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
