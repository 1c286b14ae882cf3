"""`rastertime-art sam-level`: Tiled's formats give one level, and bad art is named."""

import base64
import gzip
import json
import struct
import zlib

from art_harness import (
    CLEAR, DIAGONAL, MIRRORED, ROWS, SHADES, UPSIDE_DOWN, csv_layer, lay_over, run_art, sheet_of,
    tile_of, tile_set, tmx,
)  # fmt: skip
from harness import ProductTest
from PIL import Image, PngImagePlugin

COLUMNS = 17
TILES = [
    tile_of([3] * 256),
    tile_of(list(range(16)) + [5] * 3 + [3] * 237),
    tile_of([9] * 256),
    tile_of([7] * 20 + [CLEAR] * 236),
]
CELLS = [[1 + (x * y % 7 == 3) + 2 * (y == 11) for x in range(COLUMNS)] for y in range(ROWS)]
CELLS[11] = [3] * COLUMNS
FLAT = [cell for row in CELLS for cell in row]
PACKED = struct.pack(f"<{len(FLAT)}I", *FLAT)
NUMBERS = slice(0x200, 0x400)  # of a level's file: what kit_tile_at gives


def with_cell(cell, rows=CELLS):
    rows = [list(row) for row in rows]
    rows[2][5] = cell
    return rows


def tmj(layer, sets=None):
    size = {"tilewidth": 16, "tileheight": 16}
    sets = sets or [{"firstgid": 1, "image": "tiles.png", **size}]
    layers = [{"type": "tilelayer", "name": "ground", "visible": True, **layer}]
    settings = {"orientation": "orthogonal", "infinite": False, "width": COLUMNS, "height": ROWS}
    return json.dumps({**settings, **size, "tilesets": sets, "layers": layers})


def encoded(compression, data):
    return tmx(
        CELLS,
        f'<layer name="ground"><data encoding="base64" {compression}>\n {data}\n</data></layer>',
    )


def base64_of(data):
    return base64.b64encode(data).decode()


class LevelTest(ProductTest):
    def setUp(self):
        super().setUp()
        self.save(sheet_of(TILES))

    def save(self, image, name="tiles.png", **keywords):
        image.save(self.folder / name, **keywords)

    def level(self, text, *options, name="level.tmx"):
        done = run_art(self.folder, "sam-level", self.write(name, text), "level.bin", *options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return (self.folder / "level.bin").read_bytes()

    def looks(self, text):
        level = bytearray(self.level(text))
        del level[NUMBERS]
        return level


class Formats(LevelTest):
    def test_every_way_that_tiled_saves_a_map_gives_one_level(self):
        wanted = self.level(tmx(CELLS))
        elements = "".join(f'<tile gid="{cell}"/>' for cell in FLAT)
        (self.folder / "sets").mkdir()
        self.write("sets/a.tsx", tile_set(image=r'source="..\tiles.png"'))
        self.write("a.tsj", json.dumps({"tilewidth": 16, "tileheight": 16, "image": "tiles.png"}))
        hidden = csv_layer([[2] * COLUMNS] * ROWS, 'name="notes" visible="0" opacity="0.5"')
        maps = {
            "elements": tmx(CELLS, f"<layer><data>{elements}</data></layer>"),
            "base64": encoded("", base64_of(PACKED)),
            "zlib": encoded('compression="zlib"', base64_of(zlib.compress(PACKED))),
            "gzip": encoded('compression="gzip"', base64_of(gzip.compress(PACKED))),
            "tsx": tmx(CELLS, sets='<tileset firstgid="1" source="sets/a.tsx"/>'),
            "groups": tmx(CELLS, f"<group>{csv_layer(CELLS)}</group>{hidden}<objectgroup/>"),
            "utf-16": tmx(CELLS).replace("UTF-8", "UTF-16").encode("utf-16"),
            "json": "\ufeff" + tmj({"data": FLAT}),
            "json in base64": tmj({"data": base64_of(PACKED), "encoding": "base64"}),
            "tsj": tmj({"data": FLAT}, [{"firstgid": 1, "source": "a.tsj"}]),
        }
        for name, text in maps.items():
            with self.subTest(name):
                self.assertEqual(self.level(text), wanted)
        for separator in ",", ";":
            export = "\r\n".join(separator.join(str(cell - 1) for cell in row) for row in CELLS)
            self.assertEqual(self.level(export, "--tiles", "tiles.png", name="level.csv"), wanted)

    def test_every_kind_of_sheet_gives_one_level(self):
        wanted = self.level(tmx(CELLS))
        gamma = PngImagePlugin.PngInfo()
        gamma.add(b"gAMA", struct.pack(">I", 100000))
        self.save(sheet_of(TILES, columns=2).convert("RGB").quantize(), pnginfo=gamma)
        self.assertEqual(self.level(tmx(CELLS)), wanted)
        self.save(sheet_of(TILES, columns=2, margin=3, spacing=2))
        self.assertEqual(self.level(tmx(CELLS, sets=tile_set('margin="3" spacing="2"'))), wanted)
        self.save(sheet_of(TILES[:2]))
        self.save(sheet_of(TILES[2:]), "more.png")
        sets = tile_set() + tile_set(image='source="more.png"', first=3)
        self.assertEqual(self.level(tmx(CELLS, sets=sets)), wanted)

    def test_a_turned_tile_is_as_if_it_had_been_drawn_so(self):
        turns = {
            MIRRORED: Image.FLIP_LEFT_RIGHT,
            UPSIDE_DOWN: Image.FLIP_TOP_BOTTOM,
            DIAGONAL: Image.TRANSPOSE,
            DIAGONAL | MIRRORED: Image.ROTATE_270,
        }
        for bits, turn in turns.items():
            self.save(sheet_of([*TILES, TILES[1].transpose(turn)]))
            self.assertEqual(self.looks(tmx(with_cell(2 | bits))), self.looks(tmx(with_cell(5))))

    def test_layers_and_the_background_show_through_clear_pixels(self):
        both = TILES[0].copy()
        lay_over(both, TILES[3], 0, 0)
        self.save(sheet_of([*TILES, both]))
        wanted = self.looks(tmx(with_cell(5)))
        layers = csv_layer(CELLS) + csv_layer(with_cell(4, [[0] * COLUMNS] * ROWS))
        self.assertEqual(self.looks(tmx(CELLS, layers)), wanted)
        background = 'backgroundcolor="#%02x%02x%02x"' % SHADES[3]
        self.assertEqual(self.looks(tmx(with_cell(4), attributes=background)), wanted)
        sheet = Image.new("RGBA", (64, 16), "#ff00ff")
        sheet.alpha_composite(sheet_of(TILES))
        self.save(sheet)
        keyed = tile_set(image='source="tiles.png" trans="ff00ff"')
        self.assertEqual(self.looks(tmx(CELLS, layers, keyed)), wanted)


class Faults(LevelTest):
    def assert_named(self, text, *phrases, options=(), name="level.tmx"):
        done = run_art(self.folder, "sam-level", self.write(name, text), "bad.bin", *options)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        self.assertFalse((self.folder / "bad.bin").exists())
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def spoil(self, colour):
        sheet = sheet_of(TILES)
        sheet.putpixel((37, 9), colour)
        self.save(sheet)

    def test_a_seventeenth_colour_is_named_with_its_tile(self):
        self.spoil((219, 0, 0, 255))
        self.assert_named(tmx(CELLS), "tiles.png: tile 2, at x 37, y 9", "#DB0000", "17 colours")

    def test_a_colour_that_the_sam_lacks_is_named_with_its_nearest(self):
        wanted = self.level(tmx(CELLS))
        self.spoil((146, 146, 120, 255))
        self.assert_named(tmx(CELLS), "tile 2, at x 37, y 9", "no #929278", "#929292")
        self.assertEqual(self.level(tmx(CELLS), "--nearest"), wanted)

    def test_a_partly_clear_pixel_is_named(self):
        self.spoil((0, 0, 0, 128))
        self.assert_named(tmx(CELLS), "tile 2, at x 37, y 9", "alpha 128")

    def test_a_fault_in_a_sprite_is_named(self):
        self.save(Image.new("RGB", (32, 16), "#00db00"), "a.png")
        self.save(Image.new("RGB", (20, 16)), "b.png")
        self.save(Image.new("RGB", (128, 128)), "c.png")
        self.spoil((219, 0, 0, 255))
        self.assert_named(tmx(CELLS), "18 colours", options=("--sprites", "a.png"))
        self.assert_named(tmx(CELLS), "b.png: it is 20 by 16", options=("--sprites", "b.png"))
        self.assert_named(tmx(CELLS), "c.png: sprite 63", options=("--sprites", "c.png"))

    def test_a_fault_in_the_map_is_named(self):
        whole = tmx(CELLS)
        faults = {
            "column 5, row 2 is empty": tmx(with_cell(0)),
            "tile 3, at x 52, y 1 of the image: it is clear": tmx(with_cell(4)),
            "column 5, row 2: no sheet has tile 98": tmx(with_cell(99)),
            "cell 40 is not a tile's number": tmx(with_cell("x")),
            "17 tiles by 11": tmx(CELLS[1:]),
            "385 tiles by 12": tmx([[1] * 385] * ROWS),
            "it has 187 cells": tmx(CELLS, csv_layer(CELLS[1:])),
            "are 8 and 16": whole.replace('tilewidth="16"', 'tilewidth="8"'),
            "orthogonal": whole.replace("orthogonal", "isometric"),
            "infinite": tmx(CELLS, attributes='infinite="1"'),
            "`offsetx`": tmx(CELLS, csv_layer(CELLS, 'offsetx="3"')),
            "no visible tile layer": tmx(CELLS, ""),
            "zstd": encoded('compression="zstd"', "AAAA"),
            "zlib data is damaged": encoded('compression="zlib"', "AAAA"),
            "saved with 5": tmx(CELLS, sets=tile_set('columns="5"')),
            "gone.png": whole.replace("tiles.png", "gone.png"),
            "cannot be read as a PNG": whole.replace("tiles.png", "level.tmx"),
            "level.tmx:5:": whole[: whole.index("</data>") - 400],
            "level.tmx:1:": "<a>" * 100,
        }
        for phrase, text in faults.items():
            with self.subTest(phrase):
                self.assert_named(text, phrase)
        self.assert_named("0,0", "--tiles", name="a.csv")
        self.assert_named(
            "0,0\n0,b", "a.csv:2: `b`", name="a.csv", options=("--tiles", "tiles.png")
        )

    def test_a_level_past_the_limits_is_refused(self):
        dots = [tile_of([3] * i + [5] + [3] * (255 - i)) for i in range(200)]
        self.save(sheet_of(dots))
        many = [[1 + (x * ROWS + y) % 200 for x in range(COLUMNS)] for y in range(ROWS)]
        self.assert_named(tmx(many), "column 16, row 0", "192 different cells")
        pairs = [
            [1 + (x * x * (y + 1) + x // 7 + y) % 181 for x in range(384)] for y in range(ROWS)
        ]
        self.assert_named(tmx(pairs), "does not fit in 6 banks")

    def test_bad_usage_is_refused_and_no_input_is_written_over(self):
        self.level(tmx(CELLS))
        uses = {
            "subcommand": [],
            "needs MAP and LEVEL": ["sam-level", "level.tmx"],
            "no option --tile": ["sam-level", "level.tmx", "a", "--tile"],
            "needs a value": ["sam-level", "level.tmx", "a", "--tiles"],
            "level.tmx: this is an input": ["sam-level", "level.tmx", "level.tmx"],
            "tiles.png: this is an input": ["sam-level", "level.tmx", "tiles.png"],
        }
        for phrase, words in uses.items():
            done = run_art(self.folder, *words)
            self.assertEqual(done.returncode, 2)
            self.assertIn(phrase, done.stderr)
        self.assertIn("sam-level MAP LEVEL", run_art(self.folder, "--help").stdout)
