"""Builds programs with the kit, as its users do, and reads their variables after a run.

A machine is one row of MACHINES. Every test of the shared calls runs on each."""

import csv
import functools
import json
import math
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from c64_harness import OPEN_ROMS
from harness import HERE, ROOT, ProductTest
from PIL import Image

KIT = ROOT / "kit"
GUESTS = HERE / "kit"
EXAMPLES = ("frame-loop", "overrun")
PAL, NTSC, NO_REGION = range(3)
# A frame's cost has the wait's own code in it too, and the handlers that ran while it waited.
BAR_LINES = 3  # by which the bar's end may differ from the cost's
ENTRY_LINES = 12  # from a frame's start to the bar's, at most


@dataclass(frozen=True)
class Model:
    region: int
    lines: int
    picture_line: int = 0  # of the picture's top row, from the start of a field


@dataclass(frozen=True)
class Machine:
    name: str
    extension: str
    symbols: str  # the extension of the file that has them
    options: tuple[str, ...]
    models: dict[str, Model]
    bar_column: int | None  # of the picture; None where the bar is a row of boxes
    rows_a_line: int = 1
    backdrop: tuple[int, int, int] = (0, 0, 0)  # where there is no bar
    word_bytes: int = 2
    longest_field: float = 1  # of its models', over the first's


MACHINES = (
    Machine(
        "gameboy", "gb", "noi", (),
        {"dmg": Model(NO_REGION, 154, 10), "cgb": Model(NO_REGION, 154, 10)},
        bar_column=159, backdrop=(255, 255, 255),
    ),
    Machine(
        "c64", "prg", "lbl", ("--firmware", OPEN_ROMS),
        {
            "pal": Model(PAL, 312, 28),
            "ntsc": Model(NTSC, 263, 15),
            "ntsc-old": Model(NTSC, 262, 15),
        },
        bar_column=2,
    ),
    Machine(
        "sam", "sbt", "noi", ("--firmware", "none"), {"512k": Model(PAL, 312, 52)},
        bar_column=2, rows_a_line=2,
    ),
    Machine(
        "playstation", "exe", "elf", ("--firmware", "none"),
        {"ntsc": Model(NTSC, 263), "pal": Model(PAL, 314)}, bar_column=None, word_bytes=4,
        longest_field=1.2,
    ),
)  # fmt: skip
GAMEBOY, C64, SAM, PLAYSTATION = MACHINES[:4]

BUILDS = tempfile.TemporaryDirectory()


def make(machine, folder, build, *words):
    """All builds share one library for each machine. Any word from a tool is a failure."""
    places = f"KIT={KIT}", f"BUILD={build}", f"LIBRARIES={BUILDS.name}"
    done = subprocess.run(
        ["make", "-s", *places, *words, machine.name], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, ""), done.stdout + done.stderr
    (program,) = (Path(build) / machine.name).glob(f"*.{machine.extension}")
    return program


@functools.cache
def build_example(machine_name, example, *words):
    build = tempfile.mkdtemp(dir=BUILDS.name)
    return make(machine_named(machine_name), ROOT / "examples" / example, build, *words)


def build_guest(machine, source, *words):
    """`source` is a path, or the name of a file in kit/."""
    folder = tempfile.mkdtemp(dir=BUILDS.name)
    recipe = "-f", KIT / "kit.mk", "GAME=game", f"SOURCES={GUESTS / source}"
    return make(machine, folder, folder, *recipe, *words)


def machine_named(name):
    return next(machine for machine in MACHINES if machine.name == name)


@functools.cache
def addresses(program, extension):
    found = {}
    path = program.with_suffix(f".{extension}")
    is_elf = extension == "elf"
    listing = (
        subprocess.check_output(["mipsel-linux-gnu-nm", path]) if is_elf else path.read_bytes()
    )
    for line in listing.decode().splitlines():
        words = re.fullmatch(r"al (?P<at>\w+) \.(?P<name>\w+)", line)
        words = words or re.fullmatch(r"DEF (?P<name>\w+) (?P<at>\w+)", line)
        words = words or re.fullmatch(r"\w*(?P<at>\w{8}) \w (?P<name>\w+)", line)
        if words:
            found[words["name"].removeprefix("_")] = int(words["at"], 16)
    return found


def boxed_bar(path):
    """The colours along the PlayStation's bar, row after row; 256 of them make a field."""
    picture = Image.open(path).convert("RGB")
    places = ((32 + x, 214 + 3 * row) for row in range(5) for x in range(256))
    return [picture.getpixel((2 * x, 16 + 2 * y)) for x, y in places]


class Memory:
    """A program's variables, in anything that holds a copy of RAM. The status line, in ASCII or in
    PETSCII, shows where they are."""

    STATUS = re.compile(rb"[F\xC6](?!0{5})(\d{5}) [D\xC4](\d{5}) [L\xCC](\d{3})%")

    def __init__(self, machine, program, data):
        self.machine, self.data = machine, data
        self.addresses = addresses(program, machine.symbols)
        (status,) = self.STATUS.finditer(data)
        self.status = tuple(map(int, status.groups()))
        self.offset = status.start() - self.addresses["kit_status"]

    def number(self, name, size):
        start = self.offset + self.addresses[name]
        return int.from_bytes(self.data[start:][:size], "little")

    def __getitem__(self, name):
        return self.number(name, self.machine.word_bytes)

    def counters(self):
        return {name: self[f"kit_{name}"] for name in ("fields", "frames", "dropped")}


class KitTest(ProductTest):
    def each_machine(self, check):
        for machine in MACHINES:
            with self.subTest(machine.name):
                check(machine)

    def output(self, run, name):
        """Where there are several runs, a file has its model's name too."""
        path = self.folder / name
        return path.with_stem(f"{path.stem}-{run['model']}") if self.has_several_runs else path

    def play(self, machine, program, fields, script="", models=None):
        """A run for each model, or the first `models`. Each has its `memory` at the end, and `rows`
        for its frames."""
        names = list(machine.models)[:models]
        self.has_several_runs = len(names) > 1
        outputs = "--json", "-", "--save-state", "end.state", "--export", "csv:rows.csv"
        done = self.command(
            program, *machine.options, "--model", ",".join(names) if models else "all", *outputs,
            "--fields", fields, "--input", self.write("script.txt", script or "at 0 section all"),
        )  # fmt: skip
        self.assertEqual(done.returncode, 0, done.stderr + done.stdout[:2000])
        runs = json.loads(done.stdout)["runs"]
        self.assertEqual([run["model"] for run in runs], names)
        for run in runs:
            state = self.output(run, "end.state").read_bytes()
            run["memory"] = functools.partial(Memory, machine, program, state)
            with self.output(run, "rows.csv").open() as file:
                run["rows"] = list(csv.DictReader(file))
        return runs

    def assert_boxes_agree(self, run, field, lines):
        """The boxes are those of the last frame to have ended, from its start to its end. It may
        have ended on either side of the field's start."""
        length = run["cycles_per_field"]
        top = run["cycles"] - (run["fields"] - field) * length
        work = [
            [(int(row["cycle"]) + cycles - top) / length for cycles in (0, int(row["cost"]))]
            for row in run["rows"]
        ]
        colours = boxed_bar(self.output(run, f"{field}.png"))
        shown = [place / 256 for place, colour in enumerate(colours) if max(colour) > 128]
        first, last = shown[0], shown[-1] + 1 / 256
        self.assertEqual(len(shown), 256 * (last - first))
        errors = []
        for limit in -BAR_LINES / lines, BAR_LINES / lines:
            start, end = max(each for each in work if each[1] < limit)
            tick = math.floor(start + 0.5 / lines)
            errors.append(((first + tick - start) * lines, (last + tick - end) * lines))
        self.assertTrue(
            any(-2 < start < ENTRY_LINES and abs(end) < BAR_LINES for start, end in errors), errors
        )

    def assert_clean(self, run):
        faults = [each for each in run["findings"] if each["severity"] != "note"]
        self.assertEqual(faults, [])
