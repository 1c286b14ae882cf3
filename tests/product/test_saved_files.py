"""Every format as people, editors and transfers leave it gives the result of the clean file."""

import json
import re
from pathlib import Path

import games
from harness import ProductTest
from samples import all_samples

EDITS = {
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "a byte-order mark": lambda text: b"\xef\xbb\xbf" + text,
    "tabs": lambda text: re.sub(rb"(?m)^ +|(?<=[0-9]) (?=\S)", b"\t", text),
    "blank lines": lambda text: b"\n" + text.replace(b"\n", b"\n\n"),
    "blanks at the ends": lambda text: text.replace(b"\n", b" \t\n").rstrip(b"\n"),
}

# Their columns mean something, and reports give their own names and lines.
LISTINGS = ".lst", ".rst"
# Nothing in these says what they are.
NAMED_ONLY = "sam-sbt", "sam-code"
EXTENSIONS = "", ".bin", ".gb", ".prg", ".dsk", ".iso"


class Saved(ProductTest):
    def run_of(self, sample, name, content, folder="plain"):
        """With the sample's file under this name, and a symbol file left to be found."""
        home = self.folder / f"{folder} {len(list(self.folder.iterdir()))}"
        sample.lay_out(home)
        (home / sample.file).unlink()
        (home / name).write_bytes(content)
        paths = {key: sample.options[key] for key in ("program", "input") if key in sample.options}
        words = [f"--{key}={home / path.replace(sample.file, name)}" for key, path in paths.items()]
        done = self.command(*sample.words(), *words, "--json", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        (run,) = json.loads(done.stdout)["runs"]
        return {**run, "program": None, "symbols": len(run["symbols"])}

    def check_text(self, sample):
        name, suffix = sample.file, Path(sample.file).suffix
        name = f"game{suffix}" if sample.kind == "symbols" else name
        clean = self.run_of(sample, name, sample.content)
        self.assertTrue(clean["symbols"] or sample.kind != "symbols")
        for edit, change in EDITS.items():
            if suffix not in LISTINGS or edit not in ("tabs", "blank lines"):
                with self.subTest(edit):
                    self.assertEqual(self.run_of(sample, name, change(sample.content)), clean)
        if sample.kind == "symbols" and suffix not in LISTINGS:
            with self.subTest("capitals"):
                self.assertEqual(self.run_of(sample, name.upper(), sample.content), clean)

    def check_program(self, key, sample):
        clean = self.run_of(sample, sample.file, sample.content)
        names = [f"Mon jeu é{Path(sample.file).suffix}".upper()]
        names += [] if key in NAMED_ONLY else [f"a{extension}" for extension in EXTENSIONS]
        for name in names:
            with self.subTest(name):
                self.assertEqual(self.run_of(sample, name, sample.content, "Mes jeux à"), clean)
        for filler in b"" if sample.is_text else b"\0\x1a\xff":
            with self.subTest(filler=filler):
                padded = sample.content + bytes([filler]) * (128 - len(sample.content) % 128)
                self.assertEqual(self.run_of(sample, sample.file, padded)["time"], clean["time"])

    def test_each_format(self):
        for key, sample in all_samples(self).items():
            with self.subTest(key):
                if sample.is_text and sample.kind in ("run", "symbols"):
                    self.check_text(sample)
                if sample.options["program"] == sample.file and sample.kind in ("run", "c64-disk"):
                    self.check_program(key, sample)

    def test_numbers_and_case_as_people_type_them(self):
        self.build(games.spiky())
        text = "[a]\nprogram = game.gb\nmodel = dmg, cgb\nfields = {}\nmax-cost = {} cycles\n"
        self.write("rastertime.ini", text.format(32, 4096))
        clean = self.command("check").stdout
        self.assertIn("max-cost = 4096", clean)
        for numbers in ("$20", "$1000"), ("0x20", "0x1000"), ("20h", "1000H"):
            typed = text.format(*numbers).replace(" ", "\xa0", 5).replace("model", "MODEL")
            self.write("rastertime.ini", typed)
            self.assertEqual(self.command("check").stdout.replace(numbers[1], "4096"), clean)
        run = self.run_game("--wait", "MOVE", fields=9)
        self.assertEqual(run, self.run_game("--wait", "move", fields=9))

    def test_bad_header_checksums(self):
        rom = bytearray(self.build("main:: enable 1\n1$: halt\n jr 1$").read_bytes())
        clean = self.run_game(fields=9)
        rom[0x14D:0x150] = bytes(byte ^ 0x55 for byte in rom[0x14D:0x150])
        self.program = self.write("game.rom", bytes(rom))
        self.assertEqual(self.run_game(fields=9)["frames"], clean["frames"])
