"""Makes sheets and Tiled maps for `rastertime-art`, and draws them the plain way."""

import array
import itertools
import subprocess
from pathlib import Path

from harness import COMMAND
from PIL import Image

ART = Path(COMMAND).with_name("rastertime-art")
SIDE, ROWS = 16, 12
# Sixteen of the SAM's colours, from the darkest, so that each one's place is its number in mode 4.
LEVELS = "000 002 200 111 020 311 222 040 333 444 640 171 555 664 666 777".split()
SHADES = [tuple(round(int(level) * 255 / 7) for level in colour) for colour in LEVELS]
CLEAR = 16
MIRRORED, UPSIDE_DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def tile_of(colours):
    """An image whose pixels are the numbers of colours."""
    return Image.frombytes("L", (SIDE, SIDE), bytes(colours))


def in_colour(image):
    image = image.copy()
    image.putpalette([part for shade in SHADES for part in (*shade, 255)] + [0] * 4, "RGBA")
    return image.convert("RGBA")


def sheet_of(tiles, columns=4, margin=0, spacing=0):
    pitch = SIDE + spacing
    cells = columns, -(-len(tiles) // columns)
    sheet = Image.new("L", [2 * margin + count * pitch - spacing for count in cells], CLEAR)
    for i, tile in enumerate(tiles):
        sheet.paste(tile, (margin + i % columns * pitch, margin + i // columns * pitch))
    return in_colour(sheet)


def csv_layer(rows, attributes='name="ground"'):
    data = ",\n".join(",".join(map(str, row)) for row in rows)
    return f'<layer {attributes}><data encoding="csv">\n{data}\n</data></layer>'


def tile_set(attributes="", image='source="tiles.png"', first=1):
    size = f'tilewidth="{SIDE}" tileheight="{SIDE}"'
    return f'<tileset firstgid="{first}" name="set" {size} {attributes}><image {image}/></tileset>'


def tmx(rows, layers=None, sets=tile_set(), attributes=""):
    size = f'width="{len(rows[0])}" height="{len(rows)}" tilewidth="{SIDE}" tileheight="{SIDE}"'
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<map orientation="orthogonal"'
        f" {size} {attributes}>\n{sets}\n{csv_layer(rows) if layers is None else layers}\n</map>\n"
    )


def lay_over(image, tile, x, y):
    image.paste(tile, (x, y), tile.point(lambda colour: 255 * (colour != CLEAR)))


def draw_level(tiles, *layers):
    image = Image.new("L", (len(layers[0][0]) * SIDE, ROWS * SIDE))
    for rows in layers:
        for y, x in itertools.product(range(ROWS), range(len(rows[0]))):
            if rows[y][x]:
                lay_over(image, tiles[rows[y][x] - 1], x * SIDE, y * SIDE)
    return image


def sums_of(screen):
    """As kit/scroll.c adds up a screen."""
    packed = Image.frombytes("P", screen.size, screen.tobytes()).tobytes("raw", "P;4")
    words = array.array("H", packed)
    return sum(words) % 65536, sum(itertools.accumulate(words)) % 65536


def run_art(folder, *words):
    return subprocess.run([ART, *map(str, words)], cwd=folder, capture_output=True, text=True)
