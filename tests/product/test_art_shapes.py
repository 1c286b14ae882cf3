"""`rastertime-art vectrex-shapes` on files as people write them, and on bad ones."""

import re

from art_harness import run_art
from harness import ProductTest

TRIANGLE = "0 0\n100 0\n0 -50\n0 0\n"
VECTORS = [(255, 0, 100), (255, -50, -100), (255, 50, 0)]


class ShapeTest(ProductTest):
    def run_on(self, text, *options, name="ship.txt"):
        return run_art(self.folder, "vectrex-shapes", self.write(name, text), "out.s", *options)

    def source(self, text, *options):
        done = self.run_on(text, *options)
        self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))
        return (self.folder / "out.s").read_text()

    def vectors(self, text):
        rows = re.findall(r"fcb \$(\w+),(-?\d+),(-?\d+)", self.source(text))
        return [(int(pattern, 16), int(up), int(right)) for pattern, up, right in rows]

    def test_bare_points_are_a_compact_list_with_the_files_name(self):
        self.assertEqual(self.vectors(TRIANGLE), VECTORS)
        self.assertRegex(self.source(TRIANGLE), r"\nship:\n(.*\n){3} +fcb 1\n; 10 bytes\n$")

    def test_a_spreadsheets_file_gives_the_same(self):
        for text in (
            "\ufeffx,y\r\n0,0\r\n100,0\r\n,\r\n0,-50\r\n0,0",
            '"Y";"X"\n"0";"0"\n0;100.0\n-5E+01;0\n0;0;\n',
            "# a ship\nSHAPE ship\n\t0\t0\n+100, 0 #Its nose!\n0 -50\n0 0\n",
        ):
            self.assertEqual(self.source(text), self.source(TRIANGLE))

    def test_a_long_vector_is_cut_evenly_and_a_point_twice_is_a_dot(self):
        self.assertEqual(
            self.vectors("5 0\n305 -2\n305 -2\n"),
            [(0, 0, 5), (255, 0, 100), (255, -1, 100), (255, -1, 100), (255, 0, 0)],
        )

    def test_each_turn_of_a_closed_shape_is_closed(self):
        vectors = self.vectors(f"shape ship turns 36\n{TRIANGLE}")
        self.assertEqual(vectors[9 * 3], (255, 100, 0))
        for turn in zip(*[iter(vectors)] * 3):
            self.assertEqual([sum(part) for part in zip(*turn)], [3 * 255, 0, 0])

    def test_options_give_the_form_of_shapes_that_name_none(self):
        named = self.source(f"shape ship turns 3 scale 9\n{TRIANGLE}")
        self.assertEqual(self.source(TRIANGLE, "--scale", 9, "--turns", 3), named)
        self.assertIn("export _ship\n_ship:\n", self.source(TRIANGLE, "--cmoc"))

    def test_bad_input_is_refused_with_its_line_and_cause(self):
        for text, words in (
            ("", "no points"),
            ("0 0\n1.5 2\n", ":2: `1.5` is not"),
            ("0 0\n1,5;2,5\n", ":2: a point is two whole numbers"),
            ("0 0\n1.000 2\n", ":2: `1.000` is not"),
            ("0,0\n#DIV/0!,2\n", ":2: `#DIV/0!` is not"),
            ("x,y,z\n", ":1: a point is two whole numbers"),
            ("0 0\nmove\n", ":2: a point is two whole numbers"),
            ("0 0\n40000 0\n", "from -32767 to 32767"),
            ("shape a\n1 1\nshape b\n" + TRIANGLE, ":1: `a` draws nothing"),
            ("shape 1st\n", "`1st` cannot be a label"),
            ("shape a scale 256\n", "scale must be from 1 to 255"),
            ("shape a size 2\n", "not `size`"),
            (f"shape a\n{TRIANGLE}shape A\n", ":6: `A` shares a label with the shape of line 1"),
            (f"shape a turns 2\n{TRIANGLE}shape a_1\n", "shares a label"),
            (f"shape a scale 7 turns 256\n{TRIANGLE * 9}", "over a cartridge's 48 KiB"),
            ("32767 0\n-32767 0\n" * 9000, "over a cartridge's 48 KiB"),
        ):
            done = self.run_on(text)
            self.assertEqual(done.returncode, 2, words)
            self.assertIn("ship.txt", done.stderr)
            self.assertIn(words, done.stderr)
            self.assertFalse((self.folder / "out.s").exists())
