"""Builds programs with the Vectrex's kit, as its users do, and reads their variables after a run.

Run as a program, it prints the table of cycles and bytes in docs/figures.md."""

import functools
import json
import re
import subprocess
import tempfile
from pathlib import Path

from art_harness import ART
from harness import COMMAND, ROOT, function
from kit_harness import BUILDS, GUESTS, KIT, NO_REGION, KitTest, Machine, Model

EXAMPLES = ROOT / "examples" / "vectrex"
MODELS = dict.fromkeys(("typical", "late-timer", "stalling-shift"), Model(NO_REGION, 100, 0))
VECTREX = Machine("vectrex", "bin", "lst", ("--firmware", "none"), MODELS, bar_column=32)
RAM, MARK = 0xC800, b"RAM!"


def make(folder, *words):
    """Any word from a tool is a failure."""
    build = tempfile.mkdtemp(dir=BUILDS.name)
    command = "make", "-s", f"KIT={KIT}", f"ART={ART}", f"BUILD={build}", *words
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, ""), done.stdout + done.stderr
    (program,) = Path(build).glob("*.bin")
    return program


@functools.cache
def build_example(name, *words):
    return make(EXAMPLES / name, *words)


@functools.cache
def build_guest(source, *words, shapes=""):
    """`source` is the name of a file in kit/vectrex, or code in which a slash parts lines."""
    folder, guests = Path(tempfile.mkdtemp(dir=BUILDS.name)), GUESTS / "vectrex"
    text = (guests / source).read_text() if source.endswith(".s") else f" {source}\n"
    (folder / "game.s").write_text(text.replace(" / ", "\n "))
    (folder / "shapes").write_text(shapes)
    sources = f"SOURCES={guests / 'header.s'} game.s", f"SHAPES={'shapes' if shapes else ''}"
    return make(folder, "-f", KIT / "vectrex" / "game.mk", "GAME=game", *sources, *words)


@functools.cache
def addresses(program):
    table = re.findall(r"^(\w+): +(\w{4}) DEFINED", program.with_suffix(".lst").read_text(), re.M)
    return {name.lower(): int(value, 16) for name, value in table}


class Memory:
    def __init__(self, program, ram):
        self.addresses, self.ram = addresses(program), ram

    def text(self, name, size):
        start = self.addresses[name] - RAM
        return self.ram[start:][:size]

    def number(self, name, size=2):
        return int.from_bytes(self.text(name, size), "big")

    def counters(self):
        return {name: self.number(f"kit_{name}") for name in ("fields", "frames", "dropped")}


class VectrexKitTest(KitTest):
    def play(self, program, fields, script="", models=None):
        """A mark at the start of the RAM shows where that is in a saved state."""
        mark = f"at 0 poke long {RAM:X} = {int.from_bytes(MARK, 'big')}\n"
        runs = super().play(VECTREX, program, fields, mark + script, models)
        for run in runs:
            _, ram = self.output(run, "end.state").read_bytes().split(MARK)
            run["memory"] = Memory(program, MARK + ram)
        return runs


def polygon(form, sides):
    return f"shape {form}\n" + "".join(f"{i % 2 * 100} {i * 10}\n" for i in range(sides + 1))


def scaled(scale, code):
    return f"ldb #{scale} / stb <KIT_SCALE / {code}"


def looped(each_frame, once="nop", shapes=""):
    source = f"jsr kit_start / {once} / play: / KIT_WAIT / {each_frame} / bra play"
    words = COMMAND, build_guest(source, shapes=shapes), *VECTREX.options, "--json", "-"
    return json.loads(subprocess.check_output([*words, "--fields", "300"]))["runs"][0]


def print_costs():
    lists = polygon("twenty", 20) + polygon("quick scale 7", 20)
    rows = [
        *((name, f"jsr {name}") for name in ("kit_region", "kit_lines_per_field")),
        *((name, f"jsr {name}") for name in ("kit_lines_used", "kit_seconds", "kit_step")),
        ("kit_zero", "jsr kit_zero"),
        ("kit_brightness", "ldb #99 / jsr kit_brightness"),
        *((name, scaled(7, f"jsr {name}")) for name in ("kit_move", "kit_line")),
        *((name, scaled(127, f"jsr {name}")) for name in ("kit_move", "kit_line")),
        *(("kit_draw_list", scaled(n, "ldx #twenty / jsr kit_draw_list")) for n in (7, 13, 127)),
        ("quick", "jsr quick"),
    ]
    bare = {row["name"]: row["typical"] for row in looped("nop")["functions"]}
    print(f"{'kit_wait':20} {bare['kit_wait']:6}")
    for name, code in rows:
        row, base = function(looped(code, shapes=lists), name), bare.get(name, 0)
        print(f"{name:20} {row['typical'] - base:6} {row['worst'] - base:6}   {code}")
    for once, code in (
        ("nop", "nop"), ("nop", "KIT_BAR KIT_RED"), ("nop", "KIT_BAR KIT_RED / KIT_BAR KIT_BLUE"),
        ("nop", 'nop / KIT_ZONE "name"'), ("KIT_STATUS", "nop"),
    ):  # fmt: skip
        cost = looped(code, once)["frames"]["cost"]
        print(f"{'the whole frame':20} {cost['median']:6} {cost['max']:6}   {once} {code}")
    at = addresses(build_example("frame-loop"))
    starts = """start tick wait zero move begin_move region lines_per_field lines_used seconds step
        brightness line draw_list end_zone draw_bar show_status end""".split()
    for name, after in zip(starts, starts[1:]):
        print(f"kit_{name:16} {at[f'kit_{after}'] - at[f'kit_{name}']:6} bytes")


if __name__ == "__main__":
    print_costs()
